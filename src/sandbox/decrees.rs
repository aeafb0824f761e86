//! The inputs of a colony's player: designating, building, setting weights, forbidding and so on.

use super::Sandbox;
use super::bodies::Role;
use super::terrain::{center_of, tile_of};
use crate::colony::Obstacle;
use crate::grid::{Area, Tile};
use crate::model::{ActorName, GROUND, Hauling, WALL, limits};
use crate::project::Decree;
use crate::runtime::program::TaskOrigin;
use crate::runtime::{ActorId, KindIndex, TaskTypeIndex};

impl Sandbox {
    /// Applies an input immediately. Only a direct order can be rejected.
    pub fn decree(&mut self, decree: Decree) -> Result<(), Obstacle> {
        let (board, runtime, world) = (&mut self.board, &mut self.runtime, &mut self.world);
        let mut result = Ok(());
        match decree {
            Decree::Post(task_type, object) => _ = board.post(runtime, world, task_type, object),
            Decree::Designate(task_type, from, to) => {
                self.designate(task_type, Area::from_corners(tile_of(from), tile_of(to)));
            }
            Decree::Place(kind, from, to) => {
                let area =
                    Area::from_corners(tile_of(from), tile_of(to)).clip_to(world.terrain.grid());
                for tile in area.into_iter().flat_map(Area::tiles) {
                    if self.can_place(kind, tile)
                        && self.create_object(kind, tile, Role::Itself).is_none()
                    {
                        break;
                    }
                }
            }
            Decree::Withdraw(object) => self.withdraw(object),
            Decree::Weigh(object, weight) => board.set_object_weight(object, weight),
            Decree::Alert(object, is_on) => board.set_alert(object, is_on),
            Decree::Forbid(object, is_on) => board.set_forbidden(object, is_on),
            Decree::Prefer(worker, task_type, preference) => {
                board.set_preference(worker, task_type, preference);
            }
            Decree::Order(worker, task_type, object, way) => {
                result = match board.post(runtime, world, task_type, object) {
                    Some(task) => board.order_task(runtime, world, worker, task, way).map(drop),
                    None => Err(Obstacle::Gone),
                };
            }
            Decree::SetWall(at, is_wall) => {
                world.terrain.set_symbol(tile_of(at), if is_wall { WALL } else { GROUND });
            }
        }
        self.collect_records();
        result
    }

    /// Returns whether the tool of a task type would post anything new on a tile.
    pub fn can_designate(&self, task_type: TaskTypeIndex, tile: Tile) -> bool {
        self.tile_kind(task_type, tile).is_some()
            || self.world.bodies.on_tile(tile).any(|(object, _)| {
                self.accepts_designation(task_type, object)
                    && self.board.find(task_type, object).is_none()
            })
    }

    /// Returns whether a tile is open and free of other objects. Units and items do not count.
    pub fn can_place(&self, kind: KindIndex, tile: Tile) -> bool {
        let Some(def) = self.pack().kinds.get(kind).filter(|def| !def.is_bodiless) else {
            return false;
        };
        self.world.terrain.grid().is_open(tile) && self.world.has_room(def, tile)
    }

    /// Returns whether the player posts tasks of this type.
    pub fn has_tool(&self, task_type: TaskTypeIndex) -> bool {
        match self.pack().task_types[task_type].origin {
            TaskOrigin::Haul => self.board.hauling(self.pack()) == Hauling::WhenMarked,
            ref origin => *origin == TaskOrigin::Manual,
        }
    }

    /// Returns whether cancelling would change anything about an object.
    pub fn can_withdraw(&self, object: ActorId) -> bool {
        self.is_blueprint_or_tile(object)
            || self.board.tasks_on(object).any(|task| self.has_tool(task.task_type))
    }

    fn designate(&mut self, task_type: TaskTypeIndex, area: Area) {
        for tile in area.clip_to(self.world.terrain.grid()).into_iter().flat_map(Area::tiles) {
            if let Some(kind) = self.tile_kind(task_type, tile) {
                self.create_object(kind, tile, Role::Tile);
            }
            let objects = self.world.bodies.on_tile(tile).map(|(object, _)| object);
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
        let wanted = pack
            .task_types
            .get(task_type)
            .filter(|def| def.origin == TaskOrigin::Manual)?
            .objects?;
        let kind = pack.kind(self.world.terrain.type_at(tile)?.kind.as_ref()?)?;
        let suits =
            pack.kinds[kind].tags.iter().any(|&tag| pack.tags[tag].lineage.contains(&wanted));
        (suits
            && self.world.bodies.on_tile(tile).all(|(id, body)| {
                body.stack.is_some() || body.role == Role::Cleared || self.world.is_unit(id)
            }))
        .then_some(kind)
    }

    fn create_object(&mut self, kind: KindIndex, tile: Tile, role: Role) -> Option<ActorId> {
        (self.world.bodies.len() < limits::ACTORS).then_some(())?;
        let (id, at) = (self.world.allocate_id(), center_of(tile));
        let name = ActorName(format!("{} {},{}", self.pack().kinds[kind].name, tile.x, tile.y));
        self.world.add(id, name, Some(kind), Some(at));
        self.world.bodies.get_mut(id)?.role = role;
        self.runtime.add_actor(&mut self.world, id, Some(kind));
        Some(id)
    }

    fn withdraw(&mut self, object: ActorId) {
        for task in self.board.tasks_on(object).collect::<Vec<_>>() {
            self.board.withdraw(task.id);
        }
        self.board.set_alert(object, false);
        if self.is_blueprint_or_tile(object) {
            self.runtime.remove_actor(&mut self.world, object);
        }
    }

    fn is_blueprint_or_tile(&self, object: ActorId) -> bool {
        self.world.is_tile_proxy(object)
            || self.runtime.kind_def(object).is_some_and(|kind| kind.is_blueprint)
    }
}
