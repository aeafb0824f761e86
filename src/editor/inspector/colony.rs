//! The colony's parts of the pages of actor kinds and of the project's settings.

use egui::Ui;

use crate::editor::form::Form;
use crate::editor::theme::palette;
use crate::editor::widgets::{self, glyphs};
use crate::model::{
    ActorKind, AssetKind, ColonySettings, Drift, Expr, KindId, Product, Real, SupplyScheme, Type,
};

pub fn settings_ui(ui: &mut Ui, form: &mut Form<'_>, colony: &mut ColonySettings) {
    widgets::row(
        ui,
        "Half weight at",
        "The path distance at which a task's weight is halved.",
        |ui| {
            widgets::bounded_number_ui(ui, &mut colony.half_weight_distance, 0.1, " tiles");
        },
    );
    widgets::row(ui, "Refresh every", "How often each worker's queue is refreshed.", |ui| {
        widgets::bounded_number_ui(ui, &mut colony.refresh_seconds, 0.05, " s");
    });
    let help = "How many times more a task must weigh for a free worker than for its holder.";
    widgets::row(ui, "Takeover at", help, |ui| {
        let usual = ColonySettings::USUAL.takeover_margin.unwrap_or_default();
        widgets::optional_ui(
            ui,
            &mut colony.takeover_margin,
            "No takeovers",
            usual,
            |ui, margin| {
                widgets::bounded_number_ui(ui, margin, 1.05, " ×");
            },
        );
    });
    widgets::row(ui, "Supply", "How sites get their materials.", |ui| {
        widgets::choice_ui(ui, &mut colony.supply);
    });
    if colony.supply == SupplyScheme::PerSource {
        widgets::row(ui, "Sources offered", "A site offers this many of its nearest.", |ui| {
            widgets::count_ui(ui, &mut colony.sources_offered, 1, "");
        });
    }
    widgets::row(ui, "Haul items", "Which loose items are taken to storage.", |ui| {
        widgets::choice_ui(ui, &mut colony.haul);
    });
    widgets::row(ui, "Step aside by", "It sends an idle worker out of a new wall's way.", |ui| {
        form.optional_asset_ui(
            ui,
            AssetKind::Command,
            &mut colony.step_aside,
            "The first plain move",
        );
    });
    let help =
        "Once floods have visited this many tiles in a tick, other workers choose in a later one.";
    widgets::row(ui, "Flood budget", help, |ui| {
        widgets::count_ui(ui, &mut colony.flood_budget, 1, " tiles");
    });
}

pub fn drifts_ui(ui: &mut Ui, form: &mut Form<'_>, kind: &mut ActorKind) {
    let drifts = &mut kind.drifts;
    widgets::boxes_ui(ui, "drift", drifts, None, |ui, drift| {
        widgets::box_title(
            ui,
            "Drifting attribute",
            (glyphs::TREND_UP, palette(ui).accent.text),
            |ui| {
                form.attribute_ui(ui, &mut drift.attribute);
            },
        );
        widgets::row(ui, "Changes by", "Below zero, it falls.", |ui| {
            widgets::number_ui(ui, &mut drift.per_second, " a second");
        });
        widgets::row(ui, "Until", "It stops here.", |ui| {
            widgets::number_ui(ui, &mut drift.until, "")
        });
        widgets::row(ui, "While", "", |ui| form.expr_ui(ui, &mut drift.when, Type::Bool));
    });
    let add =
        widgets::add_button(ui, "Add drift").on_hover_text("An attribute that changes by itself.");
    let attribute = form.pick_attribute(&add, |_| true);
    drifts.extend(attribute.map(|attribute| {
        // One that starts full runs out, and one that starts empty fills up.
        let start =
            kind.attributes.get(&attribute).or(form.project.settings.attributes.get(&attribute));
        new_drift(attribute, start.is_some_and(|&start| start > Real::ZERO))
    }));
}

pub fn new_drift(attribute: String, falls: bool) -> Drift {
    let (per_second, until) = if falls { (-1.0, 0.0) } else { (1.0, 100.0) };
    Drift {
        attribute,
        per_second: Real::new(per_second),
        until: Real::new(until),
        when: Expr::Always,
    }
}

pub fn items_ui(ui: &mut Ui, form: &mut Form<'_>, kind: &mut ActorKind) {
    widgets::row(ui, "Stacks up to", "An item can be carried, stored and used up.", |ui| {
        widgets::optional_ui(ui, &mut kind.stack, "Not an item", 20, |ui, most| {
            widgets::count_ui(ui, most, 1, "");
        });
    });
    widgets::row(ui, "Stores", "It is storage for items that have any of these tags.", |ui| {
        form.tags_ui(ui, &mut kind.stores, palette(ui).plain());
    });
    widgets::row(ui, "Capacity", "How many items it can carry or store.", |ui| {
        widgets::optional_ui(ui, &mut kind.capacity, "No limit", 10, |ui, most| {
            widgets::count_ui(ui, most, 0, " items");
        });
    });
}

pub fn building_ui(ui: &mut Ui, form: &mut Form<'_>, kind: &mut ActorKind) {
    widgets::row(ui, "Blueprint", "No wall is built that would shut it in.", |ui| {
        widgets::switch_ui(ui, &mut kind.blueprint, "The Build tool places it");
    });
    form.materials_ui(ui, &mut kind.materials);
    form.is_for_objects = true;
    widgets::row(ui, "Becomes", "What the Transform action leaves in its place.", |ui| {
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
