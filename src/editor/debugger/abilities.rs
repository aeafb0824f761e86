//! Short reasons why an ability is not ready, for a disabled button.

use crate::model::Real;
use crate::runtime::decision::{Failure, Reading, Ruling};
use crate::runtime::{ActorId, Order};
use crate::sandbox::Sandbox;

/// Returns a line for each ability that the order needs and that is not ready.
pub fn hindrances(sandbox: &Sandbox, unit: ActorId, order: &Order) -> Vec<String> {
    let (_, decisions) = sandbox.runtime.explain_availability(&sandbox.world, unit, order);
    let unmet = decisions.iter().filter(|decision| decision.ruling == Ruling::Holds(false));
    let mut pending: Vec<&Reading> = unmet.flat_map(|decision| &decision.readings).collect();
    let mut lines = Vec::new();
    while let Some(reading) = pending.pop() {
        pending.extend(&reading.parts);
        lines.extend(reading.hindrance.iter().map(|failure| in_words(sandbox, unit, failure)));
    }
    lines.dedup();
    lines
}

fn in_words(sandbox: &Sandbox, unit: ActorId, failure: &Failure) -> String {
    match *failure {
        Failure::CannotPay { attribute, cost, held } => {
            let name = sandbox.pack().attribute_name(attribute);
            format!("Costs {} {name}, and it has {}", Real::new(cost), short_of_cost(held))
        }
        Failure::CoolingDown(tag) => {
            let grants = sandbox.runtime.tags(unit).filter(|&(held, _)| Some(held) == tag);
            match grants.filter_map(|(_, left)| left).max() {
                Some(left) => format!("Cooling down for {}", sandbox.describe_span(left)),
                None => "Cooling down".to_owned(),
            }
        }
        _ => "Its kind lists no such ability".to_owned(),
    }
}

/// Rounds an amount down, so that it never looks like enough to pay the cost.
pub(super) fn short_of_cost(held: f64) -> Real {
    Real::new((held * 10.0).floor() / 10.0)
}
