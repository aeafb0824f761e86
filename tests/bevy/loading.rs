//! Loading a pack with its icons, and reloading it when its files change.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use adjutant::IconState;
use adjutant::bevy::{
    Actor, Adjutant, AdjutantPlugin, Attributes, GiveOrder, PackAsset, PackLoaded,
};
use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetApp, AssetLoadFailedEvent, AssetLoader, Assets, LoadContext};
use bevy_asset::{AssetMode, AssetPlugin};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::TypePath;

use crate::support::Game;

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("assets").join(name)
}

/// As an export does: each file is written beside its place, `between` runs, they are renamed in with
/// the manifest last, and that is touched.
fn export_slowly(from: &Path, to: &Path, between: impl FnOnce(&mut Vec<(PathBuf, PathBuf)>)) {
    fn stage(from: &Path, to: &Path, staged: &mut Vec<(PathBuf, PathBuf)>) {
        fs::create_dir_all(to).unwrap();
        for entry in from.read_dir().unwrap().map(|it| it.unwrap().path()) {
            let place = to.join(entry.file_name().unwrap());
            if entry.is_dir() {
                stage(&entry, &place, staged);
            } else {
                let beside = to.join(format!(".staged-{}", staged.len()));
                fs::copy(&entry, &beside).unwrap();
                staged.push((beside, place));
            }
        }
    }

    let mut staged = Vec::new();
    stage(from, to, &mut staged);
    staged.sort_by_key(|(_, place)| place.ends_with("pack.ron"));
    between(&mut staged);
    staged.into_iter().for_each(|(beside, place)| fs::rename(beside, place).unwrap());
    let manifest = fs::File::options().write(true).open(to.join("pack.ron")).unwrap();
    manifest.set_modified(SystemTime::now()).unwrap();
}

fn export(from: &Path, to: &Path) {
    export_slowly(from, to, |_| {});
}

#[track_caller]
fn wait_for<M: Message>(game: &mut Game) -> M {
    let mut found = None;
    game.wait_until(|world| {
        found = world.resource_mut::<Messages<M>>().drain().last();
        found.is_some()
    });
    found.unwrap()
}

#[test]
fn a_reload_changes_the_running_game_and_a_failed_one_keeps_the_old_pack() {
    let assets = tempfile::TempDir::new().unwrap();
    let folder = assets.path().join("my #1 pack");
    export(&sample("starter"), &folder);
    let manifest = bevy_asset::AssetPath::from_path_buf("my #1 pack/pack.ron".into());
    let mut game = Game::in_folder(assets.path(), true, AdjutantPlugin::new(manifest)).started();
    assert!(wait_for::<PackLoaded>(&mut game).missing.is_empty());
    let soldier = game.spawn(Actor::new("soldier"), 0.0, 0.0);
    game.world().get_mut::<Attributes>(soldier).unwrap().set("speed", 30.0);
    game.send(GiveOrder::new(soldier, "move").to(Vec3::X * 100.0));
    game.tick(1);

    fs::write(folder.join("trees/move.ron"), "StateTree(").unwrap();
    let failure = wait_for::<AssetLoadFailedEvent<PackAsset>>(&mut game).error.to_string();
    assert!(failure.contains("trees/move.ron: 1:"), "{failure}");
    game.tick(1);
    assert_eq!((game.news(), game.place_of(soldier).x), (vec!["move Started".to_owned()], 2.0));

    // It numbers its attributes otherwise, and has more commands.
    export(&sample("skirmish"), &folder);
    assert_eq!(wait_for::<PackLoaded>(&mut game).missing, ["play_montage"]);
    game.tick(1);
    assert_eq!(game.place_of(soldier).x, 3.0);
    assert_eq!(game.world().get::<Attributes>(soldier).unwrap().get("morale"), Some(100.0));
    game.news();
    game.send(GiveOrder::new(soldier, "charge").toward(Vec3::Y));
    game.tick(1);
    assert_eq!(game.news(), ["move Ended(Cancelled)", "charge Started"]);
}

#[test]
fn a_reload_in_the_middle_of_a_slow_export_ends_on_the_new_pack() {
    let assets = tempfile::TempDir::new().unwrap();
    export(&sample("starter"), assets.path());
    let mut game = Game::in_folder(assets.path(), true, AdjutantPlugin::new("pack.ron")).started();
    let has_mage =
        |world: &World| world.resource::<Adjutant>().runtime().pack().kind("mage").is_some();
    export_slowly(&sample("skirmish"), assets.path(), |staged| {
        let first = staged.iter().position(|(_, place)| place.ends_with("actors/soldier.ron"));
        let (beside, place) = staged.remove(first.unwrap());
        // Not a rename, which Bevy would pass over if the staging has been slow.
        fs::copy(&beside, place).and_then(|_| fs::remove_file(beside)).unwrap();
        // By now the watcher has seen the staged files, and will report the rest as renames.
        let failure = wait_for::<AssetLoadFailedEvent<PackAsset>>(&mut game).error.to_string();
        assert!(failure.contains("actors/soldier.ron"), "{failure}");
        assert!(!has_mage(game.world()));
    });
    game.wait_until(|world| has_mage(world));
}

