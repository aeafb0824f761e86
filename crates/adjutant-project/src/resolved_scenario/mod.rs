//! A scenario with its names resolved against a pack, ready to play.

mod expectations;
mod script;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use expectations::ResolvedExpectation;
pub use script::{ById, Input, placeholder_name};

use adjutant_core::model::{
    ActorName, AssetKind, Expr, Footprint, Hauling, Landmark, Location, Map, NameKind, Place,
    PlacedActor, PlacedGroup, Problem, Real, Scenario, SupplyScheme, Type, limits,
};
use adjutant_core::runtime::compile::{CompileOutput, Compiler, Scope};
use adjutant_core::runtime::program::Code;
use adjutant_core::runtime::program::KindDef;
use adjutant_core::runtime::{
    ActorId, AttributeIndex, GroupKind, KindIndex, OrderedMap, Pack, Stack, TagIndex,
    TaskTypeIndex, Tick, Ticks,
};

use super::Project;
use super::check::unknown_landmark;

/// A scenario whose names have become ids. Parts with errors are left out, so the rest can play.
#[derive(Debug, Default)]
pub struct ResolvedScenario {
    pub map: Arc<Map>,
    pub seed: u64,
    pub seed_offset: Ticks,
    pub supply: Option<SupplyScheme>,
    pub haul: Option<Hauling>,
    pub last_tick: Tick,
    pub ends_when: Option<Code>,
    pub measures: Vec<ResolvedMeasure>,
    /// The placed actors in their listed order, then the teams, then the squads.
    pub actors: Vec<ResolvedActor>,
    /// The inputs, sorted by tick and then in their written order.
    pub script: Vec<(Tick, Input)>,
    pub expectations: Vec<(Tick, ResolvedExpectation, Place)>,
    /// The actors that are created during play. The script uses a placeholder id for each.
    pub later_actors: Arc<[ActorName]>,
}

/// The columns that tell a comparison's runs apart, and that no measure can replace.
const RUN_COLUMNS: [&str; 8] =
    ["scenario", "setting", "value", "setting_2", "value_2", "seed", "seconds", "hash"];

#[derive(Debug)]
pub struct ResolvedMeasure {
    pub name: String,
    pub value: Code,
    /// A condition counts as 0 or 1, so its mean is a rate.
    pub is_condition: bool,
}

#[derive(Debug)]
pub struct ResolvedActor {
    pub id: ActorId,
    pub name: ActorName,
    pub kind: Option<KindIndex>,
    pub at: Option<Location>,
    /// A unit vector.
    pub facing: Option<Location>,
    pub route: Option<Arc<str>>,
    pub tags: Vec<TagIndex>,
    pub attributes: Vec<(AttributeIndex, f64)>,
    pub preferences: Vec<(TaskTypeIndex, f64)>,
    pub weight: Option<f64>,
    pub stack: Option<Stack>,
    /// The groups that it belongs to: its team, then its squad.
    pub member_of: Vec<ActorId>,
    /// The group's kind and leader, if this actor is a group.
    pub group: Option<(GroupKind, Option<ActorId>)>,
}

