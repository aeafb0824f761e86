//! A crowd on a map, which checks the rules that always hold after each tick.

use std::sync::Arc;

use adjutant_core::model::{Extent, Map, TerrainType};
use adjutant_core::{ActorId, Body, Goal, Location, MoveFailure, MovePhase};
use adjutant_nav::crowd::{Aim, Crowd, Request};
use adjutant_nav::{Terrain, tile_of};

pub const SPEED: f64 = 3.0;

#[derive(Clone, Debug)]
pub struct Unit {
    pub body: Body,
    pub aim: Option<Aim>,
    /// When its last move ended, and how.
    pub ended: Option<(f64, Result<(), MoveFailure>)>,
    pub walked: f64,
    /// How often it has turned back from one tick to the next.
    pub reversals: u32,
    last_step: Location,
}

#[derive(Clone)]
pub struct Scene {
    pub terrain: Terrain,
    pub crowd: Crowd,
    pub units: Vec<Unit>,
    pub now: f64,
    pub rate: f64,
    pub seed: u64,
}

pub fn at(x: impl Into<f64>, y: impl Into<f64>) -> Location {
    Location::new(x.into(), y.into())
}

/// Returns the rows of a map on which `is_wall` says where the walls are.
pub fn rows(width: i32, height: i32, is_wall: impl Fn(i32, i32) -> bool) -> Vec<String> {
    let row = |y: i32| (0..width).map(|x| if is_wall(x, y) { '#' } else { '.' }).collect();
    (0..height).map(row).collect()
}

impl Unit {
    pub fn to(&mut self, goal: Location) -> &mut Self {
        self.aiming(Aim::Reach { goal: Goal::Location(goal), within: 0.0 })
    }

    pub fn after(&mut self, other: usize, within: f64) -> &mut Self {
        self.aiming(Aim::Reach { goal: Goal::Actor(ActorId(other as u64)), within })
    }

    pub fn aiming(&mut self, aim: Aim) -> &mut Self {
        (self.aim, self.ended) = (Some(aim), None);
        self
    }

    pub fn enemy(&mut self) -> &mut Self {
        self.body.team = Some(ActorId(u64::MAX));
        self
    }

    /// Makes it busy whenever it stands.
    pub fn firm(&mut self) -> &mut Self {
        self.body.holds_ground = true;
        self
    }

    pub fn result(&self) -> Option<Result<(), MoveFailure>> {
        self.ended.map(|(_, result)| result)
    }
}

impl Scene {
    /// In `rows`, `~` is mud that costs 5.
    pub fn new(rows: Vec<String>) -> Self {
        let mut map = Map { rows, ..Map::default() };
        map.terrain.insert("~".to_owned(), TerrainType { cost: 5, ..TerrainType::default() });
        let (terrain, crowd) = (Terrain::new(Arc::new(map)), Crowd::default());
        Self { terrain, crowd, units: Vec::new(), now: 0.0, rate: 30.0, seed: 0 }
    }

    pub fn add(&mut self, at: Location, radius: f64) -> &mut Unit {
        let body = Body::new(ActorId(self.units.len() as u64), at, radius, SPEED);
        let (aim, ended, walked, reversals, last_step) = Default::default();
        self.units.push_mut(Unit { body, aim, ended, walked, reversals, last_step })
    }

    /// Plays until every move has ended, or for `limit` seconds. Returns the time then.
    pub fn play(&mut self, limit: f64) -> f64 {
        let end = self.now + limit;
        while self.now < end && self.units.iter().any(|unit| unit.aim.is_some()) {
            self.tick();
        }
        self.now
    }

    /// Plays for a time, and returns the furthest that any body walked in it.
    pub fn idle(&mut self, seconds: f64) -> f64 {
        let before: Vec<f64> = self.units.iter().map(|unit| unit.walked).collect();
        (0..(seconds * self.rate).round() as u32).for_each(|_| self.tick());
        self.units.iter().zip(before).map(|(unit, walked)| unit.walked - walked).fold(0.0, f64::max)
    }

    pub fn successes(&self) -> usize {
        self.units.iter().filter(|unit| unit.result() == Some(Ok(()))).count()
    }

    pub fn tick(&mut self) {
        let before: Vec<Body> = self.units.iter().map(|unit| unit.body).collect();
        for unit in &mut self.units {
            let (Some(aim), Body { actor, at, radius, .. }) = (unit.aim, unit.body) else {
                continue;
            };
            let goal = if let Aim::Flee { from, .. } = aim { Some(from) } else { aim.goal() };
            let target = match goal {
                Some(Goal::Actor(other)) => before[other.0 as usize].at,
                Some(Goal::Location(place)) => place,
                _ => at,
            };
            let request = Request { actor, at, radius, aim, target: Extent::point(target) };
            if let Some(result) = self.crowd.pursue(&mut self.terrain, request) {
                (unit.aim, unit.ended) = (None, Some((self.now, result)));
            }
        }
        self.seed = self
            .seed
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        let phase = MovePhase::new(&before, 1.0 / self.rate, self.seed >> 32);
        self.crowd.advance(&mut self.terrain, &phase);
        self.now += 1.0 / self.rate;
        for unit in &mut self.units {
            let to = self.crowd.position(unit.body.actor).unwrap();
            let step = to - std::mem::replace(&mut unit.body.at, to);
            let length = step.distance(Location::default());
            unit.walked += length;
            if length > 0.01 {
                let last = std::mem::replace(&mut unit.last_step, step);
                unit.reversals += u32::from(last.x * step.x + last.y * step.y < 0.0);
            }
        }
        self.check_rules(&before);
    }

    fn check_rules(&self, before: &[Body]) {
        let (now, is_open) = (self.now, |at: Location| self.terrain.grid().is_open(tile_of(at)));
        for (index, (unit, was)) in self.units.iter().zip(before).enumerate() {
            let (body, moved) = (unit.body, unit.body.at.distance(was.at));
            let is_dashing = matches!(unit.aim, Some(Aim::Dash { .. }));
            assert!(
                is_dashing || moved <= 1.5 * body.speed / self.rate,
                "{index} is flung at {now}"
            );
            let samples = (1..=16).map(|it| was.at + (body.at - was.at) * (f64::from(it) / 16.0));
            assert!(
                !is_open(was.at) || samples.into_iter().all(is_open),
                "{index} crosses a wall at {now}"
            );
            for (other, its_was) in self.units[..index].iter().zip(before) {
                let least = 0.9 * (body.radius + other.body.radius);
                let may_overlap = now < 1.0 || !is_open(was.at) || !is_open(its_was.at);
                assert!(
                    may_overlap || body.at.distance(other.body.at) >= least,
                    "{index} overlaps at {now}"
                );
            }
            let is_alone = || self.units.iter().filter(|it| it.body.team == body.team).count() == 1;
            let is_settled = unit.aim.is_none() && unit.ended.is_none_or(|(at, _)| now - at > 1.0);
            let is_fixed = (unit.aim.is_none() && body.holds_ground) || (is_settled && is_alone());
            assert!(
                !(is_fixed && moved > 0.0 && now > 1.5 && is_open(was.at)),
                "{index} is pushed at {now}"
            );
        }
    }
}

/// Returns the places of a group that stands five abreast, from its top left.
pub fn block(count: i32, left: i32, top: i32) -> impl Iterator<Item = Location> {
    (0..count).map(move |member| at(left + member / 5, top + member % 5))
}
