//! Units that move on a map.

use adjutant::bevy::{Actor, Adjutant, AdjutantPlugin, GiveOrder, Ground, Roster};
use adjutant::grid::{Grid, Tile};
use adjutant::{ActorId, Navigator};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;

use crate::support::Game;

const DOOR: Tile = Tile::new(6, 2);

/// A game on a map of its own, with a wall that has one door.
fn game_with_door(pack: &str) -> Game {
    let mut game = Game::new(AdjutantPlugin::new(format!("assets/{pack}/pack.ron"))).started();
    let grid = Grid::new(14, 8, |tile| tile.x != DOOR.x || tile == DOOR);
    game.world().resource_mut::<Adjutant>().set_navigator(Some(Navigator::on_grid(&grid)));
    game
}

#[test]
fn a_crowd_queues_at_a_door_and_runs_the_same_through_saved_state() {
    let mut game = game_with_door("starter");
    let soldiers: Vec<Entity> =
        (0..6).map(|row| game.spawn(Actor::new("soldier"), 1.0, -(row as f32))).collect();
    game.send(GiveOrder::for_all(soldiers.clone(), "move").to(Vec3::new(11.0, -5.0, 0.0)));
    game.tick(50);
    let mut resumed = Game::new(AdjutantPlugin::new("assets/starter/pack.ron")).started();
    Adjutant::restore(resumed.world(), &Adjutant::save(game.world()).unwrap()).unwrap().unwrap();
    for _ in 0..200 {
        game.tick(1);
        resumed.tick(1);
        let places: Vec<Vec3> = soldiers.iter().map(|&it| game.place_of(it)).collect();
        for (index, &at) in places.iter().enumerate() {
            assert!((at.x - 6.0).abs() >= 0.5 || (at.y + 2.0).abs() < 0.5, "{at} is in the wall");
            assert!(places[..index].iter().all(|other| other.distance(at) >= 0.72));
            let twin = resumed.world().resource::<Roster>().entity(ActorId(index as u64)).unwrap();
            assert_eq!(resumed.place_of(twin), at);
        }
    }
    assert_eq!(game.news().iter().filter(|it| *it == "move Ended(Succeeded)").count(), 6);
}

#[test]
fn a_building_blocks_for_as_long_as_it_is_there() {
    let mut game = game_with_door("colony");
    let is_open = |game: &Game| game.adjutant().navigator().unwrap().grid().is_open(DOOR);
    let wall = game.spawn(Actor::new("wall"), 6.0, -2.0);
    game.tick(1);
    assert!(!is_open(&game));
    game.world().entity_mut(wall).insert(Disabled);
    game.tick(1);
    assert!(is_open(&game));
    game.world().entity_mut(wall).remove::<Disabled>();
    game.tick(1);
    assert!(!is_open(&game));
    game.world().despawn(wall);
    game.tick(1);
    assert!(is_open(&game));
}

#[test]
fn a_worker_builds_only_once_a_way_has_opened() {
    let mut game = game_with_door("colony");
    let set_door = |game: &mut Game, is_wall: bool| {
        game.world().resource_mut::<Adjutant>().navigator_mut().unwrap().set_wall(DOOR, is_wall);
    };
    let is_built =
        |game: &Game| !game.adjutant().navigator().unwrap().grid().is_open(Tile::new(10, 6));
    set_door(&mut game, true);
    let worker = game.spawn(Actor::new("worker"), 4.0, -6.0);
    game.spawn(Actor::new("stone").with_count(9), 3.0, -6.0);
    game.spawn(Actor::new("wall_plan"), 10.0, -6.0);
    game.tick(200);
    assert!(!is_built(&game) && game.place_of(worker).x < 6.0);
    set_door(&mut game, false);
    game.tick(600);
    assert!(is_built(&game));
}

#[test]
fn a_builder_steps_off_its_site_and_keeps_its_height() {
    let plugin = AdjutantPlugin::new("assets/colony/pack.ron").with_ground(Ground::Xz);
    let mut game = Game::new(plugin).started();
    let navigator = Navigator::on_grid(&Grid::new(8, 8, |_| true));
    game.world().resource_mut::<Adjutant>().set_navigator(Some(navigator));
    let mut spawn = |actor: Actor, height: f32| {
        game.world().spawn((actor, Transform::from_xyz(3.0, height, 3.0))).id()
    };
    let worker = spawn(Actor::new("worker"), 0.9);
    spawn(Actor::new("stone").with_count(9), 0.0);
    spawn(Actor::new("wall_plan"), 0.0);
    game.tick(400);
    let at = game.place_of(worker);
    assert!(!game.adjutant().navigator().unwrap().grid().is_open(Tile::new(3, 3)));
    assert!(at.y == 0.9 && Tile::at(Ground::Xz.location(at)) != Tile::new(3, 3), "{at}");
}
