//! The columns of the table of weights, and how they share its width.

use std::sync::Arc;

use adjutant_core::colony::Weight;
use adjutant_core::model::{Real, id_to_title};
use adjutant_core::runtime::{Pack, TaskTypeIndex};
use egui::{Align2, Color32, Rangef, Rect, Ui};

use crate::editor::{theme, widgets};

pub const MARGIN: f32 = 12.0;
pub const BAR_WIDTH: f32 = 64.0;
/// Enough for an icon and three words.
const NAME_WIDTH: f32 = 156.0;
const STACKED_LINE_HEIGHT: f32 = 19.0;

/// The horizontal positions of the cells, relative to the left edge of a row.
pub struct ColumnLayout {
    pub width: f32,
    pub numbers_left: f32,
    pub columns: Vec<(Column, Rangef)>,
    pub has_bar: bool,
    /// Whether each row has two lines: its name and weight, and its factors below them.
    pub is_stacked: bool,
}

#[derive(Clone, PartialEq)]
pub enum Column {
    Type,
    Object,
    Preference,
    Factor(Arc<str>),
    Aging,
    Path,
    Position,
    Total,
}

impl Column {
    pub fn heading(&self) -> (String, &'static str) {
        let (heading, help) = match self {
            Self::Type => ("Type", "The task type's weight. Drag one to edit the project."),
            Self::Object => ("Object", "The weight that the player set. Drag one to change it."),
            Self::Preference => ("Pref.", "The worker's preference. Drag one to change it."),
            Self::Factor(name) => {
                return (id_to_title(name), "One of the task type's own factors.");
            }
            Self::Aging => ("Aging", "A factor that rises the longer the task waits."),
            Self::Path => ("Path", "The length of the real path, in tiles."),
            Self::Position => ("Position", "1 / (1 + path / half-weight distance)"),
            Self::Total => {
                ("Weight", "type × object × preference × position, and any further factors")
            }
        };
        (heading.to_owned(), help)
    }

    pub fn value(&self, weight: &Weight) -> Option<f64> {
        Some(match self {
            Self::Type => weight.task_type,
            Self::Object => weight.object,
            Self::Preference => weight.preference,
            Self::Factor(name) => weight.factors.iter().find(|(own, _)| own == name)?.1,
            Self::Aging => weight.aging?,
            Self::Path => weight.distance,
            Self::Position => weight.position,
            Self::Total => weight.total,
        })
    }

    pub fn text(&self, value: f64) -> String {
        match self {
            Self::Path | Self::Total if value < 1e4 => format!("{value:.1}"),
            Self::Position | Self::Aging if value < 1e2 => format!("{value:.2}"),
            _ => Real::hundredths(value).to_string(),
        }
    }
}

impl ColumnLayout {
    /// Every type's factors have a column, so that none comes and goes as the colony plays, unless
    /// `only` one type is shown. As the room shrinks, the bar goes, then the path, which is no
    /// factor, and then the rows stack.
    pub fn new(ui: &Ui, pack: &Pack, only: Option<TaskTypeIndex>) -> Self {
        let types = pack.task_types.iter();
        let types: Vec<_> = types.filter(|&(it, ..)| only.is_none_or(|only| only == it)).collect();
        let mut columns = vec![Column::Type, Column::Object, Column::Preference];
        for (name, _) in types.iter().flat_map(|(_, _, def)| &def.factors) {
            let column = Column::Factor(name.clone());
            columns.extend((!columns.contains(&column)).then_some(column));
        }
        columns.extend(types.iter().any(|(_, _, def)| def.aging > 0.0).then_some(Column::Aging));
        columns.extend([Column::Path, Column::Position, Column::Total]);

        let width_of = |column: &Column| {
            let (text, _) = column.heading();
            let heading = widgets::layout_line(ui.painter(), &text, widgets::small_font(), 72.0);
            (heading.size().x + theme::GAP).max(if *column == Column::Total { 48.0 } else { 36.0 })
        };
        let spare_beside = |columns: &[Column]| {
            ui.available_width() - columns.iter().map(width_of).sum::<f32>() - MARGIN
        };
        if spare_beside(&columns) < NAME_WIDTH {
            columns.retain(|column| *column != Column::Path);
        }
        let spare = spare_beside(&columns);
        let has_bar = spare > NAME_WIDTH + BAR_WIDTH;
        let numbers_left = if has_bar { spare - BAR_WIDTH } else { spare.max(0.0) };
        let mut right = numbers_left;
        let columns = columns.into_iter().map(|column| {
            let left = right;
            right += width_of(&column);
            (column, (left..=right).into())
        });
        let columns = columns.collect();
        let width = ui.available_width().max(right + MARGIN);
        Self { width, numbers_left, columns, has_bar, is_stacked: spare < NAME_WIDTH }
    }

    pub fn row_height(&self) -> f32 {
        if self.is_stacked { 2.0 * STACKED_LINE_HEIGHT + 4.0 } else { theme::ROW }
    }

    /// The part of a row for its icon and name.
    pub fn name_cell(&self, row: Rect) -> Rect {
        let weight = self.columns.last().filter(|_| self.is_stacked);
        let right = weight.map_or(self.numbers_left, |(_, span)| span.min);
        self.lines(row)[0].with_max_x(row.left() + right)
    }

    /// Paints a reason in place of a row's numbers.
    pub fn paint_reason(&self, ui: &Ui, row: Rect, why: &str, color: Color32) {
        let left = if self.is_stacked { MARGIN + 22.0 } else { self.numbers_left + theme::GAP };
        let cell = cell_of(self.lines(row)[1], (left..=row.width() - MARGIN).into());
        let shown = widgets::layout_line(ui.painter(), why, widgets::body_font(), cell.width());
        widgets::paint_line(ui.painter(), cell.left_center(), Align2::LEFT_CENTER, shown, color);
    }

    pub fn number_cells(&self, row: Rect) -> impl Iterator<Item = (&Column, Rect)> {
        let [upper, lower] = self.lines(row);
        self.columns.iter().map(move |(column, span)| {
            (column, cell_of(if *column == Column::Total { upper } else { lower }, *span))
        })
    }

    fn lines(&self, row: Rect) -> [Rect; 2] {
        let halves = row.shrink2(egui::vec2(0.0, 2.0)).split_top_bottom_at_fraction(0.5);
        if self.is_stacked { halves.into() } else { [row; 2] }
    }
}

pub fn cell_of(row: Rect, span: Rangef) -> Rect {
    Rect::from_x_y_ranges(row.left() + span.min..=row.left() + span.max, row.y_range())
}
