//! The skirmish sample's rules, with ten times the units on ten times the ground.

use std::fmt::Write;

use adjutant::EventKind;
use adjutant::colony::Record;

use crate::Outcome;
use crate::land::Land;
use crate::play::{Case, Length, compare};

/// Long enough for the fallen to leave the field, and over before the survivors stand idle.
const GAME_SECONDS: usize = 20;
/// The side of the square in which a squad begins. The two teams' squares are as on a chessboard.
const SQUARE: usize = 10;
const BLUE: [(&str, usize); 3] = [("soldier", 4), ("militia", 5), ("mage", 1)];
const RED: [(&str, usize); 3] = [("soldier", 3), ("raider", 4), ("brute", 3)];

pub fn measure() -> Outcome<()> {
    let [small, large] = [1_000, 10_000].map(|units: usize| {
        let [map, scenario] = map_and_scenario(units)?;
        Case::new("skirmish", &map, &scenario, units)
    });
    let has_fallen =
        |record: &Record| matches!(record, Record::Runtime(it) if it.kind == EventKind::Removed);
    let (what, cases) = ("10,000 units in a fight vs 1,000", [small?, large?]);
    for share in compare(
        what,
        cases,
        Length { seconds: GAME_SECONDS, turn_seconds: 1 },
        ("killed", has_fallen),
    ) {
        assert!(share >= 0.2, "only {share} of the units were killed");
    }
    Ok(())
}

pub fn map_and_scenario(units: usize) -> Outcome<[String; 2]> {
    let squads = units / BLUE.iter().map(|(_, count)| count).sum::<usize>();
    let across = (squads as f64).sqrt().ceil() as usize;
    let is_boulder = |x: usize, y: usize| x % SQUARE < 2 && y % SQUARE < 3;
    let mut land = Land::new(across * SQUARE, |x, y| if is_boulder(x, y) { b'#' } else { b'.' });
    let scenario = scenario(squads, across, &mut land)?;
    Ok([land.map("{}"), scenario])
}

/// Each squad attack-moves into the square beside its own, and goes on to one above or below.
fn scenario(squads: usize, across: usize, land: &mut Land) -> Outcome<String> {
    let (mut groups, mut actors, mut script) = (String::new(), String::new(), String::new());
    for squad in 0..squads {
        let (column, row) = (squad % across, squad / across);
        let (team, kinds) = if (column + row) % 2 == 0 { ("Blue", BLUE) } else { ("Red", RED) };
        writeln!(groups, r#"(name: "{squad}", kind: "squad", leader: "{squad} 0"),"#)?;
        let kinds = kinds.into_iter().flat_map(|(kind, count)| std::iter::repeat_n(kind, count));
        for (number, kind) in kinds.enumerate() {
            let at = land.free_tile_in((column * SQUARE, row * SQUARE), SQUARE);
            writeln!(
                actors,
                r#"(name: "{squad} {number}", kind: "{kind}", at: {at:?}, team: "{team}", squad: "{squad}"),"#
            )?;
        }
        for (way, square) in [("Issue", [column ^ 1, row]), ("Append", [column ^ 1, row ^ 1])] {
            let [x, y] = square.map(|it| it * SQUARE + SQUARE / 2);
            writeln!(
                script,
                r#"(0, {way}(unit: "{squad}", command: "attack_move", target: Location({x}, {y}))),"#
            )?;
        }
    }
    Ok(format!(
        r#"Scenario(map: "large", seconds: {GAME_SECONDS}, squads: [{groups}], actors: [{actors}], script: [{script}])"#
    ))
}
