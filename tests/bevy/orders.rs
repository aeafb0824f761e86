//! Entities as units.

use std::time::Duration;

use adjutant::bevy::{
    Action, Actor, Adjutant, AdjutantApp, AdjutantPlugin, Attributes, CommandCard, GiveOrder,
    Ground, Inputs, Roster,
};
use adjutant::{
    ActorId, Availability, GroupKind, Host, Location, Order, Reason, Runtime, Status, Target, Tick,
    Way,
};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{Fixed, Time, TimeUpdateStrategy};
use bevy_transform::components::Transform;

use crate::duel::{self, Aim, CAST, EVENTS, HEALTH, LAST_TICK, MAP, SCRIPT, SEED, SPEED, TEAMS};
use crate::support::Game;

fn skirmish() -> AdjutantPlugin {
    AdjutantPlugin::new("assets/skirmish/pack.ron")
}

#[test]
fn bevy_gives_the_events_of_the_duel_on_either_ground() {
    fn play_montage(action: Action) -> Status {
        let is_over = action.elapsed() >= action.number("length").unwrap();
        if is_over { Status::Succeeded } else { Status::Running }
    }

    for ground in [Ground::Xy, Ground::Xz] {
        let mut game = Game::new(skirmish().with_map(MAP).with_seed(SEED).with_ground(ground));
        game.0.add_action("play_montage", play_montage);
        let mut game = game.started();
        let place = |x: f64, y: f64| ground.translation(Location::new(x, y));
        let teams = TEAMS.map(|_| game.world().spawn(Actor::group(GroupKind::Team)).id());
        let cast = CAST.map(|(_, kind, (x, y), team)| {
            let attributes = Attributes::default().with("speed", SPEED).with("health", HEALTH);
            let at = Transform::from_translation(place(x, y));
            game.world().spawn((Actor::new(kind).joining(teams[team]), attributes, at)).id()
        });
        for now in 0..=LAST_TICK {
            for (_, unit, way, command, aim) in SCRIPT.into_iter().filter(|step| step.0 == now) {
                let give = GiveOrder::new(cast[unit], command).with_way(way);
                game.send(match aim {
                    Aim::At(actor) => give.at(cast[actor]),
                    Aim::To(x, y) => give.to(place(x, y)),
                });
            }
            game.tick(1);
        }
        let pack = game.adjutant().runtime().pack().clone();
        let events = game.take_events().into_iter().map(|event| {
            let unit = cast.iter().position(|&entity| entity == event.entity).unwrap();
            let command = pack.command(&event.command).unwrap();
            duel::line(&pack, event.tick, unit, (event.order, command), &event.change)
        });
        let places = cast.map(|it| ground.location(game.place_of(it)));
        assert_eq!(events.collect::<String>() + &duel::places(places), EVENTS, "{ground:?}");
    }
}

#[test]
fn ticks_keep_to_the_packs_rate_whatever_the_games() {
    for hertz in [10.0, 64.0] {
        let mut game = Game::new(skirmish()).started();
        game.0.insert_resource(Time::<Fixed>::from_hz(hertz));
        game.0.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)));
        (0..100).for_each(|_| game.0.update());
        assert_eq!(game.adjutant().runtime().now(), Tick(60), "{hertz}");
    }
}

#[test]
fn an_order_waits_for_the_pack_and_walking_keeps_a_sprites_layer() {
    let mut game = Game::new(skirmish());
    let soldier =
        game.world().spawn((Actor::new("soldier"), Transform::from_xyz(0.0, 0.0, 9.0))).id();
    game.send(GiveOrder::new(soldier, "move").to(Vec3::new(0.3, 0.4, 0.0)));
    // Until the app is finished, the pack is not even asked for.
    game.tick(10);
    let mut game = game.started();
    game.tick(10);
    assert_eq!(game.news(), ["move Started", "move Ended(Succeeded)"]);
    assert_eq!(game.place_of(soldier), Vec3::new(0.3, 0.4, 9.0));
}

#[test]
fn unknown_names_and_entities_that_are_gone_are_harmless() {
    let mut game = Game::new(skirmish()).started();
    let [soldier, nobody, fleeting] =
        ["soldier", "soldeir", "soldier"].map(|kind| game.spawn(Actor::new(kind), 0.0, 0.0));
    game.world().despawn(fleeting);
    game.send(GiveOrder::new(soldier, "mvoe"));
    game.send(GiveOrder::new(fleeting, "move").to(Vec3::X));
    game.send(GiveOrder::new(nobody, "move").to(Vec3::X));
    game.send(GiveOrder::new(soldier, "fireball").to(Vec3::NAN).with_way(Way::Append));
    game.tick(1);
    let news = game.news();
    assert_eq!((news.len(), news[0].as_str()), (2, "move Rejected(NoReceiver)"), "{news:?}");
    assert_eq!(game.adjutant().runtime().actors().count(), 2);
}

