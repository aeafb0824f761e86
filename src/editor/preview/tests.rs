//! The preview goes on while its world is stuck, and loses nothing that was asked meanwhile.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use adjutant_core::model::Real;
use adjutant_core::runtime::{ActorId, Tick};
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
        preview.step();
    };
    let (mut preview, gate) = gated();
    let held = gate.lock().unwrap();
    ask(&mut preview);
    for _ in 0..100 {
        preview.advance(0.1);
    }
    assert_eq!(preview.world.now(), Tick(20));
    assert!(preview.is_active());
    release(&mut preview, held);

    let (mut waiting, _) = gated();
    waiting.pacing = Pacing::Lockstep;
    ask(&mut waiting);
    assert_eq!(preview.history.inputs().map(|it| it.tick).collect::<Vec<_>>(), [Tick(21)]);
    assert_eq!(
        (preview.world.now(), preview.world.state_hash()),
        (Tick(22), waiting.world.state_hash())
    );
}

#[test]
fn a_drag_along_the_timeline_does_not_pile_up() {
    let (mut preview, gate) = gated();
    let held = gate.lock().unwrap();
    for moment in (3..15).rev() {
        preview.seek(Tick(moment));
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
    assert!(preview.is_playing && preview.message.is_none());
    let [kept] = &preview.discarded_runs[..] else { panic!("the old run is not kept once") };
    assert_eq!((&kept.scene, kept.recording.inputs.len()), (&old_scene, 1));
}
