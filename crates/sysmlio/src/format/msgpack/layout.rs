//! Layouts: which keys an element had, in which order, and where its row holds the value of each.

use super::wire::{self, Cursor, Token, invalid};
use crate::base::Map;
use crate::base::Stop;
use crate::store::Intake;
use crate::store::{Code, Field, Key, Row, ShapeId, Store};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Source {
    /// The row's value under this key.
    Same,
    /// The row's value under another name of the property.
    Alias(Key),
    /// The row's real, which was written as an integer.
    Whole,
    Constant(Code),
}

/// The sources that are written as a number, by that number.
const NUMBERED: [Source; 7] = [
    Source::Same,
    Source::Whole,
    Source::Constant(Code::Null),
    Source::Constant(Code::EmptyList),
    Source::Constant(Code::NilLink),
    Source::Constant(Code::NilList),
    Source::Constant(Code::False),
];

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Layout {
    pub section: usize,
    pub entries: Vec<(Key, Source)>,
}

impl Layout {
    pub fn write(&self, out: &mut Vec<u8>, store: &Store) {
        wire::write_array(out, 2);
        wire::write_integer(out, self.section as i64);
        wire::write_map(out, self.entries.len());
        for &(key, source) in &self.entries {
            wire::write_text(out, store.shapes.name(key));
            match source {
                Source::Alias(other) => wire::write_text(out, store.shapes.name(other)),
                _ => out.extend(
                    (0..)
                        .zip(NUMBERED)
                        .find(|(_, own)| *own == source)
                        .map(|(number, _)| number as u8),
                ),
            }
        }
    }

    pub fn read(cursor: &mut Cursor, store: &mut Store) -> Result<Self, Stop> {
        cursor.expect("a layout", |token| {
            matches!(token, Token::Array(2)).then_some(())
        })?;
        let section = cursor.expect("a section's number", |token| match token {
            Token::Integer(number) => usize::try_from(number)
                .ok()
                .filter(|&number| number <= super::sections().len()),
            _ => None,
        })?;
        let mut entries = Vec::new();
        for _ in 0..cursor.map("a layout's keys")? {
            let key = store.shapes.key(cursor.text("a key")?)?;
            let source = cursor.expect("the source of a value", |token| match token {
                Token::Integer(number) => NUMBERED.get(usize::try_from(number).ok()?).copied(),
                Token::Text(name) => Some(Source::Alias(crate::Property::from_name(name)?.into())),
                _ => None,
            })?;
            entries.push((key, source));
        }
        Ok(Self { section, entries })
    }
}

/// What a layout makes of a row's shape. Words stay where they are.
#[derive(Clone, Copy)]
struct Reshaping {
    layout: usize,
    shape: ShapeId,
    whole_word: Option<Field>,
}

/// Gives rows back the shapes that they were written from.
#[derive(Default)]
pub(super) struct Layouts {
    pub layouts: Vec<Layout>,
    /// By the row's shape. Most shapes meet only one layout.
    latest: Vec<Option<Reshaping>>,
    all: Map<(ShapeId, usize), Reshaping>,
}

impl Layouts {
    #[inline]
    pub fn apply(&mut self, intake: &mut Intake, row: Row, layout: usize) -> Result<Row, Stop> {
        let reshaping = match self.latest.get(row.shape.index()) {
            Some(&Some(latest)) if latest.layout == layout => latest,
            _ => self.reshaping(intake, row, layout)?,
        };
        if let Some(field) = reshaping.whole_word {
            intake.dataset.store.real_to_integer(row, field);
        }
        Ok(Row {
            shape: reshaping.shape,
            ..row
        })
    }

    fn reshaping(
        &mut self,
        intake: &mut Intake,
        row: Row,
        layout: usize,
    ) -> Result<Reshaping, Stop> {
        let reshaping = match self.all.get(&(row.shape, layout)) {
            Some(&known) => known,
            None => self
                .work_out(intake, row, layout)
                .ok_or_else(|| invalid(0, "a layout does not fit its row"))?,
        };
        if intake.dataset.store.shapes.is_shared(row.shape) {
            self.all.insert((row.shape, layout), reshaping);
            self.latest
                .resize(self.latest.len().max(row.shape.index() + 1), None);
            self.latest[row.shape.index()] = Some(reshaping);
        }
        Ok(reshaping)
    }

    fn work_out(&self, intake: &mut Intake, row: Row, layout: usize) -> Option<Reshaping> {
        let store = &intake.dataset.store;
        let (tag, entries) = (
            store.shapes.get(row.shape).tag,
            &self.layouts[layout].entries,
        );
        let mut held = store.shapes.fields(row.shape).to_vec();
        Field::sort_by_key_number(&mut held);
        let find = |key: Key| {
            Some(
                held[held
                    .binary_search_by_key(&key.index(), |field| field.key().index())
                    .ok()?],
            )
        };
        // Only known properties are absent from a row, so a long layout cannot multiply a short row.
        if entries.len() > held.len() + crate::Property::ALL.len() && !intake.options.skip_derived {
            return None;
        }

        let mut whole_word = None;
        intake.draft.begin(store);
        for &(key, source) in entries {
            let field = match source {
                Source::Constant(code) => Field::constant(key, code),
                Source::Same if intake.options.skip_derived && find(key).is_none() => continue,
                Source::Same => find(key)?,
                Source::Whole => {
                    let real = find(key)
                        .filter(|field| field.code() == Code::Real && whole_word.is_none())?;
                    whole_word = Some(real);
                    Field::new(key, Code::Integer, real.word())
                }
                Source::Alias(other) => match (find(other)?, tag.declaration(key)?.is_many()) {
                    (link, true) if link.code() == Code::Link => {
                        Field::new(key, Code::Links, link.word())
                    }
                    (same, _) if matches!(same.code(), Code::Link | Code::Links | Code::Text) => {
                        same.renamed(key)
                    }
                    _ => return None,
                },
            };
            intake.draft.put(field);
        }
        if !intake.draft.repeated.is_empty() {
            return None;
        }
        Some(Reshaping {
            layout,
            shape: intake.finish_draft(tag, row.id).ok()?.shape,
            whole_word,
        })
    }
}
