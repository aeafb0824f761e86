//! The world as the edited scenario starts it, for drawing cones and heat maps in Edit mode.

use adjutant_core::model::Location;
use adjutant_core::runtime::{
    ActionContext, ActorId, AttributeIndex, ExitReason, Host, HostAction, Stack, Status, WorldMap,
};
use adjutant_sandbox::WorldView;
use egui::Id;

use crate::editor::preview::Preview;

/// A larger scenario takes too long to start on the window's thread after each edit.
const MAX_ACTORS: usize = 2_000;

#[derive(Default)]
pub struct StartWorld(Option<(Id, Box<dyn WorldView>)>);

impl StartWorld {
    /// Returns the world and its version.
    pub fn of(&mut self, preview: &Preview, actor_count: usize) -> Option<(Id, &dyn WorldView)> {
        let version = Id::new((preview.run.id, preview.run.manual_changes));
        self.0.take_if(|(held, _)| *held != version);
        (actor_count <= MAX_ACTORS).then(|| {
            let (_, world) = self.0.get_or_insert_with(|| (version, preview.setup().first_look()));
            (version, &**world)
        })
    }
}

/// A world in which some actors are being dragged. It is only read, so it can do nothing.
pub struct DragPreviewHost<'a> {
    pub host: &'a dyn Host,
    pub actors: &'a [ActorId],
    pub by: Location,
}

impl Host for DragPreviewHost<'_> {
    fn position(&self, actor: ActorId) -> Option<Location> {
        self.host
            .position(actor)
            .map(|at| if self.actors.contains(&actor) { at + self.by } else { at })
    }

    fn attribute(&self, actor: ActorId, attribute: AttributeIndex) -> Option<f64> {
        self.host.attribute(actor, attribute)
    }

    fn facing(&self, actor: ActorId) -> Option<Location> {
        self.host.facing(actor)
    }

    fn map(&self) -> Option<&dyn WorldMap> {
        self.host.map()
    }

    fn is_line_clear(&self, from: Location, to: Location) -> bool {
        self.host.is_line_clear(from, to)
    }

    fn stack(&self, actor: ActorId) -> Option<Stack> {
        self.host.stack(actor)
    }

    fn contents(&self, holder: ActorId) -> &[ActorId] {
        self.host.contents(holder)
    }

    fn set_attribute(&mut self, _: ActorId, _: AttributeIndex, _: f64) {}

    fn start_action(&mut self, _: HostAction<'_>, _: &mut ActionContext<'_>) -> Status {
        Status::Failed
    }

    fn poll_action(&mut self, _: &mut ActionContext<'_>) -> Status {
        Status::Failed
    }

    fn stop_action(&mut self, _: &mut ActionContext<'_>, _: ExitReason) {}
}
