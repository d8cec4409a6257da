//! One column of a table: what its name means, and its cell for an element.

use crate::base::metamodel::{Declaration, ValueType};
use crate::base::spelling::did_you_mean;
use crate::operations::query::label;
use crate::semantics::inference::Obstacle;
use crate::{Class, Element, Error, ErrorKind, Model, NotAvailable, Property, Reference, Value};

/// What a table can show of an element besides its properties.
const COMPUTED: &[(&str, Computed)] = &[
    ("@id", Computed::Id),
    ("@type", Computed::Class),
    // Python spells those two like this.
    ("id", Computed::Id),
    ("class_name", Computed::Class),
    ("label", Computed::Label),
    #[cfg(feature = "values")]
    ("value", Computed::Value),
    #[cfg(feature = "values")]
    ("unit", Computed::Unit),
    #[cfg(feature = "values")]
    ("reason", Computed::Reason),
    #[cfg(feature = "values")]
    ("lower", Computed::Lower),
    #[cfg(feature = "values")]
    ("upper", Computed::Upper),
    #[cfg(feature = "values")]
    ("features", Computed::Features),
];
/// Each step of a path may multiply the length of a cell.
const MAX_CELL_LENGTH: usize = 1_000_000;

type Cell<'m> = Result<Value<'m>, NotAvailable>;

#[derive(Clone, Copy, PartialEq, Debug)]
#[cfg_attr(not(feature = "values"), expect(dead_code))]
enum Computed {
    Id,
    Class,
    Label,
    Value,
    Unit,
    Reason,
    Lower,
    Upper,
    Features,
}

#[derive(Clone, Debug)]
pub(super) struct Column {
    pub name: String,
    /// There is one, unless the name is a path such as `type.name`.
    steps: Vec<Step>,
}

#[derive(Clone, Debug)]
struct Step {
    key: String,
    property: Option<Property>,
    /// What an element without that property or key shows.
    computed: Option<Computed>,
}

impl Column {
    pub fn new(model: &Model, class: Class, name: &str) -> Result<Self, Error> {
        // An unknown key may have a dot in it.
        let is_path = name.contains('.') && !has_key(model, class, name);
        let mut steps: Vec<Step> = Vec::new();
        let mut step_class = class;
        for key in name.split(|letter| is_path && letter == '.') {
            if let Some(previous) = steps.last() {
                if !previous.has_references() {
                    let message = format!(
                        "`{}` holds no elements, so nothing can follow it in `{name}`",
                        previous.key
                    );
                    return Err(Error::new(ErrorKind::UnknownName, message));
                }
                step_class = Class::Element;
            }
            steps.push(Step::new(model, step_class, key)?);
        }
        Ok(Self {
            name: name.to_owned(),
            steps,
        })
    }

    /// The property that its path begins with.
    pub fn first_property(&self) -> Option<Property> {
        self.steps[0].property
    }

    pub fn has_property(&self, property: Property) -> bool {
        (self.steps.iter()).any(|step| step.property == Some(property))
    }

    /// A path gives a list if any of its steps may have several values.
    pub fn cell<'m>(&self, element: Element<'m>) -> Cell<'m> {
        let mut cell = self.steps[0].cell(element)?;
        for step in &self.steps[1..] {
            cell = match cell {
                Value::Reference(reference) => step.cell_behind(reference)?,
                Value::Null => Value::Null,
                several => {
                    let mut items = Vec::new();
                    step.append_cells_behind(&several, &mut items)?;
                    Value::List(items)
                }
            };
        }
        Ok(cell)
    }
}

impl Step {
    fn new(model: &Model, class: Class, key: &str) -> Result<Self, Error> {
        let properties = properties_of_subclasses(class);
        let named =
            |name: &str| Property::from_name(name).filter(|property| properties.contains(property));
        let mut step = Self {
            key: key.to_owned(),
            property: named(key),
            computed: COMPUTED.iter().find(|it| it.0 == key).map(|it| it.1),
        };
        if step.property.is_some() || key.starts_with('@') && step.computed.is_some() {
            return Ok(step);
        }
        // An unknown key of the model wins over the other meanings of a name.
        if has_key(model, class, key) {
            step.computed = None;
            return Ok(step);
        }
        step.property = named(&camel_case(key));
        if step.property.is_some() || step.computed.is_some() {
            return Ok(step);
        }
        let properties = properties.iter().map(|property| property.name());
        let hint = did_you_mean(key, properties.chain(COMPUTED.iter().map(|it| it.0)));
        let message = format!("`{key}` is not a property of {class}{hint}");
        Err(Error::new(ErrorKind::UnknownName, message))
    }

    fn has_references(&self) -> bool {
        match (self.property, self.computed) {
            (None, computed) => computed.is_none_or(|computed| computed == Computed::Features),
            (Some(property), _) => Class::ALL.iter().any(|class| {
                let declaration = class.declaration(property);
                declaration.is_some_and(|it| matches!(it.value_type(), ValueType::Reference(_)))
            }),
        }
    }

