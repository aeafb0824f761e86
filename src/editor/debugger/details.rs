//! Lists each subexpression of a condition or a value, with its result.

use adjutant_core::model::{AssetKind, Expr, Place, Tree, Type, either_tree};
use adjutant_core::runtime::Value;
use adjutant_core::runtime::decision::{ExprTrace, TracedValue};

use super::why::Describer;
use crate::editor::explanation::{Cause, CauseDetail, Link};
use crate::editor::sentence;

/// A longer list would push the other causes out of sight.
const MAX_DETAILS: usize = 24;

impl Describer<'_> {
    pub(super) fn details(&self, expr: &Expr, reading: &ExprTrace) -> Vec<CauseDetail> {
        let mut parts = Vec::new();
        self.add_details(expr, reading, 0, &mut parts);
        parts
    }

    pub(super) fn add_details(
        &self,
        expr: &Expr,
        reading: &ExprTrace,
        depth: usize,
        parts: &mut Vec<CauseDetail>,
    ) {
        let (name, value) = (
            sentence::describe_expr(expr, self.project),
            self.describe_result(expr, &reading.value),
        );
        let is_listed = parts.iter().any(|part| part.name == name && part.value == value);
        if is_constant(expr) || is_listed || parts.len() == MAX_DETAILS {
            return;
        }
        parts.push(CauseDetail { depth, name, value });
        // "Lacks" needs no "has" line under it, and the unit has already been named.
        let (expr, reading) = match (expr, reading.operands.first()) {
            (Expr::Not(inner), Some(part))
                if matches!(**inner, Expr::HasTag(..) | Expr::Exists(_)) =>
            {
                (&**inner, part)
            }
            _ => (expr, reading),
        };
        let children = expr.children().into_iter().zip(&reading.operands);
        for (child, reading) in children.filter(|(child, it)| {
            **child != Expr::Unit && (it.value != TracedValue::NotEvaluated || is_list(expr))
        }) {
            self.add_details(child, reading, depth + 1, parts);
        }
    }

    /// Adds, under each tree variable that holds nobody, the search that should have filled it.
    /// The cause then links to that search.
    pub(super) fn explain_empty_variables(&self, cause: &mut Cause, id: &str, tree: &Tree) {
        let nobody = self.world.describe_value(&Value::Actor(None));
        let evaluators = either_tree!(tree, tree => &tree.evaluators);
        for part in std::mem::take(&mut cause.details) {
            let source = evaluators.get(&part.name).or(tree.variables().get(&part.name));
            let search = source.filter(|it| part.value == nobody && !is_constant(it)).map(|it| {
                CauseDetail {
                    depth: part.depth + 1,
                    name: "searched for".to_owned(),
                    value: sentence::describe_expr(it, self.project),
                }
            });
            if search.is_some() {
                let list =
                    if evaluators.contains_key(&part.name) { "evaluators" } else { "variables" };
                let file = Place::from(AssetKind::Tree.with_id(id));
                cause.links = vec![Link::Field(file.field(list).key(&part.name))];
            }
            cause.details.extend([part].into_iter().chain(search));
        }
    }

    pub(super) fn describe_result(&self, expr: &Expr, found: &TracedValue) -> String {
        match found {
            TracedValue::NotEvaluated => "not evaluated".to_owned(),
            TracedValue::NoValue => "no value".to_owned(),
            TracedValue::Value(Value::Number(chance)) if expr.result_type() == Type::Bool => {
                format!("{:.0}% likely", chance * 100.0)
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
    matches!(
        expr,
        Always
            | Never
            | Number(_)
            | Text(_)
            | Tag(_)
            | Location(..)
            | Direction(..)
            | Nobody
            | Actor(_)
            | Command(_)
            | Kind(_)
            | TaskType(_)
    )
}

fn is_list(expr: &Expr) -> bool {
    matches!(expr, Expr::All(_) | Expr::Any(_))
}
