//! The panels that are lists.

mod assets;
mod compare;
mod preferences;
mod problems;
mod queues;
mod variables;
mod weights;

pub use assets::AssetList;
pub use compare::Compare;
pub use preferences::preferences_ui;
pub use problems::{position_in, problems_ui};
pub use queues::queues_ui;
pub use variables::{tag_chips_ui, variables_ui};
pub use weights::TaskWeights;
