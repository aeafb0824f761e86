//! Describes the runtime's decisions and reasons, with links to the fields behind them.

use super::abilities::short_of_cost;
use super::readings::is_constant;
use super::sites::{self, Content};
use super::time_of;
use super::why::Teller;
use crate::editor::finding::{Bearing, Cause, Part};
use crate::editor::sentence::{self, destination_word};
use crate::model::catalog::Builtin;
use crate::model::{ActionCall, AssetKind, Choice, Expr, Place, Real, Transition, find_action};
use crate::runtime::decision::{Clause, Decision, Failure, Found, Passage, Reading, Ruling, Site};
use crate::runtime::{ActorId, CommandIndex, OffendingTag, Reason, Value};
use crate::sandbox::Ruled;

impl Teller<'_> {
    /// Describes a decision. A constant condition, as most are, is left out unless it is to blame.
    pub(super) fn cause(&self, Ruled { pack, decision }: &Ruled) -> Option<Cause> {
        let field = sites::field_of(&decision.site, pack, self.project)?;
        let (owner, first) = (&field.owner, decision.readings.first());
        let (bearing, words) = match (&decision.ruling, field.content) {
            (&Ruling::Holds(holds), content) => {
                let (is_wanted, words) = condition_words(&decision.site, owner, holds);
                if is_wanted && matches!(content, Content::Expr(Expr::Always | Expr::Never)) {
                    return None;
                }
                (if is_wanted { Bearing::For } else { Bearing::Against }, words)
            }
            (Ruling::Scored, Content::Expr(expr)) => (
                Bearing::Neutral,
                format!("The utility of {owner} is {}.", self.found(expr, &first?.found)),
            ),
            (&Ruling::Passage(passage), Content::Transition(transition)) => {
                self.passage_words(owner, transition, passage)
            }
            (&Ruling::Finished(has_succeeded), Content::Call(call))
                if matches!(decision.site, Site::Effect { .. }) =>
            {
                let cause = self.effect(owner, call, has_succeeded, &decision.readings)?;
                return Some(cause.at(field.place));
            }
            (Ruling::Fault(fault), Content::Call(call)) => {
                let action = sentence::of_call(call, self.project);
                let why = self.fault_words(fault, Some(call));
                (Bearing::Against, format!("In {owner}, “{action}” failed. {why}"))
            }
            (Ruling::Fault(Failure::Gone), _)
                if matches!(decision.site, Site::Command(_, Clause::OutlivesTarget)) =>
            {
                let fix = "To carry on without it, set “Target is gone” to “Go on”.";
                (Bearing::Against, format!("The target of {owner} is gone. {fix}"))
            }
            (Ruling::Fault(fault), _) => {
                (Bearing::Against, format!("{owner}: {}", self.fault_words(fault, None)))
            }
            _ => return None,
        };
        let parts = match (field.content, first) {
            (
                Content::Expr(expr) | Content::Transition(Transition { when: expr, .. }),
                Some(reading),
            ) if reading.found != Found::Unread => self.parts(expr, reading),
            (Content::Call(call), _) => self.argument_parts(call, &decision.readings),
            _ => Vec::new(),
        };
        let words = match first.and_then(hindrance_in).filter(|_| bearing == Bearing::Against) {
            Some(hindrance) => format!("{words} {}", self.fault_words(hindrance, None)),
            None => words,
        };
        let mut cause = Cause { parts, ..Cause::new(bearing, words).at(field.place) };
        if let (Site::Node(node, _), Bearing::Against) = (&decision.site, bearing) {
            let id = pack.tree_id(node.tree());
            self.trace_nobodies(&mut cause, id, pack.content.trees.get(id)?);
        }
        Some(cause)
    }

    /// Describes what one effect of an ability did, and to whom.
    fn effect(
        &self,
        ability: &str,
        call: &ActionCall,
        has_succeeded: bool,
        readings: &[Reading],
    ) -> Option<Cause> {
        let (only_if, arguments) = readings.split_last()?;
        let has_run = arguments.iter().any(|it| it.found != Found::Unread);
        let is_skipped = !has_run && call.when != Expr::Always;
        let has_missed = arguments.first().is_some_and(
            |whom| matches!(&whom.found, Found::Value(Value::Actors(actors)) if actors.is_empty()),
        );
        let (bearing, outcome) = match (has_succeeded, is_skipped, has_missed) {
            (false, ..) => (Bearing::Against, "failed"),
            (_, true, _) => (Bearing::Against, "was skipped"),
            (.., true) => (Bearing::Against, "reached nobody"),
            _ => (Bearing::For, "was carried out"),
        };
        let mut parts = self.parts(&call.when, only_if);
        parts.extend(self.argument_parts(call, arguments));
        let action = sentence::of_call(call, self.project);
        let words = format!("The effect “{action}” of {ability} {outcome}.");
        Some(Cause { parts, ..Cause::new(bearing, words) })
    }

    fn argument_parts(&self, call: &ActionCall, readings: &[Reading]) -> Vec<Part> {
        let declared = find_action(&self.project.actions, &call.action)
            .into_iter()
            .flat_map(|it| it.arguments.iter());
        let mut parts = Vec::new();
        for ((name, argument), reading) in
            declared.zip(readings).filter(|(_, it)| it.found != Found::Unread)
        {
            let expr = call.with.get(name).or(argument.default.as_ref());
            if let Some(expr) = expr.filter(|it| !is_constant(it) && **it != Expr::Unit) {
                self.add_parts(expr, reading, 0, &mut parts);
            }
        }
        parts
    }

    pub(super) fn transition_words(&self, owner: &str, transition: &Transition) -> String {
        let trigger = sentence::of_transition(transition, self.project);
        format!("{owner} → {} ({trigger})", destination_word(&transition.to))
    }

    fn passage_words(
        &self,
        owner: &str,
        transition: &Transition,
        passage: Passage,
    ) -> (Bearing, String) {
        let name = self.transition_words(owner, transition);
        let why_not = match passage {
            Passage::Taken => return (Bearing::For, format!("{name} was taken.")),
            Passage::Delayed(due) => {
                let time = time_of(self.sandbox, due);
                return (
                    Bearing::Neutral,
                    format!("{name} triggered, and is delayed until {time}."),
                );
            }
            Passage::Barred => "its condition does not hold",
            Passage::NoEvent => "no such event came",
            Passage::OtherResult => "the state completed with the opposite result",
            Passage::Unselectable => "no state at its destination can be entered",
            Passage::Outranked => {
                "another one won, by a higher priority, a deeper state or an earlier position"
            }
        };
        (Bearing::Against, format!("{name} was not taken: {why_not}."))
    }

    fn fault_words(&self, fault: &Failure, call: Option<&ActionCall>) -> String {
        use Builtin::{Dash, Flee, Follow, MoveTo, Transform, Wander};
        let (sandbox, pack) = (self.sandbox, self.sandbox.pack());
        match fault {
            Failure::Rejected(reason) => {
                return format!("Its command was rejected. {}.", sandbox.describe_reason(reason));
            }
            &Failure::CannotPay { attribute, cost, held } => {
                let (cost, name) = (Real::new(cost), pack.attributes.name(attribute));
                return format!(
                    "It costs {cost} {name}, and the unit has {}.",
                    short_of_cost(held)
                );
            }
            &Failure::CoolingDown(Some(tag)) => {
                return format!("It is cooling down: the unit has {}.", pack.tag_name(tag));
            }
            Failure::Unmet(tags) => {
                let tags: Vec<_> = tags.iter().map(|it| sandbox.describe_offending(it)).collect();
                return format!("A requirement stopped holding while it ran. {}.", tags.join("; "));
            }
            Failure::Host => match call.and_then(|call| Builtin::from_id(&call.action)) {
                Some(Flee) => "It is cornered, or what it flees from is gone.",
                Some(MoveTo | Follow | Wander | Dash) => {
                    "The sandbox found no way there, or its goal is gone."
                }
                Some(Transform) => "The sandbox could not clear the object's tile.",
                _ => "The world could not carry it out.",
            },
            Failure::NoReceiver(tree) => {
                let tree = tree.label().to_lowercase();
                return format!("It runs a {tree}, and the unit's kind has no receiver for one.");
            }
            Failure::Template => "It is a template, which cannot be given.",
            Failure::TakesNoOrders => {
                "The actor's kind has no default command, so it takes no orders."
            }
            Failure::Broken => "It has an error; see Problems.",
            Failure::NoValue => "A value that it needs is missing.",
            Failure::StandIn => "The result of its stand-in does not hold.",
            Failure::Inner => "The tree or node that it runs failed.",
            Failure::NoSuchAbility => "The unit's kind has no such ability.",
            Failure::CoolingDown(None) => "It is cooling down.",
            Failure::Gone => "The actor that it is about is gone.",
            Failure::OutOfReach => "It is out of reach.",
            Failure::NoRoom => "There is no room.",
            Failure::TooFew => "There are too few items.",
            Failure::NoMaterial => "The task board has no material for it.",
            Failure::TimedOut => "Its time ran out.",
            Failure::Overruled => "Its child succeeded, and this node turns that into a failure.",
            Failure::NoState => "No state under it can be entered.",
            Failure::UnfitTarget => "The target is missing, gone, off the map or of another type.",
        }
        .to_owned()
    }

    /// Explains why `unit` rejected an order, from the `checks` that it went through.
    pub(super) fn rejection(
        &self,
        unit: ActorId,
        command: CommandIndex,
        reason: &Reason,
        checks: &[Ruled],
    ) -> Vec<Cause> {
        let id = self.sandbox.pack().command_id(command);
        let against = |wanted: fn(Clause) -> bool| -> Vec<Cause> {
            let is_wanted = |it: &Decision| matches!(it.site, Site::Command(of, clause) if of == command && wanted(clause));
            let causes =
                checks.iter().filter(|it| is_wanted(&it.decision)).filter_map(|it| self.cause(it));
            causes.filter(|cause| cause.bearing == Bearing::Against).collect()
        };
        let plain = |field| {
            Cause::new(Bearing::Against, format!("{}.", self.sandbox.describe_reason(reason)))
                .at(field)
        };
        let causes = match reason {
            Reason::Requirements(unmet) => {
                let tags = unmet.tags.iter().flat_map(|tag| self.offending(unit, id, tag));
                let needs = against(|clause| matches!(clause, Clause::Need(_))).into_iter().rev();
                let needs = needs.zip(unmet.needs.iter().rev()).map(|(cause, words)| Cause {
                    words: format!("{} “{words}”", cause.words),
                    ..cause
                });
                let mut needs: Vec<_> = needs.collect();
                needs.reverse();
                tags.chain(needs).collect()
            }
            Reason::Refused { by, says } => {
                let cause = against(|clause| matches!(clause, Clause::Refusal(_))).pop();
                let who = if *by == unit { "" } else { ", who answers for the group," };
                let words = format!("{}{who} refuses: “{says}”", self.sandbox.world.name(*by));
                let field = || Some(sites::command_field(self.project, id, "refuses"));
                vec![Cause { words, ..cause.unwrap_or_else(|| plain(field())) }]
            }
            Reason::InvalidTarget => {
                let cause = against(|it| matches!(it, Clause::Target | Clause::ValidTarget)).pop();
                cause.into_iter().collect()
            }
            Reason::NoReceiver => {
                let kind = self.kind_place(unit).map(|kind| kind.field("receivers"));
                let cause = against(|clause| clause == Clause::Runs).pop();
                cause.map(|cause| cause.at(kind)).into_iter().collect()
            }
            _ => Vec::new(),
        };
        if causes.is_empty() { vec![plain(None)] } else { causes }
    }

    /// Returns a cause for the tag, and one for each rule of the unit's kind that grants it.
    fn offending(&self, unit: ActorId, command: &str, offending: &OffendingTag) -> Vec<Cause> {
        let (sandbox, name) = (self.sandbox, self.sandbox.pack().tag_name(offending.tag));
        let verb = if offending.list.blocks() { "blocks" } else { "is required for" };
        let words =
            format!("{}, which {verb} this command.", sandbox.describe_offending(offending));
        let field = sites::tag_field(self.project, command, offending.list, name);
        let mut causes = vec![Cause::new(Bearing::Against, words).at(field)];
        let kind = sandbox.runtime.kind_of(unit);
        let kind = kind.and_then(|kind| self.project.kinds.get(sandbox.pack().kind_id(kind)));
        let rules = kind
            .filter(|_| !offending.list.is_of_target())
            .into_iter()
            .flat_map(|kind| kind.tag_rules.iter().enumerate());
        for (at, rule) in rules.filter(|(_, rule)| rule.tag.satisfies(&name.into())) {
            let when = sentence::of_expr(&rule.when, self.project);
            let text = format!("Its kind grants {} while {when}.", rule.tag);
            let field = self.kind_place(unit).map(|kind| kind.field("tag_rules").index(at));
            causes.push(Cause::new(Bearing::Neutral, text).at(field));
        }
        causes
    }

    fn kind_place(&self, actor: ActorId) -> Option<Place> {
        let kind = self.sandbox.runtime.kind_of(actor)?;
        Some(AssetKind::ActorKind.with_id(self.sandbox.pack().kind_id(kind)).into())
    }
}

fn hindrance_in(reading: &Reading) -> Option<&Failure> {
    reading.hindrance.as_ref().or_else(|| reading.parts.iter().find_map(hindrance_in))
}

/// Returns whether a condition's result lets the order go on, and a sentence about it.
fn condition_words(site: &Site, owner: &str, holds: bool) -> (bool, String) {
    let verb = if holds { "holds" } else { "does not hold" };
    match site {
        Site::Command(_, Clause::Need(_)) => (holds, format!("A requirement of {owner} {verb}.")),
        Site::Command(_, Clause::Refusal(_)) => (!holds, format!("A refusal of {owner} {verb}.")),
        Site::Command(_, Clause::FailsWhen) => (!holds, format!("“Fails when” of {owner} {verb}.")),
        Site::Command(_, Clause::SucceedsWhen) => {
            (true, format!("“Succeeds when” of {owner} {verb}."))
        }
        Site::Command(..) => (holds, format!("“Valid target” of {owner} {verb}.")),
        Site::Node(..) | Site::Effect { .. } => {
            (holds, format!("The condition of {owner} {verb}."))
        }
    }
}
