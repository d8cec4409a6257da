//! A tree of runs, in which templates share their beginnings.
//!
//! An *edge* is one run with the action that follows it. Where several edges may come next, *switches* pick one by
//! looking at single bytes in which they differ. A switch only guesses: the edge that it leads to is always compared
//! in full. On the way down through switches their offsets grow, so none looks past the end of a run below it.

use super::Action;
use super::run;
use crate::base::Map;
use crate::base::simd::{Kernel, LINE, Line};

// An input that never repeats itself must not fill the memory. These come to about 20 MB for one automaton.
const MAX_EDGES: usize = 1 << 18;
const MAX_SWITCHES: usize = 1 << 14;
const MAX_LINES: usize = (6 << 20) / LINE;

/// Ends a run before a number, so that a switch can tell it from the run that goes on with `null`. It stands for any
/// first byte of a number, and is never compared. Valid JSON never holds it.
const NUMBER_MARK: u8 = 1;
const NUMBER_STARTS: &[u8] = b"-0123456789";

/// Where matching goes on: nowhere, at an edge, or at a switch. A switch's target also holds the offset that it looks
/// at, which saves a load that the next one would wait for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Target(u32);

impl Target {
    const SWITCH: u32 = 1 << 31;
    /// It is past the last edge.
    const NOWHERE: Self = Self(Self::SWITCH - 1);

    fn of_switch(index: usize, offset: usize) -> Self {
        Self(Self::SWITCH | (index as u32) << 16 | offset as u32)
    }

    /// The index and the offset of a switch.
    #[inline(always)]
    fn switch(self) -> Option<(usize, usize)> {
        (self.0 >= Self::SWITCH).then_some((
            ((self.0 ^ Self::SWITCH) >> 16) as usize,
            (self.0 & 0xffff) as usize,
        ))
    }
}

impl Default for Target {
    fn default() -> Self {
        Self::NOWHERE
    }
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    first_line: u32,
    length: run::Length,
    /// Where to go on after the hole. A few kinds of hole have a second exit.
    pub exits: [Target; 2],
    pub action: Action,
    /// Whether the hole must begin with the first byte of a number.
    pub is_before_number: bool,
    /// Its meaning depends on the action.
    pub detail: u16,
}

/// One run of a template that is to be learned, and the hole after it.
pub(super) struct Step<'b> {
    pub run: &'b [u8],
    pub action: Action,
    pub is_before_number: bool,
    pub detail: u16,
    pub takes_second_exit: bool,
}

/// The line breaks in the runs of a template. A path through the automaton is one template, so they need not be
/// added up while matching.
pub(super) fn newlines(steps: &[Step]) -> u32 {
    steps
        .iter()
        .flat_map(|step| step.run)
        .filter(|&&byte| byte == b'\n')
        .count() as u32
}

/// A target for the low seven bits of a byte.
type Switch = [Target; 128];

/// Somewhere that holds a target.
#[derive(Clone, Copy)]
enum Place {
    Root,
    Exit { edge: usize, exit: usize },
    Child { switch: usize, byte: u8 },
}

#[derive(Default)]
pub(super) struct Automaton {
    edges: Vec<Edge>,
    switches: Vec<Switch>,
    lines: Vec<Line>,
    /// By its hash, the first line of each run. Equal runs are stored once, which keeps more of them in the cache.
    runs: Map<u64, u32>,
}