impl ResolvedScenario {
    pub fn new(project: &Project, id: &str, pack: &Pack) -> (Self, Vec<Problem>) {
        let Some(scenario) = project.scenarios.get(id) else { return Default::default() };
        let scenario = &*disambiguate_team_names(scenario);
        let place = Place::from(AssetKind::Scenario.with_id(id));
        let mut output = CompileOutput::default();
        let mut compiler = Compiler::new(pack, &mut output);
        let map = project.maps.get(&scenario.map);
        if map.is_none() {
            let problem = project.unknown_asset(place.field("map"), AssetKind::Map, &scenario.map);
            compiler.report(problem);
        }
        let (ids, groups) = assign_actor_ids(scenario, &place, &mut compiler);
        let scope = Scope { scenario_actors: Some(&ids), ..Scope::default() };
        let mut resolver = Resolver {
            compiler,
            pack,
            map: map.map(|map| &**map),
            item_counts: BTreeMap::new(),
            later_actors: &scenario.later,
            scope,
            last_tick: Tick(0),
        };
        resolver.last_tick = resolver.end_tick(scenario.seconds, &place.field("seconds"));

        let mut resolved = Self {
            map: map.cloned().unwrap_or_default(),
            seed: scenario.seed,
            seed_offset: Ticks(scenario.seed_offset.into()),
            supply: scenario.supply,
            haul: scenario.haul,
            later_actors: scenario.later.as_slice().into(),
            ..Self::default()
        };
        for (index, actor) in scenario.actors.iter().enumerate() {
            let place = place.field("actors").index(index);
            resolved.actors.extend(resolver.actor(actor, scenario, &place));
        }
        for (kind, group, place) in &groups {
            resolved.actors.extend(resolver.group(*kind, group, scenario, place));
        }
        for (index, (seconds, step)) in scenario.script.iter().enumerate() {
            let place = place.field("script").index(index);
            let tick = resolver.tick_at(*seconds, &place.index(0), Problem::warning);
            resolved.script.extend(resolver.input(step, &place.index(1)).map(|it| (tick, it)));
        }
        for (index, (seconds, expectation)) in scenario.expect.iter().enumerate() {
            let place = place.field("expect").index(index);
            let tick = resolver.tick_at(*seconds, &place.index(0), Problem::error);
            let expected = resolver.expectation(expectation, &place.index(1));
            resolved.expectations.extend(expected.map(|expected| (tick, expected, place)));
        }
        let compiler = &mut resolver.compiler;
        resolved.ends_when = (scenario.ends_when.as_ref())
            .map(|it| compiler.condition(it, scope, &place.field("ends_when")));
        for (name, expr) in scenario.measures.iter() {
            if RUN_COLUMNS.contains(&name.as_str()) {
                let message = format!("the table of runs has a column \"{name}\" of its own");
                compiler.error(
                    &place.field("measures").key(name),
                    message,
                    "give the measure another name",
                );
            }
            let stored = match expr {
                Expr::Blackboard(_, entry) => project.settings.blackboard.get(entry),
                _ => None,
            };
            let is_condition = stored.unwrap_or(expr).result_type() == Type::Bool;
            let wanted = if is_condition { Type::Bool } else { Type::Number };
            let value = compiler.expr(expr, wanted, scope, &place.field("measures").key(name));
            resolved.measures.push(ResolvedMeasure { name: name.clone(), value, is_condition });
        }
        resolved.script.sort_by_key(|(tick, _)| *tick);
        resolved.expectations.sort_by_key(|(tick, ..)| *tick);
        resolved.last_tick = resolver.last_tick;
        let unknown = |used| unknown_landmark(used, std::iter::once(&**map?));
        output.problems.extend(output.landmarks.iter().filter_map(unknown));
        (resolved, output.problems)
    }
}

/// Renames each undeclared team that has the same name as an actor. The actor keeps the name.
fn disambiguate_team_names(scenario: &Scenario) -> Cow<'_, Scenario> {
    let mut names: BTreeSet<&ActorName> = scenario.actors.iter().map(|actor| &actor.name).collect();
    for team in &scenario.teams {
        names.remove(&team.name);
    }
    let mut renamed = Cow::Borrowed(scenario);
    for (index, actor) in scenario.actors.iter().enumerate() {
        if let Some(team) = actor.team.as_ref().filter(|team| names.contains(team)) {
            renamed.to_mut().actors[index].team = Some(ActorName(format!("{team} team")));
        }
    }
    renamed
}

type ActorIdsByName = OrderedMap<ActorName, ActorId>;

/// Gives each actor and group an id, and creates the groups that only their members name.
fn assign_actor_ids(
    scenario: &Scenario,
    place: &Place,
    compiler: &mut Compiler<'_>,
) -> (ActorIdsByName, Vec<(GroupKind, PlacedGroup, Place)>) {
    let mut groups = Vec::new();
    for (kind, listed, field) in [
        (GroupKind::Team, &scenario.teams, "teams"),
        (GroupKind::Squad, &scenario.squads, "squads"),
    ] {
        let mut known: BTreeSet<&ActorName> = listed.iter().map(|group| &group.name).collect();
        for (index, group) in listed.iter().enumerate() {
            groups.push((kind, group.clone(), place.field(field).index(index)));
        }
        for (index, actor) in scenario.actors.iter().enumerate() {
            if let Some(name) = group_name(actor, kind).filter(|&name| known.insert(name)) {
                let group = PlacedGroup { name: name.clone(), ..PlacedGroup::default() };
                groups.push((kind, group, place.field("actors").index(index)));
            }
        }
    }

    let mut ids = ActorIdsByName::default();
    let actors =
        scenario.actors.iter().enumerate().map(|(i, a)| (&a.name, place.field("actors").index(i)));
    let group_names = groups.iter().map(|(_, group, place)| (&group.name, place.clone()));
    for (name, place) in actors.chain(group_names) {
        if ids.contains_key(name) {
            let message = format!("\"{name}\" names more than one actor, squad or team");
            compiler.error(&place.field("name"), message, "give each a name of its own");
        } else {
            ids.insert(name.clone(), ActorId(ids.len() as u64));
        }
    }
    if ids.len() > limits::ACTORS {
        let message = format!("there are more actors than the limit of {}", limits::ACTORS);
        compiler.error(&place.field("actors"), message, "remove some");
    }
    (ids, groups)
}

