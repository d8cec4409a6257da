//! Writes XMI as the Pilot does: ownership as nesting, and only the stored values that differ from their defaults.
//!
//! Invariant: what is left out or changed here is what [`losses`](super::losses) reports.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use uuid::Uuid;

pub(crate) use super::losses::find as losses;
use super::markup::{self, append, attribute, new_line};
use super::supplements::{self, Supplement};
use crate::base::metamodel::{Declaration, Slot, ValueType};
use crate::base::sorting;
use crate::format::CHUNK;
use crate::notation::printer::is_bare_default_value;
use crate::semantics::library::projects::home_of;
use crate::semantics::supplied::{Standing, standing};
use crate::semantics::{Context, Node, OwnedAs};
use crate::store::{Cell, Link, RowId, Stored};
use crate::{Class, Id, Property};

const DECLARATION: &str = r#"<?xml version="1.0" encoding="ASCII"?>"#;
const NAMESPACES: &str = concat!(
    r#" xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI""#,
    r#" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance""#,
    r#" xmlns:sysml="https://www.omg.org/spec/SysML/20250201""#
);
/// The Pilot's files expect the library's XMI beside their own folder.
const LIBRARY_FOLDER: &str = "../sysml.library.xmi";
const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');
const RELATIONSHIP: &str = "ownedRelationship";
const RELATED_ELEMENT: &str = "ownedRelatedElement";

/// The files of a model that is written with one for each root.
pub(crate) struct Files {
    names: Vec<String>,
    /// By row, the position of its file.
    positions: Vec<u32>,
}

impl Files {
    /// `names` has one for each of `roots`.
    #[cfg(feature = "fs")]
    pub fn new(context: &Context, roots: &[Node], names: Vec<String>) -> Self {
        let mut positions = vec![0; context.store().rows.len()];
        for (position, &root) in (0..).zip(roots) {
            for row_id in crate::semantics::ownership::subtree(root) {
                positions[row_id.index()] = position;
            }
        }
        Self { names, positions }
    }

    /// The name of the file that has `target`, unless that also has `source`.
    fn other_file(&self, source: Node, target: Node) -> Option<&str> {
        let position = self.positions[target.row_id().index()];
        let is_other = position != self.positions[source.row_id().index()];
        is_other.then(|| self.names[position as usize].as_str())
    }
}

/// What is still to be written.
enum Step {
    /// An element under this tag, or else at the top.
    Open(RowId, Option<&'static str>),
    /// An element within a membership that the model lacks.
    OpenWithMembership(RowId),
    Close(Cow<'static, str>),
}

/// Writes one file.
pub(crate) struct XmiWriter<'f> {
    steps: Vec<Step>,
    depth: usize,
    /// How many roots the file has, until it has begun.
    unwritten_roots: Option<usize>,
    files: Option<&'f Files>,
}

/// The elements that nothing in the model holds.
pub(crate) fn roots(context: &Context, is_sorted: bool) -> Vec<Node<'_>> {
    let mut roots: Vec<_> = (context.nodes().filter(|it| it.container().is_none())).collect();
    if is_sorted {
        sorting::sort_by_key(&mut roots, |root| root.id());
    }
    roots
}

impl<'f> XmiWriter<'f> {
    pub fn new(roots: &[Node], files: Option<&'f Files>) -> Self {
        let mut steps = Vec::new();
        if roots.len() != 1 {
            steps.push(Step::Close("xmi:XMI".into()));
        }
        steps.extend(roots.iter().rev().map(|it| Step::Open(it.row_id(), None)));
        Self {
            steps,
            depth: 0,
            unwritten_roots: Some(roots.len()),
            files,
        }
    }

