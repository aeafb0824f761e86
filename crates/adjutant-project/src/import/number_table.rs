//! A table of kinds or of commands that comes back from a spreadsheet.

use std::collections::HashMap;

use adjutant_core::model::{Choice, Real, pluralize, suggest};

use super::csv_rows::{heading_candidates, rows_below};
use super::report::excerpt;
use super::{FileError, Report};
use crate::sheet::{
    Cell, CellEdit, Column, DecimalMark, NOT_A_NUMBER, NumberReader, Row, Sheet, Subject, unescape,
};
use crate::{Project, to_nfc};

/// In a cell, this takes away the row's own value.
const INHERIT: &str = "inherit";
/// Each suggestion compares a name with every other.
const MAX_SUGGESTIONS: usize = 20;

pub struct Headings {
    pub subject: Subject,
    line: usize,
    separator: u8,
    cells: Vec<String>,
    /// The position of the ids.
    ids: usize,
    /// The columns that the project has, each with its position.
    columns: Vec<(usize, Column)>,
}

impl Headings {
    /// Picks the row that names most columns, since a title may also say "kind".
    pub fn find(project: &Project, text: &str) -> Option<Self> {
        let known = Subject::ALL.iter().map(|&subject| (subject, known_columns(project, subject)));
        let known: Vec<_> = known.collect();
        let candidates = heading_candidates(text).filter_map(|(line, separator, cells)| {
            let (ids, (subject, known)) = cells.iter().enumerate().find_map(|(at, cell)| {
                Some((at, known.iter().find(|(it, _)| it.heading() == plain(cell))?))
            })?;
            let mut labels = Vec::from(Sheet::LABEL_HEADINGS);
            let columns = cells.iter().enumerate().filter_map(|(at, cell)| {
                let mut is_label = at == ids;
                // An attribute may be called "name" too, and then has the second such column.
                labels.retain(|&label| {
                    is_label |= label == plain(cell);
                    label != plain(cell)
                });
                Some((at, known.find(cell).filter(|_| !is_label)?.clone()))
            });
            let columns = columns.collect();
            Some(Self { subject: *subject, line, separator, ids, columns, cells })
        });
        candidates.min_by_key(|it| (usize::MAX - it.columns.len(), it.cells.len() < 2))
    }

    pub fn has_known_columns(&self) -> bool {
        !self.columns.is_empty()
    }

    /// Sets the project's cells to the file's, and reports what that changes.
    pub fn apply(
        &self,
        project: &mut Project,
        text: &str,
        report: &mut Report,
    ) -> Result<(), FileError> {
        self.check_columns(project, report)?;
        let (before, sheet) = (project.clone(), Sheet::of(project, self.subject));
        let rows = self.known_rows(project, &sheet, text, report)?;
        let cells = rows
            .iter()
            .flat_map(|(.., cells)| self.columns.iter().filter_map(|it| cells.get(it.0)));
        let reader = NumberReader::new(cells.map(String::as_str), self.separator == b',');
        let mut seen: HashMap<(&Row, usize), (usize, Option<Real>)> = HashMap::new();
        let mut edits = Vec::new();
        for (line, row, cells) in &rows {
            for (at, column) in &self.columns {
                let cell = cells.get(*at).map_or("", |it| unescape(it));
                let error = |why: String, fix: &str| {
                    let (cell, heading) = (excerpt(cell), excerpt(&column.heading()));
                    let message = format!("{cell}, the {heading} of \"{}\", {why}", row.id());
                    FileError::new(message, fix).at_line(*line)
                };
                let current = project.cell(row, column);
                let value = match cell {
                    "" | NOT_A_NUMBER => continue,
                    _ if cell.eq_ignore_ascii_case(INHERIT) => None,
                    _ => Some(
                        reader
                            .read(cell, current.number())
                            .map_err(|it| error(it.to_string(), it.fix()))?,
                    ),
                };
                let (first, earlier) = *seen.entry((row, *at)).or_insert((*line, value));
                if earlier != value {
                    return Err(error(
                        format!("differs from line {first}"),
                        "Keep one of the two rows",
                    ));
                }
                if let Cell::Other(_) = current {
                    let (id, heading) = (row.id(), excerpt(&column.heading()));
                    report.add_skipped(format!("Line {line}: the {heading} of \"{id}\" is not a plain number in the project, and stays as it is."));
                }
                edits.push(CellEdit { row: row.clone(), column: column.clone(), value });
            }
        }
        project.set_cells(edits);
        report_changes(&before, project, self.subject, report);
        Ok(())
    }

