//! The editor's colors and sizes.

use adjutant_core::model::TerrainType;
use adjutant_project::versions::ChangeKind;
use egui::{Color32, CornerRadius, FontId, Margin, Shadow, Stroke, TextStyle, Theme, vec2};

pub const TOP_BAR: f32 = 38.0;
pub const ROW: f32 = 24.0;
pub const GAP: f32 = 8.0;
pub const CORNER: f32 = 4.0;
pub const TEXT: f32 = 13.0;
pub const SMALL: f32 = 11.5;
pub const ICON: f32 = 15.0;

/// A text color, and a muted fill that goes behind it.
#[derive(Clone, Copy, PartialEq)]
pub struct Tone {
    pub text: Color32,
    pub fill: Color32,
}

pub struct Palette {
    pub canvas: Color32,
    pub panel: Color32,
    /// Fields, headers and nodes.
    pub surface: Color32,
    pub raised: Color32,
    pub hover: Color32,
    pub line: Color32,
    pub wire: Color32,
    pub strong: Color32,
    pub text: Color32,
    pub dim: Color32,
    pub selection: Color32,
    pub on_selection: Color32,
    pub accent: Tone,
    pub good: Tone,
    pub warning: Tone,
    pub bad: Tone,
    pub condition: Color32,
    pub ground: Color32,
    pub ground_line: Color32,
    pub wall: Color32,
    /// The tint for terrain that has no color of its own.
    earth: Color32,
    /// The distance overlay's color at the nearest tiles.
    pub distance_field: Color32,
    pub teams: [Color32; 5],
    pub no_team: Color32,
    /// The icon on a team's color.
    pub on_team: Color32,
}

impl Palette {
    pub fn terrain_color(&self, terrain: &TerrainType) -> Color32 {
        let (tint, share) =
            terrain.color.map_or((self.earth, 0.25), |(r, g, b)| (Color32::from_rgb(r, g, b), 0.4));
        if terrain.wall { self.wall } else { self.ground }.lerp_to_gamma(tint, share)
    }

    /// A team that is named after a color gets it, and the others take the remaining colors.
    pub fn team_colors<'a>(&self, names: impl Iterator<Item = &'a str>) -> Vec<Color32> {
        const NAMED: [&str; 5] = ["blue", "red", "green", "yellow", "purple"];
        let by_name = |name: &str| NAMED.iter().position(|color| name.eq_ignore_ascii_case(color));
        let named: Vec<Option<usize>> = names.map(by_name).collect();
        let free: Vec<usize> = (0..NAMED.len()).filter(|&at| !named.contains(&Some(at))).collect();
        let mut free = free.iter().copied().cycle();
        named
            .iter()
            .map(|at| at.or_else(|| free.next()).map_or(self.no_team, |at| self.teams[at]))
            .collect()
    }

    /// Green is taken on the canvas by what is running, so what was added is blue.
    pub fn of_change(&self, kind: ChangeKind) -> Tone {
        match kind {
            ChangeKind::Added => self.accent,
            ChangeKind::Removed => self.bad,
            ChangeKind::Changed => Tone {
                text: self.condition,
                fill: self.surface.lerp_to_gamma(self.condition, 0.25),
            },
        }
    }

    pub fn plain(&self) -> Tone {
        Tone { text: self.text, fill: self.raised }
    }
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const fn tone(text: u32, fill: u32) -> Tone {
    Tone { text: rgb(text), fill: rgb(fill) }
}

const DARK: Palette = Palette {
    canvas: rgb(0x0b0c0e),
    panel: rgb(0x101113),
    surface: rgb(0x1c1d22),
    raised: rgb(0x272930),
    hover: rgb(0x33363f),
    line: rgb(0x2a2c33),
    wire: rgb(0x5a5f6b),
    strong: rgb(0xf4f5f7),
    text: rgb(0xd0d3da),
    dim: rgb(0x9297a3),
    selection: rgb(0x1d4fa0),
    on_selection: rgb(0xffffff),
    accent: tone(0x64a4ff, 0x16294a),
    good: tone(0x4cd99a, 0x153d2d),
    warning: tone(0xf2ab42, 0x3a2a12),
    bad: tone(0xff8d9b, 0x431c25),
    condition: rgb(0xb794f6),
    ground: rgb(0x181e1a),
    ground_line: Color32::from_black_alpha(48),
    wall: rgb(0x3b3f48),
    earth: rgb(0x7a6a58),
    distance_field: rgb(0x27467a),
    teams: [rgb(0x4c95ff), rgb(0xff6b80), rgb(0x4cd99a), rgb(0xf2c94c), rgb(0xb794f6)],
    no_team: rgb(0xd0d3da),
    on_team: rgb(0x1a1b20),
};

