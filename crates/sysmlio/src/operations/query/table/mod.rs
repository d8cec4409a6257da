//! Elements as rows and properties as columns.

mod column;

use self::column::Column;
use crate::semantics::inference::expansion::{self, MAX_DEPTH};
use crate::semantics::tree;
use crate::store::Stored;
use crate::{Class, Error, ErrorKind, Model, NotAvailable, Property, Value};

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
    /// With no columns given, they are `@id`, `@type`, `name`, `qualifiedName` and `owner`. A column is one of:
    ///
    /// - a property of the metaclass or a subclass, also in snake case, or an unknown key of the model
    /// - `@id`, `@type` or `label`
    /// - a feature's evaluated `value` and `unit`, or the `reason` why it has none
    /// - the `lower` and `upper` bound of a feature, or the `features` of a type without those from the library
    /// - a path of those, such as `type.name` or `owner.@id`. It gives a list if any step may have several values
    pub fn new(model: &'m Model, class: Class, columns: &[&str]) -> Result<Self, Error> {
        let names = if columns.is_empty() {
            &DEFAULT_COLUMNS
        } else {
            columns
        };
        let mut columns = Vec::new();
        for name in names {
            columns.push(Column::new(model, class, name)?);
        }
        if columns
            .iter()
            .any(|column| column.has_property(Property::QualifiedName))
            && tree::is_deeper_than(model.context(), MAX_DEPTH)
        {
            let message = format!(
                "ownership nests more than {MAX_DEPTH} deep, so choose columns without `qualifiedName`"
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
        for property in columns.iter().filter_map(Column::first_property) {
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
