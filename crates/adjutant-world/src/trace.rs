//! Writes records as lines of JSON.

#![deny(clippy::wildcard_enum_match_arm)]

use adjutant_core::colony::{BoardEvent, ClaimChange, Record, Release, Urgency};
use adjutant_core::model::{SenseChange, limits};
use adjutant_core::runtime::{
    ActorId, ChangeCause, CheckStage, Event, EventKind, NodeRef, OrderChange, Outcome, Reason,
    Runner, SmartVerdict, Tick, Ticks,
};
use serde_json::{Value as Json, json};

use crate::{Describe, World};

impl World {
    /// Returns a record's line of the trace, which is a JSON object. Call it before the next tick.
    pub fn trace_line(&self, record: &Record) -> String {
        (self as &dyn Describe).trace_object(record).to_string()
    }

    /// Returns the line that ends a trace, after the last tick has run.
    pub fn last_trace_line(&self) -> String {
        let Ticks(tick) = self.runtime.now() - Tick(1);
        let hash = format!("{:016x}", self.state_hash());
        json!({"tick": tick, "event": "end", "hash": hash}).to_string()
    }
}

#[doc(hidden)]
impl dyn Describe + '_ {
    pub fn trace_object(&self, record: &Record) -> Json {
        match record {
            Record::Runtime(event) => self.event_line(event),
            Record::Board(event) => self.board_line(event),
            _ => Json::Null,
        }
    }

    fn event_line(&self, event: &Event) -> Json {
        use EventKind::*;
        let name = |actor: ActorId| self.name(actor);
        let (kind, details) = match event.kind {
            Order { order, command, ref change, .. } => {
                let (kind, details) = self.order_change(event.actor, change);
                let command = self.runtime().pack().command_id(command);
                (kind, merged(json!({"command": command, "order": order}), details))
            }
            Said(ref line) => ("said", json!({"says": line.as_str()})),
            Stalled(ref node) => {
                ("stalled", node.as_ref().map_or(Json::Null, |it| self.node("node", it)))
            }
            Spawned => ("spawned", Json::Null),
            Removed => ("removed", Json::Null),
            PickedUp { stack, from, count, .. } => {
                ("picked_up", json!({"item": name(stack), "from": name(from), "count": count}))
            }
            PutDown { stack, into, count, .. } => {
                ("put_down", json!({"item": name(stack), "into": into.map(name), "count": count}))
            }
            UsedUp { stack, count, .. } => {
                ("used_up", json!({"item": name(stack), "count": count}))
            }
            WorkBegun(on) => ("work_begun", json!({"on": name(on)})),
            Sensed { other, change, .. } => {
                let kind = match change {
                    SenseChange::Saw => "saw",
                    SenseChange::Lost => "lost",
                    SenseChange::Heard => "heard",
                    SenseChange::Forgot => "forgot",
                    _ => "",
                };
                (kind, json!({"other": name(other)}))
            }
            Noise { at, loudness, .. } => {
                ("noise", json!({"x": at.x, "y": at.y, "loudness": loudness}))
            }
            Sent { to, tag, .. } => {
                ("sent", json!({"to": name(to), "tag": self.runtime().pack().tag_name(tag)}))
            }
            StateChanged { runner, ref state, is_entered, .. } => {
                let runner = match runner {
                    Runner::DefaultCommand(it) => {
                        json!({"command": self.runtime().pack().command_id(it)})
                    }
                    Runner::Brain => json!({"brain": true}),
                    _ => Json::Null,
                };
                (
                    if is_entered { "entered" } else { "exited" },
                    merged(runner, self.node("state", state)),
                )
            }
            AttributeChanged { attribute, from, to, ref cause, .. } => {
                let attribute = self.runtime().pack().attribute_name(attribute);
                (
                    "attribute",
                    merged(
                        json!({"attribute": attribute, "from": from, "to": to}),
                        self.cause(cause),
                    ),
                )
            }
            TagChanged { tag, is_gained, ref cause, .. } => {
                let kind = if is_gained { "tag_gained" } else { "tag_lost" };
                (
                    kind,
                    merged(json!({"tag": self.runtime().pack().tag_name(tag)}), self.cause(cause)),
                )
            }
            SmartOrder { ref verdicts, .. } => {
                let chosen =
                    verdicts.last().filter(|(_, it)| matches!(it, SmartVerdict::Chosen(_)));
                (
                    "smart_order",
                    json!({"chose": chosen.map(|&(it, _)| self.runtime().pack().command_id(it))}),
                )
            }
            MaterialWanted => ("material_wanted", Json::Null),
            TaskWanted { task_type, .. } => {
                ("task_wanted", json!({"type": self.runtime().pack().task_type_id(task_type)}))
            }
            _ => ("", Json::Null),
        };
        let subject =
            if matches!(event.kind, Order { .. } | StateChanged { .. }) { "unit" } else { "actor" };
        merged(json!({"tick": event.tick, "event": kind, subject: name(event.actor)}), details)
    }

    fn order_change(&self, unit: ActorId, change: &OrderChange) -> (&'static str, Json) {
        use OrderChange::*;
        match change {
            Ignored => ("ignored", Json::Null),
            Rejected(reason) => ("rejected", self.reason(unit, reason)),
            Queued => ("queued", Json::Null),
            Started => ("started", Json::Null),
            Displaced => ("displaced", Json::Null),
            Blocked(unmet) => ("blocked", self.reason(unit, &Reason::Requirements(unmet.clone()))),
            Dropped(reason) => ("dropped", self.reason(unit, reason)),
            Ended(outcome) => {
                let result = match outcome {
                    Outcome::Succeeded => "succeeded",
                    Outcome::Cancelled => "cancelled",
                    Outcome::Failed => "failed",
                    _ => "",
                };
                ("ended", json!({"result": result}))
            }
            Entered(state) => ("entered", self.node("state", state)),
            Exited(state) => ("exited", self.node("state", state)),
            _ => ("", Json::Null),
        }
    }

    fn cause(&self, cause: &ChangeCause) -> Json {
        let (pack, name) = (self.runtime().pack(), |actor: ActorId| self.name(actor));
        match *cause {
            ChangeCause::Action { actor, order, command, ref node, .. } => {
                let command = command.map(|it| pack.command_id(it));
                let fields = json!({"cause": "action", "by": name(actor), "command": command, "order": order});
                merged(fields, node.as_ref().map(|it| self.node("node", it)).unwrap_or_default())
            }
            ChangeCause::Payment { unit, command, .. } => {
                json!({"cause": "cost", "by": name(unit), "command": pack.command_id(command)})
            }
            ChangeCause::Refund { unit, command, .. } => {
                json!({"cause": "refund", "by": name(unit), "command": pack.command_id(command)})
            }
            ChangeCause::Drift(_) => json!({"cause": "drift"}),
            ChangeCause::Rule(_) => json!({"cause": "rule"}),
            ChangeCause::Expiry => json!({"cause": "expiry"}),
            ChangeCause::Patch => json!({"cause": "patch"}),
            ChangeCause::Script => json!({"cause": "script"}),
            ChangeCause::Game => json!({"cause": "game"}),
            _ => Json::Null,
        }
    }

    fn node(&self, key: &str, node: &NodeRef) -> Json {
        json!({key: node.name(), "tree": self.runtime().pack().tree_id(node.tree())})
    }

    fn reason(&self, unit: ActorId, reason: &Reason) -> Json {
        let mut details = match reason {
            Reason::NoReceiver => json!({"reason": "no_receiver"}),
            Reason::Requirements(unmet) => {
                let tags = unmet.tags.iter().map(|offending| {
                    let name = self.runtime().pack().tag_name(offending.tag);
                    let time = offending.time_left.map(|left| json!({"ticks_left": left}));
                    let fields = json!({"list": offending.list.field_name(), "tag": name});
                    merged(fields, time.unwrap_or_default())
                });
                let needs = unmet.needs.iter().map(|reason| reason.as_str());
                let (tags, needs): (Json, Json) = (tags.collect(), needs.collect());
                json!({"reason": "requirements", "tags": tags, "needs": needs})
            }
            Reason::Refused { by, says, .. } => {
                json!({"reason": "refused", "by": self.name(*by), "says": says.as_str()})
            }
            Reason::InvalidTarget => json!({"reason": "invalid_target"}),
            Reason::NoRoom { by, .. } => {
                json!({"reason": "no_room", "by": by.map(|it| self.name(it))})
            }
            Reason::Cleared => json!({"reason": "cleared"}),
            Reason::Cost(short) => {
                let short = short.iter().map(|it| {
                    let attribute = self.runtime().pack().attribute_name(it.attribute);
                    json!({"attribute": attribute, "price": it.price, "held": it.held})
                });
                json!({"reason": "cost", "short": short.collect::<Json>()})
            }
            Reason::QueueFull => {
                let own = self.runtime().kind_def(unit).and_then(|kind| kind.queue_limit);
                let limit = own.map_or(usize::MAX, |it| it as usize).min(limits::QUEUED_ORDERS);
                json!({"reason": "queue_full", "limit": limit})
            }
            Reason::Removed => json!({"reason": "removed"}),
            _ => json!({}),
        };
        if let Some(stage) = reason.check_stage() {
            details["stage"] = if stage == CheckStage::Admission { "admit" } else { "vet" }.into();
        }
        details
    }

    fn board_line(&self, event: &BoardEvent) -> Json {
        let (name, details) = match &event.change {
            ClaimChange::Claimed { weight, urgency, source, .. } => {
                let mut factors = json!({
                    "type": weight.task_type,
                    "object": weight.object,
                    "preference": weight.preference,
                    "position": weight.position,
                    "total": weight.total,
                });
                if let Some(aging) = weight.aging {
                    factors["aging"] = aging.into();
                }
                for (name, factor) in weight.factors() {
                    factors["factors"][name] = factor.into();
                }
                let mut details = json!({"distance": weight.distance, "weight": factors});
                if *urgency != Urgency::Usual {
                    details["urgency"] = urgency_name(*urgency).into();
                }
                if let Some(source) = source {
                    details["source"] = self.name(*source).into();
                }
                ("claimed", details)
            }
            ClaimChange::Released(why) => ("released", self.release(*why)),
            ClaimChange::Denied(obstacle) => {
                ("denied", json!({"why": self.describe_obstacle(obstacle)}))
            }
            ClaimChange::Completed => ("completed", Json::Null),
            _ => ("", Json::Null),
        };
        let line = json!({
            "tick": event.tick,
            "event": name,
            "unit": self.name(event.worker),
            "task": self.runtime().pack().task_type_id(event.task.task_type),
            "object": self.name(event.task.object),
        });
        merged(line, details)
    }

    fn release(&self, why: Release) -> Json {
        match why {
            Release::Failed => json!({"why": "failed"}),
            Release::Rejected => json!({"why": "rejected"}),
            Release::Cancelled => json!({"why": "cancelled"}),
            Release::Withdrawn => json!({"why": "withdrawn"}),
            Release::FinishedByAnother => json!({"why": "finished_by_another"}),
            Release::TakenOver(by) => json!({"why": "taken_over", "by": self.name(by)}),
            Release::Interrupted(by) => json!({"why": "interrupted", "by": urgency_name(by)}),
            Release::Forbidden => json!({"why": "forbidden"}),
            Release::Never => json!({"why": "never"}),
            _ => Json::Null,
        }
    }
}

fn urgency_name(urgency: Urgency) -> &'static str {
    match urgency {
        Urgency::Usual => "usual",
        Urgency::Alert => "alert",
        Urgency::Vital => "vital",
        _ => "",
    }
}

fn merged(mut object: Json, more: Json) -> Json {
    if let (Json::Object(object), Json::Object(more)) = (&mut object, more) {
        object.extend(more);
    }
    object
}
