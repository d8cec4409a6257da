//! Reads one row, and finds its shape.
//!
//! Making a shape costs far more than reading a row, so it is looked for in two caches first. A row
//! without extras whose [`Signature`] is a recent one needs only one comparison. Any other is
//! looked up in [`RowShapes`], by its signature and the fields of its extras.
//!
//! Invariant: both caches hold shapes of the present store. The fields of the extras come after
//! those of the positions, and so replace any that have the same key.

use std::hash::BuildHasher;

use uuid::Uuid;

use super::map_reader::{MapReader, OpenRow};
use super::position_reader::{PositionReader, Signature};
use super::wire::{Cursor, Parsed, invalid};
use super::{NIL_UUID, value_reader};
use crate::base::simd::{Baseline, Kernel, rarely};
use crate::base::{Map, Stop};
use crate::store::{Field, Form, Gap, Intake, Link, Origin, Row, ShapeId, TypeTag};
use crate::{Class, FindingKind};

/// How many entries [`RowShapes`] may have.
const MAX_CACHED_SHAPES: usize = 8192;
/// A row with more extra values than this is too rare to be worth caching.
const MAX_CACHED_EXTRAS: usize = 255;
/// The size of [`RowReader::recent_shapes`].
const RECENT_BUCKETS: usize = 128;
const _: () = assert!(RECENT_BUCKETS.is_power_of_two());

/// A shape, with everything about a row that leads to it.
struct CachedShape {
    class: Class,
    tag: TypeTag,
    signature: Signature,
    extras: Box<[Field]>,
    shape: ShapeId,
}

/// The shapes of the rows seen so far, in any input of one dataset.
#[derive(Default)]
pub(crate) struct RowShapes {
    by_hash: Map<u64, CachedShape>,
}

/// Reads the rows of one metaclass.
pub(super) struct RowReader {
    class: Class,
    positions: PositionReader,
    extras: MapReader,
    /// The shapes of some rows without extras, by [`recent_bucket`]. It is empty until the first.
    recent_shapes: Vec<Option<(Signature, ShapeId)>>,
}

impl RowReader {
    pub fn new(class: Class) -> Self {
        debug_assert!(!class.is_abstract());
        Self {
            class,
            positions: PositionReader::new(class),
            extras: MapReader::default(),
            recent_shapes: Vec::new(),
        }
    }

    /// Forgets everything that refers to the store, which a stream may have replaced.
    pub fn forget_store(&mut self) {
        self.recent_shapes.clear();
        self.extras = MapReader::default();
    }

    /// Reads a row, counts it, and adds it to the deferred ones.
    #[inline(always)]
    pub fn read<K: Kernel>(
        &mut self,
        kernel: K,
        cursor: &mut Cursor,
        intake: &mut Intake,
        row_shapes: &mut RowShapes,
    ) -> Result<(), Stop> {
        let store = &mut intake.dataset.store;
        let deferred = &mut intake.deferred;
        let row_offset = cursor.offset;
        let start = store.next_word();
        let length = cursor.array("a row")? as usize;
        // The id comes first, then the positions, and then the extras or another writer's items.
        let Some(trailing_items) = length.checked_sub(1 + self.positions.count()) else {
            let reason = format!("a row of {} has too few values", self.class);
            return Err(invalid(row_offset, &reason));
        };
        let Some(Parsed { value: uuid, rest }) = value_reader::read_uuid(kernel, cursor.rest())
        else {
            // Reading the token tells whether it is cut off or of the wrong kind.
            cursor.with_copy(|cursor| cursor.expect("an id of 16 bytes", |_| None::<()>))?;
            return Err(Stop::Incomplete);
        };
        cursor.advance_to(rest);
        let value_reader = &mut self.extras.value_reader;
        self.positions
            .read(kernel, cursor, store, deferred, value_reader, &uuid)?;

        let signature = self.positions.signature();
        let row = match self.recent_shapes.get(recent_bucket(signature)) {
            Some(&Some((ref recent, shape)))
                if kernel.equal(recent, signature) && trailing_items == 0 && uuid != NIL_UUID =>
            {
                let id = deferred.mention_uuid(uuid, Form::Plain, Gap::next_row_id(deferred));
                Row { id, shape, start }
            }
            _ => {
                rarely();
                let id = (uuid != NIL_UUID).then(|| Uuid::from_bytes(uuid).into());
                let open_row = OpenRow {
                    tag: self.class.into(),
                    id,
                    start,
                };
                // The call gets a copy, so that `cursor` can stay in registers.
                let mut cursor_copy = *cursor;
                let row = kernel.out_of_line(
                    #[inline(always)]
                    || {
                        self.finish_row(
                            kernel,
                            &mut cursor_copy,
                            intake,
                            row_shapes,
                            open_row,
                            trailing_items,
                        )
                    },
                )?;
                cursor.offset = cursor_copy.offset;
                row
            }
        };
        intake.count_one()?;
        intake.deferred.end_row(row, Origin::Plain);
        Ok(())
    }

