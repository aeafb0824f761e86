//! Replays the current run or a discarded one against the edited project, and reports differences.

use adjutant_core::model::pluralize;
use adjutant_sandbox::history::DEFAULT_BUDGET_BYTES;
use adjutant_sandbox::{Divergence, RecordedRun, Replay};
use egui::Ui;

use super::dialogs::{buttons_ui, default_button, title_ui};
use super::{Dialog, Job, JobOutput, Next};
use crate::editor::debugger::describe_moment;
use crate::editor::explanation::{Cause, Explanation, Polarity};
use crate::editor::preview::{DiscardedRun, Preview, STILL_WORKING};
use crate::editor::widgets::{ListRow, RowIcon, RowSuffix, glyphs};
use crate::editor::workspace::Workspace;

const MAX_LISTED: usize = 20;

/// Lists the discarded runs, and plays again the one that is clicked.
pub fn discarded_runs_ui(ui: &mut Ui, workspace: &mut Workspace) -> Next {
    let (preview, mut chosen) = (&mut workspace.preview, None);
    title_ui(ui, "Bring back a run");
    ui.weak("Latest first. It is replayed with the project as it is now, and the current run is added to this list.");
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (place, run) in preview.discarded_runs.iter().enumerate() {
            let scene = run.scene.title(preview.project());
            let inputs = &run.recording.inputs;
            let title =
                inputs.last().map_or(scene.clone(), |it| format!("{scene} · {}", it.description));
            let length = preview.world.describe_time(run.recording.end);
            let extent = format!("{length}, {}", pluralize(inputs.len(), "input"));
            let mut row = ListRow::new(RowIcon::Glyph(glyphs::FILM_SLATE), &title);
            row.suffix = RowSuffix::Text(&extent);
            let name = format!("Run {}: {title}, {extent}", place + 1);
            if ui.push_id(place, |ui| row.show(ui, &name)).inner.clicked() {
                chosen = Some(run.clone());
            }
        }
    });
    if buttons_ui(ui, |ui| default_button(ui, "Close", None)) {
        return Next::Close;
    }
    chosen.map_or(Next::Stay, |run| start_replay(preview, Some(run)))
}

/// Replays a discarded run, or else the current one.
pub fn start_replay(preview: &mut Preview, discarded: Option<DiscardedRun>) -> Next {
    if preview.is_behind() {
        preview.message = Some(format!("{STILL_WORKING}. Try again in a moment"));
        return Next::Stay;
    }
    let (recording, setup) = match &discarded {
        Some(run) => (RecordedRun::clone(&run.recording), preview.setup_of(run)),
        None => (preview.recording(), preview.setup()),
    };
    preview.is_playing = false;
    let on_failure = |why: &str| Dialog::failure("Cannot replay", why);
    Job::start_read("Replaying", on_failure, move |progress| {
        let replay = recording.replay(&setup, DEFAULT_BUDGET_BYTES, progress)?;
        Ok(JobOutput::new(move |workspace| {
            report(workspace, &replay, discarded.is_some());
            workspace.focus.is_editing_scene = false;
            workspace.preview.adopt_replay(replay, setup, discarded);
            Next::Close
        }))
    })
}

fn report(workspace: &mut Workspace, replay: &Replay, was_discarded: bool) {
    // A discarded run is replayed with the current project, so it may turn out differently.
    let is_altered =
        replay.divergence.is_some() || replay.history.skipped_inputs().next().is_some();
    workspace.explanation = (is_altered || !was_discarded).then(|| explain_replay(replay));
    if was_discarded {
        workspace.notify(match is_altered {
            true => "The run is back, but your edits since it began have changed it",
            false => "The run is back",
        });
    }
}

fn explain_replay(replay: &Replay) -> Explanation {
    let (world, history) = (replay.sandbox.view(), replay.history.view());
    let skipped = replay.history.skipped_inputs().take(MAX_LISTED).map(|(recorded, why)| {
        let time = describe_moment(world, recorded.tick);
        let text = format!("“{}”, at {time}, was skipped: {why}.", recorded.description);
        Cause::new(Polarity::Against, text)
    });
    let inputs = pluralize(history.inputs().count(), "input");
    let length = format!("{inputs} over {}", world.describe_time(history.end()));
    match &replay.divergence {
        None => Explanation {
            title: "The edit changes nothing in this run".to_owned(),
            context: format!(
                "Replayed {length}. Events, positions, attributes and tags are the same on every tick."
            ),
            causes: skipped.collect(),
        },
        Some(Divergence { moment, differences }) => {
            let listed = differences.iter().take(MAX_LISTED).map(|it| {
                Cause::new(Polarity::Neutral, format!("{}: {}", it.actor, it.what))
                    .with_detail("Before", &it.before)
                    .with_detail("After", &it.after)
            });
            let rest = differences.len().saturating_sub(MAX_LISTED);
            let rest =
                (rest > 0).then(|| Cause::new(Polarity::Neutral, format!("And {rest} more.")));
            Explanation {
                title: format!("The runs first differ at {}", describe_moment(world, *moment)),
                context: format!(
                    "Replayed {length}. “Before” is the project as it was when this run began. The timeline now holds the new run, with a dashed line there."
                ),
                causes: skipped.chain(listed).chain(rest).collect(),
            }
        }
    }
}
