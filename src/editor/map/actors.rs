//! Draws actors on the map, with their kind, team, health and current command.

use adjutant_core::model::{Footprint, IconState, Icons, Real, capitalized};
use adjutant_core::runtime::{ActorId, GroupKind};
use adjutant_sandbox::WorldView;
use egui::{Align2, Painter, Pos2, Rect, Sense, Stroke, Ui, Vec2, vec2};
use rustc_hash::FxHashSet;

use super::camera::{MapExtent, Projection};
use super::crowd::{self, CrowdBatch, LevelOfDetail};
use super::figure::{Figure, icon_rect, paint_facing};
use super::objects;
use super::teams::{TeamStyle, TeamStyles};
use crate::editor::preview::Preview;
use crate::editor::theme::{self, Tone, palette};
use crate::editor::widgets;

/// An actor that is in view.
pub struct ActorSprite {
    pub actor: ActorId,
    pub center: Pos2,
    /// Half of its height.
    pub radius: f32,
    size: Vec2,
    figure: Figure,
    /// Whether it is drawn as a unit, which an actor with a body always is, and a building never.
    pub is_unit: bool,
    pub is_selected: bool,
    /// If false, the actor is drawn as a plain mark in a crowd.
    pub is_detailed: bool,
    is_worker: bool,
    team: TeamStyle,
    /// The unit's health from 0 to 1, if its kind has any.
    health: Option<f32>,
    has_fallen: bool,
}

