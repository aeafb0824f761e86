//! What each input does to the world, whether it comes from the script or from the player.

use std::borrow::Cow;

use adjutant_core::colony::Obstacle;
use adjutant_core::model::{ActorName, InputOf, InputPart};
use adjutant_core::runtime::program::Code;
use adjutant_core::runtime::{ActorId, ChangeCause, Order, TreeEvent, Value, Way, Whom};
use adjutant_project::{Input, placeholder_name};
use adjutant_world::GroupOrder;

use super::{Sandbox, WorldView};

/// One call that a script makes of the world.
pub enum ScriptCall<'a> {
    /// These orders are given at the same moment.
    Orders(&'a [GroupOrder]),
    Other(&'a Input),
}

impl Sandbox {
    /// Applies an input immediately. Only a direct order to do a task can be turned down.
    pub fn apply(&mut self, input: &Input) -> Result<(), Obstacle> {
        use InputOf::*;
        let (order, world) = (self.view().group_order(input), &mut self.world);
        let index = |place: u32| place.saturating_sub(1) as usize;
        let mut result = Ok(());
        match *input {
            Issue { .. } | Append { .. } | InsertFront { .. } => _ = world.give(order),
            Smart { unit, ref also, ref target, way } => world.scope(|runtime, host, _| {
                let recipients = Vec::from_iter([unit].into_iter().chain(also.iter().copied()));
                let target = runtime.evaluate_target(host, target);
                runtime.give_smart(host, &recipients, target, way);
            }),
            SetAutocast { unit, command, on } => {
                world.scope(|runtime, _, _| runtime.set_autocast(unit, command, on))
            }
            Cancel { unit } => world.cancel(unit),
            ClearQueue { unit } => world.clear_queue(unit),
            RemoveQueued { unit, place } => world.scope(|runtime, host, _| {
                let queued = runtime.queue(unit).nth(index(place)).map(|it| it.id);
                if let Some(order) = queued {
                    runtime.remove_queued(host, unit, order);
                }
            }),
            MoveQueued { unit, place, to } => world.scope(|runtime, _, _| {
                let queued = runtime.queue(unit).nth(index(place)).map(|it| it.id);
                if let Some(order) = queued {
                    runtime.move_queued(unit, order, index(to));
                }
            }),
            AddTag { actor, tag, seconds } => world.scope(|runtime, host, _| {
                let span = seconds.map(|seconds| runtime.pack().ticks(seconds.get()));
                runtime.add_tag(host, actor, tag, span);
            }),
            RemoveTag { actor, tag } => {
                world.scope(|runtime, host, _| runtime.remove_tag(host, actor, tag))
            }
            SetAttribute { actor, attribute, to } => world
                .scope(|runtime, host, _| runtime.set_attribute(host, actor, attribute, to.get())),
            SendEvent { actor, event, magnitude, at } => {
                let event =
                    TreeEvent { magnitude: magnitude.get(), place: at, ..TreeEvent::new(event) };
                world.scope(|runtime, _, _| runtime.send_event(actor, event));
            }
            Remove { actor } => world.scope(|runtime, host, _| runtime.remove_actor(host, actor)),
            Post { task, object } => {
                _ = world.scope(|runtime, host, board| board.post(runtime, host, task, object))
            }
            Designate { task, at, to } => world.designate(task, [at, to.unwrap_or(at)]),
            Place { kind, at, to } => world.place(kind, [at, to.unwrap_or(at)]),
            Withdraw { object } => world.withdraw(object),
            Weigh { object, weight } => {
                world.scope(|_, _, board| board.set_object_weight(object, weight.get()))
            }
            Alert { object, on } => world.scope(|_, _, board| board.set_alert(object, on)),
            Forbid { object, on } => world.scope(|_, _, board| board.set_forbidden(object, on)),
            Prefer { unit, task, preference } => world
                .scope(|_, _, board| board.set_preference(unit, task, preference.get().max(0.0))),
            DoNow { unit, task, object, way } => {
                result = world.order_task(unit, task, object, way).map(drop)
            }
            SetWall { at, wall } => world.set_wall(at, wall),
        }
        self.take_in_records();
        result
    }

    /// Applies one tick's steps of the script. Consecutive orders are given simultaneously.
    pub(super) fn apply_script<'a>(
        &mut self,
        steps: impl Iterator<Item = &'a Input>,
        later: &[ActorName],
        observe: &mut dyn FnMut(&Self, ScriptCall<'_>),
    ) {
        let mut orders = Vec::new();
        self.world.runtime.set_outside_cause(ChangeCause::Script);
        for step in steps {
            if let Some(order) = self
                .view()
                .group_order(&self.resolve_placeholders(step, later))
                .filter(|_| !is_sequential(step))
            {
                orders.push(order);
                continue;
            }
            self.dispatch(std::mem::take(&mut orders), observe);
            // The orders may have created an actor that this step names.
            let step = self.resolve_placeholders(step, later);
            if let Some(order) = self.view().group_order(&step) {
                self.dispatch(vec![order], observe);
            } else {
                observe(self, ScriptCall::Other(&step));
                _ = self.apply(&step);
            }
        }
        self.dispatch(orders, observe);
        self.world.runtime.set_outside_cause(ChangeCause::Game);
    }

    /// Puts in the actors that now have the names in `later`. One that is missing counts as removed.
    pub(super) fn resolve_placeholders<'a>(
        &self,
        input: &'a Input,
        later: &[ActorName],
    ) -> Cow<'a, Input> {
        if later.is_empty() {
            return Cow::Borrowed(input);
        }
        let mut input = input.clone();
        for (_, part) in input.parts_mut() {
            if let InputPart::Actor(actor)
            | InputPart::Target(Code::Const(Value::Actor(Some(actor)))) = part
            {
                let found: Option<ActorId> =
                    placeholder_name(later, *actor).and_then(|name| self.actor_named(name));
                *actor = found.unwrap_or(*actor);
            }
        }
        Cow::Owned(input)
    }

    fn dispatch(
        &mut self,
        orders: Vec<GroupOrder>,
        observe: &mut dyn FnMut(&Self, ScriptCall<'_>),
    ) {
        if !orders.is_empty() {
            observe(self, ScriptCall::Orders(&orders));
            self.world.give(orders);
            self.take_in_records();
        }
    }
}