#[test]
fn a_despawned_unit_loses_its_orders_and_a_removed_one_its_entity() {
    let mut game = Game::new(skirmish()).started();
    let [despawned, retired, fallen] =
        [(); 3].map(|()| game.spawn(Actor::new("soldier"), 0.0, 0.0));
    game.send(GiveOrder::for_all([despawned, retired], "move").to(Vec3::splat(50.0)));
    game.tick(1);
    game.news();
    game.world().despawn(despawned);
    game.world().entity_mut(retired).remove::<Actor>();
    game.world().get_mut::<Attributes>(fallen).unwrap().set("health", 0.0);
    game.tick(1);
    assert_eq!(game.news(), ["move Ended(Cancelled)", "move Ended(Cancelled)", "fall Started"]);
    game.tick(160);
    assert!(game.world().get_entity(fallen).is_err() && game.world().get_entity(retired).is_ok());
    assert_eq!(game.adjutant().runtime().actors().count(), 0);
}

#[test]
fn a_game_with_its_own_abilities_says_when_they_are_ready() {
    #[derive(Component)]
    struct Silenced;

    let can_use = |inputs: Inputs, silenced: Query<&Silenced>| {
        inputs.id("ability") == Some("Yowl") && !silenced.contains(inputs.unit().unwrap())
    };
    let cast = |action: Action, mut commands: Commands| {
        assert_eq!(action.vector("target"), Some(Vec3::X));
        commands.entity(action.unit()).insert(Silenced);
        Status::Succeeded
    };
    let mut game = Game::new(AdjutantPlugin::new("tests/bevy/pack/pack.ron"));
    game.0.add_action("use_ability", cast).add_condition("can_use", can_use);
    let mut game = game.started();
    let cat = game.spawn(Actor::new("cat"), 0.0, 0.0);
    for _ in 0..2 {
        game.send(GiveOrder::new(cat, "yowl").to(Vec3::X));
        game.tick(1);
    }
    let news = game.news();
    assert_eq!(news[..2], ["yowl Started", "yowl Ended(Succeeded)"]);
    assert!(news[2].contains("Hoarse"), "{news:?}");
}

#[test]
fn a_card_says_why_a_button_is_grey() {
    let mut game = Game::new(skirmish()).started();
    let mage = game.spawn(Actor::new("mage"), 0.0, 0.0);
    game.tick(1);
    game.0.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    game.world().entity_mut(mage).insert(CommandCard::default());
    let fireball = |game: &mut Game| {
        // The game is paused.
        game.0.update();
        let buttons = game.world().get::<CommandCard>(mage).unwrap().buttons();
        buttons.iter().find(|button| button.command == "fireball").unwrap().availability.clone()
    };
    assert_eq!(fireball(&mut game), Availability::Available);
    assert_eq!(game.world().get::<Attributes>(mage).unwrap().get("mana"), Some(100.0));

    let actor = game.world().resource::<Roster>().actor(mage).unwrap();
    Adjutant::scope(game.world(), |runtime, _, host| {
        runtime.add_tag(host, actor, runtime.pack().tag("Status.Stunned").unwrap(), None);
    });
    let Availability::Unavailable(Reason::Requirements(unmet)) = fireball(&mut game) else {
        panic!("the tag should be in the way")
    };
    assert_eq!(game.adjutant().runtime().pack().tag_name(unmet.tags[0].tag), "Status.Stunned");
}

#[test]
fn an_entity_that_is_no_actor_is_no_valid_target() {
    let mut game = Game::new(skirmish()).started();
    let (soldier, scenery) =
        (game.spawn(Actor::new("soldier"), 0.0, 0.0), game.world().spawn(()).id());
    game.tick(1);
    let ask = |give: &GiveOrder| game.adjutant().availability(game.0.world(), give);
    let button = GiveOrder::new(soldier, "attack");
    assert_eq!(ask(&button), Availability::Available);
    assert!(matches!(ask(&button.at(scenery)), Availability::Unavailable(_)));
}

#[test]
fn tag_rules_see_attributes_that_were_copied_from_another_actor() {
    let mut game = Game::new(skirmish()).started();
    let [first, second] = [(); 2].map(|()| game.spawn(Actor::new("soldier"), 0.0, 0.0));
    game.world().get_mut::<Attributes>(first).unwrap().set("health", 0.0);
    game.tick(1);
    game.news();
    let copy = game.world().get::<Attributes>(first).unwrap().clone();
    game.world().entity_mut(second).insert(copy);
    game.tick(1);
    assert_eq!(game.news(), ["fall Started"]);
}

