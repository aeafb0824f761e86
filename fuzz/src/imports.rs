//! What an import brings in saves and reads back, and exported tags come in again as they were.

use std::io::Write;
use std::path::Path;

use adjutant_core::model::{AssetKind, Source, id_error};
use adjutant_project::Project;
use adjutant_project::import::{ImportedContent, Options, Walls, export_tags, import};
use base64::Engine;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use quick_xml::events::Event;

use super::Case;
use super::project::assert_reads_back;

const INI: &str = r#"[/Script/GameplayTags.GameplayTagsSettings]
ImportTagsFromConfig=True
!GameplayTagList=ClearArray
+GameplayTagList=(Tag="Status.Burning",DevComment="It \"burns\"\n") ; hot
+GameplayTagList=(Tag=Bare.Name)
-GameplayTagList=(Tag="Bare.Name",DevComment="")
+RestrictedGameplayTagList=(bAllowNonRestrictedChildren=True,Tag="Status.Alive",DevComment="é")
+GameplayTagRedirects=(OldTagName="Status.Stunned",NewTagName="State.Dazed")
+GameplayTagRedirects=(OldTagName="State",NewTagName="Mood")
+GameplayTagTableList="/Game/Tags.Tags"
+RestrictedConfigFiles=(RestrictedConfigName="More.ini")
[Other]
GameplayTagList=(Tag="Stray")
"#;
const TABLE: &str = "Our tags\n\nName,Tag,DevComment,Owner\n1,A.B,\"one, \"\"two\"\"\nthree\",me\n\
    A.C,slipped\n3,\"(TagName=\"\"Status.Alive\"\")\",#REF!\n,Total,3\n";
const NUMBERS: &str =
    "Balance\n\nkind;name;health\n(defaults);;1,5\nunit;'=Unit;\"1.200,25\"\nside;;inherit\n";
const MOVING_AI: &str = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";
const OBJECTS: &str = r#"<group name="g" offsetx="4" offsety="2"><objectgroup name="o">
<object id="1" name="Ann" type="unit" x="40" y="8" width="8" height="8" rotation="90"><properties>
<property name="team" type="object" value="2"/><property name="health" type="float" value="3"/>
<property name="squad" value="First"/><property name="tags" value="Status.Alive"/>
<property name="count" value="2"/><property name="leader" type="bool" value="true"/></properties></object>
<object id="2" name="Blue" class="side" x="1" y="1"><point/></object>
<object id="3" gid="3" x="32" y="32" width="32" height="16"/>
<object id="4" template="a.tx" x="8" y="20"><polygon points="0,0 4,4 0,4"/></object>
</objectgroup><imagelayer name="sky"><image source="sky.png"/></imagelayer></group>"#;
const TILESET: &str = r#"<tileset name="t" tilewidth="32" tileheight="16" tilecount="9" objectalignment="center">
<tile id="1" type="unit"><properties><property name="team" value="Red"/></properties></tile></tileset>"#;
const JSON_MAP: &str = r#"{"type": "map", "orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 8, "tileheight": 8,
"tilesets": [{"firstgid": 1, "tileoffset": {"x": 1, "y": 2}, "tiles": [{"id": 0, "objectgroup": {"objects": [{"width": 4, "height": 9}]}}]}],
"layers": [{"type": "tilelayer", "width": 2, "height": 1, "data": [1, 0]}, {"type": "objectgroup", "name": "Collision", "objects": [
{"x": 1, "y": 2, "polyline": [{"x": 0, "y": 0}, {"x": 9, "y": 3}]}, {"width": 9, "height": 4, "ellipse": true, "rotation": 30}, {"gid": 1}]}]}"#;
const LDTK: &str = r#"{"jsonVersion": "1.5.3", "defaultGridSize": 16,
"defs": {"layers": [{"identifier": "Walls", "__type": "IntGrid", "gridSize": 16, "intGridValues": [{"value": 1, "identifier": "solid"}]}]},
"levels": [{"identifier": "Cave", "pxWid": 48, "pxHei": 32, "layerInstances": [
{"__identifier": "Walls", "__gridSize": 16, "__cWid": 3, "__cHei": 2, "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0,
"intGridCsv": [1, 0, 0, 1, 0, 0], "entityInstances": []},
{"__identifier": "Things", "__gridSize": 16, "__cWid": 3, "__cHei": 2, "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "intGridCsv": [], "entityInstances": [
{"__identifier": "Unit", "px": [24, 32], "__pivot": [0.5, 1.0], "width": 16, "height": 16, "fieldInstances": [
{"__identifier": "team", "__value": "Red"}, {"__identifier": "health", "__value": 5}, {"__identifier": "patrol", "__value": [{"cx": 2, "cy": 1}]}]},
{"__identifier": "Zone", "px": [16, 0], "__pivot": [0, 0], "width": 32, "height": 16, "fieldInstances": [{"__identifier": "name", "__value": "Camp"}]}]}]}]}"#;
const TEMPLATE: &str = r#"<template><tileset firstgid="1" source="a.tsx"/>
<object name="Bob" type="unit" gid="2" width="8" height="8"/></template>"#;

