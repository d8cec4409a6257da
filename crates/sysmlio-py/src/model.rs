//! A model as a Python collection.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyDict};
use sysmlio::{Class, Format, WriteOptions};

use crate::edit::{self, Target};
use crate::element::{Element, OwnedId};
use crate::error::{OrRaise, UnknownNameError, safe};
use crate::io::{FileObject, Interruptible};
use crate::names::Metaclass;
use crate::report::{Finding, Report};
use crate::value::from_json;

/// Elements that are linked to each other. `Model()` is an empty one.
#[pyclass(frozen, mapping, weakref, module = "sysmlio")]
pub struct Model {
    /// Readers take a share and let go of the lock, and an edit copies a state that is shared. So no Python code runs
    /// under the lock, and nothing changes under an iterator or another thread.
    state: Mutex<Arc<sysmlio::Model>>,
    /// Whether it is only a few elements of a stream.
    pub is_streamed: bool,
    /// The id of the commit that `pull` fetched it from.
    #[pyo3(get)]
    pub commit: Option<String>,
}

impl Model {
    pub fn of(state: impl Into<Arc<sysmlio::Model>>) -> Self {
        Self {
            state: Mutex::new(state.into()),
            is_streamed: false,
            commit: None,
        }
    }

    pub fn state(&self) -> Arc<sysmlio::Model> {
        self.state
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    pub fn edit<T>(
        &self,
        edit: impl FnOnce(&mut sysmlio::Model) -> Result<T, sysmlio::Error>,
    ) -> PyResult<T> {
        let result = edit(Arc::make_mut(
            &mut self.state.lock().unwrap_or_else(PoisonError::into_inner),
        ));
        result.or_raise()
    }
}

fn refined(
    options: WriteOptions,
    properties: &str,
    pretty: bool,
    sort: bool,
) -> PyResult<WriteOptions> {
    Ok(options
        .properties(properties.parse().or_raise()?)
        .pretty(pretty)
        .sort(sort))
}

#[pymethods]
impl Model {
    #[new]
    fn new() -> Self {
        Self::of(sysmlio::Model::new())
    }

    fn __len__(&self) -> usize {
        self.state().len()
    }

    fn __iter__(slf: &Bound<'_, Self>) -> Elements {
        let start = slf.get().state();
        let end = start
            .elements()
            .next_back()
            .map_or(0, |last| last.index() + 1);
        Elements {
            model: slf.clone().unbind(),
            start,
            next: AtomicUsize::new(0),
            end,
        }
    }

    fn __contains__(slf: &Bound<'_, Self>, item: &Bound<'_, PyAny>) -> bool {
        let state = slf.get().state();
        match item.cast::<Element>().map(Bound::get) {
            Ok(element) => element.model.is(slf) && element.find_in(&state).is_some(),
            Err(_) => item
                .extract::<OwnedId>()
                .is_ok_and(|id| state.get(id.borrowed()).is_some()),
        }
    }

    pub fn __getitem__(slf: &Bound<'_, Self>, id: OwnedId) -> PyResult<Element> {
        let missing = || {
            UnknownNameError::new_err(safe(format!("no element has the id `{}`", id.borrowed())))
        };
        Self::get(slf, id.clone()).ok_or_else(missing)
    }

    fn __repr__(&self) -> String {
        let count = self.__len__();
        format!(
            "<Model of {count} element{}>",
            if count == 1 { "" } else { "s" }
        )
    }

    /// The element with this id, or None.
    fn get(slf: &Bound<'_, Self>, id: OwnedId) -> Option<Element> {
        slf.get()
            .state()
            .get(id.borrowed())
            .map(|element| Element::new(slf, element))
    }

    /// The element with this qualified name, such as `Drone::'flight controller'`, or None.
    fn find(slf: &Bound<'_, Self>, qualified_name: &str) -> Option<Element> {
        slf.get()
            .state()
            .find(qualified_name)
            .map(|element| Element::new(slf, element))
    }

    /// The element with this id, qualified name or unique name. The error lists candidates, or suggests a spelling.
    fn lookup(slf: &Bound<'_, Self>, id_or_name: &str) -> PyResult<Element> {
        slf.get()
            .state()
            .lookup(id_or_name)
            .map(|element| Element::new(slf, element))
            .or_raise()
    }

