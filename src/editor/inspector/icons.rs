//! A command's four icons, and the menu that sets one.

use adjutant_core::model::{Choice, Command, Icon, IconState, Icons, id_to_title};
use adjutant_project::{Project, icons};
use egui::{Rect, Response, Sense, Ui, Vec2, vec2};

use super::Page;
use super::inherited::Ancestry;
use crate::editor::theme::palette;
use crate::editor::widgets::{self, glyphs};
use crate::editor::workspace::{Prompt, Request};

const ICON_SIZE: f32 = 38.0;
const LABEL_WIDTH: f32 = 48.0;

pub fn icons_ui(
    ui: &mut Ui,
    page: &mut Page<'_, '_>,
    ancestry: &Ancestry<'_>,
    command: &mut Command,
) {
    let project = page.form.project;
    let origin = ancestry.origin(command, |it| it.icons != Icons::default());
    let shown = command.flatten_onto(&ancestry.inherited).icons;
    let help = "Click one to change it. Those that are not set are derived from the normal one.";
    let is_reverted = origin.row(ui, "icons".into(), "Icons", help, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let width = (ui.available_size_before_wrap().x / 4.0).floor().clamp(20.0, 56.0);
        for &state in IconState::ALL {
            let button = state_button(ui, project, &shown, state, width);
            let own = command.icons.get_mut(state);
            let from_file = "From a PNG, JPEG or SVG file…";
            widgets::toggled_popup(&button).show(|ui| {
                if let Some(name) = builtin_grid_ui(ui, project) {
                    *own = Some(Icon::Builtin(name.to_owned()));
                } else if widgets::flat_button(ui, glyphs::FILE_IMAGE, from_file).clicked() {
                    let prompt = Prompt::IconFile(page.asset.id.as_str().into(), state);
                    page.effects.requests.push(Request::Prompt(prompt));
                } else if own.is_some()
                    && widgets::flat_button(ui, glyphs::X, "Clear this icon").clicked()
                {
                    *own = None;
                } else {
                    return;
                }
                ui.close();
            });
        }
    });
    if is_reverted {
        command.icons = Icons::default();
    }
}

pub fn builtin_icon_ui(ui: &mut Ui, project: &Project, icon: &mut Option<String>) {
    let button = widgets::dropdown(ui, &icon.as_deref().map_or("None".to_owned(), id_to_title));
    widgets::toggled_popup(&button).show(|ui| {
        let picked = builtin_grid_ui(ui, project);
        if picked.is_some() || widgets::flat_button(ui, glyphs::X, "No icon").clicked() {
            *icon = picked.map(str::to_owned);
            ui.close();
        }
    });
}

fn state_button(
    ui: &mut Ui,
    project: &Project,
    icons: &Icons,
    state: IconState,
    width: f32,
) -> Response {
    // Where the labels do not fit, the tooltips name the states.
    let side = ICON_SIZE.min(width - 4.0);
    let has_label = width >= LABEL_WIDTH;
    let height = side + if has_label { 16.0 } else { 0.0 };
    let (rect, response) = ui.allocate_exact_size(vec2(width, height), Sense::click());
    let tile = Rect::from_center_size(rect.center_top() + vec2(0.0, side / 2.0), Vec2::splat(side));
    // The normal icon reacts to the pointer, as the game's button does.
    let shown_state = match state {
        IconState::Normal => widgets::icon_state(&response, true, false),
        _ => state,
    };
    widgets::paint_command_button(ui, project, icons, shown_state, tile);
    if has_label {
        let color = if response.hovered() { palette(ui).strong } else { palette(ui).dim };
        let font = egui::FontId::proportional(10.5);
        let label_pos = rect.center_bottom();
        ui.painter().text(label_pos, egui::Align2::CENTER_BOTTOM, state.label(), font, color);
    }
    widgets::paint_focus(ui, &response, 4.0);
    let help = format!("{}: {}", state.label(), state.help().to_lowercase());
    widgets::as_button(response, &format!("{} icon", state.label()), false).on_hover_text(help)
}

fn builtin_grid_ui(ui: &mut Ui, project: &Project) -> Option<&'static str> {
    const COLUMNS: f32 = 6.0;
    ui.set_width(COLUMNS * (ICON_SIZE + 4.0));
    widgets::flow(ui, "Built-in icons", |ui| {
        let mut picked = None;
        for name in icons::builtin_names() {
            let (rect, response) = ui.allocate_exact_size(Vec2::splat(ICON_SIZE), Sense::click());
            let state = widgets::icon_state(&response, true, false);
            widgets::paint_command_button(ui, project, &widgets::builtin_icons(name), state, rect);
            let button = widgets::as_button(response, &format!("Icon {name}"), false);
            if button.on_hover_text(name).clicked() {
                picked = Some(name);
            }
        }
        picked
    })
}
