//! The manual in the window.

use egui::{Key, Modifiers};

use crate::desk::Desk;

#[test]
fn f1_opens_the_page_of_what_is_pointed_at_and_the_manual_can_be_searched() {
    let mut desk = Desk::new("skirmish");
    desk.point_at(desk.at("Ground"));
    desk.press(Modifiers::NONE, Key::F1);
    desk.settle();
    assert!((desk.at("Playing on the map").y - desk.at("Back in the manual").y).abs() < 60.0);
    desk.fill("Search the manual", "merge DRIVER zzz");
    desk.sees("No section has all of these words");
    desk.fill("Search the manual", "settling conflict");
    desk.click("Section Settling a conflict");
    assert!(desk.has("Working in a team"));
    desk.click("Back in the manual");
    assert!(desk.has("Playing on the map"));
}