    /// Completes a row whose signature is not a recent one, that has no id, or that has items after
    /// its positions.
    #[inline(always)]
    fn finish_row<'b, K: Kernel>(
        &mut self,
        kernel: K,
        cursor: &mut Cursor<'b>,
        intake: &mut Intake,
        row_shapes: &mut RowShapes,
        mut open_row: OpenRow<'b>,
        trailing_items: usize,
    ) -> Result<Row, Stop> {
        let signature = *self.positions.signature();
        let mut has_foreign_item = false;
        self.extras.fields.clear();
        for _ in 0..trailing_items {
            match cursor.extension_item()? {
                Some(1) => {
                    let store = &mut intake.dataset.store;
                    self.extras
                        .read(kernel, cursor, store, &mut intake.deferred, &mut open_row)?;
                }
                Some(_) => return Err(invalid(cursor.offset, "expected one map of extra values")),
                None => {
                    cursor.skip_value()?;
                    has_foreign_item = true;
                }
            }
        }
        let shape = self.find_shape(intake, row_shapes, &open_row, signature)?;
        if trailing_items == 0 {
            self.recent_shapes.resize(RECENT_BUCKETS, None);
            self.recent_shapes[recent_bucket(&signature)] = Some((signature, shape));
        }
        let store = &mut intake.dataset.store;
        let id = match open_row.id {
            // The warning names the element, so its id cannot be deferred.
            Some(id) if has_foreign_item => store.ids.intern_element_id(id),
            _ => open_row.mention_id(store, &mut intake.deferred),
        };
        let row = Row {
            id,
            shape,
            start: open_row.start,
        };
        if has_foreign_item {
            intake.dataset.note(FindingKind::ForeignItem, row, None);
        }
        Ok(row)
    }

    /// Looks the shape of the row that was just read up in `row_shapes`, or makes it.
    fn find_shape(
        &self,
        intake: &mut Intake,
        row_shapes: &mut RowShapes,
        open_row: &OpenRow,
        signature: Signature,
    ) -> Result<ShapeId, Stop> {
        let class = self.class;
        let tag = open_row.tag;
        let extras = &self.extras.fields[..];
        let hasher = intake.dataset.store.hasher();
        let hash = hasher.hash_one((class, tag, signature, extras));
        if let Some(cached) = row_shapes.by_hash.get(&hash)
            && cached.class == class
            && cached.tag == tag
            && cached.signature == signature
            && *cached.extras == *extras
        {
            return Ok(cached.shape);
        }

        intake.draft.begin_at(open_row.start);
        for field in self.positions.fields(&signature) {
            intake.draft.put(field);
        }
        for &field in extras {
            intake.draft.put(field);
        }
        let shape = intake.finish_draft(tag, Link::NIL)?.shape;
        if row_shapes.by_hash.len() < MAX_CACHED_SHAPES && extras.len() <= MAX_CACHED_EXTRAS {
            let cached = CachedShape {
                class,
                tag,
                signature,
                extras: extras.into(),
                shape,
            };
            row_shapes.by_hash.insert(hash, cached);
        }
        Ok(shape)
    }
}

/// Reads an element that has no section, and so is one map. The row's id may be pending.
pub(super) fn read_element_map(
    map_reader: &mut MapReader,
    cursor: &mut Cursor,
    intake: &mut Intake,
) -> Result<Row, Stop> {
    let store = &mut intake.dataset.store;
    let deferred = &mut intake.deferred;
    let mut open_row = OpenRow {
        tag: TypeTag::MISSING,
        id: None,
        start: store.next_word(),
    };
    map_reader.fields.clear();
    map_reader.read(Baseline, cursor, store, deferred, &mut open_row)?;
    let id = open_row.mention_id(store, deferred);
    intake.draft.begin_at(open_row.start);
    for &field in &map_reader.fields {
        intake.draft.put(field);
    }
    Ok(intake.finish_draft(open_row.tag, id)?)
}

/// The index of a signature among the recent shapes. This hash is quicker and weaker than that of
/// [`RowShapes`], and a collision costs only a lookup there.
#[inline(always)]
fn recent_bucket(signature: &Signature) -> usize {
    /// 2^64 divided by the golden ratio. Multiplying by it mixes every bit into the top ones.
    const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

    let mut folded: u64 = 0;
    for &eight_symbols in signature.as_chunks().0 {
        folded = folded.rotate_left(5) ^ u64::from_le_bytes(eight_symbols);
    }
    (folded.wrapping_mul(MULTIPLIER) >> (u64::BITS - RECENT_BUCKETS.ilog2())) as usize
}
