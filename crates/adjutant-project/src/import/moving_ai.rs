//! The `.map` files of the Moving AI pathfinding benchmarks.

use std::collections::BTreeSet;

use adjutant_core::model::{GROUND, WALL, pluralize};

use super::report::{excerpt, quoted};
use super::{FileError, Report, maps};

const OPEN_TILES: &str = ".GS";
/// Out of bounds, trees and water.
const BLOCKED_TILES: &str = "@OTW";
const HEADER_HELP: &str =
    "A Moving AI map starts with the lines `type octile`, `height H`, `width W` and `map`";

pub fn read(text: &str, report: &mut Report) -> Result<Vec<String>, FileError> {
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let (width, height) = read_header(&mut lines, report)?;
    let (mut rows, mut unknown) = (Vec::new(), BTreeSet::new());
    for (number, line) in lines {
        let row_error = |message: String, fix: &str| FileError::new(message, fix).at_line(number);
        if rows.len() == height {
            let message = format!("there are more rows than the height of {height}");
            return Err(row_error(message, "Correct the height, or remove the rows"));
        }
        let line = line.trim();
        let length = line.chars().count();
        if length != width {
            let message =
                format!("this row has {}, and the width is {width}", pluralize(length, "tile"));
            return Err(row_error(message, "Make every row as long as the width"));
        }
        let is_open = |tile: char| OPEN_TILES.contains(tile);
        unknown.extend(line.chars().filter(|&it| !is_open(it) && !BLOCKED_TILES.contains(it)));
        rows.push(line.chars().map(|it| if is_open(it) { GROUND } else { WALL }).collect());
    }
    if rows.len() < height {
        let message =
            format!("it has {}, and its height is {height}", pluralize(rows.len(), "row"));
        return Err(FileError::new(message, "The file may have been cut short; get a whole copy"));
    }
    if !unknown.is_empty() {
        let unknown: Vec<String> = unknown.into_iter().map(String::from).collect();
        report.note(format!("Unknown tiles became walls: {}.", quoted(&unknown)));
    }
    Ok(rows)
}

/// Reads up to the line `map`, and returns the width and the height.
fn read_header<'a>(
    lines: &mut impl Iterator<Item = (usize, &'a str)>,
    report: &mut Report,
) -> Result<(usize, usize), FileError> {
    let (mut width, mut height) = (None, None);
    for (number, line) in lines {
        let header_error = |message: String| FileError::new(message, HEADER_HELP).at_line(number);
        let (key, value) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        let (key, value) = (key.to_lowercase(), value.trim());
        let side = match (key.as_str(), width, height) {
            ("type", ..) => {
                if !value.eq_ignore_ascii_case("octile") {
                    report.note(format!("The type {} was read as octile.", excerpt(value)));
                }
                continue;
            }
            ("map", Some(width), Some(height)) if value.is_empty() => {
                return maps::checked_size(width, height);
            }
            ("map", None, _) => return Err(header_error("the width is missing".to_owned())),
            ("map", _, None) => return Err(header_error("the height is missing".to_owned())),
            ("width", None, _) => &mut width,
            ("height", _, None) => &mut height,
            ("width" | "height", ..) => {
                return Err(header_error(format!("the {key} is given twice")));
            }
            _ => return Err(header_error(format!("{} is not a header line", excerpt(line)))),
        };
        let bad =
            |_| header_error(format!("the {key} {} is not a number of tiles", excerpt(value)));
        *side = Some(value.parse::<u128>().map_err(bad)?);
    }
    Err(FileError::new("the file ends before the line `map`", HEADER_HELP))
}
