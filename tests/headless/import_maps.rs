//! Moving AI maps and Tiled maps, and ids that are taken.

use std::collections::BTreeMap;
use std::io::Write;

use base64::Engine;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use serde::Deserialize;

use crate::import_tags::utf16;
use crate::support::Project;

const MOVING_AI: &str = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";
/// Three by two tiles. One is flipped, and one is in no tileset.
const GIDS: [u32; 6] = [0x8000_0005, 0, 0, 0, 0, 1];
const ROWS: [&str; 2] = ["#..", "..#"];

impl Project {
    pub fn rows(&self, map: &str) -> Vec<String> {
        #[derive(Deserialize)]
        struct Map {
            rows: Vec<String>,
        }
        ron::from_str::<Map>(&self.text(&format!("p/maps/{map}.ron"))).unwrap().rows
    }

    /// Each actor of a scenario as `name kind x,y`.
    pub fn cast(&self, scenario: &str) -> Vec<String> {
        #[derive(Deserialize)]
        struct Actor {
            name: String,
            kind: String,
            at: (f64, f64),
        }
        #[derive(Deserialize)]
        struct Scenario {
            actors: Vec<Actor>,
        }
        let text = self.text(&format!("p/scenarios/{scenario}.ron"));
        let actors = ron::from_str::<Scenario>(&text).unwrap().actors.into_iter();
        actors.map(|it| format!("{} {} {},{}", it.name, it.kind, it.at.0, it.at.1)).collect()
    }
}

fn tmx(body: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="3" height="2" tilewidth="32" tileheight="16" infinite="0">
<tileset firstgid="2" name="t" tilewidth="32" tileheight="16" tilecount="9" columns="3"><image source="absent.png"/><tile id="1" type="boulder"/></tileset>
{body}
</map>"#
    )
}

