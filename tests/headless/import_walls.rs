//! Walls as people mark them in Tiled, where objects stand, and Tiled's JSON.

use crate::support::Project;

const FLOOR: &str = "1,1,1,1, 1,1,1,1, 1,1,1,1";
/// Tile 1 is plain, 2 has a property, 3 a thin shape, 4 a class, and 5 is a tree with a trunk.
const TILESET: &str = r#"<tileset firstgid="1" tilewidth="10" tileheight="10">
<tile id="1"><properties><property name="isSolid" type="bool" value="true"/></properties></tile>
<tile id="2"><objectgroup><object x="0" y="0" width="10" height="2"/></objectgroup></tile>
<tile id="3" type="Fence"/>
<tile id="4"><image width="20" height="30"/><objectgroup><object x="12" y="22" width="6" height="8"/></objectgroup></tile>
</tileset>"#;

fn map(layers: &[String]) -> String {
    let layers = layers.concat();
    format!(
        r#"<map orientation="orthogonal" width="4" height="3" tilewidth="10" tileheight="10">{TILESET}{layers}</map>"#
    )
}

fn tiles(name: &str, gids: &str) -> String {
    format!(
        r#"<layer name="{name}" width="4" height="3"><data encoding="csv">{gids}</data></layer>"#
    )
}

fn objects(attributes: &str, objects: &str) -> String {
    format!("<objectgroup {attributes}>{objects}</objectgroup>")
}

#[track_caller]
fn walls(project: &Project, layers: &[String]) -> String {
    project.import("m.tmx --replace", map(layers)).exits(0);
    project.rows("m").join(" ")
}

