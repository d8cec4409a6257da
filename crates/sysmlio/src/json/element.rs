//! The general path for one element: from its tape to a row, with every repair.

use super::Number;
use super::tape::{Kind, Node};
use super::templates::{Action, Hole};
use crate::metamodel::{Declaration, ValueType};
use crate::read::Intake;
use crate::sort::Sort;
use crate::store::{Code, Field, Key, Link, TypeTag};
use crate::{Class, Error, ErrorKind, FindingKind, Id, Property};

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

/// Buffers that are reused from element to element, and what the last one can teach the fast path.
#[derive(Default)]
pub(super) struct ElementReader {
    pub holes: Vec<Hole>,
    /// Whether any other content of the holes would be read the same way.
    pub is_regular: bool,
    repairs: Vec<(FindingKind, Option<Key>)>,
    items: Vec<u32>,
    scratch: String,
}

impl ElementReader {
    /// Adds `element` to the model and returns its shape. `envelope` is the change that holds it.
    pub fn read(&mut self, intake: &mut Intake, element: Node, envelope: Option<Node>) -> Result<u32, Error> {
        self.holes.clear();
        self.repairs.clear();
        self.is_regular = true;
        intake.draft.begin(&intake.model.store);

        let heading = Heading::of(element);
        let tag = self.type_tag(intake, heading.type_name)?;
        let identity = envelope.and_then(|change| change.member("identity")?.member("@id")).filter(|id| id.is_string());
        let id_node = heading.id.or(identity).or_else(|| {
            self.repairs.extend(heading.element_id.map(|_| (FindingKind::IdFromElementId, None)));
            heading.element_id
        });
        let id_text = id_node.map(|node| node.text().ok_or_else(|| half_a_pair(node))).transpose()?;
        let id = id_text.as_deref().map_or(Link::NIL, |text| intake.model.store.ids.intern_own(text.into()));
        self.is_regular &= id != Link::NIL && id.is_plain() && id_node.is_some_and(|node| node.kind() == Kind::String);

        for (key, value) in element.members() {
            let is_heading =
                |name: &str, chosen: Option<Node>| key.is(name) && (chosen.is_some() || value.kind() == Kind::Null);
            if is_heading("@type", heading.type_name) {
                continue;
            }
            if is_heading("@id", heading.id.or(id_node)) {
                self.own_id_hole(value, id_node);
                continue;
            }
            let key = self.key(intake, tag, key)?;
            if key == Property::ElementId.into() && id_text.as_deref().is_some_and(|id| value.is(id)) {
                intake.draft.constant(key, Code::OwnId);
                self.own_id_hole(value, id_node);
            } else if intake.skips(tag, key) && !is_text_for_other(tag.declaration(key), value) {
                self.skip(value);
            } else {
                self.value(intake, key, tag.declaration(key), value);
            }
        }
        if let Some(change) = envelope {
            identity.into_iter().for_each(|node| self.own_id_hole(node, id_node));
            change.member("@id").into_iter().for_each(|node| self.skip(node));
        }

        self.order_holes();
        self.repairs.extend(intake.draft.repeated.iter().map(|&key| (FindingKind::DuplicateKey, Some(key))));
        for name in heading.repeated.into_iter().flatten() {
            self.repairs.push((FindingKind::DuplicateKey, Some(intake.model.store.shapes.key(name)?)));
        }
        self.is_regular &= self.repairs.is_empty();
        let row = intake.finish_draft(tag, id)?;
        for &(kind, key) in &self.repairs {
            intake.model.note(kind, row, key);
        }
        intake.add(row, envelope.is_some())?;
        Ok(row.shape)
    }

