//! Where a tree's nodes sit on the canvas. It has no bearing on what the tree does.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};

use super::{NodeKey, Real, Table};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    /// The top left corner of each node that was placed by hand.
    #[serde(deserialize_with = "each_once")]
    pub nodes: BTreeMap<NodeKey, (Real, Real)>,
}

/// A plain map would keep the last of two equal keys without a word.
fn each_once<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<NodeKey, (Real, Real)>, D::Error> {
    let nodes: Table<(Real, Real)> = Table::deserialize(deserializer)?;
    Ok(nodes.iter().map(|(key, &at)| (key.as_str().into(), at)).collect())
}
