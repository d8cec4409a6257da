//! Where every format's decoder delivers its rows.

use crate::json::Templates;
use crate::model::anchors;
use crate::msgpack::RowShapes;
use crate::simd::Kernel;
use crate::store::{Deferred, Draft, Key, Link, Locality, Row, ShapeId, TypeTag};
use crate::{Element, Error, ErrorKind, FindingKind, Id, Model, ReadOptions, Record};

pub(crate) struct Intake {
    pub model: Model,
    pub options: ReadOptions,
    pub draft: Draft,
    pub deferred: Deferred,
    /// They name shapes of this model, and serve all of its inputs. The matcher takes them while it runs.
    pub templates: Option<Box<Templates>>,
    /// The same for MessagePack.
    pub row_shapes: RowShapes,
    /// Rows from here on belong to the present change set, so replacing one is no update.
    first_row: usize,
    count: u64,
    /// The most that was parsed at once, which the store always needs room for.
    pub longest_piece: usize,
    #[cfg(feature = "test-hooks")]
    pub items_on_general_path: u64,
}

impl Intake {
    pub fn new(model: Model, options: ReadOptions) -> Self {
        Self {
            first_row: model.store.rows.len(),
            model,
            options,
            draft: Draft::default(),
            deferred: Deferred::default(),
            templates: None,
            row_shapes: RowShapes::default(),
            count: 0,
            longest_piece: super::carry::PIECE,
            #[cfg(feature = "test-hooks")]
            items_on_general_path: 0,
        }
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn is_stream(&self) -> bool {
        self.model.is_batch
    }

    pub fn begin_change_set(&mut self) {
        self.first_row = self.model.store.rows.len();
    }

    #[inline(always)]
    pub fn is_at_limit(&self) -> bool {
        self.count >= self.options.limits.elements
    }

    /// Counts an element, deletion or record against the limit.
    #[inline(always)]
    pub fn count_one(&mut self) -> Result<(), Error> {
        if self.is_at_limit() {
            return Err(self.too_many());
        }
        self.count += 1;
        Ok(())
    }

    /// Like [`Intake::count_one`], for a caller that has looked at the limit already.
    #[inline(always)]
    pub fn count_below_limit(&mut self) {
        self.count += 1;
    }

    /// Refuses at once an input that announces too many elements.
    pub fn check_claim(&self, elements: u64) -> Result<(), Error> {
        if elements > self.options.limits.elements - self.count {
            Err(self.too_many())
        } else {
            Ok(())
        }
    }

    #[cold]
    fn too_many(&self) -> Error {
        let limit = self.options.limits.elements;
        Error::new(
            ErrorKind::Limit,
            format!("there are more elements than the limit `max-elements` of {limit}"),
        )
    }

    #[cold]
    pub fn too_large(&self) -> Error {
        let limit = self.options.limits.element_bytes;
        Error::new(
            ErrorKind::Limit,
            format!("an element is larger than the limit `max-element-bytes` of {limit}"),
        )
    }

    /// Whether the value under `key` is dropped whatever else the element holds.
    #[inline]
    pub fn skips(&self, tag: TypeTag, key: Key) -> bool {
        self.options.skip_derived
            && key
                .property()
                .and_then(|own| tag.reading().effective(own))
                .is_some_and(anchors::is_never_essential)
    }

    pub fn finish_draft(&mut self, tag: TypeTag, id: Link) -> Result<Row, Error> {
        if self.options.skip_derived {
            anchors::drop_derived(tag, &mut self.draft.fields);
        }
        self.draft.finish(&mut self.model.store, tag, id)
    }

    pub fn add(&mut self, row: Row, is_change: bool) -> Result<(), Error> {
        self.count_one()?;
        self.place(row, is_change);
        Ok(())
    }

    /// Adds the deferred rows, which were counted already.
    #[inline(always)]
    pub fn place_deferred<K: Kernel>(&mut self, kernel: K) {
        kernel.out_of_line(
            #[inline(always)]
            || {
                let mut deferred = std::mem::take(&mut self.deferred);
                for (row, is_change) in
                    deferred.resolve(kernel, &mut self.model.store, Locality::Clustered)
                {
                    self.place(row, is_change);
                }
                self.deferred = deferred;
            },
        );
    }

    /// Adds a row that was counted already.
    #[inline(always)]
    pub fn place(&mut self, row: Row, is_change: bool) {
        let store = &mut self.model.store;
        // A batch links nothing, so that what a stream shows does not depend on its chunks.
        let earlier = if self.model.is_batch {
            None
        } else {
            store.ids.claim_row(row.id, store.rows.len() as u32)
        };
        match earlier {
            // In parts, since a row that is handed over whole would be copied through memory on both branches.
            Some(index) => self.replace(index as usize, row.id, row.shape, row.start, is_change),
            None => store.rows.push(row),
        }
    }

    #[cold]
    fn replace(&mut self, index: usize, id: Link, shape: ShapeId, start: u32, is_change: bool) {
        let row = Row { id, shape, start };
        self.model.superseded += 1;
        if !is_change || index >= self.first_row {
            self.model.store.rows.push(row);
            let [old, new] = [index, self.model.store.rows.len() - 1]
                .map(|own| Element::new(&self.model, own as u32));
            let (is_repeat, is_fuller) = (old.covers(new), new.covers(old));
            self.model.store.rows.pop();
            match (is_repeat, is_fuller) {
                (true, _) => return,
                (false, true) => {}
                (false, false) => _ = self.model.note(FindingKind::DuplicateId, row, None),
            }
        }
        self.model.store.rows[index] = row;
    }

    pub fn delete(&mut self, id: Option<Id<'_>>) -> Result<(), Error> {
        self.count_one()?;
        match id
            .and_then(|id| self.model.get(id))
            .map(|element| element.index())
        {
            Some(index) => self.model.remove_row(index),
            None => self
                .model
                .log
                .note(FindingKind::NothingToDelete, None, None, id),
        }
        Ok(())
    }

    pub fn add_record(&mut self, record: Record) -> Result<(), Error> {
        self.count_one()?;
        self.model.add_record(record);
        Ok(())
    }
}
