//! A tile layer's tiles, and the rectangles that they lie in.

use std::io::Read;
use std::ops::Range;

use adjutant_core::model::Location;
use base64::Engine;

use super::document::Document;
use super::element::Element;
use super::raster::WorkBudget;
use crate::import::report::excerpt;
use crate::import::{FileError, maps};

const BYTES_PER_TILE: usize = 4;
/// Keeps sums of tile coordinates from overflowing.
const MAX_COORDINATE: i64 = 1 << 30;
pub const SAVE_AGAIN: &str = "The file is damaged; get a whole copy, or save it again from Tiled";

/// A rectangle of tiles, in Tiled's coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    left: i64,
    top: i64,
    right: i64,
    bottom: i64,
}

impl Bounds {
    pub fn new([left, top]: [i64; 2], [width, height]: [i64; 2]) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    pub fn of_tile(tile: [i64; 2]) -> Self {
        Self::new(tile.map(|it| it.clamp(-MAX_COORDINATE, MAX_COORDINATE)), [1, 1])
    }

    /// Returns the bounds that start at `corner` and have the element's width and height.
    pub fn of(element: &Element, corner: [i64; 2]) -> Result<Self, FileError> {
        let (width, height) =
            maps::checked_size(element.required("width")?, element.required("height")?)?;
        Ok(Self::new(corner, [width as i64, height as i64]))
    }

    pub fn of_chunk(chunk: &Element) -> Result<Self, FileError> {
        let near = |key: &str| {
            let value = chunk.required(key)?;
            let is_near = (-MAX_COORDINATE..MAX_COORDINATE).contains(&value);
            if is_near { Ok(value) } else { Err(chunk.bad_number(key)) }
        };
        Self::of(chunk, [near("x")?, near("y")?])
    }

    /// Returns the bounds of the points, without tiles that they only touch from the left or above.
    pub fn enclosing(points: &[Location]) -> Option<Self> {
        let corner = |pick: fn(f64, f64) -> f64| {
            points.iter().copied().reduce(|a, b| Location::new(pick(a.x, b.x), pick(a.y, b.y)))
        };
        let (first, last) = (corner(f64::min)?, corner(f64::max)?);
        let last = [(first.x, last.x), (first.y, last.y)]
            .map(|(from, to)| (to.ceil() - 1.0).max(from.floor()) as i64);
        let first = [first.x, first.y].map(|it| it.floor() as i64);
        Some(Self::of_tile(first).union(Self::of_tile(last)))
    }

    /// Returns the tiles in row-major order.
    pub fn tiles(self) -> impl Iterator<Item = [i64; 2]> {
        self.rows().flat_map(move |y| self.columns().map(move |x| [x, y]))
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn columns(self) -> Range<i64> {
        self.left..self.right
    }

    pub fn rows(self) -> Range<i64> {
        self.top..self.bottom
    }

    /// Returns the width and the height, if they are valid for a map.
    pub fn size(self) -> Result<(usize, usize), FileError> {
        let length = |side: i64| u128::try_from(side).unwrap_or(0);
        maps::checked_size(length(self.right - self.left), length(self.bottom - self.top))
    }
}

/// A tile's number, with the bits that say how it is flipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gid(u32);

impl Gid {
    const FLIPS_X: u32 = 1 << 31;
    const FLIPS_Y: u32 = 1 << 30;
    const SWAPS_AXES: u32 = 1 << 29;
    const NUMBER: u32 = (1 << 28) - 1;

    /// Returns `None` for an empty cell.
    pub fn new(bits: u32) -> Option<Self> {
        (bits & Self::NUMBER != 0).then_some(Self(bits))
    }

    pub fn number(self) -> u32 {
        self.0 & Self::NUMBER
    }

    pub fn relative_to(self, first: u32) -> Self {
        Self(self.0 - first)
    }

    pub fn swaps_axes(self) -> bool {
        self.0 & Self::SWAPS_AXES != 0
    }

