//! This module saves a runtime, and restores it against the same pack or a patched one.
//!
//! Saved state includes the pack that it ran. An order that a patch has changed can then exit by
//! the rules that it started under, as it does in a live reload.

mod convert;
pub(super) mod format;

pub use convert::{SavedForm, YAxis, btree_map_of};
pub use format::SavedReservedItems;

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::io::ErrorKind::NotFound;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::checksum::{ChecksumHeader, add_checksum_header};
use super::compile::compile;
use super::dyn_serde::DynSerde;
use super::pack::NameTable;
use super::pack_writer::{self, Printer};
use super::validate::{InvalidState, ensure};
use super::{ActorId, Event, Host, LoadError, OrderedMap, Pack, Runtime, large_stack, pack_file};
use crate::model::{Assets, Content};
use format::{SavedUnit, SavedWorld};

/// Raise this when an earlier version could not read what this one saves.
const STATE_FORMAT: u32 = 4;

/// This is enough for the deepest nesting of commands and trees that can run.
const MAX_RON_DEPTH: usize = 1024;

/// Why saved state could not be restored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum RestoreError {
    /// The text does not start with the header of a saved runtime or board.
    #[error("this is not a saved {0}; restore the text that its `save` gave")]
    Foreign(&'static str),
    /// The state comes from a later version.
    #[error(
        "the saved state has format {0}, and this version reads up to {STATE_FORMAT}; update adjutant"
    )]
    NewerFormat(u64),
    /// The text does not match its checksum.
    #[error("the saved {0} was cut short or edited; restore another save")]
    Damaged(&'static str),
    /// The text is intact, but no run could have produced it.
    #[error("the saved state is not valid: {0}; restore another save")]
    Invalid(String),
}

