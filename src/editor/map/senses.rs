//! The Senses overlay: cones of sight, last known places, and noises as they spread.

use adjutant_core::model::Location;
use adjutant_core::runtime::senses::Eye;
use adjutant_core::runtime::{ActorId, Host};
use adjutant_nav::{Area, Terrain, Tile, center_of, tile_of};
use adjutant_sandbox::WorldView;
use adjutant_sandbox::simulation::RecentNoise;
use egui::{Align2, Color32, Mesh, Rect, Shape, Stroke, StrokeKind, Ui, Vec2};

use super::camera::Projection;
use super::{MapFrame, TeamStyles, add_accessible_label};
use crate::editor::debugger::{causes_ui, why};
use crate::editor::preview::Preview;
use crate::editor::theme::palette;
use crate::editor::widgets;

/// With more actors that have senses in view, only the selected ones show theirs.
pub const MAX_SHOWN: usize = 32;
const DEGREES_PER_RAY: f64 = 1.5;
/// The front of a louder noise is drawn as a circle, since finding it tile by tile would be slow.
const MAX_TRACED_LOUDNESS: f64 = 24.0;

pub fn paint(MapFrame { ui, proj, sprites, .. }: MapFrame<'_>, preview: &Preview) {
    let (world, runtime) = (&*preview.world, preview.world.runtime());
    let teams = TeamStyles::new(ui, world);
    let has_senses =
        |actor: ActorId| runtime.kind_def(actor).is_some_and(|kind| kind.senses.is_some());
    let mut shown: Vec<_> = sprites.iter().filter(|sprite| has_senses(sprite.actor)).collect();
    if shown.len() > MAX_SHOWN {
        shown.retain(|sprite| sprite.is_selected);
    }
    // The circles of a selected army lie on top of each other, and must not hide it.
    let strength = (1.5 / shown.iter().filter(|it| it.is_selected).count().max(1) as f32).min(1.0);
    for sprite in shown.iter().filter(|_| shown.len() <= MAX_SHOWN) {
        let color = teams.of(world, sprite.actor).color;
        let tint = color.gamma_multiply(if sprite.is_selected { strength } else { 1.0 });
        if paint_sight(ui, proj, world, world.host(), (sprite.actor, sprite.is_selected), tint) {
            paint_memories(ui, proj, world, sprite.actor, color);
        }
    }
    for noise in &preview.run.recent.noises {
        paint_noise(ui, proj, world, noise);
    }
}

/// Paints what an actor can see, and returns whether it did. A full circle for each of an army
/// would bury the map, so only the selection has one.
pub fn paint_sight(
    ui: &Ui,
    proj: Projection,
    world: &dyn WorldView,
    host: &dyn Host,
    (actor, is_selected): (ActorId, bool),
    color: Color32,
) -> bool {
    let eye = world.runtime().eye(host, actor).filter(|eye| is_selected || eye.facing.is_some());
    let Some(eye) = eye else { return false };
    let is_watching = world.runtime().memories(actor).iter().any(|memory| memory.is_seen);
    let color = if is_watching && eye.facing.is_some() { palette(ui).warning.text } else { color };
    let rim: Vec<_> =
        outline(world.terrain(), &eye).into_iter().map(|at| proj.to_screen(at)).collect();
    let (mut mesh, fill) =
        (Mesh::default(), color.gamma_multiply(if is_selected { 0.18 } else { 0.11 }));
    for point in [proj.to_screen(eye.extent.center())].iter().chain(&rim) {
        mesh.colored_vertex(*point, fill);
    }
    (1..rim.len() as u32).for_each(|ray| mesh.add_triangle(0, ray, ray + 1));
    ui.painter().add(mesh);
    add_accessible_label(
        ui,
        Rect::from_points(&rim),
        ("sight", actor),
        &format!("Sight of {}", world.name(actor)),
    );
    if is_selected {
        // A closed line would grow spikes at the sharp corners behind walls.
        let stroke = Stroke::new(1.0, color.gamma_multiply(0.5));
        ui.painter()
            .extend(rim.windows(2).map(|pair| Shape::line_segment([pair[0], pair[1]], stroke)));
    }
    true
}

/// Returns the edge of what an eye sees, from one side of its cone all the way round to that side.
fn outline(terrain: &Terrain, eye: &Eye) -> Vec<Location> {
    let (facing, angle) = eye.facing.map_or((Location::new(1.0, 0.0), 360.0), |it| (it, eye.angle));
    let (from, half) = (eye.extent.center(), angle / 2.0);
    let fan = |first: f64, degrees: f64, reach: f64| {
        let rays = if reach > 0.0 { (degrees / DEGREES_PER_RAY).ceil().max(1.0) } else { 1.0 };
        (0..=rays as u32).map(move |ray| {
            let direction = facing.turned(first + degrees * f64::from(ray) / rays);
            from + direction * ray_length(terrain, Area::under(eye.extent), from, direction, reach)
        })
    };
    let mut points: Vec<Location> = fan(-half, angle, eye.sight).collect();
    if angle < 360.0 {
        points.extend(fan(half, 360.0 - angle, eye.near.clamp(0.0, eye.sight)));
        points.push(points[0]);
    }
    points
}

