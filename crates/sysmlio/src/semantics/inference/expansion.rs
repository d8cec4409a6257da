//! Makes the rows of a full export: the model's elements and the added ones, each with every property
//! under every name.
//!
//! They are made a batch at a time, in a context of their own that the ordinary writers take.
//!
//! Invariant: a value that needs a missing element is left out, and is never written as empty.

use super::face::{has_value_of_its_own, is_extended};
use super::inheritance::Through;
use super::number_table::NumberTable;
use super::properties::Value;
use super::{Number, Obstacle, Query, Target, is_available};
use crate::base::metamodel::{Declaration, Slot};
use crate::semantics::{Answer, Context, tree};
use crate::store::{Cell, Code, Dataset, Draft, Link, Mark, RowId, Store, Stored, TypeTag, Word};
use crate::{Class, Error, ErrorKind, Property};

/// The deepest ownership for which all qualified names are given. Together they grow with the square of
/// the depth.
pub(crate) const MAX_DEPTH: usize = 10_000;

/// How many bytes all qualified names may have together. A long name is repeated in every name below it.
const MAX_NAME_BYTES: u64 = 4_000_000_000;

impl Obstacle {
    fn into_error(self) -> Error {
        match self {
            Self::Limit => Error::new(
                ErrorKind::Limit,
                "the elements inherit and import too much to list: the limit is 10 million members in all, and 300 more for each element",
            ),
            _ => Error::new(
                ErrorKind::UnknownName,
                "implied relationships need the outline of the standard library, which is not installed",
            ),
        }
    }
}

/// Fails if the lists of inherited and imported members of these elements are too long together. They
/// can grow with the square of the model.
pub(crate) fn check_size(
    context: &Context,
    elements: &mut dyn Iterator<Item = Number>,
) -> Result<(), Error> {
    match is_available() {
        true => count_members(context, elements),
        false => Ok(()),
    }
}

// It is not inlined, so that a browser can fetch it with the library's outline.
#[inline(never)]
fn count_members(
    context: &Context,
    elements: &mut dyn Iterator<Item = Number>,
) -> Result<(), Error> {
    let mut query = Query::new(context);
    let mut total: usize = 0;
    for element in elements {
        let count = query.ask(|query| match query.is_a(element, Class::Type) {
            true => {
                Ok(query.imported(element)?.len() + query.inherited(element, Through::All)?.len())
            }
            false if query.is_a(element, Class::Namespace) => Ok(query.imported(element)?.len()),
            false => Ok(0),
        });
        total = total.saturating_add(count.unwrap_or(0));
        if total > query.size_limit() || matches!(count, Err(Obstacle::Limit)) {
            return Err(Obstacle::Limit.into_error());
        }
    }
    Ok(())
}

pub(crate) struct Expansion {
    /// Each of the model's elements, followed by what is added below it.
    elements: Vec<Number>,
    /// How many of them have been in a batch.
    done: usize,
    batch: Context,
    /// Where the values of a batch begin in its store.
    start: Mark,
    rows: RowMaker,
}

impl Expansion {
    /// Works out what is added to `rows`. It fails before any output if that would be too large.
    pub fn new(context: &Context, rows: &[RowId]) -> Result<Self, Error> {
        if !is_available() {
            return Err(Obstacle::NoLibrary.into_error());
        }
        Self::with_outline(context, rows)
    }

