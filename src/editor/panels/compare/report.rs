//! The results of a comparison, and whether they are stale.

use adjutant_core::model::{AssetKind, AssetRef, Scenario, Source};
use adjutant_project::Project;
use adjutant_sandbox::compare::{Results, Row, Solution};
use egui::{Align, Grid, Label, Layout, RichText, ScrollArea, Ui};

use super::grid;
use super::plots::{self, Chart};
use crate::editor::document::{Document, Revision};
use crate::editor::theme::{self, palette};
use crate::editor::widgets;

/// The panel width that each of [`Row::HEADINGS`] needs. Columns that the plots repeat hide first.
const MIN_WIDTH_FOR_COLUMN: [f32; 7] = [0.0, 660.0, 820.0, 820.0, 820.0, 0.0, 600.0];

/// What the user has clicked.
#[derive(Clone, Copy)]
pub enum ReportClick {
    /// The project should take the values of the variant at this position.
    Use(usize),
    Watch(RunChoice),
}

/// A run that the user wants to watch.
#[derive(Clone, Copy)]
pub struct RunChoice {
    /// The position among the plan's variants.
    pub variant: usize,
    pub seed: u64,
}

/// How the project stands to the one that the runs used.
#[derive(Clone, Copy)]
struct Freshness {
    has_answer: bool,
    /// Whether it has edits other than the answer.
    is_stale: bool,
}

pub struct ComparisonReport {
    pub results: Results,
    /// The project as it was when the comparison ran.
    project: Project,
    /// The same, with the answer of solving in it.
    solved_project: Option<Project>,
    charts: Vec<Chart>,
    caveats: Vec<String>,
    /// What solving found, and the position of the variant that is its answer.
    findings: (Vec<String>, Option<usize>),
    /// The cached result of `freshness`, and the revision that it is for.
    known_freshness: Option<(Revision, Freshness)>,
}

impl ComparisonReport {
    pub fn new(results: Results, project: Project) -> Self {
        let chart = |(measure, rows)| Chart::new(&results, measure, rows);
        let charts = results.table().into_iter().map(chart).collect();
        let (findings, known_freshness, solved_project) = Default::default();
        Self {
            caveats: results.caveats(),
            charts,
            results,
            project,
            solved_project,
            findings,
            known_freshness,
        }
    }

    pub fn of_solution(Solution { results, value, findings }: Solution, project: Project) -> Self {
        let answer = results.plan.variants().iter().position(|it| it.0.first() == value.as_ref());
        let solved_project = answer.and_then(|variant| {
            let mut solved = project.clone();
            results.plan.apply(&results.plan.variants()[variant], &mut solved).ok()?;
            Some(solved)
        });
        Self { findings: (findings, answer), solved_project, ..Self::new(results, project) }
    }

    /// Whether anything that the runs used has been edited. Undoing that makes them fresh again.
    pub fn is_stale(&mut self, document: &Document) -> bool {
        self.freshness(document).is_stale
    }

    fn freshness(&mut self, document: &Document) -> Freshness {
        self.known_freshness.take_if(|(revision, _)| *revision != document.revision());
        let scenario = &self.results.plan.scenario;
        let played = |project: &Project| {
            let scenario = project.scenarios.get(scenario)?;
            Some(Scenario { expect: Vec::new(), ..Scenario::clone(scenario) })
        };
        let was_used = |source: &Source| match source {
            Source::Layout(_) => false,
            Source::Asset(AssetRef { kind: AssetKind::Scenario, .. }) => false,
            Source::Asset(AssetRef { kind: AssetKind::Map, id }) => {
                self.project.scenarios.get(scenario).is_some_and(|it| it.map.0 == *id)
            }
            _ => true,
        };
        let is_like = |other: &Project| {
            played(document.project()) == played(other)
                && !document.project().changed_sources(other).iter().any(was_used)
        };
        let has_answer = |solved: &Project| {
            self.results.plan.variations.iter().all(|it| {
                let value_in = |project: &Project| it.setting().get(project, scenario).ok();
                value_in(solved).is_some_and(|value| value_in(document.project()) == Some(value))
            })
        };
        let freshness = || {
            let is_solved = self.solved_project.as_ref().is_some_and(is_like);
            let is_stale = !is_solved && !is_like(&self.project);
            let kept_answer = is_stale && self.solved_project.as_ref().is_some_and(has_answer);
            Freshness { has_answer: is_solved || kept_answer, is_stale }
        };
        self.known_freshness.get_or_insert_with(|| (document.revision(), freshness())).1
    }

