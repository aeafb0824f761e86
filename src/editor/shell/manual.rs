//! The manual, in a window that stays open while the designer works.

mod book;

use std::collections::HashMap;

use adjutant_core::model::{AssetKind, Source, Tree};
use egui::{Align, Image, Key, RichText, ScrollArea, TextureHandle, Ui, vec2};
use egui_commonmark::{CommonMarkCache, CommonMarkViewer};

use crate::editor::dock_layout::Pane;
use crate::editor::fonts;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, ListRow, RowIcon, RowSuffix, glyphs};
use crate::editor::workspace::Workspace;
use book::{Block, PAGES, Spot};

const CONTENTS_WIDTH: f32 = 270.0;
const MAX_RESULTS: usize = 60;

#[derive(Default)]
pub struct Manual {
    is_open: bool,
    spot: Spot,
    /// For how many more frames the page scrolls to the spot, as it takes a few to lay out.
    scrolling_frames: u8,
    visited: Vec<Spot>,
    query: String,
    results: Vec<(Spot, &'static str)>,
    cache: CommonMarkCache,
    pictures: HashMap<String, Option<TextureHandle>>,
}

/// Returns the link to what the manual says about a panel, and about what that shows.
fn topic(pane: Pane, workspace: &Workspace) -> &'static str {
    let focus = &workspace.focus;
    let tree = focus.tree.as_ref().and_then(|id| workspace.document.project().trees.get(id));
    let of_tree = if matches!(tree.map(|it| &**it), Some(Tree::Behavior(_))) {
        "behavior-trees.md"
    } else {
        "state-trees.md"
    };
    match pane {
        Pane::Tree => "node-editor.md",
        Pane::Inspector if !focus.nodes.is_empty() => of_tree,
        Pane::Inspector | Pane::Assets => match &focus.source {
            Some(Source::Asset(asset)) => match asset.kind {
                AssetKind::Command => "commands.md",
                AssetKind::Tree => of_tree,
                AssetKind::ActorKind => "kinds.md",
                AssetKind::TaskType => "colony.md",
                AssetKind::Action => "abilities.md#declared-actions-and-conditions",
                AssetKind::Map | AssetKind::Scenario => "scenarios.md",
            },
            Some(Source::Tags) => "../reference/project-files.md#tags",
            _ => "../reference/project-files.md#settings",
        },
        Pane::Map if focus.is_editing_scene => "scenarios.md",
        Pane::Map if workspace.preview.game().is_some() => "real-game.md",
        Pane::Map => "editor.md#playing-on-the-map",
        Pane::Queues => "editor.md#the-queues-panel",
        Pane::TaskWeights => "editor.md#the-task-weights-panel",
        Pane::Preferences => "editor.md#the-preferences-panel",
        Pane::Variables => "editor.md#the-variables-panel",
        Pane::Problems => "editor.md#panels",
        Pane::Timeline => "debugging.md#the-timeline",
        Pane::Events => "debugging.md#the-event-list",
        Pane::Matrix => "debugging.md#the-matrix",
        Pane::Compare => "compare.md",
        Pane::Table => "kinds.md",
        Pane::Changes => "teamwork.md",
    }
}

impl Manual {
    pub fn open_at(&mut self, pane: Pane, workspace: &Workspace) {
        self.go_to(book::follow("guide/", topic(pane, workspace)).unwrap_or_default());
        self.is_open = true;
    }

    fn go_to(&mut self, spot: Spot) {
        self.visited.extend(Some(self.spot).filter(|&it| self.is_open && it != spot));
        (self.spot, self.scrolling_frames) = (spot, 3);
    }

    pub fn ui(&mut self, ctx: &egui::Context) {
        let (mut is_open, screen) = (self.is_open, ctx.content_rect());
        let size = vec2(980.0, 700.0).min(screen.size() - vec2(80.0, 130.0));
        let window = egui::Window::new("Manual")
            .open(&mut is_open)
            .collapsible(false)
            .default_size(size)
            .min_size([560.0, 240.0]);
        let shown = window
            .default_pos(screen.center() - size / 2.0 - vec2(0.0, 16.0))
            .order(egui::Order::Foreground)
            .show(ctx, |ui| {
                let area = ui.available_rect_before_wrap();
                ui.allocate_rect(area, egui::Sense::hover());
                let (left, right) = area.split_left_right_at_x(area.left() + CONTENTS_WIDTH);
                ui.painter().vline(
                    left.right(),
                    area.y_range(),
                    egui::Stroke::new(1.0, palette(ui).line),
                );
                let mut part = |salt: &str, rect: egui::Rect| {
                    ui.new_child(egui::UiBuilder::new().id_salt(salt).max_rect(rect))
                };
                self.contents_ui(&mut part("contents", left.with_max_x(left.right() - theme::GAP)));
                self.page_ui(&mut part("page", right.with_min_x(right.left() + 2.0 * theme::GAP)));
            });
        let is_pointed_at = shown.is_some_and(|it| {
            ctx.pointer_hover_pos().is_some_and(|at| it.response.rect.contains(at))
        });
        self.is_open =
            is_open && !(is_pointed_at && ctx.input(|input| input.key_pressed(Key::Escape)));
    }

