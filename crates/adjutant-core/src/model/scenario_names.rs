//! Listing, renaming and removing the named actors and groups of a scenario.

use std::collections::{BTreeMap, BTreeSet};

use super::{ActorName, Expectation, Expr, InputPart, PlacedActor, PlacedGroup, Scenario};

impl Scenario {
    pub fn names(&self) -> Vec<String> {
        let actors = self.actors.iter().map(|actor| actor.name.to_string()).collect();
        let teams = self.group_names(|actor| &actor.team, &self.teams);
        let later = self.later.iter().map(ToString::to_string).collect();
        [actors, teams, self.group_names(|actor| &actor.squad, &self.squads), later].concat()
    }

    /// Returns the groups in `listed`, followed by those that only their members name.
    pub fn group_names(
        &self,
        field: fn(&PlacedActor) -> &Option<ActorName>,
        listed: &[PlacedGroup],
    ) -> Vec<String> {
        let names =
            listed.iter().map(|group| &group.name).chain(self.actors.iter().flat_map(field));
        let distinct: indexmap::IndexSet<&ActorName> = names.collect();
        distinct.into_iter().map(ToString::to_string).collect()
    }

    /// Removes the actors at these positions, with the items inside them. A group that loses its
    /// leader is led by its first member.
    pub fn remove_actors(&mut self, positions: &[usize]) {
        let mut contents = BTreeMap::<&ActorName, Vec<usize>>::new();
        for (at, actor) in self.actors.iter().enumerate() {
            if let Some(holder) = &actor.inside {
                contents.entry(holder).or_default().push(at);
            }
        }
        let mut is_gone = vec![false; self.actors.len()];
        let mut names = BTreeSet::new();
        let mut pending = positions.to_vec();
        while let Some(at) = pending.pop() {
            let Some(actor) = self.actors.get(at) else { continue };
            is_gone[at] = true;
            names.insert(actor.name.clone());
            pending.extend(contents.remove(&actor.name).unwrap_or_default());
        }
        let mut is_gone = is_gone.into_iter();
        self.actors.retain(|_| is_gone.next() == Some(false));
        for group in self.teams.iter_mut().chain(&mut self.squads) {
            group.leader.take_if(|leader| names.contains(leader));
        }
    }

    /// Renames an actor or a group, and every mention of it.
    pub fn rename_actor(&mut self, old: &ActorName, new: &ActorName) {
        self.for_each_name(|name| {
            if name == old {
                name.clone_from(new);
            }
        });
    }

    /// Drops the script's steps and the expectations that are about actors which are gone. An order
    /// to several goes on to the rest.
    pub fn forget_actors(&mut self, gone: &BTreeSet<ActorName>) {
        use super::InputOf::{Append, InsertFront, Issue, Smart};
        for (_, step) in &mut self.script {
            if let Issue { unit, also, .. }
            | Append { unit, also, .. }
            | InsertFront { unit, also, .. }
            | Smart { unit, also, .. } = step
            {
                also.retain(|it| !gone.contains(it));
                if gone.contains(unit) && !also.is_empty() {
                    *unit = also.remove(0);
                }
            }
        }
        // Whatever changes when their names are blanked mentions one of them.
        let mut blanked = self.clone();
        blanked.for_each_name(|name| {
            if gone.contains(name) {
                *name = ActorName::default();
            }
        });
        let (mut steps, mut expectations) = (blanked.script.iter(), blanked.expect.iter());
        self.script.retain(|it| steps.next() == Some(it));
        self.expect.retain(|it| expectations.next() == Some(it));
    }

    fn for_each_name(&mut self, rename: impl Fn(&mut ActorName) + Copy) {
        for actor in &mut self.actors {
            rename(&mut actor.name);
            actor.team.iter_mut().chain(&mut actor.squad).chain(&mut actor.inside).for_each(rename);
        }
        for group in self.teams.iter_mut().chain(&mut self.squads) {
            [&mut group.name].into_iter().chain(&mut group.leader).for_each(rename);
        }
        self.later.iter_mut().for_each(rename);
        for (_, step) in &mut self.script {
            for (_, part) in step.parts_mut() {
                if let InputPart::Actor(name) = part {
                    rename(name);
                }
            }
        }
        for (_, expectation) in &mut self.expect {
            use Expectation::*;
            match expectation {
                Orders { unit: actor, .. } | Said { actor, .. } => rename(actor),
                Working { unit, object, .. } | Cannot { unit, object, .. } => {
                    rename(unit);
                    rename(object);
                }
                Holds(_) | Posted { .. } | Completed { .. } => {}
            }
        }
        super::Walk::for_each_expr(self, |expr| {
            expr.visit_mut(&mut |expr| {
                if let Expr::Actor(name) = expr {
                    rename(name);
                }
            });
        });
    }
}
