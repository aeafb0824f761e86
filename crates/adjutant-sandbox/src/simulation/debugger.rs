//! What follows any world for the editor: its watched actors, breakpoints and recent events.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use adjutant_core::runtime::{Pack, Runtime};

use super::{Breakpoint, Notice, RecentEvents, RunId, RunStatus, Snapshot};
use crate::{HistoryView, Sandbox, Setup, TracedDecision, WorldView};

/// Ticks get at least this many times as long as a copy of the world takes, so that a large world
/// is shown less often and not played more slowly.
const TICKING_PER_COPY: u32 = 4;

/// A world whose runtime can be probed.
pub trait Debuggee: WorldView {
    fn runtime_mut(&mut self) -> &mut Runtime;
    /// Takes what the probe has noted since the last call.
    fn take_decisions(&mut self) -> Vec<TracedDecision>;
}

impl Debuggee for Sandbox {
    fn runtime_mut(&mut self) -> &mut Runtime {
        &mut self.world.runtime
    }

    fn take_decisions(&mut self) -> Vec<TracedDecision> {
        Sandbox::take_decisions(self).collect()
    }
}

pub struct Debugger {
    pub status: RunStatus,
    pub notices: Vec<Notice>,
    pub(super) breakpoints: BTreeSet<Breakpoint>,
    /// The pack in which the breakpoints' nodes were last looked up.
    pub(super) probed_pack: Arc<Pack>,
    /// The last copy of the world, with its version.
    copy: Option<(u64, Arc<dyn WorldView>)>,
    copy_time: Duration,
}

impl Debugger {
    pub fn new(id: RunId, setup: Setup) -> Self {
        Self {
            probed_pack: Arc::clone(&setup.pack),
            status: RunStatus {
                id,
                version: 0,
                manual_changes: 0,
                jumps: 0,
                divergence: None,
                recent: RecentEvents::default(),
                watches: Vec::new(),
                start_setup: Arc::new(setup),
                interrupted: None,
                game: None,
            },
            notices: Vec::new(),
            breakpoints: BTreeSet::new(),
            copy: None,
            copy_time: Duration::ZERO,
        }
    }

    /// Counts on from another source's status, so that no panel takes its snapshots for these.
    pub fn count_on_from(&mut self, earlier: &RunStatus) {
        let status = &mut self.status;
        status.id = RunId(earlier.id.0 + 1);
        status.version += earlier.version + 1;
        status.manual_changes += earlier.manual_changes + 1;
        status.jumps += earlier.jumps + 1;
    }

    pub fn report(
        &mut self,
        world: &(impl WorldView + Clone + 'static),
        history: Arc<dyn HistoryView>,
    ) -> (Vec<Notice>, Snapshot) {
        self.copy.take_if(|(version, _)| *version != self.status.version);
        let (_, world) = self.copy.get_or_insert_with(|| {
            let started = Instant::now();
            let copy = Arc::new(world.clone());
            self.copy_time = started.elapsed();
            (self.status.version, copy)
        });
        let snapshot = Snapshot { world: Arc::clone(world), history, status: self.status.clone() };
        (std::mem::take(&mut self.notices), snapshot)
    }

    /// Returns when to stop ticking and show the result.
    pub fn deadline(&self, budget: Duration) -> Instant {
        Instant::now() + budget.max(self.copy_time * TICKING_PER_COPY)
    }

    pub fn set_breakpoints(&mut self, world: &mut dyn Debuggee, breakpoints: BTreeSet<Breakpoint>) {
        self.breakpoints = breakpoints;
        self.update_probe(world);
    }

    /// Resets the state that belonged to another moment.
    pub fn reset_after_jump(&mut self, world: &mut dyn Debuggee, history: &dyn HistoryView) {
        self.status.jumps += 1;
        self.reset(world, history);
    }

    /// Forgets what it has seen of the world. Inputs that are on their way still apply.
    pub fn reset(&mut self, world: &mut dyn Debuggee, history: &dyn HistoryView) {
        self.status.recent = RecentEvents::at(world, history);
        self.status.version += 1;
        self.status.manual_changes += 1;
        self.status.watches.clear();
        self.update_probe(world);
    }

    /// Call it after each change to the world. Returns whether a breakpoint has been hit.
    pub fn process_events(&mut self, world: &mut dyn Debuggee, history: &dyn HistoryView) -> bool {
        self.status.version += 1;
        let hit = self.take_breakpoint_hit(world, history);
        self.status.recent.catch_up(world, history);
        self.collect_decisions(world);
        let Some((actor, what)) = hit else { return false };
        let text = format!("Breakpoint. {}: {what}", world.name(actor));
        self.notices.push(Notice::BreakpointHit(self.status.id, actor, text));
        true
    }
}
