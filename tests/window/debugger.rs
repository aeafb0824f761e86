use std::process::Command;

use egui::{Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;

use crate::desk::Desk;

impl Desk {
    fn tick(&self) -> u64 {
        self.labels()
            .iter()
            .find_map(|label| label.split_once(" s, tick ")?.1.parse().ok())
            .unwrap()
    }

    pub fn hover(&mut self, label: &str) {
        self.point_at(self.at(label));
        self.wait(1.0);
        self.wait(1.0);
    }

    fn hash(&mut self) -> String {
        self.hover(&self.clock());
        self.label_starting("State hash ")
    }

    /// With long frames.
    fn play_until(&mut self, is_so: impl Fn(&Self) -> bool) {
        self.shortcut(Key::P);
        crate::desk::eventually("the sandbox", || {
            self.harness.input_mut().predicted_dt = 0.2;
            self.wait(0.2);
            is_so(self)
        });
        self.settle();
    }

    fn adjutant(&self, job: &str, scenario: &str) -> String {
        let output = Command::new(env!("CARGO_BIN_EXE_adjutant"))
            .arg(job)
            .arg(self.path(""))
            .arg(scenario)
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }
}

fn replace(file: std::path::PathBuf, old: &str, new: &str) {
    let text = std::fs::read_to_string(&file).unwrap();
    assert!(text.contains(old), "{old}");
    std::fs::write(file, text.replace(old, new)).unwrap();
}

#[test]
fn looking_leaves_the_hash_as_the_command_line_has_it() {
    let mut desk = Desk::prepared("outpost", |project| {
        let file = project.join("scenarios/morning_raid.ron");
        let text =
            std::fs::read_to_string(&file).unwrap().replace("seconds: 120.0", "seconds: 2.3");
        std::fs::write(file, format!("{})", text.split_once("expect: [").unwrap().0)).unwrap();
    });
    desk.step(62);
    let before = desk.hash();
    desk.click("Actor Recruit");
    desk.hover("Order Charge");
    desk.click("Why? Recruit: Refused Charge");
    desk.click("Close the answer");
    desk.click("Actor Ada");
    for pane in ["Task weights", "Variables", "Timeline", "Events", "Matrix"] {
        desk.click(pane);
    }
    desk.hover(&desk.label_starting("Move with "));
    desk.hover("Node Attack");
    assert_eq!(desk.hash(), before);
    desk.step(7);
    let hash = desk.hash().replace("State hash", "hash:");
    assert!(desk.adjutant("run", "morning_raid").contains(&hash));
}

#[test]
fn scrubbing_shows_the_past_in_every_panel_and_plays_on_from_there() {
    let mut desk = Desk::new("outpost");
    desk.shortcut(Key::Num2);
    desk.step(64);
    let (late, place) = (desk.hash(), desk.at("Actor Ada"));
    desk.sees("Recruit: Refused Charge");
    let ruler = desk.harness.get_by_label("Time").rect();
    desk.drag(ruler.center(), ruler.left_center() + vec2(ruler.width() * 0.1, 0.0));
    assert_eq!(desk.tick(), 30);
    assert!(!desk.shows("Recruit: Refused Charge.") && !desk.has("After you!"));
    assert_ne!(desk.at("Actor Ada"), place);
    desk.click("Step back one tick");
    assert_eq!(desk.tick(), 29);
    desk.step(36);
    assert!(desk.has("After you!"));
    assert_eq!(desk.hash(), late);
    desk.shortcut(Key::Comma);
    desk.click("Go to the latest tick");
    assert_eq!(desk.tick(), 65);
}

#[test]
fn why_shows_a_refusals_values_and_leads_to_its_field() {
    let mut desk = Desk::new("outpost");
    desk.step(62);
    desk.click("Events");
    desk.fill("Filter events", "recruit refused");
    assert_eq!(
        desk.labels().iter().filter(|label| label.starts_with("Why? Recruit  ·")).count(),
        1
    );
    desk.click(&desk.label_starting("Why? Recruit  ·"));
    desk.sees("Unit has Trait.Timid = yes");
    desk.click("Show in Charge");

    assert!(desk.has("Charge tree"));
}

#[test]
fn a_node_keeps_its_last_result_and_tells_why_a_transition_was_not_taken() {
    let mut desk = Desk::new("starter");
    desk.click("Command Guard");
    desk.step(3);
    assert!(desk.has("Defend could not start"));
    desk.hover("Transition 1 of Escort");
    desk.sees("was not taken: its condition does not hold");
    desk.sees("foe = nobody");
    desk.click("Node Defend");
    desk.press(Modifiers::NONE, Key::W);
    desk.sees("As Escort last ran it");
    desk.sees("was not tried: its state has not been active");
}

#[test]
fn a_breakpoint_pauses_follows_a_rename_and_outlives_its_state() {
    let mut desk = Desk::new("starter");
    desk.click("Command Guard");
    desk.click("Node Defend");
    desk.press(Modifiers::NONE, Key::F9);
    desk.fill("Name", "Protect");
    assert!(desk.has("Breakpoint on Protect"));
    desk.play_until(|desk| desk.shows("Breakpoint. Escort: Entered Protect"));
    let tick = desk.tick();
    desk.wait(1.0);
    assert_eq!(desk.tick(), tick);
    desk.shortcut(Key::Comma);
    desk.sees("Escort is doing Guard");
    assert!(desk.has("Protect could not start"));

    desk.click("Node Protect");
    desk.press(Modifiers::NONE, Key::Delete);
    assert!(!desk.shows("Entered Escort"), "the breakpoint passed to the next state");
    desk.step(5);
    desk.click("Timeline");
    desk.click("Breakpoints");
    desk.click("Remove the breakpoint on Guard › Protect. Its node was deleted");
    assert!(!desk.shows("Remove the breakpoint"));
}

#[test]
fn breakpoints_on_a_command_and_on_a_kind_of_event_pause() {
    for (breakpoint, said) in
        [("Break on Charge", "Charge"), ("Break on Refusals", "Recruit: Refused Charge")]
    {
        let mut desk = Desk::new("outpost");
        desk.click("Timeline");
        desk.click("Breakpoints");
        desk.click(breakpoint);
        desk.press(Modifiers::NONE, Key::Escape);
        desk.play_until(|desk| desk.shows("Breakpoint. "));
        assert!(desk.label_starting("Breakpoint. ").contains(said));
        assert!(desk.tick() <= 61);
    }
}

#[test]
fn a_replay_shows_the_first_tick_that_differs() {
    let mut desk = Desk::new("starter");
    desk.step(19);
    desk.click("Actor Sentry");
    desk.click("Order Move");
    desk.click("Actor Captain");
    desk.step(20);
    (0..30).for_each(|_| desk.shortcut(Key::Comma));
    desk.click("Command Move");
    desk.click("Add a tag to Unit has");
    desk.search("Status.Hidden");
    desk.click("Timeline");
    desk.click("Replay");
    desk.sees("The runs first differ at 0.0 s (tick 1)");
    desk.sees("Before = Queued Move");
    desk.sees("After = Rejected Move: Unit lacks Status.Hidden");
    desk.click("Go to the latest tick");
    assert_eq!(desk.tick(), 40);
    desk.sees("Mark of Sentry: Rejected Move");
}

#[test]
fn an_edit_at_the_start_plays_like_a_fresh_run() {
    let mut desk = Desk::prepared("starter", |project| {
        let drift = r#"drifts: [(attribute: "sight", per_second: 1.0, until: 100.0)], commands:"#;
        replace(project.join("actors/soldier.ron"), "commands:", drift);
    });
    desk.click("Actor kind Soldier");
    desk.fill_in("Changes by", "3");
    desk.step(10);
    let edited = desk.hash();
    desk.shortcut(Key::R);
    desk.step(10);
    assert_eq!(desk.hash(), edited);
}

#[test]
fn a_replay_passes_over_a_difference_in_rounding() {
    let mut desk = Desk::prepared("starter", |project| {
        let drift = r#"drifts: [(attribute: "sight", per_second: 1.0, until: 100.0)], commands:"#;
        replace(project.join("actors/soldier.ron"), "commands:", drift);
    });
    desk.step(40);
    desk.click("Actor kind Soldier");
    desk.fill_in("Changes by", "1.0000001");
    desk.click("Timeline");
    desk.click("Replay");
    desk.sees("The edit changes nothing in this run");
}

/// The starter, tested after a change to the text of its scenario that makes it fail.
fn with_failure(right: &str, wrong: &str) -> Desk {
    let mut desk = Desk::prepared("starter", |project| {
        replace(project.join("scenarios/first_orders.ron"), right, wrong);
    });
    desk.shortcut(Key::T);
    desk.comes_to_see("1 failing scenario");
    desk
}

#[test]
fn opening_a_failure_puts_the_others_away() {
    let wrong = r#"expect: [(0.5, Said(actor: "Sentry", words: "Hello")),
            (0.7, Said(actor: "Sentry", words: "Goodbye")),"#;
    let mut desk = with_failure("expect: [", wrong);
    desk.click("First orders fails: 2 of 9 expectations not met");
    desk.sees("Hello");
    desk.click("Open the sandbox at that tick");
    assert!(desk.shows("Goodbye") && !desk.shows("Hello"));
    assert!(desk.at("Open the sandbox at that tick").x > desk.at("Queues").x);
}

#[test]
fn a_replay_leaves_out_the_edits_made_before_the_run_was_played() {
    let mut desk = Desk::new("starter");
    desk.click("Command Patrol");
    desk.pick_in("Add a tag to Unit has", "Status.Hidden");
    desk.step(20);
    desk.click("Command Attack");
    desk.fill("Name", "Strike");
    desk.pick_in("Add a tag to Unit lacks", "Status.Hidden");
    desk.click("Timeline");
    desk.click("Replay");
    desk.sees("The edit changes nothing in this run");
}

#[test]
fn a_kept_test_passes_on_the_command_line() {
    let mut desk = Desk::new("starter");
    desk.click("Playing: First orders");
    desk.click("Pick Practice ground");
    desk.click("Pause");
    desk.click("Actor Unit");
    desk.click("Order Move");
    desk.click("Actor Friend");
    desk.click("Order Attack");
    desk.click_at(desk.at("Actor Foe"), PointerButton::Primary, Modifiers::SHIFT);
    desk.step(25);
    desk.click("Timeline");
    desk.click("Keep as test");
    desk.fill("Name of the test", "Walk then fight");
    desk.click("Keep");
    let text = desk.saved("scenarios/walk_then_fight.ron");
    assert!(text.contains(r#"Orders(unit: "Unit", current: "move", queue: ["attack"])"#), "{text}");
    assert!(desk.adjutant("test", "walk_then_fight").contains("1 passed, 0 failed"));
}

#[test]
fn edit_stays_with_the_playing_scenario_after_its_run_is_kept() {
    let mut desk = Desk::new("starter");
    desk.step(25);
    desk.click("Timeline");
    desk.click("Keep as test");
    desk.click("Keep");
    desk.click("Map");
    desk.click("Edit the scene");
    assert!(desk.has("Playing: First orders"), "{:?}", desk.labels());
}

#[test]
fn a_failing_scenario_is_marked_and_opens_at_its_tick() {
    let mut desk = with_failure(r#"queue: ["move"]"#, "queue: []");
    desk.click("First orders fails: 1 of 7 expectations not met");
    desk.sees("doing Attack-move, but it is doing Attack-move and then Move");
    desk.click("Open the sandbox at that tick");
    desk.until("that tick", |desk| desk.tick() == 151 && !desk.has("Pause"));
}

#[test]
fn a_failure_selects_its_actor_and_can_be_accepted() {
    let wrong = r#"expect: [(0.5, Said(actor: "Sentry", words: "Hello")),"#;
    let mut desk = with_failure("expect: [", wrong);
    desk.click("First orders fails: 1 of 8 expectations not met");
    desk.click("Open the sandbox at that tick");
    desk.click("Have First orders expect what happens now");
    desk.click("Replace");
    desk.click("Variables");
    assert!(desk.has("Values of Sentry"));
    let saved = desk.saved("scenarios/first_orders.ron");
    assert!(!saved.contains("Hello") && saved.contains("description"));
    assert!(desk.adjutant("run", "first_orders").contains("7 of 7 hold"));
    assert!(desk.adjutant("test", "first_orders").contains("1 passed, 0 failed"));
}

#[test]
fn typing_replaces_the_name_that_a_test_is_offered() {
    let mut desk = Desk::new("starter");
    desk.go_to("Keep as test");
    desk.type_text("Walk");
    desk.sees("Its file will be scenarios/walk.ron");
}

#[test]
fn scenarios_are_tested_by_themselves_after_each_edit() {
    let state = tempfile::tempdir().unwrap();
    let project = state.path().join("project");
    crate::desk::make_project(&project, "starter");
    let mut desk = Desk::start(Some(&project), state.path());
    desk.click("Pause");
    desk.comes_to_see("First orders passes: 7 expectations met");
    desk.click("Command Move");
    desk.click("Add a tag to Unit has");
    desk.search("Status.Hidden");
    desk.wait(1.0);
    desk.comes_to_see("First orders fails");
    desk.click("Export");
    desk.sees("The project has 1 failing scenario.");
    desk.sees("The pack will have your unsaved edits.");
}

#[test]
fn the_matrix_says_what_can_be_given_and_why_not() {
    let mut desk = Desk::new("starter");
    desk.click("Matrix");
    for cell in
        ["Move as it is now: yes", "Stop with Status.Stunned: yes", "Move without Status.Alive: no"]
    {
        assert!(desk.has(cell), "{cell}");
    }
    desk.click("Move with Status.Stunned: no");
    desk.sees("Unit has Status.Stunned, which blocks this command");
    assert!(desk.has("Show in Unit order"));
}

#[test]
fn runs_that_were_cut_short_or_left_come_back() {
    let mut desk = Desk::new("outpost");
    let bring_back = |desk: &mut Desk, row: &str, tick: u64| {
        desk.click("Run");
        desk.click("Bring back a run…");
        desk.click(&desk.label_starting(row));
        desk.until("the dropped run", |desk| desk.tick() == tick && !desk.has("Progress"));
        desk.hash()
    };
    let order_in_the_past = |desk: &mut Desk, back: usize| {
        (0..back).for_each(|_| desk.shortcut(Key::Comma));
        desk.click("Order Stop");
        desk.step(2);
        desk.hash()
    };
    desk.step(9);
    let first = desk.hash();
    let second = order_in_the_past(&mut desk, 6);
    let third = order_in_the_past(&mut desk, 3);
    assert_eq!(bring_back(&mut desk, "Run 2:", 10), first);
    assert_eq!(bring_back(&mut desk, "Run 1:", 5), third);

    let scene = desk.label_starting("Playing: ");
    desk.click("Try");
    desk.click("Pause");
    assert_eq!(bring_back(&mut desk, "Run 1:", 5), third);
    assert!(desk.has(&scene));
    assert_eq!(bring_back(&mut desk, "Run 3:", 6), second);
}

#[test]
fn a_parent_that_is_left_with_its_completed_child_is_not_called_interrupted() {
    let mut desk = Desk::prepared("starter", |project| {
        let wait = r#"actions: [(action: "wait", with: {"seconds": Number(9.0)})]"#;
        let tree = format!(
            r#"StateTree(root: (name: "Root", children: [
                (name: "Upper", children: [(name: "Done", transitions: [(on: Succeeded, to: State("Cut"))])]),
                (name: "Cut", {wait}, transitions: [(on: Tick, to: State("Last"))]),
                (name: "Last", {wait}),
            ]))"#
        );
        std::fs::write(project.join("trees/patrol.ron"), tree).unwrap();
    });
    desk.click("Command Patrol");
    desk.step(3);
    for result in ["Done succeeded", "Upper exited", "Cut interrupted"] {
        assert!(desk.has(result), "{result}");
    }
    desk.click("Cut interrupted");
    desk.sees("Last result: interrupted");
}

#[test]
fn an_order_that_fails_round_and_round_is_flagged_with_its_cause() {
    let mut desk = Desk::prepared("starter", |project| {
        let tree = r#"StateTree(root: (name: "Root", children: [
            (name: "Chase", actions: [(action: "follow", with: {"actor": SquadOf(Unit)})]),
        ]))"#;
        std::fs::write(project.join("trees/patrol.ron"), tree).unwrap();
        replace(project.join("commands/patrol.ron"), "BehaviorTree", "StateTree");
    });
    desk.click("Command Patrol");
    desk.step(20);
    assert!(!desk.shows("Stuck on"));
    desk.step(15);
    let why =
        desk.labels().into_iter().find(|it| it.starts_with("Why") && it.contains("Stuck on Chase"));
    let faults = |desk: &Desk| desk.labels().iter().filter(|it| it.contains("Follow")).count();
    let before = faults(&desk);
    desk.click(&why.unwrap());
    assert!(faults(&desk) > before, "{:?}", desk.labels());
}
