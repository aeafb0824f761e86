//! The editor of a response curve: a small plot whose points are dragged.

use adjutant_core::model::{Curve, Real, limits};
use egui::{
    Align2, Color32, CursorIcon, Pos2, Rect, Response, Sense, Stroke, Ui, Vec2, pos2, vec2,
};

use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, Item};

const SIZE: Vec2 = vec2(230.0, 124.0);
const GRAB_RADIUS: f32 = 9.0;

/// Each shape has points from 0 to 1 both ways.
const PRESETS: [(&str, &[(f64, f64)]); 5] = [
    ("Linear", &[(0.0, 0.0), (1.0, 1.0)]),
    ("Ease", &[(0.0, 0.0), (0.15, 0.06), (0.3, 0.22), (0.7, 0.78), (0.85, 0.94), (1.0, 1.0)]),
    ("Ease in", &[(0.0, 0.0), (0.25, 0.06), (0.5, 0.25), (0.75, 0.56), (1.0, 1.0)]),
    ("Step", &[(0.0, 0.0), (0.5, 0.0), (0.5, 1.0), (1.0, 1.0)]),
    (
        "Bell",
        &[(0.0, 0.0), (0.15, 0.12), (0.4, 0.9), (0.5, 1.0), (0.6, 0.9), (0.85, 0.12), (1.0, 0.0)],
    ),
];

/// The inputs and the outputs that the plot shows, each as its least and its greatest.
#[derive(Clone, Copy)]
struct PlotBounds {
    x: (f64, f64),
    y: (f64, f64),
}

impl PlotBounds {
    fn of(curve: &Curve) -> Self {
        let (first, last) = (curve.0.first(), curve.0.last());
        let (low, high) = (first.map_or(0.0, |it| it.0.get()), last.map_or(1.0, |it| it.0.get()));
        let y = curve.0.iter().fold((0.0, 1.0), |(low, high): (f64, f64), (_, y)| {
            (low.min(y.get()), high.max(y.get()))
        });
        Self { x: (low, if high > low { high } else { low + 1.0 }), y }
    }

    fn to_screen(self, plot: Rect, (x, y): (f64, f64)) -> Pos2 {
        let share = |value: f64, (low, high): (f64, f64)| {
            Real::new((value - low) / (high - low)).get().clamp(0.0, 1.0) as f32
        };
        plot.lerp_inside(vec2(share(x, self.x), 1.0 - share(y, self.y)))
    }

    fn point_at(self, plot: Rect, at: Pos2) -> (Real, Real) {
        let share = (plot.clamp(at) - plot.min) / plot.size();
        (between(self.x, share.x.into()), between(self.y, (1.0 - share.y).into()))
    }
}

/// Returns a value in a range, rounded to about a hundredth of it.
fn between((low, high): (f64, f64), share: f64) -> Real {
    let scale = 10_f64.powi(2 - (high - low).log10().round() as i32);
    Real::new(((low + (high - low) * share) * scale).round() / scale)
}

/// `input` is the value that goes into the curve now, if the sandbox has one.
pub fn curve_ui(ui: &mut Ui, curve: &mut Curve, input: Option<f64>) {
    let size = vec2(SIZE.x.min(ui.max_rect().width()), SIZE.y);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
    let plot = rect.shrink(10.0).with_min_x(rect.left() + 28.0).with_max_y(rect.bottom() - 24.0);
    edit_points(ui, &response, plot, curve);
    let pointed = response.hover_pos().or(response.interact_pointer_pos());
    paint(ui, rect, plot, curve, input, pointed.and_then(|at| point_near(plot, curve, at)));
    let live =
        input.and_then(|x| Some(format!(", {} gives {}", Real::new(x), Real::new(curve.at(x)?))));
    let name = format!("Curve of {} points{}", curve.0.len(), live.unwrap_or_default());
    widgets::as_button(response, &name, false)
        .on_hover_text("Drag a point. Double-click to add one, and right-click one to remove it.");

    ui.end_row();
    let ranges = PlotBounds::of(curve);
    let button = widgets::named(widgets::dropdown(ui, "Shape"), "Shape of the curve");
    let items = || {
        let presets = PRESETS.into_iter().map(|(name, points)| Item::new(name, Some(points)));
        presets.chain([Item::new("Flip upside down", None)]).collect()
    };
    match widgets::pick(&button, items) {
        Some(Some(points)) => {
            // A falling curve goes on falling, or the preset would reverse its meaning.
            let falls = curve.0.first().map(|it| it.1) > curve.0.last().map(|it| it.1);
            let points = points.iter().map(|&(x, y)| (if falls { 1.0 - x } else { x }, y));
            curve.0 = points.map(|(x, y)| (between(ranges.x, x), between(ranges.y, y))).collect();
            if falls {
                curve.0.reverse();
            }
        }
        Some(None) => {
            for (_, y) in &mut curve.0 {
                *y = between(ranges.y, (ranges.y.1 - y.get()) / (ranges.y.1 - ranges.y.0));
            }
        }
        None => {}
    }
    let mut ends = [ranges.x.0, ranges.x.1].map(Real::new);
    let mut is_changed = false;
    for (end, (word, name)) in ends.iter_mut().zip([("from", "Curve from"), ("to", "Curve to")]) {
        widgets::joining_word_ui(ui, word);
        is_changed |= widgets::named(widgets::number_ui(ui, end, ""), name).changed();
    }
    if is_changed {
        // An end that passes the other takes the whole curve along.
        let ([low, high], width) = (ends.map(Real::get), ranges.x.1 - ranges.x.0);
        let (low, high) = match low < high {
            true => (low, high),
            false if low == ranges.x.0 => (high - width, high),
            false => (low, low + width),
        };
        for (x, _) in &mut curve.0 {
            *x = Real::new(low + (high - low) * (x.get() - ranges.x.0) / (ranges.x.1 - ranges.x.0));
        }
    }
}

