//! Painting maps and placing actors in the Map panel.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};

use crate::desk::Desk;

const MAP: &str = "maps/field.ron";
const SCENARIO: &str = "scenarios/first_orders.ron";

/// The starter's scenario in Edit.
struct Scene {
    desk: Desk,
    origin: Pos2,
    side: f32,
}

impl Scene {
    fn new() -> Self {
        Self::on(Desk::new("starter"))
    }

    fn on(mut desk: Desk) -> Self {
        desk.click("Edit the scene");
        let (captain, bandit) = (desk.at("Placed Captain"), desk.at("Placed Bandit"));
        let side = (bandit.x - captain.x) / 12.0;
        Self { desk, origin: captain - vec2(4.0, 5.0) * side, side }
    }

    fn at(&self, [x, y]: [i32; 2]) -> Pos2 {
        self.origin + vec2(x as f32, y as f32) * self.side
    }

    fn click(&mut self, tile: [i32; 2]) {
        self.desk.click_at(self.at(tile), PointerButton::Primary, Modifiers::NONE);
    }

    fn drag(&mut self, from: [i32; 2], to: [i32; 2]) {
        self.desk.drag(self.at(from), self.at(to));
    }

    fn rows(&mut self) -> Vec<String> {
        self.desk.saved(MAP).split('"').skip(1).step_by(2).map(str::to_owned).collect()
    }

    #[track_caller]
    fn has_saved(&mut self, words: &str) {
        let text = self.desk.saved(SCENARIO).replace(".0", "");
        assert!(text.contains(words), "no {words:?} in {text}");
    }
}

#[test]
fn a_stroke_of_wall_has_no_gaps_and_is_one_undo_step() {
    let mut scene = Scene::new();
    let before = scene.rows();
    scene.desk.click("Paint Wall");
    scene.drag([12, 6], [19, 9]);
    let walls = |rows: &[String]| rows.concat().matches('#').count();
    assert_eq!(walls(&scene.rows()) - walls(&before), 11);
    scene.desk.shortcut(Key::Z);
    assert_eq!(scene.rows(), before);
}

