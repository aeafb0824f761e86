//! The Task weights panel: a worker's queue with every factor, or how workers rank for one task.

mod grid;
mod table;
mod unposted;

use adjutant_core::colony::{Distances, Task};
use adjutant_core::model::{AssetKind, Real};
use adjutant_core::runtime::{ActorId, TaskTypeIndex, Way};
use adjutant_project::Input;
use egui::{Align, Frame, Layout, Margin, RichText, Ui, UiBuilder};

use crate::editor::map;
use crate::editor::preview::Preview;
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, Item, flat_button, glyphs};
use crate::editor::workspace::Workspace;
use table::{Table, TableAction};

const FOOTER_HEIGHT: f32 = 28.0;

#[derive(Default)]
pub struct TaskWeights {
    view: View,
    /// The row whose number is being dragged or typed.
    active_row: Option<egui::Id>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum View {
    #[default]
    ByWorker,
    ByTask,
}

impl TaskWeights {
    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let preview = &mut workspace.preview;
        let Some(worker) = preview.shown_worker() else {
            let hint =
                "This scenario has no workers. Add an actor whose kind takes tasks from the board.";
            return widgets::hint_ui(ui, hint);
        };
        let frame = Frame::new().inner_margin(Margin { left: 12, right: 12, top: 8, bottom: 0 });
        frame.show(ui, |ui| self.heading_ui(ui, preview, worker));

        if self.view == View::ByTask && preview.picked_task().is_none() {
            preview.colony_view.task = preview.queue_of(worker).first().map(|row| row.task);
        }
        let picked = preview.picked_task();
        let rows = match (self.view, picked) {
            (View::ByTask, Some(task)) => preview.contenders_for(task),
            _ => preview.queue_of(worker),
        };
        let unposted = match self.view {
            View::ByWorker => unposted::types(preview, &rows),
            View::ByTask => Vec::new(),
        };
        if rows.is_empty() && unposted.is_empty() {
            return widgets::hint_ui(ui, "No tasks are on the board.");
        }
        let room = ui.available_rect_before_wrap();

        let (main, footer) = room.split_top_bottom_at_y(room.bottom() - FOOTER_HEIGHT);
        let (view, active_row) = (self.view, &mut self.active_row);
        let table = Table { preview, rows: &rows, unposted: &unposted, view, worker, active_row };
        let action =
            table.show(&mut ui.new_child(UiBuilder::new().id_salt("table").max_rect(main)));
        let stroke = egui::Stroke::new(1.0, palette(ui).line);
        ui.painter().hline(footer.x_range(), footer.top(), stroke);
        let footer = footer.shrink2(egui::vec2(theme::GAP, 0.0));
        let builder = UiBuilder::new().id_salt("footer").max_rect(footer);
        let footer = &mut ui.new_child(builder.layout(Layout::left_to_right(Align::Center)));
        match picked {
            Some(task) => self.footer_ui(footer, workspace, worker, task),
            None => {
                let formula =
                    " Weight = type × object × preference × any others × position. Drag a number.";
                let short = " Weight is the product of its row. Drag a number.";
                let width = footer.available_width();
                let line =
                    widgets::layout_line(footer.painter(), formula, widgets::small_font(), width);
                let text = if line.elided { short } else { formula };
                footer.add(egui::Label::new(RichText::new(text).weak().small()).truncate());
            }
        }
        match action {
            Some(TableAction::Select(worker, task)) => {
                map::select(&mut workspace.preview, vec![worker], false);
                workspace.preview.colony_view.task = Some(task);
            }
            Some(TableAction::OpenTaskType(task_type)) => open_type(workspace, task_type),
            Some(TableAction::Input(input)) => workspace.preview.input([input]),
            Some(TableAction::SetTypeWeight(task_type, weight)) => {
                set_type_weight(workspace, task_type, weight)
            }
            None => {}
        }
    }

    fn heading_ui(&mut self, ui: &mut Ui, preview: &mut Preview, worker: ActorId) {
        const VIEWS_WIDTH: f32 = 140.0;
        let view = self.view;
        let subject = |ui: &mut Ui| match view {
            View::ByWorker => widgets::flow(ui, "Worker", |ui| worker_ui(ui, preview, worker)),
            View::ByTask => widgets::flow(ui, "Task", |ui| task_ui(ui, preview)),
        };
        let views = [
            (View::ByWorker, "By worker", "One worker's queue of tasks."),
            (View::ByTask, "By task", "The weight of one task for each worker."),
        ];
        widgets::with_end(ui, VIEWS_WIDTH, subject, |ui| {
            _ = widgets::segmented(ui, &mut self.view, &views)
        });
    }

