//! The assets that are open as tabs, the one beside, and the way back and forward.

use adjutant_core::model::{NodePath, Source};

use super::{Focus, Workspace};

const MAX_VISITS: usize = 100;

#[derive(Default)]
pub struct Tabs {
    open: Vec<Source>,
    /// The tab that was only looked at, which the next asset takes over.
    passing: Option<Source>,
    current: Option<Visit>,
    back: Vec<Visit>,
    forward: Vec<Visit>,
    /// The other of two views side by side. Clicking it swaps it with the workspace's focus.
    pub beside: Option<Focus>,
    /// Whether the workspace's own focus is the right one of the two.
    pub is_focus_right: bool,
}

#[derive(Clone)]
struct Visit {
    source: Source,
    nodes: Vec<NodePath>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Back,
    Forward,
}

impl Tabs {
    pub fn open(&self) -> &[Source] {
        &self.open
    }

    pub fn is_passing(&self, source: &Source) -> bool {
        self.passing.as_ref() == Some(source)
    }

    /// Keeps a tab open when the next asset is looked at.
    pub fn keep(&mut self, source: &Source) {
        self.passing.take_if(|it| it == source);
        if !self.open.contains(source) {
            self.open.push(source.clone());
        }
    }

    pub fn can_go(&self, direction: Direction) -> bool {
        !if direction == Direction::Back { &self.back } else { &self.forward }.is_empty()
    }
}

impl Workspace {
    /// Gives what is in focus a tab and a place in the history. Call it once in each frame.
    pub fn sync_tabs(&mut self) {
        let (tabs, document) = (&mut self.tabs, &self.document);
        let exists = |source: &Source| !matches!(source, Source::Asset(it) if !document.project().contains(it));
        tabs.open.retain(exists);
        [&mut tabs.back, &mut tabs.forward]
            .into_iter()
            .for_each(|it| it.retain(|it| exists(&it.source)));
        let Some(source) = self.focus.source.clone().filter(exists) else { return };
        let is_edited = |it: &mut Source| {
            let tree = self.focus.tree.as_ref().filter(|_| *it == source);
            let tree =
                tree.map(|id| Source::Asset(adjutant_core::model::AssetKind::Tree.with_id(id)));
            document.unsaved().iter().any(|unsaved| unsaved == it || Some(unsaved) == tree.as_ref())
        };
        tabs.passing.take_if(is_edited);
        if !tabs.open.contains(&source) {
            match tabs
                .passing
                .replace(source.clone())
                .and_then(|old| tabs.open.iter_mut().find(|it| **it == old))
            {
                Some(tab) => tab.clone_from(&source),
                None => tabs.open.push(source.clone()),
            }
        }
        let visit = Visit { source: source.clone(), nodes: self.focus.nodes.clone() };
        if let Some(left) = tabs.current.replace(visit).filter(|it| it.source != source) {
            tabs.back.push(left);
            tabs.back.drain(..tabs.back.len().saturating_sub(MAX_VISITS));
            tabs.forward.clear();
        }
    }

    pub fn go(&mut self, direction: Direction) {
        let Tabs { back, forward, current, .. } = &mut self.tabs;
        let (from, to) =
            if direction == Direction::Back { (back, forward) } else { (forward, back) };
        let Some(visit) = from.pop() else { return };
        to.extend(current.replace(visit.clone()));
        self.open(visit.source);
        self.focus.select_nodes(visit.nodes);
    }

    pub fn next_tab(&mut self) {
        let open = &self.tabs.open;
        let at = open
            .iter()
            .position(|it| Some(it) == self.focus.source.as_ref())
            .map_or(0, |at| at + 1);
        open.get(at).or(open.first()).cloned().into_iter().for_each(|it| self.open(it));
    }

    /// The last tab stays.
    pub fn close_tab(&mut self, source: &Source) {
        let open = &mut self.tabs.open;
        let Some(at) = open.iter().position(|it| it == source).filter(|_| open.len() > 1) else {
            return;
        };
        open.remove(at);
        let neighbor = open[at.min(open.len() - 1)].clone();
        self.tabs.beside.take_if(|it| it.source.as_ref() == Some(source));
        if self.focus.source.as_ref() == Some(source) {
            self.open(neighbor);
        }
    }

    /// Shows what is in focus on the right, and what was in focus before it on the left.
    pub fn split(&mut self) {
        let Some(source) = self.focus.source.clone() else { return };
        let before = self.tabs.back.last().map_or(source.clone(), |it| it.source.clone());
        let left = self.tabs.beside.take().and_then(|it| it.source).unwrap_or(before);
        [&left, &source].into_iter().for_each(|it| self.tabs.keep(it));
        self.tabs.beside = Some(Focus { source: Some(left), ..Focus::default() });
        self.tabs.is_focus_right = true;
    }

    /// Exchanges the focus with that of the view beside it.
    pub fn swap_views(&mut self) {
        if let Some(beside) = &mut self.tabs.beside {
            std::mem::swap(beside, &mut self.focus);
            self.tabs.is_focus_right ^= true;
            self.sync_focus();
        }
    }
}
