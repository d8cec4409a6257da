//! Editing a model.

use std::mem::MaybeUninit;

use sysmlio::Model;

use crate::call::call_for_value;
use crate::handles::{self, Handle};
use crate::input::Text;
use crate::value::Value;

/// Makes the edit that a JSON object describes, all or nothing, and gives the elements that it adds. The other
/// elements keep their indexes. A call or an encoder that has begun still sees the model as it was.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_edit(
    model: Handle,
    request: Text,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    call_for_value(out, |results| {
        let request = request.read()?;
        handles::change(model, |model: &mut Model| {
            let added = model.edit_by_request(request)?;
            Ok(results.elements(added.into_iter().filter_map(|index| model.at(index))))
        })?
    })
}
