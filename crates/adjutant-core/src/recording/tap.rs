//! A host that passes each call on to the game's, and writes down the answer.
//!
//! An answer that equals the trait's default is left out, unless the same question may well get
//! different answers within one step.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use super::entry::{Answer, Asked, Effect, Entry, PathBound, Subject, WorldFact};
use super::tape::{KnownWorld, Tape, is_same_place};
use crate::colony::{ColonyHost, Enclosure, Search};
use crate::model::{Extent, Location, ZoneArea};
use crate::runtime::*;

pub struct Tap<'a, H: ?Sized> {
    host: &'a mut H,
    tape: RefCell<&'a mut Tape>,
    effects: Vec<Effect>,
}

impl<'a, H: Host + ?Sized> Tap<'a, H> {
    pub fn new(host: &'a mut H, tape: &'a mut Tape) -> Self {
        Self { host, tape: RefCell::new(tape), effects: Vec::new() }
    }

    fn answer(&self, asked: Asked, subject: impl Subject, answer: Answer) {
        self.tape.borrow_mut().write(&Entry::Answer(asked.about(subject), answer));
    }

    fn usually_true(&self, asked: Asked, subject: impl Subject, holds: bool) -> bool {
        if !holds {
            self.answer(asked, subject, Answer::Flag(false));
        }
        holds
    }

    /// Begins the step of a call that has changed the host.
    fn changed(&mut self) -> (&H, &mut Tape) {
        let tape = self.tape.get_mut();
        tape.next_step();
        (self.host, tape)
    }

    fn action(
        &mut self,
        cx: &mut ActionContext<'_>,
        run: impl FnOnce(&mut H, &mut ActionContext<'_>) -> Status,
    ) -> Status {
        let status = run(self.host, &mut cx.noting_effects(&mut self.effects));
        self.tape.get_mut().next_step();
        if status != Status::Running || !self.effects.is_empty() {
            self.write_action(cx, status);
        }
        status
    }

    fn write_action(&mut self, cx: &ActionContext<'_>, status: Status) {
        let (host, tape, unit) = (&*self.host, self.tape.get_mut(), cx.unit());
        let before = tape.known_position(unit);
        for mut effect in self.effects.drain(..) {
            match effect {
                Effect::Moved(from, to) => {
                    let after = host.position(unit);
                    tape.position(unit, after);
                    tape.heading(unit, host.facing(unit));
                    tape.keep_in_sight(unit);
                    if is_same_place(before, Some(from)) && is_same_place(after, Some(to)) {
                        effect = Effect::Walked;
                    }
                }
                Effect::ActorChanged(actor) => tape.survey_actor(cx.pack(), host, actor),
                _ => {}
            }
            tape.write(&Entry::Effect(effect));
        }
        if status != Status::Running {
            tape.heading(unit, host.facing(unit));
            tape.write(&Entry::Status(status));
        }
    }

    fn note_member(
        &self,
        set: fn(&mut KnownWorld) -> &mut BTreeSet<String>,
        fact: fn(String, bool) -> WorldFact,
        (id, is_member): (&str, bool),
    ) -> bool {
        let mut tape = self.tape.borrow_mut();
        let set = set(&mut tape.world);
        if set.contains(id) != is_member {
            _ = if is_member { set.insert(id.to_owned()) } else { set.remove(id) };
            tape.write_world(fact(id.to_owned(), is_member));
        }
        is_member
    }

    fn note_landmark<'s, T: Clone + PartialEq>(
        &self,
        table: fn(&mut KnownWorld) -> &mut BTreeMap<String, Vec<T>>,
        fact: fn(String, Option<Vec<T>>) -> WorldFact,
        (name, parts): (&str, Option<&'s [T]>),
    ) -> Option<&'s [T]> {
        let mut tape = self.tape.borrow_mut();
        let table = table(&mut tape.world);
        if table.get(name).map(Vec::as_slice) != parts {
            table.remove(name);
            table.extend(parts.map(|parts| (name.to_owned(), parts.to_vec())));
            tape.write_world(fact(name.to_owned(), parts.map(<[T]>::to_vec)));
        }
        parts
    }
}

