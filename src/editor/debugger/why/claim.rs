//! Explains why a worker claimed a task, released it, or was denied it.

use super::{Describer, entry_causes};
use crate::colony::{
    Board, BoardEvent, ClaimChange, Distances, Obstacle, Record, Release, Task, Urgency, Weight,
};
use crate::editor::explanation::{Cause, Polarity};
use crate::editor::preview::{Preview, Scene};
use crate::model::{AssetKind, Place, Real, Source};
use crate::project::ResolvedActor;
use crate::runtime::{ActorId, Tick, Ticks};
use crate::sandbox::history::LogEntry;
use crate::sandbox::{Sandbox, Topic};

const MAX_ALTERNATIVES: usize = 5;

pub fn claim_causes(preview: &Preview, entry: &LogEntry, event: &BoardEvent) -> Vec<Cause> {
    let before =
        || preview.history.rerun(Tick(entry.moment.0.saturating_sub(1)), Ticks(0), &[], drop);
    let sandbox = preview.history.sandbox_for(&preview.sandbox, entry);
    let describer = Describer { sandbox, project: preview.project() };
    let task = event.task;
    let file =
        Place::from(AssetKind::TaskType.with_id(sandbox.pack().task_type_id(task.task_type)));
    match &event.change {
        ClaimChange::Claimed { is_direct: true, .. } => {
            let text = "It was a direct order from you or the script, so weights were ignored.";
            vec![Cause::new(Polarity::For, text).link_to(file)]
        }
        ClaimChange::Claimed { weight, urgency, .. } => {
            let mut causes = describer.weight_causes(preview, event, weight, &file);
            let urgent = match urgency {
                Urgency::Usual => None,
                Urgency::Alert => Some(("It was an alert, which outranks every weight.", "alert")),
                Urgency::Vital => {
                    Some(("It served a vital need, which outranks all else.", "posted"))
                }
            };
            causes.splice(
                ..0,
                urgent.map(|(words, field)| {
                    Cause::new(Polarity::For, words).link_to(file.field(field))
                }),
            );
            causes.extend(next_best_tasks(&before(), event.worker, task));
            causes
        }
        ClaimChange::Released(why) => {
            let mut earlier = preview.history.log().at(entry.moment).map(|(_, it)| it);
            let of_its_order = |it: &&LogEntry| {
                matches!(it.record, Record::Runtime(_))
                    && it.record.subject() == event.worker
                    && Topic::of(&it.record).is_setback()
            };
            match why {
                Release::Failed | Release::Rejected
                    if let Some(order) = earlier.find(of_its_order) =>
                {
                    return entry_causes(preview, order);
                }
                &Release::TakenOver(by) => {
                    return takeover_causes(preview, &before(), entry, event, by);
                }
                _ => {}
            }
            let cause =
                Cause::new(Polarity::Against, format!("{}.", sandbox.describe_release(*why)));
            match sandbox.pack().task_types[task.task_type].command {
                Some(command) if *why == Release::Cancelled => {
                    [vec![cause], describer.interruption_causes(preview, entry, command)].concat()
                }
                _ => vec![cause.link_to(file)],
            }
        }
        ClaimChange::Denied(obstacle) => {
            let place = match obstacle {
                Obstacle::Factor(name) => file.field("factors").key(name),
                Obstacle::NoMaterial(_) | Obstacle::Unsupplied { .. } => file.field("materials"),
                _ => file,
            };
            let text = format!("{}.", sandbox.describe_obstacle(obstacle));
            vec![Cause::new(Polarity::Against, text).link_to(place)]
        }
        ClaimChange::Completed => Vec::new(),
    }
}

