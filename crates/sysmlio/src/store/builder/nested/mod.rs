//! Feeds the row builder from a format in which ownership is nesting, as in XMI and SysON's storage.
//!
//! An element is *open* while the reader is inside it. Its values are collected until it closes, since only then is
//! its list of children whole. Each child also gets its owner, which those formats do not write.
//!
//! Invariants:
//! - Rows are in the order in which the elements open, because each reserves its place then. Only a stream, which
//!   must forget what it can, gives children before their owners.
//! - The members and texts of the open elements lie in two stacks, the innermost element's last.

mod members;

pub(crate) use self::members::Meaning;
use self::members::{HeldKey, Member, Span, Value};
use super::element::{class_by_any_name, intern_element_id};
use super::{ElementBuilder, GivenId, Intake, Origin};
use crate::base::json_text::Number;
use crate::base::metamodel::{Declaration, ValueType};
use crate::base::sorting;
use crate::store::{Code, Link, RowId, Word};
use crate::{Class, Error, Property};

/// A key of the innermost open element.
#[derive(Clone, Copy)]
pub(crate) struct NestedKey<'a> {
    pub name: &'a str,
    property: Option<Property>,
    /// What the element's metaclass says of it.
    declaration: Option<&'static Declaration>,
}

impl NestedKey<'_> {
    pub fn value_type(self) -> Option<ValueType> {
        self.declaration.map(Declaration::value_type)
    }

    pub fn is_many(self) -> bool {
        self.declaration.is_some_and(Declaration::is_many)
    }

    /// What a text means under this key, unless that takes references. Where it does not fit, it stays a text,
    /// which the row builder repairs or reports.
    #[inline]
    pub fn meaning_of(self, text: &str) -> Meaning {
        match (self.value_type(), text) {
            (Some(ValueType::Boolean), "true" | "1") => Meaning::Boolean(true),
            (Some(ValueType::Boolean), "false" | "0") => Meaning::Boolean(false),
            (Some(ValueType::Integer | ValueType::Real), _) if Number::parse(text).is_some() => {
                Meaning::Number
            }
            _ => Meaning::Text,
        }
    }
}

#[derive(Default)]
struct PropertySet([u64; Property::ALL.len().div_ceil(64)]);

impl PropertySet {
    #[inline]
    fn contains(&self, property: Property) -> bool {
        self.0[property as usize / 64] >> (property as usize % 64) & 1 != 0
    }

    #[inline]
    fn insert(&mut self, property: Property) {
        self.0[property as usize / 64] |= 1 << (property as usize % 64);
    }
}

struct Open {
    /// `None` also where `class` says it all.
    type_name: Option<Span>,
    /// Whether its metaclass has its present name, and `link` is known.
    needs_no_repair: bool,
    /// Whether its `elementId` repeats its id, as it does nearly always.
    repeats_id: bool,
    /// The metaclass by which its keys are understood.
    class: Class,
    id: Span,
    /// In a stream this is [`Link::NIL`], since a link does not outlive a batch.
    link: Link,
    /// A stream reserves none.
    reserved_row: Option<RowId>,
    /// The property by which it points to the element around it.
    owner_property: Property,
    first_member: usize,
    first_text: usize,
    properties: PropertySet,
    has_unknown_key: bool,
    /// Whether the members of one key may not lie together.
    is_scattered: bool,
}

#[derive(Default)]
pub(crate) struct NestedBuilder {
    builder: ElementBuilder,
    open: Vec<Open>,
    members: Vec<Member>,
    texts: String,
    /// A buffer for one list.
    links: Vec<Word>,
}

impl NestedBuilder {
    /// The id of the innermost open element.
    #[cfg(feature = "xmi")]
    pub fn innermost_id(&self) -> Option<&str> {
        Some(self.open.last()?.id.text(&self.texts))
    }

