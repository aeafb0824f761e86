//! Draws placed actors, the script's locations and the current stroke in Edit mode.

use std::collections::{HashMap, HashSet};

use adjutant_core::model::{
    Expr, FlatKind, Footprint, GROUND, IconState, Icons, Location, Map, PlacedActor,
};
use adjutant_nav::Area;
use adjutant_project::Project;
use adjutant_sandbox::tile_of;
use egui::epaint::RectShape;
use egui::{
    Align2, Color32, Painter, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, vec2,
};

use super::changes::map_position;
use super::edited_scene::EditedScene;
use crate::editor::map::camera::Projection;
use crate::editor::map::crowd::{self, CrowdBatch, LevelOfDetail};
use crate::editor::map::figure::{Figure, icon_rect, paint_facing};
use crate::editor::map::teams::TeamStyle;
use crate::editor::theme::{self, Tone, palette};
use crate::editor::widgets;

/// Below this width, an icon is only noise.
const MIN_DETAILED_SIZE: f32 = 9.0;

pub fn terrain_color(ui: &Ui, map: &Map, symbol: char) -> Color32 {
    let colors = palette(ui);
    let plain = if symbol == GROUND { colors.ground } else { colors.wall };
    map.terrain_of(symbol).map_or(plain, |terrain| colors.terrain_color(terrain))
}

pub fn icons_of(kind: Option<&FlatKind>) -> Icons {
    let usual =
        if kind.is_some_and(|it| it.default_command.is_some()) { "person" } else { "crate" };
    widgets::builtin_icons(kind.and_then(|kind| kind.icon.as_deref()).unwrap_or(usual))
}

fn figure_of(project: &Project, actor: &PlacedActor) -> Figure {
    project
        .kinds
        .flat()
        .get(&actor.kind)
        .map_or(Figure::Tiles(Footprint::ONE_TILE), |kind| Figure::of(kind))
}

/// Returns the nearest actor under a point. In a tie, the one drawn on top wins.
pub fn actor_at(
    proj: Projection,
    project: &Project,
    scene: &EditedScene,
    at: Pos2,
) -> Option<usize> {
    let under = scene.actors().iter().enumerate().filter_map(|(index, actor)| {
        let figure = figure_of(project, actor);
        let (is_unit, rect) = (figure.is_round(), figure.rect(proj, map_position(project, actor)?));
        let distance = rect.center().distance(at) as i32;
        rect.expand(1.0).contains(at).then_some((-distance, is_unit, index))
    });
    under.max().map(|(.., index)| index)
}

fn team_styles(ui: &Ui, scene: &EditedScene) -> HashMap<String, TeamStyle> {
    let scenarios = scene.scenario.iter();
    let teams = scenarios.flat_map(|(_, it)| it.group_names(|actor| &actor.team, &it.teams));
    let teams: Vec<String> = teams.collect();
    let styles = TeamStyle::for_teams(ui, teams.iter().map(String::as_str));
    teams.into_iter().zip(styles).collect()
}

