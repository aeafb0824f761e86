//! Explains why something happened. The tick in question is run again with a probe on, so that
//! the code that made each decision reports its own reasons.

mod claim;
mod node;
mod order;

pub use node::node_causes;

use super::{describe_moment, sites};
use crate::colony::{ClaimChange, Record};
use crate::editor::explanation::{Cause, Explanation, Polarity};
use crate::editor::preview::Preview;
use crate::editor::workspace::Workspace;
use crate::project::Project;
use crate::runtime::decision::{NodeField, Site};
use crate::runtime::{
    ActorId, Availability, CommandIndex, Event, EventKind, Order, OrderChange, Runtime, Target,
};
use crate::sandbox::history::{LogEntry, Serial};
use crate::sandbox::{Sandbox, TracedDecision};
use claim::claim_causes;
use order::order_causes;

impl Workspace {
    /// Opens the explanation of a log entry.
    pub fn explain(&mut self, serial: Serial) {
        match explain_entry(&self.preview, serial) {
            Some(explanation) => self.explanation = Some(explanation),
            None => self.notify("There is no explanation for this event"),
        }
    }
}

pub(super) struct Describer<'a> {
    pub sandbox: &'a Sandbox,
    pub project: &'a Project,
}

pub fn can_explain(record: &Record) -> bool {
    match record {
        Record::Board(event) => event.change != ClaimChange::Completed,
        Record::Runtime(Event { kind: EventKind::Order { change, .. }, .. }) => {
            matches!(
                change,
                OrderChange::Rejected(_)
                    | OrderChange::Dropped(_)
                    | OrderChange::Ended(_)
                    | OrderChange::Entered(_)
                    | OrderChange::Exited(_)
                    | OrderChange::Displaced
                    | OrderChange::Blocked(_)
            )
        }
        Record::Runtime(event) => matches!(event.kind, EventKind::Stalled(_)),
    }
}

/// Returns the log entry in which a worker claimed the task that it holds.
pub fn claim_entry(preview: &Preview, worker: ActorId) -> Option<Serial> {
    let (log, task) = (preview.history.log(), preview.sandbox.board.claim_of(worker)?);
    let found = log.range(log.start()..log.end_at(preview.sandbox.now())).rfind(|(_, entry)| {
        matches!(&entry.record, Record::Board(it) if (it.worker, it.task) == (worker, task) && matches!(it.change, ClaimChange::Claimed { .. }))
    });
    found.map(|(serial, _)| serial)
}

pub fn explain_entry(preview: &Preview, serial: Serial) -> Option<Explanation> {
    let entry = preview.history.log().get(serial).filter(|entry| can_explain(&entry.record))?;
    let sandbox = preview.history.sandbox_for(&preview.sandbox, entry);
    let name = sandbox.world.name(entry.record.subject());
    Some(Explanation {
        title: sandbox.describe_record(&entry.record),
        context: format!("{name}, at {}", describe_moment(sandbox, entry.record.tick())),
        causes: entry_causes(preview, entry),
    })
}

fn entry_causes(preview: &Preview, entry: &LogEntry) -> Vec<Cause> {
    let (history, project) = (&preview.history, preview.project());
    let describer = Describer { sandbox: history.sandbox_for(&preview.sandbox, entry), project };
    let event = match &entry.record {
        Record::Runtime(event) => event,
        Record::Board(event) => return claim_causes(preview, entry, event),
    };
    match &event.kind {
        EventKind::Order { order, command, change } => {
            order_causes(preview, entry, (*order, *command), change)
        }
        EventKind::Stalled(node) => {
            let site = node.clone().map(|node| Site::Node(node, NodeField::WholeNode));
            let field =
                site.and_then(|site| sites::field_of(&site, describer.sandbox.pack(), project));
            let words = "It exceeded the limit of steps for one tick. Put an action that takes time in the loop.";
            vec![Cause::new(Polarity::Against, words).link_to(field.map(|field| field.place))]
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
    let (answer, decisions) = runtime.explain_availability(&describer.sandbox.world, unit, &order);
    let checks: Vec<TracedDecision> = decisions
        .into_iter()
        .map(|decision| TracedDecision { pack: runtime.pack().clone(), decision })
        .collect();
    let first = match answer {
        Availability::Unavailable(reason) => {
            return describer.rejection_causes(unit, command, &reason, &checks);
        }
        Availability::MayRefuse { chance, says } => Cause::new(
            Polarity::Neutral,
            format!("It refuses {:.0}% of the time: “{says}”", chance * 100.0),
        ),
        Availability::Available => {
            Cause::new(Polarity::For, "It can be given. Conditions on the target are not checked.")
        }
    };
    [first].into_iter().chain(checks.iter().filter_map(|it| describer.cause(it))).collect()
}
