//! What the walk must know about the fields of a project's files.

use crate::ron_text::{Bracket, Value};

/// Lists in which the order of the items means nothing.
const SETS: [&str; 15] = [
    "tags",
    "keep",
    "later",
    "stores",
    "receivers",
    "unit_has",
    "unit_lacks",
    "target_has",
    "target_lacks",
    "has",
    "lacks",
    "expect",
    "collapsed",
    "comments",
    "zones",
];
/// Tables whose entries may read the ones before them.
const ORDERED_TABLES: [&str; 4] = ["variables", "evaluators", "parameters", "attribute_rules"];
/// Structs that only group fields, so that leaving one out equals leaving out all of its fields.
const GROUPS: [&str; 4] = ["requires", "also_requires", "icons", "colony"];
/// Fields that decide what their siblings mean.
const DISCRIMINANTS: [&str; 2] = ["action", "tree"];
pub const MAP_ROWS: &str = "rows";

pub fn is_ordered(field: &str, collection: &Value) -> bool {
    match collection.bracket {
        Some(Bracket::Square) => !SETS.contains(&field),
        _ => ORDERED_TABLES.contains(&field),
    }
}

/// Whether a field that is left out is the same as one with nothing between its brackets.
pub fn is_empty_when_absent(field: &str, sample: &Value, is_inherited: bool) -> bool {
    sample.word.is_empty()
        && match sample.bracket {
            Some(Bracket::Square) => !is_inherited || field == "needs",
            Some(Bracket::Round) => GROUPS.contains(&field),
            bracket => bracket.is_some(),
        }
}

/// Whether two values have the same parts, which can then be taken one by one. A position or a
/// formula cannot: half of each of two would be something that nobody wrote.
pub fn have_same_parts(a: &Value, b: &Value) -> bool {
    if (&a.word, a.bracket) != (&b.word, b.bracket) {
        return false;
    }
    let is_struct = |it: &Value| it.has_keys() || it.entries.is_empty();
    match (a.bracket, &a.entries[..], &b.entries[..]) {
        (None, ..) => false,
        (Some(Bracket::Square | Bracket::Curly), ..) => true,
        _ if is_struct(a) || is_struct(b) => {
            is_struct(a)
                && is_struct(b)
                && DISCRIMINANTS.iter().all(|it| a.field(it) == b.field(it))
        }
        (_, [a], [b]) => have_same_parts(&a.value, &b.value),
        // A step of a script with its time.
        (_, [_, x], [_, y]) => a.word.is_empty() && x.value.bracket.and(y.value.bracket).is_some(),
        _ => false,
    }
}
