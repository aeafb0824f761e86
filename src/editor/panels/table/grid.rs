//! Draws the cells that are in view, under headings that stay in place.

use adjutant_project::Project;
use adjutant_project::sentence;
use adjutant_project::sheet::{Cell, Column, Row};
use egui::{
    Align2, Id, Pos2, Rangef, Rect, Response, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2,
    WidgetInfo, WidgetType, vec2,
};

use super::TablePanel;
use super::selection::{Position, Selection};
use crate::editor::fonts;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, glyphs};
use crate::editor::workspace::Workspace;

const CELL_WIDTHS: Rangef = Rangef { min: 72.0, max: 200.0 };
const NAME_WIDTH: f32 = 150.0;
const PADDING: f32 = 7.0;

pub enum GridAction {
    /// `None` sorts by name.
    Sort(Option<Column>),
    Open(Row),
}

/// Where the cells are on the screen.
#[derive(Clone, Copy)]
struct Geometry<'a> {
    /// The part of the panel that scrolls.
    window: Rect,
    /// The corner of the first cell, which may be out of view.
    origin: Pos2,
    /// How far the left side of each column is from there, and then the right side of the last.
    edges: &'a [f32],
    last: Position,
}

fn grid_id() -> Id {
    Id::new("table cells")
}

impl Geometry<'_> {
    fn rect(self, at: Position) -> Rect {
        let (left, right) = (self.edges[at.column], self.edges[at.column + 1]);
        Rect::from_min_size(
            self.origin + vec2(left, at.row as f32 * theme::ROW),
            vec2(right - left, theme::ROW),
        )
    }

    fn cell_at(self, point: Pos2) -> Position {
        let Vec2 { x, y } = point - self.origin;
        Position {
            row: ((y / theme::ROW) as usize).min(self.last.row),
            column: self.edges[1..].partition_point(|&edge| edge <= x).min(self.last.column),
        }
    }

    fn in_view(self) -> Selection {
        Selection { anchor: self.cell_at(self.window.min), cursor: self.cell_at(self.window.max) }
    }
}

impl TablePanel {
    pub(super) fn grid_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Option<GridAction> {
        let (whole, last) = (ui.max_rect(), self.view.last_cell()?);
        let (corner, edges) = (whole.min + vec2(NAME_WIDTH, theme::ROW), &self.column_edges(ui));
        let window = Rect::from_min_max(corner, whole.max.max(corner));
        let mut body = ui.new_child(egui::UiBuilder::new().max_rect(window));
        body.spacing_mut().scroll = widgets::visible_scroll_bars();
        let area = ScrollArea::both().id_salt(self.query.subject).auto_shrink(false);
        let geometry = area.animated(false).show(&mut body, |ui| {
            let (_, content) =
                ui.allocate_space(vec2(edges[last.column + 1], (last.row + 1) as f32 * theme::ROW));
            ui.set_clip_rect(window.intersect(ui.clip_rect()));
            let geometry = Geometry { window, origin: content.min, edges, last };
            self.cells_ui(ui, workspace, geometry, content);
            geometry
        });
        self.headings_ui(ui, workspace.document.project(), geometry.inner)
    }

    /// Each column is as wide as its heading.
    fn column_edges(&self, ui: &Ui) -> Vec<f32> {
        let widths = self.view.columns.iter().map(|column| {
            let line = widgets::layout_line(
                ui.painter(),
                &column.heading(),
                widgets::body_font(),
                f32::INFINITY,
            );
            CELL_WIDTHS.clamp(line.size().x + 2.0 * PADDING + theme::ICON).ceil()
        });
        let rights = widths.scan(0.0, |edge, width| {
            *edge += width;
            Some(*edge)
        });
        [0.0].into_iter().chain(rights).collect()
    }

