//! Finding which of a Tiled map's objects are actors, routes and zones.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use adjutant_core::model::{KindId, Location};

use super::document::{Document, Object};
use super::landmarks::{LandmarkObject, landmark_of};
use super::properties::Property;
use super::raster::WorkBudget;
use crate::Project;
use crate::import::actors::{ActorObject, kind_named, report_unknown_class};
use crate::import::report::excerpt;
use crate::import::{FileError, Report};

/// The cost of copying a property, in steps of the [`WorkBudget`].
const PROPERTY_STEPS: usize = 64;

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
                    origin: format!("Object {}", object.id),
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