    /// The elements that have `text` in their name, as their metaclass or at the start of their id, in any case.
    fn search(slf: &Bound<'_, Self>, text: &str) -> Vec<Element> {
        Element::list(slf, slf.get().state().search(text))
    }

    /// The elements of a metaclass and its subclasses.
    #[pyo3(signature = (metaclass, /))]
    fn all(slf: &Bound<'_, Self>, metaclass: Metaclass) -> Vec<Element> {
        Element::list(slf, slf.get().state().instances(metaclass.0))
    }

    /// The elements whose owner is not in the model, and one of each ownership cycle.
    #[getter]
    fn roots(slf: &Bound<'_, Self>) -> Vec<Element> {
        Element::list(slf, slf.get().state().roots())
    }

    /// The top of the model as an engineer thinks of it: the roots, with an unnamed root's members in its place.
    #[getter]
    fn outline(slf: &Bound<'_, Self>) -> Vec<Element> {
        Element::list(slf, slf.get().state().outline())
    }

    /// How many elements have each metaclass, commonest first.
    #[getter]
    fn counts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.state().counts().into_py_dict(py)
    }

    /// The distinct ids that are referred to and belong to no element of the model.
    #[getter]
    fn unresolved(&self) -> Vec<String> {
        self.state()
            .unresolved()
            .iter()
            .map(ToString::to_string)
            .collect()
    }

    /// What reading repaired, and what the model keeps without understanding it.
    #[getter]
    fn warnings(&self) -> Vec<Finding> {
        self.state().warnings().into_iter().map(Finding).collect()
    }

