//! Explains why something happened. The tick in question is run again with a probe on, so that
//! the code that made each decision reports its own reasons.

mod change;
mod claim;
mod node;
mod order;
mod search;
mod senses;

pub use node::node_causes;
pub use search::Searcher;
pub use senses::{hiding_tile, place_cause, sight_cause};

use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use adjutant_core::colony::{ClaimChange, Record};
use adjutant_core::model::Real;
use adjutant_core::runtime::decision::{NodeField, Site};
use adjutant_core::runtime::{
    ActorId, Availability, CommandIndex, Event, EventKind, Order, OrderChange, Runtime, Target,
};
use adjutant_project::Project;
use adjutant_sandbox::history::{LogEntry, Serial};
use adjutant_sandbox::{HistoryView, TracedDecision, WorldView};

use super::{describe_moment, sites};
use crate::editor::explanation::{Cause, Explanation, Polarity::*};
use crate::editor::preview::{Preview, Scene};
use crate::editor::thread::BackgroundTask;
use crate::editor::workspace::Workspace;
use claim::claim_causes;
use order::{idle_state_causes, order_causes};

/// How long a frame waits for an explanation, before it shows that one is being worked out.
const PATIENCE: Duration = Duration::from_millis(10);

impl Workspace {
    /// Opens the explanation of a log entry. Its causes are found on another thread.
    pub fn explain(&mut self, serial: Serial) {
        let log = self.preview.history.log();
        let Some(entry) = log.get(serial).filter(|entry| can_explain(&entry.record)).cloned()
        else {
            return self.notify("There is no explanation for this event");
        };
        let run = RunSnapshot::of(&self.preview);
        self.explanation = Some(run.heading(&entry));
        let task = BackgroundTask::start(move |_| entry_causes(&run, &entry));
        self.pending_causes = Some(task);
        self.receive_causes(PATIENCE);
    }

    /// Opens the totals of damage and healing up to the moment that is shown.
    pub fn summarize_fight(&mut self) {
        let world = &*self.preview.world;
        let parties = world.fight_summary().into_iter().map(|party| {
            let lines = party.lines.into_iter();
            lines.fold(Cause::new(Neutral, party.name), |cause, (what, amount)| {
                cause.with_detail(what, Real::hundredths(amount))
            })
        });
        let mut causes: Vec<Cause> = parties.collect();
        if causes.is_empty() {
            causes.push(Cause::new(Neutral, "No action has changed anybody's health yet."));
        }
        let context = format!("Up to {}", describe_moment(world, world.now()));
        self.explanation =
            Some(Explanation { title: "Who dealt and took how much".to_owned(), context, causes });
    }

    /// Fills in the open explanation, unless it has been closed or replaced meanwhile.
    pub(super) fn receive_causes(&mut self, patience: Duration) {
        let Some(task) = &self.pending_causes else { return };
        if let Some(explanation) = self.explanation.as_mut().filter(|it| it.causes.is_empty()) {
            let Poll::Ready(causes) = task.wait(self.preview.pacing.limit(patience)) else {
                return;
            };
            let on_panic = || vec![Cause::new(Neutral, "Explaining ended on a fault in Adjutant.")];
            explanation.causes = causes.unwrap_or_else(on_panic);
        }
        self.pending_causes = None;
    }
}

/// All that an explanation reads of the preview, in a form that another thread can have.
pub(super) struct RunSnapshot {
    world: Arc<dyn WorldView>,
    history: Arc<dyn HistoryView>,
    project: Project,
    scene: Scene,
}

impl RunSnapshot {
    pub fn of(preview: &Preview) -> Self {
        Self {
            world: Arc::clone(&preview.world),
            history: Arc::clone(&preview.history),
            project: preview.project().clone(),
            scene: preview.scene.clone(),
        }
    }

    /// Returns an entry's explanation, with no causes yet.
    pub fn heading(&self, entry: &LogEntry) -> Explanation {
        let world = self.history.world_for(&*self.world, entry.moment);
        let name = world.name(entry.record.subject());
        Explanation {
            title: world.describe_record(&entry.record),
            context: format!("{name}, at {}", describe_moment(world, entry.record.tick())),
            causes: Vec::new(),
        }
    }
}

