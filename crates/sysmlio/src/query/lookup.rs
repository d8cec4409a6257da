//! Finding elements by name.

use crate::metamodel::suggestion;
use crate::{Element, Error, ErrorKind, Model, Property};

const CANDIDATES_SHOWN: usize = 8;
const SHORTEST_ID_PREFIX: usize = 4;

impl Model {
    /// The element with this qualified name, such as `Drone::'flight controller'`. Short names work too, and quotes
    /// may be left out.
    pub fn find(&self, qualified_name: &str) -> Option<Element<'_>> {
        let mut found = Vec::new();
        for (depth, segment) in segments(qualified_name).iter().enumerate() {
            let mut candidates = Vec::new();
            match depth {
                0 => self.top_level(&mut candidates),
                _ => candidates.extend(found.into_iter().flat_map(Element::children)),
            }
            found = named(&candidates, Property::Name, segment)
                .chain(named(&candidates, Property::ShortName, segment))
                .collect();
            // Whatever has two equal names is found twice, which would double at every level.
            let mut seen = crate::store::Set::with_hasher(self.store.hasher());
            found.retain(|element| seen.insert(element.index()));
        }
        // In one page of a server's reply, the owners are elsewhere.
        let by_supplied = || {
            self.elements()
                .find(|own| own.supplied_text(Property::QualifiedName) == Some(qualified_name))
        };
        found.first().copied().or_else(|| {
            self.store
                .shapes
                .any_fills(&[Property::QualifiedName])
                .then(by_supplied)?
        })
    }

    fn top_level<'m>(&'m self, elements: &mut Vec<Element<'m>>) {
        for root in self.roots() {
            if root.is_root_namespace() {
                elements.extend(root.children())
            } else {
                elements.push(root)
            }
        }
    }

    /// The element that a person means: by its id, its qualified name, or a name that no other has. The error lists
    /// the candidates, or suggests a spelling.
    pub fn lookup(&self, id_or_name: &str) -> Result<Element<'_>, Error> {
        if let Some(element) = self.get(id_or_name).or_else(|| self.find(id_or_name)) {
            return Ok(element);
        }
        let (all, name) = (
            self.elements().collect::<Vec<_>>(),
            segments(id_or_name).pop().unwrap_or_default(),
        );
        let mut found: Vec<_> = named(&all, Property::Name, &name)
            .chain(named(&all, Property::ShortName, &name))
            .collect();
        found.dedup();
        let shown: Vec<_> = found
            .iter()
            .take(CANDIDATES_SHOWN)
            .map(|own| own.display_name())
            .collect();
        let message = match found[..] {
            [only] if !id_or_name.contains("::") => return Ok(only),
            [] => {
                let names = all.iter().filter_map(|own| {
                    own.supplied_text(Property::DeclaredName)
                        .or(own.supplied_text(Property::Name))
                });

                format!(
                    "no element has the id or name `{id_or_name}`{}",
                    suggestion(&name, names)
                )
            }
            _ if id_or_name.contains("::") => {
                format!(
                    "no element is `{id_or_name}`; did you mean {}?",
                    shown.join(" or ")
                )
            }
            _ => format!(
                "{} elements are named `{name}`, among them {}",
                found.len(),
                shown.join(", ")
            ),
        };
        Err(Error::new(ErrorKind::UnknownName, message))
    }

    /// The elements that have `text` in their name or short name, as their metaclass, or at the start of their id,
    /// without regard to case.
    pub fn search(&self, text: &str) -> impl Iterator<Item = Element<'_>> + use<'_> {
        let (wanted, mut lowered) = (text.trim().to_lowercase(), String::new());
        let may_be_uuid = wanted
            .bytes()
            .all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
        self.elements().filter(move |element| {
            let mut has_in = |property| {
                element
                    .effective_name(property)
                    .ok()
                    .flatten()
                    .is_some_and(|name| {
                        lowered.clear();
                        lowered.extend(name.chars().flat_map(char::to_lowercase));
                        lowered.contains(&wanted)
                    })
            };
            let begins_id = || {
                let id = element.id().filter(|id| {
                    wanted.len() >= SHORTEST_ID_PREFIX && (may_be_uuid || id.uuid().is_none())
                });
                id.is_some_and(|id| {
                    id.text(&mut [0; 36])
                        .get(..wanted.len())
                        .is_some_and(|start| start.eq_ignore_ascii_case(&wanted))
                })
            };
            element.class_name().eq_ignore_ascii_case(&wanted)
                || has_in(Property::Name)
                || has_in(Property::ShortName)
                || begins_id()
        })
    }
}

fn named<'m>(
    elements: &[Element<'m>],
    property: Property,
    name: &str,
) -> impl Iterator<Item = Element<'m>> {
    elements.iter().copied().filter(move |own| {
        own.effective_name(property)
            .is_ok_and(|own| own.as_deref() == Some(name))
    })
}

/// The names in a qualified name, without their quotes and escapes.
fn segments(qualified_name: &str) -> Vec<String> {
    let (mut names, mut name, mut is_quoted) = (Vec::new(), String::new(), false);
    let mut characters = qualified_name.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\'' if is_quoted || name.is_empty() => is_quoted = !is_quoted,
            '\\' if is_quoted => name.extend(characters.next().map(|escaped| {
                "btnfr"
                    .find(escaped)
                    .map_or(escaped, |index| char::from(b"\x08\t\n\x0c\r"[index]))
            })),
            ':' if !is_quoted && characters.next_if_eq(&':').is_some() => {
                names.push(std::mem::take(&mut name))
            }
            _ => name.push(character),
        }
    }
    names.push(name);
    names
}
