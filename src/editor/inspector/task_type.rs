//! The page of a task type.

use adjutant_core::model::{
    AssetKind, Choice, Comparison, Expr, FlatKind, Place, Posted, Real, Tag, TaskType, Type,
    unique_name,
};
use egui::Ui;
use std::mem::discriminant;

use super::draft::PageEffects;
use super::{Page, colony, notes_ui};
use crate::editor::form::{Form, MATERIALS_HELP};
use crate::editor::preview::Preview;
use crate::editor::theme;
use crate::editor::widgets::{self, FieldPath, Item, NO_FIELD, glyphs, row, section};

pub fn task_type_ui(ui: &mut Ui, page: Page<'_, '_>, task: &mut TaskType) {
    page.header_ui(ui, |_| ());
    let form = page.form;
    form.is_for_objects = true;
    section(ui, "posted", "Task type", |ui| {
        row(ui, "name", "Name", "", |ui| widgets::text_ui(ui, &mut task.name, ""));
        let help = "It carries a task out, with the object as its target.";
        row(ui, "command", "Command", help, |ui| {
            form.asset_ui(ui, AssetKind::Command, &mut task.command.0);
        });
        row(ui, "objects", "Objects", "The tag that an object must have.", |ui| {
            form.optional_tag_ui(ui, &mut task.objects, "Any object");
            if let Some(tag) = &task.objects {
                tagged_kinds_ui(ui, form, tag);
            }
        });
        let help = "How many workers can hold one task at once.";
        row(ui, "slots", "Slots", help, |ui| widgets::count_ui(ui, &mut task.slots, 1, ""));
        posted_ui(ui, form, &mut task.posted, task.objects.as_ref());
        scene_warning_ui(ui, &page.workspace.preview, task, page.effects);
    });
    section(ui, "factors", "Weighing", |ui| {
        let help = "A task weighs this × the object's weight × preference × position.";
        row(ui, "weight", "Weight", help, |ui| {
            widgets::bounded_number_ui(ui, &mut task.weight, 0.0, "");
        });
        let help =
            "A factor that starts at 1, and gains this much for each second that a task waits.";
        row(ui, "aging", "Aging", help, |ui| {
            widgets::bounded_number_ui(ui, &mut task.aging, 0.0, " a second");
        });
        if !matches!(task.posted, Posted::ForNeed { .. }) || task.alert {
            row(ui, "alert", "Alert", "It outranks every weight, and interrupts workers.", |ui| {
                widgets::switch_ui(ui, &mut task.alert, "Each task is an alert");
            });
        }
        form.entries_ui(ui, "factors", "factor", &mut task.factors, |form, ui, _, value| {
            form.expr_ui(ui, value, Type::Number);
        });
        let help = "Such as skill or night. Unit is the worker, and Target the object. Zero rules a task out.";
        if widgets::add_button(ui, "Add factor").on_hover_text(help).clicked() {
            let name = unique_name("factor", '_', |name| task.factors.contains_key(name));
            task.factors.insert(name, Expr::number(1.0));
        }
    });
    let carries = matches!(task.posted, Posted::ToSupply | Posted::ToHaul);
    if !carries || task.supplied_by.is_some() || !task.materials.is_empty() {
        section(ui, "materials", "Materials", |ui| {
            let help = "The task type that brings these, and those that the object's kind lists.";
            row(ui, "supplied_by", "Supplied by", help, |ui| {
                let supplier = &mut task.supplied_by;
                form.optional_asset_ui(ui, AssetKind::TaskType, supplier, "Needs none");
            });
            let had_none = task.materials.is_empty();
            row(ui, "materials", "Materials", MATERIALS_HELP, |ui| {
                form.materials_ui(ui, &mut task.materials)
            });
            if had_none && !task.materials.is_empty() && task.supplied_by.is_none() {
                let mut types = form.project.task_types.iter();
                let supplier = types.find(|(_, other)| other.posted == Posted::ToSupply);
                task.supplied_by = supplier.map(|(id, _)| id.clone());
            }
        });
    }
    notes_ui(ui, &mut task.notes);
}

