//! Which files refer to each asset, kept up to date edit by edit.

use std::collections::{BTreeMap, BTreeSet};

use adjutant_core::model::{AssetRef, Source};

use super::Project;

#[derive(Default)]
pub struct ReferenceIndex {
    /// The version of the project that is indexed.
    project: Project,
    users: BTreeMap<AssetRef, BTreeSet<Source>>,
}

impl ReferenceIndex {
    /// Indexes only the files that have changed since the last call.
    pub fn update(&mut self, project: &Project) {
        for source in project.changed_sources(&self.project) {
            for used in self.project.references_in(&source) {
                self.users.entry(used).or_default().remove(&source);
            }
            for used in project.references_in(&source) {
                self.users.entry(used).or_default().insert(source.clone());
            }
        }
        self.project = project.clone();
    }

    pub fn users_of(&self, asset: &AssetRef) -> impl ExactSizeIterator<Item = &Source> {
        self.users.get(asset).map(BTreeSet::iter).unwrap_or_default()
    }
}
