//! Python's `Model`: a collection of elements that several threads may read and edit.
//!
//! The library's model is called the *state* here. A reader takes a share of the current state and
//! releases the lock at once, and an edit first copies a state that is shared.
//!
//! Invariant: no Python code runs while the lock is held, and a state never changes while an
//! iterator or another thread reads it.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyDict};
use sysmlio::{CheckOptions, Class, Format, Id, WriteOptions};

use crate::edit::{self, ElementOrId};
use crate::element::{Element, is_own};
use crate::error::{OrRaise, UnknownNameError, safe};
use crate::evaluation::{Evaluation, Listing, Names, report_options};
use crate::exit::run_python;
use crate::id::{OwnedId, id_text};
use crate::io::Interruptible;
use crate::names::Metaclass;
use crate::report::{Finding, Report, warn_of_losses};
use crate::value::from_json;

/// Elements that are linked to each other. `Model()` is an empty one.
#[pyclass(frozen, mapping, weakref, module = "sysmlio")]
pub struct Model {
    state: Mutex<Arc<sysmlio::Model>>,
    /// Whether it is one batch of a stream's elements, and not a whole model.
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

    /// Runs `edit` under the lock, so it must not call into Python.
    pub fn edit<T>(&self, edit: impl FnOnce(&mut sysmlio::Model) -> T) -> T {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        edit(Arc::make_mut(&mut state))
    }
}

