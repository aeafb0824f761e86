//! The world's actors: where each is, and what it holds.

use adjutant_core::model::Location;
use adjutant_core::runtime::prefetch::prefetch_some;
use adjutant_core::runtime::validate::{InvalidState, ensure};
use adjutant_core::runtime::{ActorId, ActorMap, AttributeIndex, KindIndex, OrderedMap, Stack};
use adjutant_nav::{Area, SpatialHash, Tile, tile_of};
use serde::{Deserialize, Deserializer, Serialize};
use smallvec::SmallVec;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Bodies {
    all: ActorMap<Body>,
    /// A spatial hash of the actors that have a position of their own.
    #[serde(skip)]
    cells: SpatialHash<ActorId, CellEntry>,
    /// A compact copy of their positions, which are read more often than anything else.
    #[serde(skip)]
    positions: ActorMap<Location>,
}

/// What a cell knows of a body. It has no position, so a step within a cell leaves the cell alone.
#[derive(Clone, Copy, Debug)]
struct CellEntry {
    has_contents: bool,
}

/// It is saved in this form, so the names of its fields stay.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Body {
    pub kind: Option<KindIndex>,
    /// The position. A bodiless actor has none, and neither has a stack that is held.
    pub at: Option<Location>,
    pub facing: Option<Location>,
    pub role: Role,
    #[serde(serialize_with = "<[_]>::serialize", deserialize_with = "read_attributes")]
    pub attributes: Attributes,
    pub stack: Option<Stack>,
    contents: Vec<ActorId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    #[default]
    Normal,
    /// The actor represents a tile, so that the tile can be the object of a task.
    TileProxy,
    /// The actor is about to be replaced, and takes up no room.
    Cleared,
}

type Attributes = SmallVec<[(AttributeIndex, f64); 4]>;

fn read_attributes<'de, D: Deserializer<'de>>(from: D) -> Result<Attributes, D::Error> {
    Vec::deserialize(from).map(SmallVec::from_vec)
}

impl Body {
    pub fn validate(
        &self,
        id: ActorId,
        all: &OrderedMap<ActorId, Self>,
    ) -> Result<(), InvalidState> {
        let is_finite = self.at.iter().chain(&self.facing).all(|it| it.is_finite())
            && self.attributes.iter().all(|(_, value)| value.is_finite());
        ensure(is_finite, "a number is not finite")?;
        let holder = |body: &Self| body.stack?.holder;
        let is_listed = |by: ActorId| {
            all.get(&by).is_some_and(|it| it.stack.is_none() && it.contents.contains(&id))
        };
        let is_whole = holder(self).is_none_or(is_listed)
            && self.contents.iter().all(|item| all.get(item).and_then(holder) == Some(id))
            && self.stack.is_none_or(|it| it.count > 0);
        ensure(is_whole, "an item is not where it is listed")
    }
}

impl Bodies {
    pub fn from_all(all: OrderedMap<ActorId, Body>) -> Self {
        let mut bodies = Self { all: all.into(), ..Self::default() };
        for id in Vec::from_iter(bodies.ids()) {
            bodies.set_position(id, bodies.all[&id].at);
            bodies.update_cell(id, None);
        }
        bodies
    }

    pub fn all(&self) -> &OrderedMap<ActorId, Body> {
        &self.all
    }

    pub fn has_own_position(&self, id: ActorId) -> bool {
        self.positions.contains_key(&id)
    }

    #[inline]
    pub fn prefetch(&self, id: ActorId) {
        prefetch_some(self.get(id).map(|body| &body.attributes));
        prefetch_some(self.positions.get(&id));
    }

    #[inline]
    pub fn get(&self, id: ActorId) -> Option<&Body> {
        self.all.get(&id)
    }

    pub fn get_mut(&mut self, id: ActorId) -> Option<&mut Body> {
        self.all.get_mut(&id)
    }

    pub fn ids(&self) -> impl Iterator<Item = ActorId> + '_ {
        self.all.keys().copied()
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn insert(&mut self, id: ActorId, kind: Option<KindIndex>, at: Option<Location>) {
        self.all.insert(id, Body { kind, ..Body::default() });
        self.set_position(id, at);
    }

    pub fn remove(&mut self, id: ActorId) {
        self.set_stack(id, None);
        self.set_position(id, None);
        self.all.swap_remove(&id);
    }

    #[inline]
    pub fn position(&self, id: ActorId) -> Option<Location> {
        let of_holder = || self.positions.get(&self.get(id)?.stack?.holder?);
        self.positions.get(&id).or_else(of_holder).copied()
    }

    pub fn contents(&self, holder: ActorId) -> &[ActorId] {
        self.get(holder).map_or(&[], |body| &body.contents)
    }

    pub fn set_position(&mut self, id: ActorId, at: Option<Location>) {
        let Some(body) = self.all.get_mut(&id) else { return };
        match (at, self.positions.get_mut(&id)) {
            (Some(at), Some(stored)) => *stored = at,
            (Some(at), None) => _ = self.positions.insert(id, at),
            (None, _) => _ = self.positions.swap_remove(&id),
        }
        let (from, to) = (std::mem::replace(&mut body.at, at).map(tile_of), at.map(tile_of));
        if from != to {
            self.update_cell(id, from);
        }
    }

    /// `from` is the tile that the actor was last listed on.
    fn update_cell(&mut self, id: ActorId, from: Option<Tile>) {
        let Some(body) = self.all.get(&id) else { return };
        let entry = CellEntry { has_contents: !body.contents.is_empty() };
        self.cells.relocate(id, from, body.at.map(|at| (tile_of(at), entry)));
    }

    /// Sets an actor's stack. A stack that loses its holder is dropped at the holder's position.
    pub fn set_stack(&mut self, id: ActorId, stack: Option<Stack>) {
        let at = self.position(id);
        let Some(body) = self.all.get_mut(&id) else { return };
        let from = std::mem::replace(&mut body.stack, stack).and_then(|old| old.holder);
        let to = stack.and_then(|stack| stack.holder);
        if from == to {
            return;
        }
        if let Some(holder) = from.and_then(|holder| self.all.get_mut(&holder)) {
            holder.contents.retain(|&other| other != id);
        }
        if let Some(holder) = to.and_then(|holder| self.all.get_mut(&holder)) {
            holder.contents.push(id);
        }
        self.set_position(id, at.filter(|_| to.is_none()));
        for holder in from.into_iter().chain(to) {
            self.update_cell(holder, None);
        }
    }

    /// Adds the actors that stand in a circle, and what they hold. Returns `false`, and adds none,
    /// if it is quicker to look at every actor.
    pub fn find_in_radius(&self, center: Location, radius: f64, found: &mut Vec<ActorId>) -> bool {
        let corner = Location::new(radius, radius);
        let area = Area::from_corners(tile_of(center - corner), tile_of(center + corner));
        if !self.cells.is_quicker(area, self.len()) {
            return false;
        }
        let is_within = |at: &Location| at.distance(center) <= radius;
        let near = self.cells.near(area);
        for (id, entry) in near.filter(|(id, _)| self.positions.get(id).is_some_and(is_within)) {
            found.push(*id);
            if entry.has_contents {
                found.extend(self.contents(*id));
            }
        }
        true
    }

    /// Returns the actors that stand in an area, without the items that they hold.
    pub fn in_area(&self, area: Area) -> impl Iterator<Item = ActorId> + '_ {
        let near = self.cells.near(area).map(|&(id, _)| id);
        near.filter(move |id| self.positions.get(id).is_some_and(|&at| area.contains(tile_of(at))))
    }
}
