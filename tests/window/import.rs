//! Importing, exporting tags, and exporting on each save.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use egui::Key;

use crate::desk::{Desk, make_project};
use crate::files::Dropped;

const TAGS: &str = r#"[/Script/GameplayTags.GameplayTagsSettings]
+GameplayTagTableList=/Game/More.More
+GameplayTagRedirects=(OldTagName="Status.Stunned",NewTagName="State.Dazed")
+GameplayTagList=(Tag="State.Wet",DevComment="淋湿")"#;

const TILED: &str = r#"<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
<layer name="Floor" width="2" height="1"><data encoding="csv">1,1</data></layer>
<layer name="Rocks" width="2" height="1"><data encoding="csv">0,1</data></layer>
<objectgroup><object name="Ada" type="soldier" x="4" y="4"/></objectgroup></map>"#;

impl Desk {
    fn file_beside(&self, name: &str, text: &str) -> PathBuf {
        let file = self.dir.path().join(name);
        fs::write(&file, text).unwrap();
        file
    }

    fn drop_text(&mut self, name: &str, text: &str) {
        let file = self.file_beside(name, text);
        self.harness.input_mut().dropped_files.push(Arc::new(Dropped(file)));
        self.harness.run_steps(2);
        self.settle();
    }

    pub fn in_file_menu(&mut self, entry: &str) {
        self.click("File");
        self.click(entry);
    }
}

