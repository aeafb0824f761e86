//! A game at one moment, which frames of its recording move forward.

use std::sync::{Arc, LazyLock};

use adjutant_core::colony::{Board, ColonyHost, Record};
use adjutant_core::recording::call::Call;
use adjutant_core::recording::entry::{self, Entry, Step};
use adjutant_core::recording::frame::{Frame, FrameKind};
use adjutant_core::*;
use adjutant_nav::{Area, Steering, Terrain, Tile, tile_of};
use adjutant_project::ResolvedScenario;
use adjutant_world::{Describe, insert_journal};

use super::facts::HostFacts;
use super::replay_host::ReplayHost;
use crate::simulation::Debuggee;
use crate::{RunEnd, TracedDecision, Verdict, WorldView};

#[derive(Clone)]
pub struct GameWorld {
    runtime: Runtime,
    board: Board,
    facts: HostFacts,
    drifts: DriftEntries,
    /// Whether the game has a board, which then takes the runtime's events.
    has_board: bool,
    /// The first tick that went otherwise than in the game. The next keyframe sets that right.
    inexact_since: Option<Tick>,
    decisions: Vec<TracedDecision>,
    /// How many frames have been played after the first.
    pub(super) frames_played: usize,
}

/// A frame passes its checksum, but no game could have written it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is damaged")]
pub struct Damaged;

impl GameWorld {
    pub fn from_keyframe(frame: &Frame, drifts: DriftEntries) -> Result<Self, Damaged> {
        let entries = entry::decode(frame.payload()).ok_or(Damaged)?;
        let (board, facts, has_board, inexact_since, decisions, frames_played) = Default::default();
        let runtime = restore(&entries, None, drifts)?;
        let mut world = Self {
            runtime,
            board,
            facts,
            drifts,
            has_board,
            inexact_since,
            decisions,
            frames_played,
        };
        world.run(entries);
        Ok(world)
    }

    pub fn view(&self) -> &dyn WorldView {
        self
    }

    pub fn now(&self) -> Tick {
        self.runtime.now()
    }

    pub fn inexact_since(&self) -> Option<Tick> {
        self.inexact_since
    }

    /// Keeps the view of open ground still while the time is changed.
    pub(super) fn take_ground_of(&mut self, later: &Self) {
        self.facts.open_ground = later.facts.open_ground;
    }

    pub(super) fn detach_probe(&mut self) {
        self.runtime.set_probe(&[], []);
        self.decisions.clear();
    }

    /// Plays the next frame, and returns what has happened in it. An error changes nothing.
    pub fn play(&mut self, frame: &Frame) -> Result<Vec<Record>, Damaged> {
        let entries = entry::decode(frame.payload()).ok_or(Damaged)?;
        let ticks = entries.iter().filter(|it| matches!(it.1, Entry::Call(Call::NextTick))).count();
        if ticks != usize::from(frame.kind == FrameKind::Tick) || frame.kind == FrameKind::Message {
            return Err(Damaged);
        }
        if frame.kind == FrameKind::Keyframe {
            if self.inexact_since.is_some() {
                let runtime = restore(&entries, Some(self.runtime.pack()), self.drifts)?;
                self.runtime = Some(runtime).filter(|it| it.now() == self.now()).ok_or(Damaged)?;
                (self.board, self.inexact_since) = Default::default();
            }
            self.facts.reset();
        }
        self.frames_played += 1;
        Ok(self.run(entries))
    }

    fn run(&mut self, entries: Vec<(Step, Entry)>) -> Vec<Record> {
        let Self { runtime, board, .. } = self;
        let (started, mut records) = (runtime.now(), Vec::new());
        let mut host = ReplayHost::new(&mut self.facts, entries);
        self.has_board |= host.has_board_calls();
        while let Some(call) = host.next_call() {
            records.extend(game_changes(runtime, &mut host));
            let (pack, first) = (Arc::clone(runtime.pack()), records.len());
            let mut is_reported = !self.has_board;
            match call {
                Entry::Call(Call::DrainEvents) => {
                    records.extend(runtime.drain_events().map(Record::Runtime));
                }
                Entry::Call(call) if call.fits(&pack) => {
                    call.run(runtime, &mut host);
                    is_reported |= matches!(call, Call::NextTick);
                }
                Entry::BoardCall(call) if call.fits(&pack) => {
                    call.run(board, runtime, &mut host);
                    is_reported = true;
                }
                _ => {}
            }
            if !self.has_board {
                records.extend(runtime.drain_events().map(Record::Runtime));
            }
            if is_reported {
                records.extend(board.drain_records());
                insert_journal(runtime, &mut records, first);
            }
            let traced = |decision| TracedDecision { pack: Arc::clone(&pack), decision };
            self.decisions.extend(runtime.take_decisions().into_iter().map(traced));
        }
        records.extend(game_changes(runtime, &mut host));
        if host.digest.is_some_and(|digest| digest != runtime.digest()) {
            self.inexact_since.get_or_insert(started);
        }
        self.facts.settle(runtime);
        records
    }
}

