//! Answers to "why?". The tick in question is run again with a probe on, so that the code that
//! decided gives its own grounds.

use super::finding::{Bearing, Cause, Finding};
use super::{sites, time_of};
use crate::colony::{
    BoardEvent, ClaimChange, Distances, Obstacle, Record, Release, Task, Urgency, Weight,
};
use crate::editor::preview::{NodeResult, Preview, Scene, TreeSight};
use crate::model::{AssetKind, NodeKey, Place, Real, Source, Tree, TreeId};
use crate::project::Project;
use crate::runtime::decision::{Clause, Facet, Passage, Ruling, Site};
use crate::runtime::{
    ActorId, Availability, CommandIndex, Event, EventKind, Order, OrderChange, OrderId, Outcome,
    Reason, Runtime, Target, Tick, Ticks,
};
use crate::sandbox::history::{Entry, Serial};
use crate::sandbox::{Ruled, Sandbox, Topic};

/// How long before an order's end its cause is looked for, at least.
const LEAD_SECONDS: f64 = 10.0;
const MOST_CAUSES: usize = 12;
const MOST_RIVALS: usize = 5;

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
                    | OrderChange::Displaced
            )
        }
        Record::Runtime(event) => matches!(event.kind, EventKind::Stalled(_)),
    }
}

pub fn of_entry(preview: &Preview, serial: Serial) -> Option<Finding> {
    let entry = preview.history.log().get(serial).filter(|entry| can_explain(&entry.record))?;
    let witness = preview.history.witness(&preview.sandbox, entry);
    let (Record::Runtime(Event { tick, .. }) | Record::Board(BoardEvent { tick, .. })) =
        entry.record;
    Some(Finding {
        title: witness.describe_record(&entry.record),
        context: format!(
            "{}, at {}",
            witness.world.name(entry.record.subject()),
            time_of(witness, tick)
        ),
        causes: causes_of(preview, entry),
    })
}

fn causes_of(preview: &Preview, entry: &Entry) -> Vec<Cause> {
    let (history, project) = (&preview.history, preview.project());
    let teller = Teller { sandbox: history.witness(&preview.sandbox, entry), project };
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
                site.and_then(|site| sites::field_of(&site, teller.sandbox.pack(), project));
            let words = "It did more in one tick than a unit may. Put an action that takes time in the loop.";
            vec![Cause::new(Bearing::Against, words).at(field.map(|field| field.place))]
        }
        _ => Vec::new(),
    }
}

fn of_order(
    preview: &Preview,
    entry: &Entry,
    (order, command): (OrderId, CommandIndex),
    change: &OrderChange,
) -> Vec<Cause> {
    let unit = entry.record.subject();
    let answerer = entry.record.speech().map_or(unit, |(by, _)| by);
    let (mut decisions, lead) = (Vec::<Ruled>::new(), preview.sandbox.pack().ticks(LEAD_SECONDS));
    let sandbox =
        preview.history.rerun(entry.moment, lead.max(Ticks(1)), &[unit, answerer], |ruled| {
            let it = &ruled.decision;
            let is_answer =
                it.order.is_none() && matches!(it.site, Site::Command(_, Clause::Refusal(_)));
            if it.order == Some(order) || is_answer {
                // Of earlier ticks, only what led here is kept.
                if decisions.last().is_some_and(|last| last.decision.tick < it.tick) {
                    decisions.retain(is_decisive);
                }
                decisions.push(ruled);
            }
        });
    let teller = Teller { sandbox: &sandbox, project: preview.project() };
    let mut causes = match change {
        OrderChange::Rejected(reason) | OrderChange::Dropped(reason)
            if *reason != Reason::Cleared =>
        {
            return teller.rejection(unit, command, reason, &decisions);
        }
        OrderChange::Ended(Outcome::Cancelled)
        | OrderChange::Displaced
        | OrderChange::Dropped(_) => {
            return teller.interruption(preview, entry, command);
        }
        _ => {
            let is_telling =
                |it: &&Ruled| !is_routine(it) || matches!(change, OrderChange::Entered(_));
            let told = decisions
                .iter()
                .rev()
                .filter(is_telling)
                .filter_map(|it| Some((it, teller.cause(it)?)));
            let last = decisions.last().map(|it| it.decision.tick);
            let dated = told.map(|(it, cause)| match it.decision.tick {
                tick if Some(tick) == last => cause,
                tick => Cause {
                    words: format!("At {}: {}", sandbox.describe_span(tick - Tick(0)), cause.words),
                    ..cause
                },
            });
            dated.take(MOST_CAUSES).collect::<Vec<_>>()
        }
    };
    causes.reverse();
    causes.dedup();
    let stall = preview.history.log().at(entry.moment).map(|(_, it)| it).find(|it| {
        matches!(it.record, Record::Runtime(Event { actor, kind: EventKind::Stalled(_), .. }) if actor == unit)
    });
    causes.extend(stall.into_iter().flat_map(|stall| causes_of(preview, stall)));
    if causes.is_empty() {
        let place =
            sites::command_field(teller.project, sandbox.pack().command_id(command), "runs");
        let words = if matches!(change, OrderChange::Entered(_)) {
            "It is the first state that can start."
        } else {
            "It came to the end of what it runs."
        };
        causes.push(Cause::new(Bearing::Neutral, words).at(place));
    }
    causes
}

