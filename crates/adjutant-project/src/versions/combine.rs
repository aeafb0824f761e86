//! The walk that makes one value of two, and asks which side to take where they differ.

use std::collections::HashMap;

use adjutant_core::model::Location;

use super::pairing::{Pairing, Slots};
use super::{Side, Versions, order, rules};
use crate::ron_text::{Bracket, Entry, Value};

/// One step on the way into a file's value.
#[derive(Clone, Debug)]
pub enum Segment {
    Field(String),
    /// An entry of a table.
    Key(String),
    /// An item of a list or a tuple, with its index on our side and on theirs.
    Item {
        indices: [Option<usize>; 2],
        sample: Value,
    },
    /// A node of a tree, with its key on our side and on theirs, and without its children.
    Node {
        keys: [Option<String>; 2],
        sample: Value,
    },
}

/// How two sides differ at one place. Ours comes first.
pub enum Difference<'a> {
    Value([Option<&'a Value>; 2]),
    Order {
        is_cosmetic: bool,
    },
    /// Where a node hangs, in words.
    Parent([String; 2]),
    /// The places on a map that differ.
    Tiles(Vec<Location>),
}

pub type Chooser<'a> = dyn FnMut(&[Segment], Difference<'_>) -> Side + 'a;

pub struct Combiner<'a> {
    choose: &'a mut Chooser<'a>,
    /// Whether there is no real base, so that every difference is asked about.
    pub(super) is_comparing: bool,
    /// Whether the fields that the file leaves out come from a parent.
    has_parent: bool,
    pub(super) path: Vec<Segment>,
    /// The new id of each of their nodes that had to give way to one of ours.
    pub(super) renumbered: HashMap<String, String>,
}

/// Merges the edits that two sides have made to a base. It also returns their version with the ids
/// that its nodes have in the result.
pub fn merge<'a>(values: Versions<&Value>, choose: &'a mut Chooser<'a>) -> (Value, Value) {
    let mut combiner = Combiner::new(false, choose);
    let (merged, mut theirs) = (combiner.file(values), values.theirs.clone());
    theirs.visit_mut("", &mut |key, value| {
        if let Some(id) = combiner.renumbered.get(&value.word).filter(|_| key == "id") {
            *value = Value::word(id);
        }
    });
    (merged, theirs)
}

/// Asks about each difference between two values, always in the same order.
pub fn compare<'a>([ours, theirs]: [&Value; 2], choose: &'a mut Chooser<'a>) -> Value {
    Combiner::new(true, choose).file(Versions { base: ours, ours, theirs })
}

impl<'a> Combiner<'a> {
    fn new(is_comparing: bool, choose: &'a mut Chooser<'a>) -> Self {
        Self {
            choose,
            is_comparing,
            has_parent: false,
            path: Vec::new(),
            renumbered: HashMap::new(),
        }
    }

    fn file(&mut self, values: Versions<&Value>) -> Value {
        let Versions { base, ours, theirs } = values;
        self.has_parent = [base, ours, theirs].iter().any(|it| it.field("parent").is_some());
        let is_tree = |it: &&Value| it.field("root").is_some() && it.word == base.word;
        if [base, ours, theirs].iter().all(is_tree) {
            return self.tree(values);
        }
        self.value(values.map(Some)).unwrap_or_default()
    }

    pub(super) fn ask(&mut self, difference: Difference<'_>) -> Side {
        (self.choose)(&self.path, difference)
    }

    /// Returns the side to take, if that needs no question.
    pub(super) fn settled<T: PartialEq>(&self, versions: &Versions<T>) -> Option<Side> {
        let Versions { base, ours, theirs } = versions;
        match () {
            _ if ours == theirs => Some(Side::Ours),
            _ if self.is_comparing => None,
            _ if ours == base => Some(Side::Theirs),
            _ => (theirs == base).then_some(Side::Ours),
        }
    }

    pub(super) fn within<T>(&mut self, segment: Segment, work: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(segment);
        let result = work(self);
        self.path.pop();
        result
    }