    fn check_columns(&self, project: &Project, report: &mut Report) -> Result<(), FileError> {
        let error =
            |message: String, fix: String| Err(FileError::new(message, fix).at_line(self.line));
        let mut seen: HashMap<&Column, usize> = HashMap::new();
        for (at, column) in &self.columns {
            if let Some(first) = seen.insert(column, *at) {
                let (heading, first, second) = (excerpt(&column.heading()), first + 1, at + 1);
                let message =
                    format!("columns {first} and {second} both have the heading {heading}");
                return error(message, "Remove or rename one of them".to_owned());
            }
        }
        let noun = if self.subject == Subject::Kinds { "attribute" } else { "cost or parameter" };
        if self.columns.is_empty() {
            let fix = "Export the table, and keep its headings".to_owned();
            return error(format!("no heading in this row names any {noun} of the project"), fix);
        }
        let known =
            Vec::from_iter(Sheet::of(project, self.subject).columns.iter().map(Column::heading));
        let unknown = self.cells.iter().enumerate().filter(|&(at, cell)| {
            let is_label = at == self.ids || Sheet::LABEL_HEADINGS.contains(&&*plain(cell));
            !is_label
                && !cell.is_empty()
                && self.columns.binary_search_by_key(&at, |it| it.0).is_err()
        });
        for (count, (at, cell)) in unknown.enumerate() {
            let hint = hint(count, cell, known.iter().map(String::as_str));
            report.add_skipped(format!(
                "Column {}: there is no {noun} {}{hint}",
                at + 1,
                excerpt(cell)
            ));
        }
        Ok(())
    }

    fn known_rows(
        &self,
        project: &Project,
        sheet: &Sheet,
        text: &str,
        report: &mut Report,
    ) -> Result<Vec<(usize, Row, Vec<String>)>, FileError> {
        let known = ByName::new(sheet.rows.iter().map(|row| (row.id().to_owned(), row.clone())));
        let names = self.cells.iter().position(|cell| plain(cell) == Sheet::LABEL_HEADINGS[0]);
        let (mut rows, mut unknown, mut renamed) = (Vec::new(), 0, 0);
        for (line, cells) in rows_below(text, self.line, self.separator)? {
            let id = cells.get(self.ids).map_or("", String::as_str);
            let error =
                |message: String, fix: &str| Err(FileError::new(message, fix).at_line(line));
            match known.find(id) {
                _ if cells == self.cells => {}
                None if plain(id) == self.subject.heading() => {
                    let message = "this row has other headings".to_owned();
                    return error(message, "Save each table as a file of its own");
                }
                None => {
                    let hint = hint(unknown, id, sheet.rows.iter().map(Row::id));
                    let noun = self.subject.heading();
                    report.add_skipped(format!(
                        "Line {line}: there is no {noun} {}{hint}",
                        excerpt(id)
                    ));
                    unknown += 1;
                }
                Some(_) if cells.len() > self.cells.len() => {
                    let (found, wanted) = (cells.len(), self.cells.len());
                    let message =
                        format!("this row has {found} cells, and the headings have {wanted}");
                    return error(
                        message,
                        "Put quotes around a cell that holds the separator, or give each column a heading",
                    );
                }
                Some(row) => {
                    let name = names.and_then(|at| cells.get(at)).filter(|it| !it.is_empty());
                    renamed +=
                        usize::from(name.is_some_and(|it| plain(it) != plain(&row.title(project))));
                    rows.push((line, row.clone(), cells));
                }
            }
        }
        if renamed > 0 {
            let rows = pluralize(renamed, "row");
            report.add_skipped(format!(
                "The names in {rows} differ from the project's. Only numbers come in."
            ));
        }
        if rows.is_empty() {
            let message =
                format!("no row has the id of a {} in this column", self.subject.heading());
            return Err(
                FileError::new(message, "Export the table, and keep its ids").at_line(self.line)
            );
        }
        Ok(rows)
    }
}

