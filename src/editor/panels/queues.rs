//! Each unit's current order, and what waits.

use egui::{Rect, Response, Sense, Stroke, Ui, Vec2};

use crate::editor::map;
use crate::editor::preview::Preview;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, Ending, ListRow, Mark, glyphs};
use crate::runtime::{ActorId, CommandIndex, OrderId, Tick};
use crate::sandbox::Input;

/// How long a rejection stays listed, in seconds of game time.
const SETBACK_SECONDS: f64 = 20.0;

/// A queued order that is being dragged.
struct Dragged(ActorId, OrderId);

pub fn queues_ui(ui: &mut Ui, preview: &mut Preview) {
    let runtime = &preview.sandbox.runtime;
    let selected = preview.selected_units();
    let mut units: Vec<ActorId> =
        runtime.actors().filter(|&actor| runtime.default_command(actor).is_some()).collect();
    if units.is_empty() {
        return widgets::hint_ui(
            ui,
            "This scenario has no units. Add an actor whose kind has a default command.",
        );
    }
    units.sort_by_key(|unit| !selected.contains(unit));

    let (mut input, mut clicked) = (None, None);
    widgets::list_ui(ui, |ui| {
        for unit in units {
            let mut block =
                Block { preview, unit, is_selected: selected.contains(&unit), input: &mut input };
            if ui.push_id(unit, |ui| block.show(ui)).inner.clicked() {
                clicked = Some(unit);
            }
            ui.add_space(6.0);
        }
    });
    input.into_iter().for_each(|input| preview.input(input));
    clicked
        .into_iter()
        .for_each(|unit| map::select(preview, vec![unit], ui.input(|input| input.modifiers.shift)));
}

/// The rows of one unit.
struct Block<'a> {
    preview: &'a Preview,
    unit: ActorId,
    is_selected: bool,
    input: &'a mut Option<Input>,
}

impl Block<'_> {
    /// Gives the response of the rows that select the unit.
    fn show(&mut self, ui: &mut Ui) -> Response {
        let (sandbox, unit) = (&self.preview.sandbox, self.unit);
        let name = sandbox.world.name(unit);
        let mark = Mark::Tinted(glyphs::USER, map::team_color(ui, sandbox, unit));
        let squad = sandbox
            .runtime
            .group_of(unit, crate::runtime::GroupKind::Squad)
            .map_or("", |squad| sandbox.world.name(squad));
        let header =
            ListRow { is_strong: true, ending: Ending::Text(squad), ..ListRow::new(mark, name) }
                .show(ui, &format!("Unit {name}"));
        let current = self.current_ui(ui, name);
        self.queue_ui(ui, name);

        let recent = sandbox.pack().ticks(SETBACK_SECONDS);
        if let Some(setback) =
            self.preview.setbacks.get(&unit).filter(|setback| setback.tick + recent > sandbox.now())
        {
            let text =
                format!("{} at {}", setback.what, sandbox.describe_span(setback.tick - Tick(0)));
            let row = ListRow {
                indent: 1,
                is_dim: true,
                sense: Sense::hover(),
                ending: Ending::Text(&setback.why),
                ..ListRow::new(Mark::Glyph(glyphs::PROHIBIT), &text)
            };
            row.show(ui, &format!("{name}: {}. {}", setback.what, setback.why))
                .on_hover_text(&setback.why);
        }
        header.union(current)
    }

    fn mark(&self, command: Option<CommandIndex>) -> Mark<'_> {
        let pack = self.preview.sandbox.pack();
        let flat = command.and_then(|command| pack.content.commands.get(pack.command_id(command)));
        flat.map_or(Mark::None, |flat| Mark::Command(self.preview.project(), &flat.icons))
    }

    fn current_ui(&mut self, ui: &mut Ui, name: &str) -> Response {
        let (sandbox, unit) = (&self.preview.sandbox, self.unit);
        let (current, default) =
            (sandbox.runtime.current_order(unit), sandbox.runtime.default_command(unit));
        let text = match current {
            Some(held) => sandbox.describe_order(held.order),
            None => default.map_or("", |command| sandbox.command_name(command)).to_owned(),
        };
        let nodes = sandbox.runtime.active_nodes(unit);
        let titles: Vec<String> = nodes
            .iter()
            .skip(nodes.len().saturating_sub(2).max(usize::from(nodes.len() > 1)))
            .map(|node| sandbox.node_title(node))
            .collect();
        let state = if current.is_some() { titles.join(" › ") } else { "idle".to_owned() };
        let is_locked = sandbox.runtime.is_uncancellable(unit);
        let row = ListRow {
            indent: 1,
            is_selected: self.is_selected,
            ending: if is_locked {
                Ending::Pill("uncancellable", palette(ui).warning)
            } else {
                Ending::Text(&state)
            },
            ..ListRow::new(self.mark(current.map(|held| held.order.command).or(default)), &text)
        };
        let response = row.show(ui, &format!("{name} is doing {text}"));
        response.context_menu(|ui| {
            let why_not = if is_locked { "The order is uncancellable" } else { "The unit is idle" };
            if ui
                .add_enabled(current.is_some() && !is_locked, egui::Button::new("Cancel the order"))
                .on_disabled_hover_text(why_not)
                .clicked()
            {
                *self.input = Some(Input::Cancel(unit));
            }
            let has_queue = sandbox.runtime.queue(unit).next().is_some();
            if ui
                .add_enabled(has_queue, egui::Button::new("Clear the queue"))
                .on_disabled_hover_text("Nothing is queued")
                .clicked()
            {
                *self.input = Some(Input::ClearQueue(unit));
            }
        });
        response
    }

    fn queue_ui(&mut self, ui: &mut Ui, name: &str) {
        let (sandbox, unit) = (&self.preview.sandbox, self.unit);
        for (position, held) in sandbox.runtime.queue(unit).enumerate() {
            let words = sandbox.describe_order(held.order);
            let text = format!("{}  {words}", position + 1);
            let row = ListRow {
                indent: 1,
                ending: Ending::Text(if held.was_displaced { "displaced" } else { "" }),
                end_margin: theme::ROW - 4.0,
                sense: Sense::drag(),
                ..ListRow::new(Mark::Glyph(glyphs::DOTS_SIX_VERTICAL), &text)
            };
            let response = ui
                .push_id(held.id, |ui| {
                    row.show(ui, &format!("{name} queue {}: {words}", position + 1))
                })
                .inner;
            response.dnd_set_drag_payload(Dragged(unit, held.id));

            let dragged =
                response.dnd_hover_payload::<Dragged>().filter(|dragged| dragged.0 == unit);
            if let Some(from) = dragged.and_then(|dragged| {
                sandbox.runtime.queue(unit).position(|other| other.id == dragged.1)
            }) {
                let y = if from < position { response.rect.bottom() } else { response.rect.top() };
                ui.painter().hline(
                    response.rect.x_range(),
                    y,
                    Stroke::new(2.0, palette(ui).accent.text),
                );
                if let Some(dragged) = response.dnd_release_payload::<Dragged>() {
                    *self.input = Some(Input::MoveQueued(unit, dragged.1, position));
                }
            }
            let corner = Rect::from_center_size(
                response.rect.right_center() - Vec2::X * 18.0,
                Vec2::splat(theme::ROW - 2.0),
            );
            let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt(held.id).max_rect(corner));
            if widgets::icon_button(ui, glyphs::X, &format!("Remove {words} from the queue"))
                .clicked()
            {
                *self.input = Some(Input::RemoveQueued(unit, held.id));
            }
        }
    }
}
