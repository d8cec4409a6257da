//! Elements, references and values in the words of an engineer.

use std::fmt::{self, Write};

use super::expression;
use crate::derived::{Way, escape};
use crate::store::Link;
use crate::{Class, Element, Property, Reference, Value, library};

/// A comment's label ends after this many characters.
const COMMENT_LENGTH: usize = 72;
/// Below this, qualified names are no help, and a list of them would be quadratic.
const DEEPEST_QUALIFIED: usize = 64;

/// The keywords of the textual notation that do not follow from the metaclass's name.
const KEYWORDS: [(&str, &str); 30] = [
    ("AcceptAction", "accept"),
    ("AnalysisCase", "analysis"),
    ("AssignmentAction", "assign"),
    ("Association", "assoc"),
    ("AssociationStructure", "assoc struct"),
    ("BindingConnector", "binding"),
    ("BindingConnectorAs", "binding"),
    ("Calculation", "calc"),
    ("DataType", "datatype"),
    ("DecisionNode", "decide"),
    ("Documentation", "doc"),
    ("Enumeration", "enum"),
    ("Expression", "expr"),
    ("ForkNode", "fork"),
    ("Invariant", "inv"),
    ("JoinNode", "join"),
    ("Membership", "alias"),
    ("MembershipExpose", "expose"),
    ("MembershipImport", "import"),
    ("MergeNode", "merge"),
    ("MetadataFeature", "metadata"),
    ("NamespaceExpose", "expose"),
    ("NamespaceImport", "import"),
    ("Reference", "ref"),
    ("SendAction", "send"),
    ("Structure", "struct"),
    ("SuccessionAs", "succession"),
    ("TextualRepresentation", "rep"),
    ("VerificationCase", "verification"),
    ("EventOccurrence", "event"),
];

/// The memberships that give their member a keyword.
const ROLES: [(Class, &str); 5] = [
    (Class::SubjectMembership, "subject"),
    (Class::ActorMembership, "actor"),
    (Class::StakeholderMembership, "stakeholder"),
    (Class::ObjectiveMembership, "objective"),
    (Class::ReturnParameterMembership, "return"),
];

impl<'m> Element<'m> {
    /// One line in the style of the textual notation, such as `part engine : Engine [1]`. It is meant for people,
    /// and its wording may improve.
    pub fn label(self) -> String {
        let mut label = self.keyword();
        for (property, open, close) in [
            (Property::DeclaredShortName, " <", ">"),
            (Property::DeclaredName, " ", ""),
        ] {
            let may_be_only_name = property == Property::DeclaredName
                && self.first_owned(Class::Redefinition) == Ok(None);
            if let Some(name) = self.supplied_text(property).or_else(|| {
                self.supplied_text(Property::Name)
                    .filter(|_| may_be_only_name)
            }) {
                label.push_str(open);
                escape(name, &mut label);
                label.push_str(close);
            }
        }
        if self.is_a(Class::Type) {
            self.write_types_without_typing(&mut label);
            self.write_specializations(&mut label);
            self.write_details(&mut label);
        } else if let Some(body) = self.supplied_text(Property::Body) {
            let words: Vec<_> = body.split_whitespace().take(COMMENT_LENGTH).collect();
            let text = words.join(" ");
            let end = text
                .char_indices()
                .nth(COMMENT_LENGTH)
                .map_or(text.len(), |(at, _)| at);
            write!(
                label,
                " /* {}{} */",
                &text[..end],
                if end < text.len() { "…" } else { "" }
            )
            .ok();
        } else if self.is_a(Class::Relationship) {
            self.write_ends(&mut label);
        }
        label
    }

    /// Its qualified name, or else its name, or else its metaclass and id.
    pub fn display_name(self) -> String {
        let is_shallow = std::iter::successors(Some(self), |own| own.parent())
            .nth(DEEPEST_QUALIFIED)
            .is_none();
        let name = is_shallow
            .then(|| {
                self.get(Property::QualifiedName)
                    .ok()?
                    .as_str()
                    .map(str::to_owned)
            })
            .flatten();
        name.or_else(|| self.escaped_name())
            .unwrap_or_else(|| match self.id() {
                Some(id) => format!("{} {id}", self.class_name()),
                None => self.class_name().to_owned(),
            })
    }

