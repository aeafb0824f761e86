//! The journal misses no change: its entries lead from each first value to the last.

use std::collections::BTreeMap;

use adjutant_core::runtime::{ActorId, AttributeIndex, DriftEntries, EventKind, Tick};
use adjutant_project::check;
use adjutant_sandbox::{Sandbox, Setup};

use super::{events, step};
use crate::samples;

const LONGEST: Tick = Tick(600);

type Values = BTreeMap<(ActorId, AttributeIndex), f64>;

fn values(sandbox: &Sandbox) -> Values {
    let (runtime, world) = (sandbox.world.runtime(), sandbox.world.host());
    let attributes = || runtime.pack().attributes.iter().map(|(attribute, ..)| attribute);
    let keys = runtime.actors().flat_map(|actor| attributes().map(move |it| (actor, it)));
    keys.map(|(actor, it)| ((actor, it), runtime.attribute(world, actor, it))).collect()
}

#[test]
fn every_change_in_the_samples_has_an_entry_and_keeping_them_changes_no_run() {
    let mut count = 0;
    for project in samples::names().map(samples::load) {
        let pack = check(&project, None).pack;
        for scenario in project.scenarios.keys().cloned() {
            let setup =
                Setup { project: project.clone(), pack: pack.clone(), scenario, seed: None };
            let (mut plain, mut kept) = (setup.start(), setup.start());
            kept.world.runtime.keep_journal(DriftEntries::EachTick);
            let mut known = values(&kept);
            while kept.now() < kept.scenario.last_tick.min(LONGEST) {
                plain.step();
                for event in events(&step(&mut kept)) {
                    if let EventKind::AttributeChanged { attribute, from, to, .. } = event.kind {
                        let before = known.insert((event.actor, attribute), to);
                        assert_eq!(before.unwrap_or(from), from, "{event:?} in {}", setup.scenario);
                        count += 1;
                    }
                }
            }
            for (key, value) in values(&kept) {
                assert_eq!(
                    *known.get(&key).unwrap_or(&value),
                    value,
                    "{key:?} in {}",
                    setup.scenario
                );
            }
            assert_eq!(plain.hash(), kept.hash(), "{}", setup.scenario);
        }
    }
    assert!(count > 1000, "{count}");
}
