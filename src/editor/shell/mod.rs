//! The frame around the panels: bars, docking, dialogs and jobs.

mod asset_dialogs;
mod bars;
mod dialogs;
mod dock;
mod export_on_save;
mod files;
mod folder_dialog;
mod help;
mod history;
mod import;
mod job;
mod keep;
mod outside;
mod palette;
mod path_dialog;
mod presets;
mod recovery_dialog;
mod replay;
mod start_page;
mod status_bar;
mod transport;
mod walls_question;

pub use asset_dialogs::duplicate;
pub use bars::top_bar_ui;
pub use dialogs::{Dialog, Leaving, Next};
pub use dock::Dock;
pub use export_on_save::toggle_export_on_save;
pub use files::{export, open_project, save, use_icon};
pub use import::ImportDialog;
pub use job::{Done, Job};
pub use keep::KeepTest;
pub use outside::take_scan;
pub use path_dialog::PathPurpose;
pub use replay::start_replay;
pub use status_bar::status_bar_ui;
