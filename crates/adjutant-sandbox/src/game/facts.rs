//! The state of a game's host, as its recording has told it so far.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use adjutant_core::model::{Map, ZoneArea};
use adjutant_core::recording::entry::{ActorFact, PathBound, QuestionKey, WorldFact};
use adjutant_core::{ActorId, AttributeIndex, GroupKind, Location, Relation, Runtime, Stack};
use adjutant_nav::{Area, Navigator, SpatialHash, Tile, tile_of};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// How many actors keep their names after removal, so that records can still name them.
const MAX_REMOVED_NAMES: usize = 4096;
/// Open ground grows by this many tiles at once, so that the map seldom changes its scale.
const GROUND_MARGIN: i32 = 8;
/// The map is drawn in `f32`, which is too coarse beyond this many tiles from the origin.
const MAX_GROUND_REACH: i32 = 1 << 20;

#[derive(Clone, Default)]
pub struct HostFacts {
    actors: FxHashMap<ActorId, ActorFacts>,
    cells: SpatialHash<ActorId, Location>,
    names: FxHashMap<ActorId, Arc<str>>,
    removed: VecDeque<ActorId>,
    /// The actors that have moved since the navigator was last told.
    moved: Vec<ActorId>,
    pub world: WorldFacts,
    /// It has the map and the buildings, and moves nobody.
    pub navigator: Navigator,
    pub teams: BTreeSet<ActorId>,
    pub open_ground: Option<Area>,
}

#[derive(Clone, Default)]
pub struct ActorFacts {
    pub position: Option<Location>,
    /// It is about to be found elsewhere, and the game's searches did not find it meanwhile.
    is_unseen: bool,
    /// The facing as the runtime last read it.
    pub facing: Option<Location>,
    /// The latest facing, which may be rounded.
    pub heading: Option<Location>,
    attributes: SmallVec<[(AttributeIndex, f64); 4]>,
    pub stack: Option<Stack>,
    pub contents: Vec<ActorId>,
    pub is_disabled: bool,
    /// Whether it was there in an earlier frame, so that a new value is a change.
    pub is_established: bool,
}

#[derive(Clone, Default)]
pub struct WorldFacts {
    pub has_map: bool,
    pub routes: BTreeMap<String, Vec<Location>>,
    pub zones: BTreeMap<String, Vec<ZoneArea>>,
    pub implemented: BTreeSet<String>,
    pub worked_commands: BTreeSet<String>,
    pub relations: FxHashMap<(ActorId, ActorId), Relation>,
    pub openings: u64,
    pub path_bound: PathBound,
    /// The game's last answers about its own conditions and abilities.
    pub last_answers: FxHashMap<QuestionKey, bool>,
}

impl HostFacts {
    pub fn actor(&self, actor: ActorId) -> Option<&ActorFacts> {
        self.actors.get(&actor)
    }

    pub fn name(&self, actor: ActorId) -> &str {
        self.names.get(&actor).map_or("?", |name| name)
    }

    pub fn has_tiles(&self) -> bool {
        self.navigator.terrain().area().is_some()
    }

    pub fn stored_attribute(&self, actor: ActorId, attribute: AttributeIndex) -> Option<f64> {
        self.actor(actor)?.attributes.iter().find(|(it, _)| *it == attribute).map(|it| it.1)
    }

    pub fn store_attribute(&mut self, actor: ActorId, attribute: AttributeIndex, to: Option<f64>) {
        let attributes = &mut self.actors.entry(actor).or_default().attributes;
        attributes.retain(|(it, _)| *it != attribute);
        attributes.extend(to.map(|value| (attribute, value)));
    }

    /// Forgets all that a keyframe tells again.
    pub fn reset(&mut self) {
        (self.actors, self.cells, self.world, self.navigator) = Default::default();
    }

    pub fn hide(&mut self, actor: ActorId) {
        self.actors.entry(actor).and_modify(|it| it.is_unseen = true);
    }

    pub fn remove(&mut self, actor: ActorId) {
        self.set_position(actor, None);
        self.actors.remove(&actor);
        self.navigator.remove(actor);
        self.removed.push_back(actor);
    }

    pub fn learn_of_actor(&mut self, actor: ActorId, fact: ActorFact) {
        let known = self.actors.entry(actor).or_default();
        match fact {
            ActorFact::OnGround { x, y, .. } => self.set_position(actor, Some(Location::new(x, y))),
            ActorFact::Position { at, .. } => self.set_position(actor, at),
            ActorFact::Facing(facing) => (known.facing, known.heading) = (facing, facing),
            ActorFact::Heading([x, y]) => {
                known.heading = Location::new(x.into(), y.into()).normalized()
            }
            ActorFact::Attribute(attribute, value) => self.store_attribute(actor, attribute, value),
            ActorFact::Stack(stack) => known.stack = stack,
            ActorFact::Contents(contents) => known.contents = contents,
            ActorFact::Disabled(is_disabled) => known.is_disabled = is_disabled,
            ActorFact::Name(name) => _ = self.names.insert(actor, name.into()),
            ActorFact::RelationTo(target, None) => {
                _ = self.world.relations.remove(&(actor, target))
            }
            ActorFact::RelationTo(target, Some(relation)) => {
                self.world.relations.insert((actor, target), relation);
            }
        }
    }

