//! The frame around the panels: bars, docking, dialogs and jobs.

mod asset_dialogs;
mod dialogs;
mod disk_changes;
mod dock;
mod export_on_save;
mod files;
mod folder_dialog;
mod help;
mod history;
mod import;
mod job;
mod keep_test;
mod palette;
mod path_dialog;
mod playback;
mod presets;
mod recovery_dialog;
mod replay;
mod start_page;
mod status_bar;
mod top_bar;
mod wall_layers;

pub use asset_dialogs::duplicate;
pub use dialogs::{Dialog, LeaveAction, Next};
pub use disk_changes::apply_scan;
pub use dock::Dock;
pub use export_on_save::toggle_export_on_save;
pub use files::{export, open_project, save, use_icon};
pub use import::ImportDialog;
pub use job::{Job, JobOutput};
pub use keep_test::KeepTestDialog;
pub use path_dialog::PathPurpose;
pub use replay::start_replay;
pub use status_bar::status_bar_ui;
pub use top_bar::top_bar_ui;
