//! The form that chooses what to compare.

use adjutant_core::model::{AssetKind, Real, ScenarioId, capitalized, limits};
use adjutant_project::Project;
use adjutant_sandbox::compare::{Error, Goal, Plan, SeedCount, Setting, Value, Variation};
use egui::{DragValue, Sense, Ui};

use crate::editor::document::{Document, Revision};
use crate::editor::theme::palette;
use crate::editor::widgets::{self, Item};
use crate::editor::workspace::Workspace;

const DEFAULT_SEEDS: u32 = 20;
const VALUES_WIDTH: f32 = 120.0;
/// For the first setting and the second: the word before it, its name, its label while it is not
/// set, and the name of its values.
const WORDS: [[&str; 4]; 2] = [
    ["varying", "Setting to vary", "Nothing but the seed", "Values to try"],
    ["and", "Second setting", "Nothing else", "Second values"],
];

pub struct PlanForm {
    scenario: ScenarioId,
    /// Until the user picks one, `scenario` follows the scenario that is playing.
    is_scenario_picked: bool,
    axes: [Axis; 2],
    seeds: u32,
    /// The measure to solve for. It is the scenario's first if that has no such measure.
    measure: String,
    mean: Real,
}

/// A setting to vary, and its values.
#[derive(Default)]
struct Axis {
    setting: Option<Setting>,
    /// The values and ranges, as typed.
    values: String,
    /// The parsed fields, cached by revision because parsing copies assets.
    variation: Option<(Revision, Result<Option<Variation>, String>)>,
    /// The menu's settings with their labels. Listing them prints every asset.
    choices: Option<(Revision, Vec<(Setting, String)>)>,
}

impl Default for PlanForm {
    fn default() -> Self {
        let (scenario, is_scenario_picked, axes, measure) = Default::default();
        Self {
            scenario,
            is_scenario_picked,
            axes,
            seeds: DEFAULT_SEEDS,
            measure,
            mean: Real::new(0.5),
        }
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
        let shown = self.shown_axes();
        for (axis, words) in self.axes[..shown].iter_mut().zip(WORDS) {
            axis.ui(ui, document, &self.scenario, words);
        }
        let seeds = DragValue::new(&mut self.seeds).range(1..=limits::SEEDS).speed(0.3);
        wrap_for(ui, 80.0);
        widgets::named(ui.add(seeds.suffix(" seeds")), "Seeds")
            .on_hover_text("The runs for each value. Seeds count up from the scenario's seed.");
    }

    /// Shows the goal to solve for, and returns it, if the scenario has measures of its own.
    pub fn goal_ui(&mut self, ui: &mut Ui, project: &Project) -> Option<Goal> {
        let measures = &project.scenarios.get(&self.scenario)?.measures;
        if !measures.contains_key(&self.measure) {
            self.measure.clone_from(measures.keys().next()?);
        }
        let button = field_ui(ui, "or make", "Measure to solve for", &self.measure);
        let items = || measures.keys().map(|name| Item::new(name, name.clone())).collect();
        if let Some(measure) = widgets::pick(&button, items) {
            self.measure = measure;
        }
        widgets::joining_word_ui(ui, "average");
        widgets::named(widgets::number_ui(ui, &mut self.mean, ""), "Mean to solve for")
            .on_hover_text("A condition counts as 0 or 1, so 0.5 is an even fight.");
        Some(Goal { measure: self.measure.clone(), mean: self.mean.get() })
    }

    /// Returns the plan to run, or the reason why there is none.
    pub fn plan(&mut self, document: &Document) -> Result<Plan, String> {
        let checked = document.checked();
        if checked.pack_errors().chain(checked.scenario_errors(&self.scenario)).next().is_some() {
            return Err("The project has errors. The Problems panel lists them.".to_owned());
        }
        let (seeds, shown) = (SeedCount::new(self.seeds).map_err(error_text)?, self.shown_axes());
        let axes = self.axes[..shown].iter_mut();
        let variations =
            axes.filter_map(|axis| axis.variation(document, &self.scenario).transpose());
        Ok(Plan {
            variations: variations.collect::<Result<_, _>>()?,
            scenario: self.scenario.clone(),
            seeds,
        })
    }

