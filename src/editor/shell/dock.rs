//! The dockable panels, and their two default arrangements.

use adjutant_core::model::{AssetKind, Source};
use egui::{Color32, Stroke, Theme, Ui, UiBuilder, Visuals, WidgetText};
use egui_tiles::{
    Container, Linear, LinearDir, SimplificationOptions, TabState, Tabs, Tile, TileId, Tiles, Tree,
    UiResponse,
};

use super::views::Views;
use crate::editor::canvas::Canvas;
use crate::editor::debugger::{EventLog, Matrix, Timeline};
use crate::editor::dock_layout::{Arrangement, DockLayout, Pane};
use crate::editor::inspector;
use crate::editor::map::MapView;
use crate::editor::panels::{self, AssetList, TaskWeights};
use crate::editor::theme::palette_of;
use crate::editor::user_state::{SCALE_RANGE, ViewSettings};
use crate::editor::widgets::{self, glyphs};
use crate::editor::workspace::{Request, UiAction, Workspace};

/// In a shorter window, the map needs the space more than the timeline strip does.
const MIN_HEIGHT_FOR_STRIP: f32 = 760.0;

pub struct Dock {
    pub arrangement: Arrangement,
    /// One for each arrangement.
    trees: [Tree<Pane>; 2],
    panels: PanelStates,
    /// The panel that fills the window for now.
    maximized: Option<Pane>,
    /// The panel that was last pointed at.
    pub pointed_at: Pane,
}

#[derive(Default)]
struct PanelStates {
    assets: AssetList,
    views: Views,
    changes: panels::ChangesPanel,
    compare: panels::ComparePanel,
    table: panels::TablePanel,
    variables: panels::Variables,
    map: MapView,
    weights: TaskWeights,
    timeline: Timeline,
    events: EventLog,
    matrix: Matrix,
}

impl Default for Dock {
    fn default() -> Self {
        let trees = Arrangement::ALL.map(Arrangement::default_tree);
        Self {
            arrangement: Arrangement::Design,
            trees,
            panels: PanelStates::default(),
            maximized: None,
            pointed_at: Pane::Inspector,
        }
    }
}

impl Dock {
    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.painter().rect_filled(ui.max_rect(), 0.0, palette_of(ui.visuals()).line);
        let tree = &mut self.trees[self.arrangement as usize];
        if !workspace.preview.is_loading() {
            show_colony_panels(tree, workspace.preview.workers().next().is_some());
        }
        let changes = tree.tiles.find_pane(&Pane::Changes);
        workspace.comparison.is_shown =
            changes.is_some_and(|tile| tree.active_tiles().contains(&tile));
        workspace.comparison.update(&workspace.document);
        let timeline = tree.tiles.find_pane(&Pane::Timeline);
        let is_hidden = timeline.is_none_or(|tile| !tree.active_tiles().contains(&tile));
        let mut room = ui.max_rect();
        let is_tall = room.height() >= MIN_HEIGHT_FOR_STRIP;
        // The strip lets the user seek while the map and the tree are in view.
        if is_hidden && is_tall && self.arrangement == Arrangement::Design {
            let strip = room.with_min_y(room.bottom() - Timeline::STRIP_HEIGHT);
            room.max.y = strip.top() - 1.0;
            let ui = &mut ui.new_child(UiBuilder::new().id_salt("strip").max_rect(strip));
            ui.painter().rect_filled(strip, 0.0, ui.visuals().panel_fill);
            self.panels.timeline.strip_ui(ui, workspace);
        }
        let ui = &mut ui.new_child(UiBuilder::new().id_salt("panels").max_rect(room));
        let (panels, pointed_at) = (&mut self.panels, &mut self.pointed_at);
        let mut behavior =
            DockBehavior { workspace, panels, pointed_at, is_maximized: self.maximized.is_some() };
        match self.maximized {
            Some(pane) => Tree::new_tabs("maximized", vec![pane]).ui(&mut behavior, ui),
            None => tree.ui(&mut behavior, ui),
        }
    }

    pub fn toggle_maximized(&mut self) {
        self.maximized = self.maximized.xor(Some(self.pointed_at));
    }

    pub fn arrange(&mut self, arrangement: Arrangement) {
        (self.arrangement, self.maximized) = (arrangement, None);
    }

    /// Brings a panel's tab to the front.
    pub fn show(&mut self, pane: Pane) {
        self.maximized.take_if(|it| *it != pane);
        self.trees[self.arrangement as usize]
            .make_active(|_, tile| matches!(tile, Tile::Pane(held) if *held == pane));
    }

    pub fn reset_panels(&mut self) {
        self.trees[self.arrangement as usize] = self.arrangement.default_tree();
    }

    pub fn view(&self, ctx: &egui::Context) -> ViewSettings {
        ViewSettings {
            is_dark: ctx.theme() == Theme::Dark,
            scale: ctx.zoom_factor(),
            arrangement: self.arrangement,
            layouts: self.trees.each_ref().map(DockLayout::from_tree),
        }
    }

    /// A layout that is missing, or that has no place for a panel, is replaced by the default.
    pub fn set_view(&mut self, ctx: &egui::Context, view: &ViewSettings) {
        ctx.set_theme(if view.is_dark { Theme::Dark } else { Theme::Light });
        ctx.set_zoom_factor(if SCALE_RANGE.contains(&view.scale) { view.scale } else { 1.0 });
        self.arrangement = view.arrangement;
        self.trees = Arrangement::ALL.map(|arrangement| {
            let fallback = arrangement.default_tree();
            let layout = view.layouts[arrangement as usize].as_ref();
            layout.and_then(|layout| layout.to_tree(&fallback)).unwrap_or(fallback)
        });
    }

    /// Call when the project is closed.
    pub fn reset_panel_states(&mut self) {
        self.panels = PanelStates::default();
    }

    pub fn table(&mut self) -> &mut panels::TablePanel {
        &mut self.panels.table
    }

    pub fn canvas(&mut self, workspace: &Workspace) -> &mut Canvas {
        self.panels.views.canvas(workspace)
    }
}

