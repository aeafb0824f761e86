//! A pack that loads plays, patches a running game, and is saved with it.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use adjutant_core::runtime::checksum::{add_checksum_header, checksum};
use adjutant_core::runtime::pack_file::{HEADER_TITLE, MANIFEST};
use adjutant_core::runtime::pack_writer::{Printer, content_files};
use adjutant_core::runtime::{LoadError, Pack};
use adjutant_project::ron_text;
use serde::Serialize;

use super::Case;
use super::scene::{Scene, assert_survives_saving};

/// The text of each, by its path.
pub type Files = BTreeMap<String, String>;

pub fn seeds() -> Vec<Case> {
    let mut seeds = Vec::new();
    for scene in Scene::first_of_each_sample() {
        let files = scene.files().iter();
        seeds.extend(files.map(|(name, text)| Case::new(&scene.title, name, unsealed(text))));
    }
    seeds
}

pub fn run(case: &Case) -> Option<()> {
    let scene = Scene::of(case)?;
    // Most changes break the syntax, which shows without reading every other file.
    for (_, text) in case.texts() {
        ron::from_str::<serde::de::IgnoredAny>(&text).ok()?;
    }
    let pack = load(&laid_over(scene.files(), case)).map_err(|error| error.to_string()).ok()?;
    assert_survives_saving(&scene.play(case, &scene.project, &Arc::new(pack)));
    Some(())
}

/// As an export writes them, but for the icons and the texts.
pub fn exported(pack: &Pack) -> Files {
    struct Plain;

    impl Printer for Plain {
        type Error = String;

        fn print(&self, _: &str, value: &impl Serialize) -> Result<String, String> {
            ron_text::to_plain_text(value)
        }
    }

    content_files(&pack.content, &Plain).expect("a sound project exports")
}

pub fn load(files: &Files) -> Result<Pack, LoadError> {
    Pack::load_with(|name| Ok(files.get(name).ok_or(io::ErrorKind::NotFound)?.clone().into_bytes()))
}

/// `base` with the case's files in place of its own, and checksums that fit them.
pub fn laid_over(base: &Files, case: &Case) -> Files {
    let mut files = base.clone();
    let mut manifest = case.text(MANIFEST).unwrap_or_else(|| unsealed(&base[MANIFEST]).to_owned());
    for (name, text) in case.texts().filter(|(name, _)| *name != MANIFEST) {
        if let Some(old) = files.get_mut(name) {
            let entry = |text: &str| format!("{name:?}: \"{}\"", checksum(text.as_bytes()));
            manifest = manifest.replace(&entry(old), &entry(&text));
            *old = text;
        }
    }
    files.insert(MANIFEST.to_owned(), sealed(HEADER_TITLE, manifest));
    files
}

pub fn unsealed(text: &str) -> &str {
    text.split_once('\n').filter(|_| text.starts_with("//")).map_or(text, |(_, body)| body)
}

/// A text that brings a first line of its own keeps it.
pub fn sealed(title: &str, text: String) -> String {
    if text.starts_with("//") { text } else { add_checksum_header(title, &text) }
}
