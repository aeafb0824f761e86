//! The player's inputs as script steps. Steps use names, so they stay valid after an edit.

use super::{Input, Sandbox, Tweak};
use crate::model::{ActorName, Expr, Location, Real, ScriptStep, TaskTypeId};
use crate::project::Decree;
use crate::runtime::{ActorId, Target, TaskTypeIndex, Tick, Whom};

#[derive(Clone, Debug, PartialEq)]
pub struct Played {
    pub tick: Tick,
    pub step: ScriptStep,
    /// The actors that it names and that were created during play.
    pub later: Vec<ActorName>,
    /// A description for the timeline, and for the message that it cannot be replayed.
    pub words: String,
}

struct StepBuilder<'a> {
    sandbox: &'a Sandbox,
    later: Vec<ActorName>,
}

impl Played {
    /// Returns `None` for an order with no recipients.
    pub(super) fn of_input(sandbox: &Sandbox, input: &Input) -> Option<Self> {
        let mut builder = StepBuilder { sandbox, later: Vec::new() };
        let place = |position: usize| position as u32 + 1;
        let (step, words) = match *input {
            Input::Give { ref to, ref order, way, whom } => {
                let mut names =
                    to.iter().map(|&actor| builder.name(actor)).collect::<Vec<_>>().into_iter();
                let (unit, command) =
                    (names.next()?, sandbox.pack().command_id(order.command).into());
                let (target, only_best) =
                    (builder.target(order.target), whom == Whom::MostSuitable);
                let step =
                    ScriptStep::order(way, unit, names.collect(), command, target, only_best);
                (step, sandbox.describe_order(order))
            }
            Input::Cancel(unit) => {
                (ScriptStep::Cancel { unit: builder.name(unit) }, "Cancel".to_owned())
            }
            Input::ClearQueue(unit) => {
                (ScriptStep::ClearQueue { unit: builder.name(unit) }, "Clear the queue".to_owned())
            }
            Input::RemoveQueued(unit, at) => (
                ScriptStep::RemoveQueued { unit: builder.name(unit), place: place(at) },
                "Remove a queued order".to_owned(),
            ),
            Input::MoveQueued(unit, from, to) => {
                let unit = builder.name(unit);
                let step = ScriptStep::MoveQueued { unit, place: place(from), to: place(to) };
                (step, "Move a queued order".to_owned())
            }
            Input::Tweak(actor, tweak) => builder.tweak(actor, tweak),
        };
        Some(builder.finish(step, &words))
    }

    pub(super) fn of_decree(sandbox: &Sandbox, decree: Decree) -> Self {
        use ScriptStep::*;
        let (mut builder, pack) = (StepBuilder { sandbox, later: Vec::new() }, sandbox.pack());
        let id = |task_type: TaskTypeIndex| TaskTypeId::from(pack.task_type_id(task_type));
        let title = |task_type: TaskTypeIndex| pack.task_types[task_type].name.as_str();
        let corner = |at: Location| sandbox.nearest_on_map(at);
        let other = |at: Location, to: Location| (at != to).then(|| corner(to));
        let (step, words) = match decree {
            Decree::Post(task, object) => {
                (Post { task: id(task), object: builder.name(object) }, title(task))
            }
            Decree::Designate(task, at, to) => {
                (Designate { task: id(task), at: corner(at), to: other(at, to) }, title(task))
            }
            Decree::Place(kind, at, to) => (
                Place { kind: pack.kind_id(kind).into(), at: corner(at), to: other(at, to) },
                pack.kinds[kind].name.as_str(),
            ),
            Decree::Withdraw(object) => (Withdraw { object: builder.name(object) }, "Cancel tasks"),
            Decree::Weigh(object, weight) => {
                (Weigh { object: builder.name(object), weight: Real::new(weight) }, "Set a weight")
            }
            Decree::Alert(object, on) => (Alert { object: builder.name(object), on }, "Alert"),
            Decree::Forbid(object, on) => {
                (Forbid { object: builder.name(object), on }, if on { "Forbid" } else { "Allow" })
            }
            Decree::Prefer(unit, task, preference) => (
                Prefer {
                    unit: builder.name(unit),
                    task: id(task),
                    preference: Real::new(preference),
                },
                "Set a preference",
            ),
            Decree::Order(unit, task, object, way) => (
                DoNow {
                    unit: builder.name(unit),
                    task: id(task),
                    object: builder.name(object),
                    way,
                },
                title(task),
            ),
            Decree::SetWall(at, wall) => (SetWall { at, wall }, "Change a wall"),
        };
        builder.finish(step, words)
    }
}

impl Sandbox {
    fn nearest_on_map(&self, at: Location) -> Location {
        let last = |tiles: usize| tiles.saturating_sub(1) as f64;
        let (right, bottom) = (last(self.scenario.map.width()), last(self.scenario.map.rows.len()));
        Location::new(at.x.clamp(0.0, right), at.y.clamp(0.0, bottom))
    }
}

impl StepBuilder<'_> {
    fn name(&mut self, actor: ActorId) -> ActorName {
        let name = self.sandbox.script_name(actor);
        self.later.extend((!self.sandbox.world.is_from_scenario(actor)).then(|| name.clone()));
        name
    }

    fn target(&mut self, target: Target) -> Option<Expr> {
        let real = Real::new;
        match target {
            Target::None => None,
            Target::Actor(actor) => Some(Expr::Actor(self.name(actor))),
            Target::Location(at) => Some(Expr::Location(real(at.x), real(at.y), real(at.z))),
            Target::Direction(to) => Some(Expr::Direction(real(to.x), real(to.y), real(to.z))),
        }
    }

    fn tweak(&mut self, actor: ActorId, tweak: Tweak) -> (ScriptStep, String) {
        let (actor, pack) = (self.name(actor), self.sandbox.pack());
        match tweak {
            Tweak::Set(attribute, to) => {
                let (attribute, to) = (pack.attribute_name(attribute).to_owned(), Real::new(to));
                let words = format!("Set {attribute} to {to}");
                (ScriptStep::SetAttribute { actor, attribute, to }, words)
            }
            Tweak::Grant(tag) => {
                let tag = pack.tag_name(tag);
                (ScriptStep::AddTag { actor, tag: tag.into(), seconds: None }, format!("Add {tag}"))
            }
            Tweak::Revoke(tag) => {
                let tag = pack.tag_name(tag);
                (ScriptStep::RemoveTag { actor, tag: tag.into() }, format!("Remove {tag}"))
            }
        }
    }

    fn finish(self, step: ScriptStep, words: &str) -> Played {
        let words = step.subject().map_or(words.to_owned(), |(_, name)| format!("{name}: {words}"));
        Played { tick: self.sandbox.now(), step, later: self.later, words }
    }
}
