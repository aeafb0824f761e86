//! Short reasons why an ability is not ready, for a disabled button.

use adjutant_core::model::Real;
use adjutant_core::runtime::decision::{DecisionResult, ExprTrace, Failure};
use adjutant_core::runtime::{ActorId, Order};
use adjutant_sandbox::WorldView;

/// Returns a line for each ability that the order needs and that is not ready.
pub fn ability_blockers(world: &dyn WorldView, unit: ActorId, order: &Order) -> Vec<String> {
    let (_, decisions) = world.runtime().explain_availability(world.host(), unit, order);
    let unmet =
        decisions.iter().filter(|decision| decision.result == DecisionResult::Condition(false));
    let mut pending: Vec<&ExprTrace> = unmet.flat_map(|decision| &decision.traces).collect();
    let mut lines = Vec::new();
    while let Some(trace) = pending.pop() {
        pending.extend(&trace.operands);
        let failure = trace.failure.as_ref();
        lines.extend(failure.map(|failure| describe_blocker(world, unit, failure)));
    }
    lines.dedup();
    lines
}

fn describe_blocker(world: &dyn WorldView, unit: ActorId, failure: &Failure) -> String {
    match *failure {
        Failure::CannotPay { attribute, cost, held } => {
            let name = world.pack().attribute_name(attribute);
            format!("Costs {} {name}, and it has {}", Real::new(cost), round_down(held))
        }
        Failure::CoolingDown(tag) => {
            let grants = world.runtime().tags(unit).filter(|&(held, _)| Some(held) == tag);
            match grants.filter_map(|(_, left)| left).max() {
                Some(left) => format!("Cooling down for {}", world.describe_ticks(left)),
                None => "Cooling down".to_owned(),
            }
        }
        _ => "Its kind lists no such ability".to_owned(),
    }
}

/// Rounds an amount down, so that it never looks like enough to pay the cost.
pub(super) fn round_down(held: f64) -> Real {
    Real::new((held * 10.0).floor() / 10.0)
}
