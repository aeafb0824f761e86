//! Explains why something happened. The tick in question is run again with a probe on, so that
//! the code that made each decision reports its own reasons.

mod claim;
mod node;
mod order;

pub use node::of_node;

use super::{sites, time_of};
use crate::colony::{ClaimChange, Record};
use crate::editor::finding::{Bearing, Cause, Finding};
use crate::editor::preview::Preview;
use crate::editor::workspace::Workspace;
use crate::project::Project;
use crate::runtime::decision::{Facet, Site};
use crate::runtime::{
    ActorId, Availability, CommandIndex, Event, EventKind, Order, OrderChange, Runtime, Target,
};
use crate::sandbox::history::{Entry, Serial};
use crate::sandbox::{Ruled, Sandbox};
use claim::of_claim;
use order::of_order;

impl Workspace {
    /// Opens the explanation of a log entry.
    pub fn explain(&mut self, serial: Serial) {
        match of_entry(&self.preview, serial) {
            Some(explanation) => self.finding = Some(explanation),
            None => self.notify("There is no explanation for this event"),
        }
    }
}

pub(super) struct Teller<'a> {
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
pub fn claim_of(preview: &Preview, worker: ActorId) -> Option<Serial> {
    let (log, task) = (preview.history.log(), preview.sandbox.board.claim_of(worker)?);
    let found = log.range(log.start()..log.end_at(preview.sandbox.now())).rfind(|(_, entry)| {
        matches!(&entry.record, Record::Board(it) if (it.worker, it.task) == (worker, task) && matches!(it.change, ClaimChange::Claimed { .. }))
    });
    found.map(|(serial, _)| serial)
}

pub fn of_entry(preview: &Preview, serial: Serial) -> Option<Finding> {
    let entry = preview.history.log().get(serial).filter(|entry| can_explain(&entry.record))?;
    let sandbox = preview.history.witness(&preview.sandbox, entry);
    let name = sandbox.world.name(entry.record.subject());
    Some(Finding {
        title: sandbox.describe_record(&entry.record),
        context: format!("{name}, at {}", time_of(sandbox, entry.record.tick())),
        causes: causes_of(preview, entry),
    })
}

fn causes_of(preview: &Preview, entry: &Entry) -> Vec<Cause> {
    let (history, project) = (&preview.history, preview.project());
    let describer = Teller { sandbox: history.witness(&preview.sandbox, entry), project };
    let event = match &entry.record {
        Record::Runtime(event) => event,
        Record::Board(event) => return of_claim(preview, entry, event),
    };
    match &event.kind {
        EventKind::Order { order, command, change } => {
            of_order(preview, entry, (*order, *command), change)
        }
        EventKind::Stalled(node) => {
            let site = node.clone().map(|node| Site::Node(node, Facet::Itself));
            let field =
                site.and_then(|site| sites::field_of(&site, describer.sandbox.pack(), project));
            let words = "It exceeded the limit of steps for one tick. Put an action that takes time in the loop.";
            vec![Cause::new(Bearing::Against, words).at(field.map(|field| field.place))]
        }
        _ => Vec::new(),
    }
}

/// Explains why a unit can or cannot be given a command, by `runtime` in the sandbox's world.
pub(super) fn of_button(
    describer: &Teller<'_>,
    runtime: &Runtime,
    unit: ActorId,
    command: CommandIndex,
) -> Vec<Cause> {
    let order = Order::new(command, Target::None);
    let (answer, decisions) = runtime.explain_availability(&describer.sandbox.world, unit, &order);
    let checks: Vec<Ruled> = decisions
        .into_iter()
        .map(|decision| Ruled { pack: runtime.pack().clone(), decision })
        .collect();
    let first = match answer {
        Availability::Unavailable(reason) => {
            return describer.rejection(unit, command, &reason, &checks);
        }
        Availability::MayRefuse { chance, says } => Cause::new(
            Bearing::Neutral,
            format!("It refuses {:.0}% of the time: “{says}”", chance * 100.0),
        ),
        Availability::Available => {
            Cause::new(Bearing::For, "It can be given. Conditions on the target are not checked.")
        }
    };
    [first].into_iter().chain(checks.iter().filter_map(|it| describer.cause(it))).collect()
}
