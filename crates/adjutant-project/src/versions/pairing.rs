//! Telling which item of a list is which in another version of it.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Versions;
use crate::ron_text::Value;

/// Past this many pairs, edited items are not compared with each other.
const MAX_COMPARISONS: usize = 250_000;

/// The index of one item in each version that has it.
pub type Slot = Versions<Option<usize>>;

/// A matching between the old and the new items, by their indices.
#[derive(Clone)]
pub struct Pairing {
    pub of_old: Vec<Option<usize>>,
    pub of_new: Vec<Option<usize>>,
}

impl Pairing {
    pub fn new(olds: usize, news: usize) -> Self {
        Self { of_old: vec![None; olds], of_new: vec![None; news] }
    }

    /// Does nothing if either has a partner.
    pub fn join(&mut self, old: usize, new: usize) {
        if self.of_old[old].is_none() && self.of_new[new].is_none() {
            (self.of_old[old], self.of_new[new]) = (Some(new), Some(old));
        }
    }

    /// Joins the unpaired items that have equal keys, in order.
    pub fn join_by<T, K: Hash + Eq>(
        &mut self,
        olds: &[T],
        news: &[T],
        key: impl Fn(&T) -> Option<K>,
    ) {
        let (left, right) = self.unpaired();
        let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (key, old) in left.into_iter().filter_map(|at| Some((key(&olds[at])?, at))) {
            waiting.entry(key).or_default().push_back(old);
        }
        for new in right {
            if let Some(old) = key(&news[new]).and_then(|key| waiting.get_mut(&key)?.pop_front()) {
                self.join(old, new);
            }
        }
    }

    pub fn unpaired(&self) -> (Vec<usize>, Vec<usize>) {
        let free = |all: &[Option<usize>]| (0..all.len()).filter(|&at| all[at].is_none()).collect();
        (free(&self.of_old), free(&self.of_new))
    }

    /// Pairs the items of a list. One that has a name keeps its name, or else all but its name.
    pub fn of_items(olds: &[&Value], news: &[&Value]) -> Self {
        let mut pairing = Self::new(olds.len(), news.len());
        let is_same = |&(old, new): &(usize, usize)| olds[old] == news[new];
        let forth = (0..olds.len()).zip(0..news.len()).take_while(is_same);
        let back = (0..olds.len()).rev().zip((0..news.len()).rev()).take_while(is_same);
        forth.chain(back).for_each(|(old, new)| pairing.join(old, new));
        pairing.join_by(olds, news, |&it| Some(it));
        pairing.join_by(olds, news, |it| it.name());
        let unnamed = |it: &&Value| it.name().map(|_| it.without(&["name"]));
        pairing.join_by(olds, news, |it| unnamed(it).filter(|rest| rest.has_keys()));
        pairing.join_similar(olds, news);
        pairing.join_in_place(olds, news);
        pairing
    }

    /// Joins those that share at least half of their words, the most alike first.
    fn join_similar(&mut self, olds: &[&Value], news: &[&Value]) {
        let (left, right) = self.unpaired();
        if left.len() * right.len() > MAX_COMPARISONS {
            return;
        }
        let words = |items: &[&Value], indices: Vec<usize>| -> Vec<(usize, HashSet<u64>)> {
            let unnamed = indices.into_iter().filter(|&at| is_editable(items[at]));
            unnamed.map(|at| (at, words_of(items[at]))).collect()
        };
        let (left, right, mut alike) = (words(olds, left), words(news, right), Vec::new());
        for ((old, ours), (new, theirs)) in
            left.iter().flat_map(|a| right.iter().map(move |b| (a, b)))
        {
            let (shared, most) = (ours.intersection(theirs).count(), ours.len().max(theirs.len()));
            if 2 * shared >= most
                && (most - shared == 1 || subject_of(olds[*old]) == subject_of(news[*new]))
            {
                alike.push((most - shared, old.abs_diff(*new), *old, *new));
            }
        }
        alike.sort_unstable();
        alike.into_iter().for_each(|(.., old, new)| self.join(old, new));
    }

