//! Mutations of RON that mostly keep its shape, so that they get past the parser.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeBounds};

use adjutant_fuzz::tokens;

use crate::dice::Dice;

const LONGEST_LEARNED: usize = 600;
/// What `ron` reads and Adjutant never writes.
const GAPS: [&str; 8] =
    ["/* /* ] */ \" */", "// ) \"\n", "\u{200e}", "\u{2028}", "\r\n", "\t", "r#", "Some "];
const LITERALS: &str =
    r##"b'"' b'(' b'\'' '"' b"\"" br#"\"# r#"""# r"\" 0x1 0b1_0 1u8 1.5f32 .5 +1 1..2 () None"##;
const ATTRIBUTES: [&str; 4] = [
    "#![enable(implicit_some, unwrap_newtypes)]",
    "# ! [ enable ( unwrap_variant_newtypes ) /* ] */ ]",
    r#"#![type = "]"]"#,
    r##"#![schema = r#"["]"#]"##,
];

/// Pieces of known texts, by where they stood.
#[derive(Default)]
pub struct Pool {
    /// Whole entries, by the name of what holds them.
    entries: BTreeMap<String, BTreeSet<String>>,
    /// Values, by their place.
    values: BTreeMap<String, BTreeSet<String>>,
    /// The places in which each word has led a value. They probably take the same type.
    places: BTreeMap<String, BTreeSet<String>>,
}

/// What stands between two commas.
struct Entry {
    holder: String,
    /// The holder with the key, or with the position in a tuple.
    place: String,
    head: String,
    whole: Range<usize>,
    value: Range<usize>,
}

impl Pool {
    pub fn learn(&mut self, text: &str) {
        for entry in entries(text).into_iter().filter(|it| it.whole.len() <= LONGEST_LEARNED) {
            self.entries.entry(entry.holder).or_default().insert(text[entry.whole].to_owned());
            self.places.entry(entry.head).or_default().insert(entry.place.clone());
            self.values.entry(entry.place).or_default().insert(text[entry.value].to_owned());
        }
    }

    pub fn mutate(&self, text: &str, dice: &mut Dice) -> Option<String> {
        let all = entries(text);
        let entry = dice.pick(&all)?;
        let (whole, value) = (entry.whole.clone(), entry.value.clone());
        let old = &text[value.clone()];
        Some(match dice.below(32) {
            0..20 if old.parse::<f64>().is_ok() => {
                let is_whole = !old.contains('.') && dice.below(8) > 0;
                spliced(text, value, dice.number(is_whole))
            }
            0 if old.ends_with('"') => {
                let letters = dice.letter().escape_debug().to_string().repeat(dice.times());
                spliced(text, value.end - 1..value.end - 1, &letters)
            }
            0..4 => spliced(text, value, any(&self.values, &entry.place, dice)?),
            4..8 => {
                let place = any(&self.places, &entry.head, dice)?;
                spliced(text, value, any(&self.values, place, dice)?)
            }
            8..11 => {
                let alike: Vec<&Entry> = all.iter().filter(|it| it.head == entry.head).collect();
                spliced(text, value, &text[dice.pick(&alike)?.value.clone()])
            }
            11..14 => deepened(text, entry, &all, dice)?,
            14..16 => {
                // Such as a condition within another.
                let outer = any(&self.values, &entry.place, dice)?;
                let holes = entries(outer);
                let hole = dice.pick(&holes).filter(|it| self.may_hold(&it.place, &entry.head))?;
                let (before, after) = (&outer[..hole.value.start], &outer[hole.value.end..]);
                let times = dice.times();
                spliced(
                    text,
                    value,
                    &format!("{}{old}{}", before.repeat(times), after.repeat(times)),
                )
            }
            16..24 => {
                let (holder, at) = match old.find(['(', '[', '{']).filter(|_| !old.ends_with('"')) {
                    Some(at) if dice.below(2) == 0 => (name_of(entry), value.start + at + 1),
                    _ => (entry.holder.clone(), whole.start),
                };
                let new = any(&self.entries, &holder, dice)?;
                let key = new.split_once(':').map(|(key, _)| key).filter(|it| !it.contains('('));
                let is_twice = |it: &Entry| {
                    Some(it.place.as_str()) == key.map(|key| format!("{holder}.{key}")).as_deref()
                };
                (dice.below(4) == 0 || !all.iter().any(is_twice)).then_some(())?;
                spliced(text, at..at, &format!("{new},"))
            }
            24..28 => {
                let comma = usize::from(text[whole.end..].starts_with(','));
                spliced(text, whole.start..whole.end + comma, "")
            }
            28..30 => {
                (whole == value).then_some(())?;
                spliced(text, whole.start..whole.start, &format!("{old},").repeat(dice.times()))
            }
            _ => match dice.below(4) {
                0 => spliced(text, value, dice.word(LITERALS)),
                1 => spliced(text, 0..0, dice.pick(&ATTRIBUTES)?),
                _ => {
                    let at = dice.pick(&tokens(text))?.start;
                    spliced(text, at..at, dice.pick(&GAPS)?)
                }
            },
        })
    }

