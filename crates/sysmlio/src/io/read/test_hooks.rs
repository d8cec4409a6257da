//! What the tests and fuzz targets need to compare the paths that read JSON and XMI. None of it
//! is promised to users.

use crate::{Loader, ReadOptions};

#[doc(hidden)]
impl ReadOptions {
    /// Reads all JSON and XMI on the general path.
    pub fn without_templates(mut self) -> Self {
        self.learning.is_enabled = false;
        self
    }

    /// Learns single members from the first element on, as if the input had shown many shapes
    /// already.
    pub fn with_member_templates(mut self) -> Self {
        self.learning.many_templates = 0;
        self
    }
}

#[doc(hidden)]
impl Loader {
    /// How many items of JSON the general path has read.
    pub fn items_on_general_path(&self) -> u64 {
        self.destination.memory.json.items_on_general_path
    }
}
