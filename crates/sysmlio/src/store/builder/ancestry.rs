//! Puts commits in order by their `previousCommit`, and says which descends from which.
//!
//! Each commit gets a *rank*. That includes a commit which is only listed, without its changes, and
//! one which is only named as another's `previousCommit`.
//!
//! Invariant: a commit's parents have lower ranks than it has.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::RecordKind;
use crate::base::Map;
use crate::store::{CommitLinks, Dataset, Store};

/// For how many commits the ancestors are found at once, with one bit for each.
const BLOCK: usize = u64::BITS as usize;

/// The history as the inputs tell it. Its nodes are numbered in the order of first mention.
struct Graph<'a> {
    nodes: Vec<Node>,
    by_id: Map<&'a str, usize>,
}

#[derive(Default)]
struct Node {
    parents: Vec<usize>,
    children: Vec<usize>,
    /// Whether the commit itself was read, and not just its id in another commit.
    was_read: bool,
}

impl<'a> Graph<'a> {
    fn new(store: &Store) -> Self {
        Self {
            nodes: Vec::new(),
            by_id: Map::with_hasher(store.hasher()),
        }
    }

    /// The node with this id, which is added if it is new. Without an id it is always new.
    fn node(&mut self, id: Option<&'a str>) -> usize {
        let new_node = self.nodes.len();
        let node = id.map_or(new_node, |id| *self.by_id.entry(id).or_insert(new_node));
        if node == new_node {
            self.nodes.push(Node::default());
        }
        node
    }

    fn add(&mut self, commit: &'a CommitLinks) -> usize {
        let node = self.node(commit.id.as_deref());
        self.nodes[node].was_read = true;
        for id in &commit.previous {
            let parent = self.node(Some(id));
            self.nodes[node].parents.push(parent);
            self.nodes[parent].children.push(node);
        }
        node
    }

    /// The rank of each node. Where the history allows several orders, the order of reading
    /// decides. A commit in a cycle, or after one, loses its parents.
    fn ranks(&mut self) -> Vec<usize> {
        let nodes = &mut self.nodes;
        let mut unranked_parents: Vec<_> = nodes.iter().map(|node| node.parents.len()).collect();
        // A missing commit may descend from any that is ready, so it waits for them.
        let priority = |node: usize| Reverse((!nodes[node].was_read, node));
        let mut ready = BinaryHeap::new();
        for (node, &count) in unranked_parents.iter().enumerate() {
            if count == 0 {
                ready.push(priority(node));
            }
        }
        let mut ranks = vec![0; nodes.len()];
        let mut next_rank = 0;
        while let Some(Reverse((_, node))) = ready.pop() {
            ranks[node] = next_rank;
            next_rank += 1;
            for &child in &nodes[node].children {
                unranked_parents[child] -= 1;
                if unranked_parents[child] == 0 {
                    ready.push(priority(child));
                }
            }
        }
        for (node, &count) in unranked_parents.iter().enumerate() {
            if count > 0 {
                nodes[node].parents.clear();
                ranks[node] = next_rank;
                next_rank += 1;
            }
        }
        ranks
    }
}

pub(super) struct Ancestry {
    /// For each commit that was applied, its rank, unless nothing ties it to a history.
    pub ranks: Vec<Option<usize>>,
    /// By rank, the ranks of the parents.
    parents: Vec<Vec<usize>>,
    /// By rank, whether the commit itself was read.
    was_read: Vec<bool>,
    /// The block of ranks that `descendants` is about.
    block: Option<usize>,
    /// By rank, one bit for each commit of that block that descends from it.
    descendants: Vec<u64>,
}

impl Ancestry {
    /// Orders the commits that were applied. The dataset's records fill the gaps between them.
    pub fn new<'a>(applied: impl Iterator<Item = &'a CommitLinks>, dataset: &Dataset) -> Self {
        let mut listed = Vec::new();
        for record in dataset.records() {
            if record.kind() == RecordKind::Commit {
                listed.push(CommitLinks::of(record));
            }
        }
        let mut graph = Graph::new(&dataset.store);
        let mut applied_nodes = Vec::new();
        for commit in applied {
            applied_nodes.push((graph.add(commit), commit.tells_its_place));
        }
        for commit in &listed {
            graph.add(commit);
        }

        let node_ranks = graph.ranks();
        let mut parents = vec![Vec::new(); node_ranks.len()];
        let mut was_read = vec![false; node_ranks.len()];
        for (node, &rank) in graph.nodes.iter().zip(&node_ranks) {
            parents[rank].extend(node.parents.iter().map(|&parent| node_ranks[parent]));
            was_read[rank] = node.was_read;
        }
        let mut ranks = Vec::new();
        for (node, tells_its_place) in applied_nodes {
            let Node {
                parents, children, ..
            } = &graph.nodes[node];
            let is_tied = tells_its_place || !parents.is_empty() || !children.is_empty();
            ranks.push(is_tied.then_some(node_ranks[node]));
        }
        Self {
            ranks,
            parents,
            was_read,
            block: None,
            descendants: Vec::new(),
        }
    }

    /// Whether `newer` is `older` or descends from it. Each call whose `newer` lies in another
    /// block than the last one's walks the history, so callers ask in the order of `newer`.
    pub fn descends(&mut self, newer: usize, older: usize) -> bool {
        debug_assert!(older <= newer);
        let block = newer / BLOCK;
        if self.block != Some(block) {
            self.block = Some(block);
            let end = self.parents.len().min((block + 1) * BLOCK);
            self.descendants.clear();
            self.descendants.resize(end, 0);
            for rank in (0..end).rev() {
                if rank / BLOCK == block {
                    self.descendants[rank] |= 1 << (rank % BLOCK);
                }
                for &parent in &self.parents[rank] {
                    self.descendants[parent] |= self.descendants[rank];
                }
            }
        }
        self.descendants[older] & 1 << (newer % BLOCK) != 0
    }

    /// By rank, whether a gap in the chain lies just before that commit. A chain may begin with a
    /// commit that is missing, as when commits are applied to an export. That is a gap only if the
    /// applied commits go back to another beginning too.
    pub fn gaps(&self) -> Vec<bool> {
        let mut is_reached = vec![false; self.parents.len()];
        for &rank in self.ranks.iter().flatten() {
            is_reached[rank] = true;
        }
        let applied_count = is_reached.iter().filter(|&&is_applied| is_applied).count();
        let mut follows_missing = vec![false; self.parents.len()];
        let mut beginnings = 0;
        for (rank, parents) in self.parents.iter().enumerate().rev() {
            if !is_reached[rank] {
                continue;
            }
            beginnings += usize::from(parents.is_empty());
            for &parent in parents {
                is_reached[parent] = true;
                follows_missing[rank] |= !self.was_read[parent];
            }
        }
        if beginnings < 2 || applied_count < 2 {
            follows_missing.fill(false);
        }
        follows_missing
    }
}
