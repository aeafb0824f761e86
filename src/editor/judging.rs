//! Values as a unit in the sandbox sees them now, for heat maps, curves and rankings.

use std::collections::BTreeMap;
use std::sync::Arc;

use adjutant_core::model::{Expr, NodeKey, Select, State, TreeId};
use adjutant_core::runtime::decision::TracedValue;
use adjutant_core::runtime::judging::Viewpoint;
use adjutant_core::runtime::{ActorId, GroupKind, Host, Runtime, Tick, Value};
use egui::Id;

use super::preview::Preview;

/// A search for a unit that runs a tree looks at no more actors than this.
const MAX_SEARCHED: usize = 200;
/// A state with more children shows the scores of only the first.
const MAX_RANKED: usize = 32;
const MAX_SAMPLES: usize = 4096;

/// The scores of a state's children, at each moment at which its tree has been shown.
pub type Samples = BTreeMap<Tick, Vec<Option<f64>>>;

pub fn viewpoint<'a>(
    preview: &'a Preview,
    tree: Option<&TreeId>,
) -> Option<(ActorId, Viewpoint<'a>)> {
    let world = &*preview.world;
    let unit = unit_for(world.runtime(), tree, &preview.selected_units())?;
    Some((unit, viewpoint_of(world.runtime(), world.host(), unit, tree)))
}

/// Returns a unit that runs a tree or has it as its own, one of `preferred` if possible, or else any.
pub fn unit_for(
    runtime: &Runtime,
    tree: Option<&TreeId>,
    preferred: &[ActorId],
) -> Option<ActorId> {
    let (pack, tree) = (runtime.pack(), tree.and_then(|id| runtime.pack().trees.find(id)));
    let runs = |&unit: &ActorId| {
        let default = runtime.default_command(unit).and_then(|it| pack.commands[it].rules.tree?.1);
        let brain = runtime.kind_def(unit).and_then(|kind| kind.brain);
        tree.is_some() && (default == tree || brain == tree)
            || runtime.running_trees(unit).iter().any(|running| Some(running.tree) == tree)
    };
    let members = preferred.iter().flat_map(|&group| runtime.members(group));
    let units = preferred.iter().chain(members).copied().chain(runtime.units());
    let units: Vec<ActorId> = units.take(MAX_SEARCHED).collect();
    units
        .iter()
        .copied()
        .find(runs)
        .or_else(|| units.iter().copied().find(|&it| runtime.group_kind(it).is_none()))
}

/// If the unit does not run the tree now, its nearest foe stands in for its target.
pub fn viewpoint_of<'a>(
    runtime: &'a Runtime,
    host: &'a dyn Host,
    unit: ActorId,
    tree: Option<&TreeId>,
) -> Viewpoint<'a> {
    let tree = tree.and_then(|id| runtime.pack().trees.find(id));
    runtime.viewpoint(host, unit, tree, nearest_foe(runtime, host, unit))
}

/// Returns the nearest unit of another team, or else the nearest of all. The living come first.
pub fn nearest_foe(runtime: &Runtime, host: &dyn Host, unit: ActorId) -> Option<ActorId> {
    let team = |actor: ActorId| runtime.group_of(actor, GroupKind::Team);
    let others = runtime.units().filter(|&other| other != unit).take(MAX_SEARCHED);
    let ranked = others.filter_map(|other| {
        Some((
            (team(other) == team(unit), runtime.has_fallen(host, other)),
            host.position(unit)?.distance(host.position(other)?),
            other,
        ))
    });
    ranked.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(.., other)| other)
}

pub fn number(view: &Viewpoint<'_>, expr: &Expr) -> Option<f64> {
    if let TracedValue::Value(value) = view.trace(expr).value { value.as_number() } else { None }
}

pub fn selects_by_utility(state: &State) -> bool {
    matches!(state.select, Select::HighestUtility | Select::WeightedByUtility)
        && !state.children.is_empty()
}

/// Returns the utility of each child of a state. One that cannot be entered has none.
pub fn utilities(view: &Viewpoint<'_>, parent: &State) -> Vec<(NodeKey, Option<f64>)> {
    let children = parent.children.iter().filter(|child| !child.disabled).take(MAX_RANKED);
    let utility = |child: &State| {
        let can_enter =
            view.trace(&child.enter_when).value == TracedValue::Value(Value::Bool(true));
        child.utility.as_ref().map_or(Some(1.0), |it| number(view, it)).filter(|_| can_enter)
    };
    children.map(|child| (child.name.clone(), utility(child))).collect()
}

/// Adds the present scores to those that were shown for this unit and state, and returns them all.
pub fn record_scores(
    ctx: &egui::Context,
    preview: &Preview,
    (unit, tree, parent): (ActorId, &TreeId, &NodeKey),
    scores: &[(NodeKey, Option<f64>)],
) -> Arc<Samples> {
    let (id, owner) = (Id::new(("utilities", tree, parent)), Id::new((preview.run.id, unit)));
    let kept = ctx.data_mut(|data| data.remove_temp::<Option<(Id, Arc<Samples>)>>(id)).flatten();
    let mut samples = kept.filter(|(held, _)| *held == owner).unzip().1.unwrap_or_default();
    let all = Arc::make_mut(&mut samples);
    if all.len() == MAX_SAMPLES {
        all.pop_first();
    }
    // After an edit in the past, the later moments have not happened.
    all.split_off(&Tick(preview.history.end().0 + 1));
    all.insert(preview.world.now(), scores.iter().map(|(_, score)| *score).collect());
    ctx.data_mut(|data| data.insert_temp(id, Some((owner, Arc::clone(&samples)))));
    samples
}
