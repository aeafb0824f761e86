//! Recording a Bevy game, and serving an editor that attaches to it.

use std::time::Duration;

use adjutant::bevy::{Actor, Adjutant, AdjutantPlugin};
use adjutant::{ActorId, Location, Order, Target, Way};
use adjutant_core::recording::call::Call;
use adjutant_core::recording::link::{Client, EditorInput, EditorMessage, running_games};
use bevy_ecs::prelude::*;

use crate::support::Game;

fn starter() -> AdjutantPlugin {
    AdjutantPlugin::new("assets/starter/pack.ron")
}

#[test]
fn a_recording_has_the_names_of_entities_and_goes_on_after_a_load() {
    let folder = tempfile::tempdir().unwrap();
    let plugin = starter().with_recording(folder.path().join("game.adjrec"));
    let mut game = Game::new(plugin.with_recording_of_last(Duration::MAX, 1 << 20)).started();
    let soldier = game.spawn(Actor::new("soldier"), 0.0, 0.0);
    game.world().entity_mut(soldier).insert(Name::new("Annika"));
    game.tick(5);
    let file = std::fs::read(folder.path().join("game.adjrec")).unwrap();
    assert!(file.windows(6).any(|bytes| bytes == b"Annika"));
    assert_eq!(game.adjutant().runtime().recording(), Some(file));

    let saved = Adjutant::save(game.world()).unwrap();
    Adjutant::restore(game.world(), &saved).unwrap().unwrap();
    game.tick(1);
    assert!(folder.path().join("game-2.adjrec").exists());
}

#[test]
fn an_attached_editor_gives_orders_and_pauses() {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), Game::new(starter()).started());
    let soldier = game.spawn(Actor::new("soldier"), 0.0, 0.0);
    game.tick(1);
    Adjutant::scope(game.world(), |runtime, _, _| runtime.listen_in(folder.path(), "Test"))
        .unwrap()
        .unwrap();
    let runtime = game.adjutant().runtime();
    let (unit, walk): (ActorId, _) =
        (runtime.actors().next().unwrap(), runtime.pack().command("move").unwrap());
    let order = Order::new(walk, Target::Location(Location::new(9e5, 0.0)));
    let editor = Client::connect(&running_games(folder.path())[0]).unwrap();
    editor.send(EditorMessage::Input(EditorInput::Runtime(Call::Give(unit, order, Way::Issue))));
    game.tick_until(|game| game.place_of(soldier).x > 0.5);

    editor.send(EditorMessage::SetPaused(true));
    game.tick_until(|game| game.adjutant().runtime().is_paused());
    let place = game.place_of(soldier);
    game.tick(5);
    assert_eq!(game.place_of(soldier), place);
    drop(editor);
    game.tick_until(|game| game.place_of(soldier) != place);
}
