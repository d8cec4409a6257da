//! Makes a row for each parsed element, with the stored properties that are not the default.
//!
//! The rows are in the order of the text, each before those that it owns. A name that does not resolve
//! becomes the reference `{"@ref": "the::name"}`, so that every format keeps it.

use uuid::Uuid;

use crate::base::metamodel::{Declaration, ValueType};
use crate::semantics::notation::write_name;
use crate::semantics::parsed::{Aim, End, Parsed, Position, WrittenName};
use crate::semantics::{ElementNumber, Layer, library};
use crate::store::{Code, Draft, Field, Intake, Link, Origin, Store, Word};
use crate::{Class, Error, JsonText, Property};

/// For [`Store::make_room`], how much input an element counts as, and the most that all do.
const BYTES_PER_ELEMENT: usize = 48;
const MOST_BYTES: usize = 1 << 28;

/// `targets` is by mention, and `ids` by element. The rows that names lead to are in `other_store`, or else in that of
/// `intake`.
pub(super) fn add(
    intake: &mut Intake,
    parsed: &Parsed,
    targets: &[Option<ElementNumber>],
    ids: &[Uuid],
    other_store: Option<&Store>,
) -> Result<(), Error> {
    let store = &mut intake.dataset.store;
    store.make_room(parsed.text_bytes() + (parsed.len() * BYTES_PER_ELEMENT).min(MOST_BYTES))?;
    let mut maker = RowMaker {
        parsed,
        targets,
        other_store,
        links: ids
            .iter()
            .map(|id| store.ids.intern_uuid(id.as_bytes()))
            .collect(),
        draft: Draft::default(),
        words: Vec::new(),
    };
    let mut waiting: Vec<_> = parsed.roots.iter().rev().copied().collect();
    while let Some(element) = waiting.pop() {
        let store = &mut intake.dataset.store;
        maker.draft.begin(store);
        let first_content = waiting.len();
        maker.put_ownership(store, element, &mut waiting);
        waiting[first_content..].reverse();
        maker.put_values(store, element);
        maker.put_ends(store, element);
        let row = (maker.draft).finish(
            store,
            parsed.class(element).into(),
            maker.links[element.index()],
        )?;
        intake.add(row, Origin::Plain)?;
    }
    Ok(())
}

/// A name as the notation writes it.
pub(super) fn written_name(parsed: &Parsed, name: &WrittenName) -> String {
    let mut written = String::from(if name.is_global { "$" } else { "" });
    for (segment, _) in parsed.segments(name) {
        if !written.is_empty() {
            written.push_str("::");
        }
        write_name(segment, &mut written);
    }
    written
}

struct RowMaker<'a> {
    parsed: &'a Parsed,
    targets: &'a [Option<ElementNumber>],
    other_store: Option<&'a Store>,
    /// By element.
    links: Vec<Link>,
    draft: Draft,
    /// A buffer for one list.
    words: Vec<Word>,
}

