//! Describes the runtime's decisions and reasons, with links to the fields behind them.

use adjutant_core::model::catalog::Builtin;
use adjutant_core::model::{
    ActionCall, Choice, Expr, Place, Real, Transition, find_action, limits,
};
use adjutant_core::runtime::decision::{
    CommandField, DecisionResult, ExprTrace, Failure, Limit, Site, TracedValue, TransitionResult,
};
use adjutant_core::runtime::{ActorId, CommandIndex, MoveFailure, OffendingTag, Reason, Value};
use adjutant_project::sentence::{self, destination_label};
use adjutant_sandbox::TracedDecision;

use super::abilities::round_down;
use super::describe_moment;
use super::details::is_constant;
use super::sites::{self, Content};
use super::why::{Describer, Searcher};
use crate::editor::explanation::Polarity::{self, Against, For, Neutral};
use crate::editor::explanation::{Cause, CauseDetail};

impl Describer<'_> {
    /// Describes a decision. A constant condition, as most are, is left out unless it is to blame.
    pub(super) fn cause(&self, traced: &TracedDecision) -> Option<Cause> {
        let TracedDecision { pack, decision } = traced;
        let field = sites::field_of(&decision.site, pack, self.project)?;
        let (owner, first) = (&field.owner, decision.traces.first());
        let tree = match &decision.site {
            Site::Node(node, _) => Some(pack.tree_id(node.tree()).into()),
            _ => None,
        };
        let by = Searcher { unit: decision.actor, tree: tree.as_ref() };
        let (polarity, text) = match (&decision.result, field.content) {
            (&DecisionResult::Condition(holds), Content::Call(call)) => {
                let action = sentence::describe_call(call, self.project);
                let state = if holds { "is over" } else { "goes on" };
                (if holds { For } else { Neutral }, format!("In {owner}, “{action}” {state}."))
            }
            (&DecisionResult::Condition(holds), content) => {
                let (is_wanted, text) = describe_condition(&decision.site, owner, holds);
                if is_wanted && matches!(content, Content::Expr(Expr::Always | Expr::Never)) {
                    return None;
                }
                (if is_wanted { For } else { Against }, text)
            }
            (DecisionResult::Scored, Content::Expr(expr)) => {
                let utility = self.describe_result(expr, &first?.value);
                (Neutral, format!("The utility of {owner} is {utility}."))
            }
            (&DecisionResult::Transition(result), Content::Transition(transition)) => {
                let name = self.describe_transition(owner, transition);
                self.describe_transition_result(&name, result)
            }
            (&DecisionResult::Finished(has_succeeded), Content::Call(call))
                if matches!(decision.site, Site::Effect { .. }) =>
            {
                let cause = self.effect_cause(owner, call, has_succeeded, &decision.traces, by)?;
                return Some(cause.link_to(field.place));
            }
            (DecisionResult::Changed, Content::Call(call)) => {
                (For, format!("In {owner}: “{}”.", sentence::describe_call(call, self.project)))
            }
            (DecisionResult::Failed(failure), Content::Call(call)) => {
                let action = sentence::describe_call(call, self.project);
                let why = self.describe_failure(failure, Some(call));
                (Against, format!("In {owner}, “{action}” failed. {why}"))
            }
            (DecisionResult::Failed(Failure::ActorGone), _)
                if matches!(decision.site, Site::Command(_, CommandField::OutlivesTarget)) =>
            {
                let fix = "To carry on without it, set “Target is gone” to “Go on”.";
                (Against, format!("The target of {owner} is gone. {fix}"))
            }
            (DecisionResult::Failed(failure @ Failure::UnmetTags(tags)), _)
                if let (Site::Command(command, CommandField::Requires), Some(first)) =
                    (&decision.site, tags.iter().find(|it| it.list.is_for_target())) =>
            {
                let fix = "If that is what the order is for, say so under “Succeeds when”.";
                let text = format!("{owner}: {} {fix}", self.describe_failure(failure, None));
                let (command, tag) = (pack.command_id(*command), pack.tag_name(first.tag));
                let place = sites::tag_field(self.project, command, first.list, tag);
                return Some(Cause::new(Against, text).link_to(place));
            }
            (DecisionResult::Failed(failure), _) => {
                (Against, format!("{owner}: {}", self.describe_failure(failure, None)))
            }
            _ => return None,
        };
        let evaluated = first.filter(|trace| trace.value != TracedValue::NotEvaluated);
        let details = match (field.content, evaluated) {
            (Content::Expr(expr), Some(trace)) => self.details(expr, trace, by),
            (Content::Transition(transition), Some(trace)) => {
                self.details(&transition.when, trace, by)
            }
            (Content::Call(call), _) => self.argument_details(call, &decision.traces, by),
            _ => Vec::new(),
        };
        let text = match first.and_then(find_failure).filter(|_| polarity == Against) {
            Some(failure) => format!("{text} {}", self.describe_failure(failure, None)),
            None => text,
        };
        let mut cause = Cause { details, ..Cause::new(polarity, text).link_to(field.place) };
        let is_waiting = decision.result == DecisionResult::Condition(false);
        if let Site::Node(node, _) = &decision.site
            && (polarity == Against || is_waiting)
        {
            let id = pack.tree_id(node.tree());
            self.explain_empty_variables(
                &mut cause,
                decision.actor,
                id,
                pack.content.trees.get(id)?,
            );
        }
        Some(cause)
    }

    /// Describes what one effect of an ability did, and to whom.
    fn effect_cause(
        &self,
        ability: &str,
        call: &ActionCall,
        has_succeeded: bool,
        traces: &[ExprTrace],
        by: Searcher<'_>,
    ) -> Option<Cause> {
        let (only_if, arguments) = traces.split_last()?;
        let has_run = arguments.iter().any(|it| it.value != TracedValue::NotEvaluated);
        let is_skipped = !has_run && call.when != Expr::Always;
        let nobody = |it: &Value| matches!(it, Value::Actors(actors) if actors.is_empty());
        let whom = arguments.first().map(|trace| &trace.value);
        let has_missed = matches!(whom, Some(TracedValue::Value(value)) if nobody(value));
        let (polarity, outcome) = match (has_succeeded, is_skipped, has_missed) {
            (false, ..) => (Against, "failed"),
            (_, true, _) => (Against, "was skipped"),
            (.., true) => (Against, "reached nobody"),
            _ => (For, "was carried out"),
        };
        let mut details = self.details(&call.when, only_if, by);
        details.extend(self.argument_details(call, arguments, by));
        let action = sentence::describe_call(call, self.project);
        let text = format!("The effect “{action}” of {ability} {outcome}.");
        Some(Cause { details, ..Cause::new(polarity, text) })
    }

    fn argument_details(
        &self,
        call: &ActionCall,
        traces: &[ExprTrace],
        by: Searcher<'_>,
    ) -> Vec<CauseDetail> {
        let action = find_action(&self.project.actions, &call.action);
        let arguments = action.into_iter().flat_map(|it| it.arguments.iter()).zip(traces);
        let evaluated = arguments.filter(|(_, trace)| trace.value != TracedValue::NotEvaluated);
        let mut details = Vec::new();
        for ((name, argument), trace) in evaluated {
            let expr = call.with.get(name).or(argument.default.as_ref());
            if let Some(expr) = expr.filter(|it| !is_constant(it) && **it != Expr::Unit) {
                self.add_details(expr, trace, by, 0, &mut details);
            }
        }
        details
    }

    pub(super) fn describe_transition(&self, owner: &str, transition: &Transition) -> String {
        let trigger = sentence::describe_transition(transition, self.project);
        format!("{owner} → {} ({trigger})", destination_label(&transition.to))
    }

    fn describe_transition_result(
        &self,
        name: &str,
        result: TransitionResult,
    ) -> (Polarity, String) {
        use TransitionResult::*;
        let why_not = match result {
            Taken => return (For, format!("{name} was taken.")),
            Delayed(due) => {
                let time = describe_moment(self.world, due);
                return (Neutral, format!("{name} triggered, and is delayed until {time}."));
            }
            ConditionFalse => "its condition does not hold",
            NoEvent => "no such event came",
            WrongResult => "the state completed with the opposite result",
            NoEnterableState => "no state at its destination can be entered",
            Superseded => {
                "another one won, by a higher priority, a deeper state or an earlier position"
            }
        };
        (Against, format!("{name} was not taken: {why_not}."))
    }

    fn describe_failure(&self, failure: &Failure, call: Option<&ActionCall>) -> String {
        use Builtin::{Dash, Flee, Follow, MoveTo, Transform, Wander};
        use Failure::*;
        let (world, pack) = (self.world, self.world.pack());
        let builtin = call.and_then(|call| Builtin::find(&pack.content.actions, &call.action));
        match failure {
            Rejected(reason) => {
                return format!("Its command was rejected. {}.", world.describe_reason(reason));
            }
            &CannotPay { attribute, cost, held } => {
                let (cost, name) = (Real::new(cost), pack.attributes.name(attribute));
                return format!("It costs {cost} {name}, and the unit has {}.", round_down(held));
            }
            &CoolingDown(Some(tag)) => {
                return format!("It is cooling down: the unit has {}.", pack.tag_name(tag));
            }
            UnmetTags(tags) => {
                let tags: Vec<_> = tags.iter().map(|it| world.describe_tag_failure(it)).collect();
                return format!("A requirement stopped holding while it ran. {}.", tags.join("; "));
            }
            HostFailed => match builtin {
                Some(MoveTo | Follow | Wander | Dash | Flee) => {
                    "Its goal is gone, or it has no position."
                }
                Some(Transform) => "The sandbox could not clear the object's tile.",
                _ => "The world could not carry it out.",
            },
            &Move(MoveFailure::BlockedBy(actor)) => {
                return format!("It was blocked by {}, and found no way around.", world.name(actor));
            }
            Move(MoveFailure::TooWide) => "Every way there has a gap that is narrower than its body. Widen one, or lower the radius.",
            Move(MoveFailure::Immobile) => "It cannot move: its speed is 0, or it is a building.",
            Move(MoveFailure::NoPath) if builtin == Some(Flee) => "It is cornered.",
            Move(MoveFailure::NoPath) => "Walls or buildings leave no way there.",
            NoReceiver(tree) => {
                let tree = tree.label().to_lowercase();
                return format!("It runs a {tree}, and the unit's kind has no receiver for one.");
            }
            &OverLimit(limit) => {
                let (what, most) = match limit {
                    Limit::Radius => ("Its radius is", format!("{} tiles", limits::SENSE_RANGE)),
                    Limit::Places => ("Its places are", limits::PLACES.to_string()),
                    Limit::Points => ("Its points are", limits::POINTS.to_string()),
                    Limit::Noises => ("Its noises are", format!("{} in a tick", limits::NOISES_PER_TICK)),
                };
                return format!("{what} past the limit of {most}.");
            }
            NoSuchRoute => "The map has no such route. Choose one here, or on the actor in the scenario.",
            NoSuchZone => "The map has no such zone.",
            NoPlace => "No place is left: each fails the condition, has no score or is another unit's. Select the node to see them on the map.",
            Template => "It is a template, which cannot be given.",
            TakesNoOrders => "The actor's kind has no default command, so it takes no orders.",
            CompileError => "It has an error; see Problems.",
            NoValue => "A value that it needs is missing, or is of another type.",
            StandInFailed => "The result of its stand-in does not hold.",
            InnerRunFailed => "The tree or node that it runs failed.",
            NoSuchAbility => "The unit's kind has no such ability.",
            CoolingDown(None) => "It is cooling down.",
            ActorGone => "The actor that it is about is gone.",
            OutOfReach => "It is out of reach.",
            NoRoom => "There is no room.",
            TooFewItems => "There are too few items.",
            NoMaterial => "The task board has no material for it.",
            TimedOut => "Its time ran out.",
            ForcedByDecorator => "Its child succeeded, and this node turns that into a failure.",
            NoEnterableState => "No state under it can be entered.",
            NoTarget(wanted) => {
                let wanted = wanted.label().to_lowercase();
                return format!("The order has no {wanted} as its target, and the command aims at one.");
            }
            TargetGone => "Its target is gone.",
            TargetOffMap => "Its target is off the map.",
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
            let checks = checks.iter().filter(|it| match it.decision.site {
                Site::Command(of, field) => of == command && wanted(field),
                _ => false,
            });
            checks.filter_map(|it| self.cause(it)).filter(|it| it.polarity == Against).collect()
        };
        let plain = Cause::new(Against, format!("{}.", self.world.describe_reason(reason)));
        let causes = match reason {
            Reason::Requirements(unmet) => {
                let tags = unmet.tags.iter().flat_map(|tag| self.tag_causes(unit, id, tag));
                // The unmet needs are those of the latest check.
                let needs = against(|field| matches!(field, CommandField::Need(_)));
                let needs = needs.into_iter().rev().zip(unmet.needs.iter().rev()).rev();
                let needs = needs
                    .map(|(it, need)| Cause { text: format!("{} “{need}”", it.text), ..it });
                tags.chain(needs).collect()
            }
            Reason::Refused { by, says } => {
                let cause = against(|field| matches!(field, CommandField::Refusal(_))).pop();
                let who = if *by == unit { "" } else { ", who answers for the group," };
                let text = format!("{}{who} refuses: “{says}”", self.world.name(*by));
                let field = || sites::command_field(self.project, id, "refuses");
                return vec![Cause { text, ..cause.unwrap_or_else(|| plain.link_to(field())) }];
            }
            Reason::InvalidTarget => {
                let is_target = |it| matches!(it, CommandField::Target | CommandField::ValidTarget);
                against(is_target).pop().into_iter().collect()
            }
            Reason::Cost(_) => {
                return vec![plain.link_to(sites::command_field(self.project, id, "cost"))];
            }
            Reason::NoRoom { .. } => {
                return vec![plain.link_to(sites::command_field(self.project, id, "places"))];
            }
            Reason::QueueFull => {
                return vec![plain.link_to(self.kind_field(unit, "queue_limit"))];
            }
            Reason::NoReceiver => {
                let kind = self.kind_field(unit, "receivers");
                let cause = against(|field| field == CommandField::Runs).pop();
                cause.map(|cause| cause.link_to(kind)).into_iter().collect()
            }
            _ => Vec::new(),
        };
        if causes.is_empty() { vec![plain] } else { causes }
    }

    /// Returns a cause for the tag, and one for each rule of the unit's kind that grants it.
    fn tag_causes(&self, unit: ActorId, command: &str, offending: &OffendingTag) -> Vec<Cause> {
        let (world, name) = (self.world, self.world.pack().tag_name(offending.tag));
        let verb = if offending.list.forbids_tags() { "blocks" } else { "is required for" };
        let failure = world.describe_tag_failure(offending);
        let text = match offending.is_target_missing {
            true => format!("{failure}, and this command needs one with {name}."),
            false => format!("{failure}, which {verb} this command."),
        };
        let field = sites::tag_field(self.project, command, offending.list, name);
        let mut causes = vec![Cause::new(Against, text).link_to(field)];
        let kind = world.runtime().kind_of(unit);
        let kind = kind.and_then(|kind| self.project.kinds.flat().get(world.pack().kind_id(kind)));
        let kind = kind.filter(|_| !offending.list.is_for_target());
        let rules = kind.into_iter().flat_map(|kind| kind.tag_rules.iter().enumerate());
        for (at, rule) in rules.filter(|(_, rule)| rule.tag.satisfies(&name.into())) {
            let when = sentence::describe_expr(&rule.when, self.project);
            let text = format!("Its kind grants {} while {when}.", rule.tag);
            let field = self.kind_field(unit, "tag_rules").map(|rules| rules.index(at));
            causes.push(Cause::new(Neutral, text).link_to(field));
        }
        causes
    }

    pub(super) fn kind_field(&self, actor: ActorId, field: &'static str) -> Option<Place> {
        let kind = self.world.runtime().kind_of(actor)?;
        Some(sites::kind_field(self.project, self.world.pack().kind_id(kind), field))
    }
}

fn find_failure(trace: &ExprTrace) -> Option<&Failure> {
    trace.failure.as_ref().or_else(|| trace.operands.iter().find_map(find_failure))
}

/// Returns whether a condition's result lets the order go on, and a sentence about it.
fn describe_condition(site: &Site, owner: &str, holds: bool) -> (bool, String) {
    use CommandField::*;
    let (is_wanted, subject) = match site {
        Site::Command(_, Need(_)) => (holds, "A requirement"),
        Site::Command(_, Refusal(_)) => (!holds, "A refusal"),
        Site::Command(_, FailsWhen) => (!holds, "“Fails when”"),
        Site::Command(_, SucceedsWhen) => (true, "“Succeeds when”"),
        Site::Command(..) => (holds, "“Valid target”"),
        Site::Node(..) | Site::Effect { .. } => (holds, "The condition"),
    };
    let verb = if holds { "holds" } else { "does not hold" };
    (is_wanted, format!("{subject} of {owner} {verb}."))
}
