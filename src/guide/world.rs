use std::collections::BTreeMap;

use adjutant::*;

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct World {
    positions: BTreeMap<ActorId, Location>,
    attributes: BTreeMap<(ActorId, AttributeIndex), f64>,
    /// Where each walk leads, and how near is near enough.
    walks: BTreeMap<ActionHandle, (Goal, f64)>,
}

impl Host for World {
    fn position(&self, actor: ActorId) -> Option<Location> {
        self.positions.get(&actor).copied()
    }

    fn attribute(&self, actor: ActorId, attribute: AttributeIndex) -> Option<f64> {
        self.attributes.get(&(actor, attribute)).copied()
    }

    fn set_attribute(&mut self, actor: ActorId, attribute: AttributeIndex, value: f64) {
        self.attributes.insert((actor, attribute), value);
    }

    fn start_action(&mut self, action: HostAction<'_>, cx: &mut ActionContext<'_>) -> Status {
        let HostAction::MoveTo { goal, within, .. } = action else { return Status::Failed };
        self.walks.insert(cx.handle(), (goal, within));
        Status::Running
    }

    fn poll_action(&mut self, cx: &mut ActionContext<'_>) -> Status {
        let (goal, within) = self.walks[&cx.handle()];
        let Some((here, there)) = self.position(cx.unit()).zip(goal.location(self)) else {
            return Status::Failed;
        };
        let next = here.toward(there, 3.0 * cx.tick_seconds());
        self.positions.insert(cx.unit(), next);
        if next.distance(there) <= within { Status::Succeeded } else { Status::Running }
    }

    fn stop_action(&mut self, cx: &mut ActionContext<'_>, _: ExitReason) {
        self.walks.remove(&cx.handle());
    }
}
