//! Checks the keys of an export against the OMG's JSON schema, and what each key may hold.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value as Json;
use sysmlio::{Model, Value};

use crate::support::read;

/// For each metaclass, what the schema says about each of its keys. It requires them all.
pub struct Schema(HashMap<String, HashMap<String, Allowed>>);

struct Allowed {
    /// Such as `array` and `null`. A reference to another definition counts as `object` or `string`.
    types: Vec<String>,
    length: std::ops::RangeInclusive<u64>,
}

impl Schema {
    pub fn open(data: &Path) -> Self {
        let bytes = read(data.join("metamodel/SysML.schema.json.gz"));
        let schema: Json = serde_json::from_slice(&bytes).unwrap();
        let mut classes = HashMap::new();
        for (name, definition) in schema["$defs"].as_object().unwrap() {
            // The other choices are the subclasses.
            let own = definition["anyOf"].get(0).unwrap_or(definition);
            let properties = own["properties"].as_object().into_iter().flatten();
            let keys = properties.filter(|(key, _)| !key.starts_with('@'));
            let keys = keys.map(|(key, rule)| (key.clone(), Allowed::new(rule)));
            classes.insert(name.clone(), keys.collect());
        }
        Self(classes)
    }

    pub fn violations(&self, export: &Model) -> Vec<String> {
        let mut violations = Vec::new();
        for element in export.elements() {
            let keys = &self.0[element.class_name()];
            if element.entries().count() != keys.len() {
                violations.push(format!("{element:?} needs {} keys", keys.len()));
            }
            for (key, value) in element.entries() {
                if !keys.get(key).is_some_and(|allowed| allowed.admits(&value)) {
                    violations.push(format!("{element:?}.{key} is {value:?}"));
                }
            }
        }
        violations
    }
}

impl Allowed {
    fn new(rule: &Json) -> Self {
        let choices = rule["oneOf"].as_array();
        let choices = choices.map_or(std::slice::from_ref(rule), |choices| choices);
        let types = choices.iter().map(|choice| match choice["$ref"].as_str() {
            Some(name) if name.ends_with("/Identified") => "object",
            Some(_) => "string",
            None => choice["type"].as_str().unwrap(),
        });
        let bound = |name, default| rule[name].as_u64().unwrap_or(default);
        Self {
            types: types.map(str::to_owned).collect(),
            length: bound("minItems", 0)..=bound("maxItems", u64::MAX),
        }
    }

    fn admits(&self, value: &Value) -> bool {
        let has = |name: &str| self.types.iter().any(|allowed| allowed == name);
        let has_list = |length: usize| has("array") && self.length.contains(&(length as u64));
        match value {
            Value::Null => has("null"),
            Value::Boolean(_) => has("boolean"),
            Value::Integer(_) => has("integer") || has("number"),
            Value::Real(_) => has("number"),
            Value::Text(_) => has("string"),
            Value::Reference(_) => has("object"),
            Value::References(_) => has_list(value.references().count()),
            Value::Texts(texts) => has_list(texts.len()),
            _ => false,
        }
    }
}
