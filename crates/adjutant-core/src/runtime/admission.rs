//! The two checks that an order must pass. The same code also explains a disabled button.

use super::decision::{CommandField, Decision, DecisionResult, Failure, Site};
use super::eval::{Eval, Frame, Scratch};
use super::facts::Facts;
use super::payment::Payment;
use super::probe::Probe;
use super::program::{Code, CommandRules};
use super::tags::{Grant, GrantSource};
use super::unit::Unit;
use super::{
    ActorId, Host, Obedience, OffendingTag, Order, Pack, Question, Reason, Runtime, TagIndex,
    Target, Text, Unmet,
};
use crate::model::{TagList, TargetType, WhenBlocked, WhenPaid};

/// Whether an order could be given now.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum Availability {
    /// It would be admitted and obeyed.
    Available,
    /// It would be admitted, and a random draw decides whether it is obeyed.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    MayRefuse {
        /// The probability of a refusal, between 0 and 1.
        chance: f64,
        /// The text of the first refusal that could apply.
        says: Text,
    },
    /// It would be rejected.
    Unavailable(Reason),
}

/// Whether a rejection lists the requirements that are unmet, which allocates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReasonDetail {
    Full,
    Brief,
}

impl Runtime {
    /// Returns whether `unit` would take `order`, or why not. It changes nothing, not even the RNG.
    ///
    /// To ask about a button, pass [`Target::None`] even if the command needs a target. Checks that
    /// depend on the target are then skipped.
    pub fn availability(&self, host: &dyn Host, unit: ActorId, order: &Order) -> Availability {
        self.compute_availability(host, unit, order, &mut Scratch::default(), ReasonDetail::Full)
    }

    /// Returns why `unit` would reject `order`, if it would.
    pub(crate) fn rejection(
        &self,
        host: &dyn Host,
        unit: ActorId,
        order: &Order,
        detail: ReasonDetail,
    ) -> Option<Reason> {
        match self.compute_availability(host, unit, order, &mut Scratch::default(), detail) {
            Availability::Unavailable(reason) => Some(reason),
            _ => None,
        }
    }

    /// Returns whether the order would pass admission, the first of the two checks.
    pub(super) fn would_admit(&self, host: &dyn Host, unit: ActorId, order: &Order) -> bool {
        let mut scratch = Scratch::default();
        let frame = Frame::default();
        let (pack, facts) = (&self.pack, &self.world.facts);
        let mut eval = Eval::new(pack, facts, host, &mut scratch, Some(unit), &frame);
        pack.commands.get(order.command).is_some()
            && OrderCheck::new(&mut eval, unit, order).is_admitted()
    }

    #[doc(hidden)]
    pub fn explain_availability(
        &self,
        host: &dyn Host,
        unit: ActorId,
        order: &Order,
    ) -> (Availability, Vec<Decision>) {
        let mut scratch = Scratch::default();
        scratch.probe = Probe::watching(&[unit]);
        scratch.probe.set_actor(unit);
        let availability =
            self.compute_availability(host, unit, order, &mut scratch, ReasonDetail::Full);
        (availability, scratch.probe.take_decisions())
    }

    /// Calls `question` with `tag` toggled on `unit`, then restores the tags. No tag rule runs.
    #[doc(hidden)]
    pub fn with_tag_toggled<T>(
        &mut self,
        unit: ActorId,
        tag: TagIndex,
        question: impl FnOnce(&Self) -> T,
    ) -> T {
        let pack = &self.pack;
        let Some(actor) = self.world.facts.actor_mut(unit) else { return question(self) };
        let real = actor.tags.clone();
        if !actor.tags.revoke(pack, |grant| pack.tags[grant.tag].lineage.contains(&tag)) {
            actor.tags.grant(pack, Grant { tag, source: GrantSource::Plain });
        }
        let answer = question(self);
        self.world.facts.actors[&unit].tags = real;
        answer
    }

    fn compute_availability(
        &self,
        host: &dyn Host,
        unit: ActorId,
        order: &Order,
        scratch: &mut Scratch,
        detail: ReasonDetail,
    ) -> Availability {
        let queues = self.pack.commands.get(order.command).is_some_and(|it| it.always_queues);
        let is_full = |it: &Unit| it.is_full(self.kind_def(unit));
        if queues && self.units.get(&unit).is_some_and(|it| is_full(it)) {
            return Availability::Unavailable(Reason::QueueFull);
        }
        predict((&self.pack, &self.world.facts, host), unit, order, scratch, detail)
    }
}

