//! Cuts an item that the general path has just read into runs and holes.
//!
//! Bytes that stay in a run are always safe, because equal bytes are read equally. A value must become a hole if it
//! takes a word, and should if it is likely to vary. Each hole is chosen so that all content which it accepts would
//! have given the same value. Where no special hole can promise that, [`Action::Value`] asks the general path.

use std::ops::Range;

use super::automaton::{Step, Target};
use super::run::Separator;
use super::{Action, Known, Lesson, ListKind, Sample, ValueHole};
use crate::base::finding::Group;
use crate::base::json_text::{JsonNode, Kind};
use crate::base::metamodel::ValueType;
use crate::format::json::element::Outcome;
use crate::store::builder::{Expected, MemberOutcome};
use crate::store::{Code, Field};
use crate::{FindingKind, Property};

const MAX_VALUE_HOLES: usize = 512;
const MAX_SAMPLE_BYTES: usize = 16 << 10;
/// Up to this many nulls at the start of a list stay in the run. More would make a template for each length.
const FIXED_NULLS: usize = 2;
/// An unknown literal up to this long stays in the run, so that it does not conflict with the known ones.
const FIXED_LITERAL_BYTES: usize = 32;

/// Cuts an item or one member into steps, from its start to its end.
pub(super) struct Cutter<'a, 'k> {
    pub lesson: &'a Lesson<'a>,
    known: &'k mut Known,
    pub steps: Vec<Step<'a>>,
    /// Where the next run begins.
    at: usize,
    /// By [`ListKind`], those that the item's lists have.
    separators: [Option<&'a [u8]>; 3],
    /// By repair, whether a hole counts it.
    pub is_counted: Vec<bool>,
    pub counted_warnings: Vec<Group>,
    has_own_id: bool,
    pub has_other_id: bool,
}

impl<'a, 'k> Cutter<'a, 'k> {
    /// A cutter whose first run begins at `start`.
    pub fn new(lesson: &'a Lesson<'a>, known: &'k mut Known, start: usize) -> Self {
        Self {
            lesson,
            known,
            steps: Vec::new(),
            at: start,
            separators: [None; 3],
            is_counted: vec![false; lesson.reader.builder.groups.len()],
            counted_warnings: Vec::new(),
            has_own_id: false,
            has_other_id: false,
        }
    }

    /// Ends the present run where `hole` begins.
    pub fn cut(&mut self, hole: Range<usize>, action: Action) -> &mut Step<'a> {
        let run = &self.lesson.bytes[std::mem::replace(&mut self.at, hole.end)..hole.start];
        self.steps.push(Step {
            run,
            action,
            detail: 0,
            is_before_number: false,
            takes_second_exit: false,
        });
        let last = self.steps.len() - 1;
        &mut self.steps[last]
    }

    /// Adds the steps as a template, unless they or their lists conflict with those below `root`. Returns the number of
    /// its ending, which is the earlier one if it was known.
    pub fn insert(&mut self, root: &mut Target, separators: &mut [Separator; 3]) -> Option<u16> {
        let agrees =
            |(known, new): (&Separator, Option<&[u8]>)| new.is_none_or(|bytes| known.allows(bytes));
        if !separators.iter().zip(self.separators).all(agrees) {
            return None;
        }
        let ending = self.known.automaton.insert(root, &self.steps)?;
        for (known, new) in separators.iter_mut().zip(self.separators) {
            new.into_iter()
                .for_each(|bytes| *known = Separator::new(bytes));
        }
        Some(ending)
    }

    pub fn item(&mut self) -> Option<()> {
        let (item, element) = (self.lesson.item, self.lesson.added.element);
        if !self.lesson.has_envelope() {
            return self.element(element);
        }
        for (key, value) in item.members() {
            if value.span() == element.span() {
                self.element(element)?;
            } else if may_hold_changes(key, value) {
                return None;
            } else if !key.is("@type") {
                self.dropped(value, true)?;
            }
        }
        Some(())
    }

    fn element(&mut self, element: JsonNode<'a>) -> Option<()> {
        let mut members = element.members().zip(&self.lesson.reader.outcomes);
        members.try_for_each(|((key, value), outcome)| self.member(key, value, outcome))
    }

