//! What a game does in place of the world: its own actions, conditions and movement.
//!
//! The game is not called. It reads what has started and stopped, and reports each result later.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use adjutant_core::model::{Form, is_default};
use adjutant_core::{
    ActionContext, ActionHandle, ActorId, Arguments, ExitReason, Extent, Goal, HostAction,
    Location, Obedience, Pack, Question, Relation, Status, TagIndex, Target, Value,
};
use serde::{Deserialize, Serialize};

use crate::{SetupError, World};

const USE_ABILITY: &str = "use_ability";

/// News of an action that the game carries out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ActionNotice {
    /// The action.
    pub handle: ActionHandle,
    /// The unit that does it.
    pub unit: ActorId,
    /// The id of the action, such as `move_to`, or of the command.
    pub id: String,
    /// Whether it is the work of a command that runs no tree.
    pub is_command: bool,
    /// What has happened to it.
    pub change: ActionChange,
}

/// What an [`ActionNotice`] reports. Every action that starts is stopped exactly once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ActionChange {
    /// It has begun, with these arguments.
    Started(Vec<(String, Value)>),
    /// It is over, finished or not.
    Stopped(ExitReason),
}

/// The questions that only a call into the game can answer. With `None`, the world answers.
pub trait Hooks: Debug + Send + Sync + RefUnwindSafe {
    #![allow(missing_docs, reason = "each is the method of `Host` that has its name")]
    fn condition(
        &self,
        pack: &Pack,
        id: &str,
        unit: Option<ActorId>,
        arguments: Arguments<'_>,
    ) -> Option<bool>;
    fn can_use(&self, pack: &Pack, unit: ActorId, ability: TagIndex) -> Option<bool>;
    fn obeys(&self, question: &Question<'_>) -> Option<Obedience>;
    fn is_valid_target(&self, question: &Question<'_>) -> Option<bool>;
    fn decides_relations(&self) -> bool;
    fn relation(&self, pack: &Pack, unit: ActorId, target: ActorId) -> Option<Relation>;
    fn is_line_clear(&self, from: Location, to: Location) -> Option<bool>;
    fn measures_paths(&self) -> bool;
    fn path_length(&self, from: Extent, to: Extent) -> Option<Option<f64>>;
}

/// It is saved in this form, so the names of its fields stay.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Delegation {
    pub game_moves: bool,
    pub is_unbounded: bool,
    pub actions: BTreeSet<String>,
    pub commands: BTreeSet<String>,
    /// The answer of each declared condition for a unit, or with `None` for all others.
    pub conditions: BTreeMap<String, BTreeMap<Option<ActorId>, bool>>,
    pub disabled: BTreeSet<ActorId>,
    running: BTreeMap<ActionHandle, GameAction>,
    notices: Vec<ActionNotice>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct GameAction {
    id: String,
    is_command: bool,
    status: Status,
    outputs: Vec<(String, Value)>,
}

impl Delegation {
    pub fn is_unused(&self) -> bool {
        is_default(self)
    }

    /// Returns `None` if the action is not the game's.
    pub fn start(&mut self, action: HostAction<'_>, cx: &ActionContext<'_>) -> Option<Status> {
        let (id, arguments) = match action {
            HostAction::Declared { id, arguments, .. } => {
                (id, Vec::from_iter(arguments.iter().map(|(name, value)| (name, value.clone()))))
            }
            HostAction::UseAbility { ability, target, .. } => {
                (USE_ABILITY, with_target(vec![("ability", Value::Tag(ability))], target))
            }
            HostAction::Work { command, target, .. } => {
                (cx.pack().command_id(command), with_target(Vec::new(), target))
            }
            _ if self.game_moves => describe_move(action)?,
            _ => return None,
        };
        let is_command = matches!(action, HostAction::Work { .. });
        let is_instant = matches!(action, HostAction::Declared { .. })
            && cx.pack().content.actions.get(id).is_some_and(|it| it.form == Form::Instant);
        let status = if is_instant { Status::Succeeded } else { Status::Running };
        let (handle, unit, id) = (cx.handle(), cx.unit(), id.to_owned());
        let arguments = arguments.into_iter().map(|(name, value)| (name.to_owned(), value));
        let change = ActionChange::Started(arguments.collect());
        self.notices.push(ActionNotice { handle, unit, id: id.clone(), is_command, change });
        self.running.insert(handle, GameAction { id, is_command, status, outputs: Vec::new() });
        Some(status)
    }

    pub fn poll(&mut self, cx: &mut ActionContext<'_>) -> Option<Status> {
        let action = self.running.get_mut(&cx.handle())?;
        action.outputs.drain(..).for_each(|(name, value)| cx.set_output(&name, value));
        Some(action.status)
    }

    pub fn stop(&mut self, cx: &ActionContext<'_>, reason: ExitReason) {
        let (handle, unit, change) = (cx.handle(), cx.unit(), ActionChange::Stopped(reason));
        if let Some(GameAction { id, is_command, .. }) = self.running.remove(&handle) {
            self.notices.push(ActionNotice { handle, unit, id, is_command, change });
        }
    }

    pub fn condition(&self, id: &str, unit: Option<ActorId>) -> bool {
        let answers = self.conditions.get(id);
        answers.and_then(|it| it.get(&unit).or(it.get(&None))).is_some_and(|&holds| holds)
    }

    pub fn forget(&mut self, actor: ActorId) {
        self.disabled.remove(&actor);
        self.conditions.values_mut().for_each(|answers| _ = answers.remove(&Some(actor)));
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        let arguments = self.notices.iter().filter_map(|notice| match &notice.change {
            ActionChange::Started(arguments) => Some(arguments),
            ActionChange::Stopped(_) => None,
        });
        arguments.chain(self.running.values().map(|it| &it.outputs)).flatten().map(|(_, it)| it)
    }
}

type NamedValues<'a> = Vec<(&'a str, Value)>;

fn with_target(mut arguments: NamedValues<'_>, target: Target) -> NamedValues<'_> {
    arguments.extend((target != Target::None).then(|| ("target", target.into())));
    arguments
}

/// Returns the id of a move's built-in action, and its arguments under their names there.
#[deny(clippy::wildcard_enum_match_arm)]
fn describe_move(action: HostAction<'_>) -> Option<(&'static str, NamedValues<'static>)> {
    use Value::{Actor, Direction, Number};
    let place = |goal: Goal| match goal {
        Goal::Actor(actor) => Actor(Some(actor)),
        Goal::Location(at) => Value::Location(at),
        _ => Actor(None),
    };
    Some(match action {
        HostAction::MoveTo { goal, within, .. } => {
            ("move_to", vec![("to", place(goal)), ("within", Number(within))])
        }
        HostAction::Follow { actor, within, .. } => {
            ("follow", vec![("actor", Actor(Some(actor))), ("within", Number(within))])
        }
        HostAction::Flee { from, distance, .. } => {
            ("flee", vec![("from", place(from)), ("distance", Number(distance))])
        }
        HostAction::Wander { around, radius, .. } => {
            ("wander", vec![("around", Value::Location(around)), ("radius", Number(radius))])
        }
        HostAction::Dash { direction, distance, speed, .. } => (
            "dash",
            vec![
                ("direction", Direction(direction)),
                ("distance", Number(distance)),
                ("speed", Number(speed)),
            ],
        ),
        HostAction::Face { .. }
        | HostAction::Clear { .. }
        | HostAction::UseAbility { .. }
        | HostAction::Declared { .. }
        | HostAction::Work { .. } => return None,
        _ => return None,
    })
}

impl World {
    /// Has the game carry out a declared action, or `use_ability`, in place of its stand-in.
    ///
    /// An instant action succeeds at once. Any other runs until [`Self::finish_action`].
    pub fn implement(&mut self, id: &str) -> Result<(), SetupError> {
        let known = || self.pack().actions.names().chain([USE_ABILITY]);
        if known().all(|it| it != id) {
            return Err(SetupError::unknown("declared action", id, known()));
        }
        self.host.delegation.actions.insert(id.to_owned());
        Ok(())
    }

    /// Has the game do the work of a command that runs no tree.
    pub fn implement_command(&mut self, id: &str) -> Result<(), SetupError> {
        let unknown = || SetupError::unknown("command", id, self.pack().commands.names());
        self.pack().command(id).ok_or_else(unknown)?;
        self.host.delegation.commands.insert(id.to_owned());
        Ok(())
    }

    /// Answers a declared condition for one unit, or with `None` for all others, until it is set again.
    pub fn set_condition(
        &mut self,
        id: &str,
        unit: Option<ActorId>,
        holds: bool,
    ) -> Result<(), SetupError> {
        self.implement(id)?;
        if unit.is_none_or(|unit| self.runtime.contains(unit)) {
            self.host.delegation.conditions.entry(id.to_owned()).or_default().insert(unit, holds);
        }
        Ok(())
    }

    /// Stops an actor from acting, or lets it act again.
    pub fn set_disabled(&mut self, actor: ActorId, is_disabled: bool) {
        let disabled = &mut self.host.delegation.disabled;
        if is_disabled && self.runtime.contains(actor) {
            disabled.insert(actor);
        } else {
            disabled.remove(&actor);
        }
    }

    /// Takes the news of the game's actions since the last call, oldest first.
    pub fn drain_actions(&mut self) -> impl Iterator<Item = ActionNotice> + '_ {
        self.host.delegation.notices.drain(..)
    }

    /// Reports an action's result, which its tree sees in the next tick. Nothing happens if the
    /// action has stopped meanwhile.
    pub fn finish_action(
        &mut self,
        handle: ActionHandle,
        has_succeeded: bool,
        outputs: Vec<(String, Value)>,
    ) {
        if let Some(action) = self.host.delegation.running.get_mut(&handle) {
            (action.status, action.outputs) = (Status::from_success(has_succeeded), outputs);
        }
    }

    /// Hooks are not saved.
    #[doc(hidden)]
    pub fn set_hooks(&mut self, hooks: Option<Arc<dyn Hooks>>) {
        self.host.hooks = hooks;
    }
}
