//! The rows and columns that the table shows, filtered and sorted.

use std::collections::HashSet;

use adjutant_project::Project;
use adjutant_project::sheet::{Column, Row, Sheet, Subject};

use super::selection::Position;
use crate::editor::document::{Document, Revision};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    pub subject: Subject,
    pub rows: String,
    pub columns: String,
    pub sort: Option<Sort>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sort {
    /// `None` sorts by name.
    pub column: Option<Column>,
    pub is_descending: bool,
}

impl Query {
    /// Goes from ascending to descending to unsorted.
    pub fn toggle_sort(&mut self, column: Option<Column>) {
        self.sort = match self.sort.take().filter(|sort| sort.column == column) {
            None => Some(Sort { column, is_descending: false }),
            Some(sort) => (!sort.is_descending).then_some(Sort { column, is_descending: true }),
        };
    }

    pub fn empty_hint(&self) -> &'static str {
        match self.subject {
            _ if !(self.rows.is_empty() && self.columns.is_empty()) => {
                "Nothing matches the filters."
            }
            Subject::Kinds => "The project has no attributes. Add some in Project settings.",
            Subject::Commands => "No command has a cost or a numeric parameter yet.",
        }
    }
}

#[derive(Default)]
pub struct TableView {
    pub rows: Vec<Row>,
    pub columns: Vec<Column>,
    built_for: Option<(Revision, Query)>,
}

impl TableView {
    /// Returns whether cells have moved. An edit does not sort again, or its row would jump away.
    pub fn update(&mut self, document: &Document, query: &Query) -> bool {
        let earlier = self.built_for.replace((document.revision(), query.clone()));
        if earlier == self.built_for {
            return false;
        }
        let project = document.project();
        let Sheet { mut rows, mut columns, .. } = Sheet::of(project, query.subject);
        columns.retain(|column| matches(&query.columns, || column.heading()));
        rows.retain(|row| {
            matches(&query.rows, || {
                format!("{} {} {}", row.title(project), row.id(), row.parent(project).unwrap_or(""))
            })
        });
        let is_same = earlier.is_some_and(|(_, earlier)| earlier == *query)
            && columns == self.columns
            && rows.iter().collect::<HashSet<_>>() == self.rows.iter().collect();
        if !is_same {
            query.sort.iter().for_each(|sort| sort.apply(project, &mut rows));
            (self.rows, self.columns) = (rows, columns);
        }
        !is_same
    }

    /// Returns the position of the last cell, if there are any.
    pub fn last_cell(&self) -> Option<Position> {
        Some(Position {
            row: self.rows.len().checked_sub(1)?,
            column: self.columns.len().checked_sub(1)?,
        })
    }
}

impl Sort {
    /// The defaults stay on top, and rows with no number go to the end.
    fn apply(&self, project: &Project, rows: &mut [Row]) {
        let fixed = usize::from(rows.first() == Some(&Row::Defaults));
        let rows = &mut rows[fixed..];
        let Some(column) = &self.column else {
            rows.sort_by_cached_key(|row| row.title(project).to_lowercase());
            return if self.is_descending {
                rows.reverse()
            };
        };
        let sign = if self.is_descending { -1.0 } else { 1.0 };
        let key = |row: &Row| {
            project.cell(row, column).number().map_or(f64::INFINITY, |it| sign * it.get())
        };
        rows.sort_by(|a, b| key(a).total_cmp(&key(b)));
    }
}

/// Commas separate alternatives, as in "health, damage".
fn matches(filter: &str, text: impl FnOnce() -> String) -> bool {
    let mut wanted = filter.split(',').map(str::trim).filter(|it| !it.is_empty()).peekable();
    wanted.peek().is_none() || {
        let text = text().to_lowercase();
        wanted.any(|it| text.contains(&it.to_lowercase()))
    }
}
