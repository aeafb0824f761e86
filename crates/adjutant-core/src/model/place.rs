//! A project's files, and places in them.

use super::AssetRef;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source {
    Settings,
    Tags,
    Asset(AssetRef),
    Layout(super::TreeId),
    /// A file that looks like an asset but is not read, by its path.
    Stray(String),
}

impl Source {
    /// Returns the file's path in a pack, and in a project that has not moved it.
    pub fn path(&self) -> String {
        match self {
            Self::Settings => "project.ron".to_owned(),
            Self::Tags => "tags.ron".to_owned(),
            Self::Asset(asset) => format!("{}/{}.ron", asset.kind.folder(), asset.id),
            Self::Layout(tree) => format!("trees/{tree}.layout.ron"),
            Self::Stray(path) => path.clone(),
        }
    }
}

/// A value in a file, identified by the path of fields and indices that leads to it.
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
    /// A byte offset, for a file that did not parse.
    Offset(usize),
}

impl Place {
    pub fn field(&self, name: &'static str) -> Self {
        self.join([Step::Field(name)])
    }

    pub fn index(&self, index: usize) -> Self {
        self.join([Step::Index(index)])
    }

    pub fn key(&self, key: &str) -> Self {
        self.join([Step::Key(key.to_owned())])
    }

    pub fn join(&self, steps: impl IntoIterator<Item = Step>) -> Self {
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
