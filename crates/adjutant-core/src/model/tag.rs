//! Dotted names for states.

use serde::{Deserialize, Serialize};

use super::ids::names;
use super::is_default;

/// The built-in tags that describe a target's relation to a unit. They need no declaration.
pub const RELATION_TAGS: [&str; 5] =
    ["Relation", "Relation.Friendly", "Relation.Hostile", "Relation.Neutral", "Relation.Self"];

names! {
    /// A tag as it was typed, such as `Status.Stunned`. Case does not change its meaning.
    Tag;
}

impl Tag {
    pub fn case_folded(&self) -> String {
        self.0.to_lowercase()
    }

    pub fn ancestors_and_self(&self) -> impl Iterator<Item = &str> {
        let ancestors = self.0.match_indices('.').map(|(dot, _)| &self.0[..dot]);
        ancestors.chain([self.0.as_str()])
    }

    /// Returns whether this tag is `other` or one of its descendants.
    pub fn satisfies(&self, other: &Self) -> bool {
        let wanted = other.case_folded();
        self.ancestors_and_self().any(|name| name.to_lowercase() == wanted)
    }

    pub fn syntax_error(&self) -> Option<&'static str> {
        if self.0.split('.').any(|part| part.is_empty() || part.trim() != part) {
            Some("each part between dots needs a name, with no spaces around it")
        } else if self.0.chars().any(|c| c.is_control() || c == ',' || c == '"') {
            Some("it holds a comma, a quote or a control character")
        } else if self.0.split('.').count() > super::limits::DEPTH {
            Some("it has more parts than the limit of 64")
        } else {
            None
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TagDeclaration {
    pub name: Tag,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
}
