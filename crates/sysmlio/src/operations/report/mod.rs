//! Reports: the tables that answer an engineer's everyday questions.
//!
//! `semantics` gathers the facts. This module lays them out in columns, and [`display`] draws those for people.
//!
//! Invariant: programs read the names of the columns, so one that was released is never renamed or dropped.

mod cell;
mod display;
mod parts;

use std::str::FromStr;

use self::cell::Cell;
use super::evaluation::{self, Evaluation, Path};
use super::query::label;
use crate::base::spelling::choose;
use crate::semantics::ElementNumber;
use crate::semantics::inference::digests::Notes;
use crate::{Error, ErrorKind, Model, Value};

/// A report has at most this many notes, and one more that counts the rest.
const MOST_NOTES: usize = 20;

/// Which report to make. It is parsed from its name in lower case.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum ReportKind {
    /// The expanded tree of parts: `path`, `type` and `quantity`.
    Parts,
    /// Traceability: `id`, `name`, `text`, `subject`, `satisfiedBy`, `verifiedBy` and `qualifiedName`.
    Requirements,
    /// `kind`, `name`, `from`, `to`, `fromType`, `toType`, `payload` and `owner`.
    Connections,
    /// `machine`, `source`, `target`, `trigger`, `guard`, `effect` and `name`.
    Transitions,
}

impl FromStr for ReportKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let kinds = [
            ("parts", Self::Parts),
            ("requirements", Self::Requirements),
            ("connections", Self::Connections),
            ("transitions", Self::Transitions),
        ];
        choose(name, "report", &kinds)
    }
}

/// What [`Model::report`] lists.
#[derive(Clone, Debug)]
pub struct ReportOptions {
    kind: ReportKind,
    root: Option<String>,
    attributes: Vec<String>,
    sums: Vec<String>,
    unsatisfied: bool,
}

impl ReportOptions {
    /// A report on the whole model.
    pub fn new(kind: ReportKind) -> Self {
        Self {
            kind,
            root: None,
            attributes: Vec::new(),
            sums: Vec::new(),
            unsatisfied: false,
        }
    }

    /// Keeps to what lies in this element, which is named as for [`Model::eval`]. Below a definition or a usage, that
    /// includes what is inherited.
    pub fn root(mut self, name: impl Into<String>) -> Self {
        self.root = Some(name.into());
        self
    }

    /// For parts, adds the columns `NAME` and `NAME.unit`, with the value of an attribute.
    pub fn attribute(mut self, name: impl Into<String>) -> Self {
        self.attributes.push(name.into());
        self
    }

    /// Likewise, and adds the attribute up in the columns `NAME.total` and `NAME.lacking`, and in [`Listing::totals`].
    pub fn sum(mut self, name: impl Into<String>) -> Self {
        self.sums.push(name.into());
        self
    }

    /// For requirements, lists only those that nothing satisfies.
    pub fn unsatisfied(mut self, only_those: bool) -> Self {
        self.unsatisfied = only_those;
        self
    }

    fn check(&self) -> Result<(), Error> {
        let has_attributes = !self.attributes.is_empty() || !self.sums.is_empty();
        let message = match self.kind {
            kind if has_attributes && kind != ReportKind::Parts => {
                "only the report `parts` has attributes and sums"
            }
            kind if self.unsatisfied && kind != ReportKind::Requirements => {
                "only the report `requirements` can list what is unsatisfied"
            }
            _ => return Ok(()),
        };
        Err(Error::new(ErrorKind::UnknownName, message))
    }
}

/// The rows of a report. It displays as a table for people, with its totals and notes.
#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    columns: Vec<String>,
    rows: Vec<Vec<Value<'static>>>,
    /// For each row and each of the first columns, the id of the element that each item of the cell names.
    pub(crate) links: Vec<Vec<Vec<Option<String>>>>,
    totals: Vec<Total>,
    notes: Vec<String>,
}

impl Listing {
    /// The names of the columns.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = &str> {
        self.columns.iter().map(String::as_str)
    }

    /// The cells of each row: null, booleans, numbers, text, and lists of those.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Value<'static>]> {
        self.rows.iter().map(Vec::as_slice)
    }

    /// For each [sum](ReportOptions::sum), its total for each root.
    pub fn totals(&self) -> &[Total] {
        &self.totals
    }

    /// What a reader should know of the rows, such as that a missing element may hide some.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    fn new<const N: usize>(
        model: &Model,
        columns: [&str; N],
        rows: impl Iterator<Item = [Cell; N]>,
    ) -> Self {
        let mut listing = Self {
            columns: columns.map(Into::into).into(),
            rows: Vec::new(),
            links: Vec::new(),
            totals: Vec::new(),
            notes: Vec::new(),
        };
        for cells in rows {
            listing
                .links
                .push(cells.iter().map(|cell| cell.ids(model)).collect());
            listing.rows.push(cells.map(|cell| cell.value).into());
        }
        listing
    }
}