    pub fn learn_of_world(&mut self, fact: WorldFact) {
        fn set_member(set: &mut BTreeSet<String>, id: String, is_member: bool) {
            _ = if is_member { set.insert(id) } else { set.remove(&id) };
        }
        fn set_parts<T>(table: &mut BTreeMap<String, T>, name: String, parts: Option<T>) {
            table.remove(&name);
            table.extend(parts.map(|parts| (name, parts)));
        }

        let world = &mut self.world;
        match fact {
            WorldFact::HasMap(has_map) => world.has_map = has_map,
            WorldFact::Tiles(text) => {
                let map: Option<Map> = text.and_then(|text| ron::from_str(&text).ok());
                self.navigator = Navigator::from_map(Arc::new(map.unwrap_or_default()));
                self.moved.extend(self.actors.keys());
            }
            WorldFact::Tile(changed) => {
                let tile = Tile::new(changed.x, changed.y);
                self.navigator.terrain_mut().set_symbol(tile, changed.symbol);
                self.navigator.set_cost(tile, changed.cost);
            }
            WorldFact::Route(name, points) => set_parts(&mut world.routes, name, points),
            WorldFact::Zone(name, areas) => set_parts(&mut world.zones, name, areas),
            WorldFact::Implements(id, is_so) => set_member(&mut world.implemented, id, is_so),
            WorldFact::DoesWorkOf(id, is_so) => set_member(&mut world.worked_commands, id, is_so),
            WorldFact::Openings(openings) => world.openings = openings,
            WorldFact::ShortestPath(bound) => world.path_bound = bound,
        }
    }

    /// Ends a frame: names the newcomers that the game has not, and updates the map.
    pub fn settle(&mut self, runtime: &Runtime) {
        for actor in runtime.actors() {
            if !std::mem::replace(&mut self.actors.entry(actor).or_default().is_established, true) {
                self.moved.push(actor);
                self.teams
                    .extend((runtime.group_kind(actor) == Some(GroupKind::Team)).then_some(actor));
                self.name_as(actor, || {
                    match (runtime.kind_def(actor), runtime.group_kind(actor)) {
                        (Some(kind), _) => kind.name.to_string(),
                        (None, Some(GroupKind::Team)) => "Team".to_owned(),
                        (None, Some(GroupKind::Squad)) => "Squad".to_owned(),
                        (None, None) => "Actor".to_owned(),
                    }
                });
            }
        }
        let has_tiles = self.has_tiles();
        for actor in self.moved.drain(..) {
            let at = self.actors.get(&actor).and_then(|it| it.position).filter(|it| it.is_finite());
            match at.zip(runtime.kind_of(actor)) {
                Some((at, kind)) if has_tiles => {
                    self.navigator.place(runtime.pack(), actor, kind, at)
                }
                Some((at, _)) => {
                    self.open_ground = Some(ground_with(self.open_ground, tile_of(at)))
                }
                None => self.navigator.remove(actor),
            }
        }
        for actor in self.removed.drain(..self.removed.len().saturating_sub(MAX_REMOVED_NAMES)) {
            self.names.remove(&actor);
        }
    }

    /// Gives an actor that the game has not named its kind's name and its id.
    pub fn name_as(&mut self, actor: ActorId, kind: impl FnOnce() -> String) {
        self.names.entry(actor).or_insert_with(|| format!("{} #{}", kind(), actor.0).into());
    }

    /// Returns the actors in an area, with their positions. Items are where their holders are.
    pub fn in_area(&self, area: Area) -> Box<dyn Iterator<Item = (ActorId, Location)> + '_> {
        let is_inside = move |&(_, at): &(ActorId, Location)| area.contains(tile_of(at));
        if self.cells.is_quicker(area, self.actors.len()) {
            return Box::new(self.cells.near(area).copied().filter(is_inside));
        }
        Box::new(
            self.actors.iter().filter_map(|(&id, it)| Some((id, it.position?))).filter(is_inside),
        )
    }

    /// Adds the actors that a search of the game would have found.
    pub fn find_in_radius(&self, center: Location, radius: f64, found: &mut Vec<ActorId>) {
        // The runtime measures again, and may round otherwise.
        let radius = radius + 1e-6;
        let corner = Location::new(radius, radius);
        let area = Area::from_corners(tile_of(center - corner), tile_of(center + corner));
        let near = self.in_area(area).filter(|(_, at)| at.distance(center) <= radius);
        found.extend(near.map(|it| it.0).filter(|it| !self.actors[it].is_unseen));
    }

    fn set_position(&mut self, actor: ActorId, at: Option<Location>) {
        let known = self.actors.entry(actor).or_default();
        let from = std::mem::replace(&mut known.position, at).map(tile_of);
        known.is_unseen = false;
        self.cells.relocate(actor, from, at.map(|at| (tile_of(at), at)));
        self.moved.push(actor);
    }
}

fn ground_with(ground: Option<Area>, tile: Tile) -> Area {
    let [x, y] = [tile.x, tile.y].map(|it| it.clamp(-MAX_GROUND_REACH, MAX_GROUND_REACH));
    let around = Area::from_corners(Tile::new(x, y), Tile::new(x, y));
    match ground {
        Some(ground) if ground.grown(-1).contains(Tile::new(x, y)) => ground,
        Some(ground) => ground.union(around.grown(GROUND_MARGIN)),
        None => around.grown(GROUND_MARGIN),
    }
}
