//! Loading and streaming. The caller reads the input, and pushes it in chunks of any size.

use std::collections::VecDeque;
use std::mem::MaybeUninit;
use std::sync::Mutex;

use sysmlio::{Decoder, Element, Model};

use crate::call::{Failure, call, call_for, call_for_value};
use crate::handles::{self, Handle, Object, with_locked};
use crate::input::{Bytes, Text};
use crate::options;
use crate::value::Value;

struct Loader {
    /// `None` once it has given its model.
    loader: Option<sysmlio::Loader>,
    input_name: String,
}

impl Object for Mutex<Loader> {
    const NAME: &'static str = "a loader";
}

fn finished() -> Failure {
    Failure::invalid_argument("the loader has finished")
}

fn in_input(error: sysmlio::Error, name: &str) -> Failure {
    match name {
        "" => error.into(),
        _ => error.in_input(name).into(),
    }
}

fn with_loader<T>(
    handle: Handle,
    work: impl FnOnce(&mut sysmlio::Loader) -> Result<T, sysmlio::Error>,
) -> Result<T, Failure> {
    with_locked(handle, |state: &mut Loader| {
        let loader = state.loader.as_mut().ok_or_else(finished)?;
        work(loader).map_err(|error| in_input(error, &state.input_name))
    })
}

/// Makes a loader, which merges any number of inputs into one model. The options are
/// `skip-derived`, `implied`, `max-depth`, `max-element-bytes`, `max-elements`, `max-archive-entries` and
/// `max-unpacked-bytes`.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_loader_new(options: Text, out: Option<&mut MaybeUninit<Handle>>) -> bool {
    call_for(out, || {
        let options = options::for_reading(&options)?;
        Ok(handles::insert(Mutex::new(Loader {
            loader: Some(sysmlio::Loader::with_options(options)),
            input_name: String::new(),
        })))
    })
}

/// The paths of the model files in a folder, as a list of texts. Any other path gives itself.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_files_at(path: Text, out: Option<&mut MaybeUninit<Value>>) -> bool {
    call_for_value(out, |results| {
        let files = sysmlio::Loader::files_at(path.read()?.as_ref())?;
        Ok(results.list(files, |results, file| {
            results.text(&*file.to_string_lossy())
        }))
    })
}

/// Gives the next input a name for errors, and says how many bytes it has, which makes the load a
/// little faster. Either may be unknown: empty, or 0. `.sysml` or `.kerml` in a name tells the notation.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_loader_begin_input(loader: Handle, name: Text, byte_count: u64) -> bool {
    call(|| {
        with_locked(loader, |state: &mut Loader| {
            state.input_name = name.read()?.to_owned();
            let loader = state.loader.as_mut().ok_or_else(finished)?;
            if !state.input_name.is_empty() {
                loader.name_input(&state.input_name);
            }
            if byte_count > 0 {
                loader.expect_bytes(byte_count);
            }
            Ok(())
        })
    })
}

/// Parses the start of `chunk`, and gives the number of bytes that it took. Push the rest again. One
/// call does a bounded amount of work even behind gzip.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_loader_push(
    loader: Handle,
    chunk: Bytes,
    out: Option<&mut MaybeUninit<usize>>,
) -> bool {
    call_for(out, || {
        let chunk = chunk.read()?;
        with_loader(loader, |loader| loader.push_some(chunk))
    })
}

/// Ends the present input, and fails if it is incomplete or empty.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_loader_end_input(loader: Handle) -> bool {
    call(|| {
        with_loader(loader, sysmlio::Loader::end_input)?;
        // The errors of an earlier text come at the end of the load, and must not get this name.
        with_locked(loader, |state: &mut Loader| {
            state.input_name.clear();
            Ok(())
        })
    })
}

/// How many elements the model has so far.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_loader_count(
    loader: Handle,
    out: Option<&mut MaybeUninit<usize>>,
) -> bool {
    call_for(out, || with_loader(loader, |loader| Ok(loader.elements())))
}

/// Whether an input so far had a commit's changes, a `DataVersion` or a deletion.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_loader_has_met_changes(
    loader: Handle,
    out: Option<&mut MaybeUninit<bool>>,
) -> bool {
    call_for(out, || {
        with_loader(loader, |loader| Ok(loader.has_met_changes()))
    })
}

/// Ends the present input, if one was begun, and gives the model. The loader must still be freed.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_loader_finish(
    loader: Handle,
    out: Option<&mut MaybeUninit<Handle>>,
) -> bool {
    call_for(out, || {
        with_locked(loader, |state: &mut Loader| {
            let model = state.loader.take().ok_or_else(finished)?.finish();
            let model = model.map_err(|error| in_input(error, &state.input_name))?;
            Ok(handles::insert(model))
        })
    })
}

struct Stream {
    decoder: Decoder,
    input_name: String,
    /// Copies of the decoder's batches that the caller has not taken yet.
    batches: VecDeque<Model>,
}

impl Object for Mutex<Stream> {
    const NAME: &'static str = "a stream";
}

/// Pushes the start of a chunk and gives its length, or ends the input if there is no chunk.
fn decode(handle: Handle, chunk: Option<&[u8]>) -> Result<usize, Failure> {
    with_locked(handle, |stream: &mut Stream| {
        // The decoder reuses its model for the next batch.
        let mut batch = None;
        let copy_batch =
            |element: Element| _ = batch.get_or_insert_with(|| element.model().clone());
        let outcome = match chunk {
            Some(chunk) => stream.decoder.push_some(chunk, copy_batch),
            None => stream.decoder.finish(copy_batch).map(|()| 0),
        };
        stream.batches.extend(batch);
        outcome.map_err(|error| in_input(error, &stream.input_name))
    })
}

/// Makes a stream, which reads one input in constant memory and gives its elements in batches. The
/// options are those of a loader.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_stream_new(
    options: Text,
    input_name: Text,
    out: Option<&mut MaybeUninit<Handle>>,
) -> bool {
    call_for(out, || {
        Ok(handles::insert(Mutex::new(Stream {
            decoder: Decoder::with_options(options::for_reading(&options)?),
            input_name: input_name.read()?.to_owned(),
            batches: VecDeque::new(),
        })))
    })
}

/// Parses the start of `chunk` into at most one batch, and gives the number of bytes that it took.
/// Take the batch, and push the rest again. After a failure, the elements before the fault can still
/// be taken.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_stream_push(
    stream: Handle,
    chunk: Bytes,
    out: Option<&mut MaybeUninit<usize>>,
) -> bool {
    call_for(out, || decode(stream, Some(chunk.read()?)))
}

/// Ends the input, and fails if it is incomplete. There may be a last batch to take.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_stream_end(stream: Handle) -> bool {
    call(|| decode(stream, None).map(drop))
}

/// Gives the next batch as a model, or 0 if none is waiting. Its elements stand alone: every
/// reference is unresolved.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_stream_next(
    stream: Handle,
    out: Option<&mut MaybeUninit<Handle>>,
) -> bool {
    call_for(out, || {
        with_locked(stream, |stream: &mut Stream| {
            Ok(stream.batches.pop_front().map_or(0, handles::insert))
        })
    })
}

/// What the stream has repaired so far, as a JSON array of findings.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_stream_warnings(
    stream: Handle,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    call_for_value(out, |results| {
        with_locked(stream, |stream: &mut Stream| {
            Ok(results.json_array(&stream.decoder.warnings()))
        })
    })
}
