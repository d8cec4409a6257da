//! `pull`: fetching a model from a server.
//!
//! Invariant: the GIL is released while it waits, and Ctrl-C ends the wait and cancels the client.

use std::ffi::CString;
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use sysmlio::ReadOptions;
use sysmlio::client::{Client, ClientOptions, Version};

use crate::error::{IncompleteModelWarning, OrRaise};
use crate::exit::{handle_signals, run_python};
use crate::io::SIGNAL_INTERVAL;
use crate::model::Model;

/// Fetches a whole commit from a model server: by default the head of the project's default branch.
/// `url` is the part before `/projects`. Without a `token`, the one in `SYSMLIO_TOKEN` is sent.
/// `exclude_used` leaves out the elements of the projects that this one uses. `implied` is as
/// in `load`.
#[pyfunction]
#[pyo3(signature = (
    url, project, *, branch=None, tag=None, commit=None, token=None, page_size=None, timeout=None, retries=None,
    skip_derived=false, implied=false, exclude_used=false,
))]
#[allow(clippy::too_many_arguments)]
pub fn pull(
    py: Python<'_>,
    url: &str,
    project: String,
    branch: Option<String>,
    tag: Option<String>,
    commit: Option<String>,
    token: Option<&str>,
    page_size: Option<u32>,
    timeout: Option<f64>,
    retries: Option<u32>,
    skip_derived: bool,
    implied: bool,
    exclude_used: bool,
) -> PyResult<Model> {
    if [&branch, &tag, &commit].into_iter().flatten().count() > 1 {
        return Err(PyValueError::new_err(
            "give only one of branch, tag and commit",
        ));
    }
    if page_size == Some(0) || timeout.is_some_and(|seconds| seconds.is_nan() || seconds <= 0.0) {
        return Err(PyValueError::new_err(
            "page_size and timeout must be above 0",
        ));
    }

    let read_options = ReadOptions::default()
        .skip_derived(skip_derived)
        .implied(implied);
    let mut options = ClientOptions::default()
        .read_options(read_options)
        .exclude_used(exclude_used)
        .token_from_env();
    if let Some(token) = token {
        options = options.token(token);
    }
    if let Some(page_size) = page_size {
        options = options.page_size(page_size);
    }
    if let Some(seconds) = timeout {
        options = options.timeout(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
    }
    if let Some(retries) = retries {
        options = options.retries(retries);
    }

    let client = Client::with_options(url, options).or_raise()?;
    let result = interruptibly(py, client, move |client| {
        let version = if let Some(branch) = &branch {
            Version::Branch(branch)
        } else if let Some(tag) = &tag {
            Version::Tag(tag)
        } else if let Some(commit) = &commit {
            Version::Commit(commit)
        } else {
            Version::Latest
        };
        client.pull(&project, version)
    })?;
    let pulled = result.or_raise()?;

    if let Some(warning) = pulled.warning() {
        let category = py.get_type::<IncompleteModelWarning>();
        let message = CString::new(warning)?;
        run_python(py, || PyErr::warn(py, &category, &message, 1))?;
    }
    let commit = pulled.commit().to_owned();
    let mut model = Model::of(pulled.into_model());
    model.commit = Some(commit);
    Ok(model)
}

/// Runs `work` on another thread and handles signals on this one, because a signal does not
/// interrupt a wait for a server.
fn interruptibly<T: Send + 'static>(
    py: Python<'_>,
    client: Client,
    work: impl FnOnce(&Client) -> T + Send + 'static,
) -> PyResult<T> {
    let client = Arc::new(client);
    let worker_client = Arc::clone(&client);
    let (sender, receiver) = channel();
    std::thread::Builder::new().spawn(move || {
        // After Ctrl-C nobody receives the result, and sending it fails harmlessly.
        let _ = sender.send(work(&worker_client));
    })?;
    py.detach(move || {
        loop {
            match receiver.recv_timeout(SIGNAL_INTERVAL) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => {
                    if let Err(raised) = handle_signals() {
                        client.cancel();
                        return Err(raised);
                    }
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("the pull ended abnormally"));
                }
            }
        }
    })
}
