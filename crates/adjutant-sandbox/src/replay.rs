//! Replays the same inputs on two versions of a project, and finds the first tick that differs.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use adjutant_core::colony::Record;
use adjutant_core::model::{Location, Real};
use adjutant_core::runtime::{ActorId, AttributeIndex, Host, Tick};
use adjutant_project::{Checked, Error, Progress, Project};
use adjutant_world::Describe;

use super::history::{Change, History};
use super::{HistoryView, RecordedInput, Sandbox, Setup};

/// A recorded run: its starting point, its inputs and its length.
#[derive(Clone)]
pub struct RecordedRun {
    pub setup: Setup,
    pub inputs: Vec<RecordedInput>,
    pub end: Tick,
}

pub struct Replay {
    /// The run against the edited project, at the divergence if there is one.
    pub sandbox: Sandbox,
    pub history: History,
    pub divergence: Option<Divergence>,
}

#[derive(Clone, Debug)]
pub struct Divergence {
    /// The first moment that differs.
    pub moment: Tick,
    pub differences: Vec<Difference>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub actor: String,
    pub what: String,
    pub before: String,
    pub after: String,
}

impl RecordedRun {
    pub fn replay(
        &self,
        edited: &Setup,
        budget_bytes: usize,
        progress: &Progress,
    ) -> Result<Replay, Error> {
        // Only the latest entries of the first run are read.
        let (mut old_history, mut old) =
            History::with_inputs(&self.setup, &self.inputs, budget_bytes / 16);
        let (mut history, mut sandbox) = History::with_inputs(edited, &self.inputs, budget_bytes);
        let attributes = shared_attributes(&self.setup, edited);
        let mut divergence = None;
        progress.begin("Ticks", self.end.0 as usize);
        loop {
            if divergence.is_none() {
                let latest =
                    [(&old_history, &old), (&history, &sandbox)].map(|(history, sandbox)| {
                        (
                            Vec::from_iter(
                                history.log().at(sandbox.now()).map(|(_, it)| &it.record),
                            ),
                            sandbox,
                        )
                    });
                let mut differences = diff_events(latest);
                differences.extend(diff_actors(&old, &sandbox, &attributes));
                let moment = sandbox.now();
                divergence =
                    (!differences.is_empty()).then_some(Divergence { moment, differences });
            }
            if sandbox.now() >= self.end {
                break;
            }
            progress.step()?;
            history.step(&mut sandbox);
            if divergence.is_none() {
                old_history.step(&mut old);
            }
        }
        if let Some(divergence) = &divergence {
            history.seek(&mut sandbox, divergence.moment);
        }
        Ok(Replay { sandbox, history, divergence })
    }
}

impl History {
    /// Returns the inputs that are not valid for the edited project, each with the reason.
    pub fn skipped_inputs(&self) -> impl Iterator<Item = (&RecordedInput, &str)> {
        self.changes().iter().filter_map(|input| match &input.change {
            Change::Skipped(why) => Some((input.recorded.as_ref()?, why.as_str())),
            _ => None,
        })
    }
}

/// What the changes to a project do to one of its scenarios.
#[derive(Clone, Debug)]
pub enum Effect {
    None,
    Diverges(Tick, Vec<Difference>),
    /// One of the two versions has errors.
    CannotRun,
}

impl Effect {
    /// Plays a scenario in two versions of a project side by side, until they differ or end.
    pub fn on(
        scenario: &str,
        versions: [(&Project, &Checked); 2],
        progress: &Progress,
    ) -> Result<Self, Error> {
        let has_errors = |checked: &Checked| {
            checked.pack_errors().next().is_some() || !checked.scenario_errors(scenario).is_empty()
        };
        if versions.iter().any(|(_, checked)| has_errors(checked)) {
            return Ok(Self::CannotRun);
        }
        let [before, after] = versions.map(|(project, checked)| Setup {
            project: project.clone(),
            pack: Arc::clone(&checked.pack),
            scenario: scenario.into(),
            seed: None,
        });
        let (attributes, mut runs) =
            (shared_attributes(&before, &after), [before.start(), after.start()]);
        let mut tick = Tick(0);
        loop {
            let records = runs.each_mut().map(Sandbox::take_records);
            let [old, new] = &runs;
            let mut differences = diff_events([
                (records[0].iter().collect(), old),
                (records[1].iter().collect(), new),
            ]);
            differences.extend(diff_actors(old, new, &attributes));
            if old.is_over() != new.is_over() {
                let [before, after] = [old, new]
                    .map(|it| if it.is_over() { "It ends" } else { "It goes on" }.to_owned());
                differences.push(Difference {
                    actor: "The run".to_owned(),
                    what: "length".to_owned(),
                    before,
                    after,
                });
            }
            if !differences.is_empty() {
                return Ok(Self::Diverges(tick, differences));
            } else if old.is_over() {
                return Ok(Self::None);
            }
            progress.step()?;
            tick = old.now();
            runs.iter_mut().for_each(Sandbox::step);
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [before, after] =
            [&self.before, &self.after].map(|it| it.lines().next().unwrap_or_default());
        write!(f, "{}, {}: {before} → {after}", self.actor, self.what)
    }
}

fn shared_attributes<'a>(
    old: &Setup,
    new: &'a Setup,
) -> Vec<(&'a str, AttributeIndex, AttributeIndex)> {
    let all = new.pack.attributes.iter();
    all.filter_map(|(index, name, _)| Some((name, old.pack.attribute(name)?, index))).collect()
}

