//! Where the inputs of one load go: the state that outlives each of them.

use super::carry::{LONGEST_PIECE, PIECE};
use crate::io::formats::{FormatMemory, FormatReader, lacks_outline};
use crate::store::{Dataset, Intake};
use crate::{Error, ReadOptions};

pub(super) struct Destination {
    pub intake: Intake,
    pub memory: FormatMemory,
    /// The most bytes that were parsed at once. The store always needs room for that much more.
    pub longest_piece: usize,
    /// How many projects the dataset had before this load.
    #[cfg(feature = "archive")]
    earlier_projects: usize,
    /// The [`Destination::content_count`] when the present input began.
    earlier_content: u64,
}

impl Destination {
    pub fn new(mut dataset: Dataset, options: &ReadOptions) -> Self {
        dataset.log.lists_all |= options.lists_all_repairs;
        Self {
            earlier_content: 0u64.wrapping_sub(dataset.records().len() as u64),
            #[cfg(feature = "archive")]
            earlier_projects: dataset.projects.len(),
            intake: Intake::new(dataset, options.build),
            memory: FormatMemory::new(options.learning),
            longest_piece: PIECE,
        }
    }

    /// A number that grows with each element, change or text that is read, but not with an API record.
    fn content_count(&self) -> u64 {
        let records = self.intake.dataset.records().len() as u64;
        let count = self.intake.count().wrapping_sub(records);
        #[cfg(feature = "text")]
        let count = count.wrapping_add(self.memory.text.len() as u64);
        #[cfg(feature = "syson")]
        let count = count.wrapping_add(self.memory.syson.len() as u64);
        count
    }

    /// Keeps the name of the input that has ended, for a check to mention.
    pub fn end_input(&mut self) {
        let content = self.content_count();
        let is_empty = content == self.earlier_content && !self.memory.is_waiting();
        self.earlier_content = content;
        if let Some(name) = self.memory.input_name.take() {
            let dataset = &mut self.intake.dataset;
            if is_empty {
                dataset.empty_inputs.push(name.clone());
            }
            dataset.input_names.push(name);
        }
    }

    /// Does what had to wait for the last input. Only text waits longer, for the change sets.
    pub fn end_inputs(&mut self) -> Result<(), Error> {
        if self.memory.is_waiting() {
            return Err(lacks_outline());
        }
        #[cfg(feature = "syson")]
        if !self.memory.syson.is_empty() {
            crate::format::syson::read(&mut self.memory.syson, &mut self.intake)?;
        }
        #[cfg(feature = "archive")]
        if self.intake.dataset.projects.len() > self.earlier_projects {
            let dataset = &mut self.intake.dataset;
            crate::format::manifest::warn_of_missing_projects(dataset, self.earlier_projects);
        }
        Ok(())
    }

    /// Makes room in the store, and then lets `reader` parse as [`FormatReader::parse`] says.
    pub fn parse(
        &mut self,
        reader: &mut FormatReader,
        bytes: &[u8],
        is_last: bool,
    ) -> Result<usize, Error> {
        self.longest_piece = self.longest_piece.max(bytes.len().min(LONGEST_PIECE));
        self.intake.dataset.store.make_room(bytes.len())?;
        let consumed = reader.parse(&mut self.intake, &mut self.memory, bytes, is_last)?;
        debug_assert!(consumed <= bytes.len());
        debug_assert!(
            !is_last || consumed == bytes.len(),
            "the end of an input was dropped"
        );
        Ok(consumed)
    }
}
