//! An actor's tags.

use adjutant_core::runtime::{ActorId, TagIndex};
use adjutant_sandbox::WorldView;
use egui::{Sense, Ui};

use super::{chip, flow};
use crate::editor::theme::palette;

/// Returns each of an actor's tags with its label, which includes the time left on a timed one.
pub fn tag_labels(
    world: &dyn WorldView,
    actor: ActorId,
) -> impl Iterator<Item = (TagIndex, String)> {
    world.runtime().tags(actor).map(|(tag, left)| {
        let time = left.map_or(String::new(), |left| format!(" · {}", world.describe_ticks(left)));
        (tag, format!("{}{time}", world.pack().tag_name(tag)))
    })
}

pub fn tag_chips_ui(ui: &mut Ui, world: &dyn WorldView, actor: ActorId) {
    if world.runtime().tags(actor).next().is_none() {
        return;
    }
    flow(ui, "Tags", |ui| {
        for (_, label) in tag_labels(world, actor) {
            chip(ui, &label, palette(ui).plain(), Sense::hover());
        }
    });
}
