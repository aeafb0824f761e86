//! Replaying a run against the edited project, and what came of it.

use super::{Dialog, Done, Job, Next};
use crate::editor::debugger::time_of;
use crate::editor::finding::{Bearing, Cause, Finding};
use crate::editor::preview::Preview;
use crate::editor::workspace::Workspace;
use crate::model::counted;
use crate::sandbox::{Divergence, Replay, Setup, Take};

const MOST_LISTED: usize = 20;

pub fn start_replay(workspace: &mut Workspace) -> Next {
    start(workspace.preview.take(), &mut workspace.preview, Done::Replayed)
}

/// A history is too large to keep a second one, so the dropped run is played again.
pub fn bring_back(workspace: &mut Workspace) -> Next {
    let preview = &mut workspace.preview;
    preview.dropped.clone().map_or(Next::Close, |take| start(take, preview, Done::BroughtBack))
}

fn start(take: Take, preview: &mut Preview, done: fn(Box<(Replay, Setup)>) -> Done) -> Next {
    preview.is_playing = false;
    let (edited, budget) = (preview.setup(), preview.history.budget_bytes());
    Job::reading(
        "Replaying",
        |why| Dialog::failure("Cannot replay", why),
        move |progress| Ok(done(Box::new((take.replay(&edited, budget, progress)?, edited)))),
    )
}

pub fn adopt_dropped(workspace: &mut Workspace, replay: Replay, setup: Setup) {
    // It comes back under the project as it is now, which may make it another run.
    let is_altered = replay.divergence.is_some() || replay.history.skipped().next().is_some();
    workspace.finding = is_altered.then(|| finding_of(&replay));
    workspace.notify("The dropped run is back, and the one that it replaces can be brought back");
    workspace.focus.is_editing_scene = false;
    workspace.preview.switch_to(replay, setup);
}

pub fn adopt_replay(workspace: &mut Workspace, replay: Replay, setup: Setup) {
    workspace.finding = Some(finding_of(&replay));
    workspace.focus.is_editing_scene = false;
    workspace.preview.adopt(replay, setup);
}

fn finding_of(replay: &Replay) -> Finding {
    let (sandbox, history) = (&replay.sandbox, &replay.history);
    let skipped = history.skipped().take(MOST_LISTED).map(|(played, why)| {
        Cause::new(
            Bearing::Against,
            format!(
                "“{}”, at {}, was passed over: {why}.",
                played.words,
                time_of(sandbox, played.tick)
            ),
        )
    });
    let length = format!(
        "{} over {}",
        counted(history.inputs().count(), "input"),
        sandbox.describe_time(history.end())
    );
    match &replay.divergence {
        None => Finding {
            title: "The edit changes nothing in this run".to_owned(),
            context: format!(
                "Replayed {length}. Events, positions, attributes and tags are the same on every tick."
            ),
            causes: skipped.collect(),
        },
        Some(Divergence { moment, differences }) => {
            let listed = differences.iter().take(MOST_LISTED).map(|it| {
                Cause::new(Bearing::Neutral, format!("{}: {}", it.actor, it.what))
                    .with("Before", &it.before)
                    .with("After", &it.after)
            });
            let rest = differences.len().saturating_sub(MOST_LISTED);
            let rest =
                (rest > 0).then(|| Cause::new(Bearing::Neutral, format!("And {rest} more.")));
            Finding {
                title: format!("The runs first differ at {}", time_of(sandbox, *moment)),
                context: format!(
                    "Replayed {length}. The timeline now holds the new run, with a dashed line there."
                ),
                causes: skipped.chain(listed).chain(rest).collect(),
            }
        }
    }
}
