//! Explains why a search finds nobody, from the actors that come closest to being found.

use adjutant_core::model::{Expr, Real, Tag, TreeId};
use adjutant_core::runtime::decision::TracedValue;
use adjutant_core::runtime::judging::Viewpoint;
use adjutant_core::runtime::{ActorId, GroupKind, Value};
use adjutant_project::sentence;
use adjutant_sandbox::center_of;

use super::{Describer, hiding_tile, sight_cause};
use crate::editor::explanation::CauseDetail;
use crate::editor::judging::{nearest_foe, number, viewpoint_of};

const MAX_CANDIDATES: usize = 3;
/// Far enough for any map.
const WHOLE_MAP: f64 = 1e6;

/// Who ran a search, and in which tree, whose variables it may read.
#[derive(Clone, Copy)]
pub struct Searcher<'a> {
    pub unit: ActorId,
    pub tree: Option<&'a TreeId>,
}

impl Describer<'_> {
    /// Returns a line for each of the nearest actors that `search` passes over now.
    pub(in crate::editor::debugger) fn near_misses(
        &self,
        Searcher { unit, tree }: Searcher<'_>,
        search: &Expr,
        depth: usize,
    ) -> Vec<CauseDetail> {
        let (runtime, host) = (self.world.runtime(), self.world.host());
        let mut view = viewpoint_of(runtime, host, unit, tree);
        let list = if let Expr::First(list) | Expr::Best(list, _) = search { list } else { search };
        let misses: Vec<(ActorId, String)> = match list {
            Expr::Find { .. } => {
                let candidates = candidates(&view, list, unit).into_iter();
                let why = |other: ActorId| {
                    view.candidate = Some(other);
                    Some((other, self.why_not_found(&view, list, [unit, other])?))
                };
                candidates.filter_map(why).collect()
            }
            Expr::Seen(seer) | Expr::Known(seer) if **seer == Expr::Unit => {
                let why = |foe: ActorId| {
                    Some((foe, sight_cause(self.world, self.project, unit, foe)?.text))
                };
                Vec::from_iter(nearest_foe(runtime, host, unit).and_then(why))
            }
            _ => Vec::new(),
        };
        let line = |(other, value): (ActorId, String)| CauseDetail {
            depth,
            name: format!("{}, now", self.world.name(other)),
            value,
        };
        misses.into_iter().map(line).collect()
    }

    /// `view` has `other` as its candidate.
    fn why_not_found(
        &self,
        view: &Viewpoint<'_>,
        find: &Expr,
        [unit, other]: [ActorId; 2],
    ) -> Option<String> {
        let Expr::Find { around, radius, has, lacks, when } = find else { return None };
        let holds = |it: &Expr| view.trace(it).value == TracedValue::Value(Value::Bool(true));
        let has_tag = |tag: &&Tag| holds(&Expr::HasTag(Box::new(Expr::Candidate), (*tag).clone()));
        if let Some(missing) = has.iter().find(|it| !has_tag(it)) {
            let runtime = self.world.runtime();
            let teamless = [unit, other]
                .into_iter()
                .find(|&it| runtime.group_of(it, GroupKind::Team).is_none());
            let cause = teamless.filter(|_| missing.satisfies(&"Relation".into()));
            let cause = cause.map(|it| format!(", since {} has no team", self.world.name(it)));
            return Some(format!("lacks {missing}{}", cause.unwrap_or_default()));
        } else if let Some(held) = lacks.iter().find(has_tag) {
            return Some(format!("has {held}"));
        }
        let distance = number(view, &Expr::Distance(around.clone(), Box::new(Expr::Candidate)))?;
        let radius = number(view, radius)?;
        if distance > radius {
            let [distance, radius] = [distance, radius].map(Real::hundredths);
            return Some(format!("is {distance} tiles away, not within {radius}"));
        }
        let clauses = if let Expr::All(clauses) = &**when {
            &clauses[..]
        } else {
            std::slice::from_ref(&**when)
        };
        let failed = clauses.iter().find(|it| !holds(it))?;
        let is_own_line = matches!(failed, Expr::ClearLine(from, to) if (&**from, &**to) == (&Expr::Unit, &Expr::Candidate));
        Some(match hiding_tile(self.world, unit, other).filter(|_| is_own_line) {
            Some(tile) => {
                let terrain = self.world.terrain().type_at(tile).map_or("tile", |it| &it.name);
                format!("is hidden by the {} at {}", terrain.to_lowercase(), center_of(tile))
            }
            None => format!("does not meet “{}”", sentence::describe_expr(failed, self.project)),
        })
    }
}

/// Returns the nearest actors that have the search's tags, or else the nearest that have any one
/// of them, or else the nearest of all.
fn candidates(view: &Viewpoint<'_>, find: &Expr, unit: ActorId) -> Vec<ActorId> {
    let Expr::Find { around, has, .. } = find else { return Vec::new() };
    let with_tags = |has: &[Tag]| {
        let (radius, has) = (Box::new(Expr::number(WHOLE_MAP)), has.to_vec());
        let anywhere = Expr::Find {
            around: around.clone(),
            radius,
            has,
            lacks: Vec::new(),
            when: Box::default(),
        };
        let TracedValue::Value(Value::Actors(found)) = view.trace(&anywhere).value else {
            return Vec::new();
        };
        found.iter().copied().filter(|&it| it != unit).take(MAX_CANDIDATES).collect()
    };
    let loosened = [&has[..]].into_iter().chain(has.chunks(1)).chain([&[][..]]);
    loosened.map(with_tags).find(|found| !found.is_empty()).unwrap_or_default()
}
