//! The fast path for writing rows.
//!
//! An element's shape decides most of what its row looks like. Its values decide the rest: whether
//! an id needs an extra value to keep its spelling, or whether two names of a property agree. Those
//! are a shape's [`Question`]s. All elements of one shape that answer them alike share a [`Plan`],
//! which is made from what the general path did with the first of them.
//!
//! A plan cuts the row into *runs* of constant bytes and the [`Hole`]s between them:
//!
//! ```text
//! row   [   7c9b…   [] nil   "rotor"   nil nil   "7c9b…"   false false …]
//! plan  run Id      run      Value     run       IdText    run            End
//! ```
//!
//! Invariant: a plan writes exactly the bytes that [`RowWriter`] would. So every choice which that
//! makes by looking at a value needs a question here.

use super::name_based_uuids::NameBasedUuids;
use super::row_writer::{Extra, Position, RowWriter, begin_row, write_position};
use super::{UUID_TEXT_BYTES, value_writer, wire};
use crate::Class;
use crate::base::metamodel::{Slot, ValueType};
use crate::base::simd::Kernel;
use crate::semantics::Node;
use crate::store::{Cell, Code, Field, Link, Stored};

/// How many plans one shape may have. Elements that match none of them take the general path.
const MAX_PLANS: usize = 32;

#[derive(Clone, Copy)]
enum Question {
    HasId,
    IdIsPlain,
    LinksArePlain(Field),
    HasOneLink(Field),
    SameLinks(Field, Field),
    SameValues(Field, Field),
    /// Whether a field that does not give the slot its value is nevertheless equal to that value.
    EqualsStoredValue(Field, Slot),
    /// Whether a real can hold the slot's integer exactly.
    IsExactReal(Slot),
}

impl Question {
    #[inline(always)]
    fn answer(self, element: Node) -> bool {
        let store = element.store();
        let row = element.row();
        let links = |field: Field| store.link_list(row, field);
        match self {
            Self::HasId => row.id != Link::NIL,
            Self::IdIsPlain => row.id.is_plain(),
            Self::LinksArePlain(field) => links(field).iter().all(Link::is_plain),
            Self::HasOneLink(field) => links(field).len() == 1,
            Self::SameLinks(field, earlier) => links(field) == links(earlier),
            Self::SameValues(field, earlier) => {
                store.identical(store.cell(row, field), store.cell(row, earlier))
            }
            Self::EqualsStoredValue(field, slot) => {
                store.identical(store.cell(row, field), element.stored_cell(slot))
            }
            Self::IsExactReal(slot) => matches!(element.stored_cell(slot), Cell::Real(_)),
        }
    }
}

/// One bit for each question, with the first in the lowest bit.
pub(super) type Answers = u64;

/// The questions and plans for one shape.
pub(super) struct ShapePlans {
    questions: Vec<Question>,
    /// The questions whose answer must be yes for any plan to apply.
    required: Answers,
    plans: Vec<(Answers, Plan)>,
}

impl ShapePlans {
    /// Finds the questions for the shape of `element`. `class` is `None` for an element that is
    /// written as a map.
    pub fn new(element: Node, class: Option<Class>) -> Self {
        let mut required_questions = Vec::new();
        let mut other_questions = vec![Question::HasId, Question::IdIsPlain];
        let mut earlier_fields: Vec<(Field, Slot)> = Vec::new();
        for &field in element.fields() {
            let code = field.code();
            if !code.has_word() {
                continue;
            }
            let position = class.and_then(|class| Position::find(class, field.key()));
            let Some(Position { slot, declaration }) = position else {
                continue;
            };
            if field.slot().is_none() {
                if !code.is_linking() {
                    other_questions.push(Question::EqualsStoredValue(field, slot));
                }
            } else if code.is_linking() {
                other_questions.push(Question::LinksArePlain(field));
                if code == Code::Links && !declaration.is_many() {
                    required_questions.push(Question::HasOneLink(field));
                }
            } else if code == Code::Integer && declaration.value_type() == ValueType::Real {
                other_questions.push(Question::IsExactReal(slot));
            }
            // Fields with the same position are different names of one property.
            for &(earlier, earlier_slot) in &earlier_fields {
                if earlier_slot != slot {
                    continue;
                }
                if code.is_linking() && earlier.code().is_linking() {
                    other_questions.push(Question::SameLinks(field, earlier));
                } else {
                    other_questions.push(Question::SameValues(field, earlier));
                }
            }
            earlier_fields.push((field, slot));
        }

        // The required questions come first, and so take the lowest bits.
        let other_bits = Answers::MAX.checked_shl(required_questions.len() as u32);
        let mut questions = required_questions;
        questions.append(&mut other_questions);
        Self {
            questions,
            required: !other_bits.unwrap_or(0),
            plans: Vec::new(),
        }
    }