#[test]
fn tags_come_in_from_the_menu_as_one_step_with_a_summary() {
    let mut desk = Desk::new("starter");
    let before = ["tags.ron", "commands/unit_order.ron"].map(|file| desk.saved(file));
    desk.in_file_menu("Import…");
    desk.answer_path(desk.file_beside("tags.ini", &TAGS[..TAGS.len() - 2]));
    desk.sees("Line 4: a quote is not closed");
    desk.answer_path(desk.file_beside("tags.ini", TAGS));
    for words in ["1 new tag.", "Status.Stunned is now State.Dazed", "/Game/More.More"] {
        desk.sees(words);
    }
    desk.click("OK");
    assert!(desk.saved("tags.ron").contains(r#"(name: "State.Wet", description: "淋湿")"#));
    assert!(desk.saved("commands/unit_order.ron").contains("State.Dazed"));

    desk.shortcut(Key::Z);
    desk.sees("Undone: Import tags.ini");
    assert_eq!(["tags.ron", "commands/unit_order.ron"].map(|file| desk.saved(file)), before);
}

#[test]
fn a_dropped_tiled_map_asks_for_its_walls() {
    let mut desk = Desk::new("starter");
    desk.drop_text("cave.tmx", TILED);
    desk.click("Cancel");
    assert!(!desk.shows("unsaved"));

    desk.drop_text("cave.tmx", TILED);
    desk.point_at(desk.at("Floor"));
    desk.sees("All wall. This may be a floor.");
    desk.click("Rocks");
    desk.sees("% of the map is wall.");
    desk.click("Import");
    desk.sees(r#"The tile layer "Floor""#);
    desk.click("OK");
    assert!(desk.saved("maps/cave.ron").contains(r#"".#""#));
    assert!(desk.saved("scenarios/cave.ron").contains(r#"name: "Ada", kind: "soldier""#));
}

#[test]
fn a_taken_id_asks_whether_to_keep_both() {
    let mut desk = Desk::new("starter");
    let map = |row: &str| format!("type octile\nheight 1\nwidth 3\nmap\n{row}\n");
    desk.drop_text("m.map", &map("@.."));
    desk.click("OK");
    desk.drop_text("m.map", &map(".@."));
    desk.click("Keep both");
    desk.click("OK");
    assert!(desk.saved("maps/m.ron").contains(r##""#..""##));
    assert!(desk.saved("maps/m_2.ron").contains(r#"".#.""#));

    desk.drop_text("m.map", &map("..@"));
    desk.click("Replace");
    desk.click("OK");
    assert!(desk.saved("maps/m.ron").contains(r#""..#""#));
}

#[test]
fn tags_go_out_to_an_ini_file_from_the_palette() {
    let mut desk = Desk::new("starter");
    desk.go_to("Export tags");
    desk.answer_path(desk.dir.path().join("tags.txt"));
    desk.sees("This is not an .ini file");
    desk.answer_path(desk.dir.path().join("Config/Tags/Mine.ini"));
    desk.sees("Exported 7 tags");
    let text = fs::read_to_string(desk.dir.path().join("Config/Tags/Mine.ini")).unwrap();
    assert!(text.contains(r#"(Tag="Status.Hidden",DevComment="Enemies lose track of it")"#));
}

#[test]
fn export_on_save_is_remembered_and_keeps_the_old_pack_when_it_fails() {
    let dir = tempfile::tempdir().unwrap();
    let [project, other, state, pack] = ["p", "q", "state", "pack"].map(|it| dir.path().join(it));
    [&project, &other].into_iter().for_each(|root| make_project(root, "starter"));
    let manifest = || fs::read_to_string(pack.join("pack.ron")).unwrap();
    let add_tag = |desk: &mut Desk, tag: &str, words: &str| {
        desk.drop_text("t.csv", &format!("Tag\n{tag}"));
        desk.click("OK");
        desk.shortcut(Key::S);
        desk.comes_to_see(words);
    };

    let mut desk = Desk::start(Some(&project), &state);
    desk.in_file_menu("Export on save");
    desk.answer_path(pack.clone());
    add_tag(&mut desk, "First", "Saved, and exported");
    assert!(manifest().contains("First"));
    drop(desk);

    add_tag(&mut Desk::start(Some(&other), &state), "Foreign", "Saved to");
    let mut desk = Desk::start(Some(&project), &state);
    add_tag(&mut desk, "Second", "Saved, and exported");
    let good = manifest();
    assert!(good.contains("Second") && !good.contains("Foreign"));

    fs::write(project.join("commands/bad.ron"), r#"Command(parent: "nobody")"#).unwrap();
    add_tag(&mut desk, "Third", "Saved, but not exported");
    desk.click("Pack not exported");
    desk.sees("The project has errors");
    desk.click("OK");
    assert_eq!(manifest(), good);

    fs::remove_file(project.join("commands/bad.ron")).unwrap();
    desk.shortcut(Key::S);
    desk.comes_to_see("Saved, and exported");
    assert!(manifest().contains("Third") && !desk.has("Pack not exported"));
    desk.in_file_menu("Export on save");
    add_tag(&mut desk, "Fourth", "Saved to");
    assert!(!manifest().contains("Fourth"));
}

#[test]
fn a_lone_floor_layer_can_come_in_with_no_walls() {
    let mut desk = Desk::new("starter");
    let floor: String = TILED.lines().filter(|line| !line.contains("Rocks")).collect();
    desk.drop_text("yard.tmx", &floor);
    desk.click("No walls");
    desk.click("Import");
    desk.sees("with 0 walls");
    assert!(!desk.shows("new error"));
    desk.click("OK");
    assert!(desk.saved("scenarios/yard.ron").contains("Ada"));
}

#[test]
fn the_summary_tells_of_errors_that_the_import_has_caused() {
    let mut desk = Desk::new("starter");
    desk.drop_text("field.map", "type octile\nheight 1\nwidth 2\nmap\n..\n");
    desk.click("Replace");
    desk.sees("new errors");
    desk.sees("scenarios/first_orders.ron: ");
}

#[test]
fn a_copy_does_not_export_over_the_originals_pack() {
    let dir = tempfile::tempdir().unwrap();
    let [project, copy, state, pack] = ["p", "q", "state", "pack"].map(|it| dir.path().join(it));
    make_project(&project, "starter");
    let add_tag = |desk: &mut Desk, tag: &str| {
        desk.drop_text("t.csv", &format!("Tag\n{tag}"));
        desk.click("OK");
    };
    let mut desk = Desk::start(Some(&project), &state);
    desk.in_file_menu("Export on save");
    desk.answer_path(pack.clone());
    add_tag(&mut desk, "Copied");
    desk.in_file_menu("Save to another folder…");
    desk.answer_path(copy.clone());
    desk.comes_to_see("Export on save is off");
    drop(desk);

    for (root, tag, words) in [(copy, "Later", "Saved to"), (project, "Own", "Saved, and exported")]
    {
        let mut desk = Desk::start(Some(&root), &state);
        add_tag(&mut desk, tag);
        desk.shortcut(Key::S);
        desk.comes_to_see(words);
        assert!(!fs::read_to_string(pack.join("pack.ron")).unwrap().contains("Copied"));
    }
}

#[test]
fn classes_that_name_no_kind_become_kinds_in_the_same_step() {
    let mut desk = Desk::new("starter");
    let map = TILED.replace("soldier", "Field hand");
    for sort in ["Leave out", "Worker"] {
        desk.drop_text("cave.tmx", &map);
        desk.click("Rocks");
        desk.click("Import");
        desk.sees("What are these objects?");
        desk.click(sort);
        desk.click("Import");
        desk.click("OK");
        assert_eq!(desk.has("Actor kind Field hand"), sort == "Worker");
    }
    assert!(desk.saved("scenarios/cave.ron").contains(r#"name: "Ada", kind: "field_hand""#));
    assert!(desk.saved("actors/field_hand.ron").contains("worker: true"));
    desk.shortcut(Key::Z);
    assert!(!desk.has("Actor kind Field hand") && !desk.has("Scenario Cave"));
}
