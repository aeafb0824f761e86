//! Opening a recording, attaching to a game, and making a scenario of either.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use adjutant_core::DriftEntries;
use adjutant_core::model::{AssetKind, Map, MapId, ScenarioId, Source, id_to_title, pluralize};
use adjutant_core::recording::frame;
use adjutant_core::recording::link::{RunningGame, running_games};
use adjutant_project::{Error, Project};
use adjutant_sandbox::HistoryView;
use adjutant_sandbox::game::{GameSource, MomentScenario, Recording, scenario_of};
use egui::{Align, Layout, RichText, Ui};

use super::dialogs::{buttons_ui, title_ui};
use super::{Dialog, Job, JobOutput, LeaveAction, Next, PathPurpose, files};
use crate::editor::document::Document;
use crate::editor::preview::Scene;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, glyphs};
use crate::editor::workspace::Workspace;

const REFRESH_INTERVAL: Duration = Duration::from_millis(500);

/// A game with the project that was made from its pack, while the open project is being closed.
#[derive(Clone)]
pub struct WaitingGame(Arc<Mutex<Option<(Document, GameSource)>>>);

impl WaitingGame {
    pub fn open(&self) -> Next {
        let waiting = self.0.lock().ok().and_then(|mut it| it.take());
        waiting.map_or(Next::Close, |it| Next::OpenGame(Box::new(it)))
    }
}

pub struct AttachDialog {
    /// The folder in which games list themselves.
    folder: Option<PathBuf>,
    games: Vec<RunningGame>,
    /// When to look again, in the window's seconds.
    next_refresh: f64,
}

impl AttachDialog {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, games: Vec::new(), next_refresh: 0.0 }
    }

    pub fn ui(&mut self, ui: &mut Ui, workspace: &Workspace) -> Next {
        let now = ui.input(|input| input.time);
        if now >= self.next_refresh {
            self.games = self.folder.as_deref().map(running_games).unwrap_or_default();
            self.next_refresh = now + REFRESH_INTERVAL.as_secs_f64();
        }
        ui.ctx().request_repaint_after(REFRESH_INTERVAL);
        title_ui(ui, "Attach to a game");
        if self.games.is_empty() {
            ui.label("No game is listening. One appears here as soon as it does.");
            ui.weak("A game on this computer listens after one call: with_link(\"My game\") on the Bevy plugin, Listen in C#, adj_listen in C, or Runtime::listen in Rust.");
        } else {
            ui.weak("You see its last minute and all that follows. Your orders and edits go to the game.");
        }
        let mut next = Next::Stay;
        egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            for game in &self.games {
                if row_ui(ui, game) {
                    next = attach(game.clone());
                }
            }
        });
        let next = discard_warning_ui(ui, workspace).map_or(next, Next::Show);
        buttons_ui(ui, |ui| if ui.button("Cancel").clicked() { Next::Close } else { next })
    }
}

/// Warns if showing another game would lose one. Returns the dialog that saves it, when asked for.
pub fn discard_warning_ui(ui: &mut Ui, workspace: &Workspace) -> Option<Dialog> {
    let game = workspace.preview.received_game()?;
    let row = ui.horizontal_wrapped(|ui| {
        let warning = format!("This discards what was received of {}.", game.name);
        ui.colored_label(palette(ui).warning.text, warning);
        ui.button("Save it first…").clicked()
    });
    row.inner.then(|| save_recording_dialog(workspace, &*game.history))
}

/// Returns whether its button was clicked.
fn row_ui(ui: &mut Ui, game: &RunningGame) -> bool {
    let size = egui::vec2(ui.available_width(), theme::ROW + theme::GAP);
    let row = ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        let button = widgets::primary_button(ui, game.is_compatible(), "Attach");
        let button = widgets::named(button, &format!("Attach to {}", game.name));
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.label(widgets::glyph(glyphs::BROADCAST).color(palette(ui).good.text));
            ui.add(egui::Label::new(RichText::new(&game.name).strong()).truncate());
            let detail = format!("{} · process {}", game.project, game.process);
            ui.add(egui::Label::new(RichText::new(detail).weak()).truncate());
        });
        button.on_disabled_hover_text("It was built with another version of Adjutant").clicked()
    });
    row.inner
}

fn attach(game: RunningGame) -> Next {
    let on_failure = |why: &str| Dialog::failure("Cannot attach", why);
    Job::start_read("Attaching", on_failure, move |progress| {
        Ok(match GameSource::attach(&game, progress) {
            Ok(source) => show(source.ok_or(Error::Cancelled)?),
            Err(error) => JobOutput::new(move |_| Next::Show(on_failure(&error.to_string()))),
        })
    })
}

