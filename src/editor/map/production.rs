//! Production on the map: the queue beside the card, rally points, and a team's resources.

use adjutant_core::model::{IconState, Real};
use adjutant_core::runtime::program::Code;
use adjutant_core::runtime::{ActorId, AttributeIndex, Pack, Target};
use adjutant_project::Input;
use adjutant_sandbox::WorldView;
use egui::{Align2, Rect, Sense, Shape, Stroke, Ui, Vec2, vec2};
use indexmap::IndexSet;

use super::{MapFrame, add_accessible_label};
use crate::editor::preview::Preview;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, glyphs};

const ENTRY_SIZE: f32 = 30.0;
const GAP: f32 = 3.0;
/// A team's chip has room for this many resources.
const MAX_RESOURCES: usize = 3;
const MAX_RALLY_POINTS: usize = 16;

/// Shows the orders of the first selected unit that is producing. A click on one cancels it.
pub fn queue_ui(ui: &Ui, area: Rect, preview: &mut Preview) -> Option<()> {
    let (world, runtime, colors) = (&*preview.world, preview.world.runtime(), palette(ui));
    let is_producing = |&unit: &ActorId| {
        let command = runtime.current_order(unit).map(|held| held.order.command);
        command.is_some_and(|it| world.pack().commands[it].always_queues)
    };
    let unit = preview.each_selected_unit().find(is_producing)?;
    let production = runtime.production(unit);
    let mut rect =
        Rect::from_min_size(area.left_bottom() + vec2(12.0, -44.0), Vec2::splat(ENTRY_SIZE));
    let mut input = None;
    for (place, held) in
        (0..).zip(runtime.current_order(unit).into_iter().chain(runtime.queue(unit)))
    {
        if rect.right() > area.right() {
            break;
        }
        let response = ui.interact(rect, ui.id().with(("production", place)), Sense::click());
        let state = if response.hovered() { IconState::Hovered } else { IconState::Normal };
        let icons = preview.command_icons(held.order.command)?;
        widgets::paint_command_button(ui, preview.project(), icons, state, rect);
        widgets::paint_focus(ui, &response, theme::CORNER);
        if let Some(production) = production.as_ref().filter(|_| place == 0) {
            let track =
                Rect::from_min_size(rect.left_bottom() + vec2(0.0, 2.0), vec2(ENTRY_SIZE, 4.0));
            let color =
                if production.delay.is_some() { colors.warning.text } else { colors.good.text };
            ui.painter().rect_filled(track, 2.0, colors.line);
            let done = track.left() + ENTRY_SIZE * production.progress as f32;
            ui.painter().rect_filled(track.with_max_x(done), 2.0, color);
        }
        let name = world.command_name(held.order.command);
        let response =
            widgets::as_button(response, &format!("Cancel {name}, number {}", place + 1), false);
        if response.on_hover_text(format!("{name}. Click to cancel.")).clicked() {
            input = Some(if place == 0 {
                Input::Cancel { unit }
            } else {
                Input::RemoveQueued { unit, place }
            });
        }
        rect = rect.translate(vec2(ENTRY_SIZE + GAP, 0.0));
    }
    if let Some(delay) = production.and_then(|it| it.delay) {
        let (font, room) = (widgets::small_font(), area.right() - rect.left() - 8.0);
        let line = widgets::layout_line(ui.painter(), delay.as_str(), font, room.max(0.0));
        let at = rect.left_center() + vec2(4.0, 0.0);
        widgets::paint_line(ui.painter(), at, Align2::LEFT_CENTER, line, colors.warning.text);
    }
    preview.input([input?]);
    Some(())
}

pub fn paint_rally_points(MapFrame { ui, proj, .. }: MapFrame<'_>, preview: &Preview) {
    let (world, color) = (&*preview.world, palette(ui).good.text);
    let points = preview.each_selected_unit().filter_map(|unit| {
        let to = match world.runtime().rally_point(unit) {
            Target::Location(at) => at,
            target => world.host().position(target.actor()?)?,
        };
        let footprint = world.runtime().kind_def(unit)?.footprint;
        Some((unit, world.host().position(unit)? + footprint.diagonal() * 0.5, to))
    });
    for (unit, from, to) in points.take(MAX_RALLY_POINTS) {
        let ends = [from, to].map(|at| proj.to_screen(at));
        // The cost of dashes grows with their number.
        let dash = (ends[0].distance(ends[1]) / 200.0).max(4.0);
        ui.painter().extend(Shape::dashed_line(&ends, Stroke::new(1.2, color), dash, dash));
        widgets::paint_glyph(ui.painter(), ends[1] + vec2(4.0, -6.0), glyphs::FLAG, color);
        let label = format!("{} rallies at {to}", world.name(unit));
        add_accessible_label(
            ui,
            Rect::from_center_size(ends[1], Vec2::splat(12.0)),
            ("rally", unit),
            &label,
        );
    }
}

/// Returns the attributes that commands are paid for with by another than the unit itself.
pub fn resources(pack: &Pack) -> Vec<AttributeIndex> {
    let costs = pack.commands.iter().filter_map(|(.., command)| command.cost.as_ref());
    let shared = costs.filter(|cost| !matches!(&cost.from, Code::Operator(_, it) if it.is_empty()));
    let attributes: IndexSet<_> = shared.flat_map(|cost| &cost.pays).map(|&(it, _)| it).collect();
    attributes.into_iter().take(MAX_RESOURCES).collect()
}

/// Returns such as " · 120 gold".
pub fn describe_resources(
    world: &dyn WorldView,
    team: ActorId,
    resources: &[AttributeIndex],
) -> String {
    let amounts = resources.iter().map(|&attribute| {
        let held = world.runtime().attribute(world.host(), team, attribute);
        format!(" · {} {}", Real::new(held.floor()), world.pack().attribute_name(attribute))
    });
    amounts.collect()
}
