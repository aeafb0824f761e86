//! The searchable list of assets, with commands shown by inheritance.

use std::collections::BTreeMap;
use std::ops::Range;

use egui::{Rect, Sense, Ui, Vec2};

use crate::editor::dock_layout::Pane;
use crate::editor::preview::Scene;
use crate::editor::tester::TestMark;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, Ending, Item, ListRow, Mark, glyphs};
use crate::editor::workspace::{Prompt, Request, UiAction, Workspace};
use crate::model::{AssetKind, Choice, Policy, Source, Tree, counted, in_words};
use crate::project::{Project, ancestry};

#[derive(Default)]
pub struct AssetList {
    filter: String,
    folded: Vec<AssetKind>,
    /// The lines, and the project that they were listed for.
    listed: Option<(Project, Vec<Line>)>,
    /// What was in focus, and the lines that were in view, on the last frame.
    seen: (Option<Source>, Range<usize>),
}

enum Line {
    /// With how many assets it has.
    Group(AssetKind, usize),
    /// With its indent.
    File(Source, usize),
}

impl AssetList {
    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        egui::Frame::new()
            .inner_margin(egui::Margin { left: 12, right: 6, top: 8, bottom: 0 })
            .show(ui, |ui| {
                let filter = |ui: &mut Ui| {
                    widgets::flow(ui, "Filter assets", |ui| {
                        if widgets::text_ui(ui, &mut self.filter, "Filter").changed() {
                            self.listed = None;
                        }
                    })
                };
                widgets::with_end(ui, theme::ROW + 4.0, filter, |ui| {
                    let item = |&kind: &AssetKind| {
                        Item::new(in_words(kind.label()), kind)
                            .help(kind.help())
                            .glyph(widgets::asset_glyph(kind))
                    };
                    let kind =
                        widgets::pick(&widgets::icon_button(ui, glyphs::PLUS, "New asset"), || {
                            AssetKind::ALL.iter().map(item).collect()
                        });
                    kind.into_iter().for_each(|kind| workspace.ask(Prompt::NewAsset(kind)));
                });
            });
        let project = workspace.document.project();
        let kept = self.listed.take().filter(|(old, _)| self.lists_alike(old, project));
        let (project, lines) =
            (project.clone(), kept.map_or_else(|| self.lines(project), |(_, lines)| lines));
        let folded = self.folded.clone();
        ui.add_space(4.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut scroll = egui::ScrollArea::vertical().auto_shrink(false);
        if let Some(line) = self.line_to_reveal(workspace.focus.source.as_ref(), &lines) {
            scroll = scroll.vertical_scroll_offset(
                (line as f32 * theme::ROW - ui.available_height() / 2.0).max(0.0),
            );
        }
        scroll.show_rows(ui, theme::ROW, lines.len(), |ui, visible| {
            self.seen.1 = visible.clone();
            for line in &lines[visible] {
                match line {
                    &Line::Group(kind, count) => self.group_ui(ui, workspace, kind, count),
                    Line::File(source, indent) => {
                        _ = ui.push_id(source, |ui| row_ui(ui, workspace, source, *indent))
                    }
                }
            }
        });
        self.listed = (self.folded == folded).then_some((project, lines));
    }

    /// The line of an asset that has come into focus from elsewhere, if it is out of view.
    fn line_to_reveal(&mut self, focus: Option<&Source>, lines: &[Line]) -> Option<usize> {
        let (earlier, visible) = &mut self.seen;
        let focus = focus.filter(|&focus| earlier.as_ref() != Some(focus))?;
        let is_first = earlier.replace(focus.clone()).is_none();
        let line = lines
            .iter()
            .position(|line| matches!(line, Line::File(source, _) if source == focus))?;
        // The last lines of the range may be only partly in view.
        let is_in_view =
            visible.contains(&line) && visible.contains(&(line + 2).min(lines.len() - 1));
        (!is_first && !is_in_view).then_some(line)
    }

    /// Whether the edits between two projects have moved no line.
    fn lists_alike(&self, old: &Project, new: &Project) -> bool {
        let parent =
            |project: &Project, id: &str| project.commands.get(id).map(|it| it.parent.clone());
        old.broken == new.broken
            && new.changes_from(old).iter().all(|source| match source {
                Source::Asset(asset) => {
                    self.filter.trim().is_empty()
                        && old.contains(asset) == new.contains(asset)
                        && parent(old, &asset.id) == parent(new, &asset.id)
                }
                _ => true,
            })
    }

