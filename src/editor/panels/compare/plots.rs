//! A box plot for each measure, with a dot for each run.

use adjutant_core::model::Real;
use adjutant_sandbox::compare::{Metric, Results, Row, Stats};
use egui::{Align, Layout, RichText, Stroke, Ui, vec2};
use egui_plot::{BoxElem, BoxPlot, BoxSpread, GridMark, Plot, Points, VPlacement};

use super::report::RunChoice;
use crate::editor::theme::{self, palette};
use crate::editor::widgets;

const MIN_WIDTH: f32 = 290.0;
const LANE_HEIGHT: f32 = 32.0;
const AXIS_HEIGHT: f32 = 22.0;
/// More dots would hide the box.
const MAX_DOTS: usize = 200;
/// In points.
const HOVER_RADIUS: f32 = 12.0;

/// `egui_plot` fades the labels of marks with a small step. This step keeps them visible.
const ALWAYS_LABELLED: f64 = 1e30;

pub struct Chart {
    pub measure: Metric,
    pub rows: Vec<Row>,
    /// For each variant, the seed and dot position of each plotted run.
    dots: Vec<Vec<(u64, [f64; 2])>>,
}

impl Chart {
    pub fn new(results: &Results, measure: Metric, rows: Vec<Row>) -> Self {
        let dots_of = |variant: usize| {
            let runs = results.runs(variant, &measure).take(MAX_DOTS).enumerate();
            // Steps of the golden ratio fill a lane evenly, however many there are.
            let jitter = |nth: usize| ((nth as f64 * 0.618 + 0.5).fract() - 0.5) * 0.5;
            runs.map(|(nth, (seed, number))| (seed, [number, lane_y(variant) + jitter(nth)]))
                .collect()
        };
        let dots = (0..rows.len()).map(dots_of).collect();
        Self { measure, dots, rows }
    }

