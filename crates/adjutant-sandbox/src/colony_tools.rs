//! The tools of a colony's player: designating, placing objects and withdrawing tasks.

use adjutant_core::model::{ActorName, Hauling, limits};
use adjutant_core::runtime::program::TaskOrigin;
use adjutant_core::runtime::{ActorId, KindIndex, TaskTypeIndex};
use adjutant_nav::{Area, Tile, center_of};
use rustc_hash::FxHashSet;

use super::bodies::Role;
use super::{Sandbox, WorldView};

impl Sandbox {
    /// Returns whether the tool of a task type would post anything new on a tile.
    pub(super) fn would_designate(&self, task_type: TaskTypeIndex, tile: Tile) -> bool {
        self.tile_kind(task_type, tile).is_some()
            || self.world.on_tile(tile).any(|(object, _)| {
                self.accepts_designation(task_type, object)
                    && self.board.find(task_type, object).is_none()
            })
    }

    /// Returns whether a tile is open and free of other objects. Units and items do not count.
    pub(super) fn has_room_for(&self, kind: KindIndex, tile: Tile) -> bool {
        let def = self.pack().kinds.get(kind).filter(|def| !def.is_bodiless);
        self.world.terrain().grid().is_open(tile)
            && def.is_some_and(|def| self.world.has_room(def, tile))
    }

    pub(super) fn place_objects(&mut self, kind: KindIndex, area: Area) {
        // One that was placed on a tile earlier may have moved away since, with the tile's name.
        let of_kind = self.runtime.actors().filter(|&it| self.runtime.kind_of(it) == Some(kind));
        let taken: FxHashSet<String> = of_kind.map(|it| self.world.name(it).to_owned()).collect();
        for tile in area.clip_to(self.world.terrain().grid()).into_iter().flat_map(Area::tiles) {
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

    pub(super) fn designate(&mut self, task_type: TaskTypeIndex, area: Area) {
        for tile in area.clip_to(self.world.terrain().grid()).into_iter().flat_map(Area::tiles) {
            if let Some(kind) = self.tile_kind(task_type, tile) {
                self.create_object(self.name_on_tile(kind, tile), kind, tile, Role::TileProxy);
            }
            let objects = self.world.on_tile(tile).map(|(object, _)| object);
            for object in objects.collect::<Vec<_>>() {
                if self.accepts_designation(task_type, object) {
                    self.board.post(&self.runtime, &self.world, task_type, object);
                }
            }
        }
    }

    /// A tool with no tag filter skips units, since they are only walking by.
    fn accepts_designation(&self, task_type: TaskTypeIndex, object: ActorId) -> bool {
        self.board.suits(&self.runtime, &self.world, task_type, object)
            && (self.pack().task_types[task_type].objects.is_some() || !self.world.is_unit(object))
    }

    /// Returns the kind of proxy object that a task on this tile needs, unless it already has one.
    fn tile_kind(&self, task_type: TaskTypeIndex, tile: Tile) -> Option<KindIndex> {
        let pack = self.pack();
        let def = pack.task_types.get(task_type).filter(|def| def.origin == TaskOrigin::Manual)?;
        let wanted = def.objects?;
        let kind = pack.kind(self.world.terrain().type_at(tile)?.kind.as_ref()?)?;
        let suits =
            pack.kinds[kind].tags.iter().any(|&tag| pack.tags[tag].lineage.contains(&wanted));
        (suits && self.world.has_no_objects(tile, true)).then_some(kind)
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
        (self.world.bodies.len() < limits::ACTORS).then_some(())?;
        let (id, at) = (self.world.allocate_id(), center_of(tile));
        self.world.add(id, ActorName(name), Some(kind), Some(at));
        self.world.bodies.get_mut(id)?.role = role;
        self.runtime.add_actor(&mut self.world, id, Some(kind));
        Some(id)
    }

    pub(super) fn withdraw(&mut self, object: ActorId) {
        for task in self.board.tasks_on(object).collect::<Vec<_>>() {
            self.board.withdraw(task.id);
        }
        self.board.set_alert(object, false);
        if self.view().is_blueprint_or_tile(object) {
            self.runtime.remove_actor(&mut self.world, object);
        }
    }
}

impl dyn WorldView + '_ {
    /// Returns whether the player posts tasks of this type.
    pub fn has_tool(&self, task_type: TaskTypeIndex) -> bool {
        match self.pack().task_types[task_type].origin {
            TaskOrigin::Haul => self.board().hauling(self.pack()) == Hauling::WhenMarked,
            ref origin => *origin == TaskOrigin::Manual,
        }
    }

    /// Returns whether cancelling would change anything about an object.
    pub fn can_withdraw(&self, object: ActorId) -> bool {
        self.is_blueprint_or_tile(object)
            || self.board().tasks_on(object).any(|task| self.has_tool(task.task_type))
    }

    fn is_blueprint_or_tile(&self, object: ActorId) -> bool {
        self.is_tile_proxy(object)
            || self.runtime().kind_def(object).is_some_and(|kind| kind.is_blueprint)
    }
}
