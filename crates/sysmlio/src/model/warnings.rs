//! What reading had to repair, and what it kept without understanding.

use crate::finding::{EXAMPLES, Findings, Group};
use crate::metamodel::ValueType;
use crate::sort::Sort;
use crate::store::{Code, Field, Key, Link, Row, TypeTag};
use crate::{Element, Finding, FindingKind, Id, Model};

impl Model {
    /// What reading repaired, and what the model keeps without understanding it. [`Model::check`] looks further.
    pub fn warnings(&self) -> Vec<Finding> {
        self.findings().into_sorted()
    }

    pub(crate) fn findings(&self) -> Findings {
        let mut findings = self.log.clone();
        self.find_oddities(&mut findings);
        findings
    }

    /// Remembers the warnings about a batch that is about to be forgotten.
    pub(crate) fn log_oddities(&mut self) {
        let mut log = std::mem::take(&mut self.log);
        self.find_oddities(&mut log);
        self.log = log;
    }

    pub(crate) fn note(&mut self, kind: FindingKind, row: Row, key: Option<Key>) -> Group {
        let shapes = &self.store.shapes;
        let tag = shapes.get(row.shape).tag;
        let class = tag
            .class
            .map(|class| class.name())
            .or_else(|| shapes.type_name(tag));
        let group = self.log.group(kind, class, key.map(|key| shapes.name(key)));
        self.log.add(group, 1, || {
            (row.id != Link::NIL).then(|| self.store.ids.id(row.id))
        });
        group
    }

    /// Oddities belong to shapes, so past the first few elements of a shape that can be named they are only counted.
    fn find_oddities(&self, findings: &mut Findings) {
        let mut odd_shapes = crate::store::Map::with_hasher(self.store.hasher());
        for element in self.elements() {
            let row = element.row();
            if row.id == Link::NIL {
                findings.note(
                    FindingKind::MissingId,
                    Some(element.class_name()),
                    None,
                    None,
                );
            }
            if !self.store.shapes.get(row.shape).is_odd {
                continue;
            }
            let (_, named, unnamed) =
                odd_shapes
                    .entry(row.shape)
                    .or_insert((element.index(), 0, 0));
            if *named < EXAMPLES && row.id != Link::NIL {
                *named += 1;
                note_oddities(findings, element, element.id(), 1);
            } else {
                *unnamed += 1;
            }
        }
        let mut frequent: Vec<_> = odd_shapes
            .into_values()
            .filter(|&(_, _, unnamed)| unnamed > 0)
            .collect();
        frequent.order();
        for (index, _, unnamed) in frequent {
            note_oddities(findings, Element::new(self, index as u32), None, unnamed);
        }
    }
}

fn note_oddities(findings: &mut Findings, element: Element, id: Option<Id>, count: u64) {
    let class = Some(element.class_name());
    if element.class().is_none() {
        return findings.note_many(FindingKind::UnknownClass, class, None, id, count);
    }
    for &field in element.fields() {
        let name = element.store().shapes.name(field.key());
        if let Some(kind) = oddity(element.tag(), field).filter(|_| name != "@context") {
            findings.note_many(kind, class, Some(name), id, count);
        }
    }
}

fn oddity(tag: TypeTag, field: Field) -> Option<FindingKind> {
    let Some(declaration) = tag.declaration(field.key()) else {
        return Some(FindingKind::UnknownKey);
    };
    match (field.code(), declaration.value_type()) {
        (Code::Digits | Code::QuotedDigits, _) if field.code().fits(declaration) => {
            Some(FindingKind::InexactNumber)
        }
        (code, _) if code.fits(declaration) => None,
        (Code::Text, ValueType::Enumeration(_)) => Some(FindingKind::UnknownLiteral),
        _ => Some(FindingKind::WrongKind),
    }
}