    fn cells_ui(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        geometry: Geometry<'_>,
        content: Rect,
    ) {
        let grid =
            ui.interact(content.intersect(geometry.window), grid_id(), Sense::click_and_drag());
        let grid = widgets::as_button(grid, "Cells", false);
        if grid.has_focus() {
            self.handle_keys(ui, workspace, &grid, geometry.last);
        }
        let project = workspace.document.project();
        for at in geometry.in_view().cells() {
            self.cell_ui(ui, project, at, geometry.rect(at));
        }
        let cursor = geometry.rect(self.selection.cursor);
        let color = if grid.has_focus() { palette(ui).accent.text } else { palette(ui).wire };
        ui.painter().rect_stroke(cursor, 0.0, Stroke::new(1.5, color), StrokeKind::Inside);
        self.field_ui(ui, workspace, cursor, &grid, geometry.last);
        if self.typed.is_none() {
            self.handle_pointer(ui, workspace, &grid, geometry);
        }
        if std::mem::take(&mut self.wants_cursor_in_view) {
            ui.scroll_to_rect(geometry.rect(self.selection.cursor), None);
        }
    }

    fn handle_pointer(
        &mut self,
        ui: &Ui,
        workspace: &Workspace,
        grid: &Response,
        geometry: Geometry<'_>,
    ) {
        let (origin, extends) =
            ui.input(|input| (input.pointer.press_origin(), input.modifiers.shift));
        if let Some(pointer) = grid.interact_pointer_pos() {
            if let Some(origin) = origin.filter(|_| grid.drag_started()) {
                self.selection.go_to(geometry.cell_at(origin), extends);
            }
            if grid.clicked() || grid.dragged() {
                self.selection.go_to(geometry.cell_at(pointer), extends || grid.dragged());
                self.wants_cursor_in_view = true;
                grid.request_focus();
            }
            if grid.double_clicked() {
                self.start_typing(workspace);
            }
        } else if let Some(pointer) = grid.hover_pos() {
            let project = workspace.document.project();
            let help = match self.cell(project, geometry.cell_at(pointer)) {
                Cell::Inherited(_, Some(id)) => format!("Inherited from {id}"),
                Cell::Inherited(_, None) => "The project's default".to_owned(),
                Cell::Other(expr) => format!(
                    "{}. Change it in the inspector.",
                    sentence::describe_expr(expr, project)
                ),
                Cell::Own(_) | Cell::Empty => return,
            };
            grid.clone().on_hover_text_at_pointer(help);
        }
    }

    fn cell_ui(&self, ui: &Ui, project: &Project, at: Position, rect: Rect) {
        let (painter, colors, cell) = (ui.painter(), palette(ui), self.cell(project, at));
        if self.selection.contains(at) && self.selection.anchor != self.selection.cursor {
            painter.rect_filled(rect, 0.0, colors.accent.fill);
        }
        painter.line(
            vec![rect.left_bottom(), rect.max, rect.right_top()],
            Stroke::new(1.0, colors.surface),
        );
        let (text, color, font) = match cell {
            Cell::Empty => (String::new(), colors.dim, widgets::body_font()),
            Cell::Own(number) => (number.to_string(), colors.strong, fonts::strong(theme::TEXT)),
            Cell::Inherited(number, _) => (number.to_string(), colors.dim, widgets::body_font()),
            Cell::Other(_) => ("formula".to_owned(), colors.condition, widgets::small_font()),
        };
        let line = widgets::layout_line(painter, &text, font, rect.width() - 2.0 * PADDING);
        widgets::paint_line(
            painter,
            rect.right_center() - vec2(PADDING, 0.0),
            Align2::RIGHT_CENTER,
            line,
            color,
        );
        ui.interact(rect, ui.id().with(at), Sense::hover()).widget_info(|| {
            let (row, column) =
                (self.view.rows[at.row].title(project), self.view.columns[at.column].heading());
            let source = if matches!(cell, Cell::Inherited(..)) { ", inherited" } else { "" };
            WidgetInfo::labeled(WidgetType::Label, true, format!("{row}, {column}: {text}{source}"))
        });
    }

