//! Reads Eclipse SysON's own storage, in which each element is a *node* that holds those it owns:
//!
//! ```json
//! {"json": {…}, "ns": {…}, "content": [
//!   {"id": "7cff…", "eClass": "sysml:Package", "data": {"elementId": "cddc…", "ownedRelationship": [{"id": …}]}}
//! ]}
//! ```
//!
//! A reference gives the `id` of a node, but an element's id is its `elementId`. The node may come later, or in another
//! document. So the JSON reader only checks and keeps the documents, and they become rows once all are there.

use std::borrow::Cow;

use crate::base::json_text::{JsonNode, Kind, Tape};
use crate::base::metamodel::ValueType;
use crate::base::simd::Baseline;
use crate::base::{Map, Set};
use crate::store::Intake;
use crate::store::builder::nested::{Meaning, NestedBuilder, NestedKey};
use crate::{Error, ErrorKind};

/// One input, as valid JSON.
pub(crate) struct Document {
    pub name: Option<String>,
    pub json: String,
}

/// Takes the documents, and adds their elements.
// It is not inlined, so that a browser can fetch it with the library's outline.
#[inline(never)]
pub(crate) fn read(documents: &mut Vec<Document>, intake: &mut Intake) -> Result<(), Error> {
    let documents = &std::mem::take(documents);
    let mut reader = Reader {
        element_ids: Map::with_hasher(intake.dataset.store.hasher()),
        builder: NestedBuilder::default(),
    };
    let mut tape = Tape::default();
    for document in documents {
        if let Some(root) = tape.whole(Baseline, document.json.as_bytes()) {
            reader.collect_ids(root);
        }
    }
    for document in documents {
        let Some(root) = tape.whole(Baseline, document.json.as_bytes()) else {
            continue;
        };
        let result = reader.read_document(intake, root);
        result.map_err(|error| document.locate(error))?;
    }
    Ok(())
}

impl Document {
    /// Adds the name, line and column to an error that has an offset.
    fn locate(&self, error: Error) -> Error {
        let error = error.placed_in(self.json.as_bytes());
        match &self.name {
            Some(name) => error.in_input(name),
            None => error,
        }
    }
}

struct Reader {
    /// By the id of each node, that of its element.
    element_ids: Map<String, String>,
    builder: NestedBuilder,
}

/// What is still to be read.
enum Task<'t> {
    /// A value, or an item of a list, under this key of the innermost open element.
    Value(Cow<'t, str>, JsonNode<'t>),
    Close,
}

fn is_node(value: JsonNode) -> bool {
    value.member("eClass").is_some() && value.member("$ref").is_none()
}

