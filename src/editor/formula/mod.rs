//! Expressions as typed text, such as `unit.health / 100 < 0.3 and not target has Status.Stunned`.
//!
//! A formula is only a view: files hold the expression, and printing one and parsing it again gives
//! the same expression.

mod calls;
mod completion;
mod lexer;
mod parser;
mod printer;
#[cfg(test)]
mod tests;

pub use completion::{Completion, complete, usage};
pub use parser::parse;
pub use printer::print;

use std::ops::Range;

use adjutant_core::model::{Expr, Form, Operator, Type};
use adjutant_project::Project;

/// The words that join values. A name that is one of them has to be quoted.
const KEYWORDS: [&str; 7] = ["and", "or", "not", "has", "lacks", "is", "sees"];

/// What a formula can name.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub project: &'a Project,
    pub variables: &'a [(String, Type)],
    /// The actors of the scenario, if the formula is in one.
    pub actors: &'a [String],
}

#[derive(Clone, Debug, PartialEq)]
pub struct FormulaError {
    /// The bytes of the text that are wrong.
    pub span: Range<usize>,
    pub message: String,
}

impl FormulaError {
    fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }
}

impl Names<'_> {
    fn variable(self, name: &str) -> Option<Type> {
        self.variables.iter().find(|(held, _)| held == name).map(|&(_, ty)| ty)
    }

    fn is_condition(self, id: &str) -> bool {
        self.project.actions.get(id).is_some_and(|action| action.form == Form::Condition)
    }

    fn type_of(self, expr: &Expr) -> Type {
        let declared = match expr {
            Expr::Var(name) => self.variable(name),
            Expr::Blackboard(_, name) => {
                self.project.settings.blackboard.get(name).map(Expr::result_type)
            }
            _ => None,
        };
        declared.unwrap_or_else(|| expr.result_type())
    }
}

/// Returns the name by which an operator is typed, such as `clear_line`.
fn name_of(operator: Operator) -> String {
    let mut name = String::new();
    for letter in format!("{operator:?}").chars() {
        name.extend((letter.is_uppercase() && !name.is_empty()).then_some('_'));
        name.push(letter.to_ascii_lowercase());
    }
    name
}

/// Built-in names ignore case and underscores, so they can also be typed as files spell them.
fn folded(name: &str) -> String {
    name.to_lowercase().replace('_', "")
}

fn operator_named(name: &str) -> Option<Operator> {
    let wanted = folded(name);
    Operator::ALL.iter().copied().find(|it| format!("{it:?}").eq_ignore_ascii_case(&wanted))
}