pub fn actors_ui(
    ui: &Ui,
    proj: Projection,
    project: &Project,
    scene: &EditedScene,
    selected: &[usize],
) {
    let (colors, teams) = (palette(ui), team_styles(ui, scene));
    let chosen: HashSet<usize> = selected.iter().copied().collect();
    let in_view = scene.actors().iter().enumerate().filter_map(|(index, actor)| {
        let figure = figure_of(project, actor);
        let (is_unit, rect) = (figure.is_round(), figure.rect(proj, map_position(project, actor)?));
        ui.clip_rect().intersects(rect).then_some((is_unit, index, actor, rect))
    });
    let mut in_view: Vec<_> = in_view.collect();
    in_view.sort_by_cached_key(|&(is_unit, index, ..)| (chosen.contains(&index), is_unit));
    let hovered = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(ui.clip_rect()));
    let hovered = hovered.and_then(|at| actor_at(proj, project, scene, at));
    let count = in_view.len();
    let units = in_view.iter().filter(|(is_unit, ..)| *is_unit).count();
    let detail = LevelOfDetail::update(ui, units, count);
    if detail.plain_objects {
        let mut crowd = CrowdBatch::default();
        in_view.retain(|&(is_unit, index, actor, rect)| {
            let is_selected = chosen.contains(&index);
            if !detail.is_plain(is_unit)
                || hovered == Some(index)
                || (is_selected && chosen.len() <= crowd::MAX_DETAILED_SELECTION)
            {
                return true;
            }
            let kind = project.kinds.flat().get(&actor.kind).map(|kind| &**kind);
            let tone = tone_of(ui, kind, actor, &teams);
            let rim = is_selected.then_some(colors.strong);
            if is_unit {
                let has_body = matches!(figure_of(project, actor), Figure::Body(_));
                let token = Vec2::splat(2.0 * CrowdBatch::unit_radius(proj.tile_size));
                let size = if has_body { rect.size() } else { token };
                let is_round =
                    !matches!(figure_of(project, actor), Figure::Token { is_worker: true });
                crowd.add(Rect::from_center_size(rect.center(), size), is_round, tone.fill, rim);
            } else {
                crowd.add(rect, false, tone.text.gamma_multiply(0.6), rim);
            }
            false
        });
        crowd.show(ui, count, ui.clip_rect().bottom());
    }
    let mut named = Vec::new();
    let mut piles: HashMap<(bool, [i32; 2]), (usize, Rect)> = HashMap::new();
    for (is_unit, index, actor, rect) in in_view {
        let center = [rect.center().x, rect.center().y].map(|it| it.round() as i32);
        piles.entry((is_unit, center)).or_insert((0, rect)).0 += 1;
        let is_selected = chosen.contains(&index);
        paint_actor(ui, ui.painter(), project, actor, rect, &teams);
        if is_selected {
            let ring = Stroke::new(1.6, colors.strong);
            ui.painter().rect_stroke(rect.expand(2.0), theme::CORNER, ring, StrokeKind::Outside);
        }
        if selected == [index] || hovered == Some(index) {
            named.push((&actor.name, rect));
        }
        let response = ui.interact(rect, ui.id().with(("placed", index)), Sense::hover());
        widgets::as_button(response, &format!("Placed {}", actor.name), is_selected);
    }
    for (count, rect) in
        piles.into_values().filter(|it| it.0 > 1 && it.1.width() >= MIN_DETAILED_SIZE)
    {
        paint_pile_count(ui, rect, count);
    }
    for (name, rect) in named {
        paint_caption(ui, rect, name, Tone { text: colors.strong, fill: colors.canvas });
    }
}

/// Actors on one spot hide each other.
fn paint_pile_count(ui: &Ui, pile: Rect, count: usize) {
    let (tone, text) = (palette(ui).warning, format!("×{count}"));
    let line = widgets::layout_line(ui.painter(), &text, widgets::small_font(), f32::INFINITY);
    let rect = Rect::from_center_size(pile.right_top(), line.size());
    ui.painter().rect_filled(rect.expand2(vec2(2.0, 0.0)), theme::CORNER, palette(ui).canvas);
    ui.painter().galley(rect.min, line, tone.text);
    let response = ui.interact(
        rect,
        ui.id().with(("pile", pile.min.x as i32, pile.min.y as i32)),
        Sense::hover(),
    );
    widgets::named(response, &format!("{count} actors on one spot"));
}

fn paint_caption(ui: &Ui, over: Rect, text: &str, tone: Tone) {
    let line = widgets::layout_line(ui.painter(), text, widgets::small_font(), 180.0);
    let rect = Align2::CENTER_TOP.anchor_size(over.center_bottom() + vec2(0.0, 6.0), line.size());
    ui.painter().rect_filled(rect.expand2(vec2(4.0, 1.0)), theme::CORNER, tone.fill);
    ui.painter().galley(rect.min, line, tone.text);
}

fn tone_of(
    ui: &Ui,
    kind: Option<&FlatKind>,
    actor: &PlacedActor,
    teams: &HashMap<String, TeamStyle>,
) -> Tone {
    let colors = palette(ui);
    let team = actor.team.as_ref().and_then(|it| teams.get(&it.0)).map(|it| it.color);
    match kind {
        Some(kind) if Figure::of(kind).is_round() => {
            Tone { text: colors.on_team, fill: team.unwrap_or(colors.no_team) }
        }
        Some(kind) if kind.blueprint => colors.accent,
        Some(kind) if kind.blocks => Tone { text: team.unwrap_or(colors.text), fill: colors.wall },
        Some(_) => Tone { text: team.unwrap_or(colors.dim), fill: colors.surface },
        None => colors.bad,
    }
}

