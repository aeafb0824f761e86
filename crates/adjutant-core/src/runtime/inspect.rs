//! Read-only queries of a runtime. Nothing here changes a run.

use std::sync::Arc;

use super::eval::{CanReach, Eval, Frame, Scratch};
use super::held_order::HeldOrder;
use super::program::{Code, KindDef};
use super::run::RunPart;
use super::tags::GrantSource;
use super::{
    ActorId, AttributeIndex, CommandIndex, GroupKind, Host, KindIndex, NodeRef, Order, OrderId,
    Pack, Runtime, TagIndex, Target, Tick, Ticks, TreeIndex, Value,
};

/// An order that a unit holds.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct OrderView<'a> {
    /// The order's id.
    pub id: OrderId,
    /// The order as it was given.
    pub order: &'a Order,
    /// Whether another order has displaced it.
    pub was_displaced: bool,
    /// The tags that the target actor had been granted when the order was given.
    pub target_tags: &'a [TagIndex],
}

impl HeldOrder {
    fn view(&self) -> OrderView<'_> {
        let Self { id, was_displaced, .. } = *self;
        OrderView { id, order: &self.order, was_displaced, target_tags: &self.target_tags }
    }
}

impl Runtime {
    /// Returns the running pack. After [`Self::rebind`], look new names up here.
    pub fn pack(&self) -> &Arc<Pack> {
        &self.pack
    }

    /// Returns the tick that is running, or that will run next.
    pub fn now(&self) -> Tick {
        self.world.facts.now
    }

