//! Works out the value that a feature has in its context, with redefinitions and defaults applied.
//!
//! A feature has no value by itself. `mass` has one in `drone.battery` and another in
//! `longRangeDrone.battery`. So the unit of work is an [`Instance`]: a path of features from a definition, or
//! from a usage in a package.
//!
//! | Module | Job |
//! |---|---|
//! | [`members`] | The features of a type, without those of the standard library |
//! | [`instances`] | Paths of features, and what a name in an expression means on such a path |
//! | [`valuation`], [`bindings`], [`bounds`] | Where the value of an instance comes from, and how many there are of it |
//! | [`expressions`], [`operators`], [`functions`] | Expressions, and the library's functions |
//! | [`real`], [`unit`], [`item`] | What a value is made of |
//!
//! Invariants:
//! - Nothing is guessed. Whatever is unknown, ambiguous or not supported is a [`Failure`] that says so.
//! - Recursion is bounded by [`MAX_DEPTH`], and the work for one question by [`MAX_STEPS`].

mod bindings;
mod bounds;
mod expressions;
mod functions;
mod instances;
mod item;
mod members;
mod operators;
mod real;
mod unit;
mod valuation;

use std::sync::Arc;

pub(crate) use self::bounds::Range;
pub(crate) use self::instances::Instance;
use self::instances::{Record, State};
pub(crate) use self::item::{Item, Items, Quantity};
use self::members::Members;
pub(super) use self::members::Slot;
pub(crate) use self::real::Real;
use super::{Found, Number, Obstacle, Query};
use crate::base::Map;
use crate::semantics::Context;

/// A value that is needed deeper than this is put off, and worked out on an empty stack.
const DEFERRING_DEPTH: usize = 48;
/// This leaves one expression the nesting that a reader allows by default.
const MAX_DEPTH: usize = DEFERRING_DEPTH + 260;
/// A step is one operation, or one item of a sequence.
const MAX_STEPS: usize = 4_000_000;

/// Why there is no value.
#[derive(Clone, Debug)]
pub(crate) enum Failure {
    /// Nothing gives this instance a value.
    NoValue(Instance),
    /// A sentence about an instance, without its name at the start.
    About(Instance, Arc<str>),
    /// A whole sentence.
    Other(Arc<str>),
    Obstacle(Obstacle),
    TooMuchWork,
    /// It has been put off, and will be asked again. No caller outside this module sees it.
    Deferred,
}

impl Failure {
    pub fn other(sentence: impl Into<Arc<str>>) -> Self {
        Self::Other(sentence.into())
    }
}

pub(crate) type Outcome<T> = Result<T, Failure>;

/// Puts an obstacle into words, which is the job of a higher layer.
type ObstacleWords = fn(&Context, Obstacle) -> String;

/// What has been worked out. It lasts until the model is edited, so a table of values takes linear time.
pub(super) struct Knowledge {
    records: Vec<Record>,
    /// Each instance by its parent and its feature. A call is found by its caller and its expression.
    instances: Map<(Option<Instance>, Number), Instance>,
    lineages: Map<Arc<[Number]>, Arc<[Number]>>,
    /// By those types of a lineage that have features. Most usages of one definition share an entry.
    members: Map<Vec<Number>, Arc<Members>>,
    is_standard: Map<Number, bool>,
    units: Map<Number, unit::Unit>,
}

/// The right to ask for values. It holds a [`Query`], so nothing else can infer until it is dropped.
pub(crate) struct Evaluator<'m> {
    pub(super) query: Query<'m>,
    known: Knowledge,
    obstacle_words: ObstacleWords,
    depth: usize,
    steps: usize,
    /// The instances that were put off just now, innermost first.
    deferred: Vec<Instance>,
    /// Whether a failure is remembered that another question, with its own steps, might not meet.
    has_run_out: bool,
}

impl Knowledge {
    fn new(context: &Context) -> Self {
        let hasher = || context.store().hasher();
        Self {
            records: Vec::new(),
            instances: Map::with_hasher(hasher()),
            lineages: Map::with_hasher(hasher()),
            members: Map::with_hasher(hasher()),
            is_standard: Map::with_hasher(hasher()),
            units: Map::with_hasher(hasher()),
        }
    }
}

