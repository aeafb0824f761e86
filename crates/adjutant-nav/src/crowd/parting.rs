//! The turn of a body that is inside another or inside a wall, and has to get out.

use super::Step;
use super::agent::Pressure;
use super::contact::Intent;
use super::discs::{Disc, Stance};
use super::index::Neighbors;
use super::steering::{UNSQUEEZE_SECONDS, View};
use crate::vec2::Vec2;

/// How long a body that has overlapped another can still be pushed by the rest of its heap.
pub const PARTING_SECONDS: f64 = 0.5;
/// For this long, a body that has just appeared has to find room by itself.
pub const NEWCOMER_SECONDS: f64 = 0.4;
/// The fractional part of the golden ratio, times 2⁶⁴.
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

impl Step<'_> {
    /// Returns the step of a body that has to get out of something.
    pub(super) fn escape(&mut self, view: View<'_>) -> Option<Vec2> {
        let View { walls, own, touchable, .. } = view;
        let max_length = self.longest_step(own);
        let is_in_wall = !walls.is_open(own.at);
        let step = match own.stance {
            _ if own.speed <= 0.0 => return None,
            _ if is_in_wall => walls.way_out(own.at)? - own.at,
            Stance::Dashing => return None,
            _ => parting_step(own, touchable, max_length, self.seed)?,
        };
        let agent = &mut self.agents[own.agent as usize];
        (agent.pressure, agent.parting_left) = (Pressure::new(Pressure::PARTING), PARTING_SECONDS);
        if is_in_wall {
            agent.squeeze_left = UNSQUEEZE_SECONDS;
        }
        let own = &Disc { pressure: agent.pressure, is_parting: true, ..*own };
        let clearance = (!is_in_wall).then_some(walls.clearance);
        let intent = Intent { step, max_length, clearance, ..Intent::default() };
        Some(self.scratch.contacts.resolve(View { own, ..view }, intent).step)
    }
}

/// Returns the step that takes a body out of those that it overlaps, if it overlaps any.
fn parting_step(own: &Disc, near: Neighbors<'_>, max_length: f64, seed: u64) -> Option<Vec2> {
    let is_settled = !own.is_under_way() && !own.is_new && !own.is_parting;
    let stays_for =
        |other: &Disc| is_settled && other.is_new && other.speed > 0.0 && !other.can_push(own);
    let is_overlapped = |other: &Disc| own.overlaps(other) && !stays_for(other);
    near.iter().any(is_overlapped).then(|| {
        let pushes = near.iter().filter(|it| is_overlapped(it)).map(|other| {
            let (offset, room) = (own.at - other.at, own.radius + other.radius);
            let away =
                if offset.length() > 1e-9 { offset.unit() } else { scatter(own.actor.0 ^ seed) };
            away * (room - offset.length())
        });
        let (count, push) =
            pushes.fold((0, Vec2::ZERO), |(count, sum), push| (count + 1, sum + push));
        // A heap spreads as a disc if its bodies differ in speed. Otherwise it would be a wide ring.
        let haste = if count > 2 { (0.1 + 0.9 * fraction(own.actor.0)).sqrt() } else { 1.0 };
        push.at_most(max_length * haste)
    })
}

/// Returns a number from 0 to 1. Those of consecutive seeds are spread evenly.
fn fraction(seed: u64) -> f64 {
    f64::from((seed.wrapping_mul(GOLDEN_RATIO) >> 32) as u32) / f64::from(u32::MAX)
}

/// Returns a direction that looks random.
pub fn scatter(seed: u64) -> Vec2 {
    let bits = (seed ^ (seed >> 31)).wrapping_mul(GOLDEN_RATIO);
    let bits = (bits ^ (bits >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    Vec2(f64::from((bits >> 32) as i16) + 0.5, f64::from((bits >> 48) as i16) + 0.5).unit()
}