fn restore(
    keyframe: &[(Step, Entry)],
    likely: Option<&Arc<Pack>>,
    drifts: DriftEntries,
) -> Result<Runtime, Damaged> {
    let Some((_, Entry::Runtime(saved))) = keyframe.first() else { return Err(Damaged) };
    let mut runtime = Runtime::restore_alone(saved, likely).map_err(|_| Damaged)?;
    runtime.keep_journal(drifts);
    Ok(runtime)
}

/// Returns the changes of attributes that the game has made without the runtime.
fn game_changes(runtime: &Runtime, host: &mut ReplayHost<'_>) -> impl Iterator<Item = Record> {
    host.changes.drain(..).filter_map(|(actor, attribute, values)| {
        let pack = Some(runtime.pack()).filter(|it| it.attributes.contains(attribute))?;
        let default = pack.default_attribute(runtime.kind_of(actor), attribute);
        let [from, to] = values.map(|value| value.unwrap_or(default));
        let kind = EventKind::AttributeChanged { attribute, from, to, cause: ChangeCause::Game };
        let is_change = from != to && from.is_finite() && to.is_finite();
        is_change.then(|| Record::Runtime(Event { tick: runtime.now(), actor, kind }))
    })
}

impl Debuggee for GameWorld {
    fn runtime_mut(&mut self) -> &mut Runtime {
        &mut self.runtime
    }

    fn take_decisions(&mut self) -> Vec<TracedDecision> {
        std::mem::take(&mut self.decisions)
    }
}

impl Describe for GameWorld {
    fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    fn name(&self, actor: ActorId) -> &str {
        self.facts.name(actor)
    }

    fn is_from_scenario(&self, actor: ActorId) -> bool {
        !self.name(actor).contains(" #")
    }
}

impl WorldView for GameWorld {
    fn board(&self) -> &Board {
        &self.board
    }

    fn host(&self) -> &dyn ColonyHost {
        &self.facts
    }

    fn terrain(&self) -> &Terrain {
        self.facts.navigator.terrain()
    }

    fn is_game(&self) -> bool {
        true
    }

    fn bounds(&self) -> Option<Area> {
        self.terrain().area().or(self.facts.open_ground)
    }

    fn scenario(&self) -> &ResolvedScenario {
        static ENDLESS: LazyLock<ResolvedScenario> =
            LazyLock::new(|| ResolvedScenario { last_tick: Tick(u64::MAX), ..Default::default() });
        &ENDLESS
    }

    fn teams(&self) -> Vec<ActorId> {
        self.facts.teams.iter().copied().collect()
    }

    fn verdicts(&self) -> &[Verdict] {
        &[]
    }

    fn end(&self) -> Option<&RunEnd> {
        None
    }

    fn state_hash(&self) -> u64 {
        self.runtime.state_hash()
    }

    fn is_tile_proxy(&self, actor: ActorId) -> bool {
        let tile = self.facts.position(actor).map(tile_of);
        let of_tile = tile.and_then(|tile| self.terrain().type_at(tile)?.kind.as_deref());
        of_tile.is_some()
            && self.board().tasks_on(actor).next().is_some()
            && of_tile == self.runtime.kind_of(actor).map(|it| self.runtime.pack().kind_id(it))
    }

    fn facing(&self, actor: ActorId) -> Option<Location> {
        self.facts.facing(actor)
    }

    fn steering(&self, _: ActorId) -> Option<Steering> {
        None
    }

    fn route(&self, _: ActorId) -> Box<dyn Iterator<Item = Location> + '_> {
        Box::new(std::iter::empty())
    }

    fn actors_in(&self, area: Area) -> Box<dyn Iterator<Item = ActorId> + '_> {
        let is_loose = |&actor: &ActorId| {
            self.runtime.contains(actor)
                && self.facts.stack(actor).is_none_or(|it| it.holder.is_none())
        };
        Box::new(self.facts.in_area(area).map(|(actor, _)| actor).filter(is_loose))
    }

    fn can_designate(&self, task_type: TaskTypeIndex, tile: Tile) -> bool {
        let on_tile = Area::from_corners(tile, tile);
        super::inputs::designated(self, task_type, on_tile).next().is_some()
    }

    fn can_place(&self, _: KindIndex, _: Tile) -> bool {
        false
    }
}
