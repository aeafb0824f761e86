//! Routes transitions around the cards.

mod detour;
#[cfg(test)]
mod tests;

use egui::{Pos2, Rect, Vec2, pos2, vec2};

use super::diagram::{Card, CardTransition, WireEnd};
use crate::editor::widgets::PILL_HEIGHT;

const LANE_SPACING: f32 = 26.0;
/// This much wire shows on each side of a label.
const STUB_LENGTH: f32 = 22.0;
/// Costs are lengths: a wire may be this much longer to avoid crossing a pill.
const PILL_CROSSING_COST: f32 = 2000.0;
/// Crossing a card costs more, since the card would hide the wire.
const CARD_CROSSING_COST: f32 = 4.0 * PILL_CROSSING_COST;
const CORNER_COST: f32 = 40.0;

/// Avoiding everything takes quadratic time. Past this many cards and transitions, a wire avoids
/// only its own two cards.
const MAX_OBSTACLES: usize = 1000;

/// A transition as it is drawn.
pub struct Wire {
    pub card: usize,
    /// This is the index among the card's transitions.
    pub transition: usize,
    /// The wire runs along these points, with an arrow at the last.
    pub points: Vec<Pos2>,
    pub label: Rect,
    /// The wire ends in this pill, unless it ends at a card.
    pub terminal: Option<Rect>,
}

impl Wire {
    /// Returns the rectangles that the wire covers, which can be much less than its bounds.
    pub fn rects(&self) -> impl Iterator<Item = Rect> {
        segments(&self.points).chain([self.label]).chain(self.terminal)
    }

    pub fn bounds(&self) -> Rect {
        let pills = self.label.union(self.terminal.unwrap_or(Rect::NOTHING));
        Rect::from_points(&self.points).union(pills)
    }
}

/// Returns the bounds of a card together with its transitions that end in pills.
pub fn footprint(card: &Card) -> Rect {
    terminal_wires(card, 0, Side::default_for(card))
        .fold(card.rect, |footprint, wire| footprint.union(wire.bounds()))
}

pub fn route(cards: &[Card]) -> Vec<Wire> {
    let is_thorough =
        cards.iter().map(|card| 1 + card.transitions.len()).sum::<usize>() <= MAX_OBSTACLES;
    let mut wires = Vec::new();
    let mut obstacles = Obstacles::default();
    let mut search = detour::DetourSearch::new();
    if is_thorough {
        obstacles.cards.extend(cards.iter().map(|card| card.rect));
    }
    for (index, card) in cards.iter().enumerate() {
        wires.extend(terminal_wires(card, index, Side::clearest_for(card, &obstacles.cards)));
    }
    if is_thorough {
        for wire in &wires {
            obstacles.add(wire);
        }
        for (parent, child) in cards.iter().filter_map(|card| Some((&cards[card.parent?], card))) {
            let (from, to) = (parent.rect.center_bottom(), child.rect.center_top());
            let y = parent.bus.top();
            obstacles.lines.extend(segments(&[from, pos2(from.x, y), pos2(to.x, y), to]));
        }
    }
    for (index, card) in cards.iter().enumerate() {
        for (position, transition) in card.transitions.iter().enumerate() {
            let WireEnd::Card(target) = transition.to else { continue };
            let (from, to) = (card.rect, cards[target].rect);
            if !is_thorough {
                obstacles = Obstacles::two_cards(from, to);
            }
            let mut route = best_route(from, to, transition, &obstacles);
            if is_thorough && route.rects().any(|it| count_overlaps(&obstacles.cards, it) > 0.0) {
                let detour = search.find_path(from, to, &obstacles);
                let detour = detour.map(|points| Route::along(points, transition, &obstacles));
                route = detour.filter(|detour| detour.cost < route.cost).unwrap_or(route);
            }
            let Route { points, label, .. } = route;
            let wire = Wire { card: index, transition: position, points, label, terminal: None };
            obstacles.add(&wire);
            wires.push(wire);
        }
    }
    wires
}

