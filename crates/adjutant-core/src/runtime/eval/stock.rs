//! Counting items.

use std::cell::{LazyCell, RefCell};

use smallvec::SmallVec;

use super::Eval;
use crate::model::TagList;
use crate::runtime::facts::Actor;
use crate::runtime::{ActorId, TagIndex};

/// The values of `Stock`, for as long as the world stands still.
#[derive(Default)]
pub struct StockCache(RefCell<SmallVec<[(TagIndex, f64); 4]>>);

impl Eval<'_> {
    pub(super) fn stock(&self, tag: TagIndex) -> f64 {
        let Some(StockCache(cache)) = self.stocks else { return self.count_stock(tag) };
        let known = cache.borrow().iter().find(|(of, _)| *of == tag).map(|&(_, count)| count);
        known.unwrap_or_else(|| {
            let count = self.count_stock(tag);
            cache.borrow_mut().push((tag, count));
            count
        })
    }

    /// Counts the items with a tag that are allowed and, if there are workers, reachable by one.
    fn count_stock(&self, tag: TagIndex) -> f64 {
        let facts = self.facts;
        // A worker without the tags that its default command requires, such as a dead one, is out.
        let is_worker = |&(_, actor): &(&ActorId, &Actor)| {
            let kind = actor.kind.filter(|_| !actor.is_gone).map(|it| &self.pack.kinds[it]);
            kind.filter(|kind| kind.is_worker).is_some_and(|kind| {
                let tags =
                    kind.default_command.iter().flat_map(|&it| &self.pack.commands[it].rules.tags);
                tags.filter(|(list, _)| *list == TagList::UnitHas)
                    .all(|&(_, tag)| actor.tags.has(tag))
            })
        };
        let mut workers = facts.actors.iter().filter(is_worker).map(|(&id, _)| id);
        // The first worker can nearly always reach the item, and listing the others allocates.
        let first = workers.next();
        let others = LazyCell::new(|| workers.collect::<Vec<_>>());
        let is_usable = |&item: &ActorId| {
            let holder = self.host.stack(item).and_then(|stack| stack.holder);
            let is_allowed = |id: ActorId| facts.actor(id).is_none_or(|it| !it.is_forbidden);
            let reaches = |worker: ActorId| {
                self.can_reach.is_none_or(|can_reach| can_reach(worker, item))
                    && self.host.has_path(worker, item)
            };
            let is_site =
                |id: ActorId| facts.kind_of(id).is_some_and(|it| self.pack.kinds[it].is_blueprint);
            holder.into_iter().chain([item]).all(is_allowed)
                && !holder.is_some_and(is_site)
                && (first.is_none_or(reaches) || others.iter().copied().any(reaches))
        };
        let items = facts.actors.iter().filter(|(_, actor)| actor.tags.has(tag)).map(|(&id, _)| id);
        self.count_items(items.filter(is_usable), tag)
    }

    pub fn count_items(&self, actors: impl Iterator<Item = ActorId>, tag: TagIndex) -> f64 {
        let stacks = actors.filter(|&actor| self.facts.has_tag(actor, tag));
        let counts = stacks.filter_map(|actor| self.host.stack(actor)).map(|it| it.count);
        counts.fold(0.0, |sum, count| sum + f64::from(count))
    }
}
