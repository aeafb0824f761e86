//! Drawing an SVG icon, with its text and the bitmaps that it holds.

use std::io::Cursor;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use adjutant_core::model::limits::{DEPTH, ICON_SIDE};
use image::{ImageReader, Rgba, RgbaImage};
use resvg::tiny_skia;
use resvg::usvg::{self, FontResolver, FontdbResolver, ImageHrefResolver, fontdb};

use super::{DecodedIcon, SIDE_PIXELS};

/// The system's fonts, with Inter as the fallback. They are loaded when text first needs them.
static FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| FontdbResolver::new(load_fonts));

fn load_fonts() -> fontdb::Database {
    let mut fonts = fontdb::Database::new();
    fonts.load_font_source(fontdb::Source::Binary(Arc::new(ttf_inter::REGULAR)));
    let family = fonts.faces().find_map(|face| face.families.first()).map(|it| it.0.clone());
    fonts.load_system_fonts();
    // Generic families all use Inter, so that a pack is the same on every machine.
    let family = family.unwrap_or_default();
    fonts.set_serif_family(&family);
    fonts.set_sans_serif_family(&family);
    fonts.set_monospace_family(&family);
    fonts.set_cursive_family(&family);
    fonts.set_fantasy_family(&family);
    fonts
}

/// Resolves the fonts and images that an SVG refers to, and records the first that is missing.
#[derive(Default)]
struct ResourceResolver(Mutex<Option<String>>);

impl ResourceResolver {
    fn record_missing<T>(&self, what: String) -> Option<T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(what);
        None
    }

    fn image_resolver(&self) -> ImageHrefResolver<'_> {
        let embedded = ImageHrefResolver::default_data_resolver();
        ImageHrefResolver {
            resolve_data: Box::new(move |mime, data, options, resolvers| {
                let found = embedded(mime, Arc::clone(&data), options, resolvers);
                let size = || {
                    let reader =
                        ImageReader::new(Cursor::new(&**data)).with_guessed_format().ok()?;
                    reader.into_dimensions().ok().map(|(width, height)| width.max(height))
                };
                match found {
                    Some(usvg::ImageKind::SVG(_)) => found,
                    Some(_) if size().is_some_and(|side| side <= ICON_SIDE) => found,
                    _ => self.record_missing(format!(
                        "it holds an image that is damaged, not a PNG or JPEG, or past {ICON_SIDE} × {ICON_SIDE} pixels"
                    )),
                }
            }),
            // An icon reads no other file.
            resolve_string: Box::new(|name, _, _| {
                let why = format!("it links to the image \"{name}\", which is not embedded in it");
                self.record_missing(why)
            }),
        }
    }
}

impl FontResolver for ResourceResolver {
    fn select_font(&self, font: &usvg::Font) -> Option<usvg::FontKey> {
        FONTS.select_font(font)
    }

    fn select_fallback(
        &self,
        letter: char,
        font: &usvg::Font,
        used: &[usvg::FontKey],
    ) -> Option<usvg::FontKey> {
        let found = FONTS.select_fallback(letter, font, used);
        found.or_else(|| {
            self.record_missing(format!("no font on this machine has its letter \"{letter}\""))
        })
    }

    fn load(&self, key: usvg::FontKey) -> Option<usvg::FontData> {
        FONTS.load(key)
    }
}

pub(super) fn draw(bytes: &[u8]) -> Result<DecodedIcon, String> {
    // Drawing recurses, on the caller's stack.
    let options = usvg::Options { max_depth: DEPTH as u32, ..usvg::Options::default() };
    let resolver = ResourceResolver::default();
    let resolvers = usvg::Resolvers { image_href: resolver.image_resolver(), font: &resolver };
    let tree = usvg::Tree::from_data(bytes, &options, &resolvers)
        .map_err(|error| format!("it is not a PNG, JPEG or valid SVG ({error})"))?;
    let (side, size) = (SIDE_PIXELS as f32, tree.size());
    let scale = side / size.width().max(size.height());
    let centered = tiny_skia::Transform::from_scale(scale, scale)
        .post_translate((side - size.width() * scale) / 2.0, (side - size.height() * scale) / 2.0);
    if has_huge_pattern(tree.root(), centered) {
        return Err(format!(
            "it has a pattern whose tile is past the limit of {ICON_SIDE} × {ICON_SIDE} pixels"
        ));
    }
    let mut pixmap =
        tiny_skia::Pixmap::new(SIDE_PIXELS, SIDE_PIXELS).ok_or("there is no memory to draw it")?;
    resvg::render(&tree, centered, &mut pixmap.as_mut());
    let image = RgbaImage::from_fn(SIDE_PIXELS, SIDE_PIXELS, |x, y| {
        let color = pixmap.pixels()[(y * SIDE_PIXELS + x) as usize].demultiply();
        Rgba([color.red(), color.green(), color.blue(), color.alpha()])
    });
    if image.pixels().all(|&Rgba([.., alpha])| alpha == 0) {
        resolver.record_missing::<()>("it draws nothing".to_owned());
    }
    let warning = resolver.0.lock().unwrap_or_else(PoisonError::into_inner).take();
    Ok(DecodedIcon { image, warning })
}

/// `resvg` draws the whole of a pattern's tile, however little of it shows.
fn has_huge_pattern(group: &usvg::Group, outer: tiny_skia::Transform) -> bool {
    let transform = outer.pre_concat(group.transform());
    let is_huge = |paint: &usvg::Paint| {
        let usvg::Paint::Pattern(pattern) = paint else { return false };
        let (x, y) = transform.pre_concat(pattern.transform()).get_scale();
        let side = (pattern.rect().width() * x).max(pattern.rect().height() * y);
        side > ICON_SIDE as f32
            || has_huge_pattern(pattern.root(), tiny_skia::Transform::from_scale(x, y))
    };
    group.children().iter().any(|node| {
        let (mut found, transform) = match node {
            usvg::Node::Path(path) => {
                return path.fill().is_some_and(|fill| is_huge(fill.paint()))
                    || path.stroke().is_some_and(|stroke| is_huge(stroke.paint()));
            }
            usvg::Node::Group(inner) => {
                (has_huge_pattern(inner, transform), transform.pre_concat(inner.transform()))
            }
            _ => (false, transform),
        };
        node.subroots(|root| found = found || has_huge_pattern(root, transform));
        found
    })
}
