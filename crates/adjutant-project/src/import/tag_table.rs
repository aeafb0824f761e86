//! Unreal's tag tables, as Unreal and spreadsheets save them in CSV.

use adjutant_core::model::TagDeclaration;

use super::csv_rows::{heading_candidates, rows_below};
use super::report::excerpt;
use super::tag_ini::Fields;
use super::tag_rows::{is_dotted, is_footer, is_formula_error, report_suspicious_tags};
use super::tags::TagFile;
use super::{FileError, Report};

/// The accepted headings, in lower case and without spaces, the likeliest first.
const TAG_HEADINGS: [&str; 5] = ["tag", "gameplaytag", "tagname", "gameplaytags", "tags"];
const COMMENT_HEADINGS: [&str; 4] = ["devcomment", "developercomment", "comment", "description"];

struct Headings {
    line: usize,
    separator: u8,
    cells: Vec<String>,
    /// The columns of each list of tags. There are several if lists stand side by side.
    lists: Vec<Columns>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Columns {
    tag: usize,
    comment: Option<usize>,
}

pub fn has_headings(text: &str) -> bool {
    Headings::find(text).is_some()
}

pub fn read(text: &str, report: &mut Report) -> Result<TagFile, FileError> {
    let headings = Headings::find(text).ok_or_else(|| {
        let fix = "A tag table has a row name, then the columns Tag and DevComment, separated by commas, semicolons or tabs. A table of numbers has the heading kind or command above its ids";
        FileError::new("no column has the heading Tag", fix)
    })?;
    let body = rows_below(text, headings.line, headings.separator)?;
    let (mut list, mut is_filled) = (TagFile::default(), vec![false; headings.cells.len()]);
    let may_lack_names = headings.can_detect_missing_names(&body);
    for (line, mut cells) in body {
        if headings.is_repeated(line, &cells)? {
            continue;
        }
        if cells.len() > headings.cells.len() {
            let (found, wanted) = (cells.len(), headings.cells.len());
            let message = format!(
                "this row has {found} cells, and the headings have {wanted}. {}",
                headings.describe()
            );
            let fix = "Put quotes around a comment that holds the separator, or give each column a heading";
            return Err(FileError::new(message, fix).at_line(line));
        }
        if may_lack_names && cells.len() < headings.cells.len() && is_dotted(&cells[0]) {
            report.note(format!(
                "Line {line}: the row {} seems to lack its name, so {} was taken as its tag.",
                headings.quote_row(&cells),
                excerpt(&cells[0])
            ));
            cells.insert(0, String::new());
        }
        let tags = headings.tags_in(line, &cells, report);
        for (column, (is_filled, cell)) in is_filled.iter_mut().zip(&cells).enumerate() {
            // The first column is the row's name, which means nothing unless it is another tag.
            let is_mere_name =
                column == 0 && (!is_dotted(cell) || tags.iter().any(|tag| tag.name.0 == *cell));
            *is_filled |= !tags.is_empty() && !cell.is_empty() && !is_mere_name;
        }
        list.tags.extend(tags.into_iter().map(|tag| (line, tag)));
    }
    report_suspicious_tags(&list.tags, report);
    if headings.lists.iter().all(|it| it.comment.is_none()) {
        report.note(format!(
            "No column has the heading DevComment, so no comments came in. {}.",
            headings.describe()
        ));
    }
    for it in &headings.lists {
        is_filled[it.tag] = false;
        if let Some(column) = it.comment {
            is_filled[column] = false;
        }
    }
    for (column, heading) in headings.cells.iter().enumerate().filter(|it| is_filled[it.0]) {
        report.add_skipped(format!("Column {}, {}.", column + 1, excerpt(heading)));
    }
    Ok(list)
}

/// Returns the tag in a cell, which holds either the name or `(TagName="A.B")`.
fn tag_name(cell: &str) -> String {
    let fields = Fields::parse(cell).ok();
    fields.as_ref().and_then(|fields| fields.get("TagName")).unwrap_or(cell).to_owned()
}

impl Headings {
    /// Picks the row that looks most like headings, since a title may also say "Tags".
    fn find(text: &str) -> Option<Self> {
        let candidates = heading_candidates(text).filter_map(|(line, separator, cells)| {
            Some(Self { line, separator, lists: Columns::find(&cells)?, cells })
        });
        candidates.min_by_key(|it| {
            let Columns { tag, comment } = it.lists[0];
            (comment.is_none(), !it.cells[tag].eq_ignore_ascii_case("tag"), it.cells.len() < 2)
        })
    }

