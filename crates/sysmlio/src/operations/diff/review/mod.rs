//! A difference in the words of the notation, for a person who reviews it.
//!
//! A [`Diff`] has every element that changed, down to literals and memberships. A review tells each change at its
//! *statement*: the nearest element that the outline lists, such as an attribute or a connection.
//!
//! Invariants:
//! - Every change of the diff is told by some line, or lies inside what one adds or removes.
//! - Control characters in a model's text are escaped, so the result is safe in a terminal.

mod side;
mod wording;

use std::fmt;

use self::side::Side;
use super::{Change, Diff, Matching, PropertyChange, pairing};
use crate::base::{Map, sorting};
use crate::operations::query::label::{label, lower_case_words};
use crate::semantics::{Node, tree};
use crate::store::{RowId, Stored};
use crate::{Class, Property, Value, printable};

/// A line lists this many of the elements that no label shows, and counts the rest.
const HIDDEN_SHOWN: usize = 3;

/// One line for each added or removed subtree and for each change, such as `~ Battery::mass: 0.62 → 0.92`, and then
/// their counts. It is meant for people, and its wording may improve.
impl fmt::Display for Diff<'_> {
    // It is not inlined, so that a browser can fetch it with the library's outline.
    #[inline(never)]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return formatter.write_str("no differences");
        }
        let mut partners =
            pairing::find_partners(self.old.context(), self.new.context(), self.matching);
        let mut renumbered = 0;
        if self.matching == Matching::Id {
            renumbered =
                pairing::pair_the_rest(self.old.context(), self.new.context(), &mut partners);
        }
        let diff = Diff::with_partners(self.old, self.new, self.matching, &partners);
        let mut lines = Review::new(&diff, partners).lines(&diff);
        sorting::sort_by(&mut lines, |left, right| left.place.cmp(&right.place));
        for Line { sign, place, text } in &lines {
            writeln!(
                formatter,
                "{sign} {}: {}",
                printable(place),
                printable(text)
            )?;
        }
        let [added, removed, changed] =
            ['+', '-', '~'].map(|sign| lines.iter().filter(|line| line.sign == sign).count());
        write!(
            formatter,
            "{added} added, {removed} removed, {changed} changed"
        )?;
        match renumbered {
            _ if lines.is_empty() => formatter.write_str("; only ids differ"),
            0 => Ok(()),
            1 => formatter.write_str("; 1 named element has a new id"),
            _ => write!(formatter, "; {renumbered} named elements have new ids"),
        }
    }
}

struct Line {
    sign: char,
    place: String,
    text: String,
}

/// What happened at or just below a statement that both models have.
#[derive(Default)]
struct Touch<'a, 'm> {
    changes: Vec<&'a Change<'m>>,
    /// Elements that are no statements, and that only the old or only the new model has.
    hidden: [Vec<Node<'m>>; 2],
}

struct Review<'m> {
    /// The old model and the new one.
    sides: [Side<'m>; 2],
    lines: Vec<Line>,
}

impl<'m> Review<'m> {
    fn new(diff: &Diff<'m>, partners: Vec<Option<RowId>>) -> Self {
        let mut reverse = vec![None; diff.new.store().rows.len()];
        for (index, partner) in partners.iter().enumerate() {
            if let Some(partner) = partner {
                reverse[partner.index()] = Some(RowId::new(index));
            }
        }
        let (old, new) = (diff.old.context(), diff.new.context());
        Self {
            sides: [Side::new(old, new, partners), Side::new(new, old, reverse)],
            lines: Vec::new(),
        }
    }

    fn lines(mut self, diff: &Diff<'m>) -> Vec<Line> {
        // By the statement's row in the new model.
        let mut touched: Map<RowId, Touch> = Map::with_hasher(diff.new.store().hasher());
        for (age, elements, sign) in [(0, diff.removed(), '-'), (1, diff.added(), '+')] {
            let side = &mut self.sides[age];
            for node in elements.iter().map(|element| element.node()) {
                let statement = side.statement(node);
                match side.partner(statement) {
                    Some(partner) => {
                        let in_new = if age == 0 { partner } else { statement };
                        let touch = touched.entry(in_new.row_id()).or_default();
                        let is_topmost = node
                            .container()
                            .is_none_or(|(it, _)| side.partner(it).is_some());
                        touch.hidden[age].extend(Some(node).filter(|_| is_topmost));
                    }
                    None if statement == node && side.begins_subtree(node) => {
                        let (place, text) = (side.place(node), side.summary(node));
                        self.lines.push(Line { sign, place, text });
                    }
                    None => {}
                }
            }
        }
        for change in diff.changed() {
            let statement = self.sides[1].statement(change.after().node());
            touched
                .entry(statement.row_id())
                .or_default()
                .changes
                .push(change);
        }
        let mut touched: Vec<_> = touched.into_iter().collect();
        sorting::sort_by_key(&mut touched, |(row_id, _)| *row_id);
        for (row_id, touch) in touched {
            let after = diff.new.context().node(row_id);
            // What has moved into a new statement is told by the line that adds that.
            let Some(before) = self.sides[1].partner(after) else {
                continue;
            };
            for text in self.describe(before, after, &touch) {
                let place = self.sides[1].place(after);
                self.lines.push(Line {
                    sign: '~',
                    place,
                    text,
                });
            }
        }
        self.lines
    }

