//! A table of commands against a unit's tags: which commands can be given, and why not.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use adjutant_core::model::Expr;
use adjutant_core::runtime::{
    ActorId, Availability, CommandIndex, Order, Reason, Runtime, TagIndex, Target,
};
use adjutant_sandbox::WorldView;
use egui::{Align2, Margin, Rect, Sense, Stroke, Ui, UiBuilder, pos2, vec2};

use super::explanation_window::causes_ui;
use super::why::{self, Describer};
use crate::editor::explanation::{Cause, Explanation};
use crate::editor::preview::{Preview, ThrottledCache};
use crate::editor::theme::{self, palette};
use crate::editor::widgets::{self, Item, ListRow};
use crate::editor::workspace::Workspace;

const NAME_WIDTH: f32 = 132.0;
const CELL_WIDTH: f32 = 92.0;
const HEADER_HEIGHT: f32 = 34.0;

#[derive(Default)]
pub struct Matrix {
    /// The unit that was shown last.
    unit: Option<ActorId>,
    table: ThrottledCache<ActorId, Rc<Table>>,
}

struct Table {
    /// The commands on the unit's card, then the rest.
    commands: Vec<CommandIndex>,
    /// `None` for the unit as it is, then each tag that affects a command, to be toggled.
    states: Vec<Option<TagIndex>>,
    /// The availabilities, indexed by state and then by command.
    cells: Vec<Vec<Availability>>,
    /// A copy of the runtime for what-if queries.
    runtime: RefCell<Runtime>,
}

impl Table {
    fn new(world: &dyn WorldView, unit: ActorId) -> Self {
        let pack = world.pack();
        let card = world.runtime().kind_of(unit).map_or(&[][..], |kind| pack.card(kind));
        let others = pack.commands.iter().filter(|(_, _, def)| !def.rules.is_template);
        let mut commands = card.to_vec();
        commands.extend(others.map(|(command, ..)| command).filter(|it| !card.contains(it)));
        let mut tags = BTreeSet::new();
        for &command in &commands {
            let listed =
                pack.commands[command].rules.tags.iter().filter(|(list, _)| !list.is_for_target());
            tags.extend(listed.map(|&(_, tag)| (pack.tag_name(tag), tag)));
            let Some(flat) = pack.content.commands.get(pack.command_id(command)) else { continue };
            let needs = flat.needs.iter().map(|it| &it.that);
            let mut pending: Vec<&Expr> =
                needs.chain(flat.refuses.iter().map(|it| &it.when)).collect();
            while let Some(expr) = pending.pop() {
                if let Expr::HasTag(of, tag) = expr
                    && **of == Expr::Unit
                {
                    tags.extend(pack.tag(&tag.0).map(|tag| (pack.tag_name(tag), tag)));
                }
                pending.extend(expr.children());
            }
        }
        let states: Vec<_> =
            [None].into_iter().chain(tags.into_iter().map(|(_, tag)| Some(tag))).collect();
        let mut runtime = world.runtime().clone();
        let cells = states.iter().map(|&state| {
            with_tag_toggled(&mut runtime, unit, state, |runtime| {
                let availability = |&command: &CommandIndex| {
                    runtime.availability(world.host(), unit, &Order::new(command, Target::None))
                };
                commands.iter().map(availability).collect()
            })
        });
        Self { cells: cells.collect(), commands, states, runtime: RefCell::new(runtime) }
    }
}

fn with_tag_toggled<T>(
    runtime: &mut Runtime,
    unit: ActorId,
    state: Option<TagIndex>,
    query: impl FnOnce(&Runtime) -> T,
) -> T {
    match state {
        Some(tag) => runtime.with_tag_toggled(unit, tag, query),
        None => query(runtime),
    }
}

impl Matrix {
    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let preview = &mut workspace.preview;
        let runtime = preview.world.runtime();
        let last = self.unit.filter(|&unit| runtime.contains(unit) && runtime.is_unit(unit));
        self.unit = preview.each_selected_unit().next().or(last).or_else(|| runtime.units().next());
        let Some(unit) = self.unit else {
            let hint =
                "The matrix shows which commands a unit can be given. This scenario has no units.";
            return widgets::hint_ui(ui, hint);
        };
        egui::Frame::new()
            .inner_margin(Margin::symmetric(12, 4))
            .show(ui, |ui| ui.horizontal(|ui| unit_ui(ui, preview, unit)));
        let build = || Rc::new(Table::new(&*preview.world, unit));
        let table = self.table.get(unit, preview.world_version(), build);
        let grid = Grid { preview, unit, table: &table };
        ui.style_mut().spacing.scroll = widgets::visible_scroll_bars();
        let scroll = egui::ScrollArea::both().auto_shrink(false);
        let shown = scroll.show_viewport(ui, |ui, viewport| grid.ui(ui, viewport));
        workspace.explanation = shown.inner.or(workspace.explanation.take());
    }
}

fn unit_ui(ui: &mut Ui, preview: &mut Preview, unit: ActorId) {
    let world = &*preview.world;
    let button = widgets::named(widgets::dropdown(ui, world.name(unit)), "Unit of the matrix");
    let units = || world.runtime().units().map(|unit| Item::new(world.name(unit), unit)).collect();
    let picked = widgets::pick(&button, units);
    let hint = "as it is, and with one tag changed. Click a cell to ask why.";
    ui.add(egui::Label::new(egui::RichText::new(hint).weak()).truncate());
    if let Some(unit) = picked {
        preview.selection = vec![unit];
    }
}

