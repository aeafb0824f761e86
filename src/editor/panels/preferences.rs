//! The grid of workers and task types.

use std::sync::Arc;

use adjutant_core::model::Real;
use adjutant_core::runtime::{ActorId, TaskTypeIndex};
use adjutant_project::Input;
use egui::{Align2, DragValue, Id, Rect, RichText, Sense, Ui, UiBuilder, Vec2, vec2};

use crate::editor::map;
use crate::editor::preview::{Preview, Scene};
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, ListRow, RowIcon};
use crate::editor::workspace::Workspace;

const NAME_WIDTH: f32 = 88.0;
const COLUMN_WIDTH: [f32; 2] = [43.0, 84.0];
const FOOTER_HEIGHT: f32 = 30.0;

pub fn preferences_ui(ui: &mut Ui, workspace: &mut Workspace) {
    let preview = &workspace.preview;
    let workers = preview.workers().collect::<Vec<_>>();
    let task_types = preview.task_types();
    if workers.is_empty() || task_types.is_empty() {
        let hint =
            "With workers and task types, this grid sets how much each worker likes each type.";
        return widgets::hint_ui(ui, hint);
    }
    let (main, footer) =
        ui.max_rect().split_top_bottom_at_y(ui.max_rect().bottom() - FOOTER_HEIGHT);
    let column = (main.width() - NAME_WIDTH - theme::GAP) / task_types.len() as f32;
    let column = column.clamp(COLUMN_WIDTH[0], COLUMN_WIDTH[1]);
    let mut edges = vec![NAME_WIDTH];
    for (place, &task_type) in task_types.iter().enumerate() {
        let name = preview.world.pack().task_types[task_type].name.as_str();
        let heading =
            widgets::layout_line(ui.painter(), name, widgets::small_font(), COLUMN_WIDTH[1]);
        edges.push(edges[place] + column.max(heading.size().x + 4.0));
    }
    let size = vec2(edges[task_types.len()], theme::ROW * (workers.len() + 1) as f32);

    let (mut input, mut clicked) = (None, None);
    let grid = &mut ui.new_child(UiBuilder::new().id_salt("grid").max_rect(main));
    grid.spacing_mut().scroll = widgets::visible_scroll_bars();
    egui::ScrollArea::both().auto_shrink(false).show_viewport(grid, |ui, viewport| {
        let (_, whole) = ui.allocate_space(size);
        let cell = |place: usize, top: f32| {
            let corner = whole.min + vec2(edges[place], top);
            Rect::from_min_size(corner, vec2(edges[place + 1] - edges[place], theme::ROW))
        };
        for (place, &task_type) in task_types.iter().enumerate() {
            heading_ui(ui, cell(place, viewport.top()), preview, task_type);
        }
        ui.shrink_clip_rect(Rect::everything_below(whole.top() + viewport.top() + theme::ROW));
        for (line, &worker) in workers.iter().enumerate() {
            let top = theme::ROW * (line + 1) as f32;
            let name_size = vec2(NAME_WIDTH + theme::GAP, theme::ROW);
            let rect = Rect::from_min_size(whole.min + Vec2::Y * top, name_size);
            if !ui.clip_rect().y_range().intersects(rect.y_range()) {
                continue;
            }
            let name = preview.world.name(worker);
            let is_strong = preview.selection.contains(&worker);
            let row = ListRow { is_strong, ..ListRow::new(RowIcon::None, name) };
            let left = &mut ui.new_child(UiBuilder::new().id_salt(worker).max_rect(rect));
            clicked = clicked
                .or(row.show(left, &format!("Preferences of {name}")).clicked().then_some(worker));
            for (place, &task_type) in task_types.iter().enumerate() {
                let preference = cell_ui(ui, cell(place, top), preview, worker, task_type);
                if let Some(preference) = preference.map(Real::new) {
                    input = Some(Input::Prefer { unit: worker, task: task_type, preference });
                }
            }
        }
    });
    if let Some(input) = input {
        workspace.preview.input([input]);
    }
    if let Some(worker) = clicked {
        map::select(&mut workspace.preview, vec![worker], false);
    }
    let footer = footer.shrink2(vec2(12.0, 3.0));
    footer_ui(&mut ui.new_child(UiBuilder::new().max_rect(footer)), workspace);
}

fn heading_ui(ui: &Ui, rect: Rect, preview: &Preview, task_type: TaskTypeIndex) {
    let name = preview.world.pack().task_types[task_type].name.as_str();
    let shown = widgets::layout_line(ui.painter(), name, widgets::small_font(), rect.width() - 1.0);
    widgets::paint_line(ui.painter(), rect.center(), Align2::CENTER_CENTER, shown, palette(ui).dim);
    ui.interact(rect, ui.id().with(task_type), Sense::hover()).on_hover_text(name);
}

