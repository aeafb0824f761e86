//! The names that a file declares and uses itself: following renames, and finding those that a merge has broken.

use std::collections::{HashMap, HashSet};

use adjutant_core::model::{Behavior, unique_name};

use super::pairing::Pairing;
use super::{Side, Versions};
use crate::assets::slug;
use crate::ron_text::{self, Value};

/// The fields and variants of a scenario whose strings name actors or groups.
const ACTOR_USES: [&str; 8] =
    ["Actor", "unit", "also", "issuer", "actor", "object", "leader", "inside"];
const VARIABLE_TABLES: [&str; 2] = ["variables", "evaluators"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Namespace {
    Actors,
    Squads,
    Teams,
    Variables,
}

impl Namespace {
    fn list(self) -> &'static str {
        match self {
            Self::Actors => "actors",
            Self::Squads => "squads",
            Self::Teams => "teams",
            Self::Variables => "variables",
        }
    }

    fn declared(self, file: &Value) -> Vec<String> {
        let entries = file.field(self.list()).into_iter().flat_map(|it| &it.entries);
        entries.filter_map(|it| it.key.clone().or_else(|| it.value.name())).collect()
    }

    fn visit_uses(self, file: &mut Value, visit: &mut impl FnMut(&mut Value)) {
        file.visit_mut("", &mut |key, value| match (self, key) {
            (Self::Variables, "into" | "variable") => {
                value.entries.iter_mut().for_each(|it| visit(&mut it.value))
            }
            (Self::Variables, "Var" | "keep") | (Self::Squads, "squad") | (Self::Teams, "team") => {
                visit(value)
            }
            (Self::Variables, _) => {}
            _ if ACTOR_USES.contains(&key) => visit(value),
            _ => {}
        });
    }

    fn used(self, file: &Value) -> HashSet<String> {
        let mut used = HashSet::new();
        self.visit_uses(&mut file.clone(), &mut |it| used.extend(it.text()));
        used
    }

    /// Returns the new name of each that `edited` has renamed.
    fn renames(self, base: &Value, edited: &Value) -> HashMap<String, String> {
        let (Some(olds), Some(news)) = (base.field(self.list()), edited.field(self.list())) else {
            return HashMap::new();
        };
        let (old_names, new_names) = (self.declared(base), self.declared(edited));
        let [olds, news] = [olds, news].map(|it| Vec::from_iter(it.items()));
        let mut pairing = Pairing::new(olds.len(), news.len());
        if self == Self::Variables {
            // Many variables start alike, so only one that is in use counts as renamed.
            let [olds, news] = [(base, &old_names, olds), (edited, &new_names, news)].map(
                |(file, names, values)| {
                    let used = self.used(file);
                    Vec::from_iter(
                        names
                            .iter()
                            .zip(values)
                            .map(|(name, value)| (name, used.contains(name).then_some(value))),
                    )
                },
            );
            pairing.join_by(&olds, &news, |it| Some(it.0));
            pairing.join_by(&olds, &news, |it| it.1);
        } else {
            pairing = Pairing::of_items(&olds, &news);
        }
        let pairs = pairing
            .of_old
            .into_iter()
            .zip(old_names)
            .filter_map(|(new, old)| Some((old, new_names.get(new?)?.clone())));
        pairs.filter(|(old, new)| old != new).collect()
    }

    fn rename(self, file: &mut Value, renames: &HashMap<String, String>) {
        let mut rename = |value: &mut Value| {
            if let Some(new) = value.text().and_then(|it| renames.get(&it)) {
                *value = Value::string(new);
            }
        };
        self.visit_uses(file, &mut rename);
        let lists = if self == Self::Variables { &VARIABLE_TABLES[..] } else { &[self.list()] };
        let lists = file
            .entries
            .iter_mut()
            .filter(|it| it.key.as_deref().is_some_and(|key| lists.contains(&key)));
        for entry in lists.flat_map(|it| &mut it.value.entries) {
            match &mut entry.key {
                Some(key) => renames.get(key).into_iter().for_each(|new| key.clone_from(new)),
                None => entry
                    .value
                    .entries
                    .iter_mut()
                    .filter(|it| it.key.as_deref() == Some("name"))
                    .for_each(|it| rename(&mut it.value)),
            }
        }
    }
}

/// Returns the names of a scenario's actors and groups, and of the actors that appear later.
fn scenario_names(file: &Value) -> HashSet<String> {
    let spaces = [Namespace::Actors, Namespace::Squads, Namespace::Teams];
    let actors = file.field("actors").into_iter().flat_map(Value::items);
    let mentioned = actors.flat_map(|it| [it.field("team"), it.field("squad")]).flatten();
    let later = file.field("later").into_iter().flat_map(Value::items);
    let declared = spaces.into_iter().flat_map(|it| it.declared(file));
    declared.chain(mentioned.chain(later).filter_map(Value::text)).collect()
}