    // It is not inlined, so that a browser can fetch it with the library's outline.
    #[inline(never)]
    fn with_outline(context: &Context, rows: &[RowId]) -> Result<Self, Error> {
        if tree::is_deeper_than(context, MAX_DEPTH) {
            let message = format!(
                "ownership nests more than {MAX_DEPTH} deep, so the qualified names are too long to list"
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
        if tree::total_path_bytes(context) > MAX_NAME_BYTES {
            let message = "the qualified names are too long to list: the limit is 4 GB in all";
            return Err(Error::new(ErrorKind::Limit, message));
        }
        check_size(context, &mut rows.iter().map(|&row_id| row_id.into()))?;
        let mut query = Query::new(context);
        let mut elements = Vec::new();
        for &row_id in rows {
            elements.push(row_id.into());
            query
                .append_added(row_id.into(), &mut elements)
                .map_err(Obstacle::into_error)?;
        }

        let source = context.store();
        let mut dataset = Dataset::new(source.seed());
        dataset.store.ids.expect_decorations_of(&source.ids);
        Ok(Self {
            elements,
            done: 0,
            start: dataset.store.mark(),
            batch: Context::new(dataset),
            rows: RowMaker {
                draft: Draft::default(),
                links: NumberTable::default(),
                names_by_class: vec![Vec::new(); Class::ALL.len()],
                words: Vec::new(),
            },
        })
    }

    /// The latest batch. The last one has the model's API records too.
    pub fn batch(&self) -> &Context {
        &self.batch
    }

    pub fn is_done(&self) -> bool {
        self.done == self.elements.len()
    }

    /// Replaces the batch with one of the next elements, at most `size` of them.
    pub fn advance(&mut self, context: &Context, size: usize) -> Result<(), Error> {
        let end = self.elements.len().min(self.done.saturating_add(size));
        let dataset = self.batch.dataset_mut();
        // Ids and shapes stay, so that links and the writer's plans hold from batch to batch.
        dataset.store.rows.clear();
        dataset.store.rewind(self.start);
        let mut query = Query::new(context);
        // Most properties select from another of the same element.
        query.latest_values.resize(Property::ALL.len(), None);
        for &element in &self.elements[self.done..end] {
            self.rows.push(&mut query, element, &mut dataset.store)?;
        }
        self.done = end;
        if end == self.elements.len() {
            for record in context.dataset().records() {
                dataset.add_record(record.clone());
            }
        }
        Ok(())
    }
}

struct RowMaker {
    draft: Draft,
    /// The batch's link to each element that was mentioned.
    links: NumberTable<Option<Link>>,
    /// For a metaclass that was met, every name that its properties have, in order and with its slot.
    names_by_class: Vec<Vec<(&'static Declaration, Slot)>>,
    /// A buffer for the links of one list.
    words: Vec<Word>,
}

impl RowMaker {
    fn push(&mut self, query: &mut Query, element: Number, store: &mut Store) -> Result<(), Error> {
        let source = query.context.store();
        let node = query.node(element);
        // This is room for the id and the constants. Each list makes room for itself.
        store.make_room(1 << 16)?;
        if let Some(node) = node.filter(|node| node.class().is_none()) {
            // The properties of an unknown metaclass are unknown too.
            let row = self.draft.copy(store, source, node.row())?;
            store.rows.push(row);
            return Ok(());
        }
        let class = query.class(element);
        let mut values = Vec::with_capacity(class.properties().len());
        for (slot, effective) in (0..).zip(class.properties()) {
            values.push(value_to_write(query, element, slot, effective)?);
        }

        let id = match node {
            Some(node) => store.ids.adopt(&source.ids, node.as_link()),
            None => self.link(query, element, store),
        };
        let mut names = std::mem::take(&mut self.names_by_class[class as usize]);
        if names.is_empty() {
            let known = Property::ALL
                .iter()
                .filter_map(|&name| class.declaration(name).zip(class.slot(name)));
            names.extend(known);
        }
        self.draft.begin(store);
        for &(named, slot) in &names {
            match &values[usize::from(slot)] {
                Some(Value::Elements(elements)) => {
                    self.put_elements(query, store, named, elements)?
                }
                Some(Value::Other(answer)) => self.put_answer(store, source, named, answer),
                None => {}
            }
        }
        self.names_by_class[class as usize] = names;
        if let Some(node) = node {
            for &field in node
                .fields()
                .iter()
                .filter(|&&field| !node.tag().understands(field))
            {
                let is_property = node.tag().declaration(field.key()).is_some();
                if !is_property || !field.code().is_empty() || field.key() == Property::Value.into()
                {
                    self.draft.copy_field(store, source, node.row(), field)?;
                }
            }
        }
        let row = self.draft.finish(store, TypeTag::from(class), id)?;
        store.rows.push(row);
        Ok(())
    }

    #[inline(always)]
    fn link(&mut self, query: &mut Query, element: Number, store: &mut Store) -> Link {
        let known = self.links.get(element, 0);
        known.unwrap_or_else(|| self.new_link(query, element, store))
    }

    #[inline(never)]
    fn new_link(&mut self, query: &mut Query, element: Number, store: &mut Store) -> Link {
        let source = &query.context.store().ids;
        let link = match query.target_for(element) {
            // It may have more keys than `@id`, which a store forgets with its batch.
            Target::Link(link) if element.is_missing() => return store.ids.adopt(source, link),
            Target::Link(link) => store.ids.adopt(source, link),
            Target::Outer(outer) => store.ids.intern_uuid(query.outer_id(outer).as_bytes()),
        };
        self.links.set(element, 0, Some(link));
        link
    }

    fn put_elements(
        &mut self,
        query: &mut Query,
        store: &mut Store,
        named: &Declaration,
        elements: &[Number],
    ) -> Result<(), Error> {
        /// A longer list needs more room than every row is given.
        const SHORT: usize = 32;

        if elements.len() > SHORT {
            store.make_room(elements.len() * 48)?;
        }
        self.words.clear();
        for &element in elements {
            let link = self.link(query, element, store);
            // An element without an id cannot be referred to.
            if link != Link::NIL {
                self.words.push(link.into());
            }
        }
        self.draft.put_links(store, named, &self.words);
        Ok(())
    }

    fn put_answer(
        &mut self,
        store: &mut Store,
        source: &Store,
        named: &Declaration,
        answer: &Answer,
    ) {
        let key = named.property().into();
        match answer {
            Answer::Cell(Cell::OwnId(id)) if named.property() != Property::ElementId => {
                self.draft
                    .put_cell(store, source, named, Cell::Text(id.text(&mut [0; 36])));
            }
            Answer::Cell(cell) => self.draft.put_cell(store, source, named, *cell),
            Answer::Text(text) => self.draft.put_cell(store, source, named, Cell::Text(text)),
            Answer::Texts(texts) => {
                let words: Vec<Word> = texts
                    .iter()
                    .map(|text| store.texts.push(text).into())
                    .collect();
                self.draft.put_list(store, key, Code::Texts, &words);
            }
            Answer::Links(_) => unreachable!("inference gives references as elements"),
        }
    }
}

/// The value for one slot, unless it is not available.
fn value_to_write<'m>(
    query: &mut Query<'m>,
    element: Number,
    slot: Slot,
    effective: &'static Declaration,
) -> Result<Option<Value<'m>>, Error> {
    let as_read = query
        .node(element)
        .and_then(|node| Some((node, node.supplied_at(slot)?)));
    let cell_as_read = || as_read.map(|(_, cell)| Value::Other(Answer::Cell(cell)));
    let stays_as_read = as_read.is_some_and(|(node, _)| match effective.is_derived() {
        true => has_value_of_its_own(node, slot),
        false => !is_extended(effective.property()),
    });
    if stays_as_read {
        return Ok(cell_as_read());
    }
    match query.ask(|query| query.value(element, effective)) {
        Ok(value) => Ok(Some(value)),
        Err(Obstacle::Missing(_) | Obstacle::Abridged(_)) => Ok(cell_as_read()),
        Err(obstacle) => Err(obstacle.into_error()),
    }
}
