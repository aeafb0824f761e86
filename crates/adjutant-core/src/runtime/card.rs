//! What a game reads to draw a command card: prices, filled-in texts and production.

use super::eval::{Eval, Frame, Scratch};
use super::run::RunPart;
use super::{ActorId, AttributeIndex, CommandIndex, Host, KindIndex, Order, Runtime, Target, Text};
use crate::model::Real;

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

    fn with_parameters<T>(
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
