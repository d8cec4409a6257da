//! Feeds the row builder from a source that is not JSON. This is also the smallest example of its
//! use.

use super::*;
use crate::base::json_text::JsonText;
use crate::store::{Cell, Dataset, Ids, Link, RowRef, Stored};
use crate::{Class, FindingKind, Property};

/// A value as XML attributes have them: a text, or a reference that begins with `#`.
#[derive(Clone, Copy)]
struct Attribute(&'static str);

impl SourceValue for Attribute {
    fn source_kind(self) -> SourceKind {
        if self.0.starts_with('#') {
            SourceKind::Object
        } else {
            SourceKind::Text
        }
    }

    fn list_items(self) -> impl Iterator<Item = Self> {
        std::iter::empty()
    }

    fn decode_text<'s>(self, _: &'s mut String) -> Option<&'s str>
    where
        Self: 's,
    {
        (self.source_kind() == SourceKind::Text).then_some(self.0)
    }

    fn is_text(self, text: &str) -> bool {
        self.source_kind() == SourceKind::Text && self.0 == text
    }

    fn digits(&self) -> &str {
        ""
    }

    fn plain_reference(self) -> Option<Self> {
        self.0.strip_prefix('#').map(Self)
    }

    fn decorated_reference(
        self,
        _: &mut Ids,
        _: impl FnOnce(&mut Ids, &str) -> Link,
        _: &mut String,
    ) -> Option<Link> {
        None
    }

    fn write_json(self, out: &mut String) {
        out.push_str(JsonText::from(self.0).as_str());
    }
}

#[test]
fn a_source_that_is_not_json_gets_the_same_rows_and_repairs() {
    let options = BuildOptions {
        limits: Limits::default(),
        skip_derived: false,
        scalar: true,
    };
    let mut intake = Intake::new(Dataset::new(1), options);
    let mut builder = ElementBuilder::default();

    let mut element = builder
        .begin(&mut intake, Some("ItemFlow"), GivenId::Proper("f"))
        .unwrap();
    let attributes = [
        ("DeclaredName", "fuel"),
        ("isEnd", "true"),
        ("direction", "IN"),
        ("source", "#tank"),
        ("colour", "red"),
    ];
    for (name, value) in attributes {
        element.member(name, Attribute(value)).unwrap();
    }
    element.finish(Origin::Plain).unwrap();

    let dataset = &intake.dataset;
    let flow = RowRef {
        store: &dataset.store,
        row_id: dataset.find("f".into()).unwrap(),
    };
    assert_eq!(flow.class(), Some(Class::Flow));
    assert_eq!(flow.supplied_text(Property::DeclaredName), Some("fuel"));
    assert_eq!(flow.supplied_text(Property::Direction), Some("in"));
    assert!(flow.is_true(Property::IsEnd));
    assert_eq!(
        dataset
            .store
            .ids
            .id(flow.supplied_link(Property::Source).unwrap()),
        "tank".into()
    );
    assert!(matches!(flow.cell_named("colour"), Some(Cell::Text("red"))));

    let kinds: Vec<_> = dataset
        .warnings()
        .into_sorted()
        .iter()
        .map(|finding| finding.kind())
        .collect();
    use FindingKind::*;
    assert_eq!(
        kinds,
        [
            ScalarForArray,
            QuotedValue,
            LiteralCase,
            KeyCase,
            RenamedClass,
            UnknownKey
        ]
    );
}