    /// Appends the next bytes to `out`, and returns whether more are to come.
    // It is not inlined, so that a browser can fetch it with the library's outline.
    #[inline(never)]
    pub fn write_chunk(&mut self, context: &Context, out: &mut Vec<u8>) -> bool {
        let full_length = out.len() + CHUNK;
        if let Some(root_count) = self.unwritten_roots.take() {
            append([DECLARATION], out);
            if root_count != 1 {
                append(["\n<xmi:XMI", NAMESPACES, ">"], out);
                self.depth = 1;
            }
        }
        while out.len() < full_length {
            match self.steps.pop() {
                Some(Step::Open(row_id, tag)) => self.open(context.node(row_id), tag, out),
                Some(Step::OpenWithMembership(row_id)) => {
                    self.open_membership(context.node(row_id), out)
                }
                Some(Step::Close(tag)) => {
                    self.depth -= 1;
                    new_line(self.depth, out);
                    append(["</", &tag, ">"], out);
                }
                None => {
                    out.push(b'\n');
                    return false;
                }
            }
        }
        true
    }

    fn open(&mut self, element: Node, tag: Option<&'static str>, out: &mut Vec<u8>) {
        let class_name = written_class_name(element);
        new_line(self.depth, out);
        match tag {
            Some(tag) => append(["<", tag, " xsi:type=\"sysml:", class_name, "\""], out),
            None if self.depth == 0 => append(["<sysml:", class_name, NAMESPACES], out),
            None => append(["<sysml:", class_name], out),
        }
        let mut inner_tags = Vec::new();
        self.write_values(element, out, &mut inner_tags);
        if let Some(supplement) = supplements::for_element(element) {
            self.write_supplement(element, &supplement, &mut inner_tags);
        }
        if inner_tags.is_empty() && element.contents().next().is_none() {
            return append(["/>"], out);
        }
        out.push(b'>');
        out.append(&mut inner_tags);
        self.depth += 1;
        let tag = tag.map_or_else(|| format!("sysml:{class_name}").into(), Cow::Borrowed);
        self.steps.push(Step::Close(tag));
        for content in element.contents().rev() {
            self.steps.push(match tag_of_content(element, content) {
                Some(tag) => Step::Open(content.row_id(), Some(tag)),
                None => Step::OpenWithMembership(content.row_id()),
            });
        }
    }

    fn open_membership(&mut self, member: Node, out: &mut Vec<u8>) {
        let is_in_type = member.container().is_some_and(|it| it.0.is_a(Class::Type));
        let class = match member.class() {
            _ if is_bare_default_value(member) => Class::FeatureValue,
            Some(class) if is_in_type && class.is_featured() => Class::FeatureMembership,
            _ => Class::OwningMembership,
        };
        begin_added_relationship(class, member, "owningMembership", self.depth, out);
        if class == Class::FeatureValue {
            attribute("isDefault", "true", out);
        }
        out.push(b'>');
        self.depth += 1;
        self.steps.push(Step::Close(RELATIONSHIP.into()));
        self.steps
            .push(Step::Open(member.row_id(), Some(RELATED_ELEMENT)));
    }

    fn write_supplement(&mut self, element: Node, supplement: &Supplement, out: &mut Vec<u8>) {
        let Some(target) = supplement.class.effective(supplement.target) else {
            return;
        };
        self.depth += 1;
        for (position, &link) in supplement.links.iter().enumerate() {
            let role = format!("{}/{position}", supplement.derived);
            begin_added_relationship(supplement.class, element, &role, self.depth, out);
            if let (Some(source), Some(id)) = (supplement.source, element.id()) {
                attribute(source.name(), &written_id(id).to_string(), out);
            }
            let mut inner_tags = Vec::new();
            self.write_links(element, target, &[link], out, &mut inner_tags);
            out.push(b'>');
            out.append(&mut inner_tags);
            new_line(self.depth, out);
            append(["</", RELATIONSHIP, ">"], out);
        }
        self.depth -= 1;
    }

