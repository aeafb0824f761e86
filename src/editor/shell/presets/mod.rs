//! New commands, actor kinds and task types that work as they come, with all that they need.

mod command;
mod kind;
mod task;
mod task_form;
#[cfg(test)]
mod tests;

pub use command::Cards;
pub use kind::Sort;
pub use task::TaskPlan;

use crate::project::icons;

/// The built-in icon that is called like an asset.
fn icon_like(name: &str) -> Option<&'static str> {
    let wanted = name.trim().to_lowercase();
    icons::builtin_names().find(|icon| *icon == wanted)
}
