//! Writing a model, or the commit between two.

use std::mem::MaybeUninit;
use std::sync::{Arc, Mutex};

use sysmlio::{Diff, Matching, Model};

use crate::call::{call, call_for, call_for_value};
use crate::handles::{self, Handle, Object, with_locked};
use crate::input::Text;
use crate::model::ask;
use crate::options;
use crate::value::{Kind, Value};

struct Encoder {
    encoder: sysmlio::Encoder,
    model: Arc<Model>,
    has_more: bool,
}

impl Object for Mutex<Encoder> {
    const NAME: &'static str = "an encoder";
}

/// Makes an encoder, which writes a model a chunk at a time. The options are `format`, `properties`,
/// `pretty`, `sort` and `gzip`.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_encoder_new(
    model: Handle,
    options: Text,
    out: Option<&mut MaybeUninit<Handle>>,
) -> bool {
    call_for(out, || {
        let model = handles::get::<Model>(model)?;
        let encoder = sysmlio::Encoder::new(&model, &options::for_writing(&options, None)?);
        Ok(handles::insert(Mutex::new(Encoder {
            encoder,
            model,
            has_more: true,
        })))
    })
}

/// The next bytes, of which there may be none, or null at the end.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_encoder_next(
    encoder: Handle,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    call_for_value(out, |results| {
        with_locked(encoder, |state: &mut Encoder| {
            if !state.has_more {
                return Ok(Value::of_kind(Kind::Null));
            }
            let mut chunk = Vec::new();
            state.has_more = state.encoder.next_chunk(&state.model, &mut chunk)?;
            Ok(results.textual(Kind::Bytes, chunk))
        })
    })
}

/// Replaces the file at `path` in one step, or leaves it as it was. The options are those of an
/// encoder, and by default the extension gives the format.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_save(model: Handle, path: Text, options: Text) -> bool {
    call(|| {
        let path = path.read()?;
        let options = options::for_writing(&options, Some(path))?;
        Ok(handles::get::<Model>(model)?.save(path, &options)?)
    })
}

/// Saves each root as a file in `folder`, and gives the losses as a JSON array of findings. `format`
/// is `sysml`, `kerml` or `xmi`, or empty for the notation that each file needs.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_save_folder(
    model: Handle,
    folder: Text,
    format: Text,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, out, |model, results| {
        let format = Some(format.read()?).filter(|name| !name.is_empty());
        let losses = model.save_folder(folder.read()?, format.map(str::parse).transpose()?)?;
        Ok(results.json_array(&losses))
    })
}

/// What an encoder with these options leaves out or changes, as a JSON array of findings.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_losses(
    model: Handle,
    options: Text,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, out, |model, results| {
        Ok(results.json_array(&model.losses(&options::for_writing(&options, None)?)?))
    })
}

/// The bytes of the commit that turns `model` into `newer`. The options are those of an encoder.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_commit(
    model: Handle,
    newer: Handle,
    options: Text,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, out, |model, results| {
        let options = options::for_writing(&options, None)?;
        let mut commit = Vec::new();
        Diff::new(model, &*handles::get(newer)?, Matching::Id)
            .write_commit(&mut commit, &options)?;
        Ok(results.textual(Kind::Bytes, commit))
    })
}

/// What a server may refuse in the commit that turns `model` into `newer`, as a JSON array of
/// findings. If `newer` is 0, it is the commit of the whole model.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_commit_warnings(
    model: Handle,
    newer: Handle,
    options: Text,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, out, |model, results| {
        let options = options::for_writing(&options, None)?;
        let warnings = match newer {
            0 => model.commit_warnings(&options),
            _ => {
                Diff::new(model, &*handles::get(newer)?, Matching::Id).commit_warnings(&options)?
            }
        };
        Ok(results.json_array(&warnings))
    })
}
