//! Presets that create working commands, actor kinds and task types, with all that they need.

mod command;
mod icon;
mod kind;
mod task;
mod task_form;
#[cfg(test)]
mod tests;

pub use command::CardChoices;
pub use kind::KindPreset;
pub use task::TaskPreset;
