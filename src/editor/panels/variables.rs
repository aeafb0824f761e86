//! The selected actor's tags, attributes, blackboard and variables, as they are now.

use egui::{Sense, Ui};

use crate::editor::preview::Preview;
use crate::editor::theme::palette;
use crate::editor::widgets::{self, Ending, ListRow, Mark, glyphs};
use crate::model::{Real, in_words};
use crate::runtime::ActorId;
use crate::sandbox::Sandbox;

pub fn variables_ui(ui: &mut Ui, preview: &Preview) {
    let Some(&actor) = preview.selection.first() else {
        return widgets::hint_ui(
            ui,
            "Select an actor, a squad or a team on the map to see its variables.",
        );
    };
    let (sandbox, runtime, pack) =
        (&preview.sandbox, &preview.sandbox.runtime, preview.sandbox.pack());
    widgets::list_ui(ui, |ui| {
        heading_ui(ui, glyphs::USER, sandbox.world.name(actor));
        egui::Frame::new()
            .inner_margin(egui::Margin::symmetric(12, 2))
            .show(ui, |ui| tag_chips_ui(ui, sandbox, actor));
        for running in
            runtime.running_trees(actor).iter().filter(|running| !running.variables.is_empty())
        {
            heading_ui(ui, glyphs::TREE_STRUCTURE, &in_words(pack.tree_id(running.tree)));
            for (name, value) in &running.variables {
                value_ui(
                    ui,
                    name,
                    &value
                        .as_ref()
                        .map_or("no value".to_owned(), |value| sandbox.describe_value(value)),
                );
            }
        }
        heading_ui(ui, glyphs::HEARTBEAT, "Attributes");
        for (attribute, name, _) in pack.attributes.iter() {
            value_ui(
                ui,
                name,
                &Real::new(runtime.attribute(&sandbox.world, actor, attribute)).to_string(),
            );
        }
        if runtime.blackboard(actor).next().is_some() {
            heading_ui(ui, glyphs::NOTE_PENCIL, "Blackboard");
        }
        runtime
            .blackboard(actor)
            .for_each(|(name, value)| value_ui(ui, name, &sandbox.describe_value(value)));
    });
}

fn heading_ui(ui: &mut Ui, glyph: &str, title: &str) {
    ListRow { is_strong: true, sense: Sense::hover(), ..ListRow::new(Mark::Glyph(glyph), title) }
        .show(ui, &format!("Values of {title}"));
}

fn value_ui(ui: &mut Ui, name: &str, value: &str) {
    let row = ListRow {
        indent: 1,
        sense: Sense::hover(),
        ending: Ending::Text(value),
        ..ListRow::new(Mark::None, name)
    };
    row.show(ui, &format!("{name} = {value}"));
}

/// A chip for each grant, with the time left on a timed one.
pub fn tag_chips_ui(ui: &mut Ui, sandbox: &Sandbox, actor: ActorId) {
    if sandbox.runtime.tags(actor).next().is_none() {
        return;
    }
    widgets::flow(ui, "Tags", |ui| {
        for (tag, left) in sandbox.runtime.tags(actor) {
            let time =
                left.map_or(String::new(), |left| format!(" · {}", sandbox.describe_span(left)));
            widgets::chip(
                ui,
                &format!("{}{time}", sandbox.pack().tag_name(tag)),
                palette(ui).plain(),
                Sense::hover(),
            );
        }
    });
}