/// Hides the panels about workers in a world that has none, and any group that this leaves empty.
fn show_colony_panels(tree: &mut Tree<Pane>, has_workers: bool) {
    for tile in [Pane::TaskWeights, Pane::Preferences]
        .map(|pane| tree.tiles.find_pane(&pane))
        .into_iter()
        .flatten()
    {
        let has_changed = tree.is_visible(tile) != has_workers;
        tree.set_visible(tile, has_workers);
        let Some(group) = tree.tiles.parent_of(tile) else { continue };
        let tabs = tree.tiles.get_container(group).map(|it| it.children_vec()).unwrap_or_default();
        tree.set_visible(group, tabs.iter().any(|&it| tree.is_visible(it)));
        if let Some(Tile::Container(Container::Tabs(group))) =
            tree.tiles.get_mut(group).filter(|_| has_changed && has_workers && tabs[0] == tile)
        {
            group.set_active(tile);
        }
    }
}

impl Arrangement {
    const ALL: [Self; 2] = [Self::Design, Self::Sandbox];

    fn default_tree(self) -> Tree<Pane> {
        use LinearDir::{Horizontal, Vertical};
        use Pane::*;
        let tiles = &mut Tiles::default();
        let root = match self {
            Self::Design => {
                let lower = [
                    (tabs(tiles, &[Map, Timeline, Events, Matrix, Preferences, Changes]), 59.0),
                    (tabs(tiles, &[Queues, TaskWeights, Variables, Problems]), 41.0),
                ];
                let middle = [
                    (tabs(tiles, &[Tree, Table, Compare]), 51.0),
                    (split(tiles, Horizontal, &lower), 49.0),
                ];
                let columns = [
                    (tabs(tiles, &[Assets]), 14.0),
                    (split(tiles, Vertical, &middle), 62.0),
                    (tabs(tiles, &[Inspector]), 24.0),
                ];
                split(tiles, Horizontal, &columns)
            }
            Self::Sandbox => {
                let right = [
                    (tabs(tiles, &[TaskWeights, Variables, Inspector, Assets, Problems]), 51.0),
                    (tabs(tiles, &[Queues]), 24.0),
                    (tabs(tiles, &[Preferences]), 24.0),
                ];
                let left = [
                    (tabs(tiles, &[Map, Tree, Table, Compare]), 73.0),
                    (tabs(tiles, &[Timeline, Events, Matrix, Changes]), 27.0),
                ];
                let columns =
                    [(split(tiles, Vertical, &left), 64.0), (split(tiles, Vertical, &right), 36.0)];
                split(tiles, Horizontal, &columns)
            }
        };
        egui_tiles::Tree::new(format!("{self:?}"), root, std::mem::take(tiles))
    }
}

fn tabs(tiles: &mut Tiles<Pane>, panes: &[Pane]) -> TileId {
    let panes = panes.iter().map(|&pane| tiles.insert_pane(pane)).collect();
    tiles.insert_tab_tile(panes)
}

fn split(tiles: &mut Tiles<Pane>, direction: LinearDir, parts: &[(TileId, f32)]) -> TileId {
    let mut linear = Linear::new(direction, parts.iter().map(|&(part, _)| part).collect());
    // A panel that is docked later gets a share of 1, which should be about an equal one.
    for &(part, percent) in parts {
        linear.shares.set_share(part, percent / 50.0);
    }
    tiles.insert_container(linear)
}

struct DockBehavior<'a> {
    workspace: &'a mut Workspace,
    panels: &'a mut PanelStates,
    pointed_at: &'a mut Pane,
    is_maximized: bool,
}

