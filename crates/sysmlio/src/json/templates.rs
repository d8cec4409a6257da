//! What the fast path has learned about an input: an automaton over whole runs of constant bytes.
//!
//! An item is cut at its holes (ids, strings, numbers). The bytes between two holes, with all their keys, booleans and
//! white space, are one edge. Where several edges may follow, switches pick one by the bytes in which they differ.

use std::ops::Range;

use crate::simd::{BLOCK, Block};
use crate::store::{Map, ShapeId};

/// An edge below `SWITCHES`, a switch from there on, or `NOWHERE`.
pub(super) type Target = u16;
pub(super) const NOWHERE: Target = 0;
pub(super) const SWITCHES: Target = 0xe000;
const MAX_BLOCKS: usize = (2 << 20) / BLOCK;

/// What follows an edge's bytes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Action {
    /// The first mention of the element's own id.
    OwnId,
    OwnIdAgain,
    /// A reference, or the first of a list. The nil UUID takes the other exit.
    Link,
    /// A further reference of a list. The same edges may follow again.
    NextLink,
    Text,
    /// An integer. A real takes the other exit.
    Number,
    /// A string that is checked and dropped.
    Skip,
    NextSkip,
    Element,
    /// An element in a `{payload, identity}` envelope.
    Change,
}

/// A part of an item that may differ in others of its template.
#[derive(Clone)]
pub(super) struct Hole {
    pub span: Range<usize>,
    pub action: Action,
    pub other_exit: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub first_block: u32,
    pub length: u16,
    pub newlines: u16,
    /// The two exits, or the shape when the item ends here.
    pub next: [Target; 2],
    pub action: Action,
}

impl Edge {
    #[inline(always)]
    pub fn shape(&self) -> ShapeId {
        ShapeId::from(self.next[0]) | ShapeId::from(self.next[1]) << 16
    }
}

/// A target for the low seven bits of a byte.
type Switch = [Target; 128];

/// Somewhere that holds a target.
#[derive(Clone, Copy)]
enum Place {
    Root(usize),
    Exit(Target, usize),
    Child(Target, usize),
}

pub(crate) struct Templates {
    /// For items outside and inside an array.
    pub(super) roots: [Target; 2],
    pub(super) edges: Vec<Edge>,
    pub(super) switches: Vec<Switch>,
    /// By switch, which byte it looks at.
    pub(super) offsets: Vec<u16>,
    pub(super) blocks: Vec<Block>,
    /// Equal runs are stored once, which keeps more of them in the cache.
    runs: Map<u64, u32>,
}

impl Default for Templates {
    fn default() -> Self {
        let nowhere = Edge { first_block: 0, length: 0, newlines: 0, next: [NOWHERE; 2], action: Action::Skip };
        Self {
            roots: [NOWHERE; 2],
            edges: vec![nowhere],
            switches: Vec::new(),
            offsets: Vec::new(),
            blocks: Vec::new(),
            runs: Map::default(),
        }
    }
}

impl Templates {
    pub(super) fn is_full(&self) -> bool {
        self.edges.len() >= usize::from(SWITCHES)
            || self.switches.len() >= usize::from(Target::MAX - SWITCHES)
            || self.blocks.len() >= MAX_BLOCKS
    }

    /// Learns the item at `span`. Gives up where it would be ambiguous, and such items stay on the general path.
    pub(super) fn learn(
        &mut self,
        in_array: bool,
        bytes: &[u8],
        span: Range<usize>,
        holes: &[Hole],
        (ending, shape): (Action, ShapeId),
    ) -> Option<()> {
        let (mut place, mut at) = (Place::Root(in_array.into()), span.start);
        for hole in holes {
            let mut run = &bytes[at..hole.span.start];
            if hole.action == Action::Number {
                // Without its first digit the run would be a prefix of the one that goes on with `null`.
                run = &bytes[at..=hole.span.start];
            }
            let edge = self.edge(place, run, hole.action)?;
            if !matches!(hole.action, Action::NextLink | Action::NextSkip) {
                place = Place::Exit(edge, hole.other_exit.into());
            }
            at = hole.span.end;
        }
        let last = self.edge(place, &bytes[at..span.end], ending)?;
        self.edges[usize::from(last)].next = [shape as Target, (shape >> 16) as Target];
        Some(())
    }

