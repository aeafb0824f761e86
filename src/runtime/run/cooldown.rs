//! The timers of Cooldown nodes. Each use of a tree has its own.

use serde::{Deserialize, Serialize};

use super::Cx;
use super::timer::{Deadline, Remainder};
use crate::runtime::hash::hash_of_bytes;
use crate::runtime::index::Idx;
use crate::runtime::{CommandIndex, Tick, TreeIndex};

/// The id of one use of a tree: a hash of the command or brain, and of the links that lead to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Usage(u64);

impl Usage {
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

    pub fn then(self, link: Self) -> Self {
        let bytes = self.0.to_le_bytes().into_iter().chain(link.0.to_le_bytes());
        if self == Self::ANY { self } else { Self(hash_of_bytes(bytes)) }
    }
}

#[derive(Clone, Copy)]
pub struct CooldownKey {
    pub tree: TreeIndex,
    pub node_id: u32,
    pub usage: Usage,
}

/// The parts of a [`CooldownKey`] and of a [`Deadline`], in the order in which they are saved.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Cooldown(TreeIndex, u32, Tick, #[serde(default)] Usage, #[serde(default)] Remainder);

impl Cooldown {
    pub fn ready(self) -> Deadline {
        let Self(_, _, tick, _, remainder) = self;
        Deadline::new(tick, remainder)
    }

    pub fn retime(&mut self, convert: impl Fn(Tick) -> Tick) {
        let Self(_, _, tick, ..) = self;
        *tick = convert(*tick);
    }

    fn is_of(self, key: CooldownKey) -> bool {
        let Self(tree, node_id, _, usage, _) = self;
        (tree, node_id) == (key.tree, key.node_id)
            && (usage == key.usage || usage == Usage::ANY || key.usage == Usage::ANY)
    }
}

impl Cx<'_> {
    pub(super) fn has_cooled_down(&mut self, key: CooldownKey) -> bool {
        let held = self.world.facts.actor(self.unit).into_iter().flat_map(|it| &it.cooldowns);
        let timer = held.copied().find(|cooldown| cooldown.is_of(key));
        timer.is_none_or(|cooldown| self.reaches(cooldown.ready()))
    }

    pub(super) fn start_cooldown(&mut self, key: CooldownKey, seconds: f64) {
        let Deadline { tick, remainder } = self.deadline(seconds);
        if let Some(actor) = self.world.facts.actor_mut(self.unit) {
            actor.cooldowns.retain(|cooldown| !cooldown.is_of(key));
            actor.cooldowns.push(Cooldown(key.tree, key.node_id, tick, key.usage, remainder));
            self.world.wake(self.unit);
        }
    }
}