    /// `None` is a value that a version lacks.
    pub(super) fn value(&mut self, values: Versions<Option<&Value>>) -> Option<Value> {
        if let Some(side) = self.settled(&values) {
            return values.get(side).cloned();
        }
        let sample = values.ours.or(values.theirs)?;
        let empty = sample.emptied();
        let field = match self.path.last() {
            Some(Segment::Field(name)) => Some(name.as_str()),
            _ => None,
        };
        let is_implied =
            field.is_some_and(|it| rules::is_empty_when_absent(it, sample, self.is_inherited()));
        let mut filled = values.map(|it| it.or(is_implied.then_some(&empty)));
        // Two sides that each fill in a field have started from nothing.
        filled.base = filled.base.or((field.is_some() && empty.word.is_empty()).then_some(&empty));
        let parts = filled.transpose().filter(|it| {
            rules::have_same_parts(it.ours, it.theirs)
                && (values.base.is_none() || rules::have_same_parts(it.base, it.ours))
                && (it.base.entries.is_empty()
                    || it.base.has_keys() == it.ours.has_keys()
                    || it.ours.entries.is_empty())
        });
        match parts.and_then(|parts| self.parts(parts)) {
            Some(merged)
                if merged.entries.is_empty() && values.ours.and(values.theirs).is_none() =>
            {
                None
            }
            Some(merged) => Some(merged),
            None => values.get(self.ask(Difference::Value([values.ours, values.theirs]))).cloned(),
        }
    }

    fn is_inherited(&self) -> bool {
        let is_requirement = matches!(&self.path[..], [Segment::Field(it), _] if it == "requires");
        self.has_parent && (self.path.len() == 1 || is_requirement)
    }

    fn field_name(&self) -> &str {
        let names = self.path.iter().rev().find_map(|segment| match segment {
            Segment::Field(name) => Some(name.as_str()),
            _ => None,
        });
        names.unwrap_or("tags")
    }

    /// Returns `None` if the values cannot be taken apart after all.
    fn parts(&mut self, values: Versions<&Value>) -> Option<Value> {
        let is_keyed = [values.base, values.ours, values.theirs].iter().any(|it| it.has_keys());
        let entries = match values.ours.bracket? {
            Bracket::Square if self.field_name() == rules::MAP_ROWS => return self.tiles(values),
            Bracket::Square => self.items(values),
            _ if is_keyed => self.keyed(values),
            _ => self.positional(values)?,
        };
        Some(Value { entries, ..values.ours.emptied() })
    }

    fn positional(&mut self, values: Versions<&Value>) -> Option<Vec<Entry>> {
        let entry = |at: usize| {
            let parts = values.map(|it| it.entries.get(at).map(|entry| &entry.value));
            let value = if values.ours.entries.len() == 2 && at == 0 {
                self.within(Segment::Field("time".to_owned()), |it| it.value(parts))
            } else {
                self.value(parts)
            };
            Some(Entry { key: None, value: value? })
        };
        (0..values.ours.entries.len()).map(entry).collect()
    }

    fn keyed(&mut self, values: Versions<&Value>) -> Vec<Entry> {
        let lists = values.map(|it| &it.entries[..]);
        let pair = |side: &[Entry]| {
            let mut pairing = Pairing::new(lists.base.len(), side.len());
            pairing.join_by(lists.base, side, |it| it.key.clone());
            pairing
        };
        let slots = Slots::new(&pair(lists.ours), &pair(lists.theirs), |side, at| {
            lists.get(side)[at].key.as_ref()
        });
        let is_table = values.ours.bracket == Some(Bracket::Curly);
        let mut merged = Vec::new();
        for slot in &slots.all {
            let entries = slot.zip(lists).map(|(at, list)| at.map(|at| &list[at]));
            let key =
                entries.ours.or(entries.theirs).and_then(|it| it.key.clone()).unwrap_or_default();
            let segment =
                if is_table { Segment::Key(key.clone()) } else { Segment::Field(key.clone()) };
            let value =
                self.within(segment, |it| it.value(entries.map(|it| it.map(|it| &it.value))));
            merged.push(value.map(|value| Entry { key: Some(key), value }));
        }
        if is_table {
            self.in_order(values.ours, &slots, merged)
        } else {
            merged.into_iter().flatten().collect()
        }
    }

