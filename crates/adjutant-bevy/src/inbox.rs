//! Delivers a game's messages to the runtime and the task board.

use adjutant_core::colony::Board;
use adjutant_core::runtime::OrderRequest;
use adjutant_core::{ActorId, Runtime};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;

use super::host::WorldHost;
use super::messages::{find_command, unknown_id_message};
use super::{CancelOrder, GiveOrder, PostTask, SetAutocast};

/// Messages wait here, since Bevy's own last only two updates and a tick may be further off.
#[derive(Resource, Default)]
pub(super) struct Inbox {
    orders: Vec<GiveOrder>,
    cancels: Vec<CancelOrder>,
    autocasts: Vec<SetAutocast>,
    tasks: Vec<PostTask>,
}

pub(super) fn collect_messages(
    mut orders: MessageReader<'_, '_, GiveOrder>,
    mut cancels: MessageReader<'_, '_, CancelOrder>,
    mut autocasts: MessageReader<'_, '_, SetAutocast>,
    mut tasks: MessageReader<'_, '_, PostTask>,
    mut inbox: ResMut<'_, Inbox>,
) {
    inbox.orders.extend(orders.read().cloned());
    inbox.cancels.extend(cancels.read().cloned());
    inbox.autocasts.extend(autocasts.read().cloned());
    inbox.tasks.extend(tasks.read().cloned());
}

impl Inbox {
    /// An order whose recipients are all disabled waits until one of them is enabled.
    pub fn take_due(world: &mut World) -> Self {
        let mut inbox = std::mem::take(&mut *world.resource_mut::<Self>());
        let is_disabled = |&entity: &Entity| world.get::<Disabled>(entity).is_some();
        let waits = |give: &mut GiveOrder| {
            !give.recipients.is_empty() && give.recipients.iter().all(is_disabled)
        };
        let waiting: Vec<GiveOrder> = inbox.orders.extract_if(.., waits).collect();
        world.resource_mut::<Self>().orders = waiting;
        inbox
    }

    pub fn deliver(self, runtime: &mut Runtime, board: &mut Board, host: &mut WorldHost<'_>) {
        // Cancels come first, so that their refunds can pay for the orders.
        for CancelOrder { unit, order } in self.cancels {
            let Some(unit) = host.roster().actor(unit) else { continue };
            if runtime.current_order(unit).is_some_and(|current| current.id == order) {
                runtime.cancel(host, unit);
            } else {
                runtime.remove_queued(host, unit, order);
            }
        }
        for SetAutocast { unit, command, is_on } in self.autocasts {
            match (find_command(runtime.pack(), &command), host.roster().actor(unit)) {
                (Ok(command), Some(unit)) => runtime.set_autocast(unit, command, is_on),
                (Err(fault), _) => log::error!("{fault}"),
                (_, None) => {}
            }
        }
        let mut requests = Vec::new();
        for give in self.orders {
            let recipients = give.recipients.iter().filter_map(|&it| host.roster().actor(it));
            let recipients: Vec<ActorId> = recipients.collect();
            match give.to_order(runtime.pack(), host.world()) {
                Ok(Some(order)) => requests
                    .push(OrderRequest { recipients, order: Some((order, give.way, give.whom)) }),
                Ok(None) => {
                    runtime.dispatch_requests(host, &std::mem::take(&mut requests));
                    let target = give.target(host.world());
                    runtime.give_smart(host, &recipients, target, give.way);
                }
                Err(fault) => log::error!("{fault}"),
            }
        }
        runtime.dispatch_requests(host, &requests);
        for PostTask { task_type: id, object } in self.tasks {
            let Some(task_type) = runtime.pack().task_type(&id) else {
                log::error!(
                    "{}",
                    unknown_id_message("task type", &id, runtime.pack().task_types.names())
                );
                continue;
            };
            let actor = host.roster().actor(object);
            if actor.and_then(|actor| board.post(runtime, host, task_type, actor)).is_none() {
                log::warn!("a task of the type \"{id}\" cannot be posted on {object}");
            }
        }
    }
}