impl RowMaker<'_> {
    /// Also appends the element's contents to `contents`.
    fn put_ownership(
        &mut self,
        store: &mut Store,
        element: Position,
        contents: &mut Vec<Position>,
    ) {
        let parsed = self.parsed;
        self.draft
            .put_constant(Property::ElementId.into(), Code::OwnId);
        if let Some(container) = parsed.container(element) {
            let property = match parsed.is_owned_relationship(element) {
                true => Property::OwningRelatedElement,
                false => Property::OwningRelationship,
            };
            self.draft.put_word(
                store,
                property.into(),
                Code::Link,
                self.links[container.index()],
            );
        }
        for (property, is_relationship) in [
            (Property::OwnedRelationship, true),
            (Property::OwnedRelatedElement, false),
        ] {
            self.words.clear();
            for content in parsed.contents(element) {
                if parsed.is_owned_relationship(content) == is_relationship {
                    self.words.push(self.links[content.index()].into());
                    contents.push(content);
                }
            }
            if !self.words.is_empty() {
                self.draft
                    .put_list(store, property.into(), Code::Links, &self.words);
            }
        }
    }

    fn put_values(&mut self, store: &mut Store, element: Position) {
        let class = self.parsed.class(element);
        for (property, text) in self.parsed.strings(element) {
            let key = class
                .effective(property)
                .map_or(property, Declaration::property)
                .into();
            let (code, word): (_, Word) = match (property, class) {
                (Property::Value, Class::LiteralBoolean) => {
                    self.draft.put_constant(
                        key,
                        if text == "true" {
                            Code::True
                        } else {
                            Code::False
                        },
                    );
                    continue;
                }
                (Property::Value, Class::LiteralInteger | Class::LiteralRational) => {
                    number(store, class, text)
                }
                _ => (Code::Text, store.texts.push(text).into()),
            };
            self.draft.put_word(store, key, code, word);
        }
        for (property, literal) in self.parsed.literals(element) {
            // KerML's grammar lets a few keywords through that a metaclass has no property for.
            let Some(declaration) = class.effective(property).filter(|it| !it.is_derived()) else {
                continue;
            };
            let key = declaration.property().into();
            match declaration.value_type() {
                ValueType::Enumeration(enumeration) => {
                    if let Some(field) = Field::literal(key, enumeration, literal) {
                        self.draft.put(field);
                    }
                }
                _ if property == Property::IsUnique => self.draft.put_constant(key, Code::False),
                _ => self.draft.put_constant(key, Code::True),
            }
        }
    }

    fn put_ends(&mut self, store: &mut Store, relationship: Position) {
        let parsed = self.parsed;
        let class = parsed.class(relationship);
        if !class.is_a(Class::Relationship) {
            return;
        }
        for (end, property) in [
            (End::Source, Property::Source),
            (End::Target, Property::Target),
        ] {
            let Some(declaration) = class.effective(property).filter(|it| !it.is_derived()) else {
                continue;
            };
            self.words.clear();
            for mention in parsed.mentions_of(relationship) {
                if parsed.mentions[mention].end == end {
                    let link = self.link_for(store, mention);
                    self.words.push(link.into());
                }
            }
            if self.words.is_empty() {
                let unsaid = parsed.unsaid_end(relationship, end);
                self.words
                    .extend(unsaid.map(|it| Word::from(self.links[it.index()])));
            }
            self.draft.put_links(store, declaration, &self.words);
        }
    }

    fn link_for(&self, store: &mut Store, mention: usize) -> Link {
        let link = match self.targets[mention].map(ElementNumber::layer) {
            Some(Layer::Parsed(index)) => self.links[index],
            Some(Layer::Model(row_id)) => match self.other_store {
                Some(other) => store.ids.adopt(&other.ids, other.rows[row_id.index()].id),
                None => store.rows[row_id.index()].id,
            },
            Some(Layer::Library(position)) => library::id_at(position)
                .map_or(Link::NIL, |id| store.ids.intern_uuid(id.as_bytes())),
            _ => Link::NIL,
        };
        match &self.parsed.mentions[mention].aim {
            Aim::Name(name) if link == Link::NIL => {
                let json = JsonText::object([("@ref", written_name(self.parsed, name).into())]);
                let pattern = store.ids.decorations.intern_pattern(json.as_str());
                store.ids.decorations.decorate(Link::NIL, pattern)
            }
            _ => link,
        }
    }
}

/// A real is the nearest that 64 bits hold, as in the Pilot. A number beyond their range keeps its digits.
fn number(store: &mut Store, class: Class, digits: &str) -> (Code, Word) {
    let is_zero = || {
        digits
            .bytes()
            .take_while(|byte| !byte.is_ascii_alphabetic())
            .all(|byte| matches!(byte, b'0' | b'.'))
    };
    if class == Class::LiteralInteger {
        if let Ok(integer) = digits.parse::<i64>() {
            return (Code::Integer, store.push_number(integer as u64).into());
        }
    } else if let Ok(real) = digits.parse::<f64>()
        && real.is_finite()
        && (real != 0.0 || is_zero())
    {
        return (Code::Real, store.push_number(real.to_bits()).into());
    }
    // The store keeps digits as JSON has them, with one before the point and no zeros before that.
    let significant = digits.trim_start_matches('0');
    let zero = if significant.starts_with('.') {
        "0"
    } else {
        ""
    };
    (
        Code::Digits,
        store.texts.push(&format!("{zero}{significant}")).into(),
    )
}