    /// Returns `None` if the element cannot have a plan.
    #[inline(always)]
    pub fn answers(&self, element: Node) -> Option<Answers> {
        if self.questions.len() > Answers::BITS as usize {
            return None;
        }
        let mut answers = 0;
        for question in self.questions.iter().rev() {
            answers = answers << 1 | Answers::from(question.answer(element));
        }
        (answers & self.required == self.required).then_some(answers)
    }

    #[inline(always)]
    pub fn find(&self, answers: Answers) -> Option<&Plan> {
        self.plans
            .iter()
            .find(|(plan_answers, _)| *plan_answers == answers)
            .map(|(_, plan)| plan)
    }

    pub fn has_room(&self) -> bool {
        self.plans.len() < MAX_PLANS
    }

    pub fn add(&mut self, answers: Answers, plan: Plan) {
        debug_assert!(self.has_room() && self.find(answers).is_none());
        self.plans.push((answers, plan));
    }
}

/// A value that differs from element to element.
#[derive(Clone, Copy)]
enum Hole {
    /// The element's id, as a UUID.
    Id,
    /// The element's id, as text.
    IdText,
    /// References in a position, as UUIDs.
    PositionLinks { field: Field, is_list: bool },
    /// The nearest value that a position can hold.
    Position(Slot),
    /// References, exactly.
    Links { field: Field, is_list: bool },
    /// Any other field's value, exactly.
    Value(Field),
    /// A stored property's value, exactly.
    Stored(Slot),
    /// Nothing. It follows the last run.
    End,
}

/// A run of constant bytes, and the hole that follows it.
struct Step {
    run: Vec<u8>,
    hole: Hole,
}

pub(super) struct Plan {
    /// The layout of every element that it writes.
    pub layout_number: u32,
    steps: Vec<Step>,
}

impl Plan {
    /// `writer` must have just written `element`, whose entries were the values of these `fields`.
    pub fn new(
        element: Node,
        class: Option<Class>,
        fields: &[Field],
        writer: &mut RowWriter,
        layout_number: u32,
    ) -> Self {
        debug_assert_eq!(fields.len(), writer.layout.entries.len());
        let mut builder = PlanBuilder {
            element,
            steps: Vec::new(),
            run: Vec::new(),
        };
        let has_extras = !writer.extras.is_empty();
        if let Some(class) = class {
            begin_row(&mut builder.run, class, has_extras);
            builder.add_hole(Hole::Id);
            builder.add_positions(class, &mut writer.uuids);
            if has_extras {
                wire::begin_extension_item(&mut builder.run, 1);
            }
        }
        if has_extras || class.is_none() {
            wire::write_map(&mut builder.run, writer.extras.len());
        }
        for &extra in &writer.extras {
            builder.add_extra(extra, fields);
        }
        builder.add_hole(Hole::End);
        Self {
            layout_number,
            steps: builder.steps,
        }
    }

