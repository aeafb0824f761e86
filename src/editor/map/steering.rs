//! The part of the Routes overlay that is about bodies: velocities, and who waits for whom.

use adjutant_core::model::Location;
use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2};

use super::{MapFrame, add_accessible_label};
use crate::editor::preview::Preview;
use crate::editor::theme::palette;

/// A velocity is drawn as the way that it covers in this time.
const ARROW_SECONDS: f64 = 0.4;
const ARROW_HEAD: f32 = 5.0;
/// Arrows would hide a crowd of smaller bodies, so only the selection has them then.
const MIN_RADIUS: f32 = 8.0;

pub fn paint(MapFrame { ui, proj, sprites, .. }: MapFrame<'_>, preview: &Preview) {
    let (world, colors) = (&*preview.world, palette(ui));
    for sprite in sprites.iter().filter(|it| it.is_detailed && it.is_unit) {
        let Some((steering, at)) =
            world.steering(sprite.actor).zip(world.host().position(sprite.actor))
        else {
            continue;
        };
        if sprite.is_selected {
            for (velocity, color) in
                [(steering.wanted, colors.strong), (steering.velocity, colors.good.text)]
            {
                let Some(direction) = velocity.normalized() else { continue };
                let edge: Location = at + direction * steering.radius;
                let tip = edge + velocity * ARROW_SECONDS;
                paint_arrow(ui.painter(), proj.to_screen(edge), proj.to_screen(tip), color);
            }
        }
        let holder = steering.waiting_for.and_then(|actor| world.host().position(actor));
        let holder = holder.filter(|_| sprite.is_selected || sprite.radius >= MIN_RADIUS);
        if let Some((holder, delay)) = holder.zip(world.describe_delay(sprite.actor)) {
            let color = if steering.is_blocked { colors.bad.text } else { colors.warning.text };
            let (from, to) = (sprite.center, proj.to_screen(holder));
            let inset = (to - from).normalized() * sprite.radius * 0.55;
            paint_arrow(ui.painter(), from + inset, to - inset * 0.6, color);
            let label = format!("{} is {delay}", world.name(sprite.actor));
            add_accessible_label(ui, sprite.rect(), ("delay", sprite.actor), &label);
        }
    }
}

fn paint_arrow(painter: &Painter, from: Pos2, to: Pos2, color: Color32) {
    let (along, length) = ((to - from).normalized(), from.distance(to));
    if length < 2.0 {
        return;
    }
    let head: Vec2 = along * ARROW_HEAD.min(length);
    painter.line_segment([from, to - head], Stroke::new(1.6, color));
    let corners = vec![to, to - head + head.rot90() * 0.6, to - head - head.rot90() * 0.6];
    painter.add(Shape::convex_polygon(corners, color, Stroke::NONE));
}
