//! Rules for command cards: no two buttons of a page share a hotkey or a slot.

use std::collections::{BTreeSet, HashMap};

use adjutant_core::model::{
    AssetKind, CardPage, CardSlot, CommandId, Content, FlatKind, is_hotkey,
};

use super::{Checker, place_of};

/// A button of a card.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CardEntry {
    Command(CommandId),
    Submenu(usize),
}

/// Two buttons of one page that get in each other's way.
#[derive(Clone, Debug, PartialEq)]
pub struct CardClash {
    pub entries: [CardEntry; 2],
    /// The key that both have. With `None`, it is their slot.
    pub hotkey: Option<String>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Claim {
    Hotkey(String),
    Slot(CardSlot),
}

/// Two commands that can both be hidden may take turns, as Burrow and Unburrow do.
pub fn card_clashes(content: &Content, kind: &FlatKind) -> Vec<CardClash> {
    let commands: Vec<_> = if kind.has_every_command() {
        content.commands.iter().filter(|(_, it)| !it.template).collect()
    } else {
        kind.commands.iter().filter_map(|id| content.commands.get_key_value(id)).collect()
    };
    let mut owners: HashMap<(CardPage, Claim), (CardEntry, bool)> = HashMap::new();
    let mut clashes = Vec::new();
    let mut claim = |entry: CardEntry, page: CardPage, claim: Claim, hides: bool| {
        let hotkey = if let Claim::Hotkey(key) = &claim { Some(key.clone()) } else { None };
        let (owner, owner_hides) = owners.entry((page, claim)).or_insert((entry.clone(), hides));
        if *owner != entry && !(hides && *owner_hides) {
            clashes.push(CardClash { entries: [owner.clone(), entry], hotkey });
        }
    };
    let key = |hotkey: &Option<String>| hotkey.as_ref().map(|it| Claim::Hotkey(it.to_uppercase()));
    for (id, command) in commands {
        let slot = kind.card.pages().find_map(|(_, slots)| slots.get(&**id).copied());
        for wanted in key(&command.hotkey).into_iter().chain(slot.map(Claim::Slot)) {
            claim(
                CardEntry::Command(id.clone()),
                kind.card.page_of(id),
                wanted,
                command.can_hide(),
            );
        }
    }
    for (at, submenu) in kind.card.submenus.iter().enumerate() {
        for wanted in key(&submenu.hotkey).into_iter().chain([Claim::Slot(submenu.slot)]) {
            claim(CardEntry::Submenu(at), None, wanted, false);
        }
    }
    clashes
}

pub fn hotkeys_are_keys(cx: &mut Checker<'_>) {
    let content = cx.content;
    let is_wrong = |key: &&String| !is_hotkey(key);
    let of_commands = content.commands.iter().filter_map(|(id, command)| {
        Some((command.hotkey.as_ref().filter(is_wrong)?, place_of(AssetKind::Command, id)))
    });
    let of_submenus = content.kinds.iter().flat_map(|(id, kind)| {
        kind.card.submenus.iter().enumerate().filter_map(move |(at, submenu)| {
            let key = submenu.hotkey.as_ref().filter(is_wrong)?;
            Some((
                key,
                place_of(AssetKind::ActorKind, id).field("card").field("submenus").index(at),
            ))
        })
    });
    for (key, place) in of_commands.chain(of_submenus) {
        let message = format!("\"{key}\" is not a key that the sandbox supports");
        cx.warn(place.field("hotkey"), message, "use a letter, a digit, or F1 to F12");
    }
}

pub fn buttons_do_not_clash(cx: &mut Checker<'_>) {
    let mut warned = BTreeSet::new();
    for (id, kind) in cx.content.kinds.iter().filter(|(_, it)| it.default_command.is_some()) {
        let mut names = BTreeSet::new();
        for (at, submenu) in
            kind.card.submenus.iter().enumerate().filter(|(_, it)| !names.insert(&it.name))
        {
            let place =
                place_of(AssetKind::ActorKind, id).field("card").field("submenus").index(at);
            let message =
                format!("two submenus are named \"{}\", so they show as one", submenu.name);
            cx.warn(place.field("name"), message, "rename one of them");
        }
        for CardClash { entries, hotkey } in card_clashes(cx.content, kind) {
            let [first, second] = entries.each_ref().map(|entry| match entry {
                CardEntry::Command(id) => id.to_string(),
                CardEntry::Submenu(at) => kind.card.submenus[*at].name.clone(),
            });
            let card = place_of(AssetKind::ActorKind, id).field("card");
            let Some(key) = hotkey else {
                let message = format!("\"{first}\" and \"{second}\" have the same slot");
                cx.warn(card, message, "move one of them");
                continue;
            };
            let place = match &entries[1] {
                CardEntry::Command(id) if !warned.insert(id.clone()) => continue,
                CardEntry::Command(id) => place_of(AssetKind::Command, id),
                CardEntry::Submenu(at) => card.field("submenus").index(*at),
            };
            let message = format!("\"{first}\" has the hotkey {key} too");
            cx.warn(place.field("hotkey"), message, "give one of them another key");
        }
    }
}
