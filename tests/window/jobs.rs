//! Long work on other threads. A job ends only in a frame, after the panels have had their input,
//! so what a test does in each frame is sure to come while it runs.

use std::fs;
use std::process::Command;

use egui::accesskit::{Action, ActionRequest};
use egui::{Event, Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::desk::{Desk, eventually};
use crate::recovery::home;

const ATTACK: &str = "commands/attack.ron";

impl Desk {
    /// Draws exactly one frame.
    fn frame(&mut self, events: impl IntoIterator<Item = Event>) {
        self.harness.input_mut().events.extend(events);
        self.harness.step();
    }

    fn sends(&self, command: &ViewportCommand) -> bool {
        self.harness.output().viewport_output[&ViewportId::ROOT].commands.contains(command)
    }

    /// The window must stay while the job runs, and then close by itself.
    fn close_after_the_job(&mut self) {
        let window = self.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default();
        window.events.push(ViewportEvent::Close);
        self.frame([]);
        assert!(self.sends(&ViewportCommand::CancelClose) && self.has("Progress"));
        eventually("the window to close", || {
            self.frame([]);
            self.sends(&ViewportCommand::Close)
        });
    }
}

fn stroke(modifiers: Modifiers, key: Key) -> [Event; 2] {
    [true, false].map(|pressed| Event::Key {
        key,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers,
    })
}

/// Starts a save, and types a letter in each frame until it has ended. Gives the name as typed.
fn type_through_a_save(desk: &mut Desk) -> String {
    let mut name = "Smite".to_owned();
    desk.fill("Name", &name);
    desk.frame(stroke(Modifiers::COMMAND, Key::S));
    eventually("the save to end", || {
        name.push('e');
        desk.frame([Event::Text("e".to_owned())]);
        !desk.has("Progress")
    });
    desk.settle();
    name
}

#[test]
fn typing_goes_on_during_a_save_and_stays_unsaved() {
    let mut desk = Desk::new("outpost");
    let name = type_through_a_save(&mut desk);
    assert!(desk.has(&format!("Command {name}")));
    desk.sees("1 unsaved change");
    let on_disk = fs::read_to_string(desk.path(ATTACK)).unwrap();
    assert!(on_disk.contains("\"Smite") && !on_disk.contains(&name));

    desk.shortcut(Key::Z);
    desk.sees("Outpost · saved");
    desk.shortcut(Key::Y);
    assert!(desk.saved(ATTACK).contains(&name));
}

#[test]
fn a_save_or_a_dialog_that_is_asked_for_during_a_save_follows_it() {
    let mut desk = Desk::new("outpost");
    desk.fill("Name", "Smite");
    for key in [Key::S, Key::S, Key::N] {
        desk.frame(stroke(Modifiers::COMMAND, key));
    }
    desk.settle();
    desk.sees("Outpost · saved");
    assert!(desk.has("Create") && fs::read_to_string(desk.path(ATTACK)).unwrap().contains("Smite"));
}

#[test]
fn a_cancelled_save_changes_no_file() {
    let mut desk = Desk::new("outpost");
    desk.fill("Name", "Smite");
    // Where its button is, and that it is there, is known only from a save before.
    desk.frame(stroke(Modifiers::COMMAND, Key::S));
    desk.frame([]);
    let cancel = desk.harness.get_by_label("Cancel the save").accesskit_node().locate();
    desk.settle();

    desk.fill("Name", "Smash");
    desk.frame(stroke(Modifiers::COMMAND, Key::S));
    let (target_node, target_tree) = cancel;
    let click = ActionRequest { action: Action::Click, target_node, target_tree, data: None };
    desk.frame([Event::AccessKitActionRequest(click)]);
    desk.settle();
    desk.sees("Cancelled. No file was changed.");
    desk.sees("1 unsaved change");
    assert!(fs::read_to_string(desk.path(ATTACK)).unwrap().contains("Smite"));
}

#[test]
fn closing_during_a_save_waits_for_it() {
    let mut desk = Desk::new("outpost");
    desk.fill("Name", "Smite");
    desk.frame(stroke(Modifiers::COMMAND, Key::S));
    desk.close_after_the_job();
    assert!(fs::read_to_string(desk.path(ATTACK)).unwrap().contains("Smite"));
}

#[test]
fn closing_during_an_export_waits_for_the_whole_pack() {
    let mut desk = Desk::new("outpost");
    let (out, whole) = (desk.dir.path().join("outpost_pack"), desk.dir.path().join("whole"));
    desk.shortcut(Key::E);
    desk.frame(stroke(Modifiers::NONE, Key::Enter));
    desk.close_after_the_job();

    let mut adjutant = Command::new(env!("CARGO_BIN_EXE_adjutant"));
    let export = adjutant.arg("export").arg(desk.path("")).arg("--out").arg(&whole).output();
    assert!(export.unwrap().status.success());
    let commands = fs::read_dir(whole.join("commands")).unwrap().flatten();
    for file in commands.map(|it| it.path()).chain([whole.join("pack.ron")]) {
        let exported = fs::read(out.join(file.strip_prefix(&whole).unwrap()));
        assert_eq!(exported.unwrap(), fs::read(file).unwrap());
    }
}

#[test]
fn a_project_that_does_not_open_at_the_start_is_reported_in_the_window() {
    let (_home, project, state) = home();
    fs::remove_file(project.join("project.ron")).unwrap();
    let mut desk = Desk::start(Some(&project), &state);
    desk.sees("it has no project.ron");
    desk.click("OK");
    desk.sees("a copy of a sample");
}
