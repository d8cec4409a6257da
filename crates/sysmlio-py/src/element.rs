//! Python's `Element`: a model, and a [`Handle`] that finds the element in it again after an edit.
//!
//! The properties of the metamodel are added to the class by [`crate::accessor`].
//!
//! Invariant: an `Element` reads its own element or raises `RemovedElementError`, and never reads
//! another one. Its equality and hash do not change, even when it is removed.

use std::hash::{DefaultHasher, Hash, Hasher};

use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use sysmlio::{Handle, Property};

use crate::edit;
use crate::error::{NotAvailableError, OrRaise, RemovedElementError, safe};
use crate::evaluation::Evaluation;
use crate::html;
use crate::model::Model;
use crate::names::{self, Metaclass};
use crate::value::{from_json, not_available, references, to_python};

/// Whether it is one of its model's own elements, and neither implied nor of the standard library.
pub fn is_own(element: sysmlio::Element<'_>) -> bool {
    // `Element::index` promises this bound.
    element.index() < 1 << 29
}

/// An element of a model. The properties of its metaclass are attributes in snake case.
#[pyclass(frozen, module = "sysmlio")]
pub struct Element {
    pub model: Py<Model>,
    handle: Handle,
}

/// What makes two `Element`s of one model the same.
#[derive(PartialEq, Hash)]
enum Identity<'a> {
    Handle(&'a Handle),
    /// Ids may repeat in a stream, so its elements are told apart by their index in their batch.
    IndexInBatch(Option<usize>),
}

impl Element {
    pub fn new(model: &Bound<'_, Model>, element: sysmlio::Element<'_>) -> Self {
        Self {
            model: model.clone().unbind(),
            handle: element.handle(),
        }
    }

    pub fn list<'m>(
        model: &Bound<'_, Model>,
        elements: impl IntoIterator<Item = sysmlio::Element<'m>>,
    ) -> Vec<Self> {
        elements
            .into_iter()
            .map(|element| Self::new(model, element))
            .collect()
    }

    pub fn is_streamed(&self) -> bool {
        self.model.get().is_streamed
    }

    /// Whether a loop over its model would meet it.
    pub fn is_in_model(&self) -> bool {
        self.handle
            .get(&self.model.get().state())
            .is_some_and(is_own)
    }

    /// Calls `reader` with the element as it is now.
    pub fn read<'py, T>(
        &self,
        py: Python<'py>,
        reader: impl FnOnce(&Bound<'py, Model>, sysmlio::Element<'_>) -> PyResult<T>,
    ) -> PyResult<T> {
        let state = self.model.get().state();
        match self.handle.get(&state) {
            Some(element) => reader(self.model.bind(py), element),
            None => Err(self.removed_error()),
        }
    }

    /// Like `read`, for questions about other elements. It refuses a streamed element, for which
    /// the answer is unknown but would look empty.
    fn navigate<'py, T>(
        &self,
        py: Python<'py>,
        reader: impl FnOnce(&Bound<'py, Model>, sysmlio::Element<'_>) -> PyResult<T>,
    ) -> PyResult<T> {
        if self.is_streamed() {
            return Err(NotAvailableError::new_err(
                "the elements of a stream stand alone; load the model to navigate",
            ));
        }
        self.read(py, reader)
    }

    fn identity(&self) -> Identity<'_> {
        if !self.is_streamed() {
            return Identity::Handle(&self.handle);
        }
        let batch = self.model.get().state();
        Identity::IndexInBatch(self.handle.get(&batch).map(sysmlio::Element::index))
    }

    #[cold]
    fn removed_error(&self) -> PyErr {
        let message = match self.handle.id() {
            Some(id) => safe(format!("the element `{id}` was removed from its model")),
            None => {
                "an element without an id cannot be found again after an edit; get it anew".into()
            }
        };
        RemovedElementError::new_err(message)
    }

    fn no_attribute_error(&self, py: Python<'_>, name: &str) -> PyResult<PyErr> {
        if name.starts_with('_') {
            let message = format!("an element has no attribute `{name}`");
            return Ok(PyAttributeError::new_err(safe(message)));
        }
        self.read(py, |_, element| {
            let mut message = format!("{} has no attribute `{name}`", element.class_name());
            // Scripts probe for the properties of other metaclasses in loops. Such a name is not
            // misspelt, and looking for a suggestion would be slow.
            let is_of_other_class =
                names::property(name).is_some_and(|property| !element.has(property));
            if !is_of_other_class {
                message += &names::did_you_mean(name, &self.__dir__(py)?);
            }
            Ok(PyAttributeError::new_err(safe(message)))
        })
    }
}

