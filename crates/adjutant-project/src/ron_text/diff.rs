//! Finding which entries of a user's file each entry of its next version comes from.
//!
//! Three texts take part: the file as it is written, its value as Adjutant would print it (the
//! base), and the new value, printed likewise. The last two tell what has changed, whatever the
//! formatting of the first.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::hash::Hash;
use std::ops::Range;

use super::syntax::{Bracket, Digest, EntryId, Syntax};

/// Past this many pairs, the changed items of a list are not compared pairwise.
const MAX_COMPARISONS: usize = 10_000;

/// The only list whose items are identified by their index.
const MAP_ROWS: &str = "rows";

/// What becomes of a written entry.
pub enum Change {
    None,
    /// Its brackets stay, with these slots between them.
    Children {
        slots: Vec<Slot>,
        is_renamed: bool,
        has_grown: bool,
    },
    Replaced,
}

/// One position in the list of children that is to be written.
#[derive(Clone, Copy)]
pub enum Slot {
    New(EntryId),
    /// A written field that only spells out a default.
    Default(EntryId),
    /// A written entry that has been removed or moved away.
    Removed(EntryId),
}

pub struct Origin {
    pub written: EntryId,
    pub change: Change,
    /// Whether it had a different parent.
    pub is_moved: bool,
}

#[derive(Default)]
pub struct Diff {
    /// The written entry that each new entry comes from.
    pub origins: HashMap<EntryId, Origin>,
    /// The end of each stretch of the written text that has moved, by its start.
    pub moved_from: BTreeMap<usize, usize>,
    /// The new entries that have moved, and all their ancestors.
    pub contains_moved: HashSet<EntryId>,
}

/// A written entry, with its entry in the base. If the base lacks it, it is its own base.
#[derive(Clone, Copy)]
struct OldEntry<'s> {
    written: EntryId,
    base: EntryId,
    syntax: &'s Syntax<'s>,
}

impl OldEntry<'_> {
    fn digest(self) -> Digest {
        self.syntax[self.base].digest
    }
}

struct Matcher<'s> {
    written: &'s Syntax<'s>,
    new: &'s Syntax<'s>,
    /// How many more times each value is in the new text than in the base.
    surplus: HashMap<Digest, isize>,
    /// The identities of all the new entries.
    identities: HashSet<Digest>,
    /// The entries that have left their place, and may turn up in another.
    removed: Vec<OldEntry<'s>>,
    diff: Diff,
}

pub fn diff<'s>(written: &'s Syntax<'s>, base: &'s Syntax<'s>, new: &'s Syntax<'s>) -> Diff {
    let mut surplus = HashMap::new();
    for (syntax, step) in [(base, -1), (new, 1)] {
        syntax.ids().for_each(|id| *surplus.entry(syntax[id].digest).or_default() += step);
    }
    let identities = new.ids().filter_map(|id| new.identity(id)).collect();
    let mut matcher =
        Matcher { written, new, surplus, identities, removed: Vec::new(), diff: Diff::default() };
    let root = OldEntry { written: Syntax::ROOT, base: Syntax::ROOT, syntax: base };
    matcher.pair(root, Syntax::ROOT, false);
    let mut movable = matcher.movable();
    if !movable.is_empty() {
        matcher.follow_moves(Syntax::ROOT, &mut movable);
    }
    matcher.diff
}

/// The removed entries that have comments, keyed by value (`true`) and by identity (`false`).
type Movable<'s> = HashMap<(bool, Digest), Vec<OldEntry<'s>>>;

impl<'s> Matcher<'s> {
    fn pair(&mut self, old: OldEntry<'s>, new: EntryId, is_moved: bool) {
        let change = if old.digest() == self.new[new].digest {
            Change::None
        } else if let Some(slots) = self.slots(old, new) {
            let is_renamed = old.syntax.name(old.base) != self.new.name(new);
            let has_grown = self.new.token_count(new) > old.syntax.token_count(old.base);
            Change::Children { slots, is_renamed, has_grown }
        } else {
            self.removed.extend(self.children(old));
            Change::Replaced
        };
        self.diff.origins.insert(new, Origin { written: old.written, change, is_moved });
    }

