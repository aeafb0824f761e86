//! What each input does to the world, whether it comes from the script or from the player.

use std::borrow::Cow;

use adjutant_core::colony::Obstacle;
use adjutant_core::model::{ActorName, GROUND, InputOf, InputPart, Location, WALL};
use adjutant_core::runtime::program::Code;
use adjutant_core::runtime::{
    ActorId, ChangeCause, Order, OrderRequest, TreeEvent, Value, Way, Whom,
};
use adjutant_nav::{Area, tile_of};
use adjutant_project::{Input, placeholder_name};

use super::Sandbox;

impl Sandbox {
    /// Applies an input immediately. Only a direct order to do a task can be turned down.
    pub fn apply(&mut self, input: &Input) -> Result<(), Obstacle> {
        use InputOf::*;
        let request = self.order_request(input);
        let Self { runtime, world, board, .. } = self;
        let area = |at: Location, to: Option<Location>| {
            Area::from_corners(tile_of(at), tile_of(to.unwrap_or(at)))
        };
        let index = |place: u32| place.saturating_sub(1) as usize;
        let mut result = Ok(());
        match *input {
            Issue { .. } | Append { .. } | InsertFront { .. } => {
                _ = runtime.dispatch_requests(world, request.as_slice())
            }
            Smart { unit, ref also, ref target, way } => {
                let recipients = Vec::from_iter([unit].into_iter().chain(also.iter().copied()));
                let target = runtime.evaluate_target(world, target);
                runtime.give_smart(world, &recipients, target, way);
            }
            SetAutocast { unit, command, on } => runtime.set_autocast(unit, command, on),
            Cancel { unit } => {
                for unit in runtime.expand_groups(&[unit]) {
                    runtime.cancel(world, unit);
                }
            }
            ClearQueue { unit } => {
                for unit in runtime.expand_groups(&[unit]) {
                    runtime.clear_queue(world, unit);
                }
            }
            RemoveQueued { unit, place } => {
                let queued = runtime.queue(unit).nth(index(place)).map(|it| it.id);
                if let Some(order) = queued {
                    runtime.remove_queued(world, unit, order);
                }
            }
            MoveQueued { unit, place, to } => {
                let queued = runtime.queue(unit).nth(index(place)).map(|it| it.id);
                if let Some(order) = queued {
                    runtime.move_queued(unit, order, index(to));
                }
            }
            AddTag { actor, tag, seconds } => {
                let span = seconds.map(|seconds| runtime.pack().ticks(seconds.get()));
                runtime.add_tag(world, actor, tag, span);
            }
            RemoveTag { actor, tag } => runtime.remove_tag(world, actor, tag),
            SetAttribute { actor, attribute, to } => {
                runtime.set_attribute(world, actor, attribute, to.get())
            }
            SendEvent { actor, event, magnitude, at } => {
                runtime.send_event(
                    actor,
                    TreeEvent { magnitude: magnitude.get(), place: at, ..TreeEvent::new(event) },
                );
            }
            Remove { actor } => runtime.remove_actor(world, actor),
            Post { task, object } => _ = board.post(runtime, world, task, object),
            Designate { task, at, to } => self.designate(task, area(at, to)),
            Place { kind, at, to } => self.place_objects(kind, area(at, to)),
            Withdraw { object } => self.withdraw(object),
            Weigh { object, weight } => board.set_object_weight(object, weight.get()),
            Alert { object, on } => board.set_alert(object, on),
            Forbid { object, on } => board.set_forbidden(object, on),
            Prefer { unit, task, preference } => {
                board.set_preference(unit, task, preference.get().max(0.0))
            }
            DoNow { unit, task, object, way } => {
                result = match board.post(runtime, world, task, object) {
                    Some(task) => board.order_task(runtime, world, unit, task, way).map(drop),
                    None => Err(Obstacle::Gone),
                };
            }
            SetWall { at, wall } => world
                .navigator
                .terrain_mut()
                .set_symbol(tile_of(at), if wall { WALL } else { GROUND }),
        }
        self.collect_records();
        result
    }

    /// Applies one tick's steps of the script. Consecutive orders are given simultaneously.
    pub(super) fn apply_script<'a>(
        &mut self,
        steps: impl Iterator<Item = &'a Input>,
        later: &[ActorName],
    ) {
        let mut requests = Vec::new();
        self.runtime.set_outside_cause(ChangeCause::Script);
        for step in steps {
            match self.order_request(&self.resolve_placeholders(step, later)) {
                Some(request) if !is_sequential(step) => requests.push(request),
                _ => {
                    self.dispatch(&std::mem::take(&mut requests));
                    // The orders may have created an actor that this step names.
                    _ = self.apply(&self.resolve_placeholders(step, later));
                }
            }
        }
        self.dispatch(&requests);
        self.runtime.set_outside_cause(ChangeCause::Game);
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

    fn dispatch(&mut self, requests: &[OrderRequest]) {
        if !requests.is_empty() {
            self.runtime.dispatch_requests(&mut self.world, requests);
            self.collect_records();
        }
    }

    /// Evaluates an input that gives an order. Returns `None` for any other.
    pub(super) fn order_request(&self, input: &Input) -> Option<OrderRequest> {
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
        let mut order = Order::new(*command, self.runtime.evaluate_target(&self.world, target));
        order.issuer = *issuer;
        for (name, code) in arguments {
            if let Some(value) = self.runtime.evaluate(&self.world, code) {
                order = order.with_argument(name, value);
            }
        }
        let whom = if *only_best { Whom::MostSuitable } else { Whom::All };
        let recipients = [unit].into_iter().chain(also).copied().collect();
        Some(OrderRequest { recipients, order: Some((order, way, whom)) })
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
