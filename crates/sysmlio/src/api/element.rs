//! Finding one's way from an [`Element`], and showing it to people.

use crate::base::metamodel::Declaration;
use crate::operations::query::{label, naming, outer, outline, users};
use crate::semantics::{incoming, supertypes, tree};
use crate::{Element, References};

impl<'m> Element<'m> {
    /// Its owner, if the model has it. For an owned relationship, that is the element that owns it.
    pub fn parent(self) -> Option<Self> {
        let model = self.model();
        match self.stored() {
            Some(node) => tree::parent(node).map(|parent| model.element(parent)),
            None => outer::parent(self),
        }
    }

    /// The elements that it owns and that the model has, without the relationships through which it
    /// owns them.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let stored = self.stored().into_iter().flat_map(tree::children);
        let stored = stored.map(move |child| self.model().element(child));
        stored.chain(match self.has_inferred_neighbours() {
            true => outer::children(self),
            false => Vec::new(),
        })
    }

    /// What an engineer would list inside it: its members, imports and aliases, but not the
    /// multiplicities, values, ends, triggers and guards that its [`label`](Self::label) shows.
    pub fn outline(self) -> impl Iterator<Item = Self> {
        let stored = self.stored().into_iter().flat_map(outline::inside);
        let stored = stored.map(move |entry| self.model().element(entry));
        stored.chain(match self.stored() {
            Some(_) => Vec::new(),
            None => outer::outline(self),
        })
    }

    /// The elements that refer to it, each with the name of its property. Purely derived properties
    /// are left out. The first two calls take a pass over the model, and later ones use an index.
    pub fn incoming(self) -> impl ExactSizeIterator<Item = (Element<'m>, &'m str)> {
        let model = self.model();
        let references = match (self.stored(), self.id()) {
            (Some(node), _) => incoming::references_to(node),
            (None, Some(id)) => incoming::references_to_id(model.context(), id),
            (None, None) => Vec::new(),
        };
        references
            .into_iter()
            .map(move |(source, name)| (model.element(source), name))
    }

    /// The declarations that use it: as a type, in an expression, at the end of a connection or in any other way.
    /// Unlike [`incoming`](Self::incoming), this gives the user and not the relationship, and leaves out ownership and
    /// what is only implied.
    pub fn used_by(self) -> Vec<Self> {
        let users = users::of_element(self).into_iter();
        users.map(|user| self.model().element(user)).collect()
    }

    /// What it directly specializes by its own relationships: for a definition its
    /// superclassifiers, and for a usage its types and the features that it subsets or redefines.
    /// In an [`implied`](crate::Model::implied) model, implied relationships count too.
    pub fn supertypes(self) -> References<'m> {
        self.find_supertypes(false)
    }

    /// Its [`supertypes`](Self::supertypes), theirs and so on, each once and nearest first.
    pub fn all_supertypes(self) -> References<'m> {
        self.find_supertypes(true)
    }

    /// Its declaration in the textual notation without the body, such as `part engine : Engine [1]`. It is
    /// meant for people, and its wording may improve.
    pub fn label(self) -> String {
        label::of_any_layer(self)
    }

    /// The words with which its [`label`](Self::label) begins, such as `part` or
    /// `abstract part def`. An expression has none.
    pub fn keyword(self) -> String {
        label::keyword_in_any_layer(self)
    }

    /// Its qualified name, or else its name, or else its metaclass and id.
    pub fn display_name(self) -> String {
        self.stored()
            .map_or_else(|| outer::display_name(self), naming::display_name)
    }

    /// Whether its children and supertypes come from inference, and not only from what is stored.
    fn has_inferred_neighbours(self) -> bool {
        self.stored().is_none() || self.model().shows_implied()
    }

    fn find_supertypes(self, is_transitive: bool) -> References<'m> {
        if self.has_inferred_neighbours()
            && let Some(inferred) = outer::supertypes(self, is_transitive)
        {
            return inferred;
        }
        let declared = self.stored().map(|node| match is_transitive {
            true => supertypes::all(node),
            false => supertypes::direct(node).collect(),
        });
        References::new(self.model(), declared.unwrap_or_default())
    }
}

impl Declaration {
    /// Whether this library computes it where an input does not supply it. That holds for every derived
    /// property.
    pub fn is_computed(&self) -> bool {
        self.is_derived()
    }
}
