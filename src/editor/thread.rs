//! Threads for work on projects.

use std::thread::{Builder, JoinHandle};

/// Checking and comparing recurse as deep as a tree is, which a thread's usual stack cannot hold.
const STACK_BYTES: usize = 32 << 20;

pub fn spawn(work: impl FnOnce() + Send + 'static) -> JoinHandle<()> {
    Builder::new().stack_size(STACK_BYTES).spawn(work).expect("the system can start a thread")
}
