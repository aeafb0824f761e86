//! Recent speech, noises, hits and setbacks, as of the moment that is shown.

use std::collections::{BTreeMap, VecDeque};

use adjutant_core::colony::{BoardEvent, ClaimChange, Record, Release};
use adjutant_core::model::Location;
use adjutant_core::runtime::{
    ActorId, ChangeCause, CommandIndex, Event, EventKind, NodeRef, OrderChange, Outcome, Pack,
    Reason, Runner, Tick, Ticks,
};

use crate::history::{LogEntry, Serial};
use crate::{HistoryView, Topic, WorldView};

const BUBBLE_SECONDS: f64 = 2.5;
const MAX_NOISES: usize = 16;
const MAX_HITS: usize = 64;
const SETBACK_SECONDS: f64 = 10.0;
/// An order that leaves a state on every tick for this long is stuck, though it looks busy.
const STUCK_SECONDS: f64 = 1.0;

#[derive(Clone, Default)]
pub struct RecentEvents {
    /// What each actor said last.
    pub bubbles: BTreeMap<ActorId, SpeechBubble>,
    /// The last thing that went wrong for each unit.
    pub setbacks: BTreeMap<ActorId, Setback>,
    /// The latest noises, oldest first.
    pub noises: VecDeque<RecentNoise>,
    /// The latest changes that one actor has made to another's health, oldest first.
    pub hits: VecDeque<RecentHit>,
    /// The first and the last of the consecutive ticks in which each unit has left a state.
    exit_streaks: BTreeMap<ActorId, (Tick, Tick)>,
    next_serial: Serial,
}

#[derive(Clone)]
pub struct SpeechBubble {
    pub text: String,
    pub is_refusal: bool,
    until: Tick,
}

#[derive(Clone, Copy)]
pub struct RecentNoise {
    pub at: Location,
    pub loudness: f64,
    pub moment: Tick,
}

impl RecentNoise {
    /// How long a noise is shown.
    pub const SECONDS: f64 = 1.2;
}

#[derive(Clone, Copy)]
pub struct RecentHit {
    pub by: ActorId,
    pub on: ActorId,
    /// It is positive for healing.
    pub change: f64,
    pub moment: Tick,
}

impl RecentHit {
    /// How long a hit is shown.
    pub const SECONDS: f64 = 0.6;

    fn of(world: &dyn WorldView, entry: &LogEntry) -> Option<Self> {
        let Record::Runtime(Event { actor: on, kind, .. }) = &entry.record else { return None };
        let &EventKind::AttributeChanged {
            attribute,
            from,
            to,
            cause: ChangeCause::Action { actor: by, .. },
        } = kind
        else {
            return None;
        };
        let is_hit = by != *on && Some(attribute) == world.pack().health_attribute();
        is_hit.then_some(Self { by, on: *on, change: to - from, moment: entry.moment })
    }
}

#[derive(Clone)]
pub struct Setback {
    pub tick: Tick,
    pub what: String,
    pub why: String,
    pub serial: Serial,
    /// Whether it tells of a state that ends on every tick, and so holds only while that goes on.
    is_stuck: bool,
}

impl RecentEvents {
    /// Builds the state that watching the run up to the world's moment would have given.
    pub fn at(world: &dyn WorldView, history: &dyn HistoryView) -> Self {
        let since = world.now().0.checked_sub(world.pack().ticks(SETBACK_SECONDS).0);
        let next_serial =
            since.map_or_else(Serial::default, |since| history.log().end_at(Tick(since)));
        let mut recent = Self { next_serial, ..Self::default() };
        recent.catch_up(world, history);
        recent
    }

    /// Returns the first log entry that has not been read yet.
    pub fn next_serial(&self) -> Serial {
        self.next_serial
    }

