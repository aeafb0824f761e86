//! Recordings and live games in the window.

use std::path::Path;
use std::sync::Arc;

use adjutant::world::{Ground, Movement, NewActor, World, WorldOptions};
use adjutant::{ActorId, GroupKind, Location, Order, Pack, Target, Tick, Way};
use adjutant_core::DriftEntries;
use adjutant_sandbox::game::Recording;
use adjutant_sandbox::history::Lanes;
use egui::{Key, Modifiers};
use tempfile::TempDir;

use crate::desk::{Desk, eventually, make_project};

/// A game of the skirmish pack, in which a soldier of a broken squad refuses to charge at tick 30.
struct Game {
    world: World,
    soldier: ActorId,
    state: TempDir,
}

impl Game {
    fn new(options: WorldOptions, at: Location) -> Self {
        let pack = Arc::new(
            Pack::load(Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/skirmish")).unwrap(),
        );
        let mut world = World::new(Arc::clone(&pack), options).unwrap();
        let (mut actor, mut squad) = (
            NewActor::of_kind(pack.kind("soldier").unwrap(), at),
            NewActor::group(GroupKind::Squad, "Alpha"),
        );
        actor.name = "Ann".to_owned();
        squad.tags.extend(pack.tag("Morale.Broken"));
        let [soldier, squad] = [actor, squad].map(|it| world.add_actor(it));
        world.join(soldier, squad);
        Self { world, soldier, state: tempfile::tempdir().unwrap() }
    }

    fn on_map() -> Self {
        Self::new(WorldOptions::on_map("training_ground"), Location::new(2.0, 2.0))
    }

    fn play(&mut self) {
        for tick in 0..330 {
            if tick == 30 {
                self.give("charge", Target::Direction(Location::new(1.0, 0.0)));
            }
            self.world.tick();
        }
    }

    fn give(&mut self, command: &str, target: Target) {
        let (order, soldier) =
            (Order::new(self.world.pack().command(command).unwrap(), target), self.soldier);
        self.world.scope(|runtime, host, _| runtime.give(host, soldier, order, Way::Issue));
    }

    fn current_command(&self) -> Option<&str> {
        Some(
            self.world
                .pack()
                .command_id(self.world.runtime().current_order(self.soldier)?.order.command),
        )
    }

    fn open_recording(mut self) -> (Desk, Self) {
        let file = self.state.path().join("bug.adjrec");
        self.world.runtime_mut().record(&file).unwrap();
        self.play();
        let mut desk = Desk::start(Some(&file), self.state.path());
        desk.comes_to_see("0.0 s to 11.0 s");
        (desk, self)
    }

    fn attach(mut self) -> (Desk, Self) {
        let project = self.state.path().join("project");
        make_project(&project, "skirmish");
        self.world.runtime_mut().listen_in(&self.state.path().join("games"), "Siege").unwrap();
        self.play();
        let mut desk = Desk::start(Some(&project), self.state.path());
        desk.shortcut(Key::G);
        // `click` would wait for the job, which waits for the game.
        egui_kittest::kittest::Queryable::get_by_label(&desk.harness, "Attach to Siege").click();
        self.run_until(&mut desk, |desk, _| desk.shows("Live game: Siege"));
        (desk, self)
    }

    #[track_caller]
    fn run_until(&mut self, desk: &mut Desk, is_so: impl Fn(&Desk, &Self) -> bool) {
        eventually("the game and the editor to agree", || {
            self.world.tick();
            desk.harness.step();
            is_so(desk, self)
        });
    }
}

fn ask_why_it_refused(desk: &mut Desk) {
    desk.click("Events");
    desk.fill("Filter events", "refused");
    desk.click(&desk.label_starting("Why? Ann"));
    desk.comes_to_see("Morale.Broken = yes");
}

#[test]
fn a_recording_opens_with_no_project_and_tells_why_a_unit_refused() {
    let (mut desk, _game) = Game::on_map().open_recording();
    desk.sees("Recording: bug.adjrec");
    desk.sees("read from the game's pack");
    assert!(!desk.shows("differs from the open project"));
    desk.go_to("Go to the latest tick");
    ask_why_it_refused(&mut desk);
    desk.click("Close");
    assert!(!desk.shows("Recording: bug.adjrec"));
}

#[test]
fn a_game_with_no_map_is_shown_on_open_ground_and_becomes_a_scenario() {
    let mut options = WorldOptions::default();
    (options.ground, options.movement) = (Ground::Unbounded, Movement::Game);
    let (mut desk, _game) = Game::new(options, Location::new(-300.0, -40.0)).open_recording();
    assert!(desk.labels().iter().any(|label| label.starts_with("Ann")), "{:?}", desk.labels());
    let left = desk.clock();
    desk.click("Make a scenario");
    assert!(!desk.shows("Recording: bug.adjrec"));
    desk.step(31);
    ask_why_it_refused(&mut desk);
    desk.go_to("Back to the game");
    desk.comes_to_see("0.0 s to 11.0 s");
    desk.comes_to_see("Save…");
    assert_eq!(desk.clock(), left);
}

#[test]
fn a_scenario_keeps_the_games_actors_that_stand_on_their_own_terrain() {
    let pack = Pack::load(Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/colony")).unwrap();
    let mut rock = NewActor::of_kind(pack.kind("rock").unwrap(), Location::new(9.0, 2.0));
    rock.name = "Menhir".to_owned();
    let mut world = World::new(Arc::new(pack), WorldOptions::on_map("vault")).unwrap();
    world.add_actor(rock);
    let state = tempfile::tempdir().unwrap();
    let file = state.path().join("bug.adjrec");
    world.runtime_mut().record(&file).unwrap();
    (0..30).for_each(|_| world.tick());
    let mut desk = Desk::start(Some(&file), state.path());
    desk.comes_to_see("0.0 s to 1.0 s");
    desk.click("Make a scenario");
    desk.sees("Actor Menhir");
}

#[test]
fn an_attached_game_tells_its_past_and_obeys_an_edit() {
    let (mut desk, mut game) = Game::on_map().attach();
    assert!(!desk.shows("differs from the open project"));
    ask_why_it_refused(&mut desk);
    let file = game.state.path().join("project/commands/charge.ron");
    let text = std::fs::read_to_string(&file).unwrap();
    std::fs::write(&file, text.replace("Morale.Broken", "Status.Dying")).unwrap();
    let before = Arc::clone(game.world.runtime().pack());
    game.run_until(&mut desk, |_, game| !Arc::ptr_eq(game.world.runtime().pack(), &before));
    game.give("charge", Target::Direction(Location::new(1.0, 0.0)));
    assert_eq!(game.current_command(), Some("charge"));
    assert_eq!(game.world.pack().maps().count(), before.maps().count());

    assert!(!desk.shows("older map"));
    let file = game.state.path().join("project/maps/training_ground.ron");
    let text = std::fs::read_to_string(&file).unwrap();
    std::fs::write(&file, text.replacen("#...", "#.#.", 1)).unwrap();
    game.run_until(&mut desk, |desk, _| desk.shows("The game has an older map"));
}

#[test]
fn an_attached_game_is_not_sent_a_project_that_lacks_the_kind_of_its_actors() {
    let (mut desk, mut game) = Game::on_map().attach();
    desk.click("Design");
    desk.fill("Filter assets", "soldier");
    desk.rename_id("Actor kind Soldier", "trooper");
    game.run_until(&mut desk, |desk, _| desk.shows("the project lacks the game's kind “soldier”"));
    // The pause reaches the game after any patch that was sent before it.
    desk.click("Pause the game");
    game.run_until(&mut desk, |_, game| game.world.runtime().is_paused());
    assert!(game.world.runtime().is_unit(game.soldier));
    desk.shortcut(Key::Z);
    game.run_until(&mut desk, |desk, _| !desk.shows("Edits are not sent"));
}

#[test]
fn an_attached_game_pauses_steps_takes_orders_and_goes_on_when_detached() {
    let (mut desk, mut game) = Game::on_map().attach();
    desk.click("Pause the game");
    game.run_until(&mut desk, |_, game| game.world.runtime().is_paused());
    let paused = game.world.runtime().now();
    game.run_until(&mut desk, |desk, _| desk.clock().ends_with(&format!("tick {paused}")));
    desk.click("Step one tick");
    let next = Tick(paused.0 + 1);
    game.run_until(&mut desk, |desk, _| desk.clock().ends_with(&format!("tick {next}")));
    assert_eq!(game.world.runtime().now(), next);

    desk.click("Order Move");
    desk.click("Ground");
    game.run_until(&mut desk, |_, game| game.current_command() == Some("move"));
    game.run_until(&mut desk, |desk, _| desk.shows("Move →"));

    desk.click("Detach");
    game.run_until(&mut desk, |_, game| game.world.runtime().now() > next);
}

#[test]
fn a_breakpoint_pauses_the_game_and_a_lost_game_stays_on_show() {
    let (mut desk, mut game) = Game::on_map().attach();
    desk.click("Timeline");
    desk.click("Breakpoints");
    desk.click("Break on Charge");
    desk.press(Modifiers::NONE, Key::Escape);
    game.run_until(&mut desk, |desk, _| desk.shows("Running"));
    game.give("charge", Target::Direction(Location::new(1.0, 0.0)));
    game.run_until(&mut desk, |_, game| game.world.runtime().is_paused());
    desk.comes_to_see("Breakpoint. Ann");
    let hit = desk.clock();
    desk.click("Resume the game");
    game.run_until(&mut desk, |desk, _| desk.clock() != hit);
    game.world.runtime_mut().stop_recording().unwrap();
    desk.comes_to_see("Detached: Siege");
    let file = game.state.path().join("kept.adjrec");
    desk.click("Save…");
    desk.answer_path(file.clone());
    Desk::start(Some(&file), game.state.path()).comes_to_see("Recording: kept.adjrec");
}

#[test]
fn the_timeline_shows_an_order_that_began_before_the_recording() {
    let mut game = Game::on_map();
    game.give("move", Target::Location(Location::new(8.0, 2.0)));
    (0..5).for_each(|_| game.world.tick());
    let file = game.state.path().join("late.adjrec");
    game.world.runtime_mut().record(&file).unwrap();
    (0..5).for_each(|_| game.world.tick());
    let recording = Recording::open(&file, DriftEntries::Summed).unwrap();
    let lanes = Lanes::starting_from(&recording.start);
    let span = lanes.get(game.soldier).unwrap().spans[0];
    assert_eq!((span.from, game.world.pack().command_id(span.command)), (Tick(5), "move"));
}

#[test]
fn attaching_again_offers_to_save_what_it_would_discard() {
    let (mut desk, game) = Game::on_map().attach();
    desk.click("Detach");
    desk.click("Run");
    desk.click("Back to the game's recording");
    desk.comes_to_see("Recording: Siege");
    desk.click("Run");
    desk.click("Open a recording…");
    desk.sees("discards what was received of Siege");
    desk.click("Cancel");
    desk.shortcut(Key::G);
    desk.sees("discards what was received of Siege");
    desk.click("Save it first…");
    let file = game.state.path().join("first.adjrec");
    desk.answer_path(file.clone());
    assert!(!Recording::open(&file, DriftEntries::Summed).unwrap().frames.is_empty());
    desk.shortcut(Key::G);
    assert!(!desk.shows("discards what was received"));
}
