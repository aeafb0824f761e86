//! Small pieces of English, for messages and titles.

/// Such as "1 error" or "2 errors".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// An id as a title: `use_ability` becomes `Use ability`.
pub fn in_words(id: &str) -> String {
    capitalized(&id.replace('_', " "))
}

pub fn capitalized(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The fix for an unknown name: the nearest known one, or else a few to choose from.
pub fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    /// Below this likeness, a guess misleads more than it helps.
    const LIKE_ENOUGH: f64 = 0.75;
    /// Comparing is quadratic, and no real name is longer.
    const LONGEST_COMPARED: usize = 200;
    const LISTED: usize = 8;

    let folded: String = name.to_lowercase().chars().take(LONGEST_COMPARED).collect();
    let mut known: Vec<&str> = known.into_iter().collect();
    // The advice must not depend on the order in which names came.
    known.sort_unstable();
    let likeness = |other: &str| strsim::jaro_winkler(&folded, &other.to_lowercase());
    let nearest = known.iter().map(|other| (likeness(other), other));
    match nearest.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((score, other)) if score >= LIKE_ENOUGH => format!("did you mean \"{other}\"?"),
        Some(_) if known.len() <= LISTED => format!("use one of: {}", known.join(", ")),
        Some(_) => format!("use one that exists, such as: {}", known[..LISTED].join(", ")),
        None => "there are none yet, so add one".to_owned(),
    }
}
