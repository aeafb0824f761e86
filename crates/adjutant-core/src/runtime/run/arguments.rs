//! Evaluating the typed arguments of built-in actions.

use crate::model::Location;
use crate::model::catalog::{self, types};
use crate::runtime::eval::Eval;
use crate::runtime::index::EntryIndex;
use crate::runtime::program::Code;
use crate::runtime::*;

pub type Arg<'a, T> = catalog::Arg<'a, Code, T>;

/// One or more arguments that can be evaluated.
pub trait Evaluate: Copy {
    type Output;

    /// Returns `None` if an argument has no value, which fails the action.
    fn evaluate(self, eval: &mut Eval<'_>) -> Option<Self::Output>;
}

macro_rules! evaluate_as {
    (|$eval:ident, $code:ident| $($marker:ident => $output:ty = $value:expr;)+) => {$(
        impl Evaluate for Arg<'_, types::$marker> {
            type Output = $output;

            #[allow(unused_variables, reason = "a name needs no evaluator")]
            fn evaluate(self, $eval: &mut Eval<'_>) -> Option<$output> {
                let $code = self.0;
                $value
            }
        }
    )+};
}

evaluate_as! { |eval, code|
    Bool => bool = Some(eval.holds(code));
    Number => f64 = eval.number(code);
    Text => Text = eval.value(code)?.as_text().cloned();
    Route => Text = eval.value(code)?.as_text().cloned();
    Tag => TagIndex = eval.tag(code);
    Location => Location = eval.location(code);
    Direction => Location = eval.direction(code);
    Target => Target = eval.target(code);
    Actor => ActorId = eval.actor(code);
    Command => CommandIndex = eval.command(code);
    Attribute => AttributeIndex = eval.attribute_name(code);
    Kind => KindIndex = if let Value::Kind(kind) = eval.value(code)? { Some(kind) } else { None };
    TaskType => TaskTypeIndex = if let Value::TaskType(it) = eval.value(code)? { Some(it) } else { None };
    Variable => usize = if let Code::Var(slot) = *code { Some(slot) } else { None };
    Entry => EntryIndex = if let Code::EntryName(entry) = *code { Some(entry) } else { None };
}

/// An optional argument that is left out does not fail the action.
impl<A: Evaluate> Evaluate for Option<A> {
    type Output = Option<A::Output>;

    fn evaluate(self, eval: &mut Eval<'_>) -> Option<Self::Output> {
        self.map_or(Some(None), |argument| argument.evaluate(eval).map(Some))
    }
}

impl<A: Evaluate, B: Evaluate> Evaluate for (A, B) {
    type Output = (A::Output, B::Output);

    fn evaluate(self, eval: &mut Eval<'_>) -> Option<Self::Output> {
        Some((self.0.evaluate(eval)?, self.1.evaluate(eval)?))
    }
}

impl Eval<'_> {
    pub(super) fn get<A: Evaluate>(&mut self, arguments: A) -> Option<A::Output> {
        arguments.evaluate(self)
    }

    /// Evaluates a distance or a speed, for which a negative value counts as zero.
    pub(super) fn magnitude(&mut self, argument: Arg<'_, types::Number>) -> Option<f64> {
        Some(self.get(argument)?.max(0.0))
    }
}
