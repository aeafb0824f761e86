//! A scenario with its names resolved against a pack, ready to play.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::Project;
use crate::model::{
    ActorName, AssetKind, Expectation, Expr, GROUND, Location, Map, Place, PlacedActor,
    PlacedGroup, Problem, Real, Scenario, ScriptStep, Type, limits,
};
use crate::runtime::compile::{Compiler, Findings, Scope};
use crate::runtime::program::Code;
use crate::runtime::{
    ActorId, AttributeIndex, CommandIndex, GroupKind, KindIndex, Named, OrderedMap, Pack, TagIndex,
    TaskTypeIndex, Tick, Ticks, Way, Whom,
};

/// What had a problem is left out, so that the rest can play.
#[derive(Debug, Default)]
pub struct Stage {
    pub map: Arc<Map>,
    pub seed: u64,
    pub last_tick: Tick,
    /// Placed actors as listed, then teams, then squads.
    pub actors: Vec<StagedActor>,
    /// By tick, then as written.
    pub script: Vec<(Tick, Cue)>,
    pub expectations: Vec<(Tick, Expected, Place)>,
}

#[derive(Debug)]
pub struct StagedActor {
    pub id: ActorId,
    pub name: ActorName,
    pub kind: Option<KindIndex>,
    pub at: Option<Location>,
    pub tags: Vec<TagIndex>,
    pub attributes: Vec<(AttributeIndex, f64)>,
    pub preferences: Vec<(TaskTypeIndex, f64)>,
    pub weight: Option<f64>,
    /// Its team, then its squad.
    pub joins: Vec<ActorId>,
    /// What kind of group it is, if it is one, and its leader.
    pub group: Option<(GroupKind, Option<ActorId>)>,
}

#[derive(Debug)]
pub enum Cue {
    Give(ActorId, StagedOrder),
    Cancel(ActorId),
    ClearQueue(ActorId),
    AddTag(ActorId, TagIndex, Option<Ticks>),
    RemoveTag(ActorId, TagIndex),
    SetAttribute(ActorId, AttributeIndex, f64),
    SendEvent(ActorId, TagIndex, f64),
    Remove(ActorId),
    Post(TaskTypeIndex, ActorId),
}

#[derive(Debug)]
pub struct StagedOrder {
    pub way: Way,
    pub whom: Whom,
    pub command: CommandIndex,
    pub target: Code,
    pub issuer: Option<ActorId>,
    pub arguments: Named<Code>,
}

#[derive(Debug)]
pub enum Expected {
    Orders { unit: ActorId, current: CommandIndex, queue: Vec<CommandIndex> },
    Holds(Code),
    Working { unit: ActorId, task_type: TaskTypeIndex, object: ActorId },
    Said { actor: ActorId, words: String },
}

impl Stage {
    pub fn new(project: &Project, id: &str, pack: &Pack) -> (Self, Vec<Problem>) {
        let Some(scenario) = project.scenarios.get(id) else { return Default::default() };
        let scenario = &*with_teams_told_apart(scenario);
        let place = Place::from(AssetKind::Scenario.with_id(id));
        let mut found = Findings::default();
        let mut compiler = Compiler::new(pack, &mut found);
        let map = project.maps.get(&scenario.map);
        if map.is_none() {
            let known = project.ids(AssetKind::Map);
            compiler.report(Problem::unknown(place.field("map"), "map", &scenario.map, known));
        }
        let (cast, groups) = cast(scenario, &place, &mut compiler);
        let scope = Scope { cast: Some(&cast), ..Scope::default() };
        let mut stager = Stager { compiler, pack, scope, last_tick: Tick(0) };
        stager.last_tick = stager.length(scenario.seconds, &place.field("seconds"));

        let mut stage =
            Self { map: map.cloned().unwrap_or_default(), seed: scenario.seed, ..Self::default() };
        for (index, actor) in scenario.actors.iter().enumerate() {
            stage.actors.extend(stager.actor(actor, map, &place.field("actors").index(index)));
        }
        for (kind, group, place) in &groups {
            stage.actors.extend(stager.group(*kind, group, scenario, place));
        }
        for (index, (seconds, step)) in scenario.script.iter().enumerate() {
            let place = place.field("script").index(index);
            let tick = stager.time(*seconds, &place.index(0), Problem::warning);
            stage.script.extend(stager.cue(step, &place.index(1)).map(|cue| (tick, cue)));
        }
        for (index, (seconds, expectation)) in scenario.expect.iter().enumerate() {
            let place = place.field("expect").index(index);
            let tick = stager.time(*seconds, &place.index(0), Problem::error);
            let expected = stager.expected(expectation, &place.index(1));
            stage.expectations.extend(expected.map(|expected| (tick, expected, place)));
        }
        stage.script.sort_by_key(|(tick, _)| *tick);
        stage.expectations.sort_by_key(|(tick, ..)| *tick);
        stage.last_tick = stager.last_tick;
        (stage, found.problems)
    }
}

