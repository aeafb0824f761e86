//! Opening, checking and exporting a project with ten times the commands.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use adjutant::Pack;
use tempfile::TempDir;

use crate::project::OpenedProject;
use crate::race::{median, race};
use crate::{Outcome, report, time_program};

const COUNTS: [usize; 2] = [500, 5_000];
/// The skirmish sample's commands that each faction has its own copy of, with their trees.
const ORDERS: [&str; 9] = [
    "move",
    "attack",
    "attack_move",
    "patrol",
    "guard",
    "charge",
    "execute",
    "free_ai",
    "take_over",
];
/// Those, and the template that they inherit from.
const FACTION: usize = ORDERS.len() + 1;
const ROUNDS: usize = 3;

pub fn measure() -> Outcome<()> {
    let [small, large] = COUNTS.map(project);
    let folders = [small?, large?];
    let root = |side: usize| folders[side].path().join("project");

    let opened = compare("opening", |side, _| OpenedProject::open(&root(side)))?;
    let sound = compare("checking", |side, _| opened[side].check())?;
    let out = |side: usize, round: usize| folders[side].path().join(format!("pack {round}"));
    compare("exporting", |side, round| sound[side].export(&out(side, round)))?;
    export_again(folders[1].path())?;
    for (side, count) in COUNTS.into_iter().enumerate() {
        let last = format!("attack_{}", count / FACTION - 1);
        assert!(Pack::load(out(side, 0))?.command(&last).is_some(), "the pack lacks {last}");
    }
    Ok(())
}

/// Times the whole program, since a second export saves on opening and checking too.
fn export_again(folder: &Path) -> Outcome<()> {
    let mut turns: [Vec<f64>; 2] = Default::default();
    for round in 0..ROUNDS {
        for turns in &mut turns {
            let mut export = Command::new(env!("CARGO_BIN_EXE_adjutant"));
            export.current_dir(folder).env("ADJUTANT_STATE_DIR", folder);
            turns.push(time_program(export.args([
                "export",
                "project",
                "--out",
                &round.to_string(),
            ]))?);
        }
    }
    let [first, again] = turns.map(median);
    println!(
        "exporting 5,000 unchanged commands again vs the first time: {:.2}x ({again:.2} s vs {first:.2} s)",
        again / first
    );
    Ok(())
}

/// `work` is told its side and its round. What it gave last is kept.
fn compare<T>(what: &str, work: impl Fn(usize, usize) -> Outcome<T>) -> Outcome<[T; 2]> {
    let (mut small, mut large) = (Vec::new(), Vec::new());
    let times = race(
        ROUNDS,
        [&mut || small.push(work(0, small.len())), &mut || large.push(work(1, large.len()))],
    );
    let last = [small.swap_remove(ROUNDS - 1)?, large.swap_remove(ROUNDS - 1)?];
    report(&format!("{what} 5,000 commands vs 500"), times);
    Ok(last)
}

/// The skirmish sample, and factions with so many commands in all.
fn project(commands: usize) -> Outcome<TempDir> {
    let folder = tempfile::tempdir()?;
    let root = &folder.path().join("project");
    OpenedProject::create(root, "skirmish")?;
    let mut originals = BTreeMap::new();
    for (kind, id) in ORDERS.into_iter().flat_map(|id| [("commands", id), ("trees", id)]).chain([
        ("trees", "fighter_brain"),
        ("trees", "brute_brain"),
        ("actors", "soldier"),
    ]) {
        originals.insert((kind, id), fs::read_to_string(root.join(format!("{kind}/{id}.ron")))?);
    }
    let mut tags = fs::read_to_string(root.join("tags.ron"))?.replacen('[', "", 1);
    fs::create_dir(root.join("icons"))?;
    for faction in 0..commands / FACTION {
        add_faction(root, faction, &originals)?;
        tags.insert_str(0, &format!(r#"(name: "Faction.F{faction}"),"#));
    }
    fs::write(root.join("tags.ron"), format!("[{tags}"))?;
    Ok(folder)
}

/// A copy of each original in which all ids lead to the other copies, with a template, a tag and an
/// icon file of its own.
fn add_faction(
    root: &Path,
    faction: usize,
    originals: &BTreeMap<(&str, &str), String>,
) -> Outcome<()> {
    let icon = format!("icons/{faction}.svg");
    let drawing = include_str!("../../crates/adjutant-project/icons/attack.svg");
    fs::write(root.join(&icon), format!("{drawing}<!-- {faction} -->"))?;
    fs::write(
        root.join(format!("commands/unit_order_{faction}.ron")),
        format!(
            r#"Command(parent: "unit_order", template: true, also_requires: (unit_has: ["Faction.F{faction}"]))"#
        ),
    )?;
    for ((kind, id), text) in originals {
        let mut text = text
            .replace(r#"Builtin("attack")"#, &format!(r#"File("{icon}")"#))
            .replace("ActorKind(", &format!(r#"ActorKind(tags: ["Faction.F{faction}"],"#));
        for other in ORDERS.into_iter().chain(["unit_order", "fighter_brain"]) {
            let (old, icon) = (format!(r#""{other}""#), format!(r#"Builtin("{other}")"#));
            let new = format!(r#""{other}_{faction}""#);
            text = text.replace(&old, &new).replace(&format!("Builtin({new})"), &icon);
        }
        fs::write(root.join(format!("{kind}/{id}_{faction}.ron")), text)?;
    }
    Ok(())
}
