//! Finds the constants and the function pointers that only gated code can reach.
//!
//! In an optimised module an address is a number like any other. So this reads the module as the linker
//! wrote it, where a *relocation* marks each mention of a function or a constant. Later steps renumber
//! the functions, but leave every address and every slot of the function table where it was.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use anyhow::{Context, Result};
use wasmparser::{
    ElementItems, ExternalKind, KnownCustom, Linking, Parser, Payload, RelocationType, SymbolInfo,
    TypeRef,
};

/// The data segment that holds the constants. The others hold variables.
pub const CONSTANTS: usize = 0;

/// `../../bounds_checks.rs` replaces the body of this function, whose message needs tables of Unicode.
const REPLACED: &str = "::slice_error_fail";

/// What can be reached without passing through a gated function.
pub struct Reach {
    /// The positions in the element segment of the functions whose address is taken there.
    pub needed_slots: HashSet<usize>,
    /// The parts of the segment of [`CONSTANTS`] that are never read there.
    pub unneeded_constants: Vec<Range<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Function(u32),
    /// The pointer to the function with this index.
    Pointer(u32),
    /// The constant or variable with this index in the symbol table.
    Data(u32),
}

/// A relocation: where it lies in its section, its type, and the index of its symbol.
type Mention = (usize, RelocationType, u32);

/// What is needed of the linked module. All ranges count from the start of their section.
#[derive(Default)]
struct Linked<'a> {
    symbols: Vec<SymbolInfo<'a>>,
    exported: Vec<u32>,
    slots: Vec<u32>,
    bodies: HashMap<u32, Range<usize>>,
    segments: Vec<Range<usize>>,
    mentions_in_code: Vec<Mention>,
    mentions_in_data: Vec<Mention>,
}

impl Reach {
    /// `gated_names` are demangled.
    pub fn find(linked_module: &[u8], gated_names: &HashSet<&str>) -> Result<Self> {
        let linked = Linked::parse(linked_module)?;
        let reached = linked.reached(gated_names);

        // Strings may share their ends, so a byte moves only if no needed constant has it.
        let mut is_unneeded = vec![false; linked.segments[CONSTANTS].len()];
        for is_reached in [false, true] {
            for index in 0..linked.symbols.len() as u32 {
                if let Some((CONSTANTS, range)) = linked.place_of_data(index)
                    && reached.contains(&Item::Data(index)) == is_reached
                {
                    is_unneeded[range].fill(!is_reached);
                }
            }
        }
        let mut unneeded_constants = Vec::new();
        let mut start = 0;
        for run in is_unneeded.chunk_by(|left, right| left == right) {
            if run[0] {
                unneeded_constants.push(start..start + run.len());
            }
            start += run.len();
        }

        let is_needed =
            |&position: &usize| reached.contains(&Item::Pointer(linked.slots[position]));
        Ok(Self {
            needed_slots: (0..linked.slots.len()).filter(is_needed).collect(),
            unneeded_constants,
        })
    }
}

