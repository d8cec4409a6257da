//! The query context: it remembers answers, and lets rules call each other as if no model were deep
//! or cyclic.
//!
//! A rule that follows the model goes through [`Query::remember`] or [`Query::close`]. Three things
//! then keep every question finite:
//!
//! - **Depth.** Past [`MAX_DEPTH`] nested questions, all open ones are put off. [`Query::settle`]
//!   takes them up again, innermost first and each on an empty stack.
//! - **Cycles.** `close` answers for all elements of a cycle at once. A question that `remember`
//!   meets while it is still open has the empty answer there, much as the specification's operations
//!   pass over an excluded element.
//! - **Size.** Remembered work is counted, and ends with [`Stop::Limit`] past an allowance that grows
//!   with the model.

use std::cell::RefCell;
use std::sync::{Mutex, MutexGuard};

use foldhash::fast::FixedState;

use super::inheritance::Through;
use super::notes::{Heading, Notes};
use super::number_table::NumberTable;
use super::standard::Standard;
use super::unlinked::Unlinked;
use super::{List, Number, Question};
use crate::Class;
use crate::base::{Map, Set};
use crate::semantics::Context;
use crate::semantics::components::{self, Visit};
use crate::store::{IdNumber, Link};

/// Each level takes a few kilobytes of stack at most.
const MAX_DEPTH: usize = 40;

/// Why a rule has no answer.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stop {
    /// It needs this element, which no layer has.
    Missing(Number),
    /// It needs an element of the library that the installed outline lacks.
    NoLibrary,
    /// It needs what the outline leaves out of this element.
    Abridged(Number),
    /// It needs more work than is allowed.
    Limit,
    /// It has been put off, and will be asked again.
    Deferred,
}

pub(super) type Found<T> = Result<T, Stop>;

/// Works out one answer.
pub(super) type Work<'m> = fn(&mut Query<'m>, Number) -> Found<List>;

/// A question whose answer for an element follows from those for the elements that it leads to.
pub(super) trait Closure {
    fn heading(&self) -> Heading;

    /// The elements that one leads to.
    fn step(&self, query: &mut Query, element: Number) -> Found<List>;

    /// The answer for one element, or for all of a cycle. `beyond` is what they lead to besides each
    /// other, and has been answered.
    fn combine(&self, query: &mut Query, elements: &[Number], beyond: &[Number]) -> Found<List>;
}

/// What a context keeps from one query to the next.
pub(in crate::semantics) struct Memory {
    pub(super) about_library: Notes,
    pub(super) about_model: Notes,
    /// `None` until the next query has looked at which library the model has.
    pub(super) standard: Option<Standard>,
    /// A reference to each missing element.
    pub(super) missing: Vec<Link>,
    pub(super) missing_by_id: Map<IdNumber, Number>,
    /// Every added element by its id, once one was looked for.
    pub(super) added_by_id: Option<Map<uuid::Uuid, Number>>,
    /// Rules go through long lists that mix the layers, and these two spare a branch for each item.
    pub(super) classes: RefCell<NumberTable<Option<Class>>>,
    pub(super) targets: NumberTable<Option<Number>>,
    /// For an element with many relationships, those of one metaclass. Each of its members asks for some.
    pub(super) owned_by_class: Map<(Number, Class), Found<List>>,
    /// What several supertypes pass on together. Most usages of one definition have the same ones.
    pub(super) merged: Map<(Vec<Number>, Through), List>,
    #[cfg(feature = "values")]
    pub(super) values: Option<super::values::Knowledge>,
    #[cfg(feature = "rules")]
    pub(super) validation: super::validation::Indexes,
    work_done: usize,
    hasher: FixedState,
}

impl Memory {
    fn new(hasher: FixedState) -> Self {
        Self {
            about_library: Notes::new(hasher.clone()),
            about_model: Notes::new(hasher.clone()),
            standard: None,
            missing: Vec::new(),
            missing_by_id: Map::with_hasher(hasher.clone()),
            added_by_id: None,
            classes: RefCell::default(),
            targets: NumberTable::default(),
            owned_by_class: Map::with_hasher(hasher.clone()),
            merged: Map::with_hasher(hasher.clone()),
            #[cfg(feature = "values")]
            values: None,
            #[cfg(feature = "rules")]
            validation: Default::default(),
            work_done: 0,
            hasher,
        }
    }

    /// Forgets what an edit can have changed. That includes the library only if the model has a part
    /// of it.
    // It is not inlined, so that a browser can fetch it with the library's outline.
    #[inline(never)]
    pub fn forget_model(&mut self) {
        let Some(standard) = &self.standard else {
            return;
        };
        let mut fresh = Self::new(self.hasher.clone());
        if standard.is_only_outline() {
            std::mem::swap(&mut fresh.about_library, &mut self.about_library);
        }
        *self = fresh;
    }
}

