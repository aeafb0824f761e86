//! The bar over the timeline: replaying, keeping a test, and the breakpoints.

use adjutant_sandbox::Topic;
use adjutant_sandbox::simulation::Breakpoint;
use egui::{Align, Button, Layout, Popup, PopupCloseBehavior, RichText, Ui};

use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, ListRow, RowIcon, RowSuffix, glyphs};
use crate::editor::workspace::{Request, UiAction, Workspace};

pub fn toolbar_ui(ui: &mut Ui, workspace: &mut Workspace, more: impl FnOnce(&mut Ui)) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for (action, glyph, text, help) in [
        (
            UiAction::Replay,
            glyphs::CLOCK_COUNTER_CLOCKWISE,
            "Replay",
            "Run the same inputs against the edited project, and find the first tick that differs",
        ),
        (
            UiAction::KeepTest,
            glyphs::FLASK,
            "Keep as test",
            "Save this run as a scenario, with expectations that check its results",
        ),
    ] {
        let obstacle = action.disabled_reason(workspace);
        let button =
            ui.add_enabled_ui(obstacle.is_none(), |ui| widgets::button(ui, glyph, text)).inner;
        let button = button
            .on_hover_text(help)
            .on_disabled_hover_text(format!("{help}. {}.", obstacle.unwrap_or_default()));
        workspace.requests.extend(button.clicked().then_some(Request::Action(action)));
    }
    breakpoints_ui(ui, workspace);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        more(ui);
        if workspace.preview.is_in_the_past() {
            let label = UiAction::Present.label();
            let color = palette(ui).warning.text;
            let button = widgets::tinted_icon_button(ui, glyphs::FAST_FORWARD, label, color);
            if button.on_hover_text(label).clicked() {
                workspace.requests.push(Request::Action(UiAction::Present));
            }
        }
    });
}

fn breakpoints_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let project = workspace.document.project();
    let preview = &mut workspace.preview;
    let colors = palette(ui);
    let count = preview.breakpoints.len();
    let (text, color) = if count == 0 {
        ("Breakpoints".to_owned(), colors.text)
    } else {
        (format!("Breakpoints {count}"), colors.bad.text)
    };
    let button = ui.add(Button::new((widgets::glyph(glyphs::RECORD).color(color), text)));
    let button = widgets::named(button, "Breakpoints");
    let mut toggled = None;
    Popup::from_toggle_button_response(&button)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .gap(2.0)
        .show(|ui| {
            ui.set_width(340.0);
            ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
            let mut chips = |ui: &mut Ui, title: &str, breakpoints: Vec<Breakpoint>| {
                ui.label(widgets::strong(title, ui));
                ui.horizontal_wrapped(|ui| {
                    for breakpoint in breakpoints {
                        let is_on = preview.breakpoints.contains(&breakpoint);
                        let title = breakpoint.title(project);
                        let (tone, text) = if is_on {
                            (colors.bad, format!("● {title}"))
                        } else {
                            (colors.plain(), title.clone())
                        };
                        let chip = widgets::chip(ui, &text, tone, egui::Sense::click());
                        if widgets::as_button(chip, &format!("Break on {title}"), is_on).clicked() {
                            toggled = Some(breakpoint);
                        }
                    }
                });
            };
            chips(ui, "Pause on these events", Topic::ALL.map(Breakpoint::Topic).into());
            egui::ScrollArea::vertical().max_height(120.0).show(ui, |ui| {
                let commands = project.commands.iter().filter(|(_, command)| !command.template);
                chips(
                    ui,
                    "When a command starts or is turned down",
                    commands.map(|(id, _)| Breakpoint::Command(id.clone())).collect(),
                );
            });
            ui.label(widgets::strong("When a state or a node is entered", ui));
            ui.label(RichText::new("Select it in the node editor, and press F9.").weak());
            for breakpoint in preview.breakpoints.iter() {
                let (title, fault) = (breakpoint.title(project), breakpoint.problem(project));
                if !matches!(breakpoint, Breakpoint::Node(..)) && fault.is_none() {
                    continue;
                }
                let mark = fault.map_or(RowIcon::Tinted(glyphs::RECORD, colors.bad.text), |_| {
                    RowIcon::Tinted(glyphs::WARNING, colors.warning.text)
                });
                let suffix = fault.map_or(RowSuffix::Glyph(glyphs::X, colors.dim), RowSuffix::Text);
                let row = ListRow {
                    suffix,
                    is_dim: fault.is_some(),
                    end_margin: -theme::GAP,
                    ..ListRow::new(mark, &title)
                };
                let name = fault.map_or(format!("Remove the breakpoint on {title}"), |fault| {
                    format!("Remove the breakpoint on {title}. {fault}")
                });
                if row.show(ui, &name).on_hover_text("Click to remove it").clicked() {
                    toggled = Some(breakpoint.clone());
                }
            }
        });
    if let Some(breakpoint) = toggled {
        preview.toggle_breakpoint(breakpoint);
    }
}