impl<'a> Linked<'a> {
    fn parse(module: &'a [u8]) -> Result<Self> {
        let mut linked = Self::default();
        let mut next_function = 0;
        let mut code_start = 0;
        let from = |start: usize, range: Range<usize>| range.start - start..range.end - start;
        for payload in Parser::new(0).parse_all(module) {
            match payload? {
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        next_function += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                    }
                }
                Payload::ExportSection(exports) => {
                    for export in exports {
                        let export = export?;
                        if export.kind == ExternalKind::Func {
                            linked.exported.push(export.index);
                        }
                    }
                }
                Payload::ElementSection(segments) => {
                    for segment in segments {
                        if let ElementItems::Functions(functions) = segment?.items {
                            linked.slots = functions.into_iter().collect::<Result<_, _>>()?;
                        }
                    }
                }
                Payload::CodeSectionStart { range, .. } => code_start = range.start,
                Payload::CodeSectionEntry(body) => {
                    let range = from(code_start, body.range());
                    linked.bodies.insert(next_function, range);
                    next_function += 1;
                }
                Payload::DataSection(segments) => {
                    let section_start = segments.range().start;
                    for segment in segments {
                        let segment = segment?;
                        let range = segment.range.end - segment.data.len()..segment.range.end;
                        linked.segments.push(from(section_start, range));
                    }
                }
                Payload::CustomSection(section) => {
                    linked.add_custom(section.name(), section.as_known())?
                }
                _ => {}
            }
        }
        (linked.mentions_in_code.first()).context("the module was linked without --emit-relocs")?;
        Ok(linked)
    }

    fn add_custom(&mut self, name: &str, section: KnownCustom<'a>) -> Result<()> {
        match section {
            KnownCustom::Linking(subsections) => {
                for subsection in subsections {
                    if let Linking::SymbolTable(symbols) = subsection? {
                        self.symbols = symbols.into_iter().collect::<Result<_, _>>()?;
                    }
                }
            }
            KnownCustom::Reloc(relocations) => {
                let mentions = match name {
                    "reloc.CODE" => &mut self.mentions_in_code,
                    "reloc.DATA" => &mut self.mentions_in_data,
                    _ => return Ok(()),
                };
                for entry in relocations.entries() {
                    let entry = entry?;
                    mentions.push((entry.offset as usize, entry.ty, entry.index));
                }
                mentions.sort_by_key(|&(offset, ..)| offset);
            }
            _ => {}
        }
        Ok(())
    }

    /// The segment of a constant or variable, and its bytes in that.
    fn place_of_data(&self, symbol_index: u32) -> Option<(usize, Range<usize>)> {
        let SymbolInfo::Data { symbol, .. } = self.symbols[symbol_index as usize] else {
            return None;
        };
        let place = symbol?;
        let start = place.offset as usize;
        Some((place.index as usize, start..start + place.size as usize))
    }

    fn reached(&self, gated_names: &HashSet<&str>) -> HashSet<Item> {
        let gated: HashSet<_> = (self.symbols.iter())
            .filter_map(|symbol| match *symbol {
                SymbolInfo::Func { index, name, .. } => {
                    let name = rustc_demangle::demangle(name?).to_string();
                    let is_cut = gated_names.contains(&*name) || name.ends_with(REPLACED);
                    is_cut.then_some(Item::Function(index))
                }
                _ => None,
            })
            .collect();
        let mut reached = HashSet::new();
        let mut pending: Vec<_> = self.exported.iter().copied().map(Item::Function).collect();
        while let Some(item) = pending.pop() {
            if !gated.contains(&item) && reached.insert(item) {
                pending.extend(self.mentioned_by(item));
            }
        }
        reached
    }

    fn mentioned_by(&self, item: Item) -> Vec<Item> {
        let (mentions, range) = match item {
            Item::Pointer(function) => return vec![Item::Function(function)],
            Item::Function(function) => {
                (&self.mentions_in_code, self.bodies.get(&function).cloned())
            }
            Item::Data(symbol) => {
                // A variable that starts as zero has no bytes in the module.
                let range = self.place_of_data(symbol).and_then(|(segment, range)| {
                    let start = self.segments.get(segment)?.start;
                    Some(start + range.start..start + range.end)
                });
                (&self.mentions_in_data, range)
            }
        };
        let range = range.unwrap_or_default();
        let first = mentions.partition_point(|&(offset, ..)| offset < range.start);
        let inside = (mentions[first..].iter()).take_while(|&&(offset, ..)| offset < range.end);
        inside
            .filter_map(|&(_, relocation, symbol)| match relocation {
                // Its index is that of a type, and not of a symbol.
                RelocationType::TypeIndexLeb => None,
                _ => match self.symbols[symbol as usize] {
                    SymbolInfo::Func { index, .. }
                        if relocation == RelocationType::FunctionIndexLeb =>
                    {
                        Some(Item::Function(index))
                    }
                    SymbolInfo::Func { index, .. } => Some(Item::Pointer(index)),
                    SymbolInfo::Data { .. } => Some(Item::Data(symbol)),
                    _ => None,
                },
            })
            .collect()
    }
}