#[pymethods]
impl Element {
    /// Its `@id`. A few tools write elements without one.
    #[getter]
    fn id(&self) -> Option<String> {
        let state = self.model.get().state();
        // The model has the id in its original letter case, which the handle does not keep.
        let id = match self.handle.get(&state) {
            Some(element) => element.id(),
            None => self.handle.id(),
        };
        id.map(|id| id.to_string())
    }

    /// Its `@type`: the name of its metaclass, known or not.
    #[getter]
    fn class_name<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        self.read(py, |_, element| Ok(PyString::new(py, element.class_name())))
    }

    /// Always true. It is false for an `UnresolvedReference`.
    #[getter]
    fn is_resolved(&self) -> bool {
        true
    }

    /// The model that holds it, or None for an element of a stream.
    #[getter]
    fn model(&self) -> Option<&Py<Model>> {
        (!self.is_streamed()).then_some(&self.model)
    }

    /// One line in the style of the textual notation, such as `part engine : Engine [1]`. Its
    /// wording may improve.
    #[getter]
    fn label(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, |_, element| Ok(element.label()))
    }

    /// The words with which its `label` begins, such as `part` or `abstract part def`.
    #[getter]
    fn keyword(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, |_, element| Ok(element.keyword()))
    }

    /// Its qualified name, or else its name, or else its metaclass and id.
    #[getter]
    fn display_name(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, |_, element| Ok(element.display_name()))
    }

    /// Its owner, if the model has it. For an owned relationship, that is the element that owns it.
    #[getter]
    fn parent(&self, py: Python<'_>) -> PyResult<Option<Self>> {
        self.navigate(py, |model, element| {
            Ok(element.parent().map(|parent| Self::new(model, parent)))
        })
    }

    /// The elements that it owns, without the relationships through which it owns them.
    #[getter]
    fn children(&self, py: Python<'_>) -> PyResult<Vec<Self>> {
        self.navigate(py, |model, element| {
            Ok(Self::list(model, element.children()))
        })
    }

    /// What an engineer would list inside it: members, imports and aliases, but not what its
    /// `label` shows.
    #[getter]
    fn outline(&self, py: Python<'_>) -> PyResult<Vec<Self>> {
        self.navigate(py, |model, element| {
            Ok(Self::list(model, element.outline()))
        })
    }

    /// What it directly specializes: for a usage, its types and the features that it subsets or
    /// redefines.
    #[getter]
    fn supertypes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.navigate(py, |model, element| references(model, element.supertypes()))
    }

    /// Its supertypes, theirs and so on, each once and nearest first.
    #[getter]
    fn all_supertypes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.navigate(py, |model, element| {
            references(model, element.all_supertypes())
        })
    }

    /// The elements that refer to it, each with the key of its property. The first use builds an
    /// index.
    #[getter]
    fn incoming(&self, py: Python<'_>) -> PyResult<Vec<(Self, String)>> {
        self.navigate(py, |model, element| {
            Ok(element
                .incoming()
                .map(|(source, key)| (Self::new(model, source), key.into()))
                .collect())
        })
    }

    /// The declarations that use it, without the relationships through which they do.
    fn used_by(&self, py: Python<'_>) -> PyResult<Vec<Self>> {
        self.navigate(py, |model, element| {
            Ok(Self::list(model, element.used_by()))
        })
    }

    /// What a diagram of it shows, as a dict with the keys of `sysmlio show --diagram`.
    fn diagram<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let json = self.navigate(py, |_, element| Ok(element.diagram().or_raise()?.to_json()))?;
        from_json(py, &json)
    }

    /// A type's own features and then the inherited ones, without those from the standard library.
    fn features(&self, py: Python<'_>) -> PyResult<Vec<Self>> {
        self.navigate(py, |model, element| match element.features() {
            Ok(features) => Ok(Self::list(model, features)),
            Err(cause) => Err(NotAvailableError::new_err(safe(format!(
                "`features` is {cause}"
            )))),
        })
    }

    /// The lower and upper bound of a feature's multiplicity, also where it inherits them or has them by default. An
    /// upper bound of None is `*`.
    fn bounds(&self, py: Python<'_>) -> PyResult<(u64, Option<u64>)> {
        self.navigate(py, |_, element| match element.bounds() {
            Ok(bounds) => Ok((bounds.lower, bounds.upper)),
            Err(error) => Err(NotAvailableError::new_err(safe(error.to_string()))),
        })
    }

    /// Its value where it is declared. For that in a usage or a subtype, name the path to `Model.eval`.
    fn eval(&self, py: Python<'_>) -> PyResult<Evaluation> {
        self.navigate(py, |_, element| Ok(Evaluation(element.eval())))
    }

    /// Whether it is of this metaclass or a subclass.
    fn is_a(&self, py: Python<'_>, metaclass: Metaclass) -> PyResult<bool> {
        self.read(py, |_, element| Ok(element.is_a(metaclass.0)))
    }

    /// A property under either spelling, or an unknown key. Where the attribute would raise
    /// `NotAvailableError`, this gives `NOT_AVAILABLE`.
    fn get<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        self.read(py, |model, element| {
            let found = match names::snake_case_property(name) {
                Some(property) if element.has(property) => Ok(element.get(property)),
                _ => element.get_by_name(name),
            };
            match found {
                Ok(Ok(value)) => to_python(model, value),
                Ok(Err(_)) => not_available(py),
                // The library's error would suggest a name as files spell it, and not in snake
                // case.
                Err(_) => {
                    let has = |property| element.has(property);
                    Err(names::unknown_property(name, element.class_name(), has))
                }
            }
        })
    }

    /// The keys and values that it was read with, in their JSON form. An implied element or one of
    /// the library gives the stored properties that differ from their default.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.read(py, |_, element| from_json(py, &element.to_json()))
    }

    /// Its declaration with all that is inside it, as SysML or else KerML text.
    fn to_text(&self, py: Python<'_>) -> PyResult<String> {
        self.navigate(py, |_, element| element.to_text().or_raise())
    }

    fn __getattr__(&self, py: Python<'_>, name: &str) -> PyResult<()> {
        Err(self.no_attribute_error(py, name)?)
    }

    fn __setattr__(&self, py: Python<'_>, name: &str, value: &Bound<'_, PyAny>) -> PyResult<()> {
        let has = |property| self.read(py, |_, element| Ok(element.has(property)));
        match names::snake_case_property(name) {
            Some(property) if has(property)? => edit::set(self, property, value),
            None if py.get_type::<Self>().hasattr(name)? => Err(PyAttributeError::new_err(
                format!("`{name}` of an element cannot be set"),
            )),
            _ => Err(self.no_attribute_error(py, name)?),
        }
    }

    fn __delattr__(&self, py: Python<'_>, name: &str) -> PyResult<()> {
        self.__setattr__(py, name, py.None().bind(py))
    }

    fn __dir__(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        let state = self.model.get().state();
        let element = self.handle.get(&state);
        let mut attributes: Vec<String> = py.get_type::<Self>().dir()?.extract()?;
        // The class has an attribute for every property of every metaclass.
        attributes.retain(|name| match names::property(name) {
            Some(property) => element.is_some_and(|element| element.has(property)),
            None => true,
        });
        Ok(attributes)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.model.is(&other.model) && self.identity() == other.identity()
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.model.as_ptr().hash(&mut hasher);
        self.identity().hash(&mut hasher);
        hasher.finish()
    }

    fn __str__(&self, py: Python<'_>) -> String {
        let label = self.label(py).ok().filter(|label| !label.is_empty());
        label.map_or_else(|| self.__repr__(), safe)
    }

    /// Its label and those of its first members, since the text of a package may be very long.
    fn _repr_html_(&self, py: Python<'_>) -> String {
        const MEMBERS_SHOWN: usize = 30;

        let members = self.outline(py).unwrap_or_default();
        let mut lines = vec![self.__str__(py)];
        lines.extend(
            members
                .iter()
                .take(MEMBERS_SHOWN)
                .map(|member| member.__str__(py)),
        );
        if members.len() > MEMBERS_SHOWN {
            lines.push(format!("and {} more", members.len() - MEMBERS_SHOWN));
        }
        html::block(&lines.join("\n    "))
    }

    pub fn __repr__(&self) -> String {
        let state = self.model.get().state();
        let Some(element) = self.handle.get(&state) else {
            let id = self.id().unwrap_or_default();
            return safe(format!("<removed element {id}>"));
        };
        let class = element.class_name();
        let display_name = element.display_name();
        let is_unnamed = element
            .get(Property::Name)
            .is_ok_and(|name| name.is_empty());
        // The display name of an unnamed element may already contain the metaclass.
        if is_unnamed && display_name.contains(class) {
            safe(format!("<{display_name}>"))
        } else {
            safe(format!("<{class} {display_name}>"))
        }
    }
}
