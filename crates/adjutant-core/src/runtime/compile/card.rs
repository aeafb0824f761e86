//! This module compiles costs, switches, autocast, smart lists and the layout of cards.

use std::collections::BTreeSet;

use super::{Compiler, Scope};
use crate::model::{
    Autocast, CardLayout, CardSlot, Cost, Expr, FlatCommand, FlatKind, Place, Policy, Problem,
    Switch, TargetType, Type, limits,
};
use crate::runtime::program::{AutocastDef, Code, CostDef, SwitchDef};
use crate::runtime::{CommandIndex, Text};

impl Compiler<'_> {
    pub(super) fn cost(&mut self, cost: &Cost, scope: Scope<'_>, place: &Place) -> Option<CostDef> {
        let Cost { from, pays, refund, paid } = cost;
        if !(0.0..=1.0).contains(&refund.get()) {
            let fix = "use a share from 0 to 1, such as 0.75";
            self.error(&place.field("refund"), format!("the refund is {refund}"), fix);
        }
        let amounts = pays.iter().filter_map(|(name, amount)| {
            let place = place.field("pays").key(name);
            if let &Expr::Number(amount) = amount {
                self.not_negative(amount, "the price", &place);
            }
            let amount = self.expr(amount, Type::Number, scope, &place);
            Some((self.attribute(name, &place)?, amount))
        });
        let amounts = amounts.collect();
        (!pays.is_empty()).then(|| CostDef {
            from: self.expr(from, Type::Actor, scope, &place.field("from")),
            pays: amounts,
            refund: refund.get().clamp(0.0, 1.0),
            paid: *paid,
        })
    }

    pub(super) fn switch(&mut self, command: &FlatCommand, place: &Place) -> Option<SwitchDef> {
        let Switch { tag, among } = &command.switches;
        let tag = tag.as_ref()?;
        if command.policy != Policy::Instant {
            self.error(place, "a switch must be an instant command", "set its policy to Instant");
        }
        if let Some(among) = among.as_ref().filter(|it| !tag.satisfies(it)) {
            let fix = "name a parent of the tag, such as Stance for Stance.HoldFire";
            self.error(&place.field("among"), format!("{tag} is not under {among}"), fix);
        }
        let among = among.as_ref().and_then(|it| self.tag(it, &place.field("among")));
        Some(SwitchDef { tag: self.tag(tag, &place.field("tag"))?, among })
    }

    pub(super) fn autocast(&mut self, command: &FlatCommand, place: &Place) -> Option<AutocastDef> {
        let Autocast { target, when, on } = Some(&command.autocast).filter(|it| it.is_set())?;
        let wanted = command.target.value_type();
        if wanted.is_some() && target.is_none() && !command.template {
            let fix = "give it a `target`, such as the nearest hurt friend";
            self.error(place, "the command needs a target, and its autocast has none", fix);
        }
        let (scope, always) = (Scope::default(), Expr::Always);
        let target = target.as_ref().zip(wanted);
        Some(AutocastDef {
            target: target.map(|(it, wanted)| self.expr(it, wanted, scope, &place.field("target"))),
            when: self.condition(when.as_ref().unwrap_or(&always), scope, &place.field("when")),
            is_on: on.unwrap_or(false),
        })
    }

    pub(super) fn placed_kind(
        &mut self,
        command: &FlatCommand,
        scope: Scope<'_>,
        place: &Place,
    ) -> Option<Code> {
        let kind = Some(&command.places).filter(|&it| *it != Expr::Nobody)?;
        if command.target != TargetType::Location && !command.template {
            let message = "a command that places a building must aim at a location";
            self.error(place, message, "set its target to Location");
        }
        Some(self.expr(kind, Type::Kind, scope, place))
    }

    /// Checks a card's layout, and returns the names of its submenus.
    pub(super) fn submenu_names(&mut self, layout: &CardLayout, place: &Place) -> Vec<Text> {
        if layout.columns != layout.valid_columns() {
            let message = format!("the card has {} columns", layout.columns);
            let fix = format!("use 1 up to the limit of {}", limits::CARD_SIDE);
            self.error(&place.field("columns"), message, fix);
        }
        let submenu_place = |at: usize| place.field("submenus").index(at);
        let mut placed = BTreeSet::new();
        for (page, slots) in layout.pages() {
            for (id, &slot) in slots.iter() {
                let place = page.map_or(place.clone(), submenu_place).field("slots").key(id);
                self.command_index(id, &place);
                self.check_slot(layout, slot, &place);
                if !placed.insert(id) {
                    self.error(&place, format!("\"{id}\" has two slots"), "remove one of them");
                }
            }
        }
        self.begin_text_group("submenus");
        let names = layout.submenus.iter().enumerate().map(|(at, submenu)| {
            self.check_slot(layout, submenu.slot, &submenu_place(at).field("slot"));
            self.text(&submenu.name)
        });
        names.collect()
    }

    fn check_slot(&mut self, layout: &CardLayout, slot: CardSlot, place: &Place) {
        if !layout.contains(slot) {
            let message = format!("the slot ({}, {}) is outside the card", slot.column, slot.row);
            let (column, row) = (layout.valid_columns() - 1, limits::CARD_SIDE - 1);
            self.error(place, message, format!("use one from (0, 0) to ({column}, {row})"));
        }
    }

    pub(super) fn smart(&mut self, kind: &FlatKind, place: &Place) -> Vec<CommandIndex> {
        let listed = kind.smart.iter().enumerate().filter_map(|(index, id)| {
            let target = self.pack.content.commands.get(id).map(|command| command.target);
            if let Some(TargetType::NoTarget | TargetType::Direction) = target {
                let message =
                    format!("\"{id}\" aims at no actor or location, so it is never chosen");
                self.report(Problem::warning(place.index(index), message, "take it off the list"));
            }
            self.command_index(id, &place.index(index))
        });
        listed.collect()
    }
}
