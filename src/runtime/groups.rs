//! Squads and teams, and orders to several units at once.

use super::facts::{Facts, Group};
use super::run::Cx;
use super::{
    ActorId, Availability, GroupKind, Host, Obedience, Order, OrderId, OrderedMap, Runtime, Target,
    Way, Whom,
};
use crate::model::{Formation, Location};

/// The gap between neighbors in a formation.
const SPACING: f64 = 1.0;

impl Facts {
    /// A squad is on its members' team, and who joins it with no team joins that one.
    pub fn join(&mut self, member: ActorId, group: ActorId) {
        let (Some(joining), Some(joined)) = (self.actor(member), self.actor(group)) else { return };
        let (None, Some(Group { kind, .. })) = (&joining.group, &joined.group) else { return };
        let (kind, own_team, squad_team) = (*kind, joining.team, joined.team);
        let Some(actor) = self.actor_mut(member) else { return };
        let slot = if kind == GroupKind::Squad { &mut actor.squad } else { &mut actor.team };
        // Joining again would cost a leader its place.
        if *slot == Some(group) {
            return;
        }
        if let Some(left) = slot.replace(group) {
            self.edit_members(left, |members| members.retain(|&other| other != member));
        }
        self.edit_members(group, |members| members.push(member));
        match (kind, own_team, squad_team) {
            (GroupKind::Squad, None, Some(team)) => self.join(member, team),
            (GroupKind::Squad, Some(team), None) => self.actors[&group].team = Some(team),
            _ => {}
        }
    }

    pub fn leave_groups(&mut self, id: ActorId) {
        let Some(actor) = self.actors.get(&id) else { return };
        let is_group = actor.group.is_some();
        for group in [actor.squad, actor.team].into_iter().flatten() {
            self.edit_members(group, |members| members.retain(|&other| other != id));
        }
        if is_group {
            for actor in self.actors.values_mut() {
                actor.squad.take_if(|squad| *squad == id);
                actor.team.take_if(|team| *team == id);
            }
        }
    }

    pub fn set_gone(&mut self, id: ActorId, is_gone: bool) {
        if let Some(actor) = self.actors.get_mut(&id) {
            actor.is_gone = is_gone;
        }
    }

    fn edit_members(&mut self, group: ActorId, edit: impl FnOnce(&mut Vec<ActorId>)) {
        if let Some(group) = self.actors.get_mut(&group).and_then(|actor| actor.group.as_mut()) {
            edit(&mut group.members);
        }
    }
}

impl Runtime {
    /// Makes an actor that was just added a squad or a team, with no members yet.
    pub fn make_group(&mut self, group: ActorId, kind: GroupKind) {
        if let Some(actor) = self.world.facts.actor_mut(group).filter(|actor| actor.group.is_none())
        {
            actor.group = Some(Group { kind, members: Vec::new() });
            if kind == GroupKind::Team {
                actor.team = Some(group);
            }
        }
    }

    /// Puts an actor in a squad or a team, and out of its former one. The first to join leads.
    pub fn join(&mut self, member: ActorId, group: ActorId) {
        self.world.facts.join(member, group);
    }

    /// Makes a member its group's leader.
    pub fn set_leader(&mut self, group: ActorId, leader: ActorId) {
        self.world.facts.edit_members(group, |members| {
            if let Some(position) = members.iter().position(|&member| member == leader) {
                members[..=position].rotate_right(1);
            }
        });
    }

    /// Gives an order to units, squads and teams.
    ///
    /// A squad or a team obeys or refuses as one, by its leader; a unit listed on its own answers
    /// for itself. Several units that are sent to a location spread into a formation.
    pub fn give_to_group(
        &mut self,
        host: &mut dyn Host,
        recipients: &[ActorId],
        order: &Order,
        way: Way,
        whom: Whom,
    ) -> Vec<(ActorId, OrderId)> {
        let mut order = order.clone();
        let rules = self.pack.commands.get(order.command).map(|command| &command.rules);
        let formation = rules.map_or(Formation::Point, |rules| rules.formation);
        order.target = rules.map_or(Target::None, |rules| order.target.as_type(rules.target));

        // Asking and spreading anew would turn a repeated order into a different one.
        if let Some(repeated) = self.repeats(recipients, &order).filter(|_| way != Way::Append) {
            let count = if whom == Whom::All { repeated.len() } else { 1 };
            let repeated = repeated.into_iter().take(count);
            return repeated.map(|(unit, own)| (unit, self.give(host, unit, own, way))).collect();
        }

        let mut answers: OrderedMap<ActorId, Option<(ActorId, Obedience)>> = OrderedMap::default();
        for &recipient in recipients {
            let answer = self.ask_leader(host, recipient, &order);
            for unit in self.units_of(&[recipient]) {
                answers.entry(unit).or_insert_with(|| answer.clone());
            }
        }
        if whom == Whom::MostSuitable {
            let best = self.most_suitable(host, answers.keys().copied(), &order);
            answers.retain(|&unit, _| Some(unit) == best);
        }
        let places = self.spread(host, answers.keys().copied(), &order, formation);
        let given = answers.into_iter().map(|(unit, answer)| {
            let target = places.get(&unit).map_or(order.target, |&at| Target::Location(at));
            (
                unit,
                self.give_answered(
                    host,
                    unit,
                    Order { target, ..order.clone() },
                    way,
                    answer,
                    Some(order.target),
                ),
            )
        });
        given.collect()
    }

