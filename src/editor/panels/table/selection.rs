//! The rectangle of selected cells.

use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position {
    pub row: usize,
    pub column: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// The corner at which it began.
    pub anchor: Position,
    /// The corner that moves, and that shows what is typed.
    pub cursor: Position,
}

impl Selection {
    pub fn rows(self) -> RangeInclusive<usize> {
        self.anchor.row.min(self.cursor.row)..=self.anchor.row.max(self.cursor.row)
    }

    pub fn columns(self) -> RangeInclusive<usize> {
        self.anchor.column.min(self.cursor.column)..=self.anchor.column.max(self.cursor.column)
    }

    pub fn contains(self, at: Position) -> bool {
        self.rows().contains(&at.row) && self.columns().contains(&at.column)
    }

    pub fn cells(self) -> impl Iterator<Item = Position> {
        self.rows().flat_map(move |row| self.columns().map(move |column| Position { row, column }))
    }

    pub fn go_to(&mut self, cursor: Position, extends: bool) {
        *self = Self { anchor: if extends { self.anchor } else { cursor }, cursor };
    }

    /// Moves the cursor by rows and columns, as far as `last`.
    pub fn step(&mut self, [rows, columns]: [isize; 2], last: Position, extends: bool) {
        let row = self.cursor.row.saturating_add_signed(rows).min(last.row);
        let column = self.cursor.column.saturating_add_signed(columns).min(last.column);
        self.go_to(Position { row, column }, extends);
    }
}
