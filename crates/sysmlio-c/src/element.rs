//! Questions about one element, which is named by its model and the `index` of a reference to it.

use std::mem::MaybeUninit;

use sysmlio::{Element, Model};

use crate::call::{Failure, call_for};
use crate::handles::{self, Handle};
use crate::input::Text;
use crate::keys::{self, Key};
use crate::model;
use crate::value::{Id, Kind, Results, Value};

fn element_at(model: &Model, index: u32) -> Result<Element<'_>, Failure> {
    let absent = || {
        Failure::invalid_argument(format!(
            "no element has the index {index}; it may have been removed"
        ))
    };
    model.at(index as usize).ok_or_else(absent)
}

pub(crate) fn ask<T>(
    model: Handle,
    index: u32,
    out: Option<&mut MaybeUninit<T>>,
    question: impl FnOnce(Element, &mut Results) -> Result<T, Failure>,
) -> bool {
    model::ask(model, out, |model, results| {
        question(element_at(model, index)?, results)
    })
}

/// Its `@id`.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_element_id(
    model: Handle,
    index: u32,
    out: Option<&mut MaybeUninit<Id>>,
) -> bool {
    ask(model, index, out, |element, results| {
        Ok(results.id(element.id()))
    })
}

/// Its `@type`: the name of its metaclass, known or not.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_element_class_name(
    model: Handle,
    index: u32,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, index, out, |element, results| {
        Ok(results.text(element.class_name()))
    })
}

/// Whether it is of this metaclass or a subclass.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_element_is_a(
    model: Handle,
    index: u32,
    class_key: Key,
    out: Option<&mut MaybeUninit<bool>>,
) -> bool {
    call_for(out, || {
        Ok(element_at(&*handles::get(model)?, index)?.is_a(keys::class(class_key)?))
    })
}

/// The value of a property: the one in the input, else the computed one or the default. A
/// property that its metaclass lacks is not available.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_element_get(
    model: Handle,
    index: u32,
    property_key: Key,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, index, out, |element, results| {
        Ok(results.value(element.get(keys::property(property_key)?)))
    })
}

/// The value of a property or an unknown key. It is an error if the element has neither.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_element_get_by_name(
    model: Handle,
    index: u32,
    name: Text,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, index, out, |element, results| {
        Ok(results.value(element.get_by_name(name.read()?)?))
    })
}

/// A list with a pair of name and value for each property of its metaclass, and then for each
/// unknown key.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_element_properties(
    model: Handle,
    index: u32,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, index, out, |element, results| {
        Ok(
            results.list(element.properties(), |results, (name, value)| {
                let value = results.value(value);
                results.pair(name, value)
            }),
        )
    })
}

/// JSON with the keys and values that it was read with.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_element_to_json(
    model: Handle,
    index: u32,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, index, out, |element, results| {
        Ok(results.textual(Kind::Json, element.to_json()))
    })
}

/// Its declaration with all that is inside it, as SysML or else KerML text.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_element_to_text(
    model: Handle,
    index: u32,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, index, out, |element, results| {
        Ok(results.text(element.to_text()?))
    })
}

/// One line in the style of the textual notation, such as `part engine : Engine [1]`.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_element_label(
    model: Handle,
    index: u32,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, index, out, |element, results| {
        Ok(results.text(element.label()))
    })
}

/// The words with which its label begins.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_element_keyword(
    model: Handle,
    index: u32,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, index, out, |element, results| {
        Ok(results.text(element.keyword()))
    })
}

/// Its qualified name, or else its name, or else its metaclass and id.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_element_display_name(
    model: Handle,
    index: u32,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, index, out, |element, results| {
        Ok(results.text(element.display_name()))
    })
}

/// Its owner, or null.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_element_parent(
    model: Handle,
    index: u32,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, index, out, |element, results| {
        Ok(results.element(element.parent()))
    })
}

/// The elements that it owns, without the relationships through which it owns them.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_element_children(
    model: Handle,
    index: u32,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, index, out, |element, results| {
        Ok(results.elements(element.children()))
    })
}

/// What an engineer would list inside it.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_element_outline(
    model: Handle,
    index: u32,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, index, out, |element, results| {
        Ok(results.elements(element.outline()))
    })
}

/// What it directly specializes.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_element_supertypes(
    model: Handle,
    index: u32,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, index, out, |element, results| {
        Ok(results.value(Ok(sysmlio::Value::References(element.supertypes()))))
    })
}

/// Its supertypes, theirs and so on, nearest first.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_element_all_supertypes(
    model: Handle,
    index: u32,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, index, out, |element, results| {
        Ok(results.value(Ok(sysmlio::Value::References(element.all_supertypes()))))
    })
}

/// A list with a pair for each reference to it: the property's name, and the element that refers.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_element_incoming(
    model: Handle,
    index: u32,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    ask(model, index, out, |element, results| {
        Ok(results.list(element.incoming(), |results, (source, name)| {
            let source = results.element(Some(source));
            results.pair(name, source)
        }))
    })
}
