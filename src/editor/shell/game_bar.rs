//! The colored bar that says that a recording or a live game is shown, and not the sandbox.

use adjutant_core::model::Map;
use adjutant_project::Project;
use adjutant_sandbox::simulation::{GameState, GameStatus, RunId};
use egui::{Align, Frame, Id, Label, Layout, Margin, Panel, RichText, Ui};

use crate::editor::document::Revision;
use crate::editor::preview::Preview;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, glyphs};
use crate::editor::workspace::{Request, UiAction, Workspace};

pub fn game_bar_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let Some(game) = workspace.preview.game().cloned() else { return };
    let colors = palette(ui);
    let (glyph, kind, color) = match game.state {
        GameState::Running | GameState::Paused => {
            (glyphs::BROADCAST, "Live game", colors.good.text)
        }
        GameState::Reading(_) | GameState::Read(_) => {
            (glyphs::RECORD, "Recording", colors.accent.text)
        }
        GameState::Detached(_) => (glyphs::PLUGS, "Detached", colors.warning.text),
    };
    let fill = colors.panel.lerp_to_gamma(color, 0.18);
    let frame = Frame::new().fill(fill).inner_margin(Margin::symmetric(12, 0));
    Panel::top("game").frame(frame).exact_size(theme::ROW + theme::GAP).show(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            buttons_ui(ui, workspace, &game);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.label(widgets::glyph(glyph).color(color));
                let title = RichText::new(format!("{kind}: {}", game.name)).strong();
                ui.add(Label::new(title.color(colors.strong)).truncate());
                ui.add(Label::new(describe_state(&workspace.preview, &game)).truncate());
                if let Some(warning) = warning(ui, workspace, &game) {
                    ui.add(
                        Label::new(RichText::new(warning).color(colors.warning.text)).truncate(),
                    );
                }
            });
        });
    });
}

fn buttons_ui(ui: &mut Ui, workspace: &mut Workspace, game: &GameStatus) {
    let is_live = game.state.is_live();
    let (leave, help) = match is_live {
        true => ("Detach", "Go back to the sandbox. The game goes on alone."),
        false => ("Close", "Go back to the sandbox"),
    };
    let leave = widgets::button(ui, glyphs::X, leave).on_hover_text(help);
    let make = widgets::button(ui, glyphs::FILM_SLATE, "Make a scenario").on_hover_text(
        "Copy the moment that is shown into the sandbox, with its actors and their orders",
    );
    for (button, action) in [(leave, UiAction::LeaveGame), (make, UiAction::MakeScenario)] {
        workspace.requests.extend(button.clicked().then_some(Request::Action(action)));
    }
    if !matches!(game.state, GameState::Reading(_)) {
        let save = widgets::button(ui, glyphs::FLOPPY_DISK, "Save…")
            .on_hover_text("Save what was received as a recording");
        workspace
            .requests
            .extend(save.clicked().then_some(Request::Action(UiAction::SaveRecording)));
    }
    if !is_live {
        return;
    }
    let preview = &mut workspace.preview;
    let is_paused = game.state == GameState::Paused;
    let (glyph, label) = if is_paused {
        (glyphs::PLAY, "Resume the game")
    } else {
        (glyphs::PAUSE, "Pause the game")
    };
    if widgets::button(ui, glyph, label).clicked() {
        preview.set_game_paused(!is_paused);
    }
    if preview.is_in_the_past() && widgets::button(ui, glyphs::FAST_FORWARD, "Go to now").clicked()
    {
        preview.seek(adjutant_core::Tick(u64::MAX));
    }
    if game.is_other_version
        && preview.missing_kind().is_none()
        && widgets::button(ui, glyphs::UPLOAD_SIMPLE, "Push the project")
            .on_hover_text("Have the game run the project as it is here. Any edit does that too.")
            .clicked()
    {
        preview.push_project();
    }
}

fn describe_state(preview: &Preview, game: &GameStatus) -> String {
    let (world, history) = (&*preview.world, &*preview.history);
    let span = format!(
        "{} to {}",
        world.describe_time(history.start()),
        world.describe_time(history.end())
    );
    let ago = preview.is_in_the_past().then(|| {
        format!(" · You see it as it was {} ago", world.describe_ticks(history.end() - world.now()))
    });
    match &game.state {
        GameState::Reading(share) => format!("Reading, {:.0}%", share * 100.0),
        GameState::Read(None) => span,
        GameState::Read(Some(note)) => format!("{span} · {note}"),
        GameState::Running => format!("Running{}", ago.unwrap_or_default()),
        GameState::Paused if let Some(hit) = &preview.breakpoint_hit => format!("Paused · {hit}"),
        GameState::Paused => format!("Paused{}", ago.unwrap_or_default()),
        GameState::Detached(why) => format!("{why} · You can still look at {span}"),
    }
}

fn warning(ui: &Ui, workspace: &Workspace, game: &GameStatus) -> Option<String> {
    if game.state.is_live()
        && let Some(kind) = workspace.preview.missing_kind()
    {
        return Some(format!("Edits are not sent: the project lacks the game's kind “{kind}”"));
    }
    let now = workspace.preview.world.now();
    if game.inexact.iter().any(|stretch| stretch.start < now && now <= stretch.end) {
        return Some("Orders and trees here are not exactly what the game did".to_owned());
    }
    if game.state.is_live() && is_map_outdated(ui, workspace) {
        return Some(
            "The game has an older map. To change that, export and start it again".to_owned(),
        );
    }
    game.is_other_version.then(|| "The game's pack differs from the open project".to_owned())
}

/// Compares the maps once for each revision of the project and each run.
fn is_map_outdated(ui: &Ui, workspace: &Workspace) -> bool {
    let (id, version) =
        (Id::new("outdated map"), (workspace.document.revision(), workspace.preview.run.id));
    let known = ui.data(|data| data.get_temp::<((Revision, RunId), bool)>(id));
    let is_outdated = known.filter(|it| it.0 == version).map_or_else(
        || has_other_version(workspace.document.project(), workspace.preview.world.terrain().map()),
        |(_, is_outdated)| is_outdated,
    );
    ui.data_mut(|data| data.insert_temp(id, (version, is_outdated)));
    is_outdated
}

/// A game may bring a map of its own, which has no id. So only maps of its size count as versions.
fn has_other_version(project: &Project, played: &Map) -> bool {
    let size = |map: &Map| (map.rows.len(), map.rows.first().map(String::len));
    let maps = project.maps.values();
    let mut alike = maps.filter(|it| size(it) == size(played)).peekable();
    let is_same = |it: &Map| {
        (&it.rows, &it.terrain, &it.routes, &it.zones)
            == (&played.rows, &played.terrain, &played.routes, &played.zones)
    };
    alike.peek().is_some() && !alike.any(|it| is_same(it))
}
