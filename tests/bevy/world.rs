//! Parents, disabled entities, which way is up, and walls.

use adjutant::Location;
use adjutant::bevy::{Actor, Adjutant, AdjutantApp, AdjutantPlugin, GiveOrder, Ground};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;

use crate::support::Game;

fn starter() -> Game {
    Game::new(AdjutantPlugin::new("assets/starter/pack.ron"))
}

#[test]
fn a_child_walks_and_is_saved_in_the_world() {
    let mut game = starter().started();
    let deck = Transform::from_xyz(100.0, 0.0, 0.0)
        .with_rotation(Quat::from_rotation_z(1.0))
        .with_scale(Vec3::splat(2.0));
    let ship = game.world().spawn(deck).id();
    let sailor =
        game.world().spawn((Actor::new("soldier"), Transform::default(), ChildOf(ship))).id();
    let goal = Vec3::new(103.0, 0.0, 0.0);
    game.send(GiveOrder::new(sailor, "move").to(goal));
    game.tick(30);
    assert_eq!(game.news(), ["move Started", "move Ended(Succeeded)"]);
    assert!(deck.transform_point(game.place_of(sailor)).distance(goal) < 1e-3);

    let saved = Adjutant::save(game.world()).unwrap();
    Adjutant::restore(game.world(), &saved).unwrap().unwrap();
    let mut actors = game.world().query_filtered::<&Transform, With<Actor>>();
    assert!(actors.single(game.0.world()).unwrap().translation.distance(goal) < 1e-3);
}

#[test]
fn a_disabled_entity_does_nothing_until_it_is_enabled() {
    let mut game = starter().started();
    let soldier = game.spawn(Actor::new("soldier"), 0.0, 0.0);
    game.send(GiveOrder::new(soldier, "move").to(Vec3::X * 50.0));
    game.tick(3);
    let (at, _) = (game.place_of(soldier), game.news());
    game.world().entity_mut(soldier).insert(Disabled);
    game.send(GiveOrder::new(soldier, "move").to(Vec3::ZERO));
    game.tick(30);
    assert_eq!((game.place_of(soldier), game.news()), (at, Vec::new()));
    game.world().entity_mut(soldier).remove::<Disabled>();
    game.tick(30);
    assert_eq!(game.place_of(soldier), Vec3::ZERO);
}

#[test]
fn down_in_the_editor_is_down_on_the_screen() {
    assert_eq!(Ground::Xy.translation(Location::new(3.0, 4.0)), Vec3::new(3.0, -4.0, 0.0));
    assert_eq!(Ground::Xy.location(Vec3::new(3.0, -4.0, 7.0)), Location::new(3.0, 4.0));
}

#[test]
fn nobody_strikes_through_the_games_own_wall() {
    for is_clear in [true, false] {
        let mut game = starter();
        game.0.set_clear_lines(move |_: In<(Vec3, Vec3)>| is_clear);
        let mut game = game.started();
        let [ours, theirs] = [0.0, 1.0].map(|x| {
            let team = game.world().spawn(Actor::group(adjutant::GroupKind::Team)).id();
            game.spawn(Actor::new("soldier").joining(team), x, 0.0)
        });
        game.send(GiveOrder::new(ours, "attack").at(theirs));
        game.tick(60);
        let health = game.world().get::<adjutant::bevy::Attributes>(theirs).unwrap().get("health");
        assert_eq!(health < Some(100.0), is_clear);
    }
}
