//! Explains why a worker claimed a task, released it, or was denied it.

use adjutant_core::colony::{
    Board, BoardEvent, ClaimChange, Distances, Obstacle, Record, Release, Task, Urgency, Weight,
};
use adjutant_core::model::{AssetKind, Place, Real, Source};
use adjutant_core::runtime::{ActorId, Tick, Ticks};
use adjutant_project::ResolvedActor;
use adjutant_sandbox::history::LogEntry;
use adjutant_sandbox::{Topic, WorldView};

use super::{Describer, RunSnapshot, entry_causes};
use crate::editor::explanation::{Cause, Polarity::*};
use crate::editor::preview::Scene;

const MAX_ALTERNATIVES: usize = 5;

pub fn claim_causes(run: &RunSnapshot, entry: &LogEntry, event: &BoardEvent) -> Vec<Cause> {
    let before =
        || run.history.rerun(Tick(entry.moment.0.saturating_sub(1)), Ticks(0), &[], &mut drop);
    let world = run.history.world_for(&*run.world, entry.moment);
    let describer = Describer { world, project: &run.project };
    let task = event.task;
    let file = Place::from(AssetKind::TaskType.with_id(world.pack().task_type_id(task.task_type)));
    match &event.change {
        ClaimChange::Claimed { is_direct: true, .. } => {
            let text = "It was a direct order from you or the script, so weights were ignored.";
            vec![Cause::new(For, text).link_to(file)]
        }
        ClaimChange::Claimed { weight, urgency, .. } => {
            let urgent = match urgency {
                Urgency::Usual => None,
                Urgency::Alert => Some(("It was an alert, which outranks every weight.", "alert")),
                Urgency::Vital => {
                    Some(("It served a vital need, which outranks all else.", "posted"))
                }
            };
            let urgent = urgent.map(|(text, name)| Cause::new(For, text).link_to(file.field(name)));
            let weights = describer.weight_causes(run, event, weight, &file);
            let others = next_best_tasks(&*before(), event.worker, task);
            urgent.into_iter().chain(weights).chain(others).collect()
        }
        &ClaimChange::Released(Release::TakenOver(by)) => {
            takeover_causes(run, &*before(), entry, event, by)
        }
        ClaimChange::Released(why) => {
            let mut earlier = run.history.log().at(entry.moment).map(|(_, it)| it);
            let of_its_order = |it: &&LogEntry| {
                matches!(it.record, Record::Runtime(_))
                    && it.record.subject() == event.worker
                    && Topic::of(&it.record).is_setback()
            };
            if matches!(why, Release::Failed | Release::Rejected)
                && let Some(order) = earlier.find(of_its_order)
            {
                return entry_causes(run, order);
            }
            let mut same_tick = run.history.log().at(entry.moment).map(|(_, it)| it);
            if matches!(why, Release::Interrupted(_))
                && let Some(urgent) = same_tick.find_map(|it| urgent_task_of(event.worker, it))
            {
                let text =
                    format!("It turned to {}, which could not wait.", world.describe_task(urgent));
                let id = world.pack().task_type_id(urgent.task_type);
                return vec![
                    Cause::new(Against, text).link_to(Place::from(AssetKind::TaskType.with_id(id))),
                ];
            }
            let cause = Cause::new(Against, format!("{}.", world.describe_release(*why)));
            match world.pack().task_types[task.task_type].command {
                Some(command) if *why == Release::Cancelled => {
                    [vec![cause], describer.interruption_causes(run, entry, command)].concat()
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
            let text = format!("{}.", world.describe_obstacle(obstacle));
            vec![Cause::new(Against, text).link_to(place)]
        }
        ClaimChange::Completed => Vec::new(),
    }
}

/// Returns the urgent task that `worker` claims in an entry.
fn urgent_task_of(worker: ActorId, entry: &LogEntry) -> Option<Task> {
    let Record::Board(event) = &entry.record else { return None };
    let ClaimChange::Claimed { urgency, .. } = event.change else { return None };
    (event.worker == worker && urgency != Urgency::Usual).then_some(event.task)
}

fn takeover_causes(
    run: &RunSnapshot,
    before: &dyn WorldView,
    entry: &LogEntry,
    event: &BoardEvent,
    by: ActorId,
) -> Vec<Cause> {
    let claim = run.history.log().at(entry.moment).find_map(|(_, it)| {
        let Record::Board(event) = &it.record else { return None };
        let ClaimChange::Claimed { weight, is_direct, .. } = &event.change else { return None };
        (event.worker == by).then_some((weight, *is_direct))
    });
    let (taker, holder) = (before.name(by), before.name(event.worker));
    let Some((weight, false)) = claim else {
        return vec![Cause::new(Against, format!("{taker} was ordered to do it."))];
    };
    let describe = |it: &Weight| format!("{:.1}, with {:.1} tiles to go", it.total, it.distance);
    let text = format!("Its weight was higher for {taker}, by at least the takeover margin.");
    let mut cause = Cause::new(Against, text).with_detail(taker, describe(weight));
    let rankings = before.board().rankings_for_task(before.runtime(), before.host(), event.task.id);
    if let Some(Ok(held)) =
        rankings.iter().find(|it| it.worker == event.worker).map(|it| &it.weight)
    {
        cause = cause.with_detail(format!("{holder}, a tick before"), describe(held));
    }
    let margin = before.pack().settings().colony.takeover_margin.unwrap_or_default();
    let field = Place::from(Source::Settings).field("colony").field("takeover_margin");
    vec![cause.with_detail("Takeover margin", margin).link_to(field)]
}

fn next_best_tasks(before: &dyn WorldView, worker: ActorId, task: Task) -> Option<Cause> {
    let queue = before.board().queue(before.runtime(), before.host(), worker, Distances::Exact);
    let held = before.board().claim_of(worker);
    let others = queue.iter().filter(|row| row.task != task && Some(row.task) != held);
    let mut cause = Cause::new(Neutral, "The next best in its queue, a tick before:");
    for row in others.take(MAX_ALTERNATIVES) {
        let describe = match &row.weight {
            Ok(weight) => format!("{:.1}", weight.total),
            Err(obstacle) => before.describe_obstacle(obstacle),
        };
        cause = cause.with_detail(before.describe_task(row.task), describe);
    }
    (!cause.details.is_empty()).then_some(cause)
}

impl Describer<'_> {
    fn weight_causes(
        &self,
        run: &RunSnapshot,
        event: &BoardEvent,
        weight: &Weight,
        file: &Place,
    ) -> Vec<Cause> {
        // A value that was set during play has no field to link to.
        let placed = |actor: ActorId, field, is_as_placed: &dyn Fn(&ResolvedActor) -> bool| {
            let Scene::Scenario(id) = &run.scene else { return None };
            self.world
                .scenario()
                .actors
                .iter()
                .find(|it| it.id == actor)
                .filter(|it| is_as_placed(it))?;
            let scenario = Place::from(AssetKind::Scenario.with_id(id));
            Some(scenario.field("actors").index(actor.0 as usize).field(field))
        };
        let has_weight =
            |it: &ResolvedActor| it.weight.unwrap_or(Board::DEFAULT_OBJECT_WEIGHT) == weight.object;
        let has_preference = |it: &ResolvedActor| {
            let listed = it.preferences.iter().find(|(of, _)| *of == event.task.task_type);
            listed.map_or(1.0, |(_, preference)| *preference) == weight.preference
        };
        let factor = |name: &str, value: f64, place: Option<Place>| {
            let value = Real::hundredths(value);
            Cause::new(Neutral, format!("× {value} for {name}")).link_to(place)
        };
        let falloff = Place::from(Source::Settings).field("colony").field("half_weight_distance");
        let total = format!("Its weight was {:.1}, the product of these:", weight.total);
        let path = format!("a path of {:.1} tiles", weight.distance);
        let preference = placed(event.worker, "preferences", &has_preference);
        let mut causes = vec![
            Cause::new(For, total),
            factor("the task type", weight.task_type, Some(file.field("weight"))),
            factor("the object", weight.object, placed(event.task.object, "weight", &has_weight)),
            factor("the worker's preference", weight.preference, preference),
            factor(&path, weight.position, Some(falloff)),
        ];
        causes.extend(weight.factors.iter().map(|(name, value)| {
            factor(&format!("“{name}”"), *value, Some(file.field("factors").key(name)))
        }));
        causes.extend(weight.aging.map(|it| factor("aging", it, Some(file.field("aging")))));
        causes
    }
}
