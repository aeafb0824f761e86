//! Objects on the map: designations, blueprints, items and stores, and the marks on them.

use adjutant_core::colony::{Board, Task};
use adjutant_core::model::{Footprint, IconState, Icons, Real, id_to_title};
use adjutant_core::runtime::ActorId;
use adjutant_sandbox::WorldView;
use egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, Vec2, vec2,
};

use super::figure::icon_rect;
use crate::editor::fonts;
use crate::editor::preview::Preview;
use crate::editor::theme::{self, Tone, palette};
use crate::editor::widgets::{self, glyphs};

/// Below this width, an object is only a colored square.
const MIN_DETAILED_SIZE: f32 = 11.0;

/// Returns the first task on an object that is work and not a need.
fn work_task_on(world: &dyn WorldView, object: ActorId) -> Option<Task> {
    let is_work = |task: &Task| world.pack().task_types[task.task_type].need().is_none();
    world.board().tasks_on(object).find(is_work)
}

fn tone_of(ui: &Ui, world: &dyn WorldView, object: ActorId) -> Tone {
    let colors = palette(ui);
    if world.runtime().kind_def(object).is_some_and(|def| def.is_blueprint) {
        colors.accent
    } else if work_task_on(world, object).is_some() {
        colors.warning
    } else if world.board().tasks_on(object).next().is_some() {
        colors.good
    } else {
        Tone { text: colors.dim, fill: colors.surface }
    }
}

/// Returns the colored square that represents an object at low detail.
pub fn plain_mark(ui: &Ui, world: &dyn WorldView, object: ActorId, rect: Rect) -> (Rect, Color32) {
    (rect.shrink(rect.width() * 0.1), tone_of(ui, world, object).text.gamma_multiply(0.6))
}

pub fn paint(
    ui: &Ui,
    painter: &Painter,
    preview: &Preview,
    object: ActorId,
    rect: Rect,
    team: Option<Color32>,
) {
    let (world, colors) = (&*preview.world, palette(ui));
    if rect.width() < MIN_DETAILED_SIZE {
        let (rect, color) = plain_mark(ui, world, object, rect);
        painter.rect_filled(rect, 0.0, color);
        return;
    }
    let (def, stack) = (world.runtime().kind_def(object), world.host().stack(object));
    let (work, tone) = (work_task_on(world, object), tone_of(ui, world, object));
    let is_blueprint = def.is_some_and(|def| def.is_blueprint);
    let outline = Stroke::new(1.0, tone.text.gamma_multiply(0.6));
    if is_blueprint {
        painter.rect_filled(rect.shrink(1.0), 0.0, tone.fill);
        let edge = rect.shrink(1.5);
        let (first, last) = (edge.left_top(), edge.right_bottom());
        let corners = [first, edge.right_top(), last, edge.left_bottom(), first];
        painter.extend(Shape::dashed_line(&corners, outline, 3.0, 2.0));
    } else if def.is_some_and(|def| def.blocks) && work.is_none() {
        painter.rect_filled(rect.expand(1.0), 0.0, colors.wall);
        // An object of one tile and no team is most often a built wall, and joins the others.
        let is_building = def.is_some_and(|def| def.footprint != Footprint::ONE_TILE);
        if let Some(color) = team.or(is_building.then_some(colors.dim)) {
            painter.rect_stroke(rect, theme::CORNER, Stroke::new(2.0, color), StrokeKind::Inside);
        }
    } else if stack.is_none() || work.is_some() {
        painter.rect(rect.shrink(0.5), theme::CORNER, tone.fill, outline, StrokeKind::Inside);
    }

    // A designated tile shows its task's icon, since the ground already shows its terrain.
    let designation = work.filter(|_| world.is_tile_proxy(object));
    let icons = designation.and_then(|task| preview.task_icons(task.task_type).cloned());
    let icons = icons.unwrap_or_else(|| icons_of(preview, object));
    paint_icon(painter, preview, icons, icon_rect(rect, 0.16), team.unwrap_or(tone.text));

    let count = stack.map_or(item_count(world, object), |stack| stack.count);
    if count > u32::from(stack.is_some()) {
        let corner = rect.right_bottom() + Vec2::splat(3.0);
        let tone = Tone { text: colors.strong, fill: colors.canvas };
        paint_number(painter, corner, Align2::RIGHT_BOTTOM, &count.to_string(), tone);
    }
}

