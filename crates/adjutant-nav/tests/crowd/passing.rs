//! Bodies that are in each other's way.

use adjutant_core::{ActorId, Goal, MoveFailure};
use adjutant_nav::crowd::Aim;

use crate::scene::{Scene, at, block, rows};

/// A wall from `x` = 14 with a way through it in row 7.
fn corridor(length: i32) -> Scene {
    Scene::new(rows(44, 15, |x, y| (14..14 + length).contains(&x) && y != 7))
}

#[test]
fn a_door_makes_a_queue() {
    let [open, door] = [0, 1].map(|length| {
        let mut scene = corridor(length);
        block(20, 4, 5).for_each(|place| _ = scene.add(place, 0.4).to(at(22, 7)));
        let seconds = scene.play(60.0);
        assert_eq!(scene.successes(), 20);
        seconds
    });
    assert!(door > open + 3.0 && door < open + 9.0, "{door} against {open}");
}

#[test]
fn groups_pass_head_on_in_the_open_in_a_door_and_in_a_corridor() {
    for (length, radius, are_enemies) in
        [(0, 0.4, false), (1, 0.4, false), (12, 0.4, false), (12, 0.5, true), (12, 0.25, false)]
    {
        let mut scene = corridor(length);
        block(12, 8, 5).for_each(|place| _ = scene.add(place, radius).to(at(40, 7)));
        for place in block(12, 29, 5) {
            let unit = scene.add(place, radius).to(at(3, 7));
            if are_enemies {
                unit.enemy();
            }
        }
        scene.play(60.0);
        assert_eq!(scene.successes(), 24, "{length} long, at radius {radius}");
    }
}

#[test]
fn groups_pass_in_a_corridor_that_bends() {
    let is_open = |x: i32, y: i32| {
        (y == 4 && x <= 20) || (x == 20 && (4..=10).contains(&y)) || (y == 10 && x >= 20)
    };
    let mut scene = Scene::new(rows(44, 15, |x, y| (14..28).contains(&x) && !is_open(x, y)));
    block(8, 9, 3).for_each(|place| _ = scene.add(place, 0.4).to(at(40, 7)));
    block(8, 31, 7).for_each(|place| _ = scene.add(place, 0.4).to(at(3, 7)));
    scene.play(60.0);
    assert_eq!(scene.successes(), 16);
}

#[test]
fn two_that_meet_dodge_once_and_to_opposite_sides() {
    for offset in [0.0, 0.01, -0.3] {
        let mut scene = corridor(0);
        scene.add(at(4, 7), 0.4).to(at(16, 7));
        scene.add(at(16, 7.0 + offset), 0.4).to(at(4, 7.0 + offset));
        assert!(scene.play(10.0) < 4.3);
        assert!(scene.units.iter().all(|unit| unit.reversals == 0 && unit.walked < 12.2));
    }
}

#[test]
fn one_that_retreats_gets_through_the_reinforcements() {
    let mut scene = corridor(6);
    scene.add(at(22, 7), 0.4).to(at(2, 7));
    block(20, 8, 5).for_each(|place| _ = scene.add(place, 0.4).to(at(36, 7)));
    scene.play(60.0);
    assert_eq!(scene.successes(), 21);
    assert!(scene.units[0].ended.unwrap().0 < 14.0);
}

#[test]
fn idle_friends_let_a_walker_through_a_corridor() {
    let mut scene = corridor(8);
    (15..18).for_each(|x| _ = scene.add(at(x, 7), 0.4));
    scene.add(at(8, 7), 0.4).to(at(30, 7));
    assert!(scene.play(20.0) < 10.0);
    assert_eq!(scene.units[3].result(), Some(Ok(())));
    assert!(
        scene.units[..3].iter().all(|friend| friend.body.at.x < 21.0),
        "they are not swept out"
    );
}

#[test]
fn a_leader_gets_out_of_the_middle_of_its_squad() {
    let mut scene = corridor(0);
    scene.add(at(7, 7), 0.4).to(at(27, 7));
    for (column, row) in
        (-3..=3).flat_map(|x| (-3..=3).map(move |y| (x, y))).filter(|&it| it != (0, 0))
    {
        let follow = Aim::Follow { goal: Goal::Actor(ActorId(0)), within: 1.5 };
        scene
            .add(at(7.0 + 0.8 * f64::from(column), 7.0 + 0.8 * f64::from(row)), 0.4)
            .aiming(follow);
    }
    scene.idle(20.0);
    assert!(scene.units[0].ended.is_some_and(|(seconds, result)| result.is_ok() && seconds < 11.0));
    assert!(scene.units[1..].iter().all(|unit| unit.ended.is_none()), "all still follow");
    assert_eq!(scene.idle(3.0), 0.0);
}

