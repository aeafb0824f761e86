//! What is wrong with a project, where, and how to fix it.

use std::fmt;

use super::{AssetKind, Choice, Place, Source, suggest, truncate_middle};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    pub severity: Severity,
    pub place: Place,
    pub message: String,
    pub fix: String,
    pub missing: Option<MissingName>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MissingName {
    pub name: String,
    pub declaring_file: Option<Source>,
}

#[derive(Clone, Copy)]
pub enum NameKind {
    Tag,
    Attribute,
    Entry,
    Asset(AssetKind),
    /// Something that has no file of its own. It holds the noun for messages.
    Other(&'static str),
}

impl NameKind {
    fn noun(self) -> &'static str {
        match self {
            Self::Tag => "tag",
            Self::Attribute => "attribute",
            Self::Entry => "blackboard entry",
            Self::Asset(kind) => kind.label(),
            Self::Other(noun) => noun,
        }
    }

    fn declaring_file(self, name: &str) -> Option<Source> {
        match self {
            Self::Tag => Some(Source::Tags),
            Self::Attribute | Self::Entry => Some(Source::Settings),
            Self::Asset(kind) => Some(Source::Asset(kind.with_id(name))),
            Self::Other(_) => None,
        }
    }
}

impl Problem {
    pub fn error(place: Place, message: impl Into<String>, fix: impl Into<String>) -> Self {
        let (message, fix) = (truncate_middle(message.into()), truncate_middle(fix.into()));
        Self { severity: Severity::Error, place, message, fix, missing: None }
    }

    pub fn warning(place: Place, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(place, message, fix) }
    }

    pub fn unknown<'a>(
        place: Place,
        wanted: NameKind,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let what = wanted.noun();
        if name.is_empty() {
            return Self::error(place, format!("no {what} is chosen"), "choose one");
        }
        let message = format!("there is no {what} \"{name}\"");
        let declaring_file = wanted.declaring_file(name);
        let missing = Some(MissingName { name: name.to_owned(), declaring_file });
        Self { missing, ..Self::error(place, message, suggest(name, known)) }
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Error,
    Warning,
}
