//! Ids that Python passes in or holds on to.
//!
//! Invariant: two [`OwnedId`]s are equal exactly when the library's [`Id`]s are, so UUIDs match
//! without regard to case.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyString;
use sysmlio::{Id, Uuid};

use crate::exit::run_python;

/// An [`Id`] that borrows nothing. Unlike a [`Handle`](sysmlio::Handle), it need not belong to an
/// element.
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
        match id.uuid() {
            Some(uuid) => Self::Uuid(uuid),
            None => Self::Text(id.to_string().into()),
        }
    }
}

impl FromPyObject<'_, '_> for OwnedId {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let text = id_text(&object)?;
        Ok(Id::from(text.to_str()?).into())
    }
}

/// The text of an id that is given as a `str` or a `uuid.UUID`, with its letter case unchanged.
pub fn id_text<'py>(object: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyString>> {
    if let Ok(text) = object.cast_exact::<PyString>() {
        return Ok(text.clone());
    }
    run_python(object.py(), || {
        let is_id = object.is_instance_of::<PyString>()
            || object.is_instance(&object.py().import("uuid")?.getattr("UUID")?)?;
        if !is_id {
            let type_name = object.get_type().name()?;
            let message = format!("an id is a str or a UUID, not {type_name}");
            return Err(PyTypeError::new_err(message));
        }
        object.str()
    })
}
