//! Chooses the fields to mark on a page: those with problems, and the one that a link led to.

use adjutant_core::model::{Place, Problem, Step, capitalized};
use egui::Ui;

use crate::editor::widgets::{FieldMark, HighlightPhase, MarkKind};
use crate::editor::workspace::Workspace;

/// More marks would only slow the page.
const MAX_MARKS: usize = 100;

/// Returns the problems on a page. Those of a node's children belong to their own pages.
pub fn page_problems<'a>(
    workspace: &'a Workspace,
    page: &'a Place,
) -> impl Iterator<Item = &'a Problem> {
    workspace
        .document
        .problems_in(&page.source)
        .filter(|it| relative_steps(page, &it.place).is_some())
}

fn relative_steps<'a>(page: &Place, place: &'a Place) -> Option<&'a [Step]> {
    let steps =
        place.steps.strip_prefix(&page.steps[..]).filter(|_| place.source == page.source)?;
    (!matches!(steps, [Step::Field("children"), Step::Index(_), ..])).then_some(steps)
}

/// Returns the marks and advances the highlight, so call it once a frame. A click clears that.
pub fn page_marks(ui: &Ui, workspace: &mut Workspace, page: &Place) -> Vec<FieldMark> {
    let is_pressed = ui.input(|input| input.pointer.any_pressed());
    workspace.focus.highlight.take_if(|(_, phase)| *phase == HighlightPhase::Shown && is_pressed);
    let spot = |place: &Place, kind: MarkKind| {
        Some(FieldMark { steps: relative_steps(page, place)?.to_vec(), kind })
    };
    let marks = page_problems(workspace, page).take(MAX_MARKS).filter_map(|problem| {
        let is_error = problem.is_error();
        let words = capitalized(&problem.message);
        spot(&problem.place, MarkKind::Problem { is_error, message: words })
    });
    let light = workspace
        .focus
        .highlight
        .as_ref()
        .and_then(|(at, phase)| spot(at, MarkKind::Highlight(*phase)));
    let spots = marks.chain(light).collect();
    if let Some((_, phase)) =
        workspace.focus.highlight.as_mut().filter(|(_, it)| *it != HighlightPhase::Shown)
    {
        *phase = if *phase == HighlightPhase::Unfold {
            HighlightPhase::Scroll
        } else {
            HighlightPhase::Shown
        };
        ui.ctx().request_repaint();
    }
    spots
}
