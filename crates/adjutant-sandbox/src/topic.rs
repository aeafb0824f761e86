//! The categories of event, for filters and breakpoints, and a description of each event.

use adjutant_core::colony::{BoardEvent, ClaimChange, Record};
use adjutant_core::model::{Real, SenseChange, id_to_title};
use adjutant_core::runtime::{
    ActorId, ChangeCause, EventKind, OrderChange, Outcome, Reason, SmartVerdict,
};
use serde::{Deserialize, Serialize};

use super::WorldView;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Topic {
    Order,
    Rejection,
    Refusal,
    Failure,
    State,
    Sense,
    Sent,
    Claim,
    Speech,
    Item,
    Actor,
    Attribute,
    Tag,
}

impl Topic {
    pub const ALL: [Self; 13] = {
        use Topic::*;
        [
            Order, Rejection, Refusal, Failure, State, Attribute, Tag, Sense, Sent, Claim, Speech,
            Item, Actor,
        ]
    };

    pub fn of(record: &Record) -> Self {
        use EventKind::*;
        use OrderChange::{Dropped, Ended, Entered, Exited, Rejected};
        let kind = match record {
            Record::Runtime(event) => &event.kind,
            Record::Board(BoardEvent { change: ClaimChange::Denied(_), .. }) => {
                return Self::Rejection;
            }
            Record::Board(_) => return Self::Claim,
        };
        match kind {
            Order { change: Rejected(reason) | Dropped(reason), .. } => match reason {
                Reason::Refused { .. } => Self::Refusal,
                Reason::Cleared | Reason::Removed => Self::Order,
                _ => Self::Rejection,
            },
            Order { change: Ended(Outcome::Failed), .. } | Stalled(_) => Self::Failure,
            Order { change: Entered(_) | Exited(_), .. } | StateChanged { .. } => Self::State,
            Sensed { .. } | Noise { .. } => Self::Sense,
            Sent { .. } => Self::Sent,
            Order { .. } | SmartOrder { .. } => Self::Order,
            AttributeChanged { .. } => Self::Attribute,
            TagChanged { .. } => Self::Tag,
            Said(_) => Self::Speech,
            Spawned | Removed => Self::Actor,
            PickedUp { .. } | PutDown { .. } | UsedUp { .. } | WorkBegun(_) | MaterialWanted => {
                Self::Item
            }
            TaskWanted { .. } => Self::Claim,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Order => "Orders",
            Self::Rejection => "Rejections",
            Self::Refusal => "Refusals",
            Self::Failure => "Failures",
            Self::State => "States",
            Self::Sense => "Senses and noises",
            Self::Sent => "Sent events",
            Self::Claim => "Claims",
            Self::Speech => "Speech",
            Self::Item => "Work and items",
            Self::Actor => "Spawns and removals",
            Self::Attribute => "Changes of attributes",
            Self::Tag => "Changes of tags",
        }
    }

    pub fn is_setback(self) -> bool {
        matches!(self, Self::Rejection | Self::Refusal | Self::Failure)
    }
}

