//! The manual's pages, which the binary embeds, cut into blocks.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

static DOCS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/docs");

pub static PAGES: LazyLock<Vec<Page>> = LazyLock::new(|| {
    let (mut pages, mut part) = (Vec::new(), "");
    for line in text_of("SUMMARY.md").lines().skip(1) {
        part = line.strip_prefix("# ").unwrap_or(part);
        let link = line.split_once('[').and_then(|it| it.1.strip_suffix(')')?.split_once("]("));
        pages.extend(link.map(|(title, path)| Page {
            title,
            path,
            part,
            blocks: blocks_of(text_of(path)),
        }));
    }
    pages
});

pub struct Page {
    pub title: &'static str,
    pub path: &'static str,
    /// The part of the book that it is in.
    pub part: &'static str,
    pub blocks: Vec<Block>,
}

/// The viewer of Markdown neither wraps a table's cells nor scrolls to a place, so those are kept apart.
pub enum Block {
    Heading { level: usize, text: String },
    Text(String),
    Table(Vec<Vec<String>>),
    Image { caption: &'static str, path: &'static str },
}

pub fn file(path: &str) -> Option<&'static [u8]> {
    DOCS.get_file(path).map(|it| it.contents())
}

fn text_of(path: &str) -> &'static str {
    file(path).and_then(|it| str::from_utf8(it).ok()).unwrap_or_default()
}

fn blocks_of(text: &'static str) -> Vec<Block> {
    let (mut blocks, mut is_in_code, mut is_after_gap) = (Vec::new(), false, true);
    for line in text.lines().filter(|it| !it.starts_with("<!--")) {
        let is_plain = is_in_code || line.starts_with("```");
        let goes_on = is_in_code || !is_after_gap || line.starts_with(' ');
        is_in_code ^= line.starts_with("```");
        let heading =
            line.split_once(' ').filter(|it| !it.0.is_empty() && it.0.bytes().all(|it| it == b'#'));
        let image =
            line.trim().strip_prefix("![").and_then(|it| it.strip_suffix(')')?.split_once("]("));
        match blocks.last_mut() {
            _ if let Some((marks, text)) = heading.filter(|_| !is_plain) => {
                blocks.push(Block::Heading { level: marks.len(), text: text.replace('`', "") });
            }
            _ if let Some((caption, path)) = image.filter(|_| !is_plain) => {
                blocks.push(Block::Image { caption, path })
            }
            _ if !is_plain && (line.is_empty() || line.starts_with("|-")) => {}
            Some(Block::Table(rows)) if goes_on && line.starts_with('|') => {
                rows.push(cells_of(line))
            }
            _ if !is_plain && line.starts_with('|') => {
                blocks.push(Block::Table(vec![cells_of(line)]))
            }
            Some(Block::Text(text)) if goes_on => {
                text.extend([if is_after_gap && !is_plain { "\n\n" } else { "\n" }, line])
            }
            _ => blocks.push(Block::Text(line.to_owned())),
        }
        is_after_gap = line.is_empty();
    }
    blocks
}

fn cells_of(line: &str) -> Vec<String> {
    let line = line.trim().trim_matches('|').replace("\\|", "\0");
    line.split('|').map(|cell| cell.trim().replace('\0', "|")).collect()
}

impl Block {
    pub fn texts(&self) -> Vec<&str> {
        match self {
            Self::Heading { text, .. } | Self::Text(text) => vec![text],
            Self::Table(rows) => rows.iter().flatten().map(String::as_str).collect(),
            Self::Image { caption, .. } => vec![caption],
        }
    }
}

/// A place in the manual.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spot {
    pub page: usize,
    pub block: usize,
}

/// Returns the path from the manual's folder of what a link on the page at `from` names.
pub fn resolve(from: &str, link: &str) -> String {
    let mut parts = Vec::from_iter(from.split('/'));
    for (index, part) in link.split('/').enumerate().filter(|_| !link.is_empty()) {
        parts.truncate(
            parts.len().saturating_sub(usize::from(index == 0) + usize::from(part == "..")),
        );
        parts.extend((part != "..").then_some(part));
    }
    parts.join("/")
}

pub fn follow(from: &str, link: &str) -> Option<Spot> {
    let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
    let path = resolve(from, path);
    let page = PAGES.iter().position(|it| it.path == path)?;
    let slug = |text: &str| {
        text.to_lowercase()
            .replace(' ', "-")
            .replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "")
    };
    let is_meant = |block: &Block| {
        anchor.is_empty() || matches!(block, Block::Heading { text, .. } if slug(text) == anchor)
    };
    Some(Spot { page, block: PAGES[page].blocks.iter().position(is_meant)? })
}

pub fn links_in(text: &str) -> impl Iterator<Item = &str> {
    text.split("](")
        .skip(1)
        .filter_map(|it| Some(it.split_once(')')?.0))
        .filter(|it| !it.contains("://"))
}

/// Returns the sections that have all the words, each with its heading, the best first.
pub fn search(query: &str) -> Vec<(Spot, &'static str)> {
    let query = query.to_lowercase();
    let mut found = Vec::new();
    for (page, Page { blocks, .. }) in PAGES.iter().enumerate() {
        let mut start = 0;
        for section in blocks.chunk_by(|_, next| !matches!(next, Block::Heading { .. })) {
            let texts = Vec::from_iter(
                section.iter().map(|it| it.texts().join(" ").replace('\n', " ").to_lowercase()),
            );
            let has_words = |text: &str| query.split_whitespace().all(|word| text.contains(word));
            let whole = texts.join(" ");
            if has_words(&whole) {
                let block = start + texts.iter().position(|it| has_words(it)).unwrap_or(0);
                let rank =
                    std::cmp::Reverse((has_words(&texts[0]), whole.matches(query.trim()).count()));
                found.push((rank, Spot { page, block }, section[0].texts()[0]));
            }
            start += section.len();
        }
    }
    found.sort_by_key(|it| it.0);
    found.into_iter().map(|(_, spot, heading)| (spot, heading)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_link_between_pages_leads_to_its_heading() {
        let mut count = 0;
        for page in PAGES.iter() {
            let links = page.blocks.iter().flat_map(Block::texts).flat_map(links_in);
            for link in links.filter(|it| {
                (it.contains(".md") || it.starts_with('#')) && !it.contains("CHANGELOG")
            }) {
                assert!(follow(page.path, link).is_some(), "{}: {link}", page.path);
                count += 1;
            }
        }
        assert!(count > 300, "{count}");
    }
}
