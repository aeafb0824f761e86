//! The form that chooses what to compare.

use adjutant_core::model::{AssetKind, ScenarioId, capitalized, limits};
use adjutant_project::Project;
use adjutant_sandbox::compare::{Error, Plan, SeedCount, Setting, Value, Variation};
use egui::{DragValue, Sense, Ui};

use crate::editor::document::{Document, Revision};
use crate::editor::theme::palette;
use crate::editor::widgets::{self, Item};
use crate::editor::workspace::Workspace;

const DEFAULT_SEEDS: u32 = 20;
const NO_SETTING_LABEL: &str = "Nothing but the seed";
const VALUES_WIDTH: f32 = 120.0;

pub struct PlanForm {
    scenario: ScenarioId,
    /// Until the user picks one, `scenario` follows the scenario that is playing.
    is_scenario_picked: bool,
    setting: Option<Setting>,
    /// The comma-separated values, as typed.
    values: String,
    seeds: u32,
    /// The parsed fields, cached by revision because parsing copies assets.
    variation: Option<(Revision, Result<Option<Variation>, String>)>,
}

impl Default for PlanForm {
    fn default() -> Self {
        let (scenario, is_scenario_picked, setting, values, variation) = Default::default();
        Self { scenario, is_scenario_picked, setting, values, seeds: DEFAULT_SEEDS, variation }
    }
}

impl PlanForm {
    /// Switches to a scenario that exists. Returns false if there is none.
    pub fn sync_scenario(&mut self, workspace: &Workspace) -> bool {
        let project = workspace.document.project();
        let playing = workspace.playing_scenario().map(|(id, _)| id);
        let wanted = [self.is_scenario_picked.then_some(&self.scenario), playing];
        let wanted = wanted.into_iter().flatten().find(|&id| project.scenarios.contains_key(id));
        let Some(scenario) = wanted.or(project.scenarios.keys().next()).cloned() else {
            return false;
        };
        if scenario != self.scenario {
            self.set_scenario(project, scenario);
        }
        true
    }

    pub fn ui(&mut self, ui: &mut Ui, document: &Document) {
        let project = document.project();
        let title = |id: &str| project.title(&AssetKind::Scenario.with_id(id));
        let item = |id: &ScenarioId| Item::new(title(id), id.clone());
        let button = field_ui(ui, "Play", "Scenario to compare", &title(&self.scenario));
        if let Some(id) = widgets::pick(&button, || project.scenarios.keys().map(item).collect()) {
            self.set_scenario(project, id);
            self.is_scenario_picked = true;
        }

        let label =
            self.setting.as_ref().map_or(NO_SETTING_LABEL.to_owned(), |it| it.label(project));
        let button = field_ui(ui, "varying", "Setting to vary", &label);
        let items = || {
            let settings = Setting::all(project, &self.scenario).into_iter().map(|setting| {
                let item = Item::new(setting.label(project), Some(setting.clone()));
                item.group(setting.owner()).help(format!("--vary {setting}"))
            });
            [Item::new(NO_SETTING_LABEL, None)].into_iter().chain(settings).collect()
        };
        if let Some(setting) = widgets::pick(&button, items) {
            self.set_setting(project, setting);
        }
        self.values_ui(ui, document);

        let seeds = DragValue::new(&mut self.seeds).range(1..=limits::SEEDS).speed(0.3);
        widgets::named(ui.add(seeds.suffix(" seeds")), "Seeds")
            .on_hover_text("The runs for each value. Seeds count up from the scenario's seed.");
    }

    /// Returns the plan to run, or the reason why there is none.
    pub fn plan(&mut self, document: &Document) -> Result<Plan, String> {
        let checked = document.checked();
        if checked.pack_errors().chain(checked.scenario_errors(&self.scenario)).next().is_some() {
            return Err("The project has errors. The Problems panel lists them.".to_owned());
        }
        let seeds = SeedCount::new(self.seeds).map_err(error_text)?;
        Ok(Plan { scenario: self.scenario.clone(), variation: self.variation(document)?, seeds })
    }

    fn values_ui(&mut self, ui: &mut Ui, document: &Document) {
        match self.variation(document) {
            Ok(None) => {}
            Ok(Some(variation)) if variation.values().iter().all(|value| value.is_choice()) => {
                for value in variation.values() {
                    widgets::chip(ui, &value.label(), palette(ui).plain(), Sense::hover());
                }
            }
            _ => {
                wrap_for(ui, VALUES_WIDTH);
                let field = widgets::sized_text_ui(ui, &mut self.values, "1, 2, 4", VALUES_WIDTH);
                let help = "Values to try, separated by commas. Each is compared with the first.";
                if widgets::named(field, "Values to try").on_hover_text(help).changed() {
                    self.variation = None;
                }
            }
        }
    }

    fn variation(&mut self, document: &Document) -> Result<Option<Variation>, String> {
        self.variation.take_if(|(revision, _)| *revision != document.revision());
        let parse =
            |it: Setting| Variation::parse(document.project(), &self.scenario, it, &self.values);
        let parsed = || self.setting.clone().map(parse).transpose().map_err(error_text);
        self.variation.get_or_insert_with(|| (document.revision(), parsed())).1.clone()
    }

    /// The setting and its values stay, if the new scenario has that setting too.
    fn set_scenario(&mut self, project: &Project, scenario: ScenarioId) {
        let is_first = std::mem::replace(&mut self.scenario, scenario).is_empty();
        self.variation = None;
        let is_missing = |it: &Setting| it.get(project, &self.scenario).is_err();
        if is_first || self.setting.as_ref().is_some_and(is_missing) {
            self.set_setting(project, Setting::default_for(project));
        }
    }

    fn set_setting(&mut self, project: &Project, setting: Option<Setting>) {
        let suggest = |it| Variation::with_suggested_values(project, &self.scenario, it).ok();
        let around = setting.clone().and_then(suggest);
        let values = around.iter().flat_map(Variation::values).map(Value::to_string);
        self.values = values.collect::<Vec<_>>().join(", ");
        self.setting = setting;
        self.variation = None;
    }
}

/// Shows a word and a dropdown, which wrap to the next line together.
fn field_ui(ui: &mut Ui, word: &str, name: &str, choice: &str) -> egui::Response {
    let text = format!("{word}{choice}");
    let text = widgets::layout_line(ui.painter(), &text, widgets::body_font(), f32::INFINITY);
    wrap_for(ui, text.size().x + 40.0);
    widgets::joining_word_ui(ui, word);
    widgets::named(widgets::dropdown(ui, choice), &format!("{name}: {choice}"))
}

fn wrap_for(ui: &mut Ui, width: f32) {
    if ui.available_size_before_wrap().x < width && ui.cursor().left() > ui.max_rect().left() {
        ui.end_row();
    }
}

fn error_text(error: Error) -> String {
    capitalized(&error.to_string())
}
