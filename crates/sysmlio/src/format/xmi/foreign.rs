//! Keeps XML that is not understood, such as a tool's diagrams, as JSON.
//!
//! `<shape x="1"><label>Hi</label></shape>` becomes `{"x":"1","#content":[{"#tag":"label","#content":["Hi"]}]}`. The
//! outermost tag's name is the key under which that stands.

use super::tag::{Purpose, Tag};
use crate::JsonText;

/// The JSON of one outermost tag, while that is open.
#[derive(Default)]
pub(super) struct Foreign {
    pub json: String,
    /// For each open tag, whether its `#content` has begun.
    has_content: Vec<bool>,
}

impl Foreign {
    pub fn open(&mut self, tag: &Tag) {
        let is_outermost = self.has_content.is_empty();
        if is_outermost {
            self.json.clear();
        } else {
            self.begin_item();
        }
        self.json.push('{');
        if !is_outermost {
            self.add_member("#tag", tag.name);
        }
        for attribute in tag.attributes().filter(|it| it.purpose != Purpose::Markup) {
            self.add_member(attribute.name, attribute.value);
        }
        self.has_content.push(false);
    }

    pub fn add_text(&mut self, text: &str) {
        if !text.trim_ascii().is_empty() {
            self.begin_item();
            self.json.push_str(JsonText::from(text).as_str());
        }
    }

    pub fn close(&mut self) {
        let has_content = self.has_content.pop() == Some(true);
        self.json.push_str(if has_content { "]}" } else { "}" });
    }

    /// Whether the outermost tag has had no attribute and no tag inside, and so is only a text.
    pub fn is_bare(&self) -> bool {
        self.json == "{"
    }

    fn add_member(&mut self, name: &str, value: &str) {
        self.separate();
        self.json.push_str(JsonText::from(name).as_str());
        self.json.push(':');
        self.json.push_str(JsonText::from(value).as_str());
    }

    fn begin_item(&mut self) {
        self.separate();
        if let Some(has_content @ false) = self.has_content.last_mut() {
            *has_content = true;
            self.json.push_str("\"#content\":[");
        }
    }

    fn separate(&mut self) {
        if !self.json.ends_with('{') {
            self.json.push(',');
        }
    }
}
