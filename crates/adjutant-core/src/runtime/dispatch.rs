//! This module delivers orders to groups, and several orders at the same moment.

use rustc_hash::FxHashMap;

use super::held_order::HeldOrder;
use super::round::{Phase, Turn};
use super::run::RunContext;
use super::unit::Unit;
use super::world::OrderRequest;
use super::{
    ActorId, Host, Obedience, Order, OrderId, OrderedMap, ReasonDetail, Runtime, Target, Way, Whom,
};
use crate::model::Extent;
use crate::recording::call::Call;

/// One unit's share of an [`OrderRequest`]. `None` cancels its order.
type UnitRequest = (ActorId, Option<(HeldOrder, Way)>);

impl Runtime {
    /// Gives an order to units, squads and teams.
    ///
    /// A squad or a team obeys or refuses as a whole. Its leader answers, or else the first member
    /// that could take the order. A unit listed on its own answers for itself. Several units that
    /// are sent to a location spread into a formation.
    pub fn give_to_group(
        &mut self,
        host: &mut dyn Host,
        recipients: &[ActorId],
        order: &Order,
        way: Way,
        whom: Whom,
    ) -> Vec<(ActorId, OrderId)> {
        let order = Some((order.clone(), way, whom));
        self.dispatch_requests(host, &[OrderRequest { recipients: recipients.to_vec(), order }])
    }

    /// Delivers simultaneous requests. Each unit gets its own in the order of `requests`, and the
    /// seed decides which unit goes first.
    #[doc(hidden)]
    pub fn dispatch_requests(
        &mut self,
        host: &mut dyn Host,
        requests: &[OrderRequest],
    ) -> Vec<(ActorId, OrderId)> {
        if self.is_recorded() {
            let call = Call::DispatchRequests(requests.to_vec());
            return self.recorded(host, call, |this, host| this.dispatch_requests(host, requests));
        }
        let mut next_wave: FxHashMap<ActorId, usize> = FxHashMap::default();
        let mut posted = Vec::new();
        let mut ranks = 0;
        for request in requests {
            let units = self.expand_groups(&request.recipients);
            self.world.apply_attribute_rules(&self.pack, host, &units);
            let wave =
                units.iter().filter_map(|unit| next_wave.get(unit)).max().map_or(0, |it| *it);
            next_wave.extend(units.iter().map(|&unit| (unit, wave + 1)));
            let count = match request.order {
                Some((.., Whom::All)) => units.len(),
                Some(_) => units.len().min(1),
                None => 0,
            };
            let ids: Vec<OrderId> = (0..count).map(|_| self.world.next_order_id()).collect();
            posted.push((wave, ranks, ids, request));
            ranks += units.len();
        }
        posted.sort_by_key(|&(wave, ..)| wave);

        let mut given = Vec::new();
        self.run_round(host, |this, host| {
            // A request is split only after the earlier ones to the same units have arrived.
            for wave in posted.chunk_by(|a, b| a.0 == b.0) {
                let mut parts: OrderedMap<usize, UnitRequest> = OrderedMap::default();
                for (_, first_rank, ids, request) in wave {
                    parts.extend((*first_rank..).zip(this.split_request(host, request, ids)));
                }
                let ids = parts.values().filter_map(|(unit, it)| Some((*unit, it.as_ref()?.0.id)));
                given.extend(ids);
                this.deliver_to_units(host, parts);
            }
        });
        given
    }

    fn deliver_to_units(&mut self, host: &mut dyn Host, mut parts: OrderedMap<usize, UnitRequest>) {
        let turns = parts.iter().map(|(&rank, &(unit, _))| Turn { unit, wave: 0, rank });
        let mut turns: Vec<Turn> = turns.collect();
        self.shuffle_turns(Phase::Deliver, &mut turns);
        for turn in turns {
            match parts.swap_remove(&turn.rank).and_then(|(_, order)| order) {
                Some((held, way)) => self.take_turn(host, turn, |it, cx| it.give(cx, held, way)),
                None => self.take_turn(host, turn, Unit::cancel),
            }
        }
    }

