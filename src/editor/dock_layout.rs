//! The panel layout, in a form that is stored between sessions.
//!
//! The dock's own tree is not stored: a corrupt one could contain a cycle or lose a panel.

use egui_tiles::{Container, Linear, LinearDir, Tabs, Tile, TileId, Tiles, Tree};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Pane {
    Assets,
    Tree,
    Inspector,
    Map,
    Queues,
    TaskWeights,
    Preferences,
    Variables,
    Problems,
    Timeline,
    Events,
    Matrix,
    Compare,
    Table,
    Changes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Arrangement {
    #[default]
    Design,
    Sandbox,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum DockLayout {
    Pane(Pane),
    Tabs {
        active: usize,
        tabs: Vec<DockLayout>,
    },
    /// Each part has its share of the available space.
    Split {
        is_vertical: bool,
        parts: Vec<(f32, DockLayout)>,
    },
}

impl DockLayout {
    pub fn from_tree(tree: &Tree<Pane>) -> Option<Self> {
        Self::from_tile(&tree.tiles, tree.root?)
    }

    fn from_tile(tiles: &Tiles<Pane>, id: TileId) -> Option<Self> {
        let container = match tiles.get(id)? {
            Tile::Pane(pane) => return Some(Self::Pane(*pane)),
            Tile::Container(container) => container,
        };
        let children =
            container.children().filter_map(|&id| Some((id, Self::from_tile(tiles, id)?)));
        Some(match container {
            Container::Tabs(Tabs { children: ids, active }) => Self::Tabs {
                active: ids.iter().position(|id| Some(*id) == *active).unwrap_or(0),
                tabs: children.map(|(_, tab)| tab).collect(),
            },
            Container::Linear(linear) => Self::Split {
                is_vertical: linear.dir == LinearDir::Vertical,
                parts: children.map(|(id, part)| (linear.shares[id], part)).collect(),
            },
            Container::Grid(_) => Self::Split {
                is_vertical: false,
                parts: children.map(|(_, part)| (1.0, part)).collect(),
            },
        })
    }

    /// Builds a dock tree with exactly the panels of `defaults`. A panel that this layout lacks (it
    /// may be from an earlier version) becomes a tab beside one of its default neighbors.
    pub fn to_tree(&self, defaults: &Tree<Pane>) -> Option<Tree<Pane>> {
        let mut tiles: Tiles<Pane> = Tiles::default();
        let root = self.build(&mut tiles)?;
        for pane in panes_in(&defaults.tiles) {
            if tiles.find_pane(&pane).is_none() {
                add_tab(&mut tiles, pane, &defaults.tiles)?;
            }
        }
        (panes_in(&tiles) == panes_in(&defaults.tiles))
            .then(|| Tree::new(defaults.id(), root, tiles))
    }

    fn build(&self, tiles: &mut Tiles<Pane>) -> Option<TileId> {
        match self {
            Self::Pane(pane) => Some(tiles.insert_pane(*pane)),
            Self::Tabs { active, tabs } => {
                let children: Vec<TileId> =
                    tabs.iter().map(|tab| tab.build(tiles)).collect::<Option<_>>()?;
                let active = Some(*children.get(*active)?);
                Some(tiles.insert_container(Tabs { children, active }))
            }
            Self::Split { is_vertical, parts } => {
                let direction =
                    if *is_vertical { LinearDir::Vertical } else { LinearDir::Horizontal };
                let mut linear = Linear::new(direction, Vec::new());
                for (share, part) in parts {
                    let id = part.build(tiles).filter(|_| (1e-3..1e3).contains(share))?;
                    linear.children.push(id);
                    linear.shares.set_share(id, *share);
                }
                Some(tiles.insert_container(linear))
            }
        }
    }
}

fn add_tab(tiles: &mut Tiles<Pane>, pane: Pane, defaults: &Tiles<Pane>) -> Option<()> {
    let group = defaults.get_container(defaults.parent_of(defaults.find_pane(&pane)?)?)?;
    let neighbor = group.children().find_map(|id| tiles.find_pane(defaults.get_pane(id)?))?;
    let parent = tiles.parent_of(neighbor)?;
    let added = tiles.insert_pane(pane);
    let Tile::Container(Container::Tabs(tabs)) = tiles.get_mut(parent)? else { return None };
    tabs.add_child(added);
    Some(())
}

fn panes_in(tiles: &Tiles<Pane>) -> Vec<Pane> {
    let mut panes: Vec<Pane> =
        tiles.tile_ids().filter_map(|id| tiles.get_pane(&id).copied()).collect();
    panes.sort();
    panes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tabs(panes: &[Pane]) -> DockLayout {
        DockLayout::Tabs { active: 0, tabs: panes.iter().copied().map(DockLayout::Pane).collect() }
    }

    fn split(share: f32, left: &[Pane], right: &[Pane]) -> DockLayout {
        DockLayout::Split {
            is_vertical: false,
            parts: vec![(share, tabs(left)), (1.0, tabs(right))],
        }
    }

    #[test]
    fn a_layout_gains_the_panels_that_it_lacks_and_is_otherwise_kept() {
        use Pane::{Assets, Compare, Map};
        let mut tiles = Tiles::default();
        let root = split(1.0, &[Map, Compare], &[Assets]).build(&mut tiles).unwrap();
        let defaults = Tree::new("ready", root, tiles);
        let restored = |layout: DockLayout| DockLayout::from_tree(&layout.to_tree(&defaults)?);

        let earlier = split(3.0, &[Assets], &[Map]);
        assert_eq!(restored(earlier), Some(split(3.0, &[Assets], &[Map, Compare])));
        assert_eq!(restored(split(3.0, &[Compare], &[Map])), None);
        assert_eq!(restored(split(3.0, &[Assets, Map], &[Map])), None);
    }
}
