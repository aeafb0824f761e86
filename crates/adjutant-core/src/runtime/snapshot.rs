//! The values from the start of the tick, for whatever a turn has changed since.
//!
//! Units take turns, but a tick must play as if they acted at once. So until it ends, a unit does
//! not see what others changed on it, and sees the others at their starting positions. Everything
//! else is read live, or two units could both take the last coin.

use rustc_hash::FxHashMap;

use super::{ActorId, AttributeIndex, Host, OrderedMap, TagIndex};
use crate::model::Location;

/// Some hundred units are changed in a tick of a large fight, and few others should seem to be.
const FILTER_WORDS: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct TickSnapshot {
    pub(super) attributes: OrderedMap<(ActorId, AttributeIndex), f64>,
    /// The attributes that another unit has set outright, as opposed to changed by an amount.
    pub(super) overwritten: Vec<(ActorId, AttributeIndex)>,
    /// Whether the unit had the tag or one of its descendants.
    pub(super) tags: OrderedMap<(ActorId, TagIndex), bool>,
    /// Units move only within a round, and saving never happens within one.
    pub(super) positions: FxHashMap<ActorId, Location>,
    /// An upper bound on the distance between a unit's seen and real positions.
    pub(super) longest_move: f64,
    /// A Bloom filter of the units in `attributes` and `tags`. A restored snapshot has none.
    pub(super) touched: Option<[u64; FILTER_WORDS]>,
}

impl TickSnapshot {
    pub fn is_empty(&self) -> bool {
        self.attributes.is_empty() && self.tags.is_empty()
    }

    pub fn clear(&mut self) {
        self.attributes.clear();
        self.overwritten.clear();
        self.tags.clear();
        self.touched = Some([0; FILTER_WORDS]);
        self.clear_positions();
    }

    #[inline]
    fn may_have(&self, unit: ActorId) -> bool {
        let (word, bit) = filter_bit(unit);
        self.touched.as_ref().is_none_or(|words| words[word] & bit != 0)
    }

    fn touch(&mut self, unit: ActorId) {
        let (word, bit) = filter_bit(unit);
        if let Some(words) = &mut self.touched {
            words[word] |= bit;
        }
    }

    pub fn clear_positions(&mut self) {
        self.positions.clear();
        self.longest_move = 0.0;
    }

    #[inline]
    pub fn attribute(&self, unit: ActorId, attribute: AttributeIndex) -> Option<f64> {
        self.may_have(unit).then(|| self.attributes.get(&(unit, attribute)).copied())?
    }

    /// Call this before another unit changes the attribute from `old`.
    pub fn record_attribute(&mut self, unit: ActorId, attribute: AttributeIndex, old: f64) {
        self.touch(unit);
        self.attributes.entry((unit, attribute)).or_insert(old);
    }

    pub fn mark_overwritten(&mut self, unit: ActorId, attribute: AttributeIndex) {
        self.overwritten.extend(self.attribute(unit, attribute).map(|_| (unit, attribute)));
    }

    pub fn is_overwritten(&self, unit: ActorId, attribute: AttributeIndex) -> bool {
        self.overwritten.contains(&(unit, attribute))
    }

    /// Call this when the unit sets its own attribute over another unit's value.
    pub fn forget_attribute(&mut self, unit: ActorId, attribute: AttributeIndex) {
        self.attributes.swap_remove(&(unit, attribute));
        self.overwritten.retain(|&other| other != (unit, attribute));
    }

    /// Applies a unit's change to its own attribute, which it sees immediately.
    pub fn shift_attribute(&mut self, unit: ActorId, attribute: AttributeIndex, by: f64) {
        self.attributes.entry((unit, attribute)).and_modify(|seen| *seen += by);
    }

    /// Call this when the game sets a unit's attributes, which the unit sees immediately.
    pub fn forget_attributes(&mut self, unit: ActorId) {
        self.attributes.retain(|&(of, _), _| of != unit);
    }

    #[inline]
    pub fn has_tag(&self, unit: ActorId, tag: TagIndex) -> Option<bool> {
        self.may_have(unit).then(|| self.tags.get(&(unit, tag)).copied())?
    }

    /// Call this before another unit grants or removes the tag.
    pub fn record_tag(&mut self, unit: ActorId, tag: TagIndex, had: bool) {
        self.touch(unit);
        self.tags.entry((unit, tag)).or_insert(had);
    }

    pub fn forget_tag(&mut self, unit: ActorId, tag: TagIndex) {
        self.tags.swap_remove(&(unit, tag));
    }

    /// Returns the position at which `viewer` sees an actor, if the actor has moved from it.
    #[inline]
    pub fn position(&self, viewer: Option<ActorId>, actor: ActorId) -> Option<Location> {
        (viewer != Some(actor)).then(|| self.positions.get(&actor).copied())?
    }

    /// Call this when the host has moved units that may already have moved in this round.
    pub fn cover_moves(&mut self, host: &dyn Host) {
        let moves = self
            .positions
            .iter()
            .filter_map(|(&unit, seen)| Some(seen.distance(host.position(unit)?)));
        self.longest_move = moves.fold(self.longest_move, f64::max);
    }

    pub fn record_move(&mut self, unit: ActorId, from: Location, to: Location) {
        let first = *self.positions.entry(unit).or_insert(from);
        self.longest_move = self.longest_move.max(first.distance(to));
    }
}

#[inline]
fn filter_bit(unit: ActorId) -> (usize, u64) {
    ((unit.0 / 64) as usize % FILTER_WORDS, 1 << (unit.0 % 64))
}
