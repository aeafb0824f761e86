//! The page of a scenario: its map, actors, squads and teams.

use egui::{DragValue, Ui};

use super::{Page, notes_ui, script};
use crate::editor::form::{Form, name_items};
use crate::editor::preview::Scene;
use crate::editor::theme::palette;
use crate::editor::widgets::{self, Item, glyphs};
use crate::model::{
    ActorName, AssetKind, GROUND, Location, PlacedActor, PlacedGroup, Real, Scenario, free_name,
};

pub fn scenario_ui(ui: &mut Ui, page: Page<'_, '_>, scenario: &mut Scenario) {
    let mut is_played = false;
    page.start(ui, |ui| {
        is_played = widgets::button(ui, glyphs::PLAY, "Run")
            .on_hover_text("Play it in the sandbox")
            .clicked()
    });
    page.wishes.play = is_played.then(|| Scene::Scenario(page.asset.id.as_str().into()));
    let (form, names) = (page.form, scenario.names());
    form.cast = Some(names.clone());

    widgets::section(ui, "Scenario", |ui| {
        widgets::row(ui, "Description", "", |ui| {
            widgets::paragraph_ui(ui, &mut scenario.description, "What it shows")
        });
        widgets::row(ui, "Map", "", |ui| form.asset_ui(ui, AssetKind::Map, &mut scenario.map.0));
        widgets::row(ui, "Length", "How long a test runs. The sandbox plays on.", |ui| {
            widgets::bounded_number_ui(ui, &mut scenario.seconds, 0.0, " s");
        });
        if !form.project.task_types.is_empty() {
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

    let mut renamed = None;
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

    let spot = free_spot(form, scenario);
    let actors = |ui: &mut Ui| {
        widgets::boxes_ui(ui, "actor", &mut scenario.actors, None, |ui, actor| {
            widgets::box_title(ui, "Actor name", (glyphs::USER, palette(ui).accent.text), |ui| {
                name_ui(ui, &actor.name)
            });
            actor_ui(ui, form, actor, &teams, &squads);
        });
        if let Some(kind) = widgets::pick(&widgets::add_button(ui, "Add actor"), || {
            form.asset_items(AssetKind::ActorKind)
        }) {
            let name = new_name(&form.project.title(&AssetKind::ActorKind.with_id(&kind)));
            scenario.actors.push(PlacedActor {
                name,
                kind: kind.as_str().into(),
                at: Some(spot),
                ..PlacedActor::default()
            });
        }
    };
    widgets::folded_section(ui, "Actors", actors);

    for (title, noun, groups, all) in [
        ("Squads", "squad", &mut scenario.squads, &squads),
        ("Teams", "team", &mut scenario.teams, &teams),
    ] {
        let content = |ui: &mut Ui| {
            widgets::boxes_ui(ui, noun, groups, None, |ui, group| {
                widgets::box_title(
                    ui,
                    "Group name",
                    (glyphs::USERS_THREE, palette(ui).accent.text),
                    |ui| name_ui(ui, &group.name),
                );
                group_ui(ui, form, group, &scenario.actors);
            });
            let unlisted: Vec<String> = all
                .iter()
                .filter(|name| groups.iter().all(|group| group.name.0 != **name))
                .cloned()
                .collect();
            let items = || {
                [Item::new(format!("A new {noun}"), new_name(&title[..title.len() - 1]).0)]
                    .into_iter()
                    .chain(name_items(&unlisted))
                    .collect()
            };
            let added = widgets::pick(&widgets::add_button(ui, &format!("Add {noun}")), items);
            groups.extend(
                added.map(|name| PlacedGroup { name: ActorName(name), ..PlacedGroup::default() }),
            );
        };
        widgets::folded_section(ui, title, content);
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

/// The first open tile that nobody stands on.
fn free_spot(form: &Form<'_>, scenario: &Scenario) -> Location {
    let rows = form
        .project
        .maps
        .get(&scenario.map)
        .into_iter()
        .flat_map(|map| map.rows.iter().enumerate());
    let mut open = rows.flat_map(|(y, row)| {
        row.match_indices(GROUND).map(move |(x, _)| Location::new(x as f64, y as f64))
    });
    open.find(|&at| scenario.actors.iter().all(|actor| actor.at != Some(at))).unwrap_or_default()
}

fn actor_ui(
    ui: &mut Ui,
    form: &mut Form<'_>,
    actor: &mut PlacedActor,
    teams: &[String],
    squads: &[String],
) {
    widgets::row(ui, "Kind", "", |ui| form.asset_ui(ui, AssetKind::ActorKind, &mut actor.kind.0));
    let kind = form.project.kinds.get(&actor.kind);
    if kind.is_some_and(|kind| kind.stack.is_some())
        || actor.count.is_some()
        || actor.inside.is_some()
    {
        widgets::row(ui, "Count", "How many items the stack has.", |ui| {
            let mut count = actor.count.unwrap_or(1);
            if widgets::count_ui(ui, &mut count, 1, "").changed() {
                actor.count = Some(count).filter(|&count| count != 1);
            }
        });
        widgets::row(ui, "Inside", "The store, site or worker that holds it.", |ui| {
            script::optional_name_ui(
                ui,
                &mut actor.inside,
                form.cast.as_deref().unwrap_or_default(),
                "On the ground",
            );
        });
    }
    if !kind.is_some_and(|kind| kind.bodiless) && actor.inside.is_none() {
        widgets::row(ui, "At", "In tiles, from the top left.", |ui| {
            let mut at = actor.at.unwrap_or_default();
            if script::location_ui(ui, &mut at) {
                actor.at = Some(at);
            }
        });
    }
    widgets::row(ui, "Team", "", |ui| script::optional_name_ui(ui, &mut actor.team, teams, "None"));
    widgets::row(ui, "Squad", "", |ui| {
        script::optional_name_ui(ui, &mut actor.squad, squads, "None")
    });
    widgets::row(ui, "Tags", "", |ui| form.tags_ui(ui, &mut actor.tags, palette(ui).plain()));
    if kind.is_some_and(|kind| kind.default_command.is_none()) || actor.weight.is_some() {
        widgets::row(ui, "Object weight", "How much tasks on it count.", |ui| {
            let mut weight =
                actor.weight.unwrap_or(Real::new(crate::colony::Board::DEFAULT_OBJECT_WEIGHT));
            if widgets::bounded_number_ui(ui, &mut weight, 0.1, "").changed() {
                actor.weight = Some(weight);
            }
        });
    }
    form.attributes_ui(ui, &mut actor.attributes);
    if kind.is_some_and(|kind| kind.worker) || !actor.preferences.is_empty() {
        let task_types: Vec<String> =
            form.project.task_types.keys().map(ToString::to_string).collect();
        form.numbers_ui(ui, "Set a preference", &mut actor.preferences, &task_types, |_| Real::ONE);
    }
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
