//! The native module of the Python package, `sysmlio._native`.
//!
//! It converts between Python's values and the library's, and leaves the logic to the library. The
//! comments on exported items become their docstrings. What takes a file object is in
//! python/sysmlio/_files.py, and [`exit`] says why.
//!
//! Invariant: python/sysmlio/_native.pyi declares everything that is exported here, and the tests
//! compare the two.

mod accessor;
mod diff;
mod edit;
mod element;
mod encoder;
mod error;
mod evaluation;
mod exit;
mod html;
mod id;
mod io;
mod load;
mod model;
mod names;
mod pull;
mod report;
mod stream;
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
    use crate::encoder::Encoder;
    #[pymodule_export]
    use crate::evaluation::{Evaluation, Listing, Total};
    #[pymodule_export]
    use crate::load::Loader;
    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::names::ancestors;
    #[pymodule_export]
    use crate::pull::pull;
    #[pymodule_export]
    use crate::report::{Finding, Occurrence, Place, Report};
    #[pymodule_export]
    use crate::stream::BatchReader;
    #[pymodule_export]
    use crate::value::UnresolvedReference;

    #[pymodule_init]
    fn initialize(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        exit::install(module.py())?;
        accessor::install(module.py())
    }
}
