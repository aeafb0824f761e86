mod crowds;

use egui::{Key, Modifiers, PointerButton, vec2};

use crate::desk::Desk;

#[test]
fn orders_are_given_in_the_three_ways() {
    let mut desk = Desk::new("outpost");
    desk.click("Actor Recruit");
    for (command, target, modifiers) in [
        ("Order Move", "Actor Ada", Modifiers::NONE),
        ("Order Guard", "Actor Spear 1", Modifiers::SHIFT),
        ("Order Attack", "Actor Raider 1", Modifiers::ALT),
    ] {
        desk.click(command);
        desk.click_at(desk.at(target), PointerButton::Primary, modifiers);
    }
    desk.sees("Recruit is doing Attack → Raider 1");
    desk.sees("Recruit queue 1: Move");
    desk.sees("Recruit queue 2: Guard → Spear 1");
}

#[test]
fn a_queue_is_reordered_and_trimmed() {
    let mut desk = Desk::new("outpost");
    desk.drag_between("Spear 1 queue 1: Move → 22, 2", "Spear 1 queue 3: Move → 18, 7");
    desk.sees("Spear 1 queue 3: Move → 22, 2");
    desk.click("Remove Move → 24, 6 from the queue");
    desk.sees("Spear 1 queue 1: Move → 18, 7");
    egui_kittest::kittest::Queryable::get_by_label(&desk.harness, "Spear 1 queue 1: Move → 18, 7")
        .focus();
    desk.settle();
    desk.press(Modifiers::ALT, egui::Key::ArrowDown);
    desk.sees("Spear 1 queue 2: Move → 18, 7");
}

#[test]
fn a_box_selects_and_the_wheel_sends_the_group_into_a_formation() {
    let mut desk = Desk::new("outpost");
    let corners = ["Actor Spear 1", "Actor Spear 2", "Actor Spear 3"].map(|actor| desk.at(actor));
    let frame = egui::Rect::from_points(&corners).expand(14.0);
    desk.drag(frame.min, frame.max);
    desk.click_at(frame.center() + vec2(60.0, 0.0), PointerButton::Secondary, Modifiers::NONE);
    desk.click("Wheel Move");
    let labels = desk.labels();
    let moves = labels
        .iter()
        .filter(|label| label.starts_with("Spear"))
        .filter_map(|label| Some(label.split_once(" is doing Move → ")?.1));
    assert_eq!(moves.collect::<std::collections::HashSet<_>>().len(), 3);
}

#[test]
fn a_refusal_is_spoken_on_the_map() {
    let mut desk = Desk::new("outpost");
    assert!(!desk.has("After you!"));
    desk.step(60);
    assert!(desk.has("After you!"));
    desk.sees("Recruit: Refused Charge");
}

#[test]
fn an_edit_greys_a_button_at_once_and_the_button_says_why() {
    let mut desk = Desk::new("outpost");
    desk.click("Command Move");
    desk.click("Add a tag to Unit has");
    desk.search("Status.Hidden");
    desk.point_at(desk.at("Order Move"));
    desk.wait(1.0);
    desk.wait(1.0);
    assert!(desk.has("Unit lacks"));
    desk.click("Order Move");
    desk.click("Actor Ada");
    desk.sees("Spear 1 is doing Attack");
}

#[test]
fn an_invalid_edit_leaves_the_last_good_version_running() {
    let mut desk = Desk::new("outpost");
    desk.click("Instant");
    desk.sees("the last good version is running");
    desk.sees("Spear 1 is doing Attack");
    desk.shortcut(Key::Z);
    assert!(!desk.has("Errors: the last good version is running"));
}

#[test]
fn task_weights_show_each_factor_and_follow_an_edit() {
    let mut desk = Desk::new("outpost");
    desk.click("Task weights");
    desk.sees("Unreachable: no path from here");
    desk.click("Task type Sweep");
    desk.fill("Weight", "70");
    let labels = desk.labels();
    let heaviest =
        labels.iter().find(|label| label.contains(" × ") && label.contains(" = ")).unwrap();
    assert!(heaviest.starts_with("Sweep") && heaviest.contains(": 70 × "), "{heaviest}");
}

#[test]
fn try_gives_a_command_in_a_ready_made_scene() {
    let mut desk = Desk::new("skirmish");
    desk.click("Command Fireball");
    desk.click("Try");
    desk.click("Pause");
    desk.sees("Unit is doing Fireball");
}

#[test]
fn a_squad_is_aimed_along_a_direction_and_refuses_as_one() {
    let mut desk = Desk::prepared("skirmish", |project| {
        let charge = r#"Command(parent: "unit_order", name: "Charge", target: Direction, endless: true,
            refuses: [(when: HasTag(Unit, "Trait.Timid"), says: "Never!")])"#;
        std::fs::write(project.join("commands/charge.ron"), charge).unwrap();
    });
    for squad in ["Select squad Veterans", "Select squad Levy"] {
        desk.click(squad);
        desk.click("Order Charge");
        desk.click_at(
            desk.at("Actor Veteran 2") + vec2(200.0, 0.0),
            PointerButton::Primary,
            Modifiers::NONE,
        );
    }
    for member in 1..=3 {
        desk.sees(&format!("Veteran {member} is doing Charge → east"));
        desk.sees(&format!("Levy {member}: Refused Charge. “Never!”"));
    }
}

#[test]
fn a_long_card_and_its_wheel_have_pages() {
    let mut desk = Desk::prepared("starter", |project| {
        let ids: Vec<_> = (0..100).map(|index| format!("wave_{index}")).collect();
        for id in &ids {
            let text = format!("Command(name: {id:?}, endless: true)");
            std::fs::write(project.join(format!("commands/{id}.ron")), text).unwrap();
        }
        let kind = project.join("actors/soldier.ron");
        let card = format!("commands: {}, ", format!("{ids:?}").trim_end_matches(']'));
        let text = std::fs::read_to_string(&kind).unwrap().replace("commands: [", &card);
        std::fs::write(kind, text).unwrap();
    });
    desk.click("Actor Sentry");
    assert!(desk.has("Order wave_0") && !desk.has("Order Guard"));
    desk.click("Next page of the card");
    assert!(!desk.has("Order wave_0"));

    desk.click_at(desk.at("Actor Escort"), PointerButton::Secondary, Modifiers::NONE);
    desk.click("Next page of the wheel");
    desk.click("Wheel wave_15");
    desk.sees("Sentry is doing wave_15");
}

#[test]
fn a_trial_says_that_errors_hold_it_up_and_ends_with_its_command() {
    let mut desk = Desk::prepared("starter", |project| {
        let text = r#"Command(name: "Wave", policy: Instant, runs: StateTree("patrol"))"#;
        std::fs::write(project.join("commands/wave.ron"), text).unwrap();
    });
    desk.click("Command Wave");
    desk.click("Try");
    desk.sees("Errors: some assets cannot run");
    desk.sees("Playing: Trying Wave");
    desk.go_to("Delete…");
    desk.click("Delete");
    desk.sees("Playing: First orders");
}
