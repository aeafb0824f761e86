//! Unreal's tag tables, as Unreal and spreadsheets save them in CSV.

use super::report::excerpt;
use super::tag_ini::Fields;
use super::tags::TagList;
use super::{Flaw, Report};
use crate::model::TagDeclaration;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The headings may have this many rows of titles above them.
const TITLE_ROWS: usize = 100;
/// In bytes. A spreadsheet that pads the row to its last column stays well within it.
const LONGEST_HEADINGS: usize = 64 << 10;
/// In lower case and without spaces, the likeliest first.
const TAG_HEADINGS: [&str; 4] = ["tag", "gameplaytag", "tagname", "tags"];
const COMMENT_HEADINGS: [&str; 4] = ["devcomment", "developercomment", "comment", "description"];

struct Headings {
    line: usize,
    separator: u8,
    cells: Vec<String>,
    tag: usize,
    comment: Option<usize>,
}

pub fn has_headings(text: &str) -> bool {
    Headings::find(text).is_some()
}

pub fn read(text: &str, report: &mut Report) -> Result<TagList, Flaw> {
    let headings = Headings::find(text).ok_or_else(|| {
        let fix = "A tag table has a row name, then the columns Tag and DevComment, parted by commas, semicolons or tabs";
        Flaw::new("no column has the heading Tag", fix)
    })?;
    let above: usize = text.split_inclusive('\n').take(headings.line).map(str::len).sum();
    let body = with_strict_quotes(&text[above..], headings.separator, headings.line + 1)?;
    let (mut list, mut is_filled) = (TagList::default(), vec![false; headings.cells.len()]);
    for (line, cells) in rows(&body, headings.separator) {
        let line = headings.line + line;
        let cell = |column: usize| cells.get(column).map_or("", String::as_str);
        let whole = || excerpt(&cells.join(&char::from(headings.separator).to_string()));
        if cells.is_empty() || cells == headings.cells {
            continue;
        }
        if cells.len() > headings.cells.len() {
            let (found, wanted) = (cells.len(), headings.cells.len());
            let message = format!("this row has {found} cells, and the headings have {wanted}");
            let fix = "Put quotes around a comment that holds the separator, or give each column a heading";
            return Err(Flaw::new(message, fix).at(line));
        }
        let name = tag_name(cell(headings.tag));
        // A spreadsheet may end with a row of totals.
        if !name.contains(char::is_alphabetic) || name == "None" {
            report.leave_out(format!("Line {line}: the row {} has no tag.", whole()));
            continue;
        }
        is_filled.iter_mut().zip(&cells).for_each(|(is_filled, it)| *is_filled |= !it.is_empty());
        let description = headings.comment.map_or("", cell).to_owned();
        list.tags.push((line, TagDeclaration { name: name.as_str().into(), description }));
    }
    if headings.comment.is_none() {
        report.remark("No column has the heading DevComment, so no comments came in.".to_owned());
    }
    // The first column is the row's name, which means nothing outside the table.
    for (column, heading) in headings.cells.iter().enumerate().skip(1) {
        if is_filled[column] && column != headings.tag && Some(column) != headings.comment {
            report.leave_out(format!("Column {}, {}.", column + 1, excerpt(heading)));
        }
    }
    Ok(list)
}

/// A cell holds the name, or `(TagName="A.B")` where the column's type is a tag.
fn tag_name(cell: &str) -> String {
    let fields = Fields::parse(cell).ok();
    fields.as_ref().and_then(|fields| fields.get("TagName")).unwrap_or(cell).to_owned()
}

impl Headings {
    /// A title may say "Tags" too, so the row that is the most like headings is taken.
    fn find(text: &str) -> Option<Self> {
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        let lines = lines.take(TITLE_ROWS).filter(|(_, line)| line.len() <= LONGEST_HEADINGS);
        let candidates = lines.flat_map(|(number, line)| {
            SEPARATORS.into_iter().filter_map(move |separator| Self::read(number, line, separator))
        });
        candidates.min_by_key(|it| {
            (
                it.comment.is_none(),
                !it.cells[it.tag].eq_ignore_ascii_case("tag"),
                it.cells.len() < 2,
            )
        })
    }

    fn read(line: usize, text: &str, separator: u8) -> Option<Self> {
        let (_, cells) =
            rows(&with_strict_quotes(text, separator, line).ok()?, separator).next()?;
        let plain: Vec<String> = cells
            .iter()
            .map(|cell| cell.to_lowercase().replace([' ', '\u{a0}', '_', '-'], ""))
            .collect();
        // Of two alike, the first is the row's name.
        let column = |names: [&str; 4]| {
            names.into_iter().find_map(|name| plain.iter().rposition(|cell| cell == name))
        };
        let (tag, comment) = (column(TAG_HEADINGS)?, column(COMMENT_HEADINGS));
        Some(Self { line, separator, cells, tag, comment })
    }
}

/// Each row's line and its trimmed cells, without the empty ones at its end.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = (usize, Vec<String>)> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    // Text in memory, in rows of any length, gives no error.
    builder.from_reader(text.as_bytes()).into_records().flatten().map(|record| {
        let (line, byte) = record.position().map_or((1, 0), |it| (it.line(), it.byte()));
        // The reader counts the empty lines before a row as its own.
        let empty = text.as_bytes()[byte as usize..].iter().take_while(|&&it| it == b'\n').count();
        let filled = record.iter().rev().skip_while(|cell| cell.trim().is_empty()).count();
        // Past this, a row has more cells than any headings, which is all that matters.
        let cells = record.iter().take(filled.min(LONGEST_HEADINGS + 2));
        let cells = cells.map(|cell| cell.trim().to_owned()).collect();
        (line as usize + empty, cells)
    })
}

/// `csv` forgives a quote that is never closed, and so takes the rows after it for one cell. It
/// also takes a quote after a space for text. This refuses the first, and drops such spaces.
fn with_strict_quotes(text: &str, separator: u8, mut line: usize) -> Result<String, Flaw> {
    let (ends, mut strict, mut rest) = ([char::from(separator), '\n'], String::new(), text);
    let is_space = |c: char| c.is_whitespace() && !ends.contains(&c);
    while !rest.is_empty() {
        rest = rest.trim_start_matches(is_space);
        let mut quoted = 0;
        // A doubled quote reads as one part that ends and another that begins.
        while rest[quoted..].starts_with('"') {
            let unclosed =
                || Flaw::new("a quote is never closed", "Close it, or remove it").at(line);
            quoted += 2 + rest[quoted + 1..].find('"').ok_or_else(unclosed)?;
        }
        let end = rest[quoted..].find(ends).map_or(rest.len(), |end| quoted + end + 1);
        if quoted > 0 && !rest[quoted..end].trim_end_matches(ends).trim().is_empty() {
            let message = "a quote is not closed at the end of its cell";
            return Err(
                Flaw::new(message, "Close it, and write a quote within a cell twice").at(line)
            );
        }
        line += rest[..end].matches('\n').count();
        strict.push_str(&rest[..end]);
        rest = &rest[end..];
    }
    Ok(strict)
}
