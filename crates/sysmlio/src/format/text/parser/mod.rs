//! Parses one text into the elements that it declares, with their references still as names.
//!
//! This is recursive descent, with one function for each construct. It builds elements as it goes, and
//! never backtracks: where two constructs begin alike, it looks ahead over the tokens.
//!
//! | Module | Parses |
//! |---|---|
//! | [`cursor`] | Single tokens and names. It also reports faults |
//! | [`members`] | Bodies, and the members that both notations have |
//! | [`features`] | What follows the name of a feature or usage, and the ends of connectors |
//! | [`kerml`] | The declarations of KerML |
//! | [`sysml`] | Definitions and usages |
//! | [`actions`] | The nodes of actions, successions and transitions |
//! | [`expressions`] | Expressions |
//!
//! Invariants:
//! - An element's relationships are in the order of the text, and those that the notation adds to it
//!   stand where the OMG's Pilot Implementation puts them.
//! - Every recursion goes through [`Parser::nested`], which bounds it.

mod actions;
mod cursor;
mod expressions;
mod features;
mod kerml;
mod members;
mod sysml;

use super::lexer::{Kind, Lexer, Token};
use crate::base::source::Source;
use crate::notation::{Body, Dialect, Snippet};
use crate::semantics::parsed::{Parsed, Position};
use crate::store::origins::Statement;
use crate::{Class, Error, ErrorKind, Property};

/// After this many faults in one text, the rest is not looked at.
const MAX_FAULTS: usize = 20;
/// No limit on depth lets text nest deeper than this, since each level takes stack.
const MAX_DEPTH: usize = 400;

/// One syntax error.
pub(super) struct Fault {
    pub kind: ErrorKind,
    pub message: String,
    /// In bytes.
    pub offset: usize,
}

impl Fault {
    pub fn into_error(self, source: &Source) -> Error {
        source.error(self.kind, self.message, self.offset)
    }
}

/// The fault has been noted, and the construct is given up.
struct Failed;

type Parse<T = ()> = Result<T, Failed>;

/// The limits on one text.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub depth: usize,
    /// How many elements all texts together may have.
    pub elements: usize,
}

/// Where a text stands.
#[derive(Clone, Copy)]
pub(super) struct Start {
    /// The metaclass of the element that gets what the text declares.
    pub class: Class,
    pub snippet: Snippet,
}

impl Start {
    pub const FILE: Self = Self {
        class: Class::Namespace,
        snippet: Snippet::Members,
    };
}

/// What parsing one text gave.
pub(super) struct Outcome {
    pub root: Position,
    /// Unless this is empty, the elements are of no use.
    pub faults: Vec<Fault>,
    pub notes: u64,
    /// The offsets of the imports that do not say how visible they are.
    pub imports_without_visibility: Vec<(Position, usize)>,
    pub statements: Vec<Statement>,
}

struct Parser<'t> {
    text: &'t str,
    dialect: Dialect,
    /// The last is of the kind [`Kind::End`].
    tokens: Vec<Token>,
    at: usize,
    parsed: &'t mut Parsed,
    depth: usize,
    bounds: Bounds,
    outcome: Outcome,
    scratch: String,
}

/// Adds the elements of `text` to `parsed`.
pub(super) fn parse(
    text: &str,
    dialect: Dialect,
    start: Start,
    bounds: Bounds,
    parsed: &mut Parsed,
) -> Outcome {
    let mut lexer = Lexer::new(text, dialect);
    let mut tokens = vec![lexer.next_token()];
    while tokens[tokens.len() - 1].kind != Kind::End {
        tokens.push(lexer.next_token());
    }
    let root = parsed.add(start.class);
    let mut parser = Parser {
        text,
        dialect,
        tokens,
        at: 0,
        parsed,
        depth: 0,
        bounds,
        outcome: Outcome {
            root,
            faults: Vec::new(),
            notes: lexer.notes,
            imports_without_visibility: Vec::new(),
            statements: vec![Statement::new(root.index(), 0)],
        },
        scratch: String::new(),
    };
    if start.snippet != Snippet::Members {
        // A fault has been noted.
        _ = parser.piece_of_head(root, start.snippet);
        return parser.outcome;
    }
    loop {
        parser.members(root, Body::of(start.class));
        if parser.kind() == Kind::End {
            return parser.outcome;
        }
        parser.fail("this `}` closes nothing".into());
        parser.advance();
    }
}

impl Parser<'_> {
    /// Parses a feature's value or types, which must be all of the text.
    fn piece_of_head(&mut self, feature: Position, snippet: Snippet) -> Parse {
        match snippet {
            Snippet::Value { .. } if matches!(self.word(), "=" | ":=" | "default") => {
                self.value(feature)?
            }
            Snippet::Value {
                is_default,
                is_initial,
            } => {
                let valuation = self.parsed.add_to(feature, Class::FeatureValue);
                for (is_set, flag) in [
                    (is_default, Property::IsDefault),
                    (is_initial, Property::IsInitial),
                ] {
                    if is_set {
                        self.parsed.set_flag(valuation, flag);
                    }
                }
                self.expression_into(valuation)?;
            }
            _ => self.comma_separated(|parser| parser.typing(feature))?,
        }
        match self.kind() {
            Kind::End => Ok(()),
            _ => Err(self.expected("the end of the text")),
        }
    }

    /// Parses a construct that lies one level deeper.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        if self.parsed.len() > self.bounds.elements {
            let message = "there are more elements than the limit `max-elements`";
            return Err(self.give_up(ErrorKind::Limit, message.into()));
        }
        let limit = self.bounds.depth.min(MAX_DEPTH);
        if self.depth >= limit {
            let message = match limit < MAX_DEPTH {
                true => format!("this nests deeper than the limit `max-depth` of {limit}"),
                false => {
                    format!("this nests deeper than {limit} levels, which is the most for text")
                }
            };
            return Err(self.give_up(ErrorKind::Limit, message));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }
}
