//! Hashing a project's files, as they were read and as they are now.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

use super::Folder;
use crate::{disk, listing, ron_text};

/// A hash of files. Only the program that made it can compare it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fingerprint(u64);

impl Fingerprint {
    pub fn of<T: Hash>(parts: impl IntoIterator<Item = Option<T>>) -> Option<Self> {
        let mut hasher = DefaultHasher::new();
        for part in parts {
            part?.hash(&mut hasher);
        }
        Some(Self(hasher.finish()))
    }
}

impl Folder {
    pub(crate) fn fingerprint(&self) -> Option<Fingerprint> {
        let texts = self.texts.iter().map(|(it, text)| (self.saved.path_of(it), text.as_bytes()));
        let icons = self.saved.icon_files.iter().map(|(path, it)| (path.clone(), &it.bytes[..]));
        Fingerprint::of(texts.chain(icons).map(Some))
    }

    /// Equals the [`Self::fingerprint`] of this folder when opened, and parses nothing. A project
    /// with a file that is ignored or cannot be read has none.
    pub(crate) fn fingerprint_on_disk(&self, icons: &[String]) -> Option<Fingerprint> {
        let listing = listing::list(&self.root, &self.saved).ok()?;
        listing.strays.is_empty().then_some(())?;
        let texts = listing.files.into_iter().map(|(_, path)| {
            let (text, error) = ron_text::decode(&self.read(&path).ok()?);
            error.is_none().then(|| (path, text.into_bytes()))
        });
        let icons = icons.iter().map(|path| {
            Some((path.clone(), self.read(&disk::name_on_disk(&self.root, path)).ok()?))
        });
        Fingerprint::of(texts.chain(icons))
    }
}
