//! A game that moves its units with the navigator, as the example does.

use std::sync::Arc;

use adjutant::grid::{Grid, Tile};
use adjutant::{
    ActorId, Host, Location, Navigator, Order, Pack, RestoreError, Runtime, Target, Way,
};

use crate::hosts_agree::game_loop::Field;

const SOLDIERS: u64 = 30;

struct Game {
    field: Field,
    runtime: Runtime,
}

impl Game {
    /// Two groups are sent to each other's side of a wall, through a door.
    fn new() -> Self {
        let pack =
            Arc::new(Pack::load(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/starter")).unwrap());
        let mut field = Field::default();
        field.navigator =
            Navigator::on_grid(&Grid::new(40, 12, |tile| tile.x != 20 || tile.y == 3));
        let mut game = Self { field, runtime: Runtime::new(Arc::clone(&pack), 3) };
        for member in 0..SOLDIERS {
            let at =
                Location::new((12 + member % 2 * 13 + member / 10) as f64, (member / 2 % 5) as f64);
            let (kind, Self { field, runtime }) = (pack.kind("soldier").unwrap(), &mut game);
            let actor = field.spawn(&pack, kind, at).unwrap();
            runtime.add_actor(field, actor, Some(kind));
        }
        game.send(0);
        game
    }

    fn send(&mut self, turn: u64) {
        let walk = self.runtime.pack().command("move").unwrap();
        for member in 0..SOLDIERS {
            let to = Location::new(if (member + turn).is_multiple_of(2) { 34.0 } else { 5.0 }, 8.0);
            self.runtime.give(
                &mut self.field,
                ActorId(member),
                Order::new(walk, Target::Location(to)),
                Way::Issue,
            );
        }
    }

    fn play(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.runtime.tick(&mut self.field);
            self.runtime.drain_events().for_each(drop);
        }
    }

    fn walkers(&self) -> usize {
        self.runtime.units().filter(|&unit| self.runtime.current_order(unit).is_some()).count()
    }
}

#[test]
fn a_restored_navigator_goes_on_exactly_as_the_saved_one() {
    let mut game = Game::new();
    for round in 0..8 {
        game.field.navigator.set_wall(Tile::new(20, 9), round % 3 != 1);
        game.field.navigator.set_cost(Tile::new(22, 3 + round), 4);
        if round % 2 == 1 {
            (3..12).for_each(|row| game.field.navigator.set_cost(Tile::new(22, row), 1));
        }
        game.play(25);
        let mut field = Field::default();
        field.positions = game.field.positions.clone();
        field.navigator = Navigator::restore(&game.field.navigator.save()).unwrap();
        let runtime =
            Runtime::restore(&mut field, &game.runtime.save(), game.runtime.pack().clone());
        let mut restored = Game { field, runtime: runtime.unwrap() };
        assert!(restored.walkers() > 0);

        let before = game.field.navigator.state_hash();
        [&mut game, &mut restored].into_iter().for_each(|it| it.play(25));
        assert_eq!(restored.field.positions, game.field.positions);
        assert_eq!(restored.field.navigator.state_hash(), game.field.navigator.state_hash());
        assert_ne!(before, game.field.navigator.state_hash());
    }
}

#[test]
fn a_saved_navigator_that_is_cut_short_or_of_another_kind_is_an_error() {
    let game = Game::new();
    let saved = game.field.navigator.save();
    assert_eq!(
        Navigator::restore(&saved[..saved.len() - 1]).err(),
        Some(RestoreError::Damaged("navigator"))
    );
    assert_eq!(
        Navigator::restore(&game.runtime.save()).err(),
        Some(RestoreError::Foreign("navigator"))
    );
}

#[test]
fn a_crowd_pushes_through_a_door_without_allocating() {
    let mut game = Game::new();
    for turn in 1..4 {
        game.play(1200);
        assert_eq!(game.walkers(), 0);
        game.send(turn);
    }
    game.play(120);
    assert_eq!(allocation_counter::measure(|| game.play(90)).count_total, 0);
    assert_eq!(game.walkers(), SOLDIERS as usize);
    let is_waiting = |unit| game.field.navigator.steering(unit).unwrap().waiting_for.is_some();
    assert!(game.runtime.units().any(is_waiting));
}

#[test]
fn guards_patrol_and_look_without_allocating() {
    let pack = Arc::new(Pack::load(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/heist")).unwrap());
    let mut field = Field::default();
    field.navigator = Navigator::on_map(&pack, "yard").unwrap();
    let mut game = Game { field, runtime: Runtime::new(Arc::clone(&pack), 3) };
    for x in [3.0, 6.0, 9.0] {
        let (kind, Game { field, runtime }) = (pack.kind("guard").unwrap(), &mut game);
        let guard = field.spawn(&pack, kind, Location::new(x, 2.0)).unwrap();
        runtime.add_actor(field, guard, Some(kind));
        runtime.set_route(guard, Some("round"));
    }
    game.play(2400);
    let before = game.field.positions.clone();
    assert_eq!(allocation_counter::measure(|| game.play(300)).count_total, 0);
    assert_ne!(game.field.positions, before);
}