fn paint_actor(
    ui: &Ui,
    painter: &Painter,
    project: &Project,
    actor: &PlacedActor,
    rect: Rect,
    teams: &HashMap<String, TeamStyle>,
) {
    let kind = project.kinds.flat().get(&actor.kind).map(|kind| &**kind);
    let tone = tone_of(ui, kind, actor, teams);
    let edge = Stroke::new(1.0, tone.text.gamma_multiply(0.6));
    painter.add(match kind {
        Some(kind) if Figure::of(kind).is_round() => {
            let team = actor.team.as_ref().and_then(|it| teams.get(&it.0)).copied();
            team.unwrap_or(TeamStyle::no_team(ui)).shape(rect.shrink(0.5), Figure::of(kind), edge)
        }
        _ => {
            let is_square = kind.is_some_and(|kind| kind.blueprint || kind.blocks);
            let corner = if is_square { 0.0 } else { theme::CORNER };
            RectShape::new(rect, corner, tone.fill, edge, StrokeKind::Inside).into()
        }
    });
    if let Some(facing) = actor.facing.and_then(Location::normalized) {
        paint_facing(ui, painter, rect, facing);
    }
    if rect.width() >= MIN_DETAILED_SIZE {
        let inside = icon_rect(rect, 0.15);
        let icons = icons_of(kind);
        widgets::paint_icon(painter, project, &icons, IconState::Normal, inside, tone.text);
    }
}

/// Paints actors where they would land, and the reason if they cannot.
pub fn paint_ghosts<'a>(
    ui: &Ui,
    proj: Projection,
    project: &Project,
    scene: &EditedScene,
    ghosts: impl Iterator<Item = (&'a PlacedActor, Location)>,
    error: Option<&str>,
) {
    let (teams, mut painter, mut last) = (team_styles(ui, scene), ui.painter().clone(), None);
    painter.multiply_opacity(if error.is_some() { 0.35 } else { 0.8 });
    for (actor, at) in ghosts {
        let rect = *last.insert(figure_of(project, actor).rect(proj, at));
        paint_actor(ui, &painter, project, actor, rect, &teams);
    }
    if let Some((rect, why)) = last.zip(error) {
        paint_caption(ui, rect, why, palette(ui).bad);
    }
}

/// Fills the areas, and outlines them all if there are few, or else only the last.
pub fn paint_areas(ui: &Ui, proj: Projection, areas: &[Area], fill: Color32, edge: Color32) {
    let rects = || areas.iter().map(|&area| proj.area_rect(area));
    let mut mesh = egui::Mesh::default();
    for rect in rects() {
        mesh.add_colored_rect(rect, fill);
    }
    ui.painter().add(mesh);
    for rect in rects().skip(if areas.len() > 4 { areas.len() - 1 } else { 0 }) {
        ui.painter().rect_stroke(rect, 0.0, Stroke::new(1.0, edge), StrokeKind::Inside);
    }
}

/// Marks each location that the script uses, with the time of the first step that uses it.
pub fn paint_script(ui: &Ui, proj: Projection, scene: &EditedScene) {
    use adjutant_core::model::InputOf::{
        Append, Designate, InsertFront, Issue, Place, SetWall, Smart,
    };
    let color = palette(ui).warning.text;
    let mut marked = HashSet::new();
    for (seconds, step) in scene.scenario.iter().flat_map(|(_, it)| &it.script) {
        let (at, to) = match step {
            Designate { at, to, .. } | Place { at, to, .. } => (*at, *to),
            SetWall { at, .. } => (*at, None),
            Issue { target, .. }
            | Append { target, .. }
            | InsertFront { target, .. }
            | Smart { target, .. } => {
                let Some(Expr::Location(x, y, _)) = target else { continue };
                (Location::new(x.get(), y.get()), None)
            }
            _ => continue,
        };
        let area = scene.extent.clip(Area::from_corners(tile_of(at), tile_of(to.unwrap_or(at))));
        let Some(area) = area.filter(|area| marked.insert(area.corners())) else { continue };
        // The cost of a dashed line grows with its length, so it is clipped to near the view.
        let rect = proj.area_rect(area).shrink(1.0).intersect(ui.clip_rect().expand(40.0));
        if !rect.is_positive() {
            continue;
        }
        let (a, c) = (rect.left_top(), rect.right_bottom());
        let corners = [a, rect.right_top(), c, rect.left_bottom(), a];
        let stroke = Stroke::new(1.0, color.gamma_multiply(0.7));
        ui.painter().extend(Shape::dashed_line(&corners, stroke, 3.0, 3.0));
        if proj.tile_size >= 2.0 * MIN_DETAILED_SIZE {
            let time = format!("{seconds}s");
            let font = egui::FontId::proportional(9.5);
            ui.painter().text(a + vec2(2.0, 1.0), Align2::LEFT_TOP, time, font, color);
        }
    }
}