#[test]
fn a_search_gives_all_that_are_near_and_few_others_however_they_came_there() {
    let mut game = Game::new(skirmish());
    game.0.add_action("dash", |action: Action, mut bodies: Query<&mut Transform>| {
        bodies.get_mut(action.unit()).unwrap().translation *= -1.0;
        Status::Succeeded
    });
    let mut game = game.started();
    for (x, y) in (-10..10).flat_map(|x| (-10..10).map(move |y| (x as f32, y as f32))) {
        let soldier = game.spawn(Actor::new("soldier"), x * 7.3, y * 6.1);
        game.world().get_mut::<Attributes>(soldier).unwrap().set("speed", 200.0);
    }
    let check = |runtime: &Runtime, host: &dyn Host| {
        for center in runtime.actors().step_by(7).filter_map(|actor| host.position(actor)) {
            let mut found = Vec::new();
            assert!(host.find_actors(center, 9.0, &mut found) && found.len() < 100);
            let is_near = |&it: &ActorId| host.position(it).unwrap().distance(center) <= 9.0;
            found.retain(is_near);
            found.sort();
            assert_eq!(found, runtime.actors().filter(is_near).collect::<Vec<_>>());
        }
        assert!(!host.find_actors(Location::default(), f64::INFINITY, &mut Vec::new()));
    };
    let scope = Adjutant::scope(game.world(), |runtime, _, host| {
        check(runtime, host);
        let (pack, east) = (runtime.pack().clone(), Location::new(500.0, 0.0));
        let before = [0, 1].map(|actor| host.position(ActorId(actor)).unwrap());
        for actor in runtime.actors().collect::<Vec<_>>() {
            let command = pack.command(if actor.0 % 2 == 0 { "move" } else { "charge" }).unwrap();
            runtime.give(host, actor, Order::new(command, Target::Location(east)), Way::Issue);
        }
        // A charge braces for half a second before its dash.
        (0..18).for_each(|_| runtime.tick(host));
        for (actor, from) in before.into_iter().enumerate() {
            assert!(host.position(ActorId(actor as u64)).unwrap().distance(from) > 9.0, "{actor}");
        }
        let kind = pack.kind("soldier").unwrap();
        let born = host.spawn(&pack, kind, host.position(ActorId(0)).unwrap()).unwrap();
        runtime.add_actor(host, born, Some(kind));
        check(runtime, host);
    });
    assert!(scope.is_some());
}

#[test]
fn a_walk_that_ends_on_a_tick_takes_no_more() {
    for tiles in 1..=20_u8 {
        let mut game = Game::new(skirmish()).started();
        let soldier = game.spawn(Actor::new("soldier"), 0.0, 0.0);
        game.send(GiveOrder::new(soldier, "move").to(Vec3::X * f32::from(tiles)));
        // Three tiles a second, at thirty ticks.
        game.tick(usize::from(tiles) * 10 + 1);
        let events = game.take_events();
        let ended = events.iter().find(|event| event.change.is_last()).map(|event| event.tick);
        assert_eq!(ended, Some(Tick(u64::from(tiles) * 10 - 1)), "{tiles} tiles");
    }
}

#[test]
fn an_order_for_the_most_suitable_goes_to_the_nearest() {
    let mut game = Game::new(skirmish()).started();
    let [far, near] = [0.0, 5.0].map(|x| game.spawn(Actor::new("soldier"), x, 0.0));
    let order = GiveOrder::for_all([far, near], "move").to(Vec3::X * 9.0);
    game.send(order.with_whom(adjutant::Whom::MostSuitable));
    game.tick(3);
    assert_eq!(game.place_of(far).x, 0.0);
    assert!(game.place_of(near).x > 5.0);
}

#[test]
fn equal_fighters_fall_together_however_far_apart_they_start() {
    for (seed, (west, east)) in
        (0..).zip([(0.0, 1.0), (0.0, 4.0), (3.0, 10.0), (-7.0, 2.0), (60.0, 69.0)])
    {
        let mut game = Game::new(skirmish().with_seed(seed)).started();
        let fighters = [west, east].map(|x| {
            let team = game.world().spawn(Actor::group(GroupKind::Team)).id();
            let health = Attributes::default().with("health", 20.0);
            game.world()
                .spawn((
                    Actor::new("soldier").joining(team),
                    health,
                    Transform::from_xyz(x, 0.0, 0.0),
                ))
                .id()
        });
        game.send(GiveOrder::new(fighters[0], "attack").at(fighters[1]));
        game.send(GiveOrder::new(fighters[1], "attack").at(fighters[0]));
        game.tick(120);
        let left = fighters.map(|it| game.world().get::<Attributes>(it).unwrap().get("health"));
        assert_eq!(left, [Some(0.0); 2], "from {west} and {east}");
    }
}
