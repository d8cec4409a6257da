//! Takes the details of panics out of the module. Every check stays, and a failed one still throws.

use anyhow::{Context, Result};
use walrus::ir::Value;
use walrus::{ConstExpr, DataKind, Module};

/// Parts of the names of the standard library's functions that only panic.
const PANICS: [&str; 10] = [
    "::panicking::panic_fmt",
    "::panicking::panic_bounds_check",
    "::panicking::panic_const::",
    "::panicking::assert_failed",
    "::panic_already_",
    "::slice_index_fail",
    "::slice_error_fail",
    "::len_mismatch_fail",
    "::unwrap_failed",
    "::expect_failed",
];
/// Those that mean that memory ran out. They become a bare trap.
const EXHAUSTIONS: [&str; 2] = ["::capacity_overflow", "::handle_alloc_error"];

/// Makes each panic call `panicked`, so that wasm-opt drops the arguments of thousands of calls, and their printing.
pub fn shorten(module: &mut Module) -> Result<()> {
    let panicked = module
        .exports
        .get_func("panicked")
        .context("the module does not export `panicked`")?;
    for function in module.funcs.iter_mut() {
        let is_among = |parts: &[&str]| {
            parts.iter().any(|part| {
                function
                    .name
                    .as_ref()
                    .is_some_and(|name| name.contains(part))
            })
        };
        let (is_panic, is_exhaustion) = (is_among(&PANICS), is_among(&EXHAUSTIONS));
        if is_panic || is_exhaustion {
            let mut body = function.kind.unwrap_local_mut().builder_mut().func_body();
            body.instrs_mut().clear();
            if is_panic {
                body.call(panicked);
            }
            body.unreachable();
        }
    }
    Ok(())
}

/// Zeroes each `Location`, which nothing reads now: the address and length of a `.rs` path, a line and a column.
/// The paths go too, as they name the builder's folders.
pub fn erase_locations(module: &mut Module) {
    for id in module
        .data
        .iter()
        .map(|segment| segment.id())
        .collect::<Vec<_>>()
    {
        let segment = module.data.get_mut(id);
        let DataKind::Active {
            offset: ConstExpr::Value(Value::I32(base)),
            ..
        } = segment.kind
        else {
            continue;
        };
        let original = segment.value.clone();
        let words: Vec<_> = original
            .as_chunks()
            .0
            .iter()
            .map(|&word| u32::from_le_bytes(word) as usize)
            .collect();
        for (index, fields) in words.windows(4).enumerate() {
            let Some(start) = fields[0].checked_sub(base as usize) else {
                continue;
            };
            let path = start..start + fields[1];
            if original
                .get(path.clone())
                .is_some_and(|own| own.ends_with(b".rs") && own.iter().all(|&byte| byte >= b' '))
            {
                segment.value[path].fill(0);
                segment.value[4 * index..][..16].fill(0);
            }
        }
    }
}
