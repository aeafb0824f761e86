//! Importing LDtk projects.

use std::fs;

use adjutant_project::Folder;
use serde_json::{Value, json};

use crate::support::Project;

fn layer(name: &str, grid: u32, columns: u32, cells: &[u32], entities: Value) -> Value {
    json!({"__identifier": name, "__gridSize": grid, "__cWid": columns, "__cHei": cells.len() as u32 / columns,
        "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "intGridCsv": cells, "entityInstances": entities})
}

fn entity(class: &str, px: [u32; 2], pivot: [f64; 2], width: u32, fields: Value) -> Value {
    let fields = fields
        .as_object()
        .unwrap()
        .iter()
        .map(|(name, it)| json!({"__identifier": name, "__value": it}));
    json!({"__identifier": class, "px": px, "__pivot": pivot, "width": width, "height": 16, "fieldInstances": Vec::from_iter(fields)})
}

/// A level of 4 × 2 tiles, with the IntGrid layers Terrain and Zones.
fn document(terrain: [&str; 2]) -> Value {
    let values = |names: &[&str]| {
        Vec::from_iter(
            names.iter().zip(1..).map(|(name, at)| json!({"value": at, "identifier": name})),
        )
    };
    let definition = |name: &str, names: &[&str]| json!({"identifier": name, "__type": "IntGrid", "gridSize": 16, "intGridValues": values(names)});
    let fields =
        json!({"Name": "Ann", "Team": "Red", "health": 55, "patrol": [{"cx": 3, "cy": 1}]});
    let entities = json!([
        entity("Trooper", [24, 32], [0.5, 1.0], 16, fields),
        entity("Zone", [32, 0], [0.0, 0.0], 32, json!({"name": "Camp"})),
        entity("Chest", [0, 0], [0.0, 0.0], 16, json!({})),
    ]);
    let layers = [
        layer("Things", 16, 4, &[], entities),
        layer("Terrain", 16, 4, &[1, 2, 0, 0, 1, 0, 0, 0], json!([])),
        layer("Zones", 16, 4, &[0, 0, 0, 1, 0, 0, 0, 0], json!([])),
    ];
    json!({"jsonVersion": "1.5.3", "defaultGridSize": 16,
        "defs": {"layers": [definition("Terrain", &terrain), definition("Zones", &["danger"])]},
        "levels": [{"identifier": "Cave", "pxWid": 64, "pxHei": 32, "layerInstances": layers}]})
}

fn with(document: &Value) -> Project {
    let project = Project::new();
    fs::write(project.path("world.ldtk"), document.to_string()).unwrap();
    project
}

fn read(project: &Project) -> adjutant_project::Project {
    Folder::open(&project.path("p")).unwrap().project().clone()
}

#[test]
fn a_level_becomes_a_map_with_its_actors_routes_and_zones() {
    let project = with(&document(["wall", "mud"]));
    project
        .call("import world.ldtk --into p")
        .exits(0)
        .says("\"Chest\", which is not an actor kind");
    let imported = read(&project);
    let (map, ann) = (&imported.maps["Cave"], &imported.scenarios["Cave"].actors[0]);
    assert_eq!(map.rows, ["#...", "#..."]);
    let at = adjutant::Location::new;
    assert_eq!(
        (&*ann.name.0, ann.at, ann.team.as_deref(), ann.attributes["health"].get()),
        ("Ann", Some(at(1.0, 1.0)), Some("Red"), 55.0)
    );
    assert_eq!(map.routes[ann.route.as_deref().unwrap()], [at(1.0, 1.0), at(3.0, 1.0)]);
    assert_eq!((map.zones["Camp"][0].from, map.zones["Camp"][0].to), (at(2.0, 0.0), at(3.0, 0.0)));
    project.call("check p").exits(0);
}

#[test]
fn unclear_walls_are_asked_for_and_nothing_is_replaced_unasked() {
    let project = with(&document(["rock", "floor"]));
    project
        .call("import world.ldtk --into p")
        .exits(1)
        .says("\"Terrain\", \"Zones\"")
        .says("--walls");
    project.call("import world.ldtk --into p --walls terrain --walls Zones").exits(0);
    assert_eq!(read(&project).maps["Cave"].rows, ["#..#", "#..."]);
    project.call("import world.ldtk --into p --no-walls").exits(1).says("--replace");
    project.call("import world.ldtk --into p --no-walls --id open").exits(0);
    assert_eq!(read(&project).maps["open_Cave"].rows, ["....", "...."]);
}

#[test]
fn a_damaged_or_huge_project_is_refused_with_its_cause() {
    for (path, value, cause) in [
        ("/levels/0/pxWid", json!(4_000_000_000_u32), "past the limit"),
        ("/levels/0/pxHei", json!(0), "has no tiles"),
        ("/levels/0/layerInstances/1/__cWid", json!(9), "does not have 9 × 2 values"),
        ("/levels/0/layerInstances", Value::Null, "has no file"),
        ("/levels", json!([]), "no levels"),
        ("/defs", json!(1), "not what LDtk writes"),
    ] {
        let mut damaged = document(["wall", "mud"]);
        *damaged.pointer_mut(path).unwrap() = value;
        with(&damaged).call("import world.ldtk --into p").exits(1).says("world.ldtk").says(cause);
    }
}
