//! What a pack holds, and what exporting does to its folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

use adjutant::world::World;
use adjutant::{ActorId, EventKind, Host, LoadError, Pack, Runtime, Target, Tick, Way};

use crate::game::{A, Game, Match};
use crate::support::{Project, files_in};

#[track_caller]
fn export(project: &Project) -> BTreeMap<String, Vec<u8>> {
    project.call("export p --out pack").exits(0);
    files_in(&project.path("pack"))
}

fn text(files: &BTreeMap<String, Vec<u8>>, file: &str) -> String {
    String::from_utf8(files[file].clone()).unwrap()
}

#[test]
fn a_pack_is_flat_and_holds_nothing_of_the_editors() {
    let files = export(
        &Project::new()
            .edit("commands/pause", "name:", r#"notes: "SECRET", hotkey: "P", name:"#)
            .edit(
                "trees/walk",
                "root: (",
                r#"notes: "SECRET", loose: [(name: "SECRET")], root: (notes: "SECRET","#,
            )
            .edit("project", "name:", r#"notes: "SECRET", name:"#)
            .adding("maps/field", r#"notes: "SECRET""#)
            .with("actors/stone", r#"ActorKind(notes: "SECRET")"#)
            .with("trees/walk.layout", r#"Layout(nodes: {"SECRET": (0, 0)})"#),
    );
    for (file, bytes) in &files {
        assert!(!String::from_utf8_lossy(bytes).contains("SECRET"), "{file}");
        assert!(!file.starts_with("scenarios"), "{file}");
    }
    let lunge = text(&files, "commands/lunge.ron");
    assert!(lunge.contains("Held.Stunned") && !lunge.contains("parent"), "{lunge}");
    assert!(lunge.contains("hotkey: None") && lunge.contains("template: false"), "{lunge}");
    let texts: BTreeMap<String, String> = ron::from_str(&text(&files, "texts.ron")).unwrap();
    assert_eq!(texts["commands.lunge.refuses"], "No!");
}

#[test]
fn a_missing_icon_is_derived_and_a_new_normal_one_drops_the_inherited() {
    let own = r#"icons: (normal: Builtin("wait"), pressed: File("icons/own.png")), name:"#;
    let project = Project::new()
        .edit("commands/pause", "name:", own)
        .with("commands/c", r#"Command(parent: "pause", icons: (normal: Builtin("wait")))"#);
    let image = image::RgbaImage::from_pixel(3, 2, image::Rgba([1, 2, 3, 4]));
    fs::create_dir(project.path("p/icons")).unwrap();
    image.save(project.path("p/icons/own.png")).unwrap();
    let files = export(&project);
    let icon = |name: &str| {
        image::load_from_memory(&files[&format!("icons/{name}.png")]).unwrap().into_rgba8()
    };
    assert_eq!(icon("lunge.pressed"), image);
    assert_ne!(icon("c.pressed"), image);
    for look in ["c.hovered", "c.pressed", "c.disabled"] {
        assert!(icon(look) != icon("c.normal"), "{look}");
    }
}

#[test]
fn plain_ron_reads_the_deepest_tree_and_it_runs() {
    // The forms that cost `ron` the most for each level.
    let all = format!("{}Always{}", "All([".repeat(63), "])".repeat(63));
    let asked = format!("{}Always{}", r#"Declared("ask", {"it": "#.repeat(63), "})".repeat(63));
    let find =
        format!("{}Unit{}", "First(Find(radius: Number(9), around: ".repeat(31), "))".repeat(31));
    let leaf = format!(
        r#"(name: "Leaf", enter_when: {all}, actions: [(action: "say", with: {{"text": Text("x"), "actor": {find}}})],
            transitions: [(on: Succeeded, to: Succeed)])"#
    );
    let states =
        (0..63).fold(leaf, |inner, level| format!(r#"(name: "{level}", children: [{inner}])"#));
    let leaf = format!(
        r#"(id: 99, node: Action((action: "face", with: {{"toward": Unit}}, when: {asked})))"#
    );
    let nodes =
        (0..63).fold(leaf, |inner, id| format!("(id: {id}, node: Invert, children: [{inner}])"));
    let project = Project::new()
        .with("actions/ask", r#"Action(form: Condition, arguments: {"it": (takes: Bool)})"#)
        .with_tree("t", &format!("StateTree(root: {states})"))
        .with_tree("u", &format!("BehaviorTree(root: {nodes})"))
        .edit("commands/t", "runs", &format!("valid_target: {asked}, runs"));
    for (file, bytes) in export(&project).iter().filter(|(file, _)| file.ends_with(".ron")) {
        let value = ron::de::from_bytes::<ron::Value>(bytes);
        assert!(value.is_ok(), "{file}: {value:?}");
    }
    let mut play = Match::new(Pack::load(project.path("pack")).unwrap(), 0);
    play.give(A, Way::Issue, "t", Target::None);
    assert_eq!(play.runtime.active_nodes(A).len(), 64);
    play.tick(1);
    assert_eq!(play.news(), ["t Started", "t Ended(Succeeded)"]);
}

#[test]
fn the_same_project_gives_the_same_bytes() {
    assert!(export(&Project::new()) == export(&Project::new()));
}

#[test]
fn stale_files_go_and_foreign_ones_stay() {
    let project = Project::new();
    export(&project);
    fs::write(project.path("pack/commands/mine.ron"), "mine").unwrap();
    fs::remove_file(project.path("p/commands/haste.ron")).unwrap();
    let files = export(&project);
    assert!(files.keys().all(|file| !file.contains("haste")));
    assert_eq!(text(&files, "commands/mine.ron"), "mine");

    let project = project.with("commands/mine", "Command(endless: true)");
    project.call("export p --out pack").exits(1).says("not written by an export");
    assert!(files_in(&project.path("pack")) == files);
}

#[test]
fn a_failed_export_leaves_the_previous_one_whole() {
    let project = Project::new();
    let before = export(&project);
    let project = project.edit("commands/pause", "No!", "Nay").with("trees/zig", "StateTree(");
    project.call("export p --out pack").exits(1);
    assert!(files_in(&project.path("pack")) == before);

    // A folder is in the way of one file, which comes after others that change.
    let project = project.with("trees/zig", r#"StateTree(root: (name: "R"))"#);
    fs::create_dir(project.path("pack/trees/zig.ron")).unwrap();
    project.call("export p --out pack").exits(1);
    assert!(files_in(&project.path("pack")) == before);
}

#[test]
fn a_project_is_not_overwritten_by_its_own_pack() {
    let project = Project::new();
    let before = files_in(&project.path("p"));
    project.call("export p --out p").exits(1);
    assert_eq!(files_in(&project.path("p")), before);
}

#[test]
fn a_pack_that_is_cut_short_edited_or_newer_is_an_error_that_names_the_file() {
    let files = export(&Project::new());
    let load = |file: &str, change: &dyn Fn(String) -> String| {
        Pack::load_with(|asked| {
            let found = text(&files, asked);
            Ok(if asked == file { change(found) } else { found }.into_bytes())
        })
    };
    let error = |file: &str, old: &str, new: &str| {
        load(file, &|text| text.replacen(old, new, 1)).unwrap_err().to_string()
    };
    assert!(
        error("pack.ron", "format: 4", "format: 5").starts_with("pack.ron: the pack has format 5")
    );
    assert!(error("commands/hit.ron", "name:", "nmae:").contains("nmae"));
    for (file, old, new) in
        [("commands/hit.ron", "Alive", "Busy"), ("pack.ron", "second: 1", "second: 2")]
    {
        let message =
            format!("{file}: it has changed since it was exported; export the pack again");
        assert_eq!(error(file, old, new), message);
    }
    for file in files.keys().filter(|file| file.ends_with(".ron") && *file != "texts.ron") {
        let cut = load(file, &|text| text[..text.len() / 2].to_owned());
        assert!(
            matches!(&cut, Err(LoadError::Invalid { file: named, .. }) if named == file),
            "{cut:?}"
        );
        // What a checkout or an editor on Windows does is no edit.
        load(file, &|text| format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    }
    let missing = Pack::load("nowhere").unwrap_err().to_string();
    assert!(
        missing.starts_with("cannot read pack.ron") && missing.ends_with("nowhere"),
        "{missing}"
    );
}

#[test]
fn the_runtime_gives_the_key_of_a_text_even_from_an_arguments_default() {
    let project = Project::new()
        .with(
            "actions/greet",
            r#"Action(arguments: {"words": (takes: Text, default: Text("Hail"))},
                stand_in: (effects: [(action: "say", with: {"text": Var("words")})]))"#,
        )
        .with("commands/c", r#"Command(policy: Instant, on_start: [(action: "greet"), $say(Ho)])"#);
    let texts: BTreeMap<String, String> =
        ron::from_str(&text(&export(&project), "texts.ron")).unwrap();
    let mut play = Match::new(project.pack(), 0);
    play.give(A, Way::Issue, "c", Target::None);
    let translated = play.runtime.drain_events().filter_map(|event| match event.kind {
        EventKind::Said(words) => texts.get(words.key()),
        _ => None,
    });
    assert_eq!(translated.collect::<Vec<_>>(), ["Hail", "Ho"]);
}

#[test]
fn a_checkout_with_other_line_ends_changes_no_text() {
    let project =
        Project::new().with("commands/c", r#"Command(endless: true, description: "One\nTwo")"#);
    let files = export(&project);
    let pack = Pack::load_with(|file| Ok(text(&files, file).replace('\n', "\r\n").into_bytes()));
    let pack = pack.unwrap();
    let info = pack.command_info(pack.command("c").unwrap()).unwrap();
    assert_eq!(info.description.as_str(), "One\nTwo");
}

#[test]
fn exporting_again_mends_a_pack_whatever_became_of_its_manifest() {
    let project = Project::new();
    let files = export(&project);
    let manifest = text(&files, "pack.ron");
    for damaged in [
        format!("\u{feff}{}", manifest.replace('\n', "\r\n")),
        manifest[..manifest.len() / 2].to_owned(),
        format!("<<<<<<< ours\n{manifest}=======\n{manifest}>>>>>>> theirs\n"),
    ] {
        fs::write(project.path("pack/pack.ron"), damaged).unwrap();
        fs::write(project.path("pack/commands/hit.ron"), "<<<<<<< ours").unwrap();
        assert!(export(&project) == files);
    }
    fs::write(project.path("pack/pack.ron"), "// Somebody else's\n()").unwrap();
    project.call("export p --out pack").exits(1).says("not written by an export");
}

#[test]
fn an_export_touches_a_manifest_that_it_does_not_change() {
    let project = Project::new();
    export(&project);
    let path = project.path("pack/pack.ron");
    fs::File::options().write(true).open(&path).unwrap().set_modified(UNIX_EPOCH).unwrap();
    export(&project);
    assert!(fs::metadata(&path).unwrap().modified().unwrap() > UNIX_EPOCH);
}

#[test]
fn a_pack_is_not_written_among_a_projects_assets() {
    let project = Project::new();
    for folder in ["p/commands", "p/actions"] {
        project.call(&format!("export p --out {folder}")).exits(1).says("a project's own assets");
    }
    project.call("export p --out p/pack").exits(0);
    project.call("check p").exits(0);
}

#[test]
fn a_pack_has_the_maps_but_for_those_with_errors() {
    let project =
        Project::new().with("maps/torn", "Map(").with("maps/ragged", r#"Map(rows: ["..", "."])"#);
    project.call("export p --out pack").exits(0).says("are left out: ragged, torn");
    let pack = project.pack();
    assert_eq!(pack.maps().collect::<Vec<_>>(), ["field"]);
    assert!(adjutant::Navigator::on_map(&pack, "field").unwrap().grid().width() > 9);
    assert!(adjutant::Navigator::on_map(&pack, "torn").is_none());
}

#[test]
fn a_pack_of_format_2_loads_whole() {
    let pack =
        Pack::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format_2/starter/pack")).unwrap();
    let soldier = pack.kind("soldier").unwrap();
    assert_eq!((pack.card(soldier).len(), pack.maps().count()), (6, 0));
    assert_eq!(pack.kind_info(soldier).unwrap().radius, None);
}

#[test]
fn a_pack_and_a_save_of_format_3_go_on_with_what_was_paid() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format_3/stronghold");
    let (pack, mut game) = (Pack::load(folder.join("pack")).unwrap(), Game::default());
    let (gold, [barracks, team]) = (pack.attribute("gold").unwrap(), [0, 1].map(ActorId));
    game.set_attribute(team, gold, 20.0);
    let saved = fs::read_to_string(folder.join("runtime.ron")).unwrap();
    let mut runtime = Runtime::restore(&mut game, &saved, pack).unwrap();
    assert_eq!(runtime.production(barracks).unwrap().progress, 0.1);
    assert_eq!(runtime.card(&game, &[barracks]).commands.len(), 3);
    runtime.clear_queue(&mut game, barracks);
    runtime.cancel(&mut game, barracks);
    assert_eq!(game.attribute(team, gold), Some(120.0));
}

#[test]
fn worlds_that_were_saved_in_format_4_go_on() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format_4");
    let restore = |sample: &str| {
        let saved = fs::read_to_string(folder.join(sample).join("world.ron")).unwrap();
        World::restore(&saved, Pack::load(folder.join(sample).join("pack")).unwrap()).unwrap()
    };
    let mut colony = restore("colony");
    let claims = |world: &World| {
        Vec::from_iter(world.runtime().units().filter_map(|it| world.board().claim_of(it)))
    };
    let held = claims(&colony);
    assert_eq!((colony.runtime().now(), held.len()), (Tick(90), 4));
    (0..900).for_each(|_| colony.tick());
    assert_ne!(claims(&colony), held);

    let mut heist = restore("heist");
    let guard = heist.runtime().units().find(|&it| !heist.runtime().memories(it).is_empty());
    let place = |world: &World| world.host().position(guard.unwrap()).unwrap();
    let start = place(&heist);
    (0..15).for_each(|_| heist.tick());
    assert!(place(&heist).distance(start) > 0.5, "the guard stopped on its way to the noise");
}

#[test]
fn a_large_export_is_skipped_only_while_nothing_has_changed() {
    let icon = |color: &str| {
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><rect width="8" height="8" fill="{color}"/></svg>"#
        )
    };
    let commands = (0..200).map(|number| format!("commands/c{number}"));
    let project = commands
        .fold(Project::new(), |project, file| project.with(&file, r#"Command(parent: "pause")"#))
        .with("commands/own", r#"Command(name: "Aa", icons: (normal: File("icons/own.svg")))"#);
    project.write("icons/own.svg", icon("#f00"));
    let first = project.call("export p --out pack").exits(0);
    let (pack, stamp) = (files_in(&project.path("pack")), project.path(".state/last_export.json"));

    // Only an export that is skipped repeats the stamp's count.
    let text = fs::read_to_string(&stamp).unwrap();
    fs::write(&stamp, text.replace(&format!(r#""files":{}"#, pack.len()), r#""files":7"#)).unwrap();
    let again = project.call("export p --out pack").exits(0).says("Exported 7 files");
    assert!(again.err.contains("warning") && again.err == first.err, "{}", again.err);

    let edited = pack["commands/own.ron"].to_ascii_lowercase();
    fs::write(project.path("pack/commands/own.ron"), edited).unwrap();
    assert!(export(&project) == pack, "an edit of the pack stays");
    fs::remove_file(project.path("pack/commands/c7.ron")).unwrap();
    assert!(export(&project) == pack, "a removed file is not written again");
    project.write("icons/own.svg", icon("#00f"));
    assert!(export(&project) != pack, "the icon is stale");
    let project = project.edit("commands/own", "Aa", "Bb");
    assert!(self::text(&export(&project), "texts.ron").contains("Bb"));
    let project = project.with("commands/torn", "Command(");
    project.call("export p --out pack").exits(1);
}