/// Links to the first few kinds that have the tag, since their drifts are set there.
fn tagged_kinds_ui(ui: &mut Ui, form: &mut Form<'_>, tag: &Tag) {
    const MAX_KINDS: usize = 3;
    let project = form.project;
    let kinds =
        project.kinds.flat().iter().filter(|(_, it)| it.tags.iter().any(|own| own.satisfies(tag)));
    for asset in kinds.take(MAX_KINDS).map(|(id, _)| AssetKind::ActorKind.with_id(id)) {
        let title = project.title(&asset);
        let link = widgets::flat_button(ui, glyphs::ARROW_SQUARE_OUT, &title);
        if widgets::named(link, &format!("Go to the kind {title}")).clicked() {
            form.asset_to_open = Some(asset);
        }
    }
}

/// Says what the scene lacks for this task. Its button picks a kind that has it.
fn scene_warning_ui(ui: &mut Ui, preview: &Preview, task: &TaskType, effects: &mut PageEffects) {
    let runtime = preview.world.runtime();
    let pack = preview.world.pack();
    // Terrain, blueprints and items appear during play, so only these need a placed object.
    let is_placed = matches!(task.posted, Posted::ForNeed { .. } | Posted::While(_));
    let tag = task.objects.as_ref().filter(|_| is_placed).and_then(|tag| pack.tag(&tag.0));
    let lacking = tag.filter(|&tag| !runtime.actors().any(|actor| runtime.has_tag(actor, tag)));
    let warning = match (preview.workers().next(), lacking.map(|tag| pack.tag_name(tag))) {
        (Some(_), None) => return,
        (None, None) => "The scene has no worker.".to_owned(),
        (Some(_), Some(tag)) => format!("The scene has nothing with the tag {tag}."),
        (None, Some(tag)) => format!("The scene has no worker, and nothing with the tag {tag}."),
    };
    ui.add_space(theme::GAP);
    ui.weak(warning);
    if widgets::button(ui, glyphs::MAP_PIN, "Place on the map").clicked() {
        let is_wanted = |kind: &FlatKind| match task.objects.as_ref().filter(|_| lacking.is_some())
        {
            Some(tag) => kind.tags.iter().any(|own| own.satisfies(tag)),
            None => kind.worker,
        };
        let kind = pack.content.kinds.iter().find(|(_, kind)| is_wanted(kind));
        (effects.edits_scene, effects.kind_to_place) = (true, kind.map(|(id, _)| id.clone()));
    }
}

fn label_and_help(posted: &Posted) -> (&'static str, &'static str) {
    match posted {
        Posted::ByHand => ("By hand", "By its tool on the map, a script, or the Post task action."),
        Posted::While(_) => ("Automatically", "On each object, while a condition holds."),
        Posted::ForNeed { .. } => ("For a need", "A personal task. Each object serves the need."),
        Posted::ToSupply => ("To supply sites", "On each object that lacks materials."),
        Posted::ToHaul => ("To haul items", "On loose items, to take them to storage."),
    }
}

