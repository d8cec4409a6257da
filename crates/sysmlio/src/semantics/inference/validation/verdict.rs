//! What a rule answers for one element.

use crate::FindingKind;
use crate::semantics::inference::{Found, Number};

/// It is empty if the rule holds.
pub(super) type Verdict = Found<Vec<Objection>>;

pub(super) const HOLDS: Verdict = Ok(Vec::new());

pub(super) enum Objection {
    Fault(Fault),
    /// The model does not say enough, for this reason.
    Undecided(&'static str),
}

pub(super) struct Fault {
    pub kind: FindingKind,
    /// Where it is reported, if not at the element that was checked.
    pub element: Option<Number>,
    /// The message. `{0}` is the element at which it is reported, and `{1}` the first of the others.
    pub template: &'static str,
    pub others: Vec<Number>,
    /// A name that is the term after the others.
    pub name: Option<String>,
}

impl Fault {
    pub fn new(template: &'static str, others: &[Number]) -> Self {
        Self {
            kind: FindingKind::RuleError,
            element: None,
            template,
            others: others.to_vec(),
            name: None,
        }
    }

    pub fn at(self, element: Number) -> Self {
        let element = Some(element);
        Self { element, ..self }
    }
}

/// A fault of the element, unless the condition holds.
pub(super) fn require(holds: bool, template: &'static str, others: &[Number]) -> Verdict {
    match holds {
        true => HOLDS,
        false => Ok(vec![Objection::Fault(Fault::new(template, others))]),
    }
}

/// A fault of the element if there is an offender, which is `{1}`.
pub(super) fn forbid(offender: Option<Number>, template: &'static str) -> Verdict {
    require(offender.is_none(), template, offender.as_slice())
}

/// A fault at each offender. The others are `{1}` and so on.
pub(super) fn forbid_each(
    offenders: &[Number],
    template: &'static str,
    others: &[Number],
) -> Verdict {
    let faults = offenders
        .iter()
        .map(|&offender| Fault::new(template, others).at(offender));
    Ok(faults.map(Objection::Fault).collect())
}

pub(super) fn undecided(reason: &'static str) -> Verdict {
    Ok(vec![Objection::Undecided(reason)])
}

/// The same verdict, with its faults as warnings.
pub(super) fn as_warning(verdict: Verdict) -> Verdict {
    let mut objections = verdict?;
    for objection in &mut objections {
        if let Objection::Fault(fault) = objection {
            fault.kind = FindingKind::RuleWarning;
        }
    }
    Ok(objections)
}