    fn split_request(
        &mut self,
        host: &mut dyn Host,
        request: &OrderRequest,
        ids: &[OrderId],
    ) -> Vec<UnitRequest> {
        let Some((order, way, whom)) = &request.order else {
            let units = self.expand_groups(&request.recipients);
            return units.into_iter().map(|unit| (unit, None)).collect();
        };
        let rules = self.pack.commands.get(order.command).map(|command| &command.rules);
        let target = rules.map_or(Target::None, |rules| order.target.coerce_to(rules.target));
        let order = Order { target, ..order.clone() };
        let way = &self.pack.commands.get(order.command).map_or(*way, |it| it.way_for(*way));

        // Asking again, or a new formation, would turn a repeated order into a different one.
        let repeated = self.repeated_orders(&request.recipients, &order);
        if let Some(repeated) = repeated.filter(|_| *way != Way::Append) {
            let share = |((unit, own), &id)| (unit, Some((HeldOrder::new(id, own), *way)));
            return repeated.into_iter().zip(ids).map(share).collect();
        }

        let mut answers: OrderedMap<ActorId, Option<(ActorId, Obedience)>> = OrderedMap::default();
        for &recipient in &request.recipients {
            let answer = self.ask_leader(host, recipient, &order);
            let units = self.expand_groups(&[recipient]);
            for unit in units.into_iter().filter(|&it| !host.is_disabled(it)) {
                answers.entry(unit).or_insert_with(|| answer.clone());
            }
        }
        // One click places one building, however many are selected.
        if *whom == Whom::MostSuitable || self.pack.places_building(order.command) {
            let best = self.most_suitable(host, answers.keys().copied(), &order);
            answers.retain(|&unit, _| Some(unit) == best);
        }
        let mut toggled = self.already_toggled(host, answers.keys().copied(), &order);
        toggled.sort_unstable();
        answers.retain(|unit, _| toggled.binary_search(unit).is_err());
        let places = self.formation_places(host, answers.keys().copied(), &order, *way);
        let parts = answers.into_iter().zip(ids).map(|((unit, answer), &id)| {
            let target = places.get(&unit).map_or(order.target, |&at| Target::Location(at));
            let mut held = HeldOrder::new(id, Order { target, ..order.clone() });
            held.obedience = answer;
            held.group_target = Some(order.target);
            (unit, Some((held, *way)))
        });
        parts.collect()
    }

    /// Replaces each group by those of its members that take orders, and removes duplicates.
    #[doc(hidden)]
    pub fn expand_groups(&self, recipients: &[ActorId]) -> Vec<ActorId> {
        let mut units: OrderedMap<ActorId, ()> = OrderedMap::default();
        for &recipient in recipients {
            if self.group_kind(recipient).is_some() {
                let members = self.members(recipient).iter().filter(|&&it| self.is_unit(it));
                units.extend(members.map(|&member| (member, ())));
            } else {
                units.insert(recipient, ());
            }
        }
        units.into_keys().collect()
    }

    /// Returns each unit's current order, if all of them are already carrying out `order`.
    fn repeated_orders(
        &self,
        recipients: &[ActorId],
        order: &Order,
    ) -> Option<OrderedMap<ActorId, Order>> {
        let units = self.expand_groups(recipients);
        let own_share = |&unit: &ActorId| {
            let current = self.units.get(&unit)?.current.as_ref()?;
            // A lone unit goes to the exact target, not to its place in a formation.
            let target =
                current.group_target.filter(|_| units.len() > 1).unwrap_or(current.order.target);
            let whole = Order { target, ..current.order.clone() };
            whole.is_same_as(order).then(|| (unit, current.order.clone()))
        };
        units.iter().map(own_share).collect()
    }

    /// Asks the first member that passes admission whether it obeys. The leader is tried first.
    fn ask_leader(
        &mut self,
        host: &mut dyn Host,
        group: ActorId,
        order: &Order,
    ) -> Option<(ActorId, Obedience)> {
        let mut members = self.members(group).iter().copied();
        let leader = members.find(|&member| self.would_admit(host, member, order))?;
        let mut cx = RunContext::new(&self.pack, &mut self.world, host, leader);
        Some((leader, cx.check(order, |check| check.ask_obedience())))
    }

    /// Picks one unit. If none is able, one still gets the order, so its rejection is reported.
    fn most_suitable(
        &self,
        host: &dyn Host,
        units: impl Iterator<Item = ActorId>,
        order: &Order,
    ) -> Option<ActorId> {
        let kind = if let Target::Actor(actor) = order.target { self.kind_of(actor) } else { None };
        let aim = order
            .target
            .position(host)
            .map(|at| Extent { at, footprint: self.pack.footprint(kind) });
        let is_placement = self.pack.places_building(order.command);
        let ranked = units.map(|unit| {
            let has_button = self.kind_def(unit).is_some_and(|it| it.card.contains(&order.command));
            let is_unable = self.rejection(host, unit, order, ReasonDetail::Full).is_some();
            let distance = aim
                .zip(host.position(unit))
                .map_or(0.0, |(aim, at)| aim.distance(Extent::point(at)));
            (
                unit,
                (is_placement && !has_button, is_unable, !self.world.facts.is_idle(unit)),
                distance,
            )
        });
        ranked.min_by(|a, b| a.1.cmp(&b.1).then(a.2.total_cmp(&b.2))).map(|(unit, ..)| unit)
    }
}