    fn items(&mut self, values: Versions<&Value>) -> Vec<Entry> {
        let lists = values.map(|it| Vec::from_iter(it.items()));
        let pair = |side: Side| Pairing::of_items(&lists.base, lists.as_ref().get(side));
        let (ours, theirs) = (&pair(Side::Ours), &pair(Side::Theirs));
        let is_ordered = rules::is_ordered(self.field_name(), values.ours);
        let slots = Slots::new(ours, theirs, |side, at| {
            let item = lists.as_ref().get(side)[at];
            // The same step at two places of a list is meant twice.
            let pairing = if side == Side::Ours { ours } else { theirs };
            let is_placed = is_ordered && item.bracket.is_some();
            let place = || pairing.of_new[..at].last().copied().flatten().filter(|_| is_placed);
            Some(item.name().ok_or_else(|| (item, place())))
        });
        let mut merged = Vec::new();
        for slot in &slots.all {
            let items = slot.zip(lists.as_ref()).map(|(at, list)| at.map(|at| list[at]));
            let value = match (self.settled(&items), items.theirs.or(items.ours)) {
                (Some(side), _) => items.get(side).cloned(),
                (_, sample) => {
                    let sample = sample.cloned().unwrap_or_default();
                    let segment = Segment::Item { indices: [slot.ours, slot.theirs], sample };
                    self.within(segment, |it| it.value(items))
                }
            };
            merged.push(value.map(|value| Entry { key: None, value }));
        }
        self.in_order(values.ours, &slots, merged)
    }

    fn in_order(
        &mut self,
        sample: &Value,
        slots: &Slots,
        mut merged: Vec<Option<Entry>>,
    ) -> Vec<Entry> {
        let is_cosmetic = !rules::is_ordered(self.field_name(), sample);
        let lists = slots.of.as_ref().map(Vec::as_slice);
        let order = self.order(lists, |slot| merged[slot].is_some(), is_cosmetic);
        order.into_iter().filter_map(|slot| merged[slot].take()).collect()
    }

    pub(super) fn order(
        &mut self,
        lists: Versions<&[usize]>,
        is_kept: impl Fn(usize) -> bool,
        is_cosmetic: bool,
    ) -> Vec<usize> {
        let lists =
            lists.map(|list| Vec::from_iter(list.iter().copied().filter(|&it| is_kept(it))));
        let lists = lists.as_ref().map(Vec::as_slice);
        let is_asked = self.is_comparing && order::is_reordered(lists.ours, lists.theirs);
        (!is_asked).then(|| order::merge(lists)).flatten().unwrap_or_else(|| {
            let is_harmless = is_cosmetic && !self.is_comparing;
            let leader =
                if is_harmless { Side::Ours } else { self.ask(Difference::Order { is_cosmetic }) };
            order::weave(lists, leader)
        })
    }

    /// Merges a map tile by tile, if its size has stayed.
    fn tiles(&mut self, rows: Versions<&Value>) -> Option<Value> {
        let grid = |it: &Value| -> Option<Vec<Vec<char>>> {
            it.items().map(|row| Some(row.text()?.chars().collect())).collect()
        };
        let grids = rows.map(grid).transpose()?;
        let sizes = grids.as_ref().map(|grid| Vec::from_iter(grid.iter().map(Vec::len)));
        if sizes.base != sizes.ours || sizes.base != sizes.theirs {
            return None;
        }
        let row = |y: usize| {
            let rows = grids.as_ref().map(move |grid| &grid[y]);
            (0..rows.base.len()).map(move |x| rows.map(|row| row[x]))
        };
        let all = 0..grids.base.len();
        let open = Vec::from_iter(all.clone().flat_map(|y| {
            let open = row(y).enumerate().filter(|(_, tile)| self.settled(tile).is_none());
            open.map(move |(x, _)| Location::new(x as f64, y as f64))
        }));
        let side = if open.is_empty() { Side::Ours } else { self.ask(Difference::Tiles(open)) };
        let merged =
            |y| String::from_iter(row(y).map(|it| it.get(self.settled(&it).unwrap_or(side))));
        Some(Value::list(all.map(|y| Value::string(&merged(y)))))
    }
}
