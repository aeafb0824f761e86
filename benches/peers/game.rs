//! The sentries as a game on Adjutant's public API.

use adjutant::{
    ActionContext, ActorId, AttributeIndex, ExitReason, Host, HostAction, Location, Pack, Runtime,
    Status,
};

use crate::sentry::{Deed, Sentry};

pub struct Game {
    runtime: Runtime,
    world: World,
}

struct World {
    /// By `ActorId`, each with the deed that it started last.
    sentries: Vec<(Sentry, Deed)>,
    /// By `Stat`.
    attributes: [Option<AttributeIndex>; 5],
}

impl Game {
    pub fn new(pack: Pack, sentries: &[Sentry]) -> Self {
        let names = ["health", "potions", "threat", "ammo", "hunger"];
        let mut world = World {
            sentries: sentries.iter().map(|sentry| (sentry.clone(), Deed::Look)).collect(),
            attributes: names.map(|name| pack.attribute(name)),
        };
        let (kind, mut runtime) = (pack.kind("sentry"), Runtime::new(pack, 1));
        for id in 0..sentries.len() {
            runtime.add_actor(&mut world, ActorId(id as u64), kind);
        }
        Self { runtime, world }
    }

    pub fn tick(&mut self) {
        self.runtime.tick(&mut self.world);
        self.runtime.drain_events().for_each(drop);
    }

    pub fn sentries(&self) -> impl Iterator<Item = &Sentry> {
        self.world.sentries.iter().map(|(sentry, _)| sentry)
    }
}

impl Host for World {
    fn position(&self, _: ActorId) -> Option<Location> {
        None
    }

    fn attribute(&self, actor: ActorId, attribute: AttributeIndex) -> Option<f64> {
        let stat = self.attributes.iter().position(|&held| held == Some(attribute))?;
        Some(self.sentries[actor.0 as usize].0.stats[stat])
    }

    fn set_attribute(&mut self, _: ActorId, _: AttributeIndex, _: f64) {
        unreachable!("the tree only reads attributes");
    }

    fn implements(&self, id: &str) -> bool {
        deed_named(id).is_some()
    }

    fn start_action(&mut self, action: HostAction<'_>, cx: &mut ActionContext<'_>) -> Status {
        let HostAction::Declared { id, .. } = action else { return Status::Failed };
        let Some(deed) = deed_named(id) else { return Status::Failed };
        self.sentries[cx.unit().0 as usize].1 = deed;
        self.poll_action(cx)
    }

    fn poll_action(&mut self, cx: &mut ActionContext<'_>) -> Status {
        let (sentry, deed) = &mut self.sentries[cx.unit().0 as usize];
        match sentry.work_at(*deed) {
            None => Status::Running,
            Some(true) => Status::Succeeded,
            Some(false) => Status::Failed,
        }
    }

    fn stop_action(&mut self, _: &mut ActionContext<'_>, _: ExitReason) {}

    fn prefetch(&self, actor: ActorId, _: bool) {
        let (sentry, deed) = &self.sentries[actor.0 as usize];
        branches::prefetch_read_data::<Sentry, 0>(sentry);
        branches::prefetch_read_data::<Deed, 0>(deed);
    }
}

fn deed_named(id: &str) -> Option<Deed> {
    Some(match id {
        "drink" => Deed::Drink,
        "run" => Deed::Run,
        "rest" => Deed::Rest,
        "reload" => Deed::Reload,
        "aim" => Deed::Aim,
        "shoot" => Deed::Shoot,
        "eat" => Deed::Eat,
        "walk" => Deed::Walk,
        "look" => Deed::Look,
        "search" => Deed::Search,
        _ => return None,
    })
}
