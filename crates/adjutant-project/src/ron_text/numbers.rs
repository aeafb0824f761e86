//! Finds the numbers in an asset's text, and names each by where it stands.

use std::collections::HashMap;
use std::ops::Range;

use super::tokens::{Item, TokenKind, Tokens};

/// Fields that only hold others, and add nothing to a name.
const SILENT_FIELDS: [&str; 8] =
    ["with", "actions", "node", "pays", "actors", "teams", "squads", "effects"];
/// A node's name is unique in its tree, so it needs no path.
const NODE_FIELDS: [&str; 2] = ["root", "children"];
/// The fields that tell an entry of a list from the others, the most telling first.
const NAMING_FIELDS: [&str; 5] = ["name", "action", "attribute", "tag", "id"];
/// Their numbers are no quantities of the design.
const SKIPPED_FIELDS: [&str; 5] = ["id", "seed", "seed_offset", "expect", "card"];

/// Returns the path and the bytes of each number in a text that Adjutant has printed. Several
/// numbers with one path, as in a formula, are numbered from 1.
pub fn numbers_in(text: &str) -> Vec<(Vec<String>, Range<usize>)> {
    let tokens = Tokens::new(text);
    let mut found = Vec::new();
    let mut pending: Vec<(Item, Vec<String>, Option<usize>)> =
        tokens.items(0).map(|it| (it, Vec::new(), None)).collect();
    while let Some((item, mut path, place_in_list)) = pending.pop() {
        match item.key.map(|key| (tokens.key_at(key), tokens.list[key].kind == TokenKind::Word)) {
            Some((key, true)) if SKIPPED_FIELDS.contains(&&*key) => continue,
            Some((key, true)) if NODE_FIELDS.contains(&&*key) => path.clear(),
            Some((key, true)) if SILENT_FIELDS.contains(&&*key) => {}
            key => path.extend(key.map(|(key, _)| key.into_owned())),
        }
        let word = tokens.text_of(item.value);
        if word.starts_with(|it: char| it.is_ascii_digit() || it == '-') {
            found.push((path, tokens.span(item.value)));
            continue;
        }
        // Counting numbers instead would rename the rest when one takes its default and is left out.
        let name = name_of(&tokens, item.value).or(place_in_list.map(|place| place.to_string()));
        path.extend(name.filter(|_| word == "("));
        let inner = (1..).zip(tokens.items(item.value));
        pending.extend(inner.map(|(place, it)| (it, path.clone(), (word == "[").then_some(place))));
    }
    found.sort_by_key(|(_, bytes)| bytes.start);

    let mut counts: HashMap<Vec<String>, [usize; 2]> = HashMap::new();
    found.iter().for_each(|(path, _)| counts.entry(path.clone()).or_default()[0] += 1);
    for (path, _) in &mut found {
        if let Some([(2..), seen]) = counts.get_mut(path) {
            *seen += 1;
            path.push(seen.to_string());
        }
    }
    found
}

fn name_of(tokens: &Tokens<'_>, value: usize) -> Option<String> {
    NAMING_FIELDS.iter().find_map(|&field| {
        let mut items = tokens.items(value);
        let item = items.find(|it| it.key.is_some_and(|key| tokens.text_of(key) == field))?;
        let name = tokens.key_at(item.value);
        Some(if field == "id" { format!("node {name}") } else { name.into_owned() })
    })
}
