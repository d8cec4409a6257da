//! Templates for references with any keys.
//!
//! Were their other keys part of an item's template, each mix of them would need a template of its
//! own. So such a reference is one hole of the item, and a second automaton matches what is inside.
//! Its holes are the places where the id stands, and its endings name the pattern that the store
//! keeps. A reference that matches no template is parsed as on the general path, and the item's
//! match goes on.
//!
//! Invariant: these templates have only the actions `OwnId`, `OwnIdAgain` and `End`. Here the first
//! two stand for the id of the reference's target.

use super::automaton::{self, Automaton, Exit, Pointer, Step};
use super::holes::{Cursor, IdRule};
use super::{Action, MatchState};
use crate::base::json_text::{JsonNode, Kind};
use crate::base::simd::Kernel;
use crate::store::pattern;
use crate::store::{Gap, Link, Pattern};

/// Bounds the templates, since references that carry their target's name have as many patterns as
/// there are names.
const MAX_ENDINGS: usize = 4096;
/// The opening brace belongs to the run before the hole.
const PREFIX_LENGTH: u16 = 1;

#[derive(Default)]
pub(super) struct ReferenceTemplates {
    automaton: Automaton,
    root: Pointer,
    endings: Vec<ReferenceEnding>,
}

/// What every reference with one template has in common.
#[derive(Clone, Copy)]
struct ReferenceEnding {
    /// `None` for a reference that has only its `@id`.
    pattern: Option<Pattern>,
    /// The line breaks in its runs.
    newlines: u32,
}

impl ReferenceTemplates {
    /// Adds the template of `reference`, which `source` begins with.
    fn learn(&mut self, source: &[u8], reference: JsonNode, pattern: Option<Pattern>) {
        let id = pattern::id_of(reference);
        // Matching does not count nesting, so only flat references are learned.
        let is_flat = reference
            .members()
            .all(|(_, value)| !matches!(value.kind(), Kind::Array | Kind::Object));
        if self.endings.len() >= MAX_ENDINGS
            || !is_flat
            || id.is_some_and(|id| id.kind() != Kind::String)
        {
            return;
        }
        let mut steps = Vec::new();
        let mut run_start = usize::from(PREFIX_LENGTH);
        if let Some(id) = id {
            for (_, value) in reference.members() {
                let Some(hole) = pattern::place_of_id(value, id) else {
                    continue;
                };
                let action = if steps.is_empty() {
                    Action::OwnId
                } else {
                    Action::OwnIdAgain
                };
                steps.push(Step::new(&source[run_start..hole.start], action));
                run_start = hole.end;
            }
        }
        let ending = self.endings.len() as u16;
        let mut last_step = Step::new(&source[run_start..reference.span().end], Action::End);
        last_step.operand = ending;
        steps.push(last_step);
        if self.automaton.insert(&mut self.root, &steps) == Some(ending) {
            let newlines = automaton::newlines(&steps);
            self.endings.push(ReferenceEnding { pattern, newlines });
        }
    }
}

impl<'b, K: Kernel> Cursor<'_, 'b, K> {
    /// Reads a reference from just after its opening brace. The link may be pending, and must then
    /// be stored at `gap`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub(super) fn reference(
        &mut self,
        state: &mut MatchState,
        bytes: &'b [u8],
        gap: Gap,
    ) -> Option<Link> {
        let rest = self.rest;
        let newlines = self.newlines;
        let mentions = self.deferred.mark();
        if let Some(link) = self.match_reference(&state.references, gap) {
            return Some(link);
        }
        self.rest = rest;
        self.newlines = newlines;
        self.deferred.rewind(mentions);

        let source = self.with_prefix(bytes, PREFIX_LENGTH)?;
        let value = state.tape.leading(self.kernel, source, state.max_depth)?;
        let patterns_before = self.store.ids.decorations.pattern_count();
        let link = state.values.link(self.store, value)?;
        let decorations = &self.store.ids.decorations;
        // As with shapes, a pattern is learned only when it comes again.
        if decorations.pattern_count() == patterns_before {
            state
                .references
                .learn(source, value, decorations.pattern(link));
        }
        self.pass_value(value.span().end, PREFIX_LENGTH)?;
        Some(link)
    }

    #[inline(always)]
    fn match_reference(&mut self, templates: &ReferenceTemplates, gap: Gap) -> Option<Link> {
        let ReferenceTemplates {
            automaton,
            root,
            endings,
        } = templates;
        let mut pointer = *root;
        let mut id = Link::NIL;
        let mut id_source = &self.rest[..0];
        loop {
            let edge = self.follow(automaton, pointer)?;
            pointer = edge.next(Exit::First);
            match edge.action {
                Action::OwnId => {
                    let before = self.rest;
                    id = self.id(IdRule::WithoutEscapes, gap)?;
                    id_source = &before[..before.len() - self.rest.len()];
                }
                Action::OwnIdAgain => self.same_id(id_source)?,
                _ => {
                    debug_assert_eq!(edge.action, Action::End);
                    let ReferenceEnding { pattern, newlines } =
                        *endings.get(usize::from(edge.operand))?;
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
