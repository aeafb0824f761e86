//! Worlds with more actors than can be drawn or listed one by one.

use std::fs;

use egui::{Event, Modifiers, MouseWheelUnit, PointerButton, TouchPhase, vec2};

use crate::desk::Desk;

/// 600 soldiers in 20 squads, with `s0` at the top left.
fn crowd() -> Desk {
    Desk::prepared("starter", |project| {
        let actor = |it: usize| {
            let (x, y, squad) = (it % 30, it / 30, it / 30);
            format!(r#"(name: "s{it}", kind: "soldier", at: ({x}, {y}), squad: "q{squad}"),"#)
        };
        let actors: String = (0..600).map(actor).collect();
        let scenario = format!(r#"Scenario(map: "wide", seconds: 9, actors: [{actors}])"#);
        fs::write(project.join("scenarios/first_orders.ron"), scenario).unwrap();
        let map = format!("Map(rows: {:?})", vec![".".repeat(30); 20]);
        fs::write(project.join("maps/wide.ron"), map).unwrap();
    })
}

fn count(desk: &Desk, start: &str) -> usize {
    desk.labels().iter().filter(|label| label.starts_with(start)).count()
}

#[test]
fn a_crowd_is_plain_marks_that_can_be_clicked_until_the_map_is_zoomed_in() {
    let mut desk = crowd();
    desk.sees("600 actors in view");
    desk.click("Unit s1");
    assert_eq!(count(&desk, "Actor s"), 1);
    let second = desk.at("Actor s1");
    desk.click("Unit s0");
    assert!(!desk.has("Actor s1"));
    desk.click_at(second, PointerButton::Primary, Modifiers::NONE);
    assert!(desk.has("Actor s1"));

    desk.point_at(desk.at("Ground"));
    desk.harness.event(Event::Zoom(4.0));
    desk.settle();
    assert!(!desk.shows("actors in view") && count(&desk, "Actor s") > 20);

    desk.harness.event(Event::Zoom(0.1));
    desk.click("Edit the scene");
    desk.sees("600 actors in view");
    assert!(count(&desk, "Placed s") < 2);
}

#[test]
fn a_squad_without_a_chip_takes_an_order_and_the_queues_list_scrolls_to_its_last_unit() {
    let mut desk = crowd();
    desk.click("20 squads");
    desk.search("q19");
    assert_eq!(count(&desk, "Actor s"), 0, "a squad of 30 is too many to single out");
    desk.click("Order Move");
    desk.click("Ground");
    desk.sees("s570 is doing Move");
    assert!(!desk.has("Unit s569") && count(&desk, "Unit s") < 100);

    desk.point_at(desk.at("Unit s570"));
    let (unit, phase, modifiers) = (MouseWheelUnit::Point, TouchPhase::Move, Modifiers::NONE);
    desk.harness.event(Event::MouseWheel { unit, delta: vec2(0.0, -1e6), phase, modifiers });
    (0..10).for_each(|_| desk.wait(0.1));
    // The selected are listed first.
    assert!(desk.harness.ctx.content_rect().contains(desk.at("Unit s569")));
}
