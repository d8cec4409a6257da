//! The ends of connectors and flows.

use super::declarations::{is_bounds, is_specialization};
use super::members::Head;
use super::parts::{has_name, known_links};
use super::{Part, Parts, Printer};
use crate::semantics::Node;
use crate::semantics::parsed::End;
use crate::store::{Link, Stored};
use crate::{Class, Property};

/// One end, as a connector's head says it.
#[derive(Clone, Copy)]
pub(super) enum Connected<'m> {
    Part(Part<'m>),
    /// A feature that the connector gives without an end, or that its place gives. The element is where its
    /// name is looked for.
    Feature(Node<'m>, Option<Link>),
}

pub(super) fn is_end(part: Part) -> bool {
    part.via_class() == Class::EndFeatureMembership
        || part.member.is_some_and(|it| it.is_true(Property::IsEnd))
}

/// The relationship by which an end refers to its feature. Old files have a plain subsetting.
pub(super) fn reference_of(end: Part<'_>) -> Option<Part<'_>> {
    let parts = Parts::of(end.member?);
    let is_old = || end.via_class() == Class::EndFeatureMembership;
    let declared = parts.find(&|part| part.via_class() == Class::ReferenceSubsetting);
    declared.or_else(|| parts.find(&|part| part.via_class() == Class::Subsetting && is_old()))
}

/// The bounds before an end, which belong to a feature of its own.
fn cross_bounds(part: Part<'_>) -> Option<Part<'_>> {
    let cross_feature = part
        .member
        .filter(|&it| it.class() == Some(Class::Feature) && !has_name(it))?;
    match Parts::of(cross_feature).0[..] {
        [bounds] if is_bounds(bounds) => Some(bounds),
        _ => None,
    }
}

/// Whether an end has no more than `[1] name ::> feature` can say.
fn is_plain_end(end: Part) -> bool {
    let others = |end| {
        Parts::of(end)
            .0
            .into_iter()
            .filter(|&part| cross_bounds(part).is_none())
            .count()
    };
    end.via_class() == Class::EndFeatureMembership
        && reference_of(end).is_some()
        && end.member.map(others) == Some(1)
}

impl<'m> Printer<'_, 'm> {
    /// Takes the ends that the head can say. Only a succession or a binding must say them there. The others
    /// may have theirs in the body, and do if those are more than references.
    pub(super) fn take_ends(&mut self, head: &mut Head<'m>, must_say: bool) -> Vec<Connected<'m>> {
        let ends = head.parts.0.iter().copied().filter(|&part| is_end(part));
        let count = ends.clone().count();
        if count >= 2
            && ends
                .clone()
                .all(|end| is_plain_end(end) || (must_say && reference_of(end).is_some()))
        {
            return head
                .parts
                .take_all(&is_end)
                .into_iter()
                .map(Connected::Part)
                .collect();
        }
        let related = known_links(head.element, Property::RelatedFeature);
        if (count > 0 && self.is_file() && !must_say) || related.iter().count() < 2 {
            return Vec::new();
        }
        for property in [Property::RelatedFeature, Property::Source, Property::Target] {
            self.medium.note_said(head.element, Some(property));
        }
        if must_say {
            head.parts.take_all(&is_end);
        }
        related
            .iter()
            .map(|link| Connected::Feature(head.element, Some(link)))
            .collect()
    }

    pub(super) fn connected(&mut self, end: Connected<'m>) {
        self.space();
        let part = match end {
            Connected::Feature(context, link) => {
                return self.end_of(context, End::Target, link, false);
            }
            Connected::Part(part) => part,
        };
        self.said_part(part);
        let (Some(feature), Some(reference)) =
            (part.member, reference_of(part).and_then(|it| it.via))
        else {
            return self.missing();
        };
        for cross_feature in Parts::of(feature).0 {
            if let Some(bounds) = cross_bounds(cross_feature) {
                self.said_part(cross_feature);
                self.bounds(bounds);
                self.space();
                break;
            }
        }
        if let Some(name) = self.value(feature, Property::DeclaredName) {
            self.name(name);
            self.text(" ::> ");
        }
        self.target(reference);
    }

    /// Writes `opening a separator b`, or more ends in brackets.
    pub(super) fn ends(&mut self, opening: &str, separator: &str, ends: &[Connected<'m>]) {
        match *ends {
            [] => {}
            [first, second] => {
                self.keyword(opening);
                self.connected(first);
                self.word(separator);
                self.connected(second);
            }
            _ => {
                self.keyword(opening);
                for (position, &end) in ends.iter().enumerate() {
                    self.list_item("(", position);
                    self.connected(end);
                }
                self.text(")");
            }
        }
    }

    /// Whether a feature has anything to say between its keyword and its ends.
    pub(super) fn has_declaration(&mut self, head: &Head<'m>) -> bool {
        let element = head.element;
        let is_in_declaration = |part| {
            is_specialization(part) || is_bounds(part) || part.via_class() == Class::FeatureValue
        };
        has_name(element)
            || self.undeclared_name(head).is_some()
            || element.is_true(Property::IsOrdered)
            || !element.is_true(Property::IsUnique)
            || head.parts.find(&is_in_declaration).is_some()
    }

    /// Writes a connector of SysML from its keyword on, if the usage is one.
    pub(super) fn connector_usage(&mut self, head: &mut Head<'m>) -> bool {
        if head.class.is_a(Class::FlowUsage) {
            let has_ends = head.parts.find(&is_end).is_some();
            let is_message = !has_ends && head.element.is_true(Property::IsAbstract);
            self.keyword(match head.class {
                Class::SuccessionFlowUsage => "succession flow",
                _ if is_message => "message",
                _ => "flow",
            });
            let has_declaration = self.has_declaration(head);
            self.named_feature(head);
            self.flow(
                head,
                has_declaration,
                is_message && head.class == Class::FlowUsage,
            );
            return true;
        }
        let (keyword, opening, separator) = match head.class {
            Class::BindingConnectorAsUsage => ("binding", "bind", "="),
            Class::SuccessionAsUsage => ("succession", "first", "then"),
            Class::InterfaceUsage => ("interface", "connect", "to"),
            Class::AllocationUsage => ("allocation", "allocate", "to"),
            class if class.is_a(Class::Connector) => ("connection", "connect", "to"),
            _ => return false,
        };
        let must_say = separator != "to";
        let mut ends = self.take_ends(head, must_say);
        if must_say && ends.len() != 2 && self.is_file() {
            ends.resize(2, Connected::Feature(head.element, None));
        }
        let has_declaration = self.has_declaration(head);
        if has_declaration || ends.is_empty() || head.class == Class::InterfaceUsage {
            self.keyword(keyword);
            self.identification(head);
            self.specializations(head);
            if separator == "to" && head.class != Class::AllocationUsage {
                self.feature_value(&mut head.parts);
            }
        }
        let is_bare_interface = head.class == Class::InterfaceUsage && !has_declaration;
        self.ends(
            if is_bare_interface { "" } else { opening },
            separator,
            &ends,
        );
        true
    }

    /// Writes what follows the declaration of a connector of KerML.
    pub(super) fn kerml_ends(&mut self, head: &mut Head<'m>, has_declaration: bool) {
        if head.class.is_a(Class::Flow) {
            let has_declaration = has_declaration || self.has_declaration(head);
            self.feature_value(&mut head.parts);
            return self.flow(head, has_declaration, false);
        }
        let (opening, separator) = match head.class {
            Class::BindingConnector => ("of", "="),
            Class::Succession => ("first", "then"),
            _ => ("from", "to"),
        };
        let is_binary = head.parts.0.iter().filter(|&&part| is_end(part)).count() <= 2;
        let mut ends = if is_binary || separator == "to" {
            self.take_ends(head, false)
        } else {
            Vec::new()
        };
        ends.truncate(if separator == "to" { usize::MAX } else { 2 });
        if ends.is_empty() && separator == "to" {
            self.feature_value(&mut head.parts);
        }
        self.ends(
            if has_declaration && ends.len() == 2 {
                opening
            } else {
                ""
            },
            separator,
            &ends,
        );
    }

    /// Writes `of payload from a to b`, as far as the flow has them.
    fn flow(&mut self, head: &mut Head<'m>, mut has_declaration: bool, is_message: bool) {
        let payload = head
            .parts
            .find(&|part| part.member_class() == Class::PayloadFeature);
        if let Some(mut payload) = payload.and_then(|part| self.inner_head(head, part))
            && is_said_as_payload(&payload)
        {
            head.parts
                .take(&|part| part.member == Some(payload.element));
            self.word("of");
            self.payload(&mut payload);
            self.feature_value(&mut payload.parts);
            has_declaration = true;
        }
        let is_event = |part: Part| {
            part.is_parameter()
                && part.member_class() == Class::EventOccurrenceUsage
                && reference_of(part).is_some()
        };
        let is_flow_end = |part: Part| part.member_class() == Class::FlowEnd;
        let is_written: &dyn Fn(Part) -> bool = if is_message { &is_event } else { &is_flow_end };
        let ends = match head
            .parts
            .0
            .iter()
            .filter(|&&part| is_written(part))
            .count()
        {
            2 => head
                .parts
                .take_all(is_written)
                .into_iter()
                .map(Connected::Part)
                .collect(),
            _ if head.parts.find(&is_end).is_none() => self.take_ends(head, false),
            _ => Vec::new(),
        };
        let opening = if has_declaration { "from" } else { "" };
        for (&end, word) in ends.iter().zip([opening, "to"]) {
            self.word(word);
            self.space();
            match end {
                Connected::Part(part) => self.flow_end(part),
                feature => self.connected(feature),
            }
        }
    }

    fn flow_end(&mut self, end: Part<'m>) {
        self.said_part(end);
        let reference = reference_of(end).and_then(|part| part.via);
        let feature = end
            .member
            .and_then(|end| Parts::of(end).take_via(Class::FeatureMembership));
        let redefinition =
            feature.and_then(|part| Parts::of(part.member?).take_via(Class::Redefinition)?.via);
        for (position, relationship) in reference.into_iter().chain(redefinition).enumerate() {
            self.text(if position > 0 { "." } else { "" });
            self.target(relationship);
        }
        match feature.filter(|_| redefinition.is_some()) {
            Some(feature) => self.said_part(feature),
            None if reference.is_none() => self.missing(),
            None => {}
        }
    }

    /// Writes what flows or is accepted. Its type stands alone if it has nothing else.
    pub(super) fn payload(&mut self, payload: &mut Head<'m>) {
        self.said_part(payload.part);
        let typings = payload
            .parts
            .0
            .iter()
            .filter(|part| part.via_class() == Class::FeatureTyping)
            .count();
        let bounds = payload
            .parts
            .0
            .iter()
            .filter(|&&part| is_bounds(part))
            .count();
        if has_name(payload.element)
            || typings != 1
            || bounds > 1
            || payload.parts.0.len() != typings + bounds
        {
            self.identification(payload);
            return self.specializations(payload);
        }
        for part in std::mem::take(&mut payload.parts.0) {
            match is_bounds(part) {
                true => self.bounds(part),
                false => self.targets("", &[part]),
            }
        }
    }
}

/// Whether the grammar can tell a payload from its type. A name alone would be taken for that.
pub(super) fn is_said_as_payload(payload: &Head) -> bool {
    let tells = |part: Part| is_specialization(part) || part.via_class() == Class::FeatureValue;
    payload.parts.find(&tells).is_some()
}
