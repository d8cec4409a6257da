//! Templates for references with any keys.
//!
//! Were their other keys part of an item's template, each mix of them would need a template of its own. So such a
//! reference is one hole of the item, and a second automaton matches what is inside. Its holes are the places where the
//! id stands, and its endings name the pattern that the store keeps. What it does not know, the general path reads.

use super::automaton::{self, Automaton, Step, Target};
use super::holes::{Cursor, IdRule};
use super::{Action, Workspace};
use crate::base::json_text::{JsonNode, Kind};
use crate::base::simd::Kernel;
use crate::store::pattern;
use crate::store::{Gap, Link, Pattern};

/// References that carry their target's name have as many patterns as there are names.
const MAX_ENDINGS: usize = 4096;
/// The opening brace belongs to the run before the hole.
const LEAD: u16 = 1;

#[derive(Default)]
pub(super) struct ReferenceTemplates {
    automaton: Automaton,
    root: Target,
    /// The pattern of each template, or `None` for a reference that has only its `@id`, and its line breaks.
    endings: Vec<(Option<Pattern>, u32)>,
}

impl ReferenceTemplates {
    /// `source` begins with `reference`.
    fn learn(&mut self, source: &[u8], reference: JsonNode, pattern: Option<Pattern>) {
        let id = pattern::id_of(reference);
        // Without nesting, a template is within every limit on it that a hole has.
        let is_flat = reference
            .members()
            .all(|(_, value)| !matches!(value.kind(), Kind::Array | Kind::Object));
        if self.endings.len() >= MAX_ENDINGS
            || !is_flat
            || id.is_some_and(|id| id.kind() != Kind::String)
        {
            return;
        }
        let step = |run, action, detail| Step {
            run,
            action,
            detail,
            is_before_number: false,
            takes_second_exit: false,
        };
        let (mut steps, mut at) = (Vec::new(), usize::from(LEAD));
        for place in reference
            .members()
            .filter_map(|(_, value)| pattern::place_of_id(value, id?))
        {
            let action = if steps.is_empty() {
                Action::OwnId
            } else {
                Action::OwnIdAgain
            };
            steps.push(step(&source[at..place.start], action, 0));
            at = place.end;
        }
        let ending = self.endings.len() as u16;
        steps.push(step(&source[at..reference.span().end], Action::End, ending));
        if self.automaton.insert(&mut self.root, &steps) == Some(ending) {
            self.endings.push((pattern, automaton::newlines(&steps)));
        }
    }
}

impl<'b, K: Kernel> Cursor<'_, 'b, K> {
    /// Reads a reference from just after its opening brace. `bytes` end as `rest` does.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub(super) fn reference(
        &mut self,
        workspace: &mut Workspace,
        bytes: &'b [u8],
        gap: Gap,
    ) -> Option<Link> {
        let (rest, newlines, mentions) = (self.rest, self.newlines, self.deferred.mark());
        if let Some(link) = self.known_reference(&workspace.references, gap) {
            return Some(link);
        }
        (self.rest, self.newlines) = (rest, newlines);
        self.deferred.rewind(mentions);

        let source = self.with_lead(bytes, LEAD)?;
        let value = workspace
            .tape
            .leading(self.kernel, source, workspace.max_depth)?;
        let patterns_before = self.store.ids.decorations.pattern_count();
        let link = workspace.values.link(self.store, value)?;
        let decorations = &self.store.ids.decorations;
        // As with shapes, a pattern is learned only when it comes again.
        if decorations.pattern_count() == patterns_before {
            workspace
                .references
                .learn(source, value, decorations.pattern(link));
        }
        self.pass_value(value.span().end, LEAD)?;
        Some(link)
    }

    #[inline(always)]
    fn known_reference(&mut self, templates: &ReferenceTemplates, gap: Gap) -> Option<Link> {
        let ReferenceTemplates {
            automaton,
            root,
            endings,
        } = templates;
        let (mut target, mut id, mut id_source) = (*root, Link::NIL, &self.rest[..0]);
        loop {
            let edge = self.follow(automaton, target)?;
            target = edge.exits[0];
            match edge.action {
                Action::OwnId => {
                    let before = self.rest;
                    id = self.id(IdRule::WithoutEscapes, gap)?;
                    id_source = &before[..before.len() - self.rest.len()];
                }
                Action::OwnIdAgain => self.same_id(id_source)?,
                _ => {
                    let (pattern, newlines) = *endings.get(usize::from(edge.detail))?;
                    self.newlines += u64::from(newlines);
                    let Some(pattern) = pattern else {
                        return Some(id);
                    };
                    self.deferred.redirect(id, Gap::next_decoration(self.store));
                    return Some(self.store.ids.decorations.decorate(id, pattern));
                }
            }
        }
    }
}