    fn lines(&self, project: &Project) -> Vec<Line> {
        let (mut lines, is_filtered) = (Vec::new(), !self.filter.trim().is_empty());
        for &kind in AssetKind::ALL {
            let mut rows = rows(project, kind);
            rows.retain(|(source, _)| self.matches(project, source));
            lines.extend(
                (!is_filtered || !rows.is_empty()).then_some(Line::Group(kind, rows.len())),
            );
            let shown = rows.into_iter().filter(|_| self.is_open(kind));
            lines.extend(shown.map(|(source, depth)| Line::File(source, 1 + depth.min(4))));
        }
        let singles =
            [Source::Tags, Source::Settings].into_iter().filter(|it| self.matches(project, it));
        lines.extend(singles.map(|source| Line::File(source, 0)));
        lines
    }

    fn is_open(&self, kind: AssetKind) -> bool {
        !self.filter.trim().is_empty() || !self.folded.contains(&kind)
    }

    fn matches(&self, project: &Project, source: &Source) -> bool {
        let id = if let Source::Asset(asset) = source { asset.id.as_str() } else { "" };
        self.filter.trim().is_empty()
            || format!("{} {id}", project.title_of(source))
                .to_lowercase()
                .contains(&self.filter.trim().to_lowercase())
    }

    fn group_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, kind: AssetKind, count: usize) {
        let (is_open, title, number) =
            (self.is_open(kind), format!("{}s", in_words(kind.label())), count.to_string());
        let caret = Mark::Glyph(if is_open { glyphs::CARET_DOWN } else { glyphs::CARET_RIGHT });
        let ending = if is_open || count == 0 { Ending::None } else { Ending::Text(&number) };
        let row = ListRow {
            is_strong: true,
            ending,
            end_margin: theme::ICON + 2.0,
            ..ListRow::new(caret, &title)
        };
        let (row, add) = ui
            .push_id(kind, |ui| {
                let (row, name) = (row.show(ui, &title), format!("Add to {title}"));
                let end = row.rect.shrink2(Vec2::new(6.0, 1.0));
                (row, widgets::end_ui(ui, end, |ui| widgets::icon_button(ui, glyphs::PLUS, &name)))
            })
            .inner;
        if add.clicked() {
            workspace.ask(Prompt::NewAsset(kind));
        } else if row.clicked() {
            self.folded.retain(|&other| other != kind);
            self.folded.extend(is_open.then_some(kind));
        }
    }
}

/// The assets of a kind, each with its depth. A command follows its parent, and broken files come last.
fn rows(project: &Project, kind: AssetKind) -> Vec<(Source, usize)> {
    let lines = project.ids(kind).into_iter().map(|id| {
        let ancestors = ancestry(project, id).into_iter().rev().map(|(id, _)| &**id);
        (if kind == AssetKind::Command { ancestors.collect() } else { vec![id] }, id)
    });
    let sorted: BTreeMap<Vec<&str>, &str> = lines.collect();
    let assets =
        sorted.into_iter().map(|(line, id)| (Source::Asset(kind.with_id(id)), line.len() - 1));
    let broken = project
        .broken
        .keys()
        .filter(|source| matches!(source, Source::Asset(asset) if asset.kind == kind));
    assets.chain(broken.map(|source| (source.clone(), 0))).collect()
}

