//! The live scores of the children of a state that selects by utility, as bars and over time.

use std::collections::BTreeMap;
use std::sync::Arc;

use adjutant_core::model::{NodeKey, Real, State, TreeId};
use adjutant_core::runtime::Tick;
use egui::{Align2, Color32, Id, Rect, Sense, Stroke, Ui, pos2, vec2};

use crate::editor::judging;
use crate::editor::preview::Preview;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, LABEL_WIDTH};

const PLOT_HEIGHT: f32 = 84.0;
/// How far back the plot reaches.
const PLOT_SECONDS: f64 = 20.0;
const MAX_SAMPLES: usize = 4096;

/// The children's scores at each moment that has been shown.
type Samples = BTreeMap<Tick, Vec<Option<f64>>>;

pub fn ranking_ui(ui: &mut Ui, preview: &Preview, tree: &TreeId, parent: &State) {
    let view = judging::viewpoint(preview, Some(tree)).filter(|(_, view)| view.is_live);
    let Some((unit, view)) = view else {
        ui.weak("The scores show here while a unit runs this tree.");
        return;
    };
    let scores = judging::utilities(&view, parent);
    ui.weak(format!("As {} scores them now.", preview.world.name(unit)));
    let top = scores.iter().filter_map(|(_, score)| *score).fold(f64::MIN, f64::max);
    for (position, (name, score)) in scores.iter().enumerate() {
        bar_ui(ui, name, *score, top, color_of(ui, position));
    }

    // A rewind keeps the samples, and anything that changes the run drops them.
    let key = Id::new((preview.run.id, unit, preview.history.changes().len()));
    let (id, now) = (ui.id().with("samples"), preview.world.now());
    let kept = ui.data_mut(|data| data.remove_temp::<Option<(Id, Arc<Samples>)>>(id)).flatten();
    let mut samples =
        kept.filter(|(held, _)| *held == key).map(|(_, samples)| samples).unwrap_or_default();
    let all = Arc::make_mut(&mut samples);
    if all.len() == MAX_SAMPLES {
        all.pop_first();
    }
    all.insert(now, scores.iter().map(|(_, score)| *score).collect());
    plot_ui(ui, preview, &samples);
    ui.data_mut(|data| data.insert_temp(id, Some((key, samples))));
}

fn color_of(ui: &Ui, position: usize) -> Color32 {
    palette(ui).teams[position % palette(ui).teams.len()]
}

fn bar_ui(ui: &mut Ui, name: &NodeKey, score: Option<f64>, top: f64, color: Color32) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::hover());
    let (painter, colors) = (ui.painter(), palette(ui));
    let ink = if score == Some(top) { colors.strong } else { colors.dim };
    let label = widgets::layout_line(painter, name, widgets::body_font(), LABEL_WIDTH - 4.0);
    widgets::paint_line(painter, rect.left_center(), Align2::LEFT_CENTER, label, ink);
    let track = rect
        .with_min_x(rect.left() + LABEL_WIDTH)
        .with_max_x(rect.right() - 44.0)
        .shrink2(vec2(0.0, 4.0));
    painter.rect_filled(track, 3.0, colors.surface);
    let share = score.map_or(0.0, |score| (score / top.max(1.0)).clamp(0.0, 1.0) as f32);
    painter.rect_filled(track.with_max_x(track.left() + track.width() * share), 3.0, color);
    let text =
        score.map_or("out".to_owned(), |it| Real::new((it * 100.0).round() / 100.0).to_string());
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
    let plot: Rect = rect.shrink(6.0).with_max_y(rect.bottom() - 18.0);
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
