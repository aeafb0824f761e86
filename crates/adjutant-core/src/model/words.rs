//! Small pieces of English, for messages and titles.

pub fn pluralize(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Turns `use_ability` into `Use ability`.
pub fn id_to_title(id: &str) -> String {
    capitalized(&id.replace('_', " "))
}

pub fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Shortens a very long message, such as one that quotes a whole page of a user's text.
pub fn truncate_middle(message: String) -> String {
    const KEPT_AT_EACH_END: usize = 400;
    let mut starts = message.char_indices().map(|(at, _)| at);
    match starts.nth(KEPT_AT_EACH_END).zip(starts.nth_back(KEPT_AT_EACH_END)) {
        Some((head, tail)) => format!("{}…{}", &message[..head], &message[tail..]),
        None => message,
    }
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
    const LISTED: usize = 8;

    let mut known: Vec<&str> = known.into_iter().collect();
    // The advice must not depend on the order in which names came.
    known.sort_unstable();
    match closest_name(name, &known) {
        Some(other) => format!("did you mean \"{other}\"?"),
        None if known.is_empty() => "there are none yet, so add one".to_owned(),
        None if known.len() <= LISTED => format!("use one of: {}", known.join(", ")),
        None => format!("use one that exists, such as: {}", known[..LISTED].join(", ")),
    }
}
