//! The summary of an import.

use adjutant_core::model::{AssetRef, Choice};

/// Limits each section, since a damaged file can produce a million lines.
const MAX_LINES: usize = 200;
const MAX_NAMES: usize = 30;

/// What was imported and what was skipped, in sentences.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The Tiled object classes that match no actor kind, each with its number of objects.
    pub unknown_classes: Vec<(String, usize)>,
    imported: CappedLines,
    changes: CappedLines,
    skipped: CappedLines,
    notes: CappedLines,
}

#[derive(Clone, Debug, Default)]
struct CappedLines {
    kept: Vec<String>,
    omitted_count: usize,
}

impl Report {
    /// Returns the sections that have lines, each with its heading.
    pub fn sections(&self) -> impl Iterator<Item = (&'static str, Vec<String>)> {
        let all = [
            ("Came in", &self.imported),
            ("Changes", &self.changes),
            ("Left out", &self.skipped),
            ("Notes", &self.notes),
        ];
        all.into_iter().filter(|(_, it)| !it.kept.is_empty()).map(|(heading, it)| {
            let rest = (it.omitted_count > 0).then(|| format!("And {} more.", it.omitted_count));
            (heading, it.kept.iter().cloned().chain(rest).collect())
        })
    }

    pub fn note(&mut self, line: String) {
        self.notes.push(line);
    }

    pub(super) fn add_imported(&mut self, line: String) {
        self.imported.push(line);
    }

    pub(super) fn add_change(&mut self, line: String) {
        self.changes.push(line);
    }

    pub(super) fn add_skipped(&mut self, line: String) {
        self.skipped.push(line);
    }
}

impl CappedLines {
    fn push(&mut self, line: String) {
        if self.kept.len() < MAX_LINES {
            self.kept.push(line);
        } else {
            self.omitted_count += 1;
        }
    }
}

/// Quotes a piece of a file, shortened to fit in a message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 100;
    let mut chars = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = chars.by_ref().take(LONGEST).collect();
    format!("\"{start}{}\"", if chars.next().is_some() { "…" } else { "" })
}

pub fn quoted(names: &[impl AsRef<str>]) -> String {
    let shown: Vec<String> = names.iter().take(MAX_NAMES).map(|it| excerpt(it.as_ref())).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        others => format!("{} and {others} more", shown.join(", ")),
    }
}

/// Returns a list such as `a map "yard" and a scenario "yard"`.
pub fn listed(assets: &[AssetRef]) -> String {
    const MAX_LISTED: usize = 4;
    let named = assets.iter().map(|asset| format!("a {} \"{}\"", asset.kind.label(), asset.id));
    let rest = (assets.len() > MAX_LISTED).then(|| format!("{} more", assets.len() - MAX_LISTED));
    Vec::from_iter(named.take(MAX_LISTED).chain(rest)).join(" and ")
}
