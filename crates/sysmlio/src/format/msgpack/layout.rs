//! Layouts: which keys an element had, in which order, and where its row holds the value of each.
//!
//! A row has a position for every stored property, sorted by name, whatever keys the element had.
//! The layout undoes that:
//!
//! ```text
//! element  {"@type": "PartUsage", "@id": "7c9b…", "isEnd": true, "declaredName": null}
//! row      [7c9b…, [], nil, nil, …, true, …]
//! layout   [the section of PartUsage, {"isEnd": same key, "declaredName": constant null}]
//! ```
//!
//! Invariant: applying a layout gives a row another shape, and neither adds nor moves a word.

use super::section_classes;
use super::wire::{self, Cursor, Token, invalid};
use crate::Property;
use crate::base::{Map, Stop};
use crate::store::{Code, Field, Intake, Key, Row, ShapeId, Store, TypeTag};

/// Where the value under one key of a layout comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Source {
    /// The row's value under this key.
    SameKey,
    /// The row's value under another name of the property.
    Alias(Key),
    /// The row's real under this key, which the element had as an integer.
    RealAsInteger,
    Constant(Code),
}

/// The sources that are written as a number, by that number. An alias is written as its name.
const NUMBERED_SOURCES: [Source; 7] = [
    Source::SameKey,
    Source::RealAsInteger,
    Source::Constant(Code::Null),
    Source::Constant(Code::EmptyList),
    Source::Constant(Code::NilLink),
    Source::Constant(Code::NilList),
    Source::Constant(Code::False),
];

impl Source {
    fn write(self, out: &mut Vec<u8>, store: &Store) {
        if let Self::Alias(row_key) = self {
            wire::write_text(out, store.shapes.name(row_key));
            return;
        }
        let number = NUMBERED_SOURCES.iter().position(|&source| source == self);
        debug_assert!(number.is_some());
        if let Some(number) = number {
            // An integer this small is its own marker.
            out.push(number as u8);
        }
    }

