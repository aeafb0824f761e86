//! Looking ahead: going around those who stand, passing those who come, and stepping aside.

use adjutant_core::ActorId;

use super::agent::Progress;
use super::discs::{Disc, HEAD_ON, Stance};
use super::index::Neighbors;
use super::walls::Walls;
use crate::vec2::Vec2;

/// How far past its own edge a body looks, in tiles.
pub const LOOK_AHEAD: f64 = 2.0;
/// A body squeezes for the first part of this time, and moves off the wall for the rest.
pub const SQUEEZE_SECONDS: f64 = 0.9;
pub const UNSQUEEZE_SECONDS: f64 = 0.5;
/// Bodies aim to pass each other at this share of their radii.
const PASSING: f64 = 1.04;
/// A path that keeps this share only grazes a body, and sliding along it is enough.
const GRAZING: f64 = 0.94;
/// How many bodies in a row a walker goes around by sight. For more, it searches for a detour.
const MAX_DEFLECTIONS: usize = 6;
/// The cosines of the sharpest turns around a firm body, and around a friend that would make way.
const SHARPEST_TURN: f64 = -0.2;
const POLITE_TURN: f64 = 0.75;
/// A walker that has been held up for this long goes straight at its friends.
const POLITE_SECONDS: f64 = 0.2;

/// Where a body steers.
#[derive(Clone, Copy, Default)]
pub struct Course {
    /// A direction, which is shorter than 1 if the body holds back.
    pub direction: Vec2,
    /// The side on which it passes a standing body: 1 for the right, -1 for the left, or 0.
    pub side: f64,
    /// Standing bodies close the way, as far as it can see.
    pub is_obstructed: bool,
    /// The side on which it has to press against a wall, to let somebody by.
    pub lean: Option<Vec2>,
    /// Whom it holds back for.
    pub waits_for: Option<ActorId>,
}

/// A body and what it can see.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub walls: Walls<'a>,
    pub own: &'a Disc,
    pub near: Neighbors<'a>,
    /// Those of them that it could touch in this step.
    pub touchable: Neighbors<'a>,
}