fn diff_events(runs: [(Vec<&Record>, &Sandbox); 2]) -> Vec<Difference> {
    let mut by_actor = BTreeMap::<&str, [Vec<&Record>; 2]>::new();
    for (side, (records, sandbox)) in runs.iter().enumerate() {
        // Attributes and tags are compared by their values.
        for &record in records.iter().filter(|it| !it.is_from_journal()) {
            by_actor.entry(sandbox.world.host.name(record.subject())).or_default()[side]
                .push(record);
        }
    }
    let (old, new) = (runs[0].1, runs[1].1);
    let differences = by_actor.into_iter().filter_map(|(actor, [before, after])| {
        let pairs = before.iter().zip(&after);
        let shared =
            pairs.take_while(|(a, b)| comparable_line(old, a) == comparable_line(new, b)).count();
        let rest = |sandbox: &Sandbox, records: &[&Record]| {
            let lines = records[shared..].iter().map(|it| sandbox.view().describe_record(it));
            if lines.len() == 0 { "Nothing".to_owned() } else { Vec::from_iter(lines).join("\n") }
        };
        (shared < before.len().max(after.len())).then(|| Difference {
            actor: actor.to_owned(),
            what: "events".to_owned(),
            before: rest(old, &before),
            after: rest(new, &after),
        })
    });
    differences.collect()
}

/// Returns a record's trace line without weights, which matter only once they change a choice.
fn comparable_line(sandbox: &Sandbox, record: &Record) -> serde_json::Value {
    let mut line = (sandbox as &dyn Describe).trace_object(record);
    if let Some(fields) = line.as_object_mut() {
        fields.retain(|field, _| !matches!(&**field, "order" | "weight" | "needs"));
    }
    line
}

/// Each attribute that both versions have, with its index in each.
type SharedAttributes<'a> = [(&'a str, AttributeIndex, AttributeIndex)];

fn diff_actors(old: &Sandbox, new: &Sandbox, attributes: &SharedAttributes<'_>) -> Vec<Difference> {
    fn named(sandbox: &Sandbox) -> impl Iterator<Item = (&str, ActorId)> {
        sandbox.world.runtime.actors().map(|actor| (sandbox.world.host.name(actor), actor))
    }
    let mut differences = Vec::new();
    // The actors nearly always come in the same order, and then no table is needed.
    if named(old).map(|(name, _)| name).eq(named(new).map(|(name, _)| name)) {
        for (old_id, new_id) in old.world.runtime.actors().zip(new.world.runtime.actors()) {
            diff_actor((old, old_id), (new, new_id), attributes, &mut differences);
        }
        return differences;
    }
    let [before, after] = [old, new].map(|it| BTreeMap::from_iter(named(it)));
    for &name in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
        let presence = |is_there: bool| if is_there { "There" } else { "Not there" }.to_owned();
        match (before.get(name), after.get(name)) {
            (Some(&old_id), Some(&new_id)) => {
                diff_actor((old, old_id), (new, new_id), attributes, &mut differences)
            }
            (old_id, new_id) => differences.push(Difference {
                actor: name.to_owned(),
                what: "presence".to_owned(),
                before: presence(old_id.is_some()),
                after: presence(new_id.is_some()),
            }),
        }
    }
    differences
}

fn diff_actor(
    (old, old_id): (&Sandbox, ActorId),
    (new, new_id): (&Sandbox, ActorId),
    attributes: &SharedAttributes<'_>,
    differences: &mut Vec<Difference>,
) {
    fn tags(sandbox: &Sandbox, actor: ActorId) -> impl Iterator<Item = &str> {
        sandbox.world.runtime.tags(actor).map(|(tag, _)| sandbox.pack().tag_name(tag))
    }
    let mut differ = |what: &str, before: String, after: String| {
        // Numbers that print the same differ only by rounding, and would hide the real difference.
        if before != after {
            let (actor, what) = (new.world.host.name(new_id).to_owned(), what.to_owned());
            differences.push(Difference { actor, what, before, after });
        }
    };
    let (before, after) = (old.world.host.position(old_id), new.world.host.position(new_id));
    if before != after {
        let describe = |at: Option<Location>| match at {
            Some(at) => format!("{}, {}", Real::new(at.x), Real::new(at.y)),
            None => "Nowhere".to_owned(),
        };
        differ("position", describe(before), describe(after));
    }
    for &(name, old_index, new_index) in attributes {
        let before = old.world.runtime.attribute(&old.world.host, old_id, old_index);
        let after = new.world.runtime.attribute(&new.world.host, new_id, new_index);
        if before != after {
            differ(name, Real::new(before).to_string(), Real::new(after).to_string());
        }
    }
    if tags(old, old_id).ne(tags(new, new_id)) {
        let [before, after] = [tags(old, old_id), tags(new, new_id)].map(BTreeSet::from_iter);
        for tag in before.symmetric_difference(&after) {
            let [before, after] = [&before, &after]
                .map(|held| if held.contains(tag) { "Has it" } else { "Lacks it" }.to_owned());
            differ(tag, before, after);
        }
    }
}
