//! Lists each subexpression of a condition or a value, with its result.

use super::why::Teller;
use crate::editor::finding::{Cause, Link, Part};
use crate::editor::sentence;
use crate::model::{AssetKind, Expr, Place, Tree, Type, either_tree};
use crate::runtime::Value;
use crate::runtime::decision::{Found, Reading};

/// A longer list would push the other causes out of sight.
const MOST_PARTS: usize = 24;

impl Teller<'_> {
    pub(super) fn parts(&self, expr: &Expr, reading: &Reading) -> Vec<Part> {
        let mut parts = Vec::new();
        self.add_parts(expr, reading, 0, &mut parts);
        parts
    }

    pub(super) fn add_parts(
        &self,
        expr: &Expr,
        reading: &Reading,
        depth: usize,
        parts: &mut Vec<Part>,
    ) {
        let (name, value) =
            (sentence::of_expr(expr, self.project), self.found(expr, &reading.found));
        let is_listed = parts.iter().any(|part| part.name == name && part.value == value);
        if is_constant(expr) || is_listed || parts.len() == MOST_PARTS {
            return;
        }
        parts.push(Part { depth, name, value });
        // "Lacks" needs no "has" line under it, and the unit has already been named.
        let (expr, reading) = match (expr, reading.parts.first()) {
            (Expr::Not(inner), Some(part))
                if matches!(**inner, Expr::HasTag(..) | Expr::Exists(_)) =>
            {
                (&**inner, part)
            }
            _ => (expr, reading),
        };
        let children = expr.children().into_iter().zip(&reading.parts);
        for (child, reading) in children.filter(|(child, it)| {
            **child != Expr::Unit && (it.found != Found::Unread || is_list(expr))
        }) {
            self.add_parts(child, reading, depth + 1, parts);
        }
    }

    /// Adds, under each tree variable that holds nobody, the search that should have filled it.
    /// The cause then links to that search.
    pub(super) fn trace_nobodies(&self, cause: &mut Cause, id: &str, tree: &Tree) {
        let nobody = self.sandbox.describe_value(&Value::Actor(None));
        let evaluators = either_tree!(tree, tree => &tree.evaluators);
        for part in std::mem::take(&mut cause.parts) {
            let source = evaluators.get(&part.name).or(tree.variables().get(&part.name));
            let search =
                source.filter(|it| part.value == nobody && !is_constant(it)).map(|it| Part {
                    depth: part.depth + 1,
                    name: "searched for".to_owned(),
                    value: sentence::of_expr(it, self.project),
                });
            if search.is_some() {
                let list =
                    if evaluators.contains_key(&part.name) { "evaluators" } else { "variables" };
                let file = Place::from(AssetKind::Tree.with_id(id));
                cause.links = vec![Link::Field(file.field(list).key(&part.name))];
            }
            cause.parts.extend([part].into_iter().chain(search));
        }
    }

    pub(super) fn found(&self, expr: &Expr, found: &Found) -> String {
        match found {
            Found::Unread => "not evaluated".to_owned(),
            Found::Nothing => "no value".to_owned(),
            Found::Value(Value::Number(chance)) if expr.result_type() == Type::Bool => {
                format!("{:.0}% likely", chance * 100.0)
            }
            Found::Value(Value::Actors(actors)) if actors.is_empty() => "nobody".to_owned(),
            Found::Value(Value::Actors(actors)) if actors.len() > 4 => {
                format!("{} actors", actors.len())
            }
            Found::Value(value) => self.sandbox.describe_value(value),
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
