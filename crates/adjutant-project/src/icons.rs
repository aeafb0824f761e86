//! Command icons: the built-in set, a project's own files, and the button states derived from them.

mod svg;

use std::io::Cursor;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use adjutant_core::model::{Icon, IconState, Icons, id_error, limits};
use image::{
    DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Rgba, RgbaImage, imageops,
};
use include_dir::{Dir, include_dir};

use super::Project;

static BUILTIN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/icons");

/// The icon of a command that has none.
const FALLBACK: &str = "order";

/// The size at which an SVG icon is drawn.
pub const SIDE_PIXELS: u32 = 128;

/// The bytes of a project's own icon.
#[derive(Debug)]
pub struct IconFile {
    pub bytes: Vec<u8>,
    /// A unique number for keying caches. An address would not do, since it can be reused.
    pub serial: u64,
    /// The cached decoding error, or else the warning about what is missing from the picture.
    decode_result: OnceLock<Result<Option<String>, String>>,
}

impl IconFile {
    /// Reads an image from anywhere, to be copied into a project.
    pub fn read(path: &std::path::Path) -> Result<Arc<Self>, String> {
        let bytes = super::disk::read_file(path).map_err(|error| error.to_string())?;
        decode(&bytes).map(|_| Self::new(bytes))
    }

    pub fn new(bytes: Vec<u8>) -> Arc<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let serial = COUNT.fetch_add(1, Ordering::Relaxed);
        Arc::new(Self { bytes, serial, decode_result: OnceLock::new() })
    }

    fn decode_result(&self) -> &Result<Option<String>, String> {
        self.decode_result.get_or_init(|| decode_with_warning(&self.bytes).map(|icon| icon.warning))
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
    path.split('/').all(|part| id_error(part).is_none())
}

/// Returns the image for a button state: its own icon, or else one derived from the normal icon.
pub fn render(project: &Project, icons: &Icons, state: IconState) -> Result<RgbaImage, String> {
    if let Some(own) = icons.get(state) {
        return load(project, own);
    }
    let fallback = Icon::Builtin(FALLBACK.to_owned());
    let mut image = load(project, icons.normal.as_ref().unwrap_or(&fallback))?;
    image.pixels_mut().for_each(|pixel| *pixel = tint_for_state(*pixel, state));
    Ok(image)
}

fn tint_for_state(Rgba([r, g, b, a]): Rgba<u8>, state: IconState) -> Rgba<u8> {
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

/// Returns why an icon file cannot be used. The result is cached, since every edit asks for it.
pub fn file_error(project: &Project, path: &str) -> Option<String> {
    match project.icon_files.get(path).filter(|_| is_safe_path(path)) {
        Some(file) => file.decode_result().clone().err(),
        None => load(project, &Icon::File(path.to_owned())).err(),
    }
}

/// Returns what is missing from the picture of an icon file, if anything.
pub fn file_warning(project: &Project, path: &str) -> Option<String> {
    project.icon_files.get(path)?.decode_result().clone().ok()?
}

struct DecodedIcon {
    image: RgbaImage,
    warning: Option<String>,
}

/// Reads a PNG, a JPEG or an SVG, whatever its file is called.
pub fn decode(bytes: &[u8]) -> Result<RgbaImage, String> {
    decode_with_warning(bytes).map(|icon| icon.image)
}

fn decode_with_warning(bytes: &[u8]) -> Result<DecodedIcon, String> {
    match image::guess_format(bytes) {
        Ok(format) => Ok(DecodedIcon { image: decode_bitmap(bytes, format)?, warning: None }),
        Err(_) => svg::draw(bytes),
    }
}

fn decode_bitmap(bytes: &[u8], format: ImageFormat) -> Result<RgbaImage, String> {
    if !matches!(format, ImageFormat::Png | ImageFormat::Jpeg) {
        let name = format!("{format:?}").to_uppercase();
        return Err(format!("it is a {name} image, and an icon is a PNG, JPEG or SVG"));
    }
    let damaged = |error: ImageError| format!("the image is damaged or cut short ({error})");
    let reader = || ImageReader::with_format(Cursor::new(bytes), format);
    let (width, height) = reader().into_dimensions().map_err(damaged)?;
    if width.max(height) > limits::ICON_SIDE {
        let side = limits::ICON_SIDE;
        return Err(format!("it is {width} × {height} pixels, past the limit of {side} × {side}"));
    }
    let mut decoder = reader().into_decoder().map_err(damaged)?;
    // Apply the EXIF orientation, which cameras use in place of rotating the pixels.
    let orientation = decoder.orientation().ok();
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    if let Some(orientation) = orientation {
        image.apply_orientation(orientation);
    }
    Ok(image.into_rgba8())
}

/// Scales an image down to at most [`SIDE_PIXELS`].
pub fn thumbnail(image: RgbaImage) -> RgbaImage {
    let longer = image.width().max(image.height());
    if longer <= SIDE_PIXELS {
        return image;
    }
    let scaled = |side: u32| (side * SIDE_PIXELS / longer).max(1);
    imageops::thumbnail(&image, scaled(image.width()), scaled(image.height()))
}
