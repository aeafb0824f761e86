//! Where a tree's nodes sit on the canvas. It has no bearing on what the tree does.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{NodeKey, Real};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    /// The top left corner of each node that was placed by hand.
    pub nodes: BTreeMap<NodeKey, (Real, Real)>,
}
