//! Decides what each tag stands for, and feeds the row builder.
//!
//! Invariant: every tag, attribute and text becomes part of an element, or is reported as skipped.

use super::addresses;
use super::foreign::Foreign;
use super::tag::{Attribute, Purpose, Tag, split_prefix};
use crate::base::metamodel::ValueType;
use crate::store::Intake;
use crate::store::builder::element::class_by_any_name;
use crate::store::builder::nested::{Meaning, NestedBuilder, NestedKey};
use crate::{Error, ErrorKind, FindingKind};

/// What an open tag stands for.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// `xmi:XMI`, around several roots.
    Wrapper,
    Element,
    /// A text, or XML that is not understood. It becomes a value of the element around it.
    Value,
    /// A tag within a [`Role::Value`].
    PartOfValue,
    /// It has given its value already, as a reference does. Anything within it is skipped.
    Done,
    Skipped,
}

struct OpenTag {
    role: Role,
    /// Where its name begins in [`Document::names`].
    name_start: usize,
    /// How many bytes of the input its innermost element has had so far, without the elements inside that.
    element_bytes: usize,
    /// How many elements it has had as `ownedRelationship`, and under other keys.
    child_counts: [u32; 2],
}

pub(super) struct Document {
    builder: NestedBuilder,
    open_tags: Vec<OpenTag>,
    /// The names of the open tags, end to end.
    names: String,
    /// The text since the last tag.
    text: String,
    foreign: Foreign,
    /// The prefixes that stand for a version of SysML v2 or KerML.
    model_prefixes: Vec<String>,
    /// Those that stand for UML.
    uml_prefixes: Vec<String>,
    input_name: String,
    /// Whether a root had no id, so that references are paths.
    uses_paths: bool,
    is_from_syson: bool,
    has_root: bool,
    has_elements: bool,
}

pub(super) fn cut_off() -> Error {
    let message = "the XML ends too early; the file may be cut off";
    Error::new(ErrorKind::Truncated, message)
}

fn not_a_model(message: &str) -> Error {
    Error::new(ErrorKind::NotAModel, message)
}

impl Document {
    pub fn new(input_name: &str) -> Self {
        Self {
            builder: NestedBuilder::default(),
            open_tags: Vec::new(),
            names: String::new(),
            text: String::new(),
            foreign: Foreign::default(),
            model_prefixes: Vec::new(),
            uml_prefixes: Vec::new(),
            input_name: input_name.into(),
            uses_paths: false,
            is_from_syson: false,
            has_root: false,
            has_elements: false,
        }
    }

    pub fn innermost_id(&self) -> Option<&str> {
        self.builder.innermost_id()
    }

    fn role(&self) -> Option<Role> {
        self.open_tags.last().map(|tag| tag.role)
    }

    /// Whether white space that comes next has meaning.
    #[inline]
    pub fn is_in_text(&self) -> bool {
        !self.text.is_empty() || matches!(self.role(), Some(Role::Value | Role::PartOfValue))
    }