/// Quickly reroutes a wire whose cards are being dragged. It avoids only those two cards.
pub fn reroute_dragged(cards: &[Card], wire: &mut Wire) {
    let card = &cards[wire.card];
    let transition = &card.transitions[wire.transition];
    let mut terminals = terminal_wires(card, wire.card, Side::default_for(card));
    if let WireEnd::Card(target) = transition.to {
        let (from, to) = (card.rect, cards[target].rect);
        let route = best_route(from, to, transition, &Obstacles::two_cards(from, to));
        (wire.points, wire.label) = (route.points, route.label);
    } else if let Some(moved) = terminals.find(|it| it.transition == wire.transition) {
        *wire = moved;
    }
}

/// Returns the horizontal line from which a card's children hang.
pub fn bus(cards: &[Card], parent: usize) -> Rect {
    let start = cards[parent].rect.center_bottom();
    let ends = cards[parent].children.iter().map(|&child| cards[child].rect.center_top());
    let ends = ends.fold(Rect::NOTHING, |ends, end| ends.union(Rect::from_pos(end)));
    if cards[parent].children.is_empty() {
        return Rect::from_pos(start);
    }
    let y = start.y + ((ends.top() - start.y) / 2.0).max(12.0);
    Rect::from_x_y_ranges(ends.left().min(start.x)..=ends.right().max(start.x), y..=y)
}

#[derive(Default)]
struct Obstacles {
    cards: Vec<Rect>,
    pills: Vec<Rect>,
    lines: Vec<Rect>,
}

impl Obstacles {
    fn two_cards(from: Rect, to: Rect) -> Self {
        Self { cards: vec![from, to], ..Self::default() }
    }

    fn add(&mut self, wire: &Wire) {
        self.pills.extend([wire.label].into_iter().chain(wire.terminal));
        self.lines.extend(segments(&wire.points));
    }

    fn within(&self, area: Rect) -> Self {
        let near =
            |rects: &[Rect]| rects.iter().copied().filter(|it| it.intersects(area)).collect();
        Self { cards: near(&self.cards), pills: near(&self.pills), lines: near(&self.lines) }
    }

    fn crossing_cost(&self, rect: Rect) -> f32 {
        count_overlaps(&self.cards, rect) * CARD_CROSSING_COST
            + count_overlaps(&self.pills, rect) * PILL_CROSSING_COST
    }

    /// Returns the segment's length, plus penalties for what it crosses or runs along.
    fn cost_of(&self, segment: Rect) -> f32 {
        let shared = self.lines.iter().map(|line| line.expand(3.0).intersect(segment));
        let shared = shared.filter(|shared| shared.size().min_elem() >= 0.0);
        let shared: f32 =
            shared.map(|shared| 30.0 + 10.0 * (shared.size().max_elem() - 6.0).max(0.0)).sum();
        segment.width() + segment.height() + self.crossing_cost(segment) + shared
    }
}

/// Counts the `boxes` that `rect` enters. Touching an edge does not count.
fn count_overlaps(boxes: &[Rect], rect: Rect) -> f32 {
    boxes.iter().filter(|it| it.shrink(1.0).intersects(rect)).count() as f32
}

/// The side of a card that its pills are on.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Below,
    Right,
    Left,
    Above,
}

impl Side {
    /// Pills go under a leaf, and to the right of a parent, whose children need the room below.
    fn default_for(card: &Card) -> Self {
        if card.children.is_empty() { Self::Below } else { Self::Right }
    }

    /// Returns the default side, unless a card that was placed by hand is in the way there.
    fn clearest_for(card: &Card, cards: &[Rect]) -> Self {
        let covered = |side: Self| -> f32 {
            let wires: Vec<Wire> = terminal_wires(card, 0, side).collect();
            wires.iter().flat_map(Wire::rects).map(|rect| count_overlaps(cards, rect)).sum()
        };
        let usual = Self::default_for(card);
        if covered(usual) == 0.0 {
            return usual;
        }
        let sides = [usual, Self::Right, Self::Left, Self::Below, Self::Above];
        sides.into_iter().min_by(|&a, &b| covered(a).total_cmp(&covered(b))).unwrap_or(usual)
    }
}

