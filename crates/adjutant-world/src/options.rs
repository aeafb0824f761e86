//! How a world is set up.

use std::sync::Arc;

use adjutant_core::model::{GROUND, Map, limits, suggest};
use adjutant_core::{Hauling, Pack, SupplyScheme};

/// The settings of a new [`World`](crate::World).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WorldOptions {
    /// The seed of its random numbers.
    pub seed: u64,
    /// What its actors stand on.
    pub ground: Ground,
    /// Who moves its units.
    pub movement: Movement,
    /// This overrides the pack's supply scheme.
    pub supply: Option<SupplyScheme>,
    /// This overrides the pack's setting for hauling.
    pub hauling: Option<Hauling>,
}

impl WorldOptions {
    /// Returns the options for one of the pack's maps, on which the navigator moves the units.
    pub fn on_map(id: impl Into<String>) -> Self {
        Self { ground: Ground::Map(id.into()), ..Self::default() }
    }
}

/// What a world's actors stand on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ground {
    /// There are no tiles, walls or edges. The game must move the units.
    #[default]
    Unbounded,
    /// The pack's map with this id.
    Map(String),
    /// Open tiles, on which the game puts its own walls.
    Open {
        /// The number of columns.
        width: u32,
        /// The number of rows.
        height: u32,
    },
}

/// Who carries out moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Movement {
    /// The navigator does, as in the sandbox.
    #[default]
    Navigator,
    /// The game does. It gets each move as an [`ActionNotice`](crate::ActionNotice).
    Game,
}

/// Why a world cannot be made, or a game cannot implement something.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// The pack has nothing of this name.
    #[error("the pack has no {noun} \"{name}\"; {fix}")]
    #[non_exhaustive]
    Unknown {
        /// What was looked for, such as "map".
        noun: &'static str,
        /// The name.
        name: String,
        /// The name that may have been meant.
        fix: String,
    },
    /// The map would be empty, or too large.
    #[error("a map must be from 1 to {} tiles wide and high", limits::MAP_SIDE)]
    MapSize,
    /// The navigator would have no tiles to walk on.
    #[error("the navigator needs a map; name one, give a size, or let the game move the units")]
    NoMap,
}

impl SetupError {
    #[doc(hidden)]
    pub fn unknown<'a>(
        noun: &'static str,
        name: &str,
        known: impl Iterator<Item = &'a str>,
    ) -> Self {
        Self::Unknown { noun, name: name.to_owned(), fix: suggest(name, known) }
    }
}

impl WorldOptions {
    pub(crate) fn map(&self, pack: &Pack) -> Result<Arc<Map>, SetupError> {
        match self.ground {
            Ground::Unbounded if self.movement == Movement::Game => Ok(Arc::default()),
            Ground::Unbounded => Err(SetupError::NoMap),
            Ground::Map(ref id) => {
                let map = pack.content.maps.get(id.as_str()).cloned();
                map.ok_or_else(|| SetupError::unknown("map", id, pack.maps()))
            }
            Ground::Open { width, height } => {
                let [width, height] = [width, height].map(|side| side as usize);
                if ![width, height].iter().all(|side| (1..=limits::MAP_SIDE).contains(side)) {
                    return Err(SetupError::MapSize);
                }
                let rows = vec![GROUND.to_string().repeat(width); height];
                Ok(Arc::new(Map { rows, ..Map::default() }))
            }
        }
    }
}
