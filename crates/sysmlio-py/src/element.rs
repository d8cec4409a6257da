//! An element, which finds its place again after the model is edited.

use std::hash::{DefaultHasher, Hash, Hasher};

use pyo3::exceptions::{PyAttributeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use sysmlio::{Id, Uuid};

use crate::edit;
use crate::error::{NotAvailableError, RemovedElementError, UnknownNameError, safe};
use crate::model::Model;
use crate::names::{self, Metaclass};
use crate::value::{from_json, not_available, references, to_python};

/// An id that outlives its model's present state.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum OwnedId {
    Uuid(Uuid),
    Text(Box<str>),
}

impl OwnedId {
    pub fn borrowed(&self) -> Id<'_> {
        match self {
            Self::Uuid(uuid) => Id::from(*uuid),
            Self::Text(text) => Id::from(&**text),
        }
    }
}

impl From<Id<'_>> for OwnedId {
    fn from(id: Id<'_>) -> Self {
        id.uuid()
            .map_or_else(|| Self::Text(id.to_string().into()), Self::Uuid)
    }
}

/// A `str` or a `uuid.UUID`.
impl FromPyObject<'_, '_> for OwnedId {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if !object.is_instance_of::<PyString>()
            && !object.is_instance(&object.py().import("uuid")?.getattr("UUID")?)?
        {
            return Err(PyTypeError::new_err(format!(
                "an id is a str or a UUID, not {}",
                object.get_type().name()?
            )));
        }
        Ok(Id::from(object.str()?.to_str()?).into())
    }
}

/// An element of a model. The properties of its metaclass are attributes in snake case.
#[pyclass(frozen, module = "sysmlio")]
pub struct Element {
    pub model: Py<Model>,
    pub id: Option<OwnedId>,
    /// `index` holds while the model has this revision.
    revision: u64,
    index: usize,
}

impl Element {
    pub fn new(model: &Bound<'_, Model>, element: sysmlio::Element<'_>) -> Self {
        let (id, revision) = (element.id().map(Into::into), element.model().revision());
        Self {
            model: model.clone().unbind(),
            id,
            revision,
            index: element.index(),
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

    pub fn find_in<'m>(&self, state: &'m sysmlio::Model) -> Option<sysmlio::Element<'m>> {
        if state.revision() == self.revision {
            state.at(self.index)
        } else {
            state.get(self.id.as_ref()?.borrowed())
        }
    }

    /// Calls `reader` with the element as it is now.
    pub fn read<'py, T>(
        &self,
        py: Python<'py>,
        reader: impl FnOnce(&Bound<'py, Model>, sysmlio::Element<'_>) -> PyResult<T>,
    ) -> PyResult<T> {
        let state = self.model.get().state();
        let element = self.find_in(&state).ok_or_else(|| {
            RemovedElementError::new_err(match &self.id {
                Some(id) => safe(format!(
                    "the element `{}` was removed from its model",
                    id.borrowed()
                )),
                None => "an element without an id cannot be found again after an edit; get it anew"
                    .into(),
            })
        })?;
        reader(self.model.bind(py), element)
    }

    /// Like `read`, for what needs the other elements. In a stream the answer would seem empty, and be unknown.
    fn navigate<'py, T>(
        &self,
        py: Python<'py>,
        reader: impl FnOnce(&Bound<'py, Model>, sysmlio::Element<'_>) -> PyResult<T>,
    ) -> PyResult<T> {
        if self.model.get().is_streamed {
            return Err(NotAvailableError::new_err(
                "the elements of a stream stand alone; load the model to navigate",
            ));
        }
        self.read(py, reader)
    }

    /// In a stream, ids may repeat.
    fn identity(&self) -> (usize, Result<&OwnedId, (u64, usize)>) {
        let id = self.id.as_ref().filter(|_| !self.model.get().is_streamed);
        (
            self.model.as_ptr() as usize,
            id.ok_or((self.revision, self.index)),
        )
    }

    fn no_attribute(&self, py: Python<'_>, name: &str) -> PyResult<PyErr> {
        if name.starts_with('_') {
            return Ok(PyAttributeError::new_err(safe(format!(
                "an element has no attribute `{name}`"
            ))));
        }
        self.read(py, |_, element| {
            // Scripts probe for the properties of other metaclasses in loops, and need no hint.
            let is_foreign = names::property(name).is_some_and(|property| !element.has(property));
            let hint = if is_foreign {
                String::new()
            } else {
                names::suggestion(name, self.__dir__(py)?)
            };
            Ok(PyAttributeError::new_err(safe(format!(
                "{} has no attribute `{name}`{hint}",
                element.class_name()
            ))))
        })
    }
}

