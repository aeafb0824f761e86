//! Explains why an attribute or a tag changed, and why a smart order chose its command.

use adjutant_core::colony::Record;
use adjutant_core::model::{Expr, FlatKind, Real, Tag};
use adjutant_core::runtime::decision::{DecisionResult, NodeField, Site};
use adjutant_core::runtime::{
    ActorId, ChangeCause, CommandIndex, Event, EventKind, NodeRef, SmartVerdict, Ticks,
};
use adjutant_project::sentence;
use adjutant_sandbox::TracedDecision;
use adjutant_sandbox::history::LogEntry;

use super::{Describer, RunSnapshot};
use crate::editor::debugger::sites;
use crate::editor::explanation::{Cause, Polarity::*};

const MAX_ACTIONS: usize = 6;

pub fn change_causes(run: &RunSnapshot, entry: &LogEntry, cause: &ChangeCause) -> Vec<Cause> {
    let mut decisions = Vec::<TracedDecision>::new();
    let watched = Vec::from_iter(cause.actor());
    let world = run.history.rerun(entry.moment, Ticks(1), &watched, &mut |traced| {
        decisions.extend(Some(traced).filter(|it| it.decision.tick == entry.record.tick()));
    });
    let (describer, subject) =
        (Describer { world: &*world, project: &run.project }, entry.record.subject());
    let (pack, project) = (world.pack(), &run.project);
    let cost_of =
        |command: CommandIndex| sites::command_field(project, pack.command_id(command), "cost");
    let is_of_attribute = matches!(
        entry.record,
        Record::Runtime(Event { kind: EventKind::AttributeChanged { .. }, .. })
    );
    let single = match *cause {
        ChangeCause::Action { actor, command, ref node, .. } => {
            return describer.action_causes(actor, command, node.as_ref(), &decisions);
        }
        ChangeCause::Payment { unit, command } => {
            let (unit, name) = (world.name(unit), world.command_name(command));
            Cause::new(For, format!("{unit} was given {name}, and this is its cost."))
                .link_to(cost_of(command))
        }
        ChangeCause::Refund { unit, command } => {
            let (unit, name) = (world.name(unit), world.command_name(command));
            let text = format!("{name} of {unit} did not succeed, so what was paid came back.");
            Cause::new(For, text).link_to(cost_of(command))
        }
        ChangeCause::Drift(since) => {
            let span = entry.record.tick() - since;
            let text = format!(
                "Its kind makes it drift, which it did for {}.",
                world.describe_ticks(span)
            );
            Cause::new(For, text).link_to(describer.kind_field(subject, "drifts"))
        }
        ChangeCause::Rule(at) if is_of_attribute => describer.attribute_rule_cause(subject, at),
        ChangeCause::Rule(at) => describer.rule_cause(subject, at),
        ChangeCause::Expiry => Cause::new(Neutral, "It was granted for a time, which ran out."),
        ChangeCause::Patch => Cause::new(Neutral, "Its kind was edited.").link_to(
            describer.kind_field(subject, if is_of_attribute { "attributes" } else { "tags" }),
        ),
        ChangeCause::Script => Cause::new(Neutral, "A step of the scenario's script did it."),
        ChangeCause::Game if describer.world.is_game() => {
            Cause::new(Neutral, "The game's own code set it, or an attached editor did.")
        }
        ChangeCause::Game => {
            Cause::new(Neutral, "It was set by hand, or by an edit of the scenario.")
        }
    };
    vec![single]
}