fn terminal_wires(card: &Card, index: usize, side: Side) -> impl Iterator<Item = Wire> {
    let terminals = card.transitions.iter().enumerate().filter_map(|(position, it)| match it.to {
        WireEnd::Terminal { width, .. } => Some((position, it.label_width, width)),
        WireEnd::Card(_) => None,
    });
    terminals.enumerate().map(move |(nth, (transition, label_width, width))| {
        let rect = card.rect;
        let down = LANE_SPACING * nth as f32;
        let (mut points, start) = if matches!(side, Side::Below | Side::Above) {
            let elbow = pos2(rect.left() + 14.0, rect.bottom() + 20.0 + down);
            (vec![pos2(elbow.x, rect.bottom()), elbow], elbow - Vec2::X * 12.0)
        } else {
            let start = pos2(rect.right(), rect.top() + 40.0 + down);
            let side = pos2(start.x, start.y.min(rect.bottom() - 8.0));
            (vec![side, side + Vec2::X * 10.0, start + Vec2::X * 10.0], start)
        };
        let pill = |corner: Pos2, width: f32| Rect::from_min_size(corner, vec2(width, PILL_HEIGHT));
        let label = pill(start + vec2(STUB_LENGTH, -PILL_HEIGHT / 2.0), label_width);
        let terminal = pill(label.right_top() + Vec2::X * STUB_LENGTH, width);
        points.push(terminal.left_center());
        let mirrored = |point: Pos2| match side {
            Side::Below | Side::Right => point,
            Side::Left => pos2(2.0 * rect.center().x - point.x, point.y),
            Side::Above => pos2(point.x, 2.0 * rect.center().y - point.y),
        };
        let [label, terminal] =
            [label, terminal].map(|it| Rect::from_two_pos(mirrored(it.min), mirrored(it.max)));
        let points = points.into_iter().map(mirrored).collect();
        Wire { card: index, transition, points, label, terminal: Some(terminal) }
    })
}

/// A candidate path for a wire, with the best position for its label.
struct Route {
    points: Vec<Pos2>,
    label: Rect,
    cost: f32,
}

impl Route {
    fn along(points: Vec<Pos2>, transition: &CardTransition, obstacles: &Obstacles) -> Self {
        let centers = segments(&points).flat_map(|segment| {
            [0.5, 0.3, 0.7].map(|along| (segment, segment.lerp_inside(Vec2::splat(along))))
        });
        let labels = centers.enumerate().map(|(nth, (segment, center))| {
            let label = Rect::from_center_size(center, vec2(transition.label_width, PILL_HEIGHT));
            let covered = obstacles.lines.iter().filter(|it| it.intersects(label)).count() as f32;
            let crossing = obstacles.crossing_cost(label.expand2(vec2(8.0, 1.0)));
            let cost = crossing / 2.0 + covered * 200.0;
            (cost - segment.width().min(200.0) * 0.1 + (nth % 3) as f32, label)
        });
        let (label_cost, label) =
            labels.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, Rect::NOTHING));
        let cost: f32 =
            segments(&points).map(|segment| CORNER_COST + obstacles.cost_of(segment)).sum();
        Self { points, label, cost: cost + label_cost }
    }

    fn rects(&self) -> impl Iterator<Item = Rect> {
        segments(&self.points).chain([self.label])
    }
}

