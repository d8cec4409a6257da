//! Edits that are described in JSON, so that the JavaScript and C bindings share one way to ask for them.
//!
//! docs/c.md has the keys of a request.

use std::borrow::Cow;

use crate::base::json_text::{JsonNode, Kind, Number, Tape};
use crate::base::metamodel::ValueType;
use crate::base::simd::Baseline;
use crate::{Class, Error, ErrorKind, Id, Model, NewValue, Transaction};

impl Model {
    /// Makes the edit that `request` describes, and returns the indexes of the elements that it adds. From then on, no
    /// edit changes the [index](crate::Element::index) of any element.
    #[doc(hidden)]
    // It is not inlined, so that a browser can fetch it with the library's outline.
    #[inline(never)]
    pub fn edit_by_request(&mut self, request: &str) -> Result<Vec<usize>, Error> {
        if self.implied() {
            return Err(refusal(
                "a model that was loaded with `implied` cannot be edited here, since its implied elements would change",
            ));
        }
        let mut tape = Tape::default();
        let request = tape
            .whole(Baseline, request.trim().as_bytes())
            .filter(|it| it.kind() == Kind::Object);
        let request = Request(request.ok_or_else(|| refusal("an edit must be a JSON object"))?);
        self.keep_indexes();
        let added = self.transaction(|edits| request.apply(edits))?;
        Ok(added
            .iter()
            .filter_map(|id| Some(self.get(id)?.index()))
            .collect())
    }
}

fn refusal(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidEdit, message.into())
}

struct Request<'t>(JsonNode<'t>);

/// A [`NewValue`] with the text that it borrows.
enum Given<'t> {
    Scalar(NewValue<'static>),
    Text(Cow<'t, str>),
    Reference(Cow<'t, str>),
}

impl<'t> Request<'t> {
    /// Returns the ids of what it adds.
    fn apply(&self, edits: &mut Transaction) -> Result<Vec<String>, Error> {
        let edit = self.required("edit")?;
        if edit == "create" {
            let id = match self.optional("id") {
                Some(id) => edits
                    .create_with_id(self.class("class")?, &*id)
                    .map(|()| id.into())?,
                None => edits.create(self.class("class")?)?.to_string(),
            };
            return self.assign(edits, &id, false).map(|()| vec![id]);
        }
        let element = &*self.required("element")?;
        let value = || {
            Given::new(
                self.0
                    .member("value")
                    .ok_or_else(|| refusal("the edit lacks `value`"))?,
            )
        };
        let added = match &*edit {
            "addMember" if self.optional("through").is_some() => {
                edits.add_member_through(element, self.class("through")?, self.class("class")?)?
            }
            "addMember" => edits.add_member(element, self.class("class")?)?,
            "addRelationship" => edits.add_relationship(element, self.class("class")?)?,
            "addText" => {
                let added = edits.add_text(element, &self.required("text")?)?;
                return Ok(added.iter().map(ToString::to_string).collect());
            }
            other => {
                match other {
                    "set" | "append" => self.assign(edits, element, other == "append")?,
                    "setValue" => edits.set_value(element, value()?.borrowed())?,
                    "setType" => edits.set_type(element, value()?.borrowed())?,
                    "remove" => _ = edits.remove(element)?,
                    _ => return Err(refusal(format!("there is no edit `{other}`"))),
                }
                return Ok(Vec::new());
            }
        };
        let added = added.to_string();
        self.assign(edits, &added, false).map(|()| vec![added])
    }

    fn optional(&self, key: &str) -> Option<Cow<'t, str>> {
        self.0.member(key)?.text()
    }

    fn required(&self, key: &str) -> Result<Cow<'t, str>, Error> {
        (self.optional(key)).ok_or_else(|| refusal(format!("the edit lacks the string `{key}`")))
    }

    fn class(&self, key: &str) -> Result<Class, Error> {
        self.required(key)?.parse()
    }

    /// Sets or extends each of the request's `properties`.
    fn assign(&self, edits: &mut Transaction, id: &str, appends: bool) -> Result<(), Error> {
        let class = edits.model().get(id).and_then(|element| element.class());
        // An unknown metaclass has the properties of a `Relationship`.
        let class = class.unwrap_or(Class::Relationship);
        let properties = self
            .0
            .member("properties")
            .filter(|it| it.kind() == Kind::Object);
        for (name, json) in properties.into_iter().flat_map(JsonNode::members) {
            let property = class.property_named(&name.text().unwrap_or_default())?;
            let mut given: Vec<_> = match json.kind() {
                Kind::Null => Vec::new(),
                Kind::Array => json.items().map(Given::new).collect::<Result<_, _>>()?,
                _ => vec![Given::new(json)?],
            };
            if let Some(ValueType::Reference(_)) =
                class.effective(property).map(|it| it.value_type())
            {
                given = given
                    .into_iter()
                    .map(|it| it.into_reference(edits.model()))
                    .collect::<Result<_, _>>()?;
            }
            let mut values = given.iter().map(Given::borrowed);
            match appends {
                true => values.try_for_each(|value| edits.append(id, property, value))?,
                false => edits.set_all(id, property, values)?,
            }
        }
        Ok(())
    }
}

impl<'t> Given<'t> {
    fn new(json: JsonNode<'t>) -> Result<Self, Error> {
        let mut digits = String::new();
        let given = match json.kind() {
            Kind::True | Kind::False => Some(Self::Scalar((json.kind() == Kind::True).into())),
            Kind::Number => {
                json.write_compact(&mut digits);
                match Number::from_checked(&digits) {
                    Number::Integer(integer) => Some(Self::Scalar(integer.into())),
                    Number::Real(real) => Some(Self::Scalar(real.into())),
                    Number::Inexact => {
                        return Err(refusal(format!("{digits} does not fit 64 bits")));
                    }
                }
            }
            Kind::Object => json
                .member("@id")
                .and_then(JsonNode::text)
                .map(Self::Reference),
            _ => json.text().map(Self::Text),
        };
        given.ok_or_else(|| {
            refusal("a value must be a boolean, a finite number, a string or an element with an id")
        })
    }

    /// A UUID may lead out of the model. Other text that matches no element is most likely a name.
    fn into_reference(self, model: &Model) -> Result<Self, Error> {
        match self {
            Self::Text(id) if Id::from(&*id).uuid().is_none() && model.get(&*id).is_none() => {
                let message = format!(
                    "`{id}` is neither a UUID nor the id of an element; pass the element itself"
                );
                Err(Error::new(ErrorKind::UnknownName, message))
            }
            Self::Text(id) => Ok(Self::Reference(id)),
            other => Ok(other),
        }
    }

    fn borrowed(&self) -> NewValue<'_> {
        match self {
            Self::Scalar(value) => *value,
            Self::Text(text) => NewValue::Text(text),
            Self::Reference(id) => NewValue::Reference(Id::from(&**id)),
        }
    }
}
