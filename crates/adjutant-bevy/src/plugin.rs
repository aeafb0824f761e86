//! The plugin and its settings.

use std::any::TypeId;
use std::path::PathBuf;
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use adjutant_core::Location;
use bevy_app::{App, FixedUpdate, Plugin, PreUpdate, RunFixedMainLoop, RunFixedMainLoopSystems};
use bevy_asset::{
    Asset, AssetApp, AssetPath, AssetServer, AssetServerMode, AssetTrackingSystems, Handle,
};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;

use super::asset::PackLoader;
use super::inbox::{self, Inbox};
use super::recording::RecordingSettings;
use super::systems::Implementations;
use super::{
    CancelOrder, ClaimChanged, GiveOrder, Happened, OrderChanged, PackAsset, PackLoaded, PostTask,
    Roster, SetAutocast,
};
use super::{actor, card, tick};

/// Loads a pack and runs it. Add it after Bevy's asset plugin.
#[derive(Clone, Debug)]
pub struct AdjutantPlugin {
    manifest: AssetPath<'static>,
    seed: u64,
    ground: Ground,
    map: Option<String>,
    icons: Option<TypeId>,
    recording: RecordingSettings,
}

impl AdjutantPlugin {
    /// `manifest` is the asset path of a pack's `pack.ron`.
    pub fn new(manifest: impl Into<AssetPath<'static>>) -> Self {
        Self {
            manifest: manifest.into(),
            seed: 0,
            ground: Ground::default(),
            map: None,
            icons: None,
            recording: RecordingSettings::default(),
        }
    }

    /// Seeds the random number generator. The default is 0.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Says which plane units walk on.
    #[must_use]
    pub fn with_ground(self, ground: Ground) -> Self {
        Self { ground, ..self }
    }

    /// Moves units on the pack's map with this id, around walls and each other, as the sandbox does.
    /// For a map that the game builds, see [`Adjutant::set_navigator`](super::Adjutant::set_navigator).
    #[must_use]
    pub fn with_map(self, id: impl Into<String>) -> Self {
        Self { map: Some(id.into()), ..self }
    }

    /// Loads each command's icons with the pack, as assets of this type (usually Bevy's `Image`).
    #[must_use]
    pub fn with_icons<A: Asset>(self) -> Self {
        Self { icons: Some(TypeId::of::<A>()), ..self }
    }

    /// Records the game to a file, as [`Runtime::record`](adjutant_core::Runtime::record) does.
    #[must_use]
    pub fn with_recording(mut self, path: impl Into<PathBuf>) -> Self {
        self.recording.file = Some(path.into());
        self
    }

    /// Keeps the game's last stretch in memory, as
    /// [`Runtime::record_last`](adjutant_core::Runtime::record_last) does.
    #[must_use]
    pub fn with_recording_of_last(mut self, length: Duration, max_bytes: usize) -> Self {
        self.recording.last = Some((length, max_bytes));
        self
    }

    /// Lets the editor attach, as [`Runtime::listen`](adjutant_core::Runtime::listen) does.
    #[cfg(feature = "link")]
    #[must_use]
    pub fn with_link(mut self, name: impl Into<String>) -> Self {
        self.recording.link = Some(name.into());
        self
    }
}

impl Plugin for AdjutantPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<PackAsset>()
            .register_asset_loader(PackLoader { icons: self.icons, extensions: &[] })
            .insert_resource(self.ground)
            .init_resource::<Roster>()
            .init_resource::<Inbox>()
            .init_resource::<Implementations>()
            .add_message::<GiveOrder>()
            .add_message::<CancelOrder>()
            .add_message::<SetAutocast>()
            .add_message::<PostTask>()
            .add_message::<OrderChanged>()
            .add_message::<ClaimChanged>()
            .add_message::<Happened>()
            .add_message::<PackLoaded>()
            .add_observer(actor::on_actor_inserted)
            .add_observer(actor::on_actor_discarded)
            .add_systems(PreUpdate, tick::sync_with_pack.after(AssetTrackingSystems))
            .add_systems(
                FixedUpdate,
                (inbox::collect_messages, tick::run_ticks).chain().in_set(AdjutantSystems),
            )
            // Once a frame, since a player selects units in a paused game too.
            .add_systems(
                RunFixedMainLoop,
                card::fill_cards.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
            );
    }

    /// The pack is loaded here, because by now the loader for icons is registered too.
    fn finish(&self, app: &mut App) {
        let server = app.world().resource::<AssetServer>().clone();
        // The processor passes on only files whose extension some loader claims.
        if server.mode() == AssetServerMode::Processed && !has_loader(&server, RON_EXTENSIONS[0]) {
            server.register_loader(PackLoader { icons: self.icons, extensions: RON_EXTENSIONS });
        }
        let pack = server.load(self.manifest.clone());
        let Self { seed, map, recording, .. } = self.clone();
        app.insert_resource(PackSource { pack, seed, map, recording });
    }
}

const RON_EXTENSIONS: &[&str] = &["ron"];

/// The lookup is pending only for a preregistered loader, which also claims the extension.
fn has_loader(server: &AssetServer, extension: &str) -> bool {
    let answer = pin!(server.get_asset_loader_with_extension(extension));
    !matches!(answer.poll(&mut Context::from_waker(Waker::noop())), Poll::Ready(Err(_)))
}

#[derive(Resource)]
pub(super) struct PackSource {
    pub pack: Handle<PackAsset>,
    pub seed: u64,
    pub map: Option<String>,
    pub recording: RecordingSettings,
}

/// The systems in `FixedUpdate` that take in orders, run the ticks that are due, and report.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AdjutantSystems;

/// The plane that units walk on. One unit of length is one of the editor's tiles.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ground {
    /// The plane of a 2D game. The editor's `y` points down and Bevy's up, so the tile `(3, 4)` is
    /// at `(3, -4)`. `z` only sorts sprites, so distances ignore it and walking keeps it.
    #[default]
    Xy,
    /// The plane of a 3D game, with `y` for height.
    Xz,
}

impl Ground {
    /// Converts a Bevy translation or direction to the runtime's coordinates.
    pub fn location(self, translation: Vec3) -> Location {
        let [x, y, z] = translation.to_array().map(f64::from);
        match self {
            Self::Xy => Location::new(x, 0.0 - y),
            Self::Xz => Location { x, y: z, z: y },
        }
    }

    /// Converts one of the runtime's locations or directions to Bevy's coordinates.
    pub fn translation(self, location: Location) -> Vec3 {
        let [x, y, height] = [location.x, location.y, location.z].map(|part| part as f32);
        match self {
            Self::Xy => Vec3::new(x, 0.0 - y, 0.0),
            Self::Xz => Vec3::new(x, height, y),
        }
    }
}