/// Returns the cheapest of a few right-angled paths.
fn best_route(from: Rect, to: Rect, transition: &CardTransition, obstacles: &Obstacles) -> Route {
    let near = obstacles.within(from.union(to).expand(6.0 * LANE_SPACING + transition.label_width));
    let paths = candidate_paths(from, to, transition.label_width).into_iter();
    let candidates = paths.map(|points| Route::along(points, transition, &near));
    let straight = || Route::along(vec![from.center(), to.center()], transition, &near);
    candidates.min_by(|a, b| a.cost.total_cmp(&b.cost)).unwrap_or_else(straight)
}

fn segments(points: &[Pos2]) -> impl Iterator<Item = Rect> {
    points.windows(2).map(|pair| Rect::from_two_pos(pair[0], pair[1]))
}

/// Returns simple paths. They avoid the middle of a card's top and bottom, where parent wires are.
fn candidate_paths(from: Rect, to: Rect, label_width: f32) -> Vec<Vec<Pos2>> {
    let is_rightward = to.center().x >= from.center().x;
    let toward = if is_rightward { 1.0 } else { -1.0 };
    let (out_x, in_x) =
        if is_rightward { (from.right(), to.left()) } else { (from.left(), to.right()) };
    let mut paths = Vec::new();
    for lane in [0.0, 1.0, 2.0] {
        let down = [50.0_f32, 27.0, 73.0][lane as usize];
        let [out_y, in_y] = [from, to].map(|card| card.top() + down.min(card.height() - 6.0));
        let across = toward * (44.0 + 18.0 * lane);
        let (out_port, in_port) = (from.center().x + across, to.center().x - across);
        let clear = 20.0 + LANE_SPACING * lane;
        let via_x = |start: f32, x: f32, end: f32, end_y: f32| {
            vec![pos2(start, out_y), pos2(x, out_y), pos2(x, end_y), pos2(end, end_y)]
        };
        let via_y = |start: f32, y: f32, end: f32| {
            vec![pos2(out_port, start), pos2(out_port, y), pos2(in_port, y), pos2(in_port, end)]
        };
        if from == to {
            paths.push(via_y(from.bottom(), from.bottom() + clear, from.bottom()));
            let x = from.left() - label_width / 2.0 - clear;
            let (low, high) = (from.bottom() - 6.0, from.top() + 6.0);
            let edge = from.left();
            paths.push(vec![pos2(edge, low), pos2(x, low), pos2(x, high), pos2(edge, high)]);
            continue;
        }
        if (in_x - out_x) * toward > 0.0 {
            paths.push(if out_y == in_y {
                vec![pos2(out_x, out_y), pos2(in_x, in_y)]
            } else {
                via_x(out_x, (out_x + in_x) / 2.0, in_x, in_y)
            });
        }
        let y = from.bottom().max(to.bottom()) + clear;
        paths.push(via_y(from.bottom(), y, to.bottom()));
        // This path uses the right corners, which the pills under a leaf leave free.
        let corner = |card: Rect| pos2(card.right() - 14.0 - 8.0 * lane, card.bottom());
        let (start, end) = (corner(from), corner(to));
        paths.push(vec![start, pos2(start.x, y), pos2(end.x, y), end]);
        paths.push(via_y(from.top(), from.top().min(to.top()) - clear + 6.0, to.top()));
        let wide = clear + label_width / 2.0;
        paths.push(via_x(from.left(), from.left().min(to.left()) - wide, to.left(), in_y));
        paths.push(via_x(from.right(), from.right().max(to.right()) + wide, to.right(), in_y));
        let is_downward = to.top() > from.top();
        let (near_end, far_end) =
            if is_downward { (from.bottom(), to.top()) } else { (from.top(), to.bottom()) };
        if !from.y_range().intersects(to.y_range()) {
            paths.push(via_y(near_end, (near_end + far_end) / 2.0 + 12.0 * (1.0 - lane), far_end));
            paths.push(vec![pos2(out_x, out_y), pos2(in_port, out_y), pos2(in_port, far_end)]);
            paths.push(vec![pos2(out_port, near_end), pos2(out_port, in_y), pos2(in_x, in_y)]);
        }
    }
    paths
}
