//! Orders to several units, and several orders at one moment.

use rustc_hash::FxHashMap;

use super::round::{Phase, Turn};
use super::run::Cx;
use super::unit::{Ticket, Unit};
use super::world::Letter;
use super::{
    ActorId, Availability, Host, Obedience, Order, OrderId, OrderedMap, Runtime, Target, Way, Whom,
};

/// One unit's part of a [`Letter`]. `None` cancels its order.
type Part = (ActorId, Option<(Ticket, Way)>);

impl Runtime {
    /// Gives an order to units, squads and teams.
    ///
    /// A squad or a team obeys or refuses as one, by its leader, or else by the first member that
    /// could take the order. A unit listed on its own answers for itself. Several units that are
    /// sent to a location spread into a formation.
    pub fn give_to_group(
        &mut self,
        host: &mut dyn Host,
        recipients: &[ActorId],
        order: &Order,
        way: Way,
        whom: Whom,
    ) -> Vec<(ActorId, OrderId)> {
        let letter = Letter { to: recipients.to_vec(), order: Some((order.clone(), way, whom)) };
        self.deliver(host, &[letter])
    }

    /// Gives orders that come at one moment. Each unit gets its own in the order of `letters`, and
    /// the seed decides which unit is first.
    pub(crate) fn deliver(
        &mut self,
        host: &mut dyn Host,
        letters: &[Letter],
    ) -> Vec<(ActorId, OrderId)> {
        let mut next_wave: FxHashMap<ActorId, usize> = FxHashMap::default();
        let (mut posted, mut ranks) = (Vec::new(), 0);
        for letter in letters {
            let units = self.units_of(&letter.to);
            let wave =
                units.iter().filter_map(|unit| next_wave.get(unit)).max().map_or(0, |it| *it);
            next_wave.extend(units.iter().map(|&unit| (unit, wave + 1)));
            let count = match letter.order {
                Some((.., Whom::All)) => units.len(),
                Some(_) => units.len().min(1),
                None => 0,
            };
            let ids: Vec<OrderId> = (0..count).map(|_| self.world.next_order_id()).collect();
            posted.push((wave, ranks, ids, letter));
            ranks += units.len();
        }
        posted.sort_by_key(|&(wave, ..)| wave);

        let mut given = Vec::new();
        self.round(host, |this, host| {
            // A letter is addressed only once those before it have arrived.
            for wave in posted.chunk_by(|a, b| a.0 == b.0) {
                let mut parts: OrderedMap<usize, Part> = OrderedMap::default();
                for (_, first_rank, ids, letter) in wave {
                    parts.extend((*first_rank..).zip(this.address(host, letter, ids)));
                }
                let ids = parts.values().filter_map(|(unit, it)| Some((*unit, it.as_ref()?.0.id)));
                given.extend(ids);
                this.hand_over(host, parts);
            }
        });
        given
    }

    fn hand_over(&mut self, host: &mut dyn Host, mut parts: OrderedMap<usize, Part>) {
        let turns = parts.iter().map(|(&rank, &(unit, _))| Turn { unit, wave: 0, rank });
        let mut turns: Vec<Turn> = turns.collect();
        self.draw_order(Phase::Deliver, &mut turns);
        for turn in turns {
            match parts.swap_remove(&turn.rank).and_then(|(_, order)| order) {
                Some((ticket, way)) => {
                    self.take_turn(host, turn, |unit, cx| unit.give(cx, ticket, way));
                }
                None => self.take_turn(host, turn, Unit::cancel),
            }
        }
    }

