//! Bodies, and each member with its visibility and the keyword of its membership.

use super::parts::{has_name, target_of};
use super::{INDENT, Part, Parts, Printer, is_inline};
use crate::notation::words::{ROLES, Role};
use crate::notation::{Body, Dialect, Precedence};
use crate::semantics::parsed::End;
use crate::semantics::{Node, OwnedAs, tree};
use crate::store::{Link, Stored};
use crate::{Class, Property};

/// Where a member stands.
#[derive(Clone, Copy)]
pub(super) struct Place<'m> {
    /// The metaclass that its owner is written as.
    pub owner: Class,
    pub body: Body,
    /// The nearest member before it that a succession can leave.
    pub previous: Option<Link>,
    /// Whether only successions and transitions without a source have come since, so that one more may.
    pub may_continue: bool,
    /// Whether `previous` is an entry action.
    pub follows_entry: bool,
    /// The next member.
    pub next: Option<Part<'m>>,
}

/// An element whose head is being written.
pub(super) struct Head<'m> {
    pub element: Node<'m>,
    /// The metaclass that it is written as.
    pub class: Class,
    pub part: Part<'m>,
    pub place: Place<'m>,
    pub role: Option<&'static Role>,
    pub parts: Parts<'m>,
    pub ending: Ending,
}

/// What follows a head.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    /// `;`, or these members in braces.
    Body(Body),
    /// Nothing more, as after a comment.
    Nothing,
    /// The next member on the same line, as after `then`.
    NextMember,
}

impl<'m> Place<'m> {
    pub fn within(owner: Class, body: Body) -> Self {
        Self {
            owner,
            body,
            previous: None,
            may_continue: false,
            follows_entry: false,
            next: None,
        }
    }

    /// The place of an element that is written by itself.
    fn of(element: Node<'m>) -> Self {
        let owner = tree::parent(element);
        let owner_class = owner.and_then(Node::class).unwrap_or(Class::Package);
        let mut place = Self::within(owner_class, Body::of(owner_class));
        let needs_neighbours =
            element.is_a(Class::Succession) || element.is_a(Class::TransitionUsage);
        if let Some(owner) = owner.filter(|_| needs_neighbours) {
            // An action may have thousands of steps, so only the nearest are looked into.
            let own = Part::of(element).via.unwrap_or(element);
            let part_for = |content: Node<'m>| {
                let is_member = |it: &Node| it.owned_as() == Some(OwnedAs::RelatedElement);
                let member = content
                    .contents()
                    .find(is_member)
                    .filter(|_| content.is_a(Class::Membership));
                Part::of(member.unwrap_or(content))
            };
            for earlier in owner
                .contents()
                .rev()
                .skip_while(|&content| content != own)
                .skip(1)
            {
                place.move_past(part_for(earlier), false);
                if place.previous.is_some() {
                    break;
                }
            }
            place.next = owner
                .contents()
                .skip_while(|&content| content != own)
                .nth(1)
                .map(part_for);
        }
        place
    }

    /// Makes this the place after a member. `continues` says whether that left its source unsaid.
    fn move_past(&mut self, part: Part<'m>, continues: bool) {
        let class = part.member_class();
        let is_message = class.is_a(Class::FlowUsage)
            && part
                .member
                .is_some_and(|it| it.is_true(Property::IsAbstract));
        let is_step = class.is_featured()
            && !class.is_a(Class::TransitionUsage)
            && (is_message || !class.is_a(Class::Connector))
            && part
                .member
                .is_some_and(|member| member.supplied(Property::Direction).is_none());
        let is_behavior = class.is_a(Class::Step) && !class.is_a(Class::Flow);
        if is_step {
            self.previous = part.member.map(Node::as_link);
            self.follows_entry = part.kind() == "entry";
            self.may_continue =
                is_behavior && (self.follows_entry || part.via_class() == Class::FeatureMembership);
        } else if part.is_reference() {
            self.previous = part.via.and_then(target_of);
            self.may_continue = true;
        } else {
            self.may_continue &= continues;
        }
    }
}

