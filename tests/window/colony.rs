use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};

use crate::desk::Desk;

/// The colony sample in the Sandbox arrangement, with Ada selected.
fn colony() -> Desk {
    let mut desk = Desk::new("colony");
    desk.shortcut(Key::Num2);
    desk
}

/// Where a tile is, going by two objects whose tiles are known.
fn tile(desk: &Desk, x: f32, y: f32) -> Pos2 {
    let (vent, shelf) = (desk.at("Actor West vent"), desk.at("Actor Shelf"));
    vent + vec2(x - 1.0, y - 7.0) * (shelf.x - vent.x) / 13.0
}

/// The table's rows, from the top.
fn rows(desk: &Desk) -> Vec<String> {
    desk.labels()
        .into_iter()
        .filter(|label| label.contains(" × ") && label.contains(": ") && label.contains(" = "))
        .collect()
}

#[track_caller]
fn row(desk: &Desk, start: &str) -> String {
    desk.label_starting(&format!("{start}: "))
}

fn use_tool(desk: &mut Desk, tool: &str, on: &str) {
    desk.click(&format!("Tool {tool}"));
    desk.click(&format!("Actor {on}"));
    desk.press(Modifiers::NONE, Key::Escape);
}

#[test]
fn the_table_gives_each_factor_or_the_reason() {
    let desk = colony();
    assert!(rows(&desk)[0].starts_with("Mine Iron lode: 2 × 9 × 2 × 1.5 × 0.5"));
    desk.sees("Mine Gold: Unreachable");
    desk.sees("Not yet: hunger is 20, needs 70");
    desk.sees("Build Bo's bed: Waits for 2 × Item.Stone");
    desk.sees(", for whom it weighs ");
}

#[test]
fn dragging_a_weight_sorts_the_table_before_the_button_is_let_go() {
    let mut desk = colony();
    let from = desk.at("Object of Mine Boulder");
    desk.point_at(from);
    let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
    desk.harness.event(Event::PointerButton { pos: from, button, pressed: true, modifiers });
    let mut places = Vec::new();
    for step in 1..=4 {
        desk.point_at(from + vec2(60.0 * step as f32, 0.0));
        places.push(rows(&desk).iter().position(|row| row.starts_with("Mine Boulder")).unwrap());
    }
    assert!(places.is_sorted_by(|a, b| a >= b) && places[0] > 0 && places[3] == 0, "{places:?}");
}

#[test]
fn dragging_a_type_weight_is_one_edit_of_the_project() {
    let mut desk = colony();
    desk.drag_by("Type of Mine Boulder", [60.0, 0.0]);
    assert!(desk.saved("tasks/mine.ron").contains("weight: 5.0"));
    desk.shortcut(Key::Z);
    assert!(row(&desk, "Mine Boulder").starts_with("Mine Boulder: 2 × "));
}

#[test]
fn a_task_ranks_its_workers() {
    let mut desk = colony();
    desk.click("Actor Boulder");
    desk.click("Who else?");
    let names: Vec<String> =
        rows(&desk).iter().map(|row| row[..row.find(':').unwrap()].into()).collect();
    assert_eq!(names, ["Ada", "Bo", "Dara", "Chen"]);
    desk.click("Actor Gold");
    desk.sees("Dara: Unreachable");
}

#[test]
fn a_busy_worker_has_not_measured_a_task_that_was_posted_since() {
    let mut desk = colony();
    desk.click("Distances: Exact paths");
    desk.click("Pick As last measured");
    use_tool(&mut desk, "Sweep", "Mushrooms");
    desk.sees("Sweep Mushrooms: Not yet measured");
    desk.click("Distances: As last measured");
    desk.click("Pick Exact paths");
    assert!(row(&desk, "Sweep Mushrooms").contains(" = "));
}

#[test]
fn an_area_is_marked_for_mining_and_cancelled() {
    let mut desk = colony();
    let (from, to) = (tile(&desk, 28.0, 1.0), tile(&desk, 29.0, 2.0));
    let marked = |desk: &Desk| ["28,1", "29,1"].map(|at| desk.has(&format!("Actor Rock {at}")));
    desk.click("Tool Mine");
    desk.drag(from, to);
    assert_eq!(marked(&desk), [true; 2]);
    desk.click("Tool Cancel");
    desk.drag(from, to);
    assert_eq!(marked(&desk), [false; 2]);
    desk.drag(from, to);
    desk.sees("No designation or blueprint here");
}

