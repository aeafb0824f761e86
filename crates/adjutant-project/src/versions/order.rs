//! Merging the orders of a list. An item is the number of its slot.

use std::collections::{HashMap, HashSet};

use super::{Side, Versions};

/// Two reorderings of a longer list count as a conflict.
const MAX_REORDERED_ITEMS: usize = 2_000;

/// Whether the items that both lists have are in another order.
pub fn is_reordered(a: &[usize], b: &[usize]) -> bool {
    common(a, b) != common(b, a)
}

fn common(list: &[usize], other: &[usize]) -> Vec<usize> {
    let other: HashSet<&usize> = other.iter().collect();
    list.iter().filter(|it| other.contains(it)).copied().collect()
}

/// Returns the items of both sides in an order that keeps what each has done, if there is one.
pub fn merge(lists: Versions<&[usize]>) -> Option<Vec<usize>> {
    let Versions { base, ours, theirs } = lists;
    if !is_reordered(base, theirs) || !is_reordered(ours, theirs) {
        return Some(weave(lists, Side::Ours));
    } else if !is_reordered(base, ours) {
        return Some(weave(lists, Side::Theirs));
    }
    let shared = common(&common(base, ours), theirs);
    if shared.len() > MAX_REORDERED_ITEMS {
        return None;
    }
    // Two items change places if either side has swapped them. An item's rank is then the number
    // of those before it, and the ranks differ unless the swaps contradict each other.
    let [in_ours, in_theirs] = [ours, theirs].map(|list| {
        let places: HashMap<usize, usize> = list.iter().copied().zip(0..).collect();
        Vec::from_iter(shared.iter().map(|it| places[it]))
    });
    let is_swapped = |a: usize, b: usize| in_ours[a] > in_ours[b] || in_theirs[a] > in_theirs[b];
    let mut ranked = vec![None; shared.len()];
    for (at, &item) in shared.iter().enumerate() {
        let earlier = (0..at).filter(|&it| !is_swapped(it, at)).count();
        ranked[earlier + (at + 1..shared.len()).filter(|&it| is_swapped(at, it)).count()] =
            Some(item);
    }
    let ranked: Vec<usize> = ranked.into_iter().collect::<Option<_>>()?;
    Some(insert_missing(&insert_missing(&ranked, ours), theirs))
}

/// Returns the items of both sides, in the order of `leader` wherever the two disagree.
pub fn weave(lists: Versions<&[usize]>, leader: Side) -> Vec<usize> {
    insert_missing(lists.get(leader), lists.get(leader.other()))
}

/// Puts each item that `list` lacks after its neighbor in `other`, and after what is new there.
fn insert_missing(list: &[usize], other: &[usize]) -> Vec<usize> {
    let in_list: HashSet<&usize> = list.iter().collect();
    let mut followers: HashMap<Option<usize>, Vec<usize>> = HashMap::new();
    let mut anchor = None;
    for item in other {
        if in_list.contains(item) {
            anchor = Some(*item);
            followers.insert(anchor, Vec::new());
        } else {
            followers.entry(anchor).or_default().push(*item);
        }
    }
    let (mut merged, mut waiting) = (Vec::new(), followers.remove(&None).unwrap_or_default());
    for &item in list {
        if let Some(next) = followers.remove(&Some(item)) {
            merged.extend(std::mem::replace(&mut waiting, next));
        }
        merged.push(item);
    }
    merged.extend(waiting);
    merged
}
