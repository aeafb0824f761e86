//! The action `turn`, which has the host face a little further in each tick.

use super::RunContext;
use super::action::ActionRun;
use crate::model::Type;
use crate::runtime::eval::Frame;
use crate::runtime::{ExitReason, HostAction, Status, Target, Ticks, Value};

/// Summed turns can fall just short of an angle through rounding, which must not cost a tick.
const DEGREES_EPSILON: f64 = 1e-3;

pub fn start(cx: &mut RunContext<'_>, toward: Target, degrees_per_second: f64) -> ActionRun {
    match advance(cx, toward, 0.0) {
        Status::Running if degrees_per_second <= 0.0 => ActionRun::Done(false),
        Status::Running => {
            cx.preempt();
            ActionRun::Turning { toward, degrees: degrees_per_second * cx.pack.seconds(Ticks(1)) }
        }
        status => ActionRun::Done(status == Status::Succeeded),
    }
}

/// Turns the unit by at most `degrees`.
pub fn advance(cx: &mut RunContext<'_>, toward: Target, degrees: f64) -> Status {
    let mut frame = Frame::default();
    let Some(Value::Direction(goal)) = cx.eval(&frame).convert(toward.into(), Type::Direction)
    else {
        return Status::Failed;
    };
    let Some(goal) = goal.flat().normalized() else { return Status::Succeeded };
    let facing = cx.host.facing(cx.unit).and_then(|it| it.flat().normalized()).unwrap_or(goal);
    let left = facing.degrees_to(goal);
    let (direction, status) = match left.abs() - degrees {
        ..=DEGREES_EPSILON => (goal, Status::Succeeded),
        _ if degrees == 0.0 => return Status::Running,
        _ => (facing.turned(degrees.copysign(left)), Status::Running),
    };
    let mut face = ActionRun::start_on_host(cx, HostAction::Face { direction }, &[], &mut frame);
    let has_failed = face.status() == Status::Failed;
    face.halt(cx, ExitReason::Interrupted);
    if has_failed { Status::Failed } else { status }
}
