//! Questions about a whole model, or about two.

use std::mem::MaybeUninit;

use sysmlio::{Diff, Model, Table};

use crate::call::{Failure, call_for, call_for_value};
use crate::handles::{self, Handle, Object};
use crate::input::{Text, Texts};
use crate::keys::{self, Key};
use crate::value::{Kind, Results, Value};

impl Object for Model {
    const NAME: &'static str = "a model";
}

/// Answers a question about the model that `handle` stands for.
pub(crate) fn ask<T>(
    handle: Handle,
    out: Option<&mut MaybeUninit<T>>,
    question: impl FnOnce(&Model, &mut Results) -> Result<T, Failure>,
) -> bool {
    call_for_value(out, |results| question(&*handles::get(handle)?, results))
}

/// How many elements it has.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_count(model: Handle, out: Option<&mut MaybeUninit<usize>>) -> bool {
    call_for(out, || {
        let model = handles::get::<Model>(model)?;
        Ok(model.len())
    })
}

/// Whether it was loaded with `implied=true`, and so shows implied relationships and the standard
/// library's elements.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_implied(
    model: Handle,
    out: Option<&mut MaybeUninit<bool>>,
) -> bool {
    call_for(out, || Ok(handles::get::<Model>(model)?.implied()))
}

/// A number that the index of each of the model's own elements lies below. Not every smaller one is
/// an index. That of an implied element or one of the library is at least 2^29 and below 2^31.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_index_limit(
    model: Handle,
    out: Option<&mut MaybeUninit<usize>>,
) -> bool {
    call_for(out, || {
        let model = handles::get::<Model>(model)?;
        Ok(model
            .elements()
            .next_back()
            .map_or(0, |last| last.index() + 1))
    })
}

/// The elements of a metaclass and its subclasses, in the order of reading. `Element` gives all.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_all(
    model: Handle,
    class_key: Key,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, out, |model, results| {
        Ok(results.elements(model.instances(keys::class(class_key)?)))
    })
}

/// The element with this id, or null.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_get(
    model: Handle,
    id: Text,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, out, |model, results| {
        Ok(results.element(model.get(id.read()?)))
    })
}

/// The element with this qualified name, or null. It may be one of the standard library.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_find(
    model: Handle,
    qualified_name: Text,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, out, |model, results| {
        Ok(results.element(model.find(qualified_name.read()?)))
    })
}

/// The element with this id, qualified name or unique name. The error lists candidates.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_lookup(
    model: Handle,
    id_or_name: Text,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, out, |model, results| {
        Ok(results.element(Some(model.lookup(id_or_name.read()?)?)))
    })
}

/// The elements that have `text` in their name, as their metaclass or at the start of their id.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_search(
    model: Handle,
    text: Text,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, out, |model, results| {
        Ok(results.elements(model.search(text.read()?)))
    })
}

/// The elements whose owner is not in the model.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_roots(model: Handle, out: Option<&mut MaybeUninit<Value>>) -> bool {
    ask(model, out, |model, results| {
        Ok(results.elements(model.roots()))
    })
}

/// The top of the tree as an engineer thinks of it.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_outline(
    model: Handle,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, out, |model, results| {
        Ok(results.elements(model.outline()))
    })
}

/// A list with a pair for each metaclass, commonest first: its name, and how many elements have it.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_counts(
    model: Handle,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, out, |model, results| {
        Ok(results.list(model.counts(), |results, (name, count)| {
            results.pair(name, Value::integer(Kind::Integer, count as i64))
        }))
    })
}

/// A list of the ids that are referred to and belong to no element.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_unresolved(
    model: Handle,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, out, |model, results| {
        Ok(results.list(model.unresolved(), |results, id| {
            results.text(id.to_string())
        }))
    })
}

/// What reading repaired or did not understand, as a JSON array of findings.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_warnings(
    model: Handle,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, out, |model, results| {
        Ok(results.json_array(&model.warnings()))
    })
}

/// The projects, commits and other API records, as a JSON array.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_records(
    model: Handle,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, out, |model, results| {
        Ok(results.json_array(model.records()))
    })
}

/// The `.project.json` of each archive or folder that had one, as a JSON array.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_projects(
    model: Handle,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, out, |model, results| {
        Ok(results.json_array(model.projects()))
    })
}

/// A list of lists. The first has the names of the columns, and each further one is a row. It
/// gives at most `count` rows, from the position `start`.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_table(
    model: Handle,
    class_key: Key,
    columns: Texts,
    start: usize,
    count: usize,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, out, |model, results| {
        let table = Table::new(model, keys::class(class_key)?, &columns.read()?)?;
        let mut lists = vec![results.list(table.columns(), Results::text)];
        for row in table.rows().skip(start).take(count) {
            lists.push(results.list(row, Results::value));
        }
        Ok(results.list(lists, |_, list| list))
    })
}

/// The JSON of `sysmlio diff --json`. `matching` is `id` or `name`.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_diff(
    model: Handle,
    newer: Handle,
    matching: Text,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, out, |model, results| {
        let newer = handles::get(newer)?;
        let diff = Diff::new(model, &newer, matching.read()?.parse()?);
        Ok(results.textual(Kind::Json, diff.to_json()))
    })
}

/// The text of `sysmlio diff`, which is for people.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_diff_text(
    model: Handle,
    newer: Handle,
    matching: Text,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, out, |model, results| {
        let newer = handles::get(newer)?;
        Ok(results.text(Diff::new(model, &newer, matching.read()?.parse()?).to_string()))
    })
}

/// The bytes from which the .NET package fills objects, for `count` indexes from `start`. Their
/// layout is that package's alone, and may change.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_object_batch(
    model: Handle,
    start: usize,
    count: usize,
    with_derived: bool,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, out, |model, results| {
        let batch = model.object_batch(start..start.saturating_add(count), with_derived);
        Ok(results.textual(Kind::Bytes, batch))
    })
}
