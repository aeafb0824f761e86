//! Draws actors on the map, with their kind, team, health and current command.

use adjutant_core::model::{IconState, Icons, Real};
use adjutant_core::runtime::{ActorId, GroupKind};
use adjutant_sandbox::WorldView;
use egui::{Align2, Pos2, Rect, Sense, Stroke, Ui, Vec2, vec2};
use rustc_hash::FxHashSet;

use super::camera::{MapExtent, Projection};
use super::crowd::{self, CrowdBatch, LevelOfDetail};
use super::objects;
use super::teams::{TeamStyle, TeamStyles};
use crate::editor::preview::Preview;
use crate::editor::theme::{self, palette};
use crate::editor::widgets;

/// An actor that is in view.
pub struct ActorSprite {
    pub actor: ActorId,
    pub center: Pos2,
    pub radius: f32,
    pub is_unit: bool,
    is_selected: bool,
    /// If false, the actor is drawn as a plain mark in a crowd.
    pub is_detailed: bool,
    is_worker: bool,
    team: TeamStyle,
    /// The unit's health from 0 to 1, if the project has a health attribute.
    health: Option<f32>,
}

impl ActorSprite {
    pub fn rect(&self) -> Rect {
        Rect::from_center_size(self.center, Vec2::splat(2.0 * self.radius))
    }
}

/// Whether an actor could be the target of the order that is being aimed.
#[derive(Clone, Copy, PartialEq)]
pub enum TargetValidity {
    NotAiming,
    Valid,
    Invalid,
}

/// Returns the visible actors in draw order: the crowd, objects, then units (the selected last).
pub fn visible_sprites(
    ui: &Ui,
    preview: &Preview,
    proj: Projection,
    area: Rect,
) -> Vec<ActorSprite> {
    let (world, runtime, pack) = (&*preview.world, preview.world.runtime(), preview.world.pack());
    let selected: FxHashSet<ActorId> =
        runtime.expand_groups(&preview.selection).into_iter().collect();
    let radius = (proj.tile_size * 0.48).clamp(8.5, 20.0);
    let teams = TeamStyles::new(ui, world);
    let health = pack.health_attribute();
    let in_view = proj.visible_area(area.expand(radius), MapExtent::of(world.terrain().grid()));
    let mut actors: Vec<ActorId> =
        in_view.into_iter().flat_map(|area| world.actors_in(area)).collect();
    actors.sort_unstable();
    let sprites = actors.into_iter().filter_map(|actor| {
        let kind = runtime.kind_of(actor);
        let unit = kind.map(|kind| &pack.kinds[kind]).filter(|def| def.default_command.is_some());
        // An object stays within its tile, however small.
        let radius = if unit.is_some() { radius } else { proj.tile_size * 0.48 };
        let center = Some(proj.to_screen(world.host().position(actor)?))
            .filter(|&at| area.expand(radius).contains(at))?;
        let health = unit.and(health).map(|health| {
            let full = pack.default_attribute(kind, health).max(f64::MIN_POSITIVE);
            (runtime.attribute(world.host(), actor, health) / full).clamp(0.0, 1.0) as f32
        });
        Some(ActorSprite {
            actor,
            center,
            radius,
            is_unit: unit.is_some(),
            is_selected: selected.contains(&actor),
            is_detailed: true,
            is_worker: unit.is_some_and(|def| def.is_worker),
            team: teams.of(world, actor),
            health,
        })
    });
    let mut sprites: Vec<ActorSprite> = sprites.collect();
    let units = sprites.iter().filter(|sprite| sprite.is_unit).count();
    let detail = LevelOfDetail::update(ui, units, sprites.len());
    for sprite in sprites.iter_mut().filter(|sprite| detail.is_plain(sprite.is_unit)) {
        sprite.is_detailed = sprite.is_selected && selected.len() <= crowd::MAX_DETAILED_SELECTION;
        if sprite.is_unit && !sprite.is_detailed {
            sprite.radius = CrowdBatch::unit_radius(proj.tile_size);
        }
    }
    spread_apart(&mut sprites);
    sprites.sort_by_key(|it| {
        let is_item = it.is_detailed && world.host().stack(it.actor).is_some();
        (it.is_detailed, it.is_unit, it.is_selected, it.health != Some(0.0), is_item)
    });
    sprites
}

