//! Cuts an item that the general path has just read into runs and holes.
//!
//! Bytes that stay in a run are always safe, because equal bytes are read equally. A value must
//! become a hole if it takes a word, and should become one if it is likely to vary. Where none of
//! the specialized holes fits, [`Action::Value`] runs the general path on that one value.
//!
//! Invariants: the runs and holes cover the item from left to right, without a gap or an overlap.
//! All content that a hole accepts gives the same field as the content that it was cut from.
//!
//! The methods return `None` if the item cannot be made into a template.

use std::ops::Range;

use super::automaton::{Exit, Pointer, Step};
use super::run::Separator;
use super::{Action, CachedValue, ListKind, ParsedItem, Tables, ValueHole};
use crate::base::finding::Group;
use crate::base::json_text::{JsonNode, Kind};
use crate::base::metamodel::ValueType;
use crate::format::json::element::Outcome;
use crate::format::json::wrapper::may_hold_items;
use crate::store::builder::{Expected, MemberOutcome};
use crate::store::{Code, Field};
use crate::{FindingKind, Property};

/// Bounds the table of different [`ValueHole`]s, which is searched from its start.
const MAX_VALUE_HOLES: usize = 512;
const MAX_CACHED_BYTES: usize = 16 << 10;
/// Up to this many nulls at the start of a list stay in the run. Without a bound, each number of
/// nulls would need a template of its own.
const FIXED_NULLS: usize = 2;
/// An unknown enumeration literal up to this long stays in the run, so that it does not conflict
/// with the known ones.
const FIXED_LITERAL_BYTES: usize = 32;

/// Cuts an item or one member into steps, from its start to its end.
pub(super) struct Cutter<'a, 'k> {
    pub parsed: &'a ParsedItem<'a>,
    tables: &'k mut Tables,
    pub steps: Vec<Step<'a>>,
    /// Where the next run begins.
    run_start: usize,
    /// The separators that the item's lists have, by [`ListKind`].
    separators: [Option<&'a [u8]>; 3],
    /// For each repair of the element, whether a hole counts it. The others are the same for every
    /// match.
    pub is_counted: Vec<bool>,
    /// The warnings that holes count, in the order of those holes.
    pub counted_warnings: Vec<Group>,
    has_own_id: bool,
    pub has_other_element_id: bool,
}

impl<'a, 'k> Cutter<'a, 'k> {
    /// A cutter whose first run begins at `start`.
    pub fn new(parsed: &'a ParsedItem<'a>, tables: &'k mut Tables, start: usize) -> Self {
        Self {
            parsed,
            tables,
            steps: Vec::new(),
            run_start: start,
            separators: [None; 3],
            is_counted: vec![false; parsed.reader.builder.groups.len()],
            counted_warnings: Vec::new(),
            has_own_id: false,
            has_other_element_id: false,
        }
    }

    /// Ends the present run where `hole` begins.
    pub fn cut(&mut self, hole: Range<usize>, action: Action) -> &mut Step<'a> {
        debug_assert!(self.run_start <= hole.start && hole.start <= hole.end);
        let run = &self.parsed.bytes[self.run_start..hole.start];
        self.run_start = hole.end;
        self.steps.push(Step::new(run, action));
        let last = self.steps.len() - 1;
        &mut self.steps[last]
    }

    /// Ends the last run at the offset `end`, and names the template's ending.
    pub fn end(&mut self, end: usize, ending: u16) {
        self.cut(end..end, Action::End).operand = ending;
    }

    /// Adds the steps as a template, unless they conflict with those below `root` or need other
    /// separators. Returns the index of its ending, which is an earlier one if the template
    /// existed.
    pub fn insert(&mut self, root: &mut Pointer, separators: &mut [Separator; 3]) -> Option<u16> {
        for (separator, needed) in separators.iter().zip(self.separators) {
            if needed.is_some_and(|bytes| !separator.allows(bytes)) {
                return None;
            }
        }
        let ending = self.tables.automaton.insert(root, &self.steps)?;
        for (separator, needed) in separators.iter_mut().zip(self.separators) {
            if let Some(bytes) = needed {
                *separator = Separator::new(bytes);
            }
        }
        Some(ending)
    }

