//! Elements that were parsed from text and have no rows yet.
//!
//! A row needs an id, and the ids of what it refers to. Text has only names, and finding what those
//! mean takes inference. So parsed elements wait here, as one more layer that the rules can read.
//!
//! Invariant: the elements form trees, and each has at most one container.

use std::num::NonZeroU32;
use std::ops::Range;

use super::flags::Flags;
use super::{ElementNumber, Layer};
use crate::{Class, Property};

/// One parsed element.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Position(NonZeroU32);

impl Position {
    pub fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }

    pub fn number(self) -> ElementNumber {
        ElementNumber::new(Layer::Parsed(self.index()))
    }
}

/// Which end of a relationship is meant.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum End {
    Source,
    Target,
}

/// A name such as `Vehicles::Car`, as it was written.
#[derive(Clone, Debug)]
pub(crate) struct WrittenName {
    /// Positions among the segments of all names.
    segments: Range<u32>,
    /// Whether it begins with `$::`.
    pub is_global: bool,
}

/// How one end of a relationship was written.
#[derive(Clone, Debug)]
pub(crate) enum Aim {
    Name(WrittenName),
    /// An element that the relationship owns, such as the chain `a.b`.
    Owned(Position),
}

/// One end of a relationship.
pub(crate) struct Mention {
    pub relationship: Position,
    pub end: End,
    pub aim: Aim,
}

struct ParsedElement {
    class: Class,
    flags: Flags,
    container: Option<Position>,
    first_content: Option<Position>,
    last_content: Option<Position>,
    next_sibling: Option<Position>,
    /// The position of its latest string in [`Parsed::strings`], or [`NO_STRING`].
    latest_string: u32,
    mentions: Range<u32>,
}

const NO_STRING: u32 = u32::MAX;

/// The value of one string property. A number is kept as its digits.
struct StringValue {
    property: Property,
    text: Range<u32>,
    /// The string that its element was given before this one.
    previous: u32,
}

/// One part of a qualified name.
struct Segment {
    text: Range<u32>,
    /// Where it stands in its file, in bytes.
    offset: u32,
}

/// The elements of all text inputs of one load.
#[derive(Default)]
pub(crate) struct Parsed {
    elements: Vec<ParsedElement>,
    strings: Vec<StringValue>,
    segments: Vec<Segment>,
    /// What the ranges of strings and segments point into.
    characters: String,
    pub mentions: Vec<Mention>,
    /// The root namespace of each input.
    pub roots: Vec<Position>,
    /// For a snippet, its root and the element of the model that this stands for. Rules see only the latter.
    pub host: Option<(Position, ElementNumber)>,
}

/// How much a [`Parsed`] held at some moment.
#[derive(Clone, Copy)]
pub(crate) struct Mark([usize; 5]);

impl Parsed {
    /// Its positions and ranges have room for no more elements than this.
    pub const CAPACITY: usize = 1 << 28;

    pub fn len(&self) -> usize {
        self.elements.len()
    }

    /// The bytes of all its strings and names.
    pub fn text_bytes(&self) -> usize {
        self.characters.len()
    }

    pub fn positions(&self) -> impl Iterator<Item = Position> + use<> {
        (0..self.len()).map(Position::new)
    }

    /// Adds an element that has no container yet.
    pub fn add(&mut self, class: Class) -> Position {
        self.elements.push(ParsedElement {
            class,
            flags: Flags::default(),
            container: None,
            first_content: None,
            last_content: None,
            next_sibling: None,
            latest_string: NO_STRING,
            mentions: 0..0,
        });
        Position::new(self.elements.len() - 1)
    }

    /// Adds an element after the other contents of `container`.
    pub fn add_to(&mut self, container: Position, class: Class) -> Position {
        let content = self.add(class);
        self.append(container, content);
        content
    }

    /// Adds a relationship to `owner`, and an element that this owns. Returns that element.
    pub fn add_member(&mut self, owner: Position, relationship: Class, class: Class) -> Position {
        let relationship = self.add_to(owner, relationship);
        self.add_to(relationship, class)
    }

