//! The page of a scenario: its map, actors, squads and teams.

use std::sync::Arc;

use adjutant_core::model::{
    ActorName, AssetKind, Choice, Expr, PlacedActor, PlacedGroup, Posted, Scenario, Table,
    TaskType, Type, capitalized, unique_name,
};
use egui::{DragValue, Id, Ui};

use super::expectations::expectations_ui;
use super::{Page, notes_ui, placed_actors, script};
use crate::editor::form::Form;
use crate::editor::preview::Scene;
use crate::editor::theme::palette;
use crate::editor::widgets::{self, NO_FIELD, folded_section, glyphs, row, section};

/// A longer list starts folded, since it would push the script out of sight.
const MAX_UNFOLDED_ACTORS: usize = 10;

pub fn scenario_ui(ui: &mut Ui, mut page: Page<'_, '_>, scenario: &mut Scenario) {
    page.form.actor_names = Some(scenario.names().into());
    let selected = &page.workspace.focus.actors;
    if !selected.is_empty() {
        return placed_actors::page_ui(ui, page, scenario, selected);
    }
    let mut is_played = false;
    page.header_ui(ui, |ui| {
        let run = widgets::button(ui, glyphs::PLAY, "Run");
        is_played = run.on_hover_text("Play it in the sandbox").clicked();
    });
    page.effects.scene_to_play = is_played.then(|| Scene::Scenario(page.asset.id.as_str().into()));
    let names = page.form.actor_names();
    let form = &mut *page.form;

    section(ui, NO_FIELD, "Scenario", |ui| {
        row(ui, "description", "Description", "", |ui| {
            widgets::paragraph_ui(ui, &mut scenario.description, "What it shows")
        });
        row(ui, "map", "Map", "", |ui| form.asset_ui(ui, AssetKind::Map, &mut scenario.map.0));
        row(ui, "seconds", "Length", "How long a test runs. The sandbox plays on.", |ui| {
            widgets::bounded_number_ui(ui, &mut scenario.seconds, 0.0, " s");
        });
        row(ui, "ends_when", "Ends when", "It cuts a test or a comparison short.", |ui| {
            let mut when = scenario.ends_when.take().unwrap_or(Expr::Never);
            form.condition_ui(ui, &mut when, &Expr::Never);
            scenario.ends_when = Some(when).filter(|it| *it != Expr::Never);
        });
        let carries =
            |task: &Arc<TaskType>| matches!(task.posted, Posted::ToSupply | Posted::ToHaul);
        let overrides = scenario.supply.is_some() || scenario.haul.is_some();
        if overrides || form.project.task_types.values().any(carries) {
            let colony = &form.project.settings.colony;
            override_row(ui, "supply", "Supply", &mut scenario.supply, colony.supply);
            override_row(ui, "haul", "Haul items", &mut scenario.haul, colony.haul);
        }
        row(ui, "seed", "Seed", "The same seed gives the same run.", |ui| {
            widgets::named(ui.add(DragValue::new(&mut scenario.seed)), "Seed")
        });
        if scenario.seed_offset > 0 {
            let help = "Units take their turns as they did in the game from this tick on.";
            row(ui, "seed_offset", "Turns from tick", help, |ui| {
                widgets::count_ui(ui, &mut scenario.seed_offset, 1, "")
            });
        }
    });

    let is_long = scenario.actors.len() > MAX_UNFOLDED_ACTORS;
    let actors_section = if is_long { folded_section } else { section };
    actors_section(ui, "actors", "Actors", |ui: &mut Ui| {
        placed_actors::buttons_ui(ui, &mut page, scenario);
        placed_actors::list_ui(ui, &mut page, scenario);
    });

    let form = page.form;
    let mut renamed = None;
    let mut name_ui = |ui: &mut Ui, name: &ActorName| {
        let new = widgets::unique_name_ui(ui, name, &names);
        renamed = renamed.take().or(new.map(|new| (name.clone(), ActorName(new))));
    };
    let new_name = |wanted: &str| {
        ActorName(unique_name(wanted, ' ', |name| names.iter().any(|taken| taken == name)))
    };
    let teams = scenario.group_names(|actor| &actor.team, &scenario.teams);
    let squads = scenario.group_names(|actor| &actor.squad, &scenario.squads);

    let mut disbanded: Option<ActorName> = None;
    for (field, title, noun, help, listed, all) in [
        (
            "squads",
            "Squads",
            "squad",
            "A squad takes orders together, under a leader",
            &mut scenario.squads,
            &squads,
        ),
        (
            "teams",
            "Teams",
            "team",
            "A team is a side, which is hostile to the other teams",
            &mut scenario.teams,
            &teams,
        ),
    ] {
        let content = |ui: &mut Ui| {
            // A group that only its members mention gets a box too. Editing adds it to the file.
            let is_unlisted = |name: &&String| listed.iter().all(|group| group.name.0 != **name);
            let unlisted =
                all.iter().filter(is_unlisted).map(|name| empty_group(name.as_str().into()));
            let before: Vec<PlacedGroup> = listed.iter().cloned().chain(unlisted).collect();
            let mut groups = before.clone();
            let added_id = Id::new(("added group", field));
            let added: Option<ActorName> = ui.data_mut(|data| data.remove_temp(added_id));
            widgets::boxes_ui(ui, field, noun, &mut groups, |ui, group| {
                if added.as_ref() == Some(&group.name) {
                    widgets::request_field_focus(ui.ctx(), "name".into());
                }
                let icon = (glyphs::USERS_THREE, palette(ui).accent.text);
                widgets::box_title(ui, "name", "Group name", icon, |ui| name_ui(ui, &group.name));
                group_ui(ui, form, group, &scenario.actors);
            });
            if widgets::add_button(ui, &format!("Add {noun}")).on_hover_text(help).clicked() {
                let name = new_name(&capitalized(noun));
                ui.data_mut(|data| data.insert_temp(added_id, name.clone()));
                groups.push(empty_group(name));
            }
            if groups != before {
                let mut names = before.into_iter().map(|group| group.name);
                disbanded = names.find(|name| groups.iter().all(|group| group.name != *name));
                *listed = groups;
            }
        };
        folded_section(ui, field, title, content);
    }
    for actor in scenario.actors.iter_mut().filter(|_| disbanded.is_some()) {
        for group in [&mut actor.team, &mut actor.squad] {
            group.take_if(|name| Some(&*name) == disbanded.as_ref());
        }
    }
    folded_section(ui, "script", "Script", |ui| script::script_ui(ui, form, &mut scenario.script));
    let expectations = &mut scenario.expect;
    folded_section(ui, "expect", "Expectations", |ui| expectations_ui(ui, form, expectations));
    section(ui, "measures", "Measures", |ui| measures_ui(ui, form, &mut scenario.measures));
    notes_ui(ui, &mut scenario.notes);
    if let Some((old, new)) = renamed {
        scenario.rename_actor(&old, &new);
    }
}

