//! Random maps, crowds and orders.

use adjutant_core::{ActorId, Goal, Location};
use adjutant_nav::crowd::Aim;
use adjutant_nav::{Tile, center_of};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::property;
use crate::scene::{Scene, at, rows};

const SIDE: i32 = 20;

#[derive(Clone, Debug)]
struct Recruit {
    start: Index,
    radius: f64,
    speed: f64,
    is_enemy: bool,
    is_firm: bool,
    /// Picks a tile or another unit, depending on the order.
    target: Index,
    order: u8,
}

#[derive(Clone, Debug)]
struct Setup {
    walls: Vec<bool>,
    rate: f64,
    seed: u64,
    recruits: Vec<Recruit>,
}

fn setup(density: f64, radii: &'static [f64]) -> impl Strategy<Value = Setup> {
    let recruit = (
        any::<[Index; 2]>(),
        select(radii),
        select(&[2.0, 3.0, 6.0][..]),
        any::<[bool; 2]>(),
        0..8_u8,
    );
    let recruit =
        recruit.prop_map(|([start, target], radius, speed, [is_enemy, is_firm], order)| Recruit {
            start,
            radius,
            speed,
            is_enemy,
            is_firm,
            target,
            order,
        });
    let walls = prop::collection::vec(prop::bool::weighted(density), (SIDE * SIDE) as usize);
    (walls, select(&[10.0, 30.0, 60.0][..]), any::<u64>(), property::list(recruit, 30))
        .prop_map(|(walls, rate, seed, recruits)| Setup { walls, rate, seed, recruits })
}

impl Setup {
    /// Places the recruits on tiles of their own, which are all connected. Returns those tiles too.
    fn deploy(&self) -> (Scene, Vec<Location>) {
        let is_wall = |x: i32, y: i32| self.walls[(y * SIDE + x) as usize] && y != SIDE / 2;
        let mut scene =
            Scene { rate: self.rate, seed: self.seed, ..Scene::new(rows(SIDE, SIDE, is_wall)) };
        let tiles = scene
            .terrain
            .grid()
            .tiles()
            .filter(|&it| scene.terrain.connects(Tile::new(0, SIDE / 2), it));
        let places: Vec<Location> = tiles.map(center_of).collect();
        let mut free = places.clone();
        for recruit in &self.recruits {
            if !free.is_empty() {
                let place = *recruit.start.get(&free);
                scene.add(place, recruit.radius).body.speed = recruit.speed;
                free.retain(|it| {
                    it.distance(place) >= if recruit.radius > 0.5 { 2.0 } else { 1.0 }
                });
            }
        }
        (scene, places)
    }

    fn deploy_with_any_orders(&self) -> Scene {
        let (mut scene, places) = self.deploy();
        let count = scene.units.len();
        for (index, (unit, recruit)) in scene.units.iter_mut().zip(&self.recruits).enumerate() {
            let other = Some(recruit.target.index(count)).filter(|&it| it != index);
            let place = *recruit.target.get(&places);
            match (recruit.order, other) {
                (0, _) => {}
                (1, _) => _ = unit.to(at(SIDE / 2, SIDE / 2)),
                (2, Some(other)) => _ = unit.after(other, 1.0),
                (3, Some(other)) => {
                    _ = unit.aiming(Aim::Flee {
                        from: Goal::Actor(ActorId(other as u64)),
                        distance: 6.0,
                    })
                }
                (4, _) => {
                    _ = unit.aiming(Aim::Dash {
                        direction: place - at(9.5, 9.5),
                        left: 5.0,
                        speed: 12.0,
                    })
                }
                (5, _) => _ = unit.to(at(recruit.target.index(20) as f64 + 0.3, 3.4)),
                _ => _ = unit.to(place),
            }
            unit.body.holds_ground = recruit.is_firm;
            unit.body.team = recruit.is_enemy.then_some(ActorId(u64::MAX));
        }
        scene
    }
}

#[test]
fn every_move_ends_and_then_all_is_still() {
    for (variant, density) in [0.05, 0.25].into_iter().enumerate() {
        property::check_variant(
            variant,
            15,
            setup(density, &[0.25, 0.4, 0.4, 0.5, 0.8]),
            |setup| {
                let mut scene = setup.deploy_with_any_orders();
                assert!(scene.play(90.0) < 90.0);
                scene.idle(1.5);
                assert_eq!(scene.idle(1.0), 0.0);
            },
        );
    }
}

#[test]
fn friends_all_get_where_they_are_going() {
    property::check(25, setup(0.15, &[0.3, 0.4, 0.5]), |setup| {
        let (mut scene, places) = setup.deploy();
        for (unit, recruit) in scene.units.iter_mut().zip(&setup.recruits) {
            unit.to(if recruit.is_firm { *recruit.target.get(&places) } else { at(2, SIDE / 2) });
        }
        scene.play(90.0);
        assert_eq!(scene.successes(), scene.units.len());
    });
}

#[test]
fn the_order_of_the_list_changes_nothing_and_neither_does_a_copy() {
    property::check(8, setup(0.15, &[0.3, 0.4, 0.5]), |setup| {
        let (mut scene, places) = setup.deploy();
        for (unit, recruit) in scene.units.iter_mut().zip(&setup.recruits) {
            unit.to(*recruit.target.get(&places)).body.holds_ground = recruit.is_firm;
        }
        let mut reversed = scene.clone();
        reversed.units.reverse();
        reversed.units.iter_mut().zip(0..).for_each(|(unit, id)| unit.body.actor = ActorId(id));
        for _ in 0..5 {
            scene.idle(2.0);
            reversed.idle(2.0);
            // A copy starts with no cached fields.
            reversed = reversed.clone();
        }
        let places = |scene: &Scene| Vec::from_iter(scene.units.iter().map(|unit| unit.body.at));
        assert!(places(&scene).iter().eq(places(&reversed).iter().rev()));
    });
}