fn node_id(node: JsonNode<'_>) -> Option<Cow<'_, str>> {
    node.member("id")?.text()
}

fn element_id(node: JsonNode<'_>) -> Option<Cow<'_, str>> {
    node.member("data")?.member("elementId")?.text()
}

fn fault(kind: ErrorKind, value: JsonNode, message: &str) -> Error {
    Error::new(kind, message).at(value.span().start as u64)
}

impl Reader {
    fn collect_ids(&mut self, root: JsonNode) {
        let mut taken = Set::with_hasher(self.element_ids.hasher().clone());
        let mut waiting = vec![root];
        while let Some(value) = waiting.pop() {
            // A second node with one `elementId` keeps its own id, so that neither replaces the other.
            if let (Some(node_id), Some(element_id)) = (node_id(value), element_id(value)) {
                let is_first = taken.insert(element_id.clone());
                let id = if is_first { &element_id } else { &node_id };
                self.element_ids.insert(node_id.to_string(), id.to_string());
            }
            let first_child = waiting.len();
            let has_children =
                |child: &JsonNode| matches!(child.kind(), Kind::Array | Kind::Object);
            waiting.extend(value.children().filter(has_children));
            waiting[first_child..].reverse();
        }
    }

    fn read_document(&mut self, intake: &mut Intake, root: JsonNode) -> Result<(), Error> {
        let prefixes = root.member("ns").into_iter().flat_map(JsonNode::members);
        let mut namespaces = prefixes.map(|(_, uri)| uri.source().to_ascii_lowercase());
        let content = root.member("content").filter(|content| content.is_array());
        let Some(content) = content else {
            let message = "the `content` of SysON's storage must be an array";
            return Err(fault(ErrorKind::NotAModel, root, message));
        };
        if content.items().next().is_some() && !namespaces.any(|uri| uri.contains("sysml")) {
            let message = "this is the storage of Sirius Web, but of another language than SysML";
            return Err(fault(ErrorKind::NotAModel, root, message));
        }
        intake.dataset.store.make_room(root.span().len())?;

        let mut tasks = Vec::new();
        for node in content.items() {
            self.open(intake, self.builder.key(""), node, &mut tasks)?;
            while let Some(task) = tasks.pop() {
                match task {
                    Task::Close => {
                        self.builder.add_kind_omitted_by_syson();
                        self.builder.close(intake)?;
                    }
                    Task::Value(name, value) if is_node(value) => {
                        self.open(intake, self.builder.key(&name), value, &mut tasks)?
                    }
                    Task::Value(name, value) => self.add(self.builder.key(&name), value),
                }
            }
        }
        Ok(())
    }

    /// Opens the node's element, and pushes the tasks that read and close it.
    fn open<'t>(
        &mut self,
        intake: &mut Intake,
        key: NestedKey,
        node: JsonNode<'t>,
        tasks: &mut Vec<Task<'t>>,
    ) -> Result<(), Error> {
        let data = node.member("data");
        let id = match node_id(node) {
            Some(id) => Some((self.element_ids.get(&*id)).map_or(id, |it| it.as_str().into())),
            None => element_id(node),
        };
        let Some(id) = id.filter(|_| data.is_none_or(|data| data.kind() == Kind::Object)) else {
            let message =
                "expected a node of SysON's storage, with an `id` and an object as its `data`";
            return Err(fault(ErrorKind::Syntax, node, message));
        };
        let class = node.member("eClass").and_then(JsonNode::text);
        let type_name = class.as_deref().and_then(|class| class.rsplit(':').next());
        let opened = self.builder.open(intake, key, type_name, &id, None);
        opened.map_err(|error| error.at(node.span().start as u64))?;

        tasks.push(Task::Close);
        let first_task = tasks.len();
        for (key, value) in data.into_iter().flat_map(JsonNode::members) {
            let Some(name) = key.text() else {
                let message = "a key contains an unpaired surrogate";
                return Err(fault(ErrorKind::Syntax, key, message));
            };
            // Any other array is not understood, and is kept whole.
            let is_list = self.builder.key(&name).is_many() || value.items().any(is_node);
            if value.is_array() && is_list {
                tasks.extend(value.items().map(|item| Task::Value(name.clone(), item)));
            } else {
                tasks.push(Task::Value(name, value));
            }
        }
        tasks[first_task..].reverse();
        Ok(())
    }

    fn add(&mut self, key: NestedKey, value: JsonNode) {
        let takes_references = matches!(key.value_type(), Some(ValueType::Reference(_)));
        let address = value.member("$ref").filter(|_| takes_references);
        match (address.unwrap_or(value).text(), value.kind()) {
            (Some(address), _) if takes_references => {
                // Into another document it is `sysml:Class scheme:///document#id`.
                let target = address.rsplit('#').next().unwrap_or_default();
                let id = self.element_ids.get(target).map_or(target, String::as_str);
                self.builder.add(key, Meaning::Reference, id);
            }
            (Some(text), _) => self.builder.add(key, key.meaning_of(&text), &text),
            (_, Kind::Null) => self.builder.add(key, Meaning::Null, ""),
            (_, Kind::True) => self.builder.add(key, Meaning::Boolean(true), ""),
            (_, Kind::False) => self.builder.add(key, Meaning::Boolean(false), ""),
            (_, Kind::Number) => self.builder.add(key, Meaning::Number, value.source()),
            _ => {
                let mut json = String::new();
                value.write_compact(&mut json);
                self.builder.add(key, Meaning::Json, &json);
            }
        }
    }
}
