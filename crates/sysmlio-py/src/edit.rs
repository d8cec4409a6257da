//! From Python's values to edits.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyList, PyString, PyTuple};
use sysmlio::metamodel::ValueType;
use sysmlio::{Class, Error, NewValue, Property};

use crate::element::{Element, OwnedId};
use crate::error::{EditError, OrRaise, UnknownNameError, safe};
use crate::model::Model;
use crate::names;
use crate::value::UnresolvedReference;

/// An element or its id, as an argument.
pub enum Target<'py> {
    Element(Bound<'py, Element>),
    Id(OwnedId),
}

impl<'py> FromPyObject<'_, 'py> for Target<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        object
            .cast()
            .map(|element| Self::Element(element.to_owned()))
            .or_else(|_| object.extract().map(Self::Id))
    }
}

impl Target<'_> {
    pub fn id_in(self, model: &Bound<'_, Model>) -> PyResult<OwnedId> {
        match self {
            Self::Id(id) => Ok(id),
            Self::Element(element) if element.get().model.is(model) => {
                present_id(model.py(), element.get())
            }
            Self::Element(element) => Err(EditError::new_err(format!(
                "{} belongs to another model",
                element.get().__repr__()
            ))),
        }
    }
}

fn present_id(py: Python<'_>, element: &Element) -> PyResult<OwnedId> {
    let id = element.read(py, |_, own| Ok(own.id().map(OwnedId::from)))?;
    id.ok_or_else(|| EditError::new_err("an element without an id cannot take part in an edit"))
}

/// A [`NewValue`] that owns its text.
enum Given {
    Plain(NewValue<'static>),
    Text(String),
    Reference(OwnedId),
}

impl Given {
    fn new(
        model: &Model,
        class: Class,
        property: Property,
        value: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        let wanted = class.effective(property).map(|own| own.value_type());
        if let Ok(element) = value.cast::<Element>() {
            present_id(value.py(), element.get()).map(Self::Reference)
        } else if let Ok(UnresolvedReference(Ok(id))) = value.cast().map(Bound::get) {
            Ok(Self::Reference(id.clone()))
        } else if let (Some(ValueType::Reference(_)), Ok(id)) = (wanted, value.extract::<OwnedId>())
        {
            // A name in place of an id would make a reference that leads nowhere.
            if matches!(id, OwnedId::Text(_)) && model.state().get(id.borrowed()).is_none() {
                let message = format!(
                    "`{}` is no UUID and no element's id; pass the element itself",
                    id.borrowed()
                );
                return Err(UnknownNameError::new_err(safe(message)));
            }
            Ok(Self::Reference(id))
        } else if value.is_instance_of::<PyString>() {
            value.extract().map(Self::Text)
        } else if value.is_instance_of::<PyBool>()
            || wanted == Some(ValueType::Boolean) && value.extract::<bool>().is_ok()
        {
            value.extract().map(NewValue::Boolean).map(Self::Plain)
        } else {
            let number = value
                .extract()
                .map(NewValue::Integer)
                .or_else(|_| value.extract().map(NewValue::Real));
            let message = format!(
                "`{}` cannot hold this {}",
                names::snake_case(property.name()),
                value.get_type().name()?
            );
            number
                .map(Self::Plain)
                .map_err(|_| PyTypeError::new_err(message))
        }
    }

    /// None is no value, and a list or tuple is several.
    fn all(
        model: &Model,
        class: Class,
        property: Property,
        value: &Bound<'_, PyAny>,
    ) -> PyResult<Vec<Self>> {
        if value.is_none() {
            Ok(Vec::new())
        } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
            value
                .try_iter()?
                .map(|item| Self::new(model, class, property, &item?))
                .collect()
        } else {
            Ok(vec![Self::new(model, class, property, value)?])
        }
    }

    fn borrowed(&self) -> NewValue<'_> {
        match self {
            Self::Plain(value) => *value,
            Self::Text(text) => NewValue::Text(text),
            Self::Reference(id) => NewValue::Reference(id.borrowed()),
        }
    }
}

