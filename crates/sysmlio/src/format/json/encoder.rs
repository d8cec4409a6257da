//! Writes JSON, a chunk at a time: first the deletions, then the elements, then the API records.
//!
//! Elements of one shape have the same text except for their values. So when they are written as
//! they were read, that text is prepared once for each shape as a [`Plan`], much as the reader's
//! fast path has templates. Any other element goes through the [`Printer`].
//!
//! Invariants: a plan writes the same bytes as the printer would. A chunk ends only between two
//! items.

use super::printer::{Printer, Snippet};
use crate::base::json_text::string;
use crate::base::simd::{BLOCK, Kernel, Task};
use crate::format::{CHUNK, Selection};
use crate::semantics::{Context, Node};
use crate::store::{Cell, Code, Field, Form, Key, Link, Row, Store, Stored};
use crate::{Format, PropertySet};

pub(crate) struct JsonEncoder {
    selection: Selection,
    format: Format,
    printer: Printer,
    /// The index of the next item, counting deletions, then elements, then records.
    next: usize,
    has_begun: bool,
    /// Whether an item has been written, of this selection or an earlier one.
    has_items: bool,
    /// Whether another selection will follow this one.
    is_open_ended: bool,
    /// By shape.
    plans: Vec<Option<Plan>>,
    link_separator: Snippet,
}

/// The text of every element of one shape that has an id: snippets of constant bytes, each followed
/// by something that varies.
type Plan = Vec<(Snippet, Variable)>;

/// What is written after a snippet of a plan.
#[derive(Clone, Copy)]
enum Variable {
    OwnId,
    /// The ids of one or more references, with the separator between them. The snippets hold the
    /// brackets around them.
    Links(Field),
    Value(Field),
    End,
}

impl JsonEncoder {
    pub fn new(selection: Selection, format: Format, pretty: bool) -> Self {
        let printer = match format {
            Format::Commit => Printer::for_commit(pretty),
            _ => Printer::new(pretty && format != Format::JsonLines, 1),
        };
        let link_separator = Snippet::new(&printer.between_links());
        Self {
            selection,
            format,
            printer,
            next: 0,
            has_begun: false,
            has_items: false,
            is_open_ended: false,
            plans: Vec::new(),
            link_separator,
        }
    }

    /// Goes on with other elements, of a store that has kept its shapes. Unless these are the last,
    /// the output stays open after them.
    pub fn continue_with(&mut self, selection: Selection, is_last: bool) {
        self.selection = selection;
        self.next = 0;
        self.is_open_ended = !is_last;
    }

