//! Reading one row, and finding its shape.

use std::hash::BuildHasher;

use super::map_reader::{Heading, MapReader};
use super::position_reader::{Positions, Signature};
use super::value_reader::{self, NIL_UUID};
use super::wire::{Cursor, invalid};
use crate::base::Map;
use crate::base::Stop;
use crate::base::simd::{Kernel, Scalar, rarely};
use crate::store::Intake;
use crate::store::{Field, Form, Gap, Link, Row, ShapeId, TypeTag};
use crate::{Class, FindingKind};

const MAX_ROW_SHAPES: usize = 8192;
/// A row with more extras than this is too rare to remember.
const MAX_EXTRAS: usize = 255;
const RECENT: usize = 128;

/// All that the shape of a row depends on.
struct RowForm {
    class: Class,
    tag: TypeTag,
    signature: Signature,
    extras: Box<[Field]>,
}

/// The shapes of the rows seen so far, by the hash of their form.
#[derive(Default)]
pub(crate) struct RowShapes(Map<u64, (RowForm, ShapeId)>);

/// Reads the rows of one metaclass.
pub(super) struct RowReader {
    class: Class,
    positions: Positions,
    maps: MapReader,
    /// The shapes of some rows without extras, by a hash that is quicker and weaker than that of [`RowShapes`].
    recent: Vec<Option<(Signature, ShapeId)>>,
}

impl RowReader {
    pub fn new(class: Class) -> Self {
        Self {
            class,
            positions: Positions::new(class),
            maps: MapReader::default(),
            recent: Vec::new(),
        }
    }

    /// Forgets all that names something in the store, which a stream may have replaced.
    pub fn forget_store(&mut self) {
        self.recent.clear();
        self.maps = MapReader::default();
    }

    /// Counts a row, and adds it to the deferred ones.
    #[inline(always)]
    pub fn read<K: Kernel>(
        &mut self,
        kernel: K,
        cursor: &mut Cursor,
        intake: &mut Intake,
        row_shapes: &mut RowShapes,
    ) -> Result<(), Stop> {
        let (store, deferred) = (&mut intake.dataset.store, &mut intake.deferred);
        let (row_start, start) = (cursor.at, store.next_word());
        let Some(trailing_items) =
            (cursor.array("a row")? as usize).checked_sub(self.positions.len() + 1)
        else {
            return Err(invalid(
                row_start,
                &format!("a row of {} has too few fields", self.class),
            ));
        };
        let Some((uuid, after)) = value_reader::uuid(kernel, cursor.rest()) else {
            cursor.apart(|cursor| cursor.expect("an id of 16 bytes", |_| None::<()>))?;
            return Err(Stop::Incomplete);
        };
        cursor.at = cursor.bytes.len() - after.len();
        self.positions.read(
            kernel,
            cursor,
            store,
            deferred,
            &mut self.maps.values,
            &uuid,
        )?;

        let signature = self.positions.signature();
        let row = match self.recent.get(slot(signature)) {
            Some(&Some((ref known, shape)))
                if kernel.equal(known, signature) && trailing_items == 0 && uuid != NIL_UUID =>
            {
                let id = deferred.mention_uuid(uuid, Form::Plain, Gap::next_row_id(deferred));
                Row { id, shape, start }
            }
            _ => {
                rarely();
                let id = (uuid != NIL_UUID).then(|| uuid::Uuid::from_bytes(uuid).into());
                let (heading, mut rest) = (
                    Heading {
                        tag: self.class.into(),
                        id,
                        start,
                    },
                    *cursor,
                );
                let row = kernel.out_of_line(
                    #[inline(always)]
                    || {
                        self.finish(
                            kernel,
                            &mut rest,
                            intake,
                            row_shapes,
                            heading,
                            trailing_items,
                        )
                    },
                )?;
                cursor.at = rest.at;
                row
            }
        };
        intake.count_one()?;
        intake.deferred.end_row(row, false);
        Ok(())
    }

