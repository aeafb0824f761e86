//! The small window that shows an explanation.

use std::time::Duration;

use adjutant_core::model::id_to_title;
use adjutant_project::Project;
use egui::{Align, Align2, Label, Layout, Pos2, Rect, RichText, ScrollArea, Ui, pos2, vec2};

use crate::editor::dock_layout::Pane;
use crate::editor::explanation::{Cause, CauseDetail, Link, Polarity};
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, glyphs};
use crate::editor::workspace::{Prompt, Request, Workspace};

const WIDTH: f32 = 380.0;

/// Shows the workspace's explanation, if it has one, inside `screen`.
pub fn explanation_ui(ctx: &egui::Context, screen: Rect, workspace: &mut Workspace) {
    workspace.receive_causes(Duration::ZERO);
    let Some(explanation) = &workspace.explanation else { return };
    let (mut is_closed, mut link) = (false, None);
    let mut window =
        egui::Window::new("Why").title_bar(false).resizable(false).constrain_to(screen);
    let shown_id = egui::Id::new("last answer");
    let shown = egui::Id::new((&explanation.title, &explanation.context));
    if ctx.data(|data| data.get_temp(shown_id)) != Some(shown) {
        ctx.data_mut(|data| data.insert_temp(shown_id, shown));
        window = window.current_pos(window_position(ctx.pointer_latest_pos(), screen));
    }
    let aside_id = shown_id.with("aside");
    // This corner does not cover the map in either of the built-in layouts.
    if ctx.data_mut(|data| data.remove_temp::<bool>(aside_id)).is_some() {
        window = window.current_pos(screen.right_bottom());
    }
    let frame = egui::Frame::window(&ctx.global_style()).inner_margin(12);
    window.frame(frame).pivot(Align2::LEFT_BOTTOM).show(ctx, |ui| {
        ui.set_width(WIDTH);
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            is_closed = widgets::icon_button(ui, glyphs::X, "Close the answer").clicked();
            ui.with_layout(Layout::top_down(Align::Min), |ui| {
                ui.add(Label::new(widgets::strong(&explanation.title, ui)).wrap());
                ui.add(Label::new(RichText::new(&explanation.context).weak()).wrap());
            });
        });
        if workspace.pending_causes.is_some() {
            ui.horizontal(|ui| {
                ui.spinner();
                ui.weak("Playing those ticks again to find the causes");
            });
        }
        let height = screen.height() * 0.5;
        let scroll = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        scroll.auto_shrink([false, true]).show(ui, |ui| {
            link = causes_ui(ui, &explanation.causes, Some(workspace.document.project()))
        });
    });
    let busy_id = shown_id.with("busy");
    let was_busy = ctx.data(|data| data.get_temp::<bool>(busy_id)).unwrap_or_default();
    // An open menu, a dialog or a text field gets Esc first.
    is_closed |= ctx.input(|input| input.key_pressed(egui::Key::Escape)) && !was_busy;
    let is_busy = ctx.any_popup_open()
        || ctx.text_edit_focused()
        || ctx.memory(|memory| memory.top_modal_layer().is_some());
    ctx.data_mut(|data| data.insert_temp(busy_id, is_busy));
    workspace.explanation.take_if(|_| is_closed);
    if let Some(explanation) = &mut workspace.explanation
        && let Some(moment @ Link::Moment(..)) = &link
    {
        keep_only_moment(&mut explanation.causes, moment);
        ctx.data_mut(|data| data.insert_temp(aside_id, true));
    }
    match link {
        Some(Link::Field(place)) => workspace.reveal(&place),
        Some(Link::Moment(scenario, moment, actor)) => {
            workspace.focus.is_editing_scene = false;
            workspace.preview.play_until(scenario, moment, actor.as_ref());
            workspace.requests.push(Request::ShowPane(Pane::Map));
        }
        Some(Link::UpdateExpectations(scenario)) => {
            workspace.explanation = None;
            workspace.prompt(Prompt::AcceptResults(scenario));
        }
        None => {}
    }
}

