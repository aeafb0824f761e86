//! The task types of which nothing is on the board, and what each waits for.

use egui::Ui;

use crate::colony::Ranking;
use crate::editor::preview::Preview;
use crate::editor::sentence;
use crate::editor::widgets::{Ending, ListRow, Mark};
use crate::model::{Posted, TaskType};
use crate::project::Project;
use crate::runtime::TaskTypeIndex;

pub fn types(preview: &Preview, queue: &[Ranking]) -> Vec<TaskTypeIndex> {
    let mut types = preview.task_types();
    types.retain(|&task_type| queue.iter().all(|row| row.task.task_type != task_type));
    types
}

/// A row for each. Gives the one that was clicked.
pub fn rows_ui(ui: &mut Ui, preview: &Preview, types: &[TaskTypeIndex]) -> Option<TaskTypeIndex> {
    let (pack, project, mut clicked) = (preview.sandbox.pack(), preview.project(), None);
    ui.spacing_mut().item_spacing.y = 0.0;
    for &task_type in types {
        let Some(authored) = project.task_types.get(pack.task_type_id(task_type)) else { continue };
        let (name, why) = (pack.task_types[task_type].name.as_str(), awaited(authored, project));
        let icons = preview.task_icons(task_type);
        let mark = icons.map_or(Mark::None, |icons| Mark::Command(project, icons));
        let row = ListRow { is_dim: true, ending: Ending::Text(&why), ..ListRow::new(mark, name) };
        let words = format!("{name}: {why}");
        let help = format!("{words}. Click to open the task type.");
        if row.show(ui, &words).on_hover_text(help).clicked() {
            clicked = Some(task_type);
        }
    }
    clicked
}

fn awaited(task_type: &TaskType, project: &Project) -> String {
    match &task_type.posted {
        Posted::ByHand => "None posted with its tool".to_owned(),
        Posted::While(condition) => format!("None until {}", sentence::of_expr(condition, project)),
        Posted::ForNeed { .. } => "No object serves it".to_owned(),
        Posted::ToSupply => "No site lacks materials".to_owned(),
        Posted::ToHaul => "No item waits to be stored".to_owned(),
    }
}
