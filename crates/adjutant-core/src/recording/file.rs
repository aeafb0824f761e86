//! A recording on disk. Nothing is buffered, so a crash loses only the tick that was running.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::frame::{self, FormatError, Frame, FrameKind, HEADER_BYTES, MAX_FILE_BYTES};

pub struct RecordingFile {
    /// The first file's path, unless the game has given a writer of its own.
    first_path: Option<PathBuf>,
    part: u32,
    file: Box<dyn Write + Send + Sync>,
    /// The bytes of its frames. The first must be a keyframe.
    bytes: u64,
}

impl RecordingFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        Ok(Self { first_path: Some(path.to_owned()), ..Self::new(Box::new(create(path)?))? })
    }

    pub fn new(mut file: Box<dyn Write + Send + Sync>) -> io::Result<Self> {
        file.write_all(&frame::header())?;
        Ok(Self { file, first_path: None, part: 1, bytes: 0 })
    }

    /// Goes on in the next file: after `fight.adjrec` comes `fight-2.adjrec`.
    pub fn begin_next_part(&mut self) -> io::Result<()> {
        if self.bytes > 0 {
            let why =
                || io::Error::other("the recording has ended, since it would need another file");
            let (first, part) = (self.first_path.clone().ok_or_else(why)?, self.part + 1);
            let mut name = first.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{part}.{}", frame::EXTENSION));
            let next = Self::create(&first.with_file_name(name))?;
            *self = Self { first_path: Some(first), part, ..next };
        }
        Ok(())
    }

    pub fn push(&mut self, frame: &Frame) -> io::Result<()> {
        let is_keyframe = frame.kind == FrameKind::Keyframe;
        if is_keyframe && self.bytes > MAX_FILE_BYTES / 2 {
            self.begin_next_part()?;
        }
        if is_keyframe || self.bytes > 0 {
            self.file.write_all(frame.bytes())?;
            self.file.flush()?;
            self.bytes += frame.bytes().len() as u64;
        }
        Ok(())
    }
}

fn create(path: &Path) -> io::Result<File> {
    let create = || {
        let mut start = Vec::new();
        if path.is_file() {
            File::open(path)?.take(HEADER_BYTES as u64).read_to_end(&mut start)?;
        }
        if !start.is_empty() && frame::check_header(&start) == Err(FormatError::Foreign) {
            let why = "it exists and is not a recording; choose another name";
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, why));
        }
        File::create(path)
    };
    create().map_err(|error: io::Error| {
        io::Error::new(error.kind(), format!("cannot record to {}: {error}", path.display()))
    })
}
