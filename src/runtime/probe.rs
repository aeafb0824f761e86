//! The debugger's recorder. It only observes, so a run is the same with it and without.

use rustc_hash::FxHashMap;

use super::decision::{Decision, Failure, Found, Reading, Ruling, Site};
use super::index::{Idx, NodeIndex};
use super::program::Code;
use super::{ActorId, NodeRef, OrderId, Runtime, Tick, TreeIndex, Value};
use crate::model::Operator;

/// Without a limit, a loop that runs until its fuel is gone would fill the memory.
const MOST_DECISIONS: usize = 4096;

/// A recorder of decisions. While it is detached, it costs one null check.
#[derive(Debug, Default)]
pub struct Probe(Option<Box<Notes>>);

#[derive(Debug, Default)]
struct Notes {
    watched: Vec<ActorId>,
    traps: Vec<(TreeIndex, NodeIndex)>,
    /// The watched actor whose work is running.
    actor: Option<ActorId>,
    order: Option<OrderId>,
    /// The last value of each expression, by its address.
    values: FxHashMap<usize, Option<Value>>,
    /// Why an ability was not ready, by the address of the code that named it.
    hindrances: FxHashMap<usize, Failure>,
    /// Why the current action is failing. It is held until the code that knows the site takes it.
    fault: Option<Failure>,
    decisions: Vec<Decision>,
    sprung: Option<(ActorId, NodeRef)>,
}

/// A clone of a world has no probe attached.
impl Clone for Probe {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl Probe {
    pub fn watching(watched: &[ActorId]) -> Self {
        Self(Some(Box::new(Notes { watched: watched.to_vec(), ..Notes::default() })))
    }

    #[inline]
    pub fn turn_to(&mut self, actor: ActorId) {
        if let Some(notes) = &mut self.0 {
            notes.actor = notes.watched.contains(&actor).then_some(actor);
            notes.order = None;
        }
    }

    #[inline]
    pub fn take_up(&mut self, order: Option<OrderId>) {
        if let Some(notes) = &mut self.0 {
            notes.order = order;
        }
    }

    #[inline]
    pub fn is_set(&self) -> bool {
        self.0.is_some()
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.0.as_ref().is_some_and(|notes| notes.actor.is_some())
    }

    #[inline]
    pub fn read(&mut self, code: &Code, value: impl FnOnce() -> Option<Value>) {
        if let Some(notes) = self.notes() {
            notes.values.insert(address(code), value());
        }
    }

    pub fn hinder(&mut self, ability: &Code, why: Option<Failure>) {
        if let Some(notes) = self.notes() {
            match why {
                Some(why) => notes.hindrances.insert(address(ability), why),
                None => notes.hindrances.remove(&address(ability)),
            };
        }
    }

    /// Keeps only the first cause, which is the most specific.
    pub fn fault(&mut self, fault: impl FnOnce() -> Failure) {
        if let Some(notes) = self.notes() {
            notes.fault.get_or_insert_with(fault);
        }
    }

    #[inline]
    pub fn take_fault(&mut self) -> Option<Failure> {
        self.notes()?.fault.take()
    }

    pub fn readings<'c>(&mut self, codes: impl Iterator<Item = Option<&'c Code>>) -> Vec<Reading> {
        let Some(notes) = self.notes() else { return Vec::new() };
        codes.map(|code| code.map_or_else(Reading::default, |code| notes.reading(code))).collect()
    }

    pub fn note(&mut self, tick: Tick, site: Site, ruling: Ruling, readings: Vec<Reading>) {
        let Some(notes @ &mut Notes { actor: Some(actor), order, .. }) = self.notes() else {
            return;
        };
        if notes.decisions.len() == MOST_DECISIONS {
            notes.decisions.drain(..MOST_DECISIONS / 2);
        }
        notes.decisions.push(Decision { tick, actor, order, site, ruling, readings });
    }

    /// Any actor can hit a breakpoint, whether or not it is watched.
    pub fn enter(
        &mut self,
        actor: ActorId,
        at: (TreeIndex, NodeIndex),
        node: impl FnOnce() -> NodeRef,
    ) {
        if let Some(notes) = self.0.as_mut().filter(|notes| notes.traps.contains(&at)) {
            notes.sprung.get_or_insert_with(|| (actor, node()));
        }
    }

    pub fn take_decisions(&mut self) -> Vec<Decision> {
        self.0.as_mut().map_or_else(Vec::new, |notes| std::mem::take(&mut notes.decisions))
    }

    #[inline]
    fn notes(&mut self) -> Option<&mut Notes> {
        self.0.as_deref_mut().filter(|notes| notes.actor.is_some())
    }
}

impl Notes {
    fn reading(&mut self, code: &Code) -> Reading {
        let found = match self.values.remove(&address(code)) {
            None => Found::Unread,
            Some(value) => value.map_or(Found::Nothing, Found::Value),
        };
        let parts = parts_of(code).into_iter().map(|it| self.reading(it)).collect();
        Reading { found, parts, hindrance: self.hindrances.remove(&address(code)) }
    }
}

fn address(code: &Code) -> usize {
    std::ptr::from_ref(code).addr()
}

/// Returns the operands, in the order of the source expression's children.
fn parts_of(code: &Code) -> Vec<&Code> {
    match code {
        Code::Attribute(of, _) | Code::Blackboard(of, _) | Code::HasTag(of, _) => vec![of],
        Code::Compare(left, _, right) => vec![left, right],
        Code::Find(query) => vec![&query.around, &query.radius],
        Code::Operator(Operator::Sum | Operator::Best, items) => items.iter().take(1).collect(),
        Code::All(items) | Code::Any(items) | Code::Actors(items) | Code::Operator(_, items) => {
            items.iter().collect()
        }
        _ => Vec::new(),
    }
}

impl Runtime {
    /// Records the decisions of `watched`, and the first actor to enter a breakpoint, which is a
    /// tree's id and a node's key. Call it again after the pack changes.
    pub(crate) fn probe<'a>(
        &mut self,
        watched: &[ActorId],
        traps: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) {
        let traps = traps.into_iter().filter_map(|(tree, key)| {
            let tree = self.pack.trees.find(tree)?;
            let position = self.pack.trees[tree].keys.iter().position(|held| &**held == key)?;
            Some((tree, NodeIndex::new(position)))
        });
        let notes = Notes { watched: watched.to_vec(), traps: traps.collect(), ..Notes::default() };
        let is_wanted = !notes.watched.is_empty() || !notes.traps.is_empty();
        self.world.scratch.probe = Probe(is_wanted.then(|| Box::new(notes)));
    }

    pub(crate) fn take_decisions(&mut self) -> Vec<Decision> {
        self.world.scratch.probe.take_decisions()
    }

    pub(crate) fn take_sprung_trap(&mut self) -> Option<(ActorId, NodeRef)> {
        self.world.scratch.probe.0.as_mut()?.sprung.take()
    }
}
