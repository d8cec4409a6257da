//! Turning Python's arguments into edits of the library.
//!
//! Invariant: every argument is converted before the model is locked, because converting can run
//! Python code. An edit that is refused changes nothing.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyList, PyString, PyTuple};
use sysmlio::metamodel::ValueType;
use sysmlio::{Class, Error, ErrorKind, Id, NewValue, Property, Transaction};

use crate::element::{Element, is_own};
use crate::error::{EditError, OrRaise, UnknownNameError, safe, to_exception};
use crate::exit::run_python;
use crate::id::OwnedId;
use crate::model::Model;
use crate::names;
use crate::value::{Unresolved, UnresolvedReference};

/// An argument that is an element or an element's id.
pub enum ElementOrId<'py> {
    Element(Bound<'py, Element>),
    Id(OwnedId),
}

impl<'py> FromPyObject<'_, 'py> for ElementOrId<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        match object.cast::<Element>() {
            Ok(element) => Ok(Self::Element(element.to_owned())),
            Err(_) => object.extract().map(Self::Id),
        }
    }
}

impl ElementOrId<'_> {
    /// The id to edit in `model`. An element that is not that model's own is refused.
    pub fn id_in(self, model: &Bound<'_, Model>) -> PyResult<OwnedId> {
        match self {
            Self::Id(id) => {
                if let Some(element) = model.get().state().get(id.borrowed()) {
                    require_own(element)?;
                }
                Ok(id)
            }
            Self::Element(element) if element.get().model.is(model) => {
                element
                    .get()
                    .read(model.py(), |_, current| require_own(current))?;
                required_id(model.py(), element.get())
            }
            Self::Element(element) => Err(EditError::new_err(format!(
                "{} belongs to another model",
                element.get().__repr__()
            ))),
        }
    }
}

fn is_of_library(element: sysmlio::Element<'_>) -> bool {
    element.id().and_then(sysmlio::library::name).is_some()
}

/// Fails for an implied element and for one of the standard library.
fn require_own(element: sysmlio::Element<'_>) -> PyResult<()> {
    if is_own(element) {
        return Ok(());
    }
    let reason = if is_of_library(element) {
        "belongs to the standard library, and cannot be edited"
    } else {
        "is implied, and cannot take part in an edit"
    };
    Err(EditError::new_err(safe(format!(
        "{} {reason}",
        element.display_name()
    ))))
}

/// Fails if the element has no id, or was removed.
fn required_id(py: Python<'_>, element: &Element) -> PyResult<OwnedId> {
    let id = element.read(py, |_, current| Ok(current.id().map(OwnedId::from)))?;
    id.ok_or_else(|| EditError::new_err("an element without an id cannot take part in an edit"))
}

/// A [`NewValue`] that borrows nothing.
enum OwnedValue {
    Scalar(NewValue<'static>),
    Text(String),
    Reference(OwnedId),
}

impl OwnedValue {
    /// Converts one value for `property` of `class`. The library checks later that the property can
    /// hold it.
    fn new(
        model: &Model,
        class: Class,
        property: Property,
        value: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        if let Ok(element) = value.cast::<Element>() {
            // A model may refer to the library. An implied element is not saved, so a reference to it
            // would lead nowhere.
            element.get().read(value.py(), |_, target| {
                if is_own(target) || is_of_library(target) {
                    Ok(())
                } else {
                    require_own(target)
                }
            })?;
            return required_id(value.py(), element.get()).map(Self::Reference);
        }
        if let Ok(UnresolvedReference {
            target: Unresolved::Id(id),
        }) = value.cast().map(Bound::get)
        {
            return Ok(Self::Reference(id.clone()));
        }

        let wanted_type = class
            .effective(property)
            .map(|declaration| declaration.value_type());
        if let Some(ValueType::Reference(_)) = wanted_type
            && let Ok(id) = value.extract::<OwnedId>()
        {
            return Self::reference_by_id(model, id);
        }
        if value.is_instance_of::<PyString>() {
            return value.extract().map(Self::Text);
        }
        // NumPy's booleans are not instances of `bool`, but can be extracted as one.
        let may_be_boolean =
            value.is_instance_of::<PyBool>() || wanted_type == Some(ValueType::Boolean);
        if may_be_boolean && let Ok(boolean) = value.extract() {
            return Ok(Self::Scalar(NewValue::Boolean(boolean)));
        }
        if let Ok(integer) = value.extract() {
            return Ok(Self::Scalar(NewValue::Integer(integer)));
        }
        if let Ok(real) = value.extract() {
            return Ok(Self::Scalar(NewValue::Real(real)));
        }
        Err(PyTypeError::new_err(format!(
            "`{}` cannot hold this {}",
            names::snake_case(property.name()),
            value.get_type().name()?
        )))
    }

    /// A UUID may lead out of the model. Other text that matches no element is most likely a name
    /// that was given in place of an id, and is refused.
    fn reference_by_id(model: &Model, id: OwnedId) -> PyResult<Self> {
        if let OwnedId::Text(text) = &id
            && model.state().get(id.borrowed()).is_none()
        {
            return Err(UnknownNameError::new_err(safe(format!(
                "`{text}` is neither a UUID nor the id of an element; pass the element itself"
            ))));
        }
        Ok(Self::Reference(id))
    }

