//! One unit's lane.

use adjutant_core::model::{IconState, Icons};
use adjutant_core::runtime::Outcome::{Cancelled, Failed, Succeeded};
use adjutant_core::runtime::{ActorId, Tick, Ticks};
use adjutant_sandbox::history::{Lane, Serial, Span};
use adjutant_sandbox::{Topic, WorldView};
use egui::{Align2, Rect, Sense, Ui, UiBuilder, Vec2, pos2, vec2};

use super::axis::Axis;
use super::idle_states::StateTrack;
use super::scrub_action;
use crate::editor::debugger::why;
use crate::editor::preview::Preview;
use crate::editor::theme::{self, Tone, palette};
use crate::editor::widgets::{self, ListRow, RowIcon, glyphs};

/// Marks that are nearer to each other than this show as one.
const MARK_SIZE: f32 = 12.0;

pub enum TimelineAction {
    Seek(Tick),
    Select(ActorId),
    Explain(Serial),
}

pub struct LaneView<'a> {
    pub preview: &'a Preview,
    pub axis: &'a Axis,
    pub unit: ActorId,
    pub lane: Option<&'a Lane>,
}

impl LaneView<'_> {
    pub fn ui(&self, ui: &mut Ui) -> Option<TimelineAction> {
        let Self { preview, axis, .. } = *self;
        let exists = preview.world.runtime().contains(self.unit);
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
        let last = self.lane.and_then(|lane| {
            lane.spans.back().and_then(|span| span.cause).or(lane.marks.back().map(|mark| mark.1))
        });
        let entry = last.filter(|_| !exists).and_then(|serial| preview.history.log().get(serial));
        let world = &*preview.world;
        let name =
            entry.map_or(world, |it| preview.history.world_for(world, it.moment)).name(self.unit);
        let header = ListRow {
            is_selected: preview.selection.contains(&self.unit),
            is_dim: !exists,
            ..ListRow::new(RowIcon::None, name)
        };
        let left = UiBuilder::new().max_rect(row.with_max_x(axis.track.min - 4.0));
        let header = header.show(&mut ui.new_child(left), &format!("Lane of {name}"));

        let rect = Rect::from_x_y_ranges(axis.track, row.y_range());
        let response = ui.interact(rect, ui.id().with("track"), Sense::CLICK | Sense::DRAG);
        let mut action = scrub_action(&response, axis)
            .or((header.clicked() && exists).then_some(TimelineAction::Select(self.unit)));
        let Some(lane) = self.lane else { return action };
        let tracks = self.state_tracks(lane, rect);
        tracks.iter().for_each(|(_, track)| track.paint(ui));
        self.paint_spans(ui, lane, rect.shrink2(vec2(0.0, 2.0)));
        let state = response.hover_pos().and_then(|at| {
            tracks.iter().rev().find_map(|(owner, track)| Some((*owner, track, track.span_at(at)?)))
        });
        let pointed = response.hover_pos().map(|at| axis.moment_at(at.x));
        let span = pointed.and_then(|at| lane.spans.get(self.first_span_at(lane, at)));
        if let Some(span) = span.filter(|span| Some(span.from) <= pointed) {
            if response.secondary_clicked() || response.double_clicked() {
                // For a task that went well, the question is why it was chosen.
                let end = span.end.filter(|it| span.task_type.is_none() || it.1 != Some(Succeeded));
                action = end.map(|(.., end)| end).or(span.cause).map(TimelineAction::Explain);
            }
            response.on_hover_ui_at_pointer(|ui| self.tooltip_ui(ui, span));
        } else if let Some((owner, track, span)) = state {
            if response.secondary_clicked() || response.double_clicked() {
                action = span.cause.map(TimelineAction::Explain);
            }
            response.on_hover_ui_at_pointer(|ui| {
                ui.label(widgets::strong(span.state.name(), ui));
                let [from, to] =
                    [span.from, track.end_of(span)].map(|it| preview.world.describe_time(it));
                ui.label(format!("{owner} was in this state from {from} to {to}."));
                if span.cause.is_some() {
                    ui.weak("Right-click to ask why.");
                }
            });
        }
        let action = self.signals_ui(ui, lane, name, rect).or(action);
        self.marks_ui(ui, lane, name, rect).or(action)
    }

    /// Orders cover the states of a brain, which is only a thin line under those of a default command.
    fn state_tracks<'l>(
        &'l self,
        lane: &'l Lane,
        rect: Rect,
    ) -> [(&'static str, StateTrack<'l>); 2] {
        let (axis, end, whole) =
            (self.axis, self.preview.history.end(), rect.shrink2(vec2(0.0, 2.0)));
        let is_alone = lane.default_states.spans.is_empty() && lane.spans.is_empty();
        let brain = if is_alone { whole } else { rect.with_min_y(rect.bottom() - 3.0) };
        [
            (
                "The default command",
                StateTrack { states: &lane.default_states, axis, end, rect: whole },
            ),
            ("The brain", StateTrack { states: &lane.brain_states, axis, end, rect: brain }),
        ]
    }

    /// Shows what the actor sensed and sent as small marks along the top of the lane.
    fn signals_ui(&self, ui: &Ui, lane: &Lane, name: &str, rect: Rect) -> Option<TimelineAction> {
        const SIZE: f32 = 7.0;
        let (history, axis, colors, mut action) =
            (&self.preview.history, self.axis, palette(ui), None);
        let first_from = |moment: Tick| lane.signals.partition_point(|&(at, _)| at < moment);
        let mut next = first_from(axis.moment_at(rect.left()));
        while let Some(&(moment, serial)) =
            lane.signals.get(next).filter(|(at, _)| axis.x_of(*at) <= rect.right())
        {
            let center = pos2(axis.x_of(moment), rect.top() + SIZE / 2.0);
            next = first_from(axis.moment_at(center.x + SIZE).max(moment + Ticks(1)));
            let Some(entry) = history.log().get(serial) else { continue };
            let tone = if Topic::of(&entry.record) == Topic::Sense {
                colors.warning
            } else {
                colors.accent
            };
            ui.painter().circle(
                center,
                SIZE / 2.0 - 1.0,
                tone.text,
                egui::Stroke::new(1.0, colors.panel),
            );
            let text = history
                .world_for(&*self.preview.world, entry.moment)
                .describe_record(&entry.record);
            let area = Rect::from_center_size(center, Vec2::splat(SIZE + 2.0));
            let response = ui.interact(area, ui.id().with(serial), Sense::CLICK);
            let response = widgets::as_button(response, &format!("Mark of {name}: {text}"), false);
            if response.on_hover_text(text).clicked() {
                let can_explain = why::can_explain(&entry.record);
                action = Some(if can_explain {
                    TimelineAction::Explain(serial)
                } else {
                    TimelineAction::Seek(moment)
                });
            }
        }
        action
    }

    fn end_of(&self, span: &Span) -> Tick {
        span.end.map_or(self.preview.history.end(), |(end, ..)| end)
    }

    /// Returns the index of the first span that has not ended before a moment.
    fn first_span_at(&self, lane: &Lane, moment: Tick) -> usize {
        lane.spans.partition_point(|span| self.end_of(span) < moment)
    }

    /// Returns a world with the pack that the span began under.
    fn world_for(&self, span: &Span) -> &dyn WorldView {
        let (history, world) = (&self.preview.history, &*self.preview.world);
        span.cause
            .and_then(|it| history.log().get(it))
            .map_or(world, |entry| history.world_for(world, entry.moment))
    }

    fn icons(&self, span: &Span) -> Option<&Icons> {
        self.preview.icons_in(self.world_for(span).pack(), span.command)
    }

    fn serves_a_need(&self, span: &Span) -> bool {
        let task = span.task_type.and_then(|it| self.world_for(span).pack().task_types.get(it));
        task.is_some_and(|task| task.need().is_some())
    }

    fn title(&self, span: &Span) -> String {
        let world = self.world_for(span);
        let task = span.task_type.and_then(|it| world.pack().task_types.get(it));
        let name = task.map_or(world.command_name(span.command), |task| task.name.as_str());
        match span.end {
            Some((_, Some(Failed), _)) => format!("{name} · failed"),
            Some((_, Some(Cancelled), _)) => format!("{name} · cancelled"),
            Some((_, None, _)) => format!("{name} · interrupted"),
            _ => name.to_owned(),
        }
    }

    fn tone(&self, ui: &Ui, span: &Span) -> Tone {
        match span.end {
            None => palette(ui).accent,
            Some((_, Some(Failed), _)) => palette(ui).bad,
            Some((_, Some(Succeeded), _)) if self.serves_a_need(span) => palette(ui).warning,
            Some((_, Some(Succeeded), _)) => palette(ui).good,
            Some(_) => palette(ui).plain(),
        }
    }

    /// Paints at most one span for each point of width, however long the run is.
    fn paint_spans(&self, ui: &Ui, lane: &Lane, rect: Rect) {
        let (painter, axis) = (ui.painter_at(rect), self.axis);
        let mut next = self.first_span_at(lane, axis.moment_at(rect.left()));
        while let Some(span) = lane.spans.get(next).filter(|it| axis.x_of(it.from) <= rect.right())
        {
            let left = axis.x_of(span.from);
            let right = (axis.x_of(self.end_of(span)) - 1.0).max(left + 2.0);
            let bar = Rect::from_x_y_ranges(left..=right, rect.y_range());
            painter.rect_filled(bar, 3.0, self.tone(ui, span).fill);
            let shown = bar.intersect(rect);
            if shown.width() > 30.0 {
                let width = shown.width() - 10.0;
                let title =
                    widgets::layout_line(&painter, &self.title(span), widgets::small_font(), width);
                let at = shown.left_center() + vec2(6.0, 0.0);
                widgets::paint_line(&painter, at, Align2::LEFT_CENTER, title, palette(ui).text);
            } else if shown.width() > MARK_SIZE + 2.0
                && let Some(icons) = self.icons(span)
            {
                let at = Rect::from_center_size(shown.center(), Vec2::splat(MARK_SIZE));
                let (project, color) = (self.preview.project(), palette(ui).text);
                widgets::paint_icon(&painter, project, icons, IconState::Normal, at, color);
            }
            next = self.first_span_at(lane, axis.moment_at(right + 1.0)).max(next + 1);
        }
    }

    fn tooltip_ui(&self, ui: &mut Ui, span: &Span) {
        let time = |moment: Tick| self.preview.world.describe_time(moment);
        ui.label(widgets::strong(&self.title(span), ui));
        ui.label(format!("From {} to {}", time(span.from), time(self.end_of(span))));
        if self.serves_a_need(span) {
            ui.label("This task satisfies one of the unit's needs. Such tasks are amber.");
        }
        if span.end.is_some() || span.task_type.and(span.cause).is_some() {
            ui.weak("Right-click to ask why.");
        }
    }

    fn marks_ui(&self, ui: &Ui, lane: &Lane, name: &str, rect: Rect) -> Option<TimelineAction> {
        let (history, axis, mut action) = (&self.preview.history, self.axis, None);
        let first_from = |moment: Tick| lane.marks.partition_point(|&(at, _)| at < moment);
        let mut next = first_from(axis.moment_at(rect.left()));
        while let Some(&(moment, serial)) =
            lane.marks.get(next).filter(|(at, _)| axis.x_of(*at) <= rect.right())
        {
            let center = pos2(axis.x_of(moment), rect.center().y);
            next = first_from(axis.moment_at(center.x + MARK_SIZE).max(moment + Ticks(1)));
            let Some(entry) = history.log().get(serial) else { continue };
            let (glyph, tone) = if Topic::of(&entry.record).is_setback() {
                (glyphs::PROHIBIT, palette(ui).bad)
            } else {
                (glyphs::LIGHTNING, palette(ui).accent)
            };
            ui.painter().circle_filled(center, MARK_SIZE / 2.0 + 1.0, palette(ui).panel);
            widgets::paint_glyph(ui.painter(), center, glyph, tone.text);
            let text = history
                .world_for(&*self.preview.world, entry.moment)
                .describe_record(&entry.record);
            let area = Rect::from_center_size(center, Vec2::splat(MARK_SIZE + 2.0));
            let response = ui.interact(area, ui.id().with(serial), Sense::click());
            widgets::paint_focus(ui, &response, theme::CORNER);
            let response = widgets::as_button(response, &format!("Mark of {name}: {text}"), false);
            if response.on_hover_text(format!("{text}\nClick to ask why.")).clicked() {
                action = Some(TimelineAction::Explain(serial));
            }
        }
        action
    }
}
