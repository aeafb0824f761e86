//! The membership and leadership of squads and teams.

use super::facts::{Facts, Group};
use super::{ActorId, GroupKind, Runtime};
use crate::recording::call::Call;

impl Facts {
    /// Adds a member. A squad with no team takes the member's, and the reverse.
    pub fn join(&mut self, member: ActorId, group: ActorId) {
        let (Some(joining), Some(joined)) = (self.actor(member), self.actor(group)) else { return };
        let (None, Some(Group { kind, .. })) = (&joining.group, joined.group.as_deref()) else {
            return;
        };
        let (kind, own_team, squad_team) = (*kind, joining.team, joined.team);
        let Some(actor) = self.actor_mut(member) else { return };
        let slot = if kind == GroupKind::Squad { &mut actor.squad } else { &mut actor.team };
        // Joining again would move a leader to the end of the list.
        if *slot == Some(group) {
            return;
        }
        if let Some(left) = slot.replace(group) {
            self.edit_members(left, |members| members.retain(|&other| other != member));
        }
        self.edit_members(group, |members| members.push(member));
        match (kind, own_team, squad_team) {
            (GroupKind::Squad, None, Some(team)) => self.join(member, team),
            (GroupKind::Squad, Some(team), None) => self.actors[&group].team = Some(team),
            _ => {}
        }
    }

    pub fn leave_groups(&mut self, id: ActorId) {
        let Some(actor) = self.actors.get(&id) else { return };
        let is_group = actor.group.is_some();
        for group in [actor.squad, actor.team].into_iter().flatten() {
            self.edit_members(group, |members| members.retain(|&other| other != id));
        }
        if is_group {
            for actor in self.actors.values_mut() {
                actor.squad.take_if(|squad| *squad == id);
                actor.team.take_if(|team| *team == id);
            }
        }
    }

    pub fn set_gone(&mut self, id: ActorId, is_gone: bool) {
        if let Some(actor) = self.actors.get_mut(&id) {
            actor.is_gone = is_gone;
        }
    }

    fn edit_members(&mut self, group: ActorId, edit: impl FnOnce(&mut Vec<ActorId>)) {
        if let Some(group) = self.actors.get_mut(&group).and_then(|actor| actor.group.as_mut()) {
            edit(&mut group.members);
        }
    }
}

impl Runtime {
    /// Makes an actor that was just added a squad or a team, with no members yet.
    pub fn make_group(&mut self, group: ActorId, kind: GroupKind) {
        self.note_call(|| Call::MakeGroup(group, kind));
        if let Some(actor) = self.world.facts.actor_mut(group).filter(|it| it.group.is_none()) {
            actor.group = Some(Box::new(Group { kind, members: Vec::new() }));
            if kind == GroupKind::Team {
                actor.team = Some(group);
            }
        }
    }

    /// Moves an actor into a squad or a team, out of its former one. The first to join leads.
    pub fn join(&mut self, member: ActorId, group: ActorId) {
        self.note_call(|| Call::Join(member, group));
        self.world.facts.join(member, group);
    }

    /// Makes a member its group's leader.
    pub fn set_leader(&mut self, group: ActorId, leader: ActorId) {
        self.note_call(|| Call::SetLeader(group, leader));
        self.world.facts.edit_members(group, |members| {
            if let Some(position) = members.iter().position(|&member| member == leader) {
                members[..=position].rotate_right(1);
            }
        });
    }
}
