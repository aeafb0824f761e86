//! The values that expressions evaluate to.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use super::{CommandIndex, KindIndex, TagIndex, TaskTypeIndex};
use crate::model::Location;

/// An actor's id. The host chooses the number, and the runtime only compares it.
///
/// Never give one number to two actors of a game, even after the first is removed: an order or a
/// variable may still name it. A pool of entities can add a generation to its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ActorId(pub u64);

/// The value of a variable, a parameter or an argument.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum Value {
    /// A finite number.
    Number(f64),
    /// The result of a condition.
    Bool(bool),
    /// A text.
    Text(Text),
    /// A tag.
    Tag(TagIndex),
    /// A place.
    Location(Location),
    /// A direction, of any length.
    Direction(Location),
    /// An actor, or nobody.
    Actor(Option<ActorId>),
    /// Any number of actors.
    Actors(Arc<[ActorId]>),
    /// A command.
    Command(CommandIndex),
    /// An actor kind.
    Kind(KindIndex),
    /// A task type.
    TaskType(TaskTypeIndex),
}

impl Value {
    /// Returns the number, if the value is one.
    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// Returns the text, if the value is one.
    pub fn as_text(&self) -> Option<&Text> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

/// A string that players see, with its key in the pack's table of texts.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Text(Arc<(String, String)>);

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Keys depend on a project's earlier exports, and must not tell two runs apart.
        let key = if super::hash::is_hashing() { "" } else { self.key() };
        serializer.serialize_newtype_struct("Text", &(key, self.as_str()))
    }
}

impl Text {
    /// Creates a text from its translation key and its string.
    pub fn new(key: &str, string: &str) -> Self {
        Self(Arc::new((key.to_owned(), string.to_owned())))
    }

    /// Returns the key to look up in a translation. It is empty for a text that is in no table.
    pub fn key(&self) -> &str {
        &self.0.0
    }

    /// Returns the string as the designer wrote it.
    pub fn as_str(&self) -> &str {
        &self.0.1
    }
}

/// Texts are equal when their strings are. The keys are ignored.
impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// Values for parameters or variables, by name.
pub type Named<T> = Vec<(Arc<str>, T)>;

pub(crate) fn lookup<'a, T>(named: &'a [(Arc<str>, T)], name: &str) -> Option<&'a T> {
    named.iter().find(|(held, _)| &**held == name).map(|(_, value)| value)
}
