//! An attribute's value over time. Each step of it has a Why?.

use adjutant_core::model::Real;
use adjutant_core::runtime::{ActorId, AttributeIndex, Tick};
use adjutant_sandbox::history::{AttributeHistory, AttributeStep, Serial};
use adjutant_sandbox::simulation::RunId;
use egui::{Align2, Pos2, Rangef, Rect, Sense, Stroke, Ui, pos2, remap, vec2};

use crate::editor::preview::Preview;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, ListRow, RowIcon, WHY_WIDTH};

const HEIGHT: f32 = 92.0;
const LISTED_STEPS: usize = 4;
/// With more steps than this, their dots would hide the line.
const MAX_DOTS: usize = 120;
const PICK_DISTANCE: f32 = 14.0;

pub struct AttributePlot {
    run: RunId,
    history: AttributeHistory,
}

impl AttributePlot {
    pub fn new(preview: &Preview, actor: ActorId, attribute: AttributeIndex) -> Self {
        Self { run: preview.run.id, history: AttributeHistory::new(actor, attribute) }
    }

    pub fn attribute(&self) -> AttributeIndex {
        self.history.attribute
    }

    /// Returns the step that the user wants explained.
    pub fn ui(&mut self, ui: &mut Ui, preview: &Preview, actor: ActorId) -> Option<Serial> {
        if (self.run, self.history.actor) != (preview.run.id, actor) {
            *self = Self::new(preview, actor, self.attribute());
        }
        let log = preview.history.log();
        self.history.catch_up(log);
        let steps: Vec<&AttributeStep> =
            self.history.steps_until(log, preview.world.now()).collect();
        let mut picked = self.plot_ui(ui, preview, &steps);
        for step in steps.iter().rev().take(LISTED_STEPS) {
            let text = describe(preview, self.attribute(), step);
            let row = ListRow {
                is_dim: true,
                end_margin: WHY_WIDTH - 8.0,
                sense: Sense::hover(),
                ..ListRow::new(RowIcon::None, &text)
            };
            ui.push_id(step.serial, |ui| {
                let rect = row.show(ui, &text).rect.shrink2(vec2(theme::GAP, 1.0));
                if widgets::end_ui(ui, rect, |ui| widgets::why_button(ui, &text)).clicked() {
                    picked = Some(step.serial);
                }
            });
        }
        picked
    }

    /// Returns the corners of the line. A drift that still runs is in no step yet.
    fn points(&self, preview: &Preview, steps: &[&AttributeStep]) -> Vec<(Tick, f64)> {
        let (world, AttributeHistory { actor, attribute, .. }) = (&*preview.world, &self.history);
        let latest = (world.now(), world.runtime().attribute(world.host(), *actor, *attribute));
        let ends =
            steps.iter().flat_map(|step| [0, 1].map(|end| (step.ticks[end], step.values[end])));
        let mut points: Vec<(Tick, f64)> =
            ends.chain(world.runtime().open_drift(*actor, *attribute)).collect();
        points.extend(world.runtime().contains(*actor).then_some(latest));
        let log = preview.history.log();
        let start = log.get(log.start()).filter(|_| log.start() != Serial::default());
        let (first_tick, first) = points.first().copied().unwrap_or(latest);
        points.insert(0, (start.map_or(Tick(0), |it| it.moment).min(first_tick), first));
        points
    }