    /// The task that appends the next chunk to `out`, and returns whether more is to come.
    pub fn chunk<'a>(
        &'a mut self,
        context: &'a Context,
        out: &'a mut Vec<u8>,
    ) -> impl Task<Output = bool> {
        Chunk {
            encoder: self,
            context,
            out,
        }
    }

    /// How many items there are to write. A commit has no records, because a server would not
    /// accept them.
    fn item_count(&self, context: &Context) -> usize {
        let records = if self.format == Format::Commit {
            0
        } else {
            context.dataset().records().len()
        };
        self.selection.deleted().len() + self.selection.len() + records
    }

    fn item_depth(&self) -> usize {
        if self.format == Format::Commit { 2 } else { 1 }
    }

    fn begin(&self, out: &mut Vec<u8>) {
        if self.format == Format::Commit {
            self.printer.member(out, b'{', 1, "@type");
            out.extend(b"\"Commit\"");
            self.printer.member(out, b',', 1, "change");
        }
        if self.format != Format::JsonLines {
            out.push(b'[');
        }
    }

    fn end(&self, out: &mut Vec<u8>) {
        match self.format {
            // An empty file would be refused on reading, because it is not a model.
            Format::JsonLines if !self.has_items => out.extend(b"[]"),
            Format::JsonLines => {}
            _ if !self.has_items => out.push(b']'),
            _ => self.printer.close(out, b']', self.item_depth() - 1),
        }
        if self.format == Format::Commit {
            self.printer.close(out, b'}', 0);
        }
        out.push(b'\n');
    }

    #[inline(always)]
    fn write_separator(&self, out: &mut Vec<u8>) {
        if self.has_items {
            out.push(if self.format == Format::JsonLines {
                b'\n'
            } else {
                b','
            });
        }
        self.printer.new_line(out, self.item_depth());
    }

    /// Writes a change up to its payload.
    fn begin_change(&self, out: &mut Vec<u8>, id: Option<crate::Id>) {
        self.printer.member(out, b'{', 3, "@type");
        out.extend(b"\"DataVersion\"");
        if let Some(id) = id {
            self.printer.member(out, b',', 3, "identity");
            self.printer.member(out, b'{', 4, "@type");
            out.extend(b"\"DataIdentity\"");
            self.printer.member(out, b',', 4, "@id");
            Printer::text(out, id.text(&mut [0; 36]));
            self.printer.close(out, b'}', 3);
        }
        self.printer.member(out, b',', 3, "payload");
    }

    /// Makes the plan for the shape of `element`.
    fn plan(&self, element: Node) -> Plan {
        let store = element.store();
        let printer = &self.printer;
        let mut plan = Plan::new();
        let mut text = Vec::new();
        let mut cut =
            |text: &mut Vec<u8>, value| plan.push((Snippet::new(&std::mem::take(text)), value));
        let opening = printer.type_member(&mut text, element);
        printer.element_member(&mut text, opening, "@id");
        text.push(b'"');
        cut(&mut text, Variable::OwnId);
        text.push(b'"');
        for field in self.selection.fields_as_read(element) {
            printer.element_member(&mut text, b',', store.shapes.name(field.key()));
            match field.code() {
                Code::OwnId => {
                    text.push(b'"');
                    cut(&mut text, Variable::OwnId);
                    text.push(b'"');
                }
                // A reference with more keys need not even begin with `@id`.
                Code::Link | Code::Links if store.ids.decorations.len() == 0 => {
                    printer.before_links(&mut text, field.code() == Code::Links);
                    cut(&mut text, Variable::Links(field));
                    printer.after_links(&mut text, field.code() == Code::Links);
                }
                code if code.has_word() => cut(&mut text, Variable::Value(field)),
                _ => printer.cell(&mut text, store, store.cell(element.row(), field)),
            }
        }
        printer.close_element(&mut text);
        cut(&mut text, Variable::End);
        plan
    }

    /// Writes the element in `row` by the plan for its shape.
    #[inline(always)]
    fn write_by_plan<K: Kernel>(
        &self,
        kernel: K,
        out: &mut Vec<u8>,
        plan: &Plan,
        store: &Store,
        row: Row,
    ) {
        for (snippet, variable) in plan {
            snippet.write(out);
            match *variable {
                Variable::OwnId => write_id(kernel, out, store, row.id),
                Variable::Links(field) => {
                    for (index, link) in store.link_list(row, field).iter().enumerate() {
                        if index > 0 {
                            self.link_separator.write(out);
                        }
                        write_id(kernel, out, store, link);
                    }
                }
                Variable::Value(field) => match store.cell(row, field) {
                    Cell::Text(text) => string::write(kernel, text, out),
                    Cell::Link(link) if !self.printer.is_pretty() => {
                        write_reference(kernel, out, store, link)
                    }
                    Cell::Links(links) if !self.printer.is_pretty() => {
                        for (index, link) in links.iter().enumerate() {
                            out.push(if index == 0 { b'[' } else { b',' });
                            write_reference(kernel, out, store, link);
                        }
                        out.push(b']');
                    }
                    cell => self.printer.cell(out, store, cell),
                },
                Variable::End => {}
            }
        }
    }

    /// Writes the change that deletes an element.
    #[inline(always)]
    fn write_deletion(&self, out: &mut Vec<u8>, id: crate::Id) {
        self.begin_change(out, Some(id));
        out.extend(b"null");
        self.printer.close(out, b'}', 2);
    }

    /// Writes an element, by a plan if its shape can have one. `entries` is only a buffer.
    #[inline(always)]
    fn write_element<'c, K: Kernel>(
        &mut self,
        kernel: K,
        out: &mut Vec<u8>,
        element: Node<'c>,
        entries: &mut Vec<(Key, Cell<'c>)>,
    ) {
        let store = element.store();
        let row = element.row();
        let shape = row.shape.index();
        let mut has_plan = self.selection.properties() == PropertySet::AsRead
            && row.id != Link::NIL
            && store.shapes.is_shared(row.shape);
        if self.format == Format::Commit {
            self.begin_change(out, element.id());
            has_plan = has_plan && !has_references_to_mend(store, row);
        }
        if has_plan && !matches!(self.plans.get(shape), Some(Some(_))) {
            self.plans
                .resize_with(self.plans.len().max(shape + 1), || None);
            self.plans[shape] = Some(self.plan(element));
        }
        match self.plans.get(shape) {
            Some(Some(plan)) if has_plan => self.write_by_plan(kernel, out, plan, store, row),
            _ => {
                self.selection.entries(element, entries);
                self.printer.element(out, element, entries);
            }
        }
        if self.format == Format::Commit {
            self.printer.close(out, b'}', 2);
        }
    }
}