impl<'m> Printer<'_, 'm> {
    /// Writes one element as it stands in its owner. A label stops before the body, whose parts it returns.
    /// It gives `None` if text does not declare the element by itself.
    pub fn element(&mut self, element: Node<'m>) -> Option<Parts<'m>> {
        let mut place = Place::of(element);
        // By itself, a member has none before it to continue from.
        place.may_continue = false;
        let part = Part::of(element);
        if is_inline(element) && part.via_class() != Class::ElementFilterMembership {
            self.keyword("");
            self.expression(Some(element), Precedence::Conditional);
            return Some(Parts(Vec::new()));
        }
        let mut head = self.head(part, place)?;
        match head.ending {
            Ending::Body(_) if !self.is_file() && !has_only_result(&head.parts) => {}
            Ending::Body(body) => self.body(head.class, body, &mut head.parts),
            _ => {}
        }
        Some(head.parts)
    }

    /// Writes the members of a root namespace.
    #[cfg(feature = "text")]
    pub fn top_level(&mut self, parts: &[Part<'m>]) {
        self.members(Class::Namespace, Body::Package, parts);
    }

    /// Writes `;`, or the parts in braces.
    pub(super) fn body(&mut self, owner: Class, body: Body, parts: &mut Parts<'m>) {
        let start = self.out.len();
        if !parts.0.is_empty() {
            self.braces(owner, body, parts);
        }
        // There may have been only parts that the notation cannot say.
        let is_empty = self.out[start..]
            .bytes()
            .all(|byte| b"{} \n".contains(&byte));
        if is_empty && !self.out[..start].ends_with("parallel") {
            self.out.truncate(start);
            self.text(";");
        }
    }

    pub(super) fn braces(&mut self, owner: Class, body: Body, parts: &mut Parts<'m>) {
        let was_on_one_line = self.is_on_one_line;
        self.is_on_one_line |= has_only_result(parts) || parts.0.is_empty();
        // A result must end its body, and there can be only one.
        let results = parts.take_all(&|part| part.via_class() == Class::ResultExpressionMembership);
        parts.0.extend(
            results
                .first()
                .filter(|_| self.allows(body, Class::ResultExpressionMembership)),
        );
        // That is the body of `a.{…}` or `a.?{…}`.
        match self.out.ends_with(['.', '?']) {
            true => self.text("{"),
            false => self.word("{"),
        }
        self.indent.push_str(INDENT);
        self.nested(&mut |printer| printer.members(owner, body, &parts.0));
        self.indent.truncate(self.indent.len() - INDENT.len());
        self.new_line();
        self.text("}");
        self.is_on_one_line = was_on_one_line;
        parts.0.clear();
    }

    fn members(&mut self, owner: Class, body: Body, parts: &[Part<'m>]) {
        let mut place = Place::within(owner, body);
        let mut continues_line = false;
        for (position, &part) in parts.iter().enumerate() {
            let start = self.out.len();
            if !continues_line {
                if self.out.ends_with(" }") && self.ends_with_closing_line() {
                    self.text("\n");
                }
                self.new_line();
            }
            place.next = parts.get(position + 1).copied();
            let may_continue = place.may_continue;
            let mut continues = false;
            continues_line = false;
            match self.head(part, place) {
                Some(mut head) => {
                    continues =
                        head.place.may_continue && may_continue && head.place.previous.is_none();
                    continues_line = head.ending == Ending::NextMember;
                    if let Ending::Body(body) = head.ending {
                        self.body(head.class, body, &mut head.parts);
                    }
                }
                None => self.out.truncate(start),
            }
            place.move_past(part, continues);
        }
    }

    /// Whether the last line has only the `}` of a body, after which an empty line looks better.
    fn ends_with_closing_line(&self) -> bool {
        self.out[..self.out.len() - 1]
            .trim_end_matches(' ')
            .ends_with('\n')
    }

    /// Whether a body may have such a member. A label says what is there in any case.
    pub(super) fn allows(&self, body: Body, membership: Class) -> bool {
        let is_of_kerml = matches!(
            membership,
            Class::ReturnParameterMembership
                | Class::ResultExpressionMembership
                | Class::ElementFilterMembership
        );
        !self.is_file()
            || (body.allows(membership) && (is_of_kerml || self.dialect == Dialect::SysML))
    }

    /// Writes a member up to its body. It gives `None` if the notation cannot say that member here.
    pub(super) fn head(&mut self, part: Part<'m>, place: Place<'m>) -> Option<Head<'m>> {
        let element = part.member.or(part.via)?;
        let membership = part.via_class();
        let is_expression = matches!(
            membership,
            Class::ResultExpressionMembership | Class::ElementFilterMembership
        );
        let class = match part.member {
            Some(_) if is_expression => element.class()?,
            _ => self.medium.written_class(element)?,
        };
        if self.is_file() && !self.may_stand_in(place.body, part, class) {
            return None;
        }
        let mut head = Head {
            element,
            class,
            part,
            place,
            role: None,
            parts: Parts::of(element),
            ending: Ending::Body(Body::of(class)),
        };
        self.visibility(part);
        if is_expression && self.allows(place.body, membership) {
            let is_filter = membership == Class::ElementFilterMembership;
            self.keyword(if is_filter { "filter" } else { "" });
            self.space();
            self.expression(part.member, Precedence::Conditional);
            self.text(if is_filter && self.is_file() { ";" } else { "" });
            head.parts.0.clear();
            head.ending = Ending::Nothing;
        } else if is_expression {
            return None;
        } else if class.is_a(Class::Type) && !class.is_a(Class::MetadataFeature) {
            self.role(&mut head);
            self.declaration(&mut head)?;
        } else {
            self.other_member(&mut head)?;
        }
        self.said_part(part);
        Some(head)
    }

    /// Whether the grammar has such a member in such a body.
    // It is not inlined, so that a browser can fetch it with the library's outline.
    #[inline(never)]
    fn may_stand_in(&self, body: Body, part: Part<'m>, class: Class) -> bool {
        let is_annotating = class.is_a(Class::AnnotatingElement);
        match body {
            _ if part.member.is_none() => body != Body::Enumeration,
            Body::Enumeration => is_annotating || class.is_a(Class::Usage),
            Body::Metadata if class.is_featured() => part.member.is_some_and(is_metadata_value),
            _ => true,
        }
    }

    fn visibility(&mut self, part: Part<'m>) {
        let Some(via) = part.via.filter(|via| !via.is_a(Class::Expose)) else {
            return;
        };
        match self.value(via, Property::Visibility) {
            Some("public") | None if !via.is_a(Class::Import) => {}
            visibility => self.word(visibility.unwrap_or("private")),
        }
    }

    /// Writes the keyword of a feature's membership, if that has one.
    fn role(&mut self, head: &mut Head<'m>) {
        let (part, body, class) = (head.part, head.place.body, head.class);
        let membership = part.via_class();
        let is_feature = class.is_featured();
        let may_be_said = is_feature && self.allows(body, membership);
        let kind = if part.kind().is_empty() {
            "requirement"
        } else {
            part.kind()
        };
        head.role = ROLES.iter().find(|role| {
            let fits = class.is_a(role.member)
                || (role.membership == Class::StateSubactionMembership
                    && class.is_a(Class::ActionUsage));
            role.membership == membership
                && (role.kind.is_empty() || role.kind == kind)
                && may_be_said
                && (fits || self.purpose != super::Purpose::File || role.keyword.is_empty())
        });
        let is_in_type = body != Body::Package;
        let (word, written) = match (head.role, membership) {
            (Some(role), _) => (role.word, membership),
            _ if body == Body::Enumeration && is_feature => ("", Class::VariantMembership),
            (_, Class::ReturnParameterMembership) if may_be_said => ("return", membership),
            (_, Class::VariantMembership) if may_be_said => ("variant", membership),
            (_, Class::OwningMembership)
                if is_feature
                    && is_in_type
                    && self.dialect == Dialect::KerML
                    && body != Body::Metadata =>
            {
                ("member", membership)
            }
            (_, Class::ParameterMembership) if !self.is_file() && is_else_clause(head.element) => {
                ("else", membership)
            }
            _ if is_feature && is_in_type => ("", Class::FeatureMembership),
            _ => ("", Class::OwningMembership),
        };
        self.word(word);
        // Old files own members through plain memberships.
        if let Some(via) = part
            .via
            .filter(|_| written != membership && membership != Class::Membership)
        {
            self.medium.note_changed(via, None);
        }
    }

    /// Writes the name that a relationship leads to, or the chain.
    pub(super) fn target(&mut self, relationship: Node<'m>) {
        self.end_of(relationship, End::Target, target_of(relationship), false);
    }

    /// The same for any end.
    #[inline(never)]
    pub(super) fn end_of(
        &mut self,
        relationship: Node<'m>,
        end: End,
        link: Option<Link>,
        prefers_short_name: bool,
    ) {
        self.said(relationship);
        let Some(link) = link else {
            self.medium
                .note_changed(relationship, Some(Property::Target));
            return self.missing();
        };
        let chain = relationship
            .context()
            .resolve(link)
            .filter(|&it| super::parts::is_chain(it));
        match chain.filter(|_| takes_chain(relationship) || !self.is_file()) {
            Some(chain) => {
                self.said(chain);
                self.chain(
                    &Parts::of(chain).take_all(&|part| part.via_class() == Class::FeatureChaining),
                );
            }
            None => {
                let mention = super::Mention {
                    relationship,
                    end,
                    link,
                    prefers_short_name,
                };
                self.medium.write_name_of(mention, &mut self.out);
            }
        }
    }

    /// Writes `a.b.c` for these chainings.
    pub(super) fn chain(&mut self, chainings: &[Part<'m>]) {
        for (position, chaining) in chainings.iter().filter_map(|part| part.via).enumerate() {
            self.text(if position > 0 { "." } else { "" });
            self.nested(&mut |printer| printer.target(chaining));
        }
    }

    /// Writes the targets of several relationships, with commas.
    pub(super) fn targets(&mut self, word: &str, relationships: &[Part<'m>]) {
        for (position, relationship) in relationships.iter().filter_map(|part| part.via).enumerate()
        {
            self.list_item(word, position);
            self.target(relationship);
        }
    }

    /// Writes what comes before an item of a list that begins with `word`.
    pub(super) fn list_item(&mut self, word: &str, position: usize) {
        match position {
            0 => self.word(word),
            _ => self.text(","),
        }
        self.space();
    }

    /// Writes `<short> name`, as far as the element has them.
    pub(super) fn identification(&mut self, head: &Head<'m>) {
        self.keyword("");
        let element = head.element;
        let is_alias = head.class == Class::Membership;
        let [short_name, name] = match is_alias {
            true => [Property::MemberShortName, Property::MemberName],
            false => [Property::DeclaredShortName, Property::DeclaredName],
        };
        if let Some(short_name) = self.value(element, short_name) {
            self.word("<");
            self.name(short_name);
            self.text(">");
        }
        if let Some(name) = self
            .value(element, name)
            .or_else(|| self.undeclared_name(head))
        {
            self.space();
            self.name(name);
        }
    }

    /// Old files have only `name`, or only the name that the membership gives. But a feature may also have
    /// those from what it redefines, refers to or stands for.
    pub(super) fn undeclared_name(&mut self, head: &Head<'m>) -> Option<&'m str> {
        let element = head.element;
        let is_old = !element.mentions(Property::DeclaredName) && !has_name(element);
        let lends_name = |content: Node| {
            content.is_a(Class::Redefinition) || content.is_a(Class::ReferenceSubsetting)
        };
        if (!is_old || element.context().may_have_supplied_values())
            && element.contents().any(lends_name)
        {
            return None;
        }
        let of_membership = head
            .part
            .via
            .filter(|_| head.part.member.is_some() && is_old);
        self.value(element, Property::Name)
            .or_else(|| self.value(of_membership?, Property::MemberName))
    }
}

fn has_only_result(parts: &Parts) -> bool {
    matches!(parts.0[..], [only] if only.via_class() == Class::ResultExpressionMembership)
}

/// Whether the grammar lets this relationship lead to `a.b`.
fn takes_chain(relationship: Node) -> bool {
    use crate::Class::*;
    let others = [
        Subclassification,
        ConjugatedPortTyping,
        Import,
        Annotation,
        Dependency,
        FeatureChaining,
    ];
    !others.into_iter().any(|class| relationship.is_a(class))
        && relationship.class() != Some(Membership)
}

/// Whether a feature can stand in the body of metadata, where each redefines one and has no name.
pub(super) fn is_metadata_value(feature: Node) -> bool {
    !has_name(feature)
        && Parts::of(feature)
            .find(&|part| part.via_class() == Class::Redefinition)
            .is_some()
}

fn is_else_clause(clause: Node) -> bool {
    let branch = tree::parent(clause).filter(|owner| owner.is_a(Class::IfActionUsage));
    branch.is_some_and(|branch| {
        Parts::of(branch)
            .0
            .get(2)
            .is_some_and(|part| part.member == Some(clause))
    })
}
