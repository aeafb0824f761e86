//! A k-d tree that yields actors nearest first.
//!
//! Unlike a general one, it also orders by the rank that breaks ties. So a thousand actors that
//! stand on one spot are searched as quickly as a thousand that are spread out.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::ActorId;
use crate::model::{Extent, Location};

const LEAF_SIZE: u32 = 8;

#[derive(Clone, Debug, Default)]
pub struct KdTree {
    entries: Vec<Entry>,
    /// The children of node `i` are `2i + 1` and `2i + 2`.
    nodes: Vec<Bounds>,
    frontier: BinaryHeap<Reverse<Lead>>,
}

/// The bits of a distance, which sort as it does, and a rank. A node has the least that are under it.
type Lead = (u64, u64, Item);

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub actor: ActorId,
    pub extent: Extent,
    pub rank: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Circle {
    pub center: Extent,
    pub radius: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Node(Node),
    Actor(ActorId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Node {
    index: u32,
    start: u32,
    end: u32,
}

impl Node {
    fn children(self) -> Option<[Self; 2]> {
        let Self { index, start, end } = self;
        let middle = start.midpoint(end);
        (end - start > LEAF_SIZE).then_some([
            Self { index: 2 * index + 1, start, end: middle },
            Self { index: 2 * index + 2, start: middle, end },
        ])
    }
}

#[derive(Clone, Copy, Debug)]
struct Bounds {
    low: Location,
    high: Location,
    least_rank: u64,
}

impl Bounds {
    fn of(extent: Extent, rank: u64) -> Self {
        Self { low: extent.at, high: extent.at + extent.footprint.diagonal(), least_rank: rank }
    }

    fn merge(self, other: Self) -> Self {
        Self {
            low: zip(self.low, other.low, lesser),
            high: zip(self.high, other.high, greater),
            least_rank: self.least_rank.min(other.least_rank),
        }
    }

    /// It rounds as the distance between two actors does, and so is never more than that.
    #[inline]
    fn distance(&self, other: &Self) -> f64 {
        let gap =
            zip(self.low - other.high, other.low - self.high, |a, b| greater(greater(a, b), 0.0));
        gap.distance(Location::default())
    }
}

/// These are quicker than `f64::min` and `max`, which must look for NaN.
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline]
fn zip(a: Location, b: Location, pick: impl Fn(f64, f64) -> f64) -> Location {
    Location { x: pick(a.x, b.x), y: pick(a.y, b.y), z: pick(a.z, b.z) }
}

impl KdTree {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.nodes.clear();
        self.frontier.clear();
    }

    /// Adds an actor at a finite place. Call [`Self::build`] after the last.
    pub fn push(&mut self, entry: Entry) {
        self.entries.push(entry);
    }

    pub fn build(&mut self) {
        self.split(self.root());
    }

    fn root(&self) -> Node {
        Node { index: 0, start: 0, end: self.entries.len() as u32 }
    }

    fn split(&mut self, node: Node) {
        let entries = &mut self.entries[node.start as usize..node.end as usize];
        let each = entries.iter().map(|it| Bounds::of(it.extent, it.rank));
        let Some(bounds) = each.reduce(Bounds::merge) else { return };
        self.nodes.resize(self.nodes.len().max(node.index as usize + 1), bounds);
        self.nodes[node.index as usize] = bounds;
        let Some([left, right]) = node.children() else { return };
        let size = bounds.high - bounds.low;
        let along = |it: &Entry| if size.x >= size.y { it.extent.at.x } else { it.extent.at.y };
        entries.select_nth_unstable_by((left.end - left.start) as usize, |a, b| {
            along(a).total_cmp(&along(b)).then(a.rank.cmp(&b.rank))
        });
        self.split(left);
        self.split(right);
    }

    /// Begins a search for the actors in a circle. The tree's own entry for `skipped` is left out.
    pub fn search(&mut self, circle: Circle, skipped: ActorId) -> NearestFirst<'_> {
        self.frontier.clear();
        let around = Bounds::of(circle.center, 0);
        let search = NearestFirst { tree: self, circle, around, skipped };
        let root =
            (!search.tree.nodes.is_empty()).then(|| search.lead(search.tree.root())).flatten();
        search.tree.frontier.extend(root.map(Reverse));
        search
    }
}

pub struct NearestFirst<'a> {
    tree: &'a mut KdTree,
    circle: Circle,
    around: Bounds,
    skipped: ActorId,
}

impl NearestFirst<'_> {
    /// Adds an actor to this search alone.
    pub fn offer(&mut self, distance: f64, rank: u64, actor: ActorId) {
        self.tree.frontier.push(Reverse((distance.to_bits(), rank, Item::Actor(actor))));
    }

    #[inline]
    fn lead(&self, node: Node) -> Option<Lead> {
        let bounds = &self.tree.nodes[node.index as usize];
        let distance = bounds.distance(&self.around);
        (distance <= self.circle.radius).then_some((
            distance.to_bits(),
            bounds.least_rank,
            Item::Node(node),
        ))
    }

    /// Goes down to the nearest leaf, and adds its actors and the branches beside the way.
    fn expand(&mut self, mut node: Node) -> Option<()> {
        while let Some([left, right]) = node.children() {
            node = match (self.lead(left), self.lead(right)) {
                (Some(a), Some(b)) => {
                    let (nearer, further) =
                        if (a.0, a.1) <= (b.0, b.1) { (left, b) } else { (right, a) };
                    self.tree.frontier.push(Reverse(further));
                    nearer
                }
                (Some(_), None) => left,
                (None, other) => other.and(Some(right))?,
            };
        }
        for position in node.start..node.end {
            let Entry { actor, extent, rank } = self.tree.entries[position as usize];
            let distance = extent.distance(self.circle.center);
            if distance <= self.circle.radius && actor != self.skipped {
                self.offer(distance, rank, actor);
            }
        }
        Some(())
    }
}

impl Iterator for NearestFirst<'_> {
    type Item = ActorId;

    fn next(&mut self) -> Option<ActorId> {
        loop {
            match self.tree.frontier.pop()?.0 {
                (.., Item::Actor(actor)) => return Some(actor),
                (.., Item::Node(node)) => _ = self.expand(node),
            }
        }
    }
}
