//! What a game reads to draw one button: its state, its price, its filled-in text and production.

use super::eval::{Eval, Frame, Scratch};
use super::program::Code;
use super::run::RunPart;
use super::{
    ActorId, AttributeIndex, Availability, CommandIndex, Host, KindIndex, Order, Reason, Runtime,
    TagIndex, Target, Text, Ticks,
};
use crate::model::{Operator, Real, TagList};

/// How a command's button looks for a selection.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct ButtonState {
    /// Whether any of the units could take the order, and if not, why.
    pub availability: Availability,
    /// Whether it is a switch that is on for all of them.
    pub is_lit: bool,
    /// Whether autocast is on for all of them, or `None` if it cannot be autocast.
    pub autocast: Option<bool>,
    /// The time until the first of them is ready again, if all are cooling down.
    pub cooldown: Option<Ticks>,
    /// What it costs the first of them.
    pub price: Vec<(AttributeIndex, f64)>,
    /// The description, with its braces filled in for the first of them.
    pub description: String,
    /// The kind of building whose footprint belongs under the pointer.
    pub places: Option<KindIndex>,
}

/// The progress of the `produce` action that a unit is running.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Production {
    /// What it makes.
    pub kind: KindIndex,
    /// How far it has come, from 0 to 1.
    pub progress: f64,
    /// Why the finished unit cannot come out yet.
    pub delay: Option<Text>,
}

impl Runtime {
    /// Returns all that a button shows, for those of `units` that have the command on their card.
    pub fn button_state(
        &self,
        host: &dyn Host,
        units: &[ActorId],
        command: CommandIndex,
    ) -> ButtonState {
        let units = self.units_with(units, command);
        let is_all_on = |state: fn(&Self, ActorId, CommandIndex) -> Option<bool>| {
            units.iter().filter_map(|&unit| state(self, unit, command)).reduce(|a, b| a && b)
        };
        let def = self.pack.commands.get(command);
        let description = def.map_or("", |it| it.description.as_str());
        let first = units.first().copied();
        ButtonState {
            availability: self.best_availability(host, &units, &Order::new(command, Target::None)),
            is_lit: is_all_on(Self::is_switched_on) == Some(true),
            autocast: is_all_on(Self::is_autocast_on),
            cooldown: units.iter().map(|&unit| self.cooldown(host, unit, command)).min().flatten(),
            price: first.map(|unit| self.price(host, unit, command)).unwrap_or_default(),
            description: first
                .map_or(description.to_owned(), |it| self.fill_in(host, it, command, description)),
            places: first.filter(|_| def.is_some_and(|it| it.places.is_some())).and_then(|unit| {
                self.with_parameters(host, unit, command, |eval, _| eval.placed_kind(command))
            }),
        }
    }

    /// Returns the units and the members of groups that have a command on their card.
    pub fn units_with(&self, selection: &[ActorId], command: CommandIndex) -> Vec<ActorId> {
        let mut units = self.expand_groups(selection);
        units.retain(|&unit| self.kind_def(unit).is_some_and(|it| it.card.contains(&command)));
        units
    }

    /// Returns the answer that says most about an order to several units.
    #[doc(hidden)]
    pub fn best_availability(
        &self,
        host: &dyn Host,
        units: &[ActorId],
        order: &Order,
    ) -> Availability {
        let rank = |answer: &Availability| match answer {
            Availability::MayRefuse { .. } => 0,
            Availability::Available => 1,
            Availability::Unavailable(Reason::Refused { .. }) => 2,
            Availability::Unavailable(_) => 3,
        };
        let answers = units.iter().map(|&unit| self.availability(host, unit, order));
        answers.min_by_key(rank).unwrap_or(Availability::Unavailable(Reason::NoReceiver))
    }

