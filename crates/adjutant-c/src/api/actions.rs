//! The game's own actions and conditions

use adjutant_core::{ActionHandle, ExitReason};
use adjutant_world::ActionChange;

use super::{AdjActor, AdjArgument, AdjResult, AdjWorld};
use crate::ffi::{List, Out, Text, c_enum};
use crate::session::{WORLDS, change};

/// One run of an action. Keep the game's own state of it under this, also in a saved game.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct AdjActionId(u64);

c_enum! {
    /// What has happened to an action. All but the first mean that it has stopped.
    pub enum AdjActionChange {
        /// It has begun.
        Started,
        /// It has succeeded.
        Succeeded,
        /// It has failed.
        Failed,
        /// Its state has exited, or its node was halted.
        Interrupted,
        /// Its order succeeded before it had finished.
        OrderSucceeded,
        /// Its order failed before it had finished.
        OrderFailed,
        /// Its order was cancelled.
        Cancelled,
        /// Its order went back into the queue.
        Displaced,
        /// Its unit is being removed.
        Removed,
        /// Its command or its tree has changed with the pack.
        Reloaded,
    }
}

/// News of an action that the game carries out. Every one that starts is stopped exactly once.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjActionNotice {
    /// What has happened.
    pub change: AdjActionChange,
    /// Whether it is the work of a command that runs no tree.
    pub is_command: bool,
    /// This run of it.
    pub id: AdjActionId,
    /// The unit that does it.
    pub unit: AdjActor,
    /// The id of the action, such as `move_to`, or of the command.
    pub name: Text,
    /// Its arguments, when it starts.
    pub arguments: List<AdjArgument>,
}

/// Has the game carry out a declared action or condition, or `use_ability`, in place of its stand-in.
/// An instant action succeeds at once. Any other runs until the game finishes it.
#[unsafe(no_mangle)]
pub extern "C" fn adj_implement(world: AdjWorld, action: Text) -> AdjResult {
    change(world, |world| Ok(world.implement(action.get()?)?))
}

/// Has the game do the work of a command that runs no tree.
#[unsafe(no_mangle)]
pub extern "C" fn adj_implement_command(world: AdjWorld, command: Text) -> AdjResult {
    change(world, |world| Ok(world.implement_command(command.get()?)?))
}

/// Lists the game's actions that started or stopped in the last tick and in the calls before it.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_actions(
    world: AdjWorld,
    out: Out<'_, List<AdjActionNotice>>,
) -> AdjResult {
    WORLDS.read(world.id, out, |session, arena| {
        Ok(arena.list(session.actions.iter().map(|notice| {
            let (change, arguments) = match &notice.change {
                ActionChange::Started(arguments) => (AdjActionChange::Started, &arguments[..]),
                ActionChange::Stopped(reason) => (change_of(*reason), &[][..]),
            };
            AdjActionNotice {
                change,
                is_command: notice.is_command,
                id: AdjActionId(notice.handle.0),
                unit: notice.unit.into(),
                name: arena.text(&notice.id),
                arguments: arena.arguments(
                    session.world.pack(),
                    arguments.iter().map(|(name, it)| (&**name, it)),
                ),
            }
        })))
    })
}

fn change_of(reason: ExitReason) -> AdjActionChange {
    match reason {
        ExitReason::Succeeded => AdjActionChange::Succeeded,
        ExitReason::Failed => AdjActionChange::Failed,
        ExitReason::Interrupted => AdjActionChange::Interrupted,
        ExitReason::OrderSucceeded => AdjActionChange::OrderSucceeded,
        ExitReason::OrderFailed => AdjActionChange::OrderFailed,
        ExitReason::Cancelled => AdjActionChange::Cancelled,
        ExitReason::Displaced => AdjActionChange::Displaced,
        ExitReason::Removed => AdjActionChange::Removed,
        ExitReason::Reloaded => AdjActionChange::Reloaded,
    }
}

/// Reports an action's result, which its tree sees in the next tick. Nothing happens if the action
/// has stopped meanwhile.
#[unsafe(no_mangle)]
pub extern "C" fn adj_finish_action(
    world: AdjWorld,
    action: AdjActionId,
    has_succeeded: bool,
    outputs: List<AdjArgument>,
) -> AdjResult {
    change(world, |world| {
        let outputs =
            outputs.map(|it| Ok((it.name.get()?.to_owned(), it.value.get(world.pack())?)))?;
        world.finish_action(ActionHandle(action.0), has_succeeded, outputs);
        Ok(())
    })
}

/// Answers a declared condition for one unit, or with nobody for all others, until it is set again.
#[unsafe(no_mangle)]
pub extern "C" fn adj_set_condition(
    world: AdjWorld,
    condition: Text,
    holds: bool,
    unit: AdjActor,
) -> AdjResult {
    change(world, |world| Ok(world.set_condition(condition.get()?, unit.optional(), holds)?))
}
