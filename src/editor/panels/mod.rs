//! The panels that need no module of their own.

mod assets;
mod attribute_plot;
mod changes;
mod compare;
mod preferences;
mod problems;
mod queues;
mod table;
mod variables;
mod weights;

pub use assets::AssetList;
pub use changes::ChangesPanel;
pub use compare::ComparePanel;
pub use preferences::preferences_ui;
pub use problems::problems_ui;
pub use queues::queues_ui;
pub use table::TablePanel;
pub use variables::Variables;
pub use weights::TaskWeights;