/// Finds things by their exact names, or else by names that differ only in case and spaces.
struct ByName<T> {
    exact: HashMap<String, T>,
    /// The exact name for each plain one, unless several share it.
    plain: HashMap<String, Option<String>>,
}

impl<T> ByName<T> {
    fn new(entries: impl Iterator<Item = (String, T)>) -> Self {
        let (exact, mut by_plain): (HashMap<String, T>, HashMap<_, _>) =
            (entries.collect(), HashMap::new());
        for name in exact.keys() {
            by_plain.entry(plain(name)).and_modify(|it| *it = None).or_insert(Some(name.clone()));
        }
        Self { exact, plain: by_plain }
    }

    fn find(&self, cell: &str) -> Option<&T> {
        self.exact
            .get(unescape(cell))
            .or_else(|| self.exact.get(self.plain.get(&plain(cell))?.as_ref()?))
    }
}

/// A command can get a price in any attribute, and not only in those that have a column so far.
fn known_columns(project: &Project, subject: Subject) -> ByName<Column> {
    let attributes = project.settings.attributes.keys().filter(|_| subject == Subject::Commands);
    let columns = attributes.cloned().map(Column::Cost).chain(Sheet::of(project, subject).columns);
    ByName::new(columns.map(|column| (column.heading(), column)))
}

fn plain(cell: &str) -> String {
    to_nfc(unescape(cell)).to_lowercase().replace(|it: char| it.is_whitespace() || it == '_', "")
}

fn hint<'a>(earlier: usize, typed: &str, known: impl Iterator<Item = &'a str>) -> String {
    let hint = (earlier < MAX_SUGGESTIONS && !typed.is_empty()).then(|| suggest(typed, known));
    hint.filter(|it| it.ends_with('?')).map_or(".".to_owned(), |it| format!("; {it}"))
}

fn report_changes(before: &Project, after: &Project, subject: Subject, report: &mut Report) {
    let (mut sheet, earlier) = (Sheet::of(after, subject), Sheet::of(before, subject));
    let gone: Vec<Column> =
        earlier.columns.into_iter().filter(|it| !sheet.columns.contains(it)).collect();
    sheet.columns.extend(gone);
    let show = |cell: Cell<'_>| match cell.number() {
        Some(number) if number.to_string().parse() == Ok(number.get()) => number.to_string(),
        number => number.map_or("none".to_owned(), |it| DecimalMark::Point.write(it)),
    };
    for (row, column) in
        sheet.rows.iter().flat_map(|row| sheet.columns.iter().map(move |it| (row, it)))
    {
        let (old, new) = (before.cell(row, column), after.cell(row, column));
        let change = match (old, new) {
            _ if old.number() != new.number() => {
                let source =
                    if matches!(new, Cell::Inherited(..)) { ", by inheritance" } else { "" };
                format!("{} → {}{source}", show(old), show(new))
            }
            (Cell::Inherited(..), Cell::Own(_)) => {
                format!("stays {}, and is no longer inherited", show(old))
            }
            (Cell::Own(_), Cell::Inherited(..)) => {
                format!("stays {}, and is now inherited", show(old))
            }
            _ => continue,
        };
        report.add_change(format!("{}: {} {change}", row.title(after), column.heading()));
    }
}
