//! Hands the message of a panic to JavaScript.
//!
//! A panic ends in a trap, which carries no message. The hook therefore gives the message to a
//! listener first. A trap that comes with no message is not a panic: Rust aborts without calling
//! the hook when an allocation fails.

use std::cell::RefCell;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ panicked(message: string): void }")]
    pub type PanicListener;

    /// This must return and not throw. Rust never calls the hook again once it has been left by an
    /// exception.
    #[wasm_bindgen(method)]
    fn panicked(listener: &PanicListener, message: &str);
}

thread_local! {
    /// A hook must be `Send`, and a JavaScript value is not, so the hook cannot own the listener.
    static LISTENER: RefCell<Option<PanicListener>> = const { RefCell::new(None) };
}

/// Tells the listener the location and message of every later panic in this instance of the module.
#[wasm_bindgen(js_name = reportPanicsTo)]
pub fn report_panics_to(listener: PanicListener) {
    LISTENER.set(Some(listener));
    std::panic::set_hook(Box::new(|panic| {
        LISTENER.with_borrow(|listener| {
            if let Some(listener) = listener {
                listener.panicked(&panic.to_string());
            }
        });
    }));
}

/// A call to code that comes with `sysmlio/library` ends here until that is installed: see
/// `bindgen/src/bin/split-module.rs`. It is exported so that the build can find it.
#[wasm_bindgen(js_name = rulesAreAbsent)]
pub fn rules_are_absent() {
    panic!("code that comes with `sysmlio/library` was called without it");
}

/// The build makes every failed bounds check end here: see `bindgen/src/bounds_checks.rs`. It is
/// exported so that the build can find it.
#[wasm_bindgen(js_name = outOfBounds)]
pub fn out_of_bounds() {
    panic!("an index or a range is out of bounds");
}
