//! Map overlays: routes, waypoints, speech bubbles, group chips and notices.

use adjutant_core::model::pluralize;
use adjutant_core::runtime::{ActorId, GroupKind, Target};
use adjutant_sandbox::WorldView;
use egui::{Align2, Sense, Shape, Stroke, Ui, vec2};

use super::actors::ActorSprite;
use super::{MapFrame, TeamStyles, add_accessible_label, routes};
use crate::editor::preview::Preview;
use crate::editor::theme::{Tone, palette};
use crate::editor::widgets::{self, Item};

/// More would bury the map.
const MAX_BUBBLES: usize = 24;
const MAX_CHIPS: usize = 12;

/// Paints each selected unit's route, with a numbered waypoint for each queued order.
pub fn paint_routes(MapFrame { ui, proj, sprites, .. }: MapFrame<'_>, preview: &Preview) {
    let runtime = preview.world.runtime();
    let (world, painter, colors) = (&*preview.world, ui.painter(), palette(ui));
    let place = |target: Target| match target {
        Target::Actor(actor) => world.host().position(actor),
        Target::Location(at) => Some(at),
        _ => None,
    };
    let units = routes::units_to_draw(preview.selected_units(), sprites);
    for &unit in &units {
        let mut route = Vec::from_iter(world.host().position(unit));
        route.extend(world.route(unit));
        let current = runtime.current_order(unit).map(|held| held.order.target);
        // A route may end short of its target, and an order may walk elsewhere first. If a unit is
        // standing still, its next order starts from its position.
        let is_walking = route.len() > 1;
        let has_queue = runtime.queue(unit).next().is_some();
        let shows_target =
            if has_queue { is_walking || runtime.is_blocked(unit) } else { !is_walking };
        route.extend(current.and_then(place).filter(|_| shows_target));
        let queued = (1..).zip(runtime.queue(unit));
        let queued = queued.filter_map(|(number, held)| Some((number, place(held.order.target)?)));
        let waypoints: Vec<_> = queued.map(|(number, at)| (number, proj.to_screen(at))).collect();
        let mut points: Vec<_> = route.into_iter().map(|at| proj.to_screen(at)).collect();
        points.extend(waypoints.iter().map(|&(_, at)| at));
        routes::paint(ui, points, units.len(), colors.accent.text, |points| {
            Shape::dashed_line(points, Stroke::new(1.4, colors.accent.text), 4.0, 4.0)
        });
        for (number, at) in waypoints.into_iter().filter(|_| routes::are_detailed(units.len())) {
            painter.circle(at, 9.0, colors.accent.fill, Stroke::new(1.2, colors.accent.text));
            painter.text(at, Align2::CENTER_CENTER, number, widgets::small_font(), colors.strong);
        }
    }
}

pub fn paint_bubbles(ui: &Ui, room: egui::Rect, sprites: &[ActorSprite], preview: &Preview) {
    let colors = palette(ui);
    let bubbles = &preview.run.recent.bubbles;
    let speakers = sprites.iter().filter_map(|sprite| Some((sprite, bubbles.get(&sprite.actor)?)));
    // Selected actors come last in draw order, and their bubbles take priority.
    let speakers: Vec<_> = speakers.rev().take(MAX_BUBBLES).collect();
    for (sprite, bubble) in speakers.into_iter().rev() {
        let label = widgets::layout_line(ui.painter(), &bubble.text, widgets::small_font(), 220.0);
        let inside = room.shrink2(widgets::pill_size(&label) / 2.0 + egui::Vec2::splat(2.0));
        let center =
            (sprite.center - vec2(0.0, sprite.radius + 23.0)).min(inside.max).max(inside.min);
        let text = if bubble.is_refusal { colors.warning.text } else { colors.strong };
        let tone = Tone { text, fill: colors.canvas };
        let stroke = Stroke::new(1.0, text.gamma_multiply(0.5));
        let rect = widgets::paint_pill(ui.painter(), center, label, tone, stroke);
        add_accessible_label(ui, rect, ("bubble", sprite.actor), &bubble.text);
    }
}

