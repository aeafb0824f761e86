//! Asks which layers of an imported map are walls, with a preview of the result.

use adjutant_project::import::{WallChoice, Walls};
use egui::{ColorImage, Image, ScrollArea, TextureHandle, TextureOptions, Ui, Vec2};

use super::dialogs::title_ui;
use crate::editor::theme::palette;
use crate::editor::widgets;

const PREVIEW_SIDE: f32 = 220.0;
/// For a longer layer path, the groups appear only in a tooltip.
const MAX_PATH_BYTES: usize = 28;

pub struct WallLayerPicker {
    /// Each with whether it is ticked.
    choices: Vec<(WallChoice, bool)>,
    has_no_walls: bool,
    /// The indices of the previewed layers, and their texture.
    picture: Option<(Vec<usize>, TextureHandle)>,
}

impl WallLayerPicker {
    pub fn new(choices: Vec<WallChoice>) -> Self {
        let choices = choices.into_iter().map(|choice| (choice, false)).collect();
        Self { choices, has_no_walls: false, picture: None }
    }

    /// Returns the current choice, if there is one.
    pub fn ui(&mut self, ui: &mut Ui, file: &str) -> Option<Walls> {
        title_ui(ui, "Which layers hold the walls?");
        ui.weak(format!("{file} does not say. Everything on a ticked layer becomes a wall."));
        ui.columns_const(|[left, right]| {
            let hovered = self.layers_ui(left);
            let shown =
                (0..self.choices.len()).filter(|&at| self.choices[at].1 || hovered == Some(at));
            self.preview_ui(right, shown.collect());
        });
        let ticked = self.choices.iter().filter(|(_, is_ticked)| *is_ticked);
        match Vec::from_iter(ticked.map(|(choice, _)| choice.layer.clone())) {
            layers if layers.is_empty() => self.has_no_walls.then_some(Walls::Nowhere),
            layers => Some(Walls::Layers(layers)),
        }
    }

    /// Returns the index of the hovered layer.
    fn layers_ui(&mut self, ui: &mut Ui) -> Option<usize> {
        let mut hovered = None;
        ui.spacing_mut().scroll = widgets::visible_scroll_bars();
        let list =
            ScrollArea::vertical().auto_shrink([false, true]).min_scrolled_height(PREVIEW_SIDE);
        list.max_height(PREVIEW_SIDE).show(ui, |ui| {
            for (at, (choice, is_ticked)) in self.choices.iter_mut().enumerate() {
                let name = if choice.layer.is_empty() { "(no name)" } else { &choice.layer };
                // A layer's own name comes last, and matters most.
                let short = name.rsplit('/').next().filter(|_| name.len() > MAX_PATH_BYTES);
                let tick = ui.checkbox(is_ticked, short.unwrap_or(name));
                let tick =
                    if name.len() > MAX_PATH_BYTES { tick.on_hover_text(name) } else { tick };
                self.has_no_walls &= !*is_ticked;
                hovered = tick.hovered().then_some(at).or(hovered);
            }
        });
        ui.separator();
        if ui.checkbox(&mut self.has_no_walls, "No walls").changed() {
            for (_, is_ticked) in &mut self.choices {
                *is_ticked = false;
            }
        }
        hovered
    }

    fn preview_ui(&mut self, ui: &mut Ui, shown: Vec<usize>) {
        let first = self.choices.iter().find_map(|(choice, _)| choice.preview.as_ref());
        let Some(size) = first.map(|preview| preview.size) else { return };
        let previews =
            Vec::from_iter(shown.iter().filter_map(|&at| self.choices[at].0.preview.as_ref()));
        let is_wall = |at: usize| previews.iter().any(|preview| preview.walls[at]);
        let (dots, colors) = (0..size[0] * size[1], palette(ui));
        let ground = ui.visuals().widgets.inactive.bg_fill;
        let share = 100 * dots.clone().filter(|&at| is_wall(at)).count() / dots.len();
        let caption = match shown.len() {
            0 => "Point at a layer to see its walls.".to_owned(),
            count if count > previews.len() => "Not every layer has a preview.".to_owned(),
            _ if share == 100 => "All wall. This may be a floor.".to_owned(),
            _ => format!("About {share}% of the map is wall."),
        };
        let picture = self.picture.take().filter(|(of, _)| *of == shown).unwrap_or_else(|| {
            let pixels = dots.map(|at| if is_wall(at) { colors.accent.text } else { ground });
            let image = ColorImage::new(size, pixels.collect());
            (shown, ui.ctx().load_texture("walls", image, TextureOptions::NEAREST))
        });
        let room = Vec2::new(ui.available_width(), PREVIEW_SIDE);
        ui.add(Image::new(&picture.1).fit_to_exact_size(room).alt_text("Preview of the walls"));
        ui.weak(caption);
        self.picture = Some(picture);
    }
}