/// The right to ask questions about one model. Other threads wait until it is dropped.
pub(crate) struct Query<'m> {
    pub(super) context: &'m Context,
    pub(super) memory: MutexGuard<'m, Memory>,
    depth: usize,
    /// The questions that were put off just now, innermost first.
    deferred: Vec<(Question, Number, Work<'m>)>,
    /// A type and its `feature`. A dozen properties select from that, and are mostly asked for together.
    pub(super) latest_features: Option<(Number, List)>,
    /// For each property, its latest element and value. Only a full export makes room here.
    pub(super) latest_values: Vec<Option<(Number, List)>>,
    /// The text whose names are being resolved, if a load is doing that.
    pub(super) unlinked: Option<Box<Unlinked<'m>>>,
}

impl<'m> Query<'m> {
    /// Only where inference [is available](super::is_available).
    pub fn new(context: &'m Context) -> Self {
        let blank = || Memory::new(context.store().hasher());
        let inferred = &context.cache.inferred;
        let lock = inferred.get_or_init(|| Box::new(Mutex::new(blank())));
        let mut memory = lock.lock().unwrap_or_else(|poisoned| {
            // A panic may have left a question open, with its answer noted as empty.
            lock.clear_poison();
            let mut memory = poisoned.into_inner();
            *memory = blank();
            memory
        });
        if memory.standard.is_none() {
            let standard = Standard::new(context);
            if !standard.is_only_outline() {
                memory.about_library = Notes::new(memory.hasher.clone());
            }
            memory.standard = Some(standard);
        }
        Self {
            context,
            memory,
            depth: 0,
            deferred: Vec::new(),
            latest_features: None,
            latest_values: Vec::new(),
            unlinked: None,
        }
    }

    /// A query that also sees parsed elements. Its memory will have their numbers, so afterwards the
    /// context must be dropped or the answers forgotten.
    #[cfg(feature = "text")]
    pub(super) fn with_unlinked(context: &'m Context, unlinked: Unlinked<'m>) -> Self {
        let mut query = Self::new(context);
        query.unlinked = Some(Box::new(unlinked));
        query.forget_answers();
        query
    }

    /// Forgets what depends on the meaning of parsed names.
    #[cfg(feature = "text")]
    pub(super) fn forget_answers(&mut self) {
        let mut standard = Standard::new(self.context);
        if let Some(unlinked) = &self.unlinked {
            standard.add_parsed(unlinked.parsed);
        }
        self.memory.standard = Some(standard.clone());
        self.memory.forget_model();
        self.memory.standard = Some(standard);
        self.latest_features = None;
    }

    /// Asks `ask` until nothing that it needs has been put off. Every query begins here.
    pub(super) fn settle<T>(&mut self, mut ask: impl FnMut(&mut Self) -> Found<T>) -> Found<T> {
        loop {
            match ask(self) {
                Err(Stop::Deferred) => self.answer_deferred(),
                answer => return answer,
            }
        }
    }

    #[inline(never)]
    fn answer_deferred(&mut self) {
        let mut waiting = Vec::new();
        loop {
            waiting.extend(self.deferred.drain(..).rev());
            let Some((question, element, work)) = waiting.pop() else {
                return;
            };
            self.notes(element).set(question.into(), element, None);
            // The answer is remembered for the question that waits for it.
            _ = self.remember(question, element, work);
        }
    }

    pub(super) fn notes(&mut self, element: Number) -> &mut Notes {
        match element.is_of_library() {
            true => &mut self.memory.about_library,
            false => &mut self.memory.about_model,
        }
    }

    /// An answer that involves an element of the model is forgotten with the model's.
    #[inline(always)]
    pub(super) fn notes_for(&mut self, heading: Heading, element: Number) -> &mut Notes {
        match heading {
            Heading::Specializes(other) if !other.is_of_library() => self.notes(other),
            _ => self.notes(element),
        }
    }

