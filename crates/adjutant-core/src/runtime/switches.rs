//! Toggles and stances: instant commands that set a tag, and whose buttons are lit while it is held.

use super::run::RunContext;
use super::{ActorId, CommandIndex, Host, Order, Runtime, TagIndex};

impl Runtime {
    /// Returns whether a switch is on for a unit, or `None` if the command is no switch.
    pub fn is_switched_on(&self, unit: ActorId, command: CommandIndex) -> Option<bool> {
        Some(self.has_tag(unit, self.pack.commands.get(command)?.switch?.tag))
    }

    /// Returns the units to leave alone, so that a toggle leaves a mixed selection all on.
    pub(super) fn already_toggled(
        &self,
        host: &dyn Host,
        units: impl Iterator<Item = ActorId>,
        order: &Order,
    ) -> Vec<ActorId> {
        let switch = self.pack.commands.get(order.command).and_then(|it| it.switch);
        let Some(toggle) = switch.filter(|it| it.among.is_none()) else { return Vec::new() };
        let able = units.filter(|&unit| self.would_admit(host, unit, order));
        let (on, off): (Vec<_>, Vec<_>) = able.partition(|&unit| self.has_tag(unit, toggle.tag));
        if off.is_empty() { Vec::new() } else { on }
    }
}

impl RunContext<'_> {
    pub fn throw_switch(&mut self, command: CommandIndex) {
        let (pack, unit) = (self.pack, self.unit);
        let Some(switch) = pack.commands[command].switch else { return };
        let was_on = self.world.facts.has_tag(unit, switch.tag);
        if let Some(among) = switch.among {
            let tags = pack.commands.iter().filter_map(|(.., it)| Some(it.switch?.tag));
            let rivals =
                tags.filter(|&it| it != switch.tag && pack.tags[it].lineage.contains(&among));
            rivals.for_each(|tag| self.clear_tag(tag));
        } else if was_on {
            self.clear_tag(switch.tag);
        }
        if !was_on {
            self.world.add_tag(pack, unit, switch.tag, None);
        }
        self.world.apply_tag_rules(pack, self.host);
    }

    /// Grants are counted, and a switch is off only once all are gone.
    fn clear_tag(&mut self, tag: TagIndex) {
        let grants = self.world.facts.actor(self.unit).into_iter().flat_map(|it| &it.tags.grants);
        for _ in 0..grants.filter(|grant| grant.tag == tag).count() {
            self.world.remove_tag(self.pack, self.unit, tag);
        }
    }
}
