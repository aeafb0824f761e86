//! A building's card, and the messages that its buttons send.

use adjutant::bevy::{
    Actor, AdjutantPlugin, Attributes, CancelOrder, CommandCard, GiveOrder, SetAutocast,
};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;

use crate::support::Game;

fn den() -> (Game, Entity) {
    let mut game = Game::new(AdjutantPlugin::new("tests/bevy/pack/pack.ron")).started();
    let den = game.spawn(Actor::new("den"), 0.0, 0.0);
    game.world().entity_mut(den).insert(CommandCard::default());
    game.tick(1);
    (game, den)
}

fn card(game: &mut Game, entity: Entity) -> CommandCard {
    game.world().get::<CommandCard>(entity).unwrap().clone()
}

#[test]
fn a_card_has_slots_submenus_prices_and_states() {
    let (mut game, den) = den();
    let cat = game.spawn(Actor::new("cat"), 3.0, 0.0);
    let panel = game.world().spawn(CommandCard::for_selection([den, cat])).id();
    game.send(GiveOrder::new(den, "hush"));
    game.tick(1);
    let card = card(&mut game, panel);
    let [breed, hush, dig, prowl] = card.buttons() else { panic!("{card:?}") };
    assert_eq!((&*breed.filled_description, breed.autocast), ("Costs 2 mice.", Some(false)));
    assert_eq!((&breed.units[..], &prowl.units[..]), (&[den][..], &[cat][..]));
    assert_eq!(breed.price, [("mice".to_owned(), 2.0)]);
    assert_eq!((hush.is_lit, hush.slot.column, prowl.slot.column), (true, 2, 1));
    assert_eq!((dig.submenu, card.submenus()[0].name.as_str()), (Some(0), "Build"));
    assert_eq!(dig.places.as_ref().map(|(kind, _)| kind.as_str()), Some("den"));
}

#[test]
fn a_queue_shows_progress_and_a_cancel_gives_the_price_back() {
    let (mut game, den) = den();
    (0..3).for_each(|_| game.send(GiveOrder::new(den, "breed")));
    game.tick(5);
    let orders = card(&mut game, den).orders().to_vec();
    assert_eq!(Vec::from_iter(orders.iter().map(|it| it.progress)), [Some(0.5), None]);
    game.send(CancelOrder::new(den, orders[1].order));
    game.tick(1);
    assert_eq!(game.world().get::<Attributes>(den).unwrap().get("mice"), Some(3.0));
    assert_eq!(card(&mut game, den).orders().len(), 1);
}

#[test]
fn a_right_click_rallies_and_autocast_is_switched_on() {
    let (mut game, den) = den();
    let click = GiveOrder::smart([den]).to(Vec3::new(4.0, 2.0, 0.0));
    assert_eq!(game.adjutant().command_for(game.0.world(), &click), Some("rally"));
    game.send(click);
    game.send(SetAutocast::new(den, "breed", true));
    game.tick(2);
    let card = card(&mut game, den);
    assert_eq!(card.rally_point(), Some(Vec3::new(4.0, 2.0, 0.0)));
    assert_eq!(card.orders()[0].command, "breed");
}
