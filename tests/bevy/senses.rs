//! The guards of the Heist sample, in a game.

use adjutant::GroupKind;
use adjutant::bevy::{Actor, AdjutantApp, AdjutantPlugin, Attributes, GiveOrder};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;

use crate::support::Game;

fn yard() -> Game {
    Game::new(AdjutantPlugin::new("assets/heist/pack.ron").with_map("yard"))
}

/// Spawns an actor in a team of its own, on a tile of the map.
fn spawn(game: &mut Game, actor: Actor, x: f32, y: f32) -> Entity {
    let team = game.world().spawn(Actor::group(GroupKind::Team)).id();
    game.spawn(actor.joining(team), x, -y)
}

fn suspicion(game: &mut Game, guard: Entity) -> f64 {
    game.world().get::<Attributes>(guard).unwrap().get("suspicion").unwrap()
}

#[test]
fn a_guard_sees_along_its_transform_and_by_the_games_own_rays() {
    for (x, is_clear, is_seen) in [(6.0, true, true), (1.0, true, false), (6.0, false, false)] {
        let mut game = yard();
        game.0.set_clear_lines(move |_: In<(Vec3, Vec3)>| is_clear);
        let mut game = game.started();
        let guard = spawn(&mut game, Actor::new("guard").with_route("west post"), 3.0, 7.0);
        spawn(&mut game, Actor::new("thief"), x, 7.0);
        game.tick(20);
        assert_eq!(suspicion(&mut game, guard) > 0.0, is_seen, "{x} {is_clear}");
    }
}

#[test]
fn a_guard_walks_its_route_and_leaves_it_for_a_stone() {
    let mut game = yard().started();
    let guard = spawn(&mut game, Actor::new("guard").with_route("round"), 3.0, 2.0);
    let thief = spawn(&mut game, Actor::new("thief"), 21.0, 2.0);
    game.tick(165);
    assert!(game.place_of(guard).distance(Vec3::new(11.0, -2.0, 0.0)) < 0.5);
    let stone = Vec3::new(14.0, -6.0, 0.0);
    game.send(GiveOrder::new(thief, "sneak").to(Vec3::new(21.0, -6.0, 0.0)));
    game.tick(50);
    game.send(GiveOrder::new(thief, "throw_stone").to(stone));
    game.tick(60);
    assert!(game.place_of(guard).distance(stone) < 1.2, "{}", game.place_of(guard));
}

#[test]
fn an_archer_finds_cover_by_the_games_own_path_lengths() {
    for (has_paths, cover) in [(true, 5.0), (false, 6.0)] {
        let mut game = yard();
        game.0
            .set_path_lengths(move |In((a, b)): In<(Vec3, Vec3)>| has_paths.then(|| a.distance(b)));
        let mut game = game.started();
        let archer = spawn(&mut game, Actor::new("archer"), 15.0, 6.0);
        spawn(&mut game, Actor::new("thief"), 22.0, 6.0);
        game.tick(90);
        assert_eq!(game.place_of(archer), Vec3::new(15.0, -cover, 0.0));
    }
}
