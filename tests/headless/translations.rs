//! A key stays with its text.

use std::collections::BTreeMap;
use std::fs;

use adjutant::{Pack, Target};

use crate::support::Project;

/// A command's refusals, each as the number in its condition and its words.
fn refusing(project: Project, refusals: &[(u32, &str)]) -> Project {
    let refusal = |(number, says): &(u32, &str)| {
        format!(r#"(when: Compare(Number({number}), Above, Number(0)), says: "{says}"),"#)
    };
    project.with(
        "commands/c",
        &format!(
            "Command(policy: Instant, refuses: [{}])",
            String::from_iter(refusals.iter().map(refusal))
        ),
    )
}

/// The key of each refusal, by its words.
fn keys(project: &Project, out: &str) -> BTreeMap<String, String> {
    project.call(&format!("export p --out {out}")).exits(0);
    let texts: BTreeMap<String, String> =
        ron::from_str(&project.text(&format!("{out}/texts.ron"))).unwrap();
    texts
        .into_iter()
        .filter(|(key, _)| key.starts_with("commands.c.refuses"))
        .map(|(key, words)| (words, key))
        .collect()
}

#[test]
fn no_key_passes_to_another_text_in_any_folder_that_is_exported_to() {
    let project = refusing(Project::new(), &[(1, "Tired"), (2, "Afraid")]);
    let first = keys(&project, "a");
    assert_eq!([&first["Tired"], &first["Afraid"]], ["commands.c.refuses", "commands.c.refuses.2"]);

    let project = refusing(project, &[(3, "Busy"), (2, "Scared"), (9, "Tired")]);
    let second = keys(&project, "b");
    assert_eq!([&second["Tired"], &second["Scared"]], [&first["Tired"], &first["Afraid"]]);
    assert!(!first.values().any(|key| *key == second["Busy"]));

    let project = refusing(project, &[(4, "Lost")]);
    let third = keys(&project, "c");
    assert!(!second.values().any(|key| *key == third["Lost"]));
    assert_eq!(keys(&refusing(project, &[(1, "Tired")]), "d")["Tired"], first["Tired"]);
}

#[test]
fn the_keys_of_a_pack_that_is_there_are_kept_and_a_game_gets_them() {
    let project = refusing(Project::new(), &[(0, "Tired")]);
    let first = keys(&project, "pack");
    fs::remove_file(project.path("p/text_keys.ron")).unwrap();
    let project = refusing(project, &[(3, "Busy"), (0, "Tired")]);
    let second = keys(&project, "pack");
    assert_eq!(second["Tired"], first["Tired"]);

    let game = crate::game::Match::new(Pack::load(project.path("pack")).unwrap(), 0);
    let order = adjutant::Order::new(game.runtime.pack().command("c").unwrap(), Target::None);
    let answer = game.runtime.availability(&game.game, crate::game::A, &order);
    assert!(format!("{answer:?}").contains(&second["Busy"]), "{answer:?}");
}

#[test]
fn a_record_of_keys_that_cannot_be_read_stops_the_export() {
    let project = Project::new().with("text_keys", "{\n<<<<<<< HEAD\n}");
    project
        .call("export p --out pack")
        .exits(1)
        .says("text_keys.ron, line 2: this is a conflict marker");
}

#[test]
fn of_two_new_texts_with_an_old_ones_condition_neither_gets_its_key() {
    let project = refusing(Project::new(), &[(1, "Im tired")]);
    let first = keys(&project, "pack");
    let second = keys(&refusing(project, &[(1, "Go away"), (1, "I am tired")]), "pack");
    assert!(second.values().all(|key| *key != first["Im tired"]));
}

#[test]
fn a_damaged_pack_still_tells_its_keys_and_a_read_only_record_stops_the_export() {
    let project = refusing(Project::new(), &[(1, "Tired")]);
    let (first, record) = (keys(&project, "pack"), project.path("p/text_keys.ron"));
    for file in [&record, &project.path("pack/commands/c.ron")] {
        fs::remove_file(file).unwrap();
    }
    let project = refusing(project, &[(2, "Busy"), (1, "Tired")]);
    assert_eq!(keys(&project, "pack")["Tired"], first["Tired"]);

    let mut permissions = record.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(record, permissions).unwrap();
    refusing(project, &[(3, "Lost")])
        .call("export p --out pack")
        .exits(1)
        .says("text_keys.ron is read-only");
}
