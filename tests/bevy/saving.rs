//! Saving a game, and restoring it in the same app or in a new one.

use adjutant::bevy::{
    Action, ActionStopped, Actor, Adjutant, AdjutantApp, AdjutantPlugin, Attributes, GiveOrder,
    Happened, Roster,
};
use adjutant::{ActorId, EventKind, ExitReason, GroupKind, RestoreError, Status, Tick};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;

use crate::support::Game;

#[derive(Resource, Default)]
struct Stops(Vec<ExitReason>);

fn game_of(sample: &str) -> Game {
    let play_montage = |action: Action, units: Query<&Actor>| {
        assert!(units.contains(action.unit()));
        if action.elapsed() >= 1.0 { Status::Succeeded } else { Status::Running }
    };
    let mut game = Game::new(AdjutantPlugin::new(format!("assets/{sample}/pack.ron")));
    game.0.add_action("play_montage", play_montage).init_resource::<Stops>();
    game.0.add_observer(|event: On<ActionStopped>, mut stops: ResMut<Stops>| {
        stops.0.push(event.reason)
    });
    game.started()
}

fn save(game: &mut Game) -> String {
    Adjutant::save(game.world()).unwrap()
}

fn restore(game: &mut Game, saved: &str) -> Result<(), RestoreError> {
    Adjutant::restore(game.world(), saved).unwrap()
}

fn actors(game: &mut Game) -> usize {
    game.world().query::<&Actor>().iter(game.0.world()).count()
}

#[test]
fn a_colony_runs_the_same_through_saved_state() {
    let (mut straight, mut resumed) = (game_of("colony"), game_of("colony"));
    straight.spawn(Actor::new("worker"), 0.0, 0.0);
    straight.spawn(Actor::new("stone").with_count(9), 3.0, 0.0);
    straight.spawn(Actor::new("wall_plan"), 3.0, 5.0);
    let mut saved = save(&mut straight);
    // Walking, carrying, building and at rest.
    for _ in 0..12 {
        restore(&mut resumed, &saved).unwrap();
        straight.tick(20);
        resumed.tick(20);
        assert_eq!(resumed.news(), straight.news());
        saved = save(&mut resumed);
        assert_eq!(saved, save(&mut straight));
        assert_eq!(actors(&mut resumed), actors(&mut straight));
    }
    assert!(saved.contains(r#"kind:Some("wall")"#));
}

#[test]
fn a_games_own_action_goes_on_and_the_one_that_it_replaces_stops() {
    let mut game = game_of("skirmish");
    let [blue, red] = [(); 2].map(|()| game.world().spawn(Actor::group(GroupKind::Team)).id());
    let hero = game.spawn(Actor::new("soldier").joining(blue), 0.0, 0.0);
    let dummy = game.spawn(Actor::new("dummy").joining(red), 1.0, 0.0);
    game.world().get_mut::<Attributes>(dummy).unwrap().set("health", 5.0);
    game.send(GiveOrder::new(hero, "execute").at(dummy));
    game.tick(20);
    let saved = save(&mut game);

    let damaged = restore(&mut game, &saved[..saved.len() - 9]);
    assert_eq!(damaged, Err(RestoreError::Damaged("Bevy game")));
    assert!(game.world().get_entity(hero).is_ok());

    restore(&mut game, &saved).unwrap();
    assert!(game.world().get_entity(hero).is_err());
    game.tick(11);
    assert_eq!(game.news(), ["execute Started", "execute Ended(Succeeded)"]);
    assert_eq!(game.world().resource::<Stops>().0, [ExitReason::Removed, ExitReason::Succeeded]);
}

#[test]
fn a_game_is_restored_against_a_patched_pack() {
    let mut before = game_of("starter");
    let soldier = before.spawn(Actor::new("soldier"), 0.0, 0.0);
    before.world().get_mut::<Attributes>(soldier).unwrap().set("speed", 30.0);
    before.send(GiveOrder::new(soldier, "move").to(Vec3::X * 100.0));
    before.tick(2);

    let mut after = game_of("skirmish");
    restore(&mut after, &save(&mut before)).unwrap();
    after.tick(1);
    let soldier = after.world().resource::<Roster>().entity(ActorId(0)).unwrap();
    assert_eq!(after.place_of(soldier).x, 3.0);
    assert_eq!(after.world().get::<Attributes>(soldier).unwrap().get("morale"), Some(100.0));
}

#[test]
fn an_observer_of_a_death_restores_a_checkpoint_and_everybody_is_back() {
    let mut game = game_of("skirmish");
    let heroes = [(); 2].map(|()| game.spawn(Actor::new("soldier"), 0.0, 0.0));
    let mut checkpoint = Some(save(&mut game));
    game.0.add_observer(move |event: On<Happened>, mut commands: Commands| {
        if let Some(saved) = checkpoint.take_if(|_| matches!(event.kind, EventKind::Removed)) {
            commands
                .queue(move |world: &mut World| Adjutant::restore(world, &saved).unwrap().unwrap());
        }
    });
    for hero in heroes {
        game.world().get_mut::<Attributes>(hero).unwrap().set("health", 0.0);
    }
    game.tick(170);
    assert!(game.adjutant().runtime().now() < Tick(170));
    assert_eq!((actors(&mut game), game.adjutant().runtime().actors().count()), (2, 2));
}

#[test]
fn a_game_of_format_1_goes_on_with_the_stone_in_hand() {
    let mut game = Game::new(AdjutantPlugin::new("tests/format_1/colony/pack/pack.ron")).started();
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format_1/colony/saved/bevy.ron");
    restore(&mut game, &std::fs::read_to_string(file).unwrap()).unwrap();
    let adjutant = game.adjutant();
    let holder_of = |actor: ActorId| adjutant.stack(actor)?.holder;
    assert!(adjutant.runtime().actors().any(|actor| holder_of(actor) == Some(ActorId(0))));

    game.tick(300);
    assert_eq!(game.news()[0], "supply Ended(Succeeded)");
    let mut actors = game.world().query::<&Actor>();
    assert!(actors.iter(game.0.world()).any(|actor| actor.kind() == Some("wall")));
}