pub(super) struct Describer<'a> {
    pub world: &'a dyn WorldView,
    pub project: &'a Project,
}

pub fn can_explain(record: &Record) -> bool {
    match record {
        Record::Board(event) => event.change != ClaimChange::Completed,
        Record::Runtime(Event { kind: EventKind::Order { change, .. }, .. }) => {
            use OrderChange::*;
            matches!(change, Rejected(_) | Dropped(_) | Blocked(_) | Displaced | Ended(_))
                || matches!(change, Entered(_) | Exited(_))
        }
        _ if record.is_from_journal() => true,
        Record::Runtime(event) => matches!(
            event.kind,
            EventKind::Stalled(_) | EventKind::StateChanged { .. } | EventKind::Sensed { .. }
        ),
    }
}

/// Returns the log entry in which a worker claimed the task that it holds.
pub fn claim_entry(preview: &Preview, worker: ActorId) -> Option<Serial> {
    let (log, task) = (preview.history.log(), preview.world.board().claim_of(worker)?);
    let found = log.range(log.start()..log.end_at(preview.world.now())).rfind(|(_, entry)| {
        matches!(&entry.record, Record::Board(it) if (it.worker, it.task) == (worker, task) && matches!(it.change, ClaimChange::Claimed { .. }))
    });
    found.map(|(serial, _)| serial)
}

pub(super) fn entry_causes(run: &RunSnapshot, entry: &LogEntry) -> Vec<Cause> {
    let (history, project) = (&run.history, &run.project);
    let describer = Describer { world: history.world_for(&*run.world, entry.moment), project };
    let event = match &entry.record {
        Record::Runtime(event) => event,
        Record::Board(event) => return claim_causes(run, entry, event),
    };
    match &event.kind {
        EventKind::Order { order, command, change } => {
            order_causes(run, entry, (*order, *command), change)
        }
        EventKind::StateChanged { state, is_entered, .. } => {
            idle_state_causes(run, entry, state, *is_entered)
        }
        &EventKind::Sensed { other, change } => {
            senses::sense_causes(run, event.tick, (event.actor, other), change)
        }
        EventKind::AttributeChanged { cause, .. } | EventKind::TagChanged { cause, .. } => {
            change::change_causes(run, entry, cause)
        }
        EventKind::SmartOrder { verdicts, .. } => {
            change::smart_causes(&describer, event.actor, verdicts)
        }
        EventKind::Stalled(node) => {
            let site = node.clone().map(|node| Site::Node(node, NodeField::WholeNode));
            let field =
                site.and_then(|site| sites::field_of(&site, describer.world.pack(), project));
            let text = "It exceeded the limit of steps for one tick. Put an action that takes time in the loop.";
            vec![Cause::new(Against, text).link_to(field.map(|field| field.place))]
        }
        _ => Vec::new(),
    }
}

/// Explains why a unit can or cannot be given a command, by `runtime` in the sandbox's world.
pub(super) fn availability_causes(
    describer: &Describer<'_>,
    runtime: &Runtime,
    unit: ActorId,
    command: CommandIndex,
) -> Vec<Cause> {
    let order = Order::new(command, Target::None);
    let (availability, decisions) =
        runtime.explain_availability(describer.world.host(), unit, &order);
    let traced = |decision| TracedDecision { pack: runtime.pack().clone(), decision };
    let checks: Vec<_> = decisions.into_iter().map(traced).collect();
    let first = match availability {
        Availability::Unavailable(reason) => {
            return describer.rejection_causes(unit, command, &reason, &checks);
        }
        Availability::MayRefuse { chance, says } => {
            Cause::new(Neutral, format!("It refuses {:.0}% of the time: “{says}”", chance * 100.0))
        }
        Availability::Available => {
            Cause::new(For, "It can be given. Conditions on the target are not checked.")
        }
    };
    [first].into_iter().chain(checks.iter().filter_map(|it| describer.cause(it))).collect()
}
