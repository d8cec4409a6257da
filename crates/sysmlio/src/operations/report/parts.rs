//! Lays out the parts list, with the columns of its attributes and sums.

use super::{Cell, Listing, ReportOptions, Total};
use crate::base::spelling::did_you_mean;
use crate::operations::evaluation::{self, Evaluation, Path};
use crate::semantics::inference::digests::{Notes, PartRow, PartValue, PartsList, RollUp};
use crate::semantics::inference::values::{Evaluator, Failure, Item, Items, Range};
use crate::semantics::notation::split_path;
use crate::{Class, Error, ErrorKind, Model, Value};

const COLUMNS: [&str; 3] = ["path", "type", "quantity"];

pub(super) fn lay_out(
    model: &Model,
    root: Option<&Path>,
    options: &ReportOptions,
    notes: &mut Notes,
) -> Result<Listing, Error> {
    let last = root.and_then(|root| root.elements.last().copied());
    let is_type = last.is_some_and(|last| model.numbered(last).is_a(Class::Type));
    let mut data = last.iter().map(|&last| model.numbered(last));
    if data.any(|last| last.is_a(Class::AttributeUsage) || last.is_a(Class::DataType)) {
        let message = "the root is an attribute, which has no parts; choose a part or a package";
        return Err(Error::new(ErrorKind::UnknownName, message));
    }
    let mut evaluator = evaluation::evaluator(model);
    let PartsList { rows, .. } = match root.filter(|_| is_type) {
        Some(root) => match evaluator.instance_at(&root.elements) {
            Ok(instance) => evaluator.parts_of(instance, notes)?,
            Err(failure) => {
                return Err(Error::new(
                    ErrorKind::UnknownName,
                    evaluator.explain(&failure, None),
                ));
            }
        },
        None => evaluator.parts_in(last, notes)?,
    };
    let cells = |row: &PartRow| {
        [
            Cell::naming(
                Some(row.path.clone()),
                Some(evaluator.feature(row.instance)),
            ),
            row.types.clone().into(),
            quantity(row.quantity),
        ]
    };
    let mut listing = Listing::new(model, COLUMNS, rows.iter().map(cells));
    let mut done = Vec::new();
    for name in options.attributes.iter().chain(&options.sums) {
        if done.contains(&name) {
            continue;
        }
        done.push(name);
        // A JSON object cannot have one key twice.
        let column = match COLUMNS.contains(&name.as_str()) {
            true => format!("attribute.{name}"),
            false => name.clone(),
        };
        let values = attribute_values(&mut evaluator, &rows, name, notes)?;
        listing
            .columns
            .extend([column.clone(), format!("{column}.unit")]);
        for (cells, value) in listing.rows.iter_mut().zip(&values) {
            let items = match value {
                PartValue::Known(items) => &items[..],
                PartValue::Absent | PartValue::Failed => &[],
            };
            cells.extend(Evaluation::of_items(&mut evaluator, items).into_value_and_unit());
        }
        if options.sums.contains(name) {
            let roll_up = evaluator.roll_up(&rows, &values);
            listing
                .columns
                .extend([format!("{column}.total"), format!("{column}.lacking")]);
            add_sum(&mut evaluator, &rows, name, roll_up, &mut listing);
        }
    }
    Ok(listing)
}

/// A number, or text such as `4..6` for a range.
fn quantity(range: Option<Range>) -> Cell {
    let fixed = range
        .and_then(Range::as_fixed)
        .and_then(|count| i64::try_from(count).ok());
    fixed.map_or_else(
        || Cell::text(range.map(|range| range.to_string())),
        |count| Cell::plain(Value::Integer(count)),
    )
}

/// The value of an attribute for each row. It is an error if no part has such an attribute, which is most likely a slip.
fn attribute_values(
    evaluator: &mut Evaluator,
    rows: &[PartRow],
    name: &str,
    notes: &mut Notes,
) -> Result<Vec<PartValue>, Error> {
    let names = split_path(name, true);
    let mut is_known = rows.is_empty();
    let mut values = Vec::new();
    for row in rows {
        let attribute = evaluator.descendant_named(row.instance, &names);
        is_known |= !matches!(attribute, Ok(None));
        let value = attribute.and_then(|found| {
            found
                .map(|it| {
                    (evaluator.evaluate(it)).or_else(|failure| match failure {
                        Failure::NoValue(lacking) if lacking == it => Ok(Items::default()),
                        other => Err(other),
                    })
                })
                .transpose()
        });
        match &value {
            Err(failure @ Failure::TooMuchWork) => {
                let message = format!(
                    "`{}.{name}`: {}",
                    row.path,
                    evaluator.explain(failure, None)
                );
                return Err(Error::new(ErrorKind::Limit, message));
            }
            Err(failure) => {
                let reason = evaluator.explain(failure, Some(row.instance));
                notes.add(format!(
                    "`{}.{name}` cannot be worked out: {reason}",
                    row.path
                ));
            }
            Ok(_) => {}
        }
        values.push(match value {
            Ok(Some(items)) if !items.is_empty() => PartValue::Known(items),
            Ok(_) => PartValue::Absent,
            Err(_) => PartValue::Failed,
        });
    }
    if is_known {
        return Ok(values);
    }
    let known: Vec<_> = rows
        .iter()
        .take(1000)
        .flat_map(|row| evaluator.feature_names(row.instance))
        .collect();
    let hint = did_you_mean(name, known.iter().map(String::as_str));
    Err(Error::new(
        ErrorKind::UnknownName,
        format!("no part has an attribute `{name}`{hint}"),
    ))
}

fn add_sum(
    evaluator: &mut Evaluator,
    rows: &[PartRow],
    name: &str,
    roll_up: RollUp,
    listing: &mut Listing,
) {
    for (position, (row, total)) in rows.iter().zip(roll_up.totals).enumerate() {
        let sum = match total {
            Some(Ok(total)) => Evaluation::of_items(evaluator, &[Item::Number(total)]),
            Some(Err(failure)) => Evaluation::without_value(evaluator.explain(&failure, None)),
            None => {
                Evaluation::without_value("no part has both a value and a fixed quantity".into())
            }
        };
        let cells = &mut listing.rows[position];
        // A total is in the unit of the row's own value, so the two share a column.
        if let Some(unit) = cells.last_mut().filter(|unit| **unit == Value::Null) {
            *unit = sum.unit().clone();
        }
        cells.extend([
            sum.value().clone(),
            Value::Integer(roll_up.lacking_counts[position] as i64),
        ]);
        if row.parent.is_none() {
            listing.totals.push(Total {
                attribute: name.into(),
                root: row.path.clone(),
                sum,
                lacking: Vec::new(),
            });
        }
        if let Some(total) = listing
            .totals
            .last_mut()
            .filter(|_| roll_up.is_lacking[position])
        {
            total.lacking.push(row.path.clone());
        }
    }
}
