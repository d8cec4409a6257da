//! The general path for one element: from its tape to a row, with every repair. It also records how it read each
//! member, for the fast path to learn from.

use std::ops::Range;

use super::heading::Heading;
use super::node::{Kind, Node};
use super::value::{Expected, ValueReader, intern_id};
use crate::finding::Group;
use crate::metamodel::ValueType;
use crate::read::Intake;
use crate::store::{Code, Field, Key, Link, ShapeId, TypeTag};
use crate::{Class, Error, ErrorKind, FindingKind, Property};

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

/// What became of one member of an element.
pub(super) enum Outcome {
    /// It says what the element is, or has no effect. Either way, other bytes might be read differently.
    Fixed,
    /// It is the element's `@id`, or a string that repeats the id under this key.
    OwnId(Option<Key>),
    /// It was checked and dropped.
    Dropped,
    /// `repairs` are those of its value, as positions in [`ElementReader::repairs`].
    Stored {
        field: Field,
        expected: Option<Expected>,
        repairs: Range<u32>,
    },
}

/// An element that was just added to the model.
#[derive(Clone, Copy)]
pub(super) struct Added<'t> {
    pub element: Node<'t>,
    /// The string that gave it its id, which may lie in its envelope.
    pub id: Option<Node<'t>>,
    pub tag: TypeTag,
    pub shape: ShapeId,
    /// Whether no element before it had this shape.
    pub is_first_of_shape: bool,
}

/// Its buffers are reused from element to element, and describe the last one.
#[derive(Default)]
pub(super) struct ElementReader {
    /// One for each member.
    pub outcomes: Vec<Outcome>,
    pub repairs: Vec<(FindingKind, Option<Key>)>,
    /// By repair, the warning that counts it.
    pub groups: Vec<Group>,
    /// Whether any of its references has more keys than `@id`.
    pub has_decorations: bool,
    values: ValueReader,
    scratch: String,
}

