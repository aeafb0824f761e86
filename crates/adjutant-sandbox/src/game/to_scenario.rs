//! A scenario that starts as a game stood at one moment.

mod ground;
mod script;

use std::collections::{BTreeMap, BTreeSet};

use adjutant_core::colony::Board;
use adjutant_core::model::{
    ActorName, Map, PlacedActor, PlacedGroup, Real, Scenario, Table, Tag, limits,
};
use adjutant_core::{ActorId, AttributeIndex, GroupKind, Location};

use crate::{HistoryView, WorldView};
use ground::Ground;

/// The scenario's length. The orders that the game gave in that time are in its script.
const SECONDS: f64 = 10.0;

pub struct MomentScenario {
    /// It names no map yet.
    pub scenario: Scenario,
    pub map: Map,
    /// The number of actors that a scenario cannot hold, such as those that were off the map.
    pub left_out: usize,
}

struct Maker<'a> {
    world: &'a dyn WorldView,
    ground: Ground,
    /// The actors that the scenario has, under names that differ.
    names: BTreeMap<ActorId, ActorName>,
    /// What has been paid for orders that the scenario gives again.
    paid: BTreeMap<(ActorId, AttributeIndex), f64>,
}

pub fn scenario_of(world: &dyn WorldView, history: &dyn HistoryView) -> MomentScenario {
    let runtime = world.runtime();
    let mut maker = Maker {
        world,
        ground: Ground::of(world, script::places_ordered(world, history)),
        names: BTreeMap::new(),
        paid: BTreeMap::new(),
    };
    let actors = Vec::from_iter(runtime.actors().filter(|&it| !world.is_tile_proxy(it)));
    let kept = Vec::from_iter(
        actors.iter().copied().filter(|&it| maker.can_place(it)).take(limits::ACTORS),
    );
    let mut taken = BTreeSet::new();
    for &actor in &kept {
        // A name with `#` stands for an actor that is created during play.
        let plain = world.name(actor).replace(" #", " ");
        let numbered = (2..).map(|count| format!("{plain} ({count})"));
        let name = [plain.clone()].into_iter().chain(numbered).find(|it| taken.insert(it.clone()));
        maker.names.insert(actor, ActorName(name.unwrap_or_default()));
        for (payer, attribute, amount) in runtime.payments(actor) {
            *maker.paid.entry((payer, attribute)).or_default() += amount;
        }
    }
    let groups = |kind: GroupKind| {
        let groups = kept.iter().filter(|&&it| runtime.group_kind(it) == Some(kind));
        groups.map(|&group| maker.group(group)).collect()
    };
    let (seed, seed_offset) = runtime.seed_position();
    let scenario = Scenario {
        seed,
        seed_offset: u32::try_from(seed_offset.0).unwrap_or_default(),
        seconds: Real::new(SECONDS),
        notes: match maker.ground.origin {
            origin if origin == Location::default() => String::new(),
            origin => format!(
                "A map has no negative places, so its tile 0, 0 is the game's {origin}. Places that are typed into trees have not moved."
            ),
        },
        teams: groups(GroupKind::Team),
        squads: groups(GroupKind::Squad),
        actors: kept.iter().filter_map(|&actor| maker.actor(actor)).collect(),
        script: maker.script(history),
        ..Scenario::default()
    };
    MomentScenario { scenario, left_out: actors.len() - kept.len(), map: maker.ground.map }
}

impl Maker<'_> {
    fn can_place(&self, actor: ActorId) -> bool {
        let runtime = self.world.runtime();
        let has_place = |is_bodiless: bool| is_bodiless || self.place_of(actor).is_some();
        runtime.group_kind(actor).is_some()
            || runtime.kind_def(actor).is_some_and(|it| has_place(it.is_bodiless))
    }

    fn place_of(&self, actor: ActorId) -> Option<Location> {
        self.ground.place(self.world.host().position(actor)?)
    }

    fn name(&self, actor: Option<ActorId>) -> Option<ActorName> {
        self.names.get(&actor?).cloned()
    }

    fn actor(&self, actor: ActorId) -> Option<PlacedActor> {
        let (runtime, pack, board) = (self.world.runtime(), self.world.pack(), self.world.board());
        let kind = runtime.kind_of(actor).filter(|_| runtime.group_kind(actor).is_none())?;
        let stack = self.world.host().stack(actor);
        let inside = self.name(stack.and_then(|it| it.holder));
        let preferences = pack.task_types.iter().filter_map(|(task_type, id, _)| {
            let preference = board.preference(actor, task_type);
            (preference != 1.0).then(|| (id.to_owned(), Real::new(preference)))
        });
        let rounded = |it: Location| {
            Location::new(Real::hundredths(it.x).get(), Real::hundredths(it.y).get())
        };
        let weight = board.object_weight(actor);
        Some(PlacedActor {
            name: self.name(Some(actor))?,
            kind: pack.kind_id(kind).into(),
            at: self.place_of(actor).filter(|_| inside.is_none()),
            facing: self
                .world
                .facing(actor)
                .map(rounded)
                .filter(|&it| it != Location::new(1.0, 0.0) && runtime.is_unit(actor)),
            route: runtime
                .own_route(actor)
                .filter(|it| self.ground.map.routes.get(*it).is_some())
                .map(str::to_owned),
            team: self.name(runtime.group_of(actor, GroupKind::Team)),
            squad: self.name(runtime.group_of(actor, GroupKind::Squad)),
            tags: self.lasting_tags(actor),
            attributes: self.attributes(actor),
            preferences: preferences.collect(),
            weight: (weight != Board::DEFAULT_OBJECT_WEIGHT).then(|| Real::new(weight)),
            count: stack.map(|it| it.count).filter(|&count| count > 1),
            inside,
        })
    }

    fn group(&self, group: ActorId) -> PlacedGroup {
        let runtime = self.world.runtime();
        let is_squad = runtime.group_kind(group) == Some(GroupKind::Squad);
        PlacedGroup {
            name: self.name(Some(group)).unwrap_or_default(),
            kind: runtime.kind_of(group).map(|kind| self.world.pack().kind_id(kind).into()),
            leader: self.name(runtime.members(group).first().copied().filter(|_| is_squad)),
            tags: self.lasting_tags(group),
            attributes: self.attributes(group),
        }
    }

    fn lasting_tags(&self, actor: ActorId) -> Vec<Tag> {
        let tags =
            self.world.runtime().own_tags(actor).filter(|(_, time_left)| time_left.is_none());
        let tags = BTreeSet::from_iter(tags.map(|(tag, _)| tag));
        tags.into_iter().map(|tag| self.world.pack().tag_name(tag).into()).collect()
    }

    fn attributes(&self, actor: ActorId) -> Table<Real> {
        let (runtime, pack) = (self.world.runtime(), self.world.pack());
        let rules = runtime.kind_def(actor).map_or(&[][..], |kind| &kind.attribute_rules);
        let unruled =
            pack.attributes.iter().filter(|(it, ..)| rules.iter().all(|rule| rule.0 != *it));
        let own = unruled.filter_map(|(attribute, name, _)| {
            let paid = self.paid.get(&(actor, attribute)).unwrap_or(&0.0);
            let value = runtime.attribute(self.world.host(), actor, attribute) + paid;
            let is_own = value != pack.default_attribute(runtime.kind_of(actor), attribute);
            is_own.then(|| (name.to_owned(), Real::new(value)))
        });
        own.collect()
    }
}
