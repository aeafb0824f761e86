//! Command icons: the built-in set, a project's own files, and the looks derived from them.

use std::io::Cursor;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use image::{ImageError, ImageFormat, ImageReader, Rgba, RgbaImage, imageops};
use include_dir::{Dir, include_dir};
use resvg::{tiny_skia, usvg};

use super::Project;
use crate::model::{Icon, IconState, Icons, id_fault, limits};

static BUILTIN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/icons/commands");

pub const APP_ICON: &[u8] = include_bytes!("../../icons/app.svg");

/// What a command with no icon shows.
const FALLBACK: &str = "order";

/// The side of an icon that is drawn from SVG, in pixels.
pub const SIDE: u32 = 128;

/// The bytes of a project's own icon.
#[derive(Debug)]
pub struct IconFile {
    pub bytes: Vec<u8>,
    /// No two have the same, so it can key a cache. An address could be used again.
    pub serial: u64,
    fault: OnceLock<Option<String>>,
}

impl IconFile {
    /// Reads an image from anywhere, to be copied into a project.
    pub fn read(path: &std::path::Path) -> Result<Arc<Self>, String> {
        let bytes = super::file_swap::read_file(path).map_err(|error| error.to_string())?;
        decode(&bytes).map(|_| Self::new(bytes))
    }

    pub fn new(bytes: Vec<u8>) -> Arc<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let serial = COUNT.fetch_add(1, Ordering::Relaxed);
        Arc::new(Self { bytes, serial, fault: OnceLock::new() })
    }
}

impl PartialEq for IconFile {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

/// Lets `Arc` compare by address first.
impl Eq for IconFile {}

pub fn builtin_names() -> impl Iterator<Item = &'static str> {
    BUILTIN.files().filter_map(|file| file.path().file_stem()?.to_str())
}

/// Whether a path stays within the project, and can be written on every system.
pub fn is_safe_path(path: &str) -> bool {
    path.split('/').all(|part| id_fault(part).is_none())
}

/// One of a button's four looks: its own icon, or else one derived from the normal icon.
pub fn render(project: &Project, icons: &Icons, state: IconState) -> Result<RgbaImage, String> {
    if let Some(own) = icons.get(state) {
        return load(project, own);
    }
    let fallback = Icon::Builtin(FALLBACK.to_owned());
    let mut image = load(project, icons.normal.as_ref().unwrap_or(&fallback))?;
    image.pixels_mut().for_each(|pixel| *pixel = derive(*pixel, state));
    Ok(image)
}

fn derive(Rgba([r, g, b, a]): Rgba<u8>, state: IconState) -> Rgba<u8> {
    let shade = |change: fn(u8) -> u8| Rgba([change(r), change(g), change(b), a]);
    match state {
        IconState::Normal => Rgba([r, g, b, a]),
        IconState::Hovered => shade(|channel| channel + (u8::MAX - channel) / 2),
        IconState::Pressed => shade(|channel| channel - channel / 8),
        IconState::Disabled => {
            let grey = ((u32::from(r) * 3 + u32::from(g) * 6 + u32::from(b)) / 10) as u8;
            Rgba([grey, grey, grey, a / 3])
        }
    }
}

pub fn load(project: &Project, icon: &Icon) -> Result<RgbaImage, String> {
    match icon {
        Icon::Builtin(name) => {
            let file = BUILTIN.get_file(format!("{name}.svg"));
            decode(file.ok_or_else(|| format!("there is no built-in icon \"{name}\""))?.contents())
        }
        Icon::File(path) if !is_safe_path(path) => {
            Err("the path must stay inside the project".to_owned())
        }
        Icon::File(path) => decode(
            &project.icon_files.get(path).ok_or("the file is missing or cannot be read")?.bytes,
        ),
    }
}

/// Why an icon file cannot be used, if it cannot. It decodes each file once, since every edit asks.
pub fn fault(project: &Project, path: &str) -> Option<String> {
    match project.icon_files.get(path).filter(|_| is_safe_path(path)) {
        Some(file) => file.fault.get_or_init(|| decode(&file.bytes).err()).clone(),
        None => load(project, &Icon::File(path.to_owned())).err(),
    }
}

/// Reads a PNG, a JPEG or an SVG, whatever its file is called.
pub fn decode(bytes: &[u8]) -> Result<RgbaImage, String> {
    let Ok(format) = image::guess_format(bytes) else { return draw_svg(bytes) };
    if !matches!(format, ImageFormat::Png | ImageFormat::Jpeg) {
        let name = format!("{format:?}").to_uppercase();
        return Err(format!("it is a {name} image, and an icon is a PNG, JPEG or SVG"));
    }
    let damaged = |error: ImageError| format!("the image is damaged or cut short ({error})");
    let reader = || ImageReader::with_format(Cursor::new(bytes), format);
    let (width, height) = reader().into_dimensions().map_err(damaged)?;
    if width.max(height) > limits::ICON_SIDE {
        return Err(format!(
            "it is {width} × {height} pixels, past the limit of {0} × {0}",
            limits::ICON_SIDE
        ));
    }
    reader().decode().map(|image| image.into_rgba8()).map_err(damaged)
}

/// The image, no larger than [`SIDE`].
pub fn thumbnail(image: RgbaImage) -> RgbaImage {
    let longer = image.width().max(image.height());
    if longer <= SIDE {
        return image;
    }
    let scaled = |side: u32| (side * SIDE / longer).max(1);
    imageops::thumbnail(&image, scaled(image.width()), scaled(image.height()))
}

fn draw_svg(bytes: &[u8]) -> Result<RgbaImage, String> {
    // Drawing recurses, on the caller's stack.
    let options = usvg::Options { max_depth: limits::DEPTH as u32, ..usvg::Options::default() };
    // Read as a nested image, an SVG cannot pull in other files.
    let tree = usvg::Tree::from_data_nested(bytes, &options, &usvg::Resolvers::default())
        .map_err(|error| format!("it is no PNG, JPEG or valid SVG ({error})"))?;
    let (side, size) = (SIDE as f32, tree.size());
    let scale = side / size.width().max(size.height());
    let centered = tiny_skia::Transform::from_scale(scale, scale)
        .post_translate((side - size.width() * scale) / 2.0, (side - size.height() * scale) / 2.0);
    if has_huge_pattern(tree.root(), centered) {
        return Err(format!(
            "it has a pattern whose tile is past the limit of {0} × {0} pixels",
            limits::ICON_SIDE
        ));
    }
    let mut pixmap = tiny_skia::Pixmap::new(SIDE, SIDE).ok_or("there is no memory to draw it")?;
    resvg::render(&tree, centered, &mut pixmap.as_mut());
    Ok(RgbaImage::from_fn(SIDE, SIDE, |x, y| {
        let color = pixmap.pixels()[(y * SIDE + x) as usize].demultiply();
        Rgba([color.red(), color.green(), color.blue(), color.alpha()])
    }))
}

/// `resvg` draws the whole of a pattern's tile, however little of it shows.
fn has_huge_pattern(group: &usvg::Group, outer: tiny_skia::Transform) -> bool {
    let transform = outer.pre_concat(group.transform());
    let is_huge = |paint: &usvg::Paint| {
        let usvg::Paint::Pattern(pattern) = paint else { return false };
        let (x, y) = transform.pre_concat(pattern.transform()).get_scale();
        let side = (pattern.rect().width() * x).max(pattern.rect().height() * y);
        side > limits::ICON_SIDE as f32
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
