//! Applies the steps of a scenario's script.

use super::{Input, Sandbox, Tweak};
use crate::model::{ActorName, id_to_title};
use crate::project::{Cue, ResolvedOrder, ResolvedScenario};
use crate::runtime::{ActorId, Order, OrderRequest, Target, TreeEvent};

impl Sandbox {
    /// Applies one tick's inputs. Consecutive orders are delivered simultaneously.
    pub(super) fn apply_script_steps<'a>(
        &mut self,
        scenario: &ResolvedScenario,
        cues: impl Iterator<Item = &'a Cue>,
    ) {
        let mut letters = Vec::new();
        for cue in cues {
            if let Cue::Give(to, resolved) = cue {
                letters.push(self.build_delivery(scenario, to, resolved));
            } else {
                self.deliver(&std::mem::take(&mut letters));
                self.apply_script_step(scenario, cue);
            }
        }
        self.deliver(&letters);
    }

    fn deliver(&mut self, letters: &[OrderRequest]) {
        if !letters.is_empty() {
            self.runtime.dispatch_requests(&mut self.world, letters);
            self.collect_records();
        }
    }

    fn build_delivery(
        &self,
        scenario: &ResolvedScenario,
        recipients: &[ActorId],
        resolved: &ResolvedOrder,
    ) -> OrderRequest {
        let recipients =
            recipients.iter().map(|&actor| self.resolve_actor(scenario, actor)).collect();
        OrderRequest {
            recipients,
            order: Some((self.build_order(scenario, resolved), resolved.way, resolved.whom)),
        }
    }

    /// Applies one input from the scenario's script.
    pub(super) fn apply_script_step(&mut self, scenario: &ResolvedScenario, cue: &Cue) {
        let real = |actor: ActorId| self.resolve_actor(scenario, actor);
        match *cue {
            Cue::Give(ref to, ref resolved) => {
                self.deliver(&[self.build_delivery(scenario, to, resolved)])
            }
            Cue::Cancel(to) => {
                for unit in self.runtime.expand_groups(&[real(to)]) {
                    self.runtime.cancel(&mut self.world, unit);
                }
            }
            Cue::ClearQueue(to) => {
                for unit in self.runtime.expand_groups(&[real(to)]) {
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
            Cue::Decree(decree) => _ = self.decree(decree.map_actors(real)),
        }
        self.collect_records();
    }

    /// Returns the actor that a placeholder stands for. If there is none, it counts as removed.
    fn resolve_actor(&self, scenario: &ResolvedScenario, actor: ActorId) -> ActorId {
        scenario.placeholder_name(actor).and_then(|name| self.actor_named(name)).unwrap_or(actor)
    }

    /// Returns an actor's name in a script. One that was created during play is named after its
    /// kind's id, so that the script survives a change of the kind's display name.
    pub(super) fn script_name(&self, actor: ActorId) -> ActorName {
        let by_id =
            self.kind_and_suffix(actor).map(|(kind, mark)| ActorName(format!("{kind} {mark}")));
        by_id.unwrap_or_else(|| self.world.name(actor).into())
    }

    /// Finds an actor by name. Its kind may be given by id, by name, or by its name at creation.
    pub(super) fn actor_named(&self, name: &str) -> Option<ActorId> {
        let (spelled, mark) = name.rsplit_once(' ').unwrap_or_default();
        let with_id = |matches: &dyn Fn(&str) -> bool| {
            let mut actors = self.runtime.actors();
            actors.find(|&it| {
                self.kind_and_suffix(it).is_some_and(|it| it.1 == mark && matches(it.0))
            })
        };
        with_id(&|id| id == spelled)
            .or_else(|| self.runtime.actors().find(|&actor| self.world.name(actor) == name))
            .or_else(|| with_id(&|id| id_to_title(id).eq_ignore_ascii_case(spelled)))
    }

    /// Returns the kind id and the number or tile of an actor that was created during play.
    fn kind_and_suffix(&self, actor: ActorId) -> Option<(&str, &str)> {
        let kind = self.runtime.kind_of(actor).filter(|_| !self.world.is_from_scenario(actor))?;
        Some((self.pack().kind_id(kind), self.world.name(actor).rsplit_once(' ')?.1))
    }

    fn build_order(&self, scenario: &ResolvedScenario, resolved: &ResolvedOrder) -> Order {
        let target = match self.runtime.evaluate_target(&self.world, &resolved.target) {
            Target::Actor(actor) => Target::Actor(self.resolve_actor(scenario, actor)),
            other => other,
        };
        let mut order = Order::new(resolved.command, target);
        order.issuer = resolved.issuer;
        for (name, code) in &resolved.arguments {
            if let Some(value) = self.runtime.evaluate(&self.world, code) {
                order = order.with_argument(name, value);
            }
        }
        order
    }
}
