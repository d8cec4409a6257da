//! Runs the metamodel's `validate…` rules on every element of a model.
//!
//! | Module | Job |
//! |---|---|
//! | [`rules`] | The rules, by subject and metaclass |
//! | [`verdict`] | What a rule answers |
//! | [`steps`], [`access`], [`results`], [`names`], [`successions`] | Questions that several rules ask, or that are too long for one |
//! | [`terms`] | What a message calls an element |
//!
//! Invariants:
//! - A fault is established. A rule that lacks an element, or a fact that the file's tool leaves out, is
//!   counted as not checked.
//! - What is implied is not checked for itself, so the lean and the full form of a model have the same faults.

mod access;
mod names;
mod results;
mod rules;
mod steps;
mod successions;
mod terms;
mod verdict;

pub(crate) use self::rules::{Rule, all as rules};
pub(crate) use self::terms::{Name, Term};
use self::verdict::{Fault, Objection};
use super::{Number, Obstacle, Query};
use crate::base::{Map, sorting};
use crate::semantics::{Context, Node};
use crate::store::Stored;
use crate::{Class, FindingKind};

/// What the rules work out once for the whole model.
#[derive(Default)]
pub(super) struct Indexes {
    names: names::NameHashes,
    successions: Option<successions::ByNode>,
}

/// What one rule has found of one kind.
pub(crate) struct Tally<'m> {
    pub rule: &'static Rule,
    pub kind: FindingKind,
    pub count: u64,
    /// The first of them.
    pub remarks: Vec<Remark<'m>>,
}

pub(crate) struct Remark<'m> {
    pub node: Node<'m>,
    pub outcome: Outcome<'m>,
}

pub(crate) enum Outcome<'m> {
    /// The template has `{0}` for the name of the first term, and `{0 kind}` for its metaclass.
    Broken {
        template: &'static str,
        terms: Vec<Term<'m>>,
    },
    /// The model does not say enough, for this reason.
    Undecided(&'static str),
    Blocked(Obstacle),
}

/// Runs the rules whose code is wanted. Each tally has at most `most_listed` remarks. Only where inference
/// [is available](super::is_available).
pub(crate) fn run<'m>(
    context: &'m Context,
    is_wanted: &dyn Fn(&str) -> bool,
    most_listed: usize,
) -> Vec<Tally<'m>> {
    let wanted: Vec<_> = rules().filter(|rule| is_wanted(rule.code)).collect();
    let mut run = Run {
        query: Query::new(context),
        tallies: Map::default(),
        most_listed,
    };
    let mut rules_by_class: Map<Class, Vec<(usize, &Rule)>> = Map::default();
    let is_exempt = exempt_rows(&mut run.query);
    for node in context.nodes() {
        let Some(class) = node.class().filter(|_| !is_exempt[node.row_id().index()]) else {
            continue;
        };
        let applying = rules_by_class.entry(class).or_insert_with(|| {
            let numbered = wanted.iter().copied().enumerate();
            numbered
                .filter(|(_, rule)| class.is_a(rule.class))
                .collect()
        });
        for &(position, rule) in applying.iter() {
            run.apply(position, rule, node);
        }
    }
    let mut tallies: Vec<_> = run.tallies.into_iter().collect();
    sorting::sort_by_key(&mut tallies, |(key, _)| *key);
    tallies.into_iter().map(|(_, tally)| tally).collect()
}

/// By row, whether it is implied, lies in something implied, or only stands for an element of the library.
fn exempt_rows(query: &mut Query) -> Vec<bool> {
    let context = query.context;
    let mut is_exempt = vec![false; context.store().rows.len()];
    let mut waiting = Vec::new();
    for node in context.nodes() {
        let number = node.number();
        let is_stub = node.container().is_none() && query.follow(node.as_link()).is_of_library();
        let holds_implied =
            node.is_a(Class::OwningMembership) && query.holds_implied_binding(number);
        if is_stub || holds_implied || query.is_implied(number) {
            waiting.push(node);
        }
        while let Some(exempt) = waiting.pop() {
            if !std::mem::replace(&mut is_exempt[exempt.row_id().index()], true) {
                waiting.extend(exempt.contents());
            }
        }
    }
    is_exempt
}

struct Run<'m> {
    query: Query<'m>,
    /// By the rule's position.
    tallies: Map<(usize, FindingKind), Tally<'m>>,
    most_listed: usize,
}

impl<'m> Run<'m> {
    fn apply(&mut self, position: usize, rule: &'static Rule, node: Node<'m>) {
        let element = node.number();
        let objections = match self.query.ask(|query| (rule.check)(query, element)) {
            Ok(objections) => objections,
            Err(obstacle) => {
                let kind = FindingKind::NotChecked;
                return self.count((position, kind), rule, node, |_| Outcome::Blocked(obstacle));
            }
        };
        for objection in objections {
            match self.weigh(element, objection) {
                Objection::Fault(fault) => {
                    let at = fault
                        .element
                        .and_then(|at| self.query.node(at))
                        .unwrap_or(node);
                    self.count((position, fault.kind), rule, at, |query| Outcome::Broken {
                        template: fault.template,
                        terms: query.terms(at.number(), &fault),
                    });
                }
                Objection::Undecided(reason) => {
                    let kind = FindingKind::NotChecked;
                    self.count((position, kind), rule, node, |_| Outcome::Undecided(reason));
                }
            }
        }
    }

    /// An element of an unknown metaclass counts as none of the known ones, although it may stand for one. So
    /// a fault that may rest on such an element is not established.
    fn weigh(&mut self, element: Number, objection: Objection) -> Objection {
        match objection {
            Objection::Fault(fault) if self.involves_unknown_class(element, &fault) => {
                Objection::Undecided("it involves an element of an unknown metaclass")
            }
            other => other,
        }
    }

    fn involves_unknown_class(&mut self, element: Number, fault: &Fault) -> bool {
        let mut involved = fault.others.clone();
        // A fault that the rule places elsewhere is about that element, and not about all members.
        let subject = fault.element.unwrap_or(element);
        involved.extend(self.query.container(subject));
        involved.extend(self.query.parent(subject));
        involved.extend_from_slice(&self.query.related_elements(subject));
        for relationship in self.query.relationships(subject).iter() {
            involved.push(relationship);
            involved.extend_from_slice(&self.query.related_elements(relationship));
        }
        let mut nodes = involved
            .into_iter()
            .filter_map(|other| self.query.node(other));
        nodes.any(|node| node.class().is_none())
    }

    fn count(
        &mut self,
        key: (usize, FindingKind),
        rule: &'static Rule,
        node: Node<'m>,
        outcome: impl FnOnce(&mut Query<'m>) -> Outcome<'m>,
    ) {
        let tally = self.tallies.entry(key).or_insert(Tally {
            rule,
            kind: key.1,
            count: 0,
            remarks: Vec::new(),
        });
        tally.count += 1;
        if tally.remarks.len() < self.most_listed {
            let outcome = outcome(&mut self.query);
            tally.remarks.push(Remark { node, outcome });
        }
    }
}
