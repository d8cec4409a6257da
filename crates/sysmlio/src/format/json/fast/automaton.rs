//! A tree of runs, in which templates share their beginnings.
//!
//! An *edge* is one run with the action for the hole that follows it. Where several edges may come
//! next, a *switch* picks one by looking at a single byte in which their runs differ. The elements
//! A, B and C of the [parent module](super), learned in that order, give this:
//!
//! ```text
//! set 0 -> edge 0
//! set 1 -> edge 6
//! edge 0  ,{"@type":"Package","@id":"  OwnId           -> byte 3: d -> edge 3, e -> edge 1
//! edge 1  ","elementId":"              OwnIdAgain      -> edge 2
//! edge 2  "}                           End             ending 0
//! edge 3  ","declaredName":"           Text            -> edge 4
//! edge 4  ","owner":{"@id":"           Link            -> edge 5
//! edge 5  "}}                          End             ending 1
//! edge 6  ,{"@type":"Package","@id":"  OwnId           -> edge 7
//! edge 7  ","elementId":"              OtherElementId  -> edge 8
//! edge 8  "}                           End             ending 2
//! ```
//!
//! A adds edges 0 to 2. B shares edge 0. Its second run first differs from that of edge 1 at byte
//! 3, counting from 0, so a switch on that byte is put after edge 0. C also gets past edge 0, but
//! its second run equals that of edge 1 and has another action. That is a conflict, so C starts a
//! second tree in the same tables.
//!
//! # Matching an element
//!
//! ```text
//! ,{"@type":"Package","@id":"m","declaredName":"motor","owner":{"@id":"n"}}
//! ```
//!
//! 1. The input begins with the run of edge 0. Its hole reads `m` as the id of the row.
//! 2. The switch finds `d` at byte 3 of the rest, `","declaredName"…`, and picks edge 3.
//! 3. The whole run of edge 3 is compared. Its hole copies `motor` and pushes the word for it.
//! 4. The run of edge 4 is compared. Its hole pushes a pending link for `n`.
//! 5. The run of edge 5 is compared. Ending 1 gives the row the shape of B.
//!
//! With the key `declaredShortName`, the switch would also pick edge 3, and step 3 would miss. An
//! element like C would miss at the hole of edge 1, and then match in set 1.
//!
//! # Conflicts
//!
//! A new run conflicts with one at the same place in the tree if
//!
//! - the two are equal, but their holes are read differently;
//! - one is the beginning of the other; or
//! - a switch cannot tell apart the first bytes in which they differ. It sees only seven bits of a
//!   byte, and a hole for a number claims every byte that can start one.
//!
//! # Invariants
//!
//! - A switch only guesses. The run of the edge that it leads to is always compared in full.
//! - The offsets of consecutive switches grow, and none looks past the end of a run below it (or
//!   past the first byte of the number that follows such a run).
//! - Each edge has one way to it from one root. So the last edge identifies the whole template, and
//!   matching never backtracks within a tree.

use std::hash::BuildHasher;

use super::Action;
use super::run;
use crate::base::Map;
use crate::base::simd::{Kernel, LINE, Line};

// An input that never repeats itself must not fill the memory. These limits come to about 20 MB for
// one automaton.
const MAX_EDGES: usize = 1 << 18;
const MAX_SWITCHES: usize = 1 << 14;
const MAX_LINES: usize = (6 << 20) / LINE;

/// Is appended to a run whose hole is a number, and stands for any byte that can start one. Without
/// it, the run `"value":` would be the beginning of the run `"value":null`, which is a conflict.
/// The mark is never compared with the input, and valid JSON never holds this byte.
const NUMBER_MARK: u8 = 1;
const NUMBER_STARTS: &[u8] = b"-0123456789";

/// Points to an edge, to a switch, or nowhere.
///
/// A pointer to an edge is the edge's index. A pointer to a switch has its top bit set, the
/// switch's index in the next 15 bits, and the offset of the byte to look at in the low 16. Keeping
/// that offset here saves a load that the next load would have to wait for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Pointer(u32);

/// A pointer to a switch, unpacked.
struct SwitchRef {
    index: usize,
    /// Which byte of the remaining input the switch looks at.
    offset: usize,
}

impl Pointer {
    const SWITCH_BIT: u32 = 1 << 31;
    const OFFSET_BITS: u32 = 16;
    /// An edge index that is out of bounds, so that following it needs no test of its own.
    const NOWHERE: Self = Self(Self::SWITCH_BIT - 1);

    fn to_edge(index: usize) -> Self {
        debug_assert!(index < MAX_EDGES);
        Self(index as u32)
    }

    fn to_switch(index: usize, offset: usize) -> Self {
        debug_assert!(index < MAX_SWITCHES && offset < 1 << Self::OFFSET_BITS);
        Self(Self::SWITCH_BIT | (index as u32) << Self::OFFSET_BITS | offset as u32)
    }

