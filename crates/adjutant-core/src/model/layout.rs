//! Where a tree's nodes sit on the canvas. It has no bearing on what the tree does.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Deserializer, Serialize};

use super::{NodeKey, Real, Table, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    /// The top left corner of each node that was placed by hand.
    #[serde(deserialize_with = "each_once")]
    pub nodes: BTreeMap<NodeKey, (Real, Real)>,
    /// The nodes whose branches are hidden.
    #[serde(skip_serializing_if = "is_default")]
    pub collapsed: BTreeSet<NodeKey>,
    #[serde(skip_serializing_if = "is_default")]
    pub comments: Vec<Comment>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Comment {
    /// The position of its top left corner.
    pub at: (Real, Real),
    pub text: String,
}

impl Layout {
    pub fn rename_node(&mut self, old: &NodeKey, new: &NodeKey) {
        if let Some(corner) = self.nodes.remove(old) {
            self.nodes.insert(new.clone(), corner);
        }
        if self.collapsed.remove(old) {
            self.collapsed.insert(new.clone());
        }
    }
}

/// Rejects duplicate keys, of which a plain map would silently keep the last.
fn each_once<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<NodeKey, (Real, Real)>, D::Error> {
    let nodes: Table<(Real, Real)> = Table::deserialize(deserializer)?;
    Ok(nodes.iter().map(|(key, &at)| (key.as_str().into(), at)).collect())
}
