//! What an actor kind can see and hear.

use serde::{Deserialize, Serialize};

use super::{Expr, is_default};

/// Each field is evaluated for the actor whenever it looks or listens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Senses {
    /// In tiles.
    pub sight: Expr,
    /// The whole cone, in degrees.
    pub angle: Expr,
    /// Within this many tiles, it also sees what is outside the cone.
    pub near: Expr,
    /// A factor on the loudness of noises.
    pub hearing: Expr,
    /// In seconds.
    pub memory: Expr,
    /// A condition on each `Candidate`.
    pub notices: Expr,
    /// While this does not hold, such as after death, the actor neither sees nor hears.
    #[serde(skip_serializing_if = "is_default")]
    pub when: Expr,
}

impl Default for Senses {
    fn default() -> Self {
        Self {
            sight: Expr::number(8.0),
            angle: Expr::number(360.0),
            near: Expr::number(0.0),
            hearing: Expr::number(1.0),
            memory: Expr::number(10.0),
            notices: Expr::HasTag(Box::new(Expr::Candidate), "Relation.Hostile".into()),
            when: Expr::Always,
        }
    }
}

/// A change in what an actor knows of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum SenseChange {
    /// The other came into sight.
    Saw,
    /// The other went out of sight.
    Lost,
    /// It heard a noise that the other made.
    Heard,
    /// Its memory of the other ran out.
    Forgot,
}

/// The tag of the event for each [`SenseChange`], in their order. They need no declaration.
pub const SENSE_TAGS: [&str; 4] = ["Sense.Saw", "Sense.Lost", "Sense.Heard", "Sense.Forgot"];
