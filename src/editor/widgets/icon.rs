//! Command icons as textures, and the buttons that show them.

use std::sync::Arc;

use adjutant_core::model::{AssetKind, Icon, IconState, Icons};
use adjutant_project::{Project, icons};
use egui::{Align2, Color32, ColorImage, Context, Id, Painter, Rect, Response, Ui, pos2, vec2};
use image::imageops::{self, FilterType};

use super::{glyphs, paint_glyph};
use crate::editor::theme::{self, Palette, palette};

/// Paints an icon. A built-in one is colored with `tint`, and a project's own keeps its colors.
pub fn paint_icon(
    painter: &Painter,
    project: &Project,
    icons: &Icons,
    state: IconState,
    rect: Rect,
    tint: Color32,
) {
    let ctx = painter.ctx();
    let file = match icons.get(state).or(icons.normal.as_ref()) {
        Some(Icon::File(path)) => Some(project.icon_files.get(path).map(|file| file.serial)),
        _ => None,
    };
    // Textures have no mipmaps, so each size is scaled ahead of time.
    let pixels = (rect.width() * ctx.pixels_per_point()).round() as u32;
    let pixels = pixels.next_multiple_of(2).clamp(4, icons::SIDE_PIXELS);
    let id = Id::new((icons.get(state), &icons.normal, state, file));
    let texture = cached(ctx, id.with(pixels), || {
        let image = cached(ctx, id, || thumbnail(project, icons, state))?;
        let scale = |side: u32| (side * pixels / image.width().max(image.height())).max(1);
        let (width, height) = (scale(image.width()), scale(image.height()));
        let scaled = imageops::resize(&*image, width, height, FilterType::CatmullRom);
        let size = [scaled.width() as usize, scaled.height() as usize];
        let image = ColorImage::from_rgba_premultiplied(size, &scaled);
        Some(ctx.load_texture("icon", image, egui::TextureOptions::LINEAR))
    });
    let Some(texture) = texture else {
        return paint_glyph(painter, rect.center(), glyphs::IMAGE_BROKEN, tint);
    };
    let size = texture.size_vec2() * (rect.width() / texture.size_vec2().max_elem());
    let rect = Rect::from_center_size(rect.center(), size);
    let rect = egui::emath::GuiRounding::round_to_pixels(rect, ctx.pixels_per_point());
    let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
    painter.image(texture.id(), rect, whole, if file.is_some() { Color32::WHITE } else { tint });
}

/// Returns the icon with premultiplied alpha, so that scaling leaves no dark fringe.
fn thumbnail(project: &Project, icons: &Icons, state: IconState) -> Option<Arc<image::RgbaImage>> {
    let mut image = icons::render(project, icons, state).ok()?;
    for image::Rgba([r, g, b, a]) in image.pixels_mut() {
        [*r, *g, *b, _] = Color32::from_rgba_unmultiplied(*r, *g, *b, *a).to_array();
    }
    Some(Arc::new(icons::thumbnail(image)))
}

fn cached<T: Clone + Send + Sync + 'static>(ctx: &Context, id: Id, make: impl FnOnce() -> T) -> T {
    ctx.data(|data| data.get_temp(id)).unwrap_or_else(|| {
        let value = make();
        ctx.data_mut(|data| data.insert_temp(id, value.clone()));
        value
    })
}

pub fn builtin_icons(name: &str) -> Icons {
    Icons { normal: Some(Icon::Builtin(name.to_owned())), ..Icons::default() }
}

pub fn icon_state(response: &Response, is_available: bool, is_armed: bool) -> IconState {
    if !is_available {
        IconState::Disabled
    } else if is_armed || response.is_pointer_button_down_on() {
        IconState::Pressed
    } else if response.hovered() || response.has_focus() {
        IconState::Hovered
    } else {
        IconState::Normal
    }
}