/// Batches plain marks, whose shape and color show each actor's kind, team and whether it lives.
pub fn build_crowd(ui: &Ui, world: &dyn WorldView, sprites: &[ActorSprite]) -> CrowdBatch {
    let mut crowd = CrowdBatch::default();
    let rim = palette(ui).strong;
    for sprite in sprites {
        let (rect, color) = match sprite.health {
            _ if !sprite.is_unit => objects::plain_mark(ui, world, sprite.actor, sprite.rect()),
            Some(0.0) => (sprite.rect(), sprite.team.color.gamma_multiply(0.4)),
            _ => (sprite.rect(), sprite.team.color),
        };
        let is_round = sprite.is_unit && !sprite.is_worker;
        crowd.add(rect, is_round, color, sprite.is_selected.then_some(rim));
    }
    crowd
}

/// Units do not block each other, so several may share a spot. They are drawn side by side, so
/// that each can be seen and clicked.
fn spread_apart(sprites: &mut [ActorSprite]) {
    /// The cost is quadratic, and a larger crowd is unreadable anyway.
    const MAX_UNITS: usize = 200;
    const ROUNDS: usize = 4;

    let mut units: Vec<&mut ActorSprite> =
        sprites.iter_mut().filter(|sprite| sprite.is_unit).collect();
    let count = if units.len() > MAX_UNITS { 0 } else { units.len() };
    let pairs = (0..count).flat_map(|second| (0..second).map(move |first| (first, second)));
    for (first, second) in std::iter::repeat_n(pairs, ROUNDS).flatten() {
        let apart = units[second].center - units[first].center;
        let overlap = 1.8 * units[first].radius - apart.length();
        if overlap > 0.0 {
            let along =
                if apart.length() < 0.5 { Vec2::angled(second as f32) } else { apart.normalized() };
            units[first].center -= along * overlap / 2.0;
            units[second].center += along * overlap / 2.0;
        }
    }
}

pub fn actor_at(sprites: &[ActorSprite], at: Pos2) -> Option<ActorId> {
    let distance = |sprite: &ActorSprite| sprite.center.distance(at);
    let near = sprites.iter().rev().filter(|sprite| distance(sprite) <= sprite.radius + 2.0);
    near.min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|sprite| sprite.actor)
}

/// A unit shows its current order's command, or else its kind's icon, or else its default command.
fn icons(preview: &Preview, actor: ActorId) -> Icons {
    let runtime = preview.world.runtime();
    let of_command = |command| preview.command_icons(command).cloned();
    let of_kind = || preview.kind_icons(runtime.kind_of(actor)?);
    let ordered = runtime.current_order(actor).and_then(|held| of_command(held.order.command));
    let idle = || of_command(runtime.default_command(actor)?);
    ordered.or_else(of_kind).or_else(idle).unwrap_or_else(|| widgets::builtin_icons("crate"))
}

