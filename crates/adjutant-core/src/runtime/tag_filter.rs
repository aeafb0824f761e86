//! The tags that an actor must have, and must lack, for a search to find it.

use smallvec::SmallVec;

use super::index::Idx;
use super::program::Code;
use super::tags::Tags;
use super::{Relation, TagIndex};
use crate::model::Operator;

/// Each word has the bits of 64 tags, as in [`Tags`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TagFilter(SmallVec<[TagBits; 2]>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct TagBits {
    has: u64,
    lacks: u64,
}

/// A team's position among the actors, which is quicker to compare than its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TeamKey(u32);

impl TeamKey {
    pub const NONE: Self = Self(u32::MAX);

    pub fn at(position: usize) -> Self {
        Self(position as u32)
    }
}

/// What a filter asks of the first 64 tags, for the searchers of one team.
#[derive(Clone, Copy, Debug)]
pub struct TagMask {
    tags: TagBits,
    team: TeamKey,
    /// The tags of the relation to an actor of another team, of no team, and of the same team.
    relations: [u64; 3],
}

impl TagMask {
    #[inline]
    pub fn accepts(&self, tags: u64, team: TeamKey) -> bool {
        let side = usize::from(team == TeamKey::NONE).max(2 * usize::from(team == self.team));
        (tags | self.relations[side]) & (self.tags.has | self.tags.lacks) == self.tags.has
    }

    /// Returns whether `tags` has all that an actor must have.
    #[inline]
    pub fn has_required(&self, tags: u64) -> bool {
        self.tags.has & !tags == 0
    }
}

impl TagFilter {
    pub fn new(has: &[TagIndex], lacks: &[TagIndex]) -> Self {
        let mut filter = Self::default();
        has.iter().for_each(|&tag| filter.word(tag).has |= tag.bit());
        lacks.iter().for_each(|&tag| filter.word(tag).lacks |= tag.bit());
        filter
    }

    /// Returns whether an actor passes, given its tags and its relation to the searcher.
    #[inline]
    pub fn accepts(&self, tags: &Tags, relation: Relation, is_self: bool) -> bool {
        let mut relations = TagIndex::RELATION.bit()
            | relation.tag().bit()
            | (u64::from(is_self) * TagIndex::SELF.bit());
        self.accepts_words(tags, |word| word | std::mem::take(&mut relations))
    }

    #[inline]
    pub fn mask(&self, team: TeamKey) -> TagMask {
        let sides = match team {
            TeamKey::NONE => [TagIndex::NEUTRAL; 3],
            _ => [TagIndex::HOSTILE, TagIndex::NEUTRAL, TagIndex::FRIENDLY],
        };
        let relations = sides.map(|side| side.bit() | TagIndex::RELATION.bit());
        TagMask { tags: self.0.first().copied().unwrap_or_default(), team, relations }
    }

    /// With no searcher, there are no relations.
    pub fn accepts_unrelated(&self, tags: &Tags) -> bool {
        self.accepts_words(tags, |word| word)
    }

    #[inline]
    fn accepts_words(&self, tags: &Tags, mut extend: impl FnMut(u64) -> u64) -> bool {
        self.0.iter().enumerate().all(|(position, &TagBits { has, lacks })| {
            let held = extend(tags.word(position));
            held & has == has && held & lacks == 0
        })
    }

    pub fn mentions(&self, tag: TagIndex) -> bool {
        self.0.get(tag.position() / 64).is_some_and(|it| (it.has | it.lacks) & tag.bit() != 0)
    }

    /// Returns whether it matters if an actor is a friend, a foe or neither.
    #[inline]
    pub fn mentions_sides(&self) -> bool {
        let sides = TagIndex::FRIENDLY.bit() | TagIndex::HOSTILE.bit() | TagIndex::NEUTRAL.bit();
        self.0.first().is_some_and(|it| (it.has | it.lacks) & sides != 0)
    }

    fn word(&mut self, tag: TagIndex) -> &mut TagBits {
        let position = tag.position() / 64;
        self.0.resize(self.0.len().max(position + 1), TagBits::default());
        &mut self.0[position]
    }

    /// Adds the tags that a condition asks of `Candidate`. Returns whether it asks nothing else.
    pub fn require(&mut self, condition: &Code) -> bool {
        match condition {
            Code::All(items) => items.iter().filter(|item| !self.require(item)).count() == 0,
            Code::Operator(Operator::Not, operands) => operands
                .first()
                .and_then(candidate_tag)
                .map(|tag| self.word(tag).lacks |= tag.bit())
                .is_some(),
            _ => {
                let tag = candidate_tag(condition);
                tag.map(|tag| self.word(tag).has |= tag.bit()).is_some() || condition.is_always()
            }
        }
    }
}

fn candidate_tag(condition: &Code) -> Option<TagIndex> {
    let Code::HasTag(actor, tag) = condition else { return None };
    matches!(**actor, Code::Operator(Operator::Candidate, _)).then_some(*tag)
}
