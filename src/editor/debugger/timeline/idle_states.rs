//! The parts of a lane that belong to no order: the states of a default command and of a brain.

use adjutant_core::runtime::Tick;
use adjutant_sandbox::history::{StateSpan, StateSpans};
use egui::{Align2, Rect, Ui, vec2};

use super::axis::Axis;
use crate::editor::theme::palette;
use crate::editor::widgets;

pub struct StateTrack<'a> {
    pub states: &'a StateSpans,
    pub axis: &'a Axis,
    /// The latest moment of the run, up to which a state that is still active lasts.
    pub end: Tick,
    pub rect: Rect,
}

impl<'a> StateTrack<'a> {
    pub fn end_of(&self, span: &StateSpan) -> Tick {
        span.end.map_or(self.end, |(end, _)| end)
    }

    fn first_at(&self, moment: Tick) -> usize {
        self.states.spans.partition_point(|span| self.end_of(span) < moment)
    }

    pub fn span_at(&self, pointer: egui::Pos2) -> Option<&'a StateSpan> {
        let moment = self.axis.moment_at(pointer.x);
        let span = self.states.spans.get(self.first_at(moment))?;
        (span.from <= moment && self.rect.y_range().expand(1.0).contains(pointer.y)).then_some(span)
    }

    /// Paints at most one span for each point of width. A state always has the same color.
    pub fn paint(&self, ui: &Ui) {
        let (Self { axis, rect, .. }, colors) = (self, palette(ui));
        let (painter, mut next) =
            (ui.painter_at(*rect), self.first_at(axis.moment_at(rect.left())));
        // Red would read as a failure.
        let [blue, _, green, yellow, violet] = colors.teams;
        let hues = [blue, green, yellow, violet, colors.no_team];
        while let Some(span) =
            self.states.spans.get(next).filter(|it| axis.x_of(it.from) <= rect.right())
        {
            let left = axis.x_of(span.from);
            let right = (axis.x_of(self.end_of(span)) - 1.0).max(left + 2.0);
            let bar = Rect::from_x_y_ranges(left..=right, rect.y_range());
            let hue = hues[span.state.name().bytes().map(usize::from).sum::<usize>() % hues.len()];
            let is_thin = rect.height() < 10.0;
            painter.rect_filled(
                bar,
                3.0,
                colors.panel.lerp_to_gamma(hue, if is_thin { 0.6 } else { 0.2 }),
            );
            let shown = bar.intersect(*rect);
            if shown.width() > 30.0 && !is_thin {
                let title = widgets::layout_line(
                    &painter,
                    span.state.name(),
                    widgets::small_font(),
                    shown.width() - 10.0,
                );
                widgets::paint_line(
                    &painter,
                    shown.left_center() + vec2(6.0, 0.0),
                    Align2::LEFT_CENTER,
                    title,
                    colors.text,
                );
            }
            next = self.first_at(axis.moment_at(right + 1.0)).max(next + 1);
        }
    }
}
