//! The bytes of a recording: a header, and then frames that each carry a checksum. The link sends
//! the same bytes, so a file that is cut short and a game that is killed look alike.

use std::sync::Arc;

/// Raise this when an earlier version could not read what this one records.
pub const RECORDING_FORMAT: u32 = 1;
pub const EXTENSION: &str = "adjrec";
/// A game goes on in a new file at half of this size, so it never writes one that is refused.
pub const MAX_FILE_BYTES: u64 = 2 << 30;
pub const MAX_FRAME_BYTES: usize = 256 << 20;

/// A transfer as text would change the line ends, which then shows at once.
const MAGIC: &[u8; 20] = b"Adjutant recording\r\n";
pub const HEADER_BYTES: usize = MAGIC.len() + 4;
/// The kind, the length, the payload's checksum, and the checksum of those three.
const PREFIX_BYTES: usize = 13;

/// Why bytes are not a recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormatError {
    #[error("it is not a recording of a game")]
    Foreign,
    #[error("it has format {0}, and this version reads up to {RECORDING_FORMAT}; update adjutant")]
    NewerFormat(u32),
    #[error("it is damaged")]
    Damaged,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameKind {
    /// The whole state, from which a replay can start.
    Keyframe = 1,
    /// The calls that a game made between two ticks.
    Calls = 2,
    Tick = 3,
    /// A message of the link.
    Message = 4,
}

/// A whole frame, with its prefix. A clone shares the bytes.
#[derive(Clone, Debug)]
pub struct Frame {
    pub kind: FrameKind,
    bytes: Arc<[u8]>,
}

pub fn header() -> Vec<u8> {
    [&MAGIC[..], &RECORDING_FORMAT.to_le_bytes()].concat()
}

pub fn check_header(bytes: &[u8]) -> Result<(), FormatError> {
    let format = bytes.strip_prefix(MAGIC).and_then(<[u8]>::first_chunk);
    match format.copied().map(u32::from_le_bytes) {
        None | Some(0) => Err(FormatError::Foreign),
        Some(format) if format > RECORDING_FORMAT => Err(FormatError::NewerFormat(format)),
        Some(_) => Ok(()),
    }
}

impl Frame {
    pub fn new(kind: FrameKind, payload: &[u8]) -> Self {
        let mut bytes = Vec::with_capacity(PREFIX_BYTES + payload.len());
        bytes.push(kind as u8);
        bytes.extend(u32::try_from(payload.len()).unwrap_or(u32::MAX).to_le_bytes());
        bytes.extend(crc32fast::hash(payload).to_le_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes.extend_from_slice(payload);
        Self { kind, bytes: bytes.into() }
    }

    /// Reads the frame that `bytes` start with, or returns `None` if they end before it does.
    pub fn read(bytes: &[u8], max_payload: usize) -> Result<Option<Self>, FormatError> {
        use FrameKind::*;
        let Some(prefix) = bytes.first_chunk::<PREFIX_BYTES>() else { return Ok(None) };
        let word = |at: usize| u32::from_le_bytes(std::array::from_fn(|byte| prefix[at + byte]));
        let kind = [Keyframe, Calls, Tick, Message].into_iter().find(|&it| it as u8 == prefix[0]);
        let length = word(1) as usize;
        let is_intact = crc32fast::hash(&prefix[..9]) == word(9) && length <= max_payload;
        let kind = kind.filter(|_| is_intact).ok_or(FormatError::Damaged)?;
        let Some(whole) = bytes.get(..PREFIX_BYTES + length) else { return Ok(None) };
        if crc32fast::hash(&whole[PREFIX_BYTES..]) != word(5) {
            return Err(FormatError::Damaged);
        }
        Ok(Some(Self { kind, bytes: whole.into() }))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn payload(&self) -> &[u8] {
        &self.bytes[PREFIX_BYTES..]
    }
}

/// Cuts a stream into frames as its bytes arrive.
#[derive(Debug, Default)]
pub struct FrameBuffer {
    bytes: Vec<u8>,
    start: usize,
}

impl FrameBuffer {
    pub fn extend(&mut self, bytes: &[u8]) {
        self.bytes.drain(..std::mem::take(&mut self.start));
        self.bytes.extend_from_slice(bytes);
    }

    pub fn next_frame(&mut self, max_payload: usize) -> Result<Option<Frame>, FormatError> {
        let frame = Frame::read(self.unread(), max_payload)?;
        self.start += frame.as_ref().map_or(0, |it| it.bytes.len());
        Ok(frame)
    }

    pub fn unread(&self) -> &[u8] {
        &self.bytes[self.start..]
    }
}
