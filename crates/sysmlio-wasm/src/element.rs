//! Questions about one element, which JavaScript names by its index.
//!
//! Invariant: the index came from the same model, and its element has not been removed. Any other index is a bug in
//! the package.

use sysmlio::{Element, JsonText, Property};
use wasm_bindgen::prelude::*;

use crate::model::{Model, indexes};
use crate::{Failure, encode, parse_class};

#[wasm_bindgen]
impl Model {
    pub(crate) fn element(&self, index: usize) -> Element<'_> {
        self.0.at(index).expect("the index came from this model")
    }

    pub fn id(&self, index: usize) -> Option<String> {
        self.element(index).id().map(|id| id.to_string())
    }

    #[wasm_bindgen(js_name = className)]
    pub fn class_name(&self, index: usize) -> String {
        self.element(index).class_name().into()
    }

    #[wasm_bindgen(js_name = isA)]
    pub fn is_a(&self, index: usize, class_name: &str) -> Result<bool, Failure> {
        Ok(self.element(index).is_a(parse_class(class_name)?))
    }

    /// The value of the property at this position of [`Property::ALL`], or `None` if the element
    /// has no such property.
    pub fn property(&self, index: usize, property_number: usize) -> Option<String> {
        let element = self.element(index);
        let property = *Property::ALL.get(property_number)?;
        if !element.has(property) {
            return None;
        }
        Some(encode::value(element.get(property)).into())
    }

    #[wasm_bindgen(js_name = getByName)]
    pub fn get_by_name(&self, index: usize, name: &str) -> Result<String, Failure> {
        let value = self.element(index).get_by_name(name)?;
        Ok(encode::value(value).into())
    }

    #[wasm_bindgen(js_name = whyNotAvailable)]
    pub fn why_not_available(&self, index: usize, name: &str) -> Result<Option<String>, Failure> {
        let value = self.element(index).get_by_name(name)?;
        Ok(value.err().map(|cause| cause.reason()))
    }

    /// Pairs of a name and a value: the properties of its metaclass, and then its unknown keys.
    pub fn properties(&self, index: usize) -> String {
        let properties = self.element(index).properties();
        let pairs = properties.map(|(name, value)| encode::pair(name, encode::value(value)));
        JsonText::array(pairs).into()
    }

    pub fn json(&self, index: usize) -> String {
        self.element(index).to_json()
    }

    pub fn label(&self, index: usize) -> String {
        self.element(index).label()
    }

    pub fn text(&self, index: usize) -> Result<String, Failure> {
        Ok(self.element(index).to_text()?)
    }

    pub fn keyword(&self, index: usize) -> String {
        self.element(index).keyword()
    }

    #[wasm_bindgen(js_name = displayName)]
    pub fn display_name(&self, index: usize) -> String {
        self.element(index).display_name()
    }

    pub fn parent(&self, index: usize) -> Option<usize> {
        self.element(index).parent().map(Element::index)
    }

    pub fn children(&self, index: usize) -> Vec<u32> {
        indexes(self.element(index).children())
    }

    #[wasm_bindgen(js_name = outlineOf)]
    pub fn outline_of(&self, index: usize) -> Vec<u32> {
        indexes(self.element(index).outline())
    }

    pub fn supertypes(&self, index: usize) -> String {
        encode::references(self.element(index).supertypes()).into()
    }

    #[wasm_bindgen(js_name = allSupertypes)]
    pub fn all_supertypes(&self, index: usize) -> String {
        encode::references(self.element(index).all_supertypes()).into()
    }

    /// For each reference to it, the name of the property and the index of the element that refers.
    pub fn incoming(&self, index: usize) -> String {
        let incoming = self.element(index).incoming();
        let pairs = incoming.map(|(source, name)| encode::pair(name, source.index().into()));
        JsonText::array(pairs).into()
    }
}
