//! The fast path for writing rows.
//!
//! An element's shape decides most of what its row looks like. Its values decide the rest: whether an id needs an extra
//! value to keep its spelling, or whether two names of a property agree. Those are a shape's [`Question`]s. All
//! elements of one shape that answer them alike share a [`Plan`], which is made from what the general path did with
//! the first of them.

use super::name_based_uuids::StandIns;
use super::row_writer::{Extra, RowWriter, position, write_position};
use super::{value_writer, wire};
use crate::Class;
use crate::base::metamodel::{Slot, ValueType};
use crate::base::simd::Kernel;
use crate::semantics::Node;
use crate::store::Stored;
use crate::store::{Cell, Code, Field, Link};

/// A shape whose elements differ in more ways than this leaves the rest of them to the general path.
const MAX_PLANS: usize = 32;

#[derive(Clone, Copy)]
enum Question {
    HasId,
    IdIsPlain,
    LinksArePlain(Field),
    HasOneLink(Field),
    SameLinks(Field, Field),
    SameValues(Field, Field),
    /// Whether a value of the wrong kind equals what the property reads as all the same.
    IsStoredValue(Field, Slot),
    /// Whether an integer is also a real.
    IsReal(Slot),
}

impl Question {
    #[inline(always)]
    fn answer(self, element: Node) -> bool {
        let (store, row) = (element.store(), element.row());
        let links = |field: Field| store.link_list(row, field);
        match self {
            Self::HasId => row.id != Link::NIL,
            Self::IdIsPlain => row.id.is_plain(),
            Self::LinksArePlain(field) => links(field).iter().all(Link::is_plain),
            Self::HasOneLink(field) => links(field).len() == 1,
            Self::SameLinks(a, b) => links(a) == links(b),
            Self::SameValues(a, b) => store.identical(store.cell(row, a), store.cell(row, b)),
            Self::IsStoredValue(field, slot) => {
                store.identical(store.cell(row, field), element.stored_cell(slot))
            }
            Self::IsReal(slot) => matches!(element.stored_cell(slot), Cell::Real(_)),
        }
    }
}

/// One bit for each question.
pub(super) type Answers = u64;

/// The plans for one shape.
pub(super) struct Plans {
    questions: Vec<Question>,
    /// The questions whose answer must be yes for any plan to apply.
    required: Answers,
    plans: Vec<(Answers, Plan)>,
}

impl Plans {
    /// `class` is `None` for an element that is written as a map.
    pub fn new(element: Node, class: Option<Class>) -> Self {
        let (mut questions, mut required) =
            (vec![Question::HasId, Question::IdIsPlain], Vec::new());
        let position = |field: Field| Some((field, position(class?, field.key())?));
        let placed: Vec<_> = element
            .fields()
            .iter()
            .copied()
            .filter(|field| field.code().has_word())
            .filter_map(position)
            .collect();
        for (index, &(field, (slot, declaration))) in placed.iter().enumerate() {
            match (field.slot().is_some(), field.code()) {
                (true, Code::Link | Code::Links) => {
                    questions.push(Question::LinksArePlain(field));
                    if field.code() == Code::Links && !declaration.is_many() {
                        required.push(Question::HasOneLink(field));
                    }
                }
                (true, Code::Integer) if declaration.value_type() == ValueType::Real => {
                    questions.push(Question::IsReal(slot));
                }
                (false, code) if !code.is_linking() => {
                    questions.push(Question::IsStoredValue(field, slot))
                }
                _ => {}
            }
            for &(other, _) in placed[..index]
                .iter()
                .filter(|(_, (other_slot, _))| *other_slot == slot)
            {
                questions.push(
                    match field.code().is_linking() && other.code().is_linking() {
                        true => Question::SameLinks(field, other),
                        false => Question::SameValues(field, other),
                    },
                );
            }
        }
        questions.splice(..0, required.iter().copied());
        let required = Answers::MAX
            .checked_shl(required.len() as u32)
            .map_or(Answers::MAX, |others| !others);
        Self {
            questions,
            required,
            plans: Vec::new(),
        }
    }

    /// `None` if the element can have no plan.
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
            .find(|(known, _)| *known == answers)
            .map(|(_, plan)| plan)
    }

    pub fn add(&mut self, answers: Answers, make: impl FnOnce() -> Plan) {
        if self.plans.len() < MAX_PLANS {
            self.plans.push((answers, make()));
        }
    }
}

/// A value that differs from element to element.
#[derive(Clone, Copy)]
enum Step {
    /// The row's id, as a UUID.
    Id,
    /// The id as text.
    IdText,
    /// References in a position, as UUIDs.
    PositionLinks {
        field: Field,
        is_list: bool,
    },
    /// Any other position.
    Position(Slot),
    /// References, exactly.
    Links {
        field: Field,
        is_list: bool,
    },
    /// Any other field's value, exactly.
    Value(Field),
    /// A stored property's value, exactly.
    Stored(Slot),
    End,
}