    /// Cuts the whole item: its element, and the envelope around that if there is one.
    pub fn item(&mut self) -> Option<()> {
        let element = self.parsed.added.element;
        if !self.parsed.has_envelope() {
            return self.element(element);
        }
        for (key, value) in self.parsed.item.members() {
            if value.span() == element.span() {
                self.element(element)?;
            } else if may_hold_items(key, value) {
                return None;
            } else if !key.is("@type") {
                self.dropped(value)?;
            }
        }
        Some(())
    }

    fn element(&mut self, element: JsonNode<'a>) -> Option<()> {
        for ((key, value), outcome) in element.members().zip(&self.parsed.reader.outcomes) {
            self.member(key, value, outcome)?;
        }
        Some(())
    }

    /// Cuts the value of one member, according to what the general path made of it.
    pub fn member(&mut self, key: JsonNode, value: JsonNode<'a>, outcome: &Outcome) -> Option<()> {
        match outcome {
            // No template can stand for a wrapper.
            _ if may_hold_items(key, value) => None,
            Outcome::Type => Some(()),
            Outcome::Id | Outcome::Member(MemberOutcome::RepeatsId(_)) => self.own_id(value),
            Outcome::Member(MemberOutcome::Dropped) => self.dropped(value),
            Outcome::Member(MemberOutcome::Stored {
                field,
                expected,
                repairs,
            }) => {
                let repairs = repairs.start as usize..repairs.end as usize;
                self.stored(value, *field, *expected, repairs)
            }
        }
    }

    fn own_id(&mut self, value: JsonNode) -> Option<()> {
        // Repetitions are compared as bytes, so they must be escaped alike.
        if value.source() != self.parsed.added.id?.source() {
            return None;
        }
        let action = if self.has_own_id {
            Action::OwnIdAgain
        } else {
            Action::OwnId
        };
        self.has_own_id = true;
        self.cut(value.content(), action);
        Some(())
    }

    /// Cuts a value that is not stored. An object is cut member by member, since an envelope's
    /// `identity` may hold the id.
    fn dropped(&mut self, value: JsonNode<'a>) -> Option<()> {
        if value.kind() != Kind::Object {
            return self.dropped_whole(value);
        }
        for (_, inner) in value.members() {
            self.dropped_whole(inner)?;
        }
        Some(())
    }

    /// Makes at most one hole of a value that is not stored.
    fn dropped_whole(&mut self, value: JsonNode<'a>) -> Option<()> {
        let id = self.parsed.added.id;
        if id.is_some_and(|id| id.span() == value.span()) {
            self.own_id(value)?;
        } else if value.is_string() {
            self.cut(value.content(), Action::SkipText);
        } else if let Some(hole) = self.list_hole(value.items(), ListKind::Links) {
            self.cut(hole, Action::SkipLinks);
        } else if let Some(prefix) = Prefix::of(value) {
            let prefix_length = prefix.length_in(value)?;
            self.cut_after(prefix, value, Action::SkipValue, prefix_length);
        }
        Some(())
    }

