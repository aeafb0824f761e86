//! The same crowd in `dodgy_2d`. Its own simulator compares all pairs, so this gives it a grid and
//! only the nearest neighbors, as a game would.

use std::borrow::Cow;

use adjutant::Location;
use dodgy_2d::{Agent, AvoidanceOptions, Vec2};
use smallvec::SmallVec;

use crate::crowds::{Errand, RADIUS, SPEED, TICK_SECONDS};

/// It looks as far as Adjutant does, in tiles.
const SIGHT: f32 = 2.8;
/// The usual limit in ORCA's reference library.
const MAX_NEIGHBORS: usize = 10;
const OPTIONS: AvoidanceOptions =
    AvoidanceOptions { obstacle_margin: 0.0, time_horizon: 1.0, obstacle_time_horizon: 1.0 };

pub struct Orca {
    agents: Vec<Agent>,
    goals: Vec<Vec2>,
    velocities: Vec<Vec2>,
    cells: Vec<Vec<usize>>,
    columns: usize,
}

impl Orca {
    pub fn new(errands: &[Errand]) -> Self {
        let point = |at: Location| Vec2::new(at.x as f32, at.y as f32);
        let agent = |&(from, _): &Errand| Agent {
            position: point(from),
            velocity: Vec2::ZERO,
            radius: RADIUS as f32,
            avoidance_responsibility: 1.0,
        };
        let furthest =
            errands.iter().map(|&(from, _)| point(from).max_element()).fold(0.0, f32::max);
        let columns = (furthest / SIGHT) as usize + 8;
        Self {
            agents: errands.iter().map(agent).collect(),
            goals: errands.iter().map(|&(_, to)| point(to)).collect(),
            velocities: Vec::new(),
            cells: vec![Vec::new(); columns * columns],
            columns,
        }
    }

    pub fn tick(&mut self) {
        let Self { agents, goals, velocities, cells, columns } = self;
        let line = |coordinate: f32| ((coordinate / SIGHT) as usize + 2).min(*columns - 2);
        let cell_of = |at: Vec2| line(at.y) * *columns + line(at.x);
        cells.iter_mut().for_each(Vec::clear);
        agents.iter().enumerate().for_each(|(index, it)| cells[cell_of(it.position)].push(index));

        let (seconds, speed) = (TICK_SECONDS as f32, SPEED as f32);
        velocities.clear();
        velocities.extend(agents.iter().zip(goals.iter()).enumerate().map(
            |(own, (agent, &goal))| {
                let middle = cell_of(agent.position);
                let rows = [middle - *columns, middle, middle + *columns];
                let around =
                    rows.into_iter().flat_map(|cell| &cells[cell - 1..=cell + 1]).flatten();
                let gaps =
                    around.map(|&it| (agents[it].position.distance_squared(agent.position), it));
                let mut near: SmallVec<[(f32, usize); 64]> =
                    gaps.filter(|&(gap, other)| gap < SIGHT * SIGHT && other != own).collect();
                if near.len() > MAX_NEIGHBORS {
                    near.select_nth_unstable_by(MAX_NEIGHBORS, |a, b| a.0.total_cmp(&b.0));
                }
                let nearest =
                    near.iter().take(MAX_NEIGHBORS).map(|&(_, it)| Cow::Borrowed(&agents[it]));
                let neighbors: SmallVec<[Cow<'_, Agent>; MAX_NEIGHBORS]> = nearest.collect();
                let wanted = ((goal - agent.position) / seconds).clamp_length_max(speed);
                agent.compute_avoiding_velocity(&neighbors, &[], wanted, speed, seconds, &OPTIONS)
            },
        ));
        for (agent, &velocity) in agents.iter_mut().zip(velocities.iter()) {
            (agent.velocity, agent.position) = (velocity, agent.position + velocity * seconds);
        }
    }

    pub fn places(&self) -> Vec<Location> {
        self.agents
            .iter()
            .map(|it| Location::new(it.position.x.into(), it.position.y.into()))
            .collect()
    }
}
