//! Finds a path between the cards, for a wire whose simple paths all cross one.
//!
//! This is A* over the crossings of the horizontal and vertical lanes that pass beside each card.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use egui::{Pos2, Rect, Vec2, pos2};

use super::{CORNER_COST, Obstacles, count_overlaps};

/// Lanes run at these distances from a card. The first fits between automatically placed siblings.
const LANE_OFFSETS: [f32; 2] = [12.0, 24.0];
/// No wire comes nearer to a card that it passes.
const CLEARANCE: f32 = 5.0;
/// A wire may stray this far beyond its two cards.
const SEARCH_MARGIN: f32 = 480.0;
/// A tree is routed again after each edit, so its searches together may test only so many
/// rectangles. The wires that are left keep their simple shapes.
const MAX_RECT_TESTS: usize = 6_000_000;

const HEADINGS: [Vec2; 4] = [Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT, Vec2::UP];

/// The work budget that all the searches for one tree share.
pub struct DetourSearch {
    tests_left: usize,
}

/// A crossing of two lanes, and the heading in which it was reached.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct SearchNode {
    lanes: [usize; 2],
    heading: usize,
}

/// A point where a wire can meet a card, and the heading that leads away from it.
#[derive(Clone, Copy)]
struct Port {
    on_card: Pos2,
    heading: usize,
}

/// The sorted x of each vertical lane, and the sorted y of each horizontal one.
struct Lanes([Vec<f32>; 2]);

impl DetourSearch {
    pub fn new() -> Self {
        Self { tests_left: MAX_RECT_TESTS }
    }

    /// Returns the corners of the cheapest wire that crosses no card, if one is found.
    pub fn find_path(&mut self, from: Rect, to: Rect, obstacles: &Obstacles) -> Option<Vec<Pos2>> {
        if from == to || self.tests_left == 0 {
            return None;
        }
        let area = from.union(to).expand(SEARCH_MARGIN);
        let near = obstacles.within(area);
        let walls: Vec<Rect> = near.cards.iter().map(|card| card.expand(CLEARANCE)).collect();
        let is_open = |port: &Port| count_overlaps(&near.cards, port.stub()) == 0.0;
        let [starts, ends] = [from, to].map(|it| Vec::from_iter(ports(it).filter(is_open)));
        let lanes = Lanes::new(area, &near.cards, starts.iter().chain(&ends));
        let tests_per_node = 3 * (2 * near.cards.len() + near.pills.len() + near.lines.len());

        // Costs are integers, since the heap needs `Ord`.
        let mut open = BinaryHeap::new();
        let entry = |cost: u32, node: SearchNode, before: Option<SearchNode>| {
            let at = lanes.point(node.lanes);
            let rest = (to.clamp(at) - at).abs();
            Reverse((cost + (rest.x + rest.y) as u32, Reverse(cost), node, before))
        };
        for port in &starts {
            let node = SearchNode { lanes: lanes.at(port.outside()), heading: port.heading };
            open.push(entry(near.cost_of(port.stub()) as u32, node, None));
        }
        let mut reached: HashMap<SearchNode, Option<SearchNode>> = HashMap::new();
        let mut best: Option<(u32, SearchNode, Port)> = None;
        while let Some(Reverse((least, Reverse(cost), node, before))) = open.pop() {
            if self.tests_left == 0 || best.is_some_and(|(best, ..)| best <= least) {
                break;
            }
            if reached.contains_key(&node) {
                continue;
            }
            reached.insert(node, before);
            self.tests_left = self.tests_left.saturating_sub(tests_per_node);
            let at = lanes.point(node.lanes);
            let cost_after = |segment: Rect, heading: usize| {
                let corner = if heading == node.heading { 0.0 } else { CORNER_COST };
                cost + (near.cost_of(segment) + corner).ceil() as u32
            };
            for &port in ends.iter().filter(|it| it.outside() == at && it.heading != node.heading) {
                let cost = cost_after(port.stub(), opposite(port.heading));
                best = best.filter(|(best, ..)| *best <= cost).or(Some((cost, node, port)));
            }
            for heading in (0..HEADINGS.len()).filter(|&it| it != opposite(node.heading)) {
                let Some(next) = lanes.step(node.lanes, heading) else { continue };
                let segment = Rect::from_two_pos(at, lanes.point(next));
                if count_overlaps(&walls, segment) == 0.0 {
                    let next = SearchNode { lanes: next, heading };
                    open.push(entry(cost_after(segment, heading), next, Some(node)));
                }
            }
        }

        let (_, mut node, end) = best?;
        let mut points = vec![end.on_card];
        let mut leaves_in = opposite(end.heading);
        loop {
            let at = lanes.point(node.lanes);
            points.extend((node.heading != leaves_in).then_some(at));
            let Some(before) = reached[&node] else {
                points.push(at - HEADINGS[node.heading] * LANE_OFFSETS[0]);
                points.reverse();
                return Some(points);
            };
            (leaves_in, node) = (node.heading, before);
        }
    }
}

fn opposite(heading: usize) -> usize {
    (heading + 2) % HEADINGS.len()
}

/// Returns a card's ports. They avoid the middle of its top and bottom, where parent wires are.
fn ports(card: Rect) -> impl Iterator<Item = Port> {
    let ys = [27.0_f32, 50.0].map(|down| card.top() + down.min(card.height() - 6.0));
    let xs = [-62.0, -44.0, 44.0, 62.0].map(|across| card.center().x + across);
    let sides = ys.map(|y| [(pos2(card.right(), y), 0), (pos2(card.left(), y), 2)]);
    let ends = xs.map(|x| [(pos2(x, card.bottom()), 1), (pos2(x, card.top()), 3)]);
    sides.into_iter().chain(ends).flatten().map(|(on_card, heading)| Port { on_card, heading })
}

impl Port {
    /// Returns the point where the port meets the nearest lane.
    fn outside(self) -> Pos2 {
        self.on_card + HEADINGS[self.heading] * LANE_OFFSETS[0]
    }

    fn stub(self) -> Rect {
        Rect::from_two_pos(self.on_card, self.outside())
    }
}

impl Lanes {
    fn new<'a>(area: Rect, cards: &[Rect], ports: impl Iterator<Item = &'a Port>) -> Self {
        let rings = cards.iter().flat_map(|card| LANE_OFFSETS.map(|lane| card.expand(lane)));
        let corners = rings.flat_map(|ring| [ring.min, ring.max]).map(|it| area.clamp(it));
        let points: Vec<Pos2> = corners.chain(ports.map(|port| port.outside())).collect();
        Self([0, 1].map(|axis| {
            let mut lanes: Vec<f32> = points.iter().map(|point| point[axis]).collect();
            lanes.sort_by(f32::total_cmp);
            lanes.dedup();
            lanes
        }))
    }

    /// Returns the lanes through a point, which must be one that they were built from.
    fn at(&self, point: Pos2) -> [usize; 2] {
        [0, 1].map(|axis| self.0[axis].partition_point(|&lane| lane < point[axis]))
    }

    fn point(&self, [x, y]: [usize; 2]) -> Pos2 {
        pos2(self.0[0][x], self.0[1][y])
    }

    /// Returns the next crossing in that direction, if there is one.
    fn step(&self, mut lanes: [usize; 2], heading: usize) -> Option<[usize; 2]> {
        let axis = heading % 2;
        lanes[axis] = lanes[axis].checked_add_signed(HEADINGS[heading][axis] as isize)?;
        (lanes[axis] < self.0[axis].len()).then_some(lanes)
    }
}
