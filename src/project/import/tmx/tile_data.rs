//! Measuring a layer's tiles before `tiled` reads them. It unpacks without a limit, and it
//! panics when a layer has fewer tiles than its size.

use std::io::{self, Read};
use std::ops::Range;

use base64::Engine;

use crate::project::import::report::excerpt;
use crate::project::import::{Flaw, maps};

const BYTES_PER_TILE: u64 = 4;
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
        Self::new(tile, [1, 1])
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

    /// The width and the height, if a map may have them.
    pub fn size(self) -> Result<(usize, usize), Flaw> {
        let length = |side: i64| u128::try_from(side).unwrap_or(0);
        maps::size(length(self.right - self.left), length(self.bottom - self.top))
    }
}

/// How a layer's tiles are written.
#[derive(Clone, Debug, Default)]
pub struct Packing {
    pub encoding: String,
    pub compression: String,
}

impl Packing {
    /// `text` as `tiled` wants it, if it holds just the tiles of a rectangle of this `size`.
    pub fn measured(&self, text: &str, (width, height): (usize, usize)) -> Result<String, Flaw> {
        let wanted = (width * height) as u64;
        let (text, found) = match (self.encoding.as_str(), self.compression.as_str()) {
            ("csv", "") => {
                let text = text.trim().trim_end_matches(',');
                (text.to_owned(), count_numbers(text)?)
            }
            ("base64", compression) => {
                let text: String = text.split_whitespace().collect();
                let bytes = count_bytes(&text, compression, (wanted + 1) * BYTES_PER_TILE)?;
                if bytes % BYTES_PER_TILE != 0 {
                    return Err(Flaw::new("the wall layer's data ends within a tile", SAVE_AGAIN));
                }
                (text, bytes / BYTES_PER_TILE)
            }
            (encoding, compression) => return Err(unknown(&format!("{encoding} {compression}"))),
        };
        if found != wanted {
            let found = if found > wanted { "more".to_owned() } else { found.to_string() };
            let message = format!(
                "the wall layer's data should have {width} × {height} tiles, and has {found}"
            );
            return Err(Flaw::new(message, SAVE_AGAIN));
        }
        Ok(text)
    }
}

fn count_numbers(text: &str) -> Result<u64, Flaw> {
    text.split_terminator(',').map(str::trim).try_fold(0, |count, number| {
        match number.parse::<u32>() {
            Ok(_) => Ok(count + 1),
            Err(_) => {
                let message = format!("{} in the wall layer's data is no tile", excerpt(number));
                Err(Flaw::new(message, SAVE_AGAIN))
            }
        }
    })
}

/// How many bytes the text unpacks to, counting no further than `most`.
fn count_bytes(text: &str, compression: &str, most: u64) -> Result<u64, Flaw> {
    let damaged = |why: &dyn std::fmt::Display| {
        let why = why.to_string();
        let why = why.trim_end_matches('.');
        Flaw::new(format!("the wall layer's base64 data cannot be unpacked: {why}"), SAVE_AGAIN)
    };
    let packed =
        base64::engine::general_purpose::STANDARD.decode(text).map_err(|it| damaged(&it))?;
    let packed = packed.as_slice();
    let unpacked: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(packed)),
        "zstd" => Box::new(zstd::Decoder::with_buffer(packed).map_err(|it| damaged(&it))?),
        other => return Err(unknown(other)),
    };
    io::copy(&mut unpacked.take(most), &mut io::sink()).map_err(|it| damaged(&it))
}

fn unknown(packing: &str) -> Flaw {
    let message = format!("{} is no encoding or compression of tiles", excerpt(packing.trim()));
    Flaw::new(message, "In Tiled, set the map's tile layer format to CSV")
}
