//! Questions about a whole model.

use sysmlio::{Diff, Element, Finding, Table, WriteOptions};
use wasm_bindgen::prelude::*;

use crate::{Failure, class, json};

#[wasm_bindgen]
pub struct Model(pub(crate) sysmlio::Model);

pub fn indexes<'m>(elements: impl IntoIterator<Item = Element<'m>>) -> Vec<u32> {
    elements
        .into_iter()
        .map(|element| element.index() as u32)
        .collect()
}

#[wasm_bindgen]
impl Model {
    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn has(&self, index: usize) -> bool {
        self.0.at(index).is_some()
    }

    pub fn get(&self, id: &str) -> Option<usize> {
        self.0.get(id).map(Element::index)
    }

    pub fn all(&self, class_name: &str) -> Result<Vec<u32>, Failure> {
        Ok(indexes(self.0.instances(class(class_name)?)))
    }

    pub fn counts(&self) -> String {
        json::array(
            self.0
                .counts()
                .iter()
                .map(|(name, count)| json::pair(name, count.to_string())),
        )
    }

    pub fn unresolved(&self) -> String {
        json::array(
            self.0
                .unresolved()
                .iter()
                .map(|id| json::text(&id.to_string())),
        )
    }

    pub fn warnings(&self) -> String {
        json::array(self.0.warnings().iter().map(Finding::to_json))
    }

    pub fn records(&self) -> String {
        json::array(
            self.0
                .records()
                .iter()
                .map(|record| record.json().to_owned()),
        )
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

    /// The names of the columns, and then each row.
    pub fn table(&self, class_name: &str, columns: Vec<String>) -> Result<String, Failure> {
        let columns: Vec<_> = columns.iter().map(String::as_str).collect();
        let table = Table::new(&self.0, class(class_name)?, &columns)?;
        let heading = json::array(table.columns().map(json::text));
        Ok(json::array([heading].into_iter().chain(
            table.rows().map(|row| json::array(row.map(json::value))),
        )))
    }

    pub fn diff(&self, new: &Self, matching: &str) -> Result<String, Failure> {
        Ok(Diff::new(&self.0, &new.0, matching.parse()?).to_json())
    }

    pub fn commit(&self, new: &Self, matching: &str) -> Result<Vec<u8>, Failure> {
        let mut commit = Vec::new();
        Diff::new(&self.0, &new.0, matching.parse()?)
            .write_commit(&mut commit, &WriteOptions::default())?;
        Ok(commit)
    }
}
