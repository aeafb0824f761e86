//! Describes the runtime's decisions and reasons, with links to the fields behind them.

use adjutant_core::model::catalog::Builtin;
use adjutant_core::model::{
    ActionCall, AssetKind, Choice, Expr, Place, Real, Transition, find_action,
};
use adjutant_core::runtime::decision::{
    CommandField, Decision, DecisionResult, ExprTrace, Failure, Site, TracedValue, TransitionResult,
};
use adjutant_core::runtime::{ActorId, CommandIndex, OffendingTag, Reason, Value};
use adjutant_sandbox::TracedDecision;

use super::abilities::round_down;
use super::describe_moment;
use super::details::is_constant;
use super::sites::{self, Content};
use super::why::Describer;
use crate::editor::explanation::{Cause, CauseDetail, Polarity};
use crate::editor::sentence::{self, destination_label};

impl Describer<'_> {
    /// Describes a decision. A constant condition, as most are, is left out unless it is to blame.
    pub(super) fn cause(
        &self,
        TracedDecision { pack, decision }: &TracedDecision,
    ) -> Option<Cause> {
        let field = sites::field_of(&decision.site, pack, self.project)?;
        let (owner, first) = (&field.owner, decision.traces.first());
        let (bearing, words) = match (&decision.result, field.content) {
            (&DecisionResult::Condition(holds), content) => {
                let (is_wanted, words) = describe_condition(&decision.site, owner, holds);
                if is_wanted && matches!(content, Content::Expr(Expr::Always | Expr::Never)) {
                    return None;
                }
                (if is_wanted { Polarity::For } else { Polarity::Against }, words)
            }
            (DecisionResult::Scored, Content::Expr(expr)) => (
                Polarity::Neutral,
                format!("The utility of {owner} is {}.", self.describe_result(expr, &first?.value)),
            ),
            (&DecisionResult::Transition(passage), Content::Transition(transition)) => {
                self.describe_transition_result(owner, transition, passage)
            }
            (&DecisionResult::Finished(has_succeeded), Content::Call(call))
                if matches!(decision.site, Site::Effect { .. }) =>
            {
                let cause = self.effect_cause(owner, call, has_succeeded, &decision.traces)?;
                return Some(cause.link_to(field.place));
            }
            (DecisionResult::Failed(fault), Content::Call(call)) => {
                let action = sentence::describe_call(call, self.project);
                let why = self.describe_failure(fault, Some(call));
                (Polarity::Against, format!("In {owner}, “{action}” failed. {why}"))
            }
            (DecisionResult::Failed(Failure::ActorGone), _)
                if matches!(decision.site, Site::Command(_, CommandField::OutlivesTarget)) =>
            {
                let fix = "To carry on without it, set “Target is gone” to “Go on”.";
                (Polarity::Against, format!("The target of {owner} is gone. {fix}"))
            }
            (DecisionResult::Failed(fault), _) => {
                (Polarity::Against, format!("{owner}: {}", self.describe_failure(fault, None)))
            }
            _ => return None,
        };
        let details = match (field.content, first) {
            (
                Content::Expr(expr) | Content::Transition(Transition { when: expr, .. }),
                Some(reading),
            ) if reading.value != TracedValue::NotEvaluated => self.details(expr, reading),
            (Content::Call(call), _) => self.argument_details(call, &decision.traces),
            _ => Vec::new(),
        };
        let words = match first.and_then(find_failure).filter(|_| bearing == Polarity::Against) {
            Some(hindrance) => format!("{words} {}", self.describe_failure(hindrance, None)),
            None => words,
        };
        let mut cause = Cause { details, ..Cause::new(bearing, words).link_to(field.place) };
        if let (Site::Node(node, _), Polarity::Against) = (&decision.site, bearing) {
            let id = pack.tree_id(node.tree());
            self.explain_empty_variables(&mut cause, id, pack.content.trees.get(id)?);
        }
        Some(cause)
    }

    /// Describes what one effect of an ability did, and to whom.
    fn effect_cause(
        &self,
        ability: &str,
        call: &ActionCall,
        has_succeeded: bool,
        readings: &[ExprTrace],
    ) -> Option<Cause> {
        let (only_if, arguments) = readings.split_last()?;
        let has_run = arguments.iter().any(|it| it.value != TracedValue::NotEvaluated);
        let is_skipped = !has_run && call.when != Expr::Always;
        let has_missed = arguments.first().is_some_and(
            |whom| matches!(&whom.value, TracedValue::Value(Value::Actors(actors)) if actors.is_empty()),
        );
        let (bearing, outcome) = match (has_succeeded, is_skipped, has_missed) {
            (false, ..) => (Polarity::Against, "failed"),
            (_, true, _) => (Polarity::Against, "was skipped"),
            (.., true) => (Polarity::Against, "reached nobody"),
            _ => (Polarity::For, "was carried out"),
        };
        let mut details = self.details(&call.when, only_if);
        details.extend(self.argument_details(call, arguments));
        let action = sentence::describe_call(call, self.project);
        let words = format!("The effect “{action}” of {ability} {outcome}.");
        Some(Cause { details, ..Cause::new(bearing, words) })
    }

    fn argument_details(&self, call: &ActionCall, readings: &[ExprTrace]) -> Vec<CauseDetail> {
        let declared = find_action(&self.project.actions, &call.action)
            .into_iter()
            .flat_map(|it| it.arguments.iter());
        let mut parts = Vec::new();
        for ((name, argument), reading) in
            declared.zip(readings).filter(|(_, it)| it.value != TracedValue::NotEvaluated)
        {
            let expr = call.with.get(name).or(argument.default.as_ref());
            if let Some(expr) = expr.filter(|it| !is_constant(it) && **it != Expr::Unit) {
                self.add_details(expr, reading, 0, &mut parts);
            }
        }
        parts
    }

    pub(super) fn describe_transition(&self, owner: &str, transition: &Transition) -> String {
        let trigger = sentence::describe_transition(transition, self.project);
        format!("{owner} → {} ({trigger})", destination_label(&transition.to))
    }

    fn describe_transition_result(
        &self,
        owner: &str,
        transition: &Transition,
        passage: TransitionResult,
    ) -> (Polarity, String) {
        let name = self.describe_transition(owner, transition);
        let why_not = match passage {
            TransitionResult::Taken => return (Polarity::For, format!("{name} was taken.")),
            TransitionResult::Delayed(due) => {
                let time = describe_moment(self.world, due);
                return (
                    Polarity::Neutral,
                    format!("{name} triggered, and is delayed until {time}."),
                );
            }
            TransitionResult::ConditionFalse => "its condition does not hold",
            TransitionResult::NoEvent => "no such event came",
            TransitionResult::WrongResult => "the state completed with the opposite result",
            TransitionResult::NoEnterableState => "no state at its destination can be entered",
            TransitionResult::Superseded => {
                "another one won, by a higher priority, a deeper state or an earlier position"
            }
        };
        (Polarity::Against, format!("{name} was not taken: {why_not}."))
    }

    fn describe_failure(&self, fault: &Failure, call: Option<&ActionCall>) -> String {
        use Builtin::{Dash, Flee, Follow, MoveTo, Transform, Wander};
        let (world, pack) = (self.world, self.world.pack());
        match fault {
            Failure::Rejected(reason) => {
                return format!("Its command was rejected. {}.", world.describe_reason(reason));
            }
            &Failure::CannotPay { attribute, cost, held } => {
                let (cost, name) = (Real::new(cost), pack.attributes.name(attribute));
                return format!("It costs {cost} {name}, and the unit has {}.", round_down(held));
            }
            &Failure::CoolingDown(Some(tag)) => {
                return format!("It is cooling down: the unit has {}.", pack.tag_name(tag));
            }
            Failure::UnmetTags(tags) => {
                let tags: Vec<_> = tags.iter().map(|it| world.describe_tag_failure(it)).collect();
                return format!("A requirement stopped holding while it ran. {}.", tags.join("; "));
            }
            Failure::HostFailed => match call.and_then(|call| Builtin::from_id(&call.action)) {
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
            Failure::CompileError => "It has an error; see Problems.",
            Failure::NoValue => "A value that it needs is missing.",
            Failure::StandInFailed => "The result of its stand-in does not hold.",
            Failure::InnerRunFailed => "The tree or node that it runs failed.",
            Failure::NoSuchAbility => "The unit's kind has no such ability.",
            Failure::CoolingDown(None) => "It is cooling down.",
            Failure::ActorGone => "The actor that it is about is gone.",
            Failure::OutOfReach => "It is out of reach.",
            Failure::NoRoom => "There is no room.",
            Failure::TooFewItems => "There are too few items.",
            Failure::NoMaterial => "The task board has no material for it.",
            Failure::TimedOut => "Its time ran out.",
            Failure::ForcedByDecorator => {
                "Its child succeeded, and this node turns that into a failure."
            }
            Failure::NoEnterableState => "No state under it can be entered.",
            Failure::InvalidTarget => {
                "The target is missing, gone, off the map or of another type."
            }
        }
        .to_owned()
    }

    /// Explains why `unit` rejected an order, from the `checks` that it went through.
    pub(super) fn rejection_causes(
        &self,
        unit: ActorId,
        command: CommandIndex,
        reason: &Reason,
        checks: &[TracedDecision],
    ) -> Vec<Cause> {
        let id = self.world.pack().command_id(command);
        let against = |wanted: fn(CommandField) -> bool| -> Vec<Cause> {
            let is_wanted = |it: &Decision| matches!(it.site, Site::Command(of, clause) if of == command && wanted(clause));
            let causes =
                checks.iter().filter(|it| is_wanted(&it.decision)).filter_map(|it| self.cause(it));
            causes.filter(|cause| cause.polarity == Polarity::Against).collect()
        };
        let plain = |field| {
            Cause::new(Polarity::Against, format!("{}.", self.world.describe_reason(reason)))
                .link_to(field)
        };
        let causes = match reason {
            Reason::Requirements(unmet) => {
                let tags = unmet.tags.iter().flat_map(|tag| self.tag_causes(unit, id, tag));
                let needs =
                    against(|clause| matches!(clause, CommandField::Need(_))).into_iter().rev();
                let needs = needs.zip(unmet.needs.iter().rev()).map(|(cause, text)| Cause {
                    text: format!("{} “{text}”", cause.text),
                    ..cause
                });
                let mut needs: Vec<_> = needs.collect();
                needs.reverse();
                tags.chain(needs).collect()
            }
            Reason::Refused { by, says } => {
                let cause = against(|clause| matches!(clause, CommandField::Refusal(_))).pop();
                let who = if *by == unit { "" } else { ", who answers for the group," };
                let text = format!("{}{who} refuses: “{says}”", self.world.name(*by));
                let field = || Some(sites::command_field(self.project, id, "refuses"));
                vec![Cause { text, ..cause.unwrap_or_else(|| plain(field())) }]
            }
            Reason::InvalidTarget => {
                let cause =
                    against(|it| matches!(it, CommandField::Target | CommandField::ValidTarget))
                        .pop();
                cause.into_iter().collect()
            }
            Reason::NoReceiver => {
                let kind = self.kind_place(unit).map(|kind| kind.field("receivers"));
                let cause = against(|clause| clause == CommandField::Runs).pop();
                cause.map(|cause| cause.link_to(kind)).into_iter().collect()
            }
            _ => Vec::new(),
        };
        if causes.is_empty() { vec![plain(None)] } else { causes }
    }

    /// Returns a cause for the tag, and one for each rule of the unit's kind that grants it.
    fn tag_causes(&self, unit: ActorId, command: &str, offending: &OffendingTag) -> Vec<Cause> {
        let (world, name) = (self.world, self.world.pack().tag_name(offending.tag));
        let verb = if offending.list.forbids_tags() { "blocks" } else { "is required for" };
        let words =
            format!("{}, which {verb} this command.", world.describe_tag_failure(offending));
        let field = sites::tag_field(self.project, command, offending.list, name);
        let mut causes = vec![Cause::new(Polarity::Against, words).link_to(field)];
        let kind = world.runtime().kind_of(unit);
        let kind = kind.and_then(|kind| self.project.kinds.get(world.pack().kind_id(kind)));
        let rules = kind
            .filter(|_| !offending.list.is_for_target())
            .into_iter()
            .flat_map(|kind| kind.tag_rules.iter().enumerate());
        for (at, rule) in rules.filter(|(_, rule)| rule.tag.satisfies(&name.into())) {
            let when = sentence::describe_expr(&rule.when, self.project);
            let text = format!("Its kind grants {} while {when}.", rule.tag);
            let field = self.kind_place(unit).map(|kind| kind.field("tag_rules").index(at));
            causes.push(Cause::new(Polarity::Neutral, text).link_to(field));
        }
        causes
    }

    fn kind_place(&self, actor: ActorId) -> Option<Place> {
        let kind = self.world.runtime().kind_of(actor)?;
        Some(AssetKind::ActorKind.with_id(self.world.pack().kind_id(kind)).into())
    }
}

fn find_failure(reading: &ExprTrace) -> Option<&Failure> {
    reading.ability_failure.as_ref().or_else(|| reading.operands.iter().find_map(find_failure))
}

/// Returns whether a condition's result lets the order go on, and a sentence about it.
fn describe_condition(site: &Site, owner: &str, holds: bool) -> (bool, String) {
    let verb = if holds { "holds" } else { "does not hold" };
    match site {
        Site::Command(_, CommandField::Need(_)) => {
            (holds, format!("A requirement of {owner} {verb}."))
        }
        Site::Command(_, CommandField::Refusal(_)) => {
            (!holds, format!("A refusal of {owner} {verb}."))
        }
        Site::Command(_, CommandField::FailsWhen) => {
            (!holds, format!("“Fails when” of {owner} {verb}."))
        }
        Site::Command(_, CommandField::SucceedsWhen) => {
            (true, format!("“Succeeds when” of {owner} {verb}."))
        }
        Site::Command(..) => (holds, format!("“Valid target” of {owner} {verb}.")),
        Site::Node(..) | Site::Effect { .. } => {
            (holds, format!("The condition of {owner} {verb}."))
        }
    }
}
