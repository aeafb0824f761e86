//! The link from a row, box or section of the inspector to the part of the file that it shows.

use adjutant_core::model::Step;

/// A path to a value in a file, relative to the enclosing box, row or [`super::within`].
///
/// Paths use the names in the file, as a problem's place does. A dot separates steps, and a number
/// is a position in a tuple or a variant: `"stand_in.seconds"`, `"posted.0"`.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum FieldPath<'a> {
    /// A field and everything in it. A row that shows several lists them all: `"wall|cost"`.
    Field(&'a str),
    /// A field without its contents, which have rows of their own.
    Exact(&'a str),
    /// An item of the list at this path.
    Index(&'a str, usize),
    /// An entry of the table at this path.
    Key(&'a str, &'a str),
}

/// The path of a row or section that stands for no field of the page's file.
pub const NO_FIELD: &str = "";

impl<'a> From<&'a str> for FieldPath<'a> {
    fn from(path: &'a str) -> Self {
        Self::Field(path)
    }
}

impl FieldPath<'_> {
    pub(super) fn is_none(self) -> bool {
        self == Self::Field(NO_FIELD)
    }

    /// Returns how many of `steps` this path covers, or `None` if they lead elsewhere.
    pub(super) fn matched_steps(self, steps: &[Step]) -> Option<usize> {
        let entry = |path: &str, last: Step| {
            prefix_len(path, steps).filter(|&len| steps.get(len) == Some(&last)).map(|len| len + 1)
        };
        match self {
            Self::Field(paths) => paths.split_terminator('|').find_map(|it| prefix_len(it, steps)),
            Self::Exact(path) => prefix_len(path, steps).filter(|&len| len == steps.len()),
            Self::Index(path, index) => entry(path, Step::Index(index)),
            Self::Key(path, key) => entry(path, Step::Key(key.to_owned())),
        }
    }
}

/// Returns the number of steps in `path`, if `steps` start with them.
fn prefix_len(path: &str, steps: &[Step]) -> Option<usize> {
    path.split_terminator('.').try_fold(0_usize, |len, name| match steps.get(len)? {
        Step::Field(field) if *field == name => Some(len + 1),
        Step::Index(index) if name.parse::<usize>() == Ok(*index) => Some(len + 1),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::FieldPath::{Exact, Field, Index, Key};
    use super::{NO_FIELD, Step};

    #[test]
    fn a_path_matches_whole_steps_from_the_start() {
        let steps = [Step::Field("node"), Step::Index(0), Step::Key("a.b".to_owned())];
        assert_eq!(Field("name|node.0").matched_steps(&steps), Some(2));
        assert_eq!(Index("node", 0).matched_steps(&steps), Some(2));
        assert_eq!(Key("node.0", "a.b").matched_steps(&steps), Some(3));
        assert_eq!(Exact("node").matched_steps(&steps[..1]), Some(1));
        for path in [Field(NO_FIELD), Field("no"), Field("0"), Exact("node"), Index("node", 1)] {
            assert_eq!(path.matched_steps(&steps), None, "{path:?}");
        }
    }
}
