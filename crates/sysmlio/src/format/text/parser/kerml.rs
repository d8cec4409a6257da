//! The declarations of KerML: types, features, connectors, and relationships that stand alone.

use super::super::lexer::Kind;
use super::members::Place;
use super::{Parse, Parser};
use crate::notation::Body;
use crate::notation::words::{KERML_CLAUSES, KERML_KINDS, KERML_RELATIONSHIPS};
use crate::semantics::parsed::{Aim, End, Position};
use crate::{Class, Property};

impl Parser<'_> {
    pub fn kerml_member(&mut self, place: Place) -> Parse {
        let membership = self.membership(place, Class::OwningMembership);
        let is_in_type = place.body != Body::Package;
        let is_result = place.body.allows(Class::ReturnParameterMembership) && self.eat("return");
        let may_be_feature = is_in_type && !self.eat("member");
        if is_result {
            self.parsed
                .set_class(membership, Class::ReturnParameterMembership);
        }
        self.kerml_element(membership)?;
        if let Some(member) = self.parsed.first_content(membership)
            && self.parsed.class(member).is_featured()
        {
            self.direct_as_parameter(member);
            if may_be_feature && !is_result {
                self.parsed.set_class(membership, Class::FeatureMembership);
            }
        }
        Ok(())
    }

    pub fn kerml_element(&mut self, container: Position) -> Parse {
        if self.is_at_shared_element() {
            return self.shared_element(container);
        }
        let element = self.parsed.add_to(container, Class::Feature);
        let word = self.word();
        if KERML_RELATIONSHIPS
            .iter()
            .any(|it| word == it.0 || (word == it.1 && word != "of"))
        {
            return self.kerml_relationship(element);
        }
        if self.eat("multiplicity") {
            return self.named_multiplicity(element);
        }
        let start = self.at;
        self.kerml_prefix(element)?;
        let has_metadata = self.prefix_metadata(element)?;
        let class = KERML_KINDS
            .iter()
            .find(|(words, _)| self.eat_words(words))
            .map(|kind| kind.1);
        self.parsed
            .set_class(element, class.unwrap_or(Class::Feature));
        match class {
            Some(Class::Namespace) => self.identification(element)?,
            Some(class) if !class.is_a(Class::Feature) => self.type_declaration(element)?,
            Some(class) if class.is_a(Class::Connector) => self.kerml_connector(element, class)?,
            _ => {
                if class == Some(Class::Invariant) && !self.eat("true") {
                    self.eat_flag("false", element, Property::IsNegated);
                }
                let before = self.at;
                self.feature_declaration(element)?;
                if self.at == before && class.is_none() && !has_metadata {
                    return Err(self.expected(if start == before {
                        "a declaration"
                    } else {
                        "a name"
                    }));
                }
                self.value(element)?;
            }
        }
        self.body(element)
    }

    fn kerml_prefix(&mut self, feature: Position) -> Parse {
        self.basic_feature_prefix(feature);
        let is_keyword = |word: &str| KERML_KINDS.iter().any(|kind| kind.0 == word);
        if self.eat_flag("end", feature, Property::IsEnd) && self.is_at_cross_feature(is_keyword) {
            let cross_feature =
                self.parsed
                    .add_member(feature, Class::OwningMembership, Class::Feature);
            self.basic_feature_prefix(cross_feature);
            self.feature_declaration(cross_feature)?;
        }
        Ok(())
    }

    fn basic_feature_prefix(&mut self, feature: Position) {
        self.direction(feature);
        self.eat_flag("derived", feature, Property::IsDerived);
        self.eat_flag("abstract", feature, Property::IsAbstract);
        _ = self.eat_flag("composite", feature, Property::IsComposite)
            || self.eat_flag("portion", feature, Property::IsPortion);
        if self.eat("var") || self.eat_flag("const", feature, Property::IsConstant) {
            self.parsed.set_flag(feature, Property::IsVariable);
        }
    }

    fn type_declaration(&mut self, declared: Position) -> Parse {
        self.eat_flag("all", declared, Property::IsSufficient);
        self.identification(declared)?;
        self.multiplicity(declared)?;
        let is_classifier = self.parsed.class(declared).is_a(Class::Classifier);
        if self.eat(":>") || self.eat("specializes") {
            self.comma_separated(|parser| match is_classifier {
                true => parser.relate_to_name(declared, Class::Subclassification),
                false => parser.relate_to_chain(declared, Class::Specialization),
            })?;
        }
        self.kerml_clauses(declared)
    }

    fn feature_declaration(&mut self, feature: Position) -> Parse {
        self.eat_flag("all", feature, Property::IsSufficient);
        self.declaration(feature)?;
        self.kerml_clauses(feature)
    }

    /// Parses a conjugation, `unions`, `featured by` and the like.
    fn kerml_clauses(&mut self, declared: Position) -> Parse {
        if self.eat("~") || self.eat("conjugates") {
            self.relate_to_chain(declared, Class::Conjugation)?;
        }
        while !matches!(self.word(), ";" | "{") {
            if self.eat("chains") {
                for name in self.dotted_names()? {
                    self.relate(declared, Class::FeatureChaining, Aim::Name(name));
                }
            } else if let Some(&(_, class)) = KERML_CLAUSES.iter().find(|it| self.eat_words(it.0)) {
                self.comma_separated(|parser| parser.relate_to_chain(declared, class))?;
            } else {
                break;
            }
        }
        Ok(())
    }

    fn kerml_connector(&mut self, connector: Position, class: Class) -> Parse {
        self.eat_flag("all", connector, Property::IsSufficient);
        let [opening, separator] = match class {
            Class::Connector => ["from", "to"],
            Class::BindingConnector => ["of", "="],
            Class::Succession => ["first", "then"],
            _ => return self.flow(connector, false, Self::feature_declaration),
        };
        if !self.is_at_end_before(separator) {
            self.feature_declaration(connector)?;
            if class == Class::Connector && self.word() == "(" {
                return self.connected_ends(connector);
            }
            if !self.eat(opening) {
                return self.value(connector);
            }
        }
        self.two_ends(connector, separator)
    }

    fn named_multiplicity(&mut self, multiplicity: Position) -> Parse {
        self.identification(multiplicity)?;
        if self.eat(":>") || self.eat("subsets") {
            self.parsed.set_class(multiplicity, Class::Multiplicity);
            self.relate_to_chain(multiplicity, Class::Subsetting)?;
        } else {
            self.parsed
                .set_class(multiplicity, Class::MultiplicityRange);
            self.bounds(multiplicity)?;
        }
        self.body(multiplicity)
    }

    /// Parses `specialization name subtype A :> B;` and the like.
    fn kerml_relationship(&mut self, relationship: Position) -> Parse {
        let first_word = self.word();
        let has_heading = KERML_RELATIONSHIPS.iter().any(|it| it.0 == first_word);
        if has_heading {
            self.advance();
        }
        // `featuring` needs its `of` only after a name.
        let is_bare_featuring = first_word == "featuring"
            && self.kind() == Kind::Name
            && self.word_at(self.at + 1) != "of";
        if has_heading && !is_bare_featuring {
            self.identification(relationship)?;
        }
        let mut forms = KERML_RELATIONSHIPS
            .iter()
            .filter(|it| !has_heading || it.0 == first_word);
        let Some(&(_, _, separator, class)) = forms.find(|it| is_bare_featuring || self.eat(it.1))
        else {
            return Err(self.expected("the kind of relationship, such as `subtype`"));
        };
        self.parsed.set_class(relationship, class);
        let source = self.name_or_chain()?;
        let has_words = match separator {
            ":" => self.eat_typing_words(),
            ":>" => self.eat("specializes") || self.eat("subsets"),
            ":>>" => self.eat("redefines"),
            _ => separator == "~" && self.eat("conjugates"),
        };
        if !has_words {
            self.expect(separator)?;
        }
        let target = self.name_or_chain()?;
        self.parsed.aim(relationship, End::Source, source);
        self.parsed.aim(relationship, End::Target, target);
        self.relationship_body(relationship)
    }
}