fn takeover_causes(
    preview: &Preview,
    before: &Sandbox,
    entry: &LogEntry,
    event: &BoardEvent,
    by: ActorId,
) -> Vec<Cause> {
    let claim = preview.history.log().at(entry.moment).find_map(|(_, it)| match &it.record {
        Record::Board(BoardEvent {
            worker,
            change: ClaimChange::Claimed { weight, is_direct, .. },
            ..
        }) if *worker == by => Some((weight, *is_direct)),
        _ => None,
    });
    let (taker, holder) = (before.world.name(by), before.world.name(event.worker));
    let Some((weight, false)) = claim else {
        return vec![Cause::new(Polarity::Against, format!("{taker} was ordered to do it."))];
    };
    let standing = |it: &Weight| format!("{:.1}, with {:.1} tiles to go", it.total, it.distance);
    let text = format!("Its weight was higher for {taker}, by at least the takeover margin.");
    let mut cause = Cause::new(Polarity::Against, text).with_detail(taker, standing(weight));
    let contenders = before.board.rankings_for_task(&before.runtime, &before.world, event.task.id);
    if let Some(Ok(held)) =
        contenders.iter().find(|it| it.worker == event.worker).map(|it| &it.weight)
    {
        cause = cause.with_detail(format!("{holder}, a tick before"), standing(held));
    }
    let margin = before.pack().settings().colony.takeover_margin.unwrap_or_default();
    let field = Place::from(Source::Settings).field("colony").field("takeover_margin");
    vec![cause.with_detail("Takeover margin", margin).link_to(field)]
}

fn next_best_tasks(before: &Sandbox, worker: ActorId, task: Task) -> Option<Cause> {
    let queue = before.board.queue(&before.runtime, &before.world, worker, Distances::Exact);
    let others = queue
        .iter()
        .filter(|row| row.task != task && Some(row.task) != before.board.claim_of(worker));
    let mut cause = Cause::new(Polarity::Neutral, "The next best in its queue, a tick before:");
    for row in others.take(MAX_ALTERNATIVES) {
        let standing = match &row.weight {
            Ok(weight) => format!("{:.1}", weight.total),
            Err(obstacle) => before.describe_obstacle(obstacle),
        };
        cause = cause.with_detail(before.describe_task(row.task), standing);
    }
    (!cause.details.is_empty()).then_some(cause)
}

impl Describer<'_> {
    fn weight_causes(
        &self,
        preview: &Preview,
        event: &BoardEvent,
        weight: &Weight,
        file: &Place,
    ) -> Vec<Cause> {
        // A value that was set during play has no field to link to.
        let placed = |actor: ActorId, field, is_as_placed: &dyn Fn(&ResolvedActor) -> bool| {
            let (Scene::Scenario(id), actors) = (&preview.scene, &self.sandbox.scenario.actors)
            else {
                return None;
            };
            actors.iter().find(|it| it.id == actor).filter(|it| is_as_placed(it))?;
            let scenario = Place::from(AssetKind::Scenario.with_id(id));
            Some(scenario.field("actors").index(actor.0 as usize).field(field))
        };
        let has_weight =
            |it: &ResolvedActor| it.weight.unwrap_or(Board::DEFAULT_OBJECT_WEIGHT) == weight.object;
        let has_preference = |it: &ResolvedActor| {
            let listed =
                it.preferences.iter().find(|(task_type, _)| *task_type == event.task.task_type);
            listed.map_or(1.0, |(_, preference)| *preference) == weight.preference
        };
        let factor = |name: &str, value: f64, place: Option<Place>| {
            let value = Real::new((value * 100.0).round() / 100.0);
            Cause::new(Polarity::Neutral, format!("× {value} for {name}")).link_to(place)
        };
        let falloff = Place::from(Source::Settings).field("colony").field("half_weight_distance");
        let total = format!("Its weight was {:.1}, the product of these:", weight.total);
        let path = format!("a path of {:.1} tiles", weight.distance);
        let mut causes = vec![
            Cause::new(Polarity::For, total),
            factor("the task type", weight.task_type, Some(file.field("weight"))),
            factor("the object", weight.object, placed(event.task.object, "weight", &has_weight)),
            factor(
                "the worker's preference",
                weight.preference,
                placed(event.worker, "preferences", &has_preference),
            ),
            factor(&path, weight.position, Some(falloff)),
        ];
        causes.extend(weight.factors.iter().map(|(name, value)| {
            factor(&format!("“{name}”"), *value, Some(file.field("factors").key(name)))
        }));
        causes.extend(weight.aging.map(|it| factor("aging", it, Some(file.field("aging")))));
        causes
    }
}
