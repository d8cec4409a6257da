//! Finds an order of a module's functions that gzip compresses well.
//!
//! Gzip sees a repetition only within the last 32 KB, so functions that resemble each other should
//! lie together. `rank-functions MODULE` names each function after its place in such an order, and
//! `wasm-opt --reorder-functions-by-name` then moves it there. The module must have no names yet.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fs;

use anyhow::{Context, Result};
use wasm_encoder::{NameMap, NameSection, Section};
use wasmparser::{Parser, Payload, TypeRef};

/// Two functions resemble each other if they share many *phrases*, which are runs of this many
/// bytes.
const PHRASE_BYTES: usize = 6;
/// How far back a phrase counts as recent. It is less than gzip's reach, because the function that
/// repeats the phrase has a length too.
const WINDOW_BYTES: usize = 24_000;

fn main() -> Result<()> {
    let path = std::env::args_os()
        .nth(1)
        .context("usage: rank-functions MODULE")?;
    let mut module = fs::read(&path)?;

    // The imported functions have the first indexes.
    let mut imported = 0;
    let mut bodies = Vec::new();
    for payload in Parser::new(0).parse_all(&module) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            _ => {}
        }
    }

    let mut names = NameMap::new();
    for (index, rank) in (imported..).zip(ranks(&bodies)) {
        names.append(index, &format!("{rank:06}"));
    }
    let mut section = NameSection::new();
    section.functions(&names);
    section.append_to(&mut module);
    Ok(fs::write(path, module)?)
}

/// The place of each function. The next is always the one with the largest share of recent phrases.
fn ranks(bodies: &[&[u8]]) -> Vec<usize> {
    let mut window = Window::new(bodies);
    let mut unplaced: Vec<usize> = (0..bodies.len()).collect();
    let mut ranks = vec![0; bodies.len()];
    for rank in 0..bodies.len() {
        let next = (unplaced.iter().copied())
            .max_by(|&left, &right| window.score(left).total_cmp(&window.score(right)))
            .expect("there is a function for each rank");
        unplaced.retain(|&function| function != next);
        ranks[next] = rank;
        window.push(next);
    }
    ranks
}

/// The functions that were placed last, and how much every function has in common with them.
struct Window<'a> {
    bodies: &'a [&'a [u8]],
    functions: VecDeque<usize>,
    bytes: usize,
    /// For each function, the phrases that it shares with any other, as indexes into `phrases`.
    phrases_of: Vec<Vec<usize>>,
    phrases: Vec<Phrase>,
    /// For each function, how many of its phrases are in the window.
    recent: Vec<usize>,
}

struct Phrase {
    /// The functions that contain it.
    users: Vec<usize>,
    users_in_window: usize,
}

impl<'a> Window<'a> {
    fn new(bodies: &'a [&'a [u8]]) -> Self {
        let mut users_by_phrase: HashMap<&[u8], Vec<usize>> = HashMap::new();
        for (function, body) in bodies.iter().enumerate() {
            for phrase in body.windows(PHRASE_BYTES).collect::<HashSet<_>>() {
                users_by_phrase.entry(phrase).or_default().push(function);
            }
        }
        let mut phrases_of = vec![Vec::new(); bodies.len()];
        let mut phrases = Vec::new();
        for users in users_by_phrase.into_values() {
            if users.len() > 1 {
                for &user in &users {
                    phrases_of[user].push(phrases.len());
                }
                phrases.push(Phrase {
                    users,
                    users_in_window: 0,
                });
            }
        }
        Self {
            bodies,
            functions: VecDeque::new(),
            bytes: 0,
            phrases_of,
            phrases,
            recent: vec![0; bodies.len()],
        }
    }

    /// The share of a function's phrases that are recent. The constant favours long functions, which
    /// have more to gain.
    fn score(&self, function: usize) -> f64 {
        self.recent[function] as f64 / (self.phrases_of[function].len() + 25) as f64
    }

    fn push(&mut self, function: usize) {
        self.functions.push_back(function);
        self.bytes += self.bodies[function].len();
        for &index in &self.phrases_of[function] {
            let phrase = &mut self.phrases[index];
            if phrase.users_in_window == 0 {
                phrase.users.iter().for_each(|&user| self.recent[user] += 1);
            }
            phrase.users_in_window += 1;
        }
        while self.bytes > WINDOW_BYTES
            && let Some(oldest) = self.functions.pop_front()
        {
            self.bytes -= self.bodies[oldest].len();
            for &index in &self.phrases_of[oldest] {
                let phrase = &mut self.phrases[index];
                phrase.users_in_window -= 1;
                if phrase.users_in_window == 0 {
                    phrase.users.iter().for_each(|&user| self.recent[user] -= 1);
                }
            }
        }
    }
}
