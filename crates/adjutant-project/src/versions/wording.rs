//! Putting a difference into the designer's words.

use std::collections::BTreeMap;

use adjutant_core::model::{
    ActionCall, Behavior, BehaviorNode, Expr, Location, Map, Node, Transition, id_to_title,
};
use serde::de::DeserializeOwned;

use super::combine::{Difference, Segment};
use super::{ChangeKind, rules};
use crate::ron_text::{self, Bracket, Value};
use crate::{Project, sentence};

const MAX_VALUE_CHARS: usize = 90;
/// Tables whose keys say enough alone, as in "damage 10 → 12".
const UNSPOKEN_TABLES: [&str; 4] = ["parameters", "attributes", "variables", "with"];

pub struct Words {
    pub kind: ChangeKind,
    /// What differs, such as "state Strike › seconds".
    pub subject: String,
    /// What each side has there.
    pub sides: [String; 2],
    /// What has happened from the first side to the second.
    pub change: String,
}

impl Words {
    pub fn as_conflict(&self) -> String {
        let Self { subject, sides: [ours, theirs], .. } = self;
        format!("{subject}: {ours} in ours, {theirs} in theirs")
    }
}

pub fn describe(project: &Project, path: &[Segment], difference: &Difference<'_>) -> Words {
    let is_item = matches!(path.last(), Some(Segment::Item { .. }));
    let mut parts = subject_parts(path);
    let field = last_field(path).unwrap_or_default();
    let show = |value: &Value| shorten(show(project, field, value));
    let (kind, sides, verb) = match difference {
        Difference::Value([Some(old), Some(new)]) if field == rules::MAP_ROWS => {
            let [old, new] = [old, new].map(|rows| {
                let width =
                    rows.items().next().and_then(Value::text).unwrap_or_default().chars().count();
                format!("{width} × {} tiles", rows.entries.len())
            });
            parts = vec!["size".to_owned()];
            (ChangeKind::Changed, [old.clone(), new.clone()], format!("{old} → {new}"))
        }
        Difference::Value([Some(old), Some(new)]) => {
            let (old, new) = (show(old), show(new));
            let verb = if old == new { "changed".to_owned() } else { format!("{old} → {new}") };
            (ChangeKind::Changed, [old, new], verb)
        }
        Difference::Value([old, new]) => {
            let (is_added, value) = (new.is_some(), new.or(*old).cloned().unwrap_or_default());
            let is_thing = is_item || matches!(path.last(), Some(Segment::Node { .. }));
            let is_titled =
                matches!(path.last(), Some(Segment::Node { .. })) || value.name().is_some();
            let shown = if is_thing && is_titled { "is there".to_owned() } else { show(&value) };
            let word = if is_added { "added" } else { "removed" };
            let verb = match () {
                _ if is_thing && is_titled => word.to_owned(),
                _ if is_thing => {
                    parts.last_mut().into_iter().for_each(|part| *part = item_noun(path));
                    format!("{shown} {word}")
                }
                _ if is_added => format!("set to {shown}"),
                _ => format!("no longer set (was {shown})"),
            };
            let mut sides = [shown, if is_thing { "not there" } else { "not set" }.to_owned()];
            sides.rotate_left(usize::from(is_added));
            let kind = match (is_thing, is_added) {
                (false, _) => ChangeKind::Changed,
                (_, true) => ChangeKind::Added,
                (_, false) => ChangeKind::Removed,
            };
            (kind, sides, verb)
        }
        Difference::Order { .. } => {
            let is_node = matches!(path.last(), Some(Segment::Node { .. }));
            parts.extend(is_node.then(|| "children".to_owned()));
            let sides = ["our order", "their order"].map(str::to_owned);
            (ChangeKind::Changed, sides, "reordered".to_owned())
        }
        Difference::Parent(sides @ [_, new]) => {
            (ChangeKind::Changed, sides.clone(), format!("moved, and is now {new}"))
        }
        Difference::Tiles(tiles) => {
            parts = vec![describe_tiles(tiles)];
            let sides = ["one terrain", "another"].map(str::to_owned);
            (ChangeKind::Changed, sides, "painted".to_owned())
        }
    };
    let subject = if parts.is_empty() { "content".to_owned() } else { parts.join(" › ") };
    let colon = if verb.contains('→') && (is_item || sides.iter().any(|it| it.contains(' '))) {
        ":"
    } else {
        ""
    };
    Words { kind, change: format!("{subject}{colon} {verb}"), subject, sides }
}

fn describe_tiles(tiles: &[Location]) -> String {
    let corner = |pick: fn(f64, f64) -> f64| {
        let pair = |a: Location, b: Location| Location::new(pick(a.x, b.x), pick(a.y, b.y));
        tiles.iter().copied().reduce(pair).unwrap_or_default()
    };
    match tiles {
        [only] => format!("tile {only}"),
        _ => format!("{} tiles between {} and {}", tiles.len(), corner(f64::min), corner(f64::max)),
    }
}

/// Names the terrain that the map in `file` has at `tiles`, with a count for each of several types.
pub fn describe_terrain(file: &Value, tiles: &[Location]) -> Option<String> {
    let map: Map = parse(file)?;
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for &tile in tiles {
        *counts.entry(map.terrain_name(map.tile_at(tile)?)).or_default() += 1;
    }
    let parts = counts.iter().map(|(name, count)| match counts.len() {
        1 => (*name).to_owned(),
        _ => format!("{count} × {name}"),
    });
    Some(shorten(Vec::from_iter(parts).join(", ")))
}

