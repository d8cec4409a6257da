//! Questions about a whole model.
//!
//! Invariant: no edit changes an index or gives one out again, so an index leads to its own element or to none.

use sysmlio::{Diff, Element, Finding, JsonText, Matching, Table, WriteOptions};
use wasm_bindgen::prelude::*;

use crate::{Failure, encode, parse_class, with_library};

#[wasm_bindgen]
pub struct Model(pub(crate) sysmlio::Model);

pub fn indexes<'m>(elements: impl IntoIterator<Item = Element<'m>>) -> Vec<u32> {
    elements
        .into_iter()
        .map(|element| element.index() as u32)
        .collect()
}

fn findings_json(findings: &[Finding]) -> String {
    JsonText::array(findings.iter().map(JsonText::from)).into()
}

#[wasm_bindgen]
impl Model {
    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn implied(&self) -> bool {
        self.0.implied()
    }

    pub fn has(&self, index: usize) -> bool {
        self.0.at(index).is_some()
    }

    pub fn get(&self, id: &str) -> Option<usize> {
        self.0.get(id).map(Element::index)
    }

    pub fn all(&self, class_name: &str) -> Result<Vec<u32>, Failure> {
        Ok(indexes(self.0.instances(parse_class(class_name)?)))
    }

    /// Pairs of a metaclass's name and the number of its elements.
    pub fn counts(&self) -> String {
        let counts = self.0.counts();
        let pairs = counts
            .iter()
            .map(|&(name, count)| encode::pair(name, count.into()));
        JsonText::array(pairs).into()
    }

    pub fn unresolved(&self) -> String {
        JsonText::array(self.0.unresolved().iter().map(|&id| id.into())).into()
    }

    pub fn warnings(&self) -> String {
        findings_json(&self.0.warnings())
    }

    pub fn records(&self) -> String {
        JsonText::array(self.0.records().iter().map(JsonText::from)).into()
    }

    pub fn projects(&self) -> String {
        JsonText::array(self.0.projects().iter().map(JsonText::from)).into()
    }

    pub fn check(&self) -> String {
        self.0.check().to_json()
    }

    pub fn roots(&self) -> Vec<u32> {
        indexes(self.0.roots())
    }

    pub fn outline(&self) -> Vec<u32> {
        indexes(self.0.outline())
    }

    pub fn find(&self, qualified_name: &str) -> Option<usize> {
        self.0.find(qualified_name).map(Element::index)
    }

    pub fn lookup(&self, id_or_name: &str) -> Result<usize, Failure> {
        Ok(self.0.lookup(id_or_name)?.index())
    }

    pub fn search(&self, text: &str) -> Vec<u32> {
        indexes(self.0.search(text))
    }

    /// An array of arrays. The first holds the names of the columns, and each further one is a row.
    pub fn table(
        &self,
        class_name: &str,
        columns: Vec<String>,
        start: usize,
        count: usize,
    ) -> Result<String, Failure> {
        let columns: Vec<_> = columns.iter().map(String::as_str).collect();
        let table = Table::new(&self.0, parse_class(class_name)?, &columns)?;
        let heading = JsonText::array(table.columns().map(JsonText::from));
        let rows = table.rows().skip(start).take(count);
        let rows = rows.map(|row| JsonText::array(row.map(encode::value)));
        Ok(JsonText::array([heading].into_iter().chain(rows)).into())
    }

    #[wasm_bindgen(js_name = objectBatch)]
    pub fn object_batch(&self, start: usize, count: usize, with_derived: bool) -> Vec<u8> {
        self.0
            .object_batch(start..start.saturating_add(count), with_derived)
    }

    pub fn diff(&self, newer: &Self, matching: &str, as_text: bool) -> Result<String, Failure> {
        let diff = Diff::new(&self.0, &newer.0, matching.parse()?);
        Ok(if as_text {
            with_library::diff_text(&diff)
        } else {
            diff.to_json()
        })
    }

    /// The JSON of the commit that turns this model into `newer`.
    pub fn commit(&self, newer: &Self, matching: &str) -> Result<Vec<u8>, Failure> {
        let diff = Diff::new(&self.0, &newer.0, matching.parse()?);
        let mut commit = Vec::new();
        diff.write_commit(&mut commit, &WriteOptions::default())?;
        Ok(commit)
    }

    pub fn losses(&self, format: &str) -> Result<String, Failure> {
        let losses = self.0.losses(&WriteOptions::new(format.parse()?))?;
        Ok(findings_json(&losses))
    }

    /// What a server may refuse in the commit of this whole model.
    #[wasm_bindgen(js_name = commitWarnings)]
    pub fn commit_warnings(&self, properties: &str) -> Result<String, Failure> {
        let options = WriteOptions::default().properties(properties.parse()?);
        Ok(findings_json(&self.0.commit_warnings(&options)))
    }

    /// What a server may refuse in the commit that turns this model into `newer`.
    #[wasm_bindgen(js_name = diffCommitWarnings)]
    pub fn diff_commit_warnings(&self, newer: &Self) -> Result<String, Failure> {
        let diff = Diff::new(&self.0, &newer.0, Matching::Id);
        Ok(findings_json(
            &diff.commit_warnings(&WriteOptions::default())?,
        ))
    }
}
