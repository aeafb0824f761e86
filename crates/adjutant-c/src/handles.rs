//! The objects behind handles. No number is used twice, so a stale or a wrong handle is an error.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::panic::Location;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::api::AdjResult;
use crate::error::{Error, Result, guard};
use crate::ffi::{Arena, Out};

static LAST_ID: AtomicU32 = AtomicU32::new(0);

thread_local! {
    /// A question handler runs inside a call, which holds its world's lock.
    static IS_IN_CALL: Cell<bool> = const { Cell::new(false) };
}

pub struct Table<T> {
    noun: &'static str,
    entries: Mutex<BTreeMap<u32, Arc<Mutex<Entry<T>>>>>,
}

/// What an earlier panic means for a call.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fault {
    Refuses,
    IsIgnored,
}

struct Entry<T> {
    value: T,
    /// The latest result of each function, by its place in the source.
    results: BTreeMap<&'static Location<'static>, Arena>,
    /// A result is built apart from the one before it, to which an argument may point.
    spare: Arena,
}

impl<T> Table<T> {
    pub const fn new(noun: &'static str) -> Self {
        Self { noun, entries: Mutex::new(BTreeMap::new()) }
    }

    pub fn insert(&self, value: T) -> Result<u32> {
        let last =
            LAST_ID.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |id| id.checked_add(1));
        let id =
            1 + last.map_err(|_| Error::new(AdjResult::Internal, "all handles are used up"))?;
        let entry = Entry { value, results: BTreeMap::new(), spare: Arena::default() };
        self.entries().insert(id, Arc::new(Mutex::new(entry)));
        Ok(id)
    }

    pub fn remove(&self, id: u32) -> Result<()> {
        let _call = Call::begin()?;
        let entry = self.entries().remove(&id);
        entry.map(drop).ok_or_else(|| self.unknown(id))
    }

    pub fn with<R>(&self, id: u32, body: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        self.with_entry(id, Fault::Refuses, |entry| body(&mut entry.value))
    }

    /// Runs an exported function that has a result. With nowhere to write it, the body does not run.
    #[track_caller]
    pub fn read<R>(
        &self,
        id: u32,
        out: Out<'_, R>,
        body: impl FnOnce(&mut T, &Arena) -> Result<R>,
    ) -> AdjResult {
        self.read_entry(id, Fault::Refuses, out, body)
    }

    /// Reads as [`Self::read`] does, even after a fault has broken the object.
    #[track_caller]
    pub fn salvage<R>(
        &self,
        id: u32,
        out: Out<'_, R>,
        body: impl FnOnce(&mut T, &Arena) -> Result<R>,
    ) -> AdjResult {
        self.read_entry(id, Fault::IsIgnored, out, body)
    }

    #[track_caller]
    fn read_entry<R>(
        &self,
        id: u32,
        fault: Fault,
        out: Out<'_, R>,
        body: impl FnOnce(&mut T, &Arena) -> Result<R>,
    ) -> AdjResult {
        let function = Location::caller();
        write(out, || {
            self.with_entry(id, fault, |Entry { value, results, spare }| {
                spare.reset();
                let result = body(value, spare)?;
                std::mem::swap(spare, results.entry(function).or_default());
                Ok(result)
            })
        })
    }

    fn with_entry<R>(
        &self,
        id: u32,
        fault: Fault,
        body: impl FnOnce(&mut Entry<T>) -> Result<R>,
    ) -> Result<R> {
        let _call = Call::begin()?;
        let entry = self.entries().get(&id).cloned().ok_or_else(|| self.unknown(id))?;
        let broken = |_| {
            Error::new(
                AdjResult::Internal,
                format!("an earlier fault has broken this {}; free it", self.noun),
            )
        };
        let ignore = |it: PoisonError<_>| {
            if fault == Fault::IsIgnored { Ok(it.into_inner()) } else { Err(it) }
        };
        body(&mut *entry.lock().or_else(ignore).map_err(broken)?)
    }

    fn entries(&self) -> MutexGuard<'_, BTreeMap<u32, Arc<Mutex<Entry<T>>>>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn unknown(&self, id: u32) -> Error {
        Error::new(
            AdjResult::InvalidHandle,
            format!("{id} is no {}, or it has been freed", self.noun),
        )
    }
}

/// Runs an exported function, and writes its result.
pub fn write<R>(out: Out<'_, R>, body: impl FnOnce() -> Result<R>) -> AdjResult {
    guard(|| {
        out.ok_or_else(|| Error::argument("the pointer for the result is null"))?.write(body()?);
        Ok(())
    })
}

struct Call;

impl Call {
    fn begin() -> Result<Self> {
        if IS_IN_CALL.replace(true) {
            return Err(Error::new(AdjResult::Busy, "a question handler must not call Adjutant"));
        }
        Ok(Self)
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        IS_IN_CALL.set(false);
    }
}
