//! Lets the project's own tests ask the rules that judge supplied values, without inference. None of
//! this is part of the interface.

use crate::base::metamodel::Declaration;
use crate::semantics::rules;
use crate::{Element, Property, Value};

impl<'m> Element<'m> {
    /// What the input gives, or what follows from the element's own relationships.
    #[doc(hidden)]
    pub fn get_uninferred(self, property: Property) -> Option<Value<'m>> {
        self.get_without_inference(property).ok()
    }
}

impl Declaration {
    /// Whether it has a rule that needs no inference.
    #[doc(hidden)]
    pub fn has_uninferred_rule(&'static self) -> bool {
        rules::has_rule(self)
    }
}
