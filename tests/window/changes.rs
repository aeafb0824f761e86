//! The Changes panel, and merge conflicts.

use std::fs;
use std::path::Path;
use std::process::Command;

use egui::Key;

use crate::desk::Desk;

fn replace(root: &Path, file: &str, old: &str, new: &str) {
    let text = fs::read_to_string(root.join(file)).unwrap();
    assert!(text.contains(old), "{old}");
    fs::write(root.join(file), text.replace(old, new)).unwrap();
}

/// Runs each line, and returns whether the last has succeeded.
fn git(root: &Path, lines: &[&str]) -> bool {
    let user = "-c user.name=Test -c user.email=test@example.invalid";
    lines.iter().fold(true, |is_well, line| {
        assert!(is_well, "git failed before {line}");
        let mut git = Command::new("git");
        git.current_dir(root).env("GIT_CONFIG_GLOBAL", "/dev/null");
        git.args(user.split(' ')).args(line.split(' ')).output().unwrap().status.success()
    })
}

#[test]
fn an_unsaved_edit_is_listed_until_it_is_reverted_or_saved() {
    let mut desk = Desk::new("starter");
    desk.click("Changes");
    desk.sees("Nothing differs");
    desk.go_to("Attack command");
    desk.fill("Hotkey", "Q");
    desk.fill("Description", "Hit it.");
    desk.sees("Attack: hotkey A → Q");
    desk.go_to("Undo history");
    assert!(desk.has("Step 1: Edit Attack › hotkey"));
    desk.click("Close");
    desk.click("Revert Attack: hotkey A → Q");
    assert!(!desk.shows("hotkey A") && desk.shows("→ “Hit it.”"));
    assert!(desk.saved("commands/attack.ron").contains(r#"hotkey: "A""#));
    desk.sees("Nothing differs");
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs git")]
fn changes_since_a_commit_show_on_the_tree_and_tell_their_effect() {
    let mut desk = Desk::prepared("starter", |root| {
        let attack = "trees/attack.ron";
        let gone = r#"(name: "Sulk", enter_when: Never), "#;
        replace(
            &root,
            attack,
            "(\n                name: \"Close in\",",
            &format!("{gone}(name: \"Close in\","),
        );
        assert!(git(&root, &["init", "add .", "commit -m First"]));
        replace(&root, attack, gone, "");
        replace(&root, attack, "to: Fail)]", "to: Fail), (on: Tick, when: Never, to: Succeed)]");
        replace(&root, "project.ron", r#""speed": 3.0"#, r#""speed": 4.0"#);
    });
    desk.click("Changes");
    desk.click("Compare with");
    desk.comes_to_see(" First");
    desk.search("First");
    desk.comes_to_see("Project settings: speed 3 → 4");
    desk.click("Attack: state Sulk removed");
    assert!(desk.has("Removed node Sulk") && desk.shows("of Close in, added"));
    desk.click("Effects");
    desk.comes_to_see("First orders differs: from tick");
    desk.click("Revert Attack: state Sulk removed");
    assert!(desk.has("Node Sulk") && !desk.has("Removed node Sulk"));
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs git")]
fn a_typed_branch_comes_before_a_commit_that_mentions_it() {
    let mut desk = Desk::prepared("starter", |root| {
        assert!(git(&root, &["init", "add .", "commit -m First", "branch slow"]));
        replace(&root, "project.ron", r#""speed": 3.0"#, r#""speed": 2.0"#);
        assert!(git(&root, &["commit -am slow"]));
    });
    desk.click("Changes");
    desk.click("Compare with");
    desk.comes_to_see(" First");
    desk.search("slow");
    desk.comes_to_see("Project settings: speed 3 → 2");
}

#[test]
fn a_merge_conflict_is_a_choice_between_two_versions() {
    let mut desk = Desk::prepared("starter", |root| {
        let sides = "<<<<<<< HEAD\nhotkey: \"Q\", notes: \"Mine\",\n||||||| base\n=======\nhotkey: \"W\", // Why.\n>>>>>>> side\n";
        fs::write(root.join("commands/wave.ron"), format!("Command(\n{sides})\n")).unwrap();
    });
    desk.comes_to_see("Merge conflict in Command Wave");
    desk.click("Decide later");
    desk.click("1 error");
    desk.sees("There is a merge conflict in commands/wave.ron");
    desk.click("1 merge conflict");
    desk.click("All ours");
    desk.click("Theirs: W");
    desk.click("Write the file");
    let text = fs::read_to_string(desk.path("commands/wave.ron")).unwrap();
    assert!(
        ["\"W\"", "Mine", "// Why."].iter().all(|it| text.contains(it)) && !text.contains("<<"),
        "{text}"
    );
    desk.until("the file to be read again", |desk| !desk.shows("merge conflict"));
}

#[test]
fn edits_are_merged_with_those_on_disk_and_never_saved_over_a_merge() {
    let mut desk = Desk::new("starter");
    desk.go_to("Attack command");
    desk.fill("Hotkey", "Q");
    let marked = "<<<<<<< a\nendless: true,\n=======\nclears_queue: true,\n>>>>>>> b\n    parent:";
    replace(&desk.path(""), "commands/attack.ron", "    parent:", marked);
    desk.comes_to_see("Merge conflict in Command Attack");
    desk.click("Decide later");
    desk.shortcut(Key::S);
    assert!(!desk.has("Use only my version"));
    desk.click("Settle the merge…");
    desk.click("All ours");
    desk.click("Write the file");
    desk.comes_to_see("Merge both");
    desk.click("Merge both");
    let text = desk.saved("commands/attack.ron");
    assert!(text.contains("endless: true") && text.contains(r#"hotkey: "Q""#), "{text}");
}

#[test]
fn the_question_goes_away_when_the_merge_is_aborted() {
    let mut desk = Desk::new("starter");
    let marked = "<<<<<<< a\nendless: true,\n=======\nclears_queue: true,\n>>>>>>> b\n    parent:";
    replace(&desk.path(""), "commands/attack.ron", "    parent:", marked);
    desk.comes_to_see("Merge conflict in Command Attack");
    assert!(!desk.shows("No problems"));
    replace(&desk.path(""), "commands/attack.ron", marked, "    parent:");
    desk.until("the dialog to close", |desk| !desk.shows("Merge conflict in"));
    desk.sees("No problems");
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs git")]
fn a_conflict_names_its_branches_and_what_was_there_before() {
    let mut desk = Desk::prepared("starter", |root| {
        let set_hotkey = |key: &str| {
            replace(&root, "commands/attack.ron", r#"hotkey: "A""#, &format!("hotkey: {key:?}"));
        };
        assert!(git(&root, &["init -b main", "add .", "commit -m First", "checkout -b raids"]));
        set_hotkey("Q");
        assert!(git(&root, &["commit -am Second", "checkout main"]));
        set_hotkey("W");
        assert!(!git(&root, &["commit -am Third", "merge raids"]));
    });
    desk.comes_to_see("Ours is the branch “main”, and theirs is “raids”");
    assert!(desk.shows("Before, in this file: A") && desk.has("Theirs: Q"));
}

#[test]
#[cfg_attr(not(unix), ignore = "it needs git")]
fn a_conflict_of_tiles_names_their_place_and_their_terrain() {
    let mut desk = Desk::prepared("starter", |root| {
        let set_row = |old: &str, new: &str| {
            let [old, new] = [old, new].map(|row| format!("##\",\n        \"#{row}"));
            replace(&root, "maps/field.ron", &old, &new);
        };
        let terrain = r#"Map(terrain: {"m": (name: "Mud"), "w": (name: "Water")},"#;
        replace(&root, "maps/field.ron", "Map(", terrain);
        assert!(git(&root, &["init -b main", "add .", "commit -m First", "checkout -b raids"]));
        set_row("...", "mm#");
        assert!(git(&root, &["commit -am Second", "checkout main"]));
        set_row("...", "www");
        assert!(!git(&root, &["commit -am Third", "merge raids"]));
    });
    desk.comes_to_see("3 tiles between 1, 1 and 3, 1");
    assert!(desk.has("Ours: Water") && desk.has("Theirs: 2 × Mud, 1 × Wall"));
    desk.sees("Before, in this file: Ground");
}
