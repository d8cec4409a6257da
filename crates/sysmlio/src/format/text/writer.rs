//! Writes a model, or one element, as text. The notation is the printer's. This gives it names that
//! resolve, and keeps account of what it says.

use super::losses::Account;
use crate::base::finding::Findings;
use crate::notation::printer::{
    MAX_DEPTH, Medium, Mention, Part, Parts, Printer, Purpose, write_name_in,
};
use crate::notation::{Dialect, comments};
use crate::semantics::inference::scoping::{Preference, Resolver};
use crate::semantics::notation::split_qualified_name;
use crate::semantics::{Context, Node, names, tree};
use crate::store::Stored;
use crate::{Class, Error, ErrorKind, FindingKind, Property};

/// The text of one root, for a file of its own.
#[cfg_attr(not(any(feature = "fs", feature = "archive")), expect(dead_code))]
pub(crate) struct TextFile {
    /// The names and short names of its members.
    pub names: Vec<String>,
    pub dialect: Dialect,
    pub text: String,
}

/// What is to be written.
#[derive(Clone, Copy)]
pub(crate) enum Scope<'m> {
    /// The whole model as one text.
    Model,
    /// One text for each root.
    EachRoot,
    Element(Node<'m>),
}

pub(crate) struct Written {
    pub files: Vec<TextFile>,
    pub losses: Findings,
}