    /// Completes a row whose signature is not a recent one, or that has more items than positions.
    #[inline(always)]
    fn finish<'b, K: Kernel>(
        &mut self,
        kernel: K,
        cursor: &mut Cursor<'b>,
        intake: &mut Intake,
        row_shapes: &mut RowShapes,
        mut heading: Heading<'b>,
        trailing_items: usize,
    ) -> Result<Row, Stop> {
        let (signature, mut has_foreign) = (*self.positions.signature(), false);
        self.maps.fields.clear();
        for _ in 0..trailing_items {
            match cursor.extension()? {
                Some(1) => self.maps.read(
                    kernel,
                    cursor,
                    &mut intake.dataset.store,
                    &mut intake.deferred,
                    &mut heading,
                )?,
                Some(_) => return Err(invalid(cursor.at, "expected one map of extra values")),
                None => (has_foreign, ()) = (true, cursor.skip(1)?),
            }
        }
        let shape = self.shape(intake, row_shapes, &heading, signature)?;
        if trailing_items == 0 {
            self.recent.resize(RECENT, None);
            self.recent[slot(&signature)] = Some((signature, shape));
        }
        let store = &mut intake.dataset.store;
        let id = match heading.id {
            // The warning names the element, so its id cannot wait.
            Some(id) if has_foreign => store.ids.intern_element_id(id),
            _ => heading.link(store, &mut intake.deferred),
        };
        let row = Row {
            id,
            shape,
            start: heading.start,
        };
        if has_foreign {
            intake.dataset.note(FindingKind::ForeignItem, row, None);
        }
        Ok(row)
    }

    fn shape(
        &self,
        intake: &mut Intake,
        row_shapes: &mut RowShapes,
        heading: &Heading,
        signature: Signature,
    ) -> Result<ShapeId, Stop> {
        let (class, tag, extras) = (self.class, heading.tag, &self.maps.fields[..]);
        let hash = intake
            .dataset
            .store
            .hasher()
            .hash_one((class, tag, signature, extras));
        if let Some((form, shape)) = row_shapes.0.get(&hash)
            && (form.class, form.tag, form.signature, &*form.extras)
                == (class, tag, signature, extras)
        {
            return Ok(*shape);
        }
        intake.draft.begin_at(heading.start);
        self.positions
            .fields(signature)
            .chain(extras.iter().copied())
            .for_each(|field| intake.draft.put(field));
        let shape = intake.finish_draft(tag, Link::NIL)?.shape;
        if row_shapes.0.len() < MAX_ROW_SHAPES && extras.len() <= MAX_EXTRAS {
            row_shapes.0.insert(
                hash,
                (
                    RowForm {
                        class,
                        tag,
                        signature,
                        extras: extras.into(),
                    },
                    shape,
                ),
            );
        }
        Ok(shape)
    }
}

/// Reads an element that has no section, and so is one map.
pub(super) fn read_map(
    maps: &mut MapReader,
    cursor: &mut Cursor,
    intake: &mut Intake,
) -> Result<Row, Stop> {
    let (store, deferred) = (&mut intake.dataset.store, &mut intake.deferred);
    let mut heading = Heading {
        tag: TypeTag::MISSING,
        id: None,
        start: store.next_word(),
    };
    maps.fields.clear();
    maps.read(Scalar, cursor, store, deferred, &mut heading)?;
    let id = heading.link(store, deferred);
    intake.draft.begin_at(heading.start);
    maps.fields
        .iter()
        .for_each(|&field| intake.draft.put(field));
    Ok(intake.finish_draft(heading.tag, id)?)
}

/// Where a signature goes among the recent ones.
#[inline(always)]
fn slot(signature: &Signature) -> usize {
    let words = signature
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| u64::from_le_bytes(bytes));
    let mixed = words
        .fold(0, |mixed: u64, word| mixed.rotate_left(5) ^ word)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed >> (u64::BITS - RECENT.ilog2())) as usize
}
