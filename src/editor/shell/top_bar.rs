//! The bar at the top of the window, with its menus.

use adjutant_core::model::id_to_title;
use egui::{Align, Button, Layout, Rect, RichText, Ui, UiBuilder, Vec2, vec2};

use super::playback::playback_ui;
use crate::editor::dock_layout::Arrangement;
use crate::editor::fonts;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, glyphs};
use crate::editor::workspace::{Prompt, Request, UiAction, Workspace};
use crate::samples;

const PLAYBACK_WIDTH: f32 = 440.0;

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
        let action =
            if shown == Arrangement::Design { UiAction::Design } else { UiAction::Sandbox };
        workspace.requests.push(Request::Action(action));
    }
    left.spacing_mut().item_spacing.x = 0.0;
    for (action, glyph) in
        [(UiAction::Back, glyphs::ARROW_LEFT), (UiAction::Forward, glyphs::ARROW_RIGHT)]
    {
        let name = format!("Go {}", action.label().to_lowercase());
        let button = left.add_enabled_ui(action.disabled_reason(workspace).is_none(), |ui| {
            widgets::icon_button(ui, glyph, &name)
        });
        workspace.requests.extend(button.inner.clicked().then_some(Request::Action(action)));
    }

    let start =
        (bar.center().x - PLAYBACK_WIDTH / 2.0 + 40.0).max(left.min_rect().right() + theme::GAP);
    let middle =
        Rect::from_min_size(egui::pos2(start, bar.top()), vec2(PLAYBACK_WIDTH, bar.height()));
    playback_ui(&mut part(ui, middle, Layout::left_to_right(Align::Center)), workspace);

    let ui = &mut part(ui, bar, Layout::right_to_left(Align::Center));
    let colors = palette(ui);
    let label = (
        widgets::glyph(glyphs::EXPORT).color(colors.panel),
        RichText::new("Export").font(fonts::strong(theme::TEXT)).color(colors.panel),
    );
    let export = widgets::named(ui.add(Button::new(label).fill(colors.strong)), "Export")
        .on_hover_text("Write the pack that a game loads");
    let text = if bar.right() - middle.right() > 270.0 {
        format!("Go to anything   {}", UiAction::Palette.shortcut_text(ui.ctx()))
    } else {
        String::new()
    };
    let label = (widgets::glyph(glyphs::MAGNIFYING_GLASS).weak(), RichText::new(text).weak());
    let search = widgets::named(ui.add(Button::new(label)), "Go to anything");
    for (button, action) in [(export, UiAction::Export), (search, UiAction::Palette)] {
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
    ui.spacing_mut().item_spacing.x = 2.0;
    let mut menu = |title: &str, groups: &[&[UiAction]]| menu_ui(ui, workspace, title, groups);

    let opening = [StartPage, NewProject, Open, OpenRecording, Reload];
    menu(
        "File",
        &[
            &opening,
            &[Save, SaveAs, SetUpMerging],
            &[Import, Export, ExportOnSave, ExportTags],
            &[Quit],
        ],
    );
    let assets = [NewCommand, Derive, DuplicateAsset, RenameAsset, MoveAsset, DeleteAsset];
    menu("Edit", &[&[Undo, Redo, History], &assets]);
    let looks = [SwitchTheme, Larger, Smaller, NormalSize];
    let tabs = [Back, Forward, KeepTab, NextTab, CloseTab, Split, Unsplit];
    menu(
        "View",
        &[
            &[Design, Sandbox, Changes, Table, Compare, Maximize, Palette],
            &tabs,
            &looks,
            &[ResetPanels, ResetView],
        ],
    );
    let playback = [PlayPause, Step, StepBack, Present, Restart];
    menu(
        "Run",
        &[
            &playback,
            &[Replay, BringBack, KeepTest, TestAll],
            &[Attach, OpenRecording, SaveRecording, MakeScenario, LeaveGame, ReturnToGame],
        ],
    );
    menu("Help", &[&[Manual, Controls, About]]);
}

fn menu_ui(ui: &mut Ui, workspace: &mut Workspace, title: &str, groups: &[&[UiAction]]) {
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
            for action in group.iter() {
                action.menu_button(ui, workspace);
            }
            if group.contains(&UiAction::Open) {
                ui.menu_button("Open a sample", |ui| samples_ui(ui, workspace));
            }
        }
    });
}

fn samples_ui(ui: &mut Ui, workspace: &mut Workspace) {
    for name in samples::names() {
        if ui.button(id_to_title(name)).clicked() {
            workspace.prompt(Prompt::Sample(name));
        }
    }
}
