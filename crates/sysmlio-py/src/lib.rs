//! The native module of the Python package, `sysmlio._native`.
//!
//! It converts between Python's values and the library's, and leaves the logic to the library. The
//! comments on exported items become their docstrings.
//!
//! Invariant: python/sysmlio/_native.pyi declares everything that is exported here, and the tests
//! compare the two.

mod accessor;
mod diff;
mod edit;
mod element;
mod error;
mod id;
mod io;
mod load;
mod model;
mod names;
mod pull;
mod report;
mod table;
mod value;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use super::*;
    #[pymodule_export]
    use crate::diff::{Change, Diff, PropertyChange, diff};
    #[pymodule_export]
    use crate::element::Element;
    #[pymodule_export]
    use crate::load::{Stream, iter_elements, load};
    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::names::ancestors;
    #[pymodule_export]
    use crate::pull::pull;
    #[pymodule_export]
    use crate::report::{Finding, Report};
    #[pymodule_export]
    use crate::value::UnresolvedReference;

    #[pymodule_init]
    fn initialize(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        accessor::install(module.py())
    }
}
