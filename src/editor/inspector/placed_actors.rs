//! A scenario's actors: their list, and the page of those that are selected.

use std::collections::HashSet;

use adjutant_core::colony::Board;
use adjutant_core::model::{
    ActorName, AssetKind, GROUND, KindId, Location, MapId, Place, PlacedActor, PlacedGroup, Real,
    Scenario, pluralize, unique_name,
};
use adjutant_core::runtime::GroupKind;
use adjutant_nav::Tile;
use adjutant_project::Project;
use adjutant_sandbox::{center_of, tile_of};
use egui::{Sense, Ui, vec2};

use super::{Page, header_ui, script};
use crate::editor::form::{Form, group_name_ui, optional_name_items};
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{
    self, FieldPath, Item, ListRow, NO_FIELD, RowIcon, RowSuffix, glyphs, row, section,
};

/// Shows a row for each actor. Only the rows in view are drawn.
pub fn list_ui(ui: &mut Ui, page: &mut Page<'_, '_>, scenario: &Scenario) {
    let project = page.form.project;
    let size = vec2(ui.available_width(), scenario.actors.len() as f32 * theme::ROW);
    let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
    let first = ((ui.clip_rect().top() - rect.top()) / theme::ROW).max(0.0) as usize;
    let count = (ui.clip_rect().height() / theme::ROW) as usize + 2;
    for (index, actor) in scenario.actors.iter().enumerate().skip(first).take(count) {
        let room = rect.with_min_y(rect.top() + index as f32 * theme::ROW);
        let builder = egui::UiBuilder::new().id_salt(index).max_rect(room);
        let kind = project.title(&AssetKind::ActorKind.with_id(&actor.kind));
        let groups = actor.team.iter().chain(&actor.squad);
        let about = groups.fold(kind, |about, group| format!("{about} · {group}"));
        let icon = project.kinds.flat().get(&actor.kind).and_then(|kind| kind.icon.as_deref());
        let icons = icon.map(widgets::builtin_icons);
        let icon =
            icons.as_ref().map_or(RowIcon::Glyph(glyphs::USER), |it| RowIcon::Command(project, it));
        let row = ListRow { suffix: RowSuffix::Text(&about), ..ListRow::new(icon, &actor.name) };
        let show = |ui: &mut Ui| row.show(ui, &format!("Edit {}", actor.name));
        let path = FieldPath::Index("actors", index);
        let name = format!("Actor {}", index + 1);
        if widgets::field_scope(&mut ui.new_child(builder), path, &name, show).clicked() {
            page.effects.select_actors = Some(vec![index]);
        }
    }
}

pub fn buttons_ui(ui: &mut Ui, page: &mut Page<'_, '_>, scenario: &mut Scenario) {
    widgets::flow(ui, "New actors", |ui| {
        page.effects.edits_scene |=
            widgets::button(ui, glyphs::MAP_PIN, "Place on the map").clicked();
        let add = widgets::add_button(ui, "Add actor");
        let Some(id) = page.form.pick_asset(&add, AssetKind::ActorKind, None).flatten() else {
            return;
        };
        let project = page.form.project;
        let names = page.form.actor_names();
        let title = project.title(&AssetKind::ActorKind.with_id(&id));
        let is_bodiless = project.kinds.flat().get(id.as_str()).is_some_and(|kind| kind.bodiless);
        page.effects.select_actors = Some(vec![scenario.actors.len()]);
        scenario.actors.push(PlacedActor {
            name: ActorName(unique_name(&title, ' ', |name| names.iter().any(|it| it == name))),
            kind: id.as_str().into(),
            at: (!is_bodiless).then(|| first_free_tile(page.form, scenario)),
            ..PlacedActor::default()
        });
    });
}