/// A team that only its members name may share its name with an actor, which then keeps it.
fn with_teams_told_apart(scenario: &Scenario) -> Cow<'_, Scenario> {
    let mut names: BTreeSet<&ActorName> = scenario.actors.iter().map(|actor| &actor.name).collect();
    scenario.teams.iter().for_each(|team| _ = names.remove(&team.name));
    let mut told_apart = Cow::Borrowed(scenario);
    for (index, actor) in scenario.actors.iter().enumerate() {
        if let Some(team) = actor.team.as_ref().filter(|team| names.contains(team)) {
            told_apart.to_mut().actors[index].team = Some(ActorName(format!("{team} team")));
        }
    }
    told_apart
}

type Cast = OrderedMap<ActorName, ActorId>;

/// Gives each actor and group an id. A group that is only named by its members is made too.
fn cast(
    scenario: &Scenario,
    place: &Place,
    compiler: &mut Compiler<'_>,
) -> (Cast, Vec<(GroupKind, PlacedGroup, Place)>) {
    let mut groups = Vec::new();
    for (kind, listed, field) in [
        (GroupKind::Team, &scenario.teams, "teams"),
        (GroupKind::Squad, &scenario.squads, "squads"),
    ] {
        let mut known: BTreeSet<&ActorName> = listed.iter().map(|group| &group.name).collect();
        groups.extend(
            listed.iter().enumerate().map(|(i, g)| (kind, g.clone(), place.field(field).index(i))),
        );
        for (index, actor) in scenario.actors.iter().enumerate() {
            if let Some(name) = group_name(actor, kind).filter(|&name| known.insert(name)) {
                let group = PlacedGroup { name: name.clone(), ..PlacedGroup::default() };
                groups.push((kind, group, place.field("actors").index(index)));
            }
        }
    }

    let mut cast = Cast::default();
    let actors =
        scenario.actors.iter().enumerate().map(|(i, a)| (&a.name, place.field("actors").index(i)));
    for (name, place) in
        actors.chain(groups.iter().map(|(_, group, place)| (&group.name, place.clone())))
    {
        if cast.contains_key(name) {
            let message = format!("\"{name}\" names more than one actor, squad or team");
            compiler.error(&place.field("name"), message, "give each a name of its own");
        } else {
            cast.insert(name.clone(), ActorId(cast.len() as u64));
        }
    }
    if cast.len() > limits::ACTORS {
        let message = format!("there are more actors than the limit of {}", limits::ACTORS);
        compiler.error(&place.field("actors"), message, "remove some");
    }
    (cast, groups)
}

fn group_name(actor: &PlacedActor, kind: GroupKind) -> Option<&ActorName> {
    if kind == GroupKind::Team { actor.team.as_ref() } else { actor.squad.as_ref() }
}

struct Stager<'a> {
    compiler: Compiler<'a>,
    pack: &'a Pack,
    scope: Scope<'a>,
    last_tick: Tick,
}

