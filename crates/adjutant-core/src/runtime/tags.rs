//! The tags that one actor holds.

use smallvec::SmallVec;

use super::index::Idx;
use super::{ActionHandle, Pack, TagIndex, Tick};

/// Counted grants, and the set of tags that they satisfy.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub struct Tags {
    /// One bit for each granted tag and each of its ancestors.
    pub(super) bits: SmallVec<[u64; 2]>,
    pub(super) grants: SmallVec<[Grant; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grant {
    pub tag: TagIndex,
    pub source: GrantSource,
}

/// The owner of a grant, which decides when it ends. Removing a tag prefers earlier variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GrantSource {
    Plain,
    Kind,
    Until(Tick),
    Action(ActionHandle),
    /// The tag rule at this position. Removing a tag never takes such a grant.
    Rule(usize),
}

impl TagIndex {
    /// Returns its bit within its word of [`Tags`].
    #[inline]
    pub(super) fn bit(self) -> u64 {
        1 << (self.position() % 64)
    }
}

impl Tags {
    #[inline]
    pub fn has(&self, tag: TagIndex) -> bool {
        self.word(tag.position() / 64) & tag.bit() != 0
    }

    /// Returns the bits of 64 tags.
    #[inline]
    pub fn word(&self, position: usize) -> u64 {
        self.bits.get(position).copied().unwrap_or(0)
    }

    pub fn grant(&mut self, pack: &Pack, grant: Grant) {
        self.grants.push(grant);
        self.set_bits(pack, grant.tag);
    }

    /// Removes one grant of exactly `tag`, and returns whether there was one.
    pub fn remove_one(&mut self, pack: &Pack, tag: TagIndex) -> bool {
        let is_removable = |it: &Grant| it.tag == tag && !matches!(it.source, GrantSource::Rule(_));
        let removable = self.grants.iter().enumerate().filter(|(_, grant)| is_removable(grant));
        let Some((index, _)) = removable.min_by_key(|(_, it)| it.source) else { return false };
        self.grants.remove(index);
        self.rebuild(pack);
        true
    }

    /// Removes the grants that `ends` picks, and returns whether there were any.
    pub fn revoke(&mut self, pack: &Pack, ends: impl Fn(&Grant) -> bool) -> bool {
        let before = self.grants.len();
        self.grants.retain(|grant| !ends(grant));
        let changed = self.grants.len() != before;
        if changed {
            self.rebuild(pack);
        }
        changed
    }

    /// Returns the tick at which `tag` expires, if every grant that satisfies it is timed.
    pub fn expiry(&self, pack: &Pack, tag: TagIndex) -> Option<Tick> {
        let mut grants =
            self.grants.iter().filter(|grant| pack.tags[grant.tag].lineage.contains(&tag));
        let latest = grants.try_fold(None, |latest: Option<Tick>, grant| match grant.source {
            GrantSource::Until(tick) => Some(latest.max(Some(tick))),
            _ => None,
        });
        latest.flatten()
    }

    pub fn rescale_timers(&mut self, convert: impl Fn(Tick) -> Tick) {
        for grant in &mut self.grants {
            if let GrantSource::Until(end) = &mut grant.source {
                *end = convert(*end);
            }
        }
    }

    pub fn rebuild(&mut self, pack: &Pack) {
        self.bits.clear();
        for index in 0..self.grants.len() {
            self.set_bits(pack, self.grants[index].tag);
        }
    }

    fn set_bits(&mut self, pack: &Pack, tag: TagIndex) {
        for ancestor in &pack.tags[tag].lineage {
            let (word, bit) = (ancestor.position() / 64, ancestor.position() % 64);
            if self.bits.len() <= word {
                self.bits.resize(word + 1, 0);
            }
            self.bits[word] |= 1 << bit;
        }
    }
}