pub fn sprite_ui(ui: &Ui, preview: &Preview, sprite: &ActorSprite, validity: TargetValidity) {
    let (world, colors) = (&*preview.world, palette(ui));
    let ActorSprite { actor, center, radius, .. } = *sprite;
    let mut painter = ui.painter().clone();
    let rect = sprite.rect();
    if validity == TargetValidity::Invalid || sprite.health == Some(0.0) {
        painter.multiply_opacity(0.4);
    }

    if sprite.is_unit {
        let color = sprite.team.color;
        if let Some(facing) = world.facing(actor).map(|it| vec2(it.x as f32, it.y as f32)) {
            let base = center + facing * (radius - 2.0);
            let across = facing.rot90() * radius * 0.4;
            let arrow = vec![center + facing * (radius + 3.5), base + across, base - across];
            painter.add(egui::Shape::convex_polygon(arrow, color, Stroke::NONE));
        }
        let rim = Stroke::new(1.0, colors.on_team);
        painter.add(sprite.team.body_shape(rect, sprite.is_worker, rim));
        let icons = icons(preview, actor);
        let inside = rect.shrink(radius * 0.28);
        let project = preview.project();
        widgets::paint_icon(&painter, project, &icons, IconState::Normal, inside, colors.on_team);
        objects::paint_badges(ui, preview, actor, rect);
        paint_needs(ui, world, sprite);
    } else {
        objects::paint(ui, &painter, preview, actor, rect);
    }

    if let Some(health) = sprite.health.filter(|&it| it > 0.0 && (it < 1.0 || sprite.is_selected)) {
        let bar =
            Rect::from_center_size(rect.center_top() - vec2(0.0, 7.0), vec2(1.8 * radius, 3.0));
        painter.rect_filled(bar, 1.0, colors.canvas);
        let color = if health < 0.3 { colors.bad.text } else { colors.good.text };
        painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * health), 1.0, color);
    }
    if sprite.is_selected || validity == TargetValidity::Valid {
        let color =
            if validity == TargetValidity::Valid { colors.good.text } else { colors.strong };
        ui.painter().circle_stroke(center, radius + 3.5, Stroke::new(1.6, color));
    }
    let name = world.name(actor);
    // Workers show their names while there are few units.
    let shows_name =
        radius >= 11.0 && sprite.is_worker && world.runtime().units().nth(12).is_none();
    if shows_name || (sprite.is_selected && preview.selection == [actor]) {
        let label = widgets::layout_line(ui.painter(), name, widgets::small_font(), 160.0);
        let rect =
            Align2::CENTER_TOP.anchor_size(rect.center_bottom() + vec2(0.0, 6.0), label.size());
        let fill = colors.canvas.gamma_multiply(0.8);
        let color = if sprite.is_selected { colors.strong } else { colors.text };
        ui.painter().rect_filled(rect.expand2(vec2(3.0, 0.0)), theme::CORNER, fill);
        ui.painter().galley(rect.min, label, color);
    }
    let response = ui.interact(rect, ui.id().with(actor), Sense::hover());
    widgets::as_button(response, &format!("Actor {name}"), sprite.is_selected);
}

/// Draws a gauge for each of a worker's needs, which is full once the need reaches its threshold.
fn paint_needs(ui: &Ui, world: &dyn WorldView, sprite: &ActorSprite) {
    let (runtime, pack, colors) = (world.runtime(), world.pack(), palette(ui));
    let needs = pack.task_types.iter().filter_map(|(_, _, def)| def.need());
    for (place, need) in needs.filter(|_| sprite.is_worker).enumerate() {
        let level = runtime.attribute(world.host(), sprite.actor, need.attribute);
        let initial = pack.default_attribute(runtime.kind_of(sprite.actor), need.attribute);
        let (share, color) = match (level - initial) / (need.threshold - initial) {
            _ if need.is_vital(level) => (1.0, colors.bad.text),
            _ if need.is_past_threshold(level) => (1.0, colors.warning.text),
            share => (Real::new(share).get().clamp(0.0, 1.0) as f32, colors.dim),
        };
        let middle = sprite.rect().left_center() - Vec2::X * (7.0 + 4.0 * place as f32);
        let gauge = Rect::from_center_size(middle, vec2(3.0, 1.6 * sprite.radius));
        ui.painter().rect_filled(gauge, 1.0, colors.canvas);
        let filled = gauge.with_min_y(gauge.bottom() - gauge.height() * share);
        ui.painter().rect_filled(filled, 1.0, color);
    }
}

pub fn tooltip_ui(ui: &mut Ui, preview: &Preview, actor: ActorId) {
    let (world, runtime, pack) = (&*preview.world, preview.world.runtime(), preview.world.pack());
    ui.label(widgets::strong(world.name(actor), ui));
    let kind = runtime.kind_of(actor).map(|kind| pack.kinds[kind].name.as_str());
    let groups = [GroupKind::Squad, GroupKind::Team]
        .map(|kind| runtime.group_of(actor, kind).map(|group| world.name(group)));
    ui.weak(kind.into_iter().chain(groups.into_iter().flatten()).collect::<Vec<_>>().join(" · "));
    if let Some(held) = runtime.current_order(actor) {
        ui.label(world.describe_order_view(held));
    }
    if let Some(health) = pack.health_attribute().filter(|_| runtime.is_unit(actor)) {
        ui.label(format!("Health {}", Real::new(runtime.attribute(world.host(), actor, health))));
    }
    objects::details_ui(ui, world, actor);
    widgets::tag_chips_ui(ui, world, actor);
}
