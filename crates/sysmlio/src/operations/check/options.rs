//! A check with options: the plain one, the validation rules, and the names and places of what they find.

use std::sync::Arc;

use super::wording::Places;
use super::{Additions, Report, notes, rules, structure, wording};
use crate::base::finding::{Details, EXAMPLES};
use crate::base::sorting;
use crate::semantics::inference::{self, Obstacle, validation};
use crate::{
    Error, ErrorKind, Finding, FindingKind, Model, NotAvailable, Occurrence, printable, suggest,
};

/// What [`Model::check_with`] does beyond [`Model::check`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct CheckOptions {
    rules: bool,
    all: bool,
    allowed: Vec<String>,
}

impl CheckOptions {
    /// Also runs the metamodel's validation rules.
    pub fn rules(self, rules: bool) -> Self {
        Self { rules, ..self }
    }

    /// Makes a finding list every element, and not the first five. What reading repaired is the exception,
    /// since a load keeps no more than that.
    pub fn all(self, all: bool) -> Self {
        Self { all, ..self }
    }

    /// Turns off the findings with this [code](Finding::code). It may be called for several.
    pub fn allow(mut self, code: impl Into<String>) -> Self {
        self.allowed.push(code.into());
        self
    }

    /// The codes of all validation rules.
    pub fn rule_codes() -> impl Iterator<Item = &'static str> {
        validation::rules().map(|rule| rule.code)
    }

    pub(super) fn allows(&self, code: &str) -> bool {
        self.allowed.iter().any(|allowed| allowed == code)
    }

    pub(super) fn most_listed(&self) -> usize {
        if self.all { usize::MAX } else { EXAMPLES }
    }

    /// A misspelt code would otherwise leave a gate failing for no visible reason.
    fn refuse_unknown_codes(&self) -> Result<(), Error> {
        use FindingKind::{NotChecked, RuleError, RuleWarning};

        let kinds = FindingKind::ALL.iter();
        let kinds = kinds.filter(|kind| !matches!(kind, RuleError | RuleWarning | NotChecked));
        let codes: Vec<_> = (kinds.map(|kind| kind.code()).chain(Self::rule_codes())).collect();
        let Some(unknown) = (self.allowed.iter()).find(|code| !codes.contains(&code.as_str()))
        else {
            return Ok(());
        };
        let mut message = format!("no finding has the code `{}`", printable(unknown));
        if let Some(suggestion) = suggest(unknown, codes) {
            message += &format!("; did you mean `{suggestion}`?");
        }
        Err(Error::new(ErrorKind::UnknownName, message))
    }
}

// It is not inlined, so that a browser can fetch it with the library's outline.
#[inline(never)]
pub(crate) fn run(model: &Model, options: &CheckOptions) -> Result<Report, Error> {
    options.refuse_unknown_codes()?;
    let context = model.context();
    if options.rules && !inference::is_available() {
        let reason = NotAvailable::from_obstacle(context, Obstacle::NoLibrary).reason();
        let message = format!("the rules cannot be checked: {reason}");
        return Err(Error::new(ErrorKind::UnknownName, message));
    }
    let mut report = structure::run(context, options.all);
    let notes = notes::find(context, &report.findings, options.rules);
    report.findings.retain(|it| !options.allows(it.code()));
    add_occurrences(model, &mut report.findings, options.most_listed());

    let mut not_checked = None;
    if options.rules {
        let of_rules = rules::run(context, options).into_iter();
        let (open, broken): (Vec<_>, _) =
            of_rules.partition(|finding| finding.kind() == FindingKind::NotChecked);
        report.findings.extend(broken);
        sorting::sort_by_key(&mut report.findings, |finding| finding.kind().severity());
        not_checked = Some(open);
    }
    let input_names = &context.dataset().input_names;
    report.additions = Some(Arc::new(Additions {
        not_checked,
        notes,
        only_input: input_names
            .first()
            .filter(|_| input_names.len() == 1)
            .cloned(),
    }));
    Ok(report)
}

/// Gives the findings of the plain check the names and places of their elements.
fn add_occurrences(model: &Model, findings: &mut [Finding], most_listed: usize) {
    let context = model.context();
    let ids = findings.iter().flat_map(Finding::elements);
    let places = Places::of(context, ids.filter_map(|id| context.find(id.into())));
    for finding in findings {
        // Reading knows the very word, which is better than the start of the statement.
        let at_word = finding.places().iter().map(|place| Occurrence {
            element: None,
            name: None,
            message: wording::word_at(place),
            place: Some(place.clone()),
        });
        let at_element = finding.elements().iter().map(|id| {
            let node = context.find(id.into());
            Occurrence {
                element: Some(id.clone()),
                name: node.and_then(wording::nearest_name),
                message: node.map_or("it is not in the model".into(), wording::declaration),
                place: node.and_then(|node| places.get(node)),
            }
        });
        let occurrences = match finding.places().is_empty() {
            true => at_element.collect(),
            false => at_word.take(most_listed).collect(),
        };
        finding.details = Some(Arc::new(Details {
            rule: None,
            occurrences,
        }));
    }
}
