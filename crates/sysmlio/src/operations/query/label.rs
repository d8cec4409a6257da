//! Labels: one line for an element, such as `part engine : Engine [1]`.
//!
//! A label is the head of the element's declaration, as the notation's printer writes that for a file. Only
//! the names differ. A label has each target's own name, whether or not that would resolve, so it needs no
//! inference.
//!
//! Invariant: a label begins with the element's [`keyword`], so that a front end can style the two parts
//! differently.

use std::ops::Range;

use super::naming::{short_target_name, target_name};
use super::outer;
use crate::notation::Dialect;
use crate::notation::printer::{Medium, Mention, Parts, Printer, Purpose, known_links};
use crate::semantics::notation::write_name;
use crate::semantics::{Node, library, tree};
use crate::store::Stored;
use crate::{Class, Element, Property};

/// A comment's label ends after this many characters.
const COMMENT_LENGTH: usize = 72;

struct Label {
    text: String,
    keywords_end: usize,
    #[cfg_attr(not(feature = "values"), expect(dead_code))]
    clauses: [Range<usize>; 3],
}

pub(crate) fn label(node: Node) -> String {
    print(node, Purpose::Label).0.text
}

/// The label of an element that may be implied or of the library.
pub(crate) fn of_any_layer(element: Element) -> String {
    let mut text = without_implied(element);
    if element.model().shows_implied() {
        outer::write_implied(element, &mut text);
    }
    text
}

/// The same without its implied relationships, even where the model shows those.
pub(crate) fn without_implied(element: Element) -> String {
    element
        .stored()
        .map_or_else(|| outer::label(element), label)
}

pub(crate) fn keyword_in_any_layer(element: Element) -> String {
    element
        .stored()
        .map_or_else(|| outer::keyword(element), keyword)
}

/// The keywords with which its label begins. A few declarations have none, such as `:>> mass = 2`.
pub(crate) fn keyword(node: Node) -> String {
    let (mut label, _) = print(node, Purpose::Outline);
    // That writes no names and no numbers, and keywords such as `#safety part` and `end [1] part` have some.
    if label.text[..label.keywords_end].contains('…') {
        label = print(node, Purpose::Label).0;
    }
    label.text.truncate(label.keywords_end);
    label.text
}

/// The trigger, the guard and the effect in the label of a transition, without their keywords.
#[cfg(feature = "values")]
pub(crate) fn transition_clauses(node: Node) -> [Option<String>; 3] {
    let Label { text, clauses, .. } = print(node, Purpose::Label).0;
    clauses.map(|clause| Some(text.get(clause)?.trim().to_owned()).filter(|it| !it.is_empty()))
}

/// The parts of an element that its label does not show.
pub(super) fn parts_beside_label(node: Node<'_>) -> Parts<'_> {
    print(node, Purpose::Outline).1
}

fn print(node: Node<'_>, purpose: Purpose) -> (Label, Parts<'_>) {
    let class = node.class().unwrap_or(Class::Element);
    let is_of_kerml = class.is_a(Class::Multiplicity)
        || (class.is_a(Class::Relationship) && !class.is_a(Class::Membership));
    let dialect = match Dialect::of(class) {
        Some(dialect) => dialect,
        None if is_of_kerml && !class.is_a(Class::Import) && class != Class::Dependency => {
            Dialect::KerML
        }
        None if matches!(class, Class::FlowEnd | Class::PayloadFeature) => Dialect::KerML,
        None => Dialect::SysML,
    };
    let mut medium = LabelMedium { purpose };
    let mut printer = Printer::new(&mut medium, dialect, purpose);
    match printer.element(node) {
        Some(parts) => {
            let keywords_end = printer.keywords_end.unwrap_or(printer.out.len());
            (
                Label {
                    text: printer.out,
                    keywords_end,
                    clauses: printer.clauses,
                },
                parts,
            )
        }
        None if node.is_owned_relationship() => (label_without_notation(node), Parts(Vec::new())),
        None => (label_without_notation(node), Parts::of(node)),
    }
}

/// For an element that text does not declare by itself, such as a membership, or whose metaclass is unknown.
fn label_without_notation(node: Node) -> Label {
    let mut text = match node.class() {
        Some(class) => lower_case_words(class.name()),
        None => node.class_name().to_owned(),
    };
    let keywords_end = text.len();
    let names = [Property::DeclaredName, Property::Name, Property::MemberName];
    let name = names
        .into_iter()
        .find_map(|property| node.supplied_text(property));
    let target = known_links(node, Property::Target).first();
    if let Some(name) = name.filter(|_| target.is_none() || !node.is_a(Class::Membership)) {
        text.push(' ');
        write_name(name, &mut text);
    }
    if let Some(target) = target {
        text.extend([" ", &short_target_name(node.context(), target)]);
    }
    Label {
        text,
        keywords_end,
        clauses: Default::default(),
    }
}

/// Turns `UseCase` into `use case`.
pub(crate) fn lower_case_words(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && !words.is_empty() {
            words.push(' ');
        }
        words.push(letter.to_ascii_lowercase());
    }
    words
}

