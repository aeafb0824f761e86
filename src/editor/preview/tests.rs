//! The preview goes on while its world is stuck, and loses nothing that was asked meanwhile.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use adjutant_core::model::{Location, Real, Way};
use adjutant_core::runtime::program::Code;
use adjutant_core::runtime::{ActorId, OrderId, Target, Tick};
use adjutant_project::Input;
use adjutant_sandbox::Topic;
use adjutant_sandbox::simulation::{
    Breakpoint, Notice, Request, Simulation, Snapshot, WorldSource,
};

use super::{Pacing, Preview, Scene};
use crate::editor::document::Document;
use crate::samples;

/// A simulation that does nothing while the test holds the gate, and that counts its seeks.
struct Gated(Simulation, Arc<Mutex<usize>>);

impl WorldSource for Gated {
    fn handle(&mut self, request: Request) {
        *self.1.lock().unwrap() += usize::from(matches!(request, Request::Seek(_)));
        self.0.handle(request);
    }

    fn report(&mut self) -> (Vec<Notice>, Snapshot) {
        self.0.report()
    }
}

/// Returns a preview that has played 20 ticks, and its gate.
fn gated() -> (Preview, Arc<Mutex<usize>>) {
    let document = Document::unsaved_copy(samples::load("starter"));
    let gate = Arc::default();
    let source = Gated(Simulation::empty(Arc::clone(&document.checked().pack)), Arc::clone(&gate));
    let mut preview = Preview::of_source(source, &document, Pacing::Lockstep);
    for _ in 1..20 {
        preview.step();
    }
    preview.pacing = Pacing::RealTime;
    (preview, gate)
}

fn release(preview: &mut Preview, gate: MutexGuard<'_, usize>) {
    drop(gate);
    preview.pacing = Pacing::Lockstep;
    preview.receive(Duration::ZERO);
}

fn wound(preview: &Preview) -> Input {
    let attribute = preview.world.pack().attribute("health").unwrap();
    Input::SetAttribute { actor: ActorId(0), attribute, to: Real::new(7.0) }
}

#[test]
fn frames_go_on_while_a_tick_is_stuck_and_what_was_asked_is_done_in_order() {
    let ask = |preview: &mut Preview| {
        preview.step();
        preview.input([wound(preview)]);
    };
    let (mut preview, gate) = gated();
    let held = gate.lock().unwrap();
    ask(&mut preview);
    // A held key repeats, but only one tick runs at a time.
    preview.step();
    for _ in 0..100 {
        preview.advance(0.1);
    }
    assert_eq!(preview.world.now(), Tick(20));
    assert!(preview.repaint_delay().is_some());
    release(&mut preview, held);

    let (mut waiting, _) = gated();
    waiting.pacing = Pacing::Lockstep;
    ask(&mut waiting);
    assert_eq!(preview.history.inputs().map(|it| it.tick).collect::<Vec<_>>(), [Tick(21)]);
    assert_eq!(
        (preview.world.now(), preview.world.state_hash()),
        (Tick(21), waiting.world.state_hash())
    );
}

#[test]
fn a_drag_along_the_timeline_does_not_pile_up() {
    let (mut preview, gate) = gated();
    let held = gate.lock().unwrap();
    for ticks in [-10, 0, -4, 0, 0, -3, 0] {
        preview.seek_by(ticks);
    }
    release(&mut preview, held);
    assert_eq!(preview.world.now(), Tick(3));
    // The first may have been taken up before the others came.
    assert!(*gate.lock().unwrap() <= 2);
}

#[test]
fn what_belongs_to_the_old_run_does_not_reach_the_new_one() {
    let (mut preview, gate) = gated();
    let old_scene = preview.scene.clone();
    let held = gate.lock().unwrap();
    preview.toggle_breakpoint(Breakpoint::Topic(Topic::Order));
    preview.input([Input::Cancel { unit: ActorId(0) }]);
    preview.toggle_breakpoint(Breakpoint::Topic(Topic::Order));
    preview.play(Scene::TryScene(None));
    // The old run is still shown, so this is aimed at one of its actors.
    preview.input([wound(&preview)]);
    release(&mut preview, held);

    assert_eq!(preview.history.inputs().count(), 0);
    assert!(
        preview.is_playing && preview.message.as_ref().is_some_and(|it| it.contains("not done"))
    );
    let [kept] = &preview.discarded_runs[..] else { panic!("the old run is not kept once") };
    assert_eq!((&kept.scene, kept.recording.inputs.len()), (&old_scene, 1));
}

#[test]
fn an_input_at_a_moment_that_a_seek_has_left_does_not_cut_the_run() {
    let (mut preview, gate) = gated();
    let held = gate.lock().unwrap();
    preview.seek(Tick(5));
    preview.input([wound(&preview)]);
    release(&mut preview, held);
    assert_eq!((preview.history.end(), preview.history.inputs().count()), (Tick(20), 0));
}

#[test]
fn ticks_are_asked_for_while_other_requests_wait() {
    let (mut preview, gate) = gated();
    let held = gate.lock().unwrap();
    preview.input([wound(&preview)]);
    preview.advance(0.05);
    release(&mut preview, held);
    assert_eq!(preview.world.now(), Tick(21));
}

#[test]
fn a_place_in_a_queue_means_the_order_that_was_shown_there() {
    let (mut preview, gate) = gated();
    preview.pacing = Pacing::Lockstep;
    let unit = preview.world.runtime().units().next().unwrap();
    let command = preview.world.pack().command("move").unwrap();
    preview.input([2.0, 3.0, 4.0, 5.0].map(|x| {
        let target = Code::Const(Target::Location(Location::new(x, 2.0)).into());
        Input::order(Way::Append, unit, Vec::new(), command, target, false)
    }));
    let queue = |preview: &Preview| -> Vec<OrderId> {
        preview.world.runtime().queue(unit).map(|queued| queued.id).collect()
    };
    let before = queue(&preview);
    preview.pacing = Pacing::RealTime;
    let held = gate.lock().unwrap();
    for place in [1, 1, 2] {
        preview.input([Input::RemoveQueued { unit, place }]);
    }
    release(&mut preview, held);
    assert!(before.len() >= 3);
    assert_eq!(queue(&preview), before[2..]);
}

#[test]
fn the_empty_world_before_the_first_tick_does_not_pass_for_the_scenario() {
    let document = Document::unsaved_copy(samples::load("starter"));
    let gate: Arc<Mutex<usize>> = Arc::default();
    let source = Gated(Simulation::empty(Arc::clone(&document.checked().pack)), Arc::clone(&gate));
    let held = gate.lock().unwrap();
    let mut preview = Preview::of_source(source, &document, Pacing::RealTime);
    assert!(preview.is_loading());
    release(&mut preview, held);
    assert!(!preview.is_loading());
}