    /// The recipients, with each group replaced by those of its members that take orders.
    pub(crate) fn units_of(&self, recipients: &[ActorId]) -> Vec<ActorId> {
        let mut units = Vec::new();
        for &recipient in recipients {
            match self.world.facts.actor(recipient).and_then(|actor| actor.group.as_ref()) {
                Some(group) => units
                    .extend(group.members.iter().filter(|&&m| self.default_command(m).is_some())),
                None => units.push(recipient),
            }
        }
        units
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

    fn ask_leader(
        &mut self,
        host: &mut dyn Host,
        group: ActorId,
        order: &Order,
    ) -> Option<(ActorId, Obedience)> {
        self.pack.commands.get(order.command)?;
        let leader = self.world.facts.actor(group)?.group.as_ref()?.leader()?;
        let mut cx = Cx::new(&self.pack, &mut self.world, host, leader);
        Some((leader, cx.check(order, |check| check.obedience())))
    }

    fn could_take(&self, host: &dyn Host, unit: ActorId, order: &Order) -> bool {
        match self.availability(host, unit, order) {
            Availability::Unavailable(reason) => matches!(reason, super::Reason::Refused { .. }),
            _ => true,
        }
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
            (unit, (is_unable, self.current_order(unit).is_some()), distance)
        });
        ranked.min_by(|a, b| a.1.cmp(&b.1).then(a.2.total_cmp(&b.2))).map(|(unit, ..)| unit)
    }

    /// A place for each unit that could take an order to a location, if there are several.
    fn spread(
        &self,
        host: &dyn Host,
        units: impl ExactSizeIterator<Item = ActorId>,
        order: &Order,
        formation: Formation,
    ) -> OrderedMap<ActorId, Location> {
        let mut places = OrderedMap::default();
        let Target::Location(center) = order.target else { return places };
        if units.len() < 2 || formation == Formation::Point {
            return places;
        }
        let able = units.filter(|&unit| self.could_take(host, unit, order));
        let mut walkers: Vec<_> =
            able.filter_map(|unit| Some((unit, host.position(unit)?))).collect();
        let count = walkers.len();
        let middle = walkers.iter().fold(Location::default(), |sum, (_, at)| sum + *at)
            * (1.0 / count as f64);
        let heading = Location::new(center.x - middle.x, center.y - middle.y);
        let forward = heading.normalized().unwrap_or(Location::new(1.0, 0.0));
        let right = Location::new(-forward.y, forward.x);

        let mut taken = Vec::with_capacity(count);
        for slot in 0..count {
            let (across, back) = formation_offset(formation, slot, count);
            let offset = (right * across - forward * back) * SPACING;
            // Whoever stands likewise within the group takes the slot, so that few paths cross.
            let miss = |at: Location| (at - middle).distance(offset);
            let nearest = (0..walkers.len())
                .min_by(|&a, &b| miss(walkers[a].1).total_cmp(&miss(walkers[b].1)));
            let Some((unit, _)) = nearest.map(|position| walkers.remove(position)) else { break };
            let place = host.formation_place(center + offset, center, &taken);
            taken.push(place);
            places.insert(unit, place);
        }
        places
    }
}

/// How far to the right of the center, and behind it, a slot lies.
fn formation_offset(formation: Formation, slot: usize, count: usize) -> (f64, f64) {
    // 0, 1, -1, 2, -2…
    let alternate = |n: usize| n.div_ceil(2) as f64 * if n % 2 == 1 { 1.0 } else { -1.0 };
    match formation {
        Formation::Point => (0.0, 0.0),
        Formation::Line => (alternate(slot), 0.0),
        Formation::Wedge => (alternate(slot), slot.div_ceil(2) as f64),
        Formation::Block => {
            let width = (count - 1).isqrt() + 1;
            (alternate(slot % width), (slot / width) as f64)
        }
    }
}