    /// Returns the time left on the timed tags that block a command, and on the cooldowns of the
    /// abilities that it needs.
    fn cooldown(&self, host: &dyn Host, unit: ActorId, command: CommandIndex) -> Option<Ticks> {
        let (rules, kind) = (&self.pack.commands.get(command)?.rules, self.kind_def(unit)?);
        let blocking = rules.tags.iter().filter(|(list, _)| *list == TagList::UnitLacks);
        let mut tags: Vec<TagIndex> = blocking.map(|&(_, tag)| tag).collect();
        let mut pending: Vec<&Code> = rules.needs.iter().map(|(need, _)| need).collect();
        while let Some(code) = pending.pop() {
            match code {
                Code::All(parts) => pending.extend(parts),
                Code::Operator(Operator::CanUse, operands) => {
                    let ability = self.with_parameters(host, unit, command, |eval, _| {
                        eval.tag(operands.first()?)
                    });
                    tags.extend(ability.and_then(|it| Some(kind.ability(it)?.cooldown?.0)));
                }
                _ => {}
            }
        }
        let held = &self.world.facts.actor(unit)?.tags;
        Some(tags.into_iter().filter_map(|tag| held.expiry(&self.pack, tag)).max()? - self.now())
    }

    /// Returns what a command would cost a unit now. An amount that needs a target is left out.
    pub fn price(
        &self,
        host: &dyn Host,
        unit: ActorId,
        command: CommandIndex,
    ) -> Vec<(AttributeIndex, f64)> {
        let cost = self.pack.commands.get(command).and_then(|it| it.cost.as_ref());
        let price = cost.map(|cost| {
            self.with_parameters(host, unit, command, |eval, _| {
                let amounts = cost.pays.iter();
                amounts
                    .filter_map(|(it, amount)| Some((*it, eval.number(amount)?.max(0.0))))
                    .collect()
            })
        });
        price.unwrap_or_default()
    }

    /// Fills in a command's description, or a translation of it. A numeric parameter or an attribute
    /// of the price stands in braces, as in "Costs {gold} gold". Other braces stay as they are.
    pub fn fill_in(
        &self,
        host: &dyn Host,
        unit: ActorId,
        command: CommandIndex,
        text: &str,
    ) -> String {
        let Some(def) = self.pack.commands.get(command).filter(|_| text.contains('{')) else {
            return text.to_owned();
        };
        let values = self.with_parameters(host, unit, command, |_, frame| frame.variables.to_vec());
        let parameters = def.rules.parameters.iter().zip(values);
        let parameters =
            parameters.filter_map(|(it, value)| Some((&*it.name, value?.as_number()?)));
        let price = self.price(host, unit, command).into_iter();
        let price = price.map(|(attribute, amount)| (self.pack.attribute_name(attribute), amount));
        parameters.chain(price).fold(text.to_owned(), |text, (name, number)| {
            text.replace(&format!("{{{name}}}"), &Real::new(number).to_string())
        })
    }

    /// Returns what a unit is producing.
    pub fn production(&self, unit: ActorId) -> Option<Production> {
        let mut found = None;
        self.units.get(&unit)?.run.as_ref()?.for_each_part(&self.pack, &mut |part| {
            if let RunPart::Production(run) = part {
                let (kind, delay) = (run.kind, run.delay.clone());
                found = Some(Production { kind, progress: run.progress(self.now()), delay });
            }
        });
        found
    }

    /// Returns where a unit sends what it produces.
    pub fn rally_point(&self, unit: ActorId) -> Target {
        let controls = self.world.facts.actor(unit).and_then(|it| it.controls.as_ref());
        controls.map_or(Target::None, |it| it.rally_point)
    }

    pub(super) fn with_parameters<T>(
        &self,
        host: &dyn Host,
        unit: ActorId,
        command: CommandIndex,
        read: impl FnOnce(&mut Eval<'_>, &Frame) -> T,
    ) -> T {
        let (mut scratch, empty) = (Scratch::default(), Frame::default());
        let mut eval =
            Eval::new(&self.pack, &self.world.facts, host, &mut scratch, Some(unit), &empty);
        let frame = eval.order_frame(&Order::new(command, Target::None));
        read(&mut eval.with_frame(&frame), &frame)
    }
}
