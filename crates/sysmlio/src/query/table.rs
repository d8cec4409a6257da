//! Elements as rows and properties as columns.

use crate::metamodel::{Declaration, suggestion};
use crate::sort::Sort;
use crate::{Class, Element, Error, ErrorKind, Model, NotAvailable, Property, Value};

const DEFAULT_COLUMNS: [&str; 5] = ["@id", "@type", "name", "qualifiedName", "owner"];

/// The qualified names of a chain grow with the square of its length.
const MAX_DEPTH: usize = 10_000;

/// The elements of a metaclass and its subclasses, with chosen columns.
///
/// ```
/// # use sysmlio::{Class, Model, Table};
/// let model = Model::from_slice(br#"[{"@type": "PartUsage", "@id": "a", "declaredName": "rotor"}]"#)?;
/// let table = Table::new(&model, Class::Usage, &["@type", "name"])?;
/// let row: Vec<_> = table.rows().flatten().map(|cell| cell.unwrap().to_string()).collect();
/// assert_eq!(row, ["PartUsage", "rotor"]);
/// # Ok::<(), sysmlio::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table<'m> {
    model: &'m Model,
    class: Class,
    columns: Vec<(String, Option<Property>)>,
}

impl<'m> Table<'m> {
    /// A column is `@id`, `@type`, a property of the metaclass or a subclass, or an unknown key of the model. With
    /// none given, they are `@id`, `@type`, `name`, `qualifiedName` and `owner`.
    pub fn new(model: &'m Model, class: Class, columns: &[&str]) -> Result<Self, Error> {
        let subclasses = Class::ALL.iter().filter(|own| own.is_a(class));
        let mut known: Vec<_> = subclasses
            .flat_map(|own| own.properties())
            .flat_map(Declaration::chain)
            .map(Declaration::property)
            .collect();
        known.order();
        known.dedup();
        let column = |name: &str| {
            let property = Property::from_name(name);
            let is_known =
                matches!(name, "@id" | "@type") || property.is_some_and(|own| known.contains(&own));
            if is_known || model.instances(class).any(|own| own.entry(name).is_some()) {
                return Ok((name.to_owned(), property));
            }
            let hint = suggestion(
                name,
                known.iter().map(|own| own.name()).chain(["@id", "@type"]),
            );
            Err(Error::new(
                ErrorKind::UnknownName,
                format!("`{name}` is no property of {class}{hint}"),
            ))
        };
        let names = if columns.is_empty() {
            &DEFAULT_COLUMNS
        } else {
            columns
        };
        if names.contains(&Property::QualifiedName.name()) && model.is_deeper_than(MAX_DEPTH) {
            let message = format!(
                "ownership nests more than {MAX_DEPTH} deep, so choose columns without `qualifiedName`"
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(Self {
            model,
            class,
            columns: names
                .iter()
                .map(|name| column(name))
                .collect::<Result<_, _>>()?,
        })
    }

    /// The names of the columns.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = &str> {
        self.columns.iter().map(|(name, _)| name.as_str())
    }

    /// The cells of each row. A property that an element does not have is null.
    pub fn rows(
        &self,
    ) -> impl Iterator<Item = impl Iterator<Item = Result<Value<'m>, NotAvailable>>> {
        self.model.instances(self.class).map(|element| {
            self.columns
                .iter()
                .map(move |(name, property)| cell(element, name, *property))
        })
    }
}

fn cell<'m>(
    element: Element<'m>,
    name: &str,
    property: Option<Property>,
) -> Result<Value<'m>, NotAvailable> {
    match (name, property.filter(|&own| element.has(own))) {
        (_, Some(property)) => element.get(property),
        ("@id", _) => Ok(element
            .id()
            .map_or(Value::Null, |id| Value::Text(id.to_string().into()))),
        ("@type", _) => Ok(Value::Text(element.class_name().into())),
        _ => Ok(element.entry(name).unwrap_or(Value::Null)),
    }
}
