//! The task board and items.

use adjutant::Status;
use adjutant::bevy::{Action, Actor, AdjutantApp, AdjutantPlugin, ClaimChanged, PostTask, Roster};
use adjutant::colony::ClaimChange;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use crate::support::Game;

#[derive(Resource, Default)]
struct Done(Vec<(String, Option<Entity>)>);

fn colony() -> Game {
    let mut game = Game::new(AdjutantPlugin::new("assets/colony/pack.ron"));
    game.0.init_resource::<Done>().add_observer(
        |event: On<ClaimChanged>, mut done: ResMut<Done>| {
            if event.change == ClaimChange::Completed {
                done.0.push((event.task_type.clone(), event.object));
            }
        },
    );
    game
}

#[test]
fn the_board_goes_by_the_games_distances() {
    /// The way west leads around a lake.
    fn around(In((from, to)): In<(Entity, Entity)>, bodies: Query<&Transform>) -> Option<f32> {
        let [from, to] = bodies.get_many([from, to]).ok()?.map(|it| it.translation);
        Some(from.distance(to) + if from.x.min(to.x) < 0.0 { 30.0 } else { 0.0 })
    }

    for has_lake in [false, true] {
        let mut game = colony();
        if has_lake {
            game.0.set_distances(around);
        }
        let mut game = game.started();
        let worker = game.spawn(Actor::new("worker"), 0.0, 0.0);
        let rocks = [-3.0, 6.0].map(|x| game.spawn(Actor::new("rock"), x, 0.0));
        rocks.into_iter().for_each(|rock| game.send(PostTask::new("mine", rock)));
        game.tick(1);
        let roster: &Roster = game.0.world().resource();
        let claim = game.adjutant().board().claim_of(roster.actor(worker).unwrap()).unwrap();
        assert_eq!(roster.entity(claim.object), Some(rocks[usize::from(has_lake)]));
    }
}

#[test]
fn a_worker_carries_part_of_a_stack_to_a_site_and_builds_it() {
    let mut game = colony().started();
    game.spawn(Actor::new("worker"), 0.0, 0.0);
    let stone = game.spawn(Actor::new("stone").with_count(9), 3.0, 0.0);
    let plan = game.spawn(Actor::new("wall_plan"), 3.0, 5.0);
    game.tick(600);

    let done = ["supply", "build"].map(|task| (task.to_owned(), Some(plan)));
    assert_eq!(game.world().resource::<Done>().0, done);
    let mut actors = game.world().query::<(&Actor, &Transform)>();
    let actors = actors.iter(game.0.world()).filter(|(actor, _)| actor.kind() != Some("worker"));
    let mut left: Vec<_> =
        actors.map(|(it, at)| format!("{} {}", it.kind().unwrap(), at.translation)).collect();
    left.sort();
    assert_eq!(left, ["stone [3, 0, 0]", "wall [3, 5, 0]"]);
    let stone = game.world().resource::<Roster>().actor(stone).unwrap();
    assert_eq!(game.adjutant().stack(stone).unwrap().count, 9 - 2);
}

#[test]
fn what_a_worker_carries_goes_with_it_when_the_game_does_the_walking() {
    fn stride(action: Action, mut bodies: Query<&mut Transform>) -> Status {
        let (Some(goal), mut body) = (action.vector("to"), bodies.get_mut(action.unit()).unwrap())
        else {
            return Status::Failed;
        };
        body.translation = body.translation.move_towards(goal, 0.25);
        if body.translation == goal { Status::Succeeded } else { Status::Running }
    }

    let mut game = colony();
    game.0.add_action("move_to", stride);
    let mut game = game.started();
    let worker = game.spawn(Actor::new("worker"), 0.0, 0.0);
    let stone = game.spawn(Actor::new("stone").with_count(2), 1.0, 0.0);
    game.spawn(Actor::new("wall_plan"), 1.0, 30.0);
    game.tick(60);
    assert!(game.place_of(worker).y > 1.0);
    assert_eq!(game.place_of(stone), game.place_of(worker));
}

#[test]
fn a_nearer_worker_takes_over_from_one_that_is_still_walking() {
    for (far, is_taken_over) in [(60.0, true), (3.0, false)] {
        let mut game = colony().started();
        let first = game.spawn(Actor::new("worker"), far, 0.0);
        let rock = game.spawn(Actor::new("rock"), 0.0, 0.0);
        game.send(PostTask::new("mine", rock));
        game.tick(60);
        let second = game.spawn(Actor::new("worker"), 0.0, 0.5);
        game.tick(40);
        let (roster, board) = (game.0.world().resource::<Roster>(), game.adjutant().board());
        let holds = [first, second].map(|it| board.claim_of(roster.actor(it).unwrap()).is_some());
        assert_eq!(holds, [!is_taken_over, is_taken_over]);
    }
}
