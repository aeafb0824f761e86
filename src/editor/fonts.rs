//! The window's fonts.

use std::sync::Arc;

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily, VariationCoords};
use egui::{FontData, FontDefinitions, FontFamily, FontId, FontTweak};

const STRONG: &str = "strong";
/// Inter has its own glyphs at the icons' code points, so icons need a separate family.
const ICONS: &str = "icons";

/// One of each group is loaded, since no single system font need cover all the scripts.
const FALLBACKS: &[&[&str]] = &[
    &[
        "Noto Sans CJK SC",
        "Source Han Sans SC",
        "Microsoft YaHei",
        "PingFang SC",
        "Hiragino Sans GB",
        "WenQuanYi Micro Hei",
        "WenQuanYi Zen Hei",
        "Droid Sans Fallback",
    ],
    &["Yu Gothic", "Hiragino Sans", "IPAGothic"],
    &["Malgun Gothic", "Apple SD Gothic Neo", "NanumGothic"],
    &["Noto Sans Arabic", "Noto Naskh Arabic", "Segoe UI", "Geeza Pro", "DejaVu Sans"],
    &["Noto Sans Hebrew", "Arial Hebrew", "Arial", "DejaVu Sans"],
    &["Noto Sans Thai", "Leelawadee UI", "Thonburi", "Loma", "Garuda", "Tahoma"],
    &["Noto Sans Devanagari", "Nirmala UI", "Kohinoor Devanagari", "Lohit Devanagari"],
    &["Noto Sans Bengali", "Kohinoor Bangla", "Lohit Bengali"],
    &["Noto Sans Tamil", "Tamil Sangam MN", "Lohit Tamil"],
];

pub fn strong(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(STRONG.into()))
}

pub fn icons(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(ICONS.into()))
}

/// Installs the fonts, which take effect on the next frame.
pub fn install(ctx: &egui::Context) {
    let inter = |weight: f32| {
        let coords = VariationCoords::new([(b"wght", weight)]);
        FontData::from_static(ttf_inter::REGULAR)
            .tweak(FontTweak { coords, ..FontTweak::default() })
    };
    let mut fonts = FontDefinitions::default();
    let built_in = fonts.families.get(&FontFamily::Proportional).cloned().unwrap_or_default();
    let phosphor = FontData::from_static(egui_phosphor::Variant::Regular.font_bytes());
    for (name, family, data) in [
        ("regular", FontFamily::Proportional, inter(420.0)),
        (STRONG, strong(0.0).family, inter(620.0)),
        (ICONS, icons(0.0).family, phosphor),
    ] {
        fonts.font_data.insert(name.to_owned(), Arc::new(data));
        fonts.families.insert(family, [vec![name.to_owned()], built_in.clone()].concat());
    }
    ctx.set_fonts(fonts);
}

pub fn are_ready(ctx: &egui::Context) -> bool {
    ctx.fonts(|fonts| fonts.families().contains(&icons(0.0).family))
}

/// Loads system fonts for the scripts that Inter lacks, on another thread.
pub fn add_system_fallbacks(ctx: &egui::Context) {
    let ctx = ctx.clone();
    std::thread::spawn(move || {
        let mut system = fontdb::Database::new();
        system.load_system_fonts();
        for group in FALLBACKS {
            let families: Vec<_> = group.iter().map(|name| fontdb::Family::Name(name)).collect();
            let query = fontdb::Query { families: &families, ..fontdb::Query::default() };
            let read =
                |bytes: &[u8], index| FontData { index, ..FontData::from_owned(bytes.to_vec()) };
            if let Some(data) = system.query(&query).and_then(|it| system.with_face_data(it, read))
            {
                let last = [FontFamily::Proportional, FontFamily::Monospace, strong(0.0).family]
                    .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
                ctx.add_font(FontInsert::new(group[0], data, last.into()));
            }
        }
        ctx.request_repaint();
    });
}
