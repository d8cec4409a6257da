//! Makes the row of one element, with the repairs that concern its metaclass, its id and its keys.

use std::ops::Range;

use super::value::intern_id;
use super::{Expected, Intake, Origin, SourceKind, SourceValue, ValueBuilder};
use crate::base::finding::Group;
use crate::base::metamodel::ValueType;
use crate::store::{Code, Field, Key, Link, Row, ShapeId, Shapes, TypeTag};
use crate::{Class, Error, FindingKind, Property};

/// The names that metaclasses had in earlier versions of the metamodel.
const RENAMED: [(&str, Class); 13] = [
    ("Superclassing", Class::Subclassification),
    ("Generalization", Class::Specialization),
    ("LiteralReal", Class::LiteralRational),
    ("LiteralUnbounded", Class::LiteralInfinity),
    ("ItemFlow", Class::Flow),
    ("SuccessionItemFlow", Class::SuccessionFlow),
    ("ItemFlowEnd", Class::FlowEnd),
    ("ItemFeature", Class::PayloadFeature),
    ("FlowConnectionUsage", Class::FlowUsage),
    ("FlowConnectionDefinition", Class::FlowDefinition),
    ("SuccessionFlowConnectionUsage", Class::SuccessionFlowUsage),
    ("AnnotatingFeature", Class::MetadataFeature),
    ("AddressedConcernMembership", Class::FramedConcernMembership),
];

/// The id of an element, and where the reader found it.
#[derive(Clone, Copy)]
pub(crate) enum GivenId<'a> {
    Missing,
    /// Where the format puts ids.
    Proper(&'a str),
    /// Only under `elementId`, which counts as a repair.
    FromElementId(&'a str),
}

/// The metaclass that has this name, or had it in an earlier version.
#[cfg(any(feature = "syson", feature = "xmi"))]
pub(crate) fn class_by_any_name(name: &str) -> Option<Class> {
    Class::from_name(name).or_else(|| renamed_class(name))
}

fn renamed_class(old_name: &str) -> Option<Class> {
    let (_, class) = RENAMED.iter().find(|(name, _)| *name == old_name)?;
    Some(*class)
}

#[inline]
pub(super) fn intern_element_id(intake: &mut Intake, text: &str) -> Link {
    let ids = &mut intake.dataset.store.ids;
    match intern_id(intake.options.scalar, ids, text) {
        // `Link::NIL` would say that it has no id, so the nil UUID is kept as text.
        Link::NIL => ids.intern_element_id(text.into()),
        link => link,
    }
}

/// What became of one key and its value.
pub(crate) enum MemberOutcome {
    /// The value repeats the element's id, which takes no word.
    RepeatsId(Key),
    /// It is a derived value, and those are being skipped.
    Dropped,
    Stored {
        field: Field,
        expected: Option<Expected>,
        /// The repairs of the value, as positions in [`ElementBuilder::repairs`].
        repairs: Range<u32>,
    },
}

/// The row that an element was given.
#[derive(Clone, Copy)]
pub(crate) struct BuiltRow {
    pub tag: TypeTag,
    pub shape: ShapeId,
    /// Whether no element before it had this shape.
    pub is_first_of_shape: bool,
    /// Whether any of its references has more to it than an id.
    pub has_decorations: bool,
}

/// Its buffers are reused from element to element. They describe the last one, which a fast path
/// may learn from.
#[derive(Default)]
pub(crate) struct ElementBuilder {
    /// Each repair, with the key that it concerns.
    pub repairs: Vec<(FindingKind, Option<Key>)>,
    /// For each repair, the warning that counts it.
    pub groups: Vec<Group>,
    values: ValueBuilder,
    scratch: String,
}

/// An element between [`ElementBuilder::begin`] and [`OpenElement::finish`].
pub(crate) struct OpenElement<'a> {
    builder: &'a mut ElementBuilder,
    pub(super) intake: &'a mut Intake,
    tag: TypeTag,
    id: Link,
    id_text: Option<&'a str>,
    decorations_before: usize,
}

impl ElementBuilder {
    /// Begins an element. `type_name` is its metaclass as the input names it.
    #[inline]
    pub fn begin<'a>(
        &'a mut self,
        intake: &'a mut Intake,
        type_name: Option<&str>,
        given_id: GivenId<'a>,
    ) -> Result<OpenElement<'a>, Error> {
        self.repairs.clear();
        let store = &mut intake.dataset.store;
        let tag = match type_name {
            Some(name) => self.type_tag(&mut store.shapes, name)?,
            None => TypeTag::MISSING,
        };
        if let GivenId::FromElementId(_) = given_id {
            self.repairs.push((FindingKind::IdFromElementId, None));
        }
        let (id_text, id) = match given_id {
            GivenId::Missing => (None, Link::NIL),
            GivenId::Proper(text) | GivenId::FromElementId(text) => {
                (Some(text), intern_element_id(intake, text))
            }
        };
        Ok(self.open(intake, tag, id, id_text))
    }

    /// Begins an element whose metaclass and id need no repair.
    #[cfg(any(feature = "syson", feature = "xmi"))]
    #[inline(always)]
    pub(super) fn begin_known<'a>(
        &'a mut self,
        intake: &'a mut Intake,
        class: Class,
        id: Link,
        id_text: &'a str,
    ) -> OpenElement<'a> {
        self.repairs.clear();
        self.open(intake, class.into(), id, Some(id_text))
    }

    #[inline(always)]
    fn open<'a>(
        &'a mut self,
        intake: &'a mut Intake,
        tag: TypeTag,
        id: Link,
        id_text: Option<&'a str>,
    ) -> OpenElement<'a> {
        debug_assert!(
            intake.deferred.is_empty(),
            "deferred rows must be placed first, to keep the order"
        );
        self.values.scalar = intake.options.scalar;
        intake.draft.begin(&intake.dataset.store);
        OpenElement {
            decorations_before: intake.dataset.store.ids.decorations.len(),
            builder: self,
            intake,
            tag,
            id,
            id_text,
        }
    }

    fn type_tag(&mut self, shapes: &mut Shapes, name: &str) -> Result<TypeTag, Error> {
        if let Some(class) = Class::from_name(name) {
            return Ok(class.into());
        }
        if let Some(class) = renamed_class(name.strip_prefix("sysml:").unwrap_or(name)) {
            self.repairs.push((FindingKind::RenamedClass, None));
            return Ok(class.into());
        }
        shapes.tag(name)
    }
}

