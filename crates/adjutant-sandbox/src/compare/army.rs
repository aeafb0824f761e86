//! The number of a team's actors of one kind in a scenario, as something to vary.

use std::collections::BTreeSet;

use adjutant_core::model::{ActorName, KindId, Location, Map, PlacedActor, Scenario, limits};
use adjutant_nav::{Tile, center_of, tile_of};
use rustc_hash::FxHashSet;

#[derive(Clone, Debug, PartialEq)]
pub struct Army {
    pub team: ActorName,
    pub kind: KindId,
}

impl Army {
    /// Returns each army of a scenario, in the order of their first members.
    pub fn all(scenario: &Scenario) -> Vec<Self> {
        let mut seen = FxHashSet::default();
        let placed = scenario.actors.iter().filter(|actor| actor.at.is_some());
        let armies = placed
            .filter_map(|it| Some((it.team.as_ref()?, &it.kind)))
            .filter(|&it| seen.insert(it));
        armies.map(|(team, kind)| Self { team: team.clone(), kind: kind.clone() }).collect()
    }

    fn has(&self, actor: &PlacedActor) -> bool {
        actor.kind == self.kind && actor.team.as_ref() == Some(&self.team) && actor.at.is_some()
    }

    pub fn size(&self, scenario: &Scenario) -> u32 {
        scenario.actors.iter().filter(|actor| self.has(actor)).count() as u32
    }

    /// Drops the last members with their orders, or adds copies of the last one on the free tiles nearest to it.
    /// Returns `None` if the map has no room for so many.
    pub fn resize(&self, scenario: &mut Scenario, map: &Map, size: u32) -> Option<()> {
        let members = scenario.actors.iter().enumerate().filter(|(_, actor)| self.has(actor));
        let (positions, names): (Vec<usize>, BTreeSet<ActorName>) =
            members.skip(size as usize).map(|(at, actor)| (at, actor.name.clone())).unzip();
        scenario.remove_actors(&positions);
        scenario.forget_actors(&names);
        let kept = self.size(scenario);
        let missing =
            Some(size.saturating_sub(kept) as usize).filter(|&it| it <= limits::ACTORS)?;
        let Some(model) = scenario.actors.iter().rfind(|actor| self.has(actor)).cloned() else {
            return (missing == 0).then_some(());
        };
        let places = free_places(scenario, map, tile_of(model.at?), missing);
        let copies = (1..).zip(&places).map(|(number, &at)| PlacedActor {
            name: ActorName(format!("{} +{number}", model.name)),
            at: Some(at),
            ..model.clone()
        });
        scenario.actors.extend(copies);
        (places.len() == missing).then_some(())
    }
}

/// Spreads from a tile along open ground, so that no copy lands behind a wall.
fn free_places(scenario: &Scenario, map: &Map, start: Tile, count: usize) -> Vec<Location> {
    let taken: FxHashSet<Tile> =
        scenario.actors.iter().filter_map(|it| it.at).map(tile_of).collect();
    let is_open = |tile: Tile| map.tile_at(center_of(tile)).is_some_and(|it| !map.is_wall(it));
    let (mut reached, mut seen) = (vec![start], FxHashSet::from_iter([start]));
    let (mut places, mut next) = (Vec::new(), 0);
    while let Some(&tile) = reached.get(next).filter(|_| places.len() < count) {
        next += 1;
        places.extend((!taken.contains(&tile)).then(|| center_of(tile)));
        let around = [(0, 1), (0, -1), (1, 0), (-1, 0)].map(|(x, y)| tile.offset(x, y));
        reached.extend(around.into_iter().filter(|&it| is_open(it) && seen.insert(it)));
    }
    places
}
