//! Lists each subexpression of a condition or a value, with its result.

use adjutant_core::model::{AssetKind, Expr, Place, Tree, Type, either_tree, pluralize};
use adjutant_core::runtime::decision::{ExprTrace, TracedValue};
use adjutant_core::runtime::{ActorId, Value};
use adjutant_project::sentence;

use super::why::{Describer, Searcher};
use crate::editor::explanation::{Cause, CauseDetail, Link};

/// A longer list would push the other causes out of sight.
const MAX_DETAILS: usize = 24;
/// About two lines of the window.
const MAX_WHOLE_CHARS: usize = 90;

impl Describer<'_> {
    pub(super) fn details(
        &self,
        expr: &Expr,
        trace: &ExprTrace,
        by: Searcher<'_>,
    ) -> Vec<CauseDetail> {
        let mut details = Vec::new();
        self.add_details(expr, trace, by, 0, &mut details);
        details
    }

    pub(super) fn add_details(
        &self,
        expr: &Expr,
        trace: &ExprTrace,
        by: Searcher<'_>,
        depth: usize,
        details: &mut Vec<CauseDetail>,
    ) {
        let name = self.abridged(expr, trace);
        let value = self.describe_result(expr, &trace.value);
        let is_listed = !name.contains('…')
            && details.iter().any(|detail| detail.name == name && detail.value == value);
        if is_constant(expr) || is_listed || details.len() >= MAX_DETAILS {
            return;
        }
        details.push(CauseDetail { depth, name, value });
        let is_has = |expr: &Expr| matches!(expr, Expr::HasTag(..) | Expr::Exists(_));
        // "Lacks" needs no "has" line under it, and the unit has already been named.
        let (expr, trace) = match (expr, trace.operands.first()) {
            (Expr::Not(inner), Some(operand)) if is_has(inner) => (&**inner, operand),
            _ => (expr, trace),
        };
        let is_list = matches!(expr, Expr::All(_) | Expr::Any(_));
        for (child, trace) in expr.children().into_iter().zip(&trace.operands) {
            if *child != Expr::Unit && (trace.value != TracedValue::NotEvaluated || is_list) {
                self.add_details(child, trace, by, depth + 1, details);
            }
        }
        if matches!(&trace.value, TracedValue::Value(Value::Actors(found)) if found.is_empty()) {
            details.extend(self.near_misses(by, expr, depth + 1));
        }
    }

    /// Describes an expression. A long one leaves out its long parts, which have lines of their own.
    fn abridged(&self, expr: &Expr, trace: &ExprTrace) -> String {
        let describe = |expr: &Expr| sentence::describe_expr(expr, self.project);
        let (mut text, mut from) = (describe(expr), 0);
        if text.chars().count() <= MAX_WHOLE_CHARS {
            return text;
        }
        for (child, trace) in expr.children().into_iter().zip(&trace.operands) {
            let part = describe(child);
            let has_line = trace.value != TracedValue::NotEvaluated && !is_constant(child);
            if has_line
                && part.chars().count() > MAX_WHOLE_CHARS / 3
                && let Some(at) = text[from..].find(&part).map(|at| from + at)
            {
                text.replace_range(at..at + part.len(), "…");
                from = at;
            }
        }
        text.replace("(…)", "…")
    }

    /// Adds, under each tree variable that holds nobody, the search that should have filled it,
    /// and whom it passes over. The cause then links to that search.
    pub(super) fn explain_empty_variables(
        &self,
        cause: &mut Cause,
        unit: ActorId,
        id: &str,
        tree: &Tree,
    ) {
        let nobody = self.world.describe_value(&Value::Actor(None));
        let evaluators = either_tree!(tree, tree => &tree.evaluators);
        for detail in std::mem::take(&mut cause.details) {
            let source = evaluators.get(&detail.name).or(tree.variables().get(&detail.name));
            let search = source.filter(|it| detail.value == nobody && !is_constant(it));
            cause.details.push(detail.clone());
            let Some(search) = search else { continue };
            let value = sentence::describe_expr(search, self.project);
            cause.details.push(CauseDetail {
                depth: detail.depth + 1,
                name: "searched for".into(),
                value,
            });
            let by = Searcher { unit, tree: Some(&id.into()) };
            cause.details.extend(self.near_misses(by, search, detail.depth + 1));
            let list =
                if evaluators.contains_key(&detail.name) { "evaluators" } else { "variables" };
            let file = Place::from(AssetKind::Tree.with_id(id));
            cause.links = vec![Link::Field(file.field(list).key(&detail.name))];
        }
    }

    pub(super) fn describe_result(&self, expr: &Expr, value: &TracedValue) -> String {
        match value {
            TracedValue::NotEvaluated => "not evaluated".to_owned(),
            TracedValue::NoValue => "no value".to_owned(),
            TracedValue::Value(Value::Number(chance)) if expr.result_type() == Type::Bool => {
                format!("{:.0}% likely", chance * 100.0)
            }
            TracedValue::Value(Value::Number(count)) if expr.result_type() == Type::Places => {
                pluralize(*count as usize, "place")
            }
            TracedValue::Value(Value::Actors(actors)) if actors.is_empty() => "nobody".to_owned(),
            TracedValue::Value(Value::Actors(actors)) if actors.len() > 4 => {
                format!("{} actors", actors.len())
            }
            TracedValue::Value(value) => self.world.describe_value(value),
        }
    }
}

pub(super) fn is_constant(expr: &Expr) -> bool {
    use Expr::*;
    matches!(expr, Always | Never | Number(_) | Text(_) | Tag(_) | Location(..) | Direction(..))
        || matches!(expr, Nobody | Actor(_) | Command(_) | Kind(_) | TaskType(_))
}
