//! Builds small lean models for the tests of inference.
//!
//! An element's id is its path, such as `Car::engine`, and the last part of that is its name. A part
//! that begins with `_` makes an unnamed element. An owning membership's id is its member's with `/m`.

use std::collections::HashMap;

use serde_json::{Value as Json, json};
use sysmlio::{Class, Model, Property};

use crate::support::{load, load_implied};

/// The id of the root namespace, which owns each element whose path has one part.
const ROOT: &str = "root";

pub struct Sketch {
    elements: Vec<Json>,
    positions: HashMap<String, usize>,
}

impl Sketch {
    pub fn new() -> Self {
        Self {
            elements: vec![json!({"@type": "Namespace", "@id": ROOT})],
            positions: HashMap::from([(ROOT.to_owned(), 0)]),
        }
    }

    /// Adds a member. A feature of a type gets a feature membership, and any other an owning one.
    pub fn add(&mut self, class: &str, path: &str) -> &mut Self {
        let is_a = |name: &str, general| name.parse::<Class>().unwrap().is_a(general);
        let owner = self.elements[self.positions[owner_of(path)]]["@type"].as_str();
        match is_a(owner.unwrap(), Class::Type) && is_a(class, Class::Feature) {
            true => self.add_through("FeatureMembership", class, path),
            false => self.add_through("OwningMembership", class, path),
        }
    }

    pub fn add_through(&mut self, membership: &str, class: &str, path: &str) -> &mut Self {
        self.add_below(owner_of(path), membership, class, path)
    }

    /// Adds a member whose id need not be a path.
    pub fn add_below(&mut self, owner: &str, membership: &str, class: &str, id: &str) -> &mut Self {
        let membership_id = format!("{id}/m");
        let owned = json!({"@type": membership, "ownedRelatedElement": [{"@id": id}]});
        self.push_relationship(owner, &membership_id, owned);
        let mut member = json!({"@type": class, "owningRelationship": {"@id": membership_id}});
        let name = id.rsplit("::").next().unwrap();
        if !name.starts_with('_') {
            member["declaredName"] = name.into();
        }
        self.push(id, member)
    }

    /// Gives `owner` a relationship to `target`.
    pub fn relate(&mut self, owner: &str, class: &str, target: &str) -> &mut Self {
        let key = match class {
            "Subclassification" => "superclassifier",
            "FeatureTyping" => "type",
            "Subsetting" => "subsettedFeature",
            "Redefinition" => "redefinedFeature",
            "ReferenceSubsetting" => "referencedFeature",
            "FeatureChaining" => "chainingFeature",
            "Conjugation" => "originalType",
            "NamespaceImport" => "importedNamespace",
            "MembershipImport" => "importedMembership",
            "Membership" => "memberElement",
            _ => panic!("the sketch does not know {class}"),
        };
        let id = format!("{owner}/{}", self.elements.len());
        self.push_relationship(owner, &id, json!({"@type": class, key: {"@id": target}}))
    }

    /// Sets values on the element or relationship that was added last.
    pub fn with(&mut self, values: Json) -> &mut Self {
        self.set_at(self.elements.len() - 1, values)
    }

    pub fn set(&mut self, id: &str, values: Json) -> &mut Self {
        self.set_at(self.positions[id], values)
    }

    pub fn json(&self) -> String {
        serde_json::to_string(&self.elements).unwrap()
    }

    pub fn load(&self) -> Model {
        load(self.json())
    }

    pub fn load_implied(&self) -> Model {
        load_implied(self.json())
    }

    fn set_at(&mut self, position: usize, values: Json) -> &mut Self {
        for (key, value) in values.as_object().unwrap() {
            self.elements[position][key] = value.clone();
        }
        self
    }

    fn push_relationship(&mut self, owner: &str, id: &str, mut relationship: Json) -> &mut Self {
        let members = self.elements[self.positions[owner]]
            .as_object_mut()
            .unwrap();
        let owned = members.entry("ownedRelationship").or_insert(json!([]));
        owned.as_array_mut().unwrap().push(json!({"@id": id}));
        relationship["owningRelatedElement"] = json!({"@id": owner});
        self.push(id, relationship)
    }

    fn push(&mut self, id: &str, mut element: Json) -> &mut Self {
        element["@id"] = id.into();
        self.positions.insert(id.to_owned(), self.elements.len());
        self.elements.push(element);
        self
    }
}

fn owner_of(path: &str) -> &str {
    path.rsplit_once("::").map_or(ROOT, |(owner, _)| owner)
}

/// The ids of the model's own elements among the values of a property.
pub fn own_ids(model: &Model, id: &str, property: Property) -> Vec<String> {
    let value = model.get(id).unwrap().get(property).unwrap();
    let ids = value.references().map(|it| it.id().unwrap().to_string());
    ids.filter(|id| sysmlio::library::name(&**id).is_none())
        .collect()
}

/// The id of what a qualified name leads to.
pub fn found(model: &Model, name: &str) -> Option<String> {
    Some(model.find(name)?.id()?.to_string())
}
