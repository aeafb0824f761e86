//! The frame around the panels: bars, docking, dialogs and the table of UI actions.

mod actions;
mod asset_dialogs;
mod bars;
mod dialogs;
mod dock;
mod files;
mod path_dialog;

pub use actions::UiAction;
pub use asset_dialogs::duplicate;
pub use bars::{status_bar_ui, top_bar_ui};
pub use dialogs::{Dialog, Leaving, Next};
pub use dock::{Arrangement, Dock, Pane};
pub use files::{export, save, use_icon};
pub use path_dialog::PathPurpose;
