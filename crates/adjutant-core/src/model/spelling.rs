//! Guessing which name was meant.

/// How many names a message lists when none is close.
const LISTED: usize = 8;
/// Among many names, a misspelt one is compared with this many on each side of it in each order.
const NEIGHBORS: usize = 16;

/// Names that are sorted by their starts and by their ends, since a typo spares one of the two.
/// Comparing each missing name with all of them would take the square of a project's size.
#[derive(Debug)]
pub struct SpellChecker {
    names: Vec<String>,
    orders: [Vec<(String, usize)>; 2],
}

impl SpellChecker {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut names: Vec<&str> = names.into_iter().collect();
        names.sort_unstable();
        let mut orders: [Vec<(String, usize)>; 2] = Default::default();
        for (position, name) in names.iter().enumerate() {
            orders
                .iter_mut()
                .zip(sort_keys(name))
                .for_each(|(order, key)| order.push((key, position)));
        }
        orders.iter_mut().for_each(|order| order.sort_unstable());
        Self { names: names.into_iter().map(str::to_owned).collect(), orders }
    }

    /// Returns the names that [`suggest`] needs to see.
    pub fn shortlist(&self, name: &str) -> Vec<&str> {
        if self.names.len() <= 8 * NEIGHBORS {
            return self.names.iter().map(String::as_str).collect();
        }
        let near = self.orders.iter().zip(sort_keys(name)).flat_map(|(order, key)| {
            let middle = order.partition_point(|(other, _)| *other < key);
            order[middle.saturating_sub(NEIGHBORS)..].iter().take(2 * NEIGHBORS).map(|it| it.1)
        });
        near.filter(|&position| position >= LISTED)
            .chain(0..LISTED)
            .map(|it| &*self.names[it])
            .collect()
    }
}

fn sort_keys(name: &str) -> [String; 2] {
    let folded = name.to_lowercase();
    [folded.chars().rev().collect(), folded]
}

/// Returns the known name that `name` is most likely a misspelling of. The last wins a tie.
pub fn closest_name<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    /// Below this similarity, a guess misleads more than it helps.
    const MIN_SIMILARITY: f64 = 0.75;
    /// Comparing is quadratic, and no real name is longer.
    const MAX_COMPARED_CHARS: usize = 200;

    let folded: String = name.to_lowercase().chars().take(MAX_COMPARED_CHARS).collect();
    let similarity = |other: &str| strsim::jaro_winkler(&folded, &other.to_lowercase());
    let scored = known.iter().map(|&other| (similarity(other), other));
    let (score, nearest) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score >= MIN_SIMILARITY).then_some(nearest)
}

/// Returns advice for an unknown name: the closest known one, or else a few to choose from.
pub fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let mut known: Vec<&str> = known.into_iter().collect();
    // The advice must not depend on the order in which names came.
    known.sort_unstable();
    known.dedup();
    match closest_name(name, &known) {
        Some(other) => format!("did you mean \"{other}\"?"),
        None if known.is_empty() => "there are none yet, so add one".to_owned(),
        None if known.len() <= LISTED => format!("use one of: {}", known.join(", ")),
        None => format!("use one that exists, such as: {}", known[..LISTED].join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typo_among_many_names_gets_the_advice_that_all_of_them_would_give() {
        let (verbs, sides) = (["attack", "guard", "patrol", "repair"], ["elf", "orc", "dwarf"]);
        let name = |it: usize| format!("{}_{}_{}", verbs[it % 4], sides[it % 3], it / 12);
        let names = Vec::from_iter((0..600).map(name));
        let (all, spell_checker) = (
            || names.iter().map(String::as_str),
            SpellChecker::new(names.iter().map(String::as_str)),
        );
        for typed in ["atack_elf_17", "guard_orcs_42", "Patrol_dwarf_3x", "xrepair_elf_49", "zzz"] {
            assert!(spell_checker.shortlist(typed).len() < 80);
            assert_eq!(suggest(typed, spell_checker.shortlist(typed)), suggest(typed, all()));
        }
    }
}
