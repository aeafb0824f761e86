//! The selected actors, and those whose trees are watched.

use adjutant_core::model::ActorName;
use adjutant_core::runtime::{ActorId, CommandIndex, TreeIndex};
use adjutant_sandbox::simulation::{Lookback, Request, TreeStatus};

use super::Preview;

/// Whom to select once the world has arrived at what was asked for.
pub(super) enum PendingSelection {
    Actor(ActorId),
    /// The scenario's actor of this name, or else the first busy unit, or else the first unit.
    Subject(Option<ActorName>),
}

impl Preview {
    /// Returns the selected actors that take orders, with each group replaced by its members.
    pub fn selected_units(&self) -> Vec<ActorId> {
        self.each_selected_unit().collect()
    }

    pub fn each_selected_unit(&self) -> impl Iterator<Item = ActorId> + '_ {
        let runtime = self.world.runtime();
        let units = self.selection.iter().flat_map(|actor| match runtime.members(*actor) {
            [] if runtime.group_kind(*actor).is_none() => std::slice::from_ref(actor),
            members => members,
        });
        units.copied().filter(|&unit| runtime.is_unit(unit))
    }

    /// Returns the first unit that has an order, and the order's command.
    pub fn first_busy_unit(&self) -> Option<(ActorId, CommandIndex)> {
        let runtime = self.world.runtime();
        runtime.actors().find_map(|unit| Some((unit, runtime.current_order(unit)?.order.command)))
    }

    pub(super) fn select(&mut self, wanted: PendingSelection) {
        let (runtime, placed) = (self.world.runtime(), &self.world.scenario().actors);
        let actor = match wanted {
            PendingSelection::Actor(actor) => Some(actor),
            PendingSelection::Subject(name) => placed
                .iter()
                .find_map(|it| (Some(&it.name) == name.as_ref()).then_some(it.id))
                .or_else(|| self.first_busy_unit().map(|(unit, _)| unit))
                .or_else(|| runtime.actors().find(|&actor| runtime.is_unit(actor))),
        };
        self.selection = actor.filter(|&actor| runtime.contains(actor)).into_iter().collect();
    }

    /// Watches these actors from now on, and no others. Call it in every frame.
    pub fn watch(&mut self, actors: &[ActorId]) {
        let watched = self.run.watched();
        let is_new = |actor: &ActorId| actors.contains(actor) && !watched.contains(actor);
        if !actors.iter().any(is_new) || !self.link.has_answered(self.requests.watch) {
            return;
        }
        let lookback = match self.is_playing {
            false => Lookback::Full,
            true if self.each_selected_unit().any(|it| is_new(&it)) => Lookback::Brief,
            // During play the canvas may switch to another actor at any time, so that must be free.
            true => Lookback::None,
        };
        self.send(Request::Watch(actors.to_vec(), lookback));
    }

    pub fn tree_status(&self, actor: ActorId, tree: TreeIndex) -> Option<&TreeStatus> {
        self.run.watches.iter().find(|watch| watch.actor == actor)?.trees.get(&tree)
    }
}