impl Stager<'_> {
    fn length(&mut self, seconds: Real, place: &Place) -> Tick {
        let seconds = self.compiler.not_negative(seconds, "the length", place);
        if seconds > limits::SCENARIO_SECONDS {
            let message = format!(
                "the scenario is longer than the limit of {} seconds",
                limits::SCENARIO_SECONDS
            );
            self.compiler.error(place, message, "shorten it");
        }
        Tick(0) + self.pack.ticks(seconds.min(limits::SCENARIO_SECONDS))
    }

    fn time(
        &mut self,
        seconds: Real,
        place: &Place,
        if_late: fn(Place, String, &'static str) -> Problem,
    ) -> Tick {
        let tick =
            Tick(0) + self.pack.ticks(self.compiler.not_negative(seconds, "the time", place));
        if tick > self.last_tick {
            let message = format!("{seconds} s is after the scenario's end");
            self.compiler.report(if_late(
                place.clone(),
                message,
                "use an earlier time, or raise `seconds`",
            ));
        }
        tick
    }

    fn id(&mut self, name: &ActorName, place: &Place) -> Option<ActorId> {
        self.compiler.actor(name, self.scope, place)
    }

    fn actor(
        &mut self,
        actor: &PlacedActor,
        map: Option<&Arc<Map>>,
        place: &Place,
    ) -> Option<StagedActor> {
        let kind = self.compiler.kind_index(&actor.kind, &place.field("kind"));
        let is_bodiless = kind.is_some_and(|kind| self.pack.kinds[kind].is_bodiless);
        let at = actor.at.filter(|_| !is_bodiless);
        // An object may lie in a wall, as ore does, and is worked on from beside it.
        let is_unit = kind.is_some_and(|kind| self.pack.kinds[kind].default_command.is_some());
        let fault = match (at, map) {
            (None, _) if !is_bodiless && kind.is_some() => Some("has no place".to_owned()),
            (Some(at), Some(map)) => match map.tile_at(at) {
                None => Some(format!("is off the map, at {at}")),
                Some(tile) => {
                    (is_unit && tile != GROUND).then(|| format!("is inside a wall, at {at}"))
                }
            },
            _ => None,
        };
        if let Some(fault) = &fault {
            let message = format!("\"{}\" {fault}", actor.name);
            self.compiler.error(
                &place.field("at"),
                message,
                "put it on an open tile, with `at: (x, y)`",
            );
        }
        let preferences = actor.preferences.iter().filter_map(|(task, &preference)| {
            let place = place.field("preferences").key(task);
            let preference = self.compiler.not_negative(preference, "the preference", &place);
            Some((self.compiler.task_type_index(task, &place)?, preference))
        });
        let preferences = preferences.collect();
        if actor.weight.is_some_and(|weight| weight.get() <= 0.0) {
            self.compiler.error(
                &place.field("weight"),
                "an object's weight must be above zero",
                "use 1 to 9",
            );
        }
        let groups = [&actor.team, &actor.squad].into_iter().flatten();
        Some(StagedActor {
            tags: self.compiler.tags(&actor.tags, &place.field("tags")),
            attributes: self.compiler.attributes(&actor.attributes, &place.field("attributes")),
            joins: groups.filter_map(|group| self.id(group, place)).collect(),
            id: self.id(&actor.name, place).filter(|_| fault.is_none())?,
            name: actor.name.clone(),
            kind: Some(kind?),
            at,
            preferences,
            weight: actor.weight.map(Real::get),
            group: None,
        })
    }

    fn group(
        &mut self,
        kind: GroupKind,
        group: &PlacedGroup,
        scenario: &Scenario,
        place: &Place,
    ) -> Option<StagedActor> {
        let leader = group.leader.as_ref().and_then(|leader| {
            let members =
                scenario.actors.iter().filter(|actor| group_name(actor, kind) == Some(&group.name));
            let members: Vec<&str> = members.map(|member| &*member.name).collect();
            if !members.contains(&&**leader) {
                self.compiler.report(Problem::unknown(
                    place.field("leader"),
                    "member",
                    leader,
                    members,
                ));
                return None;
            }
            self.id(leader, place)
        });
        Some(StagedActor {
            id: self.id(&group.name, place)?,
            name: group.name.clone(),
            kind: group
                .kind
                .as_ref()
                .and_then(|id| self.compiler.kind_index(id, &place.field("kind"))),
            at: None,
            tags: self.compiler.tags(&group.tags, &place.field("tags")),
            attributes: self.compiler.attributes(&group.attributes, &place.field("attributes")),
            preferences: Vec::new(),
            weight: None,
            joins: Vec::new(),
            group: Some((kind, leader)),
        })
    }

    fn cue(&mut self, step: &ScriptStep, place: &Place) -> Option<Cue> {
        use ScriptStep::*;
        let (field, name) = step.subject();
        let subject = self.id(name, &place.field(field));
        Some(match step {
            Issue { command, target, issuer, arguments, only_best, .. }
            | Append { command, target, issuer, arguments, only_best, .. }
            | InsertFront { command, target, issuer, arguments, only_best, .. } => {
                let target = target.as_ref().unwrap_or(&Expr::Nobody);
                let order = StagedOrder {
                    way: match step {
                        Issue { .. } => Way::Issue,
                        Append { .. } => Way::Append,
                        _ => Way::InsertFront,
                    },
                    whom: if *only_best { Whom::MostSuitable } else { Whom::All },
                    target: self.compiler.expr(
                        target,
                        Type::Target,
                        self.scope,
                        &place.field("target"),
                    ),
                    issuer: issuer
                        .as_ref()
                        .and_then(|issuer| self.id(issuer, &place.field("issuer"))),
                    arguments: self.compiler.order_arguments(
                        command,
                        arguments,
                        self.scope,
                        &place.field("arguments"),
                    ),
                    command: self.compiler.command_index(command, &place.field("command"))?,
                };
                Cue::Give(subject?, order)
            }
            Cancel { .. } => Cue::Cancel(subject?),
            ClearQueue { .. } => Cue::ClearQueue(subject?),
            AddTag { tag, seconds, .. } => {
                let span = seconds
                    .map(|s| self.compiler.not_negative(s, "the time", &place.field("seconds")));
                let tag = self.compiler.tag(tag, &place.field("tag"))?;
                Cue::AddTag(subject?, tag, span.map(|seconds| self.pack.ticks(seconds)))
            }
            RemoveTag { tag, .. } => {
                Cue::RemoveTag(subject?, self.compiler.tag(tag, &place.field("tag"))?)
            }
            SetAttribute { attribute, to, .. } => Cue::SetAttribute(
                subject?,
                self.compiler.attribute(attribute, &place.field("attribute"))?,
                to.get(),
            ),
            SendEvent { event, magnitude, .. } => Cue::SendEvent(
                subject?,
                self.compiler.tag(event, &place.field("event"))?,
                magnitude.get(),
            ),
            Remove { .. } => Cue::Remove(subject?),
            Post { task, .. } => {
                Cue::Post(self.compiler.task_type_index(task, &place.field("task"))?, subject?)
            }
        })
    }

    fn expected(&mut self, expectation: &Expectation, place: &Place) -> Option<Expected> {
        Some(match expectation {
            Expectation::Orders { unit, current, queue } => {
                let unit = self.id(unit, &place.field("unit"));
                let queue = queue.iter().enumerate().map(|(index, command)| {
                    self.compiler.command_index(command, &place.field("queue").index(index))
                });
                let queue = queue.collect::<Option<_>>();
                let current = self.compiler.command_index(current, &place.field("current"))?;
                Expected::Orders { unit: unit?, current, queue: queue? }
            }
            Expectation::Holds(condition) => {
                Expected::Holds(self.compiler.condition(condition, self.scope, &place.index(0)))
            }
            Expectation::Working { unit, task, object } => Expected::Working {
                unit: self.id(unit, &place.field("unit"))?,
                task_type: self.compiler.task_type_index(task, &place.field("task"))?,
                object: self.id(object, &place.field("object"))?,
            },
            Expectation::Said { actor, words } => Expected::Said {
                actor: self.id(actor, &place.field("actor"))?,
                words: words.clone(),
            },
        })
    }
}