fn override_row<T: Choice>(ui: &mut Ui, field: &str, label: &str, own: &mut Option<T>, usual: T) {
    row(ui, field, label, "Overrides the project's setting in this scenario.", |ui| {
        widgets::optional_ui(ui, own, "As the project", usual, widgets::choice_ui)
    });
}

fn empty_group(name: ActorName) -> PlacedGroup {
    PlacedGroup { name, ..PlacedGroup::default() }
}

fn group_ui(ui: &mut Ui, form: &mut Form<'_>, group: &mut PlacedGroup, actors: &[PlacedActor]) {
    let is_member = |actor: &&PlacedActor| {
        [&actor.team, &actor.squad].into_iter().flatten().any(|name| *name == group.name)
    };
    let members: Vec<String> =
        actors.iter().filter(is_member).map(|actor| actor.name.to_string()).collect();
    row(ui, NO_FIELD, "Members", "Each actor names its squad and its team.", |ui| {
        ui.weak(if members.is_empty() { "None yet".to_owned() } else { members.join(", ") });
    });
    let help = "The group obeys or refuses as its leader does. By default, the first member.";
    row(ui, "leader", "Leader", help, |ui| {
        script::optional_name_ui(ui, &mut group.leader, &members, "The first member");
    });
    row(ui, "kind", "Kind", "It gives the group tag rules and a brain.", |ui| {
        form.optional_asset_ui(ui, AssetKind::ActorKind, &mut group.kind, "None");
    });
    row(ui, "tags", "Tags", "", |ui| form.tags_ui(ui, &mut group.tags, palette(ui).plain()));
    form.attributes_ui(ui, &mut group.attributes);
}

/// Edits what Compare reports of each run.
fn measures_ui(ui: &mut Ui, form: &mut Form<'_>, measures: &mut Table<Expr>) {
    form.entries_ui(ui, "measures", "measure", measures, |form, ui, _, value| {
        form.typed_value_ui(ui, value)
    });
    let add = widgets::add_button(ui, "Add measure");
    let items = || {
        let rate = widgets::Item::new("A condition, for a rate of wins", ("wins", Type::Bool));
        vec![rate, widgets::Item::new("A number", ("score", Type::Number))]
    };
    if let Some((name, ty)) = widgets::pick(&add, items) {
        let name = unique_name(name, ' ', |it| measures.contains_key(it));
        widgets::request_field_focus(ui.ctx(), widgets::FieldPath::Key("measures", &name));
        measures.insert(name, form.default_constant(ty));
    }
}
