//! The run over time, with a lane for each unit. Dragging along it moves every panel in time.

mod axis;
mod idle_states;
mod lane;

use adjutant_core::runtime::{ActorId, Tick, Ticks};
use adjutant_sandbox::history::{Change, Lanes};
use adjutant_sandbox::simulation::RunId;
use egui::{Align2, Key, Margin, Modifiers, Rect, Response, Sense, Stroke, Ui, pos2, vec2};

use super::toolbar::toolbar_ui;
use crate::editor::preview::Preview;
use crate::editor::theme::{self, palette};
use crate::editor::widgets;
use crate::editor::workspace::Workspace;
use axis::{Axis, TimeRange};
use lane::{LaneView, TimelineAction};

const NAME_WIDTH: f32 = 116.0;
const RULER_HEIGHT: f32 = 22.0;

#[derive(Default)]
pub struct Timeline {
    lanes: Lanes,
    run_id: Option<RunId>,
    /// The visible range, or `None` for the whole run.
    window: Option<TimeRange>,
}

impl Timeline {
    pub const STRIP_HEIGHT: f32 = RULER_HEIGHT + theme::ROW + 2.0;

    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        self.catch_up(&workspace.preview);
        let frame = egui::Frame::new().inner_margin(Margin::symmetric(8, 4));
        let zoom = frame.show(ui, |ui| ui.horizontal(|ui| toolbar_ui(ui, workspace)).inner).inner;
        let (area, preview) = (ui.available_rect_before_wrap(), &workspace.preview);
        let track = track_in(area);
        if track.width() < theme::ROW || track.height() < RULER_HEIGHT {
            return;
        }
        let axis = self.update_axis(ui, preview, track, zoom);
        let mut action = ruler_ui(ui, preview, &axis, track.with_max_y(track.top() + RULER_HEIGHT));
        ui.add_space(RULER_HEIGHT);
        ui.spacing_mut().item_spacing.y = 0.0;
        let units = self.units(preview);
        if units.is_empty() {
            widgets::hint_ui(ui, "Each unit gets a lane here. This scenario has none.");
        }
        let scroll = egui::ScrollArea::vertical().auto_shrink(false);
        scroll.show_rows(ui, theme::ROW, units.len(), |ui, rows| {
            for &unit in &units[rows] {
                let view = LaneView { preview, axis: &axis, unit, lane: self.lanes.get(unit) };
                action = ui.push_id(unit, |ui| view.ui(ui)).inner.or(action.take());
            }
        });
        paint_playheads(ui, preview, &axis, track);
        apply_action(ui, workspace, action);
    }

    /// Shows a compact timeline for when the panel is hidden: the ruler, and the lane of the first
    /// selected unit.
    pub fn strip_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let (area, preview) = (ui.max_rect(), &workspace.preview);
        self.catch_up(preview);
        let track = track_in(area);
        let axis = Axis { track: track.x_range(), window: TimeRange::whole(preview) };
        let mut action = ruler_ui(ui, preview, &axis, track.with_max_y(track.top() + RULER_HEIGHT));
        ui.add_space(RULER_HEIGHT);
        let first = || preview.world.runtime().units().next();
        if let Some(unit) = preview.selected_units().first().copied().or_else(first) {
            let view = LaneView { preview, axis: &axis, unit, lane: self.lanes.get(unit) };
            action = view.ui(ui).or(action);
        }
        paint_playheads(ui, preview, &axis, track);
        apply_action(ui, workspace, action);
    }

    fn catch_up(&mut self, preview: &Preview) {
        if self.run_id.replace(preview.run.id) != Some(preview.run.id) {
            self.lanes =
                preview.history.world_before_log().map(Lanes::starting_from).unwrap_or_default();
        }
        self.lanes.catch_up(preview.history.log());
    }

    /// Returns the units that exist now, and the actors that have done anything at any time.
    fn units(&self, preview: &Preview) -> Vec<ActorId> {
        let mut units: Vec<ActorId> =
            preview.world.runtime().units().chain(self.lanes.units()).collect();
        // This sort only has to merge two sorted runs.
        units.sort();
        units.dedup();
        if preview.is_live() {
            // A game has no end, so the fallen would soon push the living out of view.
            units.sort_by_key(|&unit| !preview.world.runtime().contains(unit));
        }
        units
    }

    fn update_axis(&mut self, ui: &Ui, preview: &Preview, track: Rect, zoom: f64) -> Axis {
        let (whole, now) = (TimeRange::whole(preview), preview.world.now().0 as f64);
        let mut window = self.window.unwrap_or(whole).zoomed(zoom, now);
        let pointer = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(track));
        if let Some(pointer) = pointer {
            let axis = Axis { track: track.x_range(), window };
            let (pinch, slide) =
                ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta.x));
            window = window.zoomed(pinch.into(), axis.ticks_at(pointer.x));
            window.start -= f64::from(slide / track.width()) * window.length;
        }
        if preview.is_playing && !(window.start..window.start + window.length).contains(&now) {
            window.start = now - window.length * 0.1;
        }
        self.window = window.clamped_to(whole);
        Axis { track: track.x_range(), window: self.window.unwrap_or(whole) }
    }
}

fn track_in(area: Rect) -> Rect {
    Rect::from_x_y_ranges(area.left() + NAME_WIDTH..=area.right() - 12.0, area.y_range())
}