/// Returns the new preference, if it was changed.
fn cell_ui(
    ui: &mut Ui,
    rect: Rect,
    preview: &Preview,
    worker: ActorId,
    task_type: TaskTypeIndex,
) -> Option<f64> {
    let (world, colors) = (&*preview.world, palette(ui));
    let before = world.board().preference(worker, task_type);
    let tone = match before {
        0.0 => colors.bad,
        ..1.0 => colors.warning,
        1.0 => colors.plain(),
        _ => colors.good,
    };
    let size = vec2(COLUMN_WIDTH[0] - 4.0, widgets::PILL_HEIGHT - 1.0);
    let pill = Rect::from_center_size(rect.center(), size);
    let builder = UiBuilder::new().id(Id::new(("preference", worker, task_type))).max_rect(pill);
    let layout = egui::Layout::centered_and_justified(egui::Direction::LeftToRight);
    let ui = &mut ui.new_child(builder.layout(layout));
    let style = ui.style_mut();
    style.spacing.button_padding = Vec2::ZERO;
    style.spacing.interact_size = pill.size();
    style.drag_value_text_style = egui::TextStyle::Small;
    let visuals = &mut style.visuals.widgets;
    visuals.inactive.weak_bg_fill = tone.fill;
    visuals.inactive.fg_stroke.color = tone.text;
    for visual in [&mut visuals.inactive, &mut visuals.hovered, &mut visuals.active] {
        visual.corner_radius = (pill.height() / 2.0).into();
    }

    let mut preference = before;
    let formatter = |value: f64, _| {
        if value == 0.0 { "never".to_owned() } else { Real::new(value).to_string() }
    };
    let read =
        |text: &str| if text.trim() == "never" { Some(0.0) } else { widgets::parse_number(text) };
    let field = DragValue::new(&mut preference).range(0.0..=f64::MAX).speed(0.02).max_decimals(1);
    let field = field.update_while_editing(false).custom_formatter(formatter).custom_parser(read);
    let type_name = &world.pack().task_types[task_type].name;
    let name = format!("{}'s preference for {type_name}", world.name(worker));
    let response = widgets::named(ui.add(field), &name).on_hover_text(&name);
    match response.secondary_clicked() {
        true => Some(if before == 0.0 { 1.0 } else { 0.0 }),
        false => (response.changed() && preference != before).then_some(preference),
    }
}

fn footer_ui(ui: &mut Ui, workspace: &mut Workspace) {
    const BUTTON_WIDTH: f32 = 120.0;
    const KEEP: &str = "Keep in scenario";
    let differs = changed_preferences(workspace).next().is_some();
    let hint = |ui: &mut Ui| {
        let text = match differs {
            true => RichText::new("Changed for this run only").color(palette(ui).warning.text),
            false => RichText::new("Drag or type. Right-click for never.").weak(),
        };
        ui.horizontal(|ui| ui.add(egui::Label::new(text.small()).truncate()));
    };
    widgets::with_end(ui, BUTTON_WIDTH, hint, |ui| {
        let button = match differs {
            true => widgets::primary_button(ui, true, KEEP),
            false => ui.add_enabled(false, egui::Button::new(KEEP).frame_when_inactive(false)),
        };
        let button =
            button.on_hover_text("Make these the preferences that the scenario starts with.");
        if button.on_disabled_hover_text("No preference differs from the scenario's").clicked()
            && let Scene::Scenario(id) = &workspace.preview.scene
        {
            let changes: Vec<_> = changed_preferences(workspace).collect();
            let pack = workspace.preview.world.pack();
            workspace.document.edit("Keep preferences", |project| {
                let Some(scenario) = project.scenarios.get_mut(id) else { return };
                for (place, task_type, preference) in changes {
                    let own = &mut Arc::make_mut(scenario).actors[place].preferences;
                    if preference == Real::ONE {
                        own.shift_remove(pack.task_type_id(task_type))
                    } else {
                        own.insert(pack.task_type_id(task_type).to_owned(), preference)
                    };
                }
            });
        }
    });
}

/// Returns each preference that differs from the playing scenario's, with its worker's index there.
fn changed_preferences(
    workspace: &Workspace,
) -> impl Iterator<Item = (usize, TaskTypeIndex, Real)> {
    let (preview, world) = (&workspace.preview, &*workspace.preview.world);
    let scenario = workspace.playing_scenario().map(|(_, scenario)| scenario);
    // A scenario's actors are numbered as it lists them.
    let placed = preview.workers().filter_map(move |worker| {
        let placed = scenario?.actors.get(worker.0 as usize)?;
        (*placed.name == *world.name(worker)).then_some((worker, placed))
    });
    placed.flat_map(move |(worker, placed)| {
        world.pack().task_types.iter().filter_map(move |(task_type, id, _)| {
            let preference = Real::new(world.board().preference(worker, task_type));
            let differs = placed.preferences.get(id).copied().unwrap_or(Real::ONE) != preference;
            differs.then_some((worker.0 as usize, task_type, preference))
        })
    })
}