/// Shows a chip for each squad and team, and a notice if the project has errors. Returns the width
/// that the chips of groups want.
pub fn groups_ui(ui: &mut Ui, preview: &mut Preview) -> f32 {
    let mut width = 0.0;
    widgets::flow(ui, "Groups", |ui| {
        let (world, colors) = (&*preview.world, palette(ui));
        let (mut clicked, teams, runtime) = (None, TeamStyles::new(ui, world), world.runtime());
        let mut groups: Vec<(ActorId, GroupKind)> =
            runtime.actors().filter_map(|it| Some((it, runtime.group_kind(it)?))).collect();
        let mut shown = groups.len();
        if shown > MAX_CHIPS {
            groups.sort_by_key(|&(_, kind)| kind == GroupKind::Squad);
            shown = groups.partition_point(|&(_, kind)| kind == GroupKind::Team).min(MAX_CHIPS);
        }
        let (chips, rest) = groups.split_at(shown);
        let resources = super::production::resources(world.pack());
        for &(group, kind) in chips {
            let members =
                runtime.members(group).iter().filter(|&&it| !world.has_fallen(it)).count();
            let name = world.name(group);
            let is_selected = preview.selection.contains(&group);
            let color = teams.of(world, group).color;
            let tone = match (is_selected, ui.visuals().dark_mode) {
                (true, _) => Tone { text: colors.on_team, fill: color },
                (false, true) => Tone { text: color, fill: colors.on_team },
                (false, false) => {
                    Tone { text: colors.strong, fill: colors.panel.lerp_to_gamma(color, 0.35) }
                }
            };
            let noun = if kind == GroupKind::Squad { "squad" } else { "team" };
            let owned = if kind == GroupKind::Team { &resources[..] } else { &[] };
            let wealth = super::production::describe_resources(world, group, owned);
            let text = format!("{name} · {members}{wealth}");
            let line =
                widgets::layout_line(ui.painter(), &text, widgets::small_font(), f32::INFINITY);
            width += widgets::pill_size(&line).x + ui.spacing().item_spacing.x;
            let chip = widgets::chip(ui, &text, tone, Sense::click());
            let chip = widgets::named(chip, &format!("Select {noun} {name}"));
            let help = format!(
                "Select this {noun} of {members}. Its leader accepts or refuses orders for all."
            );
            if chip.on_hover_text(help).clicked() {
                clicked = Some(group);
            }
        }
        if let Some(&(_, kind)) = rest.first() {
            let noun = if kind == GroupKind::Squad { "squad" } else { "other group" };
            let text = pluralize(rest.len(), noun);
            let chip = widgets::chip(ui, &text, colors.plain(), Sense::click());
            let items = || rest.iter().map(|&(it, _)| Item::new(world.name(it), it)).collect();
            clicked = clicked.or(widgets::pick(&chip, items));
        }
        if let Some(group) = clicked {
            super::select(preview, vec![group], ui.input(|input| input.modifiers.shift));
        }
        let Some(warning) = preview.error_warning() else { return };
        let room = ui.max_rect().width() - 2.0 * crate::editor::theme::GAP;
        if widgets::layout_line(ui.painter(), warning, widgets::small_font(), room).elided {
            let effect = if preview.is_outdated { "last good version" } else { "some cannot run" };
            let short = format!("Errors: {effect}");
            widgets::chip(ui, &short, colors.warning, Sense::hover()).on_hover_text(warning);
        } else {
            widgets::chip(ui, warning, colors.warning, Sense::hover());
        }
    });
    width
}

/// Says how a scenario with an end condition or measures came out. Returns whether it was clicked.
pub fn ending_ui(ui: &Ui, room: egui::Rect, world: &dyn WorldView) -> bool {
    let has_outcome = world.scenario().ends_when.is_some() || !world.scenario().measures.is_empty();
    let Some(end) = world.end().filter(|_| has_outcome) else { return false };
    let measures = world.describe_measures().map(|(name, value)| format!(" · {name}: {value}"));
    let text = format!("Ended at {}{}", world.describe_time(end.tick), String::from_iter(measures));
    let line = widgets::layout_line(
        ui.painter(),
        &format!("{text}  ›"),
        widgets::small_font(),
        room.width() - 32.0,
    );
    let (center, colors) = (room.center_top() + vec2(0.0, 16.0), palette(ui));
    let rect = widgets::paint_pill(
        ui.painter(),
        center,
        line,
        colors.accent,
        Stroke::new(1.0, colors.accent.text),
    );
    let response =
        widgets::as_button(ui.interact(rect, ui.id().with("ending"), Sense::click()), &text, false);
    response.on_hover_text("Click to see who dealt and took how much.").clicked()
}