impl<H: Host + ?Sized> Host for Tap<'_, H> {
    fn position(&self, actor: ActorId) -> Option<Location> {
        let at = self.host.position(actor);
        self.tape.borrow_mut().position(actor, at);
        at
    }

    fn attribute(&self, actor: ActorId, attribute: AttributeIndex) -> Option<f64> {
        let value = self.host.attribute(actor, attribute);
        self.tape.borrow_mut().attribute(actor, attribute, value);
        value
    }

    fn set_attribute(&mut self, actor: ActorId, attribute: AttributeIndex, value: f64) {
        self.host.set_attribute(actor, attribute, value);
        self.changed().1.store_attribute(actor, attribute, Some(value));
    }

    fn start_action(&mut self, action: HostAction<'_>, cx: &mut ActionContext<'_>) -> Status {
        self.action(cx, |host, cx| host.start_action(action, cx))
    }

    fn poll_action(&mut self, cx: &mut ActionContext<'_>) -> Status {
        self.action(cx, H::poll_action)
    }

    fn stop_action(&mut self, cx: &mut ActionContext<'_>, reason: ExitReason) {
        self.action(cx, |host, cx| {
            host.stop_action(cx, reason);
            Status::Running
        });
    }

    fn move_bodies(&mut self, phase: &MovePhase<'_>) {
        self.host.move_bodies(phase);
        self.changed();
    }

    /// A replay searches the positions itself.
    fn find_actors(&self, center: Location, radius: f64, found: &mut Vec<ActorId>) -> bool {
        self.host.find_actors(center, radius, found)
    }

    fn prefetch(&self, actor: ActorId, may_move: bool) {
        self.host.prefetch(actor, may_move);
    }

    fn allows_search_index(&self) -> bool {
        self.host.allows_search_index()
    }

    fn contains(&self, location: Location) -> bool {
        self.usually_true(Asked::Contains, location, self.host.contains(location))
    }

    fn is_disabled(&self, actor: ActorId) -> bool {
        let is_disabled = self.host.is_disabled(actor);
        self.tape.borrow_mut().disabled(actor, is_disabled);
        is_disabled
    }

    fn is_line_clear(&self, from: Location, to: Location) -> bool {
        self.usually_true(Asked::IsLineClear, (from, to), self.host.is_line_clear(from, to))
    }

    fn facing(&self, actor: ActorId) -> Option<Location> {
        let facing = self.host.facing(actor);
        self.tape.borrow_mut().facing(actor, facing);
        facing
    }

    fn map(&self) -> Option<&dyn WorldMap> {
        let (has_map, mut tape) = (self.host.map().is_some(), self.tape.borrow_mut());
        if std::mem::replace(&mut tape.world.has_map, has_map) != has_map {
            tape.write_world(WorldFact::HasMap(has_map));
        }
        has_map.then_some(self)
    }

    fn path_length(&self, from: Extent, to: Extent) -> Option<f64> {
        let length = self.host.path_length(from, to);
        self.answer(Asked::PathLength, (from, to), Answer::Length(length));
        length
    }

    fn has_path(&self, worker: ActorId, item: ActorId) -> bool {
        self.usually_true(Asked::HasPath, (worker, item), self.host.has_path(worker, item))
    }

    fn relation(&self, unit: ActorId, target: ActorId) -> Option<Relation> {
        let relation = self.host.relation(unit, target);
        self.tape.borrow_mut().relation(unit, target, relation);
        relation
    }

    fn formation_place(&self, wanted: Location, center: Location, taken: &[Location]) -> Location {
        let place = self.host.formation_place(wanted, center, taken);
        self.answer(Asked::FormationPlace, (wanted, center), Answer::Place(Some(place)));
        place
    }

    fn spawn(&mut self, pack: &Pack, kind: KindIndex, at: Location) -> Option<ActorId> {
        let spawned = self.host.spawn(pack, kind, at);
        let (host, tape) = self.changed();
        tape.write(&Entry::Spawned(spawned?));
        tape.survey_actor(pack, host, spawned?);
        spawned
    }

    fn vacate(&mut self, site: Extent) {
        self.host.vacate(site);
        self.changed();
    }

    fn stack(&self, actor: ActorId) -> Option<Stack> {
        let stack = self.host.stack(actor);
        self.tape.borrow_mut().stack(actor, stack);
        stack
    }

    fn set_stack(&mut self, actor: ActorId, stack: Stack) {
        self.host.set_stack(actor, stack);
        let (host, tape) = self.changed();
        for holder in tape.stack(actor, host.stack(actor)).into_iter().chain(stack.holder) {
            tape.contents(holder, host.contents(holder));
        }
    }

    fn contents(&self, holder: ActorId) -> &[ActorId] {
        let contents = self.host.contents(holder);
        self.tape.borrow_mut().contents(holder, contents);
        contents
    }

    fn removed(&mut self, actor: ActorId) {
        self.host.removed(actor);
        let (host, tape) = self.changed();
        if let Some(holder) = tape.remove(actor) {
            tape.contents(holder, host.contents(holder));
        }
    }

    fn implements(&self, id: &str) -> bool {
        let answer = (id, self.host.implements(id));
        self.note_member(|it| &mut it.implemented, WorldFact::Implements, answer)
    }

    fn condition(&self, id: &str, unit: Option<ActorId>, arguments: Arguments<'_>) -> bool {
        let holds = self.host.condition(id, unit, arguments);
        let key = Asked::Condition.about((id, (unit, arguments)));
        self.tape.borrow_mut().write(&Entry::OwnAnswer(key, holds));
        holds
    }

    fn can_use(&self, unit: ActorId, ability: TagIndex) -> bool {
        let can_use = self.host.can_use(unit, ability);
        self.tape
            .borrow_mut()
            .write(&Entry::OwnAnswer(Asked::CanUse.about((unit, ability)), can_use));
        can_use
    }

    fn obeys(&self, question: &Question<'_>) -> Option<Obedience> {
        let obedience = self.host.obeys(question)?;
        self.answer(Asked::Obeys, question, Answer::Obedience(obedience.clone()));
        Some(obedience)
    }

    fn is_valid_target(&self, question: &Question<'_>) -> Option<bool> {
        let is_valid = self.host.is_valid_target(question)?;
        self.answer(Asked::IsValidTarget, question, Answer::Flag(is_valid));
        Some(is_valid)
    }

    fn does_work_of(&self, command: &str) -> bool {
        let answer = (command, self.host.does_work_of(command));
        self.note_member(|it| &mut it.worked_commands, WorldFact::DoesWorkOf, answer)
    }
}