/// Returns how far a ray goes before it enters an opaque tile that is not the viewer's own.
fn ray_length(
    terrain: &Terrain,
    own: Area,
    from: Location,
    direction: Location,
    reach: f64,
) -> f64 {
    if terrain.area().is_none() {
        return reach;
    }
    let (mut tile, step) = (tile_of(from), |along: f64| if along < 0.0 { -1 } else { 1 });
    let to_edge = |index: i32, start: f64, along: f64| {
        ((f64::from(index) + 0.5 * f64::from(step(along)) - start) / along).abs()
    };
    loop {
        let (to_column, to_row) =
            (to_edge(tile.x, from.x, direction.x), to_edge(tile.y, from.y, direction.y));
        let length = to_column.min(to_row);
        tile = if length == to_column {
            tile.offset(step(direction.x), 0)
        } else {
            tile.offset(0, step(direction.y))
        };
        if length.is_nan() || length >= reach || (terrain.is_opaque(tile) && !own.contains(tile)) {
            return length.min(reach);
        }
    }
}

/// Marks where an actor last sensed each of those that it does not see, fading with the memory.
fn paint_memories(
    ui: &Ui,
    proj: Projection,
    world: &dyn WorldView,
    actor: ActorId,
    color: Color32,
) {
    let span =
        world.runtime().memory_seconds(world.host(), actor).unwrap_or(0.0).max(f64::MIN_POSITIVE);
    let memories = world.runtime().memories(actor).iter().filter(|it| it.is_noticed && !it.is_seen);
    for memory in memories.take(MAX_SHOWN) {
        let left =
            (1.0 - world.pack().seconds(world.now() - memory.sensed) / span).clamp(0.0, 1.0) as f32;
        let (center, color) = (proj.to_screen(memory.at), color.gamma_multiply(0.25 + 0.75 * left));
        let radius = (0.42 * proj.tile_size).max(6.0);
        ui.painter().circle(
            center,
            radius,
            palette(ui).canvas.gamma_multiply(0.6 * left),
            Stroke::new(1.5, color),
        );
        ui.painter().text(center, Align2::CENTER_CENTER, "?", widgets::body_font(), color);
        let label = format!(
            "{} last sensed {} at {}",
            world.name(actor),
            world.name(memory.other),
            memory.at
        );
        let rect = Rect::from_center_size(center, Vec2::splat(2.0 * radius));
        add_accessible_label(ui, rect, ("memory", actor, memory.other), &label);
    }
}

/// Shades the tiles that a noise has reached, and its front more strongly.
fn paint_noise(ui: &Ui, proj: Projection, world: &dyn WorldView, noise: &RecentNoise) {
    let age = world.pack().seconds(world.now() - noise.moment) / RecentNoise::SECONDS;
    let reach = noise.loudness * (0.15 + 1.7 * age).min(1.0);
    let color = palette(ui).warning.text.gamma_multiply((2.0 * (1.0 - age)).clamp(0.0, 1.0) as f32);
    let (terrain, source, center) = (world.terrain(), tile_of(noise.at), proj.to_screen(noise.at));
    if noise.loudness > MAX_TRACED_LOUDNESS || terrain.area().is_none() {
        ui.painter().circle_stroke(center, reach as f32 * proj.tile_size, Stroke::new(1.5, color));
    } else {
        let is_reached = |tile: Tile, range: f64| {
            center_of(tile).distance(noise.at) <= range
                && terrain.carries_sound(noise.at, center_of(tile), range)
        };
        let mut mesh = Mesh::default();
        let around =
            Area::from_corners(source, source).grown(reach.ceil() as i32).clip_to(terrain.grid());
        for tile in around
            .into_iter()
            .flat_map(Area::tiles)
            .filter(|&it| terrain.grid().is_open(it) && is_reached(it, reach))
        {
            let strength = if is_reached(tile, reach - 1.0) { 0.05 } else { 0.22 };
            mesh.add_colored_rect(proj.tile_rect(tile), color.gamma_multiply(strength));
        }
        ui.painter().add(mesh);
    }
    widgets::paint_glyph(ui.painter(), center, widgets::glyphs::SPEAKER_HIGH, color);
    let rect = Rect::from_center_size(center, Vec2::splat(16.0));
    add_accessible_label(
        ui,
        rect,
        ("noise", source, noise.moment),
        &format!("Noise at {}", noise.at),
    );
}

/// Says why the selected actor does or does not see the one under the pointer.
pub fn sight_tooltip_ui(ui: &mut Ui, map: (&Ui, Projection), preview: &Preview, other: ActorId) {
    let &[actor] = &preview.selection[..] else { return };
    let (world, (map, proj)) = (&*preview.world, map);
    let Some(cause) =
        why::sight_cause(world, preview.project(), actor, other).filter(|_| actor != other)
    else {
        return;
    };
    ui.separator();
    ui.set_min_width(260.0);
    causes_ui(ui, &[cause], None);
    if let Some(tile) = why::hiding_tile(world, actor, other) {
        let stroke = Stroke::new(2.0, palette(ui).bad.text);
        map.painter().rect_stroke(proj.tile_rect(tile), 0.0, stroke, StrokeKind::Inside);
        let ends =
            [actor, other].map(|it| proj.to_screen(world.host().position(it).unwrap_or_default()));
        map.painter().line_segment(ends, Stroke::new(1.0, stroke.color));
    }
}