impl View<'_> {
    /// Chooses the course of a walker that has `reach` tiles to go along its heading.
    pub fn steer(&self, reach: f64, pace: f64, progress: &Progress) -> Course {
        let (own, last_side) = (self.own, progress.side);
        let reach = reach.min(LOOK_AHEAD);
        if own.stance == Stance::Waiting {
            return Course { direction: own.heading, ..Course::default() };
        }
        // Most walkers meet none of these, and one pass spares them a pass for each.
        let (mut has_precedence, mut has_standing, mut has_larger) = (false, false, false);
        for other in self.near.iter() {
            has_precedence |= other.has_precedence;
            has_standing |= !matches!(other.stance, Stance::Walking | Stance::Dashing);
            has_larger |= other.radius > own.radius;
        }
        if has_precedence && let Some(course) = self.let_out() {
            return course;
        }
        let is_polite = !own.is_in_gap && progress.waited < POLITE_SECONDS;
        let is_firm = |it: &Disc| own.is_barred_by(it);
        let stands = |it: &Disc| {
            is_firm(it) || (is_polite && it.stance == Stance::Idle && !own.is_after(it))
        };
        let around = (!has_standing)
            .then_some((own.heading, 0.0))
            .or_else(|| self.go_around(reach, last_side, POLITE_TURN, stands))
            .or_else(|| self.go_around(reach, last_side, SHARPEST_TURN, is_firm));
        let (direction, side) = around.unwrap_or((own.heading, 0.0));
        let mut course =
            Course { direction, side, is_obstructed: around.is_none(), ..Course::default() };
        let met = self.near.iter().filter(|other| self.meets_in_narrows(other));
        let is_in_path = |other: &Disc| {
            let (offset, room) = (other.at - own.at, other.radius + own.radius);
            own.heading.cross(offset).abs() < 0.935 * room && offset.dot(own.heading) > 0.0
        };
        if (own.is_in_gap || has_larger)
            && let Some(is_any_in_path) = met.map(is_in_path).reduce(|a, b| a || b)
        {
            // Everybody keeps right, so that two lanes form. That may lead into a corner, so one
            // that is held up tries going straight every other moment.
            let tries_straight = (progress.waited / POLITE_SECONDS) as u64 % 2 == 1;
            let turn = if is_any_in_path && !tries_straight { 0.8 } else { 0.0 };
            course.direction = (own.heading + own.heading.right() * turn).unit();
            course.lean = Some(own.heading.right());
        } else if !own.is_in_gap {
            course.direction = (direction + self.dodge(direction, reach)).unit();
        }
        if own.is_in_gap
            && let Some((room, ahead)) = self.room_in_file()
        {
            let least = if course.lean.is_some() { -0.3 } else { 0.0 };
            let excess = course.direction.dot(own.heading) - (room / pace).max(least);
            if excess > 0.0 {
                course.direction = course.direction - own.heading * excess;
                course.waits_for = Some(ahead);
            }
        }
        course
    }

    /// Returns the course of a body that waits in front of a gap for those who are coming out.
    fn let_out(&self) -> Option<Course> {
        let own = self.own;
        let is_coming_out = |it: &&Disc| {
            it.has_precedence
                && !own.has_precedence
                && own.faces(it)
                && own.heading.dot(it.heading) < 0.3
                && it.can_push(own)
                && (it.is_in_gap || own.at.distance(it.at) < 1.5 * (own.radius + it.radius))
                && (it.at - own.at).unit().dot(own.heading) > 0.5
        };
        let distance = |it: &&Disc| own.at.distance(it.at);
        let other = self
            .near
            .iter()
            .filter(is_coming_out)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let across = other.heading.cross(own.at - other.at);
        let is_in_path = across.abs() < own.radius + other.radius;
        let side = if across > 0.25 * own.radius { 1.0 } else { -1.0 };
        let direction = if is_in_path { other.heading.right() * side } else { Vec2::ZERO };
        Some(Course { direction, waits_for: Some(other.actor), ..Course::default() })
    }

    /// Returns how far a body may go before it is beside the one that it follows through a gap. In
    /// single file, each can always step to the right.
    fn room_in_file(&self) -> Option<(f64, ActorId)> {
        let own = self.own;
        let rooms = self.near.iter().filter(|it| it.is_in_gap).filter_map(|other| {
            let (offset, room) = (other.at - own.at, other.radius + own.radius);
            let is_ahead = own.heading.dot(other.heading) > 0.7
                && offset.dot(own.heading + other.heading) > 0.0
                && own.heading.cross(offset).abs() < room;
            is_ahead.then(|| (offset.dot(own.heading) - room, other.actor))
        });
        rooms.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Chooses the course of an idle body, which leaves the path of a friend who is coming.
    pub fn step_aside(&self) -> (Course, Option<&Disc>) {
        let own = self.own;
        let walkers =
            self.near.iter().filter(|it| matches!(it.stance, Stance::Walking | Stance::Dashing));
        let in_path = walkers.filter_map(|walker| {
            let (offset, room) = (own.at - walker.at, walker.radius + own.radius);
            // In a gap, it stays at the wall until the walker is past.
            let (path, behind) =
                if walker.is_in_gap { (walker.heading, -0.5 * room) } else { (walker.course, 0.0) };
            let (ahead, across) = (offset.dot(path), path.cross(offset));
            let is_coming = ahead > behind
                && ahead < (room + 0.6).min(walker.left + 0.5 * room)
                && across.abs() < 0.97 * room
                && walker.can_push(own);
            is_coming.then_some((ahead, across, walker))
        });
        let strongest_and_nearest = |a: &(f64, f64, &Disc), b: &(f64, f64, &Disc)| {
            b.2.pressure.level.total_cmp(&a.2.pressure.level).then(a.0.total_cmp(&b.0))
        };
        let Some((_, across, walker)) = in_path.min_by(strongest_and_nearest) else {
            return (Course::default(), None);
        };
        let width = 2.0 * (walker.radius + own.radius);
        let is_in_gap = self.walls.is_narrower(own.at, walker.heading, width);
        let direction = if walker.is_impatient {
            // Stepping aside has not helped, so it tries going ahead.
            walker.heading
        } else if is_in_gap && !self.walls.is_narrower(walker.at, walker.heading, width) {
            // The walker can only pass once it is in the gap too.
            return (
                Course { direction: (own.at - walker.at).unit(), ..Course::default() },
                Some(walker),
            );
        } else if is_in_gap {
            walker.heading.right() * -1.0
        } else {
            walker.course.right() * if across > 0.01 { 1.0 } else { -1.0 }
        };
        (
            Course { direction, lean: is_in_gap.then_some(direction), ..Course::default() },
            Some(walker),
        )
    }

    /// Returns the direction and the side of the least turn that clears the `obstacles`.
    fn go_around(
        &self,
        reach: f64,
        last_side: f64,
        sharpest: f64,
        obstacles: impl Fn(&Disc) -> bool,
    ) -> Option<(Vec2, f64)> {
        let heading = self.own.heading;
        if self.first_hit(heading, reach, &obstacles).is_none() {
            return Some((heading, 0.0));
        }
        let turn = |side: f64| {
            let (mut direction, mut length) = (heading, 0.0);
            for _ in 0..MAX_DEFLECTIONS {
                let Some(other) = self.first_hit(direction, reach, &obstacles) else {
                    let ahead = self.own.at + direction * length;
                    let is_open = self.walls.is_open(ahead)
                        && self.walls.fit(ahead).is_some_and(|it| it.distance(ahead) < 0.1);
                    return (is_open && self.walls.is_passable(self.own.at, ahead))
                        .then_some((direction, side));
                };
                (direction, length) = self.tangent(other, side);
                if direction.dot(heading) < sharpest || heading.cross(direction) * side < 0.0 {
                    return None;
                }
            }
            None
        };
        // Staying with one side keeps a body from wavering.
        let merit = |&(direction, side): &(Vec2, f64)| {
            direction.dot(heading) + if side == last_side { 0.4 } else { 0.0 } + side * 1e-6
        };
        [1.0, -1.0].into_iter().filter_map(turn).max_by(|a, b| merit(a).total_cmp(&merit(b)))
    }

    fn first_hit(
        &self,
        direction: Vec2,
        reach: f64,
        obstacles: impl Fn(&Disc) -> bool,
    ) -> Option<&Disc> {
        let hits = self.near.iter().filter_map(|other| {
            let (offset, room) = (other.at - self.own.at, other.radius + self.own.radius);
            let (ahead, across) = (offset.dot(direction), direction.cross(offset));
            if ahead <= 0.0 || across.abs() >= GRAZING * room || !obstacles(other) {
                return None;
            }
            let room = (GRAZING * room).min(offset.length() - 1e-6);
            let distance = ahead - (room * room - across * across).max(0.0).sqrt();
            (across.abs() < room && distance < reach).then_some((distance, other))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, other)| other)
    }

    /// Returns the direction that just passes a body on one side, and the distance to that point.
    fn tangent(&self, other: &Disc, side: f64) -> (Vec2, f64) {
        let offset = other.at - self.own.at;
        let distance = offset.length().max(1e-9);
        let sine = (PASSING * (other.radius + self.own.radius) / distance).min(1.0);
        let cosine = (1.0 - sine * sine).sqrt();
        let direction = offset.unit() * cosine + offset.unit().right() * (sine * side);
        (direction, (distance * cosine).max(0.3))
    }

    /// Returns whether the body is about to pass another where the two do not fit side by side.
    fn meets_in_narrows(&self, other: &Disc) -> bool {
        let own = self.own;
        if !own.is_in_gap && other.radius <= own.radius {
            return false;
        }
        let (offset, room) = (other.at - own.at, other.radius + own.radius);
        let ahead = offset.dot(own.heading);
        let is_met = match other.stance {
            Stance::Walking | Stance::Waiting => {
                let alignment = own.heading.dot(other.heading);
                alignment < HEAD_ON || (alignment < 0.5 && other.is_in_gap && own.faces(other))
            }
            Stance::Idle => own.can_push(other) && ahead < (room + 0.8).min(own.left),
            Stance::Dashing | Stance::Firm => false,
        };
        is_met
            && ahead > -0.8 * room
            && !own.is_after(other)
            && (own.is_in_gap
                || (other.radius > own.radius
                    && self.walls.is_narrower(own.at, own.heading, 2.0 * room)))
            && (offset.length() < 2.0 * room || self.walls.is_sweep_clear(own.at, other.at, 0.01))
    }

    /// Returns the sideways push that avoids the walker whom the body would hit first.
    fn dodge(&self, direction: Vec2, reach: f64) -> Vec2 {
        let own = self.own;
        let threats = self.near.iter().filter_map(|other| {
            let is_slower = other.speed < 0.9 * own.speed;
            let is_crossing = own.heading.dot(other.heading) < 0.5;
            if other.stance != Stance::Walking || !(is_slower || is_crossing) || own.is_after(other)
            {
                return None;
            }
            let closing = direction * own.speed - other.heading * other.speed;
            let (offset, room) = (other.at - own.at, PASSING * (other.radius + own.radius));
            // This spares a root for those that pass far off. The 1% is room for rounding.
            let miss = closing.cross(offset);
            if offset.dot(direction) <= 0.0
                || miss * miss > 1.01 * room * room * closing.length_squared()
            {
                return None;
            }
            let (ahead, across) = (offset.dot(closing.unit()), closing.unit().cross(offset));
            if ahead <= 0.0 || across.abs() >= room {
                return None;
            }
            let gap = ahead - (room * room - across * across).sqrt();
            let walked = gap * own.speed / closing.length();
            // Each takes the side that it is already on, so the two never choose the same one.
            let side = if across > 1e-6 { -1.0 } else { 1.0 };
            let share = if is_crossing { 0.5 } else { 1.0 };
            let push = (share * (room - across.abs()) / walked.max(0.2)).min(1.0);
            (walked < reach).then_some((walked, closing.unit().right() * (side * push)))
        });
        threats.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec2::ZERO, |(_, push)| push)
    }
}