    pub fn member(&mut self, key: JsonNode, value: JsonNode<'a>, outcome: &Outcome) -> Option<()> {
        match outcome {
            _ if may_hold_changes(key, value) => None,
            Outcome::Type => Some(()),
            Outcome::Id | Outcome::Member(MemberOutcome::RepeatsId(_)) => self.own_id(value),
            Outcome::Member(MemberOutcome::Dropped) => self.dropped(value, true),
            Outcome::Member(MemberOutcome::Stored {
                field,
                expected,
                repairs,
            }) => self.stored(
                value,
                *field,
                *expected,
                repairs.start as usize..repairs.end as usize,
            ),
        }
    }

    fn own_id(&mut self, value: JsonNode) -> Option<()> {
        // Repetitions are compared as bytes, so they must be escaped alike.
        if value.source() != self.lesson.added.id?.source() {
            return None;
        }
        let is_repetition = std::mem::replace(&mut self.has_own_id, true);
        self.cut(
            value.content(),
            if is_repetition {
                Action::OwnIdAgain
            } else {
                Action::OwnId
            },
        );
        Some(())
    }

    /// A value that is not stored. An object is opened one level deep, since an envelope's `identity` may hold the id.
    fn dropped(&mut self, value: JsonNode<'a>, may_open: bool) -> Option<()> {
        match value.kind() {
            _ if self
                .lesson
                .added
                .id
                .is_some_and(|id| id.span() == value.span()) =>
            {
                self.own_id(value)?
            }
            Kind::String | Kind::EscapedString => _ = self.cut(value.content(), Action::SkipText),
            Kind::Object if may_open => value
                .members()
                .try_for_each(|(_, inner)| self.dropped(inner, false))?,
            _ => {
                if let Some(hole) = self.list_hole(value.items(), ListKind::Links) {
                    self.cut(hole, Action::SkipLinks);
                } else if let Some(lead) = Lead::of(value) {
                    let length = lead.length_in(value)?;
                    self.cut_after(lead, value, Action::SkipValue, length);
                }
            }
        }
        Some(())
    }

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
                // The ending compares only one with the id.
                if is_element_id && std::mem::replace(&mut self.has_other_id, true) {
                    return None;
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
            (Code::Text, _, None) => _ = self.cut(value.content(), Action::SharedText),
            (Code::Integer | Code::Real, Kind::Number, _) => {
                let step = self.cut(value.span(), Action::Number);
                (step.is_before_number, step.takes_second_exit) =
                    (true, field.code() == Code::Real);
            }
            (Code::Texts, Kind::Array, _) => match self.list_hole(value.items(), ListKind::Strings)
            {
                Some(hole) => _ = self.cut(hole, Action::Texts),
                None => self.any_value(value, field, expected, repairs)?,
            },
            (Code::Link | Code::Links | Code::NilLink | Code::NilList, ..) => {
                self.links(value, field.code(), expected, repairs.clone())
                    .or_else(|| self.any_value(value, field, expected, repairs))?;
            }
            (code, kind, _) if code.has_word() || kind == Kind::Array => {
                self.any_value(value, field, expected, repairs)?;
            }
            // A boolean, a literal or `null`, however it is spelled.
            _ => {}
        }
        Some(())
    }

    /// Cuts references that all have one form, where the property takes any number of them or has just one.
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
        let items = value
            .items()
            .chain(Some(value).filter(|value| !value.is_array()));
        let is_list = value.is_array() && takes_many;
        if !is_list && items.clone().count() > 1 {
            return None;
        }
        // Where any reference has more keys, all get holes that take either kind, so that one template serves every mix.
        let (kind, one, many) = if items.clone().any(JsonNode::is_string) {
            (ListKind::Strings, Action::BareLink, Action::BareLinks)
        } else if self.lesson.added.row.has_decorations && expected.is_some() {
            (ListKind::References, Action::Reference, Action::References)
        } else {
            (ListKind::Links, Action::Link, Action::Links)
        };
        let hole = self.list_hole(items, kind)?;
        self.cut(hole, if is_list { many } else { one })
            .takes_second_exit = !code.has_word();
        self.count(repairs, FindingKind::BareId);
        Some(())
    }

    /// The span from the first item's hole to the last one's, if all are of this kind and separated alike.
    fn list_hole(
        &mut self,
        items: impl Iterator<Item = JsonNode<'a>>,
        kind: ListKind,
    ) -> Option<Range<usize>> {
        let (mut whole, mut separator) = (None::<Range<usize>>, self.separators[kind as usize]);
        for item in items {
            let hole = match kind {
                ListKind::Links => item.lone_id()?.content(),
                ListKind::Strings => item.is_string().then(|| item.content())?,
                ListKind::References => {
                    (item.kind() == Kind::Object).then(|| item.span().start + 1..item.span().end)?
                }
            };
            let Some(earlier) = &mut whole else {
                whole = Some(hole);
                continue;
            };
            let between = &self.lesson.bytes[earlier.end..hole.start];
            if *separator.get_or_insert(between) != between {
                return None;
            }
            earlier.end = hole.end;
        }
        self.separators[kind as usize] = separator;
        whole
    }

    /// Leaves the value to the general path.
    fn any_value(
        &mut self,
        value: JsonNode,
        field: Field,
        expected: Option<Expected>,
        repairs: Range<usize>,
    ) -> Option<()> {
        let is_literal = matches!(
            expected,
            Some(Expected {
                value_type: ValueType::Enumeration(_),
                ..
            })
        ) && value.is_string()
            && value.span().len() <= FIXED_LITERAL_BYTES;
        let whole = Lead {
            end: value.span().end,
            is_before_number: false,
        };
        let lead = match Lead::of(value) {
            Some(lead) if !is_literal => lead,
            _ if field.code().has_word() => whole,
            _ => return Some(()),
        };
        let mut kinds = Vec::new();
        for &(kind, _) in &self.lesson.reader.builder.repairs[repairs.clone()] {
            if !kinds.contains(&kind) {
                kinds.push(kind);
                self.count(repairs.clone(), kind);
            }
        }

        let hole = ValueHole {
            lead: lead.length_in(value)?,
            expected,
            field,
            repairs: kinds,
        };
        let values = &mut self.known.values;
        let index = values
            .iter()
            .position(|(known, _)| *known == hole)
            .unwrap_or(values.len());
        if index == MAX_VALUE_HOLES {
            return None;
        }
        if index == values.len() {
            let sample = (field.code() == Code::Json && value.span().len() <= MAX_SAMPLE_BYTES)
                .then(|| {
                    let mut compact = String::new();
                    value.write_compact(&mut compact);
                    Sample {
                        source: value.source().into(),
                        compact: compact.into(),
                    }
                });
            values.push((hole, sample));
            // A sample is taken without a look at its nesting, also by later templates that add an envelope.
            self.known.depth = self.known.depth.max(self.lesson.depth + 1);
        }
        self.cut_after(lead, value, Action::Value, index as u16);
        Some(())
    }

    fn cut_after(&mut self, lead: Lead, value: JsonNode, action: Action, detail: u16) {
        let step = self.cut(lead.end..value.span().end, action);
        (step.is_before_number, step.detail) = (lead.is_before_number, detail);
    }

    /// Notes that the last hole counts the repairs of this kind among those of its value, if there are any.
    fn count(&mut self, repairs: Range<usize>, kind: FindingKind) {
        let (reader, mut group) = (self.lesson.reader, None);
        for index in repairs.filter(|&index| reader.builder.repairs[index].0 == kind) {
            self.is_counted[index] = true;
            group = Some(reader.builder.groups[index]);
        }
        self.counted_warnings.extend(group);
    }
}

/// With other content, such a member could make its object a commit around many elements.
fn may_hold_changes(key: JsonNode, value: JsonNode) -> bool {
    key.is("change") && value.items().next().is_some()
}

/// The beginning of a value that stays in the run before its hole. It tells the value from `null`, from `[]` and from
/// other kinds of value, and settles the kind of a list's first item.
struct Lead {
    end: usize,
    is_before_number: bool,
}

impl Lead {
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