fn last_field(path: &[Segment]) -> Option<&str> {
    path.iter().rev().find_map(|segment| match segment {
        Segment::Field(name) => Some(name.as_str()),
        _ => None,
    })
}

fn subject_parts(path: &[Segment]) -> Vec<String> {
    let part = |(at, segment): (usize, &Segment)| match (segment, path.get(at + 1)) {
        (Segment::Field(_), Some(Segment::Key(_) | Segment::Item { .. })) => None,
        (Segment::Field(name), Some(_)) if name == "node" => None,
        (Segment::Field(name), _) => Some(field_label(name)),
        (Segment::Key(key), _) => Some(match last_field(&path[..at]) {
            Some(table) if !UNSPOKEN_TABLES.contains(&table) => {
                format!("{} {key}", singular(table))
            }
            _ => key.clone(),
        }),
        (Segment::Item { .. }, _) => {
            Some(format!("{} {}", item_noun(&path[..=at]), title(segment)).trim().to_owned())
        }
        (Segment::Node { sample, .. }, _) => {
            let noun = if sample.field("id").is_some() { "node" } else { "state" };
            Some(format!("{noun} {}", title(segment)))
        }
    };
    path.iter().enumerate().filter_map(part).collect()
}

fn item_noun(path: &[Segment]) -> String {
    singular(last_field(path).unwrap_or("tags"))
}

fn field_label(name: &str) -> String {
    match name {
        "at" => "position".to_owned(),
        "when" => "condition".to_owned(),
        "on" => "trigger".to_owned(),
        "node" => "behavior".to_owned(),
        other => other.replace('_', " "),
    }
}

fn singular(list: &str) -> String {
    match list {
        "script" => "step".to_owned(),
        "expect" => "expectation".to_owned(),
        "abilities" => "ability".to_owned(),
        "refuses" => "refusal".to_owned(),
        "node" | "when" => "condition".to_owned(),
        "nodes" => "position of".to_owned(),
        "stores" | "becomes" => list.to_owned(),
        _ if list.ends_with("has") || list.ends_with("lacks") => field_label(list),
        other => field_label(other.strip_suffix('s').unwrap_or(other)),
    }
}

/// Returns what tells an item or a node from its siblings.
pub fn title(segment: &Segment) -> String {
    match segment {
        Segment::Field(name) | Segment::Key(name) => name.clone(),
        Segment::Node { sample, .. } => parse(sample)
            .map(|it: BehaviorNode| it.title())
            .or_else(|| sample.name())
            .unwrap_or_default(),
        Segment::Item { sample, .. } if sample.bracket.is_none() => String::new(),
        Segment::Item { sample, indices } => {
            let text = |field: &str| sample.field(field)?.text();
            let action = || text("action").map(|it| id_to_title(&it));
            let transition = || {
                parse(sample)
                    .map(|it: Transition| format!("to {}", sentence::destination_label(&it.to)))
            };
            let own = sample.name().or_else(action).or_else(|| text("tag")).or_else(transition);
            own.unwrap_or_else(|| (indices[1].or(indices[0]).unwrap_or(0) + 1).to_string())
        }
    }
}

fn parse<T: DeserializeOwned + Send>(value: &Value) -> Option<T> {
    ron_text::parse(&value.to_string()).ok()
}

/// `field` is the nearest field that the value stands in.
fn show(project: &Project, field: &str, value: &Value) -> String {
    let call = || parse(value).map(|it: ActionCall| sentence::describe_call(&it, project));
    let expr = || parse(value).map(|it: Expr| sentence::describe_expr(&it, project));
    let transition = || {
        let it: Transition = parse(value)?;
        Some(format!(
            "to {} ({})",
            sentence::destination_label(&it.to),
            sentence::describe_transition(&it, project)
        ))
    };
    let list = |between: &str| {
        let entries = value.entries.iter().map(|entry| match &entry.key {
            Some(key) => format!("{} {}", field_label(key), show(project, key, &entry.value)),
            None => show(project, field, &entry.value),
        });
        Vec::from_iter(entries.take(MAX_VALUE_CHARS)).join(between)
    };
    match (value.bracket, value.word.as_str()) {
        (None, "true") => "yes".to_owned(),
        (None, "false") => "no".to_owned(),
        (None, word) => match value.text() {
            Some(text) if text.is_empty() || text.contains(char::is_whitespace) => {
                format!("“{text}”")
            }
            Some(text) => text,
            None => word.strip_suffix(".0").unwrap_or(word).to_owned(),
        },
        _ if value.entries.is_empty() && value.word.is_empty() => "none".to_owned(),
        (Some(Bracket::Round), "") if value.has_keys() => {
            call().or_else(transition).unwrap_or_else(|| list(", "))
        }
        (Some(Bracket::Round), "")
            if ["script", "expect"].contains(&field)
                && value.items().any(|it| it.bracket.is_some()) =>
        {
            format!("at {}", list(" s: "))
        }
        (_, "") => list(", "),
        (_, "Action" | "Holds" | "State" | "Builtin" | "File") => list(", "),
        _ if field == "node"
            && let Some(behavior) = parse::<Behavior>(value) =>
        {
            format!("{} {}", behavior.label(), list(", "))
        }
        (_, word) => expr().unwrap_or_else(|| format!("{word} {}", list(", "))),
    }
}

/// Fits a value on a line, so that no text of a user's can pass for more output.
fn shorten(text: String) -> String {
    let mut chars = text.chars().map(|it| if it.is_control() { ' ' } else { it });
    let start = String::from_iter(chars.by_ref().take(MAX_VALUE_CHARS));
    if chars.next().is_some() { start + "…" } else { start }
}
