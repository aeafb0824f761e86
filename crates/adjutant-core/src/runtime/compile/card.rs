//! This module compiles costs, switches, autocast and smart lists.

use super::{Compiler, Scope};
use crate::model::{
    ActorKind, Autocast, Cost, Expr, FlatCommand, Place, Policy, Problem, Switch, TargetType, Type,
};
use crate::runtime::CommandIndex;
use crate::runtime::program::{AutocastDef, CostDef, SwitchDef};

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
        let wanted = match command.target {
            TargetType::Actor => Some(Type::Actor),
            TargetType::Location => Some(Type::Location),
            TargetType::Direction => Some(Type::Direction),
            TargetType::NoTarget => None,
        };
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

    pub(super) fn smart(&mut self, kind: &ActorKind, place: &Place) -> Vec<CommandIndex> {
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
