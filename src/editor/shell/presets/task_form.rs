//! The form for a new task type, with a summary of what it will create.

use adjutant_core::model::{AssetKind, Choice, CommandId, KindId};
use adjutant_project::Project;
use egui::Ui;

use super::task::{ObjectKind, Purpose, TaskPreset};
use crate::editor::form::Form;
use crate::editor::widgets::{self, Item, glyphs};

impl Choice for Purpose {
    const ALL: &'static [Self] = &[Self::Job, Self::Upkeep, Self::Need, Self::Supply, Self::Haul];

    fn label(self) -> &'static str {
        match self {
            Self::Job => "Job",
            Self::Upkeep => "Upkeep",
            Self::Need => "Need",
            Self::Supply => "Supply",
            Self::Haul => "Hauling",
        }
    }

    fn help(self) -> &'static str {
        match self {
            Self::Job => "The player marks objects for it with a tool, as for mining.",
            Self::Upkeep => "It is posted automatically as objects wear, like a repair.",
            Self::Need => "A worker meets its own need at an object, as in sleeping or eating.",
            Self::Supply => "It brings the materials that other tasks wait for.",
            Self::Haul => "It takes loose items to storage.",
        }
    }
}

impl TaskPreset {
    pub fn ui(&mut self, ui: &mut Ui, form: &Form<'_>) {
        let project = form.project;
        widgets::dialog_row(ui, "For", "", |ui| widgets::choice_ui(ui, &mut self.purpose));
        if !self.purpose.carries_items() {
            let help = "Type a new name into the menu to make a kind.";
            widgets::dialog_row(ui, "Done at", help, |ui| self.objects_ui(ui, project));
        }
        if let Some(default_name) = self.purpose.default_attribute() {
            let help = "If the project has no attribute with this name, it is added.";
            widgets::dialog_row(ui, "Attribute", help, |ui| {
                let field = widgets::text_ui(ui, &mut self.attribute, default_name);
                widgets::named(field, "Attribute of the new task type")
            });
        }
        widgets::dialog_row(ui, "Done by", "The command that carries a task out.", |ui| {
            const NEW: &str = "A new command";
            let button = form.asset_button(ui, AssetKind::Command, self.command.as_deref(), NEW);
            let items = || {
                let existing = form.asset_items(AssetKind::Command).into_iter();
                let existing = existing.map(|item| item.map(|id| Some(CommandId(id))));
                [Item::new(NEW, None).glyph(glyphs::PLUS)].into_iter().chain(existing).collect()
            };
            self.command = widgets::pick(&button, items).unwrap_or_else(|| self.command.clone());
        });
        ui.label(self.summary(project));
    }

    pub fn disabled_reason(&self) -> Option<&'static str> {
        let needs_objects = self.purpose.default_attribute().is_some();
        (needs_objects && self.objects.is_none()).then_some("Choose a kind for Done at first")
    }

    fn objects_ui(&mut self, ui: &mut Ui, project: &Project) {
        const ANY: &str = "Any object";
        let title = |id: &str| project.title(&AssetKind::ActorKind.with_id(id));
        let shown = match &self.objects {
            None if self.disabled_reason().is_some() => "Choose or name a kind…".to_owned(),
            None => ANY.to_owned(),
            Some(ObjectKind::Existing(id)) => title(id),
            Some(ObjectKind::New(name)) => format!("{name} (new)"),
        };
        let picked = widgets::pick_with(&widgets::dropdown(ui, &shown), true, |typed| {
            let any = (self.purpose == Purpose::Job).then(|| Item::new(ANY, None));
            let mut kinds: Vec<_> =
                project.kinds.flat().iter().filter(|(_, it)| !it.bodiless).collect();
            kinds.sort_by_key(|(_, kind)| kind.default_command.is_some());
            let item = |id: &KindId| Item::new(title(id), Some(ObjectKind::Existing(id.clone())));
            let existing = kinds.iter().map(|&(id, _)| item(id));
            let is_known = kinds.iter().any(|&(id, _)| title(id).eq_ignore_ascii_case(typed));
            let new = (!typed.is_empty() && !is_known).then(|| {
                let objects = Some(ObjectKind::New(typed.to_owned()));
                Item::new(format!("New kind “{typed}”"), objects).glyph(glyphs::PLUS)
            });
            any.into_iter().chain(existing).chain(new).collect()
        });
        if let Some(objects) = picked {
            self.objects = objects;
        }
    }

    fn summary(&self, project: &Project) -> String {
        let mut sentences = vec![self.purpose.help().to_owned()];
        if let Some(range) = self.drift_range(project) {
            let (owner, then) = match self.purpose {
                Purpose::Need => ("worker", "the need starts"),
                _ => ("object", "a task is posted"),
            };
            let direction = if range.end > range.start { "rises" } else { "falls" };
            let attribute = &range.attribute;
            let threshold = range.value_at(self.threshold_fraction());
            sentences.push(format!(
                "Each {owner}’s {attribute} {direction}, and at {threshold} {then}."
            ));
        }
        if !project.kinds.flat().values().any(|kind| kind.worker) {
            sentences.push("A kind named Worker is created too.".to_owned());
        }
        sentences.join(" ")
    }
}