    /// Applies the flips to a point of the image, given as fractions of its size.
    pub fn flipped(self, point: Location) -> Location {
        let (x, y) = if self.swaps_axes() { (point.y, point.x) } else { (point.x, point.y) };
        let flip = |share: f64, bit: u32| if self.0 & bit == 0 { share } else { 1.0 - share };
        Location::new(flip(x, Self::FLIPS_X), flip(y, Self::FLIPS_Y))
    }
}

/// Visits each painted tile of a layer.
pub fn for_each_tile(
    layer: &Element,
    map: &Document<'_>,
    budget: &WorkBudget,
    mut visit: impl FnMut([i64; 2], Gid) -> Result<(), FileError>,
) -> Result<(), FileError> {
    let damaged = |what: &str| {
        let message = format!("the layer {} {what}", excerpt(layer.get("name")));
        layer.with_line(FileError::new(message, SAVE_AGAIN))
    };
    let parts: Vec<(&Element, Bounds)> = match (layer.child("data"), map.bounds) {
        (None, _) if map.is_infinite => Vec::new(),
        (Some(data), _) if map.is_infinite && data.text.is_empty() => data
            .children_named("chunk")
            .map(|it| Ok((it, Bounds::of_chunk(it)?)))
            .collect::<Result<_, FileError>>()?,
        (Some(_), _) if map.is_infinite => {
            return Err(damaged("is of an infinite map, but its tiles are in no chunks"));
        }
        (Some(data), Some(bounds)) if Bounds::of(layer, [0, 0])? == bounds => vec![(data, bounds)],
        (Some(_), _) => return Err(damaged("is not the same size as the map")),
        (None, _) => return Err(damaged("has no data")),
    };
    let packing =
        ["encoding", "compression"].map(|key| layer.child("data").map_or("", |it| it.get(key)));
    for (part, bounds) in parts {
        let (width, height) = bounds.size()?;
        let count = width * height;
        budget.spend(count)?;
        let gids = unpack(&part.text, packing, count + 1).map_err(|error| part.with_line(error))?;
        if gids.len() != count {
            let found = if gids.len() > count { "more".to_owned() } else { gids.len().to_string() };
            return Err(damaged(&format!("should have {width} × {height} tiles, and has {found}")));
        }
        for (tile, bits) in bounds.tiles().zip(gids) {
            Gid::new(bits).map_or(Ok(()), |gid| visit(tile, gid))?;
        }
    }
    Ok(())
}

/// Decodes up to `most` tiles, since a few compressed bytes can unpack to any number.
fn unpack(
    text: &str,
    [encoding, compression]: [&str; 2],
    limit: usize,
) -> Result<Vec<u32>, FileError> {
    let number = |word: &str| {
        let message = || format!("{} in a layer's data is not a tile number", excerpt(word.trim()));
        word.trim().parse().map_err(|_| FileError::new(message(), SAVE_AGAIN))
    };
    match (encoding, compression) {
        ("" | "csv", "") => text.trim().split_terminator(',').take(limit).map(number).collect(),
        ("base64", _) => {
            let compact = String::from_iter(text.split_whitespace());
            let bytes = inflate(&compact, compression, limit * BYTES_PER_TILE)?;
            match bytes.as_chunks::<BYTES_PER_TILE>() {
                (tiles, []) => Ok(tiles.iter().copied().map(u32::from_le_bytes).collect()),
                _ => Err(FileError::new("a layer's data ends within a tile", SAVE_AGAIN)),
            }
        }
        _ => Err(unknown_encoding(&format!("{encoding} {compression}"))),
    }
}

fn inflate(text: &str, compression: &str, limit: usize) -> Result<Vec<u8>, FileError> {
    let damaged = |why: &dyn std::fmt::Display| {
        let why = why.to_string();
        let why = why.trim_end_matches('.');
        FileError::new(format!("a layer's base64 data cannot be unpacked: {why}"), SAVE_AGAIN)
    };
    let packed =
        base64::engine::general_purpose::STANDARD.decode(text).map_err(|it| damaged(&it))?;
    let (packed, mut bytes) = (packed.as_slice(), Vec::new());
    let unpacked: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(packed)),
        "zstd" => Box::new(zstd::Decoder::with_buffer(packed).map_err(|it| damaged(&it))?),
        other => return Err(unknown_encoding(other)),
    };
    unpacked.take(limit as u64).read_to_end(&mut bytes).map_err(|it| damaged(&it))?;
    Ok(bytes)
}

fn unknown_encoding(packing: &str) -> FileError {
    let message =
        format!("{} is not a known tile encoding or compression", excerpt(packing.trim()));
    FileError::new(message, "In Tiled, set the map's tile layer format to CSV")
}
