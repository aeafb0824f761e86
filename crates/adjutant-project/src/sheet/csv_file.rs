//! Writes a table as a CSV file that a spreadsheet opens as it is meant.

use super::{Cell, DecimalMark, Sheet};
use crate::Project;

/// Stands for a cell that holds a formula. Read back, it changes nothing.
pub const NOT_A_NUMBER: &str = "(formula)";

impl Sheet {
    /// The headings of the columns that only describe a row.
    pub const LABEL_HEADINGS: [&str; 2] = ["name", "parent"];

    /// With a decimal comma, semicolons separate the cells.
    pub fn to_csv(&self, project: &Project, mark: DecimalMark) -> Vec<u8> {
        let labels = [self.subject.heading()].into_iter().chain(Self::LABEL_HEADINGS);
        let columns = self.columns.iter().map(|column| as_text(&column.heading()));
        let mut lines: Vec<Vec<String>> = vec![labels.map(str::to_owned).chain(columns).collect()];
        for row in &self.rows {
            let labels =
                [row.id(), &row.title(project), row.parent(project).unwrap_or("")].map(as_text);
            let cells = self.columns.iter().map(|column| match project.cell(row, column) {
                Cell::Other(_) => NOT_A_NUMBER.to_owned(),
                cell => cell.number().map(|number| mark.write(number)).unwrap_or_default(),
            });
            lines.push(labels.into_iter().chain(cells).collect());
        }
        let separator = if mark == DecimalMark::Point { b',' } else { b';' };
        // Without the byte-order mark, Excel takes the text for its system's old encoding.
        let mut writer = csv::WriterBuilder::new()
            .delimiter(separator)
            .from_writer("\u{feff}".as_bytes().to_vec());
        let written = lines.iter().try_for_each(|line| writer.write_record(line));
        written.ok().and_then(|()| writer.into_inner().ok()).expect("rows have equal lengths")
    }
}

/// Escapes a designer's text so that no spreadsheet takes it for a formula.
pub fn escape_formula(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}

/// Also escapes what a spreadsheet would turn into a number, a date or a truth value, such as 007
/// or may-1, since the text must come back as it went out.
fn as_text(text: &str) -> String {
    const MONTHS: [&str; 12] =
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let lower = text.to_lowercase();
    let is_converted = lower.starts_with(|it: char| it.is_ascii_digit() || it == '\'')
        || matches!(&*lower, "true" | "false")
        || (MONTHS.iter().any(|it| lower.starts_with(it))
            && lower.ends_with(|it: char| it.is_ascii_digit()));
    if is_converted { format!("'{text}") } else { escape_formula(text) }
}

pub fn unescape(cell: &str) -> &str {
    cell.strip_prefix('\'').unwrap_or(cell)
}
