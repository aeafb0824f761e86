//! The game's side of the behavior tree: the leaves' work, which both sides share.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

#[derive(Clone, Copy, Debug)]
pub enum Stat {
    Health,
    Potions,
    Threat,
    Ammo,
    Hunger,
}

#[derive(Clone, Copy, Debug)]
pub enum Deed {
    Drink,
    Run,
    Rest,
    Reload,
    Aim,
    Shoot,
    Eat,
    Walk,
    Look,
    Search,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sentry {
    /// By `Stat`.
    pub stats: [f64; 5],
    /// How often each `Deed` has ended.
    pub tally: [u16; 10],
    ticks_left: u8,
    dice: Pcg32,
}

impl Sentry {
    pub fn new(seed: u64) -> Self {
        let dice = Pcg32::seed_from_u64(seed);
        let mut sentry = Self { stats: [0.0; 5], tally: [0; 10], ticks_left: 0, dice };
        sentry.stats = [100, 2, 100, 4, 100].map(|bound| sentry.roll(bound));
        sentry
    }

    /// Does a tick of a deed, and once it is over says whether it succeeded.
    pub fn work_at(&mut self, deed: Deed) -> Option<bool> {
        if self.ticks_left == 0 {
            self.ticks_left = 1 + match deed {
                Deed::Drink | Deed::Shoot | Deed::Look => 0,
                Deed::Aim => 2,
                Deed::Search => 3,
                Deed::Reload => 4,
                Deed::Walk => 5,
                Deed::Run => 6,
                Deed::Eat => 8,
                Deed::Rest => 10,
            };
        }
        self.ticks_left -= 1;
        (self.ticks_left == 0).then(|| self.finish(deed))
    }

    fn finish(&mut self, deed: Deed) -> bool {
        self.tally[deed as usize] += 1;
        let luck = self.roll(100);
        let [health, potions, threat, ammo, hunger] = &mut self.stats;
        match deed {
            Deed::Drink => (*health, *potions) = (*health + 40.0, *potions - 1.0),
            Deed::Run => *threat = 0.0,
            Deed::Rest => *health = 100.0,
            Deed::Reload => *ammo = 4.0,
            Deed::Aim => *health -= luck / 4.0,
            Deed::Shoot if luck < 50.0 => {
                *ammo -= 1.0;
                return false;
            }
            Deed::Shoot => (*ammo, *threat) = (*ammo - 1.0, *threat - 30.0),
            Deed::Eat => *hunger = 0.0,
            Deed::Walk => *hunger += 10.0,
            Deed::Look => *threat = luck,
            Deed::Search if luck < 90.0 => return false,
            Deed::Search => *potions += 1.0,
        }
        true
    }

    fn roll(&mut self, bound: u32) -> f64 {
        (self.dice.next_u32() % bound).into()
    }
}