fn is_decisive(ruled: &Ruled) -> bool {
    matches!(
        (&ruled.decision.ruling, &ruled.decision.site),
        (Ruling::Fault(_), _) | (Ruling::Holds(true), Site::Command(_, Clause::Refusal(_)))
    )
}

/// What is decided the same way on every tick of an order that goes well.
fn is_routine(ruled: &Ruled) -> bool {
    match (&ruled.decision.ruling, &ruled.decision.site) {
        (&Ruling::Holds(holds), Site::Command(_, Clause::SucceedsWhen | Clause::FailsWhen)) => {
            !holds
        }
        (_, Site::Command(_, Clause::Refusal(_))) => true,
        (&Ruling::Holds(holds), _) => holds,
        (Ruling::Passage(passage), _) => {
            matches!(passage, Passage::NoEvent | Passage::OtherResult | Passage::Outranked)
        }
        _ => false,
    }
}

fn of_claim(preview: &Preview, entry: &Entry, event: &BoardEvent) -> Vec<Cause> {
    let before = preview.history.rerun(Tick(entry.moment.0.saturating_sub(1)), Ticks(0), &[], drop);
    let sandbox = preview.history.witness(&preview.sandbox, entry);
    let (teller, task) = (Teller { sandbox, project: preview.project() }, event.task);
    let file =
        Place::from(AssetKind::TaskType.with_id(sandbox.pack().task_type_id(task.task_type)));
    let colony = Place::from(Source::Settings).field("colony");
    match &event.change {
        ClaimChange::Claimed { weight, urgency, .. } => {
            let mut causes = teller.factors(preview, event, weight, &file);
            let urgent = match urgency {
                Urgency::Usual => None,
                Urgency::Alert => Some(("It was an alert, which outranks every weight.", "alert")),
                Urgency::Vital => {
                    Some(("It served a vital need, which outranks all else.", "posted"))
                }
            };
            causes.splice(
                ..0,
                urgent.map(|(words, field)| Cause::new(Bearing::For, words).at(file.field(field))),
            );
            causes.extend(rivals(&before, event.worker, task));
            causes
        }
        ClaimChange::Released(why) => {
            let mut earlier = preview.history.log().at(entry.moment).map(|(_, it)| it);
            let of_its_order = |it: &&Entry| {
                matches!(it.record, Record::Runtime(_))
                    && it.record.subject() == event.worker
                    && Topic::of(&it.record).is_setback()
            };
            let place = match why {
                Release::Failed | Release::Rejected
                    if let Some(order) = earlier.find(of_its_order) =>
                {
                    return causes_of(preview, order);
                }
                Release::TakenOver(_) => Some(colony.field("takeover_margin")),
                _ => None,
            };
            vec![
                Cause::new(Bearing::Against, format!("{}.", sandbox.describe_release(*why)))
                    .at(place),
            ]
        }
        ClaimChange::Denied(obstacle) => {
            let place = match obstacle {
                Obstacle::Factor(name) => file.field("factors").key(name),
                Obstacle::NoMaterial(_) | Obstacle::Unsupplied { .. } => file.field("materials"),
                _ => file,
            };
            vec![
                Cause::new(Bearing::Against, format!("{}.", sandbox.describe_obstacle(obstacle)))
                    .at(place),
            ]
        }
        ClaimChange::Completed => Vec::new(),
    }
}