fn point_near(plot: Rect, curve: &Curve, at: Pos2) -> Option<usize> {
    let ranges = PlotBounds::of(curve);
    let distances =
        curve.0.iter().map(|&(x, y)| ranges.to_screen(plot, (x.get(), y.get())).distance(at));
    let nearest = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
    nearest.filter(|&(_, distance)| distance <= GRAB_RADIUS).map(|(point, _)| point)
}

fn edit_points(ui: &Ui, response: &Response, plot: Rect, curve: &mut Curve) -> Option<()> {
    let (at, ranges) =
        (response.interact_pointer_pos().or(response.hover_pos())?, PlotBounds::of(curve));
    let hovered = point_near(plot, curve, at);
    if hovered.is_some() {
        ui.ctx().set_cursor_icon(CursorIcon::Grab);
    }
    if response.drag_started() {
        // The ranges stay as they were, or dragging the highest point would move the plot under it.
        let held = ui
            .input(|input| input.pointer.press_origin())
            .and_then(|at| point_near(plot, curve, at))
            .map(|it| (it, ranges));
        ui.data_mut(|data| data.insert_temp(response.id, held));
    }
    if response.dragged() {
        let (point, ranges) =
            ui.data(|data| data.get_temp::<Option<(usize, PlotBounds)>>(response.id))??;
        let (x, y) = ranges.point_at(plot, at);
        // The ends move only up and down, and no point passes another.
        let neighbors =
            point.checked_sub(1).and_then(|it| curve.0.get(it)).zip(curve.0.get(point + 1));
        let x = neighbors
            .map(|(before, after)| Real::new(x.get().max(before.0.get()).min(after.0.get())));
        let held = curve.0.get_mut(point)?;
        *held = (x.unwrap_or(held.0), y);
    } else if response.double_clicked() && hovered.is_none() && curve.0.len() < limits::POINTS {
        let point = ranges.point_at(plot, at);
        curve.0.insert(curve.0.partition_point(|it| it.0 <= point.0), point);
    } else if response.secondary_clicked() && curve.0.len() > 2 {
        curve.0.remove(hovered?);
    }
    Some(())
}

fn paint(
    ui: &Ui,
    rect: Rect,
    plot: Rect,
    curve: &Curve,
    input: Option<f64>,
    pointed: Option<usize>,
) {
    let (painter, colors, ranges) = (ui.painter(), palette(ui), PlotBounds::of(curve));
    painter.rect_filled(rect, theme::CORNER, colors.canvas);
    for (y, value) in [(plot.top(), ranges.y.1), (plot.bottom(), ranges.y.0)] {
        painter.hline(plot.x_range(), y, Stroke::new(1.0, colors.line));
        let label = widgets::layout_line(
            painter,
            &Real::new(value).to_string(),
            widgets::small_font(),
            24.0,
        );
        widgets::paint_line(
            painter,
            pos2(plot.left() - 6.0, y),
            Align2::RIGHT_CENTER,
            label,
            colors.dim,
        );
    }
    let points: Vec<Pos2> =
        curve.0.iter().map(|&(x, y)| ranges.to_screen(plot, (x.get(), y.get()))).collect();
    painter.line(points.clone(), Stroke::new(1.6, colors.accent.text));
    for point in points {
        painter.circle(point, 3.5, colors.canvas, Stroke::new(1.5, colors.accent.text));
    }
    let live = input.and_then(|x| Some((x, curve.at(x)?)));
    if let Some(at) = live.map(|it| ranges.to_screen(plot, it)) {
        let stroke = Stroke::new(1.0, colors.good.text.gamma_multiply(0.5));
        painter.vline(at.x, at.y..=plot.bottom(), stroke);
        painter.circle_filled(at, 2.8, colors.good.text);
    }
    let short = |value: f64| Real::hundredths(value);
    let write = |x: f32, anchor: Align2, text: String, color: Color32| {
        painter.text(pos2(x, rect.bottom() - 4.0), anchor, text, widgets::small_font(), color);
    };
    write(plot.left(), Align2::LEFT_BOTTOM, short(ranges.x.0).to_string(), colors.dim);
    write(plot.right(), Align2::RIGHT_BOTTOM, short(ranges.x.1).to_string(), colors.dim);
    let pointed = pointed.and_then(|it| curve.0.get(it));
    let pointed = pointed.map(|(x, y)| ("", (x.get(), y.get()), colors.accent.text));
    if let Some((word, (x, y), color)) = pointed.or(live.map(|it| ("now ", it, colors.good.text))) {
        let text = format!("{word}{} → {}", short(x), short(y));
        write(plot.center().x, Align2::CENTER_BOTTOM, text, color);
    }
}