/// Returns the first ground tile that no actor stands on.
fn first_free_tile(form: &Form<'_>, scenario: &Scenario) -> Location {
    let taken: HashSet<Tile> = scenario.actors.iter().filter_map(|it| it.at).map(tile_of).collect();
    let rows = form.project.maps.get(&scenario.map).into_iter().flat_map(|map| &map.rows);
    let mut open = rows.enumerate().flat_map(|(y, row)| {
        row.match_indices(GROUND).map(move |(x, _)| Tile::new(x as i32, y as i32))
    });
    open.find(|tile| !taken.contains(tile)).map(center_of).unwrap_or_default()
}

/// Shows the page of the `selected` actors, which must be at least one valid index.
pub fn page_ui(ui: &mut Ui, page: Page<'_, '_>, scenario: &mut Scenario, selected: &[usize]) {
    let form = page.form;
    let first = selected[0];
    let name = scenario.actors[first].name.clone();
    let scene = form.project.title(page.asset);
    let names = form.actor_names();
    let kind = form.project.kinds.flat().get(&scenario.actors[first].kind);
    let is_object = kind.is_some_and(|kind| kind.default_command.is_none());
    let (glyph, title) = match selected.len() {
        1 if is_object => (glyphs::CUBE, name.to_string()),
        1 => (glyphs::USER, name.to_string()),
        count => (glyphs::USERS_THREE, pluralize(count, "actor")),
    };
    let icons = kind.and_then(|it| it.icon.as_deref()).filter(|_| selected.len() == 1);
    let icons = icons.map(widgets::builtin_icons);
    let icon =
        icons.as_ref().map_or(RowIcon::Glyph(glyph), |it| RowIcon::Command(form.project, it));
    header_ui(ui, icon, &title, &format!("in the scenario {scene}"), |ui| {
        if widgets::icon_button(ui, glyphs::X, &format!("Back to {scene}")).clicked() {
            page.effects.select_actors = Some(Vec::new());
        }
    });
    if selected.len() == 1 {
        let mut renamed = None;
        section(ui, NO_FIELD, "Actor", |ui| {
            row(ui, "name", "Name", "The script and the expectations follow a rename.", |ui| {
                renamed = widgets::unique_name_ui(ui, &name, &names);
            });
            actor_ui(ui, form, &mut scenario.actors[first]);
            bearing_ui(ui, form.project, &scenario.map, &mut scenario.actors[first]);
        });
        if let Some(new) = renamed {
            scenario.rename_actor(&name, &ActorName(new));
        }
    } else {
        section(ui, NO_FIELD, "Actors", |ui| {
            shared_bearing_ui(ui, form.project, scenario, selected)
        });
    }
    section(ui, NO_FIELD, "Groups", |ui| {
        let place = Place::from(page.asset.clone());
        if let Some((list, at)) = groups_ui(ui, form.project, scenario, selected, &names) {
            form.place_to_reveal = Some(place.field(list).index(at));
        }
        squad_kind_ui(ui, form, scenario, selected);
    });
    if selected.len() == 1 {
        section(ui, "attributes|preferences", "Attributes", |ui| {
            let actor = &mut scenario.actors[first];
            form.attributes_ui(ui, &mut actor.attributes);
            let is_worker =
                form.project.kinds.flat().get(&actor.kind).is_some_and(|kind| kind.worker);
            if is_worker || !actor.preferences.is_empty() {
                form.preferences_ui(ui, &mut actor.preferences);
            }
        });
    }
    ui.add_space(theme::GAP);
    if widgets::flat_button(ui, glyphs::TRASH, "Remove from the scenario").clicked() {
        scenario.remove_actors(selected);
        page.effects.select_actors = Some(Vec::new());
    }
}

