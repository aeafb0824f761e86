//! No sequence of orders, cancels, price changes, deaths, saves and reloads makes or loses gold.

use std::collections::BTreeMap;
use std::sync::Arc;

use adjutant_core::colony::Record;
use adjutant_core::model::{Expr, Real};
use adjutant_core::runtime::{
    ActorId, EventKind, Order, OrderChange, OrderId, Runtime, Target, Way,
};
use adjutant_project::check;
use adjutant_sandbox::Setup;
use proptest::prelude::*;

use crate::{property, samples};

const GOLD: f64 = 400.0;

#[derive(Clone, Debug)]
enum Move {
    Train(Way),
    Cancel,
    ClearQueue,
    Play(u32),
    SetPrice(u32),
    SetSeconds(u32),
    DropCommand,
    SaveAndRestore,
    Raze,
}

fn any_move() -> impl Strategy<Value = Move> + Clone {
    prop_oneof![
        12 => Just(Move::Train(Way::Issue)),
        2 => Just(Move::Train(Way::InsertFront)),
        4 => Just(Move::Cancel),
        1 => Just(Move::ClearQueue),
        10 => (1..40u32).prop_map(Move::Play),
        2 => (0..90u32).prop_map(Move::SetPrice),
        2 => (0..2u32).prop_map(Move::SetSeconds),
        1 => Just(Move::DropCommand),
        2 => Just(Move::SaveAndRestore),
        1 => Just(Move::Raze),
    ]
}

#[test]
fn gold_is_always_held_or_in_an_order_or_spent_on_a_soldier() {
    let mut start = samples::load("stronghold");
    let scenario = Arc::make_mut(start.scenarios.get_mut("training_is_paid_once").unwrap());
    scenario.script.clear();
    scenario.expect.clear();
    scenario.teams[0].attributes.insert("gold".to_owned(), Real::new(GOLD));
    start.scenarios.retain(|id, _| **id == *"training_is_paid_once");
    let (barracks, team) = (ActorId(0), ActorId(1));
    let (mut soldiers, mut refunds) = (0, 0);
    property::check(12, property::list(any_move(), 30), |moves| {
        let (mut project, mut price) = (start.clone(), 50.0);
        let pack = check(&project, None).pack;
        let (train, gold) =
            (pack.command("train_soldier").unwrap(), pack.attribute("gold").unwrap());
        let setup = Setup {
            project: project.clone(),
            pack,
            scenario: "training_is_paid_once".into(),
            seed: None,
        };
        let mut sandbox = setup.start();
        let (mut open, mut spent) = (BTreeMap::<OrderId, f64>::new(), 0.0);
        for step in [Move::SetSeconds(1)].into_iter().chain(moves) {
            let (runtime, world) = (&mut sandbox.world.runtime, &mut sandbox.world.host);
            let command = Arc::make_mut(project.commands.get_mut("train_soldier").unwrap());
            match step {
                Move::Train(way) => {
                    open.insert(
                        runtime.give(world, barracks, Order::new(train, Target::None), way),
                        price,
                    );
                }
                Move::Cancel => runtime.cancel(world, barracks),
                Move::ClearQueue => runtime.clear_queue(world, barracks),
                Move::Raze => runtime.remove_actor(world, barracks),
                Move::Play(ticks) => (0..ticks).for_each(|_| sandbox.step()),
                Move::SaveAndRestore => {
                    *runtime = Runtime::restore(world, &runtime.save(), Arc::clone(runtime.pack()))
                        .unwrap();
                }
                Move::SetPrice(new) => {
                    price = new.into();
                    command
                        .cost
                        .as_mut()
                        .unwrap()
                        .pays
                        .insert("gold".to_owned(), Expr::number(price));
                    sandbox.rebind(check(&project, None).pack);
                }
                Move::SetSeconds(seconds) => {
                    command.parameters.insert("seconds".to_owned(), Expr::number(seconds.into()));
                    sandbox.rebind(check(&project, None).pack);
                }
                Move::DropCommand => {
                    let mut without = project.clone();
                    without.commands.remove("train_soldier");
                    sandbox.rebind(check(&without, None).pack);
                    sandbox.rebind(check(&project, None).pack);
                }
            }
            sandbox.collect_records();
            let mut has_spawned = false;
            for record in sandbox.take_records() {
                let Record::Runtime(event) = record else { continue };
                match event.kind {
                    EventKind::Spawned => has_spawned = true,
                    EventKind::Order { order, change, .. } if change.is_last() => {
                        let paid = open.remove(&order).unwrap();
                        if std::mem::take(&mut has_spawned) {
                            (spent, soldiers) = (spent + paid, soldiers + 1);
                        } else {
                            refunds += usize::from(!matches!(change, OrderChange::Rejected(_)));
                        }
                    }
                    _ => {}
                }
            }
            let held = sandbox.world.runtime.attribute(&sandbox.world.host, team, gold);
            assert!(held >= 0.0 && !has_spawned);
            assert_eq!(held + open.values().sum::<f64>() + spent, GOLD);
        }
    });
    assert!(soldiers > 10 && refunds > 10, "{soldiers} soldiers, and {refunds} refunds");
}
