//! The live scores of the children of a state that selects by utility, as bars and over time.

use adjutant_core::model::{NodeKey, Real, State, TreeId};
use adjutant_core::runtime::Tick;
use egui::{Align2, Color32, Rect, Sense, Stroke, Ui, pos2, vec2};

use crate::editor::judging::{self, Samples};
use crate::editor::preview::Preview;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, LABEL_WIDTH};

const PLOT_HEIGHT: f32 = 84.0;
/// How far back the plot reaches.
const PLOT_SECONDS: f64 = 20.0;

pub fn ranking_ui(ui: &mut Ui, preview: &Preview, tree: &TreeId, parent: &State) {
    let view = judging::viewpoint(preview, Some(tree));
    let Some((unit, view)) = view else {
        ui.weak("The scores show here once the scenario has a unit.");
        return;
    };
    let scores = judging::utilities(&view, parent);
    let verb = if view.is_live { "scores" } else { "would score" };
    ui.weak(format!("As {} {verb} them now.", preview.world.name(unit)));
    let top = scores.iter().filter_map(|(_, score)| *score).fold(f64::MIN, f64::max);
    for (position, (name, score)) in scores.iter().enumerate() {
        bar_ui(ui, name, *score, top, color_of(ui, position));
    }
    let samples = judging::record_scores(ui.ctx(), preview, (unit, tree, &parent.name), &scores);
    plot_ui(ui, preview, &samples);
}

fn color_of(ui: &Ui, position: usize) -> Color32 {
    palette(ui).teams[position % palette(ui).teams.len()]
}

fn bar_ui(ui: &mut Ui, name: &NodeKey, score: Option<f64>, top: f64, color: Color32) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::hover());
    let (painter, colors) = (ui.painter(), palette(ui));
    let ink = if score == Some(top) { colors.strong } else { colors.dim };
    let label = widgets::layout_line(painter, name, widgets::body_font(), LABEL_WIDTH - 16.0);
    painter.circle_filled(rect.left_center() + vec2(4.0, 0.0), 3.5, color);
    widgets::paint_line(
        painter,
        rect.left_center() + vec2(12.0, 0.0),
        Align2::LEFT_CENTER,
        label,
        ink,
    );
    let track = rect
        .with_min_x(rect.left() + LABEL_WIDTH)
        .with_max_x(rect.right() - 44.0)
        .shrink2(vec2(0.0, 4.0));
    painter.rect_filled(track, 3.0, colors.surface);
    let share = score.map_or(0.0, |score| (score / top.max(1.0)).clamp(0.0, 1.0) as f32);
    painter.rect_filled(track.with_max_x(track.left() + track.width() * share), 3.0, color);
    let text = score.map_or("closed".to_owned(), |it| Real::hundredths(it).to_string());
    let value = widgets::layout_line(painter, &text, widgets::small_font(), 42.0);
    widgets::paint_line(painter, rect.right_center(), Align2::RIGHT_CENTER, value, ink);
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::WidgetType::Label, true, format!("{name} scores {text}"))
    });
    if score.is_none() {
        response.on_hover_text("It cannot be entered, or its utility has no value.");
    }
}

fn plot_ui(ui: &mut Ui, preview: &Preview, samples: &Samples) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), PLOT_HEIGHT), Sense::hover());
    let (painter, colors, world) = (ui.painter_at(rect), palette(ui), &*preview.world);
    painter.rect_filled(rect, theme::CORNER, colors.canvas);
    let (now, span) = (world.now(), world.pack().ticks(PLOT_SECONDS));
    let shown = || samples.range(Tick(now.0.saturating_sub(span.0))..=now);
    let values = shown().flat_map(|(_, scores)| scores.iter().flatten());
    let (low, high) =
        values.fold((0.0, 1.0), |(low, high): (f64, f64), &it| (low.min(it), high.max(it)));
    let plot: Rect =
        rect.shrink(6.0).with_max_y(rect.bottom() - 18.0).with_min_x(rect.left() + 30.0);
    for (y, value) in [(plot.top(), high), (plot.bottom(), low)] {
        painter.hline(plot.x_range(), y, Stroke::new(1.0, colors.line));
        let text = Real::new((value * 10.0).round() / 10.0).to_string();
        let label = widgets::layout_line(&painter, &text, widgets::small_font(), 26.0);
        widgets::paint_line(
            &painter,
            pos2(plot.left() - 4.0, y),
            Align2::RIGHT_CENTER,
            label,
            colors.dim,
        );
    }
    let point = |tick: Tick, score: f64| {
        let age = (now - tick).0 as f32 / span.0 as f32;
        plot.lerp_inside(vec2(1.0 - age, ((high - score) / (high - low)) as f32))
    };
    for child in 0..samples.get(&now).map_or(0, Vec::len) {
        let points = shown().map(|(&tick, scores)| Some(point(tick, (*scores.get(child)?)?)));
        for stretch in Vec::from_iter(points).split(Option::is_none).filter(|it| it.len() > 1) {
            painter.line(
                stretch.iter().flatten().copied().collect(),
                Stroke::new(1.5, color_of(ui, child)),
            );
        }
    }
    for (x, anchor, text) in [
        (plot.left(), Align2::LEFT_BOTTOM, format!("{PLOT_SECONDS} s ago")),
        (plot.right(), Align2::RIGHT_BOTTOM, "now".to_owned()),
    ] {
        painter.text(pos2(x, rect.bottom() - 2.0), anchor, text, widgets::small_font(), colors.dim);
    }
}