fn row_ui(ui: &mut Ui, workspace: &mut Workspace, source: &Source, indent: usize) {
    let (document, colors) = (&workspace.document, palette(ui));
    let (project, content) = (document.project(), &document.checked().pack.content);
    let asset = if let Source::Asset(asset) = source { Some(asset) } else { None };
    let of_kind =
        |kind: AssetKind| asset.filter(|asset| asset.kind == kind).map(|asset| asset.id.as_str());
    let command = of_kind(AssetKind::Command).and_then(|id| content.commands.get(id));
    let tree = of_kind(AssetKind::Tree).and_then(|id| project.trees.get(id));
    let is_brain = of_kind(AssetKind::Tree)
        .is_some_and(|id| project.kinds.values().any(|kind| kind.brain.as_deref() == Some(id)));
    let task_type = of_kind(AssetKind::TaskType).and_then(|id| project.task_types.get(id));
    let task_icons =
        task_type.and_then(|it| content.commands.get(&it.command)).map(|it| it.icons.clone());
    let kind_icon =
        of_kind(AssetKind::ActorKind).and_then(|id| project.kinds.get(id)?.icon.as_deref());
    let own_icons = task_icons.or(kind_icon.map(widgets::builtin_icons));
    let mark = match (source, command) {
        _ if project.broken.contains_key(source) => Mark::Glyph(glyphs::FILE_X),
        (_, Some(command)) if command.template => Mark::Glyph(glyphs::CIRCLE_DASHED),
        (_, Some(command)) => Mark::Command(project, &command.icons),
        _ if let Some(icons) = &own_icons => Mark::Command(project, icons),
        _ if is_brain => Mark::Glyph(glyphs::BRAIN),
        _ if matches!(tree.map(|tree| &**tree), Some(Tree::Behavior(_))) => {
            Mark::Glyph(glyphs::GIT_FORK)
        }
        (Source::Asset(asset), _) => Mark::Glyph(widgets::asset_glyph(asset.kind)),
        (Source::Tags, _) => Mark::Glyph(glyphs::TAG),
        _ => Mark::Glyph(glyphs::GEAR_SIX),
    };
    let tag_count = project.tags.len().to_string();
    let is_playing = match &workspace.preview.scene {
        Scene::Scenario(id) => of_kind(AssetKind::Scenario) == Some(id),
        Scene::Trial(_) => false,
    };
    let test = of_kind(AssetKind::Scenario).and_then(|id| Some((id, workspace.tester.mark(id)?)));
    let ending = match document
        .problems_in(source)
        .next()
        .map(|problem| widgets::severity_mark(ui, problem.is_error()))
    {
        Some((glyph, color)) => Ending::Glyph(glyph, color),
        None if is_playing => Ending::Glyph(glyphs::PLAY, colors.good.text),
        None if command.is_some_and(|command| command.policy == Policy::Uncancellable) => {
            Ending::Glyph(glyphs::LOCK_SIMPLE, colors.dim)
        }
        None if *source == Source::Tags => Ending::Text(&tag_count),
        None => Ending::None,
    };

    let layout = of_kind(AssetKind::Tree).map(|id| Source::Layout(id.into()));
    let is_unsaved = document
        .unsaved()
        .iter()
        .any(|unsaved| unsaved == source || Some(unsaved) == layout.as_ref());
    let title = project.title_of(source);
    let text = if is_unsaved { format!("{title} •") } else { title.clone() };
    let row = ListRow {
        ending,
        end_margin: test.map_or(0.0, |_| theme::ICON + 2.0),
        indent,
        is_selected: workspace.focus.source.as_ref() == Some(source),
        is_dim: command.is_some_and(|command| command.template),
        is_strong: asset.is_none(),
        sense: Sense::click(),
        ..ListRow::new(mark, &text)
    };
    let response = row.show(
        ui,
        &asset.map_or(title.clone(), |asset| format!("{} {title}", in_words(asset.kind.label()))),
    );
    let asked =
        test.filter(|(_, mark)| test_mark_ui(ui, response.rect, &title, mark)).map(|(id, _)| id);
    let is_editable = asset.is_some_and(|asset| project.contains(asset));
    let (scenario, is_command) = (of_kind(AssetKind::Scenario).map(Into::into), command.is_some());

    asked.into_iter().for_each(|id| workspace.explain_failures(Some(id)));
    if response.clicked() || response.secondary_clicked() {
        workspace.open(source.clone());
        // It may share this list's place, and would hide the menu.
        workspace.requests.extend(response.clicked().then_some(Request::Show(Pane::Inspector)));
    }
    if let Some(id) = scenario.filter(|_| response.double_clicked()) {
        workspace.preview.play(Scene::Scenario(id));
    }
    if is_editable {
        response.context_menu(|ui| {
            let derive = is_command.then_some(UiAction::DeriveCommand);
            for action in [UiAction::RenameAsset, UiAction::DuplicateAsset]
                .into_iter()
                .chain(derive)
                .chain([UiAction::DeleteAsset])
            {
                action.menu_button(ui, workspace);
            }
        });
    }
}

/// Whether a scenario passes, at the end of its row. Says whether a failure was clicked.
fn test_mark_ui(ui: &Ui, row: Rect, title: &str, mark: &TestMark) -> bool {
    let (colors, all) = (palette(ui), counted(mark.expectations, "expectation"));
    let (glyph, color, words) = match mark.failures.len() {
        _ if mark.is_stale => (
            glyphs::CIRCLE_DASHED,
            colors.dim,
            format!("{title} has not been tested since the last edit"),
        ),
        0 => (glyphs::CHECK_CIRCLE, colors.good.text, format!("{title} passes: {all} met")),
        count => {
            (glyphs::X_CIRCLE, colors.bad.text, format!("{title} fails: {count} of {all} not met"))
        }
    };
    let fails = !mark.is_stale && !mark.failures.is_empty();
    let rect =
        Rect::from_center_size(row.right_center() - Vec2::X * 19.0, Vec2::splat(theme::ICON + 3.0));
    let response = ui.interact(
        rect,
        ui.id().with("test"),
        if fails { Sense::click() } else { Sense::hover() },
    );
    ui.painter().circle_filled(rect.center(), theme::ICON / 2.0, colors.panel);
    widgets::paint_glyph(ui.painter(), rect.center(), glyph, color);
    widgets::paint_focus(ui, &response, theme::CORNER);
    let help =
        if fails { format!("{words}. Click to see what was expected.") } else { words.clone() };
    widgets::as_button(response, &words, false).on_hover_text(help).clicked()
}