    pub fn ui(&mut self, ui: &mut Ui, document: &Document) -> Option<ReportClick> {
        let scenario =
            self.project.title(&AssetKind::Scenario.with_id(&self.results.plan.scenario));
        let settings =
            self.results.plan.variations.iter().map(|it| it.setting().label(&self.project));
        let settings = Vec::from_iter(settings);
        let title = if settings.is_empty() {
            scenario
        } else {
            format!("{} in {scenario}", settings.join(" by "))
        };
        let when = if self.is_stale(document) { ", before the last edits" } else { "" };
        ui.horizontal_wrapped(|ui| {
            ui.label(widgets::strong(&title, ui));
            ui.weak(format!("{}{when}", self.results.describe_seeds()));
        });
        let has_answer = self.freshness(document).has_answer;
        let (findings, answer) = &self.findings;
        findings.iter().for_each(|finding| _ = ui.label(finding));
        let answer = answer.filter(|&variant| {
            let value = self.results.plan.variants()[variant].label();
            if has_answer {
                ui.colored_label(palette(ui).good.text, format!("The project uses {value}."));
            }
            !has_answer && ui.button(format!("Use {value}")).clicked()
        });
        for caveat in &self.caveats {
            ui.colored_label(palette(ui).warning.text, caveat);
        }
        if let [down, across] = &settings[..] {
            ui.weak(format!("“{down}” goes down, and “{across}” goes across."));
        }
        ui.add_space(theme::GAP);
        let clicked =
            plots::charts_ui(
                ui,
                &self.charts,
                |ui, chart| match &self.results.plan.variations[..] {
                    [down, across] => grid::grid_ui(ui, chart, [down, across]),
                    _ => chart.ui(ui),
                },
            );
        ui.add_space(theme::GAP);
        let room = ui.available_width();
        ScrollArea::horizontal().show(ui, |ui| self.table_ui(ui, room));
        let key = "A box spans the middle half of the runs, with a line at the median. Click a dot or a cell to watch that run. Change compares each value with the first, seed by seed. A * marks a change that is too large to be chance.";
        ui.add_space(theme::GAP);
        ui.label(RichText::new(key).weak().small());
        clicked.map(ReportClick::Watch).or(answer.map(ReportClick::Use))
    }

    fn table_ui(&self, ui: &mut Ui, room: f32) {
        let is_varied = self.charts.iter().any(|chart| chart.rows.len() > 1);
        let is_shown = |&column: &usize| match is_varied {
            true => room >= MIN_WIDTH_FOR_COLUMN[column],
            false => column < Row::SINGLE_VARIANT_COLUMNS,
        };
        let columns: Vec<usize> = (0..Row::HEADINGS.len()).filter(is_shown).collect();
        let layout = Layout::right_to_left(Align::Center);
        let cell_ui = |ui: &mut Ui, text: RichText| {
            ui.with_layout(layout, |ui| ui.add(Label::new(text).extend()));
        };
        let variants = self.charts[0].rows.len();
        let stripe = palette(ui).surface;
        let is_striped = move |line: usize| line > 0 && ((line - 1) / variants).is_multiple_of(2);
        let grid = Grid::new("table").spacing([2.0 * theme::GAP, 0.0]);
        let grid = grid.with_row_color(move |line, _| is_striped(line).then_some(stripe));
        grid.show(ui, |ui| {
            ui.weak("Measure");
            ui.weak(if !self.results.plan.variations.is_empty() { "Value" } else { "" });
            for &column in &columns {
                cell_ui(ui, RichText::new(Row::HEADINGS[column]).weak());
            }
            ui.end_row();
            for Chart { measure, rows, .. } in &self.charts {
                for (place, row) in rows.iter().enumerate() {
                    ui.label(if place == 0 { &measure.label } else { "" })
                        .on_hover_text(measure.help());
                    ui.label(row.variant.label());
                    let cells = row.cells();
                    for &column in &columns {
                        let cell = &cells[column];
                        if row.is_significant() && column == Row::SINGLE_VARIANT_COLUMNS {
                            let marked = widgets::strong(&format!("* {cell}"), ui);
                            cell_ui(ui, marked);
                        } else {
                            cell_ui(ui, cell.into());
                        }
                    }
                    ui.end_row();
                }
            }
        });
    }
}