    fn describe(
        &mut self,
        before: Node<'m>,
        after: Node<'m>,
        touch: &Touch<'_, 'm>,
    ) -> Vec<String> {
        let mut texts = Vec::new();
        let has_moved = self.sides[0].has_moved(before);
        if has_moved {
            texts.push(format!("moved from {}", self.sides[0].owner_place(before)));
        }
        // The label of a dependency lists all its ends, and a change among many would be hard to spot there.
        let labels = match [before, after].into_iter().any(has_many_ends) {
            true => [before, after].map(|node| lower_case_words(node.class_name())),
            false => [before, after].map(label),
        };
        let is_comment =
            |node: Node| node.is_a(Class::Comment) || node.is_a(Class::TextualRepresentation);
        // The label of a comment has only the start of its body, which is told by itself below.
        let heads =
            [(before, &labels[0]), (after, &labels[1])].map(|(node, label)| {
                match is_comment(node) {
                    true => label.split("/*").next().unwrap_or_default().trim_end(),
                    false => label.as_str(),
                }
            });
        let is_relabelled = heads[0] != heads[1];
        if is_relabelled {
            texts.push(wording::label_change(heads, side::is_named(after)));
        }
        // The line of an unnamed statement is placed at its owner, so it must say what it is about.
        let subject = match side::is_named(after) || after.container().is_none() {
            true => String::new(),
            false => format!(
                "{}: ",
                if heads[1].is_empty() {
                    "comment"
                } else {
                    heads[1]
                }
            ),
        };
        for change in &touch.changes {
            let node = change.after().node();
            let whose = match node == after {
                true => String::new(),
                false => format!(" of its {}", lower_case_words(node.class_name())),
            };
            for property in change.properties() {
                if let Some(text) = self.property_change(change, property, is_relabelled) {
                    texts.push(match property.name() {
                        "body" if !subject.is_empty() && node == after => {
                            format!("{subject}{text}")
                        }
                        "memberElement" if node != after => format!("{subject}refers to {text}"),
                        "ownedRelationship" => format!("{subject}members{whose}: {text}"),
                        name => format!("{subject}{name}{whose}: {text}"),
                    });
                }
            }
        }
        for (verb, hidden) in [("loses", &touch.hidden[0]), ("gains", &touch.hidden[1])] {
            if !is_relabelled && !has_moved && !hidden.is_empty() {
                let mut shown: Vec<_> = hidden
                    .iter()
                    .take(HIDDEN_SHOWN)
                    .map(|&it| wording::hidden_element(it))
                    .collect();
                if hidden.len() > HIDDEN_SHOWN {
                    shown.push(format!("and {} more", hidden.len() - HIDDEN_SHOWN));
                }
                texts.push(format!("{subject}{verb} {}", shown.join(", ")));
            }
        }
        texts
    }

    /// What a property's change is, unless another line tells it.
    fn property_change(
        &mut self,
        change: &Change<'m>,
        property: &PropertyChange<'m>,
        is_relabelled: bool,
    ) -> Option<String> {
        let known = Property::from_name(property.name());
        let (before, after) = (property.before(), property.after());
        if known == Some(Property::Body) {
            return Some(wording::text_change(
                [before, after].map(|it| it.as_str().unwrap_or_default()),
            ));
        }
        let is_in_label = is_relabelled
            && (property.name() == "@type"
                || known.is_some_and(|it| !matches!(it, Property::AliasIds | Property::ElementId)));
        let is_linking = |value: &Value| value.is_empty() || value.references().next().is_some();
        if !is_linking(before) || !is_linking(after) || before.is_empty() && after.is_empty() {
            return (!is_in_label)
                .then(|| format!("{} → {}", wording::value(before), wording::value(after)));
        }
        let old = self.sides[0].untold_targets(change.before().node(), before);
        let new = self.sides[1].untold_targets(change.after().node(), after);
        let are_same = old.len() == new.len()
            && (old.iter().zip(&new)).all(|(&old, &new)| self.sides[0].is_same_target(old, new));
        let old_names: Vec<_> = old
            .iter()
            .map(|&it| self.sides[0].target_name(it))
            .collect();
        let new_names: Vec<_> = new
            .iter()
            .map(|&it| self.sides[1].target_name(it))
            .collect();
        // A label has only the last name of a target, and nothing of the order of members.
        let is_told = is_in_label && !wording::have_same_last_names(&old_names, &new_names);
        (!are_same && !is_told).then(|| wording::list_change(&old_names, &new_names))
    }
}

/// Whether `inner` is `outer` or one of its members, as the outline shows them.
fn is_at_or_just_inside(inner: Node, outer: Node) -> bool {
    inner == outer || tree::parent(inner) == Some(outer)
}

fn has_many_ends(node: Node) -> bool {
    let ends = [Property::Client, Property::Supplier];
    ends.into_iter()
        .any(|end| node.supplied_links(end).len() > wording::SHORT_LIST)
}
