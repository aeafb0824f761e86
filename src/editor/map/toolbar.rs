//! The toolbar of colony tools and overlays above the map, and the active tool's options.

use adjutant_core::runtime::KindIndex;
use egui::{Align, Align2, Layout, Rect, Response, Sense, Ui, UiBuilder, Vec2, vec2};

use super::layers::{LAYERS, Layers};
use super::tools::{self, Tool, Tools};
use crate::editor::preview::Preview;
use crate::editor::theme::{self, Tone, palette};
use crate::editor::widgets::{self, RowIcon, glyphs};

pub const HEIGHT: f32 = 36.0;

struct ToolEntry<'a> {
    tool: Tool,
    icon: RowIcon<'a>,
    label: String,
    disabled_reason: Option<&'static str>,
}

impl ToolEntry<'_> {
    /// Returns an empty label for a tool whose icon is clear enough.
    fn terse_label(&self) -> &str {
        let is_clear = matches!(self.tool, Tool::Select | Tool::Forbid | Tool::Cancel);
        if is_clear { "" } else { &self.label }
    }
}

pub fn toolbar_ui(
    ui: &mut Ui,
    rect: Rect,
    preview: &Preview,
    tools: &mut Tools,
    layers: &mut Layers,
) {
    let entries = entries(preview);
    let rect = rect.shrink2(vec2(theme::GAP, 0.0));
    let text_width =
        |text: &str, font| widgets::layout_line(ui.painter(), text, font, 120.0).size().x;
    let width = |label: &str| {
        if label.is_empty() { 32.0 } else { text_width(label, widgets::body_font()) + 37.0 }
    };
    let labelled: f32 = entries.iter().map(|it| width(&it.label)).sum();
    let terse: f32 = entries.iter().map(|it| width(it.terse_label())).sum();
    let chips: f32 = LAYERS.iter().map(|it| text_width(it.1, widgets::small_font()) + 20.0).sum();
    // As the room shrinks, the plainest tools lose their labels, then the overlays fold into a
    // menu, and then all labels go, the menu's last.
    let has_chips = terse + chips < rect.width() + theme::GAP;
    let has_labels = terse + 72.0 < rect.width();
    let has_named_menu = width("") * entries.len() as f32 + 80.0 < rect.width();
    let is_terse = labelled + if has_chips { chips - theme::GAP } else { 72.0 } >= rect.width();

    let builder = UiBuilder::new().id_salt("layers").max_rect(rect);
    let right = &mut ui.new_child(builder.layout(Layout::right_to_left(Align::Center)));
    right.spacing_mut().item_spacing.x = 4.0;
    if has_chips {
        for (layer, label, help) in LAYERS.into_iter().rev() {
            layer_chip(right, layers.enabled_mut(layer), label, help);
        }
        if labelled + chips + 48.0 < rect.width() {
            right.weak("Show ");
        }
    } else {
        let button = if has_named_menu {
            widgets::flat_button(right, glyphs::STACK, "Show")
        } else {
            widgets::icon_button(right, glyphs::STACK, "Show")
        };
        let menu = egui::Popup::menu(&button)
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        menu.show(|ui| {
            for (layer, label, help) in LAYERS {
                let switch = widgets::switch_ui(ui, layers.enabled_mut(layer), label);
                widgets::named(switch, &format!("Show {label}")).on_hover_text(help);
            }
        });
    }

    let room = rect.with_max_x(right.min_rect().left());
    let left = &mut ui.new_child(UiBuilder::new().id_salt("tools").max_rect(room));
    egui::ScrollArea::horizontal().show(left, |ui| {
        ui.set_min_height(HEIGHT);
        ui.horizontal_centered(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for entry in entries {
                let is_chosen = tools.tool == entry.tool;
                let label = if is_terse { entry.terse_label() } else { &entry.label };
                let label = if has_labels { label } else { "" };
                let button = ui.add_enabled_ui(entry.disabled_reason.is_none(), |ui| {
                    tool_button(ui, entry.icon, label, is_chosen)
                });
                let name = format!("Tool {}", entry.label);
                let button = widgets::as_button(button.inner, &name, is_chosen)
                    .on_hover_text(format!("{}: {}", entry.label, help(entry.tool)))
                    .on_disabled_hover_text(entry.disabled_reason.unwrap_or_default());
                if button.clicked() {
                    tools.set_tool(if is_chosen { Tool::Select } else { entry.tool });
                }
            }
        });
    });
}

fn entries(preview: &Preview) -> Vec<ToolEntry<'_>> {
    let entry = |tool: Tool, glyph: &'static str, label: &str| ToolEntry {
        tool,
        icon: RowIcon::Glyph(glyph),
        label: label.to_owned(),
        disabled_reason: None,
    };
    let designations = tools::designations(preview).into_iter().map(|task_type| {
        let name = preview.world.pack().task_types[task_type].name.as_str();
        let plain = entry(Tool::Designate(task_type), glyphs::SHOVEL, name);
        let icon =
            preview.task_icons(task_type).map(|icons| RowIcon::Command(preview.project(), icons));
        ToolEntry { icon: icon.unwrap_or(plain.icon), ..plain }
    });
    let lacks_blueprints = tools::blueprints(preview).is_empty();
    let mut entries = vec![entry(Tool::Select, glyphs::CURSOR, "Select")];
    entries.extend(designations);
    entries.extend([
        ToolEntry {
            disabled_reason: lacks_blueprints
                .then_some("Nothing can be built yet. Make an actor kind a blueprint."),
            ..entry(Tool::Build, glyphs::WALL, "Build")
        },
        entry(Tool::SetWeight, glyphs::PAINT_BRUSH, "Weight 1–9"),
        entry(Tool::Alert, glyphs::SIREN, "Alert"),
        entry(Tool::Forbid, glyphs::PROHIBIT, "Forbid"),
        entry(Tool::Cancel, glyphs::ERASER, "Cancel"),
    ]);
    entries
}