    /// Writes attributes to `out`, and the values that need tags of their own to `inner_tags`.
    fn write_values(&self, element: Node, out: &mut Vec<u8>, inner_tags: &mut Vec<u8>) {
        if let Some(id) = element.id() {
            attribute("xmi:id", written_id(id).text(&mut [0; 36]), out);
            let buffer = &mut [0; 36];
            let element_id = element.supplied_text(Property::ElementId);
            attribute("elementId", element_id.unwrap_or(id.text(buffer)), out);
        }
        for slot in element.fields().iter().filter_map(|field| field.slot()) {
            let Some((declaration, cell)) = written_value(element, slot) else {
                continue;
            };
            let name = declaration.property().name();
            match cell {
                Cell::Boolean(flag) => attribute(name, if flag { "true" } else { "false" }, out),
                Cell::Integer(integer) => attribute(name, &integer.to_string(), out),
                Cell::Real(real) => attribute(name, &format!("{real:?}"), out),
                Cell::OwnId(id) => attribute(name, id.text(&mut [0; 36]), out),
                Cell::Text(text) | Cell::Digits(text) | Cell::QuotedDigits(text) => {
                    attribute(name, text, out)
                }
                Cell::Texts(texts) => {
                    for text in element.store().texts.get_all(texts) {
                        new_line(self.depth + 1, inner_tags);
                        append(["<", name, ">"], inner_tags);
                        markup::text(text, inner_tags);
                        append(["</", name, ">"], inner_tags);
                    }
                }
                Cell::Link(link) => {
                    self.write_links(element, declaration, &[link], out, inner_tags)
                }
                Cell::Links(links) => {
                    let links: Vec<_> = links.iter().collect();
                    self.write_links(element, declaration, &links, out, inner_tags)
                }
                Cell::Null | Cell::EmptyList | Cell::Json(_) => {}
            }
        }
    }

    /// References are an attribute if all lead into this file, and otherwise a tag each.
    fn write_links(
        &self,
        element: Node,
        declaration: &Declaration,
        links: &[Link],
        out: &mut Vec<u8>,
        inner_tags: &mut Vec<u8>,
    ) {
        let name = declaration.property().name();
        let targets: Vec<_> = (links.iter())
            .filter_map(|&link| self.target(element, link))
            .collect();
        if targets.iter().all(|target| target.file.is_none()) {
            let ids: Vec<_> = targets.iter().map(|it| it.id.to_string()).collect();
            if !ids.is_empty() {
                attribute(name, &ids.join(" "), out);
            }
            return;
        }
        for target in targets {
            new_line(self.depth + 1, inner_tags);
            append(["<", name], inner_tags);
            // A reader makes a stand-in for the target, and cannot make one of an abstract metaclass.
            if let ValueType::Reference(declared) = declaration.value_type()
                && declared.is_abstract()
            {
                let class = target.class.unwrap_or(Class::Dependency);
                append([" xsi:type=\"sysml:", class.name(), "\""], inner_tags);
            }
            let file = target.file.unwrap_or_default();
            let file = utf8_percent_encode(&file, ESCAPED_IN_PATHS);
            attribute("href", &format!("{file}#{}", target.id), inner_tags);
            append(["/>"], inner_tags);
        }
    }

    fn target<'m>(&self, source: Node<'m>, link: Link) -> Option<Target<'m>> {
        let id = source.store().ids.target_id(link)?;
        let (id, file, class) = if let Some(target) = source.context().resolve(link) {
            let file = self.files.and_then(|it| it.other_file(source, target));
            // A UUID may be spelled in another case here than at its element.
            (target.id()?, file.map(String::from), target.class())
        } else if let Some(home) = home_of(id) {
            let folder = home.project.folder();
            let extension = extension(home.project.is_of_kerml());
            let file = format!("{LIBRARY_FOLDER}/{folder}/{}.{extension}", home.package);
            (id.uuid()?.into(), Some(file), Some(home.class))
        } else {
            (id, Some(String::new()), None)
        };
        let id = written_id(id);
        Some(Target { id, file, class })
    }
}

/// Begins the tag of a relationship that the model lacks. Its id follows from `element` and from its `role` for that.
fn begin_added_relationship(
    class: Class,
    element: Node,
    role: &str,
    depth: usize,
    out: &mut Vec<u8>,
) {
    new_line(depth, out);
    append(
        ["<", RELATIONSHIP, " xsi:type=\"sysml:", class.name(), "\""],
        out,
    );
    if let Some(id) = element.id() {
        let id = Uuid::new_v5(&id.uuid_or_name_based(), role.as_bytes()).to_string();
        attribute("xmi:id", &id, out);
        attribute("elementId", &id, out);
    }
}

struct Target<'m> {
    id: Id<'m>,
    /// `None` within this file. It is empty where the file is not known.
    file: Option<String>,
    class: Option<Class>,
}

