//! Looking at tokens, taking them, and saying what was expected in their place.

use super::super::lexer::{Kind, Token, unquoted};
use super::{Failed, Fault, MAX_FAULTS, Parse, Parser};
use crate::base::spelling::did_you_mean;
use crate::notation::Dialect;
use crate::notation::words::{KERML_KINDS, SYSML_KINDS};
use crate::semantics::parsed::{Aim, End, Position, WrittenName};
use crate::{Class, ErrorKind, Property};

/// A message quotes no more of a token than this many characters.
const LONGEST_QUOTE: usize = 40;

impl<'t> Parser<'t> {
    /// The token at a position, or the end.
    fn token(&self, position: usize) -> Token {
        self.tokens[position.min(self.tokens.len() - 1)]
    }

    pub fn kind(&self) -> Kind {
        self.kind_at(self.at)
    }

    pub fn kind_at(&self, position: usize) -> Kind {
        self.token(position).kind
    }

    /// The next keyword or symbol. For any other token, this equals none.
    pub fn word(&self) -> &'static str {
        self.word_at(self.at)
    }

    pub fn word_at(&self, position: usize) -> &'static str {
        self.token(position).word
    }

    pub fn offset(&self) -> usize {
        self.token(self.at).start as usize
    }

    /// The next token as it is written.
    pub fn source(&self) -> &'t str {
        let token = self.token(self.at);
        &self.text[token.start as usize..token.end as usize]
    }

    /// Takes the next token, and returns it as it is written.
    pub fn advance(&mut self) -> &'t str {
        let source = self.source();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        source
    }

    /// Takes the next token if it is this keyword or symbol.
    #[inline]
    pub fn eat(&mut self, word: &str) -> bool {
        let is_there = self.word() == word;
        self.at += usize::from(is_there);
        is_there
    }

    /// The position after these keywords, if they come next. They have spaces between them.
    pub fn after_words(&self, words: &str) -> Option<usize> {
        let rest = words
            .strip_prefix(self.word())
            .filter(|_| self.kind() == Kind::Word)?;
        if rest.is_empty() {
            return Some(self.at + 1);
        }
        (rest.strip_prefix(' ')? == self.word_at(self.at + 1)).then_some(self.at + 2)
    }

    /// Takes one or two keywords if they come next.
    pub fn eat_words(&mut self, words: &str) -> bool {
        let after = self.after_words(words);
        self.at = after.unwrap_or(self.at);
        after.is_some()
    }

    /// Takes a keyword if it comes next, and then gives the element the boolean that it stands for.
    pub fn eat_flag(&mut self, word: &str, element: Position, property: Property) -> bool {
        let is_there = self.eat(word);
        if is_there {
            self.parsed.set_flag(element, property);
        }
        is_there
    }

    pub fn expect(&mut self, word: &str) -> Parse {
        match self.eat(word) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{word}`"))),
        }
    }

    /// Takes a token of this kind, and makes what it says a string property of the element.
    pub fn string_into(&mut self, kind: Kind, element: Position, property: Property) -> Parse {
        if self.kind() != kind {
            return Err(self.expected(if kind == Kind::Name {
                "a name"
            } else {
                "a string"
            }));
        }
        let text = unquoted(self.advance());
        self.parsed.set_string(element, property, &text);
        Ok(())
    }

    /// Parses `<short> name`, either of which may be absent.
    pub fn identification(&mut self, element: Position) -> Parse {
        let [short_name, name] = match self.parsed.class(element) {
            Class::Membership => [Property::MemberShortName, Property::MemberName],
            _ => [Property::DeclaredShortName, Property::DeclaredName],
        };
        if self.eat("<") {
            self.string_into(Kind::Name, element, short_name)?;
            self.expect(">")?;
        }
        if self.kind() == Kind::Name {
            self.string_into(Kind::Name, element, name)?;
        }
        Ok(())
    }

    pub fn is_at_name(&self) -> bool {
        self.after_name(self.at).is_some()
    }

    /// The position after the qualified name that begins at `position`, if one does.
    pub fn after_name(&self, mut position: usize) -> Option<usize> {
        if self.word_at(position) == "$" && self.word_at(position + 1) == "::" {
            position += 2;
        }
        if self.kind_at(position) != Kind::Name {
            return None;
        }
        while self.word_at(position + 1) == "::" && self.kind_at(position + 2) == Kind::Name {
            position += 2;
        }
        Some(position + 1)
    }

    /// Likewise after `a.b.c`.
    pub fn after_chain(&self, position: usize) -> Option<usize> {
        let mut after = self.after_name(position)?;
        while self.word_at(after) == "."
            && let Some(next) = self.after_name(after + 1)
        {
            after = next;
        }
        Some(after)
    }

    /// The position after the bounds `[…]` that begin at `position`, or that position if none do.
    pub fn after_bounds(&self, position: usize) -> usize {
        if self.word_at(position) != "[" {
            return position;
        }
        let mut after = position + 1;
        while !matches!(self.word_at(after), "]" | "[" | ";" | "{" | "}")
            && after < self.tokens.len()
        {
            after += 1;
        }
        after + 1
    }

    pub fn qualified_name(&mut self) -> Parse<WrittenName> {
        let Some(after) = self.after_name(self.at) else {
            return Err(self.expected("a name"));
        };
        let mut name = self.parsed.begin_name(self.word() == "$");
        while self.at < after {
            if self.kind() == Kind::Name {
                let offset = self.offset() as u32;
                self.parsed
                    .extend_name(&mut name, &unquoted(self.source()), offset);
            }
            self.at += 1;
        }
        if self.word() == "::" && !matches!(self.word_at(self.at + 1), "*" | "**") {
            self.advance();
            return Err(self.expected("a name"));
        }
        Ok(name)
    }

    /// Parses `a.b.c`, or a single name.
    pub fn dotted_names(&mut self) -> Parse<Vec<WrittenName>> {
        let mut names = vec![self.qualified_name()?];
        while self.word() == "." && self.after_name(self.at + 1).is_some() {
            self.advance();
            names.push(self.qualified_name()?);
        }
        Ok(names)
    }

    /// Parses a name, or a chain of them.
    pub fn name_or_chain(&mut self) -> Parse<Aim> {
        let names = self.dotted_names()?;
        Ok(self.aim_at(names))
    }

    /// The one name, or a new feature that chains them all.
    pub fn aim_at(&mut self, mut names: Vec<WrittenName>) -> Aim {
        if names.len() == 1 {
            return Aim::Name(names.remove(0));
        }
        let chain = self.parsed.add(Class::Feature);
        for name in names {
            self.relate(chain, Class::FeatureChaining, Aim::Name(name));
        }
        Aim::Owned(chain)
    }

    /// Gives `owner` a relationship with this target. A membership that leads to a chain owns that.
    pub fn relate(&mut self, owner: Position, class: Class, target: Aim) -> Position {
        if let (Class::Membership, Aim::Owned(chain)) = (class, &target) {
            let membership = self.parsed.add_to(owner, Class::OwningMembership);
            self.parsed.append(membership, *chain);
            return membership;
        }
        let relationship = self.parsed.add_to(owner, class);
        self.parsed.aim(relationship, End::Target, target);
        relationship
    }

    /// Parses a name, and gives `owner` a relationship to it.
    pub fn relate_to_name(&mut self, owner: Position, class: Class) -> Parse<Position> {
        let name = self.qualified_name()?;
        Ok(self.relate(owner, class, Aim::Name(name)))
    }

    /// Parses a name or a chain, and gives `owner` a relationship to it.
    pub fn relate_to_chain(&mut self, owner: Position, class: Class) -> Parse<Position> {
        let target = self.name_or_chain()?;
        Ok(self.relate(owner, class, target))
    }

    /// Notes that something else was expected in place of the next token.
    pub fn expected(&mut self, what: &str) -> Failed {
        let source: String = self.source().chars().take(LONGEST_QUOTE).collect();
        let found = match self.kind() {
            Kind::Invalid => return self.fail(self.word().into()),
            Kind::End => "the end of the text".into(),
            Kind::Comment => {
                "a comment, which must stand between declarations; use `//` here".into()
            }
            Kind::Word if what == "a name" && source.starts_with(char::is_alphabetic) => {
                format!("the keyword `{source}`; as a name, write it `'{source}'`")
            }
            _ => format!("`{source}`{}", self.hint(what)),
        };
        self.fail(format!("expected {what}, found {found}"))
    }

    /// A likely cause of an unexpected token, as the end of a message.
    fn hint(&self, expected: &str) -> String {
        let Some(previous) = self.at.checked_sub(1).map(|position| self.token(position)) else {
            return String::new();
        };
        if !expected.contains("`;`") {
            return String::new();
        }
        let previous_text = &self.text[previous.start as usize..previous.end as usize];
        let begins_member = self.at < 2 || matches!(self.word_at(self.at - 2), ";" | "{" | "}");
        if previous.kind == Kind::Name && begins_member {
            let (other, name, extension) = match self.dialect {
                Dialect::SysML => (Dialect::KerML, "KerML", ".kerml"),
                Dialect::KerML => (Dialect::SysML, "SysML", ".sysml"),
            };
            if other.keyword(previous_text).is_some() {
                return format!(
                    "; `{previous_text}` is a keyword of {name}, whose files end in {extension}"
                );
            }
            let keywords = SYSML_KINDS
                .iter()
                .map(|kind| kind.0)
                .chain(KERML_KINDS.iter().map(|kind| kind.0));
            let keywords = keywords.chain(["package", "import"]);
            let keywords = keywords.filter(|word| self.dialect.keyword(word).is_some());
            let suggestion = did_you_mean(previous_text, keywords);
            if !suggestion.is_empty() {
                return suggestion.replace('?', &format!(" in place of `{previous_text}`?"));
            }
        }
        let source = self.source();
        if self.begins_line() {
            "; the line before may lack its `;`".into()
        } else if self.kind() == Kind::Word
            && previous.kind == Kind::Word
            && source.starts_with(char::is_alphabetic)
        {
            format!("; as a name, write it `'{source}'`")
        } else {
            String::new()
        }
    }

    /// Whether the next token is the first of its line.
    pub fn begins_line(&self) -> bool {
        let previous_end = self
            .at
            .checked_sub(1)
            .map_or(0, |previous| self.token(previous).end);
        self.text[previous_end as usize..self.offset()].contains(['\n', '\r'])
    }

    /// Notes a fault at the next token.
    pub fn fail(&mut self, message: String) -> Failed {
        let offset = self.offset();
        let kind = match self.kind() {
            Kind::End => ErrorKind::Truncated,
            _ => ErrorKind::Syntax,
        };
        let faults = &mut self.outcome.faults;
        // Each open body would report the end of the text.
        let is_given_up = faults.len() >= MAX_FAULTS
            || faults.last().is_some_and(|it| it.kind == ErrorKind::Limit);
        if !is_given_up && faults.last().is_none_or(|last| last.offset < offset) {
            faults.push(Fault {
                kind,
                message,
                offset,
            });
        }
        if is_given_up {
            self.at = self.tokens.len() - 1;
        }
        Failed
    }

    /// The line of the `{` that most likely lacks its `}`: the first that is closed further left than its
    /// line begins, or else the last that stays open.
    pub fn line_of_unclosed_brace(&self) -> usize {
        let (mut line, mut indent, mut previous_end) = (1, 0, 0);
        // The line and the indent of each `{` that is open.
        let mut open = Vec::new();
        for token in &self.tokens {
            let start = token.start as usize;
            let gap = &self.text[previous_end..start];
            line += gap.matches('\n').count();
            let own_indent = gap.rfind('\n').map(|newline| gap.len() - newline - 1);
            indent = own_indent.unwrap_or(indent);
            if token.word == "{" {
                open.push((line, indent));
            } else if token.word == "}"
                && let Some((opening_line, opening_indent)) = open.pop()
                && own_indent.is_some_and(|indent| indent < opening_indent)
            {
                return opening_line;
            }
            previous_end = token.end as usize;
            line += self.text[start..previous_end].matches('\n').count();
        }
        open.last().map_or(line, |&(line, _)| line)
    }

    /// Notes a fault after which nothing more is parsed.
    pub fn give_up(&mut self, kind: ErrorKind, message: String) -> Failed {
        let offset = self.offset();
        self.outcome.faults.push(Fault {
            kind,
            message,
            offset,
        });
        self.at = self.tokens.len() - 1;
        Failed
    }
}
