//! Rows for task types that have no task on the board, with the reason.

use adjutant_core::colony::Ranking;
use adjutant_core::model::{Expr, Posted, TaskType};
use adjutant_core::runtime::TaskTypeIndex;
use adjutant_project::Project;
use adjutant_project::sentence;
use egui::Ui;

use super::grid::ColumnLayout;
use crate::editor::preview::Preview;
use crate::editor::theme::palette;
use crate::editor::widgets::ListRow;

pub fn types(preview: &Preview, queue: &[Ranking]) -> Vec<TaskTypeIndex> {
    let mut types = preview.task_types();
    types.retain(|&task_type| queue.iter().all(|row| row.task.task_type != task_type));
    types
}

/// Fills `ui` with the row, and returns whether it was clicked.
pub fn row_ui(
    ui: &mut Ui,
    grid: &ColumnLayout,
    preview: &Preview,
    task_type: TaskTypeIndex,
) -> bool {
    let (pack, project, rect) = (preview.world.pack(), preview.project(), ui.max_rect());
    let Some(authored) = project.task_types.get(pack.task_type_id(task_type)) else { return false };
    let name = pack.task_types[task_type].name.as_str();
    let why = unposted_reason(authored, project);
    let icon = preview.row_icon(preview.task_icons(task_type));
    let text = format!("{name}: {why}");
    let end_margin = (rect.right() - grid.name_cell(rect).right()).max(0.0);
    let row = ListRow { is_dim: true, end_margin, ..ListRow::new(icon, name) }.show(ui, &text);
    grid.paint_reason(ui, rect, &why, palette(ui).dim);
    row.on_hover_text(format!("{text}. Click to open the task type.")).clicked()
}

fn unposted_reason(task_type: &TaskType, project: &Project) -> String {
    match &task_type.posted {
        Posted::ByHand => "None posted with its tool".to_owned(),
        Posted::While(Expr::Always) => "No object is of the right sort".to_owned(),
        Posted::While(condition) => {
            format!("None until {}", sentence::describe_expr(condition, project))
        }
        Posted::ForNeed { .. } => "No object meets this need".to_owned(),
        Posted::ToSupply => "No site lacks materials".to_owned(),
        Posted::ToHaul => "No item waits to be stored".to_owned(),
    }
}
