//! The start page, what is remembered, the history, the seed, long work and input methods.

use std::fs;
use std::time::Duration;

use egui::{Event, ImeEvent, Key, Modifiers, Theme, ViewportId};

use crate::desk::Desk;
use crate::recovery::home;

fn menu(desk: &mut Desk, title: &str, entry: &str) {
    desk.click(title);
    desk.click(entry);
}

#[test]
fn the_first_start_plays_a_sample_and_later_ones_offer_the_start_page() {
    let (home, project, state) = home();
    let first = Desk::start(None, &state);
    assert!(first.has("Pause") && !first.has("Recent"));
    assert!(!Desk::start(Some(&project), &state).has("Recent"));

    let (mut desk, recent) = (Desk::start(None, &state), format!("Open {}", project.display()));
    desk.click(&recent);
    desk.sees("Outpost · saved");
    menu(&mut desk, "File", "Start page");
    desk.click("Sample Skirmish");
    desk.sees("Skirmish · a copy of a sample");
    menu(&mut desk, "File", "Start page");
    desk.click("New project…");
    desk.answer_path(home.path().join("新游戏"));
    desk.sees("新游戏 · saved");

    fs::remove_dir_all(&project).unwrap();
    menu(&mut desk, "File", "Start page");
    desk.click(&recent);
    desk.sees("is not a project");
    desk.click("OK");
    menu(&mut desk, "File", "Start page");
    desk.click("Clear the recent projects");
    Desk::start(None, &state).sees("Projects that you open or save are listed here");
}

#[test]
fn the_view_is_remembered_and_can_be_reset() {
    let (_home, project, state) = home();
    let view = |desk: &Desk| {
        let ctx = &desk.harness.ctx;
        (ctx.theme(), ctx.zoom_factor(), desk.at("Inspector").round(), desk.at("Assets").round())
    };
    let mut desk = Desk::start(Some(&project), &state);
    let ready = view(&desk);
    desk.drag_between("Assets", "Inspector");
    let docked = view(&desk);
    assert_ne!(docked, ready);
    menu(&mut desk, "View", "Dark or light");
    desk.shortcut(Key::Num2);
    desk.shortcut(Key::Equals);
    let changed = view(&desk);
    assert_eq!((changed.0, changed.1), (Theme::Light, 1.1));

    let mut desk = Desk::start(Some(&project), &state);
    assert_eq!((view(&desk).0, view(&desk).1), (Theme::Light, 1.1));
    desk.sees("Preferences");
    desk.shortcut(Key::Num0);
    desk.shortcut(Key::Num1);
    assert_eq!(view(&desk).3, docked.3);
    menu(&mut desk, "View", "Reset panels, theme and size");
    assert_eq!(view(&Desk::start(Some(&project), &state)), ready);
}

#[test]
fn a_state_file_that_is_damaged_or_newer_is_ignored() {
    let (_home, project, state) = home();
    menu(&mut Desk::start(Some(&project), &state), "View", "Dark or light");
    let good = fs::read_to_string(state.join("state.json")).unwrap();
    for (text, theme) in [
        (good[..good.len() / 2].to_owned(), Theme::Dark),
        (good.replace("\"format\":1", "\"format\":2"), Theme::Dark),
        (good.replace("Inspector", "Map").replace("\"scale\":1.0", "\"scale\":0"), Theme::Light),
    ] {
        fs::write(state.join("state.json"), text).unwrap();
        let desk = Desk::start(Some(&project), &state);
        assert_eq!((desk.harness.ctx.theme(), desk.harness.ctx.zoom_factor()), (theme, 1.0));
        assert!(desk.has("Inspector"));
    }
}

#[test]
fn a_click_in_the_history_goes_back_or_forward_to_that_step() {
    let mut desk = Desk::new("outpost");
    desk.fill("Name", "Smite");
    menu(&mut desk, "Edit", "Duplicate…");
    desk.click("Duplicate");
    desk.fill("Name", "Slay");
    menu(&mut desk, "Edit", "Undo history…");
    desk.click("Step 0: The start");
    desk.sees("Outpost · saved");
    desk.click("Step 2: Duplicate Smite");
    desk.sees("Command Smite copy");
    assert!(!desk.shows("Command Slay"));
    desk.click("Close");
    desk.shortcut(Key::Y);
    desk.sees("Command Slay");
}

#[test]
fn another_seed_gives_another_run_and_edits_nothing() {
    let mut desk = Desk::prepared("starter", |project| {
        let coins = r#"(action: "say", with: {"text": Text("Heads")})"#;
        let tree = format!(
            r#"StateTree(root: (name: "Toss", children: [
                (name: "A", enter_when: Chance(Number(0.5)), actions: [{coins}]),
                (name: "B", actions: [{}]),
            ]))"#,
            coins.replace("Heads", "Tails")
        );
        fs::write(project.join("trees/toss.ron"), tree).unwrap();
        let command = r#"Command(parent: "unit_order", runs: StateTree("toss"))"#;
        fs::write(project.join("commands/toss.ron"), command).unwrap();
        let scenario = r#"Scenario(map: "field", seconds: 9, seed: 1,
            actors: [(name: "a", kind: "soldier", at: (3, 3))],
            script: [(0, Issue(unit: "a", command: "toss"))])"#;
        fs::write(project.join("scenarios/first_orders.ron"), scenario).unwrap();
    });
    let is_heads = |desk: &Desk| desk.has("Heads");
    desk.click("Playing with seed 1");
    let mut tosses = vec![is_heads(&desk)];
    for _ in 0..7 {
        desk.click("Next seed");
        tosses.push(is_heads(&desk));
    }
    assert!(tosses.contains(&true) && tosses.contains(&false), "{tosses:?} {:?}", desk.labels());
    desk.fill("Seed to play", "x");
    desk.sees("A seed is a whole number");
    desk.fill("Seed to play", "18446744073709551615");
    desk.click("Next seed");
    assert!(desk.has("Playing with seed 0"));
    desk.click("Use the scenario's");
    assert!(desk.has("Playing with seed 1"));
    assert_eq!(is_heads(&desk), tosses[0]);
    desk.sees(" · saved");
}