fn apply_action(ui: &Ui, workspace: &mut Workspace, action: Option<TimelineAction>) {
    match action {
        Some(TimelineAction::Seek(moment)) => workspace.preview.seek(moment),
        Some(TimelineAction::Select(unit)) => workspace.preview.selection = vec![unit],
        Some(TimelineAction::Explain(serial)) => workspace.explain(serial),
        None => return,
    }
    ui.ctx().request_repaint();
}

/// Returns a seek to the moment under a pointer that clicks or drags.
fn scrub_action(response: &Response, axis: &Axis) -> Option<TimelineAction> {
    let is_held = response.clicked() || response.dragged_by(egui::PointerButton::Primary);
    let at = response.interact_pointer_pos().filter(|_| is_held)?;
    Some(TimelineAction::Seek(axis.moment_at(at.x)))
}

fn ruler_ui(ui: &Ui, preview: &Preview, axis: &Axis, rect: Rect) -> Option<TimelineAction> {
    let (world, history, colors) = (&*preview.world, &preview.history, palette(ui));
    let response = ui.interact(rect, ui.id().with("ruler"), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::slider(true, world.now().0 as f64, "Time"));
    widgets::paint_focus(ui, &response, theme::CORNER);
    let painter = ui.painter_at(rect.with_max_y(ui.max_rect().bottom()).expand2(vec2(4.0, 0.0)));
    for (x, label) in axis.marks(world.pack()) {
        let stroke = Stroke::new(1.0, colors.surface);
        painter.vline(x, rect.top() + 4.0..=ui.max_rect().bottom(), stroke);
        let label = widgets::layout_line(&painter, &label, widgets::small_font(), f32::INFINITY);
        if x + 4.0 + label.size().x <= rect.right() + 4.0 {
            let at = pos2(x + 4.0, rect.top() + 8.0);
            widgets::paint_line(&painter, at, Align2::LEFT_CENTER, label, colors.dim);
        }
    }
    let (mut near, mut last_x) = (Vec::new(), f32::NEG_INFINITY);
    for input in history.changes() {
        let (x, y) = (axis.x_of(input.tick), rect.bottom());
        let color = match input.change {
            Change::Skipped(_) => colors.bad.text,
            _ if input.recorded.is_none() => colors.warning.text,
            _ => colors.accent.text,
        };
        if x > last_x + 1.0 {
            let triangle = vec![pos2(x - 4.0, y - 6.0), pos2(x + 4.0, y - 6.0), pos2(x, y)];
            painter.add(egui::Shape::convex_polygon(triangle, color, Stroke::NONE));
            last_x = x;
        }
        if response.hover_pos().is_some_and(|at| (at.x - x).abs() <= 4.0) && near.len() < 8 {
            let recorded = input.recorded.as_ref();
            near.push(recorded.map_or("An edit of the project", |it| &it.description));
        }
    }
    near.dedup();
    let step = |key: Key| {
        response.has_focus() && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
    };
    if response.has_focus() {
        let filter = egui::EventFilter { horizontal_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
    }
    let (now, second) = (preview.target_moment(), world.pack().ticks(1.0));
    let keys = [
        (Key::ArrowLeft, Tick(now.0.saturating_sub(second.0))),
        (Key::ArrowRight, now + second),
        (Key::Home, Tick(0)),
        (Key::End, now + Ticks(u64::MAX)),
    ];
    let pressed = keys.into_iter().find(|&(key, _)| step(key));
    let action = scrub_action(&response, axis).or(pressed.map(|(_, to)| TimelineAction::Seek(to)));
    if !near.is_empty() {
        response.on_hover_text_at_pointer(near.join("\n"));
    }
    action
}

fn paint_playheads(ui: &Ui, preview: &Preview, axis: &Axis, track: Rect) {
    let (painter, colors) = (ui.painter_at(track.expand2(vec2(2.0, 0.0))), palette(ui));
    let (now, end) = (axis.x_of(preview.world.now()), axis.x_of(preview.history.end()));
    // The part of the run after the moment that is shown is dimmed.
    let later = Rect::from_x_y_ranges(now..=end + 1.0, track.top() + RULER_HEIGHT..=track.bottom());
    if preview.is_in_the_past() {
        painter.rect_filled(later, 0.0, colors.panel.gamma_multiply(0.45));
    }
    let furthest = axis.x_of(preview.history.furthest()).min(track.right());
    let cut = later.with_min_x(end + 2.0).with_max_x(furthest);
    if cut.width() > 0.0 {
        painter.rect_filled(cut, theme::CORNER, colors.surface.gamma_multiply(0.7));
        let text = "The project was edited. Play or Replay runs this part again, with your inputs.";
        let width = cut.width() - 2.0 * theme::GAP;
        let text = painter.layout(text.to_owned(), widgets::small_font(), colors.dim, width);
        if text.size().y < cut.height() && cut.width() > NAME_WIDTH {
            widgets::paint_line(&painter, cut.center(), Align2::CENTER_CENTER, text, colors.dim);
        }
    }
    if let Some(x) = preview.run.divergence.map(|moment| axis.x_of(moment)) {
        let line = [pos2(x, track.top()), pos2(x, track.bottom())];
        let stroke = Stroke::new(2.0, colors.warning.text);
        painter.extend(egui::Shape::dashed_line(&line, stroke, 5.0, 4.0));
    }
    painter.vline(now, track.y_range(), Stroke::new(1.5, colors.strong));
}
