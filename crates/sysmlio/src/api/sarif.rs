//! A report in SARIF 2.1.0, which code review tools read.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::base::Set;
use crate::{Finding, JsonText, Occurrence, Report};

/// What a path must not have unescaped in a URI. A colon could make its start look like a scheme.
const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

impl Report {
    /// A SARIF 2.1.0 log, with a result for each occurrence that is listed. So check with
    /// [`all`](crate::CheckOptions::all). The notes, and the rules that were not checked, are notifications.
    // It is not inlined, so that a browser can fetch it with the library's outline.
    #[inline(never)]
    pub fn to_sarif(&self) -> String {
        let only_input = (self.additions.as_ref()).and_then(|it| it.only_input.as_deref());
        let mut codes = Set::default();
        let mut rules = Vec::new();
        let mut results = Vec::new();
        for finding in self.findings() {
            if codes.insert(finding.code()) {
                rules.push(description(finding));
            }
            if finding.occurrences().is_empty() {
                results.push(result(finding, None, only_input));
            }
            let occurrences = finding.occurrences().iter();
            results.extend(occurrences.map(|it| result(finding, Some(it), only_input)));
        }
        let driver = JsonText::object([
            ("name", "sysmlio".into()),
            ("version", env!("CARGO_PKG_VERSION").into()),
            ("rules", JsonText::array(rules)),
        ]);
        let invocation = JsonText::object([
            ("executionSuccessful", true.into()),
            ("toolExecutionNotifications", self.notifications()),
        ]);
        let run = JsonText::object([
            ("tool", JsonText::object([("driver", driver)])),
            ("invocations", JsonText::array([invocation])),
            ("columnKind", "unicodeCodePoints".into()),
            ("results", JsonText::array(results)),
        ]);
        let log = [
            ("version", "2.1.0".into()),
            ("runs", JsonText::array([run])),
        ];
        JsonText::object(log).into()
    }

    fn notifications(&self) -> JsonText {
        let not_checked = (self.not_checked().iter())
            .map(|it| format!("{} ({}×): {}", it.code(), it.count(), it.message()));
        let texts = self.notes().iter().cloned().chain(not_checked);
        JsonText::array(
            texts.map(|text| {
                JsonText::object([("level", "note".into()), ("message", message(&text))])
            }),
        )
    }
}

fn result(
    finding: &Finding,
    occurrence: Option<&Occurrence>,
    only_input: Option<&str>,
) -> JsonText {
    let text = match occurrence {
        Some(occurrence) if finding.rule().is_some() => occurrence.message().to_owned(),
        Some(occurrence) if finding.property().is_some() => {
            format!(
                "{}: {}: {}",
                finding.subject(),
                finding.message(),
                occurrence.message()
            )
        }
        Some(occurrence) => format!("{}: {}", finding.message(), occurrence.message()),
        None => finding.to_string(),
    };
    let mut location = Vec::new();
    location.extend(physical_location(occurrence, only_input).map(|it| ("physicalLocation", it)));
    location.extend(
        occurrence
            .and_then(logical_location)
            .map(|it| ("logicalLocations", it)),
    );
    let locations = (!location.is_empty()).then(|| JsonText::object(location));
    JsonText::object([
        ("ruleId", finding.code().into()),
        ("level", finding.kind().severity().name().into()),
        ("message", message(&text)),
        ("locations", JsonText::array(locations)),
    ])
}

/// SARIF takes `{0}` in a message for a placeholder and `[text](target)` for a link, which a user's name must not become.
fn message(text: &str) -> JsonText {
    let escaped = text
        .replace('{', "{{")
        .replace('}', "}}")
        .replace("](", "]\\(");
    JsonText::object([("text", escaped.into())])
}

fn description(finding: &Finding) -> JsonText {
    let text = match (finding.rule(), finding.class()) {
        (Some(rule), Some(class)) => format!("{rule}, a rule for each {class}"),
        _ => finding.message().to_owned(),
    };
    JsonText::object([
        ("id", finding.code().into()),
        ("shortDescription", message(&text)),
    ])
}

/// Only text has lines. An element of another format is placed in its file if the model had just one.
fn physical_location(
    occurrence: Option<&Occurrence>,
    only_input: Option<&str>,
) -> Option<JsonText> {
    let place = occurrence.and_then(Occurrence::place);
    let input = place.and_then(|place| place.input()).or(only_input)?;
    let mut members = vec![(
        "artifactLocation",
        JsonText::object([("uri", uri(input).into())]),
    )];
    if let Some(place) = place {
        let region = [
            ("startLine", place.line().into()),
            ("startColumn", place.column().into()),
        ];
        members.push(("region", JsonText::object(region)));
    }
    Some(JsonText::object(members))
}

fn logical_location(occurrence: &Occurrence) -> Option<JsonText> {
    let mut members = vec![("decoratedName", occurrence.element()?.into())];
    members.extend(
        occurrence
            .name()
            .map(|name| ("fullyQualifiedName", name.into())),
    );
    Some(JsonText::array([JsonText::object(members)]))
}

/// A relative path stays relative, which is how a review tool finds the file in its repository.
fn uri(input: &str) -> String {
    let path = input.replace(std::path::MAIN_SEPARATOR, "/");
    let encoded = utf8_percent_encode(path.trim_start_matches("./"), ESCAPED_IN_PATH).to_string();
    match std::path::Path::new(input).is_absolute() {
        true => format!("file:///{}", encoded.trim_start_matches('/')),
        false => encoded,
    }
}