/// Makes both checks without random numbers, and changes nothing.
pub fn predict(
    (pack, facts, host): (&Pack, &Facts, &dyn Host),
    unit: ActorId,
    order: &Order,
    scratch: &mut Scratch,
    detail: ReasonDetail,
) -> Availability {
    let Some(command) = pack.commands.get(order.command) else {
        return Availability::Unavailable(Reason::Removed);
    };
    let lacks_target = order.target == Target::None && command.rules.target != TargetType::NoTarget;
    let order = Order { target: order.target.coerce_to(command.rules.target), ..order.clone() };
    let frame = Frame::default();
    let mut eval = Eval::new(pack, facts, host, scratch, Some(unit), &frame);
    let mut check = OrderCheck::new(&mut eval, unit, &order);
    check.skips_target = lacks_target;
    check.detail = detail;
    check.predict().unwrap_or_else(Availability::Unavailable)
}

pub struct OrderCheck<'e, 'a> {
    eval: &'e mut Eval<'a>,
    unit: ActorId,
    order: &'e Order,
    rules: &'a CommandRules,
    /// The command's parameters. They are evaluated when a condition first needs them.
    frame: Option<Frame>,
    skips_target: bool,
    skips_blocking_tags: bool,
    detail: ReasonDetail,
}

impl<'e, 'a> OrderCheck<'e, 'a> {
    /// The order's command must belong to the evaluator's pack.
    pub fn new(eval: &'e mut Eval<'a>, unit: ActorId, order: &'e Order) -> Self {
        let rules = &eval.pack.commands[order.command].rules;
        let (skips_target, skips_blocking_tags, detail) = (false, false, ReasonDetail::Full);
        Self { eval, unit, order, rules, frame: None, skips_target, skips_blocking_tags, detail }
    }

    /// Checks that the unit can run the command, and then that the requirements hold.
    pub fn admit(&mut self) -> Result<(), Reason> {
        let (pack, rules) = (self.eval.pack, self.rules);
        let actor = self.eval.facts.actor(self.unit).ok_or(Reason::Removed)?;
        pack.commands.get(self.order.command).ok_or(Reason::Removed)?;
        let failure = match actor.kind.map(|kind| &pack.kinds[kind]) {
            _ if rules.is_template => Some(Failure::Template),
            Some(kind) if kind.default_command.is_some() => {
                let tree = rules.tree.map(|(tree, _)| tree);
                tree.filter(|tree| !kind.receivers.contains(tree)).map(Failure::NoReceiver)
            }
            _ => Some(Failure::TakesNoOrders),
        };
        if let Some(failure) = failure {
            let site = Site::Command(self.order.command, CommandField::Runs);
            self.eval.record(None, || (site, DecisionResult::Failed(failure)));
            return Err(Reason::NoReceiver);
        }

        let mut unmet = Unmet::default();
        let mut is_met = true;
        for offending in offending_tags(self.eval, rules, self.order.target) {
            let is_excused = (self.skips_target && offending.list.is_for_target())
                || (self.skips_blocking_tags && offending.list == TagList::UnitLacks);
            if !is_excused {
                is_met = false;
                unmet.tags.extend((self.detail == ReasonDetail::Full).then_some(offending));
            }
        }
        for (index, (need, reason)) in rules.needs.iter().enumerate() {
            if !self.is_skipped(need) && !self.check_condition(need, CommandField::Need(index)) {
                is_met = false;
                unmet.needs.extend((self.detail == ReasonDetail::Full).then(|| reason.clone()));
            }
        }
        if is_met { Ok(()) } else { Err(Reason::Requirements(unmet)) }
    }

    /// Returns what the order costs, if it is not free and that can be paid.
    pub fn price(&mut self) -> Result<Option<Payment>, Reason> {
        let cost = self.eval.pack.commands[self.order.command].cost.as_ref();
        cost.map(|cost| self.with_parameters(|eval| eval.price(cost))).transpose()
    }

    pub fn is_admitted(&mut self) -> bool {
        self.detail = ReasonDetail::Brief;
        self.admit().is_ok()
    }

    /// Returns whether the order should wait, because only blocking tags on the unit prevent it.
    pub fn must_wait(&mut self) -> bool {
        let is_blocked = self.rules.when_blocked == WhenBlocked::Wait
            && offending_tags(self.eval, self.rules, self.order.target)
                .any(|offending| offending.list == TagList::UnitLacks);
        self.skips_blocking_tags = true;
        is_blocked && self.is_admitted()
    }

    /// Asks whether the unit obeys. This may draw random numbers.
    pub fn ask_obedience(&mut self) -> Obedience {
        self.eval.host.obeys(&self.question()).unwrap_or_else(|| {
            let mut refusals = self.rules.refusals.iter().enumerate();
            let refusal = refusals.find(|(index, (when, _))| {
                self.check_condition(when, CommandField::Refusal(*index))
            });
            refusal.map_or(Obedience::Obeys, |(_, (_, says))| Obedience::Refuses(says.clone()))
        })
    }