#[test]
fn a_long_export_shows_its_progress_and_can_be_cancelled() {
    // Each has an icon of its own, so that there is much to draw.
    let mut desk = Desk::prepared("starter", |project| {
        fs::create_dir(project.join("icons")).unwrap();
        for index in 0..400 {
            fs::write(project.join(format!("icons/{index}.svg")), crate::files::ICON).unwrap();
            let command = format!("Command(icons: (normal: File(\"icons/{index}.svg\")))");
            fs::write(project.join(format!("commands/c{index}.ron")), command).unwrap();
        }
    });
    let out = desk.dir.path().join("pack");
    desk.click("Export");
    desk.shortcut(Key::A);
    desk.harness.event(Event::Paste(out.display().to_string()));
    desk.harness.key_press(Key::Enter);
    desk.comes_to_see("Drawing icons: ");
    desk.harness.key_press(Key::Escape);
    desk.comes_to_see("Cancelled. No file was changed.");
    assert!(!out.exists());
}

#[test]
fn paused_and_untouched_it_draws_nothing() {
    let delay =
        |desk: &Desk| desk.harness.output().viewport_output[&ViewportId::ROOT].repaint_delay;
    for sample in ["outpost", "colony"] {
        let mut desk = Desk::new(sample);
        desk.fill("Name", "Smite");
        desk.shortcut(Key::S);
        (0..10).for_each(|_| desk.wait(1.0));
        assert_eq!(delay(&desk), Duration::MAX, "{:?}", desk.harness.ctx.repaint_causes());
        desk.shortcut(Key::P);
        assert_eq!(delay(&desk), Duration::ZERO);
    }
}

fn preedit(text: &str) -> Event {
    Event::Ime(ImeEvent::Preedit { text: text.to_owned(), active_range_chars: None })
}

fn key(key: Key) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE }
}

/// Types 冲锋, as a system does that reports the input method's keys to the window too.
fn compose(desk: &mut Desk) {
    let commit = |text: &str| Event::Ime(ImeEvent::Commit(text.to_owned()));
    for frame in [
        vec![preedit("chong")],
        vec![preedit(""), commit("冲")],
        vec![preedit("xy")],
        vec![key(Key::Backspace), preedit("x")],
        vec![preedit(""), key(Key::Backspace)],
        vec![preedit("z")],
        vec![key(Key::Escape), preedit("")],
        vec![preedit("feng")],
        vec![key(Key::Enter), preedit(""), commit("锋了")],
        vec![key(Key::Backspace)],
    ] {
        desk.harness.input_mut().events.extend(frame);
        desk.harness.step();
    }
    desk.settle();
}

#[test]
fn keys_of_an_input_method_leave_committed_text_and_dialogs_alone() {
    let mut desk = Desk::new("outpost");
    desk.shortcut(Key::N);
    compose(&mut desk);
    desk.click("Create");
    desk.click("Description");
    compose(&mut desk);
    let saved = desk.saved("commands/冲锋.ron");
    assert!(saved.contains(r#"name: "冲锋", description: "冲锋""#), "{saved}");

    desk.click("Command Attack");
    desk.click("Node Fight");
    desk.click("Name");
    desk.shortcut(Key::A);
    compose(&mut desk);
    assert!(desk.saved("trees/attack.ron").contains(r#"name: "冲锋""#));

    desk.shortcut(Key::K);
    compose(&mut desk);
    assert!(desk.has("Pick 冲锋"));
}

#[test]
fn a_strip_of_the_timeline_goes_back_in_time_beside_the_map() {
    let mut desk = Desk::new("starter");
    desk.step(60);
    let ruler = desk.rect_of("Time");
    desk.drag(ruler.center(), ruler.left_center() + egui::vec2(ruler.width() / 10.0, 0.0));
    desk.sees("Looking at the past");
    assert!(desk.has("Actor Captain") && desk.shows(", tick 30"), "{:?}", desk.labels());
    desk.harness.set_size(egui::vec2(1280.0, 720.0));
    desk.settle();
    assert!(!desk.has("Time"));
}

#[test]
fn a_new_command_follows_the_parent_that_is_picked_for_it() {
    let mut desk = Desk::new("starter");
    desk.shortcut(Key::N);
    desk.type_text("Frost");
    desk.click("Inherits from: Unit order");
    desk.click("Pick Use ability");
    assert!(desk.has("Inherited"));
    desk.click("Create");
    let text = desk.saved("commands/frost.ron");
    assert!(!text.contains("runs") && !text.contains("NoTarget"), "{text}");
}

#[test]
fn a_dialog_closes_the_tooltip_that_would_cover_it() {
    let mut desk = Desk::new("starter");
    desk.hover(&desk.clock());
    desk.sees("State hash");
    desk.shortcut(Key::K);
    assert!(!desk.shows("State hash"));
}
