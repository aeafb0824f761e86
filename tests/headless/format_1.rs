//! What users stored with format 1 opens whole. See `tests/format_1/README.md`.

include!("../../src/guide/world.rs");

use std::path::{Path, PathBuf};

use adjutant::colony::{Board, ClaimChange, ColonyHost, Record, Search};

use crate::support::{call_in, files_in};

fn frozen(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format_1").join(path)
}

fn export(sample: &str) -> tempfile::TempDir {
    // From a copy, since an export records the keys of the texts in the project.
    let [copy, out] = [(); 2].map(|()| tempfile::TempDir::new().unwrap());
    for (file, bytes) in files_in(&frozen(sample).join("project")) {
        let path = copy.path().join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    call_in(copy.path(), &["export", ".", "--out", out.path().to_str().unwrap()]).exits(0);
    out
}

/// The game restored against the pack that it was saved with, and against today's export.
fn restored(sample: &str) -> [(World, Runtime, Board); 2] {
    let read = |part: &str| {
        std::fs::read_to_string(frozen(&format!("{sample}/saved/{part}.ron"))).unwrap()
    };
    [Pack::load(frozen(sample).join("pack")), Pack::load(export(sample))].map(|pack| {
        let mut world = ron::from_str(&read("world")).unwrap();
        let runtime = Runtime::restore(&mut world, &read("runtime"), pack.unwrap()).unwrap();
        let board = Board::restore(&runtime, &read("board")).unwrap();
        (world, runtime, board)
    })
}

struct Straight<'a>(&'a World, ActorId);

impl Search for Straight<'_> {
    fn distance_to(&mut self, actor: ActorId, _: f64) -> Option<f64> {
        Some(self.0.position(self.1)?.distance(self.0.position(actor)?))
    }
}

impl ColonyHost for World {
    fn search(&self, from: ActorId) -> Box<dyn Search + '_> {
        Box::new(Straight(self, from))
    }
}

#[test]
fn a_project_has_no_problem_passes_its_scenarios_and_exports_all_that_it_did() {
    for sample in ["skirmish", "colony"] {
        let folder = frozen(sample);
        assert_eq!(call_in(&folder, &["check", "project"]).exits(0).err, "");
        assert_eq!(call_in(&folder, &["test", "project"]).exits(0).err, "");
        let (then, now) = (files_in(&folder.join("pack")), files_in(export(sample).path()));
        let lost: Vec<_> = then.keys().filter(|file| !now.contains_key(*file)).collect();
        assert!(lost.is_empty(), "{sample} no longer exports {lost:?}");
        let [then, now] = [&then, &now].map(|it| String::from_utf8_lossy(&it["texts.ron"]));
        assert!(then.lines().all(|keyed| now.contains(keyed)), "a text has another key");
    }
}

#[test]
fn a_pack_gives_its_buttons_and_takes_orders() {
    let folder = frozen("skirmish/pack");
    let pack = Pack::load(&folder).unwrap();
    let (kind, fireball) = (pack.kind("mage"), pack.command("fireball").unwrap());
    let button = pack.command_info(fireball).unwrap();
    assert_eq!((button.name.as_str(), button.target), ("Fireball", TargetType::Location));
    assert!(folder.join(button.icon_path(IconState::Disabled)).is_file());
    assert_eq!((pack.commands().count(), pack.card(kind.unwrap()).len()), (17, 8));

    let mana = pack.attribute("mana").unwrap();
    let (mut world, mut runtime, mage) = (World::default(), Runtime::new(pack, 7), ActorId(1));
    world.positions.insert(mage, Location::new(0.0, 0.0));
    runtime.add_actor(&mut world, mage, kind);
    let order = Order::new(fireball, Target::Location(Location::new(3.0, 0.0)));
    runtime.give(&mut world, mage, order, Way::Issue);
    (0..60).for_each(|_| runtime.tick(&mut world));
    assert_eq!(runtime.attribute(&world, mage, mana), 60.0);
}

#[test]
fn a_saved_fight_goes_on_where_it_was() {
    let [soldier, mage, dummy, squad] = [1, 2, 3, 4].map(ActorId);
    for (mut world, mut runtime, _) in restored("skirmish") {
        let pack = runtime.pack().clone();
        let held = runtime.current_order(soldier).into_iter().chain(runtime.queue(soldier));
        let held: Vec<_> = held.map(|it| pack.command_id(it.order.command)).collect();
        assert_eq!((runtime.now(), held), (Tick(20), vec!["move", "attack"]));
        assert_eq!(runtime.members(squad), [soldier, mage]);
        let buff = (pack.tag("Buff.Rallied").unwrap(), Some(Ticks(70)));
        assert!(runtime.tags(soldier).any(|grant| grant == buff));

        // The cast lands and the walk ends, with neither begun again. Each unit then attacks.
        (0..30).for_each(|_| runtime.tick(&mut world));
        assert_eq!(runtime.attribute(&world, dummy, pack.attribute("health").unwrap()), 56.0);
        let steps = runtime.drain_events().filter_map(|event| match event.kind {
            EventKind::Order {
                change: OrderChange::Entered(_) | OrderChange::Exited(_), ..
            } => None,
            EventKind::Order { command, change, .. } => {
                Some(format!("{} {change:?}", pack.command_id(command)))
            }
            _ => None,
        });
        let wanted = [
            "fireball Ended(Succeeded)",
            "attack Started",
            "move Ended(Succeeded)",
            "attack Started",
        ];
        assert_eq!(steps.collect::<Vec<_>>(), wanted);
    }
}

#[test]
fn a_saved_colony_keeps_its_claims_and_the_players_marks() {
    let [worker, near, far, forbidden] = [1, 2, 3, 4].map(ActorId);
    for (mut world, mut runtime, mut board) in restored("colony") {
        let mine = runtime.pack().task_type("mine").unwrap();
        assert_eq!(board.claim_of(worker).map(|task| task.object), Some(near));
        assert!(runtime.work_done(near).is_some_and(|done| done > 0.0));
        assert_eq!((board.preference(worker, mine), board.object_weight(far)), (2.0, 3.0));
        assert!(board.is_forbidden(forbidden) && board.find(mine, forbidden).is_some());

        (0..600).for_each(|_| board.tick(&mut runtime, &mut world));
        let done = board.drain_records().filter_map(|record| match record {
            Record::Board(event) if event.change == ClaimChange::Completed => {
                Some(event.task.object)
            }
            _ => None,
        });
        assert_eq!(done.collect::<Vec<_>>(), [near, far]);
    }
}