    fn quote_row(&self, cells: &[String]) -> String {
        excerpt(&cells.join(&char::from(self.separator).to_string()))
    }

    fn describe(&self) -> String {
        format!("Line {}, {}, was taken as the headings", self.line, self.quote_row(&self.cells))
    }

    /// Whether a row repeats the headings. Fails if their order differs, as rows would be misread.
    fn is_repeated(&self, line: usize, cells: &[String]) -> Result<bool, FileError> {
        if normalize_headings(cells) == normalize_headings(&self.cells) {
            return Ok(true);
        }
        match Columns::find(cells).filter(|lists| lists[0].comment.is_some()) {
            Some(lists) if lists != self.lists => {
                let message =
                    format!("this row has headings in other columns. {}", self.describe());
                Err(FileError::new(message, "Save each table as a file of its own").at_line(line))
            }
            lists => Ok(lists.is_some()),
        }
    }

    /// Whether a first cell such as `A.B` must be a tag in a row that lacks its name. That holds if
    /// the first column is for names, and no row has both such a name and a tag.
    fn can_detect_missing_names(&self, body: &[(usize, Vec<String>)]) -> bool {
        let is_named_as_tag = |cells: &[String]| match cells {
            [name, tag, rest @ ..] => {
                is_dotted(name) && (name == tag || is_dotted(&tag_name(tag)) || !rest.is_empty())
            }
            _ => false,
        };
        self.lists == [Columns { tag: 1, comment: Some(2) }]
            && !body.iter().any(|(_, cells)| is_named_as_tag(cells))
    }

    /// Returns the tags of a row, and reports the cells that are not tags.
    fn tags_in(&self, line: usize, cells: &[String], report: &mut Report) -> Vec<TagDeclaration> {
        let cell = |column: usize| cells.get(column).map_or("", String::as_str);
        let comment = |it: &Columns| it.comment.map_or("", cell);
        let mut skip = |why: &str| {
            report.add_skipped(format!("Line {line}: the row {} {why}.", self.quote_row(cells)));
        };
        // One list may be longer than the one beside it.
        let lists = self.lists.iter().take_while(|it| it.tag <= cells.len());
        let filled: Vec<&Columns> =
            lists.filter(|&it| !cell(it.tag).is_empty() || !comment(it).is_empty()).collect();
        if filled.is_empty() {
            skip("has no tag");
        }
        let mut tags = Vec::new();
        for it in filled {
            let (name, mut description) = (tag_name(cell(it.tag)), comment(it));
            if is_formula_error(&name) {
                skip("has a formula's error for a tag");
            } else if !name.contains(char::is_alphabetic) || name == "None" {
                skip("has no tag");
            } else if is_footer(cells, it.tag) {
                skip("is a row of totals");
            } else {
                if is_formula_error(description) {
                    skip("has a formula's error for a comment, so only its tag came in");
                    description = "";
                }
                let description = description.to_owned();
                tags.push(TagDeclaration { name: name.as_str().into(), description });
            }
        }
        tags
    }
}

impl Columns {
    /// Returns the columns of each list, if these cells are headings.
    fn find(cells: &[String]) -> Option<Vec<Self>> {
        let cells = normalize_headings(cells);
        let headed = |names: &[&str]| -> Option<Vec<usize>> {
            let name = names.iter().find(|&&name| cells.iter().any(|cell| cell == name))?;
            Some((0..cells.len()).filter(|&column| cells[column] == *name).collect())
        };
        let mut tags = headed(&TAG_HEADINGS)?;
        let comments = headed(&COMMENT_HEADINGS).unwrap_or_default();
        // If the first two headings are equal, the first column is the row's name.
        if tags.starts_with(&[0, 1]) {
            tags.remove(0);
        }
        let list = |(index, &tag): (usize, &usize)| {
            let comment = if tags.len() == 1 {
                comments.last()
            } else if tags.len() == comments.len() {
                comments.get(index)
            } else {
                let following = comments.get(comments.partition_point(|&it| it < tag));
                following.filter(|&it| tags.get(index + 1).is_none_or(|next| it < next))
            };
            Self { tag, comment: comment.copied() }
        };
        Some(tags.iter().enumerate().map(list).collect())
    }
}

fn normalize_headings(cells: &[String]) -> Vec<String> {
    cells.iter().map(|it| it.to_lowercase().replace([' ', '\u{a0}', '_', '-'], "")).collect()
}