impl dyn WorldView + '_ {
    /// Evaluates an input that gives an order. Returns `None` for any other.
    pub(super) fn group_order(&self, input: &Input) -> Option<GroupOrder> {
        let (InputOf::Issue { unit, also, command, target, issuer, arguments, only_best, .. }
        | InputOf::Append { unit, also, command, target, issuer, arguments, only_best, .. }
        | InputOf::InsertFront {
            unit,
            also,
            command,
            target,
            issuer,
            arguments,
            only_best,
            ..
        }) = input
        else {
            return None;
        };
        let way = match input {
            InputOf::Append { .. } => Way::Append,
            InputOf::InsertFront { .. } => Way::InsertFront,
            _ => Way::Issue,
        };
        let mut order = Order::new(*command, self.runtime().evaluate_target(self.host(), target));
        order.issuer = *issuer;
        for (name, code) in arguments {
            if let Some(value) = self.runtime().evaluate(self.host(), code) {
                order = order.with_argument(name, value);
            }
        }
        let mut order = GroupOrder::new([unit].into_iter().chain(also).copied(), order);
        (order.way, order.whom) = (way, if *only_best { Whom::MostSuitable } else { Whom::All });
        Some(order)
    }
}

fn is_sequential(step: &Input) -> bool {
    use InputOf::{Append, InsertFront, Issue};
    matches!(
        step,
        Issue { sequential: true, .. }
            | Append { sequential: true, .. }
            | InsertFront { sequential: true, .. }
    )
}
