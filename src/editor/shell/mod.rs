//! The frame around the panels: bars, docking, dialogs and the table of UI actions.

mod actions;
mod asset_dialogs;
mod bars;
mod dialogs;
mod dock;
mod dock_layout;
mod export_on_save;
mod files;
mod help;
mod history;
mod import;
mod job;
mod outside;
mod palette;
mod path_dialog;
mod presets;
mod recovery_dialog;
mod start_page;
mod status_bar;
mod transport;

pub use actions::UiAction;
pub use asset_dialogs::duplicate;
pub use bars::top_bar_ui;
pub use dialogs::{Dialog, Leaving, Next, answer_ui, title_ui};
pub use dock::{Arrangement, Dock, Pane};
pub use dock_layout::DockLayout;
pub use export_on_save::{Exporting, toggle_export_on_save};
pub use files::{export, open_project, save, save_csv, use_icon};
pub use import::ImportDialog;
pub use job::{Done, Job};
pub use outside::{Outside, take_scan};
pub use path_dialog::PathPurpose;
pub use status_bar::status_bar_ui;
