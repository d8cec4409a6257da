//! Runs the validation rules, and words what they find.
//!
//! A query holds the model's lock, which labels take too. So the words are written after the rules have run.

use super::CheckOptions;
use super::wording::{self, Places};
use crate::semantics::Context;
use crate::semantics::inference::validation::{self, Outcome, Remark};
use crate::store::Stored;
use crate::{Finding, Occurrence};

/// A finding for each rule and kind that has any occurrence, in the order of the rules.
pub(super) fn run(context: &Context, options: &CheckOptions) -> Vec<Finding> {
    let is_wanted = |code: &str| !options.allows(code);
    let tallies = validation::run(context, &is_wanted, options.most_listed());
    let remarks = tallies.iter().flat_map(|tally| &tally.remarks);
    let places = Places::of(context, remarks.map(|remark| remark.node));
    let findings = tallies.iter().map(|tally| {
        let occurrences = tally.remarks.iter().map(|remark| Occurrence {
            element: remark.node.id().map(|id| id.to_string()),
            name: wording::nearest_name(remark.node),
            message: message(context, remark),
            place: places.get(remark.node),
        });
        let rule = (tally.rule.code, tally.rule.class);
        Finding::of_rule(tally.kind, rule, tally.count, occurrences.collect())
    });
    findings.collect()
}

fn message(context: &Context, remark: &Remark) -> String {
    let not_checked = |reason: &str| format!("not checked: {reason}");
    match &remark.outcome {
        Outcome::Broken { template, terms } => wording::fill_in(template, terms),
        Outcome::Undecided(reason) => not_checked(reason),
        Outcome::Blocked(obstacle) => not_checked(&wording::obstacle(context, *obstacle)),
    }
}