#[pymethods]
impl Element {
    /// Its `@id`. A few tools write elements without one.
    #[getter]
    fn id(&self) -> Option<String> {
        let state = self.model.get().state();
        let as_written = self.find_in(&state).and_then(sysmlio::Element::id);
        as_written
            .or_else(|| self.id.as_ref().map(OwnedId::borrowed))
            .map(|id| id.to_string())
    }

    /// Its `@type`: the name of its metaclass, known or not.
    #[getter]
    fn class_name<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        self.read(py, |_, element| Ok(PyString::new(py, element.class_name())))
    }

    /// Tells an element from an `UnresolvedReference`.
    #[getter]
    fn is_resolved(&self) -> bool {
        true
    }

    /// The model that holds it, or None for an element of a stream.
    #[getter]
    fn model(&self) -> Option<&Py<Model>> {
        Some(&self.model).filter(|model| !model.get().is_streamed)
    }

    /// One line in the style of the textual notation, such as `part engine : Engine [1]`. Its wording may improve.
    #[getter]
    fn label(&self, py: Python<'_>) -> PyResult<String> {
        self.read(py, |_, element| Ok(element.label()))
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

    /// What an engineer would list inside it: members, imports and aliases, but not what its `label` shows.
    #[getter]
    fn outline(&self, py: Python<'_>) -> PyResult<Vec<Self>> {
        self.navigate(py, |model, element| {
            Ok(Self::list(model, element.outline()))
        })
    }

    /// What it directly specializes: for a usage, its types and the features that it subsets or redefines.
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

    /// The elements that refer to it, each with the key of its property. The first use builds an index.
    #[getter]
    fn incoming(&self, py: Python<'_>) -> PyResult<Vec<(Self, String)>> {
        self.navigate(py, |model, element| {
            Ok(element
                .incoming()
                .map(|(source, key)| (Self::new(model, source), key.into()))
                .collect())
        })
    }

    /// Whether it is of this metaclass or a subclass.
    fn is_a(&self, py: Python<'_>, metaclass: Metaclass) -> PyResult<bool> {
        self.read(py, |_, element| Ok(element.is_a(metaclass.0)))
    }

    /// A property under either spelling, or an unknown key. Where the attribute would raise `NotAvailableError`,
    /// this gives `NOT_AVAILABLE`.
    fn get<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        self.read(py, |model, element| {
            if let Some(property) = names::property(name).filter(|&own| element.has(own)) {
                return element
                    .get(property)
                    .map_or_else(|_| not_available(py), |value| to_python(model, value));
            }
            let value = element.entry(name).ok_or_else(|| {
                let hint = names::suggestion(name, names::attributes(|own| element.has(own)));
                UnknownNameError::new_err(safe(format!(
                    "`{name}` is no property of {}{hint}",
                    element.class_name()
                )))
            })?;
            to_python(model, value)
        })
    }

    /// The keys and values that it was read with, in their JSON form.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.read(py, |_, element| from_json(py, &element.to_json()))
    }

    fn __getattr__(&self, py: Python<'_>, name: &str) -> PyResult<()> {
        Err(self.no_attribute(py, name)?)
    }

    fn __setattr__(&self, py: Python<'_>, name: &str, value: &Bound<'_, PyAny>) -> PyResult<()> {
        let has = |property| self.read(py, |_, element| Ok(element.has(property)));
        match names::property(name).filter(|own| names::snake_case(own.name()) == name) {
            Some(property) if has(property)? => edit::set(self, property, value),
            None if py.get_type::<Self>().hasattr(name)? => Err(PyAttributeError::new_err(
                format!("`{name}` of an element cannot be set"),
            )),
            _ => Err(self.no_attribute(py, name)?),
        }
    }

    fn __delattr__(&self, py: Python<'_>, name: &str) -> PyResult<()> {
        self.__setattr__(py, name, py.None().bind(py))
    }

    fn __dir__(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        let state = self.model.get().state();
        let element = self.find_in(&state);
        let mut all: Vec<String> = py.get_type::<Self>().dir()?.extract()?;
        all.retain(|name| {
            names::property(name).is_none_or(|own| element.is_some_and(|element| element.has(own)))
        });
        Ok(all)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.identity().hash(&mut hasher);
        hasher.finish()
    }

    pub fn __repr__(&self) -> String {
        let state = self.model.get().state();
        let Some(element) = self.find_in(&state) else {
            return safe(format!(
                "<removed element {}>",
                self.id().unwrap_or_default()
            ));
        };
        let (class, name) = (element.class_name(), element.display_name());
        // The display name of an unnamed element has the metaclass already.
        let is_unnamed = element
            .get(sysmlio::Property::Name)
            .is_ok_and(|own| own.is_empty())
            && name.contains(class);
        safe(if is_unnamed {
            format!("<{name}>")
        } else {
            format!("<{class} {name}>")
        })
    }
}
