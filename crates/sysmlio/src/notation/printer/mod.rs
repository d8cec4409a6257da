//! Writes elements as an engineer would: with shorthands, and without what the notation adds or implies.
//!
//! A declaration takes the [`Parts`] of an element that its head can say, such as its type or its ends.
//! Those that are left are its body. A label is a head alone, and the outline shows the rest.
//!
//! | Module | Writes |
//! |---|---|
//! | [`members`] | Bodies, and each member with the keyword of its membership |
//! | [`annotations`] | Comments, metadata, imports and the other relationships that stand alone |
//! | [`declarations`] | Types and features, in either notation |
//! | [`connectors`] | The ends of connectors and flows |
//! | [`actions`] | The nodes of actions, and transitions |
//! | [`expressions`] | Expressions |
//!
//! Invariants:
//! - What it writes for a file parses, whatever the model. It tells its [`Medium`] of each element and
//!   value that it has said, so that whatever else there is can be reported.
//! - It recurses only through [`Printer::nested`], which bounds that.

mod actions;
mod annotations;
mod connectors;
mod declarations;
mod expressions;
mod members;
mod parts;

use std::ops::Range;

pub(crate) use self::expressions::is_inline;
#[cfg(feature = "xmi")]
pub(crate) use self::parts::is_bare_default_value;
#[cfg(any(feature = "text", feature = "xmi"))]
pub(crate) use self::parts::is_other_key_lost;
#[cfg(feature = "text")]
pub(crate) use self::parts::is_unsaid;
pub(crate) use self::parts::{Part, Parts, known_links};
use super::Dialect;
use crate::semantics::Node;
use crate::semantics::notation::write_name;
use crate::semantics::parsed::End;
use crate::store::{Link, Stored};
use crate::{Class, Property};

/// A reader's default limit leaves room for this many levels.
pub(crate) const MAX_DEPTH: usize = 250;
const INDENT: &str = "    ";

/// One end of a relationship, for which a name is needed.
#[derive(Clone, Copy)]
pub(crate) struct Mention<'m> {
    /// For a file that has no relationships, this is the feature that gives the link.
    pub relationship: Node<'m>,
    pub end: End,
    pub link: Link,
    /// Whether people would write a short name here, as they do for a unit.
    pub prefers_short_name: bool,
}

