//! Where a finding occurs: at which element, and where in a text.

use std::fmt;

use crate::printable;

/// Where in a text something was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    input: Option<String>,
    line: u64,
    column: u64,
    text: String,
    suggestion: Option<String>,
}

impl Place {
    #[cfg(feature = "text")]
    pub(crate) fn new(
        input: Option<String>,
        (line, column): (u64, u64),
        text: String,
        suggestion: Option<String>,
    ) -> Self {
        Self {
            input,
            line,
            column,
            text,
            suggestion,
        }
    }

    /// The name of the file, if it has one.
    pub fn input(&self) -> Option<&str> {
        self.input.as_deref()
    }

    /// The line, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The column, from 1, in characters.
    pub fn column(&self) -> u64 {
        self.column
    }

    /// What is written there: a name, or for an [`Occurrence`] the whole line.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What may have been meant instead.
    pub fn suggestion(&self) -> Option<&str> {
        self.suggestion.as_deref()
    }
}

/// One line, without raw control characters.
impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(input) = self.input() {
            write!(formatter, "{}:", printable(input))?;
        }
        write!(
            formatter,
            "{}:{}: `{}`",
            self.line,
            self.column,
            printable(&self.text)
        )?;
        match self.suggestion() {
            Some(suggestion) => write!(formatter, "; did you mean `{}`?", printable(suggestion)),
            None => Ok(()),
        }
    }
}

/// One element that a [`Finding`](crate::Finding) is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occurrence {
    pub(crate) element: Option<String>,
    pub(crate) name: Option<String>,
    pub(crate) message: String,
    pub(crate) place: Option<Place>,
}

impl Occurrence {
    /// The element's id.
    pub fn element(&self) -> Option<&str> {
        self.element.as_deref()
    }

    /// The element's qualified name, or that of the nearest element around it that has a name.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// What is wrong there and how to mend it, or why a rule was not checked.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The statement that declares the element, if that was read from text.
    pub fn place(&self) -> Option<&Place> {
        self.place.as_ref()
    }
}

/// One line, without raw control characters. It begins with the place in text, or else with the id.
impl fmt::Display for Occurrence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.place, &self.element) {
            (Some(place), _) => {
                if let Some(input) = place.input() {
                    write!(formatter, "{}:", printable(input))?;
                }
                write!(formatter, "{}:{}: ", place.line, place.column)?;
            }
            (None, Some(id)) => write!(formatter, "{}: ", printable(id))?,
            (None, None) => {}
        }
        if let Some(name) = &self.name {
            write!(formatter, "{}: ", printable(name))?;
        }
        write!(formatter, "{}", printable(&self.message))
    }
}
