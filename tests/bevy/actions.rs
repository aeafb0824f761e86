//! A game's own systems, and the plugin's movement, on the pack that `project/` exports.

use adjutant::bevy::{
    Action, ActionStopped, Actor, Adjutant, AdjutantApp, AdjutantPlugin, Attributes, GiveOrder,
    Inputs,
};
use adjutant::{ActorId, Availability, ExitReason, Order, Status, Target, Tick, Value, Way};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;

use crate::support::Game;

#[derive(Resource)]
struct Hour(f64);

#[derive(Component)]
struct Mice(f64);

#[derive(Resource, Default)]
struct Stops(Vec<(String, ExitReason)>);

fn is_night(inputs: Inputs, hour: Res<Hour>) -> bool {
    inputs.unit().is_some() && hour.0 > inputs.number("after").unwrap()
}

fn hunt(mut action: Action, barns: Query<&Mice>) -> Status {
    let mice = barns.get(action.entity("near").unwrap()).unwrap();
    action.set_output("caught", Value::Number(mice.0));
    if action.elapsed() >= 0.2 { Status::Succeeded } else { Status::Running }
}

/// With a cat two tiles north of a barn, and the order to prowl around it.
fn night(add: impl FnOnce(&mut bevy_app::App)) -> (Game, Entity, GiveOrder) {
    let mut game = Game::new(AdjutantPlugin::new("tests/bevy/pack/pack.ron"));
    game.0.insert_resource(Hour(22.0)).init_resource::<Stops>().add_condition("is_night", is_night);
    game.0.add_observer(|event: On<ActionStopped>, mut stops: ResMut<Stops>| {
        stops.0.push((event.id.clone(), event.reason));
    });
    add(&mut game.0);
    let mut game = game.started();
    let (cat, barn) =
        (game.spawn(Actor::new("cat"), 1.0, 2.0), game.spawn(Actor::new("cat"), 1.0, 0.0));
    game.world().entity_mut(barn).insert(Mice(3.0));
    (game, cat, GiveOrder::new(cat, "prowl").at(barn))
}

#[test]
fn a_condition_reads_the_world() {
    let (mut game, _, prowl) = night(|_| {});
    game.tick(1);
    assert_eq!(game.adjutant().availability(game.0.world(), &prowl), Availability::Available);
    game.world().insert_resource(Hour(12.0));
    game.send(prowl);
    game.tick(1);
    assert!(game.news()[0].contains("Only at night"));
}

#[test]
fn an_action_gets_its_arguments_gives_its_outputs_and_stops_once() {
    let (mut game, cat, prowl) = night(|app| _ = app.add_action("hunt", hunt));
    game.send(prowl.clone());
    game.tick(3);
    assert_eq!(game.world().get::<Attributes>(cat).unwrap().get("mice"), Some(3.0));
    game.send(GiveOrder::new(cat, "stop"));
    game.send(prowl);
    game.tick(1);
    game.world().despawn(cat);
    game.tick(1);
    let stops = [ExitReason::Succeeded, ExitReason::Removed].map(|why| ("hunt".to_owned(), why));
    assert_eq!(game.world().resource::<Stops>().0, stops);
}

#[test]
fn an_action_whose_system_cannot_run_fails() {
    #[derive(Resource)]
    struct Absent;

    let lacking = |_: Action, _: Res<Absent>| Status::Succeeded;
    let (mut game, _, prowl) = night(|app| _ = app.add_action("hunt", lacking));
    game.send(prowl);
    game.tick(1);
    assert_eq!(game.news(), ["prowl Started", "prowl Ended(Failed)"]);
}

#[test]
fn the_plugin_turns_flees_dashes_wanders_and_follows() {
    let (mut game, cat, prowl) = night(|_| {});
    game.send(prowl);
    let mut distances = Vec::new();
    for _ in 0..60 {
        game.tick(1);
        distances.push(game.place_of(cat).distance(Vec3::X));
    }
    let facing = game.world().get::<Transform>(cat).unwrap().rotation * Vec3::X;
    assert!(facing.abs_diff_eq(Vec3::NEG_Y, 1e-6), "{facing}");
    let fled = distances.iter().position(|&distance| distance >= 5.0).unwrap();
    assert!((14..=16).contains(&fled), "{distances:?}");
    assert!((distances[fled] - distances[fled + 5] - 2.0).abs() < 1e-4, "{distances:?}");
    assert!((0.8..=1.0).contains(&distances[59]), "{distances:?}");
    assert_ne!(game.place_of(cat).x, 1.0);
    assert_eq!(game.news(), ["prowl Started"]);
}

#[test]
fn a_game_replaces_a_movement() {
    fn vanish(action: Action, mut bodies: Query<&mut Transform>) -> Status {
        let height = action.number("distance").unwrap() as f32;
        bodies.get_mut(action.unit()).unwrap().translation =
            action.vector("from").unwrap() + Vec3::Z * height;
        Status::Running
    }

    let (mut game, cat, prowl) = night(|app| _ = app.add_action("flee", vanish));
    game.send(prowl);
    game.tick(1);
    assert_eq!(game.place_of(cat), Vec3::new(1.0, 0.0, 5.0));
}

#[test]
fn an_action_grants_tags_and_gives_orders_through_its_context() {
    fn hunt(mut action: Action) -> Status {
        let cx = action.context();
        let (yowl, stop) = (cx.pack().tag("Yowl").unwrap(), cx.pack().command("stop").unwrap());
        cx.add_tag(cx.unit(), yowl, None);
        cx.give(cx.unit(), Order::new(stop, Target::None), Way::Issue);
        Status::Running
    }

    let (mut game, _, prowl) = night(|app| _ = app.add_action("hunt", hunt));
    game.send(prowl);
    game.tick(2);
    assert_eq!(game.news()[..2], ["prowl Started", "prowl Ended(Cancelled)"]);
    let runtime = game.adjutant().runtime();
    assert!(runtime.has_tag(ActorId(0), runtime.pack().tag("Yowl").unwrap()));
}

#[test]
fn work_that_needs_the_runtime_waits_for_the_pack_and_for_the_end_of_a_tick() {
    #[derive(Resource, Default)]
    struct Seen(Vec<Option<Tick>>);

    fn look(mut commands: Commands) {
        commands.queue(Adjutant::when_ready(|world| {
            let now = Adjutant::scope(world, |runtime, _, _| runtime.now());
            world.get_resource_or_init::<Seen>().0.push(now);
        }));
    }

    let (mut game, _, prowl) = night(|app| {
        app.add_systems(bevy_app::Startup, look);
        app.add_action("hunt", |_: Action, commands: Commands| {
            look(commands);
            Status::Failed
        });
    });
    game.send(prowl);
    game.tick(1);
    assert_eq!(game.world().resource::<Seen>().0, [Some(Tick(0)), Some(Tick(1))]);
}
