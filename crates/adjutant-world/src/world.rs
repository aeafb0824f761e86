//! A runtime, its host and its task board, ticking together.

use std::sync::Arc;

use adjutant_core::colony::{Board, Record};
use adjutant_core::model::{GROUND, Map, WALL};
use adjutant_core::runtime::hash::hash_of;
use adjutant_core::{ActorId, Event, EventKind, Location, Pack, Runtime};
use adjutant_nav::{Navigator, tile_of};

use crate::{Ground, Movement, SetupError, WorldHost, WorldOptions};

/// A running world. Between calls it is between two ticks, just after timed tags have expired.
#[derive(Clone, Debug)]
pub struct World {
    #[doc(hidden)]
    pub runtime: Runtime,
    #[doc(hidden)]
    pub host: WorldHost,
    #[doc(hidden)]
    pub board: Board,
    /// The pack's map that it is on, which follows the pack.
    pub(crate) map_id: Option<String>,
    /// The actors that were added since anything else happened.
    pub(crate) newcomers: Vec<ActorId>,
    pub(crate) records: Vec<Record>,
}

impl World {
    /// Creates a world with no actors.
    pub fn new(pack: impl Into<Arc<Pack>>, options: WorldOptions) -> Result<Self, SetupError> {
        let pack = pack.into();
        Ok(Self::on_map(options.map(&pack)?, pack, options))
    }

    #[doc(hidden)]
    pub fn on_map(map: Arc<Map>, pack: Arc<Pack>, options: WorldOptions) -> Self {
        let (mut board, runtime) =
            (Board::default(), Runtime::new(Arc::clone(&pack), options.seed));
        board.set_supply_scheme(options.supply);
        board.set_hauling(&runtime, options.hauling);
        let mut host = WorldHost::new(pack, Navigator::from_map(map));
        host.delegation.game_moves = options.movement == Movement::Game;
        host.delegation.is_unbounded =
            host.delegation.game_moves && options.ground == Ground::Unbounded;
        let map_id = if let Ground::Map(id) = options.ground { Some(id) } else { None };
        Self { runtime, host, board, map_id, newcomers: Vec::new(), records: Vec::new() }
    }

    /// Returns the runtime, to look at orders, tags and cards.
    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    /// Returns the host, which has the positions, the attributes and the items.
    pub fn host(&self) -> &WorldHost {
        &self.host
    }

    /// Returns the task board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Returns the running pack.
    pub fn pack(&self) -> &Pack {
        self.runtime.pack()
    }

    /// Changes the world with any call of the runtime or the board, and lets the board catch up.
    pub fn scope<T>(
        &mut self,
        change: impl FnOnce(&mut Runtime, &mut WorldHost, &mut Board) -> T,
    ) -> T {
        self.change(|world| change(&mut world.runtime, &mut world.host, &mut world.board))
    }

    pub(crate) fn change<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        self.settle();
        let result = change(self);
        self.collect_records();
        result
    }

    /// Returns the runtime, to start or stop a recording. Change the world through [`Self::scope`].
    pub fn runtime_mut(&mut self) -> &mut Runtime {
        &mut self.runtime
    }

    /// Runs one tick, unless an attached editor has paused the game.
    pub fn tick(&mut self) {
        if !self.board.serve_editor(&mut self.runtime, &mut self.host) {
            return self.take_in_board_records();
        }
        self.act();
        self.next_tick();
    }

    /// Runs a tick up to where time advances.
    #[doc(hidden)]
    pub fn act(&mut self) {
        self.scope(|runtime, host, board| {
            host.forget_old_names();
            runtime.decide(host);
            board.assign(runtime, host);
            runtime.act(host);
        });
    }

    #[doc(hidden)]
    pub fn next_tick(&mut self) {
        self.runtime.next_tick(&mut self.host);
        self.records.extend(self.runtime.drain_journal().map(Record::Runtime));
    }

    /// Switches to another version of the pack, and of its map, while the world goes on.
    pub fn rebind(&mut self, pack: impl Into<Arc<Pack>>) {
        self.change(|Self { runtime, host, map_id, .. }| {
            runtime.rebind(host, pack);
            let map = map_id.as_ref().and_then(|id| runtime.pack().content.maps.get(id.as_str()));
            if let Some(map) = map.filter(|&map| map != host.terrain().map()) {
                host.navigator.replace_map(Arc::clone(map));
            }
            host.set_pack(Arc::clone(runtime.pack()));
        });
    }

    /// Makes the tile at a place a plain wall, or plain ground.
    pub fn set_wall(&mut self, at: Location, is_wall: bool) {
        let symbol = if is_wall { WALL } else { GROUND };
        self.scope(|_, host, _| host.navigator.terrain_mut().set_symbol(tile_of(at), symbol));
    }

    /// Sets how many tiles of plain ground the tile at a place counts for, from 1 to 9.
    pub fn set_cost(&mut self, at: Location, cost: u8) {
        self.scope(|_, host, _| host.navigator.set_cost(tile_of(at), cost));
    }

    /// Takes what has happened since the last call, oldest first.
    pub fn drain_records(&mut self) -> impl Iterator<Item = Record> + '_ {
        self.records.drain(..)
    }

    /// Returns a hash of the whole state, which is the one that `adjutant run` prints.
    pub fn state_hash(&self) -> u64 {
        hash_of(&(self.runtime.state_hash(), &self.host, self.board.state_hash()))
    }

    #[doc(hidden)]
    pub fn collect_records(&mut self) {
        self.board.catch_up(&mut self.runtime, &mut self.host);
        self.take_in_board_records();
    }

    fn take_in_board_records(&mut self) {
        let first = self.records.len();
        self.records.extend(self.board.drain_records());
        insert_journal(&mut self.runtime, &mut self.records, first);
    }
}

/// Puts the journal's entries among the records from `first` on, as they read best: a smart
/// order before the order that it gave, and a blow before the removal of its victim.
#[doc(hidden)]
pub fn insert_journal(runtime: &mut Runtime, records: &mut Vec<Record>, first: usize) {
    let is_removal =
        |it: &Record| matches!(it, Record::Runtime(Event { kind: EventKind::Removed, .. }));
    let is_choice = |it: &Record| {
        matches!(it, Record::Runtime(Event { kind: EventKind::SmartOrder { .. }, .. }))
    };
    let events_end = records.len();
    records.extend(runtime.drain_journal().map(Record::Runtime));
    let added = records.len() - events_end;
    if added == 0 {
        return;
    }
    if let Some(removal) = records[first..events_end].iter().position(is_removal) {
        records[first + removal..].rotate_right(added);
    }
    if records[first..].iter().any(is_choice) {
        records[first..].sort_by_key(|it| !is_choice(it));
    }
}
