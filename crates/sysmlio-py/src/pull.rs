//! `pull`.

use std::ffi::CString;
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use sysmlio::ReadOptions;
use sysmlio::client::{Client, ClientOptions, Version};

use crate::error::{IncompleteModelWarning, OrRaise};
use crate::io::SIGNAL_INTERVAL;
use crate::model::Model;

/// Fetches a whole commit from a model server: by default the head of the project's default branch. `url` is the
/// part before `/projects`. Without a `token`, the one in `SYSMLIO_TOKEN` is sent.
#[pyfunction]
#[pyo3(signature = (
    url, project, *, branch=None, tag=None, commit=None, token=None, page_size=None, timeout=None, retries=None,
    skip_derived=false,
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
    let timeout =
        timeout.map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
    let mut options =
        ClientOptions::default().read_options(ReadOptions::default().skip_derived(skip_derived));
    options = token
        .into_iter()
        .fold(options.token_from_env(), ClientOptions::token);
    options = page_size
        .into_iter()
        .fold(options, ClientOptions::page_size);
    options = timeout.into_iter().fold(options, ClientOptions::timeout);
    options = retries.into_iter().fold(options, ClientOptions::retries);

    let client = Client::with_options(url, options).or_raise()?;
    let pulled = interruptibly(py, client, move |client| {
        let named = branch
            .as_deref()
            .map(Version::Branch)
            .or(tag.as_deref().map(Version::Tag));
        client.pull(
            &project,
            named
                .or(commit.as_deref().map(Version::Commit))
                .unwrap_or_default(),
        )
    })?;
    let pulled = pulled.or_raise()?;
    if let Some(warning) = pulled.warning() {
        PyErr::warn(
            py,
            &py.get_type::<IncompleteModelWarning>(),
            &CString::new(warning)?,
            1,
        )?;
    }
    let commit = pulled.commit().to_owned();
    let mut model = Model::of(pulled.into_model());
    model.commit = Some(commit);
    Ok(model)
}

/// Does `work` on a thread of its own, because waiting for a server does not end at a signal.
fn interruptibly<T: Send + 'static>(
    py: Python<'_>,
    client: Client,
    work: impl FnOnce(&Client) -> T + Send + 'static,
) -> PyResult<T> {
    let (client, (sender, receiver)) = (Arc::new(client), channel());
    let shared = client.clone();
    std::thread::Builder::new().spawn(move || sender.send(work(&shared)).is_ok())?;
    py.detach(move || {
        loop {
            match receiver.recv_timeout(SIGNAL_INTERVAL) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => {
                    Python::attach(|py| py.check_signals()).inspect_err(|_| client.cancel())?
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("the pull ended abnormally"));
                }
            }
        }
    })
}