/// The name of the first member, and the extension for a file with this root.
#[cfg(feature = "fs")]
pub(crate) fn name_and_extension(root: Node<'_>) -> (Option<Cow<'_, str>>, &str) {
    use crate::notation::Dialect;
    use crate::semantics::{names, tree};

    let mut members = std::iter::once(root).chain(tree::children(root));
    let name = members.find_map(|member| names::name_or_short_name(member).ok()?);
    let mut has_kerml = false;
    let mut waiting = Vec::from_iter(root.contents());
    while let Some(element) = waiting.pop() {
        match element.class().and_then(Dialect::of) {
            Some(Dialect::SysML) => return (name, extension(false)),
            dialect => has_kerml |= dialect.is_some(),
        }
        waiting.extend(element.contents());
    }
    (name, extension(has_kerml))
}

fn extension(is_kerml: bool) -> &'static str {
    if is_kerml { "kermlx" } else { "sysmlx" }
}

/// The id itself, or a UUID in place of one that a reference could not give.
pub(super) fn written_id(id: Id<'_>) -> Id<'_> {
    match id.borrowed_text() {
        Some(text) if !markup::is_plain_word(text) => id.uuid_or_name_based().into(),
        _ => id,
    }
}

pub(super) fn written_class_name(element: Node<'_>) -> &str {
    let name = element.class_name();
    let is_name = name.starts_with(|it: char| it.is_ascii_alphabetic()) && name.is_ascii();
    if element.class() == Some(Class::Import) {
        // Older files have this for a namespace's import. It has since become abstract.
        Class::NamespaceImport.name()
    } else if is_name && markup::is_plain_word(name) {
        name
    } else {
        Class::Element.name()
    }
}

/// The tag under which `content` stands in its container. There is none if a membership must come between.
pub(super) fn tag_of_content(container: Node, content: Node) -> Option<&'static str> {
    let may_be_relationship = |it: Node| it.tag().effective_class().is_a(Class::Relationship);
    let is_only_relationship = content.class().is_some_and(Class::is_plain_relationship)
        && !content.is_a(Class::Dependency);
    match content.owned_as()? {
        OwnedAs::Relationship if may_be_relationship(content) => Some(RELATIONSHIP),
        OwnedAs::RelatedElement if may_be_relationship(container) => Some(RELATED_ELEMENT),
        _ if container.is_a(Class::Membership) => Some(RELATED_ELEMENT),
        _ if is_only_relationship => Some(RELATIONSHIP),
        _ => None,
    }
}

/// The property and the value that are written for what `element` has in `slot`, other than its id and ownership.
pub(super) fn written_value(
    element: Node<'_>,
    slot: Slot,
) -> Option<(&'static Declaration, Cell<'_>)> {
    let declaration = element.declaration_at(slot);
    let declared_twin = match declaration.property() {
        Property::ElementId
        | Property::OwnedRelationship
        | Property::OwnedRelatedElement
        | Property::OwningRelationship
        | Property::OwningRelatedElement => return None,
        Property::Source if element.class() == Some(Class::Import) => return None,
        Property::Target if element.class() == Some(Class::Import) => {
            let namespace = Cell::Link(element.supplied_link(Property::Target)?);
            return Some((
                Class::NamespaceImport.effective(Property::Target)?,
                namespace,
            ));
        }
        Property::Name => Property::DeclaredName,
        Property::ShortName => Property::DeclaredShortName,
        _ if declaration.is_derived() => return None,
        _ => {
            let cell = element.stored_cell(slot);
            // The Pilot may have only the default of the property that this one redefines.
            let is_default = (std::iter::once(declaration)
                .chain(declaration.redefines().filter(|it| it.default().is_some())))
            .all(|it| element.store().identical(cell, element.default_cell(it)));
            return (!is_default).then_some((declaration, cell));
        }
    };
    // Older files have only `name`.
    let is_only_name = match standing(element, slot) {
        Standing::Source => true,
        Standing::Unconfirmed => !element.mentions(Property::DeclaredName),
        Standing::Redundant | Standing::Implied => false,
    };
    let twin = element.declaration_at(element.slot(declared_twin)?);
    is_only_name.then_some((twin, element.supplied_at(slot)?))
}