#[test]
fn a_shape_blocks_the_tiles_that_it_covers_however_sloppy_or_thin() {
    let project = Project::new();
    for (object, rows) in [
        (r#"<object x="9" y="-1" width="22" height="12"/>"#, ".##. .... ...."),
        (r#"<object x="0" y="11" width="30" height="2"/>"#, ".... ###. ...."),
        (r#"<object x="21" y="21" width="2" height="2"/>"#, ".... .... ..#."),
        (r#"<object x="20" y="0" width="30" height="10" rotation="90"/>"#, ".#.. .#.. .#.."),
        (r#"<object x="0" y="0" width="40" height="30"><ellipse/></object>"#, ".##. #### .##."),
        (
            r#"<object><polygon points="0,0 40,0 40,30 30,30 30,10 0,10"/></object>"#,
            "#### ...# ...#",
        ),
        (r#"<object x="5" y="5"><polyline points="0,0 0,20 10,20"/></object>"#, "#... #... ##.."),
        (r#"<object x="10"><polyline points="0,0 0,30"/></object>"#, ".... .... ...."),
    ] {
        assert_eq!(
            walls(&project, &[tiles("Art", FLOOR), objects(r#"name="Collision""#, object)]),
            rows,
            "{object}"
        );
    }
}

#[test]
fn shapes_count_by_their_layer_or_their_own_class_and_then_a_name_adds_nothing() {
    let square = |x: u32, more: &str| format!(r#"<object x="{x}" width="10" height="10" {more}/>"#);
    let layers = [
        tiles("Walls", "0,0,0,0, 0,0,0,0, 1,1,1,1"),
        objects(r#"name="outerColliders2""#, &square(0, "")),
        objects(r#"name="Props" class="Collision" offsety="10""#, &square(10, "")),
        objects(r#"name="Wall torches""#, &(square(20, "") + &square(30, r#"type="collision""#))),
        objects(r#"name="No collision""#, &square(10, "")),
    ];
    assert_eq!(walls(&Project::new(), &layers), "#..# .#.. ....");
}

#[test]
fn a_marked_tile_is_a_wall_on_any_layer() {
    let project = Project::new();
    let layers =
        [tiles("Ground", "2,1,1,1, 1,1,1,1, 1,1,1,4"), tiles("Walls", "0,1,0,3, 0,0,0,0, 5,0,0,0")];
    assert_eq!(walls(&project, &layers), "#..# .... .#..");
    // The tree is flipped, so its trunk is on the left.
    assert_eq!(
        walls(&project, &[tiles("Trees", "0,0,0,0, 0,0,0,0, 2147483653,0,0,0")]),
        ".... .... #..."
    );

    let fence = r#"{"propertyTypes": [{"name": "Fence", "members": [{"name": "collides", "type": "bool", "value": true}]}]}"#;
    std::fs::write(project.path("game.tiled-project"), fence).unwrap();
    assert_eq!(walls(&project, &layers), "#..# .... .#.#");
}

#[test]
fn several_layers_are_walls_only_if_their_names_leave_no_doubt() {
    let project = Project::new();
    let (top, left) = ("1,1,0,0, 0,0,0,0, 0,0,0,0", "0,0,0,0, 1,0,0,0, 0,0,0,0");
    assert_eq!(
        walls(&project, &[tiles("Collision", top), tiles("Collision 2", left)]),
        "##.. #... ...."
    );
    let unclear = map(&[tiles("Collision", top), tiles("Walls", left)]);
    project.refuses("n.tmx", &unclear, r#"Its layers are "Collision", "Walls""#);
    project.import("n.tmx --walls Walls --walls Collision", &unclear).exits(0);
    assert_eq!(project.rows("n"), project.rows("m"));
}

#[test]
fn a_tile_object_stands_on_its_foot_and_takes_the_defaults_of_its_class() {
    let project = Project::new();
    let members = r#"[{"name": "team", "type": "string", "value": "Red"}, {"name": "health", "type": "int", "value": 9}]"#;
    std::fs::write(
        project.path("a.tiled-project"),
        format!(r#"{{"propertyTypes": [{{"name": "trooper", "members": {members}}}]}}"#),
    )
    .unwrap();
    let shifted = r#"<tileset firstgid="9" tilewidth="30" tileheight="20"><tileoffset x="-10" y="0"/></tileset>"#;
    let cast = r#"<object name="a" type="trooper" gid="1" x="0" y="30" width="10" height="30"/>
<object name="b" type="trooper" gid="9" x="20" y="20"><properties><property name="Health" value="4"/></properties></object>"#;
    assert_eq!(walls(&project, &[shifted.to_owned(), objects("", cast)]), ".... .... ....");
    assert_eq!(project.cast("m"), ["a trooper 0,2", "b trooper 2,1"]);
    let text = project.text("p/scenarios/m.ron");
    assert_eq!(
        [r#"team: "Red""#, r#""health": 9"#, r#""health": 4"#].map(|it| text.matches(it).count()),
        [2, 1, 1]
    );
}

#[test]
fn a_json_map_reads_its_tilesets_and_templates_in_either_format() {
    let project = Project::new();
    let tileset = r#"{"type": "tileset", "tiles": [{"id": 0, "properties": [{"name": "collides", "type": "bool", "value": true}]}]}"#;
    std::fs::write(project.path("t.tsj"), tileset).unwrap();
    std::fs::write(
        project.path("t.tx"),
        r#"<template><object name="a" type="trooper"/></template>"#,
    )
    .unwrap();
    let text = r#"{"type": "map", "orientation": "orthogonal", "infinite": true, "tilewidth": 10.0, "tileheight": 10,
"tilesets": [{"firstgid": 1, "source": "t.tsj"}], "layers": [{"type": "group", "name": "g", "layers": [
{"type": "tilelayer", "name": "t", "chunks": [{"x": -1, "y": 0, "width": 2, "height": 1, "data": [1, 2]}]},
{"type": "objectgroup", "name": "Collision", "objects": [{"x": 10, "y": 10, "polygon": [{"x": 0, "y": 0}, {"x": 10, "y": 0}, {"x": 10, "y": 10}, {"x": 0, "y": 10}]},
{"template": "t.tx", "x": 5, "y": 15}]}]}]}"#;
    project.import("m.json", text).exits(0);
    assert_eq!(
        (project.rows("m").join(" "), project.cast("m").join("")),
        ("#.. ..#".to_owned(), "a trooper 1,1".to_owned())
    );
    project.refuses("m.tmj", &text[..200], "line 2: the JSON is not well formed");
    project.refuses("m.json", r#"{"name": "my game"}"#, "not a Tiled map");
}

#[test]
fn a_line_of_absurd_length_is_refused_at_once() {
    let line = r#"<object><polyline points="1,1 1e30,5"/></object>"#;
    Project::new().refuses(
        "m.tmx",
        map(&[objects(r#"name="Collision""#, line)]),
        "than can be imported",
    );
}