    /// Converts all values for a property. `None` stands for no value, and a list or tuple for
    /// several.
    fn list(
        model: &Model,
        class: Class,
        property: Property,
        value: &Bound<'_, PyAny>,
    ) -> PyResult<Vec<Self>> {
        // Converting a number such as a `Fraction` runs Python code.
        run_python(value.py(), || {
            let mut values = Vec::new();
            if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
                for item in value.try_iter()? {
                    values.push(Self::new(model, class, property, &item?)?);
                }
            } else if !value.is_none() {
                values.push(Self::new(model, class, property, value)?);
            }
            Ok(values)
        })
    }

    fn borrowed(&self) -> NewValue<'_> {
        match self {
            Self::Scalar(value) => *value,
            Self::Text(text) => NewValue::Text(text),
            Self::Reference(id) => NewValue::Reference(id.borrowed()),
        }
    }
}

/// The id of an element that may be edited, and the metaclass whose properties it has.
fn editable(py: Python<'_>, element: &Element) -> PyResult<(OwnedId, Class)> {
    if element.is_streamed() {
        return Err(EditError::new_err(
            "the elements of a stream are read-only; load the model to edit it",
        ));
    }
    let class = element.read(py, |_, current| {
        require_own(current)?;
        Ok(current.class())
    })?;
    // An unknown metaclass has the properties of a `Relationship`.
    Ok((
        required_id(py, element)?,
        class.unwrap_or(Class::Relationship),
    ))
}

/// The property of `class` that an edit names, in either spelling.
fn property_to_edit(class: Class, name: &str) -> PyResult<Property> {
    let class_has = |property| class.effective(property).is_some();
    let Some(property) = names::property(name).filter(|&property| class_has(property)) else {
        return Err(names::unknown_property(name, class.name(), class_has));
    };
    refuse_derived_name(property)?;
    Ok(property)
}

/// Setting `name` in place of `declared_name` is the commonest mistake, so it gets a more helpful
/// message than the library's.
fn refuse_derived_name(property: Property) -> PyResult<()> {
    if matches!(property, Property::Name | Property::ShortName) {
        let name = names::snake_case(property.name());
        let message = format!("`{name}` is derived, so set `declared_{name}`");
        return Err(EditError::new_err(message));
    }
    Ok(())
}

pub fn set(element: &Element, property: Property, value: &Bound<'_, PyAny>) -> PyResult<()> {
    let model = element.model.get();
    let (id, class) = editable(value.py(), element)?;
    refuse_derived_name(property)?;
    let values = OwnedValue::list(model, class, property, value)?;
    let new_values = values.iter().map(OwnedValue::borrowed);
    model
        .edit(|state| state.set_all(id.borrowed(), property, new_values))
        .or_raise()
}

pub fn append(element: &Element, name: &str, value: &Bound<'_, PyAny>) -> PyResult<()> {
    let model = element.model.get();
    let (id, class) = editable(value.py(), element)?;
    let property = property_to_edit(class, name)?;
    let value = run_python(value.py(), || {
        OwnedValue::new(model, class, property, value)
    })?;
    model
        .edit(|state| state.append(id.borrowed(), property, value.borrowed()))
        .or_raise()
}

/// Lets `set` give a feature a value or a type, for which a string is text in the notation and never an id.
pub fn set_in_notation(
    model: &Bound<'_, Model>,
    feature: ElementOrId<'_>,
    value: &Bound<'_, PyAny>,
    set: fn(&mut sysmlio::Model, Id<'_>, NewValue<'_>) -> Result<(), Error>,
) -> PyResult<()> {
    let (id, model) = (feature.id_in(model)?, model.get());
    let value = run_python(value.py(), || {
        OwnedValue::new(model, Class::LiteralString, Property::Value, value)
    })?;
    model
        .edit(|state| set(state, id.borrowed(), value.borrowed()))
        .or_raise()
}

/// Lets `create` add an element of `class`, and gives it `properties`. If one of them is refused,
/// nothing is added.
pub fn add(
    model: &Bound<'_, Model>,
    class: Class,
    properties: Option<&Bound<'_, PyDict>>,
    create: impl FnOnce(&mut Transaction<'_>) -> Result<OwnedId, Error>,
) -> PyResult<Element> {
    let mut assignments = Vec::new();
    for (name, value) in properties.into_iter().flatten() {
        let property = property_to_edit(class, name.extract()?)?;
        let values = OwnedValue::list(model.get(), class, property, &value)?;
        assignments.push((property, values));
    }

    let added = model.get().edit(|state| {
        state.transaction(|edits| {
            let id = create(edits)?;
            for (property, values) in &assignments {
                let new_values = values.iter().map(OwnedValue::borrowed);
                edits
                    .set_all(id.borrowed(), *property, new_values)
                    .map_err(AddFailure::Assigning)?;
            }
            Ok(id)
        })
    });
    match added {
        Ok(id) => Model::__getitem__(model, id),
        Err(AddFailure::Assigning(error)) if error.kind() == ErrorKind::InvalidEdit => {
            Err(refused_value_error(model.py(), class, &error)?)
        }
        Err(AddFailure::Assigning(error) | AddFailure::Other(error)) => Err(to_exception(&error)),
    }
}

/// The step at which [`add`] failed.
enum AddFailure {
    Assigning(Error),
    Other(Error),
}

impl From<Error> for AddFailure {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

/// The library's error names the new element by its id, which means nothing once the transaction is
/// undone. This one calls it `new Package`, for example.
fn refused_value_error(py: Python<'_>, class: Class, cause: &Error) -> PyResult<PyErr> {
    let element = format!("new {class}");
    let message = format!("{}, in element `{element}`", cause.message());
    let error = EditError::new_err(safe(message));
    error.value(py).setattr("element", element)?;
    Ok(error)
}