/// Paints a command's button as a game might show it.
pub fn paint_command_button(
    ui: &Ui,
    project: &Project,
    icons: &Icons,
    state: IconState,
    rect: Rect,
) {
    let colors = palette(ui);
    let (fill, tint) = match state {
        IconState::Normal => (colors.raised, colors.strong),
        IconState::Hovered => (colors.hover, colors.strong),
        IconState::Pressed => (colors.selection, colors.on_selection),
        IconState::Disabled => (colors.surface, colors.strong),
    };
    ui.painter().rect_filled(rect, theme::CORNER + 1.0, fill);
    let icon_rect = rect.shrink((rect.width() * 0.2).round());
    paint_icon(ui.painter(), project, icons, state, icon_rect, tint);
}

/// Paints a hotkey or a count in a corner of a command's button.
pub fn paint_corner_text(ui: &Ui, button: Rect, corner: Align2, text: &str, color: Color32) {
    let at = corner.pos_in_rect(&button.shrink2(vec2(2.5, 1.0)));
    ui.painter().text(at, corner, text, egui::FontId::proportional(9.5), color);
}

/// Marks a button as one that opens a submenu, with a folded corner.
pub fn paint_submenu_mark(ui: &Ui, button: Rect) {
    let corner = button.right_top() + vec2(-2.0, 2.0);
    let points = vec![corner, corner + vec2(0.0, 9.0), corner - vec2(9.0, 0.0)];
    ui.painter().add(egui::Shape::convex_polygon(
        points,
        palette(ui).accent.text,
        egui::Stroke::NONE,
    ));
}

pub fn asset_glyph(kind: AssetKind) -> &'static str {
    match kind {
        AssetKind::Command => glyphs::CURSOR_CLICK,
        AssetKind::Tree => glyphs::TREE_STRUCTURE,
        AssetKind::ActorKind => glyphs::USER,
        AssetKind::TaskType => glyphs::SHOVEL,
        AssetKind::Action => glyphs::PUZZLE_PIECE,
        AssetKind::Map => glyphs::MAP_TRIFOLD,
        AssetKind::Scenario => glyphs::FILM_SLATE,
    }
}

pub fn action_glyph(project: &Project, id: &str) -> &'static str {
    use adjutant_core::model::catalog::Builtin::{self, *};
    Builtin::find(&project.actions, id).map_or(glyphs::PUZZLE_PIECE, |builtin| match builtin {
        Wait | WaitUntil => glyphs::TIMER,
        MoveTo | Follow | Flee | Wander | Dash => glyphs::FOOTPRINTS,
        Face | Turn => glyphs::EYE,
        MakeNoise => glyphs::SPEAKER_HIGH,
        WalkRoute => glyphs::PATH,
        AddTag | RemoveTag | HoldTag => glyphs::TAG,
        ChangeAttribute | SetAttribute => glyphs::HEARTBEAT,
        SetVariable | Remember => glyphs::NOTE_PENCIL,
        SendEvent => glyphs::BROADCAST,
        Say => glyphs::CHAT_CIRCLE,
        UseAbility => glyphs::SPARKLE,
        Spawn | Produce => glyphs::USER_PLUS,
        SetRally => glyphs::FLAG,
        Remove => glyphs::USER_MINUS,
        Work => glyphs::HAMMER,
        FindMaterial => glyphs::MAGNIFYING_GLASS,
        PickUp | PutDown | UseUp => glyphs::PACKAGE,
        Transform => glyphs::SWAP,
        PostTask => glyphs::SHOVEL,
        RunCommand => glyphs::PLAY_CIRCLE,
        IssueOrder | AppendOrder | InsertOrder | SmartOrder | CancelOrder => glyphs::MEGAPHONE,
    })
}

pub fn severity_icon(ui: &Ui, is_error: bool) -> (&'static str, Color32) {
    let Palette { bad, warning, .. } = palette(ui);
    if is_error { (glyphs::X_CIRCLE, bad.text) } else { (glyphs::WARNING, warning.text) }
}