#[test]
fn a_blueprint_is_placed_and_asks_for_its_materials() {
    let mut desk = colony();
    desk.click("Tool Build");
    desk.click("Blueprint Shelf");
    desk.click_at(tile(&desk, 10.0, 3.0), PointerButton::Primary, Modifiers::NONE);
    assert!(desk.has("Actor Shelf 10,3"));
    desk.sees("Build shelf 10,3: Waits for");
}

#[test]
fn escape_abandons_a_stroke_and_shift_draws_an_outline() {
    let mut desk = colony();
    let (from, to, button) =
        (tile(&desk, 14.0, 1.0), tile(&desk, 16.0, 3.0), PointerButton::Primary);
    let walls = |desk: &Desk| ["14,1", "15,2"].map(|at| desk.has(&format!("Actor Wall {at}")));
    for (escapes, wanted) in [(true, [false; 2]), (false, [true, false])] {
        desk.click("Tool Build");
        desk.point_at(from);
        desk.harness.event(Event::PointerButton {
            pos: from,
            button,
            pressed: true,
            modifiers: Modifiers::NONE,
        });
        desk.point_at(to);
        if escapes {
            desk.press(Modifiers::NONE, Key::Escape);
        }
        let modifiers = Modifiers::SHIFT;
        desk.harness.event_modifiers(
            Event::PointerButton { pos: to, button, pressed: false, modifiers },
            modifiers,
        );
        desk.settle();
        assert_eq!(walls(&desk), wanted);
    }
}

#[test]
fn the_brush_weighs_and_forbidding_releases_the_claim() {
    let mut desk = colony();
    desk.click("Tool Weight 1–9");
    desk.press(Modifiers::NONE, Key::Num7);
    desk.click("Actor Boulder");
    desk.sees("Mine Boulder: 2 × 7 × ");
    use_tool(&mut desk, "Forbid", "Iron lode");
    desk.sees("Mine Iron lode: Forbidden");
    desk.sees("Ada is doing Stop");
    use_tool(&mut desk, "Forbid", "Iron lode");
    desk.step(1);
    desk.sees("Ada is doing Mine Iron lode");
}

#[test]
fn an_alert_calls_a_busy_worker_away() {
    let mut desk = colony();
    use_tool(&mut desk, "Alert", "Boulder");
    assert!(rows(&desk)[0].starts_with("Mine Boulder") && rows(&desk)[0].ends_with("an alert"));
    desk.step(1);
    desk.sees("Ada is doing Mine Boulder");
    desk.sees("Ada: Left Mine Iron lode. An alert came up");
    desk.click("Events");
    desk.fill("Filter events", "alert came");
    desk.click(&desk.label_starting("Why? Ada"));
    desk.comes_to_see("It turned to Mine Boulder");
}

#[test]
fn a_task_is_ordered_from_the_table_and_from_the_wheel() {
    let mut desk = colony();
    desk.click("Actor Boulder");
    desk.click("Do next");
    desk.sees("Ada queue 1: Mine Boulder");
    desk.click_at(desk.at("Actor Rubble"), PointerButton::Secondary, Modifiers::NONE);
    desk.click("Sweep Rubble now");
    desk.sees("Ada is doing Sweep Rubble");
    desk.click_at(desk.at("Actor Gold"), PointerButton::Secondary, Modifiers::NONE);
    desk.sees("Mine Gold now: Unreachable");
}