    fn cell<'m>(&self, element: Element<'m>) -> Cell<'m> {
        if (self.computed.is_none() || self.property.is_some())
            && let Some(cell) = element.property_or_unknown_key(self.property, &self.key)
        {
            return cell;
        }
        Ok(match self.computed {
            None => Value::Null,
            Some(Computed::Id) => element
                .id()
                .map_or(Value::Null, |id| Value::Text(id.to_text())),
            Some(Computed::Class) => Value::Text(element.class_name().into()),
            Some(Computed::Label) => Value::Text(label::of_any_layer(element).into()),
            Some(evaluated) => return evaluated_cell(element, evaluated),
        })
    }

    fn cell_behind<'m>(&self, reference: Reference<'m>) -> Cell<'m> {
        // An id joins tables even where its element is in another file.
        if self.computed == Some(Computed::Id) {
            return Ok(reference
                .id()
                .map_or(Value::Null, |id| Value::Text(id.to_text())));
        }
        match reference
            .element()
            .or_else(|| reference.element_in_any_layer())
        {
            Some(element) => self.cell(element),
            None => {
                let obstacle = reference
                    .link()
                    .map_or(Obstacle::NoLibrary, Obstacle::Missing);
                Err(NotAvailable::from_obstacle(
                    reference.model.context(),
                    obstacle,
                ))
            }
        }
    }

    fn append_cells_behind<'m>(
        &self,
        several: &Value<'m>,
        items: &mut Vec<Value<'m>>,
    ) -> Result<(), NotAvailable> {
        if let Value::List(values) = several {
            return (values.iter()).try_for_each(|value| self.append_cells_behind(value, items));
        }
        for reference in several.references() {
            match self.cell_behind(reference)? {
                Value::References(more) => items.extend(more.map(Value::Reference)),
                Value::Texts(more) => {
                    items.extend(more.into_iter().map(|it| Value::Text(it.into())))
                }
                one => items.push(one),
            }
            if items.len() > MAX_CELL_LENGTH {
                return Err(NotAvailable::from_obstacle(
                    reference.model.context(),
                    Obstacle::Limit,
                ));
            }
        }
        Ok(())
    }
}

#[cfg(not(feature = "values"))]
fn evaluated_cell(_: Element<'_>, _: Computed) -> Cell<'_> {
    Ok(Value::Null)
}

#[cfg(feature = "values")]
fn evaluated_cell(element: Element<'_>, computed: Computed) -> Cell<'_> {
    match crate::semantics::inference::is_available() {
        true => inferred_cell(element, computed),
        false => Err(NotAvailable::from_obstacle(
            element.model().context(),
            Obstacle::NoLibrary,
        )),
    }
}

// It is not inlined, so that a browser can fetch it with the library's outline.
#[cfg(feature = "values")]
#[inline(never)]
fn inferred_cell(element: Element<'_>, computed: Computed) -> Cell<'_> {
    use crate::operations::evaluation;

    let whole = |bound: u64| i64::try_from(bound).map_or(Value::Null, Value::Integer);
    Ok(match computed {
        Computed::Features if element.is_a(Class::Type) => {
            let features = evaluation::features(element)?;
            Value::References(crate::References::to_elements(element.model(), &features))
        }
        _ if !element.is_a(Class::Feature) => Value::Null,
        Computed::Lower | Computed::Upper => match evaluation::bounds(element) {
            Ok(bounds) if computed == Computed::Lower => whole(bounds.lower),
            Ok(bounds) => bounds.upper.map_or(Value::Text("*".into()), whole),
            Err(_) => Value::Null,
        },
        _ => {
            let evaluation = evaluation::of_element(element);
            match computed {
                Computed::Value => evaluation.value().clone(),
                Computed::Unit => evaluation.unit().clone(),
                _ => evaluation
                    .reason()
                    .map_or(Value::Null, |it| Value::Text(it.to_owned().into())),
            }
        }
    })
}

fn has_key(model: &Model, class: Class, key: &str) -> bool {
    (model.instances(class)).any(|element| element.entry(key).is_some())
}

/// Turns `declared_name` into `declaredName`.
fn camel_case(name: &str) -> String {
    let mut camel = String::new();
    let mut begins_word = false;
    for letter in name.chars() {
        match letter {
            '_' => {}
            _ if begins_word => camel.push(letter.to_ascii_uppercase()),
            _ => camel.push(letter),
        }
        begins_word = letter == '_';
    }
    camel
}

/// Every name that a property has in `class` or in a subclass, in the order of [`Property::ALL`].
fn properties_of_subclasses(class: Class) -> Vec<Property> {
    let mut is_used = [false; Property::ALL.len()];
    for subclass in Class::ALL.iter().filter(|candidate| candidate.is_a(class)) {
        for declaration in subclass.properties().flat_map(Declaration::chain) {
            is_used[declaration.property() as usize] = true;
        }
    }
    let all = Property::ALL.iter().copied();
    all.filter(|&property| is_used[property as usize]).collect()
}
