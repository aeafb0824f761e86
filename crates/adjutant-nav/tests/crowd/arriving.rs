//! Where moves end.

use adjutant_core::{Location, MoveFailure};

use crate::scene::{Scene, at, block, rows};

fn field() -> Scene {
    Scene::new(rows(40, 30, |_, _| false))
}

#[test]
fn a_crowd_settles_compactly_and_then_stands_still() {
    for (count, radius, rate, is_firm) in [
        (2, 0.4, 30.0, false),
        (3, 0.25, 10.0, true),
        (20, 0.5, 60.0, false),
        (20, 0.4, 30.0, true),
        (60, 0.4, 10.0, false),
    ] {
        let (mut scene, goal) = (Scene { rate, ..field() }, at(28, 15));
        for place in block(count, 2, 10) {
            scene.add(place, radius).to(goal).body.holds_ground = is_firm;
        }
        scene.play(40.0);
        assert_eq!(scene.successes(), count as usize);
        scene.idle(1.0);
        assert_eq!(scene.idle(2.0), 0.0);
        let furthest =
            scene.units.iter().map(|unit| unit.body.at.distance(goal)).fold(0.0, f64::max);
        assert!(furthest <= 2.0 * radius * f64::from(count).sqrt(), "{count} reach to {furthest}");
    }
}

#[test]
fn a_lone_walker_ends_exactly_on_its_goal_even_if_a_friend_stood_there() {
    let mut scene = field();
    scene.add(at(2, 2), 0.4).to(at(9.25, 5.5));
    scene.add(at(9.25, 5.5), 0.4);
    scene.play(10.0);
    assert_eq!(scene.units[0].body.at, at(9.25, 5.5));
}

#[test]
fn a_walker_stops_at_an_enemy_that_stands_on_its_goal() {
    let mut scene = field();
    scene.add(at(2, 2), 0.4).to(at(9, 2));
    scene.add(at(9, 2), 0.4).enemy();
    assert!(scene.play(10.0) < 2.5);
    assert_eq!(scene.units[0].result(), Some(Ok(())));
}

/// Returns the widest angle around the first unit that none of the others is in, in degrees.
fn widest_opening(scene: &Scene) -> f64 {
    let offsets = scene.units[1..].iter().map(|unit| unit.body.at - scene.units[0].body.at);
    let mut angles: Vec<f64> = offsets.map(|it: Location| it.y.atan2(it.x).to_degrees()).collect();
    angles.sort_by(f64::total_cmp);
    angles.push(angles[0] + 360.0);
    angles.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max)
}

#[test]
fn attackers_from_one_side_surround_their_target() {
    for (count, within, range) in [(5, 0.0, 0.83), (9, 1.5, 1.5)] {
        let mut scene = field();
        scene.add(at(18, 10), 0.4).enemy();
        block(count, 2, 8).for_each(|place| _ = scene.add(place, 0.4).after(0, within).firm());
        assert!(scene.play(30.0) < 12.0);
        assert_eq!(scene.successes(), count as usize);
        assert!(scene.units.iter().all(|unit| unit.body.at.distance(at(18, 10)) <= range));
        assert!(widest_opening(&scene) < 130.0, "{}", widest_opening(&scene));
    }
}

#[test]
fn attackers_for_whom_there_is_no_room_wait_calmly_and_then_fail() {
    let mut scene = field();
    scene.add(at(18, 10), 0.4).enemy();
    block(15, 8, 8).for_each(|place| _ = scene.add(place, 0.4).after(0, 0.0).firm());
    scene.idle(9.0);
    assert!(scene.idle(1.0) < 0.5);
    assert!(scene.play(30.0) < 17.0);
    assert!((5..=6).contains(&scene.successes()));
    let is_blocked = |result| matches!(result, Some(Err(MoveFailure::BlockedBy(_))));
    assert_eq!(
        scene.units.iter().filter(|unit| is_blocked(unit.result())).count(),
        15 - scene.successes()
    );
}

#[test]
fn a_chaser_that_keeps_pace_does_not_give_up() {
    let mut scene = Scene::new(rows(80, 9, |_, _| false));
    scene.add(at(8, 4), 0.4).enemy().to(at(75, 4));
    scene.add(at(2, 4), 0.4).after(0, 1.0);
    assert!(scene.play(40.0) > 22.0);
    assert_eq!(scene.successes(), 2);
}

#[test]
fn a_walker_with_no_speed_fails_and_a_slow_one_does_not() {
    let mut scene = field();
    scene.add(at(2, 2), 0.4).to(at(3, 2)).body.speed = 0.0;
    scene.add(at(2, 6), 0.4).to(at(3, 6)).body.speed = 0.05;
    scene.play(30.0);
    assert!(
        scene.units[0]
            .ended
            .is_some_and(|(at, result)| at < 10.0 && result == Err(MoveFailure::Immobile))
    );
    assert_eq!(scene.units[1].result(), Some(Ok(())));
}

#[test]
fn a_crowd_that_is_sent_just_past_a_door_ends_beyond_it() {
    let mut scene = Scene::new(rows(30, 15, |x, y| x == 14 && y != 7));
    block(16, 4, 5).for_each(|place| _ = scene.add(place, 0.4).to(at(16, 7)));
    scene.play(60.0);
    assert_eq!(scene.successes(), 16);
    assert!(scene.units.iter().all(|unit| unit.body.at.x > 14.0));
}

#[test]
fn an_attacker_pushes_in_among_friends_who_stand_idle_around_the_target() {
    let mut scene = field();
    scene.add(at(18, 10), 0.4).enemy();
    block(12, 8, 8).for_each(|place| _ = scene.add(place, 0.4).after(0, 1.0));
    scene.play(60.0);
    assert_eq!(scene.successes(), 12);
}

#[test]
fn a_walker_pushes_in_among_idle_friends_rather_than_go_around_the_house() {
    let is_wall = |x, y| match (x, y) {
        (7, 4) | (2, 6) => false,
        _ => x < 2 || y < 2 || (x == 7 && y < 7) || (y == 6 && x < 8),
    };
    let mut scene = Scene::new(rows(12, 10, is_wall));
    scene.add(at(2, 5), 0.1).firm();
    for place in [at(2.1, 3.6), at(2.8, 3.9), at(3.4, 4.7)] {
        scene.add(place, 0.4).after(0, 1.5);
    }
    scene.play(1.0);
    scene.add(at(5.8, 3.3), 0.4).after(0, 1.5);
    assert!(scene.play(20.0) < 3.0);
    assert_eq!(scene.successes(), 4);
}

#[test]
fn one_who_finds_no_room_at_a_target_in_a_corner_waits_inside_the_house() {
    let is_wall = |x, y| match (x, y) {
        (10, 6) => false,
        (4 | 10, 2..=9) | (4..=10, 2 | 9) => true,
        _ => false,
    };
    let mut scene = Scene::new(rows(14, 13, is_wall));
    scene.add(at(5, 8), 0.1).firm();
    for place in [at(5.0, 6.6), at(5.9, 6.9), at(6.4, 7.9)] {
        scene.add(place, 0.45).firm();
    }
    scene.add(at(8, 5), 0.4).after(0, 1.5);
    for _ in 0..8 {
        scene.idle(0.5);
        assert!(
            scene.units[4].body.at.x < 9.5,
            "it has left, and is at {}",
            scene.units[4].body.at
        );
    }
}
