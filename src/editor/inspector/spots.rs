//! Chooses the fields to mark on a page: those with problems, and the one that a link led to.

use egui::Ui;

use crate::editor::widgets::{Phase, Purpose, Spot};
use crate::editor::workspace::Workspace;
use crate::model::{Place, Problem, Step, capitalized};

/// More marks would only slow the page.
const MARKED: usize = 100;

/// Returns the problems on a page. Those of a node's children belong to their own pages.
pub fn problems_on<'a>(
    workspace: &'a Workspace,
    page: &'a Place,
) -> impl Iterator<Item = &'a Problem> {
    workspace.document.problems_in(&page.source).filter(|it| steps_on(page, &it.place).is_some())
}

fn steps_on<'a>(page: &Place, place: &'a Place) -> Option<&'a [Step]> {
    let steps =
        place.steps.strip_prefix(&page.steps[..]).filter(|_| place.source == page.source)?;
    (!matches!(steps, [Step::Field("children"), Step::Index(_), ..])).then_some(steps)
}

/// Returns the marks and advances the highlight, so call it once a frame. A click clears that.
pub fn spots_on(ui: &Ui, workspace: &mut Workspace, page: &Place) -> Vec<Spot> {
    let is_pressed = ui.input(|input| input.pointer.any_pressed());
    workspace.focus.lit.take_if(|(_, phase)| *phase == Phase::Stay && is_pressed);
    let spot = |place: &Place, purpose: Purpose| {
        Some(Spot { steps: steps_on(page, place)?.to_vec(), purpose })
    };
    let marks = problems_on(workspace, page).take(MARKED).filter_map(|problem| {
        let is_error = problem.is_error();
        let words = capitalized(&problem.message);
        spot(&problem.place, Purpose::Problem { is_error, words })
    });
    let light =
        workspace.focus.lit.as_ref().and_then(|(at, phase)| spot(at, Purpose::Light(*phase)));
    let spots = marks.chain(light).collect();
    if let Some((_, phase)) = workspace.focus.lit.as_mut().filter(|(_, it)| *it != Phase::Stay) {
        *phase = if *phase == Phase::Unfold { Phase::Scroll } else { Phase::Stay };
        ui.ctx().request_repaint();
    }
    spots
}
