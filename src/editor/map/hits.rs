//! Who has just hurt or healed whom, and by how much.

use std::collections::BTreeMap;

use adjutant_core::model::{Extent, Real};
use adjutant_core::runtime::ActorId;
use adjutant_sandbox::simulation::RecentHit;
use egui::{Align2, Pos2, Rect, Stroke, vec2};

use super::{MapFrame, TeamStyles, add_accessible_label};
use crate::editor::preview::Preview;
use crate::editor::theme::palette;
use crate::editor::widgets;

/// On smaller tiles, the numbers would bury the units.
const MIN_TILE_SIZE_FOR_NUMBERS: f32 = 16.0;
/// How far above its actor's center a number starts, and how far it floats up, in tiles. Any
/// higher, and it would seem to belong to the unit in the next row.
const LIFT: f32 = 0.15;
const RISE: f32 = 0.2;
const PADDING: f32 = 2.0;

fn center_of(frame: MapFrame<'_>, preview: &Preview, actor: ActorId) -> Option<Pos2> {
    let world = &*preview.world;
    let footprint = world.pack().footprint(world.runtime().kind_of(actor));
    Some(frame.proj.to_screen(Extent { at: world.host().position(actor)?, footprint }.center()))
}

/// Returns the share of its time on the map that a hit has used.
fn age_of(preview: &Preview, hit: &RecentHit) -> f32 {
    (preview.world.pack().seconds(preview.world.now() - hit.moment) / RecentHit::SECONDS) as f32
}

/// Draws a line for each hit, in the color of the team that dealt it, or in green for healing.
pub fn paint_lines(frame: MapFrame<'_>, preview: &Preview) {
    let (ui, world) = (frame.ui, &*preview.world);
    let teams = TeamStyles::new(ui, world);
    for hit in &preview.run.recent.hits {
        let [from, to] = [hit.by, hit.on].map(|actor| center_of(frame, preview, actor));
        let Some(ends) = from.zip(to) else { continue };
        let color =
            if hit.change > 0.0 { palette(ui).good.text } else { teams.of(world, hit.by).color };
        let stroke = Stroke::new(2.0, color.gamma_multiply(1.0 - age_of(preview, hit)));
        ui.painter().line_segment(ends.into(), stroke);
    }
}

/// Shows the recent damage over each actor, and beside it the recent healing.
pub fn paint_numbers(frame: MapFrame<'_>, preview: &Preview) {
    let (ui, tile_size) = (frame.ui, frame.proj.tile_size);
    let mut totals: BTreeMap<(ActorId, bool), RecentHit> = BTreeMap::new();
    for hit in preview.run.recent.hits.iter().filter(|_| tile_size >= MIN_TILE_SIZE_FOR_NUMBERS) {
        let key = (hit.on, hit.change > 0.0);
        let earlier = totals.get(&key).map_or(0.0, |total| total.change);
        totals.insert(key, RecentHit { change: earlier + hit.change, ..*hit });
    }
    for (&(actor, is_healing), total) in &totals {
        let Some(center) = center_of(frame, preview, actor) else { continue };
        let (sign, tone) =
            if is_healing { ("+", palette(ui).good) } else { ("−", palette(ui).bad) };
        let text = format!("{sign}{}", Real::new((total.change.abs() * 10.0).round() / 10.0));
        let line = widgets::layout_line(ui.painter(), &text, widgets::small_font(), f32::INFINITY);
        let foot = center - vec2(0.0, tile_size * (LIFT + RISE * age_of(preview, total)));
        let align = match totals.contains_key(&(actor, !is_healing)) {
            false => Align2::CENTER_BOTTOM,
            true if is_healing => Align2::LEFT_BOTTOM,
            true => Align2::RIGHT_BOTTOM,
        };
        let rect: Rect = align.anchor_size(foot, line.size() + vec2(2.0 * PADDING, 0.0));
        let fill = palette(ui).canvas.gamma_multiply(0.8);
        ui.painter().rect_filled(rect, rect.height() / 2.0, fill);
        ui.painter().galley(rect.min + vec2(PADDING, 0.0), line, tone.text);
        let label = format!("{} health {text}", preview.world.name(actor));
        add_accessible_label(ui, rect, ("hit", actor, is_healing), &label);
    }
}