    #[inline(always)]
    fn switch(self) -> Option<SwitchRef> {
        (self.0 >= Self::SWITCH_BIT).then_some(SwitchRef {
            index: ((self.0 ^ Self::SWITCH_BIT) >> Self::OFFSET_BITS) as usize,
            offset: (self.0 & ((1 << Self::OFFSET_BITS) - 1)) as usize,
        })
    }

    /// The index of the edge, for a pointer that is not to a switch.
    #[inline(always)]
    fn edge_index(self) -> usize {
        debug_assert!(self.0 < Self::SWITCH_BIT);
        self.0 as usize
    }
}

impl Default for Pointer {
    fn default() -> Self {
        Self::NOWHERE
    }
}

/// Which way leads on from a hole. A few kinds of hole take the second exit for content that gives
/// the row another shape, such as a real in place of an integer.
#[derive(Clone, Copy)]
pub(super) enum Exit {
    First,
    Second,
}

impl Exit {
    #[inline(always)]
    pub fn second_if(condition: bool) -> Self {
        if condition { Self::Second } else { Self::First }
    }
}

/// A run in the tree, and the hole after it.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// Where the run begins in [`Automaton::lines`].
    first_line: u32,
    length: run::Length,
    /// By [`Exit`].
    exits: [Pointer; 2],
    pub action: Action,
    /// Whether the hole must begin with the first byte of a number.
    pub is_before_number: bool,
    /// An index or a length, for the actions that need one. See [`Action`].
    pub operand: u16,
}

impl Edge {
    /// Where matching goes on after the hole.
    #[inline(always)]
    pub fn next(&self, exit: Exit) -> Pointer {
        self.exits[exit as usize]
    }
}

/// One run of a template that is to be learned, and the hole after it. It becomes an [`Edge`].
pub(super) struct Step<'b> {
    pub run: &'b [u8],
    pub action: Action,
    pub is_before_number: bool,
    pub operand: u16,
    /// The exit by which the next step follows.
    pub exit: Exit,
}

impl<'b> Step<'b> {
    pub fn new(run: &'b [u8], action: Action) -> Self {
        Self {
            run,
            action,
            is_before_number: false,
            operand: 0,
            exit: Exit::First,
        }
    }
}

/// Counts the line breaks in the runs of a template. Its ending keeps the total, so that they need
/// not be added up while matching.
pub(super) fn newlines(steps: &[Step]) -> u32 {
    steps
        .iter()
        .flat_map(|step| step.run)
        .filter(|&&byte| byte == b'\n')
        .count() as u32
}

/// A pointer for each value of the low seven bits of a byte.
type Switch = [Pointer; 128];

/// A place that holds a pointer, which inserting may have to change.
#[derive(Clone, Copy)]
enum Place {
    Root,
    Exit { edge: usize, exit: Exit },
    Child { switch: usize, byte: u8 },
}

/// The edges and switches of any number of trees. The caller keeps the root of each.
#[derive(Default)]
pub(super) struct Automaton {
    edges: Vec<Edge>,
    switches: Vec<Switch>,
    /// The bytes of all runs, each padded to whole lines of 64 bytes.
    lines: Vec<Line>,
    /// The first line of each run, by the hash of the run. Equal runs are stored once, which keeps
    /// more of them in the cache.
    runs: Map<u64, u32>,
}

