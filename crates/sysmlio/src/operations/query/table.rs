//! Elements as rows and properties as columns.

use crate::base::metamodel::Declaration;
use crate::base::spelling::did_you_mean;
use crate::semantics::inference::expansion::{self, MAX_DEPTH};
use crate::semantics::tree;
use crate::store::Stored;
use crate::{Class, Element, Error, ErrorKind, Model, NotAvailable, Property, Value};

const DEFAULT_COLUMNS: [&str; 5] = ["@id", "@type", "name", "qualifiedName", "owner"];

/// The lists that hold what is inherited or imported. Together they can grow with the square of a model.
const LONG_LISTS: [Property; 8] = [
    Property::Feature,
    Property::FeatureMembership,
    Property::ImportedMembership,
    Property::InheritedFeature,
    Property::InheritedMembership,
    Property::Member,
    Property::Membership,
    Property::Usage,
];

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
    columns: Vec<Column>,
}

impl<'m> Table<'m> {
    /// A column is `@id`, `@type`, a property of the metaclass or a subclass, or an unknown key of
    /// the model. With none given, they are `@id`, `@type`, `name`, `qualifiedName` and `owner`.
    pub fn new(model: &'m Model, class: Class, columns: &[&str]) -> Result<Self, Error> {
        let names = if columns.is_empty() {
            &DEFAULT_COLUMNS
        } else {
            columns
        };
        if names.contains(&Property::QualifiedName.name())
            && tree::is_deeper_than(model.context(), MAX_DEPTH)
        {
            let message = format!(
                "ownership nests more than {MAX_DEPTH} deep, so choose columns without `qualifiedName`"
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }

        let properties = properties_of_subclasses(class);
        let mut columns = Vec::new();
        for &name in names {
            let property = Property::from_name(name);
            let exists = matches!(name, "@id" | "@type")
                || property.is_some_and(|property| properties.contains(&property))
                || model
                    .instances(class)
                    .any(|element| element.entry(name).is_some());
            if !exists {
                let known_names = properties
                    .iter()
                    .map(|property| property.name())
                    .chain(["@id", "@type"]);
                let message = format!(
                    "`{name}` is not a property of {class}{}",
                    did_you_mean(name, known_names)
                );
                return Err(Error::new(ErrorKind::UnknownName, message));
            }
            columns.push(Column {
                name: name.to_owned(),
                property,
            });
        }
        for property in columns.iter().filter_map(|column| column.property) {
            if LONG_LISTS.contains(&property) && !model.dataset().is_stream {
                // What a file supplies is no larger than that file.
                let nodes = model.context().nodes();
                let lacking =
                    nodes.filter(|node| node.is_a(class) && node.supplied(property).is_none());
                expansion::check_size(model.context(), &mut lacking.map(|node| node.number()))?;
            }
        }
        Ok(Self {
            model,
            class,
            columns,
        })
    }

    /// The names of the columns.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    /// The cells of each row. A property that an element does not have is null.
    pub fn rows(
        &self,
    ) -> impl Iterator<Item = impl Iterator<Item = Result<Value<'m>, NotAvailable>>> {
        let elements = self.model.instances(self.class);
        elements.map(|element| self.columns.iter().map(move |column| column.cell(element)))
    }
}

#[derive(Clone, Debug)]
struct Column {
    name: String,
    /// The property of that name, if there is one.
    property: Option<Property>,
}

impl Column {
    fn cell<'m>(&self, element: Element<'m>) -> Result<Value<'m>, NotAvailable> {
        match self.name.as_str() {
            "@id" => Ok(element
                .id()
                .map_or(Value::Null, |id| Value::Text(id.to_text()))),
            "@type" => Ok(Value::Text(element.class_name().into())),
            name => element
                .property_or_unknown_key(self.property, name)
                .unwrap_or(Ok(Value::Null)),
        }
    }
}

/// Every name that a property has in `class` or in a subclass, in the order of [`Property::ALL`].
fn properties_of_subclasses(class: Class) -> Vec<Property> {
    let mut is_used = [false; Property::ALL.len()];
    for subclass in Class::ALL.iter().filter(|candidate| candidate.is_a(class)) {
        for declaration in subclass.properties().flat_map(Declaration::chain) {
            is_used[declaration.property() as usize] = true;
        }
    }
    Property::ALL
        .iter()
        .copied()
        .filter(|&property| is_used[property as usize])
        .collect()
}
