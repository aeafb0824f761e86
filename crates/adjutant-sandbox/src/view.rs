//! What the editor can read of a world and of its past, whatever runs that world.

use std::ops::RangeInclusive;

use adjutant_core::colony::{Board, ColonyHost};
use adjutant_core::model::{Hauling, Location};
use adjutant_core::recording::call::Call;
use adjutant_core::runtime::program::TaskOrigin;
use adjutant_core::runtime::{
    ActorId, GroupKind, KindIndex, Pack, Runtime, TaskTypeIndex, Tick, Ticks,
};
use adjutant_nav::{Area, Steering, Terrain, Tile, tile_of};
use adjutant_project::ResolvedScenario;
use adjutant_world::Describe;

use super::history::{Log, TimedChange};
use super::{RecordedInput, RunEnd, Sandbox, TracedDecision, Verdict};

/// A world at one moment. Nothing here changes it.
pub trait WorldView: Describe + Send + Sync {
    fn board(&self) -> &Board;
    /// Returns what answers the runtime's and the board's questions about the world.
    fn host(&self) -> &dyn ColonyHost;
    fn terrain(&self) -> &Terrain;
    /// Whether this is a real game, and not the sandbox.
    fn is_game(&self) -> bool {
        false
    }

    /// Returns the tiles to show: the map, or else the open ground on which the actors have been.
    fn bounds(&self) -> Option<Area> {
        self.terrain().area()
    }
    fn scenario(&self) -> &ResolvedScenario;
    /// Returns every team that there has been, in a lasting order.
    fn teams(&self) -> Vec<ActorId>;
    /// Returns the result of each expectation that has been checked so far.
    fn verdicts(&self) -> &[Verdict];
    /// Returns how the scenario ended, once it has.
    fn end(&self) -> Option<&RunEnd>;
    fn state_hash(&self) -> u64;

    /// Returns whether the actor only stands for a tile that has a task.
    fn is_tile_proxy(&self, actor: ActorId) -> bool;
    fn facing(&self, actor: ActorId) -> Option<Location>;
    /// Returns how the actor's body moved in the last tick, if it has one.
    fn steering(&self, actor: ActorId) -> Option<Steering>;
    /// Returns the places that the actor is about to walk to.
    fn route(&self, actor: ActorId) -> Box<dyn Iterator<Item = Location> + '_>;
    fn actors_in(&self, area: Area) -> Box<dyn Iterator<Item = ActorId> + '_>;

    /// Returns whether the tool of a task type would post anything new on a tile.
    fn can_designate(&self, task_type: TaskTypeIndex, tile: Tile) -> bool;
    fn can_place(&self, kind: KindIndex, tile: Tile) -> bool;
}

/// The run that has led to a world, and that may go on past it.
pub trait HistoryView: Send + Sync {
    fn log(&self) -> &Log;
    fn changes(&self) -> &[TimedChange];
    /// Returns a game's past as the bytes of a recording. The sandbox has none.
    fn game_recording(&self) -> Option<Vec<u8>> {
        None
    }

    /// Returns the orders and the like that a real game gave in a stretch, each with its moment.
    fn game_calls(&self, _moments: RangeInclusive<Tick>) -> Vec<(Tick, Call)> {
        Vec::new()
    }

    /// Returns a game's world before the log's first entry, when its units may already be busy.
    fn world_before_log(&self) -> Option<&dyn WorldView> {
        None
    }

    /// Returns the earliest moment. A game may have begun long before it.
    fn start(&self) -> Tick;
    /// Returns the latest moment.
    fn end(&self) -> Tick;
    /// Returns how far the run had come before an edit in the past truncated it.
    fn furthest(&self) -> Tick;
    /// Returns an estimate of the memory in use.
    fn bytes(&self) -> usize;
    /// Returns a world that knows the names in use at a moment, which may be the `shown` one.
    fn world_for<'a>(&'a self, shown: &'a dyn WorldView, moment: Tick) -> &'a dyn WorldView;