    pub fn check_target(&mut self) -> Result<(), Reason> {
        let (fits_type, failure) = match self.order.target {
            Target::None => {
                (self.rules.target == TargetType::NoTarget, Failure::NoTarget(self.rules.target))
            }
            Target::Actor(actor) => (self.eval.facts.actor(actor).is_some(), Failure::TargetGone),
            Target::Location(at) => {
                (at.is_finite() && self.eval.host.contains(at), Failure::TargetOffMap)
            }
            Target::Direction(toward) => {
                (toward.normalized().is_some(), Failure::NoTarget(TargetType::Direction))
            }
        };
        if !fits_type {
            let site = Site::Command(self.order.command, CommandField::Target);
            self.eval.record(None, || (site, DecisionResult::Failed(failure)));
        }
        let condition = &self.rules.valid_target;
        let is_valid = fits_type
            && self.eval.host.is_valid_target(&self.question()).unwrap_or_else(|| {
                condition.is_always() || self.check_condition(condition, CommandField::ValidTarget)
            });
        let order = self.order;
        match &self.eval.pack.commands[order.command].places {
            _ if !is_valid => Err(Reason::InvalidTarget),
            Some(_) => self.eval.check_room(self.unit, order),
            None => Ok(()),
        }
    }

    fn predict(&mut self) -> Result<Availability, Reason> {
        self.admit()?;
        let command = &self.eval.pack.commands[self.order.command];
        if let Some(cost) = &command.cost {
            let is_busy =
                self.eval.facts.actor(self.unit).is_some_and(|it| it.current_order.is_some());
            let pays_later = cost.paid == WhenPaid::AtStart && command.always_queues && is_busy;
            let mut codes = cost.pays.iter().map(|(_, amount)| amount).chain([&cost.from]);
            if !pays_later && !codes.any(|it| self.is_skipped(it)) {
                self.price()?;
            }
        }
        let mut obey_chance = 1.0;
        let mut says = None;
        match self.eval.host.obeys(&self.question()) {
            Some(Obedience::Obeys) => {}
            Some(Obedience::Refuses(text)) => (obey_chance, says) = (0.0, Some(text)),
            None => {
                for (index, (when, text)) in self.rules.refusals.iter().enumerate() {
                    if self.is_skipped(when) {
                        continue;
                    }
                    let chance = self.with_parameters(|eval| eval.probability(when));
                    let site = Site::Command(self.order.command, CommandField::Refusal(index));
                    let result = DecisionResult::Condition(chance > 0.0);
                    self.eval.record(Some(when), || (site, result));
                    obey_chance *= 1.0 - chance;
                    // Report a certain refusal in preference to an earlier, possible one.
                    if chance == 1.0 {
                        says = Some(text.clone());
                        break;
                    } else if chance > 0.0 {
                        says.get_or_insert_with(|| text.clone());
                    }
                }
            }
        }
        if let Some(says) = says.clone().filter(|_| obey_chance == 0.0) {
            return Err(Reason::Refused { by: self.unit, says });
        }
        if !self.skips_target {
            self.check_target()?;
        }
        let may_refuse = |says| Availability::MayRefuse { chance: 1.0 - obey_chance, says };
        Ok(says.map_or(Availability::Available, may_refuse))
    }

    fn is_skipped(&self, condition: &Code) -> bool {
        self.skips_target && condition.reads_target(&self.rules.parameters)
    }

    fn check_condition(&mut self, condition: &Code, field: CommandField) -> bool {
        let site = Site::Command(self.order.command, field);
        self.with_parameters(|eval| eval.check_condition(condition, || site))
    }

    fn with_parameters<T>(&mut self, read: impl FnOnce(&mut Eval<'_>) -> T) -> T {
        let frame = self.frame.get_or_insert_with(|| self.eval.order_frame(self.order));
        read(&mut self.eval.with_frame(frame))
    }

    fn question(&self) -> Question<'_> {
        let Self { unit, order, .. } = *self;
        Question { pack: self.eval.pack, facts: self.eval.facts, unit, order }
    }
}

/// Returns each tag requirement that the evaluator's unit or `target` does not meet.
#[inline]
pub fn offending_tags<'a>(
    eval: &'a Eval<'a>,
    rules: &'a CommandRules,
    target: Target,
) -> impl Iterator<Item = OffendingTag> + 'a {
    let subject =
        move |list: TagList| if list.is_for_target() { target.actor() } else { eval.unit };
    let offending = rules.tags.iter().filter(move |&&(list, tag)| {
        let has = subject(list).is_some_and(|actor| match list.is_for_target() {
            true => eval.has_tag(actor, tag),
            false => eval.facts.sees_own_tag(actor, tag),
        });
        has == list.forbids_tags()
    });
    offending.map(move |&(list, tag)| {
        let expiry = subject(list).and_then(|it| eval.facts.actor(it)?.tags.expiry(eval.pack, tag));
        let time_left = expiry.map(|end| end - eval.facts.now);
        let is_target_missing = list.is_for_target() && target.actor().is_none();
        OffendingTag { list, tag, time_left, is_target_missing }
    })
}
