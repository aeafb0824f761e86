//! What the JavaScript package needs besides the C functions.

use std::alloc::{Layout, alloc_zeroed};
use std::ffi::c_void;

use crate::api::{AdjAnswer, AdjQuestion, AdjQuestionHandler};

#[link(wasm_import_module = "adjutant")]
unsafe extern "C" {
    fn answer(user: *mut c_void, question: &AdjQuestion, answer: &mut AdjAnswer);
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
