//! What is worth saying once about the inputs, although it is no finding.

use crate::semantics::Context;
use crate::{Finding, FindingKind, metamodel};

/// Metaclasses and properties that earlier versions of the metamodel had, and that no present tool writes.
const RETIRED_NAMES: [&str; 16] = [
    "ItemFlowFeature",
    "LifeClass",
    "SourceEnd",
    "TargetEnd",
    "aliasId",
    "effectiveName",
    "humanId",
    "isReadOnly",
    "itemFeature",
    "itemFlowEnd",
    "itemType",
    "lifeClass",
    "ownedGeneralization",
    "ownedSuperclassing",
    "portioningFeature",
    "valueConnector",
];

/// `findings` are those of the plain check.
pub(super) fn find(context: &Context, findings: &[Finding], runs_rules: bool) -> Vec<String> {
    let mut notes = empty_inputs(context);
    if let Some(evidence) = findings.iter().find_map(sign_of_age) {
        let consequence = match runs_rules {
            true => "Its findings may come from that, since the rules are those of today",
            false => "Its unknown keys and metaclasses are kept",
        };
        notes.push(format!(
            "the model is of an older metamodel than {}: it has {evidence}. {consequence}",
            metamodel::VERSION
        ));
    }
    notes
}

fn sign_of_age(finding: &Finding) -> Option<String> {
    let name = match finding.kind() {
        FindingKind::RenamedClass => {
            return Some(format!("an earlier name for `{}`", finding.class()?));
        }
        FindingKind::UnknownClass => finding.class()?,
        FindingKind::UnknownKey => finding.property()?,
        _ => return None,
    };
    RETIRED_NAMES.contains(&name).then(|| format!("`{name}`"))
}

/// One note, however many inputs are empty.
fn empty_inputs(context: &Context) -> Vec<String> {
    /// A folder may have many.
    const MOST_NAMED: usize = 5;

    let dataset = context.dataset();
    let mut names: Vec<_> = dataset.empty_inputs.iter().map(String::as_str).collect();
    names.extend(empty_texts(context));
    let listed = names[..names.len().min(MOST_NAMED)].join(", ");
    let note = match names.len() {
        0 if dataset.len() > 0 => return Vec::new(),
        0 => "the input holds no element".to_owned(),
        1 => format!("{listed} holds no element"),
        2..=MOST_NAMED => format!("{listed} hold no element"),
        count => format!("{listed} and {} more hold no element", count - MOST_NAMED),
    };
    vec![note]
}

/// The names of the texts that declare nothing, and so gave only a root namespace.
fn empty_texts(context: &Context) -> Vec<&str> {
    #[cfg(feature = "text")]
    if let Some(origins) = &context.dataset().origins {
        let mut names = Vec::new();
        for load in origins.loads() {
            let next_roots = load.sources.iter().skip(1).map(|(root, _)| *root);
            for ((root, source), end) in load.sources.iter().zip(next_roots.chain([load.ids.len()]))
            {
                if end == root + 1 {
                    names.push(source.name.as_deref().unwrap_or("the text"));
                }
            }
        }
        return names;
    }
    let _ = context;
    Vec::new()
}