impl OpenElement<'_> {
    /// Adds one key and its value. A later value for the same key replaces this one.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn member<V: SourceValue>(&mut self, name: &str, value: V) -> Result<MemberOutcome, Error> {
        let key = match Property::from_name(name) {
            Some(property) => property.into(),
            None => self.other_key(name)?,
        };
        Ok(self.member_under(key, value))
    }

    /// Like [`OpenElement::member`], for a key that has been looked up already.
    #[inline(always)]
    pub fn member_under<V: SourceValue>(&mut self, key: Key, value: V) -> MemberOutcome {
        let Self {
            builder,
            intake,
            tag,
            id_text,
            ..
        } = self;

        // Some tools repeat the id under a key of their own, such as `identifier`.
        let may_repeat_id = key
            .property()
            .is_none_or(|property| property == Property::ElementId);
        if may_repeat_id && id_text.is_some_and(|id| value.is_text(id)) {
            intake.draft.put_constant(key, Code::OwnId);
            return MemberOutcome::RepeatsId(key);
        }
        let expected = tag.declaration(key).map(Expected::from);
        if intake.skips(*tag, key) && !is_text_for_other_type(expected, value) {
            return MemberOutcome::Dropped;
        }

        let field = builder
            .values
            .store(&mut intake.dataset.store, key, expected, value);
        intake.draft.put_pushed(&intake.dataset.store, field);
        let first_repair = builder.repairs.len() as u32;
        for &kind in &builder.values.repairs {
            builder.repairs.push((kind, Some(key)));
        }
        MemberOutcome::Stored {
            field,
            expected,
            repairs: first_repair..builder.repairs.len() as u32,
        }
    }

    /// The key for a name that no property has: a capitalized property of the metaclass, or else an
    /// unknown key.
    #[inline]
    pub(super) fn other_key(&mut self, name: &str) -> Result<Key, Error> {
        if name.as_bytes().first().is_some_and(u8::is_ascii_uppercase) {
            let lowered = &mut self.builder.scratch;
            lowered.clear();
            lowered.push_str(name);
            lowered[..1].make_ascii_lowercase();
            if let Some(property) = Property::from_name(lowered)
                && self.tag.effective_class().slot(property).is_some()
            {
                self.builder
                    .repairs
                    .push((FindingKind::KeyCase, Some(property.into())));
                return Ok(property.into());
            }
        }
        self.intake.dataset.store.shapes.key(name)
    }

    /// Reports that a key which the reader handles itself, such as the one for the id, stood twice.
    pub fn note_repeated_key(&mut self, name: &str) -> Result<(), Error> {
        let key = self.intake.dataset.store.shapes.key(name)?;
        self.builder
            .repairs
            .push((FindingKind::DuplicateKey, Some(key)));
        Ok(())
    }

    /// Logs the repairs and adds the element.
    #[inline]
    pub fn finish(mut self, origin: Origin) -> Result<BuiltRow, Error> {
        let store = &self.intake.dataset.store;
        let has_decorations = store.ids.decorations.len() > self.decorations_before;
        let shapes_before = store.shapes.count();
        let row = self.finish_row()?;
        self.intake.add(row, origin)?;
        Ok(BuiltRow {
            tag: self.tag,
            shape: row.shape,
            is_first_of_shape: row.shape.index() >= shapes_before,
            has_decorations,
        })
    }

    /// Logs the repairs and makes the row, which the caller must add.
    #[inline(always)]
    pub(super) fn finish_row(&mut self) -> Result<Row, Error> {
        let Self {
            builder, intake, ..
        } = self;
        for &key in &intake.draft.repeated {
            builder.repairs.push((FindingKind::DuplicateKey, Some(key)));
        }
        let row = intake.finish_draft(self.tag, self.id)?;
        builder.groups.clear();
        for &(kind, key) in &builder.repairs {
            builder.groups.push(intake.dataset.note(kind, row, key));
        }
        Ok(row)
    }
}

/// Whether a property that takes no strings was given one, as when `documentation` holds the words
/// themselves. Such a value cannot be computed again, so it is not skipped.
fn is_text_for_other_type<V: SourceValue>(expected: Option<Expected>, value: V) -> bool {
    let first_item = match value.source_kind() {
        SourceKind::List => value.list_items().next(),
        _ => Some(value),
    };
    first_item.is_some_and(|item| item.source_kind() == SourceKind::Text)
        && expected.is_some_and(|expected| expected.value_type != ValueType::String)
}
