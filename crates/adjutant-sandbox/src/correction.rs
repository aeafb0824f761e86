//! Turns an expectation that has failed into one of the same kind that holds.

use adjutant_core::model::{Comparison, Expectation, Expr, Footprint, Location, Real};
use adjutant_core::runtime::program::Code;
use adjutant_core::runtime::{ActorId, Host, Value};
use adjutant_project::{Error, Progress, ResolvedExpectation};

use super::expect::obstacle_kind;
use super::{Sandbox, Setup};

/// Above this value, a tenth is lost in rounding.
pub(super) const MAX_EXPECTED_NUMBER: f64 = 1e12;

pub struct CorrectedExpectations {
    pub expect: Vec<(Real, Expectation)>,
    /// How many that failed have been put right.
    pub corrected: usize,
    /// How many that failed had no counterpart, or the same as another.
    pub dropped: usize,
}

impl Setup {
    /// Plays the scenario, and returns its expectations with those that fail put right.
    pub fn correct_expectations(
        &self,
        progress: &Progress,
    ) -> Result<CorrectedExpectations, Error> {
        let (written, mut sandbox) = (self.scenario().expect, self.start());
        let mut expect = Vec::from_iter(written.iter().cloned().map(Some));
        let (mut checked, mut corrected) = (0, 0);
        while !sandbox.is_over() {
            progress.step()?;
            sandbox.step_and_inspect(|sandbox| {
                let due = sandbox.verdicts.iter().zip(&sandbox.scenario.expectations).skip(checked);
                for (verdict, (_, resolved, _)) in due.filter(|it| it.0.failure.is_some()) {
                    let Some(position) = verdict.position() else { continue };
                    let (seconds, expected) = written[position].clone();
                    let new = sandbox.correct(expected, resolved).map(|it| (seconds, it));
                    expect[position] = if expect.contains(&new) { None } else { new };
                    corrected += usize::from(expect[position].is_some());
                }
                checked = sandbox.verdicts.len();
            });
            sandbox.take_records();
        }
        let expect = Vec::from_iter(expect.into_iter().flatten());
        Ok(CorrectedExpectations { corrected, dropped: written.len() - expect.len(), expect })
    }
}

impl Sandbox {
    fn correct(&self, written: Expectation, resolved: &ResolvedExpectation) -> Option<Expectation> {
        use {Expectation as Written, ResolvedExpectation as Resolved};
        Some(match (written, resolved) {
            (_, &Resolved::Orders { unit, .. }) => {
                self.expect_orders(unit).or_else(|| self.absence_of(unit).map(Written::Holds))?
            }
            (Written::Holds(condition), Resolved::Holds(code)) => {
                Written::Holds(self.correct_condition(condition, code)?)
            }
            (Written::Working { unit, .. }, &Resolved::Working { unit: worker, .. }) => {
                let task = self.world.board.claim_of(worker)?;
                self.world.host.is_from_scenario(task.object).then_some(())?;
                let object = self.actor_name(task.object);
                Written::Working {
                    unit,
                    task: self.pack().task_type_id(task.task_type).into(),
                    object,
                }
            }
            (
                Written::Cannot { unit, task, object, .. },
                &Resolved::Cannot { unit: worker, task_type, object: site, .. },
            ) => {
                let because = obstacle_kind(&self.obstacle_to(worker, task_type, site)?.err()?)?;
                Written::Cannot { unit, task, object, because }
            }
            (Written::Posted { task, .. }, &Resolved::Posted { task_type, .. }) => {
                Written::Posted { task, count: self.posted_count(task_type) }
            }
            (Written::Completed { task, .. }, Resolved::Completed { task_type, .. }) => {
                let count = self.completed_tasks.get(task_type).copied().unwrap_or(0);
                Written::Completed { task, at_least: count, at_most: Some(count) }
            }
            _ => return None,
        })
    }

