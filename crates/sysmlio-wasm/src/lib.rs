//! The WebAssembly binding under the npm package. Only `js/sysmlio/src` calls it, so it is not a
//! public API.
//!
//! Invariant: JavaScript never holds a borrow of a model. An element crosses as its index, and any
//! other result with a structure crosses as JSON text.

mod element;
mod encode;
mod model;
mod panic;
mod transfer;
mod with_library;

use sysmlio::{Class, JsonText, Property, library};
use wasm_bindgen::prelude::*;

/// An error of the library. It reaches JavaScript as a thrown string that holds its JSON form.
pub struct Failure(sysmlio::Error);

impl From<sysmlio::Error> for Failure {
    fn from(error: sysmlio::Error) -> Self {
        Self(error)
    }
}

impl From<Failure> for JsValue {
    fn from(Failure(error): Failure) -> Self {
        JsonText::from(&error).as_str().into()
    }
}

/// Every property name, in the order of the numbers that `Model.property` takes.
#[wasm_bindgen(js_name = propertyNames)]
pub fn property_names() -> String {
    let names = Property::ALL.iter().map(|property| property.name().into());
    JsonText::array(names).into()
}

#[wasm_bindgen(js_name = installLibrary)]
pub fn install_library(outline: &str) -> Result<(), Failure> {
    Ok(library::install(outline)?)
}

fn parse_class(name: &str) -> Result<Class, Failure> {
    Ok(name.parse()?)
}