fn layer(name: &str, data: &str) -> String {
    format!(r#"<layer name="{name}" width="3" height="2">{data}</layer>"#)
}

fn csv(tiles: &str) -> String {
    format!(r#"<data encoding="csv">{tiles}</data>"#)
}

fn packed(compression: &str, gids: &[u32]) -> String {
    let plain: Vec<u8> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    let mut bytes = Vec::new();
    match compression {
        "zlib" => ZlibEncoder::new(&mut bytes, Compression::fast()).write_all(&plain).unwrap(),
        "gzip" => GzEncoder::new(&mut bytes, Compression::fast()).write_all(&plain).unwrap(),
        "zstd" => bytes = zstd::encode_all(plain.as_slice(), 1).unwrap(),
        _ => bytes = plain,
    }
    let text = base64::engine::general_purpose::STANDARD.encode(bytes);
    format!("<data encoding=\"base64\" compression=\"{compression}\">\n {text}\n</data>")
}

fn with_objects(objects: &str) -> String {
    tmx(&format!("{}<objectgroup>{objects}</objectgroup>", layer("Walls", &packed("", &GIDS))))
}

fn infinite(chunks: &[(i64, i64, &str)], objects: &str) -> String {
    let chunk = |(x, y, tiles): &(i64, i64, &str)| {
        format!(r#"<chunk x="{x}" y="{y}" width="2" height="1">{tiles}</chunk>"#)
    };
    let walls = layer("Walls", &csv(&chunks.iter().map(chunk).collect::<String>()));
    tmx(&format!("{walls}<objectgroup>{objects}</objectgroup>")).replace(r#"ite="0""#, r#"ite="1""#)
}

#[test]
fn every_form_of_a_moving_ai_map_gives_the_same_rows() {
    let forms: [Vec<u8>; 4] = [
        MOVING_AI.into(),
        MOVING_AI.trim_end().replace('\n', "\r\n").into(),
        utf16(MOVING_AI),
        "\nTYPE Octile\nWidth\t4\nheight  2 \n\nMap\n.GS@  \n\nOT?.\n\n".into(),
    ];
    for form in forms {
        let project = Project::new();
        project.import("地图-1.map", form).exits(0).says("4 × 2 tiles, with 4 walls");
        assert_eq!(project.rows("地图-1"), ["...#", "###."]);
    }
}

#[test]
fn a_moving_ai_map_that_belies_its_header_is_refused() {
    let project = Project::new();
    for (old, new, words) in [
        ("OTW.\n", "", "it has 1 row, and its height is 2"),
        ("OTW.", "OTW", "line 6: this row has 3 tiles, and the width is 4"),
        ("OTW.", "OTW.\n....", "line 7: there are more rows than the height of 2"),
        ("height 2", "height 4097", "4 × 4097, past the limit of 4096 × 4096"),
        ("height 2", "height 99999999999999999999", "past the limit of 4096"),
        ("height 2", "height -2", "line 2: the height \"-2\" is not a number"),
        ("height 2", "height 0", "has no tiles"),
        ("width 4\n", "", "line 3: the width is missing"),
        ("map\n", "", "line 4: \".GS@\" is not a header line"),
    ] {
        project.refuses("m.map", MOVING_AI.replace(old, new), words);
    }
    let widest = format!("height 1\nwidth 4096\nmap\n{}", ".".repeat(4096));
    project.import("m.map", widest).exits(0).says("4096 × 1");
}

#[test]
fn work_under_the_same_id_is_replaced_only_when_asked() {
    let project = Project::new().with("maps/m", r#"Map(rows: ["."], notes: "mine")"#);
    project.refuses("M.map", MOVING_AI, r#"has a map "m" already"#);
    project.refuses("M.map --id ../up", MOVING_AI, "cannot be the map's id");
    project.import("M.map --id other", MOVING_AI).exits(0);
    assert_eq!(project.rows("m"), ["."]);
    project.import("M.map --replace", MOVING_AI).exits(0).says("replace the ones");
    assert_eq!(project.rows("m"), project.rows("other"));
    assert!(project.text("p/maps/m.ron").contains("mine"));
    project.import("M.map", MOVING_AI).exits(0).says("in the project already");

    let map = with_objects(r#"<object type="trooper" x="48" y="8"/>"#);
    project.refuses("demo.tmx", &map, r#"has a scenario "demo" already"#);
    let project = project.with("scenarios/s", r#"Scenario(map: "field", seconds: 7)"#);
    project.import("s.tmx --replace", &map).exits(0);
    assert!(project.text("p/scenarios/s.ron").contains("seconds: 7"));
    assert_eq!(project.cast("s"), ["trooper 1 trooper 1,0"]);
    project.with("maps/m", "Map(").refuses("m.map --replace", MOVING_AI, "never overwritten");
}

#[test]
fn every_encoding_of_a_layer_gives_the_same_walls() {
    let elements =
        GIDS.map(|gid| if gid == 0 { "<tile/>".into() } else { format!(r#"<tile gid="{gid}"/>"#) });
    let mut forms = ["", "zlib", "gzip", "zstd"].map(|it| packed(it, &GIDS)).to_vec();
    forms.extend([
        csv("\n2147483653,0,0,\r\n0,0,1\n"),
        format!("<data>{}</data>", elements.concat()),
    ]);
    let unset_color = r#"<properties><property name="c" type="color" value=""/></properties>"#;
    for data in forms {
        let (project, text) =
            (Project::new(), tmx(&layer("Walls", &format!("{unset_color}{data}"))));
        project.import("m.tmx", &text).exits(0);
        assert_eq!(project.rows("m"), ROWS, "{data}");
        // Nothing is allocated for what a tileset claims.
        let text = text.replace(r#"tilecount="9""#, r#"tilecount="4000000000""#);
        project.import("m.tmx", utf16(&text)).exits(0).says("in the project already");
        assert!(!project.path("p/scenarios/m.ron").exists());
    }
}

#[test]
fn the_wall_layer_is_chosen_by_name_and_never_by_luck() {
    let one = |name: &str, wall: usize| {
        layer(name, &packed("", &std::array::from_fn::<_, 6, _>(|at| u32::from(at == wall))))
    };
    let group = |name: &str, inner: String| format!(r#"<group name="{name}">{inner}</group>"#);
    let text = tmx(&[
        one("Floor", 0),
        group("g", group("h", one("x", 1))),
        group("k", one("x", 2)),
        one("Floor", 3),
    ]
    .concat());
    let project = Project::new();
    let layers = r#"Its layers are "Floor", "g/h/x", "k/x", "Floor #2". Choose each with --walls"#;
    project.refuses("m.tmx", &text, layers);
    project.refuses("m.tmx --walls roof", &text, r#"no layer "roof""#);
    project.refuses("m.tmx --walls x", &text, r#"several layers named "x""#);
    for (name, top) in [("floor", "#.."), ("g/h/x", ".#."), ("k/x", "..#")] {
        project.import(&format!("m.tmx --replace --walls {name}"), &text).exits(0);
        assert_eq!(project.rows("m"), [top, "..."]);
    }
    let text = tmx(&[one("Floor", 0), group("g", one("Walls", 1))].concat());
    project.import("n.tmx", text).exits(0).says(r#"the layer "g/Walls" is a wall"#);
    assert_eq!(project.rows("n"), [".#.", "..."]);
}

#[test]
fn objects_become_actors_at_their_middles() {
    let project = Project::new();
    let template =
        r#"<template><object name="pal" type="laborer" width="32" height="16"/></template>"#;
    std::fs::write(project.path("t.tx"), template).unwrap();
    let objects = r#"
<object id="1" name="a&amp;b" type="Trooper" x="48" y="8"><point/><properties>
  <property name="Team" value="Red"/><property name="health" type="int" value="7"/><property name="mood" value="1"/>
</properties></object>
<object id="2" gid="3" x="64" y="16" width="32" height="16"/>
<object id="3" template="t.tx" x="0" y="16"/>
<object id="4" template="t.tx" class="trooper" x="64" y="32" rotation="180"/>
<object id="5" type="trooper" x="16" y="8"/>
<object id="6" type="trooper" x="-40" y="8"/>
<object id="7" type="troper"/><object id="8"/>
</objectgroup><objectgroup offsetx="32"><object id="9" type="boulder" x="0" y="0"><polygon points="0,0 16,0 16,16 0,16"/></object>"#;
    (project.import("m.tmx", with_objects(objects)).exits(0))
        .says(r#"Object 5, "trooper": it is inside a wall"#)
        .says(r#"Object 6, "trooper": it is off the map"#)
        .says(r#""troper", which is not an actor kind; did you mean "trooper"?"#)
        .says("1 object with no class")
        .says(r#"attributes: "mood""#);
    let cast = [
        "a&b trooper 1,0",
        "boulder 1 boulder 2,0",
        "pal laborer 0,1",
        "pal 2 trooper 1,1",
        "boulder 2 boulder 0.75,0",
    ];
    assert_eq!(project.cast("m"), cast);
    let text = project.text("p/scenarios/m.ron");
    assert!(text.contains(r#"team: "Red""#) && text.contains(r#""health": 7"#), "{text}");
    project.call("run p m").exits(0);
}

#[test]
fn lines_become_routes_and_rectangles_become_zones() {
    #[derive(Deserialize)]
    struct Map {
        routes: BTreeMap<String, Vec<(f64, f64)>>,
    }
    let project = Project::new();
    let objects = r#"
<object id="1" name="round" x="48" y="8"><polyline points="0,0 32,0 0,16"/></object>
<object id="2" name="vault" x="32" y="0" width="64" height="16"/>
<object id="3" name="astray" x="48" y="8"><polyline points="0,0 999,0"/></object>
<object id="4" name="g" type="trooper" x="48" y="8"><point/>
  <properties><property name="route" type="object" value="1"/></properties>
</object>"#;
    (project.import("m.tmx", with_objects(objects)).exits(0))
        .says("1 route, 1 zone")
        .says(r#"The route "astray": its point at"#);
    let text = project.text("p/maps/m.ron");
    let routes = ron::from_str::<Map>(&text).unwrap().routes;
    assert_eq!(routes, [("round".into(), vec![(1.0, 0.0), (2.0, 0.0), (1.0, 1.0)])].into());
    assert!(text.contains(r#""vault": [(from: (1.0, 0.0), to: (2.0, 0.0))]"#), "{text}");
    assert!(project.text("p/scenarios/m.ron").contains(r#"route: "round""#));
    project.call("check p").exits(0);
}

#[test]
fn a_tileset_in_another_file_gives_its_classes_and_its_alignment() {
    let project = Project::new();
    let tileset = r#"<tileset objectalignment="topleft"><tile id="0" class="stone"/></tileset>"#;
    std::fs::create_dir(project.path("sets")).unwrap();
    std::fs::write(project.path("sets/t.tsx"), tileset).unwrap();
    let text = with_objects(r#"<object gid="20" x="32" y="16" width="32" height="16"/>"#);
    for end in ["/>", "></tileset>"] {
        let reference = format!(r#"<tileset firstgid="20" source="sets/t.tsx"{end}<layer"#);
        project.import("m.tmx", text.replace("<layer", &reference)).exits(0);
        assert_eq!(project.rows("m"), ROWS);
        assert_eq!(project.cast("m"), ["stone 1 stone 1,1"]);
    }
}

#[test]
fn an_isometric_map_measures_in_tile_heights() {
    let objects = r#"<object type="trooper" x="16" y="16" width="16" height="16"/>
<object gid="3" x="48" y="16" width="32" height="16"/>"#;
    let project = Project::new();
    project.import("m.tmx", with_objects(objects).replace("orthogonal", "isometric")).exits(0);
    assert_eq!(project.cast("m"), ["trooper 1 trooper 1,1", "boulder 1 boulder 2,0"]);
}

#[test]
fn an_infinite_map_starts_at_its_first_chunk() {
    let (project, object) = (Project::new(), r#"<object type="trooper" x="-16" y="40"/>"#);
    let text = infinite(&[(-2, -1, "1,0"), (0, 0, "0,1")], object);
    project.import("m.tmx", text).exits(0).says("Tiled's tile -2, -1 is 0, 0 here");
    assert_eq!(project.rows("m"), ["#...", "...#", "....", "...."]);
    assert_eq!(project.cast("m"), ["trooper 1 trooper 1,3"]);
}

#[test]
fn a_damaged_or_oversized_tiled_map_is_refused() {
    let (project, good) = (Project::new(), tmx(&layer("Walls", &csv("1,0,0,0,0,1"))));
    let nested = format!("{}{}", "<group>".repeat(50_000), "</group>".repeat(50_000));
    for (text, words) in [
        (
            good.replace("0,1<", "0<"),
            "line 4: the layer \"Walls\" should have 3 × 2 tiles, and has 5",
        ),
        (good.replace("0,1<", "0,x<"), r#""x" in a layer's data is not a tile number"#),
        (tmx(&layer("Walls", &packed("zstd", &vec![0; 1 << 20]))), "and has more"),
        (
            tmx(&layer("Walls", &packed("", &GIDS).replace(r#"n="""#, r#"n="zlib""#))),
            "cannot be unpacked",
        ),
        (tmx(&layer("Walls", "")), "has no data"),
        (good.replace("</map>", ""), "cut short"),
        (good.replace("</layer>", ""), "not well formed"),
        (good.replace(r#"width="3""#, r#"width="2000000000""#), "past the limit of 4096"),
        (good.replace(r#"tilewidth="32""#, r#"tilewidth="0""#), r#"tilewidth="0""#),
        (good.replace("orthogonal", "hexagonal"), "the map is hexagonal"),
        (with_objects(r#"<object x="NaN"/>"#), r#"x="NaN" of this <object>"#),
        (with_objects(r#"<object template="none.tx"/>"#), "none.tx: the file cannot be read"),
        (with_objects(r#"<object template="m.tmx"/>"#), "not a Tiled template"),
        (tmx(r#"<tileset firstgid="20" source="none.tsx"/>"#), "none.tsx: the file cannot be read"),
        (infinite(&[(0, 0, "1,1"), (9000, 0, "1,1")], ""), "9002 × 1, past the limit"),
        (infinite(&[(i32::MAX.into(), 0, "1,1")], ""), "not a usable number"),
        (infinite(&[], ""), "has no tiles"),
        (tmx(&nested), "deeper than the limit of 64"),
        ("<tileset/>".to_owned(), "not a Tiled map"),
    ] {
        project.refuses("m.tmx", text, words);
    }
    std::fs::write(project.path("t.tx"), r#"<template><object template="t.tx"/></template>"#)
        .unwrap();
    project.import("m.tmx", with_objects(r#"<object template="t.tx"/>"#)).exits(0);
}

#[test]
fn a_layer_that_may_be_a_floor_is_wall_only_when_asked() {
    let objects = r#"<objectgroup><object type="trooper" x="16" y="8"/></objectgroup>"#;
    let (project, floor) =
        (Project::new(), tmx(&format!("{}{objects}", layer("Walls", &csv("1,1,1,1,1,1")))));
    project.refuses("m.tmx", &floor, "does not say which layers");
    project.refuses(
        "m.tmx",
        tmx(&layer("Grass", &csv("1,0,0,0,0,0"))),
        r#"Its layers are "Grass""#,
    );
    project.import("m.tmx --no-walls --replace", &floor).exits(0);
    assert_eq!(project.rows("m"), ["..."; 2]);
    assert_eq!(project.cast("m"), ["trooper 1 trooper 0,0"]);

    (project.import("m.tmx --walls walls --replace", &floor).exits(0))
        .says(r#"the scenario "m" stays as it was, with its 1 actor"#);
    assert_eq!(project.rows("m"), ["###"; 2]);

    project.import("n.tmx --no-walls", with_objects("")).exits(0).says("with 0 walls");
    project.import("n.tmx --no-walls --walls a", &floor).exits(2);
}

#[test]
fn an_objects_own_properties_win_and_links_give_names() {
    let property = |name: &str, kind: &str, value: &str| {
        format!(
            r#"<properties><property name="{name}" type="{kind}" value="{value}"/></properties>"#
        )
    };
    let (red, blue) = (property("team", "string", "red"), property("Team", "string", "blue"));
    let (named, unnamed) = (property("squad", "object", "9"), property("squad", "object", "1"));
    let project = Project::new();
    let template = format!(r#"<template><object type="trooper">{red}</object></template>"#);
    std::fs::write(project.path("t.tx"), template).unwrap();
    let objects = format!(
        r#"{}<object id="1" gid="3" x="32" y="16">{blue}</object>
<object id="2" template="t.tx" x="48" y="8">{blue}</object>
<object id="3" type="trooper" x="48" y="8">{named}</object>
<object id="4" type="trooper" x="48" y="8">{unnamed}</object><object id="9" name="alpha"/>"#,
        property("mood", "string", "grim")
    );
    let text = with_objects(&objects)
        .replace(r#"type="boulder"/>"#, &format!(r#"type="trooper">{red}</tile>"#));
    (project.import("m.tmx", text).exits(0))
        .says(r#"do not inherit: "mood"."#)
        .says(r#"Object 4, "trooper": its "squad", since object 1"#);
    let text = project.text("p/scenarios/m.ron");
    let counts =
        [r#"team: "blue""#, r#"squad: "alpha""#, "squad:"].map(|it| text.matches(it).count());
    assert_eq!(counts, [2, 1, 1], "{text}");
}
