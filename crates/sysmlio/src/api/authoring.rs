//! Editing a [`Model`] in the textual notation.

use uuid::Uuid;

use crate::format::text::snippet;
use crate::io::formats::check_writer;
use crate::operations::edit::authoring::{self, Notation};
use crate::{Error, Format, Id, Model, NewValue, Transaction};

fn notation() -> Result<Notation, Error> {
    check_writer(Format::SysML)?;
    Ok(Notation {
        read: snippet::read,
        expression_text: snippet::expression_text,
    })
}

impl Model {
    /// Adds the members that `text` declares to the end of a namespace, and returns their ids. Names mean what they
    /// would if the text stood there. A syntax error or a name that leads nowhere adds nothing.
    ///
    /// ```
    /// let mut model = sysmlio::Model::from_slice(b"part def Gimbal { attribute mass; } part def Drone;")?;
    /// let drone = model.lookup("Drone")?.id().unwrap().to_string();
    /// let added = model.add_text(&drone, "part mount : Gimbal [1] { attribute :>> mass = 0.3 [SI::kg]; }")?;
    /// assert_eq!(model.get(added[0]).unwrap().label(), "part mount : Gimbal [1]");
    /// # Ok::<(), sysmlio::Error>(())
    /// ```
    pub fn add_text<'a>(
        &mut self,
        namespace: impl Into<Id<'a>>,
        text: &str,
    ) -> Result<Vec<Uuid>, Error> {
        self.transaction(|edits| edits.add_text(namespace, text))
    }

    /// Gives a feature a value in place of its own. A string is an expression in the notation, such as `0.3 [kg]` or
    /// `Colors::red`. A number keeps the unit that the old value was written with.
    ///
    /// A default or initial value stays one, unless the string begins with `=`, `:=` or `default`.
    pub fn set_value<'a>(
        &mut self,
        feature: impl Into<Id<'a>>,
        value: impl Into<NewValue<'a>>,
    ) -> Result<(), Error> {
        self.transaction(|edits| edits.set_value(feature, value))
    }

    /// Gives a feature a type in place of those that it declares. That is an id, or a name as it would stand after `:`.
    pub fn set_type<'a>(
        &mut self,
        feature: impl Into<Id<'a>>,
        new_type: impl Into<NewValue<'a>>,
    ) -> Result<(), Error> {
        self.transaction(|edits| edits.set_type(feature, new_type))
    }
}

impl Transaction<'_> {
    /// See [`Model::add_text`].
    pub fn add_text<'a>(
        &mut self,
        namespace: impl Into<Id<'a>>,
        text: &str,
    ) -> Result<Vec<Uuid>, Error> {
        self.all_or_nothing(|edits| authoring::add_text(edits, namespace.into(), text, notation()?))
    }

    /// See [`Model::set_value`].
    pub fn set_value<'a>(
        &mut self,
        feature: impl Into<Id<'a>>,
        value: impl Into<NewValue<'a>>,
    ) -> Result<(), Error> {
        self.all_or_nothing(|edits| {
            authoring::set_value(edits, feature.into(), value.into(), notation()?)
        })
    }

    /// See [`Model::set_type`].
    pub fn set_type<'a>(
        &mut self,
        feature: impl Into<Id<'a>>,
        new_type: impl Into<NewValue<'a>>,
    ) -> Result<(), Error> {
        self.all_or_nothing(|edits| {
            authoring::set_type(edits, feature.into(), new_type.into(), notation()?)
        })
    }
}