    fn address(&mut self, host: &mut dyn Host, letter: &Letter, ids: &[OrderId]) -> Vec<Part> {
        let Some((order, way, whom)) = &letter.order else {
            return self.units_of(&letter.to).into_iter().map(|unit| (unit, None)).collect();
        };
        let rules = self.pack.commands.get(order.command).map(|command| &command.rules);
        let target = rules.map_or(Target::None, |rules| order.target.as_type(rules.target));
        let order = Order { target, ..order.clone() };

        // Asking and spreading anew would turn a repeated order into a different one.
        if let Some(repeated) = self.repeats(&letter.to, &order).filter(|_| *way != Way::Append) {
            let parts = repeated.into_iter().zip(ids);
            return parts
                .map(|((unit, own), &id)| (unit, Some((Ticket::new(id, own), *way))))
                .collect();
        }

        let mut answers: OrderedMap<ActorId, Option<(ActorId, Obedience)>> = OrderedMap::default();
        for &recipient in &letter.to {
            let answer = self.ask_leader(host, recipient, &order);
            for unit in self.units_of(&[recipient]).into_iter().filter(|&it| !host.is_disabled(it))
            {
                answers.entry(unit).or_insert_with(|| answer.clone());
            }
        }
        if *whom == Whom::MostSuitable {
            let best = self.most_suitable(host, answers.keys().copied(), &order);
            answers.retain(|&unit, _| Some(unit) == best);
        }
        let places = self.spread(host, answers.keys().copied(), &order, *way);
        let parts = answers.into_iter().zip(ids).map(|((unit, answer), &id)| {
            let target = places.get(&unit).map_or(order.target, |&at| Target::Location(at));
            let mut ticket = Ticket::new(id, Order { target, ..order.clone() });
            (ticket.answer, ticket.group_target) = (answer, Some(order.target));
            (unit, Some((ticket, *way)))
        });
        parts.collect()
    }

    /// The recipients, each once, with each group replaced by those of its members that take orders.
    pub(crate) fn units_of(&self, recipients: &[ActorId]) -> Vec<ActorId> {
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

    /// Each unit's current order, if all of them are carrying out `order` already.
    fn repeats(&self, recipients: &[ActorId], order: &Order) -> Option<OrderedMap<ActorId, Order>> {
        let units = self.units_of(recipients);
        let own_part = |&unit: &ActorId| {
            let current = self.units.get(&unit)?.current.as_ref()?;
            // A unit on its own would go to the very spot, and not to its place around it.
            let target =
                current.group_target.filter(|_| units.len() > 1).unwrap_or(current.order.target);
            let whole = Order { target, ..current.order.clone() };
            whole.is_same_as(order).then(|| (unit, current.order.clone()))
        };
        units.iter().map(own_part).collect()
    }

    /// The answer of the group's first member that the order admits, which is its leader if it does.
    fn ask_leader(
        &mut self,
        host: &mut dyn Host,
        group: ActorId,
        order: &Order,
    ) -> Option<(ActorId, Obedience)> {
        let mut members = self.members(group).iter().copied();
        let leader = members.find(|&member| self.would_admit(host, member, order))?;
        let mut cx = Cx::new(&self.pack, &mut self.world, host, leader);
        Some((leader, cx.check(order, |check| check.obedience())))
    }

    /// If none could take the order, the nearest still gets it, so that its rejection tells why.
    fn most_suitable(
        &self,
        host: &dyn Host,
        units: impl Iterator<Item = ActorId>,
        order: &Order,
    ) -> Option<ActorId> {
        let aim = match order.target {
            Target::Actor(actor) => host.position(actor),
            Target::Location(at) => Some(at),
            Target::None | Target::Direction(_) => None,
        };
        let ranked = units.map(|unit| {
            let is_unable =
                matches!(self.availability(host, unit, order), Availability::Unavailable(_));
            let distance = aim.zip(host.position(unit)).map_or(0.0, |(aim, at)| aim.distance(at));
            (unit, (is_unable, !self.world.facts.is_idle(unit)), distance)
        });
        ranked.min_by(|a, b| a.1.cmp(&b.1).then(a.2.total_cmp(&b.2))).map(|(unit, ..)| unit)
    }
}
