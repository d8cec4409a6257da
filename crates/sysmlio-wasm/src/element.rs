//! Questions about the element at an index, which came from the same model.

use sysmlio::{Class, Element, Property};
use wasm_bindgen::prelude::*;

use crate::model::{Model, indexes};
use crate::{Failure, class, json};

#[wasm_bindgen]
impl Model {
    fn element(&self, index: usize) -> Element<'_> {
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
        Ok(self.element(index).is_a(class(class_name)?))
    }

    /// Nothing, if the element has no such property.
    pub fn property(&self, index: usize, number: usize) -> Option<String> {
        let (element, property) = (self.element(index), *Property::ALL.get(number)?);
        element
            .has(property)
            .then(|| json::value(element.get(property)))
    }

    /// A property, or else an unknown key that the element was read with.
    pub fn named(&self, index: usize, name: &str) -> Result<String, Failure> {
        let element = self.element(index);
        let known = Property::from_name(name).filter(|&property| element.has(property));
        Ok(json::value(match (known, element.entry(name)) {
            (Some(property), _) => element.get(property),
            (None, Some(value)) => Ok(value),
            (None, None) => element.get(
                element
                    .class()
                    .unwrap_or(Class::Element)
                    .property_named(name)?,
            ),
        }))
    }

    /// Pairs of a name and a value: the properties of its metaclass, and then its unknown keys.
    pub fn properties(&self, index: usize) -> String {
        json::array(
            self.element(index)
                .properties()
                .map(|(name, value)| json::pair(name, json::value(value))),
        )
    }

    pub fn json(&self, index: usize) -> String {
        self.element(index).to_json()
    }

    pub fn label(&self, index: usize) -> String {
        self.element(index).label()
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
        json::array(self.element(index).supertypes().map(json::reference))
    }

    #[wasm_bindgen(js_name = allSupertypes)]
    pub fn all_supertypes(&self, index: usize) -> String {
        json::array(self.element(index).all_supertypes().map(json::reference))
    }

    /// Pairs of a property's name and the index of the element that has it.
    pub fn incoming(&self, index: usize) -> String {
        json::array(
            self.element(index)
                .incoming()
                .map(|(source, name)| json::pair(name, source.index().to_string())),
        )
    }
}