    /// Puts an element after the other contents of `container`.
    pub fn append(&mut self, container: Position, content: Position) {
        debug_assert!(self.container(content).is_none());
        self.elements[content.index()].container = Some(container);
        let element = &mut self.elements[container.index()];
        match element.last_content.replace(content) {
            Some(previous) => self.elements[previous.index()].next_sibling = Some(content),
            None => element.first_content = Some(content),
        }
    }

    /// Puts an element before the other contents of `container`.
    pub fn prepend(&mut self, container: Position, content: Position) {
        let element = &mut self.elements[container.index()];
        element.last_content.get_or_insert(content);
        let following = element.first_content.replace(content);
        self.elements[content.index()].container = Some(container);
        self.elements[content.index()].next_sibling = following;
    }

    pub fn class(&self, element: Position) -> Class {
        self.elements[element.index()].class
    }

    pub fn set_class(&mut self, element: Position, class: Class) {
        self.elements[element.index()].class = class;
    }

    pub fn container(&self, element: Position) -> Option<Position> {
        self.elements[element.index()].container
    }

    pub fn next_sibling(&self, element: Position) -> Option<Position> {
        self.elements[element.index()].next_sibling
    }

    pub fn first_content(&self, element: Position) -> Option<Position> {
        self.elements[element.index()].first_content
    }

    pub fn contents(&self, element: Position) -> impl Iterator<Item = Position> + Clone {
        std::iter::successors(self.first_content(element), |&content| {
            self.next_sibling(content)
        })
    }

    /// Whether its container has it as an `ownedRelationship`, and not as an `ownedRelatedElement`.
    pub fn is_owned_relationship(&self, element: Position) -> bool {
        self.container(element).is_some_and(|container| {
            !self.class(container).is_plain_relationship()
                || self.class(element) == Class::Annotation
        })
    }

    /// Gives a boolean the value that is not its default.
    pub fn set_flag(&mut self, element: Position, property: Property) {
        self.set_literal(element, property, "");
    }

    /// Gives an enumeration a value, unless it has one.
    pub fn set_literal(&mut self, element: Position, property: Property, literal: &str) {
        let flags = &mut self.elements[element.index()].flags;
        if flags.literal(property).is_none() {
            *flags = flags.and(Flags::of(property, literal));
        }
    }

    pub fn has_flag(&self, element: Position, property: Property) -> bool {
        self.literal(element, property).is_some()
    }

