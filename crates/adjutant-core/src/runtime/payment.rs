//! Paying for orders, and refunding those that do not succeed.

use serde::{Deserialize, Serialize};

use super::eval::Eval;
use super::held_order::HeldOrder;
use super::program::CostDef;
use super::run::RunContext;
use super::unit::{Unit, kind_def};
use super::validate::{InvalidState, ensure};
use super::{
    ActorId, AttributeIndex, ChangeCause, CommandIndex, Order, Outcome, Pack, Reason, Way,
};
use crate::model::{Policy, WhenPaid};

/// An attribute of which the payer has too little.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Shortfall {
    /// The attribute, such as gold.
    pub attribute: AttributeIndex,
    /// The price. It is `None` if its formula has no value.
    pub price: Option<f64>,
    /// How much the payer has. It is 0 if there is no payer.
    pub held: f64,
    /// Whether there is no payer, as when the team should pay and the unit has none.
    #[serde(default, skip_serializing_if = "crate::model::is_default")]
    pub lacks_payer: bool,
}

/// Amounts of a payer's attributes. It is fixed when it is paid, so that no later change to the
/// command can make or lose any.
#[derive(Clone, Debug)]
pub struct Payment {
    pub payer: ActorId,
    pub amounts: Vec<(AttributeIndex, f64)>,
    /// The share that a refund gives back.
    pub share: f64,
}

/// The payment for a command that ran inside an order when that was displaced.
pub type Prepayment = (CommandIndex, Box<Payment>);

impl Payment {
    /// Gives up the refund, since the order has delivered what it was paid for.
    pub fn spend(&mut self) {
        self.amounts.clear();
    }

    pub fn is_spent(&self) -> bool {
        self.amounts.is_empty()
    }

    pub fn validate(&self, pack: &Pack) -> Result<(), InvalidState> {
        let is_known =
            |&(attribute, _): &(AttributeIndex, f64)| pack.attributes.contains(attribute);
        ensure(self.amounts.iter().all(is_known), "an attribute is unknown")
    }
}

impl Eval<'_> {
    /// Works out a price, and checks that it can be paid.
    pub(super) fn price(&mut self, cost: &CostDef) -> Result<Payment, Reason> {
        let payer = self.actor(&cost.from).filter(|&it| self.facts.actor(it).is_some());
        let (mut amounts, mut short) = (Vec::new(), Vec::new());
        for &(attribute, ref amount) in &cost.pays {
            let price = self.number(amount).map(|it| it.max(0.0));
            let held = payer.and_then(|it| self.live_attribute(it, attribute));
            match price.zip(held) {
                Some((price, held)) if price <= held || price == 0.0 => {
                    amounts.push((attribute, price))
                }
                _ => short.push(Shortfall {
                    attribute,
                    price,
                    held: held.unwrap_or(0.0),
                    lacks_payer: held.is_none(),
                }),
            }
        }
        let payer = payer.filter(|_| short.is_empty());
        payer.map(|payer| Payment { payer, amounts, share: cost.refund }).ok_or(Reason::Cost(short))
    }
}