    /// The projects, branches, commits and other API records, as they were read.
    #[getter]
    fn records<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.state()
            .records()
            .iter()
            .map(|record| from_json(py, record.json()))
            .collect()
    }

    /// Finds what contradicts the metamodel or the model itself, beside the warnings of reading.
    fn check(&self, py: Python<'_>) -> Report {
        Report(py.detach(|| self.state().check()))
    }

    /// A dict of columns for `pandas.DataFrame` or `polars.DataFrame`, with a row for each element of a metaclass.
    #[pyo3(signature = (metaclass=None, columns=None))]
    fn table<'py>(
        &self,
        py: Python<'py>,
        metaclass: Option<Metaclass>,
        columns: Option<Vec<String>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        crate::table::columns(
            py,
            &self.state(),
            metaclass.map_or(Class::Element, |own| own.0),
            columns,
        )
    }

    /// Replaces the file in one step, or leaves it as it was. Its name tells the format, and whether to gzip.
    #[pyo3(signature = (path, *, format=None, properties="as-read", pretty=false, sort=false))]
    fn save(
        &self,
        py: Python<'_>,
        path: PathBuf,
        format: Option<&str>,
        properties: &str,
        pretty: bool,
        sort: bool,
    ) -> PyResult<()> {
        let options = WriteOptions::for_path(&path, format.map(str::parse).transpose().or_raise()?)
            .or_raise()?;
        let (options, state) = (refined(options, properties, pretty, sort)?, self.state());
        py.detach(|| {
            sysmlio::save_atomically(&path, |file| {
                state.write(Interruptible::new(file), &options)
            })
        })
        .or_raise()
    }

    /// Writes the model to a binary file object.
    #[pyo3(signature = (file, *, format="json", properties="as-read", pretty=false, sort=false, gzip=false))]
    fn write(
        &self,
        file: &Bound<'_, PyAny>,
        format: &str,
        properties: &str,
        pretty: bool,
        sort: bool,
        gzip: bool,
    ) -> PyResult<()> {
        let options = refined(
            WriteOptions::new(format.parse().or_raise()?).gzip(gzip),
            properties,
            pretty,
            sort,
        )?;
        let (writer, state) = (FileObject::for_writing(file)?, self.state());
        file.py()
            .detach(|| state.write(writer, &options))
            .or_raise()
    }

    /// A model with the same elements, which is edited apart from this one.
    fn copy(&self) -> Self {
        Self {
            commit: self.commit.clone(),
            ..Self::of(self.state())
        }
    }

    fn __copy__(&self) -> Self {
        self.copy()
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.copy()
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyAny>, (Bound<'py, PyBytes>,))> {
        let mut packed = Vec::new();
        py.detach(|| {
            self.state()
                .write(&mut packed, &WriteOptions::new(Format::MessagePack))
        })
        .or_raise()?;
        Ok((
            py.import("sysmlio")?.getattr("load")?,
            (PyBytes::new(py, &packed),),
        ))
    }

    /// Adds an element that nothing owns, with a new random id unless one is given.
    #[pyo3(signature = (metaclass, /, *, id=None, **properties))]
    fn create(
        slf: &Bound<'_, Self>,
        metaclass: Metaclass,
        id: Option<&Bound<'_, PyAny>>,
        properties: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Element> {
        let id = id
            .map(|id| {
                id.extract::<OwnedId>()
                    .and_then(|_| id.str()?.extract::<String>())
            })
            .transpose()?;
        edit::add(slf, metaclass.0, properties, |state| match &id {
            Some(id) => state
                .create_with_id(metaclass.0, id)
                .map(|()| sysmlio::Id::from(id).into()),
            None => state.create(metaclass.0).map(OwnedId::Uuid),
        })
    }

    /// Adds a new element to a namespace, with its membership and all back-pointers. `through` chooses the kind of
    /// membership, which else is a `FeatureMembership` for a feature of a type, or an `OwningMembership`.
    #[pyo3(signature = (namespace, metaclass, /, *, through=None, **properties))]
    fn add_member(
        slf: &Bound<'_, Self>,
        namespace: Target<'_>,
        metaclass: Metaclass,
        through: Option<Metaclass>,
        properties: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Element> {
        let namespace = namespace.id_in(slf)?;
        edit::add(slf, metaclass.0, properties, |state| match through {
            Some(membership) => state
                .add_member_through(namespace.borrowed(), membership.0, metaclass.0)
                .map(OwnedId::Uuid),
            None => state
                .add_member(namespace.borrowed(), metaclass.0)
                .map(OwnedId::Uuid),
        })
    }

    /// Adds a new relationship that `source` owns and is the source of, such as a `FeatureTyping`.
    #[pyo3(signature = (source, metaclass, /, **properties))]
    fn add_relationship(
        slf: &Bound<'_, Self>,
        source: Target<'_>,
        metaclass: Metaclass,
        properties: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Element> {
        let source = source.id_in(slf)?;
        edit::add(slf, metaclass.0, properties, |state| {
            state
                .add_relationship(source.borrowed(), metaclass.0)
                .map(OwnedId::Uuid)
        })
    }

    /// Adds a value to the end of a stored, many-valued property.
    #[pyo3(signature = (element, property, value, /))]
    fn append(
        slf: &Bound<'_, Self>,
        element: Target<'_>,
        property: &str,
        value: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        edit::append(
            &Self::__getitem__(slf, element.id_in(slf)?)?,
            property,
            value,
        )
    }

    /// Removes an element with all that it owns and with its owning membership, and returns how many went.
    #[pyo3(signature = (element, /))]
    fn remove(slf: &Bound<'_, Self>, element: Target<'_>) -> PyResult<usize> {
        let id = element.id_in(slf)?;
        slf.get().edit(|state| state.remove(id.borrowed()))
    }
}

/// The elements that a model had at the start, but for those that were removed since.
#[pyclass(frozen, module = "sysmlio")]
struct Elements {
    model: Py<Model>,
    start: Arc<sysmlio::Model>,
    next: AtomicUsize,
    end: usize,
}

#[pymethods]
impl Elements {
    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __next__(&self, py: Python<'_>) -> Option<Element> {
        let now = self.model.get().state();
        let indexes = std::iter::repeat_with(|| self.next.fetch_add(1, Ordering::Relaxed));
        let mut earlier = indexes
            .take_while(|&index| index < self.end)
            .filter_map(|index| self.start.at(index));
        let found = match self.start.revision() == now.revision() {
            true => earlier.next(),
            false => {
                earlier.find_map(|element| element.id().map_or(Some(element), |id| now.get(id)))
            }
        };
        found.map(|element| Element::new(self.model.bind(py), element))
    }
}
