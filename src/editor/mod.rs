//! The window. This is the only layer that knows egui.
//!
//! Panels are views of a [`workspace::Workspace`], and every change to the project goes through
//! [`document::Document::edit`].

mod app;
mod canvas;
mod debugger;
mod dock_layout;
mod document;
mod explanation;
mod fonts;
mod form;
mod formula;
mod ime;
mod inspector;
mod judging;
mod map;
mod outline;
mod panels;
mod preview;
mod recovery;
mod shell;
mod tester;
mod theme;
mod thread;
mod try_scene;
mod user_state;
mod watcher;
mod widgets;
mod workspace;

pub use app::Editor;
pub use preview::Pacing;

use std::path::Path;

use adjutant_core::recording::link::state_folder;
use adjutant_project::icons;

/// Runs the editor until its window closes. With no folder, it shows a sample.
pub(crate) fn show_window(folder: Option<&Path>) -> Result<(), String> {
    if !has_display() {
        return Err("the editor needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set."
            .to_owned());
    }
    let mut viewport = egui::ViewportBuilder::default()
        .with_app_id("adjutant")
        .with_inner_size([1600.0, 940.0])
        .with_min_inner_size([960.0, 600.0]);
    if let Ok(icon) = icons::decode(crate::cli::APP_ICON) {
        let (width, height) = icon.dimensions();
        viewport = viewport.with_icon(egui::IconData { rgba: icon.into_raw(), width, height });
    }
    let state = state_folder();
    let options = eframe::NativeOptions {
        viewport,
        persistence_path: state.as_ref().map(|folder| folder.join("window.ron")),
        event_loop_builder: Some(Box::new(disable_default_macos_menu)),
        ..Default::default()
    };
    let create: eframe::AppCreator<'_> = Box::new(|creation| {
        let editor = Editor::start(&creation.egui_ctx, folder, state.as_deref(), Pacing::RealTime);
        fonts::add_system_fallbacks(&creation.egui_ctx);
        Ok(Box::new(editor))
    });
    let outcome = eframe::run_native("Adjutant", options, create).map_err(|error| match error {
        eframe::Error::WinitEventLoop(_) => {
            "the editor needs a display, and cannot connect to the one that is set.".to_owned()
        }
        other => format!("the editor cannot draw on this display: {other}. To try OpenGL, set the environment variable WGPU_BACKEND=gl."),
    });
    // On Windows the editor has no console to print to.
    if cfg!(windows)
        && let Err(why) = &outcome
    {
        rfd::MessageDialog::new().set_title("Adjutant").set_description(why).show();
    }
    outcome
}

/// Winit's default macOS menu ends the process on Cmd+Q without asking about unsaved edits. Without
/// that menu, the shortcut reaches the editor's own Quit.
fn disable_default_macos_menu(_builder: &mut eframe::EventLoopBuilder<eframe::UserEvent>) {
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(_builder, false);
}

/// Winit does not support dropped files on Wayland, which it prefers to X11 if both are present.
fn supports_file_drop() -> bool {
    !is_env_set("WAYLAND_DISPLAY") && !is_env_set("WAYLAND_SOCKET")
}

fn is_env_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

fn has_display() -> bool {
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_env_set)
}
