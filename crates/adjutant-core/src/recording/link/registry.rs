//! The list of running games: a file for each, which only its user can read.
//!
//! A game holds a lock on its file. The system frees that however the game ends, so a file with no
//! lock is stale.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::message::LINK_VERSION;
use crate::runtime::save::to_text;

/// The list's place in the state folder.
pub const GAMES_FOLDER: &str = "games";
const EXTENSION: &str = "game";
const MAX_ENTRY_BYTES: u64 = 1 << 16;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunningGame {
    pub name: String,
    /// The name of the project that its pack was exported from.
    pub project: String,
    pub process: u32,
    pub port: u16,
    pub secret: String,
    version: u32,
}

/// A game's place in the list, for as long as this lives.
pub struct Listing {
    path: PathBuf,
    _lock: File,
}

/// Returns the folder for this user's settings, recovery files and running games.
pub fn state_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("ADJUTANT_STATE_DIR").filter(|path| !path.is_empty());
    chosen.map(PathBuf::from).or_else(|| {
        let folders = directories::ProjectDirs::from("", "", "Adjutant")?;
        Some(folders.state_dir().unwrap_or(folders.data_local_dir()).to_owned())
    })
}

/// Returns the games that listen, by name, and clears away the files of those that were killed.
pub fn running_games(folder: &Path) -> Vec<RunningGame> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let entries = paths.filter(|it| it.is_file() && it.extension() == Some(EXTENSION.as_ref()));
    let mut games = Vec::from_iter(entries.filter_map(|path| read_entry(&path)));
    games.sort_by(|a, b| (&a.name, a.process).cmp(&(&b.name, b.process)));
    games
}

fn read_entry(path: &Path) -> Option<RunningGame> {
    let (file, mut text) = (File::open(path).ok()?, String::new());
    (&file).take(MAX_ENTRY_BYTES).read_to_string(&mut text).ok()?;
    let game = ron::from_str(&text).ok()?;
    if file.try_lock().is_ok() {
        _ = fs::remove_file(path);
        return None;
    }
    Some(game)
}

impl RunningGame {
    pub(super) fn new(name: &str, project: &str, port: u16) -> io::Result<Self> {
        let mut secret = [0_u8; 16];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        let secret = format!("{:032x}", u128::from_le_bytes(secret));
        let (name, project, process) = (name.to_owned(), project.to_owned(), std::process::id());
        Ok(Self { name, project, process, port, secret, version: LINK_VERSION })
    }

    /// Returns whether the game and this editor understand each other.
    pub fn is_compatible(&self) -> bool {
        self.version == LINK_VERSION
    }

    pub(super) fn list_in(&self, folder: &Path) -> io::Result<Listing> {
        let (mut folders, mut options) = (DirBuilder::new(), File::options());
        // On Windows, a user's local data is private already.
        #[cfg(unix)]
        {
            std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        folders.recursive(true).create(folder)?;
        running_games(folder);
        let path = folder.join(format!("{}-{}.{EXTENSION}", self.process, self.port));
        // It is locked before it has its name, or it could be taken for stale.
        let draft = path.with_extension("new");
        _ = fs::remove_file(&draft);
        let mut file = options.read(true).write(true).create_new(true).open(&draft)?;
        file.write_all(to_text(self).as_bytes())?;
        file.lock_shared()?;
        fs::rename(draft, &path)?;
        Ok(Listing { path, _lock: file })
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}
