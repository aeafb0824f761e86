//! A host that gives the answers of one frame of a recording.

use std::cell::Cell;
use std::collections::VecDeque;

use adjutant_core::colony::{ColonyHost, Enclosure, Search};
use adjutant_core::recording::entry::{
    ActorFact, Answer, Asked, Effect, Entry, QuestionKey, Step, Subject,
};
use adjutant_core::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::facts::HostFacts;

pub struct ReplayHost<'a> {
    facts: &'a mut HostFacts,
    entries: VecDeque<(Step, Entry)>,
    /// The step from which each actor is unseen, latest first.
    vanishings: Vec<(Step, ActorId)>,
    step: Step,
    answers: FxHashMap<QuestionKey, Answers>,
    result: CallResult,
    /// The attributes that the game has changed by itself, with the values that they had.
    pub changes: Vec<(ActorId, AttributeIndex, [Option<f64>; 2])>,
    pub digest: Option<u32>,
}

/// The answers to one question, in the order in which they were given.
#[derive(Default)]
struct Answers {
    all: SmallVec<[Answer; 1]>,
    given: Cell<usize>,
}

/// What the call that began the step has led to.
#[derive(Default)]
struct CallResult {
    status: Option<Status>,
    effects: Vec<Effect>,
    spawned: Option<ActorId>,
}

impl<'a> ReplayHost<'a> {
    pub fn new(facts: &'a mut HostFacts, entries: Vec<(Step, Entry)>) -> Self {
        let vanishing = |(step, entry): &(Step, Entry)| match *entry {
            Entry::Actor(
                actor,
                ActorFact::OnGround { unseen, .. } | ActorFact::Position { unseen, .. },
            ) if unseen > 0 => Some((Step(step.0.saturating_sub(unseen)), actor)),
            _ => None,
        };
        let mut vanishings = Vec::from_iter(entries.iter().filter_map(vanishing));
        vanishings.sort_unstable_by(|a, b| b.cmp(a));
        let (step, answers, result, changes, digest) = Default::default();
        Self { facts, entries: entries.into(), vanishings, step, answers, result, changes, digest }
    }

    pub fn has_board_calls(&self) -> bool {
        self.entries.iter().any(|(_, entry)| matches!(entry, Entry::BoardCall(_)))
    }

    /// Goes on to the game's next call, and returns it. With none left, it takes in the rest.
    pub fn next_call(&mut self) -> Option<Entry> {
        while let Some(&(step, ref entry)) = self.entries.front() {
            let call = is_call(entry).then(|| self.entries.pop_front()).flatten();
            self.enter(step);
            if let Some((_, call)) = call {
                return Some(call);
            }
        }
        None
    }

    fn next_step(&mut self) {
        self.enter(Step(self.step.0.saturating_add(1)));
    }

    fn enter(&mut self, step: Step) {
        (self.step, self.result) = (step, CallResult::default());
        if !self.answers.is_empty() {
            // Clearing takes as long as the table was ever large.
            self.answers = FxHashMap::default();
        }
        while let Some((_, actor)) = self.vanishings.pop_if(|(from, _)| *from <= step) {
            self.facts.hide(actor);
        }
        while let Some((_, entry)) = self.entries.pop_front_if(|it| it.0 <= step && !is_call(&it.1))
        {
            self.take_in(entry);
        }
    }

    fn take_in(&mut self, entry: Entry) {
        match entry {
            Entry::Actor(actor, fact) => {
                if let ActorFact::Attribute(attribute, to) = fact
                    && self.facts.actor(actor).is_some_and(|it| it.is_established)
                {
                    let from = self.facts.stored_attribute(actor, attribute);
                    self.changes.push((actor, attribute, [from, to]));
                }
                self.facts.learn_of_actor(actor, fact);
            }
            Entry::World(fact) => self.facts.learn_of_world(fact),
            Entry::Answer(key, answer) => self.answers.entry(key).or_default().all.push(answer),
            Entry::OwnAnswer(key, holds) => {
                self.facts.world.last_answers.insert(key, holds);
                self.answers.entry(key).or_default().all.push(Answer::Flag(holds));
            }
            Entry::Status(status) => self.result.status = Some(status),
            Entry::Effect(effect) => self.result.effects.push(effect),
            Entry::Spawned(actor) => self.result.spawned = Some(actor),
            Entry::Digest(digest) => self.digest = Some(digest),
            Entry::Skip(_) | Entry::Call(_) | Entry::BoardCall(_) | Entry::Runtime(_) => {}
        }
    }