    /// `code` is `condition`, compiled.
    fn correct_condition(&self, condition: Expr, code: &Code) -> Option<Expr> {
        if self.evaluate(code) == Some(Value::Bool(true)) {
            return Some(condition);
        }
        match (condition, code) {
            (Expr::All(parts), Code::All(codes)) if parts.len() == codes.len() => {
                if is_range(&parts) {
                    let (failed, code) = parts
                        .into_iter()
                        .zip(codes)
                        .find(|(_, code)| self.evaluate(code) != Some(Value::Bool(true)))?;
                    return self.correct_condition(failed, code);
                }
                let parts = parts.into_iter().zip(codes);
                let parts =
                    Vec::from_iter(parts.filter_map(|(it, code)| self.correct_condition(it, code)));
                (!parts.is_empty()).then_some(Expr::All(parts))
            }
            (Expr::Compare(mut left, how, right), Code::Compare(read, _, limit))
                if matches!(*right, Expr::Number(_)) =>
            {
                let Some(value) = self.evaluate(read).and_then(|it| it.as_number()) else {
                    return self.absence_of(subject_of(read)?);
                };
                let tolerance = self.evaluate(limit)?.as_number()?;
                if matches!(how, Comparison::AtMost | Comparison::Below)
                    && let Some((spot, at)) =
                        fixed_end(&mut left).zip(subject_of(read).and_then(|it| self.point_of(it)))
                    && tolerance > 0.0
                {
                    *spot = location_within(at, tolerance);
                    return Some(Expr::Compare(left, how, right));
                }
                (value.abs() < MAX_EXPECTED_NUMBER).then(|| is_about(*left, value))
            }
            (Expr::Not(inner), _) => Some(*inner),
            (condition, _) => Some(Expr::Not(Box::new(condition))),
        }
    }

    fn evaluate(&self, code: &Code) -> Option<Value> {
        self.world.runtime.evaluate(&self.world.host, code)
    }

    /// Returns where an actor stands, unless it covers several tiles.
    fn point_of(&self, actor: ActorId) -> Option<Location> {
        let footprint = self.pack().footprint(self.world.runtime.kind_of(actor));
        self.world.host.position(actor).filter(|_| footprint == Footprint::ONE_TILE)
    }

    /// Returns the condition that an actor is gone, if it is.
    pub(super) fn absence_of(&self, actor: ActorId) -> Option<Expr> {
        let exists = || Expr::Exists(Box::new(Expr::Actor(self.actor_name(actor))));
        let is_gone =
            self.world.host.is_from_scenario(actor) && !self.world.runtime.contains(actor);
        is_gone.then(|| Expr::Not(Box::new(exists())))
    }
}

/// Returns whether two comparisons bound one value.
fn is_range(parts: &[Expr]) -> bool {
    matches!(parts, [Expr::Compare(first, ..), Expr::Compare(second, ..)] if first == second)
}

/// Returns the named actor that a number is read from.
fn subject_of(code: &Code) -> Option<ActorId> {
    match code {
        Code::Const(Value::Actor(actor)) => *actor,
        Code::Attribute(actor, _) => subject_of(actor),
        Code::Operator(_, operands) => operands.iter().find_map(subject_of),
        _ => None,
    }
}

/// Returns the place in a distance between a named actor and a place.
fn fixed_end(distance: &mut Expr) -> Option<&mut Expr> {
    let Expr::Distance(from, to) = distance else { return None };
    match (&mut **from, &mut **to) {
        (Expr::Actor(_), spot @ Expr::Location(..))
        | (spot @ Expr::Location(..), Expr::Actor(_)) => Some(spot),
        _ => None,
    }
}

/// Returns the condition that `read` is `value`, to a tenth.
pub(super) fn is_about(read: Expr, value: f64) -> Expr {
    let is = |comparison: Comparison, number: f64| {
        Expr::Compare(Box::new(read.clone()), comparison, Box::new(Expr::number(number)))
    };
    let tenths = (value * 10.0).round();
    if tenths / 10.0 == value {
        return is(Comparison::Equal, value);
    }
    let (low, high) = ((tenths - 1.0) / 10.0, (tenths + 1.0) / 10.0);
    Expr::All(vec![is(Comparison::Above, low), is(Comparison::Below, high)])
}

/// Returns a place that is nearer than `tolerance` to `at`, in tenths of a tile if that is enough.
pub(super) fn location_within(at: Location, tolerance: f64) -> Expr {
    let round = |it: f64| Real::new(if tolerance < 0.1 { it } else { (it * 10.0).round() / 10.0 });
    Expr::Location(round(at.x), round(at.y), round(at.z))
}
