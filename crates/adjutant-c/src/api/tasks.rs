//! The task board

use adjutant_core::colony::Distances;
use adjutant_world::{Describe, World};

use super::{AdjActor, AdjOrderId, AdjResult, AdjVec3, AdjWay, AdjWorld, finite};
use crate::error::Error;
use crate::ffi::{Checked, List, Out, Text};
use crate::session::{change, read};

/// A task on the board.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjBoardTask {
    /// The id of its type.
    pub task_type: Text,
    /// What it is done on.
    pub object: AdjActor,
    /// The workers that have taken it.
    pub workers: List<AdjActor>,
    /// The weight of its object.
    pub object_weight: f64,
    /// Whether an alert is raised on its object.
    pub is_alert: bool,
    /// Whether its object is forbidden.
    pub is_forbidden: bool,
}

/// What a task weighs for a worker.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjTaskWeight {
    /// The id of its type.
    pub task_type: Text,
    /// What it is done on.
    pub object: AdjActor,
    /// Its weight, or zero if the worker cannot take it.
    pub weight: f64,
    /// The length of the walk to it.
    pub distance: f64,
    /// Why the worker cannot take it, in English.
    pub obstacle: Text,
}

/// Posts a task on an object, and returns whether it is on the board now.
#[unsafe(no_mangle)]
pub extern "C" fn adj_post_task(
    world: AdjWorld,
    task_type: Text,
    target: AdjActor,
    out: Out<'_, bool>,
) -> AdjResult {
    read(world, out, |world, _| {
        let (task_type, object) = (task_type.task_type(world.pack())?, target.get()?);
        Ok(world
            .scope(|runtime, host, board| board.post(runtime, host, task_type, object))
            .is_some())
    })
}

/// Takes one task off the board, and cancels the orders of the workers that hold it.
#[unsafe(no_mangle)]
pub extern "C" fn adj_withdraw_task(
    world: AdjWorld,
    task_type: Text,
    target: AdjActor,
) -> AdjResult {
    change(world, |world| {
        let task = world.board.find(task_type.task_type(world.pack())?, target.get()?);
        world.scope(|_, _, board| task.into_iter().for_each(|task| board.withdraw(task.id)));
        Ok(())
    })
}

/// Takes back all tasks and the alert on an object, as the editor's Cancel tool does. A blueprint is removed.
#[unsafe(no_mangle)]
pub extern "C" fn adj_withdraw(world: AdjWorld, target: AdjActor) -> AdjResult {
    change(world, |world| {
        world.withdraw(target.get()?);
        Ok(())
    })
}

/// Posts a task on everything that suits it in a rectangle, tiles such as rock included.
#[unsafe(no_mangle)]
pub extern "C" fn adj_designate(
    world: AdjWorld,
    task_type: Text,
    corner: AdjVec3,
    opposite: AdjVec3,
) -> AdjResult {
    change(world, |world| {
        world.designate(task_type.task_type(world.pack())?, [corner.get()?, opposite.get()?]);
        Ok(())
    })
}

/// Puts an object, such as a blueprint, on each tile of a rectangle that has room for it.
#[unsafe(no_mangle)]
pub extern "C" fn adj_place(
    world: AdjWorld,
    kind: Text,
    corner: AdjVec3,
    opposite: AdjVec3,
) -> AdjResult {
    change(world, |world| {
        world.place(kind.kind(world.pack())?, [corner.get()?, opposite.get()?]);
        Ok(())
    })
}

/// Orders a worker to do a task, which is posted if need be. Returns no order if it cannot.
#[unsafe(no_mangle)]
pub extern "C" fn adj_order_task(
    world: AdjWorld,
    worker: AdjActor,
    task_type: Text,
    target: AdjActor,
    way: Checked<AdjWay>,
    out: Out<'_, AdjOrderId>,
) -> AdjResult {
    read(world, out, |world, _| {
        let order = world.order_task(
            worker.get()?,
            task_type.task_type(world.pack())?,
            target.get()?,
            way.way()?,
        );
        Ok(AdjOrderId(order.map_or(0, |it| it.0)))
    })
}

