//! Work that a plain algorithm does once for each pair of things. The rules are in `growth/`.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use adjutant_project::{Folder, check};

use crate::land::Land;
use crate::project::{CheckedProject, OpenedProject};
use crate::race::race;
use crate::{Outcome, report};

const ROUNDS: usize = 5;

/// A map, and the actors and the script of a scenario on it.
struct Scene {
    land: Land,
    actors: String,
    script: String,
    seconds: f64,
}

impl Scene {
    fn open(side: usize, seconds: f64) -> Self {
        let land = Land::new(side, |_, _| b'.');
        Self { land, actors: String::new(), script: String::new(), seconds }
    }

    /// Adds actors at random places in a square. Each gets the fields that `more` returns.
    fn scatter(
        &mut self,
        kind: &str,
        count: usize,
        (corner, side): ((usize, usize), usize),
        more: fn(&mut Land) -> String,
    ) {
        for _ in 0..count {
            let (at, more) = (self.land.free_tile_in(corner, side), more(&mut self.land));
            _ = writeln!(
                self.actors,
                r#"(name: "{} {}", kind: "{kind}", at: {at:?}, {more}),"#,
                at.0, at.1
            );
        }
    }

    /// The project stays, to be run under a profiler.
    fn check(&self, name: &str) -> Outcome<CheckedProject> {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        _ = fs::remove_dir_all(&root);
        let rules =
            Folder::open(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/scale/growth")))?;
        Folder::create(&root, rules.project())?;
        let Self { land, actors, script, seconds } = self;
        let scenario = format!(
            r#"Scenario(map: "large", seconds: {seconds}, actors: [{actors}], script: [{script}])"#
        );
        for (folder, text) in [("maps", land.map("{}")), ("scenarios", scenario)] {
            fs::create_dir_all(root.join(folder))?;
            fs::write(root.join(folder).join("large.ron"), text)?;
        }
        OpenedProject::open(&root)?.check()
    }
}

pub fn measure() -> Outcome<()> {
    let tenfold = |scene: fn(usize) -> Scene, small: usize| [small, 10 * small].map(scene);
    compare("armies", "3,000 soldiers that meet at one point vs 300", tenfold(armies, 300))?;
    compare("friends", "3,000 friends on one spot vs 300", tenfold(friends, 300))?;
    compare("stock", "1,000 ovens and 9,000 items vs a tenth", tenfold(stock, 100))?;
    compare("alerts", "500 workers and alerts vs 50", tenfold(alerts, 50))?;
    compare("chores", "500 workers with 20 scattered tasks each vs 50", tenfold(chores, 50))?;
    compare("chase", "chasing a target that walks vs one that stands", [false, true].map(chase))?;
    compare("plans", "2,000 blueprints with 20 idle workers vs with none", [0, 20].map(plans))?;
    missing_names()
}

fn compare(name: &str, what: &str, scenes: [Scene; 2]) -> Outcome<()> {
    let [small, large] = [0, 1].map(|side| scenes[side].check(&format!("{name}_{side}")));
    let (small, large, seconds) = (small?, large?, scenes[0].seconds);
    let play = |project: &CheckedProject| _ = project.start("large").play(seconds);
    report(what, race(ROUNDS, [&mut || play(&small), &mut || play(&large)]));
    Ok(())
}

fn plain(_: &mut Land) -> String {
    String::new()
}

fn armies(count: usize) -> Scene {
    let (mut scene, side) = (Scene::open(80, 20.0), (count / 2).isqrt() + 1);
    scene.scatter("fighter", count / 2, ((0, 0), side), |_| r#"team: "Blue""#.to_owned());
    scene.scatter("fighter", count / 2, ((40, 40), side), |_| r#"team: "Red""#.to_owned());
    scene
}

fn friends(count: usize) -> Scene {
    let (mut scene, side) = (Scene::open(80, 20.0), count.isqrt() + 1);
    scene.scatter("fighter", count, ((30 - side / 2, 30 - side / 2), side), |_| {
        r#"team: "Blue""#.to_owned()
    });
    scene
}

fn stock(ovens: usize) -> Scene {
    let mut scene = Scene::open(128, 60.0);
    scene.scatter("oven", ovens, ((0, 0), 128), plain);
    scene.scatter("log", 9 * ovens, ((0, 0), 128), plain);
    scene
}

fn alerts(count: usize) -> Scene {
    let (mut scene, side) = (Scene::open(80, 5.0), (2 * count).isqrt());
    scene.scatter("worker", count, ((0, 0), side), plain);
    scene.scatter("fire", count, ((side + 10, 0), side), plain);
    scene
}

/// They have run out by the end.
fn chores(workers: usize) -> Scene {
    let side = (512 * workers).isqrt();
    let mut scene = Scene::open(side, 240.0);
    scene.scatter("worker", workers, ((0, 0), side), plain);
    scene.scatter("chore", 20 * workers, ((0, 0), side), |land| {
        format!("weight: {}", 1 + land.below(9))
    });
    scene
}

fn chase(target_walks: bool) -> Scene {
    let mut scene = Scene::open(200, 20.0);
    (0..190).for_each(|y| scene.land.set((100, y), b'#'));
    scene.actors = r#"(name: "target", kind: "walker", at: (120, 5)),"#.to_owned();
    for y in 0..10 {
        _ = write!(scene.actors, r#"(name: "{y}", kind: "walker", at: (80, {y})),"#);
        _ = write!(
            scene.script,
            r#"(0, Issue(unit: "{y}", command: "chase", target: Actor("target"))),"#
        );
    }
    if target_walks {
        scene.script += r#"(0, Issue(unit: "target", command: "walk", target: Location(195, 5))),"#;
    }
    scene
}

fn plans(workers: usize) -> Scene {
    let mut scene = Scene::open(128, 60.0);
    scene.scatter("hut_plan", 2_000, ((0, 0), 128), plain);
    scene.scatter("worker", workers, ((0, 0), 128), plain);
    scene
}

/// Each command names a parent and another command that do not exist.
fn missing_names() -> Outcome<()> {
    let [small, large] = [500, 5_000].map(|count: usize| -> Outcome<Folder> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("project.ron"), "Project(format: 1)")?;
        fs::create_dir(folder.path().join("commands"))?;
        for number in 0..count {
            let call = format!(
                r#"(action: "issue_order", with: {{"command": Command("ordre_{number}")}})"#
            );
            let text = format!(r#"Command(parent: "oder_{number}", on_start: [{call}])"#);
            fs::write(folder.path().join(format!("commands/order_{number}.ron")), text)?;
        }
        Ok(Folder::open(folder.path())?)
    });
    let (small, large) = (small?, large?);
    let run = |folder: &Folder| assert!(check(folder.project(), None).problems.len() >= 1_000);
    report(
        "checking 5,000 commands with missing names vs 500",
        race(ROUNDS, [&mut || run(&small), &mut || run(&large)]),
    );
    Ok(())
}
