//! The command card

use adjutant_core::{ActorId, CardCommand};
use adjutant_nav::Navigator;
use adjutant_world::World;

use super::{
    AdjActor, AdjAvailability, AdjCommandInfo, AdjLocalized, AdjNamedAmount, AdjResult, AdjVec3,
    AdjWorld,
};
use crate::ffi::{Arena, List, Out, Text};
use crate::session::{change, read};

/// A command's button, as it looks for a selection.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjCardButton {
    /// The command.
    pub command: AdjCommandInfo,
    /// The selected units that have it on their card. Its order should go to these.
    pub units: List<AdjActor>,
    /// Its page. The top page is 0.
    pub page: u32,
    /// The column of its slot, from 0.
    pub column: u32,
    /// The row of its slot, from 0.
    pub row: u32,
    /// The key that picks it on that page. No page has a key twice.
    pub hotkey: Text,
    /// The description, with its braces filled in.
    pub description: Text,
    /// Whether it is grey, and why.
    pub availability: AdjAvailability,
    /// What it costs.
    pub price: List<AdjNamedAmount>,
    /// The seconds until it is ready again.
    pub cooldown: f64,
    /// The id of the kind of building that it places, if it does.
    pub places: Text,
    /// Whether it is a switch that is on.
    pub is_lit: bool,
    /// Whether it can be autocast.
    pub has_autocast: bool,
    /// Whether autocast is on.
    pub is_autocast_on: bool,
}

/// A button of the top page that opens another.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjSubmenu {
    /// Its name.
    pub name: AdjLocalized,
    /// The page that it opens.
    pub page: u32,
    /// The column of its slot, from 0.
    pub column: u32,
    /// The row of its slot, from 0.
    pub row: u32,
    /// The key that opens it.
    pub hotkey: Text,
    /// The id of the command whose icon it shows.
    pub icon: Text,
}

/// The buttons to show for a selection.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdjCard {
    /// The width of the grid.
    pub columns: u32,
    /// The commands of all pages, without those that are hidden.
    pub buttons: List<AdjCardButton>,
    /// The submenus.
    pub submenus: List<AdjSubmenu>,
}

/// Returns the card for a selection of units, squads and teams.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_card(
    world: AdjWorld,
    selection: List<AdjActor>,
    out: Out<'_, AdjCard>,
) -> AdjResult {
    read(world, out, |world, arena| {
        let selection = selection.map(AdjActor::get)?;
        let card = world.runtime.card(&world.host, &selection);
        let submenus = (1..).zip(&card.submenus).map(|(page, it)| AdjSubmenu {
            name: arena.localized(&it.name),
            page,
            column: it.slot.column,
            row: it.slot.row,
            hotkey: arena.text(it.hotkey.as_deref().unwrap_or_default()),
            icon: arena.text(world.pack().command_id(it.icon)),
        });
        let buttons = card.commands.iter().filter_map(|it| arena.button(world, &selection, it));
        Ok(AdjCard {
            columns: card.columns,
            buttons: arena.list(buttons),
            submenus: arena.list(submenus),
        })
    })
}

impl Arena {
    fn button(
        &self,
        world: &World,
        selection: &[ActorId],
        on_card: &CardCommand,
    ) -> Option<AdjCardButton> {
        let (pack, command) = (world.pack(), on_card.command);
        let state = world.runtime.button_state(&world.host, selection, command);
        let price = state.price.iter().map(|&(it, amount)| AdjNamedAmount {
            name: self.text(pack.attribute_name(it)),
            amount,
        });
        Some(AdjCardButton {
            command: self.command_info(pack, command)?,
            units: self.actors(world.runtime.units_with(selection, command)),
            page: on_card.submenu.map_or(0, |at| at as u32 + 1),
            column: on_card.slot.column,
            row: on_card.slot.row,
            hotkey: self.text(on_card.hotkey.as_deref().unwrap_or_default()),
            description: self.text(&state.description),
            availability: self.availability(world, &state.availability),
            price: self.list(price),
            cooldown: state.cooldown.map_or(0.0, |it| pack.seconds(it)),
            places: self.text(state.places.map_or("", |it| pack.kind_id(it))),
            is_lit: state.is_lit,
            has_autocast: state.autocast.is_some(),
            is_autocast_on: state.autocast == Some(true),
        })
    }
}

/// Fills in the braces of a translation of a command's description.
#[unsafe(no_mangle)]
pub extern "C" fn adj_fill_in(
    world: AdjWorld,
    unit: AdjActor,
    command: Text,
    text: Text,
    out: Out<'_, Text>,
) -> AdjResult {
    read(world, out, |world, arena| {
        Ok(arena.text(&world.runtime.fill_in(
            &world.host,
            unit.get()?,
            command.command(world.pack())?,
            text.get()?,
        )))
    })
}

/// Turns a command's autocast on or off, for a unit or for each member of a group.
#[unsafe(no_mangle)]
pub extern "C" fn adj_set_autocast(
    world: AdjWorld,
    unit: AdjActor,
    command: Text,
    is_on: bool,
) -> AdjResult {
    change(world, |world| {
        let (unit, command) = (unit.get()?, command.command(world.pack())?);
        world.scope(|runtime, _, _| runtime.set_autocast(unit, command, is_on));
        Ok(())
    })
}

/// Returns the target for a building whose footprint should be centered under a pointer.
#[unsafe(no_mangle)]
pub extern "C" fn adj_get_site_under(
    world: AdjWorld,
    pointer: AdjVec3,
    kind: Text,
    out: Out<'_, AdjVec3>,
) -> AdjResult {
    read(world, out, |world, _| {
        let footprint = world.pack().footprint(Some(kind.kind(world.pack())?));
        Ok(Navigator::site_under(pointer.get()?, footprint).into())
    })
}
