//! The defaults of a new command: the cards that list it, its icon and its policy.

use std::collections::BTreeMap;
use std::sync::Arc;

use adjutant_core::model::{AssetKind, AssetRef, KindId, Policy};
use adjutant_project::{NewAssetOptions, Project, ancestry, flatten};
use egui::{ScrollArea, Ui};

use super::icon;
use crate::editor::widgets;

/// The dialog names at most this many of the kinds that list no commands.
const MAX_NAMED_KINDS: usize = 3;
const MAX_LIST_HEIGHT: f32 = 132.0;

/// The cards that the designer has ticked or cleared.
#[derive(Default)]
pub struct CardChoices(BTreeMap<KindId, bool>);

impl CardChoices {
    pub fn ui(&mut self, ui: &mut Ui, project: &Project, options: &NewAssetOptions) {
        let kinds = project.kinds.flat().iter().filter(|(_, kind)| !kind.commands.is_empty());
        let count = kinds.clone().count();
        if count == 0 {
            return;
        }
        let defaults = project.kinds_for_new_command(options.parent.as_ref());
        let mut chosen = None;
        let switches = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 12.0;
            for (id, _) in kinds.clone() {
                let mut is_on = self.0.get(id).copied().unwrap_or_else(|| defaults.contains(id));
                let title = project.title(&AssetKind::ActorKind.with_id(id));
                let switch = widgets::switch_ui(ui, &mut is_on, &title);
                if widgets::named(switch, &format!("On the card of {title}")).changed() {
                    self.0.insert(id.clone(), is_on);
                }
            }
        };
        widgets::dialog_row(ui, "On the card of", "", |ui| {
            if count == 1 {
                return ui.horizontal(switches);
            }
            ui.vertical(|ui| {
                ui.spacing_mut().scroll = widgets::visible_scroll_bars();
                let list = ScrollArea::vertical().max_height(MAX_LIST_HEIGHT);
                list.min_scrolled_height(MAX_LIST_HEIGHT)
                    .show(ui, |ui| ui.horizontal_wrapped(switches));
                ui.horizontal(|ui| {
                    for (label, is_on) in [("Every card", true), ("No card", false)] {
                        chosen = ui.button(label).clicked().then_some(is_on).or(chosen);
                    }
                });
            })
        });
        self.0.extend(kinds.filter_map(|(id, _)| Some((id.clone(), chosen?))));
        let with_all = project.kinds.flat().iter().filter(|(_, kind)| kind.has_every_command());
        for (id, _) in with_all.take(MAX_NAMED_KINDS) {
            let title = project.title(&AssetKind::ActorKind.with_id(id));
            ui.weak(format!("{title} lists no commands, so its card has them all."));
        }
    }

    /// `asset` must have a free id.
    pub fn create(&self, project: &mut Project, asset: &AssetRef, options: &NewAssetOptions) {
        let (id, like) = (asset.id.as_str(), options.parent.as_ref());
        let defaults = project.kinds_for_new_command(like);
        project.create(asset, options);
        let is_wanted =
            |kind: &KindId| self.0.get(kind).copied().unwrap_or_else(|| defaults.contains(kind));
        project.put_on_cards(&id.into(), like, is_wanted);
        // A command with no tree would never end unless it is instant, and an instant command
        // cannot run a tree.
        let flat = flatten(&ancestry(project, id));
        let policy = match flat.runs.tree() {
            None => options.target.is_some().then_some(Policy::Instant),
            Some(_) => (flat.policy == Policy::Instant).then_some(Policy::Cancellable),
        };
        let Some(command) = project.commands.get_mut(id).map(Arc::make_mut) else { return };
        command.policy = policy;
        if let Some(icon) = icon::for_name(&options.name) {
            command.icons = widgets::builtin_icons(icon);
        }
    }
}
