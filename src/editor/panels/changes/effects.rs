//! Which scenarios play differently with the listed changes, and from which tick.

use std::task::Poll;

use adjutant_core::model::{ScenarioId, id_to_title, pluralize};
use adjutant_project::check;
use adjutant_sandbox::Effect;
use egui::Ui;

use crate::editor::dock_layout::Pane;
use crate::editor::document::Revision;
use crate::editor::preview::Scene;
use crate::editor::theme::palette;
use crate::editor::thread::BackgroundTask;
use crate::editor::widgets::{self, ListRow, RowIcon, RowSuffix, glyphs};
use crate::editor::workspace::{Request, Workspace};

pub struct Effects {
    /// The list of changes that they are of.
    pub version: Revision,
    results: Vec<(ScenarioId, Effect)>,
    count: usize,
    work: Option<BackgroundTask<(ScenarioId, Effect)>>,
}

impl Effects {
    pub fn start(workspace: &Workspace) -> Self {
        let (old, new) = (workspace.comparison.old().clone(), workspace.document.project().clone());
        let mut ids = Vec::from_iter(
            new.scenarios.keys().filter(|id| old.scenarios.contains_key(*id)).cloned(),
        );
        ids.sort_by(|a, b| {
            new.scenarios[a].seconds.get().total_cmp(&new.scenarios[b].seconds.get())
        });
        let count = ids.len();
        let work = BackgroundTask::stream(move |progress, results| {
            let checked = [check(&old, None), check(&new, None)];
            for id in ids {
                let Ok(effect) =
                    Effect::on(&id, [(&old, &checked[0]), (&new, &checked[1])], progress)
                else {
                    return;
                };
                _ = results.send((id, effect));
            }
        });
        Self {
            version: workspace.comparison.version(),
            results: Vec::new(),
            count,
            work: Some(work),
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        while let Some(Poll::Ready(result)) = self.work.as_ref().map(BackgroundTask::poll) {
            self.work.take_if(|_| result.is_none());
            self.results.extend(result);
        }
        let differing = self.results.iter().filter(|it| !matches!(it.1, Effect::None)).count();
        let summary = if self.work.is_some() {
            ui.ctx().request_repaint_after(super::POLL_INTERVAL);
            format!(
                "Playing scenario {} of {}…",
                self.count.min(self.results.len() + 1),
                self.count
            )
        } else {
            match (differing, pluralize(self.count, "scenario")) {
                (0, all) => format!("No difference in {all}"),
                (_, all) => format!("A difference in {differing} of {all}"),
            }
        };
        ListRow {
            is_dim: true,
            sense: egui::Sense::hover(),
            ..ListRow::new(RowIcon::None, &summary)
        }
        .show(ui, &summary);
        for (id, effect) in &self.results {
            let (tick, differences) = match effect {
                Effect::None => continue,
                Effect::Diverges(tick, differences) => (Some(*tick), &differences[..]),
                Effect::CannotRun => (None, &[][..]),
            };
            let (title, verdict) = (
                id_to_title(id),
                tick.map_or("has errors".to_owned(), |tick| {
                    format!("from tick {tick}, at {}", workspace.preview.world.describe_time(tick))
                }),
            );
            let row = ListRow {
                suffix: RowSuffix::Text(&verdict),
                ..ListRow::new(RowIcon::Tinted(glyphs::GIT_FORK, palette(ui).warning.text), &title)
            };
            let row = row.show(ui, &format!("{title} differs: {verdict}")).on_hover_ui(|ui| {
                differences.iter().take(6).for_each(|it| _ = ui.label(it.to_string()));
                ui.label(widgets::strong("Click to play it up to there.", ui));
            });
            if let Some(first) = differences.first().map(ToString::to_string) {
                ListRow {
                    is_dim: true,
                    indent: 1,
                    sense: egui::Sense::hover(),
                    ..ListRow::new(RowIcon::None, &first)
                }
                .show(ui, &first);
            }
            if row.clicked() {
                workspace.preview.play(Scene::Scenario(id.clone()));
                workspace.preview.run_until = tick.map(|tick| tick + adjutant_core::Ticks(1));
                workspace.requests.push(Request::ShowPane(Pane::Map));
            }
        }
        ui.separator();
    }
}
