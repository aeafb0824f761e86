//! An app in which each update is one tick.

use std::path::Path;
use std::time::{Duration, Instant};

use adjutant::OrderChange;
use adjutant::bevy::{Actor, Adjutant, AdjutantPlugin, OrderChanged};
use bevy_app::prelude::*;
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Resource, Default)]
struct Heard(Vec<OrderChanged>);

pub struct Game(pub App);

impl Game {
    /// Its assets are the repository's files.
    pub fn new(plugin: AdjutantPlugin) -> Self {
        Self::in_folder(Path::new(env!("CARGO_MANIFEST_DIR")), false, plugin)
    }

    pub fn in_folder(assets: &Path, watches: bool, plugin: AdjutantPlugin) -> Self {
        let assets = AssetPlugin {
            file_path: assets.to_str().unwrap().to_owned(),
            watch_for_changes_override: Some(watches),
            ..AssetPlugin::default()
        };
        Self::with_assets(assets, plugin)
    }

    pub fn with_assets(assets: AssetPlugin, plugin: AdjutantPlugin) -> Self {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, assets, plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO))
            .init_resource::<Heard>()
            .add_observer(|event: On<OrderChanged>, mut heard: ResMut<Heard>| {
                heard.0.push(event.clone());
            });
        Self(app)
    }

    /// Waits for the pack, with time standing still.
    pub fn started(mut self) -> Self {
        self.0.finish();
        self.wait_until(|world| world.contains_resource::<Adjutant>());
        let tick = Duration::from_secs(1) / self.adjutant().runtime().pack().ticks_per_second();
        self.0.insert_resource(Time::<Fixed>::from_duration(tick));
        self
    }

    /// Updates, with time standing still.
    #[track_caller]
    pub fn wait_until(&mut self, mut holds: impl FnMut(&mut World) -> bool) {
        self.0.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        let start = Instant::now();
        while !holds(self.world()) {
            assert!(start.elapsed() < PATIENCE, "it never came");
            self.0.update();
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    pub fn tick(&mut self, ticks: usize) {
        self.0.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        (0..ticks).for_each(|_| self.0.update());
    }

    #[cfg(feature = "link")]
    #[track_caller]
    pub fn tick_until(&mut self, holds: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            assert!(start.elapsed() < PATIENCE, "it never came");
            self.tick(1);
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    pub fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }

    pub fn adjutant(&self) -> &Adjutant {
        self.0.world().resource()
    }

    pub fn spawn(&mut self, actor: Actor, x: f32, y: f32) -> Entity {
        self.world().spawn((actor, Transform::from_xyz(x, y, 0.0))).id()
    }

    pub fn send(&mut self, message: impl Message) {
        self.world().write_message(message);
    }

    pub fn place_of(&self, entity: Entity) -> Vec3 {
        self.0.world().get::<Transform>(entity).unwrap().translation
    }

    pub fn take_events(&mut self) -> Vec<OrderChanged> {
        std::mem::take(&mut self.world().resource_mut::<Heard>().0)
    }

    /// What has happened to orders since the last call, but for states.
    pub fn news(&mut self) -> Vec<String> {
        let events = self.take_events().into_iter();
        let shown = events
            .filter(|it| !matches!(it.change, OrderChange::Entered(_) | OrderChange::Exited(_)));
        shown.map(|event| format!("{} {:?}", event.command, event.change)).collect()
    }
}