    /// Cuts a value that was stored as `field`. `repairs` are the positions of its repairs among
    /// those of the element.
    fn stored(
        &mut self,
        value: JsonNode<'a>,
        field: Field,
        expected: Option<Expected>,
        repairs: Range<usize>,
    ) -> Option<()> {
        let value_type = expected.map(|expected| expected.value_type);
        match (field.code(), value.kind(), value_type) {
            (Code::Text, Kind::String | Kind::EscapedString, Some(ValueType::String)) => {
                let is_element_id = field.key() == Property::ElementId.into();
                if is_element_id {
                    // The ending can compare only one `elementId` with the id.
                    if self.has_other_element_id {
                        return None;
                    }
                    self.has_other_element_id = true;
                }
                let action = match expected {
                    _ if is_element_id => Action::OtherElementId,
                    Some(Expected {
                        is_derived: true, ..
                    }) => Action::SharedText,
                    _ => Action::Text,
                };
                self.cut(value.content(), action);
            }
            (Code::Text, _, None) => {
                self.cut(value.content(), Action::SharedText);
            }
            // Where an integer belongs, it depends on its digits whether a real is repaired.
            (code, Kind::Number, Some(ValueType::Integer))
                if code == Code::Real || !repairs.is_empty() =>
            {
                self.any_value(value, field, expected, repairs)?;
            }
            (Code::Integer | Code::Real, Kind::Number, _) => {
                let step = self.cut(value.span(), Action::Number);
                step.is_before_number = true;
                step.exit = Exit::second_if(field.code() == Code::Real);
            }
            (Code::Texts, Kind::Array, _) => {
                if let Some(hole) = self.list_hole(value.items(), ListKind::Strings) {
                    self.cut(hole, Action::Texts);
                } else {
                    self.any_value(value, field, expected, repairs)?;
                }
            }
            (Code::Link | Code::Links | Code::NilLink | Code::NilList, ..) => {
                let as_links = self.links(value, field.code(), expected, repairs.clone());
                if as_links.is_none() {
                    self.any_value(value, field, expected, repairs)?;
                }
            }
            (code, kind, _) if code.has_word() || kind == Kind::Array => {
                self.any_value(value, field, expected, repairs)?;
            }
            // A boolean, a literal or `null` is part of the shape, and so stays in the run.
            _ => {}
        }
        Some(())
    }

    /// Cuts one reference, or a list of references that all have the same form. Returns `None` and
    /// cuts nothing if the value needs [`Cutter::any_value`].
    fn links(
        &mut self,
        value: JsonNode<'a>,
        code: Code,
        expected: Option<Expected>,
        repairs: Range<usize>,
    ) -> Option<()> {
        let takes_many = match expected {
            Some(Expected {
                value_type: ValueType::Reference(_),
                is_many,
                ..
            }) => is_many,
            Some(_) => return None,
            None => true,
        };
        // A value that is not an array is treated as a list of one.
        let single = (!value.is_array()).then_some(value);
        let items = value.items().chain(single);
        let is_list = value.is_array() && takes_many;
        if !is_list && items.clone().count() > 1 {
            return None;
        }
        // If any reference of the element has more keys than `@id`, all of its references get holes
        // that accept both kinds. One template then serves every mix of them.
        let (kind, single_action, list_action) = if items.clone().any(JsonNode::is_string) {
            (ListKind::Strings, Action::BareLink, Action::BareLinks)
        } else if self.parsed.added.row.has_decorations && expected.is_some() {
            (ListKind::References, Action::Reference, Action::References)
        } else {
            (ListKind::Links, Action::Link, Action::Links)
        };
        let hole = self.list_hole(items, kind)?;
        let action = if is_list { list_action } else { single_action };
        self.cut(hole, action).exit = Exit::second_if(!code.has_word());
        self.count_repairs(repairs, FindingKind::BareId);
        Some(())
    }

    /// The span from the first item's hole to the last one's, if all are of this kind and separated
    /// alike.
    fn list_hole(
        &mut self,
        items: impl Iterator<Item = JsonNode<'a>>,
        kind: ListKind,
    ) -> Option<Range<usize>> {
        let mut whole: Option<Range<usize>> = None;
        let mut separator = self.separators[kind as usize];
        for item in items {
            let hole = match kind {
                ListKind::Links => item.lone_id()?.content(),
                ListKind::Strings if item.is_string() => item.content(),
                ListKind::References if item.kind() == Kind::Object => {
                    item.span().start + 1..item.span().end
                }
                ListKind::Strings | ListKind::References => return None,
            };
            let Some(earlier) = &mut whole else {
                whole = Some(hole);
                continue;
            };
            let between = &self.parsed.bytes[earlier.end..hole.start];
            if *separator.get_or_insert(between) != between {
                return None;
            }
            earlier.end = hole.end;
        }
        self.separators[kind as usize] = separator;
        whole
    }