    fn plot_ui(&self, ui: &mut Ui, preview: &Preview, steps: &[&AttributeStep]) -> Option<Serial> {
        let (world, colors, points) = (&*preview.world, palette(ui), self.points(preview, steps));
        let (whole, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click());
        let frame = whole.shrink2(vec2(12.0, 3.0));
        let painter = ui.painter_at(frame);
        painter.rect_filled(frame, theme::CORNER, colors.surface);
        let values = points.iter().map(|&(_, value)| value);
        let (low, high) = (values.clone().fold(0.0, f64::min), values.fold(f64::MIN, f64::max));
        let high = if high > low { high } else { low + 1.0 };
        let (start, end) = (points[0].0, world.now().max(Tick(points[0].0.0 + 1)));
        let label = |at: Pos2, anchor: Align2, text: String| {
            painter.text(at, anchor, text, widgets::small_font(), colors.dim).right()
        };
        let inner = frame.shrink2(vec2(6.0, 3.0)).with_max_y(frame.bottom() - 22.0);
        let left = [(inner.top() + 6.0, high), (inner.bottom(), low)].map(|(y, value)| {
            label(pos2(inner.left(), y), Align2::LEFT_CENTER, Real::hundredths(value).to_string())
        });
        let xs = Rangef::new(left[0].max(left[1]) + theme::GAP, inner.right());
        let area = Rect::from_x_y_ranges(xs, inner.top() + 6.0..=inner.bottom());
        label(pos2(xs.min, frame.bottom() - 3.0), Align2::LEFT_BOTTOM, world.describe_time(start));
        label(pos2(xs.max, frame.bottom() - 3.0), Align2::RIGHT_BOTTOM, world.describe_time(end));
        painter.hline(xs, area.bottom(), Stroke::new(1.0, colors.line));
        let place = |tick: Tick, value: f64| {
            let along = (tick - start).0 as f32 / (end - start).0 as f32;
            // Halving first keeps the widest range finite.
            let up = ((value / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0)) as f32;
            pos2(remap(along, 0.0..=1.0, xs), remap(up, 0.0..=1.0, area.bottom()..=area.top()))
        };
        let line: Vec<Pos2> = points.iter().map(|&(tick, value)| place(tick, value)).collect();
        painter.line(thinned(&line), Stroke::new(1.5, colors.accent.text));
        let dot = |step: &AttributeStep| place(step.ticks[1], step.values[1]);
        for step in steps.iter().filter(|_| steps.len() <= MAX_DOTS) {
            let color =
                if step.values[1] < step.values[0] { colors.bad.text } else { colors.good.text };
            painter.circle_filled(dot(step), 2.5, color);
        }
        let name = format!(
            "Plot of {}, with {} steps",
            world.pack().attribute_name(self.attribute()),
            steps.len()
        );
        let response = widgets::as_button(response, &name, false);
        let pointer = response.hover_pos()?;
        let distance = |step: &AttributeStep| dot(step).distance(pointer);
        let nearest = steps.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let step = nearest.filter(|step| (dot(step).x - pointer.x).abs() <= PICK_DISTANCE)?;
        painter.circle_stroke(dot(step), 5.0, Stroke::new(1.5, colors.strong));
        let help = format!("{}\nClick to ask why.", describe(preview, self.attribute(), step));
        response.on_hover_text_at_pointer(help).clicked().then_some(step.serial)
    }
}

/// Keeps the ends and the extremes of each column of pixels, since a long run has far more points.
fn thinned(line: &[Pos2]) -> Vec<Pos2> {
    let columns = line.chunk_by(|a, b| a.x.floor() == b.x.floor()).flat_map(|column| {
        let by_height = |a: &&Pos2, b: &&Pos2| a.y.total_cmp(&b.y);
        let (top, bottom) = (column.iter().min_by(by_height), column.iter().max_by(by_height));
        let extremes = [top, bottom].map(|it| it.filter(|_| column.len() > 2));
        [column.first(), extremes[0], extremes[1], column.last()].into_iter().flatten().copied()
    });
    let mut points: Vec<Pos2> = columns.collect();
    points.dedup();
    points
}

/// Leaves out the name of the attribute, which stands above the plot.
fn describe(preview: &Preview, attribute: AttributeIndex, step: &AttributeStep) -> String {
    let entry = preview.history.log().get(step.serial);
    let text = entry.map(|it| {
        preview.history.world_for(&*preview.world, it.moment).describe_record(&it.record)
    });
    let (text, name) = (text.unwrap_or_default(), preview.world.pack().attribute_name(attribute));
    let text = text.strip_prefix(name).unwrap_or(&text).trim_start();
    format!("{}: {text}", preview.world.describe_time(step.ticks[1]))
}