/// Adds the keywords that `save` and `write` have in common.
pub fn with_keywords(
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
        let snapshot = slf.get().state();
        let last = snapshot.elements().next_back();
        let end_index = last.map_or(0, |element| element.index() + 1);
        Elements {
            model: slf.clone().unbind(),
            snapshot,
            next_index: AtomicUsize::new(0),
            end_index,
        }
    }

    fn __contains__(slf: &Bound<'_, Self>, item: &Bound<'_, PyAny>) -> bool {
        if let Ok(element) = item.cast::<Element>() {
            let element = element.get();
            return element.model.is(slf) && element.is_in_model();
        }
        let Ok(id) = item.extract::<OwnedId>() else {
            return false;
        };
        slf.get().state().get(id.borrowed()).is_some_and(is_own)
    }

    pub fn __getitem__(slf: &Bound<'_, Self>, id: OwnedId) -> PyResult<Element> {
        let id = id.borrowed();
        match slf.get().state().get(id) {
            Some(element) => Ok(Element::new(slf, element)),
            None => Err(UnknownNameError::new_err(safe(format!(
                "no element has the id `{id}`"
            )))),
        }
    }

    fn __repr__(&self) -> String {
        let count = self.__len__();
        let ending = if count == 1 { "" } else { "s" };
        format!("<Model of {count} element{ending}>")
    }

    /// Whether it was loaded with `implied=True`, and so shows implied relationships and the
    /// standard library's elements.
    #[getter]
    fn implied(&self) -> bool {
        self.state().implied()
    }

    /// The element with this id, or None.
    fn get(slf: &Bound<'_, Self>, id: OwnedId) -> Option<Element> {
        slf.get()
            .state()
            .get(id.borrowed())
            .map(|element| Element::new(slf, element))
    }

    /// The element with this qualified name, such as `Drone::'flight controller'`, or None. A name
    /// may lead through inheritance, imports and aliases, and into the standard library.
    fn find(slf: &Bound<'_, Self>, qualified_name: &str) -> Option<Element> {
        slf.get()
            .state()
            .find(qualified_name)
            .map(|element| Element::new(slf, element))
    }

    /// The element with this id, qualified name or unique name. The error lists candidates, or
    /// suggests a spelling.
    fn lookup(slf: &Bound<'_, Self>, id_or_name: &str) -> PyResult<Element> {
        slf.get()
            .state()
            .lookup(id_or_name)
            .map(|element| Element::new(slf, element))
            .or_raise()
    }

    /// The elements that have `text` in their name, as their metaclass or at the start of their id,
    /// in any case.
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

    /// The top of the model as an engineer thinks of it: the roots, with an unnamed root's members
    /// in its place.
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

    /// The `.project.json` of each archive or folder that had one, with keys such as `name`, `version` and `usage`.
    #[getter]
    fn projects<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.state()
            .projects()
            .iter()
            .map(|project| from_json(py, project.json()))
            .collect()
    }

    /// Finds what contradicts the metamodel or the model itself, beside the warnings of reading. The keywords are the
    /// flags of `sysmlio check`: `rules` also runs the metamodel's validation rules.
    #[pyo3(signature = (*, rules=false, all=false, allow=None))]
    fn check(
        &self,
        py: Python<'_>,
        rules: bool,
        all: bool,
        allow: Option<Names>,
    ) -> PyResult<Report> {
        let options = CheckOptions::default().rules(rules).all(all);
        let options = Names::all(allow)
            .into_iter()
            .fold(options, CheckOptions::allow);
        py.detach(|| self.state().check_with(&options))
            .map(Report)
            .or_raise()
    }

    /// A dict of columns for `pandas.DataFrame` or `polars.DataFrame`, with a row for each element
    /// of a metaclass.
    #[pyo3(signature = (metaclass=None, columns=None))]
    fn table<'py>(
        &self,
        py: Python<'py>,
        metaclass: Option<Metaclass>,
        columns: Option<Vec<String>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let class = metaclass.map_or(Class::Element, |Metaclass(class)| class);
        crate::table::columns(py, &self.state(), class, columns)
    }

    /// The value of the feature with this id or path, such as `drone.battery.mass`, with redefinitions and defaults
    /// applied. Where it has none, the result has the reason.
    fn eval(&self, py: Python<'_>, name: &str) -> PyResult<Evaluation> {
        py.detach(|| self.state().eval(name))
            .map(Evaluation)
            .or_raise()
    }

    /// A list of `parts`, `requirements`, `connections` or `transitions`. The keywords are the flags of `sysmlio report`.
    #[pyo3(signature = (kind, *, root=None, attribute=None, sum=None, unsatisfied=false))]
    fn report(
        slf: &Bound<'_, Self>,
        kind: &str,
        root: Option<&Bound<'_, PyAny>>,
        attribute: Option<Names>,
        sum: Option<Names>,
        unsatisfied: bool,
    ) -> PyResult<Listing> {
        let root = root.map(|root| match root.cast::<Element>() {
            Ok(element) => Ok(ElementOrId::Element(element.clone())
                .id_in(slf)?
                .borrowed()
                .to_string()),
            Err(_) => root.extract(),
        });
        let options = report_options(kind, root.transpose()?, attribute, sum, unsatisfied)?;
        let state = slf.get().state();
        slf.py()
            .detach(|| state.report(&options))
            .map(Listing)
            .or_raise()
    }

    /// Replaces the file in one step, or leaves it as it was. Its name determines the format, and
    /// whether it is gzipped. A format that cannot hold all of the model gives a `LossWarning`.
    #[pyo3(signature = (path, *, format=None, properties="as-read", pretty=false, sort=false))]
    fn save(
        &self,
        py: Python<'_>,
        path: &Bound<'_, PyAny>,
        format: Option<&str>,
        properties: &str,
        pretty: bool,
        sort: bool,
    ) -> PyResult<()> {
        // The `__fspath__` of a `pathlib.Path` is Python code.
        let path: PathBuf = run_python(py, || path.extract())?;
        let format = format.map(str::parse).transpose().or_raise()?;
        let options = WriteOptions::for_path(&path, format).or_raise()?;
        let options = with_keywords(options, properties, pretty, sort)?;
        let state = self.state();
        state.refuse_own_input(&path, &options).or_raise()?;
        warn_of_losses(py, &state, &options)?;
        py.detach(|| {
            sysmlio::save_atomically(&path, |file| {
                state.write(Interruptible::new(file), &options)
            })
        })
        .or_raise()
    }

    /// Saves each root as a text or XMI file in a folder, which is made if need be, and returns the `losses`.
    /// Without a `format`, each file is text in the notation that it needs.
    #[pyo3(signature = (folder, *, format=None))]
    fn save_folder(
        &self,
        py: Python<'_>,
        folder: &Bound<'_, PyAny>,
        format: Option<&str>,
    ) -> PyResult<Vec<Finding>> {
        let folder: PathBuf = run_python(py, || folder.extract())?;
        let format = format.map(str::parse).transpose().or_raise()?;
        let losses = py.detach(|| self.state().save_folder(folder, format));
        Ok(losses.or_raise()?.into_iter().map(Finding).collect())
    }

    /// What writing in this format leaves out or changes, such as the ids that text cannot hold.
    #[pyo3(signature = (*, format="json"))]
    fn losses(&self, py: Python<'_>, format: &str) -> PyResult<Vec<Finding>> {
        let options = WriteOptions::new(format.parse().or_raise()?);
        let losses = py.detach(|| self.state().losses(&options));
        Ok(losses.or_raise()?.into_iter().map(Finding).collect())
    }

    /// What a server may refuse in this model when it is written with `format="commit"`.
    #[pyo3(signature = (*, properties="as-read"))]
    fn commit_warnings(&self, py: Python<'_>, properties: &str) -> PyResult<Vec<Finding>> {
        let options = WriteOptions::default().properties(properties.parse().or_raise()?);
        let warnings = py.detach(|| self.state().commit_warnings(&options));
        Ok(warnings.into_iter().map(Finding).collect())
    }

    /// A model with the same elements, which can be edited without changing this one.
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
        let options = WriteOptions::new(Format::MessagePack);
        let mut packed = Vec::new();
        py.detach(|| self.state().write(&mut packed, &options))
            .or_raise()?;
        let implied = self.implied();
        let load = run_python(py, || {
            let load = py.import("sysmlio")?.getattr("load")?;
            if !implied {
                return Ok(load);
            }
            let keywords = [("implied", true)].into_py_dict(py)?;
            py.import("functools")?
                .call_method("partial", (load,), Some(&keywords))
        })?;
        Ok((load, (PyBytes::new(py, &packed),)))
    }

    /// Adds an element that nothing owns, with a new random id unless one is given.
    #[pyo3(signature = (metaclass, /, *, id=None, **properties))]
    fn create(
        slf: &Bound<'_, Self>,
        metaclass: Metaclass,
        id: Option<&Bound<'_, PyAny>>,
        properties: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Element> {
        let Metaclass(class) = metaclass;
        let Some(id) = id else {
            return edit::add(slf, class, properties, |edits| {
                edits.create(class).map(OwnedId::Uuid)
            });
        };
        let text = id_text(id)?;
        let id = Id::from(text.to_str()?);
        edit::add(slf, class, properties, |edits| {
            edits.create_with_id(class, id)?;
            Ok(id.into())
        })
    }

    /// Adds the members that `text` declares to the end of a namespace, and returns them. Names mean what they would if
    /// the text stood there. A syntax error or a name that leads nowhere adds nothing.
    #[pyo3(signature = (namespace, text, /))]
    fn add_text(
        slf: &Bound<'_, Self>,
        namespace: ElementOrId<'_>,
        text: &str,
    ) -> PyResult<Vec<Element>> {
        let namespace = namespace.id_in(slf)?;
        let added = slf
            .get()
            .edit(|state| state.add_text(namespace.borrowed(), text));
        let added = added.or_raise()?.into_iter();
        added
            .map(|id| Self::__getitem__(slf, OwnedId::Uuid(id)))
            .collect()
    }

    /// Gives a feature a value in place of its own: a boolean, a number, an element, or an expression such as
    /// `"0.3 [kg]"`. A number keeps the unit that the old value was written with.
    #[pyo3(signature = (feature, value, /))]
    fn set_value(
        slf: &Bound<'_, Self>,
        feature: ElementOrId<'_>,
        value: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        edit::set_in_notation(slf, feature, value, |state, id, value| {
            state.set_value(id, value)
        })
    }

    /// Gives a feature a type in place of those that it declares: an element, or a name as it would stand after `:`.
    #[pyo3(signature = (feature, r#type, /))]
    fn set_type(
        slf: &Bound<'_, Self>,
        feature: ElementOrId<'_>,
        r#type: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        edit::set_in_notation(slf, feature, r#type, |state, id, value| {
            state.set_type(id, value)
        })
    }

    /// Adds a new element to a namespace, with its membership and all back-pointers. `through`
    /// chooses the kind of membership. The default is a `FeatureMembership` for a feature of a
    /// type, and otherwise an `OwningMembership`. A `PartUsage` in a type is a reference, unless it gets
    /// `is_composite=True`.
    #[pyo3(signature = (namespace, metaclass, /, *, through=None, **properties))]
    fn add_member(
        slf: &Bound<'_, Self>,
        namespace: ElementOrId<'_>,
        metaclass: Metaclass,
        through: Option<Metaclass>,
        properties: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Element> {
        let namespace = namespace.id_in(slf)?;
        let Metaclass(class) = metaclass;
        edit::add(slf, class, properties, |edits| {
            let uuid = match through {
                Some(Metaclass(membership)) => {
                    edits.add_member_through(namespace.borrowed(), membership, class)?
                }
                None => edits.add_member(namespace.borrowed(), class)?,
            };
            Ok(OwnedId::Uuid(uuid))
        })
    }

    /// Adds a new relationship that `source` owns and is the source of, such as a `FeatureTyping`.
    #[pyo3(signature = (source, metaclass, /, **properties))]
    fn add_relationship(
        slf: &Bound<'_, Self>,
        source: ElementOrId<'_>,
        metaclass: Metaclass,
        properties: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Element> {
        let source = source.id_in(slf)?;
        let Metaclass(class) = metaclass;
        edit::add(slf, class, properties, |edits| {
            let uuid = edits.add_relationship(source.borrowed(), class)?;
            Ok(OwnedId::Uuid(uuid))
        })
    }

    /// Adds a value to the end of a stored, many-valued property.
    #[pyo3(signature = (element, property, value, /))]
    fn append(
        slf: &Bound<'_, Self>,
        element: ElementOrId<'_>,
        property: &str,
        value: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        let element = Self::__getitem__(slf, element.id_in(slf)?)?;
        edit::append(&element, property, value)
    }

    /// Removes an element with all that it owns and with its owning membership, and returns how
    /// many elements were removed.
    #[pyo3(signature = (element, /))]
    fn remove(slf: &Bound<'_, Self>, element: ElementOrId<'_>) -> PyResult<usize> {
        let id = element.id_in(slf)?;
        slf.get()
            .edit(|state| state.remove(id.borrowed()))
            .or_raise()
    }
}

/// An iterator over the elements that a model had when the loop began, except those that have been
/// removed since.
#[pyclass(frozen, module = "sysmlio")]
struct Elements {
    model: Py<Model>,
    /// The state when the loop began, to which the two indexes refer.
    snapshot: Arc<sysmlio::Model>,
    next_index: AtomicUsize,
    end_index: usize,
}

#[pymethods]
impl Elements {
    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __next__(&self, py: Python<'_>) -> Option<Element> {
        let model = self.model.bind(py);
        let current_state = model.get().state();
        let is_edited = current_state.revision() != self.snapshot.revision();
        loop {
            let index = self.next_index.fetch_add(1, Ordering::Relaxed);
            if index >= self.end_index {
                return None;
            }
            let Some(element) = self.snapshot.at(index) else {
                continue;
            };
            // After an edit the element is looked up again. One without an id cannot be, and is
            // returned as it was.
            let current_element = if is_edited && element.id().is_some() {
                element.handle().get(&current_state)
            } else {
                Some(element)
            };
            if let Some(element) = current_element {
                return Some(Element::new(model, element));
            }
        }
    }
}
