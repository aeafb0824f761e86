//! The number of a team's actors of one kind in a scenario, as something to vary.

use std::collections::BTreeSet;

use adjutant_core::model::{
    ActorName, Extent, FlatKind, KindId, Location, Map, PlacedActor, Scenario, limits,
};
use adjutant_nav::{Area, Tile, center_of, tile_of};
use adjutant_project::Project;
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
    /// Returns the new size, which is smaller than `size` if there is no room for so many.
    pub fn resize(&self, scenario: &mut Scenario, project: &Project, size: u32) -> u32 {
        let members = scenario.actors.iter().enumerate().filter(|(_, actor)| self.has(actor));
        let (positions, names): (Vec<usize>, BTreeSet<ActorName>) =
            members.skip(size as usize).map(|(at, actor)| (at, actor.name.clone())).unzip();
        scenario.remove_actors(&positions);
        scenario.forget_actors(&names);
        let kept = self.size(scenario);
        let missing = (size.saturating_sub(kept) as usize)
            .min(limits::ACTORS.saturating_sub(scenario.actors.len()));
        let Some(model) = scenario.actors.iter().rfind(|actor| self.has(actor)).cloned() else {
            return kept;
        };
        let ground = Ground::of(scenario, project);
        let places = ground.and_then(|it| it.places_for(&model, missing)).unwrap_or_default();
        let copies = (1..).zip(&places).map(|(number, &at)| PlacedActor {
            name: ActorName(format!("{} +{number}", model.name)),
            at: Some(at),
            ..model.clone()
        });
        scenario.actors.extend(copies);
        self.size(scenario)
    }
}

/// What stands on a scenario's map.
struct Ground<'a> {
    project: &'a Project,
    map: &'a Map,
    taken: FxHashSet<Tile>,
    /// Those of the taken tiles that nobody can walk through.
    built_on: FxHashSet<Tile>,
}

impl<'a> Ground<'a> {
    fn of(scenario: &Scenario, project: &'a Project) -> Option<Self> {
        let (map, (taken, built_on)) = (project.maps.get(&scenario.map)?, Default::default());
        let mut ground = Self { project, map, taken, built_on };
        for actor in &scenario.actors {
            if let Some((kind, at)) = project.kinds.flat().get(&actor.kind).zip(actor.at) {
                ground.take(kind, tile_of(at));
            }
        }
        Some(ground)
    }

    fn take(&mut self, kind: &FlatKind, at: Tile) {
        let area = area_of(kind, at);
        self.taken.extend(area.tiles());
        self.built_on.extend(area.tiles().filter(|_| is_building(kind)));
    }

    fn is_open(&self, tile: Tile) -> bool {
        self.map.tile_at(center_of(tile)).is_some_and(|it| !self.map.is_wall(it))
    }

    /// A building also keeps off the map's routes, and leaves a way all around it.
    fn fits(&self, kind: &FlatKind, at: Tile) -> bool {
        let area = area_of(kind, at);
        let [first, last] = area.corners();
        let around = Area::from_corners(first.offset(-1, -1), last.offset(1, 1));
        let is_passable = |tile: Tile| self.is_open(tile) && !self.built_on.contains(&tile);
        area.tiles().all(|tile| self.is_open(tile) && !self.taken.contains(&tile))
            && (!is_building(kind)
                || (around.tiles().all(is_passable)
                    && !area.tiles().any(|it| self.is_on_route(it))))
    }

    fn is_on_route(&self, tile: Tile) -> bool {
        let at = center_of(tile);
        self.map.routes.values().flat_map(|route| route.windows(2)).any(|leg| {
            let (along, offset) = (leg[1] - leg[0], at - leg[0]);
            let squared = (along.x * along.x + along.y * along.y).max(f64::MIN_POSITIVE);
            let share = (offset.x * along.x + offset.y * along.y) / squared;
            at.distance(leg[0] + along * share.clamp(0.0, 1.0)) < 1.0
        })
    }

    /// Spreads from an actor along open ground, so that no copy of it lands behind a wall.
    fn places_for(mut self, model: &PlacedActor, count: usize) -> Option<Vec<Location>> {
        let (kind, start) = (self.project.kinds.flat().get(&model.kind)?, tile_of(model.at?));
        let (mut reached, mut seen) = (vec![start], FxHashSet::from_iter([start]));
        let (mut places, mut next) = (Vec::new(), 0);
        while let Some(&tile) = reached.get(next).filter(|_| places.len() < count) {
            next += 1;
            if self.fits(kind, tile) {
                self.take(kind, tile);
                places.push(center_of(tile));
            }
            let around = [(0, 1), (0, -1), (1, 0), (-1, 0)].map(|(x, y)| tile.offset(x, y));
            reached.extend(around.into_iter().filter(|&it| self.is_open(it) && seen.insert(it)));
        }
        Some(places)
    }
}

fn area_of(kind: &FlatKind, at: Tile) -> Area {
    Area::under(Extent { at: center_of(at), footprint: kind.valid_footprint() })
}

fn is_building(kind: &FlatKind) -> bool {
    kind.blocks && kind.radius().is_none()
}
