//! Mirrored sides do equally well, however they are listed and ordered.

use std::sync::Arc;

use adjutant_core::model::{Expr, Location, Map, PlacedActor, Real, Scenario, ScriptStep, Way};
use adjutant_core::runtime::Host;
use adjutant_project::{Project, check};
use adjutant_sandbox::{Sandbox, Setup};

use crate::samples;

const TEAMS: [&str; 2] = ["West", "East"];

/// Two ranks of the starter's soldiers that march on each other, West first in every list.
fn battle(size: usize, gap: usize, damage: Expr) -> Setup {
    let mut project: Project = samples::load("starter");
    let attack = Arc::make_mut(project.commands.get_mut("attack").unwrap());
    attack.parameters.insert("damage".to_owned(), damage);
    let mut scenario =
        Scenario { map: "field".into(), seconds: Real::new(60.0), ..Scenario::default() };
    let columns = [2.0, 2.0 + gap as f64];
    for (side, team) in TEAMS.into_iter().enumerate() {
        for row in 1..=size {
            let (name, y) = (format!("{team} {row}"), row as f64);
            let at = Some(Location::new(columns[side], y));
            let (name, kind, team) = (name.as_str().into(), "soldier".into(), Some(team.into()));
            let actor = PlacedActor { name, kind, at, team, ..PlacedActor::default() };
            let goal = Expr::Location(Real::new(columns[1 - side]), Real::new(y), Real::ZERO);
            let (unit, command) = (actor.name.clone(), "attack_move".into());
            let order = ScriptStep::order(Way::Issue, unit, Vec::new(), command, Some(goal), false);
            scenario.script.push((Real::ZERO, order));
            scenario.actors.push(actor);
        }
    }
    project.maps.insert("field".into(), Arc::new(Map::walled(gap + 5, size + 2)));
    project.scenarios.insert("battle".into(), Arc::new(scenario));
    Setup { pack: check(&project, None).pack, project, scenario: "battle".into(), seed: None }
}

/// Returns the health that each side has left once nobody has an order.
fn fight(setup: &Setup, seed: u64) -> [f64; 2] {
    let mut sandbox: Sandbox = Setup { seed: Some(seed), ..setup.clone() }.start();
    sandbox.step();
    while sandbox
        .world
        .runtime
        .units()
        .any(|unit| sandbox.world.runtime.current_order(unit).is_some())
    {
        assert!(!sandbox.is_over(), "the fight never ends");
        sandbox.step();
    }
    let (runtime, world) = (&sandbox.world.runtime, &sandbox.world.host);
    let health = sandbox.pack().health_attribute().unwrap();
    TEAMS.map(|team| {
        let side = runtime.units().filter(|&unit| world.name(unit).starts_with(team));
        side.map(|unit| world.attribute(unit, health).unwrap_or(100.0)).sum()
    })
}

#[test]
fn two_equal_fighters_fall_together_from_any_distance() {
    for gap in 1..=12 {
        let duel = battle(1, gap, Expr::number(50.0));
        for seed in 0..4 {
            assert_eq!(fight(&duel, seed), [0.0, 0.0], "{gap} apart, seed {seed}");
        }
    }
}

#[test]
fn mirrored_sides_win_equally_often() {
    let damage = Expr::Random(Box::new(Expr::number(30.0)), Box::new(Expr::number(70.0)));
    for (size, gap, seeds) in
        [(1, 1, 120), (1, 7, 120), (2, 1, 80), (5, 6, 50), (20, 1, 30), (20, 6, 30)]
    {
        let battle = battle(size, gap, damage.clone());
        let results: Vec<[f64; 2]> = (0..seeds).map(|seed| fight(&battle, seed)).collect();
        let wins = |side: usize| results.iter().filter(|left| left[side] > left[1 - side]).count();
        let (west, east) = (wins(0) as f64, wins(1) as f64);
        // Three standard deviations of a fair coin.
        let is_fair = (west - east).abs() <= 3.0 * (west + east).sqrt();
        assert!(
            is_fair && west + east > seeds as f64 / 4.0,
            "{size} a side, {gap} apart: {west} to {east}"
        );
        assert_eq!(fight(&battle, 0), results[0]);
    }
}