    /// Joins the unnamed items that have replaced as many others between the same neighbors.
    fn join_in_place(&mut self, olds: &[&Value], news: &[&Value]) {
        let mut gaps: HashMap<Option<usize>, [Vec<usize>; 2]> = HashMap::new();
        let partners = [&self.of_old, &self.of_new];
        for (side, items) in [olds, news].into_iter().enumerate() {
            let mut last_old = None;
            for (at, &partner) in partners[side].iter().enumerate() {
                if partner.is_some() {
                    last_old = if side == 0 { Some(at) } else { partner };
                } else if is_editable(items[at]) {
                    gaps.entry(last_old).or_default()[side].push(at);
                }
            }
        }
        for [left, right] in gaps.into_values().filter(|[left, right]| left.len() == right.len()) {
            left.into_iter()
                .zip(right)
                .filter(|&(old, new)| subject_of(olds[old]) == subject_of(news[new]))
                .for_each(|(old, new)| self.join(old, new));
        }
    }
}

/// A word is only ever added or removed, and an item with a name goes by that.
fn is_editable(item: &Value) -> bool {
    item.bracket.is_some() && item.name().is_none()
}

/// Returns whom a step of a script or an expectation is about.
fn subject_of(item: &Value) -> Option<&Value> {
    item.items().find_map(|it| it.field("unit").or(it.field("actor")))
}

/// Returns a hash of each word in a value, together with the path to it.
pub fn words_of(value: &Value) -> HashSet<u64> {
    let (mut words, mut pending) = (HashSet::new(), vec![(value, DefaultHasher::new())]);
    while let Some((value, mut path)) = pending.pop() {
        value.word.hash(&mut path);
        words.extend((!value.word.is_empty() || value.entries.is_empty()).then(|| path.finish()));
        for (at, entry) in value.entries.iter().enumerate() {
            let mut path = path.clone();
            entry.key.as_deref().ok_or(at).hash(&mut path);
            pending.push((&entry.value, path));
        }
    }
    words
}

/// The items of all three versions, each once.
pub struct Slots {
    pub all: Vec<Slot>,
    /// The slot of each item of each version.
    pub of: Versions<Vec<usize>>,
}

impl Slots {
    /// `ours` and `theirs` pair the base with each side. Two added items with equal keys are one.
    pub fn new<K: Hash + Eq>(
        ours: &Pairing,
        theirs: &Pairing,
        key_of_added: impl Fn(super::Side, usize) -> Option<K>,
    ) -> Self {
        let items = |pairing: &Pairing, side| {
            Vec::from_iter(
                pairing.of_new.iter().enumerate().map(|(at, old)| (side, at, old.is_none())),
            )
        };
        let (left, right) = (items(ours, super::Side::Ours), items(theirs, super::Side::Theirs));
        let mut added = Pairing::new(left.len(), right.len());
        added.join_by(&left, &right, |&(side, at, is_new)| {
            is_new.then(|| key_of_added(side, at))?
        });

        let mut all = Vec::from_iter((0..ours.of_old.len()).map(|at| Slot {
            base: Some(at),
            ours: ours.of_old[at],
            theirs: theirs.of_old[at],
        }));
        let of_ours = ours.unpaired().1.into_iter();
        all.extend(of_ours.map(|at| Slot { base: None, ours: Some(at), theirs: added.of_old[at] }));
        let of_theirs = theirs.unpaired().1.into_iter().filter(|&at| added.of_new[at].is_none());
        all.extend(of_theirs.map(|at| Slot { base: None, ours: None, theirs: Some(at) }));

        let lengths = Versions { base: ours.of_old.len(), ours: left.len(), theirs: right.len() };
        let mut of = lengths.map(|length| vec![0; length]);
        for (number, slot) in all.iter().enumerate() {
            let lists = [
                (slot.base, &mut of.base),
                (slot.ours, &mut of.ours),
                (slot.theirs, &mut of.theirs),
            ];
            lists
                .into_iter()
                .for_each(|(at, list)| at.into_iter().for_each(|at| list[at] = number));
        }
        Self { all, of }
    }
}
