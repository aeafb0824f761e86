//! An order that a unit holds, and the checks that it passes on its way to starting.

use super::payment::{Payment, Prepayment};
use super::program::CommandRules;
use super::run::RunContext;
use super::value::Named;
use super::{
    ActorId, CommandIndex, Obedience, Order, OrderChange, OrderId, Outcome, Reason, TagIndex,
    Target, Value,
};
use crate::model::WhenDisplaced;

#[derive(Clone, Debug)]
pub struct HeldOrder {
    pub id: OrderId,
    pub order: Order,
    /// The unit that was asked to obey, and its answer. The question is asked only once.
    pub obedience: Option<(ActorId, Obedience)>,
    /// The order was issued, and waits only because the current one could not be cancelled.
    pub(super) replaces_current: bool,
    pub was_displaced: bool,
    /// The target actor's tags when the order was given. Checks read the live ones.
    pub target_tags: Vec<TagIndex>,
    /// The target of the whole group. The order's own target is this unit's place in the formation.
    pub group_target: Option<Target>,
    pub(super) kept_variables: Named<Value>,
    /// What comes back unless it succeeds. It is `None` until the cost is paid.
    pub(super) refund: Option<Box<Payment>>,
    pub(super) prepaid: Vec<Prepayment>,
    pub(super) is_autocast: bool,
}

impl HeldOrder {
    pub fn new(id: OrderId, order: Order) -> Self {
        Self {
            id,
            order,
            obedience: None,
            replaces_current: false,
            was_displaced: false,
            target_tags: Vec::new(),
            group_target: None,
            kept_variables: Vec::new(),
            refund: None,
            prepaid: Vec::new(),
            is_autocast: false,
        }
    }

    /// Returns what identifies the order in an event.
    pub(super) fn ids(&self) -> (OrderId, CommandIndex) {
        (self.id, self.order.command)
    }

    /// Every order is reported as over exactly once, so that is where it is refunded.
    pub(super) fn report(&self, cx: &mut RunContext<'_>, change: OrderChange) {
        cx.note_placement(self.order.command);
        if change.is_last() {
            self.settle(cx, change == OrderChange::Ended(Outcome::Succeeded));
        }
        cx.world.emit_order(cx.unit, self.id, self.order.command, change);
    }

    pub(super) fn rules<'a>(&self, cx: &RunContext<'a>) -> &'a CommandRules {
        &cx.pack.commands[self.order.command].rules
    }

    pub(super) fn admit(&self, cx: &mut RunContext<'_>) -> Result<(), Reason> {
        cx.world.scratch.refuel(cx.pack);
        cx.world.scratch.probe.set_order(Some(self.id));
        cx.check(&self.order, |check| check.admit())
    }

    pub(super) fn must_wait(&self, cx: &mut RunContext<'_>) -> bool {
        cx.check(&self.order, |check| check.must_wait())
    }

    pub(super) fn can_restart(&self, cx: &RunContext<'_>) -> bool {
        // It would deliver what it was paid for a second time.
        let has_delivered = self.refund.as_ref().is_some_and(|it| it.is_spent());
        self.order.resumes
            && !has_delivered
            && self.rules(cx).when_displaced == WhenDisplaced::Restart
    }

    pub(super) fn check_before_start(&mut self, cx: &mut RunContext<'_>) -> Result<(), Reason> {
        let unit = cx.unit;
        cx.world.scratch.probe.set_order(Some(self.id));
        cx.check(&self.order, |check| {
            match self.obedience.get_or_insert_with(|| (unit, check.ask_obedience())) {
                (by, Obedience::Refuses(says)) => {
                    Err(Reason::Refused { by: *by, says: says.clone() })
                }
                (_, Obedience::Obeys) => check.check_target(),
            }
        })
    }
}