    pub fn literal(&self, element: Position, property: Property) -> Option<&'static str> {
        self.flags(element).literal(property)
    }

    /// Its booleans and enumerations that were set. The literal of a boolean is empty.
    pub fn literals(&self, element: Position) -> impl Iterator<Item = (Property, &'static str)> {
        self.flags(element).iter()
    }

    pub(super) fn flags(&self, element: Position) -> Flags {
        self.elements[element.index()].flags
    }

    pub fn set_string(&mut self, element: Position, property: Property, text: &str) {
        let text = self.keep(text);
        let latest = &mut self.elements[element.index()].latest_string;
        let previous = std::mem::replace(latest, self.strings.len() as u32);
        self.strings.push(StringValue {
            property,
            text,
            previous,
        });
    }

    /// Its strings, latest first.
    pub fn strings(&self, element: Position) -> impl Iterator<Item = (Property, &str)> {
        let at = |position: u32| self.strings.get(position as usize);
        let latest = at(self.elements[element.index()].latest_string);
        std::iter::successors(latest, move |value| at(value.previous))
            .map(|value| (value.property, self.text(&value.text)))
    }

    pub fn string(&self, element: Position, wanted: Property) -> Option<&str> {
        let mut strings = self.strings(element);
        strings.find_map(|(property, text)| (property == wanted).then_some(text))
    }

    /// A name without segments. No other may be begun until it has them all.
    pub fn begin_name(&self, is_global: bool) -> WrittenName {
        let start = self.segments.len() as u32;
        WrittenName {
            segments: start..start,
            is_global,
        }
    }

    pub fn extend_name(&mut self, name: &mut WrittenName, segment: &str, offset: u32) {
        debug_assert_eq!(name.segments.end as usize, self.segments.len());
        let text = self.keep(segment);
        self.segments.push(Segment { text, offset });
        name.segments.end += 1;
    }

    /// The parts of a name, each with its offset in its file.
    pub fn segments(&self, name: &WrittenName) -> impl DoubleEndedIterator<Item = (&str, u32)> {
        let segments = &self.segments[name.segments.start as usize..name.segments.end as usize];
        (segments.iter()).map(|segment| (self.text(&segment.text), segment.offset))
    }

    /// Gives a relationship an end. Nothing else may get one between its first end and its last.
    pub fn aim(&mut self, relationship: Position, end: End, aim: Aim) {
        if let Aim::Owned(owned) = aim {
            self.append(relationship, owned);
        }
        let next = self.mentions.len() as u32;
        let mentions = &mut self.elements[relationship.index()].mentions;
        if Range::is_empty(mentions) {
            *mentions = next..next;
        }
        debug_assert_eq!(mentions.end, next);
        mentions.end += 1;
        self.mentions.push(Mention {
            relationship,
            end,
            aim,
        });
    }

    /// The positions of its ends in [`Parsed::mentions`].
    pub fn mentions_of(&self, relationship: Position) -> Range<usize> {
        let mentions = &self.elements[relationship.index()].mentions;
        mentions.start as usize..mentions.end as usize
    }

    /// The position in [`Parsed::mentions`] of its first target.
    pub fn target_mention(&self, relationship: Position) -> Option<usize> {
        (self.mentions_of(relationship)).find(|&index| self.mentions[index].end == End::Target)
    }

    /// An end that is not written is the relationship's owner, or for the conjugate of a port its original.
    pub fn unsaid_end(&self, relationship: Position, end: End) -> Option<Position> {
        let owner = self.container(relationship)?;
        match (self.class(relationship), end) {
            (Class::PortConjugation, End::Target) => self.container(self.container(owner)?),
            _ => Some(owner),
        }
    }

    /// The last segment of the name that a relationship leads to, or of the last name in its chain.
    pub fn last_segment(&self, relationship: Position) -> Option<&str> {
        match &self.mentions[self.target_mention(relationship)?].aim {
            Aim::Name(name) => Some(self.segments(name).next_back()?.0),
            Aim::Owned(chain) => self.last_segment(self.elements[chain.index()].last_content?),
        }
    }

    /// For a feature without a name, the one that it seems to take from what it redefines or refers
    /// to. It may really take another, as when that name is an alias.
    pub fn apparent_name(&self, feature: Position) -> Option<&str> {
        let membership = self.class(self.container(feature)?);
        let takes_referenced_name = self.class(feature).is_a(Class::PerformActionUsage)
            || membership.is_a(Class::RequirementConstraintMembership)
            || membership == Class::VariantMembership;
        let first = |class| (self.contents(feature)).find(|&content| self.class(content) == class);
        let reference = first(Class::ReferenceSubsetting).filter(|_| takes_referenced_name);
        self.last_segment(reference.or_else(|| first(Class::Redefinition))?)
    }

    pub fn mark(&self) -> Mark {
        Mark([
            self.elements.len(),
            self.strings.len(),
            self.segments.len(),
            self.characters.len(),
            self.mentions.len(),
        ])
    }

    /// Takes back the trees that were begun since `mark`.
    pub fn rewind(&mut self, Mark([elements, strings, segments, characters, mentions]): Mark) {
        self.elements.truncate(elements);
        self.strings.truncate(strings);
        self.segments.truncate(segments);
        self.characters.truncate(characters);
        self.mentions.truncate(mentions);
    }

    fn keep(&mut self, text: &str) -> Range<u32> {
        let start = self.characters.len() as u32;
        self.characters.push_str(text);
        start..self.characters.len() as u32
    }

    fn text(&self, range: &Range<u32>) -> &str {
        &self.characters[range.start as usize..range.end as usize]
    }
}
