//! What a type specializes.

use crate::store::{Link, Set};
use crate::{Class, Element, Model, Property, References};

impl<'m> Element<'m> {
    /// What it directly specializes by its own relationships: for a definition its superclassifiers, and for a
    /// usage its types and the features that it subsets or redefines.
    pub fn supertypes(self) -> References<'m> {
        References::new(
            self.model(),
            self.generals().map(|link| link.0).collect::<Vec<_>>(),
        )
    }

    /// Its [`supertypes`](Self::supertypes), theirs and so on, each once and nearest first.
    pub fn all_supertypes(self) -> References<'m> {
        let mut all = self.model().supertypes_of([self]);
        all.retain(|&word| !self.is(Link(word)));
        References::new(self.model(), all)
    }

    fn generals(self) -> impl Iterator<Item = Link> {
        let owned = self.contents().filter(|own| own.is_link());
        let last_chained = owned.clone().rfind(|own| own.is_a(Class::FeatureChaining));
        let specializations =
            owned.filter(|own| own.is_a(Class::Specialization) || own.is_a(Class::Conjugation));
        specializations
            .chain(last_chained)
            .filter_map(|own| own.supplied_link(Property::Target))
    }
}

impl Model {
    pub(crate) fn supertypes_of<'m>(
        &'m self,
        types: impl IntoIterator<Item = Element<'m>>,
    ) -> Vec<u32> {
        let (mut queue, mut found) = (std::collections::VecDeque::from_iter(types), Vec::new());
        let mut seen = Set::with_hasher(self.store.hasher());
        while let Some(current) = queue.pop_front() {
            for link in current
                .generals()
                .filter(|&link| seen.insert(self.store.ids.handle(link)))
            {
                found.push(link.0);
                queue.extend(self.resolve(link));
            }
        }
        found
    }
}
