//! Paying for orders, and refunding those that do not succeed.

use serde::{Deserialize, Serialize};

use super::eval::Eval;
use super::program::CostDef;
use super::run::RunContext;
use super::validate::{InvalidState, ensure};
use super::{ActorId, AttributeIndex, Order, Pack, Reason};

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
                _ => short.push(Shortfall { attribute, price, held: held.unwrap_or(0.0) }),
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
        self.transfer(&payment, -1.0);
        Ok(Some(Box::new(payment)))
    }

    pub fn refund(&mut self, payment: &Payment) {
        self.transfer(payment, payment.share);
    }

    fn transfer(
        &mut self,
        &Payment { payer, ref amounts, .. }: &Payment,
        factor: f64,
    ) -> Option<()> {
        let kind = self.world.facts.actor(payer)?.kind;
        for &(attribute, amount) in amounts.iter().filter(|(_, amount)| *amount > 0.0) {
            let default = || self.pack.default_attribute(kind, attribute);
            let old = self.host.attribute(payer, attribute).unwrap_or_else(default);
            let new = (old + factor * amount).min(f64::MAX);
            self.world.write_attribute(self.pack, self.host, (payer, attribute), old, new);
        }
        self.world.apply_tag_rules(self.pack, self.host);
        Some(())
    }
}
