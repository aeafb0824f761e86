//! The tables of numbers, out to a spreadsheet and back.

use std::fs;

use crate::support::{Answer, Project, files_in};

fn family() -> Project {
    Project::new()
        .adding("actors/trooper", r#"name: "=Trooper, \"first\"", attributes: {"health": 1.125}"#)
        .with("actors/veteran", "// The best.\nActorKind(parent: \"trooper\", name: \"007\")")
        .adding("commands/pause", r#"cost: (pays: {"mana": Attribute(Unit, "health")})"#)
}

fn exported(project: &Project, arguments: &str) -> String {
    project.call(&format!("export-table p {arguments} --out t.csv")).exits(0);
    fs::read_to_string(project.path("t.csv")).unwrap()
}

fn import(project: &Project, text: impl AsRef<[u8]>, flags: &str) -> Answer {
    fs::write(project.path("in.csv"), text).unwrap();
    project.call(&format!("import in.csv --into p {flags}"))
}

#[test]
fn text_goes_out_as_text_and_an_untouched_table_changes_no_file() {
    let project = family();
    let before = files_in(&project.path("p"));
    let kinds = exported(&project, "kinds");
    assert!(kinds.contains("trooper,\"'=Trooper, \"\"first\"\"\",,1.1250,"), "{kinds}");
    assert!(kinds.contains("veteran,'007,trooper,1.1250,"), "{kinds}");
    assert!(exported(&project, "commands").contains("pause,Pause,base,(formula),1"));
    for arguments in ["kinds", "kinds --decimal-comma", "commands"] {
        import(&project, exported(&project, arguments), "").exits(0);
        assert_eq!(files_in(&project.path("p")), before, "{arguments}");
    }
}

#[test]
fn a_table_comes_back_the_same_however_a_spreadsheet_saved_it() {
    let utf16 = "\u{feff}kind\thealth\tmana\r\nveteran\t2,5\t1 200\r\n".encode_utf16();
    let files: [Vec<u8>; 6] = [
        "kind,health,mana\nveteran,2.5,1200\n".into(),
        "\u{feff}Balance of each kind;;\r\n;;\r\nKind;Health;Mana\r\nVeteran;2,5;1.200\r\n;;\r\n"
            .into(),
        "sep=;\nkind;mana;health\nveteran;1200;2,50".into(),
        "kind,health,mana\rveteran,\"2,5\",\"1200\"\r".into(),
        ",kind, health ,mana,notes\n,veteran, 2.5 ,\"1,200\",strong\n,Total,2.5,1200\n".into(),
        utf16.flat_map(u16::to_le_bytes).collect(),
    ];
    for file in files {
        let project = family();
        import(&project, &file, "").exits(0);
        let text = fs::read_to_string(project.path("p/actors/veteran.ron")).unwrap();
        let is_right = text.contains(r#""health": 2.5"#) && text.contains(r#""mana": 1200.0"#);
        assert!(is_right && text.starts_with("// The best."), "{file:?} gave {text}");
    }
}

#[test]
fn a_dry_run_lists_what_would_change_by_inheritance_too() {
    let project = family();
    let before = files_in(&project.path("p"));
    let answer = import(&project, "kind,health\ntrooper,4\nvetran,9\n", "--dry-run").exits(0);
    answer.says("007: health 1.125 → 4, by inheritance").says(r#"did you mean "veteran""#);
    assert_eq!(files_in(&project.path("p")), before);
}

#[test]
fn a_cell_can_inherit_again_and_a_command_can_get_a_price() {
    let project = family();
    import(&project, "kind,health\ntrooper,inherit\n", "").exits(0).says("health 1.125 → 3");
    import(&project, "command,cost: count,seconds\nwalk,5,\npause,,2\n", "").exits(0);
    let read =
        |id: &str| fs::read_to_string(project.path(&format!("p/commands/{id}.ron"))).unwrap();
    assert!(read("walk").contains(r#"pays: {"count": Number(5.0)}"#), "{}", read("walk"));
    assert!(read("pause").contains(r#""seconds": Number(2.0)"#), "{}", read("pause"));
}

#[test]
fn a_change_of_currency_keeps_who_pays_and_the_refund() {
    let project = Project::new().adding(
        "commands/walk",
        r#"cost: (from: TeamOf(Unit), pays: {"count": Number(5)}, refund: 0.5)"#,
    );
    import(&project, "command,cost: count,cost: mana\nwalk,inherit,7\n", "").exits(0);
    let text = fs::read_to_string(project.path("p/commands/walk.ron")).unwrap();
    assert!(
        text.contains(r#"(from: TeamOf(Unit), pays: {"mana": Number(7.0)}, refund: 0.5)"#),
        "{text}"
    );
}

#[test]
fn a_table_that_cannot_be_read_for_sure_names_its_line_and_changes_nothing() {
    let project = family();
    let before = files_in(&project.path("p"));
    for (text, words) in [
        ("kind;mana\nstone;1\nveteran;1,250\n", "could mean 1250 or 1.25"),
        ("kind,mana\nstone,1\nveteran,#REF!\n", "is not a number"),
        ("kind,mana\nstone,1\nveteran,2,5\n", "has 3 cells"),
        ("kind,mana\nstone,1\nstone,2\n", "differs from line 2"),
        ("kind,mana\nstone,1\nveteran,\"2\n", "never closed"),
    ] {
        import(&project, text, "").exits(1).says("in.csv, line 3").says(words);
        assert_eq!(files_in(&project.path("p")), before);
    }
}
