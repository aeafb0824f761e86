//! Telling tags apart from the titles, totals and errors that a spreadsheet puts in their column.

use std::collections::HashSet;

use adjutant_core::model::{Tag, TagDeclaration};

use super::Report;
use super::report::quoted;

/// The labels of a totals row, in lower case.
const FOOTERS: [&str; 10] = [
    "total",
    "totals",
    "subtotal",
    "grand total",
    "sum",
    "count",
    "summe",
    "totale",
    "合计",
    "总计",
];
/// `#N/A` in several languages. Every other error ends in `!` or `?`.
const NOT_AVAILABLE: [&str; 4] = ["#N/A", "#NV", "#N/D", "#N/B"];

fn is_plain(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c))
}

/// Whether it has the form `A.B`, which a title, a row's name or a comment seldom has.
pub fn is_dotted(cell: &str) -> bool {
    cell.contains('.')
        && is_plain(cell)
        && cell.contains(char::is_alphabetic)
        && cell.split('.').all(|part| !part.is_empty())
}

/// Whether a cell shows a failed formula, such as `#REF!`.
pub fn is_formula_error(cell: &str) -> bool {
    cell.starts_with('#') && cell.ends_with(['!', '?']) && !cell.contains(' ')
        || NOT_AVAILABLE.contains(&cell)
}

/// Whether `column` has a word such as "Total", with nothing before it and only numbers after it.
pub fn is_footer(cells: &[String], column: usize) -> bool {
    let Some((before, [word, after @ ..])) = cells.split_at_checked(column) else { return false };
    FOOTERS.contains(&word.trim_end_matches(':').to_lowercase().as_str())
        && before.iter().all(String::is_empty)
        && !after.is_empty()
        && !after.iter().any(|cell| cell.contains(char::is_alphabetic))
}

/// Reports the tags that may be titles or typos. They are still imported, as they may be intended.
pub fn report_suspicious_tags(tags: &[(usize, TagDeclaration)], report: &mut Report) {
    let names =
        || tags.iter().map(|(_, tag)| &tag.name).filter(|name| name.syntax_error().is_none());
    let root = |name: &Tag| name.0.split_once('.').map(|(root, _)| root.to_lowercase());
    let roots: HashSet<String> = names().filter_map(root).collect();
    let stands_alone = |name: &Tag| {
        !roots.is_empty() && !name.0.contains('.') && !roots.contains(&name.case_folded())
    };
    let odd: Vec<&str> = names()
        .filter(|&name| stands_alone(name) || !is_plain(&name.0))
        .map(|name| name.0.as_str())
        .collect();
    if !odd.is_empty() {
        report.note(format!(
            "Check that these are meant as tags, since each has no parent or children, or holds a space or a symbol: {}.",
            quoted(&odd)
        ));
    }
}
