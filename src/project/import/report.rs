//! The summary of an import.

use crate::model::{AssetRef, Choice};

/// Nobody reads more, and a damaged file can have a million.
const MOST_LINES: usize = 200;
const MOST_NAMES: usize = 30;

/// What came in and what did not, in sentences.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The classes of a Tiled map's objects that name no actor kind, each with how many have it.
    pub unknown_classes: Vec<(String, usize)>,
    came_in: Lines,
    left_out: Lines,
    remarks: Lines,
}

#[derive(Clone, Debug, Default)]
struct Lines {
    kept: Vec<String>,
    others: usize,
}

impl Report {
    /// The parts that have lines, each with its heading.
    pub fn parts(&self) -> impl Iterator<Item = (&'static str, Vec<String>)> {
        [("Came in", &self.came_in), ("Left out", &self.left_out), ("Notes", &self.remarks)]
            .into_iter()
            .filter(|(_, lines)| !lines.kept.is_empty())
            .map(|(heading, lines)| {
                let rest = (lines.others > 0).then(|| format!("And {} more.", lines.others));
                (heading, lines.kept.iter().cloned().chain(rest).collect())
            })
    }

    pub fn remark(&mut self, line: String) {
        self.remarks.push(line);
    }

    pub(super) fn take_in(&mut self, line: String) {
        self.came_in.push(line);
    }

    pub(super) fn leave_out(&mut self, line: String) {
        self.left_out.push(line);
    }
}

impl Lines {
    fn push(&mut self, line: String) {
        if self.kept.len() < MOST_LINES {
            self.kept.push(line);
        } else {
            self.others += 1;
        }
    }
}

/// A piece of a file, in quotes, cut to a length that a message can hold.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 100;
    let mut letters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = letters.by_ref().take(LONGEST).collect();
    format!("\"{start}{}\"", if letters.next().is_some() { "…" } else { "" })
}

pub fn quoted(names: &[impl AsRef<str>]) -> String {
    let shown: Vec<String> = names.iter().take(MOST_NAMES).map(|it| excerpt(it.as_ref())).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        others => format!("{} and {others} more", shown.join(", ")),
    }
}

/// Such as `a map "yard" and a scenario "yard"`.
pub fn listed(assets: &[AssetRef]) -> String {
    let named = assets.iter().map(|asset| format!("a {} \"{}\"", asset.kind.label(), asset.id));
    named.collect::<Vec<_>>().join(" and ")
}