    /// The answer, if the question has been asked.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn recall(&mut self, heading: Heading, element: Number) -> Option<Found<List>> {
        self.notes_for(heading, element).get(heading, element)
    }

    #[inline(never)]
    pub(super) fn note(&mut self, heading: Heading, element: Number, answer: Found<List>) {
        // The allowance begins anew after an edit, and what is known about the library is kept.
        let is_lasting = !(element.is_of_library() && matches!(answer, Err(Stop::Limit)));
        let answer = is_lasting.then_some(answer);
        if let Some(unlinked) = self.unlinked.as_mut().filter(|it| it.is_tentative) {
            unlinked.tentative_notes.push((heading, element));
        }
        self.notes_for(heading, element)
            .set(heading, element, answer);
    }

    /// The answer that `work` gives, which it works out only once.
    #[inline(never)]
    pub(super) fn remember(
        &mut self,
        question: Question,
        element: Number,
        work: Work<'m>,
    ) -> Found<List> {
        if let Some(answer) = self.recall(question.into(), element) {
            return answer;
        }
        // This is the answer while the question is open.
        self.note(question.into(), element, Ok(List::Empty));
        let mut answer = Err(Stop::Deferred);
        if self.depth < MAX_DEPTH {
            self.depth += 1;
            answer = work(self, element);
            self.depth -= 1;
        }
        match answer {
            Err(Stop::Deferred) => self.deferred.push((question, element, work)),
            _ => self.note(question.into(), element, answer.clone()),
        }
        answer
    }

    /// The answer for `element`, after those for all that it leads to.
    #[inline(never)]
    pub(super) fn close(&mut self, closure: &dyn Closure, element: Number) -> Found<List> {
        let heading = closure.heading();
        if let Some(answer) = self.recall(heading, element) {
            return answer;
        }
        let hasher = self.memory.hasher.clone();
        self.depth += 1;
        let mut search = Search {
            query: self,
            closure,
            stop: Stop::Limit,
        };
        let outcome = components::answer_from(element, &mut search, hasher).ok_or(search.stop);
        self.depth -= 1;
        outcome?;
        self.recall(heading, element).unwrap_or(Err(Stop::Limit))
    }

    /// Whether a question is being worked on. An answer may then lack what that would add.
    pub(super) fn is_nested(&self) -> bool {
        self.depth > 0
    }

    /// How many inherited and imported memberships the model's elements may have in all.
    pub(super) fn size_limit(&self) -> usize {
        let parsed = self.unlinked.as_ref().map_or(0, |it| it.parsed.len());
        let elements = self.context.dataset().len() + parsed;
        elements.saturating_mul(300).saturating_add(10_000_000)
    }

    /// Counts work that can grow faster than the model, in list items looked at. Only work whose result
    /// is remembered counts, so that asking again and again never uses the allowance up.
    pub(super) fn spend(&mut self, items: usize) -> Found<()> {
        if !self.is_nested() {
            return Ok(());
        }
        self.memory.work_done = self.memory.work_done.saturating_add(items);
        match self.memory.work_done > self.size_limit() {
            true => Err(Stop::Limit),
            false => Ok(()),
        }
    }

    /// The answer, or `None` if it needs a missing element.
    pub(super) fn unless_missing<T>(answer: Found<T>) -> Found<Option<T>> {
        match answer {
            Ok(answer) => Ok(Some(answer)),
            Err(Stop::Missing(_)) => Ok(None),
            Err(stop) => Err(stop),
        }
    }

    pub(super) fn new_set(&self) -> Set<Number> {
        Set::with_hasher(self.memory.hasher.clone())
    }

    /// The first of each element, in their order.
    #[inline(never)]
    pub fn distinct(&self, mut elements: Vec<Number>) -> Vec<Number> {
        /// Up to this length, comparing each with each is faster than a set.
        const SHORT: usize = 16;

        if elements.len() > SHORT {
            let mut seen = self.new_set();
            seen.reserve(elements.len());
            elements.retain(|&element| seen.insert(element));
            return elements;
        }
        for index in (1..elements.len()).rev() {
            if elements[..index].contains(&elements[index]) {
                elements.remove(index);
            }
        }
        elements
    }
}

/// Runs a [`Closure`] as a search for components.
struct Search<'a, 'm> {
    query: &'a mut Query<'m>,
    closure: &'a dyn Closure,
    /// Why the search ended early, if it did.
    stop: Stop,
}

impl components::Question for Search<'_, '_> {
    fn is_answered(&mut self, element: Number) -> bool {
        let heading = self.closure.heading();
        self.query.recall(heading, element).is_some()
    }

    fn successors(&mut self, element: Number) -> Option<Vec<Number>> {
        if element.is_missing() {
            return Some(Vec::new());
        }
        let successors = self.closure.step(self.query, element);
        Some(successors.map_err(|stop| self.stop = stop).ok()?.to_vec())
    }

    fn answer(&mut self, component: &[Visit]) -> Option<()> {
        // The order of an answer must not depend on where the search entered a cycle.
        let mut component: Vec<_> = component.iter().collect();
        component.sort_unstable_by_key(|visit| visit.element);
        let elements: Vec<_> = component.iter().map(|visit| visit.element).collect();
        let mut beyond = Vec::new();
        if let [only] = component[..] {
            beyond.extend(only.successors.iter().filter(|&&next| next != only.element));
        } else {
            let mut inside = self.query.new_set();
            inside.extend(&elements);
            for visit in &component {
                beyond.extend(
                    visit
                        .successors
                        .iter()
                        .filter(|next| !inside.contains(next)),
                );
            }
        }
        let answer = self.closure.combine(self.query, &elements, &beyond);
        if let Err(stop @ Stop::Deferred) = answer {
            self.stop = stop;
            return None;
        }
        let heading = self.closure.heading();
        for element in elements {
            self.query.note(heading, element, answer.clone());
        }
        let is_noted = self.is_answered(component[0].element);
        is_noted.then_some(())
    }
}