/// The id of an element that may be edited, and the metaclass whose properties it has.
fn editable(py: Python<'_>, element: &Element) -> PyResult<(OwnedId, Class)> {
    if element.model.get().is_streamed {
        return Err(EditError::new_err(
            "the elements of a stream are read-only; load the model to edit it",
        ));
    }
    let class = element.read(py, |_, own| Ok(own.class().unwrap_or(Class::Relationship)))?;
    Ok((present_id(py, element)?, class))
}

fn property_of(class: Class, name: &str) -> PyResult<Property> {
    let has = |property| class.effective(property).is_some();
    let property = names::property(name)
        .filter(|&own| has(own))
        .ok_or_else(|| {
            let hint = names::suggestion(name, names::attributes(has));
            UnknownNameError::new_err(safe(format!("`{name}` is no property of {class}{hint}")))
        })?;
    not_a_derived_name(property)
}

/// The commonest slip gets a better message than the library's.
fn not_a_derived_name(property: Property) -> PyResult<Property> {
    let (Property::Name | Property::ShortName) = property else {
        return Ok(property);
    };
    let name = names::snake_case(property.name());
    Err(EditError::new_err(format!(
        "`{name}` is derived, so set `declared_{name}`"
    )))
}

pub fn set(element: &Element, property: Property, value: &Bound<'_, PyAny>) -> PyResult<()> {
    let ((id, class), model) = (editable(value.py(), element)?, element.model.get());
    let values = Given::all(model, class, not_a_derived_name(property)?, value)?;
    model.edit(|state| state.set_all(id.borrowed(), property, values.iter().map(Given::borrowed)))
}

pub fn append(element: &Element, name: &str, value: &Bound<'_, PyAny>) -> PyResult<()> {
    let ((id, class), model) = (editable(value.py(), element)?, element.model.get());
    let property = property_of(class, name)?;
    let value = Given::new(model, class, property, value)?;
    model.edit(|state| state.append(id.borrowed(), property, value.borrowed()))
}

type Assignment = (Property, Vec<Given>);

/// Lets `create` add an element of `class`, and gives it `properties`. If one is refused, nothing is added.
pub fn add(
    model: &Bound<'_, Model>,
    class: Class,
    properties: Option<&Bound<'_, PyDict>>,
    create: impl FnOnce(&mut sysmlio::Model) -> Result<OwnedId, Error>,
) -> PyResult<Element> {
    let mut assignments = Vec::new();
    for (name, value) in properties.into_iter().flatten() {
        let property = property_of(class, name.extract()?)?;
        assignments.push((property, Given::all(model.get(), class, property, &value)?));
    }
    if !assignments.is_empty() {
        rehearse(&model.get().state(), class, &assignments).or_raise()?;
    }
    let id = model
        .get()
        .edit(|state| create(state).and_then(|id| assign(state, &id, &assignments).map(|()| id)))?;
    Model::__getitem__(model, id)
}

fn assign(
    state: &mut sysmlio::Model,
    id: &OwnedId,
    assignments: &[Assignment],
) -> Result<(), Error> {
    let mut all = assignments.iter();
    all.try_for_each(|(property, values)| {
        state.set_all(id.borrowed(), *property, values.iter().map(Given::borrowed))
    })
}

/// Tries the assignments in an empty model, with stand-ins for the elements that they refer to.
fn rehearse(state: &sysmlio::Model, class: Class, assignments: &[Assignment]) -> Result<(), Error> {
    let (mut stage, id) = (
        sysmlio::Model::new(),
        OwnedId::Text(format!("new {class}").into()),
    );
    stage.create_with_id(class, id.borrowed())?;
    for value in assignments.iter().flat_map(|(_, values)| values) {
        if let Given::Reference(target) = value
            && let Some(class) = state
                .get(target.borrowed())
                .and_then(sysmlio::Element::class)
            && !class.is_abstract()
            && stage.get(target.borrowed()).is_none()
        {
            stage.create_with_id(class, target.borrowed())?;
        }
    }
    assign(&mut stage, &id, assignments)
}