    fn contents_ui(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let back = ui.add_enabled_ui(!self.visited.is_empty(), |ui| {
                widgets::icon_button(ui, glyphs::ARROW_LEFT, "Back in the manual")
            });
            if let Some(spot) = back.inner.clicked().then(|| self.visited.pop()).flatten() {
                (self.spot, self.scrolling_frames) = (spot, 3);
            }
            if widgets::flow(ui, "Search the manual", |ui| {
                widgets::text_ui(ui, &mut self.query, "Search")
            })
            .changed()
            {
                self.results = book::search(&self.query);
            }
        });
        let mut picked = None;
        widgets::list_ui(ui, |ui| {
            if self.query.trim().is_empty() {
                for (index, page) in PAGES.iter().enumerate() {
                    if index > 0 && PAGES[index - 1].part != page.part {
                        ui.add_space(theme::GAP);
                        ui.weak(page.part);
                    }
                    let row = ListRow {
                        is_selected: index == self.spot.page,
                        ..ListRow::new(RowIcon::None, page.title)
                    };
                    let row = row.show(ui, &format!("Page {}", page.title));
                    if index == self.spot.page && self.scrolling_frames > 0 {
                        row.scroll_to_me(None);
                    }
                    picked = picked.or(row.clicked().then_some(Spot { page: index, block: 0 }));
                }
                return;
            } else if self.results.is_empty() {
                widgets::hint_ui(ui, "No section has all of these words.");
            }
            for &(spot, heading) in self.results.iter().take(MAX_RESULTS) {
                let row = ListRow {
                    is_selected: spot == self.spot,
                    suffix: RowSuffix::Text(PAGES[spot.page].title),
                    ..ListRow::new(RowIcon::None, heading)
                };
                picked = picked
                    .or(row.show(ui, &format!("Section {heading}")).clicked().then_some(spot));
            }
        });
        picked.into_iter().for_each(|spot| self.go_to(spot));
    }

    fn page_ui(&mut self, ui: &mut Ui) {
        let (page, mut followed) = (&PAGES[self.spot.page], None);
        ui.spacing_mut().scroll = widgets::visible_scroll_bars();
        ui.style_mut()
            .text_styles
            .insert(egui::TextStyle::Body, egui::FontId::proportional(theme::TEXT + 1.0));
        ScrollArea::vertical().id_salt(page.path).auto_shrink(false).animated(false).show(
            ui,
            |ui| {
                ui.set_max_width(ui.available_width() - 2.0 * theme::GAP);
                for (index, block) in page.blocks.iter().enumerate() {
                    if index == self.spot.block && self.scrolling_frames > 0 {
                        self.scrolling_frames -= 1;
                        ui.scroll_to_cursor(Some(Align::TOP));
                        ui.ctx().request_repaint();
                    }
                    followed = ui
                        .push_id(index, |ui| self.block_ui(ui, page.path, block))
                        .inner
                        .or(followed);
                    ui.add_space(theme::GAP / 2.0);
                }
            },
        );
        followed.into_iter().for_each(|spot| self.go_to(spot));
    }

    /// Returns where a link that was clicked leads.
    fn block_ui(&mut self, ui: &mut Ui, page: &str, block: &Block) -> Option<Spot> {
        match block {
            Block::Text(text) => return self.text_ui(ui, page, text),
            Block::Table(rows) => return self.table_ui(ui, page, rows),
            Block::Heading { level, text } => {
                ui.add_space(if *level > 1 { 1.5 * theme::GAP } else { 0.0 });
                let font = fonts::strong(26.0 - 4.0 * (*level).min(3) as f32);
                ui.label(RichText::new(text).font(font).color(palette(ui).strong));
            }
            Block::Image { caption, path } => {
                let picture =
                    self.pictures.entry(book::resolve(page, path)).or_insert_with_key(|path| {
                        let image = image::load_from_memory(book::file(path)?).ok()?.into_rgba8();
                        let image = egui::ColorImage::from_rgba_unmultiplied(
                            [image.width(), image.height()].map(|it| it as usize),
                            &image,
                        );
                        let options = egui::TextureOptions::LINEAR
                            .with_mipmap_mode(Some(egui::TextureFilter::Linear));
                        Some(ui.ctx().load_texture(path, image, options))
                    });
                picture.iter().for_each(|it| {
                    _ = ui.add(Image::new(it).max_width(ui.available_width()).alt_text(*caption))
                });
                ui.weak(*caption);
            }
        }
        None
    }

    fn text_ui(&mut self, ui: &mut Ui, page: &str, text: &str) -> Option<Spot> {
        book::links_in(text).for_each(|link| self.cache.add_link_hook(link));
        CommonMarkViewer::new().show(ui, &mut self.cache, text);
        book::follow(
            page,
            book::links_in(text).find(|link| self.cache.get_link_hook(link) == Some(true))?,
        )
    }

    fn table_ui(&mut self, ui: &mut Ui, page: &str, rows: &[Vec<String>]) -> Option<Spot> {
        let longest = |column: usize| {
            rows.iter().filter_map(|row| Some(row.get(column)?.len())).max().unwrap_or(0)
        };
        let shares =
            Vec::from_iter((0..rows[0].len()).map(|column| (longest(column) as f32 + 4.0).sqrt()));
        let unit = (ui.available_width() - 2.0 * theme::GAP * shares.len() as f32)
            / shares.iter().sum::<f32>();
        let mut followed = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, row) in rows.iter().enumerate() {
            let fill = if index % 2 == 0 {
                palette(ui).raised.gamma_multiply(if index == 0 { 1.0 } else { 0.4 })
            } else {
                egui::Color32::TRANSPARENT
            };
            egui::Frame::new().fill(fill).inner_margin(4).show(ui, |ui| {
                ui.horizontal_top(|ui| {
                    for (cell, share) in row.iter().zip(&shares) {
                        ui.vertical(|ui| {
                            ui.set_width(unit * share);
                            followed = self.text_ui(ui, page, cell).or(followed);
                        });
                    }
                })
            });
        }
        followed
    }
}
