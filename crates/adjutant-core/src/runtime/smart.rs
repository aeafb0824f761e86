//! The smart order, which a right-click gives: each unit takes the command that suits the target.

use serde::{Deserialize, Serialize};

use super::admission::predict;
use super::eval::Scratch;
use super::facts::Facts;
use super::run::RunContext;
use super::world::{OrderRequest, World};
use super::{
    ActorId, Availability, CommandIndex, EventKind, Host, Order, OrderId, Pack, Reason,
    ReasonDetail, Runtime, Target, Way, Whom,
};
use crate::model::{Extent, TargetType};
use crate::recording::call::Call;

/// What a unit makes of one command of its `smart` list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum SmartVerdict {
    /// The command takes another type of target.
    Unsuited,
    /// The order would be rejected.
    Unavailable(Reason),
    /// The unit takes this order.
    Chosen(Order),
}

#[derive(Clone, Copy)]
struct SmartOrderChooser<'a> {
    pack: &'a Pack,
    facts: &'a Facts,
    host: &'a dyn Host,
    target: Target,
}

impl Runtime {
    /// Returns the commands of a unit's `smart` list up to the one that it would take, each with the
    /// reason why it is passed over.
    pub fn smart_verdicts(
        &self,
        host: &dyn Host,
        unit: ActorId,
        target: Target,
    ) -> Vec<(CommandIndex, SmartVerdict)> {
        SmartOrderChooser { pack: &self.pack, facts: &self.world.facts, host, target }
            .verdicts(unit)
    }

    /// Gives units, squads and teams the smart order for a target. A unit with no command that suits
    /// it goes on as it was. Those that take the same order move in one formation.
    pub fn give_smart(
        &mut self,
        host: &mut dyn Host,
        recipients: &[ActorId],
        target: Target,
        way: Way,
    ) -> Vec<(ActorId, OrderId)> {
        if self.is_recorded() {
            let call = Call::GiveSmart(recipients.to_vec(), target, way);
            return self
                .recorded(host, call, |this, host| this.give_smart(host, recipients, target, way));
        }
        self.world.note_smart_order(&self.pack, host, recipients, target);
        let chooser =
            SmartOrderChooser { pack: &self.pack, facts: &self.world.facts, host, target };
        let requests = chooser.share_out(recipients).into_iter().map(|(order, recipients)| {
            OrderRequest { recipients, order: Some((order, way, Whom::All)) }
        });
        self.dispatch_requests(host, &Vec::from_iter(requests))
    }
}

impl RunContext<'_> {
    pub fn post_smart(&mut self, recipients: &[ActorId], target: Target) {
        self.world.apply_tag_rules(self.pack, self.host);
        self.world.note_smart_order(self.pack, self.host, recipients, target);
        let chooser = SmartOrderChooser {
            pack: self.pack,
            facts: &self.world.facts,
            host: self.host,
            target,
        };
        for (order, recipients) in chooser.share_out(recipients) {
            self.world.post_order(recipients, order.issued_by(self.unit), Way::Issue, Whom::All);
        }
    }
}

impl World {
    fn note_smart_order(&mut self, pack: &Pack, host: &dyn Host, to: &[ActorId], target: Target) {
        if self.journal.is_none() || target == Target::None {
            return;
        }
        let units: Vec<ActorId> =
            to.iter().flat_map(|it| units_of(&self.facts, it)).copied().collect();
        for unit in units {
            self.note(unit, |facts| {
                let verdicts = SmartOrderChooser { pack, facts, host, target }.verdicts(unit);
                EventKind::SmartOrder { target, verdicts }
            });
        }
    }
}

/// Returns a group's members, or else the recipient itself.
fn units_of<'a>(facts: &'a Facts, recipient: &'a ActorId) -> &'a [ActorId] {
    let group = facts.actor(*recipient).and_then(|it| it.group.as_ref());
    group.map_or(std::slice::from_ref(recipient), |it| &it.members)
}

impl<'a> SmartOrderChooser<'a> {
    fn verdicts(self, unit: ActorId) -> Vec<(CommandIndex, SmartVerdict)> {
        let mut verdicts = Vec::new();
        for &command in self.list_of(unit) {
            verdicts.push((command, self.judge(unit, command, ReasonDetail::Full)));
            if let Some((_, SmartVerdict::Chosen(_))) = verdicts.last() {
                break;
            }
        }
        verdicts
    }

    fn list_of(self, unit: ActorId) -> &'a [CommandIndex] {
        self.facts.kind_of(unit).map_or(&[], |kind| &self.pack.kinds[kind].smart)
    }

    fn judge(self, unit: ActorId, command: CommandIndex, detail: ReasonDetail) -> SmartVerdict {
        let Self { pack, facts, host, target } = self;
        let aim = match (pack.commands.get(command).map(|it| it.rules.target), target) {
            (Some(TargetType::Actor), Target::Actor(_))
            | (Some(TargetType::Location), Target::Location(_)) => Some(target),
            (Some(TargetType::Location), Target::Actor(actor)) => host.position(actor).map(|at| {
                let extent = Extent { at, footprint: pack.footprint(facts.kind_of(actor)) };
                Target::Location(extent.nearest_to(host.position(unit).unwrap_or(at)))
            }),
            _ => None,
        };
        let Some(order) = aim.map(|aim| Order::new(command, aim)) else {
            return SmartVerdict::Unsuited;
        };
        match predict((pack, facts, host), unit, &order, &mut Scratch::default(), detail) {
            Availability::Unavailable(reason) => SmartVerdict::Unavailable(reason),
            _ => SmartVerdict::Chosen(order),
        }
    }

    fn choose(self, unit: ActorId) -> Option<Order> {
        self.list_of(unit).iter().find_map(|&it| match self.judge(unit, it, ReasonDetail::Brief) {
            SmartVerdict::Chosen(order) => Some(order),
            _ => None,
        })
    }

    /// Returns each order that is chosen, with those who take it.
    fn share_out(self, recipients: &[ActorId]) -> Vec<(Order, Vec<ActorId>)> {
        let mut shares: Vec<(Order, Vec<ActorId>)> = Vec::new();
        for &recipient in recipients {
            let units = units_of(self.facts, &recipient);
            let chosen = units.iter().filter_map(|&unit| Some((unit, self.choose(unit)?)));
            let mut chosen: Vec<(ActorId, Order)> = chosen.collect();
            // A group that is of one mind gets the order as a group, so that its leader answers.
            let is_same = |(_, order): &(ActorId, Order)| order.command == chosen[0].1.command;
            if !units.is_empty() && chosen.len() == units.len() && chosen.iter().all(is_same) {
                chosen.truncate(1);
                chosen[0].0 = recipient;
            }
            for (actor, order) in chosen {
                match shares
                    .iter_mut()
                    .find(|(held, _)| (held.command, held.target) == (order.command, order.target))
                {
                    Some((_, actors)) => actors.push(actor),
                    None => shares.push((order, vec![actor])),
                }
            }
        }
        shares
    }
}