#[test]
fn routes_and_zones_are_drawn_changed_and_renamed() {
    let mut scene = Scene::new();
    let map = |scene: &mut Scene| scene.desk.saved(MAP).replace(".0", "");
    scene.desk.click("New route for the scene");
    [[2, 2], [9, 2], [9, 7]].into_iter().for_each(|tile| scene.click(tile));
    scene.drag([9, 2], [12, 2]);
    scene.desk.click_at(scene.at([2, 2]), PointerButton::Secondary, Modifiers::NONE);
    assert!(map(&mut scene).contains(r#"{"route": [(12, 2), (9, 7)]}"#));
    scene.desk.click("New zone for the scene");
    scene.drag([15, 7], [13, 9]);
    assert!(map(&mut scene).contains(r#"{"zone": [(from: (13, 7), to: (15, 9))]}"#));

    scene.desk.click("Tool Select");
    scene.desk.click("Placed Bandit");
    scene.desk.pick_in("Route: None", "route");
    scene.desk.pick_in("Facing: Right", "Left");
    scene.desk.shortcut(Key::K);
    scene.desk.search("Field");
    scene.desk.fill_in("Route 1", "round");
    scene.has_saved(r#"facing: (-1, 0), route: "round""#);
    scene.desk.sees("No problems");
}

#[test]
fn a_rectangle_fills_and_an_outline_makes_a_room() {
    let mut scene = Scene::new();
    scene.desk.click("Tool Outline");
    scene.drag([14, 6], [17, 9]);
    assert_eq!(scene.rows()[6..8], ["#.............####...#", "#.............#..#...#"]);
    scene.desk.click("Paint Ground");
    scene.desk.click("Tool Rectangle");
    scene.drag([15, 5], [22, 7]);
    assert_eq!(
        scene.rows()[6..9],
        ["#.............#.......", "#.............#.......", "#.....###.....#..#...#"]
    );
}

#[test]
fn escape_drops_a_stroke() {
    let mut scene = Scene::new();
    scene.desk.click("Paint Wall");
    let (from, to, button) = (scene.at([12, 6]), scene.at([18, 6]), PointerButton::Primary);
    let press =
        |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE };
    scene.desk.point_at(from);
    scene.desk.harness.event(press(from, true));
    scene.desk.point_at(to);
    scene.desk.press(Modifiers::NONE, Key::Escape);
    scene.desk.harness.event(press(to, false));
    scene.desk.settle();
    scene.desk.sees("Starter · saved");
}

#[test]
fn a_wall_spares_the_units_of_every_scenario_and_says_so() {
    let mut scene = Scene::on(Desk::prepared("starter", |project| {
        let other = r#"Scenario(map: "field", seconds: 1.0, actors: [(name: "Spy", kind: "soldier", at: (6, 5))])"#;
        std::fs::write(project.join("scenarios/other.ron"), other).unwrap();
    }));
    scene.desk.click("Paint Wall");
    scene.drag([3, 5], [7, 5]);
    scene.desk.sees("No wall was put on Captain in First orders, nor on 1 other actor");
    assert!(scene.rows()[5].starts_with("#..#.#.#.."));
    scene.desk.sees("No problems");
}

#[test]
fn new_terrain_is_in_hand_at_once_and_can_be_named() {
    let mut scene = Scene::new();
    scene.desk.click("New terrain for the scene");
    scene.desk.fill("Terrain name", "Mud");
    assert!(scene.desk.has("Paint Mud"));
    scene.click([1, 1]);
    assert!(scene.rows()[1].starts_with("#a."));
}

#[test]
fn actors_are_placed_with_a_team_and_only_where_there_is_room() {
    let mut scene = Scene::new();
    scene.desk.click("Place Soldier");
    scene.desk.click("Team of new actors: Blue");
    scene.desk.search("Green");
    scene.drag([9, 2], [11, 2]);
    scene.has_saved(r#"(name: "Soldier", kind: "soldier", at: (9, 2), team: "Green"), (name: "Soldier 2", kind: "soldier", at: (11, 2), team: "Green"), ]"#);
    scene.click([10, 3]);
    scene.desk.sees("A wall is in the way");
    scene.click([9, 2]);
    scene.desk.sees("That tile is taken");
    scene.desk.shortcut(Key::Z);
    assert!(!scene.desk.has("Placed Soldier"));
}

#[test]
fn a_building_or_a_giant_is_placed_only_where_all_of_it_fits() {
    let mut scene = Scene::on(Desk::prepared("starter", |project| {
        let write = |file: &str, text: &str| std::fs::write(project.join(file), text).unwrap();
        write("actors/giant.ron", r#"ActorKind(name: "Giant", body: (radius: 1.2))"#);
        write("actors/hall.ron", r#"ActorKind(name: "Hall", blocks: true, footprint: (3, 2))"#);
    }));
    scene.desk.click("Place Giant");
    scene.click([11, 3]);
    scene.desk.sees("Its body does not fit");
    scene.desk.click("Place Hall");
    scene.click([8, 2]);
    scene.desk.sees("A wall is in the way");
    scene.click([7, 2]);
    scene.has_saved(r#"kind: "hall", at: (7, 2)"#);
    scene.desk.click("Paint Wall");
    scene.click([9, 3]);
    scene.desk.sees("No wall was put on Hall");
}

#[test]
fn an_actor_is_dragged_but_not_into_a_wall() {
    let mut scene = Scene::new();
    scene.drag([16, 4], [10, 3]);
    scene.desk.sees("A wall is in the way");
    scene.drag([16, 4], [13, 8]);
    scene.has_saved(r#""Bandit", kind: "soldier", at: (13, 8)"#);
    scene.desk.shortcut(Key::Z);
    scene.has_saved(r#""Bandit", kind: "soldier", at: (16, 4)"#);
}

#[test]
fn a_boxed_group_is_duplicated_made_a_squad_and_deleted() {
    let mut scene = Scene::new();
    scene.drag([1, 4], [5, 7]);
    scene.desk.shortcut(Key::D);
    scene.desk.click("Squad: No squad");
    scene.desk.click("Pick New squad “Alpha”");
    scene.has_saved(r#""Captain 2", kind: "soldier", at: (5, 5), team: "Blue", squad: "Alpha""#);
    scene.has_saved(r#""Escort 2", kind: "soldier", at: (3, 6), team: "Blue", squad: "Alpha""#);
    scene.desk.click_at(scene.at([3, 6]), PointerButton::Primary, Modifiers::SHIFT);
    scene.desk.press(Modifiers::NONE, Key::Delete);
    assert!(!scene.desk.has("Placed Captain 2") && scene.desk.has("Placed Escort 2"));
    scene.click([16, 4]);
    scene.desk.click("Delete the selected actors");
    scene.desk.sees("The scenario still refers to Bandit");
}

#[test]
fn the_selected_actor_is_edited_in_the_inspector() {
    let mut scene = Scene::new();
    scene.click([16, 4]);
    scene.desk.fill("Height", "2");
    scene.desk.fill("Name", "Thief");
    scene.has_saved(r#""Thief", kind: "soldier", at: (16, 4, 2)"#);
    scene.has_saved(r#"unit: "Thief""#);
    scene.desk.click("Back to First orders");
    assert!(scene.desk.has("Script section"));
}

#[test]
fn play_runs_what_was_placed() {
    let mut scene = Scene::new();
    scene.desk.click("Place Soldier");
    scene.click([12, 9]);
    scene.desk.click("Play the scene");
    assert!(scene.desk.has("Actor Soldier") && scene.desk.has("Pause"));
    scene.desk.click("Edit the scene");
    scene.desk.step(1);
    assert!(scene.desk.has("Actor Soldier") && !scene.desk.has("Placed Soldier"));
}

#[test]
fn a_map_that_no_scenario_uses_is_painted_and_given_one() {
    let mut desk = Desk::prepared("starter", |project| {
        std::fs::write(project.join("maps/isle.ron"), r#"Map(rows: ["...", "é", "..."])"#).unwrap();
    });
    desk.click("Map Isle");
    desk.click("Paint Wall");
    desk.click("Scene");
    assert!(desk.saved("maps/isle.ron").contains(r###""##""###));
    desk.click("New scenario for the scene");
    desk.click("Place Soldier");
    desk.drag_by("Scene", [0.0, -44.0]);
    assert!(desk.saved("scenarios/isle.ron").contains(r#"kind: "soldier", at: (1.0, 0.0)"#));
}

#[test]
fn the_places_of_script_steps_are_picked_on_the_map() {
    let mut scene = Scene::on(Desk::prepared("starter", |project| {
        let text = std::fs::read_to_string(project.join(SCENARIO)).unwrap();
        let head = text.split_once("script:").unwrap().0;
        let script = r#"script: [(0.0, Issue(unit: "Captain", command: "move")), (1.0, Place(kind: "soldier", at: (1, 1)))])"#;
        std::fs::write(project.join(SCENARIO), format!("{head}{script}")).unwrap();
    }));
    scene.desk.click("Play the scene");
    scene.desk.click("Scenario First orders");
    scene.desk.click("Script section");
    scene.desk.click("Pick Target on the map");
    scene.click([16, 4]);
    scene.has_saved("target: Location(16, 4)");
    scene.desk.click("Pick Target on the map");
    scene.click([3, 9]);
    scene.has_saved("target: Location(3, 9)");
    scene.desk.click("Pick At on the map");
    scene.drag([14, 9], [12, 7]);
    scene.has_saved("at: (12, 7), to: (14, 9)");
}

#[test]
fn a_huge_stroke_of_actors_is_refused_and_a_store_goes_with_its_items() {
    let mut desk = Desk::prepared("colony", |project| {
        let rows = format!("\"{}\",", ".".repeat(200)).repeat(200);
        std::fs::write(project.join("maps/plain.ron"), format!("Map(rows: [{rows}])")).unwrap();
        let actors = r#"(name: "Box", kind: "shelf", at: (9, 9)), (name: "Load", kind: "stone", inside: "Box"), (name: "Grit", kind: "stone", inside: "Load")"#;
        let text = format!(r#"Scenario(map: "plain", seconds: 1.0, actors: [{actors}])"#);
        std::fs::write(project.join("scenarios/a.ron"), text).unwrap();
    });
    desk.fill("Filter assets", "plain");
    desk.click("Map Plain");
    desk.click("Placed Box");
    desk.click("Duplicate the selected actors");
    desk.click("Placed Box");
    desk.press(Modifiers::NONE, Key::Delete);
    desk.click("Place Worker");
    desk.click("Tool Rectangle");
    desk.drag_by("Scene", [200.0, 200.0]);
    desk.sees("at most 2500 tiles");
    let text = desk.saved("scenarios/a.ron");
    assert!(text.contains("Box 2") && text.matches("name:").count() == 1, "{text}");
}

#[test]
fn a_long_list_of_actors_draws_only_the_rows_in_view() {
    let mut desk = Desk::prepared("starter", |project| {
        let actor = |n: usize| format!(r#"(name: "Man {n}", kind: "soldier", at: (1, 1)),"#);
        let actors: String = (0..500).map(actor).collect();
        let text = format!(r#"Scenario(map: "field", seconds: 1.0, actors: [{actors}])"#);
        std::fs::write(project.join("scenarios/crowd.ron"), text).unwrap();
    });
    desk.click("Scenario Crowd");
    desk.click("Actors section");
    assert!(desk.labels().iter().filter(|label| label.starts_with("Edit Man ")).count() < 100);
    desk.click("Edit Man 7");
    desk.click("Remove from the scenario");
    assert!(desk.has("Edit Man 8") && !desk.has("Edit Man 7"));
}

#[test]
fn undo_leaves_the_same_actor_selected() {
    let mut desk = Desk::prepared("starter", |project| {
        let actor = |n: usize| format!(r#"(name: "Man {n}", kind: "soldier", at: ({n}, 1)),"#);
        let actors: String = (1..4).map(actor).collect();
        let text = format!(r#"Scenario(map: "field", seconds: 1.0, actors: [{actors}])"#);
        std::fs::write(project.join("scenarios/first_orders.ron"), text).unwrap();
    });
    desk.click("Map Field");
    desk.click("Placed Man 1");
    desk.press(Modifiers::NONE, Key::Delete);
    desk.click("Placed Man 3");
    desk.shortcut(Key::Z);
    desk.press(Modifiers::NONE, Key::Delete);
    assert!(desk.has("Placed Man 1") && desk.has("Placed Man 2") && !desk.has("Placed Man 3"));
}

#[test]
fn a_group_that_only_its_members_name_is_reached_from_one_and_edited() {
    let mut scene = Scene::new();
    scene.click([2, 6]);
    scene.desk.click("Go to Blue");
    scene.desk.sees("Captain, Escort, Sentry");
    scene.desk.sees("Starter · saved");
    scene.desk.click("Leader: The first member");
    scene.desk.click("Pick Bandit");
    scene.has_saved(r#"(name: "Red", leader: "Bandit")"#);
    scene.desk.click("Remove team 2");
    assert!(!scene.desk.saved(SCENARIO).contains("Red"));
}

#[test]
fn a_new_team_is_named_at_once() {
    let mut scene = Scene::new();
    scene.click([2, 6]);
    scene.desk.click("Go to Blue");
    scene.desk.click("Add team");
    scene.desk.enter("Wolves");
    scene.has_saved(r#"(name: "Wolves")"#);
    scene.has_saved(r#"team: "Blue""#);
}