fn rivals(before: &Sandbox, worker: ActorId, task: Task) -> Option<Cause> {
    let queue = before.board.queue(&before.runtime, &before.world, worker, Distances::Exact);
    let others = queue
        .iter()
        .filter(|row| row.task != task && Some(row.task) != before.board.claim_of(worker));
    let cause = others.take(MOST_RIVALS).fold(
        Cause::new(Bearing::Neutral, "The next best in its queue, a tick before:"),
        |cause, row| {
            let standing = row
                .weight
                .as_ref()
                .map_or_else(|why| before.describe_obstacle(why), |it| format!("{:.1}", it.total));
            cause.with(before.describe_task(row.task), standing)
        },
    );
    (!cause.parts.is_empty()).then_some(cause)
}

impl Teller<'_> {
    fn factors(
        &self,
        preview: &Preview,
        event: &BoardEvent,
        weight: &Weight,
        file: &Place,
    ) -> Vec<Cause> {
        let placed = |actor: ActorId, field| match &preview.scene {
            Scene::Scenario(id) if self.sandbox.world.has_own_name(actor) => Some(
                Place::from(AssetKind::Scenario.with_id(id))
                    .field("actors")
                    .index(actor.0 as usize)
                    .field(field),
            ),
            _ => None,
        };
        let factor = |name: &str, value: f64, place: Option<Place>| {
            Cause::new(
                Bearing::Neutral,
                format!("× {} for {name}", Real::new((value * 100.0).round() / 100.0)),
            )
            .at(place)
        };
        let falloff = Place::from(Source::Settings).field("colony").field("half_weight_distance");
        let mut causes = vec![
            Cause::new(
                Bearing::For,
                format!("It weighed {:.1}, the product of these:", weight.total),
            ),
            factor("the task type", weight.task_type, Some(file.field("weight"))),
            factor("the object", weight.object, placed(event.task.object, "weight")),
            factor(
                "the worker's preference",
                weight.preference,
                placed(event.worker, "preferences"),
            ),
            factor(
                &format!("a path of {:.1} tiles", weight.distance),
                weight.position,
                Some(falloff),
            ),
        ];
        causes.extend(weight.factors.iter().map(|(name, value)| {
            factor(&format!("“{name}”"), *value, Some(file.field("factors").key(name)))
        }));
        causes
            .extend(weight.aging.map(|aging| factor("its wait", aging, Some(file.field("aging")))));
        causes
    }

    /// What else happened to a unit in the tick in which its order gave way.
    fn interruption(&self, preview: &Preview, entry: &Entry, command: CommandIndex) -> Vec<Cause> {
        let same_tick = preview.history.log().at(entry.moment).map(|(_, it)| &it.record);
        let others = same_tick.filter(|it| {
            it.subject() == entry.record.subject()
                && **it != entry.record
                && Topic::of(it) != Topic::State
        });
        let done = preview.history.deeds().iter().filter(|deed| deed.tick == entry.moment);
        let done = done.map(|deed| {
            deed.played.as_ref().map_or("The project was edited.".to_owned(), |it| {
                format!("You played “{}”.", it.words)
            })
        });
        let others = others
            .map(|record| format!("In the same tick: {}.", self.sandbox.describe_record(record)));
        let mut causes: Vec<_> = done
            .chain(others)
            .take(MOST_CAUSES)
            .map(|words| Cause::new(Bearing::Neutral, words))
            .collect();
        let policy =
            sites::command_field(self.project, self.sandbox.pack().command_id(command), "policy");
        causes.push(Cause::new(Bearing::Neutral, "Its policy says when it gives way.").at(policy));
        causes
    }
}

