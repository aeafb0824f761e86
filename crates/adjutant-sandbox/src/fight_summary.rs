//! Who has dealt and taken how much, by kind and by command.

use adjutant_core::runtime::journal::{HealthChange, Party};
use adjutant_core::runtime::{CommandIndex, OrderedMap};

use super::WorldView;

/// The totals of the actors of one kind in one team.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PartySummary {
    /// Such as "Soldier (Red)".
    pub name: String,
    /// Each line is a label and an amount of health, such as "Dealt with Attack", or a count.
    pub lines: Vec<(String, f64)>,
}

impl dyn WorldView + '_ {
    /// Sums what actions have done to health so far. It is empty if no journal is kept.
    pub fn fight_summary(&self) -> Vec<PartySummary> {
        #[derive(Default)]
        struct Totals {
            dealt: OrderedMap<Option<CommandIndex>, HealthChange>,
            taken: OrderedMap<Party, HealthChange>,
        }
        let mut parties: OrderedMap<Party, Totals> = OrderedMap::default();
        for (exchange, change) in self.runtime().damage_totals().into_iter().flat_map(|it| &it.0) {
            *parties
                .entry(exchange.dealer)
                .or_default()
                .dealt
                .entry(exchange.command)
                .or_default() += *change;
            *parties
                .entry(exchange.taker)
                .or_default()
                .taken
                .entry(exchange.dealer)
                .or_default() += *change;
        }
        parties.sort_by_key(|party, _| (party.team, party.kind));
        let summarize = |(&party, totals): (&Party, &Totals)| {
            let dealt = totals.dealt.iter().flat_map(|(command, it)| {
                let name = command.map_or("its brain", |it| self.command_name(it));
                [
                    (format!("Dealt with {name}"), it.damage),
                    (format!("Healed with {name}"), it.healing),
                ]
            });
            let taken = totals.taken.iter().flat_map(|(&from, it)| {
                let name = self.party_name(from);
                [
                    (format!("Lost to {name}"), it.damage),
                    (format!("Was healed by {name}"), it.healing),
                ]
            });
            let counts = [
                ("Kills", totals.dealt.values().map(|it| f64::from(it.kills)).sum()),
                ("Deaths", totals.taken.values().map(|it| f64::from(it.kills)).sum()),
            ];
            let counts = counts.map(|(label, count)| (label.to_owned(), count));
            let lines =
                dealt.chain(taken).chain(counts).filter(|&(_, amount)| amount > 0.0).collect();
            PartySummary { name: self.party_name(party), lines }
        };
        parties.iter().map(summarize).collect()
    }

    fn party_name(&self, Party { team, kind }: Party) -> String {
        let kind = kind.map_or("Group", |it| self.pack().kinds[it].name.as_str());
        team.map_or(kind.to_owned(), |team| format!("{kind} ({})", self.name(team)))
    }
}
