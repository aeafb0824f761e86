//! The changes since the last save or since a commit, kept up to date while anything shows them.

use adjutant_core::model::{AssetKind, Source, Tree, TreeId};
use adjutant_project::versions::git::Commit;
use adjutant_project::versions::{self, Change};
use adjutant_project::{Project, ProjectFile};

use crate::editor::document::{Document, Revision};

pub struct Comparison {
    /// The commit that is compared with, in place of the saved files.
    commit: Option<(Commit, Project)>,
    /// The two versions that the changes are between.
    old: Project,
    new: Project,
    /// The changes of one file are together.
    changes: Vec<Change>,
    /// The document's revision and its number of unsaved files, as a save changes only the latter.
    compared_at: Option<(Revision, usize)>,
    version: Revision,
    /// Whether the Changes panel is in view.
    pub is_shown: bool,
}

impl Default for Comparison {
    fn default() -> Self {
        let (commit, old, new, changes, compared_at, is_shown) = Default::default();
        Self { commit, old, new, changes, compared_at, version: Revision::next(), is_shown }
    }
}

impl Comparison {
    pub fn shown(&self) -> Option<&Self> {
        self.is_shown.then_some(self)
    }

    /// Returns what differs for each list of changes.
    pub fn version(&self) -> Revision {
        self.version
    }

    pub fn commit(&self) -> Option<&Commit> {
        self.commit.as_ref().map(|(commit, _)| commit)
    }

    pub fn compare_with(&mut self, commit: Option<(Commit, Project)>) {
        (self.commit, self.compared_at) = (commit, None);
    }

    pub fn old(&self) -> &Project {
        &self.old
    }

    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// Returns a tree as it was, and what has changed in it.
    pub fn of_tree(&self, id: &TreeId) -> Option<(&Tree, &[Change])> {
        let file = ProjectFile::Text(Source::Asset(AssetKind::Tree.with_id(id)));
        let changes =
            self.changes.chunk_by(|a, b| a.file == b.file).find(|it| it[0].file == file)?;
        Some((self.old.trees.get(id)?, changes))
    }

    /// Compares again only the files that have changed on either side.
    pub fn update(&mut self, document: &Document) {
        let now = Some((document.revision(), document.unsaved().len()));
        if !self.is_shown || std::mem::replace(&mut self.compared_at, now) == now {
            return;
        }
        let (old, new) =
            (self.commit.as_ref().map_or(document.saved(), |it| &it.1), document.project());
        let known = std::mem::take(&mut self.changes);
        let known = std::collections::BTreeMap::from_iter(
            known.chunk_by(|a, b| a.file == b.file).map(|it| (&it[0].file, it)),
        );
        for file in new.changed_files(old) {
            let is_same =
                !old.file_differs(&self.old, &file) && !new.file_differs(&self.new, &file);
            match known.get(&file).filter(|_| is_same) {
                Some(changes) => self.changes.extend_from_slice(changes),
                None => self.changes.extend(versions::changes_in(old, new, &file)),
            }
        }
        (self.old, self.new, self.version) = (old.clone(), new.clone(), Revision::next());
    }
}
