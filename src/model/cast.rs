//! The names in a scenario.

use super::{ActorName, Expectation, Expr, PlacedActor, PlacedGroup, Scenario, ScriptStep};

impl Scenario {
    /// Every actor, team and squad.
    pub fn names(&self) -> Vec<String> {
        let actors = self.actors.iter().map(|actor| actor.name.to_string()).collect();
        let teams = self.group_names(|actor| &actor.team, &self.teams);
        [actors, teams, self.group_names(|actor| &actor.squad, &self.squads)].concat()
    }

    /// The groups that are `listed`, then those that only their members name.
    pub fn group_names(
        &self,
        of: fn(&PlacedActor) -> &Option<ActorName>,
        listed: &[PlacedGroup],
    ) -> Vec<String> {
        let names = listed.iter().map(|group| &group.name).chain(self.actors.iter().flat_map(of));
        let distinct: indexmap::IndexSet<&ActorName> = names.collect();
        distinct.into_iter().map(ToString::to_string).collect()
    }

    /// Removes the actors at these positions, with the items inside them. A group that loses its
    /// leader is led by its first member.
    pub fn remove_actors(&mut self, positions: &[usize]) {
        let mut is_gone = vec![false; self.actors.len()];
        let mut names = std::collections::BTreeSet::<ActorName>::new();
        for (&at, actor) in positions.iter().filter_map(|at| Some((at, self.actors.get(*at)?))) {
            is_gone[at] = true;
            names.insert(actor.name.clone());
        }
        let mut is_gone = is_gone.into_iter();
        self.actors.retain(|actor| {
            is_gone.next() == Some(false)
                && actor.inside.as_ref().is_none_or(|it| !names.contains(it))
        });
        for group in self.teams.iter_mut().chain(&mut self.squads) {
            group.leader.take_if(|leader| names.contains(leader));
        }
    }

    /// Renames an actor or a group, and every mention of it.
    pub fn rename_actor(&mut self, old: &ActorName, new: &ActorName) {
        let rename = |name: &mut ActorName| {
            if name == old {
                name.clone_from(new);
            }
        };
        for actor in &mut self.actors {
            [&mut actor.name]
                .into_iter()
                .chain(&mut actor.team)
                .chain(&mut actor.squad)
                .chain(&mut actor.inside)
                .for_each(rename);
        }
        for group in self.teams.iter_mut().chain(&mut self.squads) {
            [&mut group.name].into_iter().chain(&mut group.leader).for_each(rename);
        }
        for (_, step) in &mut self.script {
            use ScriptStep::{Append, InsertFront, Issue};
            step.subject_mut().into_iter().for_each(|(_, subject)| rename(subject));
            if let ScriptStep::DoNow { object, .. } = step {
                rename(object);
            }
            if let Issue { issuer, .. } | Append { issuer, .. } | InsertFront { issuer, .. } = step
            {
                issuer.iter_mut().for_each(rename);
            }
        }
        for (_, expectation) in &mut self.expect {
            match expectation {
                Expectation::Orders { unit: actor, .. } | Expectation::Said { actor, .. } => {
                    rename(actor)
                }
                Expectation::Working { unit, object, .. }
                | Expectation::Cannot { unit, object, .. } => {
                    [unit, object].into_iter().for_each(rename)
                }
                Expectation::Holds(_)
                | Expectation::Posted { .. }
                | Expectation::Completed { .. } => {}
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
