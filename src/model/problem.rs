//! What is wrong with a project, where, and how to fix it.

use std::fmt;

use super::AssetRef;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    pub severity: Severity,
    pub place: Place,
    pub message: String,
    pub fix: String,
    /// For a name that nothing has: what it should name, and the name.
    pub missing: Option<(&'static str, String)>,
}

impl Problem {
    pub fn error(place: Place, message: impl Into<String>, fix: impl Into<String>) -> Self {
        let (message, fix) = (message.into(), fix.into());
        Self { severity: Severity::Error, place, message, fix, missing: None }
    }

    pub fn warning(place: Place, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(place, message, fix) }
    }

    /// A name that is not among the `known` ones. `what` is the kind of thing that it should name.
    pub fn unknown<'a>(
        place: Place,
        what: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        if name.is_empty() {
            return Self::error(place, format!("no {what} is chosen"), "choose one");
        }
        let message = format!("there is no {what} \"{name}\"");
        Self {
            missing: Some((what, name.to_owned())),
            ..Self::error(place, message, suggest(name, known))
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} ({})", self.place.source.path(), self.message, self.fix)
    }
}

/// The fix for an unknown name: the nearest known one, or else a few to choose from.
pub fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    /// Below this likeness, a guess misleads more than it helps.
    const LIKE_ENOUGH: f64 = 0.75;
    /// Comparing is quadratic, and no real name is longer.
    const LONGEST_COMPARED: usize = 200;
    const LISTED: usize = 8;

    let folded: String = name.to_lowercase().chars().take(LONGEST_COMPARED).collect();
    let mut known: Vec<&str> = known.into_iter().collect();
    // The advice must not depend on the order in which names came.
    known.sort_unstable();
    let likeness = |other: &str| strsim::jaro_winkler(&folded, &other.to_lowercase());
    let nearest = known.iter().map(|other| (likeness(other), other));
    match nearest.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((score, other)) if score >= LIKE_ENOUGH => format!("did you mean \"{other}\"?"),
        Some(_) if known.len() <= LISTED => format!("use one of: {}", known.join(", ")),
        Some(_) => format!("use one that exists, such as: {}", known[..LISTED].join(", ")),
        None => "there are none yet, so add one".to_owned(),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Error,
    Warning,
}

/// A file of a project.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source {
    Settings,
    Tags,
    Asset(AssetRef),
    /// The node positions of a tree.
    Layout(super::TreeId),
}

impl Source {
    /// From the project's folder, with `/` on every system.
    pub fn path(&self) -> String {
        match self {
            Self::Settings => "project.ron".to_owned(),
            Self::Tags => "tags.ron".to_owned(),
            Self::Asset(asset) => format!("{}/{}.ron", asset.kind.folder(), asset.id),
            Self::Layout(tree) => format!("trees/{tree}.layout.ron"),
        }
    }
}

/// A value in a file, by the way to it from the top.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub source: Source,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Field(&'static str),
    /// An item of a list or a tuple, or of what a variant holds.
    Index(usize),
    Key(String),
    /// A byte of the file's text, for a file that did not parse.
    Offset(usize),
}

impl Place {
    pub fn field(&self, name: &'static str) -> Self {
        self.then([Step::Field(name)])
    }

    pub fn index(&self, index: usize) -> Self {
        self.then([Step::Index(index)])
    }

    pub fn key(&self, key: &str) -> Self {
        self.then([Step::Key(key.to_owned())])
    }

    pub fn then(&self, steps: impl IntoIterator<Item = Step>) -> Self {
        let mut place = self.clone();
        place.steps.extend(steps);
        place
    }
}

impl From<Source> for Place {
    fn from(source: Source) -> Self {
        Self { source, steps: Vec::new() }
    }
}

impl From<AssetRef> for Place {
    fn from(asset: AssetRef) -> Self {
        Source::Asset(asset).into()
    }
}

/// Such as "1 error" or "2 errors".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