pub fn tag_seeds() -> Vec<Case> {
    let utf16 = format!("\u{feff}{}", TABLE.replace(',', "\t"));
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    vec![
        Case::new("", "a.ini", INI),
        Case::new("", "a.txt", INI.replace('\n', "\r\n")),
        Case::new("", "a.csv", TABLE),
        Case::new(
            "",
            "a.csv",
            "Tag;Comment;;Tag;Comment\nA.B;x;;C.D;y\nTag;Comment;;Tag;Comment\nE\n",
        ),
        Case::new("", "a.txt", utf16),
        Case::new("", "a.csv", NUMBERS),
    ]
}

pub fn map_seeds() -> Vec<Case> {
    let tmx = |title: &str, form: &str, data: &str| {
        let map = format!(
            r#"<?xml version="1.0"?>
<map {form} width="3" height="2" tilewidth="32" tileheight="16"><tileset firstgid="2" source="a.tsx"/>
<layer name="Walls" width="3" height="2">{data}</layer>
{OBJECTS}</map>"#
        );
        Case::new(title, "a.tmx", map).with("a.tsx", TILESET).with("a.tx", TEMPLATE)
    };
    let square = r#"orientation="orthogonal""#;
    let chunk =
        r#"<data encoding="csv"><chunk x="-2" y="0" width="2" height="1">1,0</chunk></data>"#;
    let mut seeds = vec![
        Case::new("", "a.map", MOVING_AI),
        Case::new("", "a.txt", MOVING_AI),
        Case::new("", "a.tmj", JSON_MAP),
        tmx("Walls", square, r#"<data encoding="csv">1,0,0,0,0,2147483653</data>"#),
        tmx(
            "",
            r#"orientation="isometric""#,
            &format!(r#"<data><tile gid="1"/>{}</data>"#, "<tile/>".repeat(5)),
        ),
        tmx("", &format!(r#"{square} infinite="1""#), chunk),
    ];
    for compression in ["", "zlib", "gzip", "zstd"] {
        let text = base64::engine::general_purpose::STANDARD.encode(packed(compression));
        let data = format!(r#"<data encoding="base64" compression="{compression}">{text}</data>"#);
        seeds.push(tmx("", square, &data));
    }
    seeds.push(Case::new("", "a.ldtk", LDTK));
    seeds
}

fn packed(compression: &str) -> Vec<u8> {
    let (plain, mut bytes) = ([1_u32, 0, 0, 0, 0, 1].map(u32::to_le_bytes).concat(), Vec::new());
    let written = match compression {
        "zlib" => ZlibEncoder::new(&mut bytes, Compression::fast()).write_all(&plain),
        "gzip" => GzEncoder::new(&mut bytes, Compression::fast()).write_all(&plain),
        "zstd" => zstd::stream::copy_encode(plain.as_slice(), &mut bytes, 1),
        _ => bytes.write_all(&plain),
    };
    written.expect("memory takes it");
    bytes
}

/// The first file is imported, and the title names the wall layer.
pub fn run(case: &Case) -> Option<()> {
    let stays_inside =
        |(name, text): (&str, String)| id_error(name).is_none() && !names_a_folder(&text);
    case.texts().all(stays_inside).then_some(())?;
    let dir = tempfile::tempdir().ok()?;
    for (name, bytes) in &case.files {
        std::fs::write(dir.path().join(name), bytes).ok()?;
    }
    let walls = if case.title.is_empty() {
        Walls::AsMarked
    } else {
        Walls::Layers(vec![case.title.clone()])
    };
    let (file, old) = (dir.path().join(&case.files.first()?.0), SMALL.with(Project::clone));
    let imported = import(&old, &file, &Options { walls, ..Options::default() });
    let imported = imported.map_err(|refusal| refusal.to_string()).ok()?;
    for source in imported.project.changed_sources(&old) {
        assert_reads_back(&imported.project, &source);
    }
    if matches!(imported.content, ImportedContent::File(Source::Tags)) {
        assert_tags_come_back(&imported.project, &dir.path().join("exported tags.ini"));
        if export_tags(&old, &file).is_ok() {
            import(&old, &file, &Options::default()).expect("a file that took tags still reads");
        }
    }
    Some(())
}

fn assert_tags_come_back(project: &Project, file: &Path) {
    _ = std::fs::remove_file(file);
    if project.tags.iter().any(|tag| tag.name.0.contains('\'')) {
        return assert!(export_tags(project, file).is_err(), "Unreal refuses an apostrophe");
    }
    export_tags(project, file).expect("imported tags export");
    let again =
        import(&Project::default(), file, &Options::default()).expect("exported tags import");
    let mut tags = Vec::clone(&project.tags);
    tags.sort_by_key(|tag| tag.name.case_folded());
    assert_eq!(*again.project.tags, tags);
}

/// A case must not send the fuzzer to files other than its own.
fn names_a_folder(xml: &str) -> bool {
    if xml.trim_start().starts_with('{') {
        return xml.contains(['/', '\\']);
    }
    let mut reader = quick_xml::Reader::from_str(xml);
    let events = std::iter::from_fn(|| reader.read_event().ok().filter(|it| *it != Event::Eof));
    events.into_iter().any(|event| {
        let (Event::Start(tag) | Event::Empty(tag)) = event else { return false };
        tag.attributes().with_checks(false).map_while(Result::ok).any(|it| {
            matches!(it.key.as_ref(), b"source" | b"template")
                && it.value.iter().any(|byte| b"/\\&:".contains(byte))
        })
    })
}

thread_local! {
    /// An import checks the project twice, so a sample would take most of the time.
    static SMALL: Project = {
        let asset = |kind: AssetKind, id: &str| Source::Asset(kind.with_id(id));
        let mut project = Project::default();
        for (source, text) in [
            (Source::Settings, r#"(format: 1, attributes: {"health": 1})"#),
            (Source::Tags, r#"[(name: "Status.Alive", description: "Lives"), (name: "Status.Stunned.Long")]"#),
            (asset(AssetKind::Command, "idle"), r#"(endless: true, requires: (unit_has: ["Status.Stunned"]))"#),
            (asset(AssetKind::ActorKind, "unit"), r#"(default_command: "idle")"#),
            (asset(AssetKind::ActorKind, "side"), "(bodiless: true)"),
        ] {
            project.read(&source, text);
        }
        assert!(project.broken_files.is_empty(), "{:?}", project.broken_files);
        project
    };
}
