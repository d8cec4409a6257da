//! A check with options.

use crate::operations::check::options;
use crate::{CheckOptions, Error, Model, Report};

impl Model {
    /// Like [`check`](Self::check), but it can also run the metamodel's validation rules, and it gives each
    /// finding's [occurrences](crate::Finding::occurrences) and the [notes](Report::notes). The error is for an
    /// allowed code that does not exist.
    ///
    /// ```
    /// use sysmlio::{CheckOptions, Model};
    ///
    /// let model = Model::from_slice(b"part def Drone {\n  part motor;\n  part motor;\n}")?;
    /// let report = model.check_with(&CheckOptions::default().rules(true))?;
    /// let finding = &report.findings()[0];
    /// assert_eq!(finding.code(), "validateNamespaceDistinguishibility");
    /// assert_eq!(finding.occurrences()[1].name(), Some("Drone::motor"));
    /// assert_eq!(finding.places()[1].line(), 3);
    /// # Ok::<(), sysmlio::Error>(())
    /// ```
    pub fn check_with(&self, options: &CheckOptions) -> Result<Report, Error> {
        options::run(self, options)
    }
}