/// Whether a commit changes any of the row's references. A plan would write them as they were read.
#[inline(never)]
fn has_references_to_mend(store: &Store, row: Row) -> bool {
    store
        .links(row)
        .any(|(_, link)| link == Link::NIL || link.form() == Form::Decorated)
}

/// Appends a whole reference as compact JSON.
#[inline(always)]
fn write_reference<K: Kernel>(kernel: K, out: &mut Vec<u8>, store: &Store, link: Link) {
    if link.form() == Form::Decorated {
        return store.ids.write_json(kernel, link, out);
    }
    out.extend_from_slice(br#"{"@id":""#);
    write_id(kernel, out, store, link);
    out.extend_from_slice(br#""}"#);
}

/// Appends the id of a link without decoration, as it stands between quotes.
#[inline(always)]
fn write_id<K: Kernel>(kernel: K, out: &mut Vec<u8>, store: &Store, link: Link) {
    match link.form() {
        Form::Plain => out.extend_from_slice(&kernel.format_uuid(store.ids.plain_uuid(link))),
        Form::UpperCase => out.extend_from_slice(store.ids.text(kernel, link, &mut [0; 36])),
        Form::Spelled | Form::Decorated => {
            string::write_content(kernel, store.ids.id(link).text(&mut [0; 36]), out);
        }
    }
}

struct Chunk<'a> {
    encoder: &'a mut JsonEncoder,
    context: &'a Context,
    out: &'a mut Vec<u8>,
}

impl Task for Chunk<'_> {
    /// Whether more is to come.
    type Output = bool;

    #[inline(always)]
    fn run<K: Kernel>(self, kernel: K) -> bool {
        let Self {
            encoder,
            context,
            out,
        } = self;
        let chunk_end = out.len() + CHUNK;
        let mut entries = Vec::new();
        out.reserve(CHUNK + BLOCK);
        if !encoder.has_begun {
            encoder.has_begun = true;
            encoder.begin(out);
        }
        let deletion_count = encoder.selection.deleted().len();
        let item_count = encoder.item_count(context);
        while encoder.next < item_count {
            if out.len() >= chunk_end {
                return true;
            }
            encoder.write_separator(out);
            encoder.has_items = true;
            let index = encoder.next;
            encoder.next += 1;
            if let Some(id) = encoder.selection.deleted().get(index) {
                encoder.write_deletion(out, id.into());
                continue;
            }
            let element_index = index - deletion_count;
            if let Some(record_index) = element_index.checked_sub(encoder.selection.len()) {
                let record = encoder.selection.record(context, record_index);
                encoder.printer.json(out, record.json(), 1);
                continue;
            }
            let element = encoder.selection.node(context, element_index);
            encoder.write_element(kernel, out, element, &mut entries);
        }
        if !encoder.is_open_ended {
            encoder.end(out);
        }
        false
    }
}
