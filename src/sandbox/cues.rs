//! Playing the steps of a script.

use super::{Input, Sandbox, Tweak};
use crate::project::{Cue, Stage, StagedOrder};
use crate::runtime::{ActorId, Order, Target, TreeEvent};

impl Sandbox {
    /// Plays one of the cues of `stage`.
    pub(super) fn play(&mut self, stage: &Stage, cue: &Cue) {
        let real = |actor: ActorId| self.real_actor(stage, actor);
        match *cue {
            Cue::Give(ref to, ref staged) => {
                let (to, order) =
                    (to.iter().copied().map(real).collect(), self.order(stage, staged));
                self.input(Input::Give { to, order, way: staged.way, whom: staged.whom });
            }
            Cue::Cancel(to) => {
                for unit in self.runtime.units_of(&[real(to)]) {
                    self.runtime.cancel(&mut self.world, unit);
                }
            }
            Cue::ClearQueue(to) => {
                for unit in self.runtime.units_of(&[real(to)]) {
                    self.runtime.clear_queue(&mut self.world, unit);
                }
            }
            Cue::RemoveQueued(unit, at) => self.input(Input::RemoveQueued(real(unit), at)),
            Cue::MoveQueued(unit, from, to) => self.input(Input::MoveQueued(real(unit), from, to)),
            Cue::AddTag(actor, tag, span) => {
                let actor = real(actor);
                self.runtime.add_tag(&mut self.world, actor, tag, span);
            }
            Cue::RemoveTag(actor, tag) => self.input(Input::Tweak(real(actor), Tweak::Revoke(tag))),
            Cue::SetAttribute(actor, attribute, value) => {
                self.input(Input::Tweak(real(actor), Tweak::Set(attribute, value)));
            }
            Cue::SendEvent(actor, tag, magnitude) => {
                self.runtime.send_event(real(actor), TreeEvent { magnitude, ..TreeEvent::new(tag) })
            }
            Cue::Remove(actor) => {
                let actor = real(actor);
                self.runtime.remove_actor(&mut self.world, actor);
            }
            Cue::Decree(decree) => _ = self.decree(decree.recast(real)),
        }
        self.collect();
    }

    /// A stand-in for an actor that is not there stays, and counts as one that is gone.
    fn real_actor(&self, stage: &Stage, actor: ActorId) -> ActorId {
        stage.later_name(actor).and_then(|name| self.actor_named(name)).unwrap_or(actor)
    }

    pub(super) fn actor_named(&self, name: &str) -> Option<ActorId> {
        self.runtime.actors().find(|&actor| self.world.name(actor) == name)
    }

    fn order(&self, stage: &Stage, staged: &StagedOrder) -> Order {
        let target = match self.runtime.evaluate_target(&self.world, &staged.target) {
            Target::Actor(actor) => Target::Actor(self.real_actor(stage, actor)),
            other => other,
        };
        let mut order = Order::new(staged.command, target);
        order.issuer = staged.issuer;
        for (name, code) in &staged.arguments {
            if let Some(value) = self.runtime.evaluate(&self.world, code) {
                order = order.with_argument(name, value);
            }
        }
        order
    }
}