impl Automaton {
    /// Finds the edge at `target` whose run `input` begins with. Returns it, and what follows the run.
    #[inline(always)]
    pub fn follow<'b, K: Kernel>(
        &self,
        kernel: K,
        mut target: Target,
        input: &'b [u8],
    ) -> Option<(&Edge, &'b [u8])> {
        while let Some((switch, offset)) = target.switch() {
            target = self.switches.get(switch)?[low_bits(*input.get(offset)?)];
        }
        let edge = self.edges.get(target.0 as usize)?;
        Some((
            edge,
            run::strip(
                kernel,
                input,
                &self.lines,
                edge.first_line as usize,
                edge.length,
            )?,
        ))
    }

    pub fn is_full(&self) -> bool {
        self.edges.len() >= MAX_EDGES
            || self.switches.len() >= MAX_SWITCHES
            || self.lines.len() >= MAX_LINES
    }

    /// Adds a template below `root`, and returns the detail of its last edge, which is the earlier one if the template
    /// was known. Fails on a conflict or a run that is too long, before anything has been added, or when it is full.
    pub fn insert(&mut self, root: &mut Target, steps: &[Step]) -> Option<u16> {
        if steps.iter().any(|step| step.run.len() >= u16::MAX.into()) {
            return None;
        }
        let (mut place, mut detail, mut marked) = (Place::Root, None, Vec::new());
        for step in steps {
            marked.clear();
            marked.extend_from_slice(step.run);
            marked.extend(step.is_before_number.then_some(NUMBER_MARK));
            let edge = self.find_or_add(root, place, &marked, step)?;
            place = Place::Exit {
                edge,
                exit: step.takes_second_exit.into(),
            };
            detail = Some(self.edges[edge].detail);
        }
        detail
    }

    /// Returns the index of the edge at `place` for `step`. `run` has its number mark, if there is one.
    fn find_or_add(
        &mut self,
        root: &mut Target,
        mut place: Place,
        run: &[u8],
        step: &Step,
    ) -> Option<usize> {
        let first = *self.target(root, place);
        if first == Target::NOWHERE {
            let edge = self.add_edge(run, step)?;
            *self.target(root, place) = edge;
            return Some(edge.0 as usize);
        }
        let nearest = self.nearest_edge(first, run)?;
        let other = self.marked_run(nearest);
        let Some(offset) = run.iter().zip(other).position(|(new, known)| new != known) else {
            let edge = &self.edges[nearest];
            let is_same_hole = edge.action == step.action
                && (edge.action == Action::End || edge.detail == step.detail);
            return (run.len() == other.len() && is_same_hole).then_some(nearest);
        };
        let (new_byte, other_byte) = (run[offset], other[offset]);
        if meanings(new_byte).any(|new| meanings(other_byte).any(|known| new == known)) {
            return None;
        }

        let edge = self.add_edge(run, step)?;
        loop {
            let below = *self.target(root, place);
            match below.switch() {
                Some((switch, earlier)) if earlier < offset => {
                    place = Place::Child {
                        switch,
                        byte: run[earlier],
                    }
                }
                Some((switch, same)) if same == offset => {
                    self.route(switch, new_byte, edge);
                    return Some(edge.0 as usize);
                }
                _ => {
                    let switch = self.switches.len();
                    self.switches.push([Target::NOWHERE; 128]);
                    self.route(switch, other_byte, below);
                    self.route(switch, new_byte, edge);
                    *self.target(root, place) = Target::of_switch(switch, offset);
                    return Some(edge.0 as usize);
                }
            }
        }
    }

    /// An edge below `target` that shares as long a beginning with `run` as any other does.
    fn nearest_edge(&self, mut target: Target, run: &[u8]) -> Option<usize> {
        while let Some((switch, offset)) = target.switch() {
            let children = &self.switches[switch];
            let matching = run.get(offset).map(|&byte| children[low_bits(byte)]);
            target = matching
                .iter()
                .chain(children)
                .copied()
                .find(|&child| child != Target::NOWHERE)?;
        }
        Some(target.0 as usize)
    }

    fn route(&mut self, switch: usize, byte: u8, target: Target) {
        for child in meanings(byte) {
            self.switches[switch][child] = target;
        }
    }

    fn target<'a>(&'a mut self, root: &'a mut Target, place: Place) -> &'a mut Target {
        match place {
            Place::Root => root,
            Place::Exit { edge, exit } => &mut self.edges[edge].exits[exit],
            Place::Child { switch, byte } => &mut self.switches[switch][low_bits(byte)],
        }
    }

    fn marked_run(&self, edge: usize) -> &[u8] {
        let Edge {
            first_line,
            length,
            is_before_number,
            ..
        } = self.edges[edge];
        &self.lines[first_line as usize..].as_flattened()
            [..length.bytes() + usize::from(is_before_number)]
    }

    fn add_edge(&mut self, marked_run: &[u8], step: &Step) -> Option<Target> {
        if self.is_full() {
            return None;
        }
        let hash = std::hash::BuildHasher::hash_one(self.runs.hasher(), marked_run);
        let is_equal = |first: &u32| {
            self.lines[*first as usize..]
                .as_flattened()
                .starts_with(marked_run)
        };
        let first_line = self
            .runs
            .get(&hash)
            .copied()
            .filter(is_equal)
            .unwrap_or_else(|| {
                let first = self.lines.len() as u32;
                run::push_padded(&mut self.lines, marked_run);
                self.runs.insert(hash, first);
                first
            });
        self.edges.push(Edge {
            first_line,
            length: run::Length::of(step.run),
            exits: [Target::NOWHERE; 2],
            action: step.action,
            is_before_number: step.is_before_number,
            detail: step.detail,
        });
        Some(Target(self.edges.len() as u32 - 1))
    }
}

pub(super) fn starts_number(byte: u8) -> bool {
    byte == b'-' || byte.is_ascii_digit()
}

#[inline(always)]
fn low_bits(byte: u8) -> usize {
    usize::from(byte & 0x7f)
}

/// The children of a switch that a byte of a run stands for.
fn meanings(byte: u8) -> impl Iterator<Item = usize> {
    let numbers = if byte == NUMBER_MARK {
        NUMBER_STARTS
    } else {
        &[]
    };
    numbers.iter().copied().chain([byte]).map(low_bits)
}
