//! Turning the objects of another tool's map into a scenario's actors.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use adjutant_core::model::{
    ActorName, KindId, Location, Map, PlacedActor, Real, pluralize, suggest,
};

use super::Report;
use super::report::{excerpt, quoted};
use crate::Project;

/// An object whose class names an actor kind.
pub struct ActorObject {
    /// Where it is in the file, such as "Object 12".
    pub origin: String,
    pub name: String,
    pub kind: KindId,
    /// The position in the other tool's tiles, where whole coordinates are corners. `None` if bodiless.
    pub position: Option<Location>,
    /// The properties, keyed by their names in lower case.
    pub properties: BTreeMap<String, String>,
}

impl ActorObject {
    fn label(&self) -> String {
        let name = if self.name.is_empty() { &self.kind.0 } else { &self.name };
        format!("{}, {}", self.origin, excerpt(name))
    }

    /// Reports that the object, or a part of it, is left out.
    pub fn skip(&self, report: &mut Report, what: String) {
        report.add_skipped(format!("{}: {what}.", self.label()));
    }
}

/// Converts a point from another tool's tiles, where whole coordinates are corners and not centers.
pub fn to_map(at: Location, origin: Location) -> Location {
    let rounded = |it: f64| ((it - 0.5) * 1000.0).round() / 1000.0 + 0.0;
    Location::new(rounded(at.x - origin.x), rounded(at.y - origin.y))
}

pub fn report_unknown_class((class, count): (&str, usize), project: &Project, report: &mut Report) {
    let objects = pluralize(count, "object");
    report.add_skipped(if class.is_empty() {
        format!("{objects} with no class. An actor's class is the id of its kind.")
    } else {
        let fix = suggest(class, project.kinds.keys().map(|id| &**id));
        format!("{objects} of the class {}, which is not an actor kind; {fix}", excerpt(class))
    });
    report.unknown_classes.extend((!class.is_empty()).then(|| (class.to_owned(), count)));
}

/// Returns the only kind with this id, or else with this name of its own, ignoring case and spaces.
pub fn kind_named(class: &str, project: &Project) -> Option<KindId> {
    let plain = |name: &str| name.to_lowercase().replace([' ', '_', '-'], "");
    let (wanted, kinds) = (Some(plain(class)).filter(|it| !it.is_empty())?, project.kinds.flat());
    let own_name = |id: &KindId| project.kinds[id].name.as_deref().map(plain);
    let tests: [&dyn Fn(&KindId) -> bool; 3] =
        [&|id| **id == *class, &|id| plain(id) == wanted, &|id| {
            own_name(id).as_ref() == Some(&wanted)
        }];
    tests.into_iter().find_map(|test| {
        match kinds.keys().filter(|id| test(id)).collect::<Vec<_>>()[..] {
            [only] => Some(only.clone()),
            _ => None,
        }
    })
}

/// `origin` is the other tool's tile that is 0, 0 in `map`. Actors that cannot stand there are skipped.
pub fn place_actors(
    objects: Vec<ActorObject>,
    origin: Location,
    map: &Map,
    project: &Project,
    report: &mut Report,
) -> Vec<PlacedActor> {
    let (mut placed, mut unused) = (Vec::new(), BTreeSet::new());
    for object in objects {
        let at = object.position.map(|at| to_map(at, origin));
        let is_unit = project.kinds.flat()[&object.kind].default_command.is_some();
        let why_not = at.and_then(|at| match map.tile_at(at) {
            None => Some(format!("it is off the map, at {at}")),
            Some(tile) => {
                (is_unit && map.is_wall(tile)).then(|| format!("it is inside a wall, at {at}"))
            }
        });
        if let Some(why) = why_not {
            object.skip(report, why);
            continue;
        }
        let mut actor = PlacedActor { kind: object.kind.clone(), at, ..PlacedActor::default() };
        for (name, value) in &object.properties {
            if name == "route" && map.routes.contains_key(value) {
                actor.route = Some(value.clone());
                continue;
            } else if name == "route" && !value.is_empty() {
                object.skip(
                    report,
                    format!("its route {}, since no line has that name", excerpt(value)),
                );
                continue;
            }
            match set_property(&mut actor, name, value, project) {
                Some(true) => {}
                Some(false) => {
                    let what = format!("its {name} of {}", excerpt(value));
                    object.skip(report, format!("{what}, which is not a number that it can have"));
                }
                None => _ = unused.insert(name.clone()),
            }
        }
        placed.push((object, actor));
    }
    if !unused.is_empty() {
        let unused = quoted(&Vec::from_iter(unused));
        report.add_skipped(format!(
            "Properties other than team, squad, route, count and attributes: {unused}."
        ));
    }
    assign_names(placed, report)
}

/// Returns whether the value is valid, or `None` if the property means nothing to an actor.
fn set_property(
    actor: &mut PlacedActor,
    name: &str,
    value: &str,
    project: &Project,
) -> Option<bool> {
    let group = (!value.is_empty()).then(|| value.into());
    match (name, project.kinds.flat()[&actor.kind].stack) {
        ("team", _) => actor.team = group,
        ("squad", _) => actor.squad = group,
        ("count", Some(most)) => {
            actor.count = value.parse().ok().filter(|count| (1..=most).contains(count));
            return Some(actor.count.is_some());
        }
        _ => {
            let name = project.settings.attributes.names().find(|it| it.to_lowercase() == name)?;
            let number = value.parse().ok().filter(|number: &f64| number.is_finite());
            actor.attributes.extend(number.map(|number| (name.to_owned(), Real::new(number))));
            return Some(number.is_some());
        }
    }
    Some(true)
}

/// Objects keep their names where they can. The others are numbered.
fn assign_names(
    mut placed: Vec<(ActorObject, PlacedActor)>,
    report: &mut Report,
) -> Vec<PlacedActor> {
    let mut taken: HashSet<ActorName> =
        placed.iter().filter_map(|(_, it)| it.squad.clone()).collect();
    for (object, actor) in placed.iter_mut().filter(|(object, _)| !object.name.is_empty()) {
        if taken.insert(object.name.as_str().into()) {
            actor.name = object.name.as_str().into();
        }
    }
    let mut counts = HashMap::<&str, usize>::new();
    for (object, actor) in placed.iter_mut().filter(|(_, actor)| actor.name.is_empty()) {
        let stem = if object.name.is_empty() { &object.kind.0 } else { &object.name };
        let count = counts.entry(stem).or_insert(usize::from(!object.name.is_empty()));
        while actor.name.is_empty() || !taken.insert(actor.name.clone()) {
            *count += 1;
            actor.name = ActorName(format!("{stem} {count}"));
        }
        if !object.name.is_empty() {
            let name = excerpt(&actor.name);
            report.note(format!("{}: its name is taken, so it is {name}.", object.label()));
        }
    }
    placed.into_iter().map(|(_, actor)| actor).collect()
}
