//! What surrounds every call: catching panics, and keeping the result or the error for the thread.

use std::cell::{Cell, RefCell};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::input::Text;
use crate::value::Results;

/// Why a call failed. A text that is not known is empty, and a number -1.
#[repr(C)]
pub struct Error {
    /// One of the library's kinds, such as `syntax` or `unknown-name`, or else `invalid-handle`,
    /// `invalid-argument` or `internal`.
    kind: Text,
    /// The cause and the place, for people.
    message: Text,
    /// The name of the input.
    input: Text,
    /// In JSON, what leads up to the fault, ending with it. In text, the line of the fault.
    excerpt: Text,
    /// The id of the element concerned.
    element: Text,
    /// The key or property concerned.
    property: Text,
    /// The byte offset from 0, counted after gzip and UTF-16 are undone.
    offset: i64,
    /// The line from 1.
    line: i64,
    /// The column from 1: in bytes in JSON, and in characters in text.
    column: i64,
}

pub(crate) enum Failure {
    Library(sysmlio::Error),
    /// A kind that only this interface has, and a message.
    Interface(&'static str, String),
}

impl Failure {
    pub fn invalid_argument(message: impl Into<String>) -> Self {
        Self::Interface("invalid-argument", message.into())
    }

    fn describe(&self, results: &mut Results) -> Error {
        let (kind, message, details) = match self {
            Self::Library(error) => (error.kind().code(), &error.to_string(), Some(error)),
            Self::Interface(kind, message) => (*kind, message, None),
        };
        let mut text = |text: Option<&str>| results.keep(text.unwrap_or_default().as_bytes());
        let number = |number: Option<u64>| number.map_or(-1, u64::cast_signed);
        Error {
            kind: text(Some(kind)),
            message: text(Some(message)),
            input: text(details.and_then(sysmlio::Error::input)),
            excerpt: text(details.and_then(sysmlio::Error::excerpt)),
            element: text(details.and_then(sysmlio::Error::element)),
            property: text(details.and_then(sysmlio::Error::property)),
            offset: number(details.and_then(sysmlio::Error::offset)),
            line: number(details.and_then(sysmlio::Error::line)),
            column: number(details.and_then(sysmlio::Error::column)),
        }
    }
}

impl From<sysmlio::Error> for Failure {
    fn from(error: sysmlio::Error) -> Self {
        Self::Library(error)
    }
}

thread_local! {
    /// What the last value or id points to.
    static RESULTS: Cell<Results> = Cell::default();
    /// The last failure, and what its description points to.
    static FAILURE: RefCell<Option<(Failure, Results)>> = RefCell::default();
}

/// Runs `work` for a function without a result, and returns whether it succeeded.
pub(crate) fn call(work: impl FnOnce() -> Result<(), Failure>) -> bool {
    // A panic can leave only a loader, stream or encoder half changed, and it poisons that.
    let outcome = catch_unwind(AssertUnwindSafe(work));
    let Err(failure) = outcome.unwrap_or_else(|panic| Err(bug(&*panic))) else {
        return true;
    };
    // While a thread ends, its storage is gone, and there is nowhere to say why.
    let _ = FAILURE.try_with(|last| last.replace(Some((failure, Results::default()))));
    false
}

/// Runs `work`, and writes its result to `out`. A failure leaves `out` as it was.
pub(crate) fn call_for<T>(
    out: Option<&mut MaybeUninit<T>>,
    work: impl FnOnce() -> Result<T, Failure>,
) -> bool {
    call(|| {
        let out =
            out.ok_or_else(|| Failure::invalid_argument("the place for the result is null"))?;
        out.write(work()?);
        Ok(())
    })
}

/// The same for a result that points to memory, which replaces that of the thread's last one. This
/// comes last, since an argument may point there.
pub(crate) fn call_for_value<T>(
    out: Option<&mut MaybeUninit<T>>,
    work: impl FnOnce(&mut Results) -> Result<T, Failure>,
) -> bool {
    call_for(out, || {
        let mut results = Results::default();
        let value = work(&mut results)?;
        RESULTS.set(results);
        Ok(value)
    })
}

fn bug(panic: &(dyn std::any::Any + Send)) -> Failure {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    let text = formatted.or(panic.downcast_ref::<&str>().copied());
    let message = format!("sysmlio has a bug: {}", text.unwrap_or("it panicked"));
    Failure::Interface("internal", message)
}

/// Describes this thread's last failure, and is valid until its next. Returns false if there was
/// none.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_last_error(out: Option<&mut MaybeUninit<Error>>) -> bool {
    let describe = |last: &RefCell<Option<(Failure, Results)>>| {
        let mut last = last.borrow_mut();
        let (failure, results) = last.as_mut()?;
        out?.write(failure.describe(results));
        Some(())
    };
    matches!(FAILURE.try_with(describe), Ok(Some(())))
}

/// Frees what this thread's last value or id points to, without waiting for its next one.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_release_value() {
    let _ = RESULTS.try_with(Cell::take);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_and_the_next_call_works() {
        assert!(!call(|| panic!("on {}", "purpose")));
        FAILURE.with_borrow(|last| {
            let Some((Failure::Interface(kind, message), _)) = last else {
                panic!("no failure was kept");
            };
            assert_eq!(
                (*kind, &**message),
                ("internal", "sysmlio has a bug: on purpose")
            );
        });
        assert!(call(|| Ok(())));
    }
}