    fn may_hold(&self, place: &str, head: &str) -> bool {
        let shares = |others: &BTreeSet<String>| {
            self.places.get(head).is_some_and(|it| !it.is_disjoint(others))
        };
        self.places.iter().any(|(word, places)| {
            word.starts_with(char::is_uppercase) && places.contains(place) && shares(places)
        })
    }
}

/// Repeats the way from an entry down to one within it that stands in the same kind of place.
fn deepened(text: &str, outer: &Entry, all: &[Entry], dice: &mut Dice) -> Option<String> {
    let is_within =
        |it: &&Entry| it.value.start > outer.value.start && it.value.end < outer.value.end;
    let inner: Vec<&Entry> = all
        .iter()
        .filter(is_within)
        .filter(|it| it.place == outer.place || it.head == outer.head)
        .collect();
    let (inner, times) = (dice.pick(&inner)?.value.clone(), dice.times());
    let (before, after) =
        (&text[outer.value.start..inner.start], &text[inner.end..outer.value.end]);
    let new = format!("{}{}{}", before.repeat(times), &text[inner.clone()], after.repeat(times));
    Some(spliced(text, inner, &new))
}

fn any<'a>(
    sets: &'a BTreeMap<String, BTreeSet<String>>,
    key: &str,
    dice: &mut Dice,
) -> Option<&'a str> {
    let set = sets.get(key)?;
    set.iter().nth(dice.below(set.len())).map(String::as_str)
}

fn spliced(text: &str, range: impl RangeBounds<usize>, new: &str) -> String {
    let mut text = text.to_owned();
    text.replace_range(range, new);
    text
}

/// What the entries within this one are filed under: its own word, or else its field.
fn name_of(entry: &Entry) -> String {
    match entry.head.as_str() {
        "(" | "[" | "{" => {
            format!("{}{}", entry.place.rsplit('.').next().unwrap_or_default(), entry.head)
        }
        head => head.to_owned(),
    }
}

fn entries(text: &str) -> Vec<Entry> {
    let (tokens, mut found) = (tokens(text), Vec::new());
    read_list(text, &mut tokens.as_slice(), "", &mut found);
    // The outermost value is no use to replace.
    found.retain(|entry| !entry.holder.is_empty() || entry.whole != entry.value);
    found
}

/// Reads up to the bracket that closes a list, and gives where that ends.
fn read_list(
    text: &str,
    rest: &mut &[Range<usize>],
    holder: &str,
    found: &mut Vec<Entry>,
) -> usize {
    let (mut entry, mut position) = (None::<Entry>, 0);
    while let Some(span) = rest.split_off_first() {
        let token = &text[span.clone()];
        if [",", ")", "]", "}"].contains(&token) {
            found.extend(entry.take().filter(|it| it.value.start < it.value.end));
            position += 1;
            if token == "," {
                continue;
            }
            return span.end;
        }
        let entry = entry.get_or_insert_with(|| {
            let is_list = holder.ends_with('[') || holder.ends_with('{');
            let place = if is_list { holder.to_owned() } else { format!("{holder}.{position}") };
            let (holder, head) = (holder.to_owned(), String::new());
            Entry { holder, place, head, whole: span.clone(), value: span.clone() }
        });
        if token == ":" {
            let key = &text[entry.whole.start..span.start];
            if !key.starts_with(|it: char| it.is_ascii_digit() || it == '(') {
                entry.place = format!("{holder}.{key}");
            }
            (entry.head, entry.value) = (String::new(), span.end..span.end);
            continue;
        }
        if entry.head.is_empty() {
            entry.value.start = span.start;
            entry.head = if token.starts_with('"') { "\"" } else { token }.to_owned();
        }
        let is_opener = ["(", "[", "{"].contains(&token);
        let end = if is_opener { read_list(text, rest, &name_of(entry), found) } else { span.end };
        (entry.whole.end, entry.value.end) = (end, end);
    }
    text.len()
}
