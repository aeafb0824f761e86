//! Values as a unit in the sandbox sees them now, for heat maps, curves and rankings.

use adjutant_core::model::{Expr, NodeKey, Select, State, TreeId};
use adjutant_core::runtime::decision::TracedValue;
use adjutant_core::runtime::judging::Viewpoint;
use adjutant_core::runtime::{ActorId, GroupKind, Host, Runtime, Value};

use super::preview::Preview;

/// A search for a unit that runs a tree looks at no more actors than this.
const MAX_SEARCHED: usize = 200;
/// A state with more children shows the scores of only the first.
const MAX_RANKED: usize = 32;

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
    let units = || preferred.iter().copied().chain(runtime.units()).take(MAX_SEARCHED);
    units().find(runs).or_else(|| units().next())
}

/// If the unit does not run the tree now, its nearest foe stands in for its target.
pub fn viewpoint_of<'a>(
    runtime: &'a Runtime,
    host: &'a dyn Host,
    unit: ActorId,
    tree: Option<&TreeId>,
) -> Viewpoint<'a> {
    let team = |actor: ActorId| runtime.group_of(actor, GroupKind::Team);
    let others = runtime.units().filter(|&other| other != unit).take(MAX_SEARCHED);
    let ranked = others.filter_map(|other| {
        Some((
            team(other) == team(unit),
            host.position(unit)?.distance(host.position(other)?),
            other,
        ))
    });
    let stand_in =
        ranked.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(.., other)| other);
    runtime.viewpoint(host, unit, tree.and_then(|id| runtime.pack().trees.find(id)), stand_in)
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
