//! The index of what refers to each element.

use crate::metamodel::Declaration;
use crate::store::{Field, Key, Link};
use crate::{Element, Model, Property};

pub(crate) struct Incoming {
    /// By row, where its entries begin.
    starts: Vec<u32>,
    entries: Vec<(u32, Key)>,
}

impl Incoming {
    fn new(model: &Model) -> Self {
        let mut found = Vec::new();
        for source in model.elements() {
            for (field, link) in source
                .distinct_links()
                .filter(|(field, _)| !is_only_derived(source, *field))
            {
                found.extend(
                    model
                        .store
                        .ids
                        .row(link)
                        .map(|target| (target, source.index() as u32, source.own_key(field))),
                );
            }
        }
        let mut starts = vec![0; model.store.rows.len() + 2];
        found
            .iter()
            .for_each(|&(target, ..)| starts[target as usize + 2] += 1);
        (2..starts.len()).for_each(|row| starts[row] += starts[row - 1]);
        let mut entries = vec![(0, Property::Target.into()); found.len()];
        for (target, source, key) in found {
            let next = &mut starts[target as usize + 1];
            entries[*next as usize] = (source, key);
            *next += 1;
        }
        Self { starts, entries }
    }
}

fn is_only_derived(element: Element, field: Field) -> bool {
    field.slot().is_some_and(|slot| {
        element
            .tag()
            .reading()
            .declaration_at(slot)
            .chain()
            .all(Declaration::is_derived)
    })
}

impl<'m> Element<'m> {
    /// The elements that refer to it, each with the name of its property. Purely derived properties are left out.
    /// The first call builds an index.
    pub fn incoming(self) -> impl ExactSizeIterator<Item = (Element<'m>, &'m str)> {
        let model = self.model();
        let Incoming { starts, entries } =
            model.indexes.incoming.get_or_init(|| Incoming::new(model));
        let own = &entries[starts[self.index()] as usize..starts[self.index() + 1] as usize];
        own.iter()
            .map(move |&(source, key)| (Element::new(model, source), model.store.shapes.name(key)))
    }

    /// Its references, without those that repeat a property under another of its names.
    pub(crate) fn distinct_links(self) -> impl Iterator<Item = (Field, Link)> + 'm {
        let tag = self.tag();
        let counts =
            move |field: Field| field.slot().is_some() || tag.declaration(field.key()).is_none();
        self.store()
            .links(self.row())
            .filter(move |&(field, link)| link != Link::NIL && counts(field))
    }

    /// The metaclass's own name for the property that `field` gives.
    pub(crate) fn own_key(self, field: Field) -> Key {
        field.slot().map_or(field.key(), |slot| {
            self.tag().reading().declaration_at(slot).property().into()
        })
    }
}
