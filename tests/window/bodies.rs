//! Bodies and buildings, on the map and in the inspector.

use std::fs;

use crate::desk::Desk;

/// A friend is sent through a door in which an enemy stands, beside a hall and two ghosts.
fn held_door() -> Desk {
    Desk::prepared("starter", |project| {
        let write = |file: &str, text: &str| fs::write(project.join(file), text).unwrap();
        write("actors/giant.ron", r#"ActorKind(name: "Giant", body: (radius: 1.2))"#);
        write("actors/hall.ron", r#"ActorKind(name: "Hall", blocks: true, footprint: (3, 2))"#);
        write("actors/ghost.ron", r#"ActorKind(name: "Ghost", default_command: "stop")"#);
        let row = |y: usize| if y == 2 { "............" } else { "....#......." };
        write("maps/door.ron", &format!("Map(rows: {:?})", Vec::from_iter((0..7).map(row))));
        write(
            "scenarios/first_orders.ron",
            r#"Scenario(map: "door", seconds: 20, actors: [
                (name: "Ann", kind: "soldier", at: (2, 2), team: "Blue"),
                (name: "Rex", kind: "soldier", at: (4, 2), team: "Red"),
                (name: "Gog", kind: "giant", at: (10, 1)),
                (name: "Hall", kind: "hall", at: (7, 5)),
                (name: "Boo", kind: "ghost", at: (1, 5)),
                (name: "Hoo", kind: "ghost", at: (1, 5)),
            ], script: [(0, Issue(unit: "Ann", command: "move", target: Location(7, 2)))])"#,
        );
    })
}

#[test]
fn actors_are_drawn_at_their_true_size_and_place() {
    let desk = held_door();
    let [rex, gog, hall, boo, hoo] =
        ["Rex", "Gog", "Hall", "Boo", "Hoo"].map(|it| desk.rect_of(&format!("Actor {it}")));
    let tile = (gog.center().x - rex.center().x) / 6.0;
    let sizes =
        [rex.width(), gog.width(), hall.width(), hall.height(), hall.center().x - rex.center().x];
    for (drawn, tiles) in sizes.into_iter().zip([0.8, 2.4, 3.0, 2.0, 4.0]) {
        assert!((drawn / tile - tiles).abs() < 0.06, "{} is not {tiles}", drawn / tile);
    }
    assert_eq!(boo, hoo);
    desk.sees("2 units here");
}

#[test]
fn a_blocked_move_shows_who_is_in_the_way_and_why_it_failed() {
    let mut desk = held_door();
    desk.click("Unit Ann");
    desk.step(45);
    desk.sees("Ann is blocked by Rex");
    desk.click("Show Routes");
    assert!(!desk.shows("Ann is blocked by Rex"));
    desk.step(210);
    desk.click(&desk.label_starting("Why? Ann"));
    desk.comes_to_see("It was blocked by Rex");
}

#[test]
fn the_inspector_edits_a_body_and_turns_it_into_a_footprint() {
    let mut desk = held_door();
    desk.go_to("Giant");
    desk.fill_in("Radius", "0.7");
    assert!(desk.saved("actors/giant.ron").contains("radius: 0.7"));
    desk.pick_in(&desk.label_starting("Shape:"), "Footprint");
    let saved = desk.saved("actors/giant.ron");
    assert!(
        saved.contains("footprint: (2, 2)")
            && saved.contains("blocks: true")
            && !saved.contains("body")
    );
    desk.sees("No problems");
    desk.pick_in(&desk.label_starting("Shape:"), "Round body");
    assert!(desk.saved("actors/giant.ron").contains("radius: 0.7"));
}