/// Three enemies stand in a gap of three tiles. There may be a door far to the south.
fn held_gap(has_door: bool) -> Scene {
    let mut scene =
        Scene::new(rows(30, 41, |x, y| x == 12 && !(6..=8).contains(&y) && !(has_door && y == 35)));
    (6..=8).for_each(|y| _ = scene.add(at(12, y), 0.4).enemy());
    block(10, 4, 5).for_each(|place| _ = scene.add(place, 0.4).to(at(22, 7)));
    scene
}

#[test]
fn three_enemies_hold_a_gap_and_are_named() {
    let mut scene = held_gap(false);
    assert!(scene.play(30.0) < 12.0);
    assert!(scene.units[..3].iter().all(|enemy| enemy.walked == 0.0));
    for unit in &scene.units[3..] {
        assert!(
            matches!(unit.result(), Some(Err(MoveFailure::BlockedBy(ActorId(0..3))))),
            "{unit:?}"
        );
        assert!(unit.body.at.x < 12.0 && unit.walked < 12.0, "{unit:?}");
    }
}

#[test]
fn a_walker_takes_the_long_way_round_a_gap_that_is_held() {
    let mut scene = held_gap(true);
    scene.play(60.0);
    assert_eq!(scene.successes(), 10);
}

#[test]
fn those_who_wait_go_on_when_the_gap_opens() {
    let mut scene = held_gap(false);
    scene.idle(6.0);
    (0..3).for_each(|enemy| _ = scene.units[enemy].to(at(27, 20 + 2 * enemy as i32)));
    scene.play(30.0);
    assert_eq!(scene.successes(), 13);
}

#[test]
fn a_busy_friend_in_a_door_is_not_pushed() {
    let mut scene = corridor(1);
    scene.add(at(14, 7), 0.4).firm();
    scene.add(at(8, 7), 0.4).to(at(20, 7));
    assert!(scene.play(30.0) < 10.0);
    assert_eq!(scene.units[1].result(), Some(Err(MoveFailure::BlockedBy(ActorId(0)))));
    assert_eq!(scene.units[0].walked, 0.0);
}

#[test]
fn bodies_on_one_spot_part_within_a_second_and_stay_close() {
    for (count, place) in [(2, at(7, 7)), (30, at(7, 7)), (6, at(0, 0))] {
        let mut scene = corridor(0);
        for member in 0..count {
            let unit = scene.add(place, 0.4).firm();
            if member % 2 == 0 {
                unit.enemy();
            }
        }
        scene.idle(2.0);
        assert_eq!(scene.idle(1.0), 0.0);
        assert!(
            scene.units.iter().all(|unit| unit.body.at.distance(place) < f64::from(count).sqrt())
        );
    }
}

#[test]
fn a_dash_ends_at_an_enemy_or_a_wall_however_fast_it_is() {
    for (has_enemy, end) in [(true, 9.2), (false, 13.1)] {
        let mut scene = corridor(1);
        scene.add(at(2, 3), 0.4).aiming(Aim::Dash { direction: at(1, 0), left: 30.0, speed: 1e9 });
        scene.add(at(10, if has_enemy { 3 } else { 9 }), 0.4).enemy();
        scene.play(1.0);
        assert!(scene.units[0].body.at.distance(at(end, 3)) < 0.02, "{:?}", scene.units[0]);
        assert_eq!((scene.successes(), scene.units[1].walked), (1, 0.0));
    }
}

#[test]
fn a_body_backs_out_of_a_wedge_between_an_enemy_and_a_corner() {
    let mut scene = Scene::new(rows(14, 14, |x, y| x == 8 && (9..12).contains(&y)));
    for (x, y) in [(7.86, 5.82), (7.85, 6.66), (7.47, 7.35), (6.49, 6.26), (6.47, 7.05)] {
        scene.add(at(x, y), 0.4).enemy();
    }
    scene.add(at(7.29, 8.12), 0.4).after(0, 1.5);
    assert!(scene.play(20.0) < 7.0);
    assert_eq!(scene.successes(), 1);
}