    fn type_tag(&mut self, intake: &mut Intake, node: Option<Node>) -> Result<TypeTag, Error> {
        let Some(node) = node else { return Ok(TypeTag { class: None, spelling: None }) };
        let name = node.text_in(&mut self.scratch).ok_or_else(|| half_a_pair(node))?;
        let bare = name.strip_prefix("sysml:").unwrap_or(name);
        if let Some(&(_, class)) = RENAMED.iter().find(|(old, _)| *old == bare) {
            self.repairs.push((FindingKind::RenamedClass, None));
            return Ok(class.into());
        }
        intake.model.store.shapes.tag(name)
    }

    fn key(&mut self, intake: &mut Intake, tag: TypeTag, node: Node) -> Result<Key, Error> {
        if node.raw()[1].is_ascii_uppercase() || node.kind() == Kind::EscapedString {
            let text = node.text().ok_or_else(|| half_a_pair(node))?;
            self.scratch.clear();
            self.scratch.push_str(&text);
            self.scratch.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
            let known = Property::from_name(&self.scratch).filter(|&property| tag.reading().slot(property).is_some());
            if let Some(property) = known.filter(|_| self.scratch != text) {
                self.repairs.push((FindingKind::KeyCase, Some(property.into())));
                return Ok(property.into());
            }
        }
        intake.model.store.shapes.key(node.text_in(&mut self.scratch).ok_or_else(|| half_a_pair(node))?)
    }

    fn value(&mut self, intake: &mut Intake, key: Key, declaration: Option<&Declaration>, value: Node) {
        let repairs = self.repairs.len();
        let understood = match declaration {
            _ if value.kind() == Kind::Null => {
                intake.draft.constant(key, Code::Null);
                return;
            }
            Some(declared) if declared.is_many() => self.many(intake, key, declared.value_type(), value),
            Some(declared) => self.single(intake, key, declared.value_type(), value),
            None => None,
        };
        if understood.is_none() {
            self.repairs.truncate(repairs);
            // With other content the value might be understood, so it makes no template.
            self.is_regular &= declaration.is_none();
            self.keep(intake, key, value);
        }
    }

    fn repair(&mut self, kind: FindingKind, key: Key) {
        self.repairs.push((kind, Some(key)));
    }

    fn many(&mut self, intake: &mut Intake, key: Key, value_type: ValueType, value: Node) -> Option<()> {
        self.items.clear();
        if value.is("[]") {
            self.repair(FindingKind::QuotedValue, key);
        } else if value.is_array() {
            for item in value.items() {
                match item.kind() {
                    Kind::Null => self.repair(FindingKind::NullInArray, key),
                    _ => self.list_item(intake, key, value_type, item)?,
                }
            }
        } else {
            self.repair(FindingKind::ScalarForArray, key);
            self.list_item(intake, key, value_type, value)?;
        }
        let code = if value_type == ValueType::String { Code::Texts } else { Code::Links };
        self.end_list(intake, key, code);
        Some(())
    }

    fn list_item(&mut self, intake: &mut Intake, key: Key, value_type: ValueType, item: Node) -> Option<()> {
        let word = match value_type {
            ValueType::String => intake.model.store.texts.push(item.text_in(&mut self.scratch)?),
            _ => self.link(intake, key, item, !self.items.is_empty())?.0,
        };
        self.items.push(word);
        Some(())
    }

    fn end_list(&mut self, intake: &mut Intake, key: Key, code: Code) {
        self.is_regular &= match (code, &self.items[..]) {
            (Code::Links, [first, _, ..]) => Link(*first) != Link::NIL,
            (Code::Texts, [_, ..]) => false,
            _ => true,
        };
        intake.draft.list(&mut intake.model.store, key, code, &self.items);
    }