impl<H: Host + ?Sized> WorldMap for Tap<'_, H> {
    fn can_stand(&self, at: Location) -> bool {
        self.usually_true(Asked::CanStand, at, self.host.map().is_none_or(|it| it.can_stand(at)))
    }

    fn path_length(&self, from: Extent, to: Extent) -> Option<f64> {
        Host::path_length(self, from, to)
    }

    fn carries_sound(&self, noise: Location, listener: Location, range: f64) -> bool {
        let carries = self.host.map().is_none_or(|it| it.carries_sound(noise, listener, range));
        self.usually_true(Asked::CarriesSound, ((noise, listener), range), carries)
    }

    fn route_points(&self, name: &str) -> Option<&[Location]> {
        let points = self.host.map().and_then(|it| it.route_points(name));
        self.note_landmark(|it| &mut it.routes, WorldFact::Route, (name, points))
    }

    fn zone_areas(&self, name: &str) -> Option<&[ZoneArea]> {
        let areas = self.host.map().and_then(|it| it.zone_areas(name));
        self.note_landmark(|it| &mut it.zones, WorldFact::Zone, (name, areas))
    }
}

impl<H: ColonyHost + ?Sized> ColonyHost for Tap<'_, H> {
    fn search(&self, from: ActorId) -> Box<dyn Search + '_> {
        Box::new(TappedSearch { tap: self, search: self.host.search(from), origin: (from, false) })
    }

    fn search_toward(&self, object: ActorId) -> Box<dyn Search + '_> {
        let search = self.host.search_toward(object);
        Box::new(TappedSearch { tap: self, search, origin: (object, true) })
    }

    fn can_reach(&self, worker: ActorId, object: ActorId) -> bool {
        self.usually_true(Asked::CanReach, (worker, object), self.host.can_reach(worker, object))
    }

    fn openings(&self) -> u64 {
        let (openings, mut tape) = (self.host.openings(), self.tape.borrow_mut());
        if std::mem::replace(&mut tape.world.openings, openings) != openings {
            tape.write_world(WorldFact::Openings(openings));
        }
        openings
    }

    fn shortest_path(&self, straight: f64) -> f64 {
        /// A power of two, so that dividing by it is exact.
        const SAMPLE: f64 = 1024.0;
        let (length, known) =
            (self.host.shortest_path(straight), self.tape.borrow().world.path_bound);
        if known.of(straight) == length {
            return length;
        }
        let (offset, sampled) = (self.host.shortest_path(0.0), self.host.shortest_path(SAMPLE));
        let bound = PathBound { scale: if offset == 0.0 { sampled / SAMPLE } else { 1.0 }, offset };
        if bound != known {
            let mut tape = self.tape.borrow_mut();
            tape.world.path_bound = bound;
            tape.write_world(WorldFact::ShortestPath(bound));
        }
        if bound.of(straight) != length {
            self.answer(Asked::ShortestPath, straight, Answer::Length(Some(length)));
        }
        length
    }

    fn route_left(&self, worker: ActorId) -> Option<f64> {
        let length = self.host.route_left(worker)?;
        self.answer(Asked::RouteLeft, worker, Answer::Length(Some(length)));
        Some(length)
    }

    fn enclosure(&self, site: ActorId) -> Enclosure {
        let enclosure = self.host.enclosure(site);
        if enclosure != Enclosure::default() {
            let Enclosure { covered, shut_in } = enclosure.clone();
            self.answer(Asked::Enclosure, site, Answer::Enclosure { covered, shut_in });
        }
        enclosure
    }

    fn way_out(&self, site: ActorId) -> Option<Location> {
        let spot = self.host.way_out(site)?;
        self.answer(Asked::WayOut, site, Answer::Place(Some(spot)));
        Some(spot)
    }
}

struct TappedSearch<'t, 'a, H: ?Sized> {
    tap: &'t Tap<'a, H>,
    search: Box<dyn Search + 't>,
    /// The actor that it starts from, and whether paths lead toward that one.
    origin: (ActorId, bool),
}

impl<H: Host + ?Sized> Search for TappedSearch<'_, '_, H> {
    fn distance_to(&mut self, actor: ActorId, limit: f64) -> Option<f64> {
        let length = self.search.distance_to(actor, limit);
        self.tap.answer(Asked::Distance, (self.origin, actor), Answer::Length(length));
        length
    }

    fn tiles_visited(&self) -> u64 {
        let tiles = self.search.tiles_visited();
        self.tap.answer(Asked::TilesVisited, self.origin, Answer::Count(tiles));
        tiles
    }
}