    fn target(&mut self, place: Place) -> &mut Target {
        match place {
            Place::Root(root) => &mut self.roots[root],
            Place::Exit(edge, exit) => &mut self.edges[usize::from(edge)].next[exit],
            Place::Child(switch, byte) => &mut self.switches[usize::from(switch - SWITCHES)][byte],
        }
    }

    fn run(&self, edge: Target) -> &[u8] {
        let edge = &self.edges[usize::from(edge)];
        &self.blocks[edge.first_block as usize..].as_flattened()[..edge.length.into()]
    }

    /// Finds or adds the edge for `run` among those at `place`.
    fn edge(&mut self, mut place: Place, run: &[u8], action: Action) -> Option<Target> {
        let low_bits = |byte: u8| usize::from(byte & 0x7f);
        let mut nearest = *self.target(place);
        if nearest == NOWHERE {
            *self.target(place) = self.add_edge(run, action)?;
            return Some(*self.target(place));
        }
        while let Some(switch) = nearest.checked_sub(SWITCHES).map(usize::from) {
            let own = run.get(usize::from(self.offsets[switch])).map(|&byte| self.switches[switch][low_bits(byte)]);
            nearest = own.iter().chain(&self.switches[switch]).copied().find(|&child| child != NOWHERE)?;
        }
        let Some(offset) = run.iter().zip(self.run(nearest)).position(|(own, other)| own != other) else {
            let is_same = run.len() == self.run(nearest).len() && self.edges[usize::from(nearest)].action == action;
            return is_same.then_some(nearest);
        };
        let (own_byte, other_byte) = (low_bits(run[offset]), low_bits(self.run(nearest)[offset]));
        if own_byte == other_byte {
            return None;
        }

        // Offsets grow on the way down, so no switch looks past the end of a run below it.
        let edge = self.add_edge(run, action)?;
        loop {
            let below = *self.target(place);
            let switch_offset = below.checked_sub(SWITCHES).map(|index| self.offsets[usize::from(index)]);
            match switch_offset.map(usize::from) {
                Some(earlier) if earlier < offset => place = Place::Child(below, low_bits(run[earlier])),
                Some(same) if same == offset => {
                    *self.target(Place::Child(below, own_byte)) = edge;
                    return Some(edge);
                }
                _ => {
                    let mut children = [NOWHERE; 128];
                    (children[own_byte], children[other_byte]) = (edge, below);
                    *self.target(place) = SWITCHES + self.switches.len() as Target;
                    self.switches.push(children);
                    self.offsets.push(offset as u16);
                    return Some(edge);
                }
            }
        }
    }

    fn add_edge(&mut self, run: &[u8], action: Action) -> Option<Target> {
        let length = u16::try_from(run.len()).ok().filter(|_| !self.is_full())?;
        let hash = std::hash::BuildHasher::hash_one(self.runs.hasher(), run);
        let stored =
            self.runs.get(&hash).filter(|&&first| self.blocks[first as usize..].as_flattened().starts_with(run));
        let first_block = stored.copied().unwrap_or_else(|| {
            let first = self.blocks.len();
            // The matcher always reads one block past the full ones.
            self.blocks.resize(first + run.len() / BLOCK + 1, [0; BLOCK]);
            self.blocks[first..].as_flattened_mut()[..run.len()].copy_from_slice(run);
            self.runs.insert(hash, first as u32);
            first as u32
        });
        let newlines = run.iter().filter(|&&byte| byte == b'\n').count() as u16;
        self.edges.push(Edge { first_block, length, newlines, next: [NOWHERE; 2], action });
        Some((self.edges.len() - 1) as Target)
    }
}