    fn single(&mut self, intake: &mut Intake, key: Key, value_type: ValueType, mut value: Node) -> Option<()> {
        if value.is_array() {
            let mut items = value.items().filter(|item| item.kind() != Kind::Null);
            let (first, None) = (items.next(), items.next()) else { return None };
            self.repair(FindingKind::ArrayForScalar, key);
            match first {
                Some(item) => value = item,
                None => {
                    intake.draft.constant(key, Code::Null);
                    return Some(());
                }
            }
        }
        match (value_type, value.kind()) {
            (ValueType::Reference(_), _) => {
                let link = self.link(intake, key, value, false)?;
                intake.draft.link(&mut intake.model.store, key, link);
            }
            (ValueType::String, _) => self.text(intake, key, value)?,
            (ValueType::Boolean, Kind::True | Kind::False) | (ValueType::Integer | ValueType::Real, Kind::Number) => {
                self.keep(intake, key, value);
            }
            (ValueType::Boolean, _) => {
                let text = value.text_in(&mut self.scratch)?;
                let spelled = [("true", Code::True), ("false", Code::False)];
                let (_, code) = spelled.into_iter().find(|(name, _)| text.eq_ignore_ascii_case(name))?;
                intake.draft.constant(key, code);
                self.repair(FindingKind::QuotedValue, key);
            }
            (ValueType::Integer | ValueType::Real, _) => {
                let text = value.text()?;
                let number = Number::parse(&text)?;
                put_number(intake, key, number, &text, Code::QuotedDigits);
                match number {
                    Number::Inexact => self.is_regular = false,
                    _ => self.repair(FindingKind::QuotedValue, key),
                }
            }
            (ValueType::Enumeration(enumeration), _) => {
                let text = value.text_in(&mut self.scratch)?;
                let name = enumeration.literals().iter().find(|name| text.eq_ignore_ascii_case(name))?;
                intake.draft.put(Field::literal(key, enumeration, name)?);
                if text != *name {
                    self.repair(FindingKind::LiteralCase, key);
                }
            }
        }
        Some(())
    }

    /// Stores a value as it stands, whatever the metamodel says.
    fn keep(&mut self, intake: &mut Intake, key: Key, value: Node) {
        let is_plain_reference = |node: Node| reference_id(node).is_some() && node.members().count() == 1;
        let kept = match value.kind() {
            Kind::True => return intake.draft.constant(key, Code::True),
            Kind::False => return intake.draft.constant(key, Code::False),
            Kind::Number => {
                let number = Number::from_checked(value.source());
                self.hole(value.span(), Action::Number, matches!(number, Number::Real(_)));
                self.is_regular &= !matches!(number, Number::Inexact);
                return put_number(intake, key, number, value.source(), Code::Digits);
            }
            Kind::Array if value.items().all(is_plain_reference) => {
                self.many(intake, key, ValueType::Reference(Class::Element), value)
            }
            Kind::Object if is_plain_reference(value) => {
                self.single(intake, key, ValueType::Reference(Class::Element), value)
            }
            _ => self.text(intake, key, value),
        };
        if kept.is_none() {
            self.is_regular = false;
            self.scratch.clear();
            value.write_compact(&mut self.scratch);
            intake.draft.text(&mut intake.model.store, key, Code::Json, &self.scratch);
        }
    }

    fn text(&mut self, intake: &mut Intake, key: Key, value: Node) -> Option<()> {
        intake.draft.text(&mut intake.model.store, key, Code::Text, value.text_in(&mut self.scratch)?);
        self.hole(value.content(), Action::Text, false);
        Some(())
    }

    fn link(&mut self, intake: &mut Intake, key: Key, value: Node, is_next: bool) -> Option<Link> {
        let ids = &mut intake.model.store.ids;
        if value.is_string() {
            let link =
                ids.intern_id(Some(Id::from(value.text_in(&mut self.scratch)?)).filter(|id| id.uuid().is_some())?);
            self.repair(FindingKind::BareId, key);
            return Some(link);
        }
        let id = reference_id(value);
        let mut link = match id {
            Some(node) => ids.intern_id(node.text_in(&mut self.scratch)?.into()),
            None => value.member("@ref").or_else(|| value.member("@uri")).map(|_| Link::NIL)?,
        };
        if id.is_none() || value.members().nth(1).is_some() {
            self.scratch.clear();
            value.write_compact(&mut self.scratch);
            link = ids.decorate(link, &self.scratch);
        }
        match id.filter(|node| link.is_plain() && node.kind() == Kind::String) {
            Some(node) if is_next => self.hole(node.content(), Action::NextLink, false),
            Some(node) => self.hole(node.content(), Action::Link, link == Link::NIL),
            None => self.is_regular = false,
        }
        Some(link)
    }