    fn escaped_name(self) -> Option<String> {
        let mut escaped = String::new();
        escape(&self.any_name().ok()??, &mut escaped);
        Some(escaped)
    }

    fn keyword(self) -> String {
        let membership = self
            .container()
            .map(|(own, _)| own)
            .filter(|_| !self.is_link());
        if let Some((_, role)) = ROLES
            .iter()
            .find(|(class, _)| membership.is_some_and(|own| own.is_a(*class)))
        {
            return (*role).to_owned();
        }
        let name = self.class_name();
        let stem = name
            .strip_suffix("Usage")
            .or_else(|| name.strip_suffix("Definition"))
            .filter(|stem| !stem.is_empty());
        let mut words: Vec<String> = self
            .supplied_text(Property::Direction)
            .into_iter()
            .map(Into::into)
            .collect();
        words.extend(
            [(Property::IsAbstract, "abstract"), (Property::IsEnd, "end")]
                .iter()
                .filter(|(flag, _)| self.is_true(*flag))
                .map(|(_, word)| (*word).into()),
        );
        words.push(
            match KEYWORDS
                .iter()
                .find(|(own, _)| *own == stem.unwrap_or(name))
            {
                Some((_, keyword)) => (*keyword).into(),
                None if self.class().is_none() => name.into(),
                None => lower_words(stem.unwrap_or(name)),
            },
        );
        words.extend((self.is_a(Class::Definition) && stem.is_some()).then(|| "def".into()));
        words.join(" ")
    }

    fn write_specializations(self, label: &mut String) {
        let kinds = [
            (Class::FeatureTyping, ":"),
            (Class::Redefinition, ":>>"),
            (Class::ReferenceSubsetting, "::>"),
            (Class::Specialization, ":>"),
        ];
        let symbol_of = |own: &Element| {
            kinds
                .iter()
                .find(|(class, _)| own.is_a(*class))
                .map(|(_, symbol)| *symbol)
        };
        for (_, symbol) in kinds {
            let explicit = self.contents().filter(|own| {
                own.is_link() && symbol_of(own) == Some(symbol) && !own.is_true(Property::IsImplied)
            });
            for (index, general) in explicit
                .filter_map(|own| own.reference(Property::Target))
                .enumerate()
            {
                write!(
                    label,
                    "{}{}",
                    if index == 0 {
                        format!(" {symbol} ")
                    } else {
                        ", ".into()
                    },
                    general.short_name()
                )
                .ok();
            }
        }
    }

    fn write_types_without_typing(self, label: &mut String) {
        let is_only_trace = self.is_a(Class::Feature)
            && self.way() != Some(Way::RelatedElement)
            && self.first_owned(Class::Specialization) == Ok(None);
        let types = self
            .supplied_links(Property::Type)
            .iter()
            .filter(|_| is_only_trace);
        for (index, &word) in types.enumerate() {
            label.extend([
                if index == 0 { " : " } else { ", " },
                &Reference::<Element>::new(self.model(), Link(word)).short_name(),
            ]);
        }
    }

    /// For a multiplicity range, such as `[0..*]`.
    fn bounds(self) -> Option<String> {
        let bounds: Vec<_> = self
            .get(Property::Bound)
            .ok()?
            .references()
            .filter_map(Reference::element)
            .map(expression::text)
            .collect();
        (!bounds.is_empty()).then(|| format!("[{}]", bounds.join("..")))
    }