impl InvalidState {
    pub fn into_error(self) -> RestoreError {
        RestoreError::Invalid(self.0.to_owned())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedRuntime {
    world: SavedWorld,
    units: SavedUnits,
    events: Vec<Event>,
    names: NameTable,
    /// The text of each of the pack's files.
    pack: BTreeMap<String, String>,
}

type SavedUnits = OrderedMap<ActorId, Box<SavedUnit>>;

impl Runtime {
    /// Returns all that a run's future depends on, apart from the pack and the host.
    #[doc(hidden)]
    pub fn hashable_state(&self) -> impl Serialize + use<> {
        (SavedWorld::save(&self.world), SavedUnits::save(&self.units))
    }

    /// Returns the whole state as text, including undrained events. Save the host's own state at
    /// the same moment, including its running actions.
    pub fn save(&self) -> String {
        let saved = SavedRuntime {
            world: SavedForm::save(&self.world),
            units: SavedForm::save(&self.units),
            events: self.world.events.clone(),
            names: self.pack.names(),
            pack: content_texts(&self.pack.content),
        };
        write_state("runtime", &saved)
    }

    /// Restores what [`Self::save`] returned. Restore `host` first; an error leaves it untouched.
    ///
    /// With the same pack, the run continues exactly as it would have. With a patched one, it
    /// continues as after [`Self::rebind`]. Either way, the indices that the game saved keep their
    /// meaning, and names must be looked up in [`Self::pack`], not in the pack given here.
    pub fn restore(
        host: &mut dyn Host,
        saved: &str,
        pack: impl Into<Arc<Pack>>,
    ) -> Result<Self, RestoreError> {
        let pack = pack.into();
        let (mut runtime, is_patched) = Self::restore_unpatched(saved, &pack, YAxis::Down)?;
        if is_patched {
            runtime.rebind(host, pack);
        }
        Ok(runtime)
    }

    /// Returns the runtime on the pack that it was saved with, and whether `pack` differs from it.
    #[doc(hidden)]
    pub fn restore_unpatched(
        saved: &str,
        pack: &Arc<Pack>,
        y_axis: YAxis,
    ) -> Result<(Self, bool), RestoreError> {
        let saved: SavedRuntime = read_state("runtime", saved)?;
        let is_patched = saved.pack != content_texts(&pack.content);
        let content = if is_patched {
            let content = content_of_texts(&saved.pack);
            Arc::new(content.map_err(|error| RestoreError::Invalid(format!("its pack: {error}")))?)
        } else {
            Arc::clone(&pack.content)
        };
        let earlier = if !is_patched && saved.names == pack.names() {
            Arc::clone(pack)
        } else {
            Arc::new(compile(content, Some(&Pack::with_names(&saved.names))).0)
        };

        let mut world = saved.world.restore(y_axis);
        let units = saved.units.restore(y_axis);
        world.events = saved.events;
        let mut runtime = Self { pack: earlier, world, units, recorder: Default::default() };
        runtime.validate().map_err(InvalidState::into_error)?;
        runtime.index_all_sites();
        Ok((runtime, is_patched))
    }

    /// Restores a runtime on the pack that it was saved with. A `likely` one saves compiling that.
    #[doc(hidden)]
    pub fn restore_alone(saved: &str, likely: Option<&Arc<Pack>>) -> Result<Self, RestoreError> {
        let empty = || Arc::new(Pack::with_names(&NameTable::default()));
        Ok(Self::restore_unpatched(saved, &likely.cloned().unwrap_or_else(empty), YAxis::Down)?.0)
    }

    fn validate(&self) -> Result<(), InvalidState> {
        self.world.validate(&self.pack)?;
        self.units.iter().try_for_each(|(id, unit)| {
            ensure(self.world.facts.actor(*id).is_some(), "a unit is no actor")?;
            unit.validate(&self.pack)
        })
    }
}

pub(crate) fn content_of_texts(files: &BTreeMap<String, String>) -> Result<Content, LoadError> {
    pack_file::read_content(|file| Ok(files.get(file).ok_or(NotFound)?.clone().into_bytes()))
}

pub(crate) fn content_texts(content: &Content) -> BTreeMap<String, String> {
    struct Compact;

    impl Printer for Compact {
        type Error = Infallible;

        fn print(&self, _: &str, value: &impl Serialize) -> Result<String, Infallible> {
            Ok(to_text(value))
        }
    }

    // The runtime never reads a map, and a navigator saves its own.
    let content = Content { maps: Assets::default(), ..content.clone() };
    let Ok(files) = pack_writer::content_files(&content, &Compact);
    files
}

pub fn to_text(value: &impl Serialize) -> String {
    let mut text = String::new();
    super::hash::write_text(value, &mut |piece| text.push_str(piece));
    text
}

/// Serializes state under a checksum header. `what` names it in the header and in errors.
pub fn write_state(what: &str, state: &impl Serialize) -> String {
    add_checksum_header(&format!("Adjutant {what}, format {STATE_FORMAT}"), &to_text(state))
}

/// Checks the header and parses the state. The caller must still validate the result.
pub fn read_state<T: DeserializeOwned + Send>(
    what: &'static str,
    text: &str,
) -> Result<T, RestoreError> {
    let text = text.trim_start_matches('\u{feff}');
    let opening = format!("Adjutant {what}, format ");
    let header = ChecksumHeader::read(text).ok_or(RestoreError::Foreign(what))?;
    let format = header.title.strip_prefix(&opening).and_then(|format| format.parse().ok());
    match format.ok_or(RestoreError::Foreign(what))? {
        0 => return Err(RestoreError::Foreign(what)),
        format if format > u64::from(STATE_FORMAT) => {
            return Err(RestoreError::NewerFormat(format));
        }
        _ if !header.is_intact => return Err(RestoreError::Damaged(what)),
        _ => {}
    }
    let state = match ron::from_str(text) {
        // Use a thread only in this rare case, so other saves load on platforms without threads.
        Err(error) if error.code == ron::Error::ExceededRecursionLimit => {
            let options = ron::Options::default().with_recursion_limit(MAX_RON_DEPTH);
            large_stack::run(|| options.from_str(text)).unwrap_or(Err(error))
        }
        state => state,
    };
    state.map(|DynSerde(state)| state).map_err(|error| RestoreError::Invalid(error.to_string()))
}
