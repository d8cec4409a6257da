//! Bodies, and the members that both notations have: packages, imports, aliases, dependencies, comments
//! and metadata.

use super::super::lexer::Kind;
use super::{Parse, Parser};
use crate::notation::words::FEATURE_SPECIALIZATIONS;
use crate::notation::{Body, Dialect, comments};
use crate::semantics::parsed::{Aim, End, Position};
use crate::store::origins::Statement;
use crate::{Class, Property};

/// Where a member is being declared.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub owner: Position,
    pub body: Body,
    /// The keyword before it, if it has one.
    pub visibility: Option<&'static str>,
    /// Whether the last action before it is an entry action. `then` is a succession there, and in any
    /// other place of a state a transition.
    pub follows_entry: bool,
}

impl Parser<'_> {
    /// Parses `;`, or members in braces.
    pub fn body(&mut self, owner: Position) -> Parse {
        self.body_as(owner, Body::of(self.parsed.class(owner)))
    }

    pub fn body_as(&mut self, owner: Position, body: Body) -> Parse {
        match self.word() {
            ";" => self.expect(";"),
            "{" => self.braces(owner, body),
            _ => Err(self.expected("`;` or `{`")),
        }
    }

    pub fn braces(&mut self, owner: Position, body: Body) -> Parse {
        self.nested(|parser| {
            parser.expect("{")?;
            parser.members(owner, body);
            if parser.kind() == Kind::End {
                let line = parser.line_of_unclosed_brace();
                return Err(parser.expected(&format!("a `}}` for the `{{` in line {line}")));
            }
            parser.expect("}")
        })
    }

    /// Parses members up to a `}` or the end. After a fault, it goes on with the next.
    pub fn members(&mut self, owner: Position, body: Body) {
        let mut follows_entry = false;
        let enclosing = self.outcome.statements.last().map_or(0, Statement::offset);
        while self.word() != "}" && self.kind() != Kind::End {
            let start = self.at;
            self.note_statement(self.offset());
            let visibility = self.visibility();
            let place = Place {
                owner,
                body,
                visibility,
                follows_entry,
            };
            follows_entry = match self.word() {
                "entry" => true,
                "then" => {
                    follows_entry && self.after_name(self.after_bounds(self.at + 1)).is_some()
                }
                word => follows_entry && word == "if",
            };
            if self.member(place).is_err() {
                self.skip_member(start);
            }
        }
        self.note_statement(enclosing);
    }

    /// Says that the next elements are declared by the statement at this offset.
    fn note_statement(&mut self, offset: usize) {
        let statement = Statement::new(self.parsed.len(), offset);
        self.outcome.statements.push(statement);
    }

    pub fn visibility(&mut self) -> Option<&'static str> {
        let word = self.word();
        matches!(word, "public" | "private" | "protected").then(|| {
            self.advance();
            word
        })
    }

    /// Skips to where the next member seems to begin.
    fn skip_member(&mut self, start: usize) {
        let is_keyword = self.kind() == Kind::Word && self.word().starts_with(char::is_alphabetic);
        if self.at > start && is_keyword && self.begins_line() {
            return;
        }
        let mut depth = 0usize;
        while self.kind() != Kind::End && (depth > 0 || self.word() != "}") {
            let word = self.word();
            self.advance();
            match word {
                "{" => depth += 1,
                "}" => depth -= 1,
                _ => {}
            }
            if depth == 0 && matches!(word, ";" | "}") {
                return;
            }
        }
    }

    /// Adds a relationship with the visibility of its place.
    pub fn membership(&mut self, place: Place, class: Class) -> Position {
        let membership = self.parsed.add_to(place.owner, class);
        if let Some(visibility) = place.visibility {
            self.parsed
                .set_literal(membership, Property::Visibility, visibility);
        }
        membership
    }

    pub fn member(&mut self, place: Place) -> Parse {
        match self.word() {
            "import" => self.import(place),
            "expose" if place.body == Body::View => self.import(place),
            "alias" => {
                self.advance();
                let alias = self.membership(place, Class::Membership);
                self.identification(alias)?;
                self.expect("for")?;
                let name = self.qualified_name()?;
                self.parsed.aim(alias, End::Target, Aim::Name(name));
                self.relationship_body(alias)
            }
            "filter" if place.body.allows(Class::ElementFilterMembership) => {
                self.advance();
                let membership = self.membership(place, Class::ElementFilterMembership);
                self.expression_into(membership)?;
                self.expect(";")
            }
            _ if place.body.allows(Class::ResultExpressionMembership) && self.is_at_result() => {
                let result = self.expression()?;
                self.result_expression(place, result)
            }
            _ if place.body == Body::Metadata && self.is_at_metadata_value() => {
                self.metadata_value(place)
            }
            _ if self.dialect == Dialect::KerML => self.kerml_member(place),
            _ => self.sysml_member(place),
        }
    }

    /// Makes an expression the result of a body, which it must end.
    pub fn result_expression(&mut self, place: Place, result: Position) -> Parse {
        let membership = self.membership(place, Class::ResultExpressionMembership);
        self.parsed.append(membership, result);
        match self.word() {
            "}" => Ok(()),
            // A snippet has no braces, and for a file their lack is reported where they are parsed.
            _ if self.kind() == Kind::End => Ok(()),
            ";" => Err(self.fail("a result expression ends its body, and takes no `;`".into())),
            _ => Err(self.expected("`}` after the result expression")),
        }
    }

    /// Whether an expression comes next, and not a declaration. In SysML, `if` may yet begin either.
    fn is_at_result(&self) -> bool {
        let ends_head = |position| {
            let word = self.word_at(position);
            (FEATURE_SPECIALIZATIONS.iter())
                .any(|it| word == it.0 || (word == it.1 && !word.is_empty()))
                || matches!(
                    word,
                    ";" | "{"
                        | "="
                        | ":="
                        | "default"
                        | "ordered"
                        | "nonunique"
                        | "about"
                        | "defined"
                )
                || matches!(
                    word,
                    "typed" | "~" | "conjugates" | "chains" | "inverse" | "featured" | "disjoint"
                )
                || matches!(word, "unions" | "intersects" | "differences")
        };
        match (self.kind(), self.word()) {
            (Kind::Name, _) => !ends_head(self.after_bounds(self.at + 1)),
            (Kind::Integer | Kind::Real | Kind::String, _) => true,
            (_, "@" | "all") => self
                .after_name(self.at + 1)
                .is_some_and(|after| !ends_head(after)),
            (_, "not") => self.word_at(self.at + 1) != "satisfy",
            (_, "if") => self.dialect == Dialect::KerML,
            (_, word) => matches!(
                word,
                "(" | "{"
                    | "-"
                    | "+"
                    | "~"
                    | "*"
                    | "$"
                    | "true"
                    | "false"
                    | "null"
                    | "as"
                    | "istype"
                    | "hastype"
            ),
        }
    }

    fn import(&mut self, place: Place) -> Parse {
        let offset = self.offset();
        let is_expose = self.advance() == "expose";
        let import = self.membership(place, Class::MembershipImport);
        if is_expose {
            self.parsed
                .set_literal(import, Property::Visibility, "protected");
        } else {
            self.eat_flag("all", import, Property::IsImportAll);
            // Before release 2024-07 of the notation, an import was public unless it said otherwise.
            if place.visibility.is_none() {
                self.parsed
                    .set_literal(import, Property::Visibility, "public");
                self.outcome
                    .imports_without_visibility
                    .push((import, offset));
            }
        }
        let name = self.qualified_name()?;
        let is_of_namespace = self.eat_words(":: *");
        let is_recursive = self.eat_words(":: **");
        let has_filter = self.word() == "[";
        let class = match (is_of_namespace || has_filter, is_expose) {
            (true, true) => Class::NamespaceExpose,
            (true, false) => Class::NamespaceImport,
            (false, true) => Class::MembershipExpose,
            (false, false) => Class::MembershipImport,
        };
        self.parsed.set_class(import, class);

        // A filtered import takes all from a package of its own, which has the import and the conditions.
        let mut naming_import = import;
        if has_filter {
            let package = self.parsed.add(Class::Package);
            self.parsed.aim(import, End::Target, Aim::Owned(package));
            let class = if is_of_namespace {
                Class::NamespaceImport
            } else {
                Class::MembershipImport
            };
            naming_import = self.parsed.add_to(package, class);
            self.parsed
                .set_literal(naming_import, Property::Visibility, "public");
            while self.eat("[") {
                let filter = self.parsed.add_to(package, Class::ElementFilterMembership);
                self.parsed
                    .set_literal(filter, Property::Visibility, "private");
                self.expression_into(filter)?;
                self.expect("]")?;
            }
        }
        self.parsed.aim(naming_import, End::Target, Aim::Name(name));
        if is_recursive {
            self.parsed.set_flag(naming_import, Property::IsRecursive);
        }
        self.relationship_body(import)
    }

    /// Parses `;`, or in braces the annotations of a relationship and, in KerML, what else it owns.
    pub fn relationship_body(&mut self, relationship: Position) -> Parse {
        if self.word() != "{" {
            return self.body(relationship);
        }
        self.nested(|parser| {
            parser.advance();
            while !parser.eat("}") {
                if parser.is_at_annotation() {
                    let annotation = parser.parsed.add_to(relationship, Class::Annotation);
                    parser.shared_element(annotation)?;
                } else if parser.dialect == Dialect::KerML {
                    parser.kerml_element(relationship)?;
                } else {
                    return Err(parser.expected("a comment, metadata or `}`"));
                }
            }
            Ok(())
        })
    }

    /// The position after the keywords such as `#safety` that begin at `position`.
    pub fn after_prefix_metadata(&self, mut position: usize) -> usize {
        while self.word_at(position) == "#"
            && let Some(after) = self.after_chain(position + 1)
        {
            position = after;
        }
        position
    }

    pub fn is_at_annotation(&self) -> bool {
        let after_prefixes = self.after_prefix_metadata(self.at);
        match self.word_at(after_prefixes) {
            "@" => true,
            "metadata" => self.word_at(after_prefixes + 1) != "def",
            "comment" | "doc" | "rep" | "language" | "locale" => after_prefixes == self.at,
            _ => self.kind() == Kind::Comment,
        }
    }

    /// Whether what comes next is for [`Parser::shared_element`].
    pub fn is_at_shared_element(&self) -> bool {
        let word = self.word_at(self.after_prefix_metadata(self.at));
        matches!(word, "package" | "dependency" | "library" | "standard") || self.is_at_annotation()
    }

    /// Parses a package, a dependency or an annotating element.
    pub fn shared_element(&mut self, container: Position) -> Parse {
        let element = self.parsed.add_to(container, Class::Package);
        if self.eat_flag("standard", element, Property::IsStandard) || self.word() == "library" {
            self.expect("library")?;
            self.parsed.set_class(element, Class::LibraryPackage);
            self.prefix_metadata(element)?;
            return self.package(element);
        }
        let word = self.word_at(self.after_prefix_metadata(self.at));
        if word == "dependency" {
            self.parsed.set_class(element, Class::Dependency);
        }
        self.prefix_metadata(element)?;
        match word {
            "package" => self.package(element),
            "dependency" => self.dependency(element),
            "@" | "metadata" => self.metadata(element),
            "library" | "standard" => {
                Err(self.fail("`library` comes before a keyword with `#`".into()))
            }
            _ => self.comment(element),
        }
    }

    fn package(&mut self, package: Position) -> Parse {
        self.expect("package")?;
        self.identification(package)?;
        self.body(package)
    }

    fn dependency(&mut self, dependency: Position) -> Parse {
        self.advance();
        if self.word() == "<" || self.word_at(self.at + 1) == "from" {
            self.identification(dependency)?;
            self.expect("from")?;
        } else {
            self.eat("from");
        }
        for end in [End::Source, End::Target] {
            if end == End::Target {
                self.expect("to")?;
            }
            self.comma_separated(|parser| {
                let name = parser.qualified_name()?;
                parser.parsed.aim(dependency, end, Aim::Name(name));
                Ok(())
            })?;
        }
        self.relationship_body(dependency)
    }

    /// Parses one item or more.
    pub fn comma_separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parse<T>) -> Parse {
        item(self)?;
        while self.eat(",") {
            item(self)?;
        }
        Ok(())
    }

    /// Parses a comment, documentation or a textual representation.
    fn comment(&mut self, element: Position) -> Parse {
        let class = match self.word() {
            "doc" => Class::Documentation,
            "rep" | "language" => Class::TextualRepresentation,
            _ => Class::Comment,
        };
        self.parsed.set_class(element, class);
        if self.eat("comment") {
            self.identification(element)?;
            self.about(element)?;
        } else if self.eat("doc") || self.eat("rep") {
            self.identification(element)?;
        }
        if class == Class::TextualRepresentation {
            self.expect("language")?;
            self.string_into(Kind::String, element, Property::Language)?;
        } else if self.eat("locale") {
            self.string_into(Kind::String, element, Property::Locale)?;
        }
        if self.kind() != Kind::Comment {
            return Err(self.expected("a comment in `/*` and `*/`"));
        }
        comments::read_body(self.advance(), &mut self.scratch);
        self.parsed
            .set_string(element, Property::Body, &self.scratch);
        Ok(())
    }

    fn about(&mut self, annotating: Position) -> Parse {
        match self.eat("about") {
            true => {
                self.comma_separated(|parser| parser.relate_to_name(annotating, Class::Annotation))
            }
            false => Ok(()),
        }
    }

    fn metadata_class(&self) -> Class {
        match self.dialect {
            Dialect::SysML => Class::MetadataUsage,
            Dialect::KerML => Class::MetadataFeature,
        }
    }

    /// The metaclass of a feature that has no keyword.
    pub fn plain_feature_class(&self) -> Class {
        match self.dialect {
            Dialect::SysML => Class::ReferenceUsage,
            Dialect::KerML => Class::Feature,
        }
    }

    /// Parses keywords such as `#safety`, and returns whether there were any.
    pub fn prefix_metadata(&mut self, owner: Position) -> Parse<bool> {
        let has_any = self.word() == "#";
        while self.eat("#") {
            let relationship = match self.parsed.class(owner) {
                Class::Dependency => Class::Annotation,
                _ => Class::OwningMembership,
            };
            let metadata = self
                .parsed
                .add_member(owner, relationship, self.metadata_class());
            self.relate_to_chain(metadata, Class::FeatureTyping)?;
        }
        Ok(has_any)
    }

    fn metadata(&mut self, metadata: Position) -> Parse {
        self.advance();
        self.parsed.set_class(metadata, self.metadata_class());
        let begins_typing = |word| matches!(word, ":" | "defined" | "typed");
        if self.word() == "<"
            || begins_typing(self.word())
            || begins_typing(self.word_at(self.at + 1))
        {
            self.identification(metadata)?;
            if !self.eat_typing_words() {
                return Err(self.expected("`:`"));
            }
        }
        self.relate_to_chain(metadata, Class::FeatureTyping)?;
        self.about(metadata)?;
        self.body(metadata)
    }

    fn is_at_metadata_value(&self) -> bool {
        self.is_at_name() || matches!(self.word(), "ref" | "feature" | ":>>" | "redefines")
    }

    /// Parses `name = value;` in the body of metadata, which redefines that feature.
    fn metadata_value(&mut self, place: Place) -> Parse {
        let membership = self.membership(place, Class::FeatureMembership);
        let feature = self.parsed.add_to(membership, self.plain_feature_class());
        _ = self.eat("ref") || self.eat("feature");
        _ = self.eat(":>>") || self.eat("redefines");
        self.relate_to_chain(feature, Class::Redefinition)?;
        self.specializations(feature)?;
        self.value(feature)?;
        self.body_as(feature, Body::Metadata)
    }
}
