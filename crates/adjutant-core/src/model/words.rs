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
