//! Explains why an actor does or does not see another, and what a query makes of a place.

use adjutant_core::model::{Expr, Location, Real, SenseChange};
use adjutant_core::runtime::judging::{PlaceVerdict, Viewpoint};
use adjutant_core::runtime::senses::Visibility;
use adjutant_core::runtime::{ActorId, Tick, Ticks};
use adjutant_nav::{Tile, center_of};
use adjutant_project::Project;
use adjutant_sandbox::WorldView;

use super::{Describer, RunSnapshot, Searcher};
use crate::editor::debugger::sites;
use crate::editor::explanation::Cause;
use crate::editor::explanation::Polarity::{Against, For, Neutral};

fn short(value: f64) -> Real {
    Real::hundredths(value)
}

/// Returns the tile that is in the way, if that is why an actor does not see another.
pub fn hiding_tile(world: &dyn WorldView, actor: ActorId, other: ActorId) -> Option<Tile> {
    let Visibility::Hidden { from, to } = world.runtime().visibility(world.host(), actor, other)
    else {
        return None;
    };
    world.terrain().obstacle(from, to)
}

/// Returns `None` if the actor's kind has no senses.
pub fn sight_cause(
    world: &dyn WorldView,
    project: &Project,
    actor: ActorId,
    other: ActorId,
) -> Option<Cause> {
    let (runtime, pack) = (world.runtime(), world.pack());
    let kind = pack.kind_id(runtime.kind_of(actor)?);
    let senses = pack.content.kinds.get(kind)?.senses.as_ref()?;
    let (name, others) = (world.name(actor), world.name(other));
    let (why, field, condition) = match runtime.visibility(world.host(), actor, other) {
        Visibility::Visible => return Some(Cause::new(For, format!("{name} can see {others}."))),
        Visibility::Blind => ("its senses do not work now".to_owned(), "when", Some(&senses.when)),
        Visibility::Absent => (format!("{others} is not on the map"), "notices", None),
        Visibility::TooFar { distance, sight } => (
            format!(
                "too far. It is {} tiles away, and its sight is {}",
                short(distance),
                short(sight)
            ),
            "sight",
            None,
        ),
        Visibility::OutsideCone { degrees_off, angle } => {
            let reach = short(angle / 2.0);
            (
                format!(
                    "outside the cone. It is {degrees_off:.0}° to the side, and the cone reaches {reach}°"
                ),
                "angle",
                None,
            )
        }
        Visibility::NotNoticed => {
            ("it does not notice that actor".to_owned(), "notices", Some(&senses.notices))
        }
        Visibility::Hidden { .. } => {
            let tile = hiding_tile(world, actor, other)?;
            let terrain = world.terrain().type_at(tile).map_or("tile", |it| &it.name);
            (
                format!("the {} at {} is in the way", terrain.to_lowercase(), center_of(tile)),
                "sight",
                None,
            )
        }
    };
    let mut view = runtime.viewpoint(world.host(), actor, None, None);
    view.candidate = Some(other);
    let (describer, by) = (Describer { world, project }, Searcher { unit: actor, tree: None });
    let details = condition.map(|it| describer.details(it, &view.trace(it), by));
    let place = sites::kind_field(project, kind, "senses").field(field);
    let cause = Cause::new(Against, format!("{name} cannot see {others}: {why}.")).link_to(place);
    Some(Cause { details: details.unwrap_or_default(), ..cause })
}

pub(super) fn sense_causes(
    run: &RunSnapshot,
    tick: Tick,
    (actor, other): (ActorId, ActorId),
    change: SenseChange,
) -> Vec<Cause> {
    // Actors look and listen at the very start of a tick.
    let world = run.history.rerun(tick, Ticks(0), &[], &mut |_| ());
    let cause = match change {
        SenseChange::Saw | SenseChange::Lost => sight_cause(&*world, &run.project, actor, other),
        SenseChange::Heard => {
            let text = "The noise was within its loudness times this actor's hearing, measured around walls.";
            Some(Cause::new(For, text))
        }
        SenseChange::Forgot => world.runtime().memory_seconds(world.host(), actor).map(|seconds| {
            Cause::new(
                Neutral,
                format!(
                    "It had not sensed {} for the {} s of its memory.",
                    world.name(other),
                    short(seconds)
                ),
            )
        }),
    };
    vec![cause.unwrap_or_else(|| Cause::new(Neutral, "Its senses stopped working."))]
}

/// Shows each part of a place's score, or what ruled the place out.
pub fn place_cause(
    world: &dyn WorldView,
    project: &Project,
    (view, by): (&Viewpoint<'_>, Searcher<'_>),
    query: &Expr,
    (at, verdict): (Location, PlaceVerdict),
) -> Option<Cause> {
    let Expr::BestPlace { when, score, .. } = query else { return None };
    let ([condition, scored], describer) =
        (view.place_traces(query, at)?, Describer { world, project });
    let (polarity, text, details) = match verdict {
        PlaceVerdict::Scored(value) => {
            (For, format!("scores {}", short(value)), describer.details(score, &scored, by))
        }
        PlaceVerdict::NoScore => {
            (Against, "has no score".to_owned(), describer.details(score, &scored, by))
        }
        PlaceVerdict::ConditionFalse => {
            (Against, "fails the condition".to_owned(), describer.details(when, &condition, by))
        }
        PlaceVerdict::ReservedBy(unit) => {
            (Against, format!("is too near the place of {}", world.name(unit)), Vec::new())
        }
    };
    Some(Cause { details, ..Cause::new(polarity, format!("{at} {text}.")) })
}