/// The editor names a placed actor after its kind, as in "Settler 4". If both sides have placed one
/// of that name, on different spots, they are two actors, and theirs gets the next free number.
pub fn renumber_their_new_actors(values: &mut Versions<Value>) {
    let Versions { base, ours, theirs } = values;
    fn actors(file: &Value) -> impl Iterator<Item = (String, &Value)> {
        let actors = file.field(Namespace::Actors.list()).into_iter().flat_map(Value::items);
        actors.filter_map(|actor| Some((actor.name()?, actor)))
    }
    let [in_base, in_ours] = [&*base, &*ours].map(|file| HashMap::<_, _>::from_iter(actors(file)));
    let mut taken = HashSet::<String>::from_iter(
        [&*base, &*ours, &*theirs].into_iter().flat_map(scenario_names),
    );
    // One that both sides' scripts name may be the same actor, from a commit that both have.
    let used_by_both = &Namespace::Actors.used(ours) & &Namespace::Actors.used(theirs);
    let mut renames = HashMap::new();
    for (name, actor) in actors(theirs)
        .filter(|(name, _)| !in_base.contains_key(name) && !used_by_both.contains(name))
    {
        let stem = name.trim_end_matches(|it: char| it.is_ascii_digit() || it == ' ');
        let is_automatic = actor.field("kind").and_then(Value::text) == Some(slug(stem, ""));
        if is_automatic && in_ours.get(&name).is_some_and(|it| it.field("at") != actor.field("at"))
        {
            let free = unique_name(&name, ' ', |it| taken.contains(it));
            taken.insert(free.clone());
            renames.insert(name, free);
        }
    }
    Namespace::Actors.rename(theirs, &renames);
}

/// Gives the base and the other side each new name of a side, so that what is added there uses it too.
pub fn follow_renames(values: &mut Versions<Value>) {
    let spaces = [Namespace::Actors, Namespace::Squads, Namespace::Teams, Namespace::Variables];
    for (space, side) in spaces.into_iter().flat_map(|it| [(it, Side::Ours), (it, Side::Theirs)]) {
        let Versions { base, ours, theirs } = values;
        let (edited, other) = if side == Side::Ours { (ours, theirs) } else { (theirs, ours) };
        let (mut renames, known) =
            (space.renames(base, edited), HashSet::<String>::from_iter(space.declared(other)));
        renames.retain(|old, new| known.contains(old) && !known.contains(new));
        if !renames.is_empty() {
            [base, other].into_iter().for_each(|file| space.rename(file, &renames));
        }
    }
}

/// Returns, in words, what is wrong in a file by itself.
pub fn faults(file: &Value) -> HashSet<String> {
    let mut faults = HashSet::new();
    let mut missing = |noun: &str, used: HashSet<String>, declared: HashSet<String>| {
        faults.extend(
            used.difference(&declared)
                .map(|name| format!("the {noun} {name} would be used, and be gone")),
        );
    };
    let mut nodes = Vec::from_iter(file.field("root"));
    for next in 0.. {
        let Some(&node) = nodes.get(next) else { break };
        nodes.extend(node.field("children").into_iter().flat_map(Value::items));
    }
    if file.word == "Scenario" {
        missing("actor", Namespace::Actors.used(file), scenario_names(file));
    } else if !nodes.is_empty() {
        missing(
            "variable",
            Namespace::Variables.used(file),
            HashSet::from_iter(Namespace::Variables.declared(file)),
        );
        let transitions =
            nodes.iter().filter_map(|it| it.field("transitions")).flat_map(Value::items);
        let targets = transitions.filter_map(|it| it.field("to")?.items().next()?.text());
        missing("state", targets.collect(), nodes.iter().filter_map(|it| it.name()).collect());
    }
    for (node, behavior) in nodes.iter().filter_map(|it| Some((it, it.field("node")?))) {
        let count = node.field("children").map_or(0, |it| it.entries.len());
        let is_leaf = ["Action", "Condition", "Subtree"].contains(&&*behavior.word);
        let parsed = (count > 0 || !is_leaf)
            .then(|| ron_text::parse::<Behavior>(&behavior.to_string()).ok())
            .flatten();
        if let Some(behavior) = parsed.filter(|it| !it.allowed_child_count().contains(&count)) {
            faults.insert(format!(
                "a node {} would have {}",
                behavior.label(),
                if count == 0 { "no child" } else { "too many children" }
            ));
        }
    }
    let (mut seen, mut pending) =
        (HashSet::new(), Vec::from_iter((file.word != "BehaviorTree").then_some(("", file))));
    while let Some((field, value)) = pending.pop() {
        let name = value.field("key").or(value.field("name"));
        let list = if field == "children" { "root" } else { field };
        faults.extend(
            name.filter(|name| !seen.insert((list, *name)))
                .map(|name| format!("two would be named {name}")),
        );
        pending
            .extend(value.entries.iter().map(|it| (it.key.as_deref().unwrap_or(field), &it.value)));
    }
    faults
}
