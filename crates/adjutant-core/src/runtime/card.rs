//! The command card of a selection: which buttons it shows, where, and with which hotkeys.

use rustc_hash::FxHashSet;

use super::{ActorId, CommandIndex, Host, KindIndex, OrderedMap, Runtime, Text};
use crate::model::{CardPage, CardSlot, is_default};

/// The buttons to show for a selection. No page has a slot or a hotkey twice.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Card {
    /// The width of the grid.
    pub columns: u32,
    /// The commands of all pages that are not hidden, in the order in which the kinds list them.
    pub commands: Vec<CardCommand>,
    /// The buttons of the top page that open further pages. None of those is empty.
    pub submenus: Vec<CardSubmenu>,
    /// Whether a designer has laid it out, so that the slots matter more than the order.
    pub is_laid_out: bool,
}

/// A command's place on a [`Card`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct CardCommand {
    /// The command. [`Runtime::button_state`] tells how its button looks.
    pub command: CommandIndex,
    /// The position of its page in [`Card::submenus`], or `None` for the top page.
    pub submenu: Option<usize>,
    /// Its place on that page.
    pub slot: CardSlot,
    /// The key that picks it on that page, in upper case.
    pub hotkey: Option<String>,
}

/// A button of a [`Card`] that opens a page.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct CardSubmenu {
    /// Its name. Submenus of one name are merged for a mixed selection.
    pub name: Text,
    /// The first command on its page, whose icon it shows.
    pub icon: CommandIndex,
    /// Its place on the top page.
    pub slot: CardSlot,
    /// The key that opens it, in upper case.
    pub hotkey: Option<String>,
}

impl Runtime {
    /// Returns the card for a selection of units, squads and teams. Where kinds disagree about a
    /// slot or a hotkey, the first one has its way.
    pub fn card(&self, host: &dyn Host, selection: &[ActorId]) -> Card {
        let mut by_kind: OrderedMap<KindIndex, Vec<ActorId>> = OrderedMap::default();
        for unit in self.expand_groups(selection).into_iter().filter(|&it| self.is_unit(it)) {
            if let Some(kind) = self.kind_of(unit) {
                by_kind.entry(kind).or_default().push(unit);
            }
        }
        let (mut card, mut listed) = (Card::default(), FxHashSet::default());
        for (&kind, units) in &by_kind {
            let (pack, kind) = (&self.pack, &self.pack.kinds[kind]);
            card.columns = card.columns.max(kind.layout.valid_columns());
            card.is_laid_out |= !is_default(&kind.layout);
            let places = kind.layout.arrange(kind.card.iter().map(|&it| pack.command_id(it)));
            for (&command, (page, slot)) in kind.card.iter().zip(places) {
                let is_shown = units.iter().any(|&unit| self.is_shown(host, unit, command));
                if !is_shown || !listed.insert(command) {
                    continue;
                }
                let submenu = page.map(|page| {
                    let (name, written) = (&kind.submenu_names[page], &kind.layout.submenus[page]);
                    card.submenus.iter().position(|it| it.name == *name).unwrap_or_else(|| {
                        let (name, slot, hotkey) =
                            (name.clone(), written.slot, written.hotkey.clone());
                        card.submenus.push(CardSubmenu { name, icon: command, slot, hotkey });
                        card.submenus.len() - 1
                    })
                });
                let hotkey = pack.commands[command].hotkey.clone();
                card.commands.push(CardCommand { command, submenu, slot, hotkey });
            }
        }
        card.resolve_clashes();
        card
    }

    /// A need that depends on the target hides nothing, since a button has no target yet.
    fn is_shown(&self, host: &dyn Host, unit: ActorId, command: CommandIndex) -> bool {
        let def = &self.pack.commands[command];
        def.hiding_needs.iter().map(|&at| &def.rules.needs[at].0).all(|need| {
            need.reads_target(&def.rules.parameters)
                || self.with_parameters(host, unit, command, |eval, _| eval.holds(need))
        })
    }
}

impl Card {
    /// Leaves each slot and each hotkey of a page to the first button that wants it.
    fn resolve_clashes(&mut self) {
        let commands =
            self.commands.iter_mut().map(|it| (it.submenu, &mut it.slot, &mut it.hotkey));
        let submenus = self.submenus.iter_mut().map(|it| (None, &mut it.slot, &mut it.hotkey));
        let mut keys: FxHashSet<(CardPage, String)> = FxHashSet::default();
        let mut taken: FxHashSet<(CardPage, CardSlot)> = FxHashSet::default();
        let mut displaced = Vec::new();
        for (page, slot, hotkey) in commands.chain(submenus) {
            let wanted = hotkey.take().map(|key| key.to_uppercase());
            *hotkey = wanted.filter(|key| keys.insert((page, key.clone())));
            if slot.column >= self.columns || !taken.insert((page, *slot)) {
                displaced.push((page, slot));
            }
        }
        displaced.sort_by_key(|&(page, _)| page);
        for buttons in displaced.chunk_by_mut(|a, b| a.0 == b.0) {
            let page = buttons[0].0;
            let free = CardSlot::all(self.columns).filter(|&it| !taken.contains(&(page, it)));
            for ((_, slot), free) in buttons.iter_mut().zip(free) {
                **slot = free;
            }
        }
    }
}
