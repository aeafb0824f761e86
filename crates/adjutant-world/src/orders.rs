//! Orders to several units, given as a player or a script gives them.

use adjutant_core::colony::Obstacle;
use adjutant_core::runtime::OrderRequest;
use adjutant_core::{ActorId, Order, OrderId, TaskTypeIndex, Way, Whom};

use crate::World;

/// An order for units, squads and teams.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GroupOrder {
    /// Who gets it.
    pub recipients: Vec<ActorId>,
    /// The order.
    pub order: Order,
    /// What it does to the orders that they have.
    pub way: Way,
    /// Whether all of them take it.
    pub whom: Whom,
}

impl GroupOrder {
    /// An order that is issued to all of `recipients`.
    pub fn new(recipients: impl IntoIterator<Item = ActorId>, order: Order) -> Self {
        Self { recipients: Vec::from_iter(recipients), order, way: Way::Issue, whom: Whom::All }
    }
}

impl World {
    /// Gives orders at the same moment, so that the seed, and not their sequence, decides which
    /// unit is first. Returns the id of each unit's order.
    pub fn give(
        &mut self,
        orders: impl IntoIterator<Item = GroupOrder>,
    ) -> Vec<(ActorId, OrderId)> {
        let requests = Vec::from_iter(orders.into_iter().map(|it| OrderRequest {
            recipients: it.recipients,
            order: Some((it.order, it.way, it.whom)),
        }));
        self.scope(|runtime, host, _| runtime.dispatch_requests(host, &requests))
    }

    /// Cancels the current order of a unit, or of each member of a group.
    pub fn cancel(&mut self, unit: ActorId) {
        self.scope(|runtime, host, _| {
            runtime.expand_groups(&[unit]).into_iter().for_each(|unit| runtime.cancel(host, unit));
        });
    }

    /// Drops the waiting orders of a unit, or of each member of a group.
    pub fn clear_queue(&mut self, unit: ActorId) {
        self.scope(|runtime, host, _| {
            for unit in runtime.expand_groups(&[unit]) {
                runtime.clear_queue(host, unit);
            }
        });
    }

    /// Orders a worker to do a task, which is posted if it is not on the board yet.
    pub fn order_task(
        &mut self,
        worker: ActorId,
        task_type: TaskTypeIndex,
        object: ActorId,
        way: Way,
    ) -> Result<OrderId, Obstacle> {
        self.scope(|runtime, host, board| {
            let task = board.post(runtime, host, task_type, object).ok_or(Obstacle::Gone)?;
            board.order_task(runtime, host, worker, task, way)
        })
    }
}