    /// Returns the minimum and maximum over all runs, if any run has this measure.
    fn range(&self) -> Option<(f64, f64)> {
        let ranges = self.rows.iter().filter_map(|row| row.stats).map(|it| (it.min, it.max));
        ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    fn height(&self) -> f32 {
        LANE_HEIGHT * self.rows.len().max(2) as f32 + AXIS_HEIGHT
    }

    /// Returns the plotted run of a variant that is nearest to its mean.
    pub fn typical_run(&self, variant: usize) -> Option<RunChoice> {
        let mean = self.rows.get(variant)?.stats?.mean;
        let off = |&&(_, [number, _]): &&(u64, [f64; 2])| (number - mean).abs();
        let &(seed, _) = self.dots[variant].iter().min_by(|a, b| off(a).total_cmp(&off(b)))?;
        Some(RunChoice { variant, seed })
    }

    pub fn ui(&self, ui: &mut Ui) -> Option<RunChoice> {
        let (colors, label) = (palette(ui), &self.measure.label);
        let (min, max) = match self.range() {
            Some((min, max)) if min < max => (min, max),
            same => {
                let text = same.map_or("No run has this measure".to_owned(), |(only, _)| {
                    format!("{} in every run", Real::new(only))
                });
                let size = vec2(ui.available_width(), self.height());
                let (rect, _) = ui.allocate_exact_size(size, egui::Sense::hover());
                ui.painter().rect_filled(rect, theme::CORNER, colors.surface);
                ui.place(rect, egui::Label::new(RichText::new(text).weak()));
                return None;
            }
        };
        let names: Vec<String> = self.rows.iter().map(|row| row.variant.label()).collect();
        let lane = |variant| GridMark { value: lane_y(variant), step_size: ALWAYS_LABELLED };
        let name_at = |y: f64| names.get(-y as usize).cloned().unwrap_or_default();
        let plot = Plot::new(label)
            .height(self.height())
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .allow_axis_zoom_drag(false)
            .show_x(false)
            .show_y(false)
            .show_grid([true, false])
            .grid_color(colors.hover)
            .sense(egui::Sense::click())
            // Solving gives more rows than fit in view.
            .x_axis_position(VPlacement::Top)
            .x_grid_spacer(|input| round_marks(input.bounds))
            .x_axis_formatter(|mark, _| Real::new(mark.value).to_string())
            .y_grid_spacer(|_| (0..names.len()).map(lane).collect())
            .y_axis_formatter(|mark, _| name_at(mark.value));
        let shown = plot.show(ui, |plot| {
            let margin = (max - min) * 0.06;
            plot.set_plot_bounds_x(min - margin..=max + margin);
            plot.set_plot_bounds_y(lane_y(names.len()) + 0.5..=0.5);
            for (variant, row) in self.rows.iter().enumerate() {
                let Some(stats @ Stats { min, mean, max, .. }) = row.stats else { continue };
                // The quartiles of zeros and ones say nothing, so a rate's box is its interval.
                let interval = stats.interval(true).filter(|_| self.measure.is_rate);
                let [lower, median, upper] =
                    interval.map_or(stats.quartiles, |[low, high]| [low, mean, high]);
                let (min, max) = if self.measure.is_rate { (lower, upper) } else { (min, max) };
                let color = if variant == 0 { colors.dim } else { colors.accent.text };
                let spread = BoxSpread::new(min, lower, median, upper, max);
                let shape = BoxElem::new(lane_y(variant), spread).box_width(0.66);
                let shape = shape.whisker_width(0.33).fill(color.gamma_multiply(0.18));
                let boxes = vec![shape.stroke(Stroke::new(1.2, color))];
                plot.box_plot(BoxPlot::new("", boxes).horizontal().allow_hover(false));
                let dots: Vec<[f64; 2]> = self.dots[variant].iter().map(|&(_, at)| at).collect();
                let dots = Points::new("", dots).radius(1.6).color(color.gamma_multiply(0.6));
                plot.points(dots.allow_hover(false));
            }
        });
        let response = widgets::named(shown.response, &format!("Plot of {label}"));
        let pointer = response.hover_pos()?;
        let runs = self
            .dots
            .iter()
            .enumerate()
            .flat_map(|(variant, dots)| dots.iter().map(move |it| (variant, it)));
        let gap = |at: [f64; 2]| shown.transform.position_from_point(&at.into()).distance(pointer);
        let runs = runs.map(|(variant, &(seed, at))| (gap(at), RunChoice { variant, seed }, at[0]));
        let (_, run, number) =
            runs.filter(|it| it.0 < HOVER_RADIUS).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let number = match self.measure.is_rate {
            true => if number > 0.0 { "yes" } else { "no" }.to_owned(),
            false => self.rows[run.variant].format(number),
        };
        let response = response
            .on_hover_text_at_pointer(format!("Seed {}: {number}. Click to watch it.", run.seed));
        response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked().then_some(run)
    }
}

/// Lays out the charts with as many per row as fit.
pub fn charts_ui(
    ui: &mut Ui,
    charts: &[Chart],
    chart_ui: impl Fn(&mut Ui, &Chart) -> Option<RunChoice>,
) -> Option<RunChoice> {
    let mut clicked = None;
    let room = ui.available_width();
    let gap = 2.0 * theme::GAP;
    let columns = (((room + gap) / (MIN_WIDTH + gap)) as usize).max(1);
    let width = ((room + gap) / columns as f32 - gap).floor();
    for line in charts.chunks(columns) {
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = gap;
            for chart in line {
                ui.allocate_ui_with_layout(vec2(width, 0.0), Layout::top_down(Align::Min), |ui| {
                    ui.set_width(width);
                    let title = RichText::new(&chart.measure.label).color(palette(ui).strong);
                    ui.label(title).on_hover_text(chart.measure.help());
                    clicked = chart_ui(ui, chart).or(clicked);
                });
            }
        });
        ui.add_space(theme::GAP);
    }
    clicked
}

/// Returns two to five round axis marks. The default powers of ten often leave only one.
fn round_marks((from, to): (f64, f64)) -> Vec<GridMark> {
    let shortest = (to - from) / 5.0;
    let power = 10.0_f64.powf(shortest.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|times| times * power);
    let step = steps.find(|&step| step >= shortest).unwrap_or(10.0 * power);
    let values = (0..=5).map(|nth| ((from / step).ceil() + f64::from(nth)) * step);
    let values = values.take_while(|&value| value <= to);
    values.map(|value| GridMark { value, step_size: ALWAYS_LABELLED }).collect()
}

/// The first variant is at the top.
fn lane_y(variant: usize) -> f64 {
    -(variant as f64)
}
