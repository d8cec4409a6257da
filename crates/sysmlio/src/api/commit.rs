//! The warnings about a commit, for a whole [`Model`] and for a [`Diff`].

use crate::format::{Selection, commit_warnings, json};
use crate::store::RowId;
use crate::{Diff, Error, Finding, Format, Model, WriteOptions};

impl Model {
    /// What a server may refuse in the [commit](Format::Commit) of this model, such as an id
    /// that is not a UUID, or a reference that leaves the model. Of `options`, only the properties
    /// count. The findings are sorted by kind.
    ///
    /// ```
    /// # use sysmlio::{FindingKind, Model, WriteOptions};
    /// let model = Model::from_slice(br#"[{"@type": "Package", "@id": "p"}]"#)?;
    /// let warnings = model.commit_warnings(&WriteOptions::default());
    /// assert_eq!(warnings[0].kind(), FindingKind::IdNotUuid);
    /// # Ok::<(), sysmlio::Error>(())
    /// ```
    pub fn commit_warnings(&self, options: &WriteOptions) -> Vec<Finding> {
        warnings_for_rows(self, self.store().row_ids().collect(), Vec::new(), options)
    }
}

impl Diff<'_> {
    /// Like [`Model::commit_warnings`], for what [`write_commit`](Self::write_commit) writes, and it
    /// fails where that does. It also finds the unchanged elements that refer to a deleted one.
    pub fn commit_warnings(&self, options: &WriteOptions) -> Result<Vec<Finding>, Error> {
        let commit = self.as_commit()?;
        Ok(warnings_for_rows(
            commit.model(),
            commit.rows.clone(),
            commit.deleted_ids.clone(),
            options,
        ))
    }
}

fn warnings_for_rows(
    model: &Model,
    rows: Vec<RowId>,
    deleted_ids: Vec<String>,
    options: &WriteOptions,
) -> Vec<Finding> {
    let options = WriteOptions::new(Format::Commit).properties(options.properties);
    let context = model.context();
    let selection = Selection::new(
        context,
        rows,
        deleted_ids,
        &options,
        json::write_compact_element,
    );
    commit_warnings::find(context, &selection)
}