/// Edits the team and squad of all selected actors. Returns the list and index of a group to open.
fn groups_ui(
    ui: &mut Ui,
    project: &Project,
    scenario: &mut Scenario,
    selected: &[usize],
    names: &[String],
) -> Option<(&'static str, usize)> {
    let mut opened = None;
    type GroupOf = fn(&mut PlacedActor) -> &mut Option<ActorName>;
    let teams = scenario.group_names(|it| &it.team, &scenario.teams);
    let squads = scenario.group_names(|it| &it.squad, &scenario.squads);
    let rows: [(_, _, _, _, GroupOf, _); 2] = [
        (GroupKind::Team, "team", "Team", "teams", |it| &mut it.team, teams),
        (GroupKind::Squad, "squad", "Squad", "squads", |it| &mut it.squad, squads),
    ];
    for (kind, field, label, list, group_of, groups) in rows {
        let mut name = group_of(&mut scenario.actors[selected[0]]).clone();
        if selected.iter().any(|&index| *group_of(&mut scenario.actors[index]) != name) {
            name = Some("Several".into());
        }
        row(ui, field, label, "Type a new name into the menu to make one.", |ui| {
            if group_name_ui(ui, kind, &mut name, &groups, names) {
                for &index in selected {
                    group_of(&mut scenario.actors[index]).clone_from(&name);
                }
                let is_new =
                    |name: &ActorName| kind == GroupKind::Squad && !groups.contains(&name.0);
                if let Some(name) = name.clone().filter(is_new)
                    && let kind @ Some(_) = only_squad_kind(project)
                {
                    scenario.squads.push(PlacedGroup { name, kind, ..PlacedGroup::default() });
                }
            }
            let Some(at) = groups.iter().position(|it| Some(it.as_str()) == name.as_deref()) else {
                return;
            };
            let go_to = format!("Go to {}", groups[at]);
            if widgets::icon_button(ui, glyphs::ARROW_SQUARE_OUT, &go_to).clicked() {
                opened = Some((list, at));
            }
        });
    }
    opened
}

fn squad_kind_ui(ui: &mut Ui, form: &mut Form<'_>, scenario: &mut Scenario, selected: &[usize]) {
    let Some(name) = scenario.actors[selected[0]].squad.clone() else { return };
    if selected.iter().any(|&index| scenario.actors[index].squad.as_ref() != Some(&name)) {
        return;
    }
    let listed = scenario.squads.iter().position(|squad| squad.name == name);
    let before = listed.and_then(|at| scenario.squads[at].kind.clone());
    let mut kind = before.clone();
    let help = "It gives the squad attributes, tag rules and a brain.";
    row(ui, NO_FIELD, "Squad's kind", help, |ui| {
        form.optional_asset_ui(ui, AssetKind::ActorKind, &mut kind, "None");
    });
    match listed {
        _ if kind == before => {}
        Some(at) => scenario.squads[at].kind = kind,
        None => scenario.squads.push(PlacedGroup { name, kind, ..PlacedGroup::default() }),
    }
}

/// Returns the kind for a new squad: the only bodiless one that no actor or team uses.
fn only_squad_kind(project: &Project) -> Option<KindId> {
    let has_other_use = |id: &KindId| {
        project.scenarios.values().any(|it| {
            it.actors.iter().any(|actor| actor.kind == *id)
                || it.teams.iter().any(|team| team.kind.as_ref() == Some(id))
        })
    };
    let mut kinds =
        project.kinds.flat().iter().filter(|(id, kind)| kind.bodiless && !has_other_use(id));
    kinds.next().filter(|_| kinds.next().is_none()).map(|(id, _)| id.clone())
}