    fn from_token(token: Token) -> Option<Self> {
        match token {
            Token::Integer(number) => NUMBERED_SOURCES.get(usize::try_from(number).ok()?).copied(),
            Token::Text(name) => Some(Self::Alias(Property::from_name(name)?.into())),
            _ => None,
        }
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Layout {
    /// The section that holds the rows. The one after the last is the appendix of elements.
    pub section: usize,
    pub entries: Vec<(Key, Source)>,
}

impl Layout {
    pub fn write(&self, out: &mut Vec<u8>, store: &Store) {
        debug_assert!(self.section <= section_classes().len());
        wire::write_array(out, 2);
        wire::write_integer(out, self.section as i64);
        wire::write_map(out, self.entries.len());
        for &(key, source) in &self.entries {
            wire::write_text(out, store.shapes.name(key));
            source.write(out, store);
        }
    }

    pub fn read(cursor: &mut Cursor, store: &mut Store) -> Result<Self, Stop> {
        cursor.pair("a layout")?;
        let section = cursor.expect("the number of a section", |token| match token {
            Token::Integer(number) => usize::try_from(number)
                .ok()
                .filter(|&section| section <= section_classes().len()),
            _ => None,
        })?;
        let mut entries = Vec::new();
        for _ in 0..cursor.map("the keys of a layout")? {
            let key = store.shapes.key(cursor.text("a key")?)?;
            let source = cursor.expect("the source of a value", Source::from_token)?;
            entries.push((key, source));
        }
        Ok(Self { section, entries })
    }
}

/// What one layout does to the rows of one shape.
#[derive(Clone, Copy)]
struct Reshaping {
    layout_number: usize,
    /// The shape that they get.
    shape: ShapeId,
    /// The field whose real becomes an integer. No metaclass has more than one real.
    real_to_convert: Option<Field>,
}

/// The layouts of one input, which give rows back the shapes that they were written from.
#[derive(Default)]
pub(super) struct LayoutTable {
    layouts: Vec<Layout>,
    /// For each shape of a row, the reshaping that was used last. Most meet only one layout.
    latest_by_shape: Vec<Option<Reshaping>>,
    /// By the shape of the row and the number of the layout.
    reshapings: Map<(ShapeId, usize), Reshaping>,
}

impl LayoutTable {
    pub fn push(&mut self, layout: Layout) {
        self.layouts.push(layout);
    }

    #[inline(always)]
    pub fn get(&self, layout_number: usize) -> Option<&Layout> {
        self.layouts.get(layout_number)
    }

    /// Returns `row` with the keys of this layout, which must exist.
    #[inline]
    pub fn apply(
        &mut self,
        intake: &mut Intake,
        row: Row,
        layout_number: usize,
    ) -> Result<Row, Stop> {
        debug_assert!(layout_number < self.layouts.len());
        let reshaping = match self.latest_by_shape.get(row.shape.index()) {
            Some(&Some(latest)) if latest.layout_number == layout_number => latest,
            _ => self.find_reshaping(intake, row, layout_number)?,
        };
        if let Some(field) = reshaping.real_to_convert {
            intake.dataset.store.real_to_integer(row, field);
        }
        Ok(Row {
            shape: reshaping.shape,
            ..row
        })
    }

    /// Looks a reshaping up or makes it, and remembers it if other rows may have this shape too.
    fn find_reshaping(
        &mut self,
        intake: &mut Intake,
        row: Row,
        layout_number: usize,
    ) -> Result<Reshaping, Stop> {
        let reshaping = match self.reshapings.get(&(row.shape, layout_number)) {
            Some(&known) => known,
            None => self
                .make_reshaping(intake, row, layout_number)
                .ok_or_else(|| invalid(0, "a layout does not match its row"))?,
        };
        if intake.dataset.store.shapes.is_shared(row.shape) {
            self.reshapings
                .insert((row.shape, layout_number), reshaping);
            let length = self.latest_by_shape.len().max(row.shape.index() + 1);
            self.latest_by_shape.resize(length, None);
            self.latest_by_shape[row.shape.index()] = Some(reshaping);
        }
        Ok(reshaping)
    }

    /// Returns `None` if the layout repeats a key, or asks for a value that the row does not have.
    fn make_reshaping(
        &self,
        intake: &mut Intake,
        row: Row,
        layout_number: usize,
    ) -> Option<Reshaping> {
        let store = &intake.dataset.store;
        let tag = store.shapes.get(row.shape).tag;
        let entries = &self.layouts[layout_number].entries;
        let skips_derived = intake.options.skip_derived;
        let mut row_fields = store.shapes.fields(row.shape).to_vec();
        Field::sort_by_key_number(&mut row_fields);
        let row_field = |key: Key| {
            let found = row_fields.binary_search_by_key(&key.index(), |field| field.key().index());
            Some(row_fields[found.ok()?])
        };
        // A writer leaves only known properties out of a row. Without this bound, one long layout
        // could make each of many short rows take a lot of memory.
        if entries.len() > row_fields.len() + Property::ALL.len() && !skips_derived {
            return None;
        }

        let mut real_to_convert = None;
        intake.draft.begin(store);
        for &(key, source) in entries {
            let field = match source {
                Source::Constant(code) => Field::constant(key, code),
                Source::SameKey if skips_derived && row_field(key).is_none() => continue,
                Source::SameKey => row_field(key)?,
                Source::RealAsInteger => {
                    let real = row_field(key)?;
                    if real.code() != Code::Real || real_to_convert.is_some() {
                        return None;
                    }
                    real_to_convert = Some(real);
                    Field::new(key, Code::Integer, real.word())
                }
                Source::Alias(row_key) => alias_field(tag, key, row_field(row_key)?)?,
            };
            intake.draft.put(field);
        }
        if !intake.draft.repeated.is_empty() {
            return None;
        }
        Some(Reshaping {
            layout_number,
            shape: intake.finish_draft(tag, row.id).ok()?.shape,
            real_to_convert,
        })
    }
}

/// A field that has the value of `original` under `key`. Only references and strings can be shared.
fn alias_field(tag: TypeTag, key: Key, original: Field) -> Option<Field> {
    let is_many = tag.declaration(key)?.is_many();
    match original.code() {
        // A list of one reference has the same word as the reference alone.
        Code::Link if is_many => Some(Field::new(key, Code::Links, original.word())),
        Code::Link | Code::Links | Code::Text => Some(original.renamed(key)),
        _ => None,
    }
}
