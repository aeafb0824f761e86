//! The toolbar over the canvas, and the context menu of the selection.

use egui::{Align, Button, Label, Layout, Popup, RichText, Ui, Vec2};

use super::actions::Action::{self, *};
use super::actions::Selection;
use super::{Gesture, MenuAnchor};
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, glyphs};

/// These are listed from the right. In a narrow bar, the last groups are only in the menu.
const BUTTON_GROUPS: [&[Action]; 3] = [
    &[Minimap, FrameAll, Tidy, Find, Comment],
    &[Delete, Duplicate, Paste, Copy, Cut],
    &[Extract, Collapse, Disable, Retype],
];
const TEXT_BUTTONS_WIDTH: f32 = 200.0;

const NODE_MENU: [&[Action]; 5] = [
    &[Add, AddTransition],
    &[Why, Breakpoint],
    &[Cut, Copy, PasteUnder, Duplicate],
    &[Rename, Group, Retype, Disable, Collapse, Extract, SelectBranch],
    &[Unwire, Delete],
];
const COMMENT_MENU: [&[Action]; 1] = [&[EditComment, Delete]];
pub const CANVAS_MENU: &[Action] = &[Paste, Comment, Find, SelectAll, FrameAll, Tidy, Minimap];

pub fn toolbar_ui(
    ui: &mut Ui,
    selection: &Selection<'_>,
    watched: Option<&str>,
    gestures: &mut Vec<Gesture>,
) {
    let under = |button: &egui::Response| {
        MenuAnchor::on_screen(button.rect.left_bottom() + Vec2::Y * theme::CORNER)
    };
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let more = widgets::icon_button(ui, glyphs::DOTS_THREE_VERTICAL, "All node actions");
        let picked = Popup::menu(&more).show(|ui| {
            let of_selection = selection_menu_ui(ui, selection);
            ui.separator();
            of_selection.or(menu_ui(ui, &[CANVAS_MENU], selection))
        });
        gestures.extend(picked.and_then(|it| it.inner).map(|it| Gesture::Action(it, under(&more))));
        for group in BUTTON_GROUPS {
            let needed = TEXT_BUTTONS_WIDTH + theme::ROW * group.len() as f32 + theme::GAP;
            if ui.available_width() < needed {
                break;
            }
            for &action in group {
                let disabled_reason = action.disabled_reason(selection);
                let label = action.label(selection);
                let color = palette(ui).dim;
                let button =
                    |ui: &mut Ui| widgets::tinted_icon_button(ui, action.glyph(), label, color);
                let button = (ui.add_enabled_ui(disabled_reason.is_none(), button).inner)
                    .on_hover_ui(|ui| _ = ui.label(action.tooltip(ui.ctx(), selection)))
                    .on_disabled_hover_ui(|ui| {
                        ui.label(action.tooltip(ui.ctx(), selection));
                        ui.weak(disabled_reason.unwrap_or_default());
                    });
                gestures.extend(button.clicked().then(|| Gesture::Action(action, under(&button))));
            }
            ui.add(egui::Separator::default().spacing(theme::GAP).shrink(4.0));
        }
        let variables = widgets::flat_button(ui, glyphs::SLIDERS_HORIZONTAL, "Variables");
        let variables = widgets::named(variables, "Tree variables")
            .on_hover_text("The tree's variables, evaluators and global actions");
        gestures.extend(variables.clicked().then_some(Gesture::ShowVariables));
        let add = widgets::add_button(ui, Add.label(selection))
            .on_hover_text("Add a child to the selected node, or to the root (Space)");
        gestures.extend(add.clicked().then(|| Gesture::Action(Add, under(&add))));
        if ui.available_width() > 2.0 * theme::ROW {
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| watched_ui(ui, watched));
        }
    });
}

fn watched_ui(ui: &mut Ui, watched: Option<&str>) {
    ui.spacing_mut().item_spacing.x = 4.0;
    ui.add_space(4.0);
    let text = if watched.is_some() { "Watching" } else { "No unit is running this tree" };
    ui.add(Label::new(RichText::new(text).weak()).truncate());
    if let Some(name) = watched.filter(|_| ui.available_width() > theme::ROW) {
        ui.add(Label::new(RichText::new(name).color(palette(ui).strong)).truncate());
    }
}

pub fn selection_menu_ui(ui: &mut Ui, selection: &Selection<'_>) -> Option<Action> {
    menu_ui(ui, if selection.comment.is_some() { &COMMENT_MENU } else { &NODE_MENU }, selection)
}

fn menu_ui(ui: &mut Ui, groups: &[&[Action]], selection: &Selection<'_>) -> Option<Action> {
    let mut picked = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    for (position, group) in groups.iter().enumerate() {
        if position > 0 {
            ui.separator();
        }
        for &action in *group {
            let disabled_reason = action.disabled_reason(selection);
            let label = action.label(selection);
            let button = Button::new((widgets::glyph(action.glyph()).weak(), label))
                .shortcut_text(ui.ctx().format_shortcut(&action.shortcut()));
            let button = widgets::named(ui.add_enabled(disabled_reason.is_none(), button), label);
            if button.on_disabled_hover_text(disabled_reason.unwrap_or_default()).clicked() {
                picked = Some(action);
            }
        }
    }
    picked
}
