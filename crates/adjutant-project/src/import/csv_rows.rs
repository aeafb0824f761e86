//! The rows of a CSV file, as spreadsheets save them.

use super::FileError;

const SEPARATORS: [u8; 4] = *b",;\t|";
const MAX_TITLE_ROWS: usize = 100;
/// A spreadsheet that pads the row to its last column stays well within this.
const MAX_HEADING_ROW_BYTES: usize = 64 << 10;

/// Returns each way to read each of the first lines as headings: its number, a separator, and the
/// cells that this gives.
pub fn heading_candidates(text: &str) -> impl Iterator<Item = (usize, u8, Vec<String>)> {
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let lines = lines.take(MAX_TITLE_ROWS).filter(|(_, line)| line.len() <= MAX_HEADING_ROW_BYTES);
    lines.flat_map(|(number, line)| {
        SEPARATORS.into_iter().filter_map(move |separator| {
            let strict = with_strict_quotes(line, separator, number).ok()?;
            let (_, cells) = rows(&strict, separator).next()?;
            Some((number, separator, cells))
        })
    })
}

/// Returns the line number and the cells of each row under a line, except for empty rows.
pub fn rows_below(
    text: &str,
    line: usize,
    separator: u8,
) -> Result<Vec<(usize, Vec<String>)>, FileError> {
    let above: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let body = with_strict_quotes(&text[above..], separator, line + 1)?;
    let filled = rows(&body, separator).filter(|(_, cells)| !cells.is_empty());
    Ok(filled.map(|(below, cells)| (line + below, cells)).collect())
}

/// Returns each row's line number and trimmed cells, without trailing empty cells.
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
        let cells = record.iter().take(filled.min(MAX_HEADING_ROW_BYTES + 2));
        let cells = cells.map(|cell| cell.trim().to_owned()).collect();
        (line as usize + empty, cells)
    })
}

/// `csv` forgives a quote that is never closed, and so takes the rows after it for one cell. It
/// also takes a quote after a space for text. This refuses the first, and drops such spaces.
fn with_strict_quotes(text: &str, separator: u8, mut line: usize) -> Result<String, FileError> {
    let (ends, mut strict, mut rest) = ([char::from(separator), '\n'], String::new(), text);
    let is_space = |c: char| c.is_whitespace() && !ends.contains(&c);
    while !rest.is_empty() {
        rest = rest.trim_start_matches(is_space);
        let error = |message: &str, fix: &str| FileError::new(message, fix).at_line(line);
        let mut quoted = 0;
        // A doubled quote reads as one part that ends and another that begins.
        while rest[quoted..].starts_with('"') {
            let unclosed = || error("a quote is never closed", "Close it, or remove it");
            quoted += 2 + rest[quoted + 1..].find('"').ok_or_else(unclosed)?;
        }
        let end = rest[quoted..].find(ends).map_or(rest.len(), |end| quoted + end + 1);
        if quoted > 0 && !rest[quoted..end].trim_end_matches(ends).trim().is_empty() {
            let message = "a quote is not closed at the end of its cell";
            return Err(error(message, "Close it, and write a quote within a cell twice"));
        }
        line += rest[..end].matches('\n').count();
        strict.push_str(&rest[..end]);
        rest = &rest[end..];
    }
    Ok(strict)
}