struct LabelMedium {
    purpose: Purpose,
}

impl<'m> Medium<'m> for LabelMedium {
    fn write_name_of(&mut self, mention: Mention<'m>, out: &mut String) {
        let Mention {
            relationship,
            mut link,
            ..
        } = mention;
        if self.purpose == Purpose::Outline {
            return out.push('…');
        }
        let context = relationship.context();
        let target = context.resolve(link);
        if mention.prefers_short_name
            && let Some(short_name) = match target {
                Some(unit) => unit.supplied_text(Property::DeclaredShortName),
                None => (context.store().ids.target_id(link)).and_then(library::short_name),
            }
        {
            return write_name(short_name, out);
        }
        if relationship.is_a(Class::ConjugatedPortTyping) {
            // The `~` has been written, and goes before the name of the original.
            link = target.and_then(tree::parent).map_or(link, Node::as_link);
            let of_library =
                target.map_or_else(|| library::name(context.store().ids.id(link)), |_| None);
            return match of_library.and_then(|name| name.split_once("::'~")) {
                Some((original, _)) => out.push_str(original),
                None => out.push_str(&short_target_name(context, link)),
            };
        }
        if !relationship.is_a(Class::Import) {
            return out.push_str(&short_target_name(context, link));
        }
        // An import has a qualified name. That of a membership is its member's, or the alias that it gives.
        let membership = target.filter(|target| target.is_a(Class::Membership));
        let member = membership.and_then(|it| known_links(it, Property::Target).first());
        let given_name = membership.and_then(|it| it.supplied_text(Property::MemberName));
        match (
            member,
            library::name(context.store().ids.id(link)),
            given_name,
        ) {
            (None, Some(name), _) => out.push_str(name),
            (_, _, Some(name))
                if member.is_none()
                    || membership.and_then(Node::class) == Some(Class::Membership) =>
            {
                write_name(name, out)
            }
            _ => out.push_str(&target_name(context, member.unwrap_or(link))),
        }
    }

    fn written_class(&mut self, element: Node<'m>) -> Option<Class> {
        element
            .class()
            .filter(|&class| class != Class::ConjugatedPortDefinition)
    }

    /// Writes the start of a comment, on one line.
    fn write_comment(&mut self, _: Node<'m>, body: &str, _: &str, out: &mut String) {
        let words: Vec<_> = body.split_whitespace().take(COMMENT_LENGTH).collect();
        let line = words.join(" ");
        match line.char_indices().nth(COMMENT_LENGTH) {
            Some((end, _)) => out.extend(["/* ", &line[..end], "… */"]),
            None => out.extend(["/* ", &line, " */"]),
        }
    }
}
