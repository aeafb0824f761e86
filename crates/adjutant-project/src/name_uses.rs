//! Listing names, and finding where a tag, an attribute or a blackboard entry is used.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use adjutant_core::model::{Landmark, Place, RELATION_TAGS, SENSE_TAGS, Source, Tag};

use super::{Project, check};

/// The kinds of name that a project declares, other than assets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Tag,
    Attribute,
    Entry,
}

impl Project {
    /// Returns every tag that can be used, with the built-in ones and the ancestors of each.
    pub fn tag_names(&self) -> Vec<&str> {
        let declared = self.tags.iter().flat_map(|tag| tag.name.ancestors_and_self());
        let mut names: Vec<&str> =
            declared.chain(RELATION_TAGS).chain(["Sense"]).chain(SENSE_TAGS).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Returns the names of the routes, or of the zones, of all maps.
    pub fn landmark_names(&self, landmark: Landmark) -> Vec<&str> {
        let names: BTreeSet<&str> =
            self.maps.values().flat_map(|map| map.names_of(landmark)).collect();
        names.into_iter().collect()
    }

    /// Returns every use of a name. It checks the whole project, so call it only on request.
    ///
    /// Every use is renamed in a copy, and the checker then says where the unknown name is. A use
    /// that is never checked, as in a loose node, is known only by its file.
    pub fn uses_of_name(&self, declared: DeclarationKind, name: &str) -> Vec<Place> {
        const UNKNOWN: &str = "\u{fffd}sought\u{fffd}";
        let mut probe = self.clone();
        match declared {
            DeclarationKind::Attribute => probe.rename_attribute(name, UNKNOWN),
            DeclarationKind::Entry => probe.rename_blackboard_entry(name, UNKNOWN),
            DeclarationKind::Tag => {
                let folded = Tag::from(name).case_folded();
                probe.for_each_tag(&|tag| {
                    if tag.case_folded() == folded {
                        *tag = UNKNOWN.into();
                    }
                });
                probe.tags = Arc::clone(&self.tags);
            }
        }
        let files: Vec<Source> = probe.changed_sources(self);
        if files.is_empty() {
            return Vec::new();
        }
        let problems = check(&probe, None).problems;
        let unknown =
            problems.iter().filter(|it| it.missing.as_ref().is_some_and(|it| it.name == UNKNOWN));
        let mut seen: HashSet<&Place> = HashSet::new();
        let places = unknown.map(|problem| &problem.place).filter(|&place| seen.insert(place));
        let mut places: Vec<Place> = places.cloned().collect();
        let placed: HashSet<&Source> = seen.iter().map(|place| &place.source).collect();
        places.extend(files.into_iter().filter(|file| !placed.contains(file)).map(Place::from));
        places.sort_by(|a, b| a.source.cmp(&b.source));
        places
    }
}