    /// Returns the plan for a search, which covers its range whatever the step.
    pub fn search_plan(&mut self, document: &Document) -> Option<Plan> {
        let (plan, Axis { setting, values, .. }) = (self.plan(document).ok()?, &self.axes[0]);
        let range =
            Variation::parse_range(document.project(), &self.scenario, setting.clone()?, values);
        Some(Plan { variations: vec![range.ok()?], ..plan })
    }

    fn shown_axes(&self) -> usize {
        1 + usize::from(self.axes[0].setting.is_some())
    }

    /// A setting and its values stay, if the new scenario has that setting too.
    fn set_scenario(&mut self, project: &Project, scenario: ScenarioId) {
        let is_first = std::mem::replace(&mut self.scenario, scenario).is_empty();
        for (axis, default) in self.axes.iter_mut().zip([Setting::default_for(project), None]) {
            (axis.variation, axis.choices) = (None, None);
            let is_missing = |it: &Setting| it.get(project, &self.scenario).is_err();
            if is_first || axis.setting.as_ref().is_some_and(is_missing) {
                *axis = Axis::new(project, &self.scenario, default);
            }
        }
    }
}

impl Axis {
    fn new(project: &Project, scenario: &str, setting: Option<Setting>) -> Self {
        let around = setting
            .clone()
            .and_then(|it| Variation::with_suggested_values(project, scenario, it).ok());
        let values = around.iter().flat_map(Variation::values).map(Value::to_string);
        Self { setting, values: values.collect::<Vec<_>>().join(", "), ..Self::default() }
    }

    fn ui(&mut self, ui: &mut Ui, document: &Document, scenario: &str, words: [&str; 4]) {
        let (project, [word, name, none, values_name]) = (document.project(), words);
        let label = self.setting.as_ref().map_or(none.to_owned(), |it| it.label(project));
        let items = || {
            self.choices.take_if(|(revision, _)| *revision != document.revision());
            let (_, choices) = self.choices.get_or_insert_with(|| {
                let named =
                    Setting::all(project, scenario).into_iter().map(|it| (it.label(project), it));
                let literals = Setting::literals(project, scenario).into_iter();
                let literals =
                    literals.map(|(it, value)| (format!("{} = {value}", it.label(project)), it));
                (
                    document.revision(),
                    named.chain(literals).map(|(label, it)| (it, label)).collect(),
                )
            });
            let settings = choices.iter().map(|(setting, label)| {
                let item = Item::new(label, Some(setting.clone()));
                item.group(setting.owner()).help(format!("--vary {setting}"))
            });
            [Item::new(none, None)].into_iter().chain(settings).collect()
        };
        if let Some(setting) = widgets::pick(&field_ui(ui, word, name, &label), items) {
            *self = Self::new(project, scenario, setting);
        }
        match self.variation(document, scenario) {
            Ok(None) => {}
            Ok(Some(variation)) if variation.values().iter().all(|value| value.is_choice()) => {
                for value in variation.values() {
                    widgets::chip(ui, &value.label(), palette(ui).plain(), Sense::hover());
                }
            }
            _ => {
                wrap_for(ui, VALUES_WIDTH);
                let field = widgets::sized_text_ui(ui, &mut self.values, "1, 2, 4", VALUES_WIDTH);
                let help = "Values with commas between, or a range such as 10..80:5. Each is compared with the first.";
                if widgets::named(field, values_name).on_hover_text(help).changed() {
                    self.variation = None;
                }
            }
        }
    }

    fn variation(
        &mut self,
        document: &Document,
        scenario: &str,
    ) -> Result<Option<Variation>, String> {
        self.variation.take_if(|(revision, _)| *revision != document.revision());
        let parse = |it: Setting| Variation::parse(document.project(), scenario, it, &self.values);
        let parsed = || self.setting.clone().map(parse).transpose().map_err(error_text);
        self.variation.get_or_insert_with(|| (document.revision(), parsed())).1.clone()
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
