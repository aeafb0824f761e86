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
    let problems = workspace.document.problems_in(&page.source);
    problems.filter(|it| relative_steps(page, &it.place).is_some())
}

fn relative_steps<'a>(page: &Place, place: &'a Place) -> Option<&'a [Step]> {
    let steps = place.steps.strip_prefix(&*page.steps).filter(|_| place.source == page.source)?;
    (!matches!(steps, [Step::Field("children"), Step::Index(_), ..])).then_some(steps)
}

/// Returns the marks and advances the highlight, so call it once a frame. A click clears that.
pub fn page_marks(ui: &Ui, workspace: &mut Workspace, page: &Place) -> Vec<FieldMark> {
    use HighlightPhase::*;
    let is_pressed = ui.input(|input| input.pointer.any_pressed());
    workspace.focus.highlight.take_if(|(_, phase)| *phase == Shown && is_pressed);
    let mark = |place: &Place, kind: MarkKind| {
        Some(FieldMark { steps: relative_steps(page, place)?.to_vec(), kind })
    };
    let problems = page_problems(workspace, page).take(MAX_MARKS).filter_map(|problem| {
        let message = capitalized(&problem.message);
        mark(&problem.place, MarkKind::Problem { is_error: problem.is_error(), message })
    });
    let mut marks: Vec<FieldMark> = problems.collect();
    if let Some((place, phase)) = &mut workspace.focus.highlight {
        marks.extend(mark(place, MarkKind::Highlight(*phase)));
        if *phase != Shown {
            *phase = if *phase == Unfold { Scroll } else { Shown };
            ui.ctx().request_repaint();
        }
    }
    marks
}
