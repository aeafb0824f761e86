//! The steps of "A tower defense" in `docs/guide/recipes.md`.

use egui::Key;

use crate::desk::Desk;

#[test]
fn a_build_command_spawns_what_it_places_where_it_aims() {
    let mut desk = Desk::new("starter");
    desk.go_to("New actor kind");
    desk.type_text("Tower");
    desk.click("Building");
    desk.click("Create");
    desk.pick_in("When idle: Takes no orders", "Stop");
    assert!(desk.saved("actors/tower.ron").contains(r#"commands: ["stop"]"#));
    desk.shortcut(Key::N);
    desk.type_text("Build tower");
    desk.click("Location");
    desk.click("Create");
    desk.pick_in("Places: No building", "Tower");
    desk.pick_in("Add a price", "gold");
    desk.enter("20");
    assert!(desk.saved("commands/build_tower.ron").contains(r#""gold": Number(20.0)"#));
    desk.pick_in("Add node", "Spawn");
    desk.click("Transition handle of Spawn");
    assert!(desk.has("Pick Build tower"));
    desk.click("Pick Succeed");
    desk.sees("No problems");
    let tree = desk.saved("trees/build_tower.ron");
    assert!(tree.contains(r#"{"kind": Kind("tower"), "at": Target}"#), "{tree}");

    desk.click("Command Build tower");
    desk.pick_in("Places: Tower", "Soldier");
    desk.click("1 warning");
    desk.sees("and its tree spawns");
    desk.shortcut(Key::Z);
    desk.click("Node Spawn");
    desk.pick_in("At: Target", "Unit");
    desk.comes_to_see("beside the unit, and not where it is placed");
}

#[test]
fn a_tag_halves_the_speed_for_as_long_as_it_lasts() {
    let mut desk = Desk::new("starter");
    desk.click("Actor kind Soldier");
    desk.pick_in("Add attribute rule", "speed");
    desk.click("speed is: speed");
    desk.search("speed * if(unit has Status.Fighting, 0.5, 1)");
    desk.sees("No problems");
    let kind = desk.saved("actors/soldier.ron");
    assert!(kind.contains(r#"If(HasTag(Unit, "Status.Fighting"), Number(0.5)"#), "{kind}");
    desk.click("Remove the rule for speed");
    assert!(!desk.saved("actors/soldier.ron").contains("attribute_rules"));
}

#[test]
fn a_formula_can_be_typed_over_a_number() {
    let mut desk = Desk::new("starter");
    desk.click("Tree Attack");
    desk.click("Node Wind up");
    desk.fill_in("Seconds", "2 / unit.spede");
    desk.sees("spede");
    desk.shortcut(Key::A);
    desk.enter("2 / unit.speed");
    desk.click("Node Strike");
    desk.fill_in("Seconds", "random(1, 3)");
    let tree = desk.saved("trees/attack.ron");
    for formula in [r#"Divide(Number(2.0), Attribute(Unit, "speed"))"#, "Random(Number(1.0)"] {
        assert!(tree.contains(formula), "{tree}");
    }
}

#[test]
fn a_new_id_for_a_kind_starts_the_run_over_once_it_has_been_spawned() {
    let mut desk = Desk::prepared("starter", |project| {
        for kind in ["Creep", "Boss"] {
            let file = project.join(format!("actors/{}.ron", kind.to_lowercase()));
            std::fs::write(file, format!(r#"ActorKind(name: "{kind}")"#)).unwrap();
        }
        let file = project.join("commands/patrol.ron");
        let spawn =
            r#"on_start: [(action: "spawn", with: {"kind": Kind("creep"), "at": Target})],"#;
        let text = std::fs::read_to_string(&file).unwrap();
        std::fs::write(file, text.replace("endless:", &format!("{spawn} endless:"))).unwrap();
    });
    desk.step(20);
    let played = desk.clock();
    desk.rename_id("Actor kind Boss", "ogre");
    assert_eq!(desk.clock(), played);
    desk.rename_id("Actor kind Creep", "imp");
    assert_ne!(desk.clock(), played);
}