pub fn smart_causes(
    describer: &Describer<'_>,
    unit: ActorId,
    verdicts: &[(CommandIndex, SmartVerdict)],
) -> Vec<Cause> {
    let world = describer.world;
    let judged = verdicts.iter().map(|(command, verdict)| {
        let (name, id) = (world.command_name(*command), world.pack().command_id(*command));
        match verdict {
            SmartVerdict::Chosen(_) => Cause::new(For, format!("{name} is the first that suits.")),
            SmartVerdict::Unsuited => {
                Cause::new(Against, format!("{name} takes another type of target."))
                    .link_to(sites::command_field(describer.project, id, "target"))
            }
            SmartVerdict::Unavailable(reason) => {
                let links =
                    describer.rejection_causes(unit, *command, reason, &[]).swap_remove(0).links;
                Cause {
                    links,
                    ..Cause::new(Against, format!("Not {name}: {}.", world.describe_reason(reason)))
                }
            }
        }
    });
    let text = if verdicts.is_empty() {
        "Its kind has no right-click list."
    } else {
        "Its kind lists the commands to try."
    };
    judged.chain([Cause::new(Neutral, text).link_to(describer.kind_field(unit, "smart"))]).collect()
}

impl Describer<'_> {
    /// Lists the actions that made changes at a node, each with the values that it read.
    fn action_causes(
        &self,
        actor: ActorId,
        command: Option<CommandIndex>,
        node: Option<&NodeRef>,
        decisions: &[TracedDecision],
    ) -> Vec<Cause> {
        let is_relevant = |it: &&TracedDecision| match (&it.decision.site, &it.decision.result) {
            (Site::Effect { .. }, _) => true,
            (Site::Node(at, _), DecisionResult::Changed) => Some(at) == node,
            (Site::Command(..), DecisionResult::Changed) => node.is_none(),
            _ => false,
        };
        let actions = decisions.iter().filter(is_relevant).filter_map(|it| self.cause(it));
        let (world, pack) = (self.world, self.world.pack());
        let runner = command.map_or("its brain", |it| world.command_name(it));
        let site = node.map(|node| Site::Node(node.clone(), NodeField::WholeNode));
        let place = site.and_then(|site| Some(sites::field_of(&site, pack, self.project)?.place));
        let place = place
            .or(command.map(|it| sites::command_field(self.project, pack.command_id(it), "runs")));
        let who = Cause::new(Neutral, format!("{} was running {runner}.", world.name(actor)));
        [who.link_to(place)].into_iter().chain(actions.take(MAX_ACTIONS)).collect()
    }

    fn attribute_rule_cause(&self, actor: ActorId, position: usize) -> Cause {
        let rules = self.kind_of(actor).map(|kind| &kind.attribute_rules);
        let Some((name, formula)) = rules.and_then(|it| it.get_index(position)) else {
            return Cause::new(Neutral, "An attribute rule of its kind did it.");
        };
        let formula = sentence::describe_expr(formula, self.project);
        let place = self.kind_field(actor, "attribute_rules").map(|rules| rules.key(name));
        Cause::new(For, format!("Its kind keeps {name} at {formula}.")).link_to(place)
    }

    fn kind_of(&self, actor: ActorId) -> Option<&FlatKind> {
        let pack = self.world.pack();
        let kind = pack.kind_id(self.world.runtime().kind_of(actor)?);
        pack.content.kinds.get(kind).map(|it| &**it)
    }

    fn rule_cause(&self, actor: ActorId, position: usize) -> Cause {
        let (runtime, pack) = (self.world.runtime(), self.world.pack());
        let Some(rule) = self.kind_of(actor).and_then(|kind| kind.tag_rules.get(position)) else {
            return Cause::new(Neutral, "A tag rule of its kind did it.");
        };
        let (Tag(tag), when) = (&rule.tag, sentence::describe_expr(&rule.when, self.project));
        let place = self.kind_field(actor, "tag_rules").map(|rules| rules.index(position));
        let cause = Cause::new(For, format!("Its kind grants {tag} while {when}.")).link_to(place);
        let read = pack.attributes.iter().filter(|(_, name, _)| {
            rule.when.any(
                &|it| matches!(it, Expr::Attribute(of, read) if read == name && **of == Expr::Unit),
            )
        });
        read.fold(cause, |cause, (attribute, name, _)| {
            cause.with_detail(
                name,
                Real::hundredths(runtime.attribute(self.world.host(), actor, attribute)),
            )
        })
    }
}
