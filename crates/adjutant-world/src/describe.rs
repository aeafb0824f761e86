//! Puts into words why an order or a task was turned down.

#![allow(missing_docs, reason = "only Adjutant itself uses this trait")]
#![deny(clippy::wildcard_enum_match_arm)]

use adjutant_core::colony::{Obstacle, Release, Urgency};
use adjutant_core::model::Real;
use adjutant_core::{ActorId, OffendingTag, Reason, Runtime, Ticks};

use crate::World;

impl Describe for World {
    fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    fn name(&self, actor: ActorId) -> &str {
        self.host.name(actor)
    }

    fn is_from_scenario(&self, actor: ActorId) -> bool {
        self.host.is_from_scenario(actor)
    }
}

/// A world whose actors have names.
pub trait Describe {
    fn runtime(&self) -> &Runtime;
    fn name(&self, actor: ActorId) -> &str;
    /// Returns whether the actor was placed and named, and not created during play.
    fn is_from_scenario(&self, actor: ActorId) -> bool;

    /// Returns a placed actor's name, or else the name of the actor's kind.
    fn label(&self, actor: ActorId) -> &str {
        let kind = self.runtime().kind_def(actor).filter(|_| !self.is_from_scenario(actor));
        kind.map_or(self.name(actor), |kind| kind.name.as_str())
    }

    fn describe_ticks(&self, span: Ticks) -> String {
        format!("{:.1} s", self.runtime().pack().seconds(span))
    }

    fn describe_reason(&self, reason: &Reason) -> String {
        match reason {
            Reason::NoReceiver => "It has no receiver for this command".to_owned(),
            Reason::Requirements(unmet) => {
                let tags = unmet.tags.iter().map(|offending| self.describe_tag_failure(offending));
                let needs = unmet.needs.iter().map(ToString::to_string);
                let mut parts = Vec::from_iter(tags.chain(needs));
                parts.dedup();
                parts.join("; ")
            }
            Reason::Refused { by, says, .. } => format!("{} refuses: “{says}”", self.name(*by)),
            Reason::InvalidTarget => "The target is not valid".to_owned(),
            &Reason::NoRoom { by, .. } => {
                let Some(actor) = by else { return "The ground is blocked".to_owned() };
                let is_builder = self.runtime().is_builder(actor);
                let state = if is_builder { "is building there" } else { "is in the way" };
                format!("{} {state}", self.name(actor))
            }
            Reason::Cleared => "The queue was cleared".to_owned(),
            Reason::Cost(short) if short.iter().any(|it| it.lacks_payer) => {
                "Nobody pays for it: it may need a team".to_owned()
            }
            Reason::Cost(short) => {
                let short = short.iter().map(|it| {
                    let name = self.runtime().pack().attribute_name(it.attribute);
                    let lacking = it.price.map(|price| Real::new(price - it.held));
                    lacking.map_or(format!("a price in {name}"), |it| format!("{it} more {name}"))
                });
                format!("Needs {}", short.collect::<Vec<_>>().join(" and "))
            }
            Reason::QueueFull => "The queue is at its limit".to_owned(),
            Reason::Removed => "It was removed".to_owned(),
            _ => String::new(),
        }
    }

    fn describe_tag_failure(&self, offending: &OffendingTag) -> String {
        if offending.is_target_missing {
            return "The order has no actor as its target".to_owned();
        }
        let time = offending.time_left.map(|left| format!(" for {}", self.describe_ticks(left)));
        let time = time.unwrap_or_default();
        format!(
            "{} {}{time}",
            offending.list.failure_label(),
            self.runtime().pack().tag_name(offending.tag)
        )
    }

    fn describe_release(&self, why: Release) -> String {
        match why {
            Release::TakenOver(by) => return format!("Taken over by {}", self.name(by)),
            Release::Failed => "Its order failed",
            Release::Rejected => "Its order was rejected",
            Release::Cancelled => "Its order was cancelled",
            Release::Withdrawn => "It was taken off the board",
            Release::FinishedByAnother => "The task is done",
            Release::Interrupted(Urgency::Vital) => "A vital need came up",
            Release::Interrupted(_) => "An alert came up",
            Release::Forbidden => "It was forbidden",
            Release::Never => "The preference became 0",
            _ => "",
        }
        .to_owned()
    }

    fn describe_obstacle(&self, obstacle: &Obstacle) -> String {
        use Obstacle::*;
        let (pack, round) =
            (self.runtime().pack(), |number: f64| Real::new((number * 10.0).round() / 10.0));
        match obstacle {
            Never => "Never: its preference is 0".to_owned(),
            Factor(name) => format!("Not now: its factor “{name}” is 0"),
            Forbidden => "Forbidden".to_owned(),
            Taken { by, weight, .. } => {
                let weight = weight.map(|it| format!(", for whom it weighs {it:.1}"));
                format!("Taken by {}{}", self.label(*by), weight.unwrap_or_default())
            }
            Unreachable => "Unreachable: no path from here".to_owned(),
            NotNeeded { attribute, level, threshold, .. } => {
                let (name, level) = (pack.attributes.name(*attribute), level.round() + 0.0);
                let or_less = if level > *threshold { " or less" } else { "" };
                format!("Not yet: {name} is {level}, needs {}{or_less}", round(*threshold))
            }
            NoMaterial(tag) => {
                format!("No material: no {} to spare within reach", pack.tag_name(*tag))
            }
            Unsupplied { tag, count, .. } => format!("Waits for {count} × {}", pack.tag_name(*tag)),
            NoRoom => "No room: no store within reach takes it".to_owned(),
            CannotCarry => "The worker can carry nothing".to_owned(),
            WouldEnclose(actor) => format!("Waits: it would wall in {}", self.name(*actor)),
            NotMeasured => "Not yet measured".to_owned(),
            Gone => "There is no such task".to_owned(),
            BackingOff(left) => format!("Failed: tries again in {}", self.describe_ticks(*left)),
            Rejected(reason) => self.describe_reason(reason),
            _ => String::new(),
        }
    }
}
