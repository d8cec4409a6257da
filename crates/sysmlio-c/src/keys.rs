//! Numbers for metaclasses and properties, so that a caller need not pass a name with every call.

use std::mem::MaybeUninit;

use sysmlio::{Class, Property};

use crate::call::{Failure, call_for};
use crate::input::Text;

/// Stands for a metaclass or a property. It differs between builds of the library, so look it up by
/// name when the program runs, and never store it.
pub type Key = u32;

pub(crate) fn of_class(class: Class) -> Key {
    class as Key
}

pub(crate) fn class(key: Key) -> Result<Class, Failure> {
    let found = Class::ALL.get(key as usize).copied();
    found.ok_or_else(|| Failure::invalid_argument(format!("no metaclass has the key {key}")))
}

pub(crate) fn property(key: Key) -> Result<Property, Failure> {
    let found = Property::ALL.get(key as usize).copied();
    found.ok_or_else(|| Failure::invalid_argument(format!("no property has the key {key}")))
}

/// The key of a metaclass, such as `PartUsage`.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_class_key(name: Text, out: Option<&mut MaybeUninit<Key>>) -> bool {
    call_for(out, || Ok(of_class(name.read()?.parse()?)))
}

/// The key of a property, such as `declaredName`.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_property_key(name: Text, out: Option<&mut MaybeUninit<Key>>) -> bool {
    call_for(out, || Ok(name.read()?.parse::<Property>()? as Key))
}