impl ActorSprite {
    pub fn rect(&self) -> Rect {
        Rect::from_center_size(self.center, self.size)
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
    let radii = pack.kinds.iter().filter_map(|(.., def)| Some(def.body.as_ref()?.0));
    let overhang = radii.fold(pack.longest_footprint() + 0.5, f64::max) as f32 * proj.tile_size;
    let teams = TeamStyles::new(ui, world);
    let health = pack.health_attribute();
    let in_view = proj.visible_area(area.expand(overhang.max(20.0)), MapExtent::of_world(world));
    let mut actors: Vec<ActorId> =
        in_view.into_iter().flat_map(|area| world.actors_in(area)).collect();
    actors.sort_unstable();
    let sprites = actors.into_iter().filter_map(|actor| {
        let kind = runtime.kind_of(actor);
        let def = kind.map(|kind| &pack.kinds[kind]);
        let unit = def.filter(|def| def.default_command.is_some() || def.body.is_some());
        let authored = kind.and_then(|kind| pack.content.kinds.get(pack.kind_id(kind)));
        let figure = authored.map_or(Figure::Tiles(Footprint::ONE_TILE), |it| Figure::of(it));
        let rect = Some(figure.rect(proj, world.host().position(actor)?))
            .filter(|it| area.intersects(*it))?;
        let health = unit.and(health).and_then(|health| {
            let full = Some(pack.default_attribute(kind, health)).filter(|&full| full > 0.0)?;
            Some((runtime.attribute(world.host(), actor, health) / full).clamp(0.0, 1.0) as f32)
        });
        Some(ActorSprite {
            actor,
            center: rect.center(),
            radius: rect.height() / 2.0,
            size: rect.size(),
            figure,
            is_unit: figure.is_round(),
            is_selected: selected.contains(&actor),
            is_detailed: true,
            is_worker: unit.is_some_and(|def| def.is_worker),
            team: teams.of(world, actor),
            health,
            has_fallen: unit.is_some() && world.has_fallen(actor),
        })
    });
    let mut sprites: Vec<ActorSprite> = sprites.collect();
    let units = sprites.iter().filter(|sprite| sprite.is_unit).count();
    let detail = LevelOfDetail::update(ui, units, sprites.len());
    for sprite in sprites.iter_mut().filter(|sprite| detail.is_plain(sprite.is_unit)) {
        sprite.is_detailed = sprite.is_selected && selected.len() <= crowd::MAX_DETAILED_SELECTION;
        if matches!(sprite.figure, Figure::Token { .. }) && !sprite.is_detailed {
            sprite.radius = CrowdBatch::unit_radius(proj.tile_size);
            sprite.size = Vec2::splat(2.0 * sprite.radius);
        }
    }
    sprites.sort_by_key(|it| {
        let is_item = it.is_detailed && world.host().stack(it.actor).is_some();
        (it.is_detailed, it.is_unit, it.is_selected, !it.has_fallen, is_item)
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
        let is_round =
            sprite.is_unit && !matches!(sprite.figure, Figure::Token { is_worker: true });
        crowd.add(rect, is_round, color, sprite.is_selected.then_some(rim));
    }
    crowd
}

/// Units with no body can share a spot. The one on top then shows how many they are.
pub fn paint_stack_counts(ui: &Ui, sprites: &[ActorSprite]) {
    let is_token = |it: &&ActorSprite| matches!(it.figure, Figure::Token { .. }) && !it.has_fallen;
    let tokens: Vec<&ActorSprite> = sprites.iter().filter(is_token).collect();
    let tone = Tone { text: palette(ui).strong, fill: palette(ui).canvas };
    for (index, top) in tokens.iter().enumerate() {
        let is_hidden = |it: &&&ActorSprite| it.center.distance(top.center) < 0.4 * top.radius;
        let below = tokens[..index].iter().filter(is_hidden).count();
        if below > 0 && !tokens[index + 1..].iter().any(|it| is_hidden(&it)) {
            let (corner, text) =
                (top.rect().left_top() - Vec2::splat(4.0), format!("×{}", below + 1));
            objects::paint_number(ui.painter(), corner, Align2::LEFT_TOP, &text, tone);
            super::add_accessible_label(
                ui,
                top.rect(),
                ("stack", top.actor),
                &format!("{} units here", below + 1),
            );
        }
    }
}

pub fn actor_at(sprites: &[ActorSprite], at: Pos2) -> Option<ActorId> {
    /// Even a tiny body can be hit from this far, in points.
    const MIN_REACH: f32 = 6.0;
    let distance = |sprite: &ActorSprite| sprite.center.distance(at);
    let is_hit = |sprite: &&ActorSprite| match sprite.figure {
        Figure::Tiles(_) => sprite.rect().expand(1.0).contains(at),
        _ => distance(sprite) <= (sprite.radius + 2.0).max(MIN_REACH),
    };
    let near = sprites.iter().rev().filter(is_hit);
    near.min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|sprite| sprite.actor)
}

/// Paints a unit's kind, and the command of its order as a badge.
fn paint_icons(ui: &Ui, painter: &Painter, preview: &Preview, sprite: &ActorSprite) {
    /// On a smaller unit, the icon and the badge would only be noise.
    const MIN_ICON_RADIUS: f32 = 4.5;
    const MIN_BADGE_RADIUS: f32 = 8.0;
    let (runtime, colors) = (preview.world.runtime(), palette(ui));
    let paint = |icons: &Icons, rect: Rect, tint| {
        widgets::paint_icon(painter, preview.project(), icons, IconState::Normal, rect, tint);
    };
    if sprite.radius >= MIN_ICON_RADIUS {
        let own = runtime.kind_of(sprite.actor).and_then(|kind| preview.kind_icons(kind));
        let icons = own.unwrap_or_else(|| widgets::builtin_icons("person"));
        paint(&icons, icon_rect(sprite.rect(), 0.16), colors.on_team);
    }
    let order = runtime.current_order(sprite.actor).filter(|_| sprite.radius >= MIN_BADGE_RADIUS);
    if let Some(icons) = order.and_then(|held| preview.command_icons(held.order.command)) {
        let radius = (sprite.radius * 0.42).clamp(4.5, 10.0);
        let center = sprite.center + vec2(0.68, -0.68) * sprite.radius;
        painter.circle_filled(center, radius, colors.canvas);
        paint(icons, Rect::from_center_size(center, Vec2::splat(1.6 * radius)), colors.strong);
    }
}

pub fn sprite_ui(ui: &Ui, preview: &Preview, sprite: &ActorSprite, validity: TargetValidity) {
    let (world, colors) = (&*preview.world, palette(ui));
    let ActorSprite { actor, radius, .. } = *sprite;
    let mut painter = ui.painter().clone();
    let rect = sprite.rect();
    if validity == TargetValidity::Invalid || sprite.has_fallen {
        painter.multiply_opacity(0.4);
    }

    if sprite.is_unit {
        let rim = Stroke::new(1.0, colors.on_team);
        painter.add(sprite.team.shape(rect.shrink(0.5), sprite.figure, rim));
        paint_health(ui, &painter, sprite);
        if let Some(facing) = world.facing(actor) {
            paint_facing(ui, &painter, rect, facing);
        }
        paint_icons(ui, &painter, preview, sprite);
        objects::paint_badges(ui, preview, actor, rect);
        if !sprite.has_fallen {
            paint_needs(ui, world, sprite);
        }
    } else {
        let team = world.runtime().group_of(actor, GroupKind::Team).map(|_| sprite.team.color);
        objects::paint(ui, &painter, preview, actor, rect, team);
        paint_health(ui, &painter, sprite);
    }

    if sprite.is_selected || validity == TargetValidity::Valid {
        let color =
            if validity == TargetValidity::Valid { colors.good.text } else { colors.strong };
        let (ring, stroke) = (rect.expand(1.5), Stroke::new(1.6, color));
        let corner = if sprite.is_unit { ring.height() / 2.0 } else { theme::CORNER };
        ui.painter().rect_stroke(ring, corner, stroke, egui::StrokeKind::Outside);
    }
    let name = world.name(actor);
    // Workers show their names while there are few units, unless that would cover one, or its name.
    let shows_name = radius >= 11.0
        && sprite.is_worker
        && world.runtime().units().nth(12).is_none()
        && !has_unit_near_name(world, actor);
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

fn has_unit_near_name(world: &dyn WorldView, actor: ActorId) -> bool {
    let place = |actor: ActorId| world.host().position(actor);
    let others = world.runtime().units().filter(|&other| other != actor);
    let mut offsets = others.filter_map(|other| Some(place(other)? - place(actor)?));
    offsets.any(|offset| offset.x.abs() < 1.5 && (-0.2..1.5).contains(&offset.y))
}

/// A body wears its health on its rim, since a bar above it would lie on its neighbor in a crowd.
fn paint_health(ui: &Ui, painter: &Painter, sprite: &ActorSprite) {
    const RING_SEGMENTS: u8 = 24;
    let is_shown = |&health: &f32| health > 0.0 && (health < 1.0 || sprite.is_selected);
    let Some(health) = sprite.health.filter(is_shown) else { return };
    let (colors, rect) = (palette(ui), sprite.rect());
    let color = if health < 0.3 { colors.bad.text } else { colors.good.text };
    if matches!(sprite.figure, Figure::Body(_)) {
        let width = (sprite.radius * 0.2).clamp(1.5, 3.0);
        let radius = sprite.radius - width / 2.0;
        let point = |step: u8| {
            let turns = health * f32::from(step) / f32::from(RING_SEGMENTS) - 0.25;
            sprite.center + radius * Vec2::angled(turns * std::f32::consts::TAU)
        };
        let track = radius - (width + 1.0) / 2.0;
        painter.circle_stroke(sprite.center, track, Stroke::new(width + 1.0, colors.canvas));
        painter.line((0..=RING_SEGMENTS).map(point).collect(), Stroke::new(width, color));
    } else {
        let middle = rect.center_top() - vec2(0.0, 3.5);
        let bar = Rect::from_center_size(middle, vec2(0.9 * rect.width(), 3.0));
        painter.rect_filled(bar, 1.0, colors.canvas);
        painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * health), 1.0, color);
    }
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
    if let Some(delay) = world.describe_delay(actor) {
        ui.colored_label(palette(ui).warning.text, capitalized(&delay));
    }
    if let Some(health) = pack.health_attribute().filter(|_| runtime.is_unit(actor)) {
        ui.label(format!("Health {}", Real::new(runtime.attribute(world.host(), actor, health))));
    }
    objects::details_ui(ui, world, actor);
    widgets::tag_chips_ui(ui, world, actor);
}
