//! The rows for how a command's orders run, end and interact with other orders.

use std::sync::Arc;

use adjutant_core::model::{
    AssetKind, Choice, Expr, KindId, Policy, Runs, TargetType, Tree, TreeKind, Type,
};
use egui::Ui;

use super::CommandPage;
use crate::editor::inspector::Page;
use crate::editor::inspector::inherited::edit_override;
use crate::editor::widgets::{self, Item, glyphs};

impl CommandPage<'_, '_, '_> {
    pub(super) fn execution_ui(&mut self, ui: &mut Ui) {
        let flat = self.command.flatten_onto(&self.ancestry.inherited);
        let help = "How its orders interact with other orders.";
        field!(ui, self.policy, "Policy", help, widgets::choice_ui);
        let help = "What the player picks when giving it.";
        field!(ui, self.target, "Target", help, widgets::choice_ui);
        let help = "The tree that carries it out.";
        field!(ui, self.runs, "Runs", help, |ui, runs| runs_ui(ui, &mut self.page, runs));
        let form = &mut *self.page.form;
        // The scope keeps later ids stable, so no field loses focus when this row appears.
        ui.scope(|ui| {
            if flat.target == TargetType::Location || flat.places != Expr::Nobody {
                let help = "The building whose footprint is shown while aiming. The order needs room for it.";
                field!(ui, self.places, "Places", help, |ui, places: &mut Expr| {
                    if *places == Expr::Nobody {
                        let mut kind = None::<KindId>;
                        form.optional_asset_ui(ui, AssetKind::ActorKind, &mut kind, "No building");
                        *places = kind.map_or(Expr::Nobody, Expr::Kind);
                    } else {
                        let mut kind = Some(places.clone());
                        form.optional_expr_ui(ui, &mut kind, Type::Kind, "No building");
                        *places = kind.unwrap_or(Expr::Nobody);
                    }
                });
            }
        });
        let help = "Checked each tick, before the tree runs.";
        field!(ui, self.succeeds_when, "Succeeds when", help, |ui, when| {
            form.condition_ui(ui, when, &Expr::Never);
        });
        let help = "Checked each tick, after success.";
        field!(ui, self.fails_when, "Fails when", help, |ui, when| {
            form.condition_ui(ui, when, &Expr::Never);
        });
        if flat.target == TargetType::Actor || self.command.outlives_target.is_some() {
            let help = "By default the order then fails.";
            field!(ui, self.outlives_target, "Target is gone", help, |ui, goes_on| {
                let options =
                    [(false, "Fail", "The order fails."), (true, "Go on", "The order goes on.")];
                widgets::segmented(ui, goes_on, &options);
            });
        }
        if flat.policy != Policy::Instant || self.command.endless.is_some() {
            let help = "Turns off the warning that it has no way to end.";
            field!(ui, self.endless, "Endless", help, |ui, endless| {
                widgets::switch_ui(ui, endless, "Not meant to end");
            });
        }
    }

    pub(super) fn start_and_end_ui(&mut self, ui: &mut Ui) {
        let form = &mut *self.page.form;
        let help = "Instant actions that run first. An instant command runs only these.";
        list!(ui, self.on_start, "At the start", help, |ui, calls| {
            form.calls_ui(ui, "on_start", "start action", calls, false);
        });
        form.in_end_actions = true;
        let help = "They run however it ends, and when it is displaced.";
        list!(ui, self.on_end, "At the end", help, |ui, calls| {
            form.calls_ui(ui, "on_end", "end action", calls, false);
        });
        form.in_end_actions = false;
    }

    pub(super) fn queue_ui(&mut self, ui: &mut Ui) {
        let help = "For production: five clicks make five orders.";
        field!(ui, self.always_queues, "When issued", help, |ui, queues| {
            widgets::switch_ui(ui, queues, "Always queues");
        });
        let help = "What happens to the queued orders.";
        field!(ui, self.after_failure, "After failure", help, widgets::choice_ui);
        let help = "When another order is inserted in front.";
        field!(ui, self.when_displaced, "If displaced", help, widgets::choice_ui);
        let help = "While the unit has a tag that it must lack, such as a stun.";
        field!(ui, self.when_blocked, "If blocked", help, widgets::choice_ui);
        let help = "An instant order leaves the queue alone by default.";
        field!(ui, self.clears_queue, "If instant", help, |ui, clears| {
            widgets::switch_ui(ui, clears, "Clears the queue");
        });
        let help = "How a group spreads around a location.";
        field!(ui, self.formation, "Formation", help, widgets::choice_ui);
    }
}

fn runs_ui(ui: &mut Ui, page: &mut Page<'_, '_>, runs: &mut Runs) {
    let project = page.form.project;
    let form = &mut *page.form;
    let button = form.asset_button(ui, AssetKind::Tree, runs.tree().map(|it| &**it.1), "Nothing");
    let items = || {
        let new_id = project.free_id(AssetKind::Tree, &page.asset.id);
        let new = TreeKind::ALL.iter().map(|&kind| {
            let label = format!("New {}", kind.label().to_lowercase());
            let runs = Runs::new(kind, new_id.as_str().into());
            Item::new(label, runs).glyph(glyphs::PLUS).help(kind.help())
        });
        let trees = project.trees.iter().map(|(id, tree)| {
            form.asset_item(AssetKind::Tree, id).map(|_| Runs::new(tree.kind(), id.clone()))
        });
        let nothing = Item::new("Nothing", Runs::Nothing).glyph(glyphs::PROHIBIT);
        [nothing].into_iter().chain(new).chain(trees).collect()
    };
    if let Some(picked) = widgets::pick(&button, items) {
        if let Some((kind, id)) = picked.tree().filter(|(_, id)| !project.trees.contains_key(*id)) {
            let id = id.clone();
            let tree = Tree::new(kind, &project.title(page.asset));
            page.effects.also_edit(|project| _ = project.trees.insert(id, Arc::new(tree)));
        }
        *runs = picked;
    }
    if let Some((_, id)) = runs.tree() {
        form.go_to_ui(ui, AssetKind::Tree, id);
    }
}