/// Sets how attractive the tasks on an object are. It is above zero, and 5 by default.
#[unsafe(no_mangle)]
pub extern "C" fn adj_set_object_weight(
    world: AdjWorld,
    target: AdjActor,
    weight: f64,
) -> AdjResult {
    change(world, |world| {
        let object = target.get()?;
        if finite(weight)? <= 0.0 {
            return Err(Error::argument("an object's weight must be above zero"));
        }
        world.scope(|_, _, board| board.set_object_weight(object, weight));
        Ok(())
    })
}

/// Raises or clears an alert on an object, whose tasks then interrupt other work.
#[unsafe(no_mangle)]
pub extern "C" fn adj_set_alert(world: AdjWorld, target: AdjActor, is_on: bool) -> AdjResult {
    change(world, |world| {
        let object = target.get()?;
        world.scope(|_, _, board| board.set_alert(object, is_on));
        Ok(())
    })
}

/// Forbids an object to the workers, or allows it again.
#[unsafe(no_mangle)]
pub extern "C" fn adj_set_forbidden(world: AdjWorld, target: AdjActor, is_on: bool) -> AdjResult {
    change(world, |world| {
        let object = target.get()?;
        world.scope(|_, _, board| board.set_forbidden(object, is_on));
        Ok(())
    })
}

/// Sets how much a worker likes a task type. It is 1 by default, and with 0 it never does that work.
#[unsafe(no_mangle)]
pub extern "C" fn adj_set_preference(
    world: AdjWorld,
    worker: AdjActor,
    task_type: Text,
    preference: f64,
) -> AdjResult {
    change(world, |world| {
        let (worker, task_type) = (worker.get()?, task_type.task_type(world.pack())?);
        if finite(preference)? < 0.0 {
            return Err(Error::argument("a preference must not be below zero"));
        }
        world.scope(|_, _, board| board.set_preference(worker, task_type, preference));
        Ok(())
    })
}

/// Returns how much a worker likes a task type.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_preference(
    world: AdjWorld,
    worker: AdjActor,
    task_type: Text,
    out: Out<'_, f64>,
) -> AdjResult {
    read(world, out, |world, _| {
        Ok(world.board.preference(worker.get()?, task_type.task_type(world.pack())?))
    })
}

/// Lists every task, oldest first.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_tasks(world: AdjWorld, out: Out<'_, List<AdjBoardTask>>) -> AdjResult {
    read(world, out, |World { runtime, board, .. }, arena| {
        Ok(arena.list(board.tasks().into_iter().map(|task| AdjBoardTask {
            task_type: arena.text(runtime.pack().task_type_id(task.task_type)),
            object: task.object.into(),
            workers: arena.actors(board.holders(task.id)),
            object_weight: board.object_weight(task.object),
            is_alert: board.is_alert(task.object),
            is_forbidden: board.is_forbidden(task.object),
        })))
    })
}

/// Lists what each task weighs for a worker, the heaviest first. It measures every path, so call it
/// for a panel and not in every tick.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_task_weights(
    world: AdjWorld,
    worker: AdjActor,
    out: Out<'_, List<AdjTaskWeight>>,
) -> AdjResult {
    read(world, out, |world, arena| {
        let queue = world.board.queue(&world.runtime, &world.host, worker.get()?, Distances::Exact);
        Ok(arena.list(queue.iter().map(|row| {
            AdjTaskWeight {
                task_type: arena.text(world.pack().task_type_id(row.task.task_type)),
                object: row.task.object.into(),
                weight: row.weight.as_ref().map_or(0.0, |it| it.total),
                distance: row.weight.as_ref().map_or(0.0, |it| it.distance),
                obstacle: row
                    .weight
                    .as_ref()
                    .err()
                    .map_or(Text::EMPTY, |it| arena.text(&world.describe_obstacle(it))),
            }
        })))
    })
}
