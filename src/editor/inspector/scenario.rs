//! The page of a scenario: its map, actors, squads and teams.

use std::sync::Arc;

use egui::{DragValue, Ui};

use super::{Page, notes_ui, placed, script};
use crate::editor::form::Form;
use crate::editor::preview::Scene;
use crate::editor::theme::palette;
use crate::editor::widgets::{self, glyphs};
use crate::model::{
    ActorName, AssetKind, PlacedActor, PlacedGroup, Posted, Scenario, TaskType, capitalized,
    free_name,
};

/// A longer list starts folded, or it would push the script out of sight.
const FEW_ACTORS: usize = 10;

pub fn scenario_ui(ui: &mut Ui, mut page: Page<'_, '_>, scenario: &mut Scenario) {
    page.form.cast = Some(scenario.names().into());
    let selected = &page.workspace.focus.actors;
    if !selected.is_empty() {
        return placed::page_ui(ui, page, scenario, selected);
    }
    let mut is_played = false;
    page.start(ui, |ui| {
        is_played = widgets::button(ui, glyphs::PLAY, "Run")
            .on_hover_text("Play it in the sandbox")
            .clicked()
    });
    page.wishes.play = is_played.then(|| Scene::Scenario(page.asset.id.as_str().into()));
    let (names, form) = (page.form.cast(), &mut *page.form);

    widgets::section(ui, "Scenario", |ui| {
        widgets::row(ui, "Description", "", |ui| {
            widgets::paragraph_ui(ui, &mut scenario.description, "What it shows")
        });
        widgets::row(ui, "Map", "", |ui| form.asset_ui(ui, AssetKind::Map, &mut scenario.map.0));
        widgets::row(ui, "Length", "How long a test runs. The sandbox plays on.", |ui| {
            widgets::bounded_number_ui(ui, &mut scenario.seconds, 0.0, " s");
        });
        let carries =
            |task: &Arc<TaskType>| matches!(task.posted, Posted::ToSupply | Posted::ToHaul);
        let overrides = scenario.supply.is_some() || scenario.haul.is_some();
        if overrides || form.project.task_types.values().any(carries) {
            let (colony, help) = (
                &form.project.settings.colony,
                "It overrides the project's setting in this scenario.",
            );
            widgets::row(ui, "Supply", help, |ui| {
                widgets::optional_ui(
                    ui,
                    &mut scenario.supply,
                    "As the project",
                    colony.supply,
                    widgets::choice_ui,
                )
            });
            widgets::row(ui, "Haul items", help, |ui| {
                widgets::optional_ui(
                    ui,
                    &mut scenario.haul,
                    "As the project",
                    colony.haul,
                    widgets::choice_ui,
                )
            });
        }
        widgets::row(ui, "Seed", "The same seed gives the same run.", |ui| {
            widgets::named(ui.add(DragValue::new(&mut scenario.seed)), "Seed")
        });
    });

    let section =
        if scenario.actors.len() > FEW_ACTORS { widgets::folded_section } else { widgets::section };
    section(ui, "Actors", |ui: &mut Ui| {
        placed::buttons_ui(ui, &mut page, scenario);
        placed::list_ui(ui, &mut page, scenario);
    });

    let (form, mut renamed) = (page.form, None);
    let mut name_ui = |ui: &mut Ui, name: &ActorName| {
        let fault =
            |new: &str| names.iter().any(|name| name == new).then_some("That name is taken");
        let new = widgets::name_ui(ui, name, ui.available_size_before_wrap().x, fault);
        renamed = renamed.take().or(new.map(|new| (name.clone(), ActorName(new))));
    };
    let new_name = |wanted: &str| {
        ActorName(free_name(wanted, ' ', |name| names.iter().any(|taken| taken == name)))
    };
    let (teams, squads) = (
        scenario.group_names(|actor| &actor.team, &scenario.teams),
        scenario.group_names(|actor| &actor.squad, &scenario.squads),
    );

    let mut disbanded: Option<ActorName> = None;
    for (title, noun, listed, all) in [
        ("Squads", "squad", &mut scenario.squads, &squads),
        ("Teams", "team", &mut scenario.teams, &teams),
    ] {
        let content = |ui: &mut Ui| {
            // A group that only its members name has a box too. An edit writes it into the file.
            let is_unlisted = |name: &&String| listed.iter().all(|group| group.name.0 != **name);
            let unlisted =
                all.iter().filter(is_unlisted).map(|name| bare_group(name.as_str().into()));
            let before: Vec<PlacedGroup> = listed.iter().cloned().chain(unlisted).collect();
            let mut groups = before.clone();
            widgets::boxes_ui(ui, noun, &mut groups, None, |ui, group| {
                widgets::box_title(
                    ui,
                    "Group name",
                    (glyphs::USERS_THREE, palette(ui).accent.text),
                    |ui| name_ui(ui, &group.name),
                );
                group_ui(ui, form, group, &scenario.actors);
            });
            if widgets::add_button(ui, &format!("Add {noun}")).clicked() {
                groups.push(bare_group(new_name(&capitalized(noun))));
            }
            if groups != before {
                let mut names = before.into_iter().map(|group| group.name);
                disbanded = names.find(|name| groups.iter().all(|group| group.name != *name));
                *listed = groups;
            }
        };
        widgets::folded_section(ui, title, content);
    }
    for actor in scenario.actors.iter_mut().filter(|_| disbanded.is_some()) {
        for group in [&mut actor.team, &mut actor.squad] {
            group.take_if(|name| Some(&*name) == disbanded.as_ref());
        }
    }
    widgets::folded_section(ui, "Script", |ui| script::script_ui(ui, form, &mut scenario.script));
    widgets::folded_section(ui, "Expectations", |ui| {
        super::expectations::expectations_ui(ui, form, &mut scenario.expect)
    });
    notes_ui(ui, &mut scenario.notes);
    if let Some((old, new)) = renamed {
        scenario.rename_actor(&old, &new);
    }
}

fn bare_group(name: ActorName) -> PlacedGroup {
    PlacedGroup { name, ..PlacedGroup::default() }
}

fn group_ui(ui: &mut Ui, form: &mut Form<'_>, group: &mut PlacedGroup, actors: &[PlacedActor]) {
    let is_member = |actor: &&PlacedActor| {
        [&actor.team, &actor.squad].into_iter().flatten().any(|name| *name == group.name)
    };
    let members: Vec<String> =
        actors.iter().filter(is_member).map(|actor| actor.name.to_string()).collect();
    widgets::row(ui, "Members", "Each actor names its squad and its team.", |ui| {
        ui.weak(if members.is_empty() { "None yet".to_owned() } else { members.join(", ") });
    });
    widgets::row(
        ui,
        "Leader",
        "The group obeys or refuses as its leader does. By default, the first member.",
        |ui| {
            script::optional_name_ui(ui, &mut group.leader, &members, "The first member");
        },
    );
    widgets::row(ui, "Kind", "It gives the group tag rules and a brain.", |ui| {
        form.optional_asset_ui(ui, AssetKind::ActorKind, &mut group.kind, "None");
    });
    widgets::row(ui, "Tags", "", |ui| form.tags_ui(ui, &mut group.tags, palette(ui).plain()));
    form.attributes_ui(ui, &mut group.attributes);
}