impl egui_tiles::Behavior<Pane> for DockBehavior<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        let (workspace, panels) = (&mut *self.workspace, &mut *self.panels);
        ui.set_clip_rect(ui.max_rect().intersect(ui.clip_rect()));
        ui.painter().rect_filled(ui.max_rect(), 0.0, ui.visuals().panel_fill);
        if ui.ctx().pointer_hover_pos().is_some_and(|at| ui.max_rect().contains(at))
            && !widgets::is_menu_open(ui.ctx())
        {
            *self.pointed_at = *pane;
        }
        match pane {
            Pane::Changes => panels.changes.ui(ui, workspace),
            Pane::Assets => panels.assets.ui(ui, workspace),
            Pane::Tree => panels.views.ui(ui, workspace),
            Pane::Inspector => {
                panels.views.canvas(workspace).is_inspector_hovered =
                    ui.rect_contains_pointer(ui.max_rect());
                inspector::inspector_ui(ui, workspace);
            }
            Pane::Problems => panels::problems_ui(ui, workspace),
            Pane::Compare => panels.compare.ui(ui, workspace),
            Pane::Table => panels.table.ui(ui, workspace),
            // The remaining panes show the world.
            _ if workspace.preview.is_loading() => widgets::hint_ui(ui, "Starting the scenario…"),
            Pane::Map => panels.map.ui(ui, workspace),
            Pane::Queues => panels::queues_ui(ui, workspace),
            Pane::Timeline => panels.timeline.ui(ui, workspace),
            Pane::Events => panels.events.ui(ui, workspace),
            Pane::Matrix => panels.matrix.ui(ui, workspace),
            Pane::TaskWeights => panels.weights.ui(ui, workspace),
            Pane::Preferences => panels::preferences_ui(ui, workspace),
            Pane::Variables => panels.variables.ui(ui, workspace),
        }
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> WidgetText {
        let document = &self.workspace.document;
        match (pane, &self.workspace.focus.tree) {
            (Pane::Tree, Some(tree)) => {
                let sources =
                    [Source::Asset(AssetKind::Tree.with_id(tree)), Source::Layout(tree.clone())];
                let is_unsaved = sources.iter().any(|source| document.unsaved().contains(source));
                let title = document.project().title(&AssetKind::Tree.with_id(tree));
                format!("{title} tree{}", if is_unsaved { " •" } else { "" })
            }
            (Pane::Problems, _) if !document.checked().problems.is_empty() => {
                format!("Problems {}", document.checked().problems.len())
            }
            (Pane::TaskWeights, _) => "Task weights".to_owned(),
            _ => format!("{pane:?}"),
        }
        .into()
    }

    fn top_bar_right_ui(
        &mut self,
        tiles: &Tiles<Pane>,
        ui: &mut Ui,
        _: TileId,
        tabs: &Tabs,
        _: &mut f32,
    ) {
        let active = tabs.active.and_then(|it| tiles.get_pane(&it)).copied();
        let Some(pane) = active.filter(|it| {
            self.is_maximized || matches!(it, Pane::Map | Pane::Tree | Pane::Table | Pane::Compare)
        }) else {
            return;
        };
        let (glyph, verb) = if self.is_maximized {
            (glyphs::ARROWS_IN_SIMPLE, "Restore")
        } else {
            (glyphs::ARROWS_OUT_SIMPLE, "Enlarge")
        };
        ui.add_space(2.0);
        if widgets::icon_button(ui, glyph, &format!("{verb} the {pane:?} panel")).clicked() {
            *self.pointed_at = pane;
            self.workspace.requests.push(Request::Action(UiAction::Maximize));
        }
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..SimplificationOptions::default() }
    }

    fn tab_hover_cursor_icon(&self) -> egui::CursorIcon {
        egui::CursorIcon::Default
    }

    fn tab_bar_height(&self, _: &egui::Style) -> f32 {
        28.0
    }

    fn tab_title_spacing(&self, _: &Visuals) -> f32 {
        7.0
    }

    fn min_size(&self) -> f32 {
        140.0
    }

    fn tab_bar_color(&self, visuals: &Visuals) -> Color32 {
        palette_of(visuals).surface
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn tab_text_color(
        &self,
        visuals: &Visuals,
        _: &Tiles<Pane>,
        _: TileId,
        state: &TabState,
    ) -> Color32 {
        if state.active { palette_of(visuals).strong } else { palette_of(visuals).dim }
    }

    fn resize_stroke(&self, style: &egui::Style, state: egui_tiles::ResizeState) -> Stroke {
        let colors = palette_of(&style.visuals);
        let is_idle = state == egui_tiles::ResizeState::Idle;
        Stroke::new(1.0, if is_idle { colors.line } else { colors.accent.text })
    }
}
