//! The Tree panel: the tabs of the open assets, and one view or two side by side.

use adjutant_core::model::{AssetKind, Source};
use egui::{Align, Button, LayerId, Layout, Rect, RichText, Stroke, Ui, UiBuilder};

use crate::editor::canvas::Canvas;
use crate::editor::inspector;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, glyphs};
use crate::editor::workspace::{Request, UiAction, Workspace};

const BAR_HEIGHT: f32 = theme::ROW + 2.0;
/// A tree is faint while it does not belong to the active tab.
const VEIL_OPACITY: f32 = 0.5;

#[derive(Default)]
pub struct Views {
    /// The left view and the right one. A single view uses whichever had the focus last.
    views: [View; 2],
}

#[derive(Default)]
struct View {
    canvas: Canvas,
    /// Whether a command shows its fields, and not its tree.
    shows_fields: bool,
}

impl Views {
    /// Returns the canvas of the view that has the focus.
    pub fn canvas(&mut self, workspace: &Workspace) -> &mut Canvas {
        &mut self.views[usize::from(workspace.tabs.is_focus_right)].canvas
    }

    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let mut area = ui.max_rect();
        if workspace.tabs.open().len() > 1 {
            let bar;
            (bar, area) = area.split_top_bottom_at_y(area.top() + BAR_HEIGHT);
            tabs_ui(&mut part(ui, "tabs", bar), workspace);
        }
        if workspace.tabs.beside.is_none() {
            self.canvas(workspace).is_beside = false;
            let ui = &mut part(ui, "view", area);
            self.canvas(workspace).ui(ui, workspace);
            if workspace.focus.is_tree_left_over {
                veil(ui, area);
            }
            return;
        }
        let halves: [Rect; 2] = area.split_left_right_at_fraction(0.5).into();
        let is_pressed =
            ui.input(|input| input.pointer.any_pressed()) && !widgets::is_menu_open(ui.ctx());
        let is_over = |half: Rect| {
            ui.ctx().pointer_interact_pos().is_some_and(|at| {
                half.contains(at)
                    && ui.ctx().layer_id_at(at).is_none_or(|it| it.order == ui.layer_id().order)
            })
        };
        if is_pressed && is_over(halves[usize::from(!workspace.tabs.is_focus_right)]) {
            workspace.swap_views();
        }
        let focused = usize::from(workspace.tabs.is_focus_right);
        for (at, (view, half)) in self.views.iter_mut().zip(halves).enumerate() {
            view.canvas.is_beside = at != focused;
            let ui = &mut part(ui, at, half.shrink2(egui::vec2(0.5, 0.0)));
            if view.canvas.is_beside {
                workspace.swap_views();
                view.ui(ui, workspace);
                workspace.swap_views();
            } else {
                view.ui(ui, workspace);
            }
        }
        ui.painter().vline(area.center().x, area.y_range(), Stroke::new(1.0, palette(ui).line));
    }
}

fn veil(ui: &Ui, area: Rect) {
    // The graph and its nodes have layers of their own, above the panel's.
    let above = ui.ctx().layer_painter(LayerId::new(ui.layer_id().order, ui.id().with("veil")));
    above.rect_filled(area, 0.0, palette(ui).canvas.gamma_multiply(VEIL_OPACITY));
}

fn part(ui: &mut Ui, salt: impl std::hash::Hash + std::fmt::Debug, rect: Rect) -> Ui {
    let mut part = ui.new_child(UiBuilder::new().id_salt(salt).max_rect(rect));
    part.set_clip_rect(rect.intersect(ui.clip_rect()));
    part
}

impl View {
    fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let (bar, area) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().top() + BAR_HEIGHT);
        let kind = workspace.focus.asset().map(|it| it.kind);
        let has_tree = workspace.focus.tree.is_some()
            && matches!(kind, Some(AssetKind::Tree | AssetKind::Command));
        let caption = workspace
            .focus
            .source
            .as_ref()
            .map(|it| workspace.document.project().caption(it))
            .unwrap_or_default();
        if !self.canvas.is_beside {
            ui.painter().hline(
                bar.x_range(),
                bar.top() + 1.0,
                Stroke::new(2.0, palette(ui).accent.text),
            );
        }
        part(ui, "bar", bar.shrink2(egui::vec2(theme::GAP, 0.0))).with_layout(
            Layout::right_to_left(Align::Center),
            |ui| {
                if widgets::icon_button(ui, glyphs::X, &format!("Close the view of {caption}"))
                    .clicked()
                {
                    // The click has given this view the focus, which the other one now takes.
                    workspace.requests.push(Request::CloseFocusedView);
                }
                if has_tree {
                    let options =
                        [(false, "Nodes", "Show its tree."), (true, "Fields", "Show its fields.")];
                    widgets::segmented(ui, &mut self.shows_fields, &options);
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(egui::Label::new(widgets::strong(&caption, ui)).truncate())
                });
            },
        );
        let ui = &mut part(ui, "content", area);
        if has_tree && !self.shows_fields {
            self.canvas.ui(ui, workspace)
        } else {
            inspector::inspector_ui(ui, workspace)
        }
    }
}

fn tabs_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let scroll = egui::ScrollArea::horizontal()
        .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
    ui.style_mut().always_scroll_the_only_direction = true;
    scroll.show(ui, |ui| {
        ui.horizontal_centered(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for source in workspace.tabs.open().to_vec() {
                ui.add_space(theme::GAP / 2.0);
                tab_ui(ui, workspace, &source);
            }
        })
    });
}

fn tab_ui(ui: &mut Ui, workspace: &mut Workspace, source: &Source) {
    let (document, is_active) =
        (&workspace.document, workspace.focus.source.as_ref() == Some(source));
    let glyph = if let Source::Asset(asset) = source {
        widgets::asset_glyph(asset.kind)
    } else {
        glyphs::GEAR_SIX
    };
    let (caption, dot) = (
        document.project().caption(source),
        if document.unsaved().contains(source) { " •" } else { "" },
    );
    let noun = if matches!(source, Source::Asset(it) if it.kind == AssetKind::Tree) {
        " tree"
    } else {
        ""
    };
    let title = RichText::new(format!("{}{noun}{dot}", document.project().title_of(source)));
    let title = if workspace.tabs.is_passing(source) { title.italics() } else { title };
    let color = if is_active { palette(ui).strong } else { palette(ui).dim };
    let tab = ui.add(
        Button::new((widgets::glyph(glyph).color(color), title.color(color)))
            .frame_when_inactive(is_active),
    );
    let tab = widgets::as_button(tab, &format!("Tab {caption}"), is_active).on_hover_text(&caption);
    if tab.clicked() || tab.secondary_clicked() {
        workspace.open(source.clone());
    }
    if tab.double_clicked() {
        workspace.tabs.keep(source);
    }
    tab.context_menu(|ui| {
        [UiAction::KeepTab, UiAction::Split, UiAction::CloseTab]
            .iter()
            .for_each(|it| it.menu_button(ui, workspace))
    });
    let close = widgets::icon_button(ui, glyphs::X, &format!("Close {caption}"));
    // The tab grows when it gets the dot of an unsaved file.
    let width = is_active.then_some(tab.rect.width().round());
    let last_width =
        ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(tab.id), width));
    if is_active && width != last_width {
        ui.scroll_to_rect(tab.rect.union(close.rect), None);
    }
    if close.clicked() || tab.middle_clicked() {
        workspace.close_tab(source);
    }
}
