//! The types of the python package.

use anyhow::Result;

use super::facts::Metamodel;

/// Each file's path from the repository's root, and its text.
pub fn generate(_metamodel: &Metamodel) -> Result<Vec<(&'static str, String)>> {
    Ok(Vec::new())
}
