//! Who has dealt how much to whom. It is summed as it happens, since the fallen have no kind.

use crate::runtime::facts::Facts;
use crate::runtime::{ActorId, CommandIndex, KindIndex, OrderedMap};

/// The actors of one kind in one team.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Party {
    pub team: Option<ActorId>,
    pub kind: Option<KindIndex>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Exchange {
    pub dealer: Party,
    /// A brain has none.
    pub command: Option<CommandIndex>,
    pub taker: Party,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HealthChange {
    pub damage: f64,
    pub healing: f64,
    /// How many blows took the last of an actor's health.
    pub kills: u32,
}

impl std::ops::AddAssign for HealthChange {
    fn add_assign(&mut self, other: Self) {
        self.damage += other.damage;
        self.healing += other.healing;
        self.kills = self.kills.saturating_add(other.kills);
    }
}

/// What actions have done to the health attribute.
#[derive(Clone, Debug, Default)]
pub struct DamageTotals(pub OrderedMap<Exchange, HealthChange>);

impl DamageTotals {
    pub(super) fn add(
        &mut self,
        facts: &Facts,
        dealer_and_taker: [ActorId; 2],
        command: Option<CommandIndex>,
        [from, to]: [f64; 2],
    ) {
        let [dealer, taker] = dealer_and_taker.map(|id| Party {
            team: facts.actors.get(&id).and_then(|it| it.team),
            kind: facts.kind_of(id),
        });
        *self.0.entry(Exchange { dealer, command, taker }).or_default() += HealthChange {
            damage: (from - to).max(0.0),
            healing: (to - from).max(0.0),
            kills: u32::from(from > 0.0 && to <= 0.0),
        };
    }
}
