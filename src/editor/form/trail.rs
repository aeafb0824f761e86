//! From a place in a file to the boxes and rows that show it.

use crate::editor::widgets::Trail;
use crate::model::{AssetKind, Choice, Source, Step, TagList, in_words};
use crate::project::Project;

/// `steps` start at what the page shows: a file, a node or a placed actor.
pub fn trail_to(project: &Project, source: &Source, mut steps: &[Step]) -> Trail {
    use Step::{Field, Index, Key};
    let mut trail = Trail::new();
    let mut add = |names: &[&str]| trail.push(names.iter().map(ToString::to_string).collect());
    if let (Source::Tags, [Index(index), ..]) = (source, steps) {
        add(&[&format!("Tag {}", index + 1)]);
    }
    while let [step, rest @ ..] = steps {
        steps = rest;
        let &Field(field) = step else { continue };
        match (field, rest) {
            ("terrain", [Key(symbol), ..]) => {
                let index = terrain_index(project, source, symbol).unwrap_or(0);
                add(&[&format!("Terrain {}", index + 1), "Terrain"]);
            }
            ("arguments", [Key(name), ..])
                if let Some(index) = argument_index(project, source, name) =>
            {
                add(&[&format!("Argument {}", index + 1), "Arguments"]);
            }
            ("into", [Key(key), ..]) => add(&[&format!("{} into", in_words(key))]),
            // A variable's row has the same name, and comes first.
            ("evaluators", [Key(key), ..]) => {
                add(&["Evaluators"]);
                add(&[key]);
            }
            (_, [Key(key), ..]) => add(&[key, field]),
            ("link", _) => add(&["Link 1"]),
            (_, [Index(index), tail @ ..]) if let Some((noun, section)) = list_names(field) => {
                add(&[&format!("{noun} {}", index + 1), section]);
                if matches!((field, tail), ("script" | "expect", [Index(0), ..])) {
                    add(&["Time"]);
                } else if matches!((field, tail), ("expect", [Index(1), Index(0), ..])) {
                    add(&["Condition"]);
                }
            }
            ("colony" | "stand_in" | "requires" | "also_requires", [Field(_), ..])
            | ("posted" | "node", [Field(_), ..])
            | ("node", [Index(0), Field("action" | "with" | "when" | "into" | "tree"), ..])
            | ("node", [Index(0), Field("arguments"), ..]) => {}
            ("node", [Index(0), ..]) => add(&["Condition", "Seconds", "Successes", "Attempts"]),
            ("posted", [Index(0), ..]) => add(&["While"]),
            _ => match TagList::ALL.iter().find(|list| list.field() == field) {
                Some(list) => add(&[list.label()]),
                None => add(&[&[in_words(field).as_str()], other_labels(field)].concat()),
            },
        }
    }
    trail
}

fn terrain_index(project: &Project, source: &Source, symbol: &str) -> Option<usize> {
    let Source::Asset(asset) = source else { return None };
    let map = project.maps.get(asset.id.as_str()).filter(|_| asset.kind == AssetKind::Map)?;
    map.terrain.get_index_of(symbol)
}

/// Where an action declares an argument.
fn argument_index(project: &Project, source: &Source, name: &str) -> Option<usize> {
    let Source::Asset(asset) = source else { return None };
    let action =
        project.actions.get(asset.id.as_str()).filter(|_| asset.kind == AssetKind::Action)?;
    action.arguments.get_index_of(name)
}

/// What an entry of a list is called, and the section that holds the list.
fn list_names(field: &str) -> Option<(&'static str, &'static str)> {
    Some(match field {
        "abilities" => ("Ability", "Abilities"),
        "actions" => ("Action", "Actions"),
        "actors" => ("Actor", "Actors"),
        "becomes" => ("Product", "Building"),
        "drifts" => ("Drift", "Attributes"),
        "effects" => ("Effect", "Stand-in"),
        "expect" => ("Expectation", "Expectations"),
        "global_actions" => ("Global action", "Global actions"),
        "materials" => ("Material", "Building"),
        "needs" => ("Need", "Requirements"),
        "on_end" => ("End action", "Start and end"),
        "on_start" => ("Start action", "Start and end"),
        "refuses" => ("Refusal", "Obedience"),
        "script" => ("Step", "Script"),
        "squads" => ("Squad", "Squads"),
        "tag_rules" => ("Tag rule", "Tag rules"),
        "teams" => ("Team", "Teams"),
        "transitions" => ("Transition", "Transitions"),
        _ => return None,
    })
}

/// The labels of a field's row, where they are not its name in words.
fn other_labels(field: &str) -> &'static [&'static str] {
    match field {
        "attribute" => &["Drifting attribute", "Felt when"],
        "cast_seconds" => &["Cast time"],
        "commands" => &["Card"],
        "cost" => &["Walking"],
        "default_command" => &["When idle"],
        "delay" => &["After"],
        "half_weight_distance" => &["Half weight at"],
        "icons" => &["Icon"],
        "keep" => &["Kept"],
        "kind" => &["Works as"],
        "name" => &["Group name"],
        "node" => &["Type"],
        "on" => &["Event"],
        "refresh_seconds" => &["Refresh every"],
        "result" => &["Holds when", "Succeeds when"],
        "rows" => &["Size"],
        "seconds" => &["Length", "For"],
        "stack" => &["Stacks up to"],
        "step_aside" => &["Step aside by"],
        "speed_attribute" => &["Walks by"],
        "health_attribute" => &["Health is"],
        "when_blocked" => &["If blocked"],
        "tag" => &["Ability"],
        "takeover_margin" => &["Takeover at"],
        "task" => &["Task type"],
        "that" => &["Needs"],
        "ticks_per_second" => &["Tick rate"],
        "to" => &["Transition"],
        "unit" => &["Worker"],
        "weight" => &["Object weight"],
        "when" => &["If", "Only if", "Held while", "While", "Refuses when"],
        _ => &[],
    }
}