    /// Shows the buttons for the selected task.
    fn footer_ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, worker: ActorId, task: Task) {
        ui.spacing_mut().item_spacing.x = 2.0;
        let world = &*workspace.preview.world;
        let name = world.name(worker);
        let what = world.describe_task(task);
        let obstacle =
            world.board().obstacle_to_order(world.runtime(), world.host(), worker, task.id);
        let why_not = obstacle.map(|obstacle| world.describe_obstacle(&obstacle));
        let now_help = format!("Order {name} to drop everything for: {what}");
        let next_help = format!("Add it to {name}'s order queue: {what}");
        let orders = [
            (Way::Issue, glyphs::PLAY, "Do now", now_help),
            (Way::Append, glyphs::LIST_PLUS, "Do next", next_help),
        ];
        for (way, glyph, label, help) in orders {
            let button = ui.add_enabled_ui(why_not.is_none(), |ui| flat_button(ui, glyph, label));
            let button = button.inner.on_hover_text(help);
            if button.on_disabled_hover_text(why_not.as_deref().unwrap_or_default()).clicked() {
                let Task { task_type: task, object, .. } = task;
                workspace.preview.input([Input::DoNow { unit: worker, task, object, way }]);
            }
        }
        let edit = flat_button(ui, glyphs::PENCIL_SIMPLE, "Edit type");
        if edit.on_hover_text("Open its task type").clicked() {
            open_type(workspace, task.task_type);
        }
        let help = "Show this task's weight for each worker";
        if self.view == View::ByWorker
            && flat_button(ui, glyphs::USERS_THREE, "Who else?").on_hover_text(help).clicked()
        {
            self.view = View::ByTask;
        }
    }
}

fn worker_ui(ui: &mut Ui, preview: &mut Preview, worker: ActorId) {
    let world = &preview.world;
    let button = widgets::dropdown(ui, world.name(worker));
    let item = |worker: ActorId| Item::new(world.name(worker), worker).glyph(glyphs::USER);
    if let Some(worker) = widgets::pick(&button, || preview.workers().map(item).collect()) {
        map::select(preview, vec![worker], false);
    }
    let choices = [
        (Distances::Exact, "Exact paths", "Measured from where the worker is now."),
        (
            Distances::Remembered,
            "As last measured",
            "What the worker knows. It measures paths only when it chooses a task, and only as far as it needs to.",
        ),
    ];
    let chosen = usize::from(preview.colony_view.distances != Distances::Exact);
    let (_, label, help) = choices[chosen];
    let is_narrow = ui.available_size_before_wrap().x < 140.0;
    let label = if is_narrow { ["Exact", "Last"][chosen] } else { label };
    let button =
        widgets::flow(ui, "Distances", |ui| widgets::dropdown(ui, label)).on_hover_text(help);
    let items = || choices.map(|(choice, label, help)| Item::new(label, choice).help(help)).into();
    preview.colony_view.distances =
        widgets::pick(&button, items).unwrap_or(preview.colony_view.distances);
}

fn task_ui(ui: &mut Ui, preview: &mut Preview) {
    let world = &*preview.world;
    let title = |task: Task| {
        let type_name = &world.pack().task_types[task.task_type].name;
        format!("{type_name} {}", world.name(task.object))
    };
    let button = widgets::dropdown(ui, &preview.picked_task().map_or("No task".to_owned(), title));
    let items =
        || world.board().tasks().into_iter().map(|task| Item::new(title(task), task)).collect();
    if let Some(task) = widgets::pick(&button, items) {
        preview.colony_view.task = Some(task);
    }
    ui.add(egui::Label::new(RichText::new("or click one on the map").weak()).truncate());
}

fn open_type(workspace: &mut Workspace, task_type: TaskTypeIndex) {
    let id = workspace.preview.world.pack().task_type_id(task_type);
    workspace.inspect(AssetKind::TaskType.with_id(id));
}

/// A type weight is part of the project, so changing it is an undoable edit.
fn set_type_weight(workspace: &mut Workspace, task_type: TaskTypeIndex, weight: Real) {
    let id = workspace.preview.world.pack().task_type_id(task_type).to_owned();
    let title = workspace.document.project().title(&AssetKind::TaskType.with_id(&id));
    workspace.document.edit(&format!("Set weight of {title}"), |project| {
        if let Some(task_type) = project.task_types.get_mut(id.as_str()) {
            std::sync::Arc::make_mut(task_type).weight = weight;
        }
    });
}
