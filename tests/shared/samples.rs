//! The sample projects, read from the repository for the tests of the crates below the app.

use std::path::Path;

use super::{Folder, Project};

pub fn names() -> impl Iterator<Item = &'static str> {
    ["colony", "heist", "outpost", "skirmish", "starter", "stronghold"].into_iter()
}

pub fn load(name: &str) -> Project {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../projects").join(name);
    Folder::open(&root).unwrap().project().clone()
}
