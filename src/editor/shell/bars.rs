//! The bar at the top of the window, and the one at the bottom.

use egui::{Align, Button, Layout, Rect, RichText, Sense, Ui, UiBuilder, Vec2, vec2};

use super::{Arrangement, Dialog, Leaving, Pane, UiAction};
use crate::editor::fonts;
use crate::editor::preview::Scene;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, Item, glyphs};
use crate::editor::workspace::{Request, Workspace};
use crate::model::{AssetKind, capitalized, counted, in_words};
use crate::project::samples;
use crate::runtime::Tick;

const SPEEDS: [f64; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 16.0];
const TRANSPORT_WIDTH: f32 = 380.0;

pub fn top_bar_ui(ui: &mut Ui, workspace: &mut Workspace, arrangement: Arrangement) {
    let bar = ui.max_rect();
    let part = |ui: &mut Ui, rect: Rect, layout: Layout| {
        ui.new_child(UiBuilder::new().max_rect(rect).layout(layout))
    };
    let mut left = part(ui, bar, Layout::left_to_right(Align::Center));
    logo_ui(&mut left);
    left.scope(|ui| menus_ui(ui, workspace));
    let mut shown = arrangement;
    let options = [
        (Arrangement::Design, "Design", "The node editor over the map."),
        (Arrangement::Sandbox, "Sandbox", "The map, large."),
    ];
    if widgets::segmented(&mut left, &mut shown, &options) {
        workspace.requests.push(Request::Action(if shown == Arrangement::Design {
            UiAction::Design
        } else {
            UiAction::Sandbox
        }));
    }

    let start =
        (bar.center().x - TRANSPORT_WIDTH / 2.0 + 40.0).max(left.min_rect().right() + theme::GAP);
    let middle =
        Rect::from_min_size(egui::pos2(start, bar.top()), vec2(TRANSPORT_WIDTH, bar.height()));
    transport_ui(&mut part(ui, middle, Layout::left_to_right(Align::Center)), workspace);

    let ui = &mut part(ui, bar, Layout::right_to_left(Align::Center));
    let colors = palette(ui);
    let label = (
        widgets::glyph(glyphs::EXPORT).color(colors.panel),
        RichText::new("Export").font(fonts::strong(theme::TEXT)).color(colors.panel),
    );
    let export = widgets::named(ui.add(Button::new(label).fill(colors.strong)), "Export")
        .on_hover_text("Write the pack that a game loads");
    let words = if bar.right() - middle.right() > 270.0 {
        format!("Go to anything   {}", UiAction::Palette.shortcut_text(ui.ctx()))
    } else {
        String::new()
    };
    let palette = ui.add(Button::new((
        widgets::glyph(glyphs::MAGNIFYING_GLASS).weak(),
        RichText::new(words).weak(),
    )));
    for (button, action) in
        [(export, UiAction::Export), (widgets::named(palette, "Go to anything"), UiAction::Palette)]
    {
        workspace.requests.extend(button.clicked().then_some(Request::Action(action)));
    }
}

fn logo_ui(ui: &mut Ui) {
    let (_, rect) = ui.allocate_space(Vec2::splat(theme::ROW - 4.0));
    for down in [-2.0, 4.0] {
        let points = [vec2(-6.0, 2.0), vec2(0.0, -4.0), vec2(6.0, 2.0)]
            .map(|point| rect.center() + point + Vec2::Y * down);
        ui.painter().line(points.into(), egui::Stroke::new(2.0, palette(ui).accent.text));
    }
}

fn menus_ui(ui: &mut Ui, workspace: &mut Workspace) {
    use UiAction::*;
    let menus: [(&str, &[&[UiAction]]); 5] = [
        ("File", &[&[NewProject, Open, Reload], &[Save, SaveAs, Export], &[Quit]]),
        (
            "Edit",
            &[
                &[Undo, Redo],
                &[NewCommand, DeriveCommand, DuplicateAsset, RenameAsset, DeleteAsset],
            ],
        ),
        ("View", &[&[Design, Sandbox, ResetPanels], &[Palette, SwitchTheme]]),
        ("Run", &[&[PlayPause, Step, Restart]]),
        ("Help", &[&[Controls, About]]),
    ];
    ui.spacing_mut().item_spacing.x = 2.0;
    for (title, groups) in menus {
        let button = ui.add(Button::new(title).frame_when_inactive(false));
        let style = |style: &mut egui::Style| {
            egui::containers::menu::menu_style(style);
            style.spacing.button_padding = vec2(theme::GAP, 3.0);
        };
        egui::Popup::menu(&button).style(style).show(|ui| {
            ui.set_min_width(240.0);
            for (index, group) in groups.iter().enumerate() {
                if index > 0 {
                    ui.separator();
                }
                group.iter().for_each(|action| action.menu_button(ui, workspace));
                if group.contains(&Open) {
                    ui.menu_button("Open a sample", |ui| samples_ui(ui, workspace));
                }
            }
        });
    }
}

fn samples_ui(ui: &mut Ui, workspace: &mut Workspace) {
    for name in
        samples::names().filter(|name| ui.button(in_words(name)).clicked()).collect::<Vec<_>>()
    {
        workspace.ask(Dialog::Unsaved(Leaving::Sample(name)));
    }
}

