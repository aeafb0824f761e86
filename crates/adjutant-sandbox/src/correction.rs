//! Turns an expectation that has failed into one of the same kind that holds.

use adjutant_core::model::{
    ActorName, CommandId, Comparison, Expectation, Expr, Location, ObstacleKind, Real, TaskTypeId,
};
use adjutant_project::{Error, Progress};

use super::Setup;

/// Above this value, a tenth is lost in rounding.
pub(super) const MAX_EXPECTED_NUMBER: f64 = 1e12;

/// What a run has shown in place of what was expected.
#[derive(Clone, Debug)]
pub enum Observation {
    Orders(CommandId, Vec<CommandId>),
    /// The number on the left of a comparison.
    Number(f64),
    /// Where an actor is whose distance from a fixed place was compared.
    Position {
        at: Location,
        tolerance: f64,
    },
    FalseCondition,
    Claim(TaskTypeId, ActorName),
    Obstacle(ObstacleKind),
    Count(u32),
    Nothing,
}

pub struct CorrectedExpectations {
    pub expect: Vec<(Real, Expectation)>,
    /// How many of them stand for one that failed. Others that failed are gone.
    pub replaced: usize,
}

impl Setup {
    /// Plays the scenario, and returns its expectations with those that fail put right.
    pub fn correct_expectations(
        &self,
        progress: &Progress,
    ) -> Result<CorrectedExpectations, Error> {
        let (scenario, verdicts) = (self.scenario(), self.run_to_end(progress)?);
        let mut expect = Vec::from_iter(scenario.expect.iter().cloned().map(Some));
        let mut replaced = 0;
        for verdict in &verdicts {
            let Some((position, failure)) = verdict.position().zip(verdict.failure.as_ref()) else {
                continue;
            };
            let (seconds, expected) = scenario.expect[position].clone();
            expect[position] = correct(expected, failure.found.clone()).map(|it| (seconds, it));
            replaced += usize::from(expect[position].is_some());
        }
        Ok(CorrectedExpectations { expect: expect.into_iter().flatten().collect(), replaced })
    }
}

fn correct(expected: Expectation, found: Observation) -> Option<Expectation> {
    use Expectation::*;
    Some(match (expected, found) {
        (Orders { unit, .. }, Observation::Orders(current, queue)) => {
            Orders { unit, current, queue }
        }
        (Holds(condition), found) => Holds(correct_condition(condition, found)?),
        (Working { unit, .. }, Observation::Claim(task, object)) => Working { unit, task, object },
        (Cannot { unit, task, object, .. }, Observation::Obstacle(because)) => {
            Cannot { unit, task, object, because }
        }
        (Posted { task, .. }, Observation::Count(count)) => Posted { task, count },
        (Completed { task, .. }, Observation::Count(count)) => {
            Completed { task, at_least: count, at_most: Some(count) }
        }
        _ => return None,
    })
}

fn correct_condition(condition: Expr, found: Observation) -> Option<Expr> {
    match (condition, found) {
        (Expr::Compare(mut left, how, limit), Observation::Position { at, tolerance }) => {
            let Expr::Distance(_, spot) = &mut *left else { return None };
            **spot = location_within(at, tolerance);
            Some(Expr::Compare(left, how, limit))
        }
        (Expr::Compare(left, ..), Observation::Number(value)) => Some(is_about(*left, value)),
        (Expr::All(bounds), found @ Observation::Number(_)) => {
            correct_condition(bounds.into_iter().next()?, found)
        }
        (Expr::Not(inner), Observation::FalseCondition) => Some(*inner),
        (condition, Observation::FalseCondition) => Some(Expr::Not(Box::new(condition))),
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
