//! Searches a tree's nodes, including hidden ones, by title, content and notes.

use adjutant_core::model::{NodePath, TreeOf, pluralize};
use adjutant_project::Project;
use adjutant_project::sentence;
use egui::{Key, Ui};

use super::CanvasNode;
use crate::editor::theme;
use crate::editor::widgets::{self, ListRow, RowIcon, RowSuffix, glyphs};

const WIDTH: f32 = 300.0;
const VISIBLE_ROWS: usize = 10;

pub struct Finder {
    entries: Vec<Entry>,
    query: String,
    /// These are the indices of the matching entries, best first.
    found: Vec<usize>,
    cursor: usize,
}

struct Entry {
    path: NodePath,
    title: String,
    /// This tells apart nodes that have the same title.
    parent_title: String,
    /// This is all the node's text, in lowercase.
    search_text: String,
}

impl Finder {
    pub fn new<N: CanvasNode>(tree: &TreeOf<N>, project: &Project) -> Self {
        let entry = |(path, node): (NodePath, &N)| {
            let lines = node.lines(project).into_iter().map(|line| line.text);
            let describe = |transition| sentence::describe_transition(transition, project);
            let own = [node.title(), node.notes().to_owned()];
            let texts = own.into_iter().chain(lines).chain(node.transitions().iter().map(describe));
            let search_text = texts.collect::<Vec<String>>().join(" ").to_lowercase();
            let parent = path.parent().and_then(|(parent, _)| tree.node(&parent));
            let parent_title = parent.map(N::title).unwrap_or_default().chars().take(16).collect();
            Entry { path, title: node.title(), parent_title, search_text }
        };
        let entries: Vec<Entry> = tree.nodes().into_iter().map(entry).collect();
        Self { found: (0..entries.len()).collect(), entries, query: String::new(), cursor: 0 }
    }

    fn search(&mut self) {
        let query = self.query.trim().to_lowercase();
        let entries = &self.entries;
        let matches = |&it: &usize| {
            query.split_whitespace().all(|word| entries[it].search_text.contains(word))
        };
        self.found = (0..entries.len()).filter(matches).collect();
        self.found.sort_by_cached_key(|&entry| {
            let title = entries[entry].title.to_lowercase();
            (title != query, !title.starts_with(&query), !title.contains(&query))
        });
        self.cursor = 0;
    }

    /// Shows the search, and returns the node that was picked.
    pub fn ui(&mut self, ui: &mut Ui) -> Option<NodePath> {
        ui.set_width(WIDTH);
        let [down, up, enter] =
            [Key::ArrowDown, Key::ArrowUp, Key::Enter].map(|key| widgets::take_key(ui, key));
        let hint = "Find by name, action, condition or note";
        let field = widgets::flow(ui, "Find", |ui| widgets::text_ui(ui, &mut self.query, hint));
        widgets::hold_focus(&field);
        if field.changed() {
            self.search();
        }
        let last = self.found.len().saturating_sub(1);
        self.cursor = (self.cursor + usize::from(down)).saturating_sub(usize::from(up)).min(last);
        ui.weak(match self.found.len() {
            0 => "Nothing matches".to_owned(),
            count if count > VISIBLE_ROWS => {
                format!("{} of {count} nodes; the arrow keys show more", self.cursor + 1)
            }
            count => pluralize(count, "node"),
        });

        ui.spacing_mut().item_spacing.y = 0.0;
        // A steady height keeps the menu from jumping as the search narrows.
        ui.set_min_height(theme::ROW * VISIBLE_ROWS.min(self.entries.len()) as f32);
        let mut picked = self.found.get(self.cursor).filter(|_| enter);
        let first = (self.cursor + 1).saturating_sub(VISIBLE_ROWS);
        for (position, index) in self.found.iter().enumerate().skip(first).take(VISIBLE_ROWS) {
            let entry = &self.entries[*index];
            let row = ListRow {
                is_selected: position == self.cursor,
                suffix: RowSuffix::Text(&entry.parent_title),
                ..ListRow::new(RowIcon::Glyph(glyphs::RECTANGLE), &entry.title)
            };
            if row.show(ui, &format!("Pick {}", entry.title)).clicked() {
                picked = Some(index);
            }
        }
        picked.map(|&index| self.entries[index].path.clone())
    }
}
