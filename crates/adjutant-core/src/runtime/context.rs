//! The part of the runtime that a host's action can use.

use super::decision::Failure;
use super::program::{KindDef, Outputs};
use super::value::lookup;
use super::world::World;
use super::{
    ActionHandle, ActorId, AttributeIndex, Goal, Host, MoveFailure, Order, Pack, TagIndex, Tick,
    Ticks, TreeEvent, Value, Way,
};
use crate::model::{Extent, Location};
use crate::recording::entry::Effect;

/// The context in which a host's action runs. An action never gets the runtime itself.
pub struct ActionContext<'a> {
    pub(super) pack: &'a Pack,
    pub(super) world: &'a mut World,
    pub(super) unit: ActorId,
    pub(super) handle: ActionHandle,
    pub(super) outputs: &'a Outputs,
    /// Where a recording notes what the action does.
    pub(super) effects: Option<&'a mut Vec<Effect>>,
}

impl ActionContext<'_> {
    /// Returns the running pack.
    pub fn pack(&self) -> &Pack {
        self.pack
    }

    /// Returns the unit that performs the action.
    pub fn unit(&self) -> ActorId {
        self.unit
    }

    /// Returns the handle that identifies this action.
    pub fn handle(&self) -> ActionHandle {
        self.handle
    }

    /// Returns the current tick.
    pub fn now(&self) -> Tick {
        self.world.facts.now
    }

    /// Returns the length of a tick in seconds.
    pub fn tick_seconds(&self) -> f64 {
        self.pack.seconds(Ticks(1))
    }

    /// Draws a number in `0.0..1.0` from the runtime's seeded random number generator.
    pub fn random(&mut self) -> f64 {
        self.note(|| Effect::Random);
        self.world.rng.next_f64()
    }

    /// Returns the value that an attribute has when the host stores none for the actor.
    pub fn default_attribute(&self, actor: ActorId, attribute: AttributeIndex) -> f64 {
        self.pack.default_attribute(self.world.facts.kind_of(actor), attribute)
    }

    /// Returns the unit's speed in tiles per second, from the project's speed attribute.
    pub fn speed(&self, host: &dyn Host) -> f64 {
        let Some(speed) = self.pack.speed_attribute() else {
            return super::movement::DEFAULT_SPEED;
        };
        let seen = self.world.facts.snapshot.attribute(self.unit, speed);
        let stored = seen.or_else(|| host.attribute(self.unit, speed));
        stored.unwrap_or_else(|| self.default_attribute(self.unit, speed)).max(0.0)
    }

    /// Reports that the unit has moved. Other units see its old position until all have had their
    /// turn, so two units that approach each other arrive in the same tick.
    ///
    /// A host that calls this must find its goals with [`Self::locate`].
    pub fn report_move(&mut self, from: Location, to: Location) {
        if self.world.round.is_running && from != to {
            self.note(|| Effect::Moved(from, to));
            self.world.facts.snapshot.record_move(self.unit, from, to);
        }
    }

    /// Returns a goal's position as the unit and its trees see it. See [`Self::report_move`].
    pub fn locate(&self, host: &dyn Host, goal: Goal) -> Option<Location> {
        let Goal::Actor(actor) = goal else { return goal.location(host) };
        self.world.facts.snapshot.position(Some(self.unit), actor).or_else(|| host.position(actor))
    }

    /// Returns a goal's place as [`Self::locate`] does, with its footprint.
    #[doc(hidden)]
    pub fn extent(&self, host: &dyn Host, goal: Goal) -> Option<Extent> {
        let at = self.locate(host, goal)?;
        let Goal::Actor(actor) = goal else { return Some(Extent::point(at)) };
        Some(Extent { at, footprint: self.pack.footprint(self.world.facts.kind_of(actor)) })
    }

    #[doc(hidden)]
    pub fn kind_def(&self, actor: ActorId) -> Option<&KindDef> {
        self.pack.kinds.get(self.world.facts.kind_of(actor)?)
    }

    /// Returns the radius of an actor's body, if it has one now.
    pub fn body_radius(&mut self, host: &dyn Host, actor: ActorId) -> Option<f64> {
        self.world.body_radius(self.pack, host, actor)
    }

    /// Tells the debugger why the move is about to fail.
    pub fn explain_failure(&mut self, failure: MoveFailure) {
        self.note(|| Effect::Failure(failure));
        self.world.scratch.probe.record_failure(|| Failure::Move(failure));
    }

    /// Returns whether an actor has a tag or one of its descendants.
    pub fn has_tag(&self, actor: ActorId, tag: TagIndex) -> bool {
        let facts = &self.world.facts;
        if actor == self.unit { facts.sees_own_tag(actor, tag) } else { facts.has_tag(actor, tag) }
    }

    /// Grants a tag, for a time or until it is removed.
    pub fn add_tag(&mut self, actor: ActorId, tag: TagIndex, span: Option<Ticks>) {
        self.note(|| Effect::AddTag(actor, tag, span));
        self.world.add_tag(self.pack, actor, tag, span);
    }

    /// Removes one grant of a tag.
    pub fn remove_tag(&mut self, actor: ActorId, tag: TagIndex) {
        self.note(|| Effect::RemoveTag(actor, tag));
        self.world.remove_tag(self.pack, actor, tag);
    }

    /// Runs the actor's tag rules again. Call it after the host changes one of its attributes.
    pub fn actor_changed(&mut self, actor: ActorId) {
        self.note(|| Effect::ActorChanged(actor));
        self.world.mark_changed(actor);
    }

    /// Sends an event to an actor's state trees.
    pub fn send_event(&mut self, to: ActorId, event: TreeEvent) {
        self.note(|| Effect::SendEvent(to, event));
        self.world.send_event(to, event);
    }

    /// Makes a noise for the unit, as the action `make_noise` does.
    pub fn make_noise(&mut self, at: Location, loudness: f64) {
        self.note(|| Effect::Noise(at, loudness));
        self.world.make_noise(self.unit, at, loudness);
    }

    /// Puts an order in the outbox, which is drained once a tick.
    pub fn give(&mut self, unit: ActorId, order: Order, way: Way) {
        self.note(|| Effect::Give(unit, order.clone(), way));
        let order = Order { target: order.target.finite_or_none(), ..order };
        self.world.post_order(vec![unit], order, way, super::Whom::All);
    }

    /// Sets an output of a declared action. The value goes to the variable that the call names.
    pub fn set_output(&mut self, name: &str, value: Value) {
        self.note(|| Effect::Output(name.to_owned(), value.clone()));
        if let Some(&variable) = lookup(self.outputs, name) {
            self.world.scratch.outputs.push((variable, value));
        }
    }

    #[doc(hidden)]
    pub fn reborrow(&mut self) -> ActionContext<'_> {
        let Self { pack, world, unit, handle, outputs, effects } = self;
        let effects = effects.as_deref_mut();
        ActionContext { pack, world, unit: *unit, handle: *handle, outputs, effects }
    }

    pub(crate) fn noting_effects<'s>(&'s mut self, list: &'s mut Vec<Effect>) -> ActionContext<'s> {
        ActionContext { effects: Some(list), ..self.reborrow() }
    }

    #[inline]
    fn note(&mut self, effect: impl FnOnce() -> Effect) {
        if let Some(effects) = &mut self.effects {
            effects.push(effect());
        }
    }
}
