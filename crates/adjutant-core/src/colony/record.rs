//! What the board reports.

use serde::{Deserialize, Serialize};

use super::{Obstacle, Task, Urgency, Weight};
use crate::runtime::{ActorId, ChangeCause, Event, EventKind, OrderChange, Reason, Text, Tick};

/// Something that happened.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum Record {
    /// One of the runtime's events, which the board has seen.
    Runtime(Event),
    /// A change to a claim.
    Board(BoardEvent),
}

/// A change to a worker's claim.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct BoardEvent {
    /// When.
    pub tick: Tick,
    /// Whose claim.
    pub worker: ActorId,
    /// On which task.
    pub task: Task,
    /// What happened.
    pub change: ClaimChange,
}

/// What a [`BoardEvent`] reports.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum ClaimChange {
    /// The worker took the task.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Claimed {
        /// What it weighed.
        weight: Weight,
        /// How urgent it was.
        urgency: Urgency,
        /// The material, for a sub-task of a site that is supplied per source.
        source: Option<ActorId>,
        /// Whether the player ordered it, whatever it weighed.
        is_direct: bool,
    },
    /// The claim ended with the task not done.
    Released(Release),
    /// The task is done.
    Completed,
    /// The worker was ordered to do the task, and cannot.
    Denied(Obstacle),
}

/// Why a claim ended with its task not done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum Release {
    /// Its order failed.
    Failed,
    /// Its order was rejected or refused.
    Rejected,
    /// Its order was cancelled or displaced, or its worker was removed.
    Cancelled,
    /// The task was taken off the board.
    Withdrawn,
    /// Another worker finished it.
    FinishedByAnother,
    /// This worker was far better placed, or was ordered to do it.
    TakenOver(ActorId),
    /// Something this urgent came up.
    Interrupted(Urgency),
    /// Its object, its material or its destination was forbidden.
    Forbidden,
    /// The worker's preference became zero.
    Never,
}

#[doc(hidden)]
impl Record {
    /// Returns the speaker and the text, if the record is speech or a refusal.
    pub fn speech(&self) -> Option<(ActorId, &Text)> {
        let Self::Runtime(event) = self else { return None };
        use OrderChange::{Dropped, Rejected};
        match &event.kind {
            EventKind::Said(text) => Some((event.actor, text)),
            EventKind::Order {
                change:
                    Rejected(Reason::Refused { by, says }) | Dropped(Reason::Refused { by, says }),
                ..
            } => Some((*by, says)),
            _ => None,
        }
    }

    pub fn tick(&self) -> Tick {
        match self {
            Self::Runtime(Event { tick, .. }) | Self::Board(BoardEvent { tick, .. }) => *tick,
        }
    }

    /// Returns what changed an attribute or a tag, if that is what the record tells.
    pub fn change_cause(&self) -> Option<&ChangeCause> {
        use EventKind::{AttributeChanged, TagChanged};
        match self {
            Self::Runtime(Event {
                kind: AttributeChanged { cause, .. } | TagChanged { cause, .. },
                ..
            }) => Some(cause),
            _ => None,
        }
    }

    /// Returns whether it is an entry of the runtime's journal, which a game may not keep.
    pub fn is_from_journal(&self) -> bool {
        self.change_cause().is_some()
            || matches!(self, Self::Runtime(Event { kind: EventKind::SmartOrder { .. }, .. }))
    }

    /// Returns whether it tells of a state that belongs to no order, or of an event between trees.
    pub fn is_state_detail(&self) -> bool {
        use EventKind::{Sent, StateChanged};
        matches!(self, Self::Runtime(Event { kind: StateChanged { .. } | Sent { .. }, .. }))
    }

    /// Returns the actor that it happened to.
    pub fn subject(&self) -> ActorId {
        match self {
            Self::Runtime(event) => event.actor,
            Self::Board(event) => event.worker,
        }
    }
}