fn posted_ui(ui: &mut Ui, form: &mut Form<'_>, posted: &mut Posted, objects: Option<&Tag>) {
    row(ui, FieldPath::Exact("posted"), "Posted", "How its tasks are added to the board.", |ui| {
        use Posted::*;
        let (label, help) = label_and_help(posted);
        let button = widgets::dropdown(ui, label).on_hover_text(help);
        let item = |option: Posted| {
            let (label, help) = label_and_help(&option);
            Item::new(label, option).help(help)
        };
        let options = || [ByHand, While(Expr::Always), default_need(form), ToSupply, ToHaul];
        let picked = widgets::pick(&button, || options().map(item).into());
        if let Some(option) = picked.filter(|option| discriminant(option) != discriminant(posted)) {
            *posted = option;
        }
    });
    match posted {
        Posted::While(holds) => {
            let help = "Target is the object.";
            row(ui, "posted.0", "While", help, |ui| form.expr_ui(ui, holds, Type::Bool));
            if let (Expr::Compare(left, is, _), Some(objects)) = (&*holds, objects)
                && let Expr::Attribute(actor, attribute) = &**left
                && **actor == Expr::Target
            {
                let is_object = |kind: &FlatKind| kind.tags.iter().any(|it| it.satisfies(objects));
                let none = "No actor kind has that tag.";
                drift_links_ui(ui, form, (attribute, *is), is_object, none);
            }
        }
        Posted::ForNeed { attribute, is, threshold, vital_at } => {
            let help = "When a worker has the need. Its actor kind makes the attribute drift.";
            row(ui, "posted.attribute|posted.is|posted.threshold", "Felt when", help, |ui| {
                form.attribute_ui(ui, attribute);
                let sign = widgets::word_button(ui, is.label(), true);
                use Comparison::{Above, AtLeast, AtMost, Below};
                widgets::choice_menu(&sign, is, &[AtLeast, Above, AtMost, Below]);
                widgets::number_ui(ui, threshold, "");
            });
            let help = "Past this value, the need interrupts work and outranks alerts.";
            row(ui, "posted.vital_at", "Vital at", help, |ui| {
                widgets::optional_ui(ui, vital_at, "Never vital", *threshold, |ui, level| {
                    widgets::number_ui(ui, level, "");
                });
            });
            let none = "No actor kind is a worker yet.";
            drift_links_ui(ui, form, (attribute, *is), |kind| kind.worker, none);
        }
        Posted::ByHand | Posted::ToSupply | Posted::ToHaul => {}
    }
}

/// Returns a need for the first drifting attribute, with a threshold well before the drift ends.
fn default_need(form: &Form<'_>) -> Posted {
    let workers = form.project.kinds.flat().values().filter(|kind| kind.worker);
    let drift = workers.flat_map(|it| &it.drifts).next();
    let attribute = drift.map(|drift| drift.attribute.clone());
    let attribute = attribute.or(form.attribute_names().into_iter().next()).unwrap_or_default();
    let falls = drift.is_some_and(|drift| drift.per_second < Real::ZERO);
    let (is, threshold) =
        if falls { (Comparison::AtMost, 30.0) } else { (Comparison::AtLeast, 70.0) };
    Posted::ForNeed { attribute, is, threshold: Real::new(threshold), vital_at: None }
}

/// Links to the attribute's drift in each relevant kind, or offers to add one.
fn drift_links_ui(
    ui: &mut Ui,
    form: &mut Form<'_>,
    (attribute, is): (&str, Comparison),
    is_relevant: impl Fn(&FlatKind) -> bool,
    none: &str,
) {
    let project = form.project;
    let falls = matches!(is, Comparison::AtMost | Comparison::Below);
    row(ui, NO_FIELD, "Drifts in", "Click a kind to change how fast.", |ui| {
        let mut kinds =
            project.kinds.flat().iter().filter(|(_, kind)| is_relevant(kind)).peekable();
        if kinds.peek().is_none() {
            ui.weak(none);
        }
        for (id, kind) in kinds.filter(|_| !attribute.is_empty()) {
            let drift_index = kind.drifts.iter().position(|drift| drift.attribute == attribute);
            let (glyph, rate) = match drift_index.map(|index| kind.drifts[index].per_second) {
                Some(rate) => (glyphs::ARROW_SQUARE_OUT, format!("{rate} a second")),
                None => (glyphs::PLUS, "add a drift".to_owned()),
            };
            let asset = AssetKind::ActorKind.with_id(id);
            let label = format!("{}: {rate}", project.title(&asset));
            if !widgets::flat_button(ui, glyph, &label).clicked() {
                continue;
            }
            let owner = drift_index.map_or(&**id, |_| project.kinds.owner_of(id, "drifts"));
            let drifts = Place::from(AssetKind::ActorKind.with_id(owner)).field("drifts");
            form.place_to_reveal = Some(drifts.index(drift_index.unwrap_or(kind.drifts.len())));
            if drift_index.is_none() {
                let id = id.clone();
                let drift = colony::new_drift(attribute.to_owned(), falls);
                form.other_edits.push(Box::new(move |project| {
                    project.kinds.edit(&id, |kind| kind.drifts.push(drift));
                }));
            }
        }
    });
}