impl RunContext<'_> {
    /// Pays for an order, and returns the payment. A free order has none.
    pub fn pay(&mut self, order: &Order) -> Result<Option<Box<Payment>>, Reason> {
        if self.pack.commands[order.command].cost.is_none() {
            return Ok(None);
        }
        let Some(payment) = self.check(order, |check| check.price())? else { return Ok(None) };
        self.transfer(
            &payment,
            -1.0,
            &ChangeCause::Payment { unit: self.unit, command: order.command },
        );
        Ok(Some(Box::new(payment)))
    }

    /// Pays for a command that runs inside an order, unless that has paid before it was displaced.
    pub fn pay_within_order(&mut self, order: &Order) -> Result<Option<Box<Payment>>, Reason> {
        match self.prepaid.iter().position(|(command, _)| *command == order.command) {
            Some(at) => Ok(Some(self.prepaid.remove(at).1)),
            None => self.pay(order),
        }
    }

    pub fn refund(&mut self, command: CommandIndex, payment: &Payment) {
        self.transfer(payment, payment.share, &ChangeCause::Refund { unit: self.unit, command });
    }

    fn transfer(
        &mut self,
        &Payment { payer, ref amounts, .. }: &Payment,
        factor: f64,
        cause: &ChangeCause,
    ) -> Option<()> {
        let kind = self.world.facts.actor(payer)?.kind;
        for &(attribute, amount) in amounts.iter().filter(|(_, amount)| *amount > 0.0) {
            let default = || self.pack.default_attribute(kind, attribute);
            let old = self.host.attribute(payer, attribute).unwrap_or_else(default);
            let new = (old + factor * amount).min(f64::MAX);
            self.world.write_attribute(
                self.pack,
                self.host,
                (payer, attribute),
                [old, new],
                Some(cause.clone()),
            );
        }
        self.world.apply_tag_rules(self.pack, self.host);
        Some(())
    }
}

impl HeldOrder {
    pub(super) fn pays_at_start(&self, cx: &RunContext<'_>) -> bool {
        let cost = cx.pack.commands[self.order.command].cost.as_ref();
        cost.is_some_and(|cost| cost.paid == WhenPaid::AtStart)
    }

    pub(super) fn pay_once(&mut self, cx: &mut RunContext<'_>) -> Result<(), Reason> {
        if self.refund.is_none() {
            self.refund = cx.pay(&self.order)?;
        }
        Ok(())
    }

    /// Refunds what an order that is over has paid for and not had.
    pub(super) fn settle(&self, cx: &mut RunContext<'_>, has_succeeded: bool) {
        if let Some(payment) = self.refund.as_ref().filter(|_| !has_succeeded) {
            cx.refund(self.order.command, payment);
        }
        for (command, payment) in &self.prepaid {
            cx.refund(*command, payment);
        }
    }

    pub(super) fn validate_payments(&self, pack: &Pack) -> Result<(), InvalidState> {
        let is_known = |(command, _): &Prepayment| pack.commands.contains(*command);
        ensure(self.prepaid.iter().all(is_known), "a command is unknown")?;
        let mut payments = self.refund.iter().chain(self.prepaid.iter().map(|(_, it)| it));
        payments.try_for_each(|payment| payment.validate(pack))
    }
}

impl Unit {
    /// Comes before all that an order displaces, so that one which cannot be paid changes nothing.
    pub(super) fn check_cost(
        &self,
        cx: &mut RunContext<'_>,
        held: &HeldOrder,
        way: Way,
    ) -> Result<(), Reason> {
        let is_appended = way == Way::Append && self.current.is_some();
        let is_held_up = way == Way::Issue
            && self.is_uncancellable(cx.pack)
            && held.rules(cx).policy != Policy::Instant;
        if is_appended && self.is_full(kind_def(cx)) {
            Err(Reason::QueueFull)
        } else if (is_appended || is_held_up) && held.pays_at_start(cx) {
            Ok(())
        } else {
            cx.check(&held.order, |check| check.price()).map(drop)
        }
    }

    /// Keeps the cost of the current order, which has delivered what it was paid for.
    pub(super) fn forgo_refund(&mut self) {
        if let Some(refund) = self.current.as_mut().and_then(|held| held.refund.as_mut()) {
            refund.spend();
        }
    }

    /// An order can do all its work as it starts, and be cancelled before its first tick.
    pub(super) fn forgo_refund_if_done(&mut self) {
        if self.outcome() == Some(Outcome::Succeeded) {
            self.forgo_refund();
        }
    }

    /// Hands the prepayments back to the current order. A default command does not restart.
    #[inline]
    pub(super) fn store_prepayments(&mut self, cx: &mut RunContext<'_>) {
        while let Some((command, payment)) = cx.prepaid.pop() {
            match &mut self.current {
                Some(held) => held.prepaid.insert(0, (command, payment)),
                None => cx.refund(command, &payment),
            }
        }
    }
}
