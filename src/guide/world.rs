use std::collections::BTreeMap;

use adjutant::*;

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct World {
    positions: BTreeMap<ActorId, Location>,
    attributes: BTreeMap<(ActorId, AttributeIndex), f64>,
    /// Where each walk leads, and how near is near enough.
    walks: BTreeMap<ActionHandle, (Goal, f64)>,
    spawned: u64,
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
        match action {
            HostAction::MoveTo { goal, within, .. } => {
                self.walks.insert(cx.handle(), (goal, within));
                Status::Running
            }
            // Nobody has a front here, and nothing is in the way of what an object becomes.
            HostAction::Face { .. } | HostAction::Clear { .. } => Status::Succeeded,
            _ => Status::Failed,
        }
    }

    fn poll_action(&mut self, cx: &mut ActionContext<'_>) -> Status {
        let (goal, within) = self.walks[&cx.handle()];
        let Some((here, there)) = self.position(cx.unit()).zip(cx.locate(self, goal)) else {
            return Status::Failed;
        };
        let next = here.toward(there, 3.0 * cx.tick_seconds());
        self.positions.insert(cx.unit(), next);
        cx.report_move(here, next);
        if next.distance(there) <= within { Status::Succeeded } else { Status::Running }
    }

    fn stop_action(&mut self, cx: &mut ActionContext<'_>, _: ExitReason) {
        self.walks.remove(&cx.handle());
    }

    // These two are optional, until a tree makes or removes an actor.

    fn spawn(&mut self, _: &Pack, _: KindIndex, at: Location) -> Option<ActorId> {
        self.spawned += 1;
        // The guide places its own actors below 1,000.
        let actor = ActorId(1_000 + self.spawned);
        self.positions.insert(actor, at);
        Some(actor)
    }

    fn removed(&mut self, actor: ActorId) {
        self.positions.remove(&actor);
        self.attributes.retain(|&(owner, _), _| owner != actor);
    }
}