    /// A question that is asked more often than it was gets the last answer again.
    fn answer(&self, asked: Asked, subject: impl Subject) -> Option<&Answer> {
        let answers = self.answers.get(&asked.about(subject))?;
        answers.all.get(answers.given.replace(answers.given.get() + 1)).or(answers.all.last())
    }

    fn flag(&self, asked: Asked, subject: impl Subject) -> Option<bool> {
        if let Answer::Flag(holds) = self.answer(asked, subject)? { Some(*holds) } else { None }
    }

    fn length(&self, asked: Asked, subject: impl Subject) -> Option<f64> {
        if let Answer::Length(length) = self.answer(asked, subject)? { *length } else { None }
    }

    fn place(&self, asked: Asked, subject: impl Subject) -> Option<Location> {
        if let Answer::Place(place) = self.answer(asked, subject)? { *place } else { None }
    }

    fn action(&mut self, cx: &mut ActionContext<'_>) -> Status {
        let from = self.position(cx.unit());
        self.next_step();
        let walk = from.zip(self.position(cx.unit()));
        self.result.effects.drain(..).for_each(|effect| effect.repeat(cx, walk));
        self.result.status.unwrap_or(Status::Running)
    }
}

fn is_call(entry: &Entry) -> bool {
    matches!(entry, Entry::Call(_) | Entry::BoardCall(_))
}

impl Host for ReplayHost<'_> {
    fn position(&self, actor: ActorId) -> Option<Location> {
        self.facts.actor(actor)?.position
    }

    fn attribute(&self, actor: ActorId, attribute: AttributeIndex) -> Option<f64> {
        self.facts.stored_attribute(actor, attribute)
    }

    fn set_attribute(&mut self, actor: ActorId, attribute: AttributeIndex, value: f64) {
        self.facts.store_attribute(actor, attribute, Some(value));
        self.next_step();
    }

    fn start_action(&mut self, _: HostAction<'_>, cx: &mut ActionContext<'_>) -> Status {
        self.action(cx)
    }

    fn poll_action(&mut self, cx: &mut ActionContext<'_>) -> Status {
        self.action(cx)
    }

    fn stop_action(&mut self, cx: &mut ActionContext<'_>, _: ExitReason) {
        self.action(cx);
    }

    fn move_bodies(&mut self, _: &MovePhase<'_>) {
        self.next_step();
    }

    fn find_actors(&self, center: Location, radius: f64, found: &mut Vec<ActorId>) -> bool {
        self.facts.find_actors(center, radius, found)
    }

    fn contains(&self, location: Location) -> bool {
        self.flag(Asked::Contains, location).unwrap_or(true)
    }

    fn is_disabled(&self, actor: ActorId) -> bool {
        self.facts.is_disabled(actor)
    }

    fn is_line_clear(&self, from: Location, to: Location) -> bool {
        self.flag(Asked::IsLineClear, (from, to)).unwrap_or(true)
    }

    fn facing(&self, actor: ActorId) -> Option<Location> {
        self.facts.actor(actor)?.facing
    }

    fn map(&self) -> Option<&dyn WorldMap> {
        self.facts.world.has_map.then_some(self)
    }

    fn path_length(&self, from: Extent, to: Extent) -> Option<f64> {
        self.length(Asked::PathLength, (from, to))
    }

    fn has_path(&self, worker: ActorId, item: ActorId) -> bool {
        self.flag(Asked::HasPath, (worker, item)).unwrap_or(true)
    }

    fn relation(&self, unit: ActorId, target: ActorId) -> Option<Relation> {
        self.facts.relation(unit, target)
    }

    fn formation_place(&self, wanted: Location, center: Location, _: &[Location]) -> Location {
        self.place(Asked::FormationPlace, (wanted, center)).unwrap_or(wanted)
    }

    fn spawn(&mut self, pack: &Pack, kind: KindIndex, _: Location) -> Option<ActorId> {
        self.next_step();
        let actor = self.result.spawned?;
        self.facts.name_as(actor, || pack.kinds[kind].name.to_string());
        Some(actor)
    }

    fn vacate(&mut self, _: Extent) {
        self.next_step();
    }

    fn stack(&self, actor: ActorId) -> Option<Stack> {
        self.facts.stack(actor)
    }

    fn set_stack(&mut self, _: ActorId, _: Stack) {
        self.next_step();
    }

    fn contents(&self, holder: ActorId) -> &[ActorId] {
        self.facts.contents(holder)
    }

    fn removed(&mut self, actor: ActorId) {
        self.facts.remove(actor);
        self.next_step();
    }

    fn implements(&self, id: &str) -> bool {
        self.facts.implements(id)
    }

    fn condition(&self, id: &str, unit: Option<ActorId>, arguments: Arguments<'_>) -> bool {
        let answer = self.flag(Asked::Condition, (id, (unit, arguments)));
        answer.unwrap_or_else(|| self.facts.condition(id, unit, arguments))
    }

    fn can_use(&self, unit: ActorId, ability: TagIndex) -> bool {
        self.flag(Asked::CanUse, (unit, ability))
            .unwrap_or_else(|| self.facts.can_use(unit, ability))
    }

    fn obeys(&self, question: &Question<'_>) -> Option<Obedience> {
        let answer = self.answer(Asked::Obeys, question)?;
        if let Answer::Obedience(obedience) = answer { Some(obedience.clone()) } else { None }
    }

    fn is_valid_target(&self, question: &Question<'_>) -> Option<bool> {
        self.flag(Asked::IsValidTarget, question)
    }

    fn does_work_of(&self, command: &str) -> bool {
        self.facts.does_work_of(command)
    }
}

