//! Unreal's gameplay tags, in and out.

use serde::Deserialize;

use crate::support::{Answer, Project, files_in};

const SETTINGS: &str = "[/Script/GameplayTags.GameplayTagsSettings]\n";

impl Project {
    /// Writes a file beside the project, and imports it with any further arguments.
    pub fn import(&self, call: &str, bytes: impl AsRef<[u8]>) -> Answer {
        std::fs::write(self.path(call.split(' ').next().unwrap()), bytes).unwrap();
        self.call(&format!("import {call} --into p"))
    }

    /// The import fails with these words, and changes no file.
    #[track_caller]
    pub fn refuses(&self, call: &str, bytes: impl AsRef<[u8]>, words: &str) {
        let before = files_in(&self.path("p"));
        self.import(call, bytes).exits(1).says(words);
        assert!(files_in(&self.path("p")) == before);
    }

    pub fn text(&self, file: &str) -> String {
        std::fs::read_to_string(self.path(file)).unwrap()
    }

    /// Each declared tag as `name` or `name: description`.
    pub fn declared(&self) -> Vec<String> {
        #[derive(Deserialize)]
        struct Declared {
            name: String,
            #[serde(default)]
            description: String,
        }
        let tags: Vec<Declared> = ron::from_str(&self.text("p/tags.ron")).unwrap();
        let line = |tag: Declared| match tag.description.as_str() {
            "" => tag.name,
            words => format!("{}: {words}", tag.name),
        };
        tags.into_iter().map(line).collect()
    }
}

