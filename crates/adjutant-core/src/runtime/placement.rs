//! Whether there is room for the building that a command places.

use super::eval::{Eval, Frame};
use super::run::{RunContext, RunPart};
use super::unit::Unit;
use super::{ActorId, CommandIndex, KindIndex, Order, Pack, Reason, Runtime, Target, Value};
use crate::model::{Extent, Location};

impl Pack {
    #[inline]
    pub(super) fn places_building(&self, command: CommandIndex) -> bool {
        self.commands.get(command).is_some_and(|it| it.places.is_some())
    }
}

impl Unit {
    /// Returns the orders that place a building: those that it holds, and those that run inside one.
    fn placements(&self, pack: &Pack) -> Vec<Order> {
        let places = |command: CommandIndex| pack.places_building(command);
        let held = self.current.iter().chain(&self.queue).map(|held| &held.order);
        let mut orders = Vec::from_iter(held.filter(|it| places(it.command)).cloned());
        let mut is_inner = false;
        if let Some(run) = &self.run {
            run.for_each_part(pack, &mut |part| {
                if let RunPart::Command(command, frame) = part
                    && std::mem::replace(&mut is_inner, true)
                    && places(command)
                {
                    orders.push(order_of(pack, command, frame));
                }
            });
        }
        orders
    }

    /// An order that waits must fit beside the unit's other buildings too.
    pub(super) fn check_room_to_queue(
        &self,
        cx: &mut RunContext<'_>,
        order: &Order,
    ) -> Result<(), Reason> {
        if !cx.pack.places_building(order.command) {
            return Ok(());
        }
        let (unit, own, frame) = (cx.unit, self.placements(cx.pack), Frame::default());
        let mut eval = cx.eval(&frame);
        let Some(site) = eval.site_of(unit, order) else { return Ok(()) };
        if own.iter().filter_map(|it| eval.site_of(unit, it)).any(|it| overlap(site, it)) {
            return Err(Reason::NoRoom { by: Some(unit) });
        }
        eval.check_site(site)
    }
}

fn order_of(pack: &Pack, command: CommandIndex, frame: &Frame) -> Order {
    let arguments = pack.commands[command].rules.parameters.iter().zip(&frame.variables);
    let given = arguments.filter_map(|(parameter, value)| Some((&parameter.name, value.clone()?)));
    given.fold(Order::new(command, frame.target), |order, (name, it)| order.with_argument(name, it))
}

impl Runtime {
    /// Returns whether a unit has reserved a site.
    #[doc(hidden)]
    pub fn is_builder(&self, unit: ActorId) -> bool {
        self.world.facts.placements.contains_key(&unit)
    }

    /// Lists the sites that a unit has reserved.
    pub(super) fn index_sites(&mut self, id: ActorId) {
        let orders =
            self.units.get(&id).map(|unit| unit.placements(&self.pack)).unwrap_or_default();
        if orders.is_empty() {
            self.world.facts.placements.remove(&id);
        } else {
            self.world.facts.placements.insert(id, orders);
        }
    }

    pub(super) fn index_all_sites(&mut self) {
        Vec::from_iter(self.units.keys().copied()).into_iter().for_each(|id| self.index_sites(id));
    }
}

impl RunContext<'_> {
    /// Call it whenever an order or a run of a command begins, moves or ends.
    #[inline]
    pub fn note_placement(&mut self, command: CommandIndex) {
        self.world.scratch.has_site_change |= self.pack.places_building(command);
    }

    /// Has units step off the site on which this unit is about to spawn what it has placed.
    pub fn vacate_own_site(&mut self, kind: KindIndex, at: Location) {
        let mut own = self.world.facts.placements.get(&self.unit).into_iter().flatten();
        let is_running = |order: &Order| order.target == Target::Location(at);
        // An order that spawns as it starts is not listed yet.
        if self.world.scratch.has_site_change || own.any(is_running) {
            self.host.vacate(Extent { at, footprint: self.pack.footprint(Some(kind)) });
            self.world.facts.snapshot.cover_moves(self.host);
            self.world.scratch.indexes.clear();
        }
    }
}

impl Eval<'_> {
    /// The frame must be that of an order of this command.
    pub(super) fn placed_kind(&mut self, command: CommandIndex) -> Option<KindIndex> {
        match self.value(self.pack.commands.get(command)?.places.as_ref()?)? {
            Value::Kind(kind) => Some(kind),
            _ => None,
        }
    }

    /// Checks the ground under the building that an order places.
    pub(super) fn check_room(&mut self, unit: ActorId, order: &Order) -> Result<(), Reason> {
        self.site_of(unit, order).map_or(Ok(()), |site| self.check_site(site))
    }

    fn check_site(&mut self, site: Extent) -> Result<(), Reason> {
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

    fn site_of(&mut self, builder: ActorId, order: &Order) -> Option<Extent> {
        let Target::Location(at) = order.target else { return None };
        let own = self.unit.replace(builder);
        let frame = self.order_frame(order);
        let kind = self.with_frame(&frame).placed_kind(order.command);
        self.unit = own;
        Some(Extent { at, footprint: self.pack.footprint(Some(kind?)) })
    }

    /// Items are built over, and a unit that has an order will be gone by then.
    fn actor_on(&mut self, site: Extent) -> Option<ActorId> {
        let (mut found, reach) = (None, site.footprint.diagonal().distance(Location::default()));
        self.with_nearby(site.at, reach + 1.0, |eval, nearby| {
            let is_in_the_way = |&id: &ActorId| {
                let actor = eval.facts.actor(id).filter(|_| Some(id) != eval.unit)?;
                let kind = &eval.pack.kinds[actor.kind?];
                let is_passing = actor.current_order.is_some() && kind.is_walker();
                let extent = Extent { at: eval.host.position(id)?, footprint: kind.footprint };
                Some(kind.stack_limit.is_none() && !is_passing && overlap(site, extent))
            };
            found = nearby.iter().copied().filter(|id| is_in_the_way(id) == Some(true)).min();
        });
        found
    }

    /// Returns another unit that holds an order to build on the site.
    fn other_builder_on(&mut self, site: Extent) -> Option<ActorId> {
        let (facts, own) = (self.facts, self.unit);
        let reach = 2.0 * (self.pack.longest_footprint() + 1.0);
        let is_near = |order: &&Order| matches!(order.target, Target::Location(at) if at.flat().distance(site.at.flat()) <= reach);
        let mut others = facts
            .placements
            .iter()
            .filter(|&(&id, _)| Some(id) != own && facts.actor(id).is_some());
        let found = others.find(|&(&builder, orders)| {
            orders
                .iter()
                .filter(is_near)
                .filter_map(|it| self.site_of(builder, it))
                .any(|it| overlap(site, it))
        });
        found.map(|(&builder, _)| builder)
    }
}

/// Returns whether two extents share a tile.
fn overlap(a: Extent, b: Extent) -> bool {
    let (ours, theirs) = a.nearest_pair(b);
    (ours.x - theirs.x).abs() <= 0.5 && (ours.y - theirs.y).abs() <= 0.5
}
