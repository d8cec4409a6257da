//! Collects the text inputs of a load. Nothing is parsed here, since a name may lead into any later input.

use crate::semantics::{Context, inference};
use crate::store::builder::BuildOptions;
use crate::store::{Dataset, Intake};
use crate::{Error, ErrorKind};

/// Offsets into the texts of one load have 32 bits.
const MAX_BYTES: usize = 1 << 31;

/// One whole input.
pub(super) struct Text {
    pub name: Option<String>,
    pub bytes: Vec<u8>,
}

/// The text inputs of one load so far.
#[derive(Default)]
pub(crate) struct TextInputs {
    texts: Vec<Text>,
    total_bytes: usize,
}

/// The reader for one input.
#[derive(Default)]
pub(crate) struct TextDecoder {
    bytes: Vec<u8>,
}

impl TextDecoder {
    /// Takes all of `bytes`. See `FormatReader::parse`.
    pub fn parse(
        &mut self,
        intake: &Intake,
        inputs: &mut TextInputs,
        name: Option<&str>,
        bytes: &[u8],
        is_last: bool,
    ) -> Result<usize, Error> {
        let length = self.bytes.len() + bytes.len();
        if length > intake.options.limits.element_bytes || inputs.total_bytes + length > MAX_BYTES {
            let message = "this text is larger than the limit `max-element-bytes`, or all texts are over 2 GiB";
            return Err(Error::new(ErrorKind::Limit, message));
        }
        self.bytes.try_reserve(bytes.len())?;
        self.bytes.extend_from_slice(bytes);
        if is_last {
            inputs.total_bytes += length;
            inputs.texts.push(Text {
                name: name.map(Into::into),
                bytes: std::mem::take(&mut self.bytes),
            });
        }
        Ok(bytes.len())
    }
}

impl TextInputs {
    /// The names of the files that had the texts so far. That of an archive's entry begins with the archive's.
    #[cfg(feature = "fs")]
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let names = self.texts.iter().filter_map(|text| text.name.as_deref());
        names.flat_map(|name| [name, name.split("!/").next().unwrap_or(name)])
    }

    pub fn len(&self) -> usize {
        self.texts.len()
    }

    pub fn is_empty(&self) -> bool {
        self.texts.is_empty()
    }

    /// Adds the elements of all texts to the dataset of `context`, into which their names may also lead.
    pub fn finish(&mut self, context: Context, options: BuildOptions) -> Result<Dataset, Error> {
        if !inference::is_available() {
            let message = "reading text needs the outline of the standard library";
            return Err(Error::new(ErrorKind::NotAModel, message));
        }
        super::reader::read(std::mem::take(self).texts, context, options)
    }
}
