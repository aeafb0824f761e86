//! Delaying walls, so that they do not shut in a worker or an unfinished site.

use super::assign::AssignPass;
use super::view::{BoardView, ticks_until_refresh};
use super::{SmallList, Task};
use crate::runtime::program::TaskOrigin;
use crate::runtime::{ActorId, Order, Target, Ticks, Way};

impl AssignPass<'_> {
    /// Sends idle workers out of the way of walls that are otherwise ready to build.
    pub fn clear_wall_sites(&mut self) {
        let Some(command) = self.runtime.pack().step_aside else { return };
        let walls = self.board.indexes.wall_blueprints.iter().copied();
        let due = walls.filter(|&wall| ticks_until_refresh(self.runtime, wall) == Ticks(0));
        for wall in due.collect::<SmallList<_>>() {
            for worker in self.with_view(|view| view.workers_blocking(wall)) {
                let Some(spot) = self.host.way_out(wall) else { break };
                let order = Order::new(command, Target::Location(spot)).without_resume();
                self.runtime.give(self.host, worker, order, Way::Issue);
            }
        }
        self.board.catch_up(self.runtime, self.host);
    }
}

impl BoardView<'_> {
    /// Returns an unfinished site, or else another worker, that a task's wall would shut in.
    pub fn would_enclose(&self, task: Task, builder: ActorId) -> Option<ActorId> {
        let shut_in = self.builds_wall(task).then(|| self.host.enclosure(task.object).shut_in)?;
        let is_other_worker =
            |&&actor: &&ActorId| actor != builder && self.runtime.is_worker(actor);
        let site = shut_in.iter().find(|&&actor| self.is_blueprint(actor));
        site.or_else(|| shut_in.iter().find(is_other_worker)).copied()
    }

    fn workers_blocking(&self, wall: ActorId) -> Vec<ActorId> {
        let is_idle = |&actor: &ActorId| {
            self.runtime.is_worker(actor) && self.runtime.current_order(actor).is_none()
        };
        let mut tasks = self.board.tasks_on(wall).filter(|&task| self.builds_wall(task));
        let ready = tasks.find(|task| self.missing_materials(task.task_type, wall).is_empty());
        let Some(task) = ready.filter(|_| !self.board.is_forbidden(wall)) else {
            return Vec::new();
        };
        let enclosure = self.host.enclosure(wall);
        if enclosure.shut_in.iter().any(|&actor| self.is_blueprint(actor)) {
            return Vec::new();
        }
        // Standing on a site harms nobody until its builder is coming.
        let is_held = self.board.holders(task.id).next().is_some();
        let covered = enclosure.covered.into_iter().filter(|_| is_held);
        enclosure.shut_in.into_iter().chain(covered).filter(is_idle).collect()
    }

    fn builds_wall(&self, task: Task) -> bool {
        self.board.indexes.wall_blueprints.contains(&task.object)
            && matches!(self.def(task).origin, TaskOrigin::Manual | TaskOrigin::While(_))
    }

    fn is_blueprint(&self, actor: ActorId) -> bool {
        self.runtime.kind_def(actor).is_some_and(|kind| kind.is_blueprint)
    }
}