impl dyn WorldView + '_ {
    /// Describes what happened, without the name of its subject.
    pub fn describe_record(&self, record: &Record) -> String {
        match record {
            Record::Runtime(event) => self.describe_event(&event.kind),
            Record::Board(BoardEvent { task, change, .. }) => {
                let (name, object) =
                    (&self.pack().task_types[task.task_type].name, self.name(task.object));
                match change {
                    ClaimChange::Claimed { .. } => format!("Claimed {name}: {object}"),
                    ClaimChange::Completed => format!("Completed {name}: {object}"),
                    ClaimChange::Released(why) => {
                        format!("Left {name}: {object}. {}", self.describe_release(*why))
                    }
                    ClaimChange::Denied(why) => {
                        format!("Cannot do {name}: {object}. {}", self.describe_obstacle(why))
                    }
                }
            }
        }
    }

    fn describe_event(&self, kind: &EventKind) -> String {
        use EventKind::*;
        let name = |actor: ActorId| self.name(actor);
        match *kind {
            Order { command, ref change, .. } => {
                self.describe_change(self.command_name(command), change)
            }
            Said(ref line) => format!("Said “{line}”"),
            Stalled(ref node) => self.describe_stall(node.as_ref()),
            Spawned => "Spawned".to_owned(),
            Removed => "Removed from the world".to_owned(),
            PickedUp { from, count, .. } => format!("Picked up {count} of {}", name(from)),
            PutDown { stack, into: None, count } => format!("Put down {count} of {}", name(stack)),
            PutDown { stack, into: Some(into), count } => {
                format!("Put {count} of {} into {}", name(stack), name(into))
            }
            UsedUp { stack, count } => format!("Used up {count} of {}", name(stack)),
            WorkBegun(object) => format!("Began work on {}", name(object)),
            Sensed { other, change } => match change {
                SenseChange::Saw => format!("Saw {}", name(other)),
                SenseChange::Lost => format!("Lost sight of {}", name(other)),
                SenseChange::Heard => format!("Heard {}", name(other)),
                SenseChange::Forgot => format!("Forgot {}", name(other)),
            },
            Noise { at, loudness } => format!("Made a noise of {} at {at}", Real::new(loudness)),
            Sent { to, tag } => format!("Sent {} to {}", self.pack().tag_name(tag), name(to)),
            StateChanged { runner, ref state, is_entered } => {
                let verb = if is_entered { "entered" } else { "left" };
                format!("{}: {verb} {}", self.runner_name(runner), state.name())
            }
            AttributeChanged { attribute, from, to, ref cause } => {
                let (name, [from, to]) =
                    (self.pack().attribute_name(attribute), describe_step([from, to]));
                format!("{name} {from} → {to}, {}", self.describe_cause(cause))
            }
            TagChanged { tag, is_gained, ref cause } => {
                let verb = if is_gained { "Gained" } else { "Lost" };
                format!("{verb} {}, {}", self.pack().tag_name(tag), self.describe_cause(cause))
            }
            SmartOrder { target, ref verdicts } => {
                let chosen = match verdicts.last() {
                    Some(&(command, SmartVerdict::Chosen(_))) => self.command_name(command),
                    _ => "nothing suits",
                };
                format!("Smart order for {}: {chosen}", self.describe_value(&target.into()))
            }
            MaterialWanted => "Asked for its material".to_owned(),
            TaskWanted { task_type, .. } => {
                format!("Asked for the task {}", self.pack().task_types[task_type].name)
            }
        }
    }

    fn describe_cause(&self, cause: &ChangeCause) -> String {
        match *cause {
            ChangeCause::Action { actor, command, ref node, .. } => {
                let runner = command.map_or("brain", |it| self.command_name(it));
                let own_tree = command.and_then(|it| self.pack().commands.get(it)?.rules.tree?.1);
                let node = node.as_ref().map_or(String::new(), |node| {
                    let is_inner = own_tree.is_some_and(|own| own != node.tree());
                    let tree = is_inner
                        .then(|| format!(" › {}", id_to_title(self.pack().tree_id(node.tree()))));
                    format!("{} › {}", tree.unwrap_or_default(), self.node_title(node))
                });
                format!("by {}: {runner}{node}", self.name(actor))
            }
            ChangeCause::Payment { unit, command } => {
                format!("paid by {} for {}", self.name(unit), self.command_name(command))
            }
            ChangeCause::Refund { unit, command } => {
                format!("refunded by {} for {}", self.name(unit), self.command_name(command))
            }
            ChangeCause::Drift(since) => format!("by a drift since {}", self.describe_time(since)),
            ChangeCause::Rule(_) => "by a rule of its kind".to_owned(),
            ChangeCause::Expiry => "as its time ran out".to_owned(),
            ChangeCause::Patch => "by an edit of its kind".to_owned(),
            ChangeCause::Script => "by the script".to_owned(),
            ChangeCause::Game if self.is_game() => "by the game or the editor".to_owned(),
            ChangeCause::Game => "by hand".to_owned(),
        }
    }

    fn describe_change(&self, command: &str, change: &OrderChange) -> String {
        use OrderChange::*;
        match change {
            Ignored => format!("Ignored {command}: it is doing that already"),
            Rejected(Reason::Refused { says, .. }) | Dropped(Reason::Refused { says, .. }) => {
                format!("Refused {command}: “{says}”")
            }
            Rejected(reason) => format!("Rejected {command}: {}", self.describe_reason(reason)),
            Dropped(reason) => format!("Dropped {command}: {}", self.describe_reason(reason)),
            Queued => format!("Queued {command}"),
            Started => format!("Started {command}"),
            Blocked(unmet) => {
                let reason = Reason::Requirements(unmet.clone());
                format!("{command} waits: {}", self.describe_reason(&reason))
            }
            Displaced => format!("{command} was displaced"),
            Ended(Outcome::Succeeded) => format!("{command} succeeded"),
            Ended(Outcome::Cancelled) => format!("{command} was cancelled"),
            Ended(Outcome::Failed) => format!("{command} failed"),
            Entered(state) => format!("{command}: entered {}", state.name()),
            Exited(state) => format!("{command}: left {}", state.name()),
        }
    }
}

/// Rounds two values to hundredths, unless that hides the change.
fn describe_step(values: [f64; 2]) -> [Real; 2] {
    let rounded = values.map(Real::hundredths);
    if rounded[0] == rounded[1] { values.map(Real::new) } else { rounded }
}
