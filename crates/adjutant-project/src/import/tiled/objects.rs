//! Turning a Tiled map's objects into a scenario's actors.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use adjutant_core::model::{
    ActorName, KindId, Location, Map, PlacedActor, Real, pluralize, suggest,
};

use super::document::{Document, Object};
use super::landmarks::{LandmarkObject, landmark_of, to_map};
use super::properties::Property;
use super::raster::WorkBudget;
use crate::Project;
use crate::import::report::{excerpt, quoted};
use crate::import::{FileError, Report};

/// The cost of copying a property, in steps of the [`WorkBudget`].
const PROPERTY_STEPS: usize = 64;

/// An object whose class names an actor kind.
pub struct ActorObject {
    object_id: u32,
    name: String,
    kind: KindId,
    /// The position in Tiled's tiles, where whole coordinates are corners. `None` if bodiless.
    position: Option<Location>,
    /// The properties, keyed by their names in lower case.
    properties: BTreeMap<String, String>,
}

impl ActorObject {
    fn label(&self) -> String {
        let name = if self.name.is_empty() { &self.kind.0 } else { &self.name };
        format!("Object {}, {}", self.object_id, excerpt(name))
    }

    /// Reports that the object, or a part of it, is left out.
    fn skip(&self, report: &mut Report, what: String) {
        report.add_skipped(format!("{}: {what}.", self.label()));
    }
}

pub struct ActorObjects {
    pub objects: Vec<ActorObject>,
    /// The objects that are neither actors nor walls, and stand for routes and zones.
    pub landmarks: Vec<LandmarkObject>,
    kinds_by_class: HashMap<Rc<str>, Option<KindId>>,
}

impl ActorObjects {
    pub fn find(
        map: &Document<'_>,
        project: &Project,
        budget: &WorkBudget,
        report: &mut Report,
    ) -> Result<Self, FileError> {
        let mut actors =
            Self { objects: Vec::new(), landmarks: Vec::new(), kinds_by_class: HashMap::new() };
        let mut unknown = BTreeMap::<&str, usize>::new();
        let named =
            map.layers.iter().flat_map(|layer| layer.objects()).filter(|it| !it.name.is_empty());
        let names: HashMap<u32, &str> = named.map(|object| (object.id, &*object.name)).collect();
        for layer in &map.layers {
            let is_wall_layer = layer.is_marked_as_walls() || layer.is_named_as_walls();
            for object in layer.objects() {
                budget.spend(object.class.len() + object.name.len())?;
                let kind = actors.kinds_by_class.entry(Rc::clone(&object.class));
                let Some(kind) = kind.or_insert_with(|| kind_named(&object.class, project)).clone()
                else {
                    // A marked tile with a class may still be meant as an actor, so it is reported.
                    let is_wall = object.is_wall(is_wall_layer)
                        && (object.class.is_empty() || object.tile().is_none());
                    let outline = || map.projection.outlines(object, layer.offset).pop();
                    match landmark_of(object)
                        .filter(|_| !is_wall)
                        .and_then(|it| Some((it, outline()?)))
                    {
                        Some(((landmark, name), outline)) => {
                            budget.spend(outline.points.len())?;
                            actors.landmarks.push(LandmarkObject { landmark, name, outline });
                        }
                        None => *unknown.entry(&object.class).or_default() += usize::from(!is_wall),
                    }
                    continue;
                };
                budget.spend(object.properties.count() * PROPERTY_STEPS)?;
                let position = || map.projection.standing_point(object, layer.offset);
                let mut actor = ActorObject {
                    object_id: object.id,
                    name: object.name.to_string(),
                    position: (!project.kinds.flat()[&kind].bodiless).then(position),
                    kind,
                    properties: BTreeMap::new(),
                };
                for (name, value) in object.properties.merged() {
                    match text_of(name, value, &names) {
                        Ok(text) => {
                            budget.spend(name.len() + text.map_or(0, str::len))?;
                            actor.properties.extend(text.map(|it| (name.into(), it.into())));
                        }
                        Err(why) => actor.skip(report, format!("its {}, {why}", excerpt(name))),
                    }
                }
                actors.objects.push(actor);
            }
        }
        for entry in unknown.into_iter().filter(|&(_, count)| count > 0) {
            report_unknown_class(entry, project, report);
        }
        Ok(actors)
    }

    pub fn kind_of(&self, object: &Object) -> Option<&KindId> {
        self.kinds_by_class.get(&object.class)?.as_ref()
    }

    pub fn positions(&self) -> impl Iterator<Item = Location> {
        self.objects.iter().filter_map(|object| object.position)
    }
}

fn report_unknown_class((class, count): (&str, usize), project: &Project, report: &mut Report) {
    let objects = pluralize(count, "object");
    report.add_skipped(if class.is_empty() {
        format!("{objects} with no class. An actor's class is the id of its kind.")
    } else {
        let fix = suggest(class, project.kinds.keys().map(|id| &**id));
        format!("{objects} of the class {}, which is not an actor kind; {fix}", excerpt(class))
    });
    report.unknown_classes.extend((!class.is_empty()).then(|| (class.to_owned(), count)));
}

/// Returns a property's value, if it is set. A team, a squad or a route may be a link to an object,
/// which stands for that object's name in `names`.
fn text_of<'a>(
    name: &str,
    value: &'a Property,
    names: &HashMap<u32, &'a str>,
) -> Result<Option<&'a str>, String> {
    match value {
        Property::Text(text) => Ok(Some(text.trim())),
        Property::Link(0) => Ok(None),
        Property::Link(id) if ["team", "squad", "route"].contains(&name) => {
            let unnamed =
                || format!("since object {id}, which it links to, has no name or is gone");
            names.get(id).map(|&name| Some(name)).ok_or_else(unnamed)
        }
        Property::Link(id) => Err(format!("which is a link to object {id}")),
    }
}

/// Returns the only kind with this id, or else with this name of its own, ignoring case and spaces.
fn kind_named(class: &str, project: &Project) -> Option<KindId> {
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

/// `origin` is the Tiled tile that is 0, 0 in `map`. Actors that cannot stand there are skipped.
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
