//! The binding under the npm package, and private to it. Elements cross as their index and all else as JSON text,
//! which `js/sysmlio/src` turns into objects.

mod element;
mod json;
mod model;
mod panic;
mod transfer;

use sysmlio::{Class, Property, library};
use wasm_bindgen::prelude::*;

/// Reaches JavaScript as a thrown string of JSON.
pub struct Failure(sysmlio::Error);

impl From<sysmlio::Error> for Failure {
    fn from(error: sysmlio::Error) -> Self {
        Self(error)
    }
}

impl From<Failure> for JsValue {
    fn from(Failure(error): Failure) -> Self {
        json::error(&error).into()
    }
}

/// Every property name, in the order of the numbers that `Model.property` takes.
#[wasm_bindgen(js_name = propertyNames)]
pub fn property_names() -> String {
    json::array(
        Property::ALL
            .iter()
            .map(|property| json::text(property.name())),
    )
}

#[wasm_bindgen(js_name = installLibrary)]
pub fn install_library(names: &str) -> Result<(), Failure> {
    Ok(library::install(names)?)
}

fn class(name: &str) -> Result<Class, Failure> {
    Ok(name.parse()?)
}