fn actor_ui(ui: &mut Ui, form: &mut Form<'_>, actor: &mut PlacedActor) {
    row(ui, "kind", "Kind", "", |ui| form.asset_ui(ui, AssetKind::ActorKind, &mut actor.kind.0));
    let kind = form.project.kinds.flat().get(&actor.kind);
    let is_item = kind.is_some_and(|it| it.stack.is_some());
    if is_item || actor.count.is_some() || actor.inside.is_some() {
        row(ui, "count", "Count", "How many items the stack has.", |ui| {
            let mut count = actor.count.unwrap_or(1);
            if widgets::count_ui(ui, &mut count, 1, "").changed() {
                actor.count = Some(count).filter(|&count| count != 1);
            }
        });
        row(ui, "inside", "Inside", "The store, site or worker that holds it.", |ui| {
            script::optional_name_ui(ui, &mut actor.inside, &form.actor_names(), "On the ground");
        });
    }
    if !kind.is_some_and(|kind| kind.bodiless) && actor.inside.is_none() {
        let before = actor.at.unwrap_or_default();
        let mut at = before;
        let mut height = Real::new(before.z);
        row(ui, "at", "At", "In tiles, from the top left.", |ui| form.location_ui(ui, &mut at));
        row(ui, "at", "Height", "Above the ground. Distances count it.", |ui| {
            if widgets::number_ui(ui, &mut height, "").changed() {
                at.z = height.get();
            }
        });
        if at != before {
            actor.at = Some(at);
        }
    }
    row(ui, "tags", "Tags", "", |ui| form.tags_ui(ui, &mut actor.tags, palette(ui).plain()));
    if kind.is_some_and(|kind| kind.default_command.is_none()) || actor.weight.is_some() {
        let help = "Multiplies the weight of tasks on this object.";
        row(ui, "weight", "Object weight", help, |ui| {
            let mut weight = actor.weight.unwrap_or(Real::new(Board::DEFAULT_OBJECT_WEIGHT));
            if widgets::bounded_number_ui(ui, &mut weight, 0.1, "").changed() {
                actor.weight = Some(weight);
            }
        });
    }
}

/// Shows the first actor's facing and route, and gives a changed one to all that are selected.
fn shared_bearing_ui(ui: &mut Ui, project: &Project, scenario: &mut Scenario, selected: &[usize]) {
    let before = scenario.actors[selected[0]].clone();
    let mut edited = before.clone();
    bearing_ui(ui, project, &scenario.map, &mut edited);
    for &index in selected {
        if edited.facing != before.facing {
            scenario.actors[index].facing = edited.facing;
        }
        if edited.route != before.route {
            scenario.actors[index].route.clone_from(&edited.route);
        }
    }
}

/// Edits where an actor looks, and which route it walks.
fn bearing_ui(ui: &mut Ui, project: &Project, map: &MapId, actor: &mut PlacedActor) {
    const DIRECTIONS: [(&str, f64, f64); 8] = [
        ("Right", 1.0, 0.0),
        ("Down right", 1.0, 1.0),
        ("Down", 0.0, 1.0),
        ("Down left", -1.0, 1.0),
        ("Left", -1.0, 0.0),
        ("Up left", -1.0, -1.0),
        ("Up", 0.0, -1.0),
        ("Up right", 1.0, -1.0),
    ];
    let kind = project.kinds.flat().get(&actor.kind).filter(|kind| !kind.bodiless);
    let is_unit = kind.is_some_and(|kind| kind.default_command.is_some());
    if is_unit || kind.is_some_and(|kind| kind.senses.is_some()) || actor.facing.is_some() {
        row(ui, "facing", "Facing", "Where it looks at the start.", |ui| {
            let directions = DIRECTIONS.map(|(name, x, y)| (name, Location::new(x, y)));
            let facing = actor.facing.unwrap_or(directions[0].1);
            let name =
                directions.iter().find(|(_, it)| *it == facing).map(|(name, _)| name.to_string());
            let button = widgets::dropdown(ui, &name.unwrap_or_else(|| facing.to_string()));
            let picked =
                widgets::pick(&button, || directions.map(|(name, it)| Item::new(name, it)).into());
            actor.facing = picked.or(actor.facing);
        });
    }
    if is_unit || actor.route.is_some() {
        row(
            ui,
            "route",
            "Route",
            "The route that “Walk a route” walks, unless it names another.",
            |ui| {
                let routes =
                    project.maps.get(map).into_iter().flat_map(|map| map.routes.keys().cloned());
                let button = widgets::dropdown(ui, actor.route.as_deref().unwrap_or("None"));
                if let Some(picked) =
                    widgets::pick(&button, || optional_name_items(&Vec::from_iter(routes), "None"))
                {
                    actor.route = picked;
                }
            },
        );
    }
}