    fn children(&self, old: OldEntry<'s>) -> Vec<OldEntry<'s>> {
        let (written, base) = (self.written.children(old.written), old.syntax.children(old.base));
        let own = |written: EntryId| OldEntry { written, base: written, syntax: self.written };
        if has_keys(self.written, old.written) {
            let bases: HashMap<_, _> = base.map(|it| (old.syntax.key(it), it)).collect();
            let found = |written: EntryId| {
                let base = bases.get(&self.written.key(written));
                base.map_or(own(written), |&base| OldEntry { written, base, ..old })
            };
            written.map(found).collect()
        } else if written.len() == base.len() {
            written.zip(base).map(|(written, base)| OldEntry { written, base, ..old }).collect()
        } else {
            written.map(own).collect()
        }
    }

    /// Pairs the children. Returns `None` if the two have too little in common to keep brackets.
    fn slots(&mut self, old: OldEntry<'s>, new: EntryId) -> Option<Vec<Slot>> {
        let bracket = self.written.bracket(old.written);
        let bracket = bracket.filter(|&it| Some(it) == self.new.bracket(new))?;
        let (olds, news) = (self.children(old), Vec::from_iter(self.new.children(new)));
        let (had_keys, gets_keys) = (has_keys(self.written, old.written), has_keys(self.new, new));
        if had_keys != gets_keys && !olds.is_empty() && !news.is_empty() {
            return None;
        }
        if had_keys || gets_keys {
            return Some(self.pair_fields(old, &olds, &news, bracket));
        }
        let mut pairs = Pairs::new(&olds, &news);
        // The items of a tuple are identified by their index.
        let is_fixed = bracket == Bracket::Round || self.new.key(new).as_deref() == Some(MAP_ROWS);
        if is_fixed && olds.len() == news.len() {
            (0..olds.len()).for_each(|at| pairs.join(at, at));
        } else {
            self.pair_items(&mut pairs);
        }
        Some(self.build_slots(&pairs, 0..news.len(), |old| Slot::Removed(old.written)))
    }

    fn pair_items(&self, pairs: &mut Pairs<'_, 's>) {
        let (olds, news, new) = (pairs.olds, pairs.news, self.new);
        let is_same = |&(old, at): &(usize, usize)| olds[old].digest() == new[news[at]].digest;
        let (forth, back) = ((0..olds.len()).zip(0..news.len()), (0..olds.len()).rev());
        let ends =
            forth.take_while(is_same).chain(back.zip((0..news.len()).rev()).take_while(is_same));
        for (old, at) in ends {
            pairs.join(old, at);
        }
        pairs.join_by(|old| Some(old.digest()), |id| Some(new[id].digest));
        pairs.join_by(|old| old.syntax.identity(old.base), |id| new.identity(id));

        // An entry that is unchanged in both texts has only moved, and was not edited.
        let is_edited = |syntax: &Syntax<'_>, id: EntryId, sign: isize| {
            let surplus = self.surplus.get(&syntax[id].digest);
            syntax.bracket(id).is_none() || surplus.is_none_or(|count| count.signum() == sign)
        };
        let sift = |left: &mut Vec<usize>, right: &mut Vec<usize>| {
            let is_elsewhere = |old: OldEntry<'_>| {
                old.syntax.identity(old.base).is_some_and(|it| self.identities.contains(&it))
            };
            left.retain(|&at| {
                is_edited(olds[at].syntax, olds[at].base, -1) && !is_elsewhere(olds[at])
            });
            right.retain(|&at| is_edited(new, news[at], 1));
        };
        for (mut left, mut right) in pairs.gaps() {
            sift(&mut left, &mut right);
            if left.len() == right.len() {
                left.into_iter().zip(right).for_each(|(old, at)| pairs.join(old, at));
            } else {
                self.pair_similar(pairs, &left, &right);
            }
        }
        let (mut left, mut right) = pairs.unpaired();
        sift(&mut left, &mut right);
        self.pair_similar(pairs, &left, &right);
    }

    /// Joins those that have at least half of their parts in common, the most alike first.
    fn pair_similar(&self, pairs: &mut Pairs<'_, 's>, left: &[usize], right: &[usize]) {
        if left.len() * right.len() > MAX_COMPARISONS {
            return;
        }
        let parts = |syntax: &Syntax<'_>, id: EntryId| -> HashSet<Digest> {
            syntax.children(id).map(|it| syntax[it].digest).collect()
        };
        let rights = Vec::from_iter(right.iter().map(|&at| (at, parts(self.new, pairs.news[at]))));
        let mut alike = Vec::new();
        for &old in left {
            let ours = parts(pairs.olds[old].syntax, pairs.olds[old].base);
            for (at, theirs) in &rights {
                let shared = ours.intersection(theirs).count();
                let most = ours.len().max(theirs.len());
                if shared > 0 && 2 * shared >= most {
                    alike.push((most - shared, old, *at));
                }
            }
        }
        alike.sort_unstable();
        for (_, old, at) in alike {
            pairs.join(old, at);
        }
    }

    fn pair_fields(
        &mut self,
        parent: OldEntry<'s>,
        olds: &[OldEntry<'s>],
        news: &[EntryId],
        bracket: Bracket,
    ) -> Vec<Slot> {
        let (written, new, base) = (self.written, self.new, parent.syntax);
        let printed: Vec<_> = base.children(parent.base).map(|it| (base.key(it), it)).collect();
        let is_as_printed =
            printed.iter().map(|it| it.0.clone()).eq(olds.iter().map(|it| written.key(it.written)));
        let printed: HashMap<Option<Cow<'_, str>>, EntryId> = printed.into_iter().collect();

        let mut pairs = Pairs::new(olds, news);
        pairs.join_by(|old| written.key(old.written), |id| new.key(id));
        if bracket == Bracket::Curly {
            // A key has been renamed.
            pairs.join_by(|old| Some(old.digest()), |id| Some(new[id].digest));
            if let ([old], [at]) = (&*pairs.unpaired().0, &*pairs.unpaired().1) {
                pairs.join(*old, *at);
            }
        }
        let is_implied = |at: usize| {
            let was = printed.get(&new.key(news[at])).map(|&it| base[it].digest);
            pairs.of_new[at].is_none() && was == Some(new[news[at]].digest)
        };
        let mut order: Vec<usize> = (0..news.len()).filter(|&at| !is_implied(at)).collect();
        if bracket == Bracket::Round || !is_as_printed {
            // Fields keep the user's order. A new one follows the field that is printed before it.
            let mut places = vec![None; news.len()];
            (0..news.len()).fold(None, |before, at| {
                places[at] = pairs.of_new[at].or(before);
                places[at]
            });
            order.sort_by_key(|&at| places[at]);
        }
        self.build_slots(&pairs, order, |old| {
            match printed.contains_key(&written.key(old.written)) {
                true => Slot::Removed(old.written),
                false => Slot::Default(old.written),
            }
        })
    }

    /// Returns the new entries in `order`. An unpaired old entry stays after the one above it.
    fn build_slots(
        &mut self,
        pairs: &Pairs<'_, 's>,
        order: impl IntoIterator<Item = usize>,
        left_over: impl Fn(OldEntry<'s>) -> Slot,
    ) -> Vec<Slot> {
        let left_from = |first: usize| {
            let free = (first..pairs.olds.len()).take_while(|&at| pairs.of_old[at].is_none());
            free.map(|at| left_over(pairs.olds[at]))
        };
        // New entries go above the unpaired ones, whose comments would otherwise seem to be theirs.
        let (mut slots, mut waiting) = (Vec::new(), Vec::from_iter(left_from(0)));
        for at in order {
            if let Some(old) = pairs.of_new[at] {
                self.pair(pairs.olds[old], pairs.news[at], false);
                slots.append(&mut waiting);
                waiting.extend(left_from(old + 1));
            }
            slots.push(Slot::New(pairs.news[at]));
        }
        slots.append(&mut waiting);
        let free = pairs.unpaired().0.into_iter().map(|at| pairs.olds[at]);
        self.removed.extend(free.filter(|&old| matches!(left_over(old), Slot::Removed(_))));
        slots
    }

    fn movable(&mut self) -> Movable<'s> {
        let mut movable = Movable::new();
        while let Some(old) = self.removed.pop() {
            if !self.written.has_comments(self.written.extent(old.written)) {
                continue;
            }
            // A number on its own could be any other that is equal.
            let is_distinct = old.syntax.name(old.base).parse::<f64>().is_err();
            if self.written.key(old.written).is_none() && is_distinct {
                let identity = old.syntax.identity(old.base).map(|it| (false, it));
                for key in [Some((true, old.digest())), identity].into_iter().flatten() {
                    movable.entry(key).or_default().push(old);
                }
            }
            self.removed.extend(self.children(old));
        }
        movable
    }

    /// Pairs the moved entries within `id`, and returns whether there were any.
    fn follow_moves(&mut self, id: EntryId, movable: &mut Movable<'s>) -> bool {
        let mut has_moved = false;
        if !self.diff.origins.contains_key(&id) && self.new.key(id).is_none() {
            let keys =
                [Some((true, self.new[id].digest)), self.new.identity(id).map(|it| (false, it))];
            let found = keys.into_iter().flatten().find_map(|key| {
                let mut olds = std::iter::from_fn(|| movable.get_mut(&key)?.pop());
                olds.find(|old| self.is_in_place(self.written.extent(old.written)))
            });
            if let Some(old) = found {
                let extent = self.written.extent(old.written);
                self.diff.moved_from.insert(extent.start, extent.end);
                self.pair(old, id, true);
                has_moved = true;
            }
        }
        if !matches!(self.diff.origins.get(&id), Some(Origin { change: Change::None, .. })) {
            for child in self.new.children(id) {
                has_moved |= self.follow_moves(child, movable);
            }
        }
        self.diff.contains_moved.extend(has_moved.then_some(id));
        has_moved
    }

    /// Whether none of these bytes has moved yet.
    fn is_in_place(&self, bytes: Range<usize>) -> bool {
        let last_move = self.diff.moved_from.range(..bytes.end).next_back();
        last_move.is_none_or(|(_, &end)| end <= bytes.start)
    }
}

