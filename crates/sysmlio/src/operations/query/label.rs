//! Labels: one line for an element in the style of the textual notation, such as
//! `part engine : Engine [1]`.
//!
//! Invariant: a label begins with the element's [`keyword`], so that a front end can style the two
//! parts differently.

use super::keyword::keyword;
use super::naming::{short_target_name, target_name};
use super::{expression, known_links};
use crate::semantics::notation::write_name;
use crate::semantics::{Node, OwnedAs};
use crate::store::{Link, Stored};
use crate::{Class, Property};

/// A comment's label ends after this many characters.
const COMMENT_LENGTH: usize = 72;

/// The kinds of specialization with their symbols. A relationship counts as the first kind that it
/// is.
pub(super) const SPECIALIZATIONS: [(Class, &str); 4] = [
    (Class::FeatureTyping, ":"),
    (Class::Redefinition, ":>>"),
    (Class::ReferenceSubsetting, "::>"),
    (Class::Specialization, ":>"),
];

pub(crate) fn label(node: Node) -> String {
    let mut label = Label {
        node,
        text: keyword(node),
    };
    label.write_names();
    if node.is_a(Class::Type) {
        label.write_types_without_typing();
        label.write_specializations();
        label.write_multiplicity();
        label.write_connector_ends();
        label.write_value();
    } else if let Some(body) = node.supplied_text(Property::Body) {
        label.write_comment(body);
    } else if node.is_a(Class::Relationship) {
        label.write_relationship_ends();
    }
    debug_assert!(label.text.starts_with(&keyword(node)));
    label.text
}

/// A label that is being written. Each method appends its part, with a space before it, if the
/// element has that part.
struct Label<'m> {
    node: Node<'m>,
    text: String,
}

impl Label<'_> {
    fn write_names(&mut self) {
        let node = self.node;
        if let Some(short_name) = node.supplied_text(Property::DeclaredShortName) {
            self.text.push_str(" <");
            write_name(short_name, &mut self.text);
            self.text.push('>');
        }
        // Old files have only `name`. But a redefining feature takes its name from the redefined
        // one, shown later.
        let undeclared_name = || {
            let redefines_nothing = matches!(node.first_owned(Class::Redefinition), Ok(None));
            node.supplied_text(Property::Name)
                .filter(|_| redefines_nothing)
        };
        if let Some(name) = node
            .supplied_text(Property::DeclaredName)
            .or_else(undeclared_name)
        {
            self.text.push(' ');
            write_name(name, &mut self.text);
        }
    }

    /// Tools that write no relationships give a feature only its `type`, or a narrower property.
    fn write_types_without_typing(&mut self) {
        let node = self.node;
        if node.is_a(Class::Feature)
            && node.owned_as() != Some(OwnedAs::RelatedElement)
            && matches!(node.first_owned(Class::Specialization), Ok(None))
        {
            self.write_targets(":", known_links(node, Property::Type).iter());
        }
    }

    fn write_specializations(&mut self) {
        let node = self.node;
        let kind_of = |relationship: Node| {
            SPECIALIZATIONS
                .into_iter()
                .find(|&(class, _)| relationship.is_a(class))
        };
        for (class, symbol) in SPECIALIZATIONS {
            let explicit = node.contents().filter(|&content| {
                content.is_owned_relationship()
                    && kind_of(content).is_some_and(|(kind, _)| kind == class)
                    && !content.is_true(Property::IsImplied)
            });
            let generals = explicit
                .filter_map(|relationship| known_links(relationship, Property::Target).first());
            self.write_targets(symbol, generals);
        }
    }

    /// Writes `symbol` and the names of the targets, if there are any.
    fn write_targets(&mut self, symbol: &str, targets: impl Iterator<Item = Link>) {
        for (position, link) in targets.enumerate() {
            match position {
                0 => self.text.extend([" ", symbol, " "]),
                _ => self.text.push_str(", "),
            }
            self.text
                .push_str(&short_target_name(self.node.context(), link));
        }
    }

    fn write_multiplicity(&mut self) {
        if let Some(link) = known_links(self.node, Property::Multiplicity).first()
            && let Some(bounds) = self
                .node
                .context()
                .resolve(link)
                .and_then(expression::bounds)
        {
            self.text.extend([" ", &bounds]);
        }
    }

    fn write_connector_ends(&mut self) {
        if !self.node.is_a(Class::Connector) {
            return;
        }
        let ends = known_links(self.node, Property::RelatedFeature);
        let names: Vec<_> = ends
            .iter()
            .map(|link| short_target_name(self.node.context(), link))
            .collect();
        if !names.is_empty() {
            let separator = if names.len() == 2 { " to " } else { ", " };
            self.text.extend([" (", &names.join(separator), ")"]);
        }
    }

    /// Writes the expression that is its value, or that it is itself.
    fn write_value(&mut self) {
        let node = self.node;
        let valuation = node
            .contents()
            .find(|content| content.is_a(Class::FeatureValue));
        let value = valuation.and_then(|valuation| {
            known_links(valuation, Property::Target)
                .iter()
                .find_map(|link| node.context().resolve(link))
        });
        if let Some(value) = value.or_else(|| expression::is_inline(node).then_some(node)) {
            self.text.extend([" = ", &expression::text(value)]);
        }
    }

    /// Writes the start of a comment, on one line.
    fn write_comment(&mut self, body: &str) {
        let words: Vec<_> = body.split_whitespace().take(COMMENT_LENGTH).collect();
        let line = words.join(" ");
        match line.char_indices().nth(COMMENT_LENGTH) {
            Some((end, _)) => self.text.extend([" /* ", &line[..end], "… */"]),
            None => self.text.extend([" /* ", &line, " */"]),
        }
    }

    fn write_relationship_ends(&mut self) {
        let node = self.node;
        match node.supplied_text(Property::MemberName) {
            Some(alias) if !node.is_a(Class::OwningMembership) => {
                self.text.push(' ');
                write_name(alias, &mut self.text);
                self.text.push_str(" for");
            }
            _ if node.is_a(Class::Dependency) => {
                let sources = self.names_under(Property::Source);
                self.text.extend([" from ", &sources, " to"]);
            }
            _ => {}
        }

        // The target of a membership import is a membership, and people think of its member.
        let imported_member = node
            .is_a(Class::MembershipImport)
            .then(|| known_links(node, Property::ImportedElement));
        let targets = match imported_member.and_then(|links| links.first()) {
            Some(member) => target_name(node.context(), member),
            None => self.names_under(Property::Target),
        };
        if !targets.is_empty() {
            self.text.extend([" ", &targets]);
        }
        if node.is_a(Class::NamespaceImport) {
            self.text.push_str("::*");
        }
        if node.is_true(Property::IsRecursive) {
            self.text.push_str("::**");
        }
    }

    /// The names of a property's targets, with commas. An import gives qualified names.
    fn names_under(&self, property: Property) -> String {
        let name_of = if self.node.is_a(Class::Import) {
            target_name
        } else {
            short_target_name
        };
        let links = known_links(self.node, property);
        let names: Vec<_> = links
            .iter()
            .map(|link| name_of(self.node.context(), link))
            .collect();
        names.join(", ")
    }
}
