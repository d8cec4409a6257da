//! Writes JSON, a chunk at a time.

use super::printer::{Printer, Run};
use crate::base::json_text::string;
use crate::base::simd::{BLOCK, Kernel, Task};
use crate::format::{CHUNK, Selection};
use crate::semantics::Context;
use crate::semantics::Node;
use crate::store::Stored;
use crate::store::{Cell, Code, Field, Form, Link, Row, Store};
use crate::{Format, PropertySet};

pub(crate) struct JsonEncoder {
    selection: Selection,
    format: Format,
    printer: Printer,
    /// Counts deletions, then elements, then records.
    next: usize,
    has_begun: bool,
    /// By shape.
    plans: Vec<Option<Plan>>,
    link_separator: Run,
}

/// The text of every element of one shape that has an id: runs of constant bytes, each followed by a value.
type Plan = Vec<(Run, Step)>;

#[derive(Clone, Copy)]
enum Step {
    OwnId,
    Links(Field),
    Value(Field),
    End,
}

impl JsonEncoder {
    pub fn new(selection: Selection, format: Format, pretty: bool) -> Self {
        let depth = match format {
            Format::Commit => 3,
            _ => 1,
        };
        let printer = Printer::new(pretty && format != Format::JsonLines, depth);
        let link_separator = Run::new(&printer.between_links());
        Self {
            selection,
            format,
            printer,
            next: 0,
            has_begun: false,
            plans: Vec::new(),
            link_separator,
        }
    }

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

    /// A server takes no records in a commit.
    fn length(&self, context: &Context) -> usize {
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
        out.extend((self.format != Format::JsonLines).then_some(b'['));
    }

    fn end(&self, out: &mut Vec<u8>) {
        match self.format {
            // An empty file would be refused as no model.
            Format::JsonLines if self.next == 0 => out.extend(b"[]"),
            Format::JsonLines => {}
            _ if self.next == 0 => out.push(b']'),
            _ => self.printer.close(out, b']', self.item_depth() - 1),
        }
        if self.format == Format::Commit {
            self.printer.close(out, b'}', 0);
        }
        out.push(b'\n');
    }

    #[inline(always)]
    fn separate(&self, out: &mut Vec<u8>) {
        if self.next > 0 {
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
            self.printer.reference(out, id, 3);
        }
        self.printer.member(out, b',', 3, "payload");
    }

    fn plan(&self, element: Node) -> Plan {
        let (store, printer) = (element.store(), &self.printer);
        let (mut plan, mut run) = (Plan::new(), Vec::new());
        let mut cut = |run: &mut Vec<u8>, step| plan.push((Run::new(&std::mem::take(run)), step));
        let opening = printer.type_member(&mut run, element);
        printer.own_member(&mut run, opening, "@id");
        run.push(b'"');
        cut(&mut run, Step::OwnId);
        run.push(b'"');
        for field in self.selection.fields_as_read(element) {
            printer.own_member(&mut run, b',', store.shapes.name(field.key()));
            match field.code() {
                Code::OwnId => {
                    run.push(b'"');
                    cut(&mut run, Step::OwnId);
                    run.push(b'"');
                }
                // A reference with more keys need not even begin with `@id`.
                Code::Link | Code::Links if store.ids.decorations.len() == 0 => {
                    printer.before_links(&mut run, field.code() == Code::Links);
                    cut(&mut run, Step::Links(field));
                    printer.after_links(&mut run, field.code() == Code::Links);
                }
                code if code.has_word() => cut(&mut run, Step::Value(field)),
                _ => printer.cell(&mut run, store, store.cell(element.row(), field)),
            }
        }
        printer.close_element(&mut run);
        cut(&mut run, Step::End);
        plan
    }

    #[inline(always)]
    fn follow<K: Kernel>(
        &self,
        kernel: K,
        out: &mut Vec<u8>,
        plan: &Plan,
        store: &Store,
        row: Row,
    ) {
        for (run, step) in plan {
            run.write(out);
            match *step {
                Step::OwnId => write_id(kernel, out, store, row.id),
                Step::Links(field) => {
                    for (index, link) in store.link_list(row, field).iter().enumerate() {
                        if index > 0 {
                            self.link_separator.write(out);
                        }
                        write_id(kernel, out, store, link);
                    }
                }
                Step::Value(field) => match store.cell(row, field) {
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
                Step::End => {}
            }
        }
    }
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
        Form::Plain => {
            out.extend_from_slice(&kernel.format_uuid(store.ids.uuid(store.ids.number(link))))
        }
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
        let (full, mut entries, store) = (out.len() + CHUNK, Vec::new(), context.store());
        out.reserve(CHUNK + BLOCK);
        if !std::mem::replace(&mut encoder.has_begun, true) {
            encoder.begin(out);
        }
        let shape_decides = encoder.selection.properties() == PropertySet::AsRead;
        let (deletions, length) = (encoder.selection.deleted().len(), encoder.length(context));
        while encoder.next < length {
            if out.len() >= full {
                return true;
            }
            encoder.separate(out);
            let place = encoder.next.wrapping_sub(deletions);
            encoder.next += 1;
            if let Some(id) = encoder.selection.deleted().get(encoder.next - 1) {
                encoder.begin_change(out, Some(id.into()));
                out.extend(b"null");
                encoder.printer.close(out, b'}', 2);
                continue;
            }
            if let Some(index) = place.checked_sub(encoder.selection.len()) {
                encoder
                    .printer
                    .json(out, encoder.selection.record(context, index).json(), 1);
                continue;
            }

            let element = encoder.selection.node(context, place);
            let (row, shape) = (element.row(), element.row().shape.index());
            if encoder.format == Format::Commit {
                encoder.begin_change(out, element.id());
            }
            let has_plan =
                shape_decides && row.id != Link::NIL && store.shapes.is_shared(row.shape);
            if has_plan && !matches!(encoder.plans.get(shape), Some(Some(_))) {
                encoder
                    .plans
                    .resize_with(encoder.plans.len().max(shape + 1), || None);
                encoder.plans[shape] = Some(encoder.plan(element));
            }
            match encoder.plans.get(shape) {
                Some(Some(plan)) if has_plan => encoder.follow(kernel, out, plan, store, row),
                _ => {
                    encoder.selection.entries(element, &mut entries);
                    encoder.printer.element(out, element, &entries);
                }
            }
            if encoder.format == Format::Commit {
                encoder.printer.close(out, b'}', 2);
            }
        }
        encoder.end(out);
        false
    }
}