fn has_keys(syntax: &Syntax<'_>, id: EntryId) -> bool {
    syntax.children(id).next().is_some_and(|first| syntax[first].item.key.is_some())
}

/// A matching between old and new children, by their indices.
struct Pairs<'p, 's> {
    olds: &'p [OldEntry<'s>],
    news: &'p [EntryId],
    of_old: Vec<Option<usize>>,
    of_new: Vec<Option<usize>>,
}

impl<'p, 's> Pairs<'p, 's> {
    fn new(olds: &'p [OldEntry<'s>], news: &'p [EntryId]) -> Self {
        Self { olds, news, of_old: vec![None; olds.len()], of_new: vec![None; news.len()] }
    }

    /// Pairs two children, unless one of them is already paired.
    fn join(&mut self, old: usize, new: usize) {
        if self.of_old[old].is_none() && self.of_new[new].is_none() {
            (self.of_old[old], self.of_new[new]) = (Some(new), Some(old));
        }
    }

    fn unpaired(&self) -> (Vec<usize>, Vec<usize>) {
        let free =
            |side: &[Option<usize>]| (0..side.len()).filter(|&at| side[at].is_none()).collect();
        (free(&self.of_old), free(&self.of_new))
    }

    /// Pairs the unpaired children that have the same key, in order.
    fn join_by<K: Eq + Hash>(
        &mut self,
        of_old: impl Fn(OldEntry<'s>) -> Option<K>,
        of_new: impl Fn(EntryId) -> Option<K>,
    ) {
        let (left, right) = self.unpaired();
        let mut waiting = HashMap::<K, VecDeque<usize>>::new();
        for (key, old) in left.into_iter().filter_map(|at| Some((of_old(self.olds[at])?, at))) {
            waiting.entry(key).or_default().push_back(old);
        }
        for new in right {
            let key = of_new(self.news[new]);
            if let Some(old) = key.and_then(|key| waiting.get_mut(&key)?.pop_front()) {
                self.join(old, new);
            }
        }
    }

    /// Returns the runs of unpaired children, on both sides, that follow the same pair.
    fn gaps(&self) -> Vec<(Vec<usize>, Vec<usize>)> {
        let run = |side: &[Option<usize>], first: usize| -> Vec<usize> {
            (first..side.len()).take_while(|&at| side[at].is_none()).collect()
        };
        let joined =
            self.of_old.iter().enumerate().filter_map(|(old, new)| Some((old + 1, (*new)? + 1)));
        let starts = [(0, 0)].into_iter().chain(joined);
        let gaps = starts.map(|(old, new)| (run(&self.of_old, old), run(&self.of_new, new)));
        gaps.filter(|(left, right)| !left.is_empty() && !right.is_empty()).collect()
    }
}