impl WorldMap for ReplayHost<'_> {
    fn can_stand(&self, at: Location) -> bool {
        self.flag(Asked::CanStand, at).unwrap_or(true)
    }

    fn path_length(&self, from: Extent, to: Extent) -> Option<f64> {
        Host::path_length(self, from, to)
    }

    fn carries_sound(&self, noise: Location, listener: Location, range: f64) -> bool {
        self.flag(Asked::CarriesSound, ((noise, listener), range)).unwrap_or(true)
    }

    fn route_points(&self, name: &str) -> Option<&[Location]> {
        self.facts.world.routes.get(name).map(Vec::as_slice)
    }

    fn zone_areas(&self, name: &str) -> Option<&[ZoneArea]> {
        self.facts.world.zones.get(name).map(Vec::as_slice)
    }
}

impl ColonyHost for ReplayHost<'_> {
    fn search(&self, from: ActorId) -> Box<dyn Search + '_> {
        Box::new(ReplayedSearch { host: self, origin: (from, false) })
    }

    fn search_toward(&self, object: ActorId) -> Box<dyn Search + '_> {
        Box::new(ReplayedSearch { host: self, origin: (object, true) })
    }

    fn can_reach(&self, worker: ActorId, object: ActorId) -> bool {
        self.flag(Asked::CanReach, (worker, object)).unwrap_or(true)
    }

    fn openings(&self) -> u64 {
        self.facts.world.openings
    }

    fn shortest_path(&self, straight: f64) -> f64 {
        self.length(Asked::ShortestPath, straight)
            .unwrap_or(self.facts.world.path_bound.of(straight))
    }

    fn route_left(&self, worker: ActorId) -> Option<f64> {
        self.length(Asked::RouteLeft, worker)
    }

    fn enclosure(&self, site: ActorId) -> Enclosure {
        match self.answer(Asked::Enclosure, site).cloned() {
            Some(Answer::Enclosure { covered, shut_in }) => Enclosure::new(covered, shut_in),
            _ => Enclosure::default(),
        }
    }

    fn way_out(&self, site: ActorId) -> Option<Location> {
        self.place(Asked::WayOut, site)
    }
}

struct ReplayedSearch<'s, 'a> {
    host: &'s ReplayHost<'a>,
    /// The actor that it starts from, and whether paths lead toward that one.
    origin: (ActorId, bool),
}

impl Search for ReplayedSearch<'_, '_> {
    fn distance_to(&mut self, actor: ActorId, _: f64) -> Option<f64> {
        self.host.length(Asked::Distance, (self.origin, actor))
    }

    fn tiles_visited(&self) -> u64 {
        match self.host.answer(Asked::TilesVisited, self.origin) {
            Some(&Answer::Count(tiles)) => tiles,
            _ => 0,
        }
    }
}