/// Removes the failures at other moments, so that the window does not cover the map.
fn keep_only_moment(causes: &mut Vec<Cause>, moment: &Link) {
    let is_other = |link: &Link| matches!(link, Link::Moment(..)) && link != moment;
    let count = causes.len();
    causes.retain(|cause| !cause.links.iter().any(is_other));
    if causes.len() < count {
        let text = "Click the scenario's red cross to see its other failures.";
        causes.push(Cause::new(Polarity::Neutral, text));
    }
}

/// Returns the window's lower left corner: above the pointer, and clear of the inspector.
fn window_position(pointer: Option<Pos2>, screen: Rect) -> Pos2 {
    let at = pointer.unwrap_or(screen.center()) - vec2(WIDTH / 2.0, 2.0 * theme::ROW);
    pos2(at.x.min(screen.width() * 0.64 - WIDTH - 40.0).max(theme::GAP), at.y)
}

/// Shows the causes, with their links if there is a project. Returns the link that was clicked.
pub fn causes_ui(ui: &mut Ui, causes: &[Cause], project: Option<&Project>) -> Option<Link> {
    let (colors, mut clicked) = (palette(ui), None);
    for (index, cause) in causes.iter().enumerate() {
        ui.add_space(2.0);
        let (glyph, color) = match cause.polarity {
            Polarity::For => (glyphs::CHECK_CIRCLE, colors.good.text),
            Polarity::Against => (glyphs::X_CIRCLE, colors.bad.text),
            Polarity::Neutral => (glyphs::INFO, colors.dim),
        };
        let text_ui = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.add(Label::new(&cause.text).wrap());
            for detail in &cause.details {
                detail_ui(ui, detail);
            }
            let project = project.filter(|_| !cause.links.is_empty())?;
            let links = cause.links.iter();
            ui.horizontal_wrapped(|ui| links.filter(|it| link_ui(ui, it, project)).last()).inner
        };
        let row_ui = |ui: &mut Ui| {
            let (_, icon) = ui.allocate_space(vec2(theme::ICON, 16.0));
            widgets::paint_glyph(ui.painter(), icon.center(), glyph, color);
            ui.vertical(text_ui).inner
        };
        clicked = ui.push_id(index, |ui| ui.horizontal_top(row_ui).inner).inner.or(clicked);
    }
    clicked.cloned()
}

fn detail_ui(ui: &mut Ui, detail: &CauseDetail) {
    let (colors, indent) = (palette(ui), 10.0 * detail.depth.min(6) as f32);
    let width = ui.available_width() - indent - 2.0 * theme::GAP;
    let layout = |text: &str, color, width| {
        ui.painter().layout(text.to_owned(), widgets::small_font(), color, width)
    };
    let least = layout(&detail.name, colors.dim, width * 0.4).size().x;
    let value = layout(&detail.value, colors.strong, width - least - theme::GAP);
    let name = layout(&detail.name, colors.dim, width - value.size().x - theme::GAP + 1.0);
    let size = vec2(ui.available_width(), name.size().y.max(value.size().y) + 4.0);
    let (rect, response) = ui.allocate_exact_size(size, egui::Sense::hover());
    ui.painter().rect_filled(rect.with_min_x(rect.left() + indent), theme::CORNER, colors.surface);
    let inner = rect.shrink2(vec2(theme::GAP - 2.0, 2.0));
    ui.painter().galley(inner.right_top() - vec2(value.size().x, 0.0), value, colors.strong);
    ui.painter().galley(inner.left_top() + vec2(indent, 0.0), name, colors.dim);
    let label = format!("{} = {}", detail.name, detail.value);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, &label));
}

fn link_ui(ui: &mut Ui, link: &Link, project: &Project) -> bool {
    let text = match link {
        Link::Field(place) => format!("Show in {}", project.title_of(&place.source)),
        Link::Moment(..) => "Open the sandbox at that tick".to_owned(),
        Link::UpdateExpectations(id) => format!("Have {} expect what happens now", id_to_title(id)),
    };
    ui.link(RichText::new(text).small()).clicked()
}