    /// Returns every actor, in a stable order.
    pub fn actors(&self) -> impl Iterator<Item = ActorId> + '_ {
        let actors = self.world.facts.actors.iter();
        actors.filter(|(_, actor)| !actor.is_gone).map(|(&id, _)| id)
    }

    /// Returns the actors that take orders, in the order in which they were added.
    pub fn units(&self) -> impl Iterator<Item = ActorId> + '_ {
        self.units.keys().copied().filter(|&unit| self.default_command(unit).is_some())
    }

    /// Returns whether an actor takes orders.
    pub fn is_unit(&self, actor: ActorId) -> bool {
        self.default_command(actor).is_some()
    }

    /// Returns whether an actor takes tasks from the board.
    pub fn is_worker(&self, actor: ActorId) -> bool {
        self.kind_def(actor).is_some_and(|kind| kind.is_worker && kind.default_command.is_some())
    }

    /// Returns the progress of the `work` action on an object, from 0 to 1, if it has begun.
    pub fn work_done(&self, object: ActorId) -> Option<f64> {
        self.world.facts.actor(object)?.work_progress.last().map(|progress| progress.done)
    }

    /// Returns whether an actor is in the world.
    pub fn contains(&self, actor: ActorId) -> bool {
        self.world.facts.actor(actor).is_some()
    }

    /// Returns an actor's kind.
    pub fn kind_of(&self, actor: ActorId) -> Option<KindIndex> {
        self.world.facts.kind_of(actor)
    }

    /// Returns the command that a unit runs when idle. An actor that takes no orders has none.
    pub fn default_command(&self, unit: ActorId) -> Option<CommandIndex> {
        self.pack.kinds[self.kind_of(unit)?].default_command
    }

    /// Returns a unit's current order. An idle unit has none.
    pub fn current_order(&self, unit: ActorId) -> Option<OrderView<'_>> {
        self.units.get(&unit)?.current.as_ref().map(HeldOrder::view)
    }

    /// Returns a unit's queued orders, starting with the next one.
    pub fn queue(&self, unit: ActorId) -> impl Iterator<Item = OrderView<'_>> {
        self.units.get(&unit).into_iter().flat_map(|unit| &unit.queue).map(HeldOrder::view)
    }

    /// Returns whether a unit's current order is waiting for a blocking tag to be removed.
    pub fn is_blocked(&self, unit: ActorId) -> bool {
        self.units.get(&unit).is_some_and(|unit| unit.current.is_some() && unit.run.is_none())
    }

    /// Returns whether a new order would have to wait for the current one.
    pub fn is_uncancellable(&self, unit: ActorId) -> bool {
        self.units.get(&unit).is_some_and(|unit| unit.is_uncancellable(&self.pack))
    }

    /// Returns whether an actor has a tag or one of its descendants.
    pub fn has_tag(&self, actor: ActorId, tag: TagIndex) -> bool {
        self.world.facts.has_tag(actor, tag)
    }

    /// Returns each grant of a tag that an actor holds, with the time left if it is timed.
    pub fn tags(&self, actor: ActorId) -> impl Iterator<Item = (TagIndex, Option<Ticks>)> + '_ {
        let grants = self.world.facts.actor(actor).into_iter().flat_map(|it| &it.tags.grants);
        grants.map(|grant| match grant.source {
            GrantSource::Until(end) => (grant.tag, Some(end - self.now())),
            _ => (grant.tag, None),
        })
    }

    /// Returns an actor's attribute: the host's value, or else the default.
    pub fn attribute(&self, host: &dyn Host, actor: ActorId, attribute: AttributeIndex) -> f64 {
        let default = || self.pack.default_attribute(self.kind_of(actor), attribute);
        host.attribute(actor, attribute).unwrap_or_else(default)
    }

    /// Returns the squad or the team that an actor is in.
    pub fn group_of(&self, actor: ActorId, kind: GroupKind) -> Option<ActorId> {
        let actor = self.world.facts.actor(actor)?;
        if kind == GroupKind::Squad { actor.squad } else { actor.team }
    }

    /// Returns the kind of group, if the actor is itself a squad or a team.
    pub fn group_kind(&self, actor: ActorId) -> Option<GroupKind> {
        Some(self.world.facts.actor(actor)?.group.as_ref()?.kind)
    }

    /// Returns a squad's or a team's members, the leader first.
    pub fn members(&self, group: ActorId) -> &[ActorId] {
        let group = self.world.facts.actor(group).and_then(|actor| actor.group.as_ref());
        group.map_or(&[], |group| &group.members)
    }

    /// Returns the active states and nodes of a unit's order or default command, outermost first.
    pub fn active_nodes(&self, unit: ActorId) -> Vec<NodeRef> {
        let mut nodes = Vec::new();
        if let Some(run) = self.units.get(&unit).and_then(|unit| unit.run.as_ref()) {
            run.for_each_part(&self.pack, &mut |part| {
                if let RunPart::Node(node) = part {
                    nodes.push(node);
                }
            });
        }
        nodes
    }

    /// Evaluates a task type's expression about an object, with no random numbers.
    pub(crate) fn evaluate_for_object(
        &self,
        host: &dyn Host,
        (can_reach, stocks): (CanReach<'_>, &super::StockCache),
        code: &Code,
        worker: Option<ActorId>,
        object: ActorId,
    ) -> Option<Value> {
        let frame = Frame::new(Target::Actor(object), None);
        Eval::new(&self.pack, &self.world.facts, host, &mut Scratch::default(), worker, &frame)
            .with_reach(can_reach)
            .with_stocks(stocks)
            .value(code)
    }

    fn with_eval<T>(&self, host: &dyn Host, read: impl FnOnce(&mut Eval<'_>) -> T) -> T {
        let mut scratch = Scratch::default();
        let frame = Frame::default();
        read(&mut Eval::new(&self.pack, &self.world.facts, host, &mut scratch, None, &frame))
    }
}

#[doc(hidden)]
impl Runtime {
    pub fn kind_def(&self, actor: ActorId) -> Option<&KindDef> {
        Some(&self.pack.kinds[self.kind_of(actor)?])
    }

    /// Returns the tags that an actor has from no kind, rule or running action.
    pub fn own_tags(&self, actor: ActorId) -> impl Iterator<Item = (TagIndex, Option<Ticks>)> + '_ {
        let grants = self.world.facts.actor(actor).into_iter().flat_map(|it| &it.tags.grants);
        grants.filter_map(|grant| match grant.source {
            GrantSource::Plain => Some((grant.tag, None)),
            GrantSource::Until(end) => Some((grant.tag, Some(end - self.now()))),
            _ => None,
        })
    }

    /// Returns who has paid how much for the orders that a unit holds.
    pub fn payments(
        &self,
        unit: ActorId,
    ) -> impl Iterator<Item = (ActorId, AttributeIndex, f64)> + '_ {
        let held =
            self.units.get(&unit).into_iter().flat_map(|it| it.current.iter().chain(&it.queue));
        let payments = held.filter_map(|held| held.refund.as_deref());
        payments.flat_map(|paid| {
            paid.amounts.iter().map(|&(attribute, amount)| (paid.payer, attribute, amount))
        })
    }

    pub fn own_route(&self, unit: ActorId) -> Option<&str> {
        Some(self.world.facts.actor(unit)?.itinerary.as_ref()?.own_route.as_ref()?.as_str())
    }

    pub fn running_trees(&self, actor: ActorId) -> Vec<RunningTree<'_>> {
        let mut trees: Vec<RunningTree<'_>> = Vec::new();
        let mut visit = |part: RunPart<'_>| match part {
            RunPart::Command(..) | RunPart::Activity | RunPart::Production(_) => {}
            RunPart::Tree(tree, frame) => {
                let names = self.pack.trees[tree].variables.iter().map(|variable| &*variable.name);
                let variables = names.zip(frame.variables.iter().cloned()).collect();
                trees.push(RunningTree { tree, active: Vec::new(), variables });
            }
            RunPart::Node(node) => {
                if let Some(running) = trees.iter_mut().rfind(|running| running.tree == node.tree) {
                    running.active.push(node);
                }
            }
        };
        if let Some(unit) = self.units.get(&actor) {
            if let Some(run) = &unit.run {
                run.for_each_part(&self.pack, &mut visit);
            }
            if let Some(brain) = &unit.brain {
                brain.for_each_part(&self.pack, &mut visit);
            }
        }
        trees
    }

    /// Returns the active states and nodes of an actor's brain, outermost first.
    pub fn brain_nodes(&self, actor: ActorId) -> Vec<NodeRef> {
        let mut nodes = Vec::new();
        if let Some(brain) = self.units.get(&actor).and_then(|unit| unit.brain.as_ref()) {
            brain.for_each_part(&self.pack, &mut |part| {
                if let RunPart::Node(node) = part {
                    nodes.push(node);
                }
            });
        }
        nodes
    }

    pub fn blackboard(&self, actor: ActorId) -> impl Iterator<Item = (&str, &Value)> {
        let written = self.world.facts.actor(actor).into_iter().flat_map(|actor| &actor.blackboard);
        written.map(|(entry, value)| (self.pack.entries.name(*entry), value))
    }

    /// Evaluates a scenario's expression, with no unit and no random numbers.
    pub fn evaluate(&self, host: &dyn Host, code: &Code) -> Option<Value> {
        self.with_eval(host, |eval| eval.value(code))
    }

    pub fn evaluate_target(&self, host: &dyn Host, code: &Code) -> Target {
        self.with_eval(host, |eval| eval.target(code)).unwrap_or_default()
    }
}

pub struct RunningTree<'a> {
    pub tree: TreeIndex,
    pub active: Vec<NodeRef>,
    pub variables: Vec<(&'a str, Option<Value>)>,
}