pub fn open_recording(
    path: PathBuf,
    on_failure: impl Fn(&str) -> Dialog + Clone + Send + 'static,
) -> Next {
    Job::start_read("Opening the recording", on_failure.clone(), move |progress| {
        progress.begin("Reading", 0);
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(match Recording::open(&path, DriftEntries::Summed) {
            Ok(recording) => show(GameSource::of_recording(name, recording)),
            Err(error) => JobOutput::new(move |_| Next::Show(on_failure(&error.to_string()))),
        })
    })
}

pub fn save_recording_dialog(workspace: &Workspace, history: &dyn HistoryView) -> Dialog {
    let bytes = history.game_recording().unwrap_or_default();
    let suggested = files::suggested_path(workspace, &format!("_game.{}", frame::EXTENSION));
    Dialog::path(PathPurpose::SaveRecording(bytes), suggested)
}

/// Shows again what was received of the last game, as a recording.
pub fn return_to_game(workspace: &Workspace) -> Next {
    let Some(game) = workspace.preview.left_game.clone() else { return Next::Stay };
    let on_failure = |why: &str| Dialog::failure("Cannot go back to the game", why);
    Job::start_read("Opening the recording", on_failure, move |_| {
        let bytes = game.history.game_recording().unwrap_or_default();
        Ok(match Recording::read(&bytes[..], DriftEntries::Summed) {
            Ok(recording) => {
                let mut source = GameSource::of_recording(game.name, recording);
                source.read_to(game.moment);
                JobOutput::new(move |workspace| {
                    workspace.show_game(source);
                    workspace.preview.was_game_attached = game.was_attached;
                    workspace.preview.is_playing = false;
                    Next::Close
                })
            }
            Err(error) => JobOutput::new(move |_| Next::Show(on_failure(&error.to_string()))),
        })
    })
}

/// Shows a game beside the open project if it is that project's, and otherwise with its own pack.
fn show(source: GameSource) -> JobOutput {
    let own = Document::unsaved_copy(Project::from_pack(source.latest().pack()));
    JobOutput::new(move |workspace| {
        let open = workspace.document.project();
        let is_replaceable = open.commands.is_empty()
            || (workspace.is_from_pack && workspace.document.folder().is_none());
        if open.settings.name == own.project().settings.name && !is_replaceable {
            workspace.show_game(source);
            return Next::Close;
        }
        let waiting = WaitingGame(Arc::new(Mutex::new(Some((own, source)))));
        files::leave_or_ask(workspace, LeaveAction::Game(waiting))
    })
}

/// Adds a scenario of the moment that is shown, and has the sandbox stand at its start.
pub fn make_scenario(workspace: &mut Workspace) {
    let preview = &workspace.preview;
    let Some(game) = preview.game() else { return };
    let MomentScenario { mut scenario, map, left_out } =
        scenario_of(&*preview.world, &*preview.history);
    let (now, name) = (preview.world.now(), game.name.trim_end_matches(".adjrec"));
    scenario.description = format!("{name} at {}.", preview.world.describe_time(now));
    let id =
        workspace.document.project().free_id(AssetKind::Scenario, &format!("{name} tick {now}"));
    let map_count = workspace.document.project().maps.len();
    workspace.document.edit("Make a scenario", |project| {
        scenario.map = find_or_add_map(project, map, &id);
        project.scenarios.insert(id.as_str().into(), Arc::new(scenario));
    });
    workspace.preview.seed = None;
    workspace.preview.apply_edits(&workspace.document);
    workspace.preview.play(Scene::Scenario(ScenarioId(id.clone())));
    workspace.preview.is_playing = false;
    workspace.open(Source::Asset(AssetKind::Scenario.with_id(&id)));
    let loss = (left_out > 0)
        .then(|| format!(", without {} off the map or of no kind", pluralize(left_out, "actor")));
    let is_map_new = workspace.document.project().maps.len() > map_count;
    workspace.notify(format!(
        "The sandbox now has {}{}{}. The Run menu leads back to the game",
        id_to_title(&id),
        if is_map_new { ", on a copy of the game's map" } else { "" },
        loss.unwrap_or_default()
    ));
}

fn find_or_add_map(project: &mut Project, map: Map, name: &str) -> MapId {
    let is_same = |own: &Map| Map { notes: String::new(), ..own.clone() } == map;
    if let Some((id, _)) = project.maps.iter().find(|(_, own)| own.rows == map.rows && is_same(own))
    {
        return id.clone();
    }
    let id = MapId(project.free_id(AssetKind::Map, name));
    project.maps.insert(id.clone(), Arc::new(map));
    id
}