fn group_name(actor: &PlacedActor, kind: GroupKind) -> Option<&ActorName> {
    if kind == GroupKind::Team { actor.team.as_ref() } else { actor.squad.as_ref() }
}

struct Resolver<'a> {
    compiler: Compiler<'a>,
    pack: &'a Pack,
    map: Option<&'a Map>,
    /// The number of items that have been placed inside each actor.
    item_counts: BTreeMap<ActorId, u32>,
    later_actors: &'a [ActorName],
    scope: Scope<'a>,
    last_tick: Tick,
}

impl Resolver<'_> {
    fn end_tick(&mut self, seconds: Real, place: &Place) -> Tick {
        let seconds = self.compiler.not_negative(seconds, "the length", place);
        if seconds > limits::SCENARIO_SECONDS {
            let limit = limits::SCENARIO_SECONDS;
            let message = format!("the scenario is longer than the limit of {limit} seconds");
            self.compiler.error(place, message, "shorten it");
        }
        Tick(0) + self.pack.ticks(seconds.min(limits::SCENARIO_SECONDS))
    }

    fn tick_at(
        &mut self,
        seconds: Real,
        place: &Place,
        if_late: fn(Place, String, &'static str) -> Problem,
    ) -> Tick {
        let tick =
            Tick(0) + self.pack.ticks(self.compiler.not_negative(seconds, "the time", place));
        if tick > self.last_tick {
            let message = format!("{seconds} s is after the scenario's end");
            let fix = "use an earlier time, or raise `seconds`";
            self.compiler.report(if_late(place.clone(), message, fix));
        }
        tick
    }

    fn actor_id(&mut self, name: &ActorName, place: &Place) -> Option<ActorId> {
        self.compiler.actor(name, self.scope, place)
    }

    fn actor(
        &mut self,
        actor: &PlacedActor,
        scenario: &Scenario,
        place: &Place,
    ) -> Option<ResolvedActor> {
        let kind = self.compiler.kind_index(&actor.kind, &place.field("kind"));
        let def = kind.map(|kind| &self.pack.kinds[kind]);
        let stack = def.and_then(|def| self.stack(actor, def, scenario, place));
        let needs_place =
            def.is_some_and(|def| !def.is_bodiless) && stack.is_none_or(|it| it.holder.is_none());
        // An item with an invalid holder is already reported, and needs no position of its own.
        let is_left_out = actor.inside.is_some() && actor.at.is_none();
        let is_placed = !needs_place
            || !is_left_out
                && def.is_some_and(|it| self.check_position(actor, it, &place.field("at")));
        let preferences = actor.preferences.iter().filter_map(|(task, &preference)| {
            let place = place.field("preferences").key(task);
            let preference = self.compiler.not_negative(preference, "the preference", &place);
            Some((self.compiler.task_type_index(task, &place)?, preference))
        });
        let preferences = preferences.collect();
        let weight = actor.weight.and_then(|it| self.object_weight(it, &place.field("weight")));
        let facing = actor.facing.and_then(|facing| facing.flat().normalized());
        if actor.facing.is_some() && facing.is_none() {
            let fix = "use one such as (1, 0) for the right, or (0, 1) for down";
            self.compiler.error(&place.field("facing"), "this is no direction", fix);
        }
        let route = (actor.route.as_ref())
            .map(|name| self.compiler.use_landmark(Landmark::Route, name, &place.field("route")));
        let groups = [&actor.team, &actor.squad].into_iter().flatten();
        Some(ResolvedActor {
            tags: self.compiler.tags(&actor.tags, &place.field("tags")),
            attributes: self.compiler.attributes(&actor.attributes, &place.field("attributes")),
            member_of: groups.filter_map(|group| self.actor_id(group, place)).collect(),
            id: self.actor_id(&actor.name, place).filter(|_| is_placed)?,
            name: actor.name.clone(),
            kind: Some(kind?),
            at: actor.at.filter(|_| needs_place),
            facing,
            route,
            preferences,
            weight,
            stack,
            group: None,
        })
    }

    fn check_position(&mut self, actor: &PlacedActor, def: &KindDef, place: &Place) -> bool {
        let (name, fix) = (&actor.name, "put it on an open tile of the map");
        let why = match (actor.at, self.map) {
            (None, _) => "has no place".to_owned(),
            (Some(at), Some(map)) => match map.tile_at(at) {
                None => format!("is off the map, at {at}"),
                Some(_) if map.tile_at(at + def.footprint.diagonal()).is_none() => {
                    format!("reaches off the map with its footprint, from {at}")
                }
                Some(symbol) if !map.is_wall(symbol) || def.footprint != Footprint::ONE_TILE => {
                    let Footprint(width, height) = def.footprint;
                    let offsets = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
                    let mut tiles = offsets.map(|(x, y)| at + Location::new(x.into(), y.into()));
                    if let Some(wall) =
                        tiles.find(|&it| map.tile_at(it).is_some_and(|it| map.is_wall(it)))
                    {
                        let message = format!("\"{name}\" overlaps a wall, at {wall}");
                        let fix = "put its whole footprint on open tiles";
                        self.compiler.report(Problem::warning(place.clone(), message, fix));
                    }
                    return true;
                }
                Some(_) if def.default_command.is_some() => format!("is inside a wall, at {at}"),
                // An object there can still be worked on from beside it, and ore belongs there.
                Some(symbol) => {
                    let own = map.terrain_of(symbol).and_then(|terrain| terrain.kind.as_ref());
                    if !def.blocks && own != Some(&actor.kind) {
                        let message = format!("\"{name}\" is inside a wall, at {at}");
                        let fix = "put it on an open tile, or have its kind block its tile";
                        self.compiler.report(Problem::warning(place.clone(), message, fix));
                    }
                    return true;
                }
            },
            (Some(_), None) => return true,
        };
        self.compiler.error(place, format!("\"{name}\" {why}"), fix);
        false
    }

    fn stack(
        &mut self,
        actor: &PlacedActor,
        def: &KindDef,
        scenario: &Scenario,
        place: &Place,
    ) -> Option<Stack> {
        let Some(max_count) = def.stack_limit else {
            if actor.count.is_some() || actor.inside.is_some() {
                let field = if actor.count.is_some() { "count" } else { "inside" };
                let message = format!("\"{}\" is not an item", actor.name);
                let fix = "remove this, or give its kind a `stack`";
                self.compiler.error(&place.field(field), message, fix);
            }
            return None;
        };
        let count = actor.count.unwrap_or(1);
        let count = self.compiler.at_least_one(count, "the count", &place.field("count"));
        if count > max_count {
            let message = format!("a stack of this kind holds {max_count}, not {count}");
            self.compiler.error(&place.field("count"), message, "place several stacks");
        }
        let holder = actor.inside.as_ref().and_then(|name| {
            let holder = self.actor_id(name, &place.field("inside"))?;
            let placed =
                scenario.actors.get(holder.0 as usize).filter(|placed| placed.name == *name);
            let def = placed.and_then(|it| Some(&self.pack.kinds[self.pack.kind(&it.kind)?]));
            let store = def.filter(|def| def.stack_limit.is_none() && !def.is_bodiless);
            let capacity = store.map_or(0, KindDef::capacity);
            let held = self.item_counts.entry(holder).or_default();
            *held = held.saturating_add(count);
            if *held > capacity {
                let message = format!("\"{name}\" has no room for \"{}\"", actor.name);
                let fix = "put it in a store with room, or on the ground";
                self.compiler.error(&place.field("inside"), message, fix);
                return None;
            }
            Some(holder)
        });
        Some(Stack::new(count, holder))
    }

    fn object_weight(&mut self, weight: Real, place: &Place) -> Option<f64> {
        if weight <= Real::ZERO {
            self.compiler.error(place, "an object's weight must be above zero", "use 1 to 9");
        }
        (weight > Real::ZERO).then_some(weight.get())
    }

    fn group(
        &mut self,
        kind: GroupKind,
        group: &PlacedGroup,
        scenario: &Scenario,
        place: &Place,
    ) -> Option<ResolvedActor> {
        let leader = group.leader.as_ref().and_then(|leader| {
            let is_member = |actor: &&PlacedActor| group_name(actor, kind) == Some(&group.name);
            let members = || scenario.actors.iter().filter(is_member).map(|member| &*member.name);
            // An actor's id is its index in the list, unless names are repeated.
            let id = self.scope.scenario_actors.and_then(|ids| ids.get(leader));
            let placed = id.and_then(|id| scenario.actors.get(id.0 as usize)).filter(is_member);
            if placed.is_none_or(|it| it.name != *leader) && members().all(|it| it != &**leader) {
                let (place, what) = (place.field("leader"), NameKind::Other("member"));
                self.compiler.report(Problem::unknown(place, what, leader, members()));
                return None;
            }
            self.actor_id(leader, place)
        });
        let id = self.actor_id(&group.name, place)?;
        let kind_place = place.field("kind");
        Some(ResolvedActor {
            id,
            name: group.name.clone(),
            kind: group.kind.as_ref().and_then(|id| self.compiler.kind_index(id, &kind_place)),
            at: None,
            facing: None,
            route: None,
            tags: self.compiler.tags(&group.tags, &place.field("tags")),
            attributes: self.compiler.attributes(&group.attributes, &place.field("attributes")),
            preferences: Vec::new(),
            weight: None,
            stack: None,
            member_of: Vec::new(),
            group: Some((kind, leader)),
        })
    }
}