    fn headings_ui(
        &mut self,
        ui: &mut Ui,
        project: &Project,
        geometry: Geometry<'_>,
    ) -> Option<GridAction> {
        let (whole, window, in_view) = (ui.max_rect(), geometry.window, geometry.in_view());
        let top = whole.with_max_y(window.top());
        ui.painter().rect_filled(top, 0.0, palette(ui).surface);
        let mut action = None;
        let corner = top.with_max_x(window.left());
        if self.heading_ui(ui, corner, corner, None) {
            action = Some(GridAction::Sort(None));
        }
        for column in in_view.columns() {
            let rect = Rect::from_x_y_ranges(
                geometry.rect(Position { row: 0, column }).x_range(),
                top.y_range(),
            );
            let column = &self.view.columns[column];
            if self.heading_ui(ui, rect, top.with_min_x(window.left()), Some(column)) {
                action = Some(GridAction::Sort(Some(column.clone())));
            }
        }
        let side = whole.with_min_y(window.top()).with_max_x(window.left());
        let (painter, colors) = (ui.painter_at(side), palette(ui));
        painter.vline(side.right() - 0.5, side.y_range(), Stroke::new(1.0, colors.line));
        for at in in_view.rows() {
            let rect = Rect::from_x_y_ranges(
                side.x_range(),
                geometry.rect(Position { row: at, column: 0 }).y_range(),
            );
            let row = &self.view.rows[at];
            let title = row.title(project);
            let response =
                ui.interact(rect.intersect(side), ui.id().with(("row", at)), Sense::click());
            if response.hovered() || self.selection.rows().contains(&at) {
                painter.rect_filled(rect, 0.0, colors.surface);
            }
            let line =
                widgets::layout_line(&painter, &title, widgets::body_font(), NAME_WIDTH - 16.0);
            let color = if *row == Row::Defaults { colors.dim } else { colors.text };
            widgets::paint_line(
                &painter,
                rect.left_center() + vec2(theme::GAP, 0.0),
                Align2::LEFT_CENTER,
                line,
                color,
            );
            let parent =
                row.parent(project).map_or(String::new(), |it| format!(", a child of {it}"));
            let response = widgets::as_button(response, &format!("Row {title}"), false);
            if response
                .on_hover_text(format!("{}{parent}. Click to inspect it.", row.id()))
                .clicked()
            {
                let (anchor, cursor) =
                    (Position { row: at, ..geometry.last }, Position { row: at, column: 0 });
                self.selection = Selection { anchor, cursor };
                ui.memory_mut(|memory| memory.request_focus(grid_id()));
                action = Some(GridAction::Open(row.clone()));
            }
        }
        action
    }

    /// Returns whether it was clicked. With no column, it is the heading of the names.
    fn heading_ui(&self, ui: &Ui, rect: Rect, clip: Rect, column: Option<&Column>) -> bool {
        let (painter, colors) = (ui.painter_at(clip), palette(ui));
        let text = column.map_or("Name".to_owned(), Column::heading);
        let response =
            ui.interact(rect.intersect(clip), ui.id().with(("heading", column)), Sense::click());
        if response.hovered() {
            painter.rect_filled(rect, 0.0, colors.hover);
        }
        let sort = self.query.sort.as_ref().filter(|sort| sort.column.as_ref() == column);
        let room = rect.width() - 2.0 * PADDING - sort.map_or(0.0, |_| theme::ICON);
        let line = widgets::layout_line(&painter, &text, widgets::body_font(), room);
        let (at, anchor) = match column {
            Some(_) => (rect.right_center() - vec2(PADDING, 0.0), Align2::RIGHT_CENTER),
            None => (rect.left_center() + vec2(theme::GAP, 0.0), Align2::LEFT_CENTER),
        };
        let shown = widgets::paint_line(&painter, at, anchor, line, colors.text);
        if let Some(sort) = sort {
            let glyph = if sort.is_descending { glyphs::ARROW_DOWN } else { glyphs::ARROW_UP };
            let x = if column.is_some() { shown.left() - 9.0 } else { shown.right() + 9.0 };
            widgets::paint_glyph(&painter, egui::pos2(x, at.y), glyph, colors.accent.text);
        }
        widgets::paint_focus(ui, &response, 0.0);
        let name = format!("Sort by {text}");
        widgets::as_button(response, &name, sort.is_some()).on_hover_text(name).clicked()
    }
}
