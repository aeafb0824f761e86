//! Whether there is room for the building that a command places.

use super::eval::Eval;
use super::{ActorId, CommandIndex, KindIndex, Order, Reason, Target, Value};
use crate::model::{Extent, Location};

impl Eval<'_> {
    /// The frame must be that of an order of this command.
    pub(super) fn placed_kind(&mut self, command: CommandIndex) -> Option<KindIndex> {
        match self.value(self.pack.commands.get(command)?.places.as_ref()?)? {
            Value::Kind(kind) => Some(kind),
            _ => None,
        }
    }

    /// Checks the ground under the building that an order places, with that order's frame.
    pub(super) fn check_room(&mut self, order: &Order) -> Result<(), Reason> {
        let Some(site) = self.site_of(order) else { return Ok(()) };
        let offsets =
            (0..site.footprint.1).flat_map(|y| (0..site.footprint.0).map(move |x| (x, y)));
        let mut tiles = offsets.map(|(x, y)| site.at + Location::new(x.into(), y.into()));
        let host = self.host;
        if !tiles.clone().all(|tile| host.contains(tile)) {
            return Err(Reason::NoRoom { by: None });
        }
        if let by @ Some(_) = self.actor_on(site).or_else(|| self.other_builder_on(site)) {
            return Err(Reason::NoRoom { by });
        }
        let is_open = tiles.all(|tile| host.map().is_none_or(|map| map.can_stand(tile)));
        if is_open { Ok(()) } else { Err(Reason::NoRoom { by: None }) }
    }

    fn site_of(&mut self, order: &Order) -> Option<Extent> {
        let Target::Location(at) = order.target else { return None };
        Some(Extent { at, footprint: self.pack.footprint(Some(self.placed_kind(order.command)?)) })
    }

    /// Items are built over, and a unit that has an order will be gone by then.
    fn actor_on(&mut self, site: Extent) -> Option<ActorId> {
        let (mut found, reach) = (None, site.footprint.diagonal().distance(Location::default()));
        self.with_nearby(site.at, reach + 1.0, |eval, nearby| {
            let is_in_the_way = |&id: &ActorId| {
                let actor = eval.facts.actor(id).filter(|_| Some(id) != eval.unit)?;
                let kind = &eval.pack.kinds[actor.kind?];
                let is_passing =
                    actor.current_order.is_some() && (kind.body.is_some() || !kind.blocks);
                let extent = Extent { at: eval.host.position(id)?, footprint: kind.footprint };
                Some(kind.stack_limit.is_none() && !is_passing && overlap(site, extent))
            };
            found = nearby.iter().copied().filter(|id| is_in_the_way(id) == Some(true)).min();
        });
        found
    }

    /// Returns another unit whose current order is to build on the site.
    fn other_builder_on(&mut self, site: Extent) -> Option<ActorId> {
        let (facts, pack, own) = (self.facts, self.pack, self.unit);
        let others = facts.actors.iter().filter(|&(&id, actor)| Some(id) != own && !actor.is_gone);
        let mut orders = others.filter_map(|(&id, actor)| {
            let held =
                actor.current_order.filter(|it| pack.commands[it.command].places.is_some())?;
            Some((id, Order::new(held.command, held.target)))
        });
        let found = orders.find(|(builder, order)| {
            self.unit = Some(*builder);
            let frame = self.order_frame(order);
            self.with_frame(&frame).site_of(order).is_some_and(|theirs| overlap(site, theirs))
        });
        self.unit = own;
        found.map(|(builder, _)| builder)
    }
}

/// Returns whether two extents share a tile.
fn overlap(a: Extent, b: Extent) -> bool {
    let (ours, theirs) = a.nearest_pair(b);
    (ours.x - theirs.x).abs() <= 0.5 && (ours.y - theirs.y).abs() <= 0.5
}