    pub fn catch_up(&mut self, world: &dyn WorldView, history: &dyn HistoryView) {
        let (now, pack) = (world.now(), world.pack());
        let end = history.log().end_at(now);
        for (serial, entry) in
            history.log().range(std::mem::replace(&mut self.next_serial, end)..end)
        {
            let setback = setback(world, &entry.record, serial);
            if let Some((speaker, text)) = entry.record.speech() {
                let (text, until) = (text.to_string(), entry.moment + pack.ticks(BUBBLE_SECONDS));
                self.bubbles
                    .insert(speaker, SpeechBubble { text, is_refusal: setback.is_some(), until });
            }
            self.setbacks.extend(setback.map(|setback| (entry.record.subject(), setback)));
            self.detect_stuck_state(world, &entry.record, serial);
            self.hits.extend(RecentHit::of(world, entry));
            self.hits.drain(..self.hits.len().saturating_sub(MAX_HITS));
            if let Record::Runtime(Event { kind: EventKind::Noise { at, loudness }, .. }) =
                entry.record
            {
                self.noises.push_back(RecentNoise { at, loudness, moment: entry.moment });
                self.noises.drain(..self.noises.len().saturating_sub(MAX_NOISES));
            }
        }
        self.noises.retain(|noise| noise.moment + pack.ticks(RecentNoise::SECONDS) > now);
        self.hits.retain(|hit| hit.moment + pack.ticks(RecentHit::SECONDS) > now);
        self.exit_streaks.retain(|_, (_, last)| *last + Ticks(1) >= now);
        self.bubbles.retain(|_, bubble| bubble.until > now);
        self.setbacks.retain(|unit, setback| match setback.is_stuck {
            true => self.exit_streaks.get(unit).is_some_and(|(first, _)| *first <= setback.tick),
            false => setback.tick + pack.ticks(SETBACK_SECONDS) > now,
        });
    }

    fn detect_stuck_state(&mut self, world: &dyn WorldView, record: &Record, serial: Serial) {
        let Record::Runtime(Event { tick, actor, kind }) = record else { return };
        let state = match kind {
            EventKind::Order { change: OrderChange::Exited(state), .. } => state,
            // A default command may poll in its own tree, but what it runs should take time.
            &EventKind::StateChanged {
                runner: Runner::DefaultCommand(command),
                ref state,
                is_entered: false,
            } if !is_own_state(world.pack(), command, state) => state,
            _ => return,
        };
        let (first, last) = self.exit_streaks.entry(*actor).or_insert((*tick, *tick));
        if *last + Ticks(1) < *tick {
            *first = *tick;
        }
        *last = *tick;
        let is_reported = self.setbacks.get(actor).is_some_and(|setback| setback.tick >= *first);
        if *first + world.pack().ticks(STUCK_SECONDS) <= *tick && !is_reported {
            let what = format!("Stuck on {}", state.name());
            let why = "It ends on every tick".to_owned();
            self.setbacks
                .insert(*actor, Setback { tick: *tick, what, why, serial, is_stuck: true });
        }
    }
}

fn is_own_state(pack: &Pack, command: CommandIndex, state: &NodeRef) -> bool {
    let tree = pack.content.commands.get(pack.command_id(command)).and_then(|it| it.runs.tree());
    tree.is_some_and(|(_, tree)| tree.0 == pack.tree_id(state.tree()))
}

fn setback(world: &dyn WorldView, record: &Record, serial: Serial) -> Option<Setback> {
    let tick = record.tick();
    let (what, why) = match record {
        // The player's own actions need no notice, and a rejection has its own line.
        &Record::Board(BoardEvent {
            task,
            change:
                ClaimChange::Released(
                    why @ (Release::Failed | Release::TakenOver(_) | Release::Interrupted(_)),
                ),
            ..
        }) => (format!("Left {}", world.describe_task(task)), world.describe_release(why)),
        Record::Runtime(Event { kind: EventKind::Stalled(node), .. }) => {
            ("Endless loop".to_owned(), world.describe_stall(node.as_ref()))
        }
        Record::Runtime(Event { kind: EventKind::Order { command, change, .. }, .. }) => {
            let name = world.command_name(*command);
            match (change, Topic::of(record)) {
                (OrderChange::Ended(Outcome::Failed), _) => {
                    (format!("Failed {name}"), String::new())
                }
                (OrderChange::Rejected(reason) | OrderChange::Dropped(reason), topic)
                    if topic.is_setback() =>
                {
                    match reason {
                        Reason::Refused { says, .. } => {
                            (format!("Refused {name}"), format!("“{says}”"))
                        }
                        _ => (format!("Rejected {name}"), world.describe_reason(reason)),
                    }
                }
                _ => return None,
            }
        }
        _ => return None,
    };
    Some(Setback { tick, what, why, serial, is_stuck: false })
}