impl Automaton {
    /// Finds the edge below `pointer` whose run `input` begins with. Returns that edge, and the
    /// input after its run.
    #[inline(always)]
    pub fn follow<'b, K: Kernel>(
        &self,
        kernel: K,
        mut pointer: Pointer,
        input: &'b [u8],
    ) -> Option<(&Edge, &'b [u8])> {
        while let Some(SwitchRef { index, offset }) = pointer.switch() {
            pointer = self.switches.get(index)?[low_bits(*input.get(offset)?)];
        }
        let edge = self.edges.get(pointer.edge_index())?;
        let first_line = edge.first_line as usize;
        let rest = run::strip(kernel, input, &self.lines, first_line, edge.length)?;
        Some((edge, rest))
    }

    pub fn is_full(&self) -> bool {
        self.edges.len() >= MAX_EDGES
            || self.switches.len() >= MAX_SWITCHES
            || self.lines.len() >= MAX_LINES
    }

    /// Adds a template below `root`, and returns the index of its ending. If the template was there
    /// already, that is the index which it had then.
    ///
    /// Fails without adding anything on a conflict or a run that is too long. It also fails when
    /// the automaton becomes full. The edges that it has added by then lead nowhere.
    pub fn insert(&mut self, root: &mut Pointer, steps: &[Step]) -> Option<u16> {
        debug_assert!(steps.last().is_some_and(|step| step.action == Action::End));
        if steps.iter().any(|step| step.run.len() >= u16::MAX.into()) {
            return None;
        }
        let mut place = Place::Root;
        let mut last_operand = None;
        let mut marked_run = Vec::new();
        for step in steps {
            marked_run.clear();
            marked_run.extend_from_slice(step.run);
            if step.is_before_number {
                marked_run.push(NUMBER_MARK);
            }
            let edge = self.find_or_add(root, place, &marked_run, step)?;
            place = Place::Exit {
                edge,
                exit: step.exit,
            };
            last_operand = Some(self.edges[edge].operand);
        }
        last_operand
    }

    /// Returns the index of the edge at `place` for `step`, or `None` on a conflict. `run` is the
    /// step's run with its [`NUMBER_MARK`], if it has one.
    fn find_or_add(
        &mut self,
        root: &mut Pointer,
        mut place: Place,
        run: &[u8],
        step: &Step,
    ) -> Option<usize> {
        let subtree = *self.pointer_at(root, place);
        if subtree == Pointer::NOWHERE {
            let edge = self.add_edge(run, step)?;
            *self.pointer_at(root, place) = Pointer::to_edge(edge);
            return Some(edge);
        }

        let nearest = self.nearest_edge(subtree, run)?;
        let old_run = self.marked_run(nearest);
        let Some(offset) = run.iter().zip(old_run).position(|(new, old)| new != old) else {
            let edge = &self.edges[nearest];
            let is_same_hole = edge.action == step.action
                && (edge.action == Action::End || edge.operand == step.operand);
            return (run.len() == old_run.len() && is_same_hole).then_some(nearest);
        };
        let new_byte = run[offset];
        let old_byte = old_run[offset];
        if children_for(new_byte).any(|new| children_for(old_byte).any(|old| new == old)) {
            return None;
        }

        // Go down past the switches that look at earlier bytes. The new edge hangs from a switch on
        // `offset`, which is added if there is none.
        let edge = self.add_edge(run, step)?;
        loop {
            let below = *self.pointer_at(root, place);
            match below.switch() {
                Some(switch) if switch.offset < offset => {
                    place = Place::Child {
                        switch: switch.index,
                        byte: run[switch.offset],
                    };
                }
                Some(switch) if switch.offset == offset => {
                    self.route(switch.index, new_byte, Pointer::to_edge(edge));
                    return Some(edge);
                }
                _ => {
                    let switch = self.switches.len();
                    self.switches.push([Pointer::NOWHERE; 128]);
                    self.route(switch, old_byte, below);
                    self.route(switch, new_byte, Pointer::to_edge(edge));
                    *self.pointer_at(root, place) = Pointer::to_switch(switch, offset);
                    return Some(edge);
                }
            }
        }
    }

    /// An edge below `pointer` that shares as long a beginning with `run` as any other does.
    fn nearest_edge(&self, mut pointer: Pointer, run: &[u8]) -> Option<usize> {
        while let Some(SwitchRef { index, offset }) = pointer.switch() {
            let children = &self.switches[index];
            pointer = match run.get(offset) {
                Some(&byte) => children[low_bits(byte)],
                None => Pointer::NOWHERE,
            };
            if pointer == Pointer::NOWHERE {
                // All runs below a switch are equal before its offset, so any child will do.
                pointer = *children.iter().find(|&&child| child != Pointer::NOWHERE)?;
            }
            debug_assert!(pointer.switch().is_none_or(|next| next.offset > offset));
        }
        Some(pointer.edge_index())
    }

    /// Makes a switch lead to `pointer` for this byte of a marked run.
    fn route(&mut self, switch: usize, byte: u8, pointer: Pointer) {
        for child in children_for(byte) {
            self.switches[switch][child] = pointer;
        }
    }

    fn pointer_at<'a>(&'a mut self, root: &'a mut Pointer, place: Place) -> &'a mut Pointer {
        match place {
            Place::Root => root,
            Place::Exit { edge, exit } => &mut self.edges[edge].exits[exit as usize],
            Place::Child { switch, byte } => &mut self.switches[switch][low_bits(byte)],
        }
    }

    /// The run of an edge with its [`NUMBER_MARK`], if it has one.
    fn marked_run(&self, edge: usize) -> &[u8] {
        let edge = &self.edges[edge];
        let length = edge.length.bytes() + usize::from(edge.is_before_number);
        &self.bytes_from(edge.first_line)[..length]
    }

    fn bytes_from(&self, first_line: u32) -> &[u8] {
        self.lines[first_line as usize..].as_flattened()
    }

    /// Adds an edge that nothing points to yet, and returns its index.
    fn add_edge(&mut self, marked_run: &[u8], step: &Step) -> Option<usize> {
        if self.is_full() {
            return None;
        }
        let first_line = self.intern_run(marked_run);
        self.edges.push(Edge {
            first_line,
            length: run::Length::of(step.run),
            exits: [Pointer::NOWHERE; 2],
            action: step.action,
            is_before_number: step.is_before_number,
            operand: step.operand,
        });
        Some(self.edges.len() - 1)
    }

    /// Returns the first line of a run, whose bytes are added if they are new.
    fn intern_run(&mut self, marked_run: &[u8]) -> u32 {
        let hash = self.runs.hasher().hash_one(marked_run);
        if let Some(&first_line) = self.runs.get(&hash)
            && self.bytes_from(first_line).starts_with(marked_run)
        {
            return first_line;
        }
        let first_line = self.lines.len() as u32;
        run::push_padded(&mut self.lines, marked_run);
        self.runs.insert(hash, first_line);
        first_line
    }
}