fn transport_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let (project, preview) = (workspace.document.project(), &mut workspace.preview);
    ui.spacing_mut().item_spacing.x = 6.0;
    let title = match &preview.scene {
        Scene::Scenario(id) => in_words(id),
        Scene::Trial(Some(id)) => {
            format!("Trying {}", project.title(&AssetKind::Command.with_id(id)))
        }
        Scene::Trial(None) => "Practice ground".to_owned(),
    };
    let button = ui
        .allocate_ui(vec2(190.0, theme::ROW - 2.0), |ui| {
            widgets::named(widgets::dropdown(ui, &title), &format!("Playing: {title}"))
        })
        .inner;
    let scenarios = || {
        let scenarios = project.scenarios.iter().map(|(id, scenario)| {
            Item::new(in_words(id), Scene::Scenario(id.clone()))
                .help(&scenario.description)
                .glyph(glyphs::FILM_SLATE)
        });
        scenarios
            .chain([Item::new("Practice ground", Scene::Trial(None))
                .help("An empty field with three units.")
                .glyph(glyphs::FLAG)])
            .collect()
    };
    if let Some(scene) = widgets::pick(&button, scenarios) {
        preview.play(scene);
    }
    if let Some(scenario) =
        if let Scene::Scenario(id) = &preview.scene { project.scenarios.get(id) } else { None }
    {
        button.on_hover_text(if scenario.description.is_empty() {
            "The scenario that plays"
        } else {
            &scenario.description
        });
    }

    let colors = palette(ui);
    let (toggle, name) =
        if preview.is_playing { (glyphs::PAUSE, "Pause") } else { (glyphs::PLAY, "Play") };
    for (action, glyph, name, color) in [
        (UiAction::Restart, glyphs::ARROW_COUNTER_CLOCKWISE, "Restart", colors.dim),
        (UiAction::PlayPause, toggle, name, colors.good.text),
        (UiAction::Step, glyphs::SKIP_FORWARD, "Step one tick", colors.dim),
    ] {
        let button = widgets::tinted_icon_button(ui, glyph, name, color)
            .on_hover_text(format!("{name} ({})", action.shortcut_text(ui.ctx())));
        workspace.requests.extend(button.clicked().then_some(Request::Action(action)));
    }
    let speed = ui.add(
        Button::new(RichText::new(format!("{}×", preview.speed)).weak()).frame_when_inactive(false),
    );
    let speeds = || SPEEDS.map(|speed| Item::new(format!("{speed}×"), speed)).into();
    preview.speed = widgets::pick(&widgets::named(speed, "Speed").on_hover_text("Speed"), speeds)
        .unwrap_or(preview.speed);
    let now = preview.sandbox.now();
    ui.label(RichText::new(preview.sandbox.describe_span(now - Tick(0))).color(colors.strong))
        .on_hover_text(format!("Tick {now}"));
}

pub fn status_bar_ui(ui: &mut Ui, workspace: &mut Workspace, notice: Option<&str>) {
    let (document, colors) = (&workspace.document, palette(ui));
    let saving = match (document.unsaved().len(), document.folder()) {
        (0, Some(_)) => "saved".to_owned(),
        (0, None) => "a copy of a sample".to_owned(),
        (count, _) => counted(count, "unsaved change"),
    };
    let folder =
        document.folder().map_or("It has no folder until you save it".to_owned(), |folder| {
            folder.root().display().to_string()
        });
    ui.weak(format!("{} · {saving}", document.project().settings.name)).on_hover_text(folder);

    let problems = &document.checked().problems;
    let errors = problems.iter().filter(|problem| problem.is_error()).count();
    let ((glyph, color), words) = match (errors, problems.len()) {
        (_, 0) => ((glyphs::CHECK_CIRCLE, colors.good.text), "No problems".to_owned()),
        (0, warnings) => (widgets::severity_mark(ui, false), counted(warnings, "warning")),
        (errors, _) => (widgets::severity_mark(ui, true), counted(errors, "error")),
    };
    let button = Button::new((widgets::glyph(glyph).color(color), RichText::new(&words).weak()))
        .frame_when_inactive(false);
    if widgets::named(ui.add(button), &words).clicked() {
        workspace.requests.push(Request::Show(Pane::Problems));
    }
    verdicts_ui(ui, workspace);

    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let (sandbox, workers) = (&workspace.preview.sandbox, workspace.preview.workers().count());
        if workers > 0 {
            let (workers, tasks) =
                (counted(workers, "worker"), counted(sandbox.board.task_count(), "task"));
            ui.weak(format!("{workers} · {tasks} · seed {}", sandbox.stage.seed));
            ui.add_space(theme::GAP);
        }
        let hint = RichText::new(
            "Click issues · Shift appends · Alt inserts in front · Right-click opens the wheel",
        )
        .weak();
        ui.add(
            egui::Label::new(
                notice.map_or(hint, |notice| RichText::new(notice).color(colors.accent.text)),
            )
            .truncate(),
        );
    });
}

/// How the playing scenario's expectations have fared so far.
fn verdicts_ui(ui: &mut Ui, workspace: &Workspace) {
    let (sandbox, colors) = (&workspace.preview.sandbox, palette(ui));
    let failures: Vec<&str> =
        sandbox.verdicts.iter().filter_map(|verdict| verdict.failure.as_deref()).collect();
    let (met, all) = (sandbox.verdicts.len() - failures.len(), sandbox.stage.expectations.len());
    if all == 0 {
        return;
    }
    let text = RichText::new(format!("{met} of {} met", counted(all, "expectation")));
    let label = ui.add(
        egui::Label::new(text.color(if failures.is_empty() {
            colors.dim
        } else {
            colors.warning.text
        }))
        .sense(Sense::hover()),
    );
    label.on_hover_ui(|ui| {
        ui.weak("The scenario checks each at its time. Your own orders and edits can change the outcome.");
        failures.iter().take(8).for_each(|failure| _ = ui.label(capitalized(failure)));
    });
}
