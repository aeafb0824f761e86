//! What differs from the saved files or from a commit, with a way to revert each change.

mod effects;

use std::task::Poll;
use std::time::Duration;

use adjutant_core::model::{Place, Source, capitalized, either_tree};
use adjutant_project::versions::git::{self, Commit};
use adjutant_project::versions::{self, Change, ChangeKind};
use adjutant_project::{Error, Project, ProjectFile};
use egui::{Align, Label, Layout, RichText, Sense, Ui};

use crate::editor::theme::{self, palette};
use crate::editor::thread::BackgroundTask;
use crate::editor::widgets::{self, Item, glyphs};
use crate::editor::workspace::Workspace;
use effects::Effects;

const POLL_INTERVAL: Duration = Duration::from_millis(50);
const PAGE_SIZE: usize = 200;

#[derive(Default)]
pub struct ChangesPanel {
    listed: CommitsAndRefs,
    listing: Option<BackgroundTask<Result<CommitsAndRefs, Error>>>,
    loading: Option<BackgroundTask<Result<(Commit, Project), Error>>>,
    effects: Option<Effects>,
    extra_pages: usize,
}

#[derive(Default)]
struct CommitsAndRefs {
    commits: Vec<Commit>,
    /// Branches and tags.
    refs: Vec<String>,
}

enum Pick {
    Saved,
    /// A branch, a tag or a hash.
    Revision(String),
}

/// Returns the result of a task once, when it is there.
fn finished<T: Send + 'static>(ui: &Ui, task: &mut Option<BackgroundTask<T>>) -> Option<T> {
    let Poll::Ready(result) = task.as_ref()?.poll() else {
        ui.ctx().request_repaint_after(POLL_INTERVAL);
        return None;
    };
    *task = None;
    result
}

impl ChangesPanel {
    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        match finished(ui, &mut self.listing) {
            Some(Ok(listed)) => self.listed = listed,
            Some(Err(why)) => workspace.notify(format!(
                "There are no commits to compare with. {}",
                capitalized(&why.to_string())
            )),
            None => {}
        }
        match finished(ui, &mut self.loading) {
            Some(Ok(commit)) => workspace.comparison.compare_with(Some(commit)),
            Some(Err(why)) => workspace.notify(capitalized(&why.to_string())),
            None => {}
        }
        workspace.comparison.update(&workspace.document);
        self.effects.take_if(|it| it.version != workspace.comparison.version());
        egui::Frame::new()
            .inner_margin(egui::Margin::symmetric(12, 4))
            .show(ui, |ui| ui.horizontal(|ui| self.header_ui(ui, workspace)));
        if workspace.comparison.changes().is_empty() {
            return widgets::hint_ui(
                ui,
                "Nothing differs. Each edit is listed here, and shown in color on its tree.",
            );
        }
        widgets::list_ui(ui, |ui| {
            self.effects.iter_mut().for_each(|it| it.ui(ui, workspace));
            self.rows_ui(ui, workspace);
        });
    }

    fn header_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let has_changes = workspace.comparison.changes().iter().any(|it| !it.is_cosmetic);
            let button = ui.add_enabled_ui(has_changes && self.effects.is_none(), |ui| widgets::button(ui, glyphs::PLAY, "Effects"));
            if button.inner.on_hover_text("Play each scenario with and without the changes, and tell from which tick it differs").clicked() {
                self.effects = Some(Effects::start(workspace));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.base_ui(ui, workspace));
        });
    }

    fn base_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        const SAVED: &str = "The last save";
        let label = |commit: &Commit| format!("{} {}", commit.hash, commit.subject);
        ui.weak("Since");
        let current = workspace.comparison.commit().map_or(SAVED.to_owned(), label);
        let room = ui.available_rect_before_wrap();
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(room));
        let button = widgets::named(
            widgets::dropdown(ui, if self.loading.is_some() { "Reading…" } else { &current }),
            "Compare with",
        );
        let root = workspace.document.folder().map(|it| it.root().to_owned());
        if let Some(root) = root.clone().filter(|_| button.clicked()) {
            self.listing = Some(BackgroundTask::start(move |_| {
                Ok(CommitsAndRefs {
                    commits: git::recent_commits(&root)?,
                    refs: git::recent_refs(&root)?,
                })
            }));
        }
        let picked = widgets::pick_with(&button, root.is_some(), |query| {
            let CommitsAndRefs { commits, refs } = &self.listed;
            let is_new = !query.is_empty() && !refs.iter().any(|it| it == query);
            let refs = refs
                .iter()
                .map(|it| Item::new(it, Pick::Revision(it.clone())).glyph(glyphs::GIT_BRANCH));
            let commits = commits.iter().map(|it| {
                Item::new(label(it), Pick::Revision(it.hash.clone()))
                    .help(&it.age)
                    .glyph(glyphs::GIT_COMMIT)
            });
            let typed = Item::new(
                format!("The branch, tag or hash “{query}”"),
                Pick::Revision(query.to_owned()),
            )
            .glyph(glyphs::GIT_BRANCH)
            .last();
            let saved = Item::new(SAVED, Pick::Saved).glyph(glyphs::FLOPPY_DISK);
            [saved]
                .into_iter()
                .chain(commits)
                .chain(refs)
                .chain((is_new && root.is_some()).then_some(typed))
                .collect()
        });
        match (picked, root) {
            (Some(Pick::Revision(revision)), Some(root)) => {
                let current = workspace.document.project().clone();
                self.loading = Some(BackgroundTask::start(move |_| {
                    let commit = git::find_commit(&root, &revision)?;
                    git::read_project(&root, &commit, &current).map(|project| (commit, project))
                }));
            }
            (Some(_), _) => workspace.comparison.compare_with(None),
            (None, _) => {}
        }
    }

    fn rows_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let changes = workspace.comparison.changes();
        let (listed, mut clicked) = ((self.extra_pages + 1) * PAGE_SIZE, None);
        for (index, change) in changes.iter().take(listed).enumerate() {
            clicked = ui
                .push_id(index, |ui| row_ui(ui, change))
                .inner
                .map(|click| (click, change.clone()))
                .or(clicked);
        }
        if changes.len() > listed {
            let more = format!("Show more ({} left)", changes.len() - listed);
            self.extra_pages +=
                usize::from(widgets::flat_button(ui, glyphs::CARET_DOWN, &more).clicked());
        }
        match clicked {
            Some((Click::Show, change)) => show(workspace, &change),
            Some((Click::Revert, change)) => {
                let errors = |it: &Workspace| {
                    it.document.checked().problems.iter().filter(|it| it.is_error()).count()
                };
                let (old, selection, errors_before) =
                    (workspace.comparison.old().clone(), workspace.selection(), errors(workspace));
                if !workspace.document.edit(&format!("Revert {change}"), |project| {
                    versions::revert(project, &old, &change)
                }) {
                    workspace
                        .notify("This change cannot be reverted without the others in its file");
                } else if errors(workspace) > errors_before {
                    workspace.notify(
                        "That needs something which another change took away. Revert that one too",
                    );
                }
                workspace.reselect(selection);
            }
            None => {}
        }
    }
}