/// The sum of one attribute over the parts of one root. It displays as a sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Total {
    attribute: String,
    root: String,
    pub(crate) sum: Evaluation,
    lacking: Vec<String>,
}

impl Total {
    /// The name of the attribute.
    pub fn attribute(&self) -> &str {
        &self.attribute
    }

    /// The path of the root.
    pub fn root(&self) -> &str {
        &self.root
    }

    /// The sum of the values that there are. It is null where there is a [`reason`](Self::reason).
    pub fn value(&self) -> &Value<'static> {
        self.sum.value()
    }

    /// Its unit as text, or null.
    pub fn unit(&self) -> &Value<'static> {
        self.sum.unit()
    }

    /// Why there is no sum, such as that the values have unlike units.
    pub fn reason(&self) -> Option<&str> {
        self.sum.reason()
    }

    /// The paths of the parts that the sum leaves out, because they have no value or no fixed quantity.
    pub fn lacking(&self) -> &[String] {
        &self.lacking
    }
}

pub(crate) fn run(model: &Model, options: &ReportOptions) -> Result<Listing, Error> {
    options.check()?;
    evaluation::require_inference(model)?;
    lay_out(model, options)
}

// It is not inlined, so that a browser can fetch it with the library's outline.
#[inline(never)]
fn lay_out(model: &Model, options: &ReportOptions) -> Result<Listing, Error> {
    let path = options
        .root
        .as_ref()
        .map(|name| Path::new(model, name))
        .transpose()?;
    let root = path.as_ref().and_then(|path| path.elements.last().copied());
    let mut notes = Notes::default();
    let mut listing = match options.kind {
        ReportKind::Parts => parts::lay_out(model, path.as_ref(), options, &mut notes)?,
        ReportKind::Requirements => requirements(model, root, options.unsatisfied, &mut notes),
        ReportKind::Connections => connections(model, root, &mut notes),
        ReportKind::Transitions => transitions(model, root, &mut notes),
    };
    listing.notes = notes.sentences;
    if listing.notes.len() > MOST_NOTES + 1 {
        let more = listing.notes.split_off(MOST_NOTES).len();
        listing.notes.push(format!("and {more} more notes"));
    }
    Ok(listing)
}

fn requirements(
    model: &Model,
    root: Option<ElementNumber>,
    only_unsatisfied: bool,
    notes: &mut Notes,
) -> Listing {
    let mut rows = evaluation::evaluator(model).requirements(root, notes);
    rows.retain(|row| !only_unsatisfied || row.satisfied_by.is_empty());
    let columns = [
        "id",
        "name",
        "text",
        "subject",
        "satisfiedBy",
        "verifiedBy",
        "qualifiedName",
    ];
    let rows = rows.into_iter().map(|row| {
        [
            Cell::naming(row.id, row.element),
            Cell::naming(row.name, row.element),
            Cell::text(row.text),
            row.subject.into(),
            Cell::list(row.satisfied_by),
            Cell::list(row.verified_by),
            Cell::naming(row.qualified_name, row.element),
        ]
    });
    Listing::new(model, columns, rows)
}

fn connections(model: &Model, root: Option<ElementNumber>, notes: &mut Notes) -> Listing {
    let rows = evaluation::evaluator(model).connections(root, notes);
    let columns = [
        "kind", "name", "from", "to", "fromType", "toType", "payload", "owner",
    ];
    let rows = rows.into_iter().map(|row| {
        [
            Cell::naming(Some(row.kind.into()), Some(row.element)),
            Cell::naming(row.name, Some(row.element)),
            row.from.path.into(),
            row.to.path.into(),
            row.from.types.into(),
            row.to.types.into(),
            row.payload.into(),
            row.owner.into(),
        ]
    });
    Listing::new(model, columns, rows)
}

fn transitions(model: &Model, root: Option<ElementNumber>, notes: &mut Notes) -> Listing {
    // Labels may infer names, so the evaluator is gone before they are written.
    let rows = evaluation::evaluator(model).transitions(root, notes);
    let columns = [
        "machine", "source", "target", "trigger", "guard", "effect", "name",
    ];
    let rows = rows.into_iter().map(|row| {
        let node = model.numbered(row.element).stored();
        let [trigger, guard, effect] = node.map(label::transition_clauses).unwrap_or_default();
        [
            Some(row.machine).into(),
            row.source.into(),
            row.target.into(),
            Cell::naming(trigger, Some(row.element)),
            Cell::text(guard),
            Cell::text(effect),
            Cell::naming(row.name, Some(row.element)),
        ]
    });
    Listing::new(model, columns, rows)
}
