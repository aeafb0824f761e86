//! Lets one program at a time write to a folder.
//!
//! The operating system holds the lock, so it ends with the process and leaves no file behind.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use super::{Error, Progress};

/// A save takes far less, so a program that holds the lock for this long has stopped.
pub const LOCK_TIMEOUT: Duration = Duration::from_secs(10);
pub const WAITING_PHASE: &str = "Waiting for another program's save";
const RETRY_INTERVAL: Duration = Duration::from_millis(20);

#[must_use]
pub struct FolderLock {
    _held: Option<File>,
}

impl FolderLock {
    /// Waits for the lock. The wait can be cancelled.
    pub fn acquire(folder: &Path, timeout: Duration, progress: &Progress) -> Result<Self, Error> {
        let started = Instant::now();
        loop {
            match try_lock(folder) {
                Ok(file) => return Ok(Self { _held: Some(file) }),
                // Some network drives have no locks, and work must still be saved on them.
                Err(TryLockError::Error(_)) => return Ok(Self { _held: None }),
                Err(TryLockError::WouldBlock) if started.elapsed() >= timeout => {
                    return Err(Error::Busy(folder.to_owned()));
                }
                Err(TryLockError::WouldBlock) => {
                    progress.begin(WAITING_PHASE, 0);
                    progress.step()?;
                    std::thread::sleep(RETRY_INTERVAL);
                }
            }
        }
    }
}

#[cfg(not(windows))]
fn try_lock(folder: &Path) -> Result<File, TryLockError> {
    let folder = File::open(folder).map_err(TryLockError::Error)?;
    folder.try_lock()?;
    Ok(folder)
}

/// Windows cannot lock a folder, so this opens an unshared file that is deleted on close.
#[cfg(windows)]
fn try_lock(folder: &Path) -> Result<File, TryLockError> {
    use std::os::windows::fs::OpenOptionsExt;
    const DELETE_ON_CLOSE: u32 = 0x0400_0000;
    const SHARING_VIOLATION: i32 = 32;

    let mut options = File::options();
    options.write(true).create(true).truncate(false).share_mode(0).custom_flags(DELETE_ON_CLOSE);
    options.open(folder.join(".adjutant-lock")).map_err(|error| match error.raw_os_error() {
        Some(SHARING_VIOLATION) => TryLockError::WouldBlock,
        _ => TryLockError::Error(error),
    })
}
