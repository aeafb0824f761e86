//! Reading a recording's file.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use adjutant_core::DriftEntries;
use adjutant_core::recording::frame::{
    self, FormatError, Frame, FrameBuffer, FrameKind, HEADER_BYTES, MAX_FILE_BYTES, MAX_FRAME_BYTES,
};

use super::GameWorld;

/// A recording whose checksums hold, up to its last whole frame.
#[derive(Clone)]
pub struct Recording {
    /// The game at the first keyframe.
    pub start: GameWorld,
    pub first_keyframe: Frame,
    pub frames: Vec<Frame>,
    pub ending: RecordingEnd,
}

/// What follows the last frame that could be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordingEnd {
    Whole,
    /// Part of a frame, as after a crash or an unfinished copy.
    CutShort,
    DamagedAt(u64),
}

#[derive(Debug, thiserror::Error)]
pub enum RecordingError {
    #[error("cannot open {}: {cause}", path.display())]
    InFile { path: PathBuf, cause: Box<RecordingError> },
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error("it is damaged at byte {0}. Copy it again from where it was recorded")]
    DamagedAt(u64),
    #[error("it is larger than 2 GiB, which no recording is")]
    TooLarge,
    #[error("it ends before the game's first tick")]
    Empty,
}

impl Recording {
    /// Returns whether a path is meant as a recording, by its extension or its first bytes.
    pub fn is_meant(path: &Path) -> bool {
        let is_foreign = || {
            let result = with_file(path, |file| Ok(read_header(file)));
            matches!(result, Err(_) | Ok(Err(RecordingError::Format(FormatError::Foreign))))
        };
        path.is_file() && (path.extension() == Some(frame::EXTENSION.as_ref()) || !is_foreign())
    }

    /// Checks what can be told without reading all of it.
    pub fn check_can_open(path: &Path) -> Result<(), RecordingError> {
        with_file(path, read_header)
    }

    pub fn open(path: &Path, drifts: DriftEntries) -> Result<Self, RecordingError> {
        with_file(path, |file| Self::read(file, drifts))
    }

    pub fn read(mut source: impl Read, drifts: DriftEntries) -> Result<Self, RecordingError> {
        let mut bytes = Vec::new();
        read_header(&mut source)?;
        let (mut buffer, mut frames, mut offset) =
            (FrameBuffer::default(), Vec::new(), HEADER_BYTES);
        let ending = loop {
            match buffer.next_frame(MAX_FRAME_BYTES) {
                Ok(Some(frame)) => {
                    offset += frame.bytes().len();
                    frames.push(frame);
                }
                Ok(None) if read_block(&mut source, &mut bytes)? => buffer.extend(&bytes),
                Ok(None) if buffer.unread().is_empty() => break RecordingEnd::Whole,
                Ok(None) => break RecordingEnd::CutShort,
                Err(_) if is_unwritten(&buffer, &mut source)? => break RecordingEnd::CutShort,
                Err(_) => break RecordingEnd::DamagedAt(offset as u64),
            }
        };
        let has_tick = frames.iter().any(|it| it.kind == FrameKind::Tick);
        match ending {
            RecordingEnd::DamagedAt(byte) if !has_tick => {
                return Err(RecordingError::DamagedAt(byte));
            }
            _ if frames.is_empty() => return Err(RecordingError::Empty),
            _ => {}
        }
        let first = Some(frames.remove(0)).filter(|it| it.kind == FrameKind::Keyframe);
        let first_keyframe = first.ok_or(FormatError::Damaged)?;
        let start =
            GameWorld::from_keyframe(&first_keyframe, drifts).or(Err(FormatError::Damaged))?;
        Ok(Self { start, first_keyframe, frames, ending })
    }
}

/// Returns whether there was anything left to read.
fn read_block(source: impl Read, block: &mut Vec<u8>) -> io::Result<bool> {
    block.clear();
    Ok(source.take(1 << 20).read_to_end(block)? > 0)
}

/// After a power cut, a file can end in zeros where its last bytes never reached the disk.
fn is_unwritten(buffer: &FrameBuffer, mut source: impl Read) -> io::Result<bool> {
    let written = buffer.unread().iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let mut is_unwritten =
        matches!(Frame::read(&buffer.unread()[..written], MAX_FRAME_BYTES), Ok(None));
    let mut block = Vec::new();
    while is_unwritten && read_block(&mut source, &mut block)? {
        is_unwritten = block.iter().all(|&byte| byte == 0);
    }
    Ok(is_unwritten)
}

fn with_file<T>(
    path: &Path,
    read: impl FnOnce(io::Take<File>) -> Result<T, RecordingError>,
) -> Result<T, RecordingError> {
    let open = || {
        // Opening a pipe would wait for a writer.
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(FormatError::Foreign.into());
        }
        if metadata.len() > MAX_FILE_BYTES {
            return Err(RecordingError::TooLarge);
        }
        read(File::open(path)?.take(metadata.len()))
    };
    open().map_err(|error| RecordingError::InFile { path: path.to_owned(), cause: Box::new(error) })
}

fn read_header(source: impl Read) -> Result<(), RecordingError> {
    let mut bytes = Vec::new();
    source.take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
    Ok(frame::check_header(&bytes)?)
}