    /// Marks the strings of a value that is dropped.
    fn skip(&mut self, value: Node) {
        let string =
            |node: Node<'_>| reference_id(node).or(Some(node).filter(|node| node.is_string())).map(Node::content);
        if let Some(span) = string(value) {
            self.hole(span, Action::Skip, false);
        } else if value.items().all(|item| item.members().count() == 1 && string(item).is_some()) {
            for (index, span) in value.items().filter_map(string).enumerate() {
                self.hole(span, if index == 0 { Action::Skip } else { Action::NextSkip }, false);
            }
        }
    }

    fn own_id_hole(&mut self, value: Node, id: Option<Node>) {
        if id.is_some_and(|id| id.raw() == value.raw()) {
            self.hole(value.content(), Action::OwnIdAgain, false);
        } else if value.is_string() && self.is_regular {
            // An `elementId` that equals the id only once unescaped must stay as it is.
            self.is_regular = value.kind() == Kind::String;
            self.hole(value.content(), Action::Skip, false);
        }
    }

    fn hole(&mut self, span: std::ops::Range<usize>, action: Action, other_exit: bool) {
        self.holes.push(Hole { span, action, other_exit });
    }

    fn order_holes(&mut self) {
        self.holes.order_by_key(|hole| hole.span.start);
        if let Some(first) = self.holes.iter_mut().find(|hole| hole.action == Action::OwnIdAgain) {
            first.action = Action::OwnId;
        }
    }
}

/// The keys that say what an element is and which.
#[derive(Default)]
struct Heading<'t> {
    type_name: Option<Node<'t>>,
    id: Option<Node<'t>>,
    element_id: Option<Node<'t>>,
    repeated: [Option<&'static str>; 2],
}

impl<'t> Heading<'t> {
    fn of(element: Node<'t>) -> Self {
        let mut heading = Self::default();
        for (key, value) in element.members().filter(|(_, value)| value.is_string()) {
            if key.is("@type") {
                heading.repeated[0] = heading.type_name.replace(value).map(|_| "@type");
            } else if key.is("@id") {
                heading.repeated[1] = heading.id.replace(value).map(|_| "@id");
            } else if key.is("elementId") || key.is("ElementId") {
                heading.element_id = Some(value);
            }
        }
        heading
    }
}

/// Such as a `documentation` that holds its words, which nothing could compute again.
fn is_text_for_other(declaration: Option<&Declaration>, value: Node) -> bool {
    let first = if value.is_array() { value.items().next() } else { Some(value) };
    first.is_some_and(Node::is_string) && declaration.is_some_and(|own| own.value_type() != ValueType::String)
}

fn reference_id(value: Node) -> Option<Node> {
    value.member("@id").filter(|id| id.is_string())
}

fn put_number(intake: &mut Intake, key: Key, number: Number, text: &str, inexact: Code) {
    let store = &mut intake.model.store;
    match number {
        Number::Integer(integer) => intake.draft.number(store, key, Code::Integer, integer as u64),
        Number::Real(real) => intake.draft.number(store, key, Code::Real, real.to_bits()),
        Number::Inexact => intake.draft.text(store, key, inexact, text),
    }
}

#[cold]
fn half_a_pair(node: Node) -> Error {
    Error::new(ErrorKind::Syntax, "a key, id or type holds half of a surrogate pair").at(node.span().start as u64)
}