/// A project with nothing but these tags.
pub fn with_tags(tags: &str) -> Project {
    let project = Project::new();
    std::fs::remove_dir_all(project.path("p")).unwrap();
    project.with("project", "Project(format: 1)").with("tags", &format!("[{tags}]"))
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn redirects(pairs: &[(&str, &str)]) -> String {
    let line = |(old, new): &(&str, &str)| {
        format!("+GameplayTagRedirects=(OldTagName=\"{old}\",NewTagName=\"{new}\")\n")
    };
    format!("{SETTINGS}{}", pairs.iter().map(line).collect::<String>())
}

#[test]
fn every_form_of_a_list_gives_the_same_tags() {
    let ini = r#";METADATA=(Diff=true, UseCommands=true)
[/Script/GameplayTags.GameplayTagsSettings]
InvalidTagCharacters="\"\',"
+CommonlyReplicatedTags=Not.Declared
;+GameplayTagList=(Tag="Commented.Out",DevComment="")
+GameplayTagList=(Tag="A.B",DevComment="it\'s \"x\", (y); 眩晕")
+GameplayTagList=(Tag="C",DevComment="")
"#;
    let by_hand = r#"[/script/gameplaytags.gameplaytagslist]

  gameplaytaglist = ( devcomment = "it's \"x\", (y); 眩晕" , tag = A.B ) ; why
GameplayTagList=(Tag="Gone")
-GameplayTagList=(Tag="Gone")
RestrictedGameplayTagList=(bAllowNonRestrictedChildren=False,Tag="C")"#;
    let comment = r#""it's ""x"", (y); 眩晕""#;
    let table = |head: &str, between: &str| {
        format!("{head}\n0{between}A.B{between}{comment}\n1{between}C{between}\n")
    };
    let forms: [(&str, Vec<u8>); 13] = [
        ("a.ini", ini.into()),
        ("a.INI", format!("\u{feff}{}", ini.replace('\n', "\r\n")).into()),
        ("a.ini", utf16(ini)),
        ("a.ini", by_hand.into()),
        ("a.txt", ini.into()),
        ("a.csv", table("---,Tag,DevComment", ",").into()),
        ("a.csv", table("Tag,Tag,DevComment", ",").into()),
        ("a.csv", table("sep=;\n;TAG;dev comment", ";").into()),
        ("a.csv", table("Tags,,\n\n,,\nName, Tag, DevComment,,\n,,", ", ").into()),
        ("a.txt", utf16(&table("\tTag\tDevComment", "\t").replace('\n', "\r\n"))),
        ("a.csv", format!("DevComment|Tag\n{comment}|A.B\nDevComment|Tag\n|C").into()),
        ("a.csv", format!(",Tag,DevComment\r0,A.B,{comment}\r1,C\r").into()),
        ("a.csv", table(",Tag,DevComment", ",").replace("A.B", r#""(TagName=""A.B"")""#).into()),
    ];
    for (file, bytes) in forms {
        let project = with_tags("");
        project.import(file, &bytes).exits(0).says("2 new tags.");
        let wanted = [r#"A.B: it's "x", (y); 眩晕"#, "C"];
        assert_eq!(project.declared(), wanted, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_damaged_list_is_refused_at_its_line() {
    let project = with_tags("");
    for (entry, words) in [
        (r#"(Tag="B",DevComment="cut"#, "a quote is not closed"),
        (r#"(Tag="B""#, "the entry has no closing bracket"),
        (r#"(DevComment="")"#, "the entry has no Tag"),
        (r#"(Tag="B",Tag="C")"#, "the field Tag is repeated"),
        (r#"(Tag="B",DevComment="a "b" c")"#, r#""b" c")" follows a closing quote"#),
        (r#"(Tag="B")(Tag="C")"#, r#""(Tag="C")" follows the closing bracket"#),
    ] {
        let text = format!("{SETTINGS}+GameplayTagList=(Tag=\"A\")\n+GameplayTagList={entry}");
        project.refuses("a.ini", text, &format!("a.ini, line 3: {words}"));
    }
    for (rows, words) in [
        (&b"1,B,\"open\n2,C,"[..], "a quote is never closed"),
        (b"1,B,\"open\n2,C,\"next\"", "a quote is not closed at the end of its cell"),
        (b"1,B,one, two", "this row has 4 cells, and the headings have 3"),
        (b"1,B,caf\xe9", "this is neither UTF-8"),
    ] {
        let text = [b",Tag,DevComment\n0,A,\"two\nlines\"\n\n", rows].concat();
        project.refuses("a.csv", text, &format!("a.csv, line 5: {words}"));
    }
    project.refuses("a.csv", "0,A,\n", "no column has the heading Tag");
    project.refuses("a.ini", "[Core]\nPaths=x", "no GameplayTagList line");
    project.refuses("a.ini", "", "the file is empty");
    project.refuses("a.xlsx", "PK", "as CSV");
    project.refuses("a.doc", "words", "this kind of file cannot be imported");
    project.call("import none.ini --into p").exits(1).says("none.ini: the file cannot be read");
    project.call("import a.ini").exits(2);
    std::fs::File::create(project.path("big.ini")).unwrap().set_len((64 << 20) + 1).unwrap();
    project.call("import big.ini --into p").exits(1).says("limit of 64 MiB");
    project.with("tags", "[(name: ").refuses(
        "a.csv",
        "Tag\nA",
        "tags.ron: this file of the project",
    );
}

#[test]
fn what_does_not_come_in_is_named() {
    let project = with_tags("");
    let ini = r#"+GameplayTagTableList=/Game/DT_Tags.DT_Tags
+GameplayTagList=(Tag="A..B")
+GameplayTagsList=(Tag="Misspelt")
+GameplayTagList=(Tag="Fine",DevComent="lost")
[/Script/Other]
+GameplayTagList=(Tag="Elsewhere")"#;
    (project.import("a.ini", format!("{SETTINGS}{ini}")).exits(0))
        .says(r#"Line 2: GameplayTagTableList names the binary asset "/Game/DT_Tags.DT_Tags""#)
        .says(r#"Line 5: the field "devcoment""#)
        .says(r#"Line 3: "A..B" cannot be a tag"#)
        .says(r#"(Tag="Misspelt")" is not a GameplayTagList entry"#)
        .says(r#"(Tag="Elsewhere")" is in another section"#);
    (project.import("a.csv", ",Tag,Owner\n0,,x\n1,Good,x\nTotal,2").exits(0))
        .says(r#"Line 2: the row "0,,x" has no tag"#)
        .says(r#"Column 3, "Owner""#);
    assert_eq!(project.declared(), ["Fine", "Good"]);
}

#[test]
fn the_projects_own_tags_and_comments_stay() {
    let project = with_tags("(name: \"A\", description: \"ours\"), // why\n(name: \"B\")");
    let table = ",Tag,DevComment\n0,a,theirs\n1,b,filled\n2,C,\n3,c,late";
    (project.import("a.csv", table).exits(0))
        .says("1 new tag, and 2 that the project had already")
        .says(r#"Line 2: the comment "theirs", since A has a description already"#);
    assert_eq!(project.declared(), ["A: ours", "B: filled", "C: late"]);
    let once = project.text("p/tags.ron");
    assert!(once.contains("\"ours\"), // why\n"));
    project.import("a.csv", table).exits(0).says("0 new tags");
    assert_eq!(project.text("p/tags.ron"), once);
}

#[test]
fn a_redirect_renames_that_exact_tag_with_its_uses_and_declares_none() {
    let project =
        with_tags(r#"(name: "Old", description: "kept"), (name: "Old.Child"), (name: "P.Only")"#)
            .with("actors/k", r#"ActorKind(tags: ["old", "Old.Child", "P"])"#);
    let pairs = [("Mid", "New"), ("OLD", "Mid"), ("P.Only", "Q"), ("Absent", "Unseen")];
    (project.import("a.ini", redirects(&pairs)).exits(0))
        .says("Old is now New")
        .says("2 redirects found nothing to rename");
    assert_eq!(project.declared(), ["New: kept", "Old.Child", "Q", "P"]);
    assert!(project.text("p/actors/k.ron").contains(r#"["New", "Old.Child", "P"]"#));
    project.call("check p").exits(0).says("no problems");
}

#[test]
fn redirects_that_meet_merge_and_those_that_circle_are_left_out() {
    let project =
        with_tags(r#"(name: "A", description: "a"), (name: "B"), (name: "A.Stays"), (name: "X")"#);
    let text = redirects(&[("A", "B"), ("A", "C"), ("X", "Y"), ("Y", "X"), ("B", "None")]);
    (project.import("a.ini", text + "+GameplayTagList=(Tag=\"A.Stays\")").exits(0))
        .says("Line 3: the redirect to C, since A has another")
        .says("Line 4: the redirect of X, which goes in a circle");
    assert_eq!(project.declared(), ["B: a", "A.Stays", "X"]);
}

#[test]
fn a_list_of_over_a_megabyte_comes_in() {
    let line =
        |n| format!("+GameplayTagList=(Tag=\"G{}.Tag{n}\",DevComment=\"第{n}个\")\n", n % 50);
    let (project, text) = (with_tags(""), (0..20_000).map(line).collect::<String>());
    assert!(text.len() > 1 << 20);
    project.import("a.ini", text).exits(0);
    assert_eq!(project.declared()[19_999], "G9.Tag9959: 第9959个");
}

#[test]
fn exported_tags_come_back_the_same() {
    let project =
        with_tags(r#"(name: "A.B", description: "it's \"x\"\nC:\\new 眩晕"), (name: "C")"#);
    for (file, start) in [
        ("DefaultGameplayTags.ini", "Settings]\nImportTagsFromConfig=True\n+GameplayTagList=("),
        ("Mine.ini", "GameplayTagsList]\nGameplayTagList=("),
    ] {
        project.call(&format!("export-tags p --out {file}")).exits(0).says("Exported 2 tags");
        let (text, other) = (project.text(file), with_tags(""));
        assert!(text.contains(start), "{text}");
        other.import(file, text).exits(0);
        assert_eq!(other.declared(), project.declared());
    }
}

#[test]
fn an_export_keeps_what_else_the_file_holds() {
    let project = with_tags(r#"(name: "a", description: "new"), (name: "B"), (name: "C")"#);
    let file = |a: &str, c: &str| {
        let text = format!(
            r#"{SETTINGS}FastReplication=True
+GameplayTagRedirects=(OldTagName="X",NewTagName="Theirs")
+GameplayTagList=(Tag="A",DevComment="{a}")
+GameplayTagList=(Tag="B",DevComment="only here")
+GameplayTagList=(Tag="Theirs",DevComment="")
{c}
[Other]
Key=1
"#
        );
        text.replace('\n', "\r\n")
    };
    std::fs::write(project.path("t.ini"), file("old", "")).unwrap();
    project.call("export-tags p --out t.ini").exits(0).says("1 new, 1 with a new comment");
    assert_eq!(
        project.text("t.ini"),
        file("new", "+GameplayTagList=(Tag=\"C\",DevComment=\"\")\n")
    );

    std::fs::write(project.path("t.ini"), "[Engine]\nKey=1").unwrap();
    project.call("export-tags p --out t.ini").exits(1).says("no GameplayTagList line");
    assert_eq!(project.text("t.ini"), "[Engine]\nKey=1");
    project.call("export-tags p --out p/tags.ron").exits(1).says("not an .ini file");
}

#[test]
fn suspect_rows_are_named_and_no_tag_is_lost() {
    let cases: [(&str, &[&str], &str); 12] = [
        (
            "Tag;DevComment\nA.B;x\nTAG;devcomment\nA.C;y",
            &["A.B: x", "A.C: y"],
            r#"New: "A.B", "A.C"."#,
        ),
        ("Tag,DevComment\nTags,Comment\nTag,x", &["Tag: x"], "1 new tag."),
        (
            "---,Tag,DevComment\n0,A.B,x\nA.C,wet",
            &["A.B: x", "A.C: wet"],
            r#"Line 3: the row "A.C,wet" seems"#,
        ),
        ("---,Tag,DevComment\nRow.1,A.B,x\nRow.2,Wet", &["A.B: x", "Wet"], r#"symbol: "Wet"."#),
        (
            ",Tag,DevComment\n0,#REF!,x\n1,#N/A\n2,A,#NAME?",
            &["A"],
            r#""1,#N/A" has a formula's error"#,
        ),
        ("Tag,DevComment\nA.B\nTotal,3", &["A.B"], r#""Total,3" is a row of totals"#),
        ("Tag,DevComment\nTotal,of all", &["Total: of all"], "1 new tag."),
        (
            "Tag\nA\nA.B\nCombat tags\nMove",
            &["A", "A.B", "Combat tags", "Move"],
            r#"symbol: "Combat tags", "Move"."#,
        ),
        (
            "Tag,DevComment,,Tag,DevComment\nA.B,x,,C.D,y\n,,,C.E",
            &["A.B: x", "C.D: y", "C.E"],
            "3 new tags.",
        ),
        ("Tag,Tag\nA.B,C.D", &["C.D"], r#"Column 1, "Tag""#),
        (
            "Tags,,\n,,\nName,Gameplay Tags,Kommentar\n0,A.B,x",
            &["A.B"],
            r#"Line 3, "Name,Gameplay Tags,Kommentar", was taken"#,
        ),
        ("Tag,DevComment\n,alone", &[], r#"",alone" has no tag"#),
    ];
    for (table, tags, words) in cases {
        let project = with_tags("");
        project.import("a.csv", table).exits(0).says(words);
        assert_eq!(project.declared(), tags, "{table}");
    }
    let project = with_tags("");
    project.refuses(
        "a.csv",
        "Tags\n\nName,Etikett\nA.B",
        r#"Line 1, "Tags", was taken as the headings"#,
    );
    project.refuses("a.csv", "Tag,Comment\nA,x\nComment,Tag\ny,B", "line 3: this row has headings");
    let many: String = (0..40).map(|n| format!("\nA.T{n}")).collect();
    project.import("a.csv", format!("Tag{many}")).exits(0).says(r#""A.T29" and 10 more."#);
}

#[test]
fn gbk_is_refused_or_doubted() {
    let project = with_tags("");
    project.refuses("a.csv", b"Tag,Comment\nA,\xb3\xb1\xca\xaa", r#"in Excel, as "CSV UTF-8""#);
}

#[test]
fn a_redirect_into_its_own_branch_renames_once() {
    let project = with_tags(r#"(name: "A"), (name: "A.Fire")"#);
    for _ in 0..2 {
        project.import("a.ini", redirects(&[("A", "A.Old")])).exits(0);
        assert_eq!(project.declared(), ["A.Old", "A.Fire"]);
    }
}

#[test]
fn an_export_heeds_the_files_redirects_and_keeps_a_lines_comment() {
    let project = with_tags(r#"(name: "Old"), (name: "A", description: "new")"#);
    let file = |comment: &str| {
        let start = redirects(&[("Old", "New")]);
        format!("{start}+GameplayTagList=(Tag=\"A\",DevComment=\"{comment}\") ; why (so)\n")
    };
    std::fs::write(project.path("t.ini"), file("a ; b")).unwrap();
    (project.call("export-tags p --out t.ini").exits(0))
        .says("Exported 1 tag ")
        .says(r#"redirects them: "Old"."#);
    assert_eq!(project.text("t.ini"), file("new"));
}

#[test]
fn one_tag_adds_one_line_in_its_place_and_a_rename_keeps_its_comment() {
    let file = |more: &str, last: &str| {
        format!(
            "// Ours\r\n[\r\n\t(name: \"A\"), // a\r\n{more}\r\n\t// Late ones\r\n\t(name: \"{last}\") // z\r\n]"
        )
    };
    let project = with_tags("");
    project.write("tags.ron", file("", "Z"));
    project.import("a.ini", redirects(&[("Z", "Y")]) + "+GameplayTagList=(Tag=\"M\")").exits(0);
    assert_eq!(project.text("p/tags.ron"), file("\t(name: \"M\"),\r\n", "Y"));
}

#[test]
fn old_lists_of_bare_names_come_in_and_a_conflict_does_not() {
    let project = with_tags("");
    project
        .import(
            "a.ini",
            format!("{SETTINGS}+GameplayTags=A.B\n+GameplayTags=\"C\"\n-GameplayTags=C"),
        )
        .exits(0);
    project.import("b.ini", "[UserTags]\nGameplayTags=D").exits(0);
    assert_eq!(project.declared(), ["A.B", "D"]);
    project.refuses(
        "a.ini",
        format!("{SETTINGS}<<<<<<< HEAD\n+GameplayTags=E\n=======\n>>>>>>> b"),
        "line 2: this is a conflict marker",
    );
}

#[test]
fn an_export_that_unreal_would_pass_over_is_refused() {
    let (project, main) = (with_tags(r#"(name: "A-b")"#), "Config/DefaultGameplayTags.ini");
    std::fs::create_dir_all(project.path("Config/Tags")).unwrap();
    let restricted = r#"+RestrictedConfigFiles=(RestrictedConfigName="Own.ini")"#;
    for (setting, out, words) in [
        ("ImportTagsFromConfig=False", main, "line 2: ImportTagsFromConfig=False"),
        ("ImportTagsFromConfig=false", "Config/Tags/Own.ini", "DefaultGameplayTags.ini, line 2"),
        (restricted, "Config/Tags/Own.ini", "a restricted list"),
        ("[/Script/GameplayTags.RestrictedGameplayTagsList]", main, "a restricted list"),
        (r#"InvalidTagCharacters="\"\',-""#, main, r#""A-b""#),
    ] {
        std::fs::write(project.path(main), format!("{SETTINGS}{setting}")).unwrap();
        let before = files_in(&project.path("Config"));
        project.call(&format!("export-tags p --out {out}")).exits(1).says(words);
        assert!(files_in(&project.path("Config")) == before);
    }
    with_tags(r#"(name: "King's")"#).call("export-tags p --out t.ini").exits(1).says("King's");
}
