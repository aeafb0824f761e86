//! How a command's orders run, end and get on with others.

use std::sync::Arc;

use egui::Ui;

use super::Sheet;
use crate::editor::inspector::Page;
use crate::editor::inspector::inherited::{Origin, overriding};
use crate::editor::widgets::{self, Item, glyphs};
use crate::model::{AssetKind, Choice, Expr, Policy, Runs, TargetType, Tree, TreeKind};

impl Sheet<'_, '_, '_> {
    pub(super) fn execution_ui(&mut self, ui: &mut Ui) {
        let flat = self.command.over(&self.heritage.flat);
        field!(
            ui,
            self.policy,
            "Policy",
            "How its orders get on with other orders.",
            widgets::choice_ui
        );
        field!(
            ui,
            self.target,
            "Target",
            "What the player picks when giving it.",
            widgets::choice_ui
        );
        field!(ui, self.runs, "Runs", "The tree that carries it out.", |ui, runs| runs_ui(
            ui,
            &mut self.page,
            runs
        ));
        let form = &mut *self.page.form;
        field!(
            ui,
            self.succeeds_when,
            "Succeeds when",
            "Checked each tick, before the tree runs.",
            |ui, when| {
                form.condition_ui(ui, when, &Expr::Never);
            }
        );
        field!(
            ui,
            self.fails_when,
            "Fails when",
            "Checked each tick, after success.",
            |ui, when| {
                form.condition_ui(ui, when, &Expr::Never);
            }
        );
        if flat.target == TargetType::Actor || self.command.outlives_target.is_some() {
            field!(
                ui,
                self.outlives_target,
                "Target is gone",
                "By default the order then fails.",
                |ui, goes_on| {
                    widgets::segmented(
                        ui,
                        goes_on,
                        &[
                            (false, "Fail", "The order fails."),
                            (true, "Go on", "The order goes on."),
                        ],
                    );
                }
            );
        }
        if flat.policy != Policy::Instant || self.command.endless.is_some() {
            field!(
                ui,
                self.endless,
                "Endless",
                "Quiets the warning that it has no way to end.",
                |ui, endless| {
                    widgets::switch_ui(ui, endless, "Not meant to end");
                }
            );
        }
    }

    pub(super) fn start_and_end_ui(&mut self, ui: &mut Ui) {
        let form = &mut *self.page.form;
        list!(
            ui,
            self.on_start,
            "At the start",
            "Instant actions. An instant command is nothing but these.",
            |ui, calls| {
                form.calls_ui(ui, "start action", calls, false);
            }
        );
        form.knows_ending = true;
        list!(
            ui,
            self.on_end,
            "At the end",
            "They run however it ends, and when it is displaced.",
            |ui, calls| {
                form.calls_ui(ui, "end action", calls, false);
            }
        );
        form.knows_ending = false;
    }

    pub(super) fn queue_ui(&mut self, ui: &mut Ui) {
        field!(
            ui,
            self.after_failure,
            "After failure",
            "What becomes of the queue.",
            widgets::choice_ui
        );
        field!(
            ui,
            self.when_displaced,
            "If displaced",
            "When another order is inserted in front.",
            widgets::choice_ui
        );
        field!(
            ui,
            self.when_blocked,
            "If blocked",
            "While the unit has a tag that it must lack, such as a stun.",
            widgets::choice_ui
        );
        field!(
            ui,
            self.clears_queue,
            "If instant",
            "An instant order leaves the queue alone by default.",
            |ui, clears| {
                widgets::switch_ui(ui, clears, "Clears the queue");
            }
        );
        field!(
            ui,
            self.formation,
            "Formation",
            "How a group spreads around a location.",
            widgets::choice_ui
        );
    }
}

fn runs_ui(ui: &mut Ui, page: &mut Page<'_, '_>, runs: &mut Runs) {
    let (project, form) = (page.form.project, &mut *page.form);
    let button =
        form.asset_button(ui, AssetKind::Tree, runs.tree().map(|(_, id)| &**id), "Nothing");
    let items = || {
        let new_id = project.free_id(AssetKind::Tree, &page.asset.id);
        let new = TreeKind::ALL.iter().map(|&kind| {
            let label = format!("New {}", kind.label().to_lowercase());
            Item::new(label, Runs::new(kind, new_id.as_str().into()))
                .glyph(glyphs::PLUS)
                .help(kind.help())
        });
        let trees = project.trees.iter().map(|(id, tree)| {
            form.asset_item(AssetKind::Tree, id).map(|_| Runs::new(tree.kind(), id.clone()))
        });
        [Item::new("Nothing", Runs::Nothing).glyph(glyphs::PROHIBIT)]
            .into_iter()
            .chain(new)
            .chain(trees)
            .collect()
    };
    if let Some(picked) = widgets::pick(&button, items) {
        if let Some((kind, id)) = picked.tree().filter(|(_, id)| !project.trees.contains_key(*id)) {
            let (id, tree) = (id.clone(), Tree::new(kind, &project.title(page.asset)));
            page.wishes.also =
                Some(Box::new(|project| _ = project.trees.insert(id, Arc::new(tree))));
        }
        *runs = picked;
    }
    runs.tree().iter().for_each(|(_, id)| form.follow_ui(ui, AssetKind::Tree, id));
}