fn help(tool: Tool) -> &'static str {
    match tool {
        Tool::Select => "Click or box units, and give them orders.",
        Tool::Designate(_) => "Click or drag to post this task on every suitable object.",
        Tool::Build => "Click or drag to place blueprints. Hold Shift for the outline of a room.",
        Tool::SetWeight => "Click or drag to set object weights. Keys 1 to 9 change the brush.",
        Tool::Alert => "Click or drag to raise an alert, and again to end it.",
        Tool::Forbid => "Click or drag to forbid objects, and again to allow them.",
        Tool::Cancel => "Click or drag to remove designations and blueprints.",
    }
}

pub fn tool_button(ui: &mut Ui, icon: RowIcon<'_>, label: &str, is_chosen: bool) -> Response {
    let (colors, shown) =
        (palette(ui), widgets::layout_line(ui.painter(), label, widgets::body_font(), 120.0));
    let icon_width = if matches!(icon, RowIcon::None) { 0.0 } else { 16.0 };
    let gap = if label.is_empty() || icon_width == 0.0 { 0.0 } else { 6.0 };
    let size = vec2((icon_width + gap + shown.size().x + 14.0).max(theme::ROW), theme::ROW);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    if is_chosen || response.hovered() {
        let fill = if is_chosen { colors.selection } else { colors.hover };
        ui.painter().rect_filled(rect, theme::CORNER, fill);
    }
    let text = if is_chosen { colors.on_selection } else { colors.text };
    let quiet = if is_chosen { colors.on_selection } else { colors.dim };
    let icon_rect = Rect::from_center_size(rect.left_center() + Vec2::X * 15.0, Vec2::splat(16.0));
    icon.paint(ui, icon_rect, quiet);
    let middle = rect.center() + Vec2::X * (icon_width + gap) / 2.0;
    widgets::paint_line(ui.painter(), middle, Align2::CENTER_CENTER, shown, text);
    widgets::paint_focus(ui, &response, theme::CORNER);
    response
}

pub fn layer_chip(ui: &mut Ui, is_on: &mut bool, label: &str, help: &str) {
    let colors = palette(ui);
    let tone = if *is_on {
        Tone { text: colors.on_selection, fill: colors.selection }
    } else {
        Tone { text: colors.dim, fill: colors.surface }
    };
    let chip = widgets::chip(ui, label, tone, Sense::click());
    *is_on ^=
        widgets::as_button(chip, &format!("Show {label}"), *is_on).on_hover_text(help).clicked();
}

/// Shows the active tool's options and instructions in place of the command card.
pub fn tray_ui(ui: &mut Ui, area: Rect, preview: &Preview, tools: &mut Tools) {
    let tray = area.with_min_y(area.bottom() - HEIGHT - theme::GAP);
    ui.painter().rect_filled(tray, 0.0, palette(ui).panel);
    ui.interact(tray, ui.id().with("tray"), Sense::click_and_drag());
    let inside = tray.shrink2(vec2(theme::GAP, 0.0));
    let ui = &mut ui.new_child(UiBuilder::new().id_salt("choices").max_rect(inside));
    egui::ScrollArea::horizontal().show(ui, |ui| {
        ui.set_min_height(tray.height());
        ui.horizontal_centered(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            match tools.tool {
                Tool::Build => {
                    for kind in tools::blueprints(preview) {
                        blueprint_ui(ui, preview, tools, kind);
                    }
                }
                Tool::SetWeight => {
                    for weight in 1..=9_u8 {
                        let chosen = tools.weight == weight;
                        let button = tool_button(ui, RowIcon::None, &weight.to_string(), chosen);
                        let name = format!("Brush {weight}");
                        if widgets::as_button(button, &name, chosen).clicked() {
                            tools.weight = weight;
                        }
                    }
                }
                _ => {}
            }
            ui.add_space(theme::GAP);
            let hint = format!("{} Esc deselects the tool.", help(tools.tool));
            ui.add(egui::Label::new(egui::RichText::new(hint).weak()).truncate());
        });
    });
}

fn blueprint_ui(ui: &mut Ui, preview: &Preview, tools: &mut Tools, kind: KindIndex) {
    let pack = preview.world.pack();
    let is_chosen = tools.blueprint == Some(kind);
    let def = &pack.kinds[kind];
    let icons = preview.kind_icons(kind);
    let icon = icons.as_ref().map_or(RowIcon::Glyph(glyphs::WALL), |it| preview.row_icon(Some(it)));
    let button = tool_button(ui, icon, def.name.as_str(), is_chosen);
    let costs =
        def.materials.iter().map(|&(tag, count)| format!("{count} × {}", pack.tag_name(tag)));
    let costs = costs.reduce(|all, next| format!("{all}, {next}"));
    let help = format!("It needs {}.", costs.as_deref().unwrap_or("no materials of its own"));
    let name = format!("Blueprint {}", def.name);
    if widgets::as_button(button, &name, is_chosen).on_hover_text(help).clicked() {
        tools.blueprint = Some(kind);
    }
}