    /// Takes a start tag, or with `is_empty` one that also ends itself.
    #[inline]
    pub fn open_tag(
        &mut self,
        intake: &mut Intake,
        tag: &Tag,
        is_empty: bool,
    ) -> Result<(), Error> {
        let limit = intake.options.limits.depth;
        if self.open_tags.len() >= limit {
            let message = format!("the tags nest deeper than the limit `max-depth` of {limit}");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        self.end_text(intake);
        let role = match self.role() {
            Some(Role::Element) => self.open_in_element(intake, tag)?,
            None | Some(Role::Wrapper) => self.open_at_top(intake, tag)?,
            Some(Role::Value | Role::PartOfValue) => {
                self.open_foreign(intake, tag);
                Role::PartOfValue
            }
            Some(Role::Done) => {
                self.skip(intake, tag.name);
                Role::Skipped
            }
            Some(Role::Skipped) => Role::Skipped,
        };
        if is_empty && role == Role::Element && tag.length <= intake.options.limits.element_bytes {
            return self.close_element(intake);
        }
        let bytes_before = match (role, self.open_tags.last()) {
            (Role::Value | Role::PartOfValue | Role::Done, Some(outer)) => outer.element_bytes,
            _ => 0,
        };
        self.open_tags.push(OpenTag {
            role,
            name_start: self.names.len(),
            element_bytes: bytes_before,
            child_counts: [0; 2],
        });
        self.names.push_str(tag.name);
        self.count_bytes(intake, tag.length)?;
        match is_empty {
            true => self.close_tag(intake, tag.name),
            false => Ok(()),
        }
    }

    #[inline]
    fn count_bytes(&mut self, intake: &Intake, length: usize) -> Result<(), Error> {
        if let Some(open_tag) = self.open_tags.last_mut() {
            open_tag.element_bytes += length;
            if open_tag.element_bytes > intake.options.limits.element_bytes {
                return Err(intake.too_large());
            }
        }
        Ok(())
    }

    fn open_at_top(&mut self, intake: &mut Intake, tag: &Tag) -> Result<Role, Error> {
        let is_root = self.open_tags.is_empty();
        if is_root && std::mem::replace(&mut self.has_root, true) {
            let message = "expected the end of the input, since XML has only one root";
            return Err(Error::new(ErrorKind::Syntax, message));
        }
        self.learn_prefixes(tag);
        let type_name = tag.value_for(Purpose::Type).unwrap_or(tag.name);
        let (prefix, name) = split_prefix(type_name);
        if self.is_of_model(prefix) || (name == "Namespace" && !self.is_of_uml(prefix)) {
            self.has_elements = true;
            self.uses_paths |= tag.id().is_none();
            self.open_element(intake, tag, self.builder.key(""), name)
        } else if self.is_of_uml(prefix) {
            Err(not_a_model(
                "this is the XMI of UML or SysML v1, and not of SysML v2",
            ))
        } else if !is_root {
            self.skip(intake, tag.name);
            Ok(Role::Skipped)
        } else if name == "XMI" {
            Ok(Role::Wrapper)
        } else if name.eq_ignore_ascii_case("html") {
            Err(not_a_model("this is an HTML page, and not a model"))
        } else {
            Err(not_a_model("this is XML, but not the XMI of SysML v2"))
        }
    }

    /// Each tool has a namespace of its own, and changes it from version to version. All name the language.
    fn learn_prefixes(&mut self, tag: &Tag) {
        for Attribute { name, value, .. } in tag.attributes() {
            let prefix = match split_prefix(name) {
                ("xmlns", prefix) => prefix,
                ("", "xmlns") => "",
                _ => continue,
            };
            let declaration = format!("{prefix} {value}").to_ascii_lowercase();
            self.is_from_syson |= declaration.contains("/syson/");
            let mentions = |words: [&str; 2]| words.iter().any(|it| declaration.contains(it));
            let prefixes = if mentions(["/spec/uml", "/uml2/"]) {
                &mut self.uml_prefixes
            } else if mentions(["sysml", "kerml"]) {
                &mut self.model_prefixes
            } else {
                continue;
            };
            // The bound keeps a search of them short.
            if prefixes.len() < 16 && !prefixes.iter().any(|known| known == prefix) {
                prefixes.push(prefix.into());
            }
        }
    }

    fn is_of_model(&self, prefix: &str) -> bool {
        // Tools that rename prefixes leave those in values such as `xsi:type` as they were.
        prefix.starts_with("sysml") || self.model_prefixes.iter().any(|known| known == prefix)
    }

    fn is_of_uml(&self, prefix: &str) -> bool {
        self.uml_prefixes.iter().any(|known| known == prefix)
    }

    #[inline]
    fn open_in_element(&mut self, intake: &mut Intake, tag: &Tag) -> Result<Role, Error> {
        let key = self.builder.key(tag.name);
        if let Some(address) = tag.value_for(Purpose::Target) {
            let is_href = || tag.attributes().any(|it| it.name == "href");
            match address.contains('#') || !is_href() {
                true => self.add_reference(key, address),
                false => self.builder.add(key, Meaning::Address, address),
            }
            for (name, _) in tag.values() {
                self.skip(intake, name);
            }
            return Ok(Role::Done);
        }
        let written_type = tag.value_for(Purpose::Type).map(split_prefix);
        match (key.value_type(), written_type) {
            (Some(ValueType::Reference(_)), Some((_, name))) => {
                self.open_element(intake, tag, key, name)
            }
            _ if matches!(tag.value_for(Purpose::Nil), Some("true" | "1")) => {
                self.builder.add(key, Meaning::Null, "");
                Ok(Role::Done)
            }
            // XMI leaves out a metaclass that is the property's own type.
            (Some(ValueType::Reference(class)), None) if tag.attributes().next().is_some() => {
                self.open_element(intake, tag, key, class.name())
            }
            (_, Some((prefix, name))) if self.is_of_model(prefix) => {
                self.open_element(intake, tag, key, name)
            }
            _ => {
                self.open_foreign(intake, tag);
                Ok(Role::Value)
            }
        }
    }

    #[inline]
    fn open_element(
        &mut self,
        intake: &mut Intake,
        tag: &Tag,
        key: NestedKey,
        mut type_name: &str,
    ) -> Result<Role, Error> {
        // Before 2023 there was one metaclass for imports, which were public by default.
        let has_attribute = |name| tag.attributes().any(|it| it.name == name);
        let is_old_import = type_name == "Import" && !has_attribute("importedMemberName");
        if is_old_import {
            type_name = "NamespaceImport";
            let log = &mut intake.dataset.log;
            log.note(
                FindingKind::RenamedClass,
                Some(type_name),
                None,
                tag.id().map(Into::into),
            );
        }
        let position = self.open_tags.last_mut().map_or(0, |outer| {
            let count = &mut outer.child_counts[usize::from(key.name != "ownedRelationship")];
            *count += 1;
            *count - 1
        });
        let id = tag.id();
        match id {
            Some(id) => self
                .builder
                .open(intake, key, Some(type_name), id, tag.uuid)?,
            None => {
                let id = self.id_by_position(intake, key, position);
                let log = &mut intake.dataset.log;
                log.note(
                    FindingKind::MissingId,
                    Some(type_name),
                    None,
                    Some((&id).into()),
                );
                self.builder.open(intake, key, Some(type_name), &id, None)?;
            }
        }
        match tag.value_for(Purpose::ElementId) {
            None => {}
            same if same == id => self.builder.repeat_id(),
            Some(other) => self.add_attribute(self.builder.key("elementId"), other),
        }
        for (name, value) in tag.values() {
            self.add_attribute(self.builder.key(name), value);
        }
        if is_old_import && !has_attribute("visibility") {
            self.add_attribute(self.builder.key("visibility"), "public");
        }
        Ok(Role::Element)
    }

    #[cold]
    fn id_by_position(&mut self, intake: &Intake, key: NestedKey, position: u32) -> String {
        if let Some(owner) = self.builder.innermost_id() {
            let step = format!("@{}.{position}", key.name);
            return addresses::id_after_step(owner.into(), &step).to_string();
        }
        let id = addresses::id_of_root(&self.input_name, &position.to_string());
        if position > 0 || intake.dataset.find(id.into()).is_none() {
            return id.to_string();
        }
        // Another input has had the same name, or none either.
        self.input_name = format!("{} {}", self.input_name, intake.count());
        self.id_by_position(intake, key, position)
    }

    #[inline]
    fn add_attribute(&mut self, key: NestedKey, value: &str) {
        match key.value_type() {
            Some(ValueType::Reference(_)) => {
                for address in addresses::in_attribute(value) {
                    self.add_reference(key, address);
                }
            }
            _ if key.is_many() => {
                for item in value.split_ascii_whitespace() {
                    self.builder.add(key, Meaning::Text, item);
                }
            }
            _ => self.builder.add(key, key.meaning_of(value), value),
        }
    }

    #[inline]
    fn add_reference(&mut self, key: NestedKey, address: &str) {
        let file_without_ids = self.uses_paths.then_some(self.input_name.as_str());
        match addresses::target_id(address, file_without_ids) {
            Some(id) => self.builder.add(key, Meaning::Reference, &id),
            None => self.builder.add(key, Meaning::Address, address),
        }
    }

    fn open_foreign(&mut self, intake: &mut Intake, tag: &Tag) {
        self.foreign.open(tag);
        let (prefix, name) = split_prefix(tag.value_for(Purpose::Type).unwrap_or_default());
        if self.is_of_model(prefix)
            && class_by_any_name(name).is_some()
            && tag.value_for(Purpose::Target).is_none()
        {
            let log = &mut intake.dataset.log;
            let id = tag.id().map(Into::into);
            log.note(FindingKind::SkippedElement, None, Some(tag.name), id);
        }
    }

    /// Reports that what has this name is left out.
    pub fn skip(&self, intake: &mut Intake, name: &str) {
        let log = &mut intake.dataset.log;
        let id = self.innermost_id().map(Into::into);
        log.note(FindingKind::SkippedXml, None, Some(name), id);
    }

    pub fn add_text(&mut self, intake: &Intake, text: &str) -> Result<(), Error> {
        if self.open_tags.is_empty() {
            let message = "there is text outside the root of the XML";
            return Err(Error::new(ErrorKind::Syntax, message));
        }
        self.count_bytes(intake, text.len())?;
        self.text.push_str(text);
        Ok(())
    }

    /// Deals with the text before a tag.
    #[inline(always)]
    fn end_text(&mut self, intake: &mut Intake) {
        if !self.text.is_empty() {
            self.place_text(intake);
        }
    }

    #[cold]
    fn place_text(&mut self, intake: &mut Intake) {
        match self.role() {
            Some(Role::Value | Role::PartOfValue) => self.foreign.add_text(&self.text),
            Some(Role::Element) => {
                let key = self.builder.key("#content");
                self.builder.add(key, Meaning::Text, self.text.trim_ascii());
            }
            Some(Role::Wrapper | Role::Done) => self.skip(intake, "#content"),
            Some(Role::Skipped) | None => {}
        }
        self.text.clear();
    }

    #[inline]
    pub fn close_tag(&mut self, intake: &mut Intake, name: &str) -> Result<(), Error> {
        let open_name = (self.open_tags.last()).map(|tag| &self.names[tag.name_start..]);
        if open_name != Some(name) {
            return Err(wrong_end_tag(open_name));
        }
        let is_text = self.role() == Some(Role::Value) && self.foreign.is_bare();
        if is_text {
            self.add_text_value(name);
        }
        self.end_text(intake);
        let Some(closed) = self.open_tags.pop() else {
            return Ok(());
        };
        self.names.truncate(closed.name_start);
        match closed.role {
            Role::Element => return self.close_element(intake),
            Role::Wrapper | Role::Skipped => return Ok(()),
            Role::Value | Role::PartOfValue => self.foreign.close(),
            Role::Done => {}
        }
        if closed.role == Role::Value && !is_text {
            let key = self.builder.key(name);
            self.builder.add(key, Meaning::Json, &self.foreign.json);
        }
        if let Some(outer) = self.open_tags.last_mut() {
            outer.element_bytes = closed.element_bytes;
        }
        Ok(())
    }

    #[inline]
    fn close_element(&mut self, intake: &mut Intake) -> Result<(), Error> {
        if self.is_from_syson {
            self.builder.add_kind_omitted_by_syson();
        }
        self.builder.close(intake)
    }

    /// Makes the text so far a value under this name.
    fn add_text_value(&mut self, name: &str) {
        let key = self.builder.key(name);
        let text = std::mem::take(&mut self.text);
        match key.value_type() {
            Some(ValueType::String) | None => self.builder.add(key, Meaning::Text, &text),
            _ => self.add_attribute(key, text.trim_ascii()),
        }
    }

    /// Checks a document whose input has ended.
    pub fn end(&self) -> Result<(), Error> {
        if !self.open_tags.is_empty() || !self.has_root {
            return Err(cut_off());
        }
        // An empty model is written as an `xmi:XMI` that declares the language.
        if !self.has_elements && self.model_prefixes.is_empty() {
            return Err(not_a_model("this XMI holds no element of SysML v2"));
        }
        Ok(())
    }
}

#[cold]
fn wrong_end_tag(open_name: Option<&str>) -> Error {
    let message = match open_name {
        Some(name) => format!("expected `</{}>`", String::from_iter(name.chars().take(80))),
        None => "this end tag closes nothing".into(),
    };
    Error::new(ErrorKind::Syntax, message)
}