    #[inline(always)]
    pub fn write<K: Kernel>(
        &self,
        kernel: K,
        out: &mut Vec<u8>,
        element: Node,
        uuids: &mut NameBasedUuids,
    ) {
        let store = element.store();
        let row = element.row();
        for Step { run, hole } in &self.steps {
            out.extend_from_slice(run);
            match *hole {
                Hole::Id => wire::write_uuid(kernel, out, uuids.uuid(&store.ids, row.id)),
                Hole::IdText => {
                    let mut buffer = [0; UUID_TEXT_BYTES];
                    wire::write_utf8(out, store.ids.text(kernel, row.id, &mut buffer));
                }
                Hole::PositionLinks { field, is_list } => {
                    let links = store.link_list(row, field);
                    if is_list {
                        wire::write_array(out, links.len());
                    }
                    for link in links.iter() {
                        wire::write_uuid(kernel, out, uuids.uuid(&store.ids, link));
                    }
                }
                Hole::Position(slot) => {
                    let declaration = element.tag().effective_class().declaration_at(slot);
                    write_position(out, store, uuids, declaration, element.stored_cell(slot));
                }
                Hole::Links { field, is_list } => {
                    let links = store.link_list(row, field);
                    if is_list {
                        wire::write_array(out, links.len());
                    }
                    for link in links.iter() {
                        value_writer::write_link(kernel, out, store, link);
                    }
                }
                Hole::Value(field) => value_writer::write(out, store, store.cell(row, field)),
                Hole::Stored(slot) => value_writer::write(out, store, element.stored_cell(slot)),
                Hole::End => {}
            }
        }
    }
}

/// Cuts the row of one element into runs and holes. Only a value that has a word, or that repeats
/// the id, can differ between the elements of a shape. Any other becomes part of a run.
struct PlanBuilder<'m> {
    element: Node<'m>,
    steps: Vec<Step>,
    /// The constant bytes since the last hole.
    run: Vec<u8>,
}

impl PlanBuilder<'_> {
    fn add_hole(&mut self, hole: Hole) {
        let run = std::mem::take(&mut self.run);
        self.steps.push(Step { run, hole });
    }

    /// The field that gives `slot` its value, if that has a word.
    fn field_with_word(&self, slot: Slot) -> Option<Field> {
        let field = self.element.field_at(slot)?;
        field.code().has_word().then_some(field)
    }

    fn add_positions(&mut self, class: Class, uuids: &mut NameBasedUuids) {
        let store = self.element.store();
        for (slot, declaration) in class.stored() {
            let hole = match (self.field_with_word(slot), self.element.stored_cell(slot)) {
                (Some(field), Cell::Link(_) | Cell::Links(_)) => Hole::PositionLinks {
                    field,
                    is_list: declaration.is_many(),
                },
                (Some(field), Cell::Text(_) | Cell::Texts(_)) => Hole::Value(field),
                (Some(_), _) => Hole::Position(slot),
                (None, Cell::OwnId(_)) => Hole::IdText,
                (None, constant) => {
                    write_position(&mut self.run, store, uuids, declaration, constant);
                    continue;
                }
            };
            self.add_hole(hole);
        }
    }

    fn add_extra(&mut self, extra: Extra, fields: &[Field]) {
        let element = self.element;
        let (name, cell) = extra.name_and_value(element, |index| {
            let field = fields[index];
            (field.key(), element.cell(field))
        });
        wire::write_text(&mut self.run, name);
        match self.hole_for_extra(extra, cell, fields) {
            Some(hole) => self.add_hole(hole),
            None => value_writer::write(&mut self.run, element.store(), cell),
        }
    }

    /// Returns `None` if the extra's value, which is `cell` for this element, is a constant.
    fn hole_for_extra(&self, extra: Extra, cell: Cell, fields: &[Field]) -> Option<Hole> {
        match (extra, cell) {
            (Extra::Entry(index), _) if fields[index].code().has_word() => {
                let field = fields[index];
                if !field.code().is_linking() {
                    return Some(Hole::Value(field));
                }
                let is_list = field.code() == Code::Links;
                Some(Hole::Links { field, is_list })
            }
            (_, Cell::OwnId(_)) => Some(Hole::IdText),
            (Extra::Stored(slot), _) => {
                let field = self.field_with_word(slot)?;
                if !matches!(cell, Cell::Link(_) | Cell::Links(_)) {
                    return Some(Hole::Stored(slot));
                }
                let is_list = matches!(cell, Cell::Links(_));
                Some(Hole::Links { field, is_list })
            }
            _ => None,
        }
    }
}
