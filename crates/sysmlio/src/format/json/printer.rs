//! Lays out the text of elements and values, compact or indented.
//!
//! A `depth` is a level of indentation, of two spaces each. Invariant: compact and indented output
//! differ only in the white space between tokens.

use std::io::Write;

use crate::Id;
use crate::base::json_text::{JsonText, string};
use crate::base::simd::{BLOCK, Baseline, Block};
use crate::semantics::Node;
use crate::store::{Cell, Form, Key, Link, Store, Stored};

/// Kept values may nest deeply, and indenting all the way would make the output quadratic.
const MAX_INDENT: usize = 32;

/// Constant bytes, padded so that they are copied in whole blocks without a call.
pub(super) struct Snippet {
    blocks: Box<[Block]>,
    length: usize,
}

impl Snippet {
    pub fn new(bytes: &[u8]) -> Self {
        let mut blocks = vec![[0; BLOCK]; bytes.len().div_ceil(BLOCK)];
        blocks.as_flattened_mut()[..bytes.len()].copy_from_slice(bytes);
        Self {
            blocks: blocks.into(),
            length: bytes.len(),
        }
    }

    #[inline(always)]
    pub fn write(&self, out: &mut Vec<u8>) {
        let end = out.len() + self.length;
        for block in &self.blocks {
            out.extend_from_slice(block);
        }
        out.truncate(end);
    }
}

pub(super) struct Printer {
    pretty: bool,
    /// How deeply an element is indented.
    depth: usize,
    /// Whether the elements are for a server, which is stricter than our reader. Then a metaclass
    /// has its standard name, a reference has no key but `@id`, and a nil reference is left out,
    /// since a server would look for an element with that id.
    is_for_server: bool,
}

impl Printer {
    pub fn new(pretty: bool, depth: usize) -> Self {
        Self {
            pretty,
            depth,
            is_for_server: false,
        }
    }

    /// A printer for the payloads of a commit.
    pub fn for_commit(pretty: bool) -> Self {
        Self {
            pretty,
            depth: 3,
            is_for_server: true,
        }
    }

    #[inline(always)]
    pub(super) fn new_line(&self, out: &mut Vec<u8>, depth: usize) {
        if self.pretty {
            out.push(b'\n');
            out.resize(out.len() + 2 * depth.min(MAX_INDENT), b' ');
        }
    }

    /// Writes `opening`, which is `{` or `,`, and a key.
    pub(super) fn member(&self, out: &mut Vec<u8>, opening: u8, depth: usize, key: &str) {
        out.push(opening);
        self.new_line(out, depth);
        string::write(Baseline, key, out);
        out.extend_from_slice(if self.pretty { b": " } else { b":" });
    }

    /// Like [`Printer::member`], for a member of the element itself.
    pub(super) fn element_member(&self, out: &mut Vec<u8>, opening: u8, key: &str) {
        self.member(out, opening, self.depth + 1, key);
    }

    pub(super) fn close(&self, out: &mut Vec<u8>, bracket: u8, depth: usize) {
        self.new_line(out, depth);
        out.push(bracket);
    }

    pub(super) fn close_element(&self, out: &mut Vec<u8>) {
        self.close(out, b'}', self.depth);
    }

    /// Writes `@type` if there is one, and returns what opens the next member.
    pub(super) fn type_member(&self, out: &mut Vec<u8>, element: Node) -> u8 {
        let shapes = &element.store().shapes;
        let name = if self.is_for_server {
            shapes.class_name(element.tag())
        } else {
            shapes.type_name(element.tag())
        };
        let Some(name) = name else {
            return b'{';
        };
        self.element_member(out, b'{', "@type");
        string::write(Baseline, name, out);
        b','
    }

    pub fn element(&self, out: &mut Vec<u8>, element: Node, entries: &[(Key, Cell)]) {
        let store = element.store();
        let mut opening = self.type_member(out, element);
        if let Some(id) = element.id() {
            self.element_member(out, opening, "@id");
            self.cell(out, store, Cell::OwnId(id));
            opening = b',';
        }
        for &(key, cell) in entries {
            self.element_member(out, opening, store.shapes.name(key));
            self.cell(out, store, cell);
            opening = b',';
        }
        if opening == b'{' {
            out.extend(b"{}");
        } else {
            self.close_element(out);
        }
    }

