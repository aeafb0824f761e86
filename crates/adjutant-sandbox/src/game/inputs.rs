//! What the designer's inputs ask of a live game.

use adjutant_core::model::InputOf;
use adjutant_core::recording::call::{BoardCall, Call};
use adjutant_core::recording::link::EditorInput;
use adjutant_core::runtime::OrderRequest;
use adjutant_core::{ActorId, TaskTypeIndex, TreeEvent};
use adjutant_nav::{Area, tile_of};
use adjutant_project::Input;

use crate::WorldView;

/// Translates an input that was made while `shown` was on the screen, or says why it cannot be.
pub fn to_game(input: &Input, shown: &dyn WorldView) -> Result<Vec<EditorInput>, &'static str> {
    use InputOf::*;
    let runtime = shown.runtime();
    let queued =
        |unit: ActorId, place: u32| runtime.queue(unit).nth(place.checked_sub(1)? as usize);
    let for_members = |unit: ActorId, call: fn(ActorId) -> Call| {
        Ok(runtime.expand_groups(&[unit]).into_iter().map(call).map(EditorInput::Runtime).collect())
    };
    let on_board = |call: BoardCall| Ok(vec![EditorInput::Board(call)]);
    let call = match *input {
        Issue { .. } | Append { .. } | InsertFront { .. } => shown.group_order(input).map(|it| {
            let order = Some((it.order, it.way, it.whom));
            Call::DispatchRequests(vec![OrderRequest { recipients: it.recipients, order }])
        }),
        Smart { unit, ref also, ref target, way } => {
            let target = runtime.evaluate_target(shown.host(), target);
            Some(Call::GiveSmart([&[unit], &also[..]].concat(), target, way))
        }
        SetAutocast { unit, command, on } => Some(Call::SetAutocast(unit, command, on)),
        Cancel { unit } => return for_members(unit, Call::Cancel),
        ClearQueue { unit } => return for_members(unit, Call::ClearQueue),
        RemoveQueued { unit, place } => {
            queued(unit, place).map(|it| Call::RemoveQueued(unit, it.id))
        }
        MoveQueued { unit, place, to } => {
            queued(unit, place).map(|it| Call::MoveQueued(unit, it.id, to.saturating_sub(1)))
        }
        AddTag { actor, tag, seconds } => {
            Some(Call::AddTag(actor, tag, seconds.map(|it| shown.pack().ticks(it.get()))))
        }
        RemoveTag { actor, tag } => Some(Call::RemoveTag(actor, tag)),
        SetAttribute { actor, attribute, to } => {
            Some(Call::SetAttribute(actor, attribute, to.get()))
        }
        SendEvent { actor, event, magnitude, at } => {
            let event =
                TreeEvent { magnitude: magnitude.get(), place: at, ..TreeEvent::new(event) };
            Some(Call::SendEvent(actor, event))
        }
        Remove { actor } => Some(Call::RemoveActor(actor)),
        Post { task, object } => return Ok(vec![EditorInput::Post(task, object)]),
        Designate { task, at, to } => {
            let area = Area::from_corners(tile_of(at), tile_of(to.unwrap_or(at)));
            let posts =
                Vec::from_iter(designated(shown, task, area).map(|it| EditorInput::Post(task, it)));
            return Some(posts).filter(|it| !it.is_empty()).ok_or(
                "Nothing there can take this task. Only the game itself puts tasks on its tiles",
            );
        }
        Withdraw { object } => {
            let calls = shown.board().tasks_on(object).map(|task| BoardCall::Withdraw(task.id));
            return Ok(calls
                .chain([BoardCall::SetAlert(object, false)])
                .map(EditorInput::Board)
                .collect());
        }
        Weigh { object, weight } => {
            return on_board(BoardCall::SetObjectWeight(object, weight.get()));
        }
        Alert { object, on } => return on_board(BoardCall::SetAlert(object, on)),
        Forbid { object, on } => return on_board(BoardCall::SetForbidden(object, on)),
        Prefer { unit, task, preference } => {
            return on_board(BoardCall::SetPreference(unit, task, preference.get().max(0.0)));
        }
        DoNow { unit, task, object, way } => {
            return Ok(vec![EditorInput::DoNow { worker: unit, task_type: task, object, way }]);
        }
        Place { .. } | SetWall { .. } => {
            return Err("Only the game itself places objects and walls");
        }
    };
    Ok(call.map(EditorInput::Runtime).into_iter().collect())
}

/// Returns the objects in an area on which a tool would post a new task.
pub fn designated(
    world: &dyn WorldView,
    task_type: TaskTypeIndex,
    area: Area,
) -> impl Iterator<Item = ActorId> {
    let (runtime, board) = (world.runtime(), world.board());
    world.actors_in(area).filter(move |&object| {
        board.suits(runtime, world.host(), task_type, object)
            && board.find(task_type, object).is_none()
            && (runtime.pack().task_types[task_type].objects.is_some() || !runtime.is_unit(object))
    })
}
