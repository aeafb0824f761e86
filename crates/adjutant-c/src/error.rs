//! Errors, and the boundary that no panic crosses.

use std::cell::RefCell;
use std::ffi::CString;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use adjutant_world::SetupError;

use crate::api::AdjResult;
use crate::ffi::Text;

pub struct Error {
    code: AdjResult,
    message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

thread_local! {
    static LAST_MESSAGE: RefCell<CString> = RefCell::default();
}

impl Error {
    pub fn new(code: AdjResult, message: impl Display) -> Self {
        Self { code, message: message.to_string() }
    }

    pub fn argument(message: impl Display) -> Self {
        Self::new(AdjResult::InvalidArgument, message)
    }

    pub fn data(message: impl Display) -> Self {
        Self::new(AdjResult::InvalidData, message)
    }
}

impl From<SetupError> for Error {
    fn from(error: SetupError) -> Self {
        match error {
            SetupError::Unknown { .. } => Self::new(AdjResult::UnknownName, error),
            _ => Self::argument(error),
        }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(AdjResult::Io, error)
    }
}

/// Runs the body of an exported function.
pub fn guard(body: impl FnOnce() -> Result<()>) -> AdjResult {
    let result = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        Err(Error::new(
            AdjResult::Internal,
            format!("Adjutant has a fault; please report it: {cause}"),
        ))
    });
    let Err(Error { code, message }) = result else { return AdjResult::Ok };
    // The thread may be ending, and have dropped its message already.
    _ = LAST_MESSAGE
        .try_with(|it| it.replace(CString::new(message.replace('\0', " ")).unwrap_or_default()));
    code
}

pub fn last_message() -> Text {
    LAST_MESSAGE.try_with(|it| Text::borrowing(&it.borrow())).unwrap_or(Text::borrowing(c""))
}
