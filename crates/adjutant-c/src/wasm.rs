//! What the JavaScript package needs besides the C functions.

use std::alloc::{Layout, alloc_zeroed};
use std::ffi::c_void;
use std::io;

use crate::api::{AdjAnswer, AdjQuestion, AdjQuestionHandler, AdjResult, AdjWorld};
use crate::session::change;

#[link(wasm_import_module = "adjutant")]
unsafe extern "C" {
    fn answer(user: *mut c_void, question: &AdjQuestion, answer: &mut AdjAnswer);
    safe fn write_recording(sink: u32, bytes: *const u8, length: usize) -> bool;
    safe fn close_recording(sink: u32);
}

/// One of the package's functions that take the bytes of a recording.
struct Sink(u32);

impl io::Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_written = write_recording(self.0, bytes.as_ptr(), bytes.len());
        is_written
            .then_some(bytes.len())
            .ok_or_else(|| io::Error::other("the recording cannot be written"))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Sink {
    fn drop(&mut self) {
        close_recording(self.0);
    }
}

/// Records to a sink, since the module has no files.
#[unsafe(no_mangle)]
extern "C" fn adj_wasm_record(world: AdjWorld, sink: u32) -> AdjResult {
    let sink = Sink(sink);
    change(world, |world| Ok(world.runtime.record_to(sink)?))
}

/// Returns memory for the arguments of calls, which the package keeps and reuses. It is null if there is none.
#[unsafe(no_mangle)]
extern "C" fn adj_wasm_alloc(size: usize) -> *mut u8 {
    let Ok(layout) = Layout::from_size_align(size.max(1), 8) else { return std::ptr::null_mut() };
    // SAFETY: The layout's size is not zero.
    unsafe { alloc_zeroed(layout) }
}

/// Returns the question handler that calls into JavaScript.
#[unsafe(no_mangle)]
extern "C" fn adj_wasm_handler() -> AdjQuestionHandler {
    extern "C" fn forward(user: *mut c_void, question: &AdjQuestion, reply: &mut AdjAnswer) {
        // SAFETY: The package's import only reads the question and writes the answer.
        unsafe { answer(user, question, reply) }
    }
    Some(forward)
}
