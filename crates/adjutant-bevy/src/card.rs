//! The buttons of a unit or of a selection.

use std::time::Duration;

use adjutant_core::{
    ActorId, Availability, CardCommand, CardSlot, Footprint, Host, OrderId, Runtime, Target,
    TargetType, Text,
};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;

use super::{Adjutant, Ground, Roster};

/// Put it on a unit whose buttons are shown, such as the selected one, and the plugin fills it
/// before each `Update`. It is marked as changed only when something on it has.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct CommandCard {
    selection: Option<Vec<Entity>>,
    columns: u32,
    buttons: Vec<CardButton>,
    submenus: Vec<SubmenuButton>,
    orders: Vec<CardOrder>,
    rally_point: Option<Vec3>,
}

impl CommandCard {
    /// A card for several units, squads or teams. It can be on any entity, such as that of the UI.
    pub fn for_selection(selection: impl IntoIterator<Item = Entity>) -> Self {
        Self { selection: Some(selection.into_iter().collect()), ..Self::default() }
    }

    /// The commands of all pages that are not hidden, in the order of the unit's kind.
    pub fn buttons(&self) -> &[CardButton] {
        &self.buttons
    }

    /// The buttons of the top page that open further pages.
    pub fn submenus(&self) -> &[SubmenuButton] {
        &self.submenus
    }

    /// The width of the grid.
    pub fn columns(&self) -> u32 {
        self.columns
    }

    /// The first unit's current order and its queue, as a building shows them.
    pub fn orders(&self) -> &[CardOrder] {
        &self.orders
    }

    /// Where the first unit sends what it produces.
    pub fn rally_point(&self) -> Option<Vec3> {
        self.rally_point
    }
}

/// One command on a [`CommandCard`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CardButton {
    /// The command's id, for an order and for its icon.
    pub command: String,
    /// The selected units that have it on their card. Its order should go to these.
    pub units: Vec<Entity>,
    /// The button's name.
    pub name: Text,
    /// Its tooltip, as the designer wrote it.
    pub description: Text,
    /// The same, with the numbers in its braces filled in.
    pub filled_description: String,
    /// The key that picks it on its page, such as `A` or `F1`.
    pub hotkey: Option<String>,
    /// What the player must pick.
    pub target: TargetType,
    /// Whether it is grey, and why.
    pub availability: Availability,
    /// The position of its page in [`CommandCard::submenus`], or `None` for the top page.
    pub submenu: Option<usize>,
    /// Its place on that page.
    pub slot: CardSlot,
    /// Whether it is a switch that is on.
    pub is_lit: bool,
    /// Whether autocast is on, or `None` if it cannot be autocast.
    pub autocast: Option<bool>,
    /// The time until it is ready again.
    pub cooldown: Option<Duration>,
    /// Each attribute that it costs, by name, with the amount.
    pub price: Vec<(String, f64)>,
    /// The id and the footprint of the building that it places.
    pub places: Option<(String, Footprint)>,
}

/// A button of a [`CommandCard`] that opens a page.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SubmenuButton {
    /// The button's name.
    pub name: Text,
    /// The id of the command whose icon it shows.
    pub icon: String,
    /// Its place on the top page.
    pub slot: CardSlot,
    /// The key that opens it.
    pub hotkey: Option<String>,
}

/// An order that the unit of a [`CommandCard`] holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CardOrder {
    /// Its id, for [`CancelOrder`](super::CancelOrder).
    pub order: OrderId,
    /// The id of its command.
    pub command: String,
    /// How far the unit that it produces has come, from 0 to 1.
    pub progress: Option<f64>,
    /// Why that unit cannot come out yet.
    pub delay: Option<Text>,
}

pub(super) fn fill_cards(world: &mut World, cards: &mut QueryState<(Entity, &CommandCard)>) {
    let fill = |(entity, card): (Entity, &CommandCard)| {
        let filled = card_of(world, card.selection.as_deref().unwrap_or(&[entity]));
        (entity, CommandCard { selection: card.selection.clone(), ..filled.unwrap_or_default() })
    };
    for (entity, filled) in cards.iter(world).map(fill).collect::<Vec<_>>() {
        if let Some(mut card) = world.get_mut::<CommandCard>(entity) {
            card.set_if_neq(filled);
        }
    }
}

fn card_of(world: &World, selection: &[Entity]) -> Option<CommandCard> {
    let (adjutant, roster) = (world.get_resource::<Adjutant>()?, world.resource::<Roster>());
    let units: Vec<ActorId> = selection.iter().filter_map(|&entity| roster.actor(entity)).collect();
    let (runtime, host, first) = (adjutant.runtime(), adjutant.host(world), *units.first()?);
    let (pack, card) = (runtime.pack(), runtime.card(&host, &units));
    let submenus = card.submenus.into_iter().map(|it| SubmenuButton {
        name: it.name,
        icon: pack.command_id(it.icon).to_owned(),
        slot: it.slot,
        hotkey: it.hotkey,
    });
    let mut production = runtime.production(first);
    let orders = runtime.current_order(first).into_iter().chain(runtime.queue(first)).map(|held| {
        let (progress, delay) = production.take().map(|it| (it.progress, it.delay)).unzip();
        let command = pack.command_id(held.order.command).to_owned();
        CardOrder { order: held.id, command, progress, delay: delay.flatten() }
    });
    let rally_point = match runtime.rally_point(first) {
        Target::Location(at) => Some(at),
        target => target.actor().and_then(|actor| host.position(actor)),
    };
    Some(CommandCard {
        selection: None,
        columns: card.columns,
        buttons: card
            .commands
            .into_iter()
            .filter_map(|it| button_of(runtime, &host, roster, &units, it))
            .collect(),
        submenus: submenus.collect(),
        orders: orders.collect(),
        rally_point: rally_point.map(|at| world.resource::<Ground>().translation(at)),
    })
}

fn button_of(
    runtime: &Runtime,
    host: &dyn Host,
    roster: &Roster,
    units: &[ActorId],
    on_card: CardCommand,
) -> Option<CardButton> {
    let (pack, state) = (runtime.pack(), runtime.button_state(host, units, on_card.command));
    let info = pack.command_info(on_card.command)?;
    let price =
        state.price.into_iter().map(|(it, amount)| (pack.attribute_name(it).to_owned(), amount));
    Some(CardButton {
        command: info.id.to_owned(),
        units: runtime
            .units_with(units, on_card.command)
            .into_iter()
            .filter_map(|it| roster.entity(it))
            .collect(),
        name: info.name.clone(),
        description: info.description.clone(),
        filled_description: state.description,
        hotkey: on_card.hotkey,
        target: info.target,
        availability: state.availability,
        submenu: on_card.submenu,
        slot: on_card.slot,
        is_lit: state.is_lit,
        autocast: state.autocast,
        cooldown: state
            .cooldown
            .map(|it| Duration::try_from_secs_f64(pack.seconds(it)).unwrap_or(Duration::MAX)),
        price: price.collect(),
        places: state
            .places
            .map(|kind| (pack.kind_id(kind).to_owned(), pack.footprint(Some(kind)))),
    })
}