pub(super) fn starts_number(byte: u8) -> bool {
    byte == b'-' || byte.is_ascii_digit()
}

#[inline(always)]
fn low_bits(byte: u8) -> usize {
    usize::from(byte & 0x7f)
}

/// The children of a switch that one byte of a marked run claims.
fn children_for(byte: u8) -> impl Iterator<Item = usize> {
    let number_starts = if byte == NUMBER_MARK {
        NUMBER_STARTS
    } else {
        &[]
    };
    number_starts.iter().copied().chain([byte]).map(low_bits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;
    use crate::format::json::{JsonDecoder, JsonMemory, Learning};
    use crate::store::builder::BuildOptions;
    use crate::store::{Dataset, Intake};

    /// Each of A, B and C comes twice, because a small input teaches only the shapes that repeat.
    /// The last two elements are the ones that the module's documentation says will match.
    const EXAMPLE: &str = concat!(
        r#"[{"@type":"Package","@id":"a0","elementId":"a0"}"#,
        r#",{"@type":"Package","@id":"a","elementId":"a"}"#,
        r#",{"@type":"Package","@id":"b0","declaredName":"shaft","owner":{"@id":"a"}}"#,
        r#",{"@type":"Package","@id":"b","declaredName":"rotor","owner":{"@id":"a"}}"#,
        r#",{"@type":"Package","@id":"c0","elementId":"x0"}"#,
        r#",{"@type":"Package","@id":"c","elementId":"x"}"#,
        r#",{"@type":"Package","@id":"m","declaredName":"motor","owner":{"@id":"n"}}"#,
        r#",{"@type":"Package","@id":"n","elementId":"y"}]"#,
    );

    fn describe(automaton: &Automaton, pointer: Pointer) -> String {
        let Some(switch) = pointer.switch() else {
            return format!("edge {}", pointer.edge_index());
        };
        let mut children = Vec::new();
        for (byte, &child) in (0u8..).zip(&automaton.switches[switch.index]) {
            if child != Pointer::NOWHERE {
                children.push(format!(
                    "{} -> {}",
                    char::from(byte),
                    describe(automaton, child)
                ));
            }
        }
        format!("byte {}: {}", switch.offset, children.join(", "))
    }

    #[test]
    fn the_documented_example_is_what_is_learned() {
        // The spaces keep the last elements away from the end of the input, where nothing matches.
        let input = format!("{EXAMPLE}{:200}", "");
        let options = BuildOptions {
            limits: Limits::default(),
            skip_derived: false,
            scalar: false,
        };
        let mut intake = Intake::new(Dataset::new(0), options);
        intake.dataset.store.make_room(input.len()).unwrap();
        let mut memory = JsonMemory::new(Learning::default());
        JsonDecoder::default()
            .parse(&mut intake, &mut memory, input.as_bytes(), true)
            .unwrap();
        assert_eq!(intake.dataset.len(), 8);
        #[cfg(feature = "test-hooks")]
        assert_eq!(memory.items_on_general_path, 6);

        let templates = memory.templates.unwrap();
        let automaton = &templates.tables.automaton;
        let mut learned = Vec::new();
        for (index, set) in templates.sets.iter().enumerate() {
            learned.push(format!(
                "set {index} -> {}",
                describe(automaton, set.roots[1])
            ));
        }
        for (index, edge) in automaton.edges.iter().enumerate() {
            let run = str::from_utf8(automaton.marked_run(index)).unwrap();
            let action = format!("{:?}", edge.action);
            let next = match edge.action {
                Action::End => format!("ending {}", edge.operand),
                _ => format!("-> {}", describe(automaton, edge.next(Exit::First))),
            };
            learned.push(format!("edge {index}  {run:29}{action:16}{next}"));
        }

        let documented: Vec<_> = include_str!("automaton.rs")
            .lines()
            .skip_while(|line| *line != "//! ```text")
            .skip(1)
            .take_while(|line| *line != "//! ```")
            .map(|line| line.trim_start_matches("//! "))
            .collect();
        assert_eq!(learned, documented);
    }
}