#[test]
fn a_preference_is_set_to_never_and_kept_in_the_scenario() {
    let mut desk = colony();
    desk.click_at(desk.at("Ada's preference for Mine"), PointerButton::Secondary, Modifiers::NONE);
    desk.sees("Mine Boulder: Never");
    desk.step(30);
    desk.sees("Changed for this run only");
    desk.click("Keep in scenario");
    assert!(!desk.shows("Changed for this run only"));
    assert!(desk.has("1.0 s, tick 31"), "the scenario started over");
    assert!(desk.saved("scenarios/first_days.ron").contains(r#"{"mine": 0.0, "sweep": 0.5}"#));
}

#[test]
fn overlays_come_and_go() {
    let mut desk = colony();
    desk.sees("Mine Gold weighs unreachable");
    assert!(!desk.has("Region 2"));
    desk.click("Show Regions");
    desk.click("Show Weights");
    assert!(desk.has("Region 2") && !desk.has("Mine Gold weighs unreachable"));
}

#[test]
fn a_need_is_edited_like_any_asset() {
    let mut desk = colony();
    desk.click("Actor West vent");
    desk.click("Edit type");
    desk.fill_in("Felt when", "95");
    assert!(desk.saved("tasks/breathe.ron").contains("threshold: 95.0"));
    desk.click("Task weights");
    assert!(row(&desk, "Breathe West vent").contains(" = "));
}

#[test]
fn a_small_window_shows_every_tool_and_whole_task_names() {
    let mut desk = Desk::new("colony");
    desk.harness.set_size(vec2(1280.0, 720.0));
    for arrangement in [Key::Num1, Key::Num2] {
        desk.shortcut(arrangement);
        desk.click("Task weights");
        assert!(rows(&desk).len() >= 4 && desk.has("Object of Mine Iron lode"));
        let cut = desk.cut_texts();
        let is_task = |text: &String| {
            ["Mine", "Supply", "Breathe", "Exact"].iter().any(|it| text.starts_with(it))
        };
        assert!(!cut.iter().any(is_task), "{cut:?}");
        assert!(desk.rect_of("Column Weight").right() <= desk.rect_of("By task").right() + 1.0);
        let (last, menu) = (desk.rect_of("Tool Cancel"), desk.rect_of("Show"));
        assert!(last.right() <= menu.left(), "{last:?} {menu:?}");
    }
}

fn new_asset(desk: &mut Desk, kind: &str, name: &str) {
    desk.click(&format!("Add to {kind}s"));
    desk.type_text(name);
}

fn add_actor(desk: &mut Desk, kind: &str) {
    desk.click("Scenario First orders");
    desk.click("Add actor");
    desk.search(kind);
}

fn set_attribute(desk: &mut Desk, attribute: &str, to: &str) {
    desk.click("Variables");
    let first = desk.label_starting("Attribute ");
    assert_eq!(first, format!("Attribute {attribute}"), "what drifts comes first");
    desk.fill_in(&format!("Set {attribute}"), to);
    desk.click("Queues");
}

#[test]
fn a_new_need_comes_with_all_that_it_takes_to_meet_it() {
    let mut desk = Desk::new("starter");
    new_asset(&mut desk, "Task type", "Sleep");
    desk.click("Need");
    desk.sees("Each worker’s fatigue rises, and at 70 the need starts");
    desk.click("Done at: Choose or name a kind…");
    desk.search("Bed");
    desk.click("Create");
    desk.sees("The scene has no worker, and nothing with the tag Object.Bed");
    assert!(!desk.saved("actors/soldier.ron").contains("sleep"));
    desk.click("Place on the map");
    desk.click("Scene");
    assert!(desk.has("Placed Bed"));
    desk.shortcut(Key::Z);
    add_actor(&mut desk, "Bed");
    add_actor(&mut desk, "Worker");
    desk.sees("No problems");

    desk.click("Preferences");
    assert!(desk.has("Worker's preference for Sleep"));
    desk.click("Unit Worker");
    set_attribute(&mut desk, "fatigue", "80");
    desk.step(31);
    desk.sees("Worker is doing Sleep");
    desk.step(125);
    desk.sees("Worker is doing Stop");

    desk.go_to("Keep as test");
    desk.click("Keep");
    let kept = desk.saved("scenarios/first_orders_test.ron");
    assert!(kept.contains(r#"SetAttribute(actor: "Worker", attribute: "fatigue", to: 80.0)"#));
    assert!(kept.contains(r#"Completed(task: "sleep", at_least: 1, at_most: 1)"#), "{kept}");
}

#[test]
fn upkeep_of_an_attribute_that_starts_full_waits_for_it_to_fall() {
    let mut desk = Desk::new("starter");
    new_asset(&mut desk, "Actor kind", "Water pump");
    desk.click("Object");
    desk.click("Create");
    new_asset(&mut desk, "Task type", "Repair");
    desk.click("Upkeep");
    desk.fill("Attribute of the new task type", "health");
    desk.click("Done at: Choose or name a kind…");
    desk.click("Pick Water pump");
    desk.click("Create");
    let task = desk.saved("tasks/repair.ron");
    assert!(task.contains(r#"objects: "Object.WaterPump""#), "{task}");
    assert!(task.contains(r#"Attribute(Target, "health"), AtMost, Number(50.0)"#), "{task}");
    desk.sees("Node Restore");
    desk.click("Go to the kind Water pump");
    assert!(desk.has("Changes by"));
    assert!(desk.saved("actors/water_pump.ron").contains("per_second: -2.0, until: 0.0"));
    assert!(desk.saved("trees/repair.ron").contains(r#""to": Number(100.0)"#));

    desk.shortcut(Key::Z);
    desk.shortcut(Key::S);
    assert!(!desk.path("actors/worker.ron").exists() && !desk.path("trees/repair.ron").exists());
}

#[test]
fn a_new_units_order_waits_while_it_has_a_blocked_tag() {
    let mut desk = Desk::new("starter");
    new_asset(&mut desk, "Actor kind", "Archer");
    desk.click("Create");
    add_actor(&mut desk, "Archer");
    desk.click("Unit Archer");
    desk.click("Order Move");
    desk.click("Actor Captain");
    desk.sees("Archer is doing Move");

    desk.click("Variables");
    desk.click("Give a tag");
    desk.click("Pick Status.Stunned");
    desk.step(1);
    desk.click("Queues");
    desk.sees("Archer waits to do Move");

    desk.click("Variables");
    desk.click("Status.Stunned");
    desk.click("Pick Take it away");
    assert!(!desk.has("Status.Stunned"));
    desk.step(1);
    desk.click("Queues");
    desk.sees("Archer is doing Move");
}

#[test]
fn a_command_with_no_tree_is_instant_and_goes_on_the_cards_that_are_ticked() {
    let mut desk = Desk::new("starter");
    new_asset(&mut desk, "Actor kind", "Peasant");
    desk.click("Worker");
    desk.click("Create");
    new_asset(&mut desk, "Command", "Rally");
    desk.click("No tree");
    desk.click("On the card of Peasant");
    desk.click("Create");
    desk.sees("No problems");
    let rally = desk.saved("commands/rally.ron");
    assert!(rally.contains("policy: Instant") && rally.contains(r#"Builtin("rally")"#), "{rally}");
    assert!(desk.saved("actors/soldier.ron").contains("rally"));
    assert!(!desk.saved("actors/peasant.ron").contains("rally"));
}

#[test]
fn new_supply_and_hauling_types_carry_items() {
    let mut desk = Desk::prepared("colony", |project| {
        let remove = |task: &str| std::fs::remove_file(project.join(format!("tasks/{task}.ron")));
        remove("supply").and(remove("sweep")).unwrap();
    });
    for (name, purpose) in [("Supply", "Supply"), ("Sweep", "Hauling")] {
        desk.click("New asset");
        desk.click("Pick Task type");
        desk.type_text(name);
        desk.click(purpose);
        desk.click("Create");
    }
    desk.shortcut(Key::S);
    for scenario in ["supply_then_build", "haul_everything"] {
        let mut adjutant = std::process::Command::new(env!("CARGO_BIN_EXE_adjutant"));
        let run = adjutant.arg("test").arg(desk.path("")).arg(scenario).output().unwrap();
        assert!(run.status.success(), "{run:?}");
    }
}

#[test]
fn a_type_with_no_task_says_what_it_waits_for_and_leads_to_its_page() {
    let mut desk = colony();
    desk.sees("Fight: None until ");
    desk.click("Raze: None posted with its tool");
    desk.sees("Command: Raze");
}
