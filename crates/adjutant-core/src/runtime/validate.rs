//! Checks of restored state.

/// An assumption of the running code that restored state does not meet.
#[derive(Debug)]
pub struct InvalidState(pub &'static str);

pub fn ensure(holds: bool, message: &'static str) -> Result<(), InvalidState> {
    if holds { Ok(()) } else { Err(InvalidState(message)) }
}

/// Counters only rise by one, so one in the lower half of its range never overflows.
pub fn ensure_no_overflow(counters: &[u64]) -> Result<(), InvalidState> {
    ensure(counters.iter().all(|&count| count <= u64::MAX / 2), "a counter is too large")
}