/// What differs between a file and a label.
pub(crate) trait Medium<'m> {
    /// Appends a name for the element that is mentioned.
    fn write_name_of(&mut self, mention: Mention<'m>, out: &mut String);

    /// The metaclass that an element is written as, if any.
    fn written_class(&mut self, element: Node<'m>) -> Option<Class> {
        element.class()
    }

    /// Appends a comment with the body of this element.
    fn write_comment(&mut self, element: Node<'m>, body: &str, indent: &str, out: &mut String);

    /// The text has said this element, or with a property, that value of it.
    fn note_said(&mut self, _: Node<'m>, _: Option<Property>) {}

    /// The text says something else than this value of the element, or without a property, than its
    /// metaclass.
    fn note_changed(&mut self, _: Node<'m>, _: Option<Property>) {}
}

/// What is being written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Text that a parser will read.
    File,
    /// One line for a person. It says what an element means even where the notation does not allow that.
    Label,
    /// Nothing. The caller wants only the parts that a label leaves.
    Outline,
}

pub(crate) struct Printer<'a, 'm> {
    pub out: String,
    /// Where the keywords of the first declaration end.
    pub keywords_end: Option<usize>,
    /// Where the trigger, the guard and the effect of the last transition lie, without their keywords.
    pub clauses: [Range<usize>; 3],
    /// Whether something was left out because it nests too deep.
    pub is_too_deep: bool,
    medium: &'a mut dyn Medium<'m>,
    dialect: Dialect,
    purpose: Purpose,
    indent: String,
    /// Whether members follow each other on one line, as they do in an expression.
    is_on_one_line: bool,
    depth: usize,
    /// How many more pieces of expressions it may write. A label has a limit.
    pieces_left: usize,
}

impl<'a, 'm> Printer<'a, 'm> {
    pub fn new(medium: &'a mut dyn Medium<'m>, dialect: Dialect, purpose: Purpose) -> Self {
        Self {
            out: String::new(),
            keywords_end: None,
            clauses: Default::default(),
            is_too_deep: false,
            medium,
            dialect,
            purpose,
            indent: String::new(),
            is_on_one_line: purpose != Purpose::File,
            depth: 0,
            pieces_left: match purpose {
                Purpose::File => usize::MAX,
                Purpose::Label => 2000,
                Purpose::Outline => 0,
            },
        }
    }

    fn is_file(&self) -> bool {
        self.purpose == Purpose::File
    }

    /// Writes something that lies one level deeper.
    fn nested(&mut self, write: &mut dyn FnMut(&mut Self)) {
        if self.depth >= MAX_DEPTH {
            self.is_too_deep = true;
            return;
        }
        self.depth += 1;
        write(self);
        self.depth -= 1;
    }

    /// Writes a space, unless what was written last takes none after it.
    fn space(&mut self) {
        if !matches!(
            self.out.as_bytes().last(),
            None | Some(b' ' | b'\n' | b'(' | b'[')
        ) {
            self.out.push(' ');
        }
    }

    /// Writes keywords or a symbol, with a space before them. Empty ones are nothing.
    #[inline(never)]
    fn word(&mut self, word: &str) {
        if !word.is_empty() {
            self.space();
            self.out.push_str(word);
        }
    }

    /// The same for the keywords that begin a declaration, after which its label is no longer keywords.
    fn keyword(&mut self, word: &str) {
        self.word(word);
        self.keywords_end.get_or_insert(self.out.len());
    }

    #[inline(never)]
    fn text(&mut self, text: &str) {
        self.out.push_str(text);
    }

    fn name(&mut self, name: &str) {
        write_name_in(self.dialect, name, &mut self.out);
    }

    fn new_line(&mut self) {
        match self.is_on_one_line {
            true => self.space(),
            false => self.out.extend(["\n", &self.indent]),
        }
    }

    /// Stands for what the model lacks. In a file it is a name that leads nowhere, so no value is made up.
    fn missing(&mut self) {
        self.text(if self.is_file() { "'…'" } else { "…" });
    }

    #[inline(never)]
    fn said(&mut self, element: Node<'m>) {
        self.medium.note_said(element, None);
    }

    #[inline(never)]
    fn said_part(&mut self, part: Part<'m>) {
        for element in [part.via, part.member].into_iter().flatten() {
            self.said(element);
        }
    }

    /// Whether a boolean is true. The caller then says so.
    #[inline(never)]
    fn says(&mut self, element: Node<'m>, property: Property) -> bool {
        let is_true = element.is_true(property);
        if is_true {
            self.medium.note_said(element, Some(property));
        }
        is_true
    }

    /// Writes a keyword if a boolean is true, and returns that.
    #[inline(never)]
    fn flag(&mut self, element: Node<'m>, property: Property, word: &str) -> bool {
        let is_true = self.says(element, property);
        if is_true {
            self.word(word);
        }
        is_true
    }

    /// A string or an enumeration's value, which the caller then says.
    #[inline(never)]
    fn value(&mut self, element: Node<'m>, property: Property) -> Option<&'m str> {
        let value = element.supplied_text(property)?;
        self.medium.note_said(element, Some(property));
        Some(value)
    }

    /// Writes a string in double quotes.
    fn string(&mut self, text: &str) {
        crate::semantics::notation::write_quoted(text, '"', &mut self.out);
    }
}

/// Appends a name, in quotes if it is not plain or is a keyword.
pub(crate) fn write_name_in(dialect: Dialect, name: &str, out: &mut String) {
    // The Pilot also reserves `new`.
    if name == "new" || dialect.keyword(name).is_some() {
        out.extend(["'", name, "'"]);
    } else {
        write_name(name, out);
    }
}
