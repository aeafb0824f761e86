//! The tools of a colony's player: designating, placing objects and withdrawing tasks.

use adjutant_core::model::{ActorName, Location, limits};
use adjutant_core::runtime::program::TaskOrigin;
use adjutant_core::runtime::{ActorId, KindIndex, TaskTypeIndex};
use adjutant_nav::{Area, Tile, center_of, tile_of};
use rustc_hash::FxHashSet;

use super::World;
use super::bodies::Role;

impl World {
    /// Posts a task on everything that suits it in a rectangle, tiles such as rock included.
    pub fn designate(&mut self, task_type: TaskTypeIndex, corners: [Location; 2]) {
        self.change(|world| world.post_in(task_type, area_between(corners)));
    }

    /// Puts an object, such as a blueprint, on each tile of a rectangle that has room for it.
    pub fn place(&mut self, kind: KindIndex, corners: [Location; 2]) {
        self.change(|world| world.place_objects(kind, area_between(corners)));
    }

    /// Takes back the tasks and the alert on an object. A blueprint is removed.
    pub fn withdraw(&mut self, object: ActorId) {
        self.scope(|runtime, host, board| {
            for task in board.tasks_on(object).collect::<Vec<_>>() {
                board.withdraw(task.id);
            }
            board.set_alert(object, false);
            if host.is_tile_proxy(object) || host.kind_def(object).is_some_and(|it| it.is_blueprint)
            {
                runtime.remove_actor(host, object);
            }
        });
    }
}

fn area_between([first, last]: [Location; 2]) -> Area {
    Area::from_corners(tile_of(first), tile_of(last))
}

#[doc(hidden)]
impl World {
    /// Returns whether the tool of a task type would post anything new on a tile.
    pub fn would_designate(&self, task_type: TaskTypeIndex, tile: Tile) -> bool {
        self.tile_kind(task_type, tile).is_some()
            || self.host.on_tile(tile).any(|(object, _)| {
                self.accepts_designation(task_type, object)
                    && self.board.find(task_type, object).is_none()
            })
    }

    /// Returns whether a tile is open and free of other objects. Units and items do not count.
    pub fn has_room_for(&self, kind: KindIndex, tile: Tile) -> bool {
        let def = self.pack().kinds.get(kind).filter(|def| !def.is_bodiless);
        self.host.terrain().grid().is_open(tile)
            && def.is_some_and(|def| self.host.has_room(def, tile))
    }

    fn place_objects(&mut self, kind: KindIndex, area: Area) {
        // One that was placed on a tile earlier may have moved away since, with the tile's name.
        let of_kind = self.runtime.actors().filter(|&it| self.runtime.kind_of(it) == Some(kind));
        let taken: FxHashSet<String> = of_kind.map(|it| self.host.name(it).to_owned()).collect();
        for tile in area.clip_to(self.host.terrain().grid()).into_iter().flat_map(Area::tiles) {
            if !self.has_room_for(kind, tile) {
                continue;
            }
            let plain = self.name_on_tile(kind, tile);
            let (mut name, mut count) = (plain.clone(), 1_u32);
            while taken.contains(&name) {
                count += 1;
                name = format!("{plain}#{count}");
            }
            if self.create_object(name, kind, tile, Role::Normal).is_none() {
                break;
            }
        }
    }

    fn post_in(&mut self, task_type: TaskTypeIndex, area: Area) {
        for tile in area.clip_to(self.host.terrain().grid()).into_iter().flat_map(Area::tiles) {
            if let Some(kind) = self.tile_kind(task_type, tile) {
                self.create_object(self.name_on_tile(kind, tile), kind, tile, Role::TileProxy);
            }
            let objects = self.host.on_tile(tile).map(|(object, _)| object);
            for object in objects.collect::<Vec<_>>() {
                if self.accepts_designation(task_type, object) {
                    self.board.post(&self.runtime, &self.host, task_type, object);
                }
            }
        }
    }

    /// A tool with no tag filter skips units, since they are only walking by.
    fn accepts_designation(&self, task_type: TaskTypeIndex, object: ActorId) -> bool {
        self.board.suits(&self.runtime, &self.host, task_type, object)
            && (self.pack().task_types[task_type].objects.is_some() || !self.host.is_unit(object))
    }

    /// Returns the kind of proxy object that a task on this tile needs, unless it already has one.
    fn tile_kind(&self, task_type: TaskTypeIndex, tile: Tile) -> Option<KindIndex> {
        let pack = self.pack();
        let def = pack.task_types.get(task_type).filter(|def| def.origin == TaskOrigin::Manual)?;
        let wanted = def.objects?;
        let kind = pack.kind(self.host.terrain().type_at(tile)?.kind.as_ref()?)?;
        let suits =
            pack.kinds[kind].tags.iter().any(|&tag| pack.tags[tag].lineage.contains(&wanted));
        (suits && self.host.has_no_objects(tile, true)).then_some(kind)
    }

    fn name_on_tile(&self, kind: KindIndex, tile: Tile) -> String {
        format!("{} {},{}", self.pack().kinds[kind].name, tile.x, tile.y)
    }

    fn create_object(
        &mut self,
        name: String,
        kind: KindIndex,
        tile: Tile,
        role: Role,
    ) -> Option<ActorId> {
        (self.host.bodies.len() < limits::ACTORS).then_some(())?;
        let (id, at) = (self.host.allocate_id(), center_of(tile));
        self.host.add(id, ActorName(name), Some(kind), Some(at));
        self.host.bodies.get_mut(id)?.role = role;
        self.runtime.add_actor(&mut self.host, id, Some(kind));
        Some(id)
    }
}