    /// Looks a key up for the innermost open element.
    #[inline(always)]
    pub fn key<'a>(&self, name: &'a str) -> NestedKey<'a> {
        let class = self.open.last().map_or(Class::Element, |it| it.class);
        // The tables of a single metaclass stay in the cache.
        let (property, class) = match name {
            "ownedRelationship" => (Some(Property::OwnedRelationship), Class::Element),
            "ownedRelatedElement" if class.is_a(Class::Relationship) => {
                (Some(Property::OwnedRelatedElement), Class::Relationship)
            }
            _ => (Property::from_name(name), class),
        };
        NestedKey {
            name,
            property,
            declaration: property.and_then(|property| class.declaration(property)),
        }
    }

    /// Opens an element, which stands under `key` in the innermost open one, if there is any. `uuid` is the value
    /// of `id`, if the reader has parsed that already.
    #[inline]
    pub fn open(
        &mut self,
        intake: &mut Intake,
        key: NestedKey,
        type_name: Option<&str>,
        id: &str,
        uuid: Option<[u8; 16]>,
    ) -> Result<(), Error> {
        intake.count_one()?;
        let link = match uuid {
            _ if intake.is_stream() => Link::NIL,
            Some(uuid) if uuid != [0; 16] => intake.dataset.store.ids.intern_uuid(&uuid),
            _ => intern_element_id(intake, id),
        };
        let reserved_row = (!intake.is_stream()).then(|| intake.dataset.reserve_row());
        let present_class = type_name.and_then(Class::from_name);
        let class = present_class.or_else(|| class_by_any_name(type_name?));
        let needs_no_repair = present_class.is_some() && link != Link::NIL;
        // The id is part of the owner's texts, which list it.
        let id = Span::pushed(id, &mut self.texts);
        let mut owner_property = Property::Owner;
        if let Some(owner) = self.open.last() {
            owner_property = property_for_owner(owner.class, key.property, class);
            let is_stored_list = matches!(
                key.property,
                Some(Property::OwnedRelationship | Property::OwnedRelatedElement)
            ) && key.declaration.is_some();
            let listed_link = if is_stored_list { link } else { Link::NIL };
            self.push_member(key, Meaning::Reference, id, listed_link);
        }
        let first_text = self.texts.len();
        let type_name = type_name.filter(|_| !needs_no_repair);
        self.open.push(Open {
            type_name: type_name.map(|name| Span::pushed(name, &mut self.texts)),
            needs_no_repair,
            repeats_id: false,
            class: class.unwrap_or(Class::Relationship),
            id,
            link,
            reserved_row,
            owner_property,
            first_member: self.members.len(),
            first_text,
            properties: PropertySet::default(),
            has_unknown_key: false,
            is_scattered: false,
        });
        Ok(())
    }

    /// Gives the innermost open element a value. Several under one key make a list.
    #[inline]
    pub fn add(&mut self, key: NestedKey, meaning: Meaning, text: &str) {
        let text = Span::pushed(text, &mut self.texts);
        self.push_member(key, meaning, text, Link::NIL);
    }

    /// Gives the innermost open element an `elementId` that equals its id.
    #[cfg(feature = "xmi")]
    #[inline]
    pub fn repeat_id(&mut self) {
        if let Some(element) = self.open.last_mut() {
            element.repeats_id = true;
        }
    }

    #[inline(always)]
    fn push_member(&mut self, key: NestedKey, meaning: Meaning, text: Span, link: Link) {
        let Some(element) = self.open.last_mut() else {
            return;
        };
        let (held_key, may_be_repeated) = match key.property {
            Some(property) => {
                let is_repeated = element.properties.contains(property);
                element.properties.insert(property);
                (HeldKey::Property(property), is_repeated)
            }
            None => (
                HeldKey::Unknown(Span::pushed(key.name, &mut self.texts)),
                std::mem::replace(&mut element.has_unknown_key, true),
            ),
        };
        let continues_list = |last: &Member| last.key.equals(held_key, &self.texts);
        element.is_scattered |= may_be_repeated && !self.members.last().is_some_and(continues_list);
        self.members.push(Member {
            key: held_key,
            meaning,
            text,
            link,
            is_item: key.is_many() && !matches!(meaning, Meaning::Null | Meaning::Json),
        });
    }

    /// Gives the innermost open element the `kind` that SysON leaves out, which is the first in the alphabet.
    pub fn add_kind_omitted_by_syson(&mut self) {
        let Some(element) = self.open.last() else {
            return;
        };
        let kind = match element.class {
            _ if element.properties.contains(Property::Kind) => return,
            Class::RequirementConstraintMembership => "assumption",
            Class::StateSubactionMembership => "do",
            Class::TransitionFeatureMembership => "effect",
            Class::TriggerInvocationExpression => "after",
            _ => return,
        };
        self.add(self.key(Property::Kind.name()), Meaning::Text, kind);
    }

    /// Makes the row of the innermost open element.
    pub fn close(&mut self, intake: &mut Intake) -> Result<(), Error> {
        let Some(element) = self.open.pop() else {
            return Ok(());
        };
        let texts = self.texts.as_str();
        if element.is_scattered {
            sorting::sort_by_key(&mut self.members[element.first_member..], |member| {
                member.key.name(texts)
            });
        }
        let id = element.id.text(texts);
        let mut open_row = match element.needs_no_repair {
            true => (self.builder).begin_known(intake, element.class, element.link, id),
            false => {
                let type_name = element.type_name.map(|name| name.text(texts));
                self.builder.begin(intake, type_name, GivenId::Proper(id))?
            }
        };
        if element.repeats_id {
            let draft = &mut open_row.intake.draft;
            draft.put_constant(Property::ElementId.into(), Code::OwnId);
        }
        if let Some(owner) = self.open.last()
            && !element.properties.contains(element.owner_property)
        {
            let Intake { dataset, draft, .. } = open_row.intake;
            let link = match owner.link {
                Link::NIL => dataset
                    .store
                    .ids
                    .intern_element_id(owner.id.text(texts).into()),
                link => link,
            };
            draft.put_word(
                &mut dataset.store,
                element.owner_property.into(),
                Code::Link,
                link,
            );
        }
        let members = &self.members[element.first_member..];
        for items in members.chunk_by(|left, right| left.key.equals(right.key, texts)) {
            let key = match items[0].key {
                HeldKey::Property(property) => property.into(),
                HeldKey::Unknown(name) => open_row.other_key(name.text(texts))?,
            };
            if items.iter().all(|item| item.link != Link::NIL) {
                self.links.clear();
                self.links
                    .extend(items.iter().map(|item| Word::from(item.link)));
                let Intake { dataset, draft, .. } = open_row.intake;
                draft.put_list(&mut dataset.store, key, Code::Links, &self.links);
            } else {
                open_row.member_under(key, Value::new(items, texts));
            }
        }
        let row = open_row.finish_row()?;
        match element.reserved_row {
            Some(reserved) => intake.place_at(reserved, row),
            None => intake.place(row, Origin::Plain),
        }
        self.members.truncate(element.first_member);
        self.texts.truncate(element.first_text);
        Ok(())
    }
}

/// The property by which an element of the metaclass `owned` points to its owner, in which it stands under `key`.
#[inline]
fn property_for_owner(owner: Class, key: Option<Property>, owned: Option<Class>) -> Property {
    let is_no_member = |class: Class| class.is_plain_relationship() && class != Class::Dependency;
    match key {
        Some(Property::OwnedRelationship) => Property::OwningRelatedElement,
        Some(Property::OwnedRelatedElement) => Property::OwningRelationship,
        // Older files nest under other keys, such as `ownedMember`, and may have no membership between.
        _ if owner.is_a(Class::Membership) => Property::OwningRelationship,
        _ if owned.is_some_and(is_no_member) => Property::OwningRelatedElement,
        _ => Property::Owner,
    }
}