pub(super) struct Plan {
    pub layout: u32,
    /// Each run of constant bytes, and the value that follows it.
    steps: Vec<(Vec<u8>, Step)>,
}

impl Plan {
    /// `writer` has just written `element`, whose entries were these `fields`.
    pub fn new(
        element: Node,
        class: Option<Class>,
        fields: &[Field],
        writer: &mut RowWriter,
        layout: u32,
    ) -> Self {
        let (store, mut steps, mut run) = (element.store(), Vec::new(), Vec::new());
        let mut cut = |run: &mut Vec<u8>, step| steps.push((std::mem::take(run), step));
        let varying = |slot| {
            element
                .field_at(slot)
                .filter(|field| field.code().has_word())
        };
        let has_extras = !writer.extras.is_empty();
        if let Some(class) = class {
            wire::write_array(
                &mut run,
                1 + class.stored().count() + usize::from(has_extras),
            );
            cut(&mut run, Step::Id);
            for (slot, declaration) in class.stored() {
                match (varying(slot), element.stored_cell(slot)) {
                    (Some(field), Cell::Link(_) | Cell::Links(_)) => {
                        cut(
                            &mut run,
                            Step::PositionLinks {
                                field,
                                is_list: declaration.is_many(),
                            },
                        );
                    }
                    (Some(field), Cell::Text(_) | Cell::Texts(_)) => {
                        cut(&mut run, Step::Value(field))
                    }
                    (Some(_), _) => cut(&mut run, Step::Position(slot)),
                    (None, Cell::OwnId(_)) => cut(&mut run, Step::IdText),
                    (None, cell) => {
                        write_position(&mut run, store, &mut writer.stand_ins, declaration, cell)
                    }
                }
            }
            if has_extras {
                wire::write_heading(&mut run, 1);
            }
        }
        if has_extras || class.is_none() {
            wire::write_map(&mut run, writer.extras.len());
        }
        for &extra in &writer.extras {
            let (name, cell) = extra.name_and_value(element, |index| {
                (
                    fields[index].key(),
                    store.cell(element.row(), fields[index]),
                )
            });
            wire::write_text(&mut run, name);
            match (extra, cell) {
                (Extra::Entry(index), _) if fields[index].code().is_linking() => {
                    cut(
                        &mut run,
                        Step::Links {
                            field: fields[index],
                            is_list: fields[index].code() == Code::Links,
                        },
                    );
                }
                (Extra::Entry(index), _) if fields[index].code().has_word() => {
                    cut(&mut run, Step::Value(fields[index]))
                }
                (_, Cell::OwnId(_)) => cut(&mut run, Step::IdText),
                (Extra::Stored(slot), _) => match (varying(slot), cell) {
                    (Some(field), Cell::Link(_)) => cut(
                        &mut run,
                        Step::Links {
                            field,
                            is_list: false,
                        },
                    ),
                    (Some(field), Cell::Links(_)) => cut(
                        &mut run,
                        Step::Links {
                            field,
                            is_list: true,
                        },
                    ),
                    (Some(_), _) => cut(&mut run, Step::Stored(slot)),
                    (None, _) => value_writer::write(&mut run, store, cell),
                },
                _ => value_writer::write(&mut run, store, cell),
            }
        }
        cut(&mut run, Step::End);
        Self { layout, steps }
    }

    #[inline(always)]
    pub fn write<K: Kernel>(
        &self,
        kernel: K,
        out: &mut Vec<u8>,
        element: Node,
        stand_ins: &mut StandIns,
    ) {
        let (store, row) = (element.store(), element.row());
        for (run, step) in &self.steps {
            out.extend_from_slice(run);
            match *step {
                Step::Id => wire::write_uuid(kernel, out, stand_ins.uuid(&store.ids, row.id)),
                Step::IdText => wire::write_utf8(out, store.ids.text(kernel, row.id, &mut [0; 36])),
                Step::PositionLinks { field, is_list } => {
                    let links = store.link_list(row, field);
                    if is_list {
                        wire::write_array(out, links.len());
                    }
                    for link in links.iter() {
                        wire::write_uuid(kernel, out, stand_ins.uuid(&store.ids, link));
                    }
                }
                Step::Position(slot) => {
                    let declaration = element.tag().effective_class().declaration_at(slot);
                    write_position(
                        out,
                        store,
                        stand_ins,
                        declaration,
                        element.stored_cell(slot),
                    );
                }
                Step::Links { field, is_list } => {
                    let links = store.link_list(row, field);
                    if is_list {
                        wire::write_array(out, links.len());
                    }
                    for link in links.iter() {
                        value_writer::write_link(kernel, out, store, link);
                    }
                }
                Step::Value(field) => value_writer::write(out, store, store.cell(row, field)),
                Step::Stored(slot) => value_writer::write(out, store, element.stored_cell(slot)),
                Step::End => {}
            }
        }
    }
}