    fn write_details(self, label: &mut String) {
        let resolved = |element: Self, property| {
            element
                .get(property)
                .into_iter()
                .flat_map(|value| value.references())
                .filter_map(Reference::element)
        };
        if let Some(bounds) = resolved(self, Property::Multiplicity).find_map(Self::bounds) {
            label.extend([" ", &bounds]);
        }
        if self.is_a(Class::Connector) {
            let ends = self
                .get(Property::RelatedFeature)
                .into_iter()
                .flat_map(|value| value.references());
            let ends: Vec<_> = ends.map(Reference::short_name).collect();
            if !ends.is_empty() {
                write!(
                    label,
                    " ({})",
                    ends.join(if ends.len() == 2 { " to " } else { ", " })
                )
                .ok();
            }
        }
        let valuation = self.contents().find(|own| own.is_a(Class::FeatureValue));
        let value = valuation.and_then(|own| resolved(own, Property::Target).next());
        if let Some(value) = value
            .or(Some(self).filter(|own| own.is_a(Class::Expression) && expression::is_inline(*own)))
        {
            write!(label, " = {}", expression::text(value)).ok();
        }
    }

    fn write_ends(self, label: &mut String) {
        let names = |property| {
            let references = self
                .get(property)
                .into_iter()
                .flat_map(|value| value.references());
            references
                .map(|own| {
                    if self.is_a(Class::Import) {
                        own.name()
                    } else {
                        own.short_name()
                    }
                })
                .collect::<Vec<_>>()
                .join(", ")
        };
        let imported = self
            .reference(Property::ImportedElement)
            .filter(|_| self.is_a(Class::MembershipImport));
        let target = imported.map_or_else(|| names(Property::Target), Reference::name);
        match self
            .supplied_text(Property::MemberName)
            .filter(|_| !self.is_a(Class::OwningMembership))
        {
            Some(alias) => {
                label.push(' ');
                escape(alias, label);
                label.push_str(" for");
            }
            None if self.is_a(Class::Dependency) => {
                label.extend([" from ", &names(Property::Source), " to"])
            }
            None => {}
        }
        label.extend([" ", &target].into_iter().filter(|_| !target.is_empty()));
        label.extend(self.is_a(Class::NamespaceImport).then_some("::*"));
        label.extend(self.is_true(Property::IsRecursive).then_some("::**"));
    }

    pub(super) fn reference(self, property: Property) -> Option<Reference<'m>> {
        self.get(property).ok()?.references().next()
    }
}

fn lower_words(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        words.extend((letter.is_ascii_uppercase() && !words.is_empty()).then_some(' '));
        words.push(letter.to_ascii_lowercase());
    }
    words
}

impl<T> Reference<'_, T> {
    /// The qualified name of the standard library's element or membership with this id.
    pub fn library_name(self) -> Option<&'static str> {
        library::name(self.id()?)
    }

    /// The target's [`display_name`](Element::display_name), or else its name in the standard library, or else its id.
    /// An unnamed multiplicity shows as its bounds.
    pub fn name(self) -> String {
        match self.element() {
            Some(element) => element
                .bounds()
                .filter(|_| element.escaped_name().is_none())
                .unwrap_or_else(|| element.display_name()),
            None => (self.library_name().map(Into::into))
                .or_else(|| self.id().map(|id| id.to_string()))
                .unwrap_or_else(|| self.model.store.ids.json(self.link).unwrap_or_default()),
        }
    }

    /// Without the owners' names, and with a feature chain spelled out.
    pub(super) fn short_name(self) -> String {
        let simple = |own: Reference| {
            own.element()
                .and_then(Element::escaped_name)
                .unwrap_or_else(|| own.name())
        };
        let chain = self
            .element()
            .filter(|own| own.supplied(Property::DeclaredName).is_none())
            .and_then(|own| own.get(Property::ChainingFeature).ok());
        match chain.filter(|chain| !chain.is_empty()) {
            Some(chain) => chain.references().map(simple).collect::<Vec<_>>().join("."),
            None => simple(self.retyped()),
        }
    }
}

/// For people: text as it is, references by [name](Reference::name), lists with commas, and nothing for null.
impl fmt::Display for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => Ok(()),
            Self::Text(text) => formatter.write_str(text),
            Self::Texts(texts) => formatter.write_str(&texts.join(", ")),
            Self::Reference(_) | Self::References(_) => formatter.write_str(
                &self
                    .references()
                    .map(Reference::name)
                    .collect::<Vec<_>>()
                    .join(", "),
            ),
            other => formatter.write_str(&other.to_json()),
        }
    }
}
