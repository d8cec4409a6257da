//! Finding one's way from an [`Element`], and showing it to people.

use crate::base::metamodel::Declaration;
use crate::operations::query::{keyword, label, naming, outline};
use crate::semantics::{incoming, rules, supertypes, tree};
use crate::{Element, References};

impl<'m> Element<'m> {
    /// Its owner, if the model has it. For an owned relationship, that is the element that owns it.
    pub fn parent(self) -> Option<Self> {
        tree::parent(self.node()).map(|parent| self.model().element(parent))
    }

    /// The elements that it owns and that the model has, without the relationships through which it
    /// owns them.
    pub fn children(self) -> impl Iterator<Item = Self> {
        tree::children(self.node()).map(move |child| self.model().element(child))
    }

    /// What an engineer would list inside it: its members, imports and aliases, but not the
    /// multiplicities, values and connector ends that its [`label`](Self::label) shows.
    pub fn outline(self) -> impl Iterator<Item = Self> {
        outline::inside(self.node()).map(move |entry| self.model().element(entry))
    }

    /// The elements that refer to it, each with the name of its property. Purely derived properties
    /// are left out. The first call builds an index.
    pub fn incoming(self) -> impl ExactSizeIterator<Item = (Element<'m>, &'m str)> {
        incoming::references_to(self.node())
            .map(move |(source, name)| (self.model().element(source), name))
    }

    /// What it directly specializes by its own relationships: for a definition its
    /// superclassifiers, and for a usage its types and the features that it subsets or redefines.
    pub fn supertypes(self) -> References<'m> {
        References::new(self.model(), supertypes::direct(self.node()).collect())
    }

    /// Its [`supertypes`](Self::supertypes), theirs and so on, each once and nearest first.
    pub fn all_supertypes(self) -> References<'m> {
        References::new(self.model(), supertypes::all(self.node()))
    }

    /// One line in the style of the textual notation, such as `part engine : Engine [1]`. It is
    /// meant for people, and its wording may improve.
    pub fn label(self) -> String {
        label::label(self.node())
    }

    /// The words with which its [`label`](Self::label) begins, such as `part` or
    /// `abstract part def`.
    pub fn keyword(self) -> String {
        keyword::keyword(self.node())
    }

    /// Its qualified name, or else its name, or else its metaclass and id.
    pub fn display_name(self) -> String {
        naming::display_name(self.node())
    }
}

impl Declaration {
    /// Whether it is derived and this library computes it where an input does not supply it.
    pub fn is_computed(&self) -> bool {
        rules::has_rule(self)
    }
}
