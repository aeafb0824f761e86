//! The footprint of a building that is about to be placed.

use adjutant_core::model::{IconState, Location};
use adjutant_core::runtime::KindIndex;
use egui::{Rect, Stroke, StrokeKind, Vec2};

use super::{MapFrame, add_accessible_label};
use crate::editor::preview::Preview;
use crate::editor::theme::palette;
use crate::editor::widgets;

/// `at` is its top left tile.
pub fn paint(frame: MapFrame<'_>, preview: &Preview, kind: KindIndex, at: Location, fits: bool) {
    let color = if fits { palette(frame.ui).good.text } else { palette(frame.ui).bad.text };
    let (MapFrame { ui, proj, .. }, pack) = (frame, preview.world.pack());
    let corners = [at, at + pack.footprint(Some(kind)).diagonal()].map(|it| proj.to_screen(it));
    let rect = Rect::from_points(&corners).expand(proj.tile_size / 2.0);
    ui.painter().rect(
        rect,
        3.0,
        color.gamma_multiply(0.3),
        Stroke::new(1.6, color),
        StrokeKind::Inside,
    );
    if let Some(icon) = pack.content.kinds.get(pack.kind_id(kind)).and_then(|it| it.icon.as_deref())
    {
        let side = Vec2::splat((rect.size().min_elem() * 0.6).min(48.0));
        let (icons, place) =
            (widgets::builtin_icons(icon), Rect::from_center_size(rect.center(), side));
        widgets::paint_icon(
            ui.painter(),
            preview.project(),
            &icons,
            IconState::Normal,
            place,
            color,
        );
    }
    let verdict = if fits { "fits" } else { "does not fit" };
    add_accessible_label(
        ui,
        rect,
        "ghost",
        &format!("{} {verdict} at {at}", pack.kinds[kind].name),
    );
}