    /// Returns how many ticks [`Self::rerun`] would run.
    fn rerun_length(&self, moment: Tick, lead: Ticks) -> Ticks;
    /// Returns the world at a moment, simulated from at least `lead` earlier, and calls `each` with
    /// every decision of the `watched` actors on the way. It is too slow for the window's thread.
    fn rerun(
        &self,
        moment: Tick,
        lead: Ticks,
        watched: &[ActorId],
        each: &mut dyn FnMut(TracedDecision),
    ) -> Box<dyn WorldView>;
}

impl dyn WorldView + '_ {
    pub fn pack(&self) -> &Pack {
        self.runtime().pack()
    }

    /// Returns the tick that will run next.
    pub fn now(&self) -> Tick {
        self.runtime().now()
    }

    /// Returns whether the scenario's last tick has run. The world can go on after it.
    pub fn is_over(&self) -> bool {
        self.now() > self.scenario().last_tick
    }

    pub fn tile(&self, actor: ActorId) -> Option<Tile> {
        self.host().position(actor).map(tile_of)
    }

    pub fn has_fallen(&self, unit: ActorId) -> bool {
        self.runtime().has_fallen(self.host(), unit)
    }

    /// Returns whether the player posts tasks of this type.
    pub fn has_tool(&self, task_type: TaskTypeIndex) -> bool {
        match self.pack().task_types[task_type].origin {
            TaskOrigin::Haul => self.board().hauling(self.pack()) == Hauling::WhenMarked,
            ref origin => *origin == TaskOrigin::Manual,
        }
    }

    /// Returns whether cancelling would change anything about an object.
    pub fn can_withdraw(&self, object: ActorId) -> bool {
        self.is_tile_proxy(object)
            || self.runtime().kind_def(object).is_some_and(|kind| kind.is_blueprint)
            || self.board().tasks_on(object).any(|task| self.has_tool(task.task_type))
    }
}

impl dyn HistoryView + '_ {
    pub fn inputs(&self) -> impl Iterator<Item = &RecordedInput> {
        self.changes().iter().filter_map(|change| change.recorded.as_ref())
    }
}

impl Sandbox {
    pub fn view(&self) -> &dyn WorldView {
        self
    }
}

impl Describe for Sandbox {
    fn runtime(&self) -> &Runtime {
        &self.world.runtime
    }

    fn name(&self, actor: ActorId) -> &str {
        self.world.host.name(actor)
    }

    fn is_from_scenario(&self, actor: ActorId) -> bool {
        self.world.host.is_from_scenario(actor)
    }
}

impl WorldView for Sandbox {
    fn board(&self) -> &Board {
        &self.world.board
    }

    fn host(&self) -> &dyn ColonyHost {
        &self.world.host
    }

    fn terrain(&self) -> &Terrain {
        self.world.host.terrain()
    }

    fn scenario(&self) -> &ResolvedScenario {
        &self.scenario
    }

    fn teams(&self) -> Vec<ActorId> {
        let teams =
            self.scenario.actors.iter().filter(|it| matches!(it.group, Some((GroupKind::Team, _))));
        teams.map(|team| team.id).collect()
    }

    fn verdicts(&self) -> &[Verdict] {
        &self.verdicts
    }

    fn end(&self) -> Option<&RunEnd> {
        self.end.as_ref()
    }

    fn state_hash(&self) -> u64 {
        self.hash()
    }

    fn is_tile_proxy(&self, actor: ActorId) -> bool {
        self.world.host.is_tile_proxy(actor)
    }

    fn facing(&self, actor: ActorId) -> Option<Location> {
        self.world.host.last_facing(actor)
    }

    fn route(&self, actor: ActorId) -> Box<dyn Iterator<Item = Location> + '_> {
        Box::new(self.world.host.navigator().route(actor))
    }

    fn steering(&self, actor: ActorId) -> Option<Steering> {
        self.world.host.navigator().steering(actor)
    }

    fn actors_in(&self, area: Area) -> Box<dyn Iterator<Item = ActorId> + '_> {
        Box::new(self.world.host.actors_in(area))
    }

    fn can_designate(&self, task_type: TaskTypeIndex, tile: Tile) -> bool {
        self.world.would_designate(task_type, tile)
    }

    fn can_place(&self, kind: KindIndex, tile: Tile) -> bool {
        self.world.has_room_for(kind, tile)
    }
}