#[test]
fn a_pack_that_lacks_a_file_says_which_and_starts_nothing() {
    let assets = tempfile::TempDir::new().unwrap();
    export(&sample("starter"), assets.path());
    fs::remove_file(assets.path().join("commands/guard.ron")).unwrap();
    let mut game = Game::in_folder(assets.path(), false, AdjutantPlugin::new("pack.ron"));
    game.0.finish();
    let failure = wait_for::<AssetLoadFailedEvent<PackAsset>>(&mut game).error.to_string();
    assert!(failure.contains("cannot read commands/guard.ron"), "{failure}");
    game.tick(3);
    assert!(!game.world().contains_resource::<Adjutant>());
}

/// It stands in for Bevy's `Image`, which takes far longer to build.
#[derive(Asset, TypePath)]
struct Picture(Vec<u8>);

/// It reads files with one extension. `Image` has several loaders too.
#[derive(TypePath)]
struct PictureLoader([&'static str; 1]);

impl AssetLoader for PictureLoader {
    type Asset = Picture;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> std::io::Result<Picture> {
        let mut bytes = self.0[0].as_bytes().to_vec();
        reader.read_to_end(&mut bytes).await.map(|_| Picture(bytes))
    }

    fn extensions(&self) -> &[&str] {
        &self.0
    }
}

#[test]
fn icons_load_with_the_pack() {
    let mut game =
        Game::new(AdjutantPlugin::new("assets/starter/pack.ron").with_icons::<Picture>());
    game.0.init_asset::<Picture>();
    for extension in ["exr", "png", "hdr"] {
        game.0.register_asset_loader(PictureLoader([extension]));
    }
    let mut game = game.started();
    let icon = game.adjutant().icon::<Picture>("attack", IconState::Pressed).unwrap();
    game.wait_until(|world| world.resource::<Assets<Picture>>().contains(&icon));
    let file = fs::read(sample("starter/icons/attack.pressed.png")).unwrap();
    assert_eq!(
        game.world().resource::<Assets<Picture>>().get(&icon).unwrap().0,
        [&b"png"[..], &file].concat()
    );
    assert!(game.adjutant().icon::<Picture>("nothing", IconState::Normal).is_none());
}

#[test]
fn a_reload_brings_an_icon_that_the_watcher_has_missed() {
    let assets = tempfile::TempDir::new().unwrap();
    export(&sample("starter"), assets.path());
    let mut game = Game::in_folder(
        assets.path(),
        false,
        AdjutantPlugin::new("pack.ron").with_icons::<Picture>(),
    );
    game.0.init_asset::<Picture>().register_asset_loader(PictureLoader(["png"]));
    let mut game = game.started();
    let icon = game.adjutant().icon::<Picture>("attack", IconState::Normal).unwrap();
    game.wait_until(|world| world.resource::<Assets<Picture>>().contains(&icon));
    fs::write(assets.path().join("icons/attack.normal.png"), " new").unwrap();
    game.world().resource::<bevy_asset::AssetServer>().reload("pack.ron");
    game.wait_until(|world| {
        world.resource::<Assets<Picture>>().get(&icon).unwrap().0 == b"png new"
    });
}

#[test]
fn a_pack_loads_through_the_asset_processor_also_beside_another_loader_of_ron() {
    const META: &str = r#"(meta_format_version: "1.0", asset: Load(loader: "adjutant::PackLoader", settings: ()))"#;
    for has_own_loader in [false, true] {
        let folder = tempfile::TempDir::new().unwrap();
        export(&sample("starter"), &folder.path().join("assets"));
        let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
        let assets = AssetPlugin {
            file_path: path("assets"),
            processed_file_path: path("imported/Default"),
            mode: AssetMode::Processed,
            use_asset_processor_override: Some(true),
            watch_for_changes_override: Some(false),
            ..AssetPlugin::default()
        };
        let mut game = Game::with_assets(assets, AdjutantPlugin::new("pack.ron"));
        let processor = game.world().resource::<bevy_asset::processor::AssetProcessor>();
        let log = Box::new(bevy_asset::processor::FileTransactionLogFactory {
            file_path: path("log").into(),
        });
        processor.data().set_log_factory(log).unwrap();
        if has_own_loader {
            game.0.init_asset::<Picture>().register_asset_loader(PictureLoader(["ron"]));
            fs::write(path("assets/pack.ron.meta"), META).unwrap();
        }
        assert!(game.started().adjutant().runtime().pack().command("move").is_some());
    }
}
