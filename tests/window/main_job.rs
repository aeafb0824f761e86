//! Design a command, watch it run, export it, and run it in a game.

use adjutant::*;
use egui::{Key, Modifiers};

use crate::desk::Desk;

#[test]
fn a_new_command_goes_from_the_canvas_to_a_game() {
    let mut desk = Desk::new("outpost");
    desk.click("New asset");
    desk.click("Pick Command");
    desk.type_text("Salute");
    desk.click("Create");

    desk.click("Add node");
    desk.search("Wait");
    desk.drag_by("Transition handle of Wait", [200.0, 120.0]);
    desk.search("Say");
    desk.fill("Text", "敬礼!");
    desk.click("Transition handle of Say");
    desk.click("Pick Succeed");
    desk.sees("No problems");

    desk.click("Unit Recruit");
    desk.click("Order Salute");
    desk.click("Append");
    desk.click("Order Salute");
    desk.sees("Recruit is doing Salute");
    desk.sees("Recruit queue 1: Salute");
    desk.step(31);
    desk.sees("敬礼!");
    assert!(!desk.has("Recruit queue 1: Salute"));

    desk.shortcut(Key::S);
    desk.sees("Outpost · saved");
    desk.shortcut(Key::O);
    desk.answer_path(desk.path(""));
    desk.click("Pause");
    desk.click("Command Salute");
    desk.sees("Node Say");
    desk.press(Modifiers::COMMAND, Key::Z);
    desk.sees("There is nothing to undo");

    let out = desk.dir.path().join("pack");
    desk.click("Export");
    desk.answer_path(out.clone());
    desk.sees("Exported");
    assert_eq!(
        play_in_a_game(Pack::load(out).unwrap()),
        [(30, "敬礼!".to_owned()), (30, "Succeeded".to_owned())]
    );
}

/// A world that uses only the public API, and in which nothing moves.
struct Still;

impl Host for Still {
    fn position(&self, _: ActorId) -> Option<Location> {
        Some(Location::default())
    }

    fn attribute(&self, _: ActorId, _: AttributeIndex) -> Option<f64> {
        None
    }

    fn set_attribute(&mut self, _: ActorId, _: AttributeIndex, _: f64) {}

    fn start_action(&mut self, _: HostAction<'_>, _: &mut ActionContext<'_>) -> Status {
        Status::Failed
    }

    fn poll_action(&mut self, _: &mut ActionContext<'_>) -> Status {
        Status::Failed
    }

    fn stop_action(&mut self, _: &mut ActionContext<'_>, _: ExitReason) {}
}

/// What the unit says and how its order ends, each with its tick.
fn play_in_a_game(pack: Pack) -> Vec<(u64, String)> {
    let (unit, kind, salute) = (ActorId(40), pack.kind("soldier"), pack.command("salute").unwrap());
    let mut runtime = Runtime::new(pack, 0);
    runtime.add_actor(&mut Still, unit, kind);
    runtime.give(&mut Still, unit, Order::new(salute, Target::None), Way::Issue);
    (0..40).for_each(|_| runtime.tick(&mut Still));
    let told = runtime.drain_events().filter_map(|event| match event.kind {
        EventKind::Said(words) => Some((event.tick.0, words.to_string())),
        EventKind::Order { change: OrderChange::Ended(outcome), .. } => {
            Some((event.tick.0, format!("{outcome:?}")))
        }
        _ => None,
    });
    told.collect()
}
