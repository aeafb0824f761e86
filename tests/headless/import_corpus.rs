//! Public files with known answers, from the folder that `ADJUTANT_CORPUS` names.

use std::path::{Path, PathBuf};

use crate::import_tags::with_tags;
use crate::support::{Answer, Project, call_in};

const WALLS: [&str; 2] = ["--walls", "Tile Layer 1"];

fn corpus(folder: &str) -> PathBuf {
    let corpus = std::env::var_os("ADJUTANT_CORPUS").expect("ADJUTANT_CORPUS is set");
    std::path::absolute(corpus).unwrap().join(folder)
}

fn import(project: &Project, file: &Path, more: &[&str]) -> Answer {
    let call = [&["import", file.to_str().unwrap(), "--into", "p"], more].concat();
    call_in(&project.path(""), &call).exits(0)
}

#[test]
#[ignore = "needs the folder that ADJUTANT_CORPUS names"]
fn the_moving_ai_maps_come_in_tile_for_tile() {
    let project = with_tags("");
    for (name, open) in [
        ("8room_000", 206_642),
        ("Berlin_0_256", 48_147),
        ("Paris_0_512", 196_567),
        ("maze512-32-0", 253_840),
        ("random512-10-0", 235_900),
        ("random512-35-0", 161_541),
    ] {
        let file = corpus("movingai").join(format!("{name}.map"));
        import(&project, &file, &[]);
        let (text, rows) = (std::fs::read_to_string(file).unwrap(), project.rows(name));
        assert!(text.lines().skip(4).map(|row| row.replace(['@', 'T'], "#")).eq(rows.clone()));
        assert_eq!(rows.concat().matches('.').count(), open, "{name}");
    }
    project.call("check p").exits(0);
}

#[test]
#[ignore = "needs the folder that ADJUTANT_CORPUS names"]
fn the_tiled_maps_come_in_as_tiled_reads_them() {
    let project = with_tags("");
    let take = |name: &str, more: &[&str]| {
        let file = corpus("tiled").join(format!("tiled_{name}.tmx"));
        let answer = import(&project, &file, &[more, &["--replace"]].concat());
        (answer, project.rows(&format!("tiled_{name}")))
    };
    let first = take("csv", &WALLS).1;
    for name in ["csv", "base64_external", "base64_gzip", "base64_zlib", "base64_zstandard"] {
        let (answer, rows) = take(name, &WALLS);
        answer.says("100 × 100 tiles, with 161 walls").says("4 objects with no class");
        assert_eq!(rows, first);
    }
    assert_eq!(take("flipped", &WALLS).1, ["##", "##"]);
    let (answer, rows) = take("object_template", &WALLS);
    answer.says("5 objects with no class");
    assert_eq!(rows, ["###"; 3]);

    for (name, layer, size, left) in [
        ("group_layers", "tile-1", 8, 0),
        ("group_layers", "tile-2", 8, 0),
        ("group_layers", "tile-3", 8, 0),
        ("base64_zlib_infinite", "Background", 64, -32),
        ("base64_zlib_infinite", "Ground", 64, -32),
        ("base64_zlib_infinite", "Overlay", 64, -32),
    ] {
        let file = corpus("tiled").join(format!("tiled_{name}.tmx"));
        let map = tiled::Loader::new().load_tmx_map(file).unwrap();
        let mut layers: Vec<_> = map.layers().collect();
        let tiles = loop {
            let next = layers.pop().unwrap();
            layers.extend(next.as_group_layer().into_iter().flat_map(|group| group.layers()));
            if next.name == layer {
                break next.as_tile_layer().unwrap();
            }
        };
        let tile = |x, y| if tiles.get_tile(x + left, y).is_some() { '#' } else { '.' };
        let wanted: Vec<String> =
            (0..size).map(|y| (0..size).map(|x| tile(x, y)).collect()).collect();
        assert!(wanted.concat().contains('#'));
        assert_eq!(take(name, &["--walls", layer]).1, wanted, "{layer}");
    }
    project.call("check p").exits(0);
}

#[test]
#[ignore = "needs the folder that ADJUTANT_CORPUS names"]
fn the_unreal_tags_come_in_and_go_back_unchanged() {
    let (project, file) = (with_tags(""), corpus("unreal").join("DefaultGameplayTags.ini"));
    assert!(!import(&project, &file, &[]).says("32 new tags.").out.contains("Left out"));
    let tags = project.declared();
    assert_eq!(
        (tags.len(), &*tags[0], &*tags[31]),
        (32, "Ability.AimDownSights", "State.Sprinting")
    );

    let original = std::fs::read_to_string(file).unwrap();
    std::fs::write(project.path("t.ini"), &original).unwrap();
    project.call("export-tags p --out t.ini").exits(0).says("0 new");
    assert_eq!(project.text("t.ini"), original);
}

#[test]
#[ignore = "needs Tiled, and the folder that ADJUTANT_CORPUS names"]
fn the_tiled_maps_give_the_same_once_tiled_has_saved_them_as_json() {
    let (project, mut compared) = (with_tags(""), 0);
    let files = corpus("tiled").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for xml in files.filter(|file| file.extension().is_some_and(|it| it == "tmx")) {
        let json = project.path("m.tmj");
        let mut tiled = std::process::Command::new("tiled");
        tiled
            .env("QT_QPA_PLATFORM", "offscreen")
            .env("HOME", project.path(""))
            .args(["--export-map", "json"]);
        assert!(tiled.arg(&xml).arg(&json).status().unwrap().success());
        let text = std::fs::read_to_string(&xml).unwrap();
        for layer in text
            .split("<layer ")
            .skip(1)
            .filter_map(|it| it.split("name=\"").nth(1)?.split('"').next())
        {
            let [from_xml, from_json] = [&xml, &json].map(|file| {
                let out = import(&project, file, &["--id", "m", "--replace", "--walls", layer]).out;
                (project.rows("m"), out.split_once("Left out").map(|(_, rest)| rest.to_owned()))
            });
            assert_eq!(from_xml, from_json, "{}: {layer}", xml.display());
            compared += 1;
        }
    }
    assert!(compared >= 13, "only {compared} layers");
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_ldtk_projects_come_in_with_every_level() {
    let imported = |name: &str| {
        let project = ["Player", "Item", "Door", "Button", "SecretWall"]
            .iter()
            .fold(Project::new(), |it, kind| it.with(&format!("actors/{kind}"), "ActorKind()"));
        let file = corpus("ldtk").join(format!("{name}.ldtk"));
        crate::support::call_in(
            &project.path(""),
            &["import", file.to_str().unwrap(), "--into", "p"],
        )
        .exits(0);
        adjutant_project::Folder::open(&project.path("p")).unwrap().project().clone()
    };
    let typical = imported("Typical_TopDown_example");
    let facts = [0, 1, 2].map(|number| {
        let id = format!("World_Level_{number}");
        let map = &typical.maps[id.as_str()];
        (
            map.width(),
            map.rows.len(),
            map.rows.concat().matches('#').count(),
            typical.scenarios[id.as_str()].actors.len(),
        )
    });
    assert_eq!(facts, [(32, 16, 200, 8), (16, 16, 90, 8), (16, 16, 73, 5)]);
    for (name, levels) in [("SeparateLevelFiles", 3), ("multiWorldsTest", 13)] {
        assert_eq!(imported(name).maps.keys().filter(|id| id.contains("Level")).count(), levels);
    }
}
