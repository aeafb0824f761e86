//! A unit's buttons.

use adjutant_core::{Availability, Order, Target, TargetType, Text};
use bevy_ecs::prelude::*;

use super::{Adjutant, Roster};

/// Put it on a unit whose buttons are shown, such as the selected one, and the plugin fills it
/// before each `Update`. It is marked as changed only when a button has.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct CommandCard(Vec<CardButton>);

impl CommandCard {
    /// The buttons, in the order of the unit's kind.
    pub fn buttons(&self) -> &[CardButton] {
        &self.0
    }
}

/// One command on a [`CommandCard`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CardButton {
    /// The command's id, for an order and for its icon.
    pub command: String,
    /// The button's name.
    pub name: Text,
    /// Its tooltip.
    pub description: Text,
    /// The key that picks it, such as `A` or `F1`.
    pub hotkey: Option<String>,
    /// What the player must pick.
    pub target: TargetType,
    /// Whether it is grey, and why.
    pub availability: Availability,
}

pub(super) fn fill_cards(world: &mut World, cards: &mut QueryState<Entity, With<CommandCard>>) {
    for entity in cards.iter(world).collect::<Vec<_>>() {
        let filled = CommandCard(buttons_of(world, entity).unwrap_or_default());
        if let Some(mut card) = world.get_mut::<CommandCard>(entity) {
            card.set_if_neq(filled);
        }
    }
}

fn buttons_of(world: &World, entity: Entity) -> Option<Vec<CardButton>> {
    let adjutant = world.get_resource::<Adjutant>()?;
    let unit = world.resource::<Roster>().actor(entity)?;
    let (runtime, host) = (adjutant.runtime(), adjutant.host(world));
    let buttons = runtime.pack().card(runtime.kind_of(unit)?).iter().filter_map(|&command| {
        let info = runtime.pack().command_info(command)?;
        Some(CardButton {
            command: info.id.to_owned(),
            name: info.name.clone(),
            description: info.description.clone(),
            hotkey: info.hotkey.map(str::to_owned),
            target: info.target,
            availability: runtime.availability(&host, unit, &Order::new(command, Target::None)),
        })
    });
    Some(buttons.collect())
}
