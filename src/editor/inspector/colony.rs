//! The colony's parts of the pages of actor kinds and of the project's settings.

use adjutant_core::model::{
    AssetKind, ColonySettings, Drift, Expr, FlatKind, KindId, Product, Real, SupplyScheme, Type,
};
use egui::Ui;

use super::kind_rows::KindRows;
use crate::editor::form::{Form, MATERIALS_HELP};
use crate::editor::theme::palette;
use crate::editor::widgets::{self, glyphs, row};

pub fn settings_ui(ui: &mut Ui, form: &mut Form<'_>, colony: &mut ColonySettings) {
    let help = "The path distance at which a task's weight is halved.";
    row(ui, "half_weight_distance", "Half weight at", help, |ui| {
        widgets::bounded_number_ui(ui, &mut colony.half_weight_distance, 0.1, " tiles");
    });
    let help = "How often each worker's queue is refreshed.";
    row(ui, "refresh_seconds", "Refresh every", help, |ui| {
        widgets::bounded_number_ui(ui, &mut colony.refresh_seconds, 0.05, " s");
    });
    let help = "A free worker takes over a task that weighs this many times more for it.";
    row(ui, "takeover_margin", "Takeover at", help, |ui| {
        let usual = ColonySettings::DEFAULT.takeover_margin.unwrap_or_default();
        let margin = &mut colony.takeover_margin;
        widgets::optional_ui(ui, margin, "No takeovers", usual, |ui, margin| {
            widgets::bounded_number_ui(ui, margin, 1.05, " ×");
        });
    });
    let help = "How sites get their materials.";
    row(ui, "supply", "Supply", help, |ui| widgets::choice_ui(ui, &mut colony.supply));
    if colony.supply == SupplyScheme::PerSource {
        let help = "How many of the nearest sources a site offers.";
        row(ui, "sources_offered", "Sources offered", help, |ui| {
            widgets::count_ui(ui, &mut colony.sources_offered, 1, "");
        });
    }
    let help = "Which loose items are taken to storage.";
    row(ui, "haul", "Haul items", help, |ui| widgets::choice_ui(ui, &mut colony.haul));
    let help = "The command that moves an idle worker out of a new wall's way.";
    row(ui, "step_aside", "Step aside by", help, |ui| {
        let command = &mut colony.step_aside;
        form.optional_asset_ui(ui, AssetKind::Command, command, "The first plain move");
    });
    let help =
        "After path searches visit this many tiles in a tick, other workers wait a tick or more.";
    row(ui, "flood_budget", "Flood budget", help, |ui| {
        widgets::count_ui(ui, &mut colony.flood_budget, 1, " tiles");
    });
}

pub fn drifts_ui(ui: &mut Ui, form: &mut Form<'_>, kind: &mut FlatKind) {
    let drifts = &mut kind.drifts;
    widgets::boxes_ui(ui, "drifts", "drift", drifts, |ui, drift| {
        let icon = (glyphs::TREND_UP, palette(ui).accent.text);
        widgets::box_title(ui, "attribute", "Drifting attribute", icon, |ui| {
            form.attribute_ui(ui, &mut drift.attribute);
        });
        row(ui, "per_second", "Changes by", "A negative rate makes it fall.", |ui| {
            widgets::number_ui(ui, &mut drift.per_second, " a second");
        });
        let help = "It stops here.";
        row(ui, "until", "Until", help, |ui| widgets::number_ui(ui, &mut drift.until, ""));
        row(ui, "when", "While", "", |ui| form.expr_ui(ui, &mut drift.when, Type::Bool));
    });
    let help = "An attribute that changes by itself.";
    let add = widgets::add_button(ui, "Add drift").on_hover_text(help);
    if let Some(name) = form.pick_attribute(&add, |_| true) {
        // An attribute that starts full runs down, and one that starts empty fills up.
        let start = kind.attributes.get(&name).or(form.project.settings.attributes.get(&name));
        drifts.push(new_drift(name, start.is_some_and(|&start| start > Real::ZERO)));
    }
}

pub fn new_drift(attribute: String, falls: bool) -> Drift {
    let (per_second, until) = if falls { (-1.0, 0.0) } else { (1.0, 100.0) };
    let (per_second, until) = (Real::new(per_second), Real::new(until));
    Drift { attribute, per_second, until, when: Expr::Always }
}

pub fn items_ui(ui: &mut Ui, form: &mut Form<'_>, rows: &KindRows<'_>, kind: &mut FlatKind) {
    rows.row(ui, "stack", "Stacks up to", "An item can be carried, stored and used up.", |ui| {
        widgets::optional_ui(ui, &mut kind.stack, "Not an item", 20, |ui, max| {
            widgets::count_ui(ui, max, 1, "");
        });
    });
    let help = "It is storage for items that have any of these tags.";
    rows.row(ui, "stores", "Stores", help, |ui| {
        form.tags_ui(ui, &mut kind.stores, palette(ui).plain())
    });
    rows.row(ui, "capacity", "Capacity", "How many items it can carry or store.", |ui| {
        widgets::optional_ui(ui, &mut kind.capacity, "No limit", 10, |ui, max| {
            widgets::count_ui(ui, max, 0, " items");
        });
    });
}

pub fn building_ui(ui: &mut Ui, form: &mut Form<'_>, rows: &KindRows<'_>, kind: &mut FlatKind) {
    rows.row(ui, "blueprint", "Blueprint", "No wall is built that would shut it in.", |ui| {
        widgets::switch_ui(ui, &mut kind.blueprint, "The Build tool places it");
    });
    rows.row(ui, "materials", "Materials", MATERIALS_HELP, |ui| {
        form.materials_ui(ui, &mut kind.materials)
    });
    form.is_for_objects = true;
    rows.row(ui, "becomes", "Becomes", "What the Transform action leaves in its place.", |ui| {
        ui.vertical(|ui| {
            widgets::lines_ui(ui, "product", &mut kind.becomes, |ui, product| {
                widgets::count_ui(ui, &mut product.count, 1, " ×");
                form.asset_ui(ui, AssetKind::ActorKind, &mut product.kind.0);
            });
            let add = widgets::add_button(ui, "Add product");
            let picked = form.pick_asset(&add, AssetKind::ActorKind, None).flatten();
            kind.becomes.extend(picked.map(|id| Product { kind: KindId(id), count: 1 }));
        });
    });
    form.is_for_objects = false;
}
