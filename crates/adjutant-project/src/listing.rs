//! Finding the files in a project's folder, and those that look like assets but are not read.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use adjutant_core::model::limits::DEPTH;
use adjutant_core::model::{AssetKind, Place, Problem, Source, Step};
use adjutant_core::runtime::pack_file::{HEADER_TITLE, MANIFEST};
use walkdir::{DirEntry, WalkDir};

use super::paths::{fold_case, kind_at, source_of};
use super::ron_text::{self, Tokens};
use super::{Error, Project};

/// A project may share its folder with a whole game, so other folders are searched only this far.
const MAX_OTHER_DEPTH: usize = 3;
const MAX_OTHER_ENTRIES: usize = 2_000;
/// Enough of a file to get past the comment at its top.
const HEAD_BYTES: u64 = 16 << 10;
/// The suffixes that editors and merge tools give to backup copies.
const BACKUP_SUFFIXES: [&str; 7] = ["~", "#", ".bak", ".orig", ".rej", ".swp", ".tmp"];

#[derive(Default)]
pub struct Listing {
    /// Each file with its path, `project.ron` first.
    pub files: Vec<(Source, String)>,
    /// The problems about files that are ignored, each a [`Source::Stray`].
    pub strays: Vec<Problem>,
}

/// `known` is the project as it was last read.
pub fn list(root: &Path, known: &Project) -> Result<Listing, Error> {
    let mut listing = Listing::default();
    for entry in root.read_dir().map_err(Error::io("list", root))? {
        let top = entry.map_err(Error::io("list", root))?.path();
        let name = top.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with('.') {
            continue;
        }
        let holds_assets = kind_at(&name).is_some();
        let (depth, max_entries) =
            if holds_assets { (DEPTH, usize::MAX) } else { (MAX_OTHER_DEPTH, MAX_OTHER_ENTRIES) };
        let walk = WalkDir::new(&top).follow_root_links(holds_assets).max_depth(depth);
        let walk = walk.sort_by_file_name().into_iter().filter_entry(is_searched);
        for entry in walk.take(max_entries) {
            match entry {
                Ok(entry) => listing.add_entry(root, &entry, holds_assets),
                Err(error) if holds_assets && error.path().is_some_and(Path::is_dir) => {
                    let folder = error.path().unwrap_or(&top).to_owned();
                    return Err(Error::io("list", folder)(error.into()));
                }
                Err(_) => {}
            }
        }
    }
    listing.reject_duplicate_ids(known);
    Ok(listing)
}

/// Hidden folders, packs and other projects hold none of this project's assets.
fn is_searched(entry: &DirEntry) -> bool {
    let is_pack = || read_head(&entry.path().join(MANIFEST)).contains(HEADER_TITLE);
    let is_project = || {
        let settings = read_head(&entry.path().join(Source::Settings.path()));
        Tokens::new(&settings).top_field("format").is_some()
    };
    let is_kinds_own =
        entry.depth() == 0 && kind_at(&entry.file_name().to_string_lossy()).is_some();
    !entry.file_name().as_encoded_bytes().starts_with(b".")
        && (is_kinds_own || !entry.file_type().is_dir() || !(is_pack() || is_project()))
}

impl Listing {
    fn add_entry(&mut self, root: &Path, entry: &DirEntry, holds_assets: bool) {
        let parts = entry.path().strip_prefix(root).unwrap_or(entry.path()).iter();
        let path = Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/");
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if entry.path().is_dir() {
            let is_skipped = entry.path_is_symlink() || entry.depth() == DEPTH;
            if holds_assets && entry.depth() > 0 && is_skipped {
                let message = "this folder is not read, since it is a link or lies too deep";
                let fix =
                    format!("put a real folder in its place, within the limit of {DEPTH} levels");
                self.strays.push(Problem::warning(start_of(path), message, fix));
            }
        } else if let Some(source) = source_of(&path) {
            self.files.push((source, path));
        } else if (holds_assets || name.contains(".ron"))
            && !BACKUP_SUFFIXES.iter().any(|end| name.ends_with(end))
            && let Some(kind) = kind_of_text(&read_head(entry.path()))
        {
            let fix = match kind_at(&path).filter(|_| entry.depth() > 0) {
                Some(_) => {
                    "give it a name that ends in .ron, and starts with neither # nor ~".to_owned()
                }
                None => format!("move it into the folder {}", kind.folder()),
            };
            let message = format!("the file {path} looks like an asset, but is not read");
            self.strays.push(Problem::warning(start_of(path), message, fix));
        }
    }

    /// Of files with the same id, keeps the one that was read before, or else the least nested.
    fn reject_duplicate_ids(&mut self, known: &Project) {
        self.files.sort_by_cached_key(|(source, path)| {
            let is_new = known.paths.get(source).is_none_or(|it| **it != *path);
            (is_new, path.matches('/').count(), path.clone())
        });
        let mut firsts: HashMap<String, String> = HashMap::new();
        self.files.retain(|(source, path)| {
            let first = firsts.entry(fold_case(&source.path())).or_insert_with(|| path.clone());
            if first != path {
                let message = format!("the files {first} and {path} have the same id");
                let fix =
                    "rename or remove one: an id is a file's stem, and ids ignore case and folders";
                self.strays.push(Problem::error(start_of(path.clone()), message, fix));
            }
            first == path
        });
        self.files.sort();
    }
}

fn start_of(path: String) -> Place {
    Place::from(Source::Stray(path)).join([Step::Offset(0)])
}

/// Returns the start of a file, or an empty string if it cannot be read.
pub fn read_head(path: &Path) -> String {
    let mut bytes = Vec::new();
    // Opening a pipe would hang.
    if path.is_file() {
        _ = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut bytes));
    }
    ron_text::normalized(&ron_text::decode(&bytes).0).into_owned()
}

fn kind_of_text(text: &str) -> Option<AssetKind> {
    let (name, span) = Tokens::new(text).head()?;
    let kind = match name {
        "Command" => AssetKind::Command,
        "StateTree" | "BehaviorTree" => AssetKind::Tree,
        "ActorKind" => AssetKind::ActorKind,
        "TaskType" => AssetKind::TaskType,
        "Action" => AssetKind::Action,
        "Map" => AssetKind::Map,
        "Scenario" => AssetKind::Scenario,
        _ => return None,
    };
    text[span.end..].trim_start().starts_with('(').then_some(kind)
}