/// Paints an actor's carried item, work progress, object weight, and forbidden or alert badge.
pub fn paint_badges(ui: &Ui, preview: &Preview, actor: ActorId, rect: Rect) {
    let (world, painter, colors) = (&*preview.world, ui.painter(), palette(ui));
    if rect.width() < MIN_DETAILED_SIZE {
        return;
    }
    let badge = (rect.width() * 0.3).clamp(5.5, 8.0);
    let load = world.host().contents(actor).first();
    if let Some(&load) = load.filter(|_| world.runtime().is_unit(actor)) {
        let center = rect.right_bottom() - Vec2::splat(1.0);
        painter.circle(center, badge + 1.0, colors.canvas, Stroke::new(1.0, colors.dim));
        let inside = Rect::from_center_size(center, Vec2::splat(badge * 1.5));
        paint_icon(painter, preview, icons_of(preview, load), inside, colors.strong);
    }
    if let Some(done) = world.runtime().work_done(actor) {
        let bar = Rect::from_min_size(rect.left_bottom() - vec2(0.0, 2.0), vec2(rect.width(), 3.0));
        painter.rect_filled(bar, 1.0, colors.canvas);
        let filled = bar.with_max_x(bar.left() + bar.width() * done as f32);
        painter.rect_filled(filled, 1.0, colors.good.text);
    }
    let weight = world.board().object_weight(actor);
    if weight != Board::DEFAULT_OBJECT_WEIGHT {
        let digits = Real::new((weight * 10.0).round() / 10.0).to_string();
        let at = rect.left_top() - Vec2::splat(4.0);
        let tone = Tone { text: colors.canvas, fill: colors.warning.text };
        paint_number(painter, at, Align2::LEFT_TOP, &digits, tone);
    }
    let mark = [
        (world.board().is_forbidden(actor), glyphs::PROHIBIT),
        (world.board().is_alert(actor), glyphs::SIREN),
    ];
    if let Some((_, glyph)) = mark.into_iter().find(|&(is_set, _)| is_set) {
        let center = rect.right_top() + vec2(-2.0, 2.0);
        painter.circle_filled(center, badge, colors.bad.text);
        let font = fonts::icons((badge * 1.6).round());
        painter.text(center, Align2::CENTER_CENTER, glyph, font, colors.canvas);
    }
}

/// Shows the colony details in an actor's tooltip.
pub fn details_ui(ui: &mut Ui, world: &dyn WorldView, actor: ActorId) {
    let (runtime, board, pack) = (world.runtime(), world.board(), world.pack());
    let def = runtime.kind_def(actor);
    let mut drifting: Vec<_> =
        def.iter().flat_map(|def| &def.drifts).map(|it| it.attribute).collect();
    drifting.dedup();
    for attribute in drifting {
        let level = runtime.attribute(world.host(), actor, attribute).round() + 0.0;
        ui.label(format!("{} {level}", id_to_title(pack.attributes.name(attribute))));
    }
    if let Some(stack) = world.host().stack(actor) {
        ui.label(format!("A stack of {}", stack.count));
    }
    let mut contents = indexmap::IndexMap::<&str, u32>::new();
    for &item in world.host().contents(actor) {
        let name = runtime.kind_def(item).map_or("", |def| def.name.as_str());
        let total = contents.entry(name).or_default();
        *total = total.saturating_add(world.host().stack(item).map_or(0, |stack| stack.count));
    }
    if !contents.is_empty() {
        let list: Vec<String> =
            contents.iter().map(|(name, count)| format!("{count} × {name}")).collect();
        let capacity = def.and_then(|def| def.capacity);
        let room = capacity.map(|most| format!(" ({} of {most})", item_count(world, actor)));
        ui.label(format!("Holds {}{}", list.join(", "), room.unwrap_or_default()));
    }
    for task in board.tasks_on(actor) {
        let holders: Vec<&str> = board.holders(task.id).map(|worker| world.name(worker)).collect();
        let state = match holders[..] {
            [] => "unclaimed".to_owned(),
            _ => format!("held by {}", holders.join(", ")),
        };
        ui.label(format!("{}: {state}", pack.task_types[task.task_type].name));
    }
    let weight = board.object_weight(actor);
    if board.tasks_on(actor).next().is_some() || weight != Board::DEFAULT_OBJECT_WEIGHT {
        ui.label(format!("Object weight {}", Real::new(weight)));
    }
    if board.is_alert(actor) {
        ui.colored_label(palette(ui).bad.text, "Alert");
    }
    if board.is_forbidden(actor) {
        ui.colored_label(palette(ui).bad.text, "Forbidden");
    }
}

fn item_count(world: &dyn WorldView, holder: ActorId) -> u32 {
    let stacks = world.host().contents(holder).iter().filter_map(|&item| world.host().stack(item));
    stacks.fold(0, |total, stack| total.saturating_add(stack.count))
}

fn icons_of(preview: &Preview, object: ActorId) -> Icons {
    let own = preview.world.runtime().kind_of(object).and_then(|kind| preview.kind_icons(kind));
    own.unwrap_or_else(|| widgets::builtin_icons("crate"))
}

fn paint_icon(painter: &Painter, preview: &Preview, icons: Icons, rect: Rect, tint: Color32) {
    widgets::paint_icon(painter, preview.project(), &icons, IconState::Normal, rect, tint);
}

pub fn paint_number(painter: &Painter, corner: Pos2, anchor: Align2, digits: &str, tone: Tone) {
    let line = widgets::layout_line(painter, digits, FontId::proportional(9.5), 40.0);
    let rect = anchor.anchor_size(corner, line.size() + vec2(4.0, 0.0));
    painter.rect_filled(rect, 3.0, tone.fill);
    widgets::paint_line(painter, rect.center(), Align2::CENTER_CENTER, line, tone.text);
}
