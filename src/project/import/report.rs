//! The summary of an import.

use crate::model::{AssetRef, Choice};

/// Limits each section, since a damaged file can produce a million lines.
const MOST_LINES: usize = 200;
const MOST_NAMES: usize = 30;

/// What was imported and what was skipped, in sentences.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The Tiled object classes that match no actor kind, each with its number of objects.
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
    /// Returns the sections that have lines, each with its heading.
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

/// Quotes a piece of a file, shortened to fit in a message.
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

/// Returns a list such as `a map "yard" and a scenario "yard"`.
pub fn listed(assets: &[AssetRef]) -> String {
    let named = assets.iter().map(|asset| format!("a {} \"{}\"", asset.kind.label(), asset.id));
    named.collect::<Vec<_>>().join(" and ")
}