impl<'m> Evaluator<'m> {
    /// Only where inference [is available](super::is_available).
    pub fn new(context: &'m Context, obstacle_words: ObstacleWords) -> Self {
        let mut query = Query::new(context);
        let remembered = query.memory.values.take();
        Self {
            query,
            known: remembered.unwrap_or_else(|| Knowledge::new(context)),
            obstacle_words,
            depth: 0,
            steps: 0,
            deferred: Vec::new(),
            has_run_out: false,
        }
    }

    /// The value of an instance, as plain data.
    pub fn evaluate(&mut self, instance: Instance) -> Outcome<Items> {
        let items = self.settle(|evaluator| evaluator.value(instance))?;
        for item in items.iter() {
            self.require_data(item)?;
        }
        Ok(items)
    }

    /// Asks `ask` until nothing that it needs has been put off. Every question about values begins here.
    pub(super) fn settle<T>(&mut self, ask: impl Fn(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.steps = 0;
        loop {
            match ask(self) {
                Err(Failure::Deferred) => self.work_out_deferred(),
                answer => return answer,
            }
        }
    }

    fn work_out_deferred(&mut self) {
        let mut waiting = Vec::new();
        loop {
            waiting.extend(self.deferred.drain(..).rev());
            let Some(instance) = waiting.pop() else {
                return;
            };
            self.record_mut(instance).state = State::Unasked;
            // The answer is remembered for the instance that waits for it.
            _ = self.value(instance);
        }
    }

    /// The values of an instance, worked out only once. Where nothing gives it any, it stands for itself.
    pub(super) fn value(&mut self, instance: Instance) -> Outcome<Items> {
        match &self.record(instance).state {
            State::Known(answer) => return answer.clone(),
            State::Open => return Err(Failure::About(instance, "depends on itself".into())),
            State::Unasked => self.record_mut(instance).state = State::Open,
        }
        let mut answer = Err(Failure::Deferred);
        if self.depth < DEFERRING_DEPTH {
            self.depth += 1;
            answer = self.work_out_value(instance);
            self.depth -= 1;
        }
        match answer {
            Err(Failure::Deferred) => self.deferred.push(instance),
            _ => self.record_mut(instance).state = State::Known(answer.clone()),
        }
        answer
    }

    pub(super) fn spend(&mut self, steps: usize) -> Outcome<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MAX_STEPS {
            self.has_run_out = true;
            return Err(Failure::TooMuchWork);
        }
        Ok(())
    }

    /// Asks a rule of inference.
    pub(super) fn ask<T>(&mut self, ask: impl FnMut(&mut Query<'m>) -> Found<T>) -> Outcome<T> {
        self.query.ask(ask).map_err(Failure::Obstacle)
    }

    /// The failure as a sentence, with paths as they are seen from `viewpoint`.
    pub fn explain(&mut self, failure: &Failure, viewpoint: Option<Instance>) -> String {
        match failure {
            Failure::NoValue(instance) => {
                format!("`{}` has no value", self.path_from(viewpoint, *instance))
            }
            Failure::About(instance, rest) => {
                format!("`{}` {rest}", self.path_from(viewpoint, *instance))
            }
            Failure::Other(sentence) => sentence.to_string(),
            Failure::Obstacle(obstacle) => (self.obstacle_words)(self.query.context, *obstacle),
            Failure::TooMuchWork | Failure::Deferred => {
                format!("working it out takes more than {MAX_STEPS} steps")
            }
        }
    }
}

impl Drop for Evaluator<'_> {
    fn drop(&mut self) {
        /// More instances than this are not worth their memory.
        const MOST_KEPT: usize = 500_000;

        if !self.has_run_out && self.known.records.len() <= MOST_KEPT {
            let blank = Knowledge::new(self.query.context);
            self.query.memory.values = Some(std::mem::replace(&mut self.known, blank));
        }
    }
}
