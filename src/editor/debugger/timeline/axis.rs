//! Converts between moments and x coordinates on the timeline.

use adjutant_core::model::Real;
use adjutant_core::runtime::{Pack, Tick};
use egui::Rangef;

use crate::editor::preview::Preview;

const MIN_VISIBLE_TICKS: f64 = 12.0;
const MIN_MARK_GAP: f64 = 64.0;

/// The range of time that is in view, in ticks.
#[derive(Clone, Copy)]
pub struct TimeRange {
    pub start: f64,
    pub length: f64,
}

pub struct Axis {
    pub track: Rangef,
    pub window: TimeRange,
}

impl TimeRange {
    /// Returns a range that covers the run. It grows in steps, so the lanes seldom rescale.
    pub fn whole(preview: &Preview) -> Self {
        let mut length = preview.world.pack().ticks(10.0).0 as f64;
        while length < (preview.history.furthest() - preview.history.start()).0 as f64 {
            length *= 1.5;
        }
        Self { start: preview.history.start().0 as f64, length }
    }

    pub fn zoomed(self, factor: f64, around: f64) -> Self {
        let length = (self.length / factor).max(MIN_VISIBLE_TICKS.min(self.length));
        Self { start: around - (around - self.start) * length / self.length, length }
    }

    /// Clamps the range to `whole`. Returns `None` if it covers all of `whole`.
    pub fn clamped_to(self, whole: Self) -> Option<Self> {
        (self.length < whole.length * 0.999).then(|| Self {
            start: self.start.clamp(whole.start, whole.start + (whole.length - self.length)),
            ..self
        })
    }
}

impl Axis {
    pub fn x_of(&self, moment: Tick) -> f32 {
        let share = (moment.0 as f64 - self.window.start) / self.window.length;
        self.track.min + share.clamp(-1.0, 2.0) as f32 * self.track.span()
    }

    pub fn ticks_at(&self, x: f32) -> f64 {
        self.window.start + f64::from((x - self.track.min) / self.track.span()) * self.window.length
    }

    pub fn moment_at(&self, x: f32) -> Tick {
        Tick(self.ticks_at(x).round() as u64)
    }

    /// Returns the x coordinate and the label of each mark on the ruler.
    pub fn marks(&self, pack: &Pack) -> impl Iterator<Item = (f32, String)> {
        const STEPS: [f64; 13] =
            [0.1, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0, 3600.0];
        let rate = f64::from(pack.ticks_per_second());
        let (start, length) = (self.window.start / rate, self.window.length / rate);
        let min_step = length * MIN_MARK_GAP / f64::from(self.track.span());
        let whole_hours = (min_step / 3600.0).ceil() * 3600.0;
        let step = STEPS.into_iter().find(|&step| step >= min_step).unwrap_or(whole_hours);
        ((start / step).ceil() as u64..=((start + length) / step) as u64).map(move |count| {
            let seconds = count as f64 * step;
            let label = if step < 60.0 {
                format!("{} s", Real::new(seconds))
            } else {
                format!("{} min", Real::new(seconds / 60.0))
            };
            (self.track.min + ((seconds - start) / length) as f32 * self.track.span(), label)
        })
    }
}