/// Why a unit can or cannot be given a command, asked of `runtime` in the sandbox's world.
pub(super) fn of_button(
    teller: &Teller<'_>,
    runtime: &Runtime,
    unit: ActorId,
    command: CommandIndex,
) -> Vec<Cause> {
    let (answer, decisions) = runtime.explain_availability(
        &teller.sandbox.world,
        unit,
        &Order::new(command, Target::None),
    );
    let checks: Vec<Ruled> = decisions
        .into_iter()
        .map(|decision| Ruled { pack: runtime.pack().clone(), decision })
        .collect();
    let first = match answer {
        Availability::Unavailable(reason) => {
            return teller.rejection(unit, command, &reason, &checks);
        }
        Availability::MayRefuse { chance, says } => Cause::new(
            Bearing::Neutral,
            format!("It refuses {:.0}% of the time: “{says}”", chance * 100.0),
        ),
        Availability::Available => {
            Cause::new(Bearing::For, "It can be given. What depends on the target is not checked.")
        }
    };
    [first].into_iter().chain(checks.iter().filter_map(|it| teller.cause(it))).collect()
}

/// What was last decided about a node, or about one of its transitions.
pub fn of_node(
    preview: &Preview,
    sight: Option<&TreeSight>,
    (id, key): (&TreeId, &NodeKey),
    transition: Option<usize>,
) -> Vec<Cause> {
    let (sandbox, seen) = (&preview.sandbox, sight.and_then(|sight| sight.nodes.get(key)));
    let teller = Teller { sandbox, project: preview.project() };
    let result = seen.and_then(|seen| seen.result);
    let mut causes = Vec::new();
    if transition.is_none() {
        causes.push(match result {
            None => Cause::new(Bearing::Neutral, "It has not been reached lately."),
            Some((tick, NodeResult::Running)) => Cause::new(
                Bearing::For,
                format!("It has been running since {}.", time_of(sandbox, tick)),
            ),
            Some((tick, result)) => {
                let bearing = match result {
                    NodeResult::Succeeded => Bearing::For,
                    NodeResult::Left => Bearing::Neutral,
                    _ => Bearing::Against,
                };
                Cause::new(
                    bearing,
                    format!("Last result: {}, at {}.", result.label(), time_of(sandbox, tick)),
                )
            }
        });
        let facets = seen
            .into_iter()
            .flat_map(|seen| &seen.facets)
            .filter(|(facet, _)| !matches!(facet, Facet::Transition(_)));
        causes.extend(facets.filter_map(|(_, ruled)| teller.cause(ruled)));
    }
    let Some(Tree::State(tree)) = sandbox.pack().content.trees.get(id).map(|tree| &**tree) else {
        return causes;
    };
    let listed = tree
        .find(key)
        .and_then(|path| tree.node(&path))
        .into_iter()
        .flat_map(|state| state.transitions.iter().enumerate());
    for (at, authored) in listed.filter(|(at, _)| transition.is_none_or(|wanted| wanted == *at)) {
        let ruled = seen.and_then(|seen| seen.facets.get(&Facet::Transition(at)));
        causes.push(ruled.and_then(|ruled| teller.cause(ruled)).unwrap_or_else(|| {
            let why = match result.map(|(_, result)| result) {
                None | Some(NodeResult::Barred) => "its state has not been active",
                Some(NodeResult::Running) if authored.on.is_completion() => {
                    "its state has not completed"
                }
                Some(NodeResult::Running) => "its state has only just been entered",
                Some(NodeResult::Left) => "its state was left first",
                Some(_) => "another transition took the completion",
            };
            let field = sites::of_node(id, key, Facet::Transition(at), sandbox.pack());
            Cause::new(
                Bearing::Neutral,
                format!("{} was not tried: {why}.", teller.transition_words(key, authored)),
            )
            .at(field.map(|it| it.place))
        }));
    }
    causes
}
