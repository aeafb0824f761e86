//! The timers of Cooldown nodes. Each use of a tree has its own.

use serde::{Deserialize, Serialize};

use super::RunContext;
use super::timer::Deadline;
use crate::runtime::hash::hash_of_bytes;
use crate::runtime::index::Idx;
use crate::runtime::{CommandIndex, TreeIndex};

/// The id of one use of a tree: a hash of the command or brain, and of the links that lead to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct CallPath(u64);

impl CallPath {
    /// Saves of format 1 load with this, because they had one timer for all uses.
    const ANY: Self = Self(0);
    pub const BRAIN: Self = Self(1);

    /// A command has one path however it is started, or an order could dodge its cooldown.
    pub fn of_command(command: CommandIndex) -> Self {
        Self(2 + command.position() as u64)
    }

    /// `key` names the linking node and its tree.
    pub fn of_link(key: &str) -> Self {
        Self(hash_of_bytes(key.bytes()))
    }

    pub fn join(self, link: Self) -> Self {
        let bytes = self.0.to_le_bytes().into_iter().chain(link.0.to_le_bytes());
        if self == Self::ANY { self } else { Self(hash_of_bytes(bytes)) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct CooldownKey {
    pub tree: TreeIndex,
    pub node_id: u32,
    pub call_path: CallPath,
}

#[derive(Clone, Copy, Debug)]
pub struct Cooldown {
    pub key: CooldownKey,
    pub deadline: Deadline,
}

impl CooldownKey {
    fn matches(self, other: Self) -> bool {
        let paths = [self.call_path, other.call_path];
        (self.tree, self.node_id) == (other.tree, other.node_id)
            && (self.call_path == other.call_path || paths.contains(&CallPath::ANY))
    }
}

impl RunContext<'_> {
    pub(super) fn has_cooled_down(&mut self, key: CooldownKey) -> bool {
        let held = self.world.facts.actor(self.unit).into_iter().flat_map(|it| &it.cooldowns);
        let timer = held.copied().find(|cooldown| cooldown.key.matches(key));
        timer.is_none_or(|cooldown| self.poll_deadline(cooldown.deadline))
    }

    pub(super) fn start_cooldown(&mut self, key: CooldownKey, seconds: f64) {
        let deadline = self.deadline(seconds);
        if let Some(actor) = self.world.facts.actor_mut(self.unit) {
            actor.cooldowns.retain(|cooldown| !cooldown.key.matches(key));
            actor.cooldowns.push(Cooldown { key, deadline });
            self.world.schedule_tick(self.unit);
        }
    }
}