const LIGHT: Palette = Palette {
    canvas: rgb(0xf1f2f5),
    panel: rgb(0xffffff),
    surface: rgb(0xeceef2),
    raised: rgb(0xe0e3e9),
    hover: rgb(0xd3d7df),
    line: rgb(0xd5d8df),
    wire: rgb(0x8a909c),
    strong: rgb(0x0e1013),
    text: rgb(0x262930),
    dim: rgb(0x5b606b),
    selection: rgb(0x2563c9),
    on_selection: rgb(0xffffff),
    accent: tone(0x1a56b8, 0xdbe8fd),
    good: tone(0x0b6b42, 0xd0f1e1),
    warning: tone(0x8a5200, 0xfbe9c9),
    bad: tone(0xab1f36, 0xfcdde2),
    condition: rgb(0x6b3fc4),
    ground: rgb(0xe9efe7),
    ground_line: Color32::from_black_alpha(14),
    wall: rgb(0x9aa0ac),
    earth: rgb(0x9c8468),
    distance_field: rgb(0x9dbff5),
    teams: [rgb(0x62a1fb), rgb(0xfb7d8e), rgb(0x45c78e), rgb(0xe6bd3f), rgb(0xb08cf0)],
    no_team: rgb(0xfafbfc),
    on_team: rgb(0x1a1b20),
};

pub fn palette(ui: &egui::Ui) -> &'static Palette {
    palette_of(ui.visuals())
}

pub fn palette_of(visuals: &egui::Visuals) -> &'static Palette {
    if visuals.dark_mode { &DARK } else { &LIGHT }
}

pub fn install(ctx: &egui::Context) {
    ctx.style_mut_of(Theme::Dark, |style| apply(&DARK, style));
    ctx.style_mut_of(Theme::Light, |style| apply(&LIGHT, style));
    ctx.set_theme(Theme::Dark);
}

fn apply(colors: &Palette, style: &mut egui::Style) {
    style.text_styles = [
        (TextStyle::Small, FontId::proportional(SMALL)),
        (TextStyle::Body, FontId::proportional(TEXT)),
        (TextStyle::Button, FontId::proportional(TEXT)),
        (TextStyle::Heading, super::fonts::strong(16.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;
    style.spacing.item_spacing = vec2(GAP, GAP / 2.0);
    style.spacing.button_padding = vec2(GAP - 1.0, 3.0);
    style.spacing.interact_size = vec2(ROW, ROW - 2.0);
    style.spacing.menu_margin = Margin::same(6);
    style.spacing.window_margin = Margin::same(16);
    style.spacing.tooltip_width = 320.0;

    let visuals = &mut style.visuals;
    let shadow =
        Shadow { offset: [0, 6], blur: 18, spread: 0, color: Color32::from_black_alpha(70) };
    visuals.window_shadow = shadow;
    visuals.popup_shadow = shadow;
    visuals.panel_fill = colors.panel;
    visuals.window_fill = colors.panel;
    visuals.extreme_bg_color = colors.surface;
    visuals.faint_bg_color = colors.surface;
    visuals.window_corner_radius = CornerRadius::same(6);
    visuals.menu_corner_radius = CornerRadius::same(6);
    visuals.warn_fg_color = colors.warning.text;
    visuals.error_fg_color = colors.bad.text;
    visuals.window_stroke = Stroke::new(1.0, colors.hover);
    visuals.hyperlink_color = colors.accent.text;
    visuals.weak_text_color = Some(colors.dim);
    visuals.selection.bg_fill = colors.selection;
    visuals.selection.stroke = Stroke::new(1.0, colors.on_selection);

    let widgets = &mut visuals.widgets;
    for (widget, fill, text) in [
        (&mut widgets.noninteractive, colors.canvas, colors.text),
        (&mut widgets.inactive, colors.raised, colors.text),
        (&mut widgets.hovered, colors.hover, colors.strong),
        (&mut widgets.active, colors.hover, colors.strong),
        (&mut widgets.open, colors.hover, colors.strong),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = Stroke::NONE;
        widget.fg_stroke = Stroke::new(1.2, text);
        widget.corner_radius = CORNER.into();
        widget.expansion = 0.0;
    }
    widgets.inactive.weak_bg_fill = colors.surface;
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, colors.line);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ratio that WCAG 2 defines.
    fn contrast(a: Color32, b: Color32) -> f32 {
        let luminance = |color: Color32| {
            let linear = egui::Rgba::from(color);
            0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05
        };
        luminance(a).max(luminance(b)) / luminance(a).min(luminance(b))
    }

    #[test]
    fn a_team_does_not_take_the_color_that_another_is_named_after() {
        let [blue, red, green, ..] = DARK.teams;
        assert_eq!(DARK.team_colors(["Red", "Orcs", "Elves"].into_iter()), [red, blue, green]);
    }

    #[test]
    fn text_has_enough_contrast() {
        for colors in [&DARK, &LIGHT] {
            let tones = [colors.accent, colors.good, colors.warning, colors.bad];
            let mut pairs = vec![(colors.on_selection, colors.selection)];
            pairs.extend(tones.map(|tone| (tone.text, tone.fill)));
            for fill in [colors.canvas, colors.panel, colors.surface, colors.raised] {
                pairs.extend([colors.text, colors.dim].map(|text| (text, fill)));
                pairs.extend(tones.map(|tone| (tone.text, fill)));
            }
            for (text, fill) in pairs {
                assert!(contrast(text, fill) >= 4.5, "{text:?} on {fill:?}");
            }
        }
    }
}
