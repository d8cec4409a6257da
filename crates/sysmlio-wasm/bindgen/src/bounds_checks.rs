//! Makes all failed bounds checks end in one panic, which shortens the download.
//!
//! Rust gives each of the module's thousand bounds checks code that passes on its index, its length
//! and its place in the source, and none of that compresses well. Stable Rust has no setting that
//! leaves it out. The checks themselves stay, and every other panic keeps its message and place.
//! To find a check that has failed, give the same input to a native build.

use std::collections::HashSet;

use anyhow::{Context, Result};
use walrus::ir::{Instr, InstrSeq, Value, Visitor, dfs_in_order};
use walrus::{ConstExpr, DataKind, FunctionId, Module};

/// The ends of the names of the functions that the standard library calls when a check fails. The
/// last argument of each is the address of a `std::panic::Location`.
const REPORTERS: [&str; 3] = [
    "::panic_bounds_check",
    "::slice_index_fail",
    "::slice_error_fail",
];
/// The export that takes their place. It is in `../src/panic.rs`.
const SHARED_PANIC: &str = "outOfBounds";
/// The size of a `Location`: the address and length of a file name, a line and a column.
const LOCATION_BYTES: usize = 16;

pub fn share_one_panic(module: &mut Module) -> Result<()> {
    let shared_panic = module.exports.get_func(SHARED_PANIC)?;
    let reporters = find_reporters(module);
    erase_locations(module, &reporters)?;
    // The arguments are unused after this, so wasm-opt removes the code that computes them.
    for reporter in reporters {
        let function = module.funcs.get_mut(reporter).kind.unwrap_local_mut();
        let mut body = function.builder_mut().func_body();
        body.instrs_mut().clear();
        body.call(shared_panic).unreachable();
    }
    Ok(())
}

/// A reporter that another version of Rust has renamed is not found, which only costs size.
fn find_reporters(module: &Module) -> Vec<FunctionId> {
    let is_reporter = |name: &str| {
        name.starts_with("core") && REPORTERS.iter().any(|ending| name.ends_with(ending))
    };
    module
        .funcs
        .iter()
        .filter(|function| function.name.as_deref().is_some_and(is_reporter))
        .map(|function| function.id())
        .collect()
}

/// Overwrites with zeros the locations that only the reporters are given, and the names of files that only those have,
/// since wasm-opt does not remove unused data.
fn erase_locations(module: &mut Module, reporters: &[FunctionId]) -> Result<()> {
    let mut constants = Constants {
        reporters,
        locations: HashSet::new(),
        others: HashSet::new(),
    };
    for (_, function) in module.funcs.iter_local() {
        dfs_in_order(&mut constants, function, function.entry_block());
    }

    let (segment, start) = module
        .data
        .iter()
        .find_map(|segment| match segment.kind {
            DataKind::Active {
                offset: ConstExpr::Value(Value::I32(start)),
                ..
            } => Some((segment.id(), start)),
            _ => None,
        })
        .context("the module has no constant data")?;
    let data = &mut module.data.get_mut(segment).value;
    let mut file_names = HashSet::new();
    for address in constants.locations.difference(&constants.others) {
        let offset = usize::try_from(address - start)?;
        let location = data
            .get_mut(offset..offset + LOCATION_BYTES)
            .context("a panic's location lies outside the constant data")?;
        if let [address, length, ..] = words(location).collect::<Vec<_>>()[..] {
            file_names.insert(address..address + length);
        }
        location.fill(0);
    }

    // Any number that looks like an address within a file's name keeps that name.
    let mut numbers = constants.others;
    for segment in module.data.iter() {
        numbers.extend(words(&segment.value));
    }
    let data = &mut module.data.get_mut(segment).value;
    for name in file_names {
        if !name.clone().any(|address| numbers.contains(&address)) {
            data[usize::try_from(name.start - start)?..usize::try_from(name.end - start)?].fill(0);
        }
    }
    Ok(())
}

fn words(bytes: &[u8]) -> impl Iterator<Item = i32> {
    let (words, _) = bytes.as_chunks();
    words.iter().map(|&word| i32::from_le_bytes(word))
}

/// The 32-bit constants in the module's code.
struct Constants<'a> {
    reporters: &'a [FunctionId],
    /// Those that are the last argument of a reporter.
    locations: HashSet<i32>,
    /// Those with any other use.
    others: HashSet<i32>,
}

impl Visitor<'_> for Constants<'_> {
    fn start_instr_seq(&mut self, block: &InstrSeq) {
        for (position, (instruction, _)) in block.iter().enumerate() {
            if let Instr::Const(constant) = instruction
                && let Value::I32(value) = constant.value
            {
                match block.get(position + 1) {
                    Some((Instr::Call(call), _)) if self.reporters.contains(&call.func) => {
                        self.locations.insert(value)
                    }
                    _ => self.others.insert(value),
                };
            }
        }
    }
}
