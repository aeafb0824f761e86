//! What the runtime lends to a host's action.

use super::program::Outputs;
use super::value::lookup;
use super::world::World;
use super::{
    ActionHandle, ActorId, AttributeIndex, Goal, Host, Order, Pack, TagIndex, Tick, Ticks,
    TreeEvent, Value, Way,
};
use crate::model::Location;

/// What a host's action can see and do. It never gets the runtime itself.
pub struct ActionContext<'a> {
    pub(super) pack: &'a Pack,
    pub(super) world: &'a mut World,
    pub(super) unit: ActorId,
    pub(super) handle: ActionHandle,
    pub(super) outputs: &'a Outputs,
}

impl ActionContext<'_> {
    /// The pack that is running.
    pub fn pack(&self) -> &Pack {
        self.pack
    }

    /// The unit that does the action.
    pub fn unit(&self) -> ActorId {
        self.unit
    }

    /// Which started action this is.
    pub fn handle(&self) -> ActionHandle {
        self.handle
    }

    /// The current tick.
    pub fn now(&self) -> Tick {
        self.world.facts.now
    }

    /// How long a tick is, in seconds.
    pub fn tick_seconds(&self) -> f64 {
        self.pack.seconds(Ticks(1))
    }

    /// The next number of the runtime's seeded stream, from 0 up to 1.
    pub fn random(&mut self) -> f64 {
        self.world.dice.roll()
    }

    /// What an attribute is for an actor for which the host stores none.
    pub fn default_attribute(&self, actor: ActorId, attribute: AttributeIndex) -> f64 {
        self.pack.default_attribute(self.world.facts.kind_of(actor), attribute)
    }

    /// The unit's speed in tiles a second, by the attribute that the project names for it.
    pub fn speed(&self, host: &dyn Host) -> f64 {
        let Some(speed) = self.pack.speed_attribute() else { return super::pace::USUAL_SPEED };
        let felt = self.world.facts.outset.attribute(self.unit, speed);
        let stored = felt.or_else(|| host.attribute(self.unit, speed));
        stored.unwrap_or_else(|| self.default_attribute(self.unit, speed)).max(0.0)
    }

    /// Tells that the unit has moved. The others go on seeing it where it set out from until all
    /// have had their turn, so that two which close in on each other arrive in the same tick.
    ///
    /// A host that calls this must find its goals with [`Self::locate`].
    pub fn report_move(&mut self, from: Location, to: Location) {
        if self.world.round.is_open && from != to {
            self.world.facts.outset.keep_position(self.unit, from, to);
        }
    }

    /// Where the unit sees a goal, as its trees do. See [`Self::report_move`].
    pub fn locate(&self, host: &dyn Host, goal: Goal) -> Option<Location> {
        let Goal::Actor(actor) = goal else { return goal.location(host) };
        self.world.facts.outset.position(Some(self.unit), actor).or_else(|| host.position(actor))
    }

    /// Whether an actor has a tag, or one under it.
    pub fn has_tag(&self, actor: ActorId, tag: TagIndex) -> bool {
        let facts = &self.world.facts;
        if actor == self.unit { facts.feels_tag(actor, tag) } else { facts.has_tag(actor, tag) }
    }

    /// Grants a tag, for a time or until it is removed.
    pub fn add_tag(&mut self, actor: ActorId, tag: TagIndex, span: Option<Ticks>) {
        self.world.add_tag(self.pack, actor, tag, span);
    }

    /// Takes back one grant of a tag.
    pub fn remove_tag(&mut self, actor: ActorId, tag: TagIndex) {
        self.world.remove_tag(self.pack, actor, tag);
    }

    /// Has the actor's tag rules run again, after the host changed one of its attributes.
    pub fn actor_changed(&mut self, actor: ActorId) {
        self.world.mark_changed(actor);
    }

    /// Sends an event to an actor's state trees.
    pub fn send_event(&mut self, to: ActorId, event: TreeEvent) {
        self.world.send_event(to, event);
    }

    /// Puts an order in the outbox, which is drained once a tick.
    pub fn give(&mut self, unit: ActorId, order: Order, way: Way) {
        let order = Order { target: order.target.if_finite(), ..order };
        self.world.post_order(vec![unit], order, way, super::Whom::All);
    }

    /// Sets one of a declared action's outputs, for the variable that the call names.
    pub fn set_output(&mut self, name: &str, value: Value) {
        if let Some(&variable) = lookup(self.outputs, name) {
            self.world.scratch.outputs.push((variable, value));
        }
    }

    /// The same for a shorter time, to be handed on by value.
    #[cfg(feature = "bevy_0_19")]
    pub(crate) fn reborrow(&mut self) -> ActionContext<'_> {
        let Self { pack, world, unit, handle, outputs } = self;
        ActionContext { pack, world, unit: *unit, handle: *handle, outputs }
    }
}
