//! The tree of `project/trees/guard.ron` in `bonsai-bt`.

use bonsai_bt::Behavior::{Action, AlwaysSucceed, Invert, Select, Sequence, WaitForever, While};
use bonsai_bt::{ActionArgs, BT, Behavior, Event, Status, UpdateArgs};

use crate::sentry::{Deed, Sentry, Stat};

/// It is small and `Copy`, since `bonsai-bt` clones a subtree whenever it enters one.
#[derive(Clone, Copy, Debug)]
enum Leaf {
    Below(Stat, u8),
    Above(Stat, u8),
    Do(Deed),
}

pub struct Bonsai(Vec<BT<Leaf, Sentry>>);

impl Bonsai {
    pub fn new(sentries: &[Sentry]) -> Self {
        Self(sentries.iter().map(|sentry| BT::new(tree(), sentry.clone())).collect())
    }

    pub fn tick(&mut self) {
        let event = Event::from(UpdateArgs { dt: 0.1 });
        let mut run = |leaf: ActionArgs<'_, Event, Leaf>, sentry: &mut Sentry| {
            let result = match *leaf.action {
                Leaf::Below(stat, bound) => Some(sentry.stats[stat as usize] < bound.into()),
                Leaf::Above(stat, bound) => Some(sentry.stats[stat as usize] > bound.into()),
                Leaf::Do(deed) => sentry.work_at(deed),
            };
            match result {
                None => (Status::Running, 0.0),
                Some(true) => (Status::Success, leaf.dt),
                Some(false) => (Status::Failure, leaf.dt),
            }
        };
        for tree in &mut self.0 {
            tree.tick(&event, &mut run);
        }
    }

    pub fn sentries(&self) -> impl Iterator<Item = &Sentry> {
        self.0.iter().map(BT::blackboard)
    }
}

fn tree() -> Behavior<Leaf> {
    use {Deed::*, Stat::*};
    let below = |stat: Stat, bound: u8| Action(Leaf::Below(stat, bound));
    let above = |stat: Stat, bound: u8| Action(Leaf::Above(stat, bound));
    let act = |deed: Deed| Action(Leaf::Do(deed));
    let attempt = |deed: Deed| AlwaysSucceed(Box::new(act(deed)));

    let heal = Sequence(vec![above(Potions, 0), act(Drink)]);
    let retreat = Sequence(vec![act(Run), act(Rest)]);
    let load = Select(vec![above(Ammo, 0), act(Reload)]);
    let choice = Select(vec![
        Sequence(vec![below(Health, 30), Select(vec![heal, retreat])]),
        Sequence(vec![above(Threat, 60), load, act(Aim), attempt(Shoot)]),
        Sequence(vec![above(Hunger, 70), Invert(Box::new(above(Threat, 30))), act(Eat)]),
        Sequence(vec![act(Walk), act(Look), attempt(Search), act(Look)]),
    ]);
    While(Box::new(WaitForever), vec![choice])
}