    /// Writes the value of one of an element's members.
    pub fn cell(&self, out: &mut Vec<u8>, store: &Store, cell: Cell) {
        let depth = self.depth + 1;
        match cell {
            Cell::Null => out.extend(b"null"),
            Cell::EmptyList => out.extend(b"[]"),
            Cell::Boolean(value) => out.extend_from_slice(if value { b"true" } else { b"false" }),
            Cell::OwnId(id) => Self::text(out, id.text(&mut [0; 36])),
            Cell::Text(text) | Cell::QuotedDigits(text) => Self::text(out, text),
            Cell::Texts(texts) => self.array(out, texts.iter(), |out, text| {
                Self::text(out, store.texts.get(text))
            }),
            Cell::Link(Link::NIL) if self.is_for_server => out.extend(b"null"),
            Cell::Link(link) => self.link(out, store, link, depth),
            Cell::Links(links) => {
                let is_written = |&link: &Link| !self.is_for_server || link != Link::NIL;
                self.array(out, links.iter().filter(is_written), |out, link| {
                    self.link(out, store, link, depth + 1)
                })
            }
            // Writing to a vector cannot fail.
            Cell::Integer(integer) => drop(write!(out, "{integer}")),
            Cell::Real(real) => drop(write!(out, "{real:?}")),
            Cell::Digits(text) => out.extend_from_slice(text.as_bytes()),
            Cell::Json(json) => self.json(out, json, depth),
        }
    }

    pub fn text(out: &mut Vec<u8>, text: &str) {
        string::write(Baseline, text, out);
    }

    fn array<T>(
        &self,
        out: &mut Vec<u8>,
        items: impl Iterator<Item = T>,
        write: impl Fn(&mut Vec<u8>, T),
    ) {
        let mut opening = b'[';
        for item in items {
            out.push(opening);
            self.new_line(out, self.depth + 2);
            write(out, item);
            opening = b',';
        }
        if opening == b'[' {
            out.extend(b"[]");
        } else {
            self.close(out, b']', self.depth + 1);
        }
    }

    pub(super) fn is_pretty(&self) -> bool {
        self.pretty
    }

    fn link(&self, out: &mut Vec<u8>, store: &Store, link: Link, depth: usize) {
        match link.form() {
            Form::Decorated if self.is_for_server && store.ids.target_id(link).is_some() => {
                self.reference(out, store.ids.id(link), depth)
            }
            Form::Decorated if self.pretty => {
                self.json(out, &store.ids.json(link).unwrap_or_default(), depth)
            }
            Form::Decorated => store.ids.write_json(Baseline, link, out),
            _ => self.reference(out, store.ids.id(link), depth),
        }
    }

    fn reference(&self, out: &mut Vec<u8>, id: Id, depth: usize) {
        self.member(out, b'{', depth + 1, "@id");
        Self::text(out, id.text(&mut [0; 36]));
        self.close(out, b'}', depth);
    }

    /// Writes a member's value up to its first id.
    pub(super) fn before_links(&self, out: &mut Vec<u8>, is_list: bool) {
        if is_list {
            out.push(b'[');
            self.new_line(out, self.depth + 2);
        }
        self.member(out, b'{', self.depth + 2 + usize::from(is_list), "@id");
        out.push(b'"');
    }

    /// The text between two ids in a list of references.
    pub(super) fn between_links(&self) -> Vec<u8> {
        let mut out = vec![b'"'];
        self.close(&mut out, b'}', self.depth + 2);
        out.push(b',');
        self.new_line(&mut out, self.depth + 2);
        self.member(&mut out, b'{', self.depth + 3, "@id");
        out.push(b'"');
        out
    }

    /// Writes the rest of a member's value after its last id.
    pub(super) fn after_links(&self, out: &mut Vec<u8>, is_list: bool) {
        out.push(b'"');
        self.close(out, b'}', self.depth + 1 + usize::from(is_list));
        if is_list {
            self.close(out, b']', self.depth + 1);
        }
    }

    /// Writes a value that is given as compact JSON, and indents it if the output is pretty.
    pub(super) fn json(&self, out: &mut Vec<u8>, json: &str, mut depth: usize) {
        if !self.pretty {
            return out.extend_from_slice(json.as_bytes());
        }
        let mut in_string = false;
        let mut after_backslash = false;
        let mut bytes = json.bytes().peekable();
        while let Some(byte) = bytes.next() {
            in_string ^= byte == b'"' && !after_backslash;
            after_backslash = byte == b'\\' && !after_backslash;
            if !in_string && matches!(byte, b']' | b'}') {
                depth = depth.saturating_sub(1);
                self.new_line(out, depth);
            }
            out.push(byte);
            match byte {
                _ if in_string => {}
                b'[' | b'{' => match bytes.next_if(|next| matches!(next, b']' | b'}')) {
                    // An empty array or object stays on one line.
                    Some(closing) => out.push(closing),
                    None => {
                        depth += 1;
                        self.new_line(out, depth);
                    }
                },
                b',' => self.new_line(out, depth),
                b':' => out.push(b' '),
                _ => {}
            }
        }
    }
}

/// Appends an element with these entries as compact JSON.
pub(crate) fn write_compact_element(node: Node, entries: &[(Key, Cell)], out: &mut Vec<u8>) {
    Printer::new(false, 0).element(out, node, entries);
}

/// An element as compact JSON, with the keys and values that it was read with.
pub(crate) fn element_as_read(node: Node) -> JsonText {
    let entries: Vec<_> = node.cells().collect();
    JsonText::printed(|out| write_compact_element(node, &entries, out))
}
