//! Where a kind's buttons are on its command card.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Table, is_default, limits, whole};

/// A place in the grid of a command card, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "SlotPair", into = "SlotPair")]
pub struct CardSlot {
    /// The number of slots to its left.
    pub column: u32,
    /// The number of slots above it.
    pub row: u32,
}

#[derive(Serialize, Deserialize)]
struct SlotPair(#[serde(deserialize_with = "whole")] u32, #[serde(deserialize_with = "whole")] u32);

impl From<SlotPair> for CardSlot {
    fn from(SlotPair(column, row): SlotPair) -> Self {
        Self { column, row }
    }
}

impl From<CardSlot> for SlotPair {
    fn from(CardSlot { column, row }: CardSlot) -> Self {
        Self(column, row)
    }
}

impl CardSlot {
    /// Returns every slot of a grid, row by row.
    #[doc(hidden)]
    pub fn all(columns: u32) -> impl Iterator<Item = Self> {
        (0..).flat_map(move |row| (0..columns).map(move |column| Self { column, row }))
    }
}

/// The grid of a command card. A command that it does not place takes the first free slot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Card")]
pub struct CardLayout {
    #[serde(deserialize_with = "whole")]
    pub columns: u32,
    /// The slots of the top page, by the id of the command.
    #[serde(skip_serializing_if = "is_default")]
    pub slots: Table<CardSlot>,
    #[serde(skip_serializing_if = "is_default")]
    pub submenus: Vec<Submenu>,
}

impl Default for CardLayout {
    fn default() -> Self {
        Self { columns: 5, slots: Table::default(), submenus: Vec::new() }
    }
}

/// A button that opens a page of further commands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Submenu {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hotkey: Option<String>,
    /// The place of its own button, on the top page.
    pub slot: CardSlot,
    #[serde(default, skip_serializing_if = "is_default")]
    pub slots: Table<CardSlot>,
}

/// A submenu by its position among the card's, or `None` for the top page.
pub type CardPage = Option<usize>;

impl CardLayout {
    /// Returns the number of columns, within the limits.
    pub fn valid_columns(&self) -> u32 {
        self.columns.clamp(1, limits::CARD_SIDE)
    }

    pub fn contains(&self, slot: CardSlot) -> bool {
        slot.column < self.valid_columns() && slot.row < limits::CARD_SIDE
    }

    pub fn pages(&self) -> impl Iterator<Item = (CardPage, &Table<CardSlot>)> {
        let submenus = self.submenus.iter().enumerate().map(|(at, it)| (Some(at), &it.slots));
        [(None, &self.slots)].into_iter().chain(submenus)
    }

    pub fn pages_mut(&mut self) -> impl Iterator<Item = &mut Table<CardSlot>> {
        [&mut self.slots].into_iter().chain(self.submenus.iter_mut().map(|it| &mut it.slots))
    }

    pub fn page_of(&self, command: &str) -> CardPage {
        self.submenus.iter().position(|it| it.slots.contains_key(command))
    }

    /// Moves a command to the first free slot of a submenu, or leaves it unplaced on the top page.
    pub fn move_to_page(&mut self, command: &str, page: CardPage) {
        self.pages_mut().for_each(|slots| _ = slots.shift_remove(command));
        let mut all = CardSlot::all(self.valid_columns());
        if let Some(Submenu { slots, .. }) = page.and_then(|at| self.submenus.get_mut(at)) {
            let free = all.find(|slot| slots.values().all(|it| it != slot));
            slots.insert(command.to_owned(), free.unwrap_or_default());
        }
    }

    /// Returns the page and the slot of each of a kind's commands.
    pub fn arrange<'a>(
        &self,
        commands: impl Iterator<Item = &'a str>,
    ) -> Vec<(CardPage, CardSlot)> {
        let find = |id: &str| self.pages().find_map(|(page, slots)| Some((page, *slots.get(id)?)));
        let placed: Vec<_> = commands.map(|id| find(id).filter(|it| self.contains(it.1))).collect();
        let on_top = placed.iter().flatten().filter(|(page, _)| page.is_none()).map(|it| it.1);
        let taken: FxHashSet<CardSlot> =
            on_top.chain(self.submenus.iter().map(|it| it.slot)).collect();
        let mut free = CardSlot::all(self.valid_columns()).filter(|it| !taken.contains(it));
        let or_free =
            |place: Option<_>| place.unwrap_or_else(|| (None, free.next().unwrap_or_default()));
        placed.into_iter().map(or_free).collect()
    }
}
