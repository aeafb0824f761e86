//! Turns what is typed or pasted into edits of cells, and cells into text for the clipboard.

use adjutant_core::model::Real;
use adjutant_project::Project;
use adjutant_project::import::excerpt;
use adjutant_project::sheet::{
    Cell, CellEdit, DecimalMark, NOT_A_NUMBER, NumberError, NumberReader,
};

use super::TablePanel;
use super::selection::Position;

type Operation = fn(f64, f64) -> f64;

const OPERATIONS: [(&str, Operation); 6] = [
    ("*=", |a, b| a * b),
    ("*", |a, b| a * b),
    ("/=", |a, b| a / b),
    ("/", |a, b| a / b),
    ("+=", |a, b| a + b),
    ("-=", |a, b| a - b),
];

impl TablePanel {
    pub(super) fn cell<'a>(&self, project: &'a Project, at: Position) -> Cell<'a> {
        project.cell(&self.view.rows[at.row], &self.view.columns[at.column])
    }

    fn edit(&self, at: Position, value: Option<Real>) -> CellEdit {
        CellEdit {
            row: self.view.rows[at.row].clone(),
            column: self.view.columns[at.column].clone(),
            value,
        }
    }

    /// Returns the edits for all selected cells. With nothing typed, they inherit again.
    pub(super) fn typed_edits(
        &self,
        project: &Project,
        typed: &str,
    ) -> Result<Vec<CellEdit>, String> {
        let (typed, cells) = (typed.trim(), self.selection.cells());
        if typed.is_empty() {
            return Ok(cells.map(|at| self.edit(at, None)).collect());
        }
        let operation =
            OPERATIONS.iter().find_map(|&(sign, apply)| Some((typed.strip_prefix(sign)?, apply)));
        let text = operation.map_or(typed, |(operand, _)| operand);
        let number = NumberReader::new([text].into_iter(), true)
            .read(text, None)
            .map_err(|it| refusal(text, it))?;
        let Some((_, apply)) = operation else {
            return Ok(cells.map(|at| self.edit(at, Some(number))).collect());
        };
        let numbers = cells.filter_map(|at| Some((at, self.cell(project, at).number()?)));
        let edits = numbers.map(|(at, old)| {
            let new = Some(apply(old.get(), number.get())).filter(|new| new.is_finite());
            let new = new.ok_or_else(|| format!("{old} {typed} is not a finite number."))?;
            Ok(self.edit(at, Some(Real::tidy(new))))
        });
        edits.collect()
    }

    /// One cell fills the selection, and a block goes in from its top left. Empty cells change nothing.
    pub(super) fn pasted_edits(
        &mut self,
        project: &Project,
        text: &str,
    ) -> Result<Vec<CellEdit>, String> {
        let block: Vec<Vec<&str>> =
            text.lines().map(|line| line.split('\t').map(str::trim).collect()).collect();
        let reader = NumberReader::new(block.iter().flatten().copied(), false);
        let (top, left) = (*self.selection.rows().start(), *self.selection.columns().start());
        let mut placed: Vec<(Position, &str)> = match block.concat()[..] {
            [only] => self.selection.cells().map(|at| (at, only)).collect(),
            _ => (top..)
                .zip(&block)
                .flat_map(|(row, cells)| {
                    (left..).zip(cells).map(move |(column, &cell)| (Position { row, column }, cell))
                })
                .collect(),
        };
        placed.retain(|&(_, cell)| !cell.is_empty() && cell != NOT_A_NUMBER);
        let last = placed.iter().fold(Position { row: top, column: left }, |last, (at, _)| {
            Position { row: last.row.max(at.row), column: last.column.max(at.column) }
        });
        if last.row >= self.view.rows.len() || last.column >= self.view.columns.len() {
            return Err(
                "Nothing was pasted: the block reaches past the end of the table.".to_owned()
            );
        }
        let edits = placed.into_iter().map(|(at, cell)| {
            let number = reader.read(cell, self.cell(project, at).number());
            Ok(self.edit(
                at,
                Some(number.map_err(|it| format!("Nothing was pasted: {}", refusal(cell, it)))?),
            ))
        });
        let edits = edits.collect::<Result<Vec<CellEdit>, String>>()?;
        (self.selection.anchor, self.selection.cursor) =
            (last, Position { row: top, column: left });
        Ok(edits)
    }

    pub(super) fn copied_text(&self, project: &Project) -> String {
        let line = |row: usize| {
            let cells = self.selection.columns().map(|column| {
                match self.cell(project, Position { row, column }) {
                    Cell::Other(_) => NOT_A_NUMBER.to_owned(),
                    cell => {
                        cell.number().map(|it| DecimalMark::Point.write(it)).unwrap_or_default()
                    }
                }
            });
            Vec::from_iter(cells).join("\t")
        };
        Vec::from_iter(self.selection.rows().map(line)).join("\n")
    }
}

fn refusal(cell: &str, error: NumberError) -> String {
    format!("{} {error}. {}.", excerpt(cell), error.fix())
}
