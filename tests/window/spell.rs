//! The steps of "A spell" in `docs/guide/recipes.md`.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use crate::desk::{Desk, assert_in_order};

impl Desk {
    fn rest_on(&mut self, label: &str) {
        self.point_at(self.at(label));
        (0..2).for_each(|_| self.wait(1.0));
    }
}

/// Fireball, which costs 60 of 100 mana, made without leaving its page.
fn with_fireball() -> Desk {
    let mut desk = Desk::prepared("starter", |project| {
        let spell = r#"Command(parent: "use_ability", name: "火球", target: Location)"#;
        std::fs::write(project.join("commands/fireball.ron"), spell).unwrap();
        let soldier = project.join("actors/soldier.ron");
        let text = std::fs::read_to_string(&soldier).unwrap();
        std::fs::write(soldier, text.replace(r#""guard""#, r#""guard", "fireball""#)).unwrap();
    });
    desk.click("Command 火球");
    desk.sees("Soldier has no such ability");
    desk.click("Give it to Soldier");
    desk.click("Add cooldown");
    desk.click("Add cost");
    desk.search("mana");
    desk.enter("60");
    desk.click("Add effect");
    desk.search("damage");
    desk.sees("No problems");
    desk
}

#[test]
fn a_spell_is_made_on_its_own_page() {
    let mut desk = with_fireball();
    assert!(desk.saved("commands/fireball.ron").contains(r#""ability": Tag("Ability.火球")"#));
    assert_in_order(
        &desk.saved("actors/soldier.ron"),
        &[r#""mana": 60"#, "Cooldown.火球", "around: Target", "Relation.Hostile", r#""mana": 100"#],
    );
    desk.fill_in("Starting mana", "50");
    assert!(desk.saved("actors/soldier.ron").contains(r#"attributes: {"mana": 50"#));
}

#[test]
fn an_effect_on_the_target_is_flagged_where_that_is_no_actor() {
    let mut desk = with_fireball();
    desk.click("Actor");
    desk.pick_in("Add effect", "damage");
    assert!(!desk.shows("An effect acts on Target"));
    desk.click("Location");
    desk.sees("An effect acts on Target, but this command aims at no actor");
}

#[test]
fn a_chosen_aim_outlasts_a_change_of_parent() {
    let mut desk = Desk::new("starter");
    desk.shortcut(Key::N);
    desk.type_text("Blast");
    desk.click("Location");
    desk.pick_in("Inherits from: Unit order", "Use ability");
    desk.click("Create");
    let saved = desk.saved("commands/blast.ron");
    assert!(saved.contains("use_ability") && saved.contains("target: Location"), "{saved}");
}

#[test]
fn an_area_is_tried_on_several_foes() {
    let mut desk = with_fireball();
    desk.click("Try");
    assert!(desk.has("Actor Foe 2") && desk.has("Actor Foe 3"));
}

#[test]
fn aiming_shows_the_range_and_the_area() {
    let mut desk = with_fireball();
    desk.click("Order 火球");
    desk.point_at(desk.at("Actor Bandit"));
    assert!(desk.has("Range 5") && desk.has("Area 2.5"), "{:?}", desk.labels());
    desk.click("Order Move");
    desk.point_at(desk.at("Actor Bandit"));
    assert!(!desk.has("Range 5") && !desk.has("Area 2.5"));
}

#[test]
fn a_grey_button_and_why_tell_what_keeps_an_ability_from_being_ready() {
    let mut desk = with_fireball();
    desk.fill("Cast time", "0");
    desk.fill_in("Starting mana", "130");
    desk.rest_on("Order 火球");
    desk.sees("Costs 60 mana");
    desk.sees("Cools down for 5");
    desk.click("Order 火球");
    desk.click("Actor Escort");
    desk.step(3);
    desk.rest_on("Order 火球");
    desk.sees("Cooling down for 4.9 s");

    desk.fill_in("Cost in mana", "200");
    desk.rest_on("Order 火球");
    desk.sees("Costs 200 mana, and it has 70");
    desk.sees("It starts with too little mana for one cast");

    desk.click("Try");
    desk.click(&desk.label_starting("Why"));
    desk.sees("It costs 200 mana, and the unit has 130.");
    desk.press(Modifiers::NONE, Key::Escape);
    assert!(!desk.has("Close the answer"));
}

#[test]
fn an_order_in_the_past_tells_what_it_would_drop() {
    let mut desk = Desk::new("starter");
    desk.step(6);
    desk.rest_on("Order Stop");
    assert!(!desk.shows("Drops the later"));
    (0..3).for_each(|_| desk.shortcut(Key::Comma));
    desk.rest_on("Order Move");
    desk.sees("Drops the later 0.1 s of this run");
}

#[test]
fn a_need_reads_the_cost_and_follows_a_renamed_attribute() {
    let mut desk = Desk::prepared("skirmish", |project| {
        let file = project.join("commands/fireball.ron");
        let cost = r#"Multiply(Cost(Var("ability"), Text("mana")), Number(99.0))"#;
        let text = std::fs::read_to_string(&file).unwrap().replace("Number(40.0)", cost);
        std::fs::write(file, text).unwrap();
    });
    desk.click("Command Fireball");
    desk.click("Try");
    desk.click(&desk.label_starting("Why"));
    desk.sees("cost of ability in mana = 40");

    desk.go_to("Project settings");
    let fields = (1..20).map(|turn| format!("Name of attribute {turn}"));
    let holds_mana = |name: &String| {
        let mut found = desk.harness.query_all_by_label(name);
        found.any(|field| field.value().as_deref() == Some("mana"))
    };
    let field = fields.into_iter().find(holds_mana).unwrap();
    desk.fill(&field, "zeal");
    assert!(desk.saved("commands/fireball.ron").contains(r#"Text("zeal")"#));
}
