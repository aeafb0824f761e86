//! The bar over the timeline: replaying, keeping a test, and the breakpoints.

use adjutant_sandbox::Topic;
use adjutant_sandbox::simulation::Breakpoint;
use egui::{Align, Button, Layout, Popup, PopupCloseBehavior, RichText, Ui};

use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, ListRow, RowIcon, RowSuffix, glyphs};
use crate::editor::workspace::{Request, UiAction, Workspace};

/// Returns the factor by which the zoom buttons change the timeline.
pub fn toolbar_ui(ui: &mut Ui, workspace: &mut Workspace) -> f64 {
    ui.spacing_mut().item_spacing.x = 2.0;
    let mut button = |action: UiAction, glyph: &str, text: &str, help: &str| {
        let why_not = action.disabled_reason(workspace);
        let button = ui.add_enabled_ui(why_not.is_none(), |ui| widgets::button(ui, glyph, text));
        let disabled_help = format!("{help}. {}.", why_not.unwrap_or_default());
        let button = button.inner.on_hover_text(help).on_disabled_hover_text(disabled_help);
        workspace.requests.extend(button.clicked().then_some(Request::Action(action)));
    };
    let help =
        "Run the same inputs against the edited project, and find the first tick that differs";
    button(UiAction::Replay, glyphs::CLOCK_COUNTER_CLOCKWISE, "Replay", help);
    let help = "Save this run as a scenario, with expectations that check its results";
    button(UiAction::KeepTest, glyphs::FLASK, "Keep as test", help);
    breakpoints_ui(ui, workspace);
    let mut zoom = 1.0;
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if widgets::icon_button(ui, glyphs::MAGNIFYING_GLASS_PLUS, "Zoom in on time").clicked() {
            zoom = 2.0;
        }
        if widgets::icon_button(ui, glyphs::MAGNIFYING_GLASS_MINUS, "Zoom out on time").clicked() {
            zoom = 0.5;
        }
        if workspace.preview.is_in_the_past() {
            let label = UiAction::Present.label();
            let color = palette(ui).warning.text;
            let button = widgets::tinted_icon_button(ui, glyphs::FAST_FORWARD, label, color);
            if button.on_hover_text(label).clicked() {
                workspace.requests.push(Request::Action(UiAction::Present));
            }
        }
    });
    zoom
}

fn breakpoints_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let project = workspace.document.project();
    let preview = &mut workspace.preview;
    let colors = palette(ui);
    let (text, color) = match preview.breakpoints.len() {
        0 => ("Breakpoints".to_owned(), colors.text),
        count => (format!("Breakpoints {count}"), colors.bad.text),
    };
    let button = ui.add(Button::new((widgets::glyph(glyphs::RECORD).color(color), text)));
    let button = widgets::named(button, "Breakpoints");
    let mut toggled = None;
    let popup = Popup::from_toggle_button_response(&button).gap(2.0);
    popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(340.0);
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
        let mut chips = |ui: &mut Ui, title: &str, breakpoints: Vec<Breakpoint>| {
            ui.label(widgets::strong(title, ui));
            ui.horizontal_wrapped(|ui| {
                for breakpoint in breakpoints {
                    let is_on = preview.breakpoints.contains(&breakpoint);
                    let title = breakpoint.title(project);
                    let tone = if is_on { colors.bad } else { colors.plain() };
                    let text = if is_on { format!("● {title}") } else { title.clone() };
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
            let breakpoints = commands.map(|(id, _)| Breakpoint::Command(id.clone())).collect();
            chips(ui, "When a command starts or is turned down", breakpoints);
        });
        ui.label(widgets::strong("When a state or a node is entered", ui));
        ui.label(RichText::new("Select it in the node editor, and press F9.").weak());
        for breakpoint in preview.breakpoints.iter() {
            let (title, problem) = (breakpoint.title(project), breakpoint.problem(project));
            if !matches!(breakpoint, Breakpoint::Node(..)) && problem.is_none() {
                continue;
            }
            let mut row = ListRow::new(RowIcon::Tinted(glyphs::RECORD, colors.bad.text), &title);
            row.suffix = RowSuffix::Glyph(glyphs::X, colors.dim);
            row.end_margin = -theme::GAP;
            let mut name = format!("Remove the breakpoint on {title}");
            if let Some(problem) = problem {
                let icon = RowIcon::Tinted(glyphs::WARNING, colors.warning.text);
                row = ListRow { icon, suffix: RowSuffix::Text(problem), is_dim: true, ..row };
                name = format!("{name}. {problem}");
            }
            if row.show(ui, &name).on_hover_text("Click to remove it").clicked() {
                toggled = Some(breakpoint.clone());
            }
        }
    });
    if let Some(breakpoint) = toggled {
        preview.toggle_breakpoint(breakpoint);
    }
}
