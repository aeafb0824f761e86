//! Lookouts of two teams, who stroll among boulders and call out whenever a foe comes into view.

use std::fmt::Write;

use adjutant::EventKind;
use adjutant::colony::Record;

use crate::Outcome;
use crate::land::Land;
use crate::play::{Case, Length, compare};

const LENGTH: Length = Length { seconds: 20, turn_seconds: 1 };
const TILES_PER_UNIT: usize = 25;
const SEEN: &str = "Seen(Unit)";
const FOUND: &str = r#"Find(around: Unit, radius: Number(6), has: ["Relation.Hostile"], when: ClearLine(Unit, Candidate))"#;
const TREE: &str = r#"StateTree(
    variables: {"foe": Nobody},
    evaluators: {"foe": First(FOES)},
    root: (name: "Look out", children: [
        (name: "Stroll", actions: [(action: "wander")], transitions: [(on: Completed, to: Next)]),
        (name: "Pause", completes: All, actions: [
            (action: "say", with: {"text": Text("There!")}, when: Exists(Var("foe"))),
            (action: "wait"),
        ]),
    ]),
)"#;

pub fn measure() -> Outcome<()> {
    let has_called = |it: &Record| matches!(it, Record::Runtime(it) if matches!(it.kind, EventKind::Said { .. }));
    let counted: (&str, fn(&Record) -> bool) = ("calls", has_called);
    let cases = [lookouts(1_000, FOUND)?, lookouts(1_000, SEEN)?];
    compare("1,000 units with senses vs with a Find in every tick", cases, LENGTH, counted);
    let cases = [lookouts(1_000, SEEN)?, lookouts(10_000, SEEN)?];
    compare("10,000 units with senses vs 1,000", cases, LENGTH, counted);
    Ok(())
}

fn lookouts(units: usize, foes: &str) -> Outcome<Case> {
    let side = (units * TILES_PER_UNIT).isqrt();
    let mut land = Land::new(side, |x, y| if x % 10 < 2 && y % 10 < 3 { b'#' } else { b'.' });
    let mut actors = String::new();
    for unit in 0..units {
        let (at, team) = (land.free_tile_in((0, 0), side), ["Blue", "Red"][unit % 2]);
        writeln!(actors, r#"(name: "{unit}", kind: "lookout", at: {at:?}, team: "{team}"),"#)?;
    }
    let (name, senses) =
        if foes == SEEN { ("senses", "senses: (sight: Number(6))") } else { ("find", "") };
    let kind = format!(r#"ActorKind(default_command: "look", receivers: [StateTree], {senses})"#);
    let scenario =
        format!(r#"Scenario(map: "large", seconds: {}, actors: [{actors}])"#, LENGTH.seconds);
    let files = [
        ("actors/lookout.ron", kind.as_str()),
        ("commands/look.ron", r#"Command(endless: true, runs: StateTree("look"))"#),
        ("trees/look.ron", &TREE.replace("FOES", foes)),
        ("maps/large.ron", &land.map("{}")),
        ("scenarios/large.ron", &scenario),
    ];
    Case::with_files(name, "starter", &files, units)
}