enum Click {
    Show,
    Revert,
}

fn row_ui(ui: &mut Ui, change: &Change) -> Option<Click> {
    let colors = palette(ui);
    let glyph = match change.kind {
        ChangeKind::Added => glyphs::PLUS_CIRCLE,
        ChangeKind::Removed => glyphs::MINUS_CIRCLE,
        ChangeKind::Changed => glyphs::PENCIL_SIMPLE,
    };
    let (tint, color) = if change.is_cosmetic {
        (colors.dim, colors.dim)
    } else {
        (colors.of_change(change.kind).text, colors.text)
    };
    let (mut is_shown, mut is_reverted) = (false, false);
    egui::Frame::new().inner_margin(egui::Margin::symmetric(12, 1)).show(ui, |ui| {
        ui.horizontal_top(|ui| {
            ui.label(widgets::glyph(glyph).color(tint));
            ui.vertical(|ui| {
                ui.set_width(ui.available_width() - theme::ROW - theme::GAP);
                let label = Label::new(RichText::new(change.to_string()).color(color))
                    .wrap()
                    .selectable(false)
                    .sense(Sense::click());
                is_shown = ui.add(label).on_hover_cursor(egui::CursorIcon::PointingHand).clicked();
            });
            let button = widgets::tinted_icon_button(
                ui,
                glyphs::ARROW_U_UP_LEFT,
                &format!("Revert {change}"),
                colors.dim,
            );
            is_reverted = button.on_hover_text("Revert this change").clicked();
        })
    });
    is_reverted.then_some(Click::Revert).or(is_shown.then_some(Click::Show))
}

fn show(workspace: &mut Workspace, change: &Change) {
    let project = workspace.document.project();
    let ProjectFile::Text(source) = &change.file else { return };
    let source = match source {
        Source::Layout(tree) => Source::Asset(adjutant_core::model::AssetKind::Tree.with_id(tree)),
        Source::Asset(asset) if !project.contains(asset) => {
            return workspace.notify("It is gone. Revert the change to bring it back");
        }
        other => other.clone(),
    };
    let node = || {
        let Source::Asset(asset) = &source else { return None };
        either_tree!(&**project.trees.get(asset.id.as_str())?, tree => tree.find(change.node.as_ref()?))
    };
    let place = Place::from(source.clone()).join(node().map(|it| it.steps()).unwrap_or_default());
    workspace.reveal(&place);
}