impl ElementReader {
    /// Adds `element` to the model. `envelope` is the heading of the change that holds it.
    pub fn read<'t>(
        &mut self,
        intake: &mut Intake,
        element: Node<'t>,
        heading: &Heading<'t>,
        envelope: Option<&Heading<'t>>,
    ) -> Result<Added<'t>, Error> {
        self.outcomes.clear();
        self.repairs.clear();
        self.values.scalar = intake.options.scalar;
        intake.draft.begin(&intake.model.store);

        let decorations_before = intake.model.store.ids.decorations.len();
        let tag = self.type_tag(intake, heading.type_name)?;
        let id_node = heading.id.or_else(|| envelope?.identity_id()).or_else(|| {
            self.repairs.extend(
                heading
                    .element_id
                    .map(|_| (FindingKind::IdFromElementId, None)),
            );
            heading.element_id
        });
        let id_text = id_node
            .map(|node| node.text().ok_or_else(|| half_a_pair(node)))
            .transpose()?;
        let id = match id_text.as_deref() {
            Some(text) => match intern_id(intake.options.scalar, &mut intake.model.store.ids, text)
            {
                Link::NIL => intake.model.store.ids.intern_own(text.into()),
                link => link,
            },
            None => Link::NIL,
        };

        for (key, value) in element.members() {
            let name = key.text().ok_or_else(|| half_a_pair(key))?;
            let outcome = match &*name {
                "@type" if heading.type_name.is_some() || value.kind() == Kind::Null => {
                    Outcome::Fixed
                }
                "@id" if id_node.is_some_and(|id| id.span() == value.span()) => {
                    Outcome::OwnId(None)
                }
                "@id" if id_node.is_some() || value.kind() == Kind::Null => Outcome::Dropped,
                name => {
                    let key = self.key(intake, tag, name)?;
                    self.member(intake, tag, key, value, id_text.as_deref())
                }
            };
            self.outcomes.push(outcome);
        }

        self.repairs.extend(
            intake
                .draft
                .repeated
                .iter()
                .map(|&key| (FindingKind::DuplicateKey, Some(key))),
        );
        for (name, is_repeated) in [("@type", heading.repeats_type), ("@id", heading.repeats_id)] {
            if is_repeated {
                self.repairs.push((
                    FindingKind::DuplicateKey,
                    Some(intake.model.store.shapes.key(name)?),
                ));
            }
        }
        self.has_decorations = intake.model.store.ids.decorations.len() > decorations_before;
        let shapes_before = intake.model.store.shapes.count();
        let row = intake.finish_draft(tag, id)?;
        self.groups.clear();
        self.groups.extend(
            self.repairs
                .iter()
                .map(|&(kind, key)| intake.model.note(kind, row, key)),
        );
        intake.add(row, envelope.is_some())?;
        Ok(Added {
            element,
            id: id_node,
            tag,
            shape: row.shape,
            is_first_of_shape: row.shape as usize >= shapes_before,
        })
    }

    fn type_tag(&mut self, intake: &mut Intake, node: Option<Node>) -> Result<TypeTag, Error> {
        let Some(node) = node else {
            return Ok(TypeTag {
                class: None,
                spelling: None,
            });
        };
        let name = node
            .text_in(&mut self.scratch)
            .ok_or_else(|| half_a_pair(node))?;
        if let Some(class) = Class::from_name(name) {
            return Ok(class.into());
        }
        let bare = name.strip_prefix("sysml:").unwrap_or(name);
        if let Some(&(_, class)) = RENAMED.iter().find(|(old, _)| *old == bare) {
            self.repairs.push((FindingKind::RenamedClass, None));
            return Ok(class.into());
        }
        intake.model.store.shapes.tag(name)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn key(&mut self, intake: &mut Intake, tag: TypeTag, name: &str) -> Result<Key, Error> {
        if let Some(property) = Property::from_name(name) {
            return Ok(property.into());
        }
        if name.as_bytes().first().is_some_and(u8::is_ascii_uppercase) {
            self.scratch.clear();
            self.scratch.push_str(name);
            self.scratch[..1].make_ascii_lowercase();
            let known = Property::from_name(&self.scratch)
                .filter(|&property| tag.reading().slot(property).is_some());
            if let Some(property) = known {
                self.repairs
                    .push((FindingKind::KeyCase, Some(property.into())));
                return Ok(property.into());
            }
        }
        intake.model.store.shapes.key(name)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn member(
        &mut self,
        intake: &mut Intake,
        tag: TypeTag,
        key: Key,
        value: Node,
        id: Option<&str>,
    ) -> Outcome {
        // Some tools repeat the id under a key of their own, such as `identifier`.
        let may_repeat_id = key
            .property()
            .is_none_or(|property| property == Property::ElementId);
        if may_repeat_id && id.is_some_and(|id| value.is(id)) {
            intake.draft.constant(key, Code::OwnId);
            return Outcome::OwnId(Some(key));
        }
        let expected = tag.declaration(key).map(Expected::from);
        if intake.skips(tag, key) && !is_text_for_other(expected, value) {
            return Outcome::Dropped;
        }
        let field = self
            .values
            .read(&mut intake.model.store, key, expected, value);
        intake.draft.put_pushed(&intake.model.store, field);
        let first_repair = self.repairs.len() as u32;
        for &kind in &self.values.repairs {
            self.repairs.push((kind, Some(key)));
        }
        Outcome::Stored {
            field,
            expected,
            repairs: first_repair..self.repairs.len() as u32,
        }
    }
}

/// Such as a `documentation` that holds its words, which nothing could compute again.
fn is_text_for_other(expected: Option<Expected>, value: Node) -> bool {
    let first = if value.is_array() {
        value.items().next()
    } else {
        Some(value)
    };
    first.is_some_and(Node::is_string)
        && expected.is_some_and(|expected| expected.value_type != ValueType::String)
}

#[cold]
fn half_a_pair(node: Node) -> Error {
    Error::new(
        ErrorKind::Syntax,
        "a key, id or type holds half of a surrogate pair",
    )
    .at(node.span().start as u64)
}
