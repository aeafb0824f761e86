//! The game's own actions and abilities, and the stand-ins that play them where it has none.

use super::RunContext;
use super::action::{ActionRun, write_output};
use super::timer::Deadline;
use crate::runtime::decision::{DecisionResult, Site};
use crate::runtime::eval::Frame;
use crate::runtime::index::ActionIndex;
use crate::runtime::program::{Call, Outputs};
use crate::runtime::{Arguments, HostAction, TagIndex};

pub fn start_declared(
    cx: &mut RunContext<'_>,
    action: ActionIndex,
    call: &Call,
    frame: &mut Frame,
) -> Option<ActionRun> {
    let (id, def) = (cx.pack.actions.name(action), &cx.pack.actions[action]);
    let values = cx.eval(frame).arguments(action, &call.arguments)?;
    if cx.host.implements(id) {
        let arguments = Arguments { declared: &def.declared, values: &values };
        let action = HostAction::Declared { id, arguments };
        if call.is_lasting {
            cx.preempt();
        }
        let run = ActionRun::start_on_host(cx, action, &call.outputs, frame);
        cx.world.scratch.return_values(values);
        return Some(run);
    }
    let own = Frame { variables: values, ..Frame::new(frame.target, frame.issuer) };
    let seconds =
        def.seconds.as_ref().map_or(Some(0.0), |seconds| cx.eval(&own).number(seconds))?;
    let Deadline { tick: until, remainder } = cx.deadline(seconds);
    Some(ActionRun::StandIn { action, until, remainder, frame: Box::new(own) })
}

pub fn finish_stand_in(
    cx: &mut RunContext<'_>,
    action: ActionIndex,
    own: &mut Frame,
    outputs: &Outputs,
    caller: &mut Frame,
) -> bool {
    let def = &cx.pack.actions[action];
    let succeeded = ActionRun::run_all(cx, &def.effects, own) && cx.eval(own).holds(&def.result);
    for (name, code) in &def.outputs {
        if let Some(value) = cx.eval(own).value(code) {
            write_output(cx, outputs, caller, name, value);
        }
    }
    succeeded
}

/// The cost and the cooldown apply only now, so an interrupted cast costs nothing.
pub fn finish_cast(cx: &mut RunContext<'_>, ability: TagIndex, mut frame: Frame) -> bool {
    let (pack, unit) = (cx.pack, cx.unit);
    let readiness = cx.eval(&frame).ready_ability(unit, ability).map(drop);
    let kind = cx.ok_or_record(readiness).and_then(|()| cx.world.facts.kind_of(unit));
    let Some((kind, ability)) = kind.and_then(|it| Some((it, pack.kinds[it].ability(ability)?)))
    else {
        return false;
    };
    for &(attribute, cost) in &ability.cost {
        let Some(held) = cx.eval(&frame).live_attribute(unit, attribute) else { continue };
        // Another unit may have drained the attribute in this same tick.
        let left = (held - cost).max(held.min(0.0));
        if left.is_finite() {
            cx.world.write_attribute(pack, cx.host, (unit, attribute), [held, left], None);
        }
    }
    if let Some((tag, span)) = ability.cooldown {
        cx.world.add_tag(pack, unit, tag, Some(span));
    }
    ability.effects.iter().enumerate().all(|(position, effect)| {
        let succeeded = ActionRun::run_all(cx, std::slice::from_ref(effect), &mut frame);
        let probe = &mut cx.world.scratch.probe;
        if probe.is_recording() {
            let read = effect.arguments.iter().map(Option::as_ref).chain([Some(&effect.when)]);
            let traces = probe.take_traces(read);
            let site = Site::Effect { kind, ability: ability.tag, position };
            probe.record(cx.world.facts.now, site, DecisionResult::Finished(succeeded), traces);
        }
        succeeded
    })
}