    /// Cuts a value that no specialized hole can read.
    fn any_value(
        &mut self,
        value: JsonNode,
        field: Field,
        expected: Option<Expected>,
        repairs: Range<usize>,
    ) -> Option<()> {
        let value_type = expected.map(|expected| expected.value_type);
        let is_literal = matches!(value_type, Some(ValueType::Enumeration(_)))
            && value.is_string()
            && value.span().len() <= FIXED_LITERAL_BYTES;
        let whole = Prefix {
            end: value.span().end,
            is_before_number: false,
        };
        let prefix = match Prefix::of(value) {
            Some(prefix) if !is_literal => prefix,
            // The value stays in the run, but an empty hole must still push its word.
            _ if field.code().has_word() => whole,
            _ => return Some(()),
        };
        let mut kinds = Vec::new();
        for &(kind, _) in &self.parsed.reader.builder.repairs[repairs.clone()] {
            if !kinds.contains(&kind) {
                kinds.push(kind);
                self.count_repairs(repairs.clone(), kind);
            }
        }

        let hole = ValueHole {
            prefix_length: prefix.length_in(value)?,
            expected,
            field,
            repairs: kinds,
        };
        let index = self.intern_value_hole(hole, value)?;
        self.cut_after(prefix, value, Action::Value, index);
        Some(())
    }

    /// Returns the index of `hole` in the tables. If it is new, `value` becomes its cached value.
    fn intern_value_hole(&mut self, hole: ValueHole, value: JsonNode) -> Option<u16> {
        let holes = &mut self.tables.value_holes;
        if let Some(index) = holes.iter().position(|(earlier, _)| *earlier == hole) {
            return Some(index as u16);
        }
        let index = holes.len();
        if index == MAX_VALUE_HOLES {
            return None;
        }
        let mut cached = None;
        if hole.field.code() == Code::Json && value.span().len() <= MAX_CACHED_BYTES {
            let mut compact = String::new();
            value.write_compact(&mut compact);
            cached = Some(CachedValue {
                source: value.source().into(),
                compact: compact.into(),
            });
        }
        holes.push((hole, cached));
        // The nesting of a cached value is not checked when it matches, and a later template may
        // put it one level deeper, inside an envelope.
        self.tables.depth = self.tables.depth.max(self.parsed.depth + 1);
        Some(index as u16)
    }

    /// Makes a hole of what follows the prefix of `value`.
    fn cut_after(&mut self, prefix: Prefix, value: JsonNode, action: Action, operand: u16) {
        let step = self.cut(prefix.end..value.span().end, action);
        step.is_before_number = prefix.is_before_number;
        step.operand = operand;
    }

    /// Notes that the hole for a value counts its repairs of this kind, if it has any.
    fn count_repairs(&mut self, repairs: Range<usize>, kind: FindingKind) {
        let builder = &self.parsed.reader.builder;
        let mut group = None;
        for index in repairs {
            let (repair_kind, _) = builder.repairs[index];
            if repair_kind == kind {
                self.is_counted[index] = true;
                group = Some(builder.groups[index]);
            }
        }
        if let Some(group) = group {
            self.counted_warnings.push(group);
        }
    }
}

/// The beginning of a value, which stays in the run before its hole. It distinguishes the value
/// from `null`, from `[]` and from other kinds of value, and it settles the kind of a list's first
/// item. For `[{"a":1}]` it is `[{`, and for a number it is empty.
struct Prefix {
    end: usize,
    is_before_number: bool,
}

impl Prefix {
    /// `None` for a value that has nothing to vary.
    fn of(value: JsonNode) -> Option<Self> {
        let first_varying = match value.kind() {
            Kind::Null | Kind::False | Kind::True => return None,
            Kind::Number | Kind::String | Kind::EscapedString => value,
            Kind::Object => value.children().next()?,
            Kind::Array => {
                let varies = |(index, item): &(usize, JsonNode)| {
                    *index == FIXED_NULLS || item.kind() != Kind::Null
                };
                value.items().enumerate().find(varies)?.1
            }
        };
        let is_before_number = first_varying.kind() == Kind::Number;
        Some(Self {
            end: first_varying.span().start + usize::from(!is_before_number),
            is_before_number,
        })
    }

    fn length_in(&self, value: JsonNode) -> Option<u16> {
        (self.end - value.span().start).try_into().ok()
    }
}
