//! An actor's tags.

use egui::{Sense, Ui};

use super::{chip, flow};
use crate::editor::theme::palette;
use crate::runtime::{ActorId, TagIndex};
use crate::sandbox::Sandbox;

/// Returns each of an actor's tags with its label, which includes the time left on a timed one.
pub fn tag_labels(sandbox: &Sandbox, actor: ActorId) -> impl Iterator<Item = (TagIndex, String)> {
    sandbox.runtime.tags(actor).map(|(tag, left)| {
        let time =
            left.map_or(String::new(), |left| format!(" · {}", sandbox.describe_ticks(left)));
        (tag, format!("{}{time}", sandbox.pack().tag_name(tag)))
    })
}

pub fn tag_chips_ui(ui: &mut Ui, sandbox: &Sandbox, actor: ActorId) {
    if sandbox.runtime.tags(actor).next().is_none() {
        return;
    }
    flow(ui, "Tags", |ui| {
        for (_, words) in tag_labels(sandbox, actor) {
            chip(ui, &words, palette(ui).plain(), Sense::hover());
        }
    });
}
