//! The range and area circles shown while aiming, read from a command's tree and its ability.

use adjutant_core::model::catalog::Builtin;
use adjutant_core::model::{Expr, Location, Real};
use adjutant_core::runtime::{ActorId, CommandIndex, Target};
use adjutant_sandbox::WorldView;
use egui::{Align2, Color32, Shape, Stroke};

use super::MapFrame;
use crate::editor::outline::CommandOutline;
use crate::editor::preview::Preview;
use crate::editor::theme::palette;
use crate::editor::widgets;

/// Limits nested expressions, since variables can refer to each other.
const MAX_DEPTH: usize = 8;
const MAX_AREAS: usize = 3;

/// Draws the range around `unit`, and around the target each area that the command searches.
pub fn range_ui(frame: MapFrame<'_>, preview: &Preview, order: (ActorId, CommandIndex, Target)) {
    let (world, (unit, command, target)) = (&*preview.world, order);
    let pack = world.pack();
    let Some(outline) = CommandOutline::of(&pack.content, pack.command_id(command)) else { return };
    let (estimator, colors) = (RangeEstimator { world, unit, outline }, palette(frame.ui));
    if let Some((at, range)) = world.host().position(unit).zip(estimator.range()) {
        circle_ui(frame, at, range, "Range", colors.accent.text);
    }
    let aim = match target {
        Target::Location(at) => Some(at),
        _ => target.actor().and_then(|actor| world.host().position(actor)),
    };
    for (at, radius) in aim.into_iter().cycle().zip(estimator.area_radii()) {
        circle_ui(frame, at, radius, "Area", colors.warning.text);
    }
}

fn circle_ui(frame: MapFrame<'_>, at: Location, tiles: f64, noun: &str, color: Color32) {
    let MapFrame { ui, proj, .. } = frame;
    let center = proj.to_screen(at);
    let radius = tiles as f32 * proj.tile_size;
    if radius > 4.0 * ui.clip_rect().size().max_elem() {
        return;
    }
    let painter = ui.painter();
    let text = format!("{noun} {}", Real::new(tiles));
    painter.add(Shape::circle_filled(center, radius, color.gamma_multiply(0.08)));
    painter.circle_stroke(center, radius, Stroke::new(1.0, color));
    let label = widgets::layout_line(painter, &text, widgets::small_font(), f32::INFINITY);
    // Inside the circle where there is room, since its top may be at the edge of the map.
    let top = center - egui::vec2(0.0, radius - 4.0).max(egui::vec2(0.0, 36.0));
    let min_y = (ui.clip_rect().top() + super::HEADER_HEIGHT + 8.0).min(center.y);
    let top = egui::pos2(top.x, top.y.max(min_y));
    let rect = widgets::paint_line(painter, top, Align2::CENTER_TOP, label, color);
    super::add_accessible_label(ui, rect, &text, &text);
}

/// Evaluates the expressions whose values are known before an order starts.
struct RangeEstimator<'a> {
    world: &'a dyn WorldView,
    unit: ActorId,
    outline: CommandOutline<'a>,
}

impl<'a> RangeEstimator<'a> {
    /// Returns the stopping distance of the first move to the target.
    fn range(&self) -> Option<f64> {
        let mut walks = self.outline.calls_of(Builtin::MoveTo);
        let walk = walks.find(|call| call.with.get("to") == Some(&Expr::Target))?;
        self.evaluate(walk.with.get("within")?, 0).filter(|&range| range > 0.0)
    }

    /// The radius of each search around the target that an action acts on.
    fn area_radii(&self) -> Vec<f64> {
        let pack = self.world.pack();
        let kind = self.world.runtime().kind_of(self.unit);
        let kind = kind.and_then(|kind| pack.content.kinds.get(pack.kind_id(kind)));
        let uses = self.outline.ability_uses().into_iter().filter(|used| used.is_at_target);
        let abilities = uses.filter_map(|used| {
            kind?.abilities.iter().find(|it| it.tag.case_folded() == used.tag.case_folded())
        });
        let calls = self.outline.calls.iter().copied().chain(abilities.flat_map(|it| &it.effects));
        let mut radii: Vec<f64> = Vec::new();
        for actors in calls.filter_map(|call| call.with.get("actor")) {
            if let Expr::Find { around, radius, .. } = actors
                && **around == Expr::Target
                && let Some(radius) = self.evaluate(radius, 0)
                && radius > 0.0
                && radii.len() < MAX_AREAS
                && !radii.contains(&radius)
            {
                radii.push(radius);
            }
        }
        radii
    }

    fn evaluate(&self, expr: &'a Expr, depth: usize) -> Option<f64> {
        let of = |expr: &'a Expr| self.evaluate(expr, depth + 1);
        let number = match expr {
            _ if depth > MAX_DEPTH => return None,
            Expr::Number(number) => number.get(),
            Expr::Var(name) => of(self.outline.initial_value(name)?)?,
            Expr::Attribute(actor, name) if **actor == Expr::Unit => {
                let attribute = self.world.pack().attribute(name)?;
                self.world.runtime().attribute(self.world.host(), self.unit, attribute)
            }
            Expr::Add(a, b) => of(a)? + of(b)?,
            Expr::Subtract(a, b) => of(a)? - of(b)?,
            Expr::Multiply(a, b) => of(a)? * of(b)?,
            Expr::Divide(a, b) => of(a)? / of(b)?,
            _ => return None,
        };
        number.is_finite().then_some(number)
    }
}
