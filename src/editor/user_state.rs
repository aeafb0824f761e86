//! Per-user state that lasts between sessions: recent projects, layout, exports and breakpoints.

use std::collections::BTreeMap;
use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use adjutant_project::disk;
use adjutant_sandbox::simulation::Breakpoint;
use serde::{Deserialize, Serialize};

use super::dock_layout::{Arrangement, DockLayout};
use super::preview::Preview;

pub const SCALE_RANGE: RangeInclusive<f32> = 0.6..=2.0;
const FILE: &str = "state.json";
const FORMAT: u32 = 1;
const MAX_RECENT: usize = 8;

/// None of this is the user's work, so read and write errors are ignored.
pub struct UserState {
    file: Option<PathBuf>,
    state: StoredState,
    is_first_start: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct StoredState {
    format: u32,
    /// Newest first.
    recent: Vec<PathBuf>,
    view: ViewSettings,
    /// Keyed by project folder. The project does not store paths, since they are per machine.
    #[serde(default)]
    exports: BTreeMap<PathBuf, ExportTarget>,
    #[serde(default)]
    breakpoints: BTreeMap<PathBuf, Vec<Breakpoint>>,
}

/// The folder that a project's pack was last exported to.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ExportTarget {
    pub folder: PathBuf,
    pub is_on_save: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ViewSettings {
    pub is_dark: bool,
    pub scale: f32,
    pub arrangement: Arrangement,
    pub layouts: [Option<DockLayout>; 2],
}

impl UserState {
    /// With no folder, the state lasts only for this session.
    pub fn load(folder: Option<&Path>) -> Self {
        let file = folder.map(|folder| folder.join(FILE));
        let state = file.as_deref().and_then(read);
        Self { file, is_first_start: state.is_none(), state: state.unwrap_or_default() }
    }

    pub fn is_first_start(&self) -> bool {
        self.is_first_start
    }

    pub fn view(&self) -> &ViewSettings {
        &self.state.view
    }

    pub fn recent(&self) -> Vec<PathBuf> {
        self.state.recent.iter().take(MAX_RECENT).cloned().collect()
    }

    pub fn store_view(&mut self, view: ViewSettings) {
        if view != self.state.view {
            self.update(|state| state.view = view);
        }
    }

    pub fn add_recent(&mut self, root: &Path) {
        let Some(root) = storable_path(root) else { return };
        self.update(|state| {
            state.recent.retain(|known| *known != root);
            state.recent.insert(0, root);
            state.recent.truncate(MAX_RECENT);
        });
    }

    pub fn export_target(&self, root: &Path) -> Option<ExportTarget> {
        self.state.exports.get(&storable_path(root)?).cloned()
    }

    pub fn store_export_target(&mut self, root: &Path, target: &ExportTarget) {
        if let Some(root) = storable_path(root).filter(|_| target.folder.to_str().is_some()) {
            self.update(|state| _ = state.exports.insert(root, target.clone()));
        }
    }

    /// Restores the breakpoints of a project that was just opened, and stores each later change.
    pub fn sync_breakpoints(&mut self, root: &Path, preview: &mut Preview) {
        let Preview { breakpoints, stored_breakpoints: stored, .. } = preview;
        if stored.as_ref().is_some_and(|(of, last)| of == root && last == breakpoints) {
            return;
        }
        let set: Vec<Breakpoint> = breakpoints.iter().cloned().collect();
        match storable_path(root) {
            Some(key) if stored.is_none() && set.is_empty() => {
                breakpoints.extend(self.state.breakpoints.get(&key).into_iter().flatten().cloned());
            }
            Some(key) if set.is_empty() => self.update(|state| _ = state.breakpoints.remove(&key)),
            Some(key) => self.update(|state| _ = state.breakpoints.insert(key, set)),
            None => {}
        }
        *stored = Some((root.to_owned(), breakpoints.clone()));
    }

    pub fn clear_recent(&mut self) {
        self.update(|state| state.recent.clear());
    }

    fn update(&mut self, change: impl FnOnce(&mut StoredState)) {
        // Another editor may have opened projects meanwhile.
        if let Some(stored) = self.file.as_deref().and_then(read) {
            self.state.recent = stored.recent;
            self.state.exports = stored.exports;
            self.state.breakpoints = stored.breakpoints;
        }
        change(&mut self.state);
        self.state.format = FORMAT;
        if let Some(file) = &self.file {
            _ = write(file, &self.state);
        }
    }
}

/// Returns the canonical path of a project's folder, if it is Unicode, as JSON requires.
fn storable_path(root: &Path) -> Option<PathBuf> {
    disk::real_path(root).ok().filter(|root| root.to_str().is_some())
}

fn read(file: &Path) -> Option<StoredState> {
    let bytes = file.is_file().then(|| std::fs::read(file).ok())??;
    let mut state =
        serde_json::from_slice(&bytes).ok().filter(|it: &StoredState| it.format == FORMAT)?;
    // The first release stored Windows paths with their prefix.
    let plain = disk::without_verbatim_prefix;
    state.recent = state.recent.into_iter().map(plain).collect();
    state.exports = state.exports.into_iter().map(|(root, it)| (plain(root), it)).collect();
    state.breakpoints = state.breakpoints.into_iter().map(|(root, it)| (plain(root), it)).collect();
    Some(state)
}

fn write(file: &Path, state: &StoredState) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    std::fs::create_dir_all(folder)?;
    adjutant_project::write_file(file, serde_json::to_vec(state)?).map_err(io::Error::other)
}

impl Default for ViewSettings {
    fn default() -> Self {
        Self { is_dark: true, scale: 1.0, arrangement: Arrangement::Design, layouts: [None, None] }
    }
}
