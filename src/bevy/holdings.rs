//! What the host keeps outside of components: running actions, and stacks of items.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::action::Call;
use super::motion::Motion;
use crate::{ActionHandle, ActorId, ExitReason, Goal, Stack};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Holdings {
    pub running: BTreeMap<ActionHandle, Running>,
    /// Each unit's latest `move_to` while it runs, whether the plugin or the game implements it.
    pub walks: BTreeMap<ActorId, (ActionHandle, Goal)>,
    stacks: BTreeMap<ActorId, Stack>,
    contents: BTreeMap<ActorId, Vec<ActorId>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Running {
    Motion(Motion),
    System(Call),
}

impl Holdings {
    /// Tells the game that its actions are over, since their run is being replaced.
    pub fn stop_actions(self, world: &mut World) {
        for (handle, running) in self.running {
            if let Running::System(call) = running {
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
            self.release(actor);
            if let Some(holder) = stack.holder {
                self.contents.entry(holder).or_default().push(actor);
            }
        }
        self.stacks.insert(actor, stack);
    }

    pub fn forget(&mut self, actor: ActorId) {
        self.release(actor);
        self.contents.remove(&actor);
    }

    fn release(&mut self, stack: ActorId) {
        if let Some(holder) = self.stacks.remove(&stack).and_then(|stack| stack.holder)
            && let Some(contents) = self.contents.get_mut(&holder)
        {
            contents.retain(|&other| other != stack);
        }
    }
}
