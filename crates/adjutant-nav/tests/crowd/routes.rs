//! The ways that bodies take around walls.

use adjutant_core::model::WALL;
use adjutant_core::{ActorId, Goal, MoveFailure};
use adjutant_nav::Tile;
use adjutant_nav::crowd::Aim;

use crate::scene::{SPEED, Scene, at, rows};

#[test]
fn a_route_is_straight_from_corner_to_corner() {
    let mut scene = Scene::new(rows(40, 30, |x, y| x == 20 && y < 20));
    scene.add(at(2, 3), 0.4).to(at(19, 9));
    scene.add(at(1, 12), 0.4).to(at(37, 14));
    scene.play(30.0);
    let by_corner = at(1, 12).distance(at(20, 20)) + at(20, 20).distance(at(37, 14));
    assert!((scene.units[0].walked - at(2, 3).distance(at(19, 9))).abs() < 1e-6);
    assert!(scene.units[1].walked < by_corner + 0.3, "{}", scene.units[1].walked);
}

#[test]
fn a_body_takes_the_nearest_gap_that_it_fits() {
    // The gaps are one, two and three tiles wide.
    let is_gap = |y: i32| matches!(y, 3 | 9..=10 | 16..=18);
    for (radius, gap) in [(0.5, 3.0), (0.51, 9.5), (1.0, 9.5), (1.01, 17.0), (1.5, 17.0)] {
        let mut scene = Scene::new(rows(21, 24, |x, y| x == 10 && !is_gap(y)));
        scene.add(at(4, 3), radius).to(at(16, 3));
        while scene.units[0].body.at.x < 10.0 && scene.now < 20.0 {
            scene.tick();
        }
        assert!((scene.units[0].body.at.y - gap).abs() < 0.6, "{radius}: {:?}", scene.units[0]);
        scene.play(20.0);
        assert_eq!(scene.units[0].body.at, at(16, 3));
    }
}

#[test]
fn a_body_that_fits_no_gap_goes_near_and_says_so() {
    for (door, failure) in [(3, MoveFailure::TooWide), (-1, MoveFailure::NoPath)] {
        let mut scene = Scene::new(rows(21, 9, |x, y| x == 10 && y != door));
        scene.add(at(3, 3), 0.7).to(at(16, 3));
        scene.play(20.0);
        assert_eq!(scene.units[0].result(), Some(Err(failure)));
        assert!((8.0..9.0).contains(&scene.units[0].body.at.x));
    }
}

#[test]
fn a_large_body_sent_next_to_a_wall_stops_against_it() {
    let mut scene = Scene::new(rows(12, 12, |_, _| false));
    scene.add(at(5, 5), 1.2).to(at(0, 0));
    scene.play(20.0);
    assert_eq!(scene.units[0].result(), Some(Ok(())));
    assert!(scene.units[0].body.at.distance(at(0.7, 0.7)) < 1e-6);
}

#[test]
fn mud_slows_a_body_and_is_walked_around() {
    let mud = |rows: &[&str]| {
        let mut scene = Scene::new(rows.iter().map(|&row| row.to_owned()).collect());
        scene.add(at(0, 0), 0.4).to(at(10, 0));
        scene.play(20.0) * SPEED
    };
    assert!((mud(&["....~~~...."]) - 22.0).abs() < 0.6);
    assert!(mud(&["....~~~....", "....~~~....", "..........."]) < 11.6);
}

#[test]
fn a_wall_that_is_built_on_the_way_or_on_the_body_is_left_behind() {
    let mut scene = Scene::new(rows(20, 9, |_, _| false));
    scene.add(at(2, 2), 0.4).to(at(17, 2));
    scene.add(at(5, 7), 0.4);
    scene.idle(1.0);
    (0..6)
        .map(|y| Tile::new(10, y))
        .chain([Tile::new(5, 7)])
        .for_each(|tile| scene.terrain.set_symbol(tile, WALL));
    scene.play(20.0);
    assert_eq!(scene.units[0].body.at, at(17, 2));
    assert!(scene.units[1].body.at.distance(at(5, 7)) > 0.85);
}

#[test]
fn a_body_flees_through_the_way_out_or_is_cornered() {
    for (way_out, result) in [(7, Ok(())), (-1, Err(MoveFailure::NoPath))] {
        let mut scene =
            Scene::new(rows(20, 9, |x, y| (x == 6 && y != way_out) || (x < 6 && y < 3)));
        scene.add(at(1, 4), 0.4).enemy();
        scene.add(at(3, 4), 0.4).aiming(Aim::Flee { from: Goal::Actor(ActorId(0)), distance: 9.0 });
        scene.play(20.0);
        assert_eq!(scene.units[1].result(), Some(result));
    }
}