struct Grid<'a> {
    preview: &'a Preview,
    unit: ActorId,
    table: &'a Table,
}

impl Grid<'_> {
    /// Draws the visible cells. The row and column headers stay in view.
    fn ui(&self, ui: &mut Ui, viewport: Rect) -> Option<Explanation> {
        let (table, colors, mut explanation) = (self.table, palette(ui), None);
        let offset = |column: usize, row: usize| {
            vec2(NAME_WIDTH + CELL_WIDTH * column as f32, HEADER_HEIGHT + theme::ROW * row as f32)
        };
        let (width, height) = (table.states.len(), table.commands.len());
        let size = offset(width, height);
        let origin = ui.allocate_space(size + vec2(0.0, theme::GAP)).1.min;
        let view = viewport.translate(origin.to_vec2());
        let range = |from: f32, to: f32, size: f32, count: usize| {
            (from / size) as usize..((to / size).ceil() as usize).min(count)
        };
        let columns = range(viewport.left(), viewport.right() - NAME_WIDTH, CELL_WIDTH, width);
        let rows = range(viewport.top(), viewport.bottom() - HEADER_HEIGHT, theme::ROW, height);
        let corner = |column: usize, row: usize| origin + offset(column, row);
        let clipped = |ui: &mut Ui, rect: Rect, clip: Rect| {
            let mut child = ui.new_child(UiBuilder::new().max_rect(rect));
            child.shrink_clip_rect(clip);
            child
        };
        let below = view.with_min_y(view.top() + HEADER_HEIGHT);
        let beside = view.with_min_x(view.left() + NAME_WIDTH);
        let cells = clipped(ui, view, below.intersect(beside));
        for row in rows {
            let (command, top) = (table.commands[row], corner(0, row).y);
            let icon = self.preview.row_icon(self.preview.command_icons(command));
            let name = self.preview.world.command_name(command);
            let header = ListRow { sense: Sense::hover(), ..ListRow::new(icon, name) };
            let rect = Rect::from_min_size(pos2(view.left(), top), vec2(NAME_WIDTH, theme::ROW));
            header.show(&mut clipped(ui, rect, below), &format!("Row {name}"));
            for column in columns.clone() {
                let rect = Rect::from_min_size(corner(column, row), vec2(CELL_WIDTH, theme::ROW));
                explanation = self.cell_ui(&cells, rect, column, row).or(explanation);
            }
        }
        let painter = ui.painter_at(beside);
        for column in columns {
            let (lead, tag) = self.column_heading(table.states[column]);
            let (family, leaf) = tag.rsplit_once('.').unwrap_or(("", tag));
            let upper = format!("{lead} {family}");
            for (text, down, color) in [(&*upper, 9.0, colors.dim), (leaf, 23.0, colors.text)] {
                let line =
                    widgets::layout_line(&painter, text, widgets::small_font(), CELL_WIDTH - 4.0);
                let at = pos2(corner(column, 0).x + CELL_WIDTH / 2.0, view.top() + down);
                widgets::paint_line(&painter, at, Align2::CENTER_CENTER, line, color);
            }
        }
        ui.painter().hline(view.x_range(), below.top(), Stroke::new(1.0, colors.line));
        explanation
    }

    fn column_heading(&self, state: Option<TagIndex>) -> (&'static str, &str) {
        let world = &*self.preview.world;
        let Some(tag) = state else { return ("as it is", "now") };
        let lead = if world.runtime().has_tag(self.unit, tag) { "without" } else { "with" };
        (lead, world.pack().tag_name(tag))
    }

    fn cell_ui(&self, ui: &Ui, rect: Rect, column: usize, row: usize) -> Option<Explanation> {
        use Availability::*;
        let (world, colors) = (&*self.preview.world, palette(ui));
        let (command, state) = (self.table.commands[row], self.table.states[column]);
        let (word, tone) = match &self.table.cells[column][row] {
            Available => ("yes".to_owned(), colors.good),
            MayRefuse { chance, .. } => (format!("{:.0}%", 100.0 - chance * 100.0), colors.warning),
            Unavailable(Reason::Refused { .. }) => ("refuses".to_owned(), colors.warning),
            Unavailable(_) => ("no".to_owned(), colors.bad),
        };
        let response = ui.interact(rect, ui.id().with((column, row)), Sense::click());
        let is_highlighted = response.hovered() || response.has_focus();
        let outline = if is_highlighted { Stroke::new(1.0, tone.text) } else { Stroke::NONE };
        let label = widgets::layout_line(ui.painter(), &word, widgets::small_font(), CELL_WIDTH);
        widgets::paint_pill(ui.painter(), rect.center(), label, tone, outline);
        let (lead, tag) = self.column_heading(state);
        let title = format!("{} {lead} {tag}: {word}", world.command_name(command));
        let response = widgets::as_button(response, &title, false).on_hover_ui(|ui| {
            ui.label(widgets::strong(&title, ui));
            causes_ui(ui, &self.causes(command, state), None);
        });
        response.clicked().then(|| {
            let time = super::describe_moment(world, world.now());
            let context = format!("{}, at {time}", world.name(self.unit));
            Explanation { title, context, causes: self.causes(command, state) }
        })
    }

    fn causes(&self, command: CommandIndex, state: Option<TagIndex>) -> Vec<Cause> {
        let describer = Describer { world: &*self.preview.world, project: self.preview.project() };
        with_tag_toggled(&mut self.table.runtime.borrow_mut(), self.unit, state, |runtime| {
            why::availability_causes(&describer, runtime, self.unit, command)
        })
    }
}
