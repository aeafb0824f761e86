//! Where the panels are, in a form that is kept between starts.
//!
//! The dock's own tree is not kept: a damaged one could hold a cycle, or lose a panel for good.

use egui_tiles::{Container, Linear, LinearDir, Tabs, Tile, TileId, Tiles, Tree};
use serde::{Deserialize, Serialize};

use super::Pane;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum DockLayout {
    Pane(Pane),
    Tabs {
        active: usize,
        tabs: Vec<DockLayout>,
    },
    /// Each part with its share of the room.
    Split {
        is_vertical: bool,
        parts: Vec<(f32, DockLayout)>,
    },
}

impl DockLayout {
    pub fn of(tree: &Tree<Pane>) -> Option<Self> {
        Self::of_tile(&tree.tiles, tree.root?)
    }

    fn of_tile(tiles: &Tiles<Pane>, id: TileId) -> Option<Self> {
        let container = match tiles.get(id)? {
            Tile::Pane(pane) => return Some(Self::Pane(*pane)),
            Tile::Container(container) => container,
        };
        let children = container.children().filter_map(|&id| Some((id, Self::of_tile(tiles, id)?)));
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

    /// A tree in this layout, if it has the very panels that `ready` has.
    pub fn in_place_of(&self, ready: &Tree<Pane>) -> Option<Tree<Pane>> {
        let mut tiles: Tiles<Pane> = Tiles::default();
        let root = self.build(&mut tiles)?;
        (panes_in(&tiles) == panes_in(&ready.tiles)).then(|| Tree::new(ready.id(), root, tiles))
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

fn panes_in(tiles: &Tiles<Pane>) -> Vec<Pane> {
    let mut panes: Vec<Pane> =
        tiles.tile_ids().filter_map(|id| tiles.get_pane(&id).copied()).collect();
    panes.sort();
    panes
}