/// Without a dialect, each text is in the one that its elements need. The losses are found only if asked for.
// It is not inlined, so that a browser can fetch it with the library's outline.
#[inline(never)]
pub(crate) fn write<'m>(
    context: &'m Context,
    scope: Scope<'m>,
    dialect: Option<Dialect>,
    finds_losses: bool,
) -> Result<Written, Error> {
    let mut medium = FileMedium {
        resolver: Resolver::new(context),
        dialect: Dialect::SysML,
        account: Account::new(context, finds_losses),
    };
    let groups: Vec<Vec<Node>> = match scope {
        Scope::Model => vec![tree::roots(context).collect()],
        Scope::EachRoot => tree::roots(context).map(|root| vec![root]).collect(),
        Scope::Element(element) => vec![vec![element]],
    };
    let mut files = Vec::new();
    for tops in groups {
        let dialect = dialect.unwrap_or_else(|| dialect_for(&tops));
        medium.dialect = dialect;
        let mut parts = Vec::new();
        for &top in &tops {
            if !is_file_namespace(top) {
                parts.push(Part::of(top));
                continue;
            }
            medium.account.note_said(top, None);
            parts.append(&mut Parts::of(top).0);
        }
        let mut printer = Printer::new(&mut medium, dialect, Purpose::File);
        match scope {
            Scope::Element(element) if !is_file_namespace(element) => {
                if printer.element(element).is_none() {
                    continue;
                }
            }
            _ => printer.top_level(&parts),
        }
        if printer.is_too_deep {
            let message = format!(
                "the model nests deeper than the {MAX_DEPTH} levels that text may have; write it as JSON"
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let mut text = printer.out;
        text.drain(..text.len() - text.trim_start_matches('\n').len());
        if !text.is_empty() {
            text.push('\n');
        } else if !matches!(scope, Scope::Model) && !is_file_namespace(tops[0]) {
            continue;
        }
        files.push(TextFile {
            names: parts.iter().flat_map(names_of).collect(),
            dialect,
            text,
        });
    }
    Ok(Written {
        files,
        losses: medium.account.into_losses(),
    })
}

/// The name and the short name of a member or an alias.
fn names_of(part: &Part) -> impl Iterator<Item = String> {
    let properties = [
        (Property::Name, Property::MemberName),
        (Property::ShortName, Property::MemberShortName),
    ];
    properties.into_iter().filter_map(|(of_member, of_alias)| {
        let name = match part.member {
            Some(member) => names::effective_name(member, of_member).ok()?,
            None => part.via?.supplied_text(of_alias).map(Into::into),
        };
        name.map(Into::into)
    })
}

/// Whether it is a root namespace, which a text has around its members.
fn is_file_namespace(top: Node) -> bool {
    top.class() == Some(Class::Namespace) && names::is_root_namespace(top)
}

/// KerML if the trees have a declaration of that and none of SysML.
fn dialect_for(tops: &[Node]) -> Dialect {
    let mut dialect = Dialect::SysML;
    let mut waiting = tops.to_vec();
    while let Some(element) = waiting.pop() {
        let is_relationship_member = || {
            element.is_a(Class::Relationship)
                && !element.is_owned_relationship()
                && !element.is_a(Class::Dependency)
                && element.container().is_some()
        };
        match element.class().and_then(Dialect::of) {
            Some(Dialect::SysML) => return Dialect::SysML,
            Some(Dialect::KerML) if !is_file_namespace(element) => dialect = Dialect::KerML,
            None if is_relationship_member() || element.is_a(Class::Multiplicity) => {
                dialect = Dialect::KerML
            }
            _ => {}
        }
        // Both notations have the same expressions.
        if !crate::notation::printer::is_inline(element) {
            waiting.extend(element.contents());
        }
    }
    dialect
}

/// What SysML has in place of each metaclass of KerML, the more special ones first.
const NEAREST_IN_SYSML: [(Class, Class); 21] = {
    use crate::Class::*;
    [
        (SuccessionFlow, SuccessionFlowUsage),
        (Flow, FlowUsage),
        (Succession, SuccessionAsUsage),
        (BindingConnector, BindingConnectorAsUsage),
        (Connector, ConnectionUsage),
        (Invariant, AssertConstraintUsage),
        (BooleanExpression, ConstraintUsage),
        (Expression, CalculationUsage),
        (Step, ActionUsage),
        (MetadataFeature, MetadataUsage),
        (Feature, ReferenceUsage),
        (Predicate, ConstraintDefinition),
        (Function, CalculationDefinition),
        (Interaction, FlowDefinition),
        (Behavior, ActionDefinition),
        (Metaclass, MetadataDefinition),
        (Association, ConnectionDefinition),
        (Structure, ItemDefinition),
        (DataType, AttributeDefinition),
        (Type, OccurrenceDefinition),
        (Namespace, Package),
    ]
};

struct FileMedium<'m> {
    resolver: Resolver<'m>,
    dialect: Dialect,
    account: Account<'m>,
}

impl<'m> FileMedium<'m> {
    fn write_segments(&self, segments: impl Iterator<Item = impl AsRef<str>>, out: &mut String) {
        for (position, segment) in segments.enumerate() {
            match (position, segment.as_ref()) {
                (0, "$") => out.push('$'),
                (_, name) => {
                    out.push_str(if position > 0 { "::" } else { "" });
                    write_name_in(self.dialect, name, out);
                }
            }
        }
    }
}

impl<'m> Medium<'m> for FileMedium<'m> {
    fn write_name_of(&mut self, mention: Mention<'m>, out: &mut String) {
        let Mention {
            relationship,
            end,
            link,
            ..
        } = mention;
        if let Some(name) =
            crate::semantics::notation::name_in_reference(relationship.store(), link)
        {
            return self.write_segments(split_qualified_name(&name).iter(), out);
        }
        let preference = if mention.prefers_short_name {
            Preference::ShortName
        } else {
            Preference::Name
        };
        let spelled = self
            .resolver
            .shortest_name(relationship, end, link, preference);
        if !spelled.as_ref().is_some_and(|spelled| spelled.resolves) {
            self.account
                .note(FindingKind::LostTarget, relationship, None);
        }
        let Some(spelled) = spelled else {
            let id = relationship
                .store()
                .ids
                .target_id(link)
                .map(|id| id.to_string());
            return write_name_in(self.dialect, id.as_deref().unwrap_or("…"), out);
        };
        out.push_str(if spelled.is_global { "$::" } else { "" });
        for (position, name) in spelled.segments.iter().enumerate() {
            out.push_str(if position > 0 { "::" } else { "" });
            write_name_in(self.dialect, name, out);
        }
    }

    fn written_class(&mut self, element: Node<'m>) -> Option<Class> {
        let class = element.class()?;
        let is_of_other_notation = class.is_a(Class::Namespace)
            && !class.is_a(Class::Package)
            && Dialect::of(class) != Some(Dialect::SysML);
        if crate::notation::printer::is_inline(element) {
            return None;
        }
        if self.dialect == Dialect::KerML || !is_of_other_notation {
            return Some(class);
        }
        let &(_, nearest) = NEAREST_IN_SYSML
            .iter()
            .find(|it| class.is_a(it.0))
            .filter(|_| !class.is_a(Class::Multiplicity))?;
        self.note_changed(element, None);
        Some(nearest)
    }

    fn write_comment(&mut self, element: Node<'m>, body: &str, indent: &str, out: &mut String) {
        let start = out.len();
        comments::write_body(body, indent, out);
        if self.account.is_kept() {
            let mut read_again = String::new();
            comments::read_body(&out[start..], &mut read_again);
            if read_again != body {
                self.note_changed(element, Some(Property::Body));
            }
        }
    }

    fn note_said(&mut self, element: Node<'m>, property: Option<Property>) {
        self.account.note_said(element, property);
    }

    fn note_changed(&mut self, element: Node<'m>, property: Option<Property>) {
        self.account.note(
            FindingKind::LostValue,
            element,
            Some(property.map_or("@type", Property::name)),
        );
    }
}
