//! Keeps a daemon thread from crashing the process while Python exits.
//!
//! Before 3.14, an exiting Python ends a daemon thread with `pthread_exit` as soon as that asks for
//! the GIL. If there are Rust frames on the thread's stack, this aborts the process. PyO3 guards
//! the return from `detach`, but not Python code that Rust calls, which can give the GIL away at
//! any step. So there are two rules:
//!
//! - Code that can block for long, which is that of file objects, is never called from Rust.
//!   python/sysmlio/_files.py calls it between two calls of this module.
//! - All other Python code is called through [`run_python`] or [`handle_signals`]. The exit waits
//!   for the calls that are under way, and lets no other thread begin one.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::prelude::*;

/// The calls are short. The limit is for one that is stuck, and for the child of a `fork`, which
/// inherits the count of threads that it does not have.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

static IS_EXITING: AtomicBool = AtomicBool::new(false);
/// How many threads are inside Python code that Rust has called.
static BUSY_THREADS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// Whether this thread is counted as busy already, or is the one that exits.
    static IS_ADMITTED: Cell<bool> = const { Cell::new(false) };
}

/// Holds up the exit for as long as it lives.
struct Admission;

impl Admission {
    /// Runs `call`, unless another thread has begun the exit.
    fn run<T>(call: impl FnOnce() -> T) -> Option<T> {
        if IS_ADMITTED.replace(true) {
            return Some(call());
        }
        // Counting comes first, so that either this thread sees the exit or the exit sees it.
        BUSY_THREADS.fetch_add(1, SeqCst);
        let _admission = Self;
        (!IS_EXITING.load(SeqCst)).then(call)
    }
}

impl Drop for Admission {
    fn drop(&mut self) {
        BUSY_THREADS.fetch_sub(1, SeqCst);
        IS_ADMITTED.set(false);
    }
}

/// Runs `call`, which may run Python code. During the exit, a daemon thread sleeps here for ever
/// instead, as Python 3.14 makes it do.
pub fn run_python<T>(py: Python<'_>, call: impl FnOnce() -> T) -> T {
    match Admission::run(call) {
        Some(result) => result,
        None => py.detach(sleep_for_ever),
    }
}

fn sleep_for_ever() -> ! {
    loop {
        thread::park();
    }
}

/// Takes the GIL and runs Python's signal handlers. The one for Ctrl-C raises `KeyboardInterrupt`.
/// Once Python is shutting down, this does nothing.
pub fn handle_signals() -> PyResult<()> {
    Admission::run(|| Python::try_attach(|py| py.check_signals()))
        .flatten()
        .unwrap_or(Ok(()))
}

pub fn install(py: Python<'_>) -> PyResult<()> {
    let hook = ExitHook { was_called: false };
    py.import("atexit")?.call_method1("register", (hook,))?;
    Ok(())
}

/// A function for `atexit` that does its work when it is dropped. `atexit` drops its functions
/// after it has called all of them, so those of the program can still wait for a daemon thread.
#[pyclass(module = "sysmlio")]
struct ExitHook {
    /// `multiprocessing` clears the functions of a new process without calling them.
    was_called: bool,
}

#[pymethods]
impl ExitHook {
    fn __call__(&mut self) {
        self.was_called = true;
    }
}

impl Drop for ExitHook {
    fn drop(&mut self) {
        if !self.was_called {
            return;
        }
        IS_ADMITTED.set(true);
        IS_EXITING.store(true, SeqCst);
        Python::try_attach(|py| py.detach(wait_for_busy_threads));
    }
}

fn wait_for_busy_threads() {
    let start = Instant::now();
    while BUSY_THREADS.load(SeqCst) > 0 && start.elapsed() < LONGEST_WAIT {
        thread::sleep(Duration::from_millis(1));
    }
}
