//! What the host keeps outside of components: running actions, stacks of items and the map.

use std::collections::BTreeMap;

use adjutant_core::{ActionHandle, ActorId, ExitReason, Goal, Stack, Tick};
use adjutant_nav::Navigator;
use bevy_ecs::prelude::*;

use super::action::SystemCall;
use super::motion::Motion;

#[derive(Clone, Debug, Default)]
pub(super) struct HostState {
    pub running: BTreeMap<ActionHandle, RunningAction>,
    /// Each unit's latest `move_to` while it runs, whether the plugin or the game implements it.
    pub walks: BTreeMap<ActorId, (ActionHandle, Goal)>,
    pub stacks: BTreeMap<ActorId, Stack>,
    pub contents: BTreeMap<ActorId, Vec<ActorId>>,
    /// With a map, this moves the units, and keeps the state of their moves.
    pub navigator: Option<Navigator>,
}

#[derive(Clone, Debug)]
pub(super) enum RunningAction {
    Motion(Motion),
    System(SystemCall),
    Clear { object: ActorId, will_block: bool, started: Tick },
}

impl HostState {
    /// Tells the game that its actions are over, since their run is being replaced.
    pub fn stop_actions(self, world: &mut World) {
        for (handle, running) in self.running {
            if let RunningAction::System(call) = running {
                call.stop(world, handle, ExitReason::Removed);
            }
        }
    }

    pub fn stack(&self, actor: ActorId) -> Option<Stack> {
        self.stacks.get(&actor).copied()
    }

    pub fn contents(&self, holder: ActorId) -> &[ActorId] {
        self.contents.get(&holder).map_or(&[], Vec::as_slice)
    }

    pub fn set_stack(&mut self, actor: ActorId, stack: Stack) {
        if self.stack(actor).and_then(|old| old.holder) != stack.holder {
            self.remove_stack(actor);
            if let Some(holder) = stack.holder {
                self.contents.entry(holder).or_default().push(actor);
            }
        }
        self.stacks.insert(actor, stack);
    }

    pub fn remove_actor(&mut self, actor: ActorId) {
        self.remove_stack(actor);
        self.contents.remove(&actor);
        if let Some(navigator) = &mut self.navigator {
            navigator.remove(actor);
        }
    }

    fn remove_stack(&mut self, stack: ActorId) {
        if let Some(holder) = self.stacks.remove(&stack).and_then(|stack| stack.holder)
            && let Some(contents) = self.contents.get_mut(&holder)
        {
            contents.retain(|&other| other != stack);
        }
    }
}
