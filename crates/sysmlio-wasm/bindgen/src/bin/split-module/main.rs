//! Moves the code that needs the standard library's outline into a module of its own, which
//! `sysmlio/library` carries. A page that only loads and reads models then does not download it.
//!
//! `split-module LINKED MODULE PRIMARY SECONDARY` reads a module that still has its functions' names, and
//! what the linker wrote before that was optimised.
//!
//! - The *primary* module keeps the memory, the tables and the globals.
//! - The *secondary* one has the [gated](GATES) functions, and all the code and the constants that only they
//!   [reach]. It imports the rest from the primary: functions from its table, and all else from its exports.
//! - The primary reaches it only through slots of the function table. Instantiating the secondary
//!   fills them, and until then they lead to a panic.

mod reach;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use walrus::ir::{Value, Visitor, dfs_in_order};
use walrus::{
    ConstExpr, DataId, DataKind, ElementId, ElementItems, ElementKind, ExportItem, FunctionBuilder,
    FunctionId, FunctionKind, GlobalKind, ImportKind, ImportedFunction, Module, ModuleConfig,
    TableId,
};

use crate::reach::{CONSTANTS, Reach};

/// How the names of the functions begin that never run without the outline.
///
/// A function that LLVM inlines into an ungated caller stays in the primary, so a large one needs
/// `#[inline(never)]`. Drop glue and other generic code is named after `core` or `alloc`, so it moves
/// only if no ungated function calls it.
const GATES: [&str; 41] = [
    // There is no value of these types without the outline.
    "sysmlio::semantics::inference::query::Query>",
    "sysmlio::semantics::inference::query::Search as",
    "sysmlio::semantics::inference::query::Memory>::forget_model",
    "sysmlio::semantics::library::outline::Outline>",
    "sysmlio::operations::query::lookup::Descent>",
    "sysmlio::io::write::full::FullWriter>::write_chunk",
    "core::ptr::drop_in_place::<sysmlio::semantics::inference::query::",
    "core::ptr::drop_in_place::<sysmlio::semantics::inference::expansion::",
    "core::ptr::drop_in_place::<sysmlio::format::xmi::",
    "core::ptr::drop_in_place::<sysmlio::store::project::",
    "alloc::sync::Arc<sysmlio::store::origins::Origins>>::drop_slow",
    "alloc::sync::Arc<sysmlio::base::finding::Details>>::drop_slow",
    "alloc::sync::Arc<sysmlio::operations::check::Additions>>::drop_slow",
    "sysmlio::api::results::append_places",
    "sysmlio::api::results::append_additions",
    // The callers of these have checked that there is an outline.
    "sysmlio::format::text::reader::read",
    "sysmlio::format::text::writer::write",
    "sysmlio::format::xmi::decoder::XmiDecoder>",
    "sysmlio::format::xmi::losses::find",
    "sysmlio::format::syson::read",
    "sysmlio::format::manifest::usage::warn_of_missing_projects",
    "sysmlio::io::read::archive::read",
    "sysmlio::io::write::encoder::begin_tree",
    "sysmlio::format::xmi::writer::XmiWriter>::write_chunk",
    "sysmlio::semantics::inference::expansion::Expansion>::with_outline",
    "sysmlio::semantics::inference::expansion::count_members",
    "sysmlio::operations::query::outer::",
    "sysmlio::operations::query::lookup::all_inferred",
    "sysmlio::model::element::Element>::inferred_entries",
    "sysmlio::operations::query::table::column::inferred_cell",
    "sysmlio::operations::diff::review::",
    "sysmlio::operations::diff::pairing::pair_the_rest",
    "sysmlio::operations::diff::Diff as core::fmt::Display>",
    "sysmlio::operations::query::search::search_with_inference",
    "sysmlio::io::read::model_files::belongs_to_model",
    "sysmlio_wasm::with_library::answer",
    "sysmlio_wasm::with_library::diff_text",
    // No label needs these, but only a file.
    "sysmlio::notation::printer::Printer>::clause",
    "sysmlio::notation::printer::Printer>::may_stand_in",
    // Only Sysmlio.Blazor asks for this, and it always imports the library.
    "sysmlio::format::object_batch::write",
    // JavaScript calls this once it has instantiated the secondary.
    "sysmlio::semantics::library::install",
];
/// LLVM and wasm-opt merge identical functions under one of their names, so a gated name may also
/// stand for an ungated function. That is taken to happen only below this many instructions.
const MERGEABLE_SIZE: u64 = 60;
/// The export that panics in place of a function of the secondary. It is in `../src/panic.rs`.
const ABSENCE_PANIC: &str = "rulesAreAbsent";
/// The name under which `js/sysmlio/src/engine.ts` gives the primary's exports to the secondary.
const PRIMARY: &str = "primary";
/// Likewise for the primary's function table, as an array. A slot takes a third of the room of an export.
const SLOTS: &str = "slots";

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(Into::into).collect();
    let [linked, whole, primary_path, secondary_path] = &arguments[..] else {
        bail!("usage: split-module LINKED MODULE PRIMARY SECONDARY")
    };
    let (linked, whole) = (fs::read(linked)?, fs::read(whole)?);
    let mut config = ModuleConfig::new();
    config.generate_name_section(false);
    config.generate_producers_section(false);

    // Each part is cut from its own copy. A plan holds ids of one copy, so each has its own plan.
    let mut primary = config.parse(&whole)?;
    Plan::new(&primary, &whole, &linked)?.cut_primary(&mut primary)?;
    let mut secondary = config.parse(&whole)?;
    Plan::new(&secondary, &whole, &linked)?.cut_secondary(&mut secondary)?;

    for (mut module, path) in [(primary, primary_path), (secondary, secondary_path)] {
        walrus::passes::gc::run(&mut module);
        module.emit_wasm_file(path)?;
    }
    Ok(())
}

/// What both parts must agree on.
struct Plan {
    table: TableId,
    /// The element segment that fills the table, from slot 1 on. Slot 0 is the null pointer.
    segment: ElementId,
    /// What the table holds once both parts are instantiated: the whole module's function pointers,
    /// then the moved functions that the primary calls, and then the others that the secondary calls.
    slots: Vec<FunctionId>,
    moved: BTreeSet<FunctionId>,
    /// The data segment of the constants, and the parts of it that move.
    constants: DataId,
    moved_constants: Vec<Range<usize>>,
    /// The moved functions that the primary calls, each with its position in `slots`.
    entrances: BTreeMap<FunctionId, usize>,
    /// The functions that the secondary imports, each with its position in `slots`.
    imported: BTreeMap<FunctionId, usize>,
    /// What else it imports, by name.
    shared: Vec<(String, ExportItem)>,
}

impl Plan {
    fn new(module: &Module, bytes: &[u8], linked: &[u8]) -> Result<Self> {
        let table = module.tables.main_function_table()?;
        let table = table.context("the module has no function table")?;
        let (segment, mut slots) = function_pointers(module)?;

        let gated = gated_functions(module)?;
        let gated_names = (gated.iter()).filter_map(|&id| module.funcs.get(id).name.as_deref());
        let reach = Reach::find(linked, &gated_names.collect())?;
        let constants = module.data.iter().nth(CONSTANTS);
        let exported = module
            .exports
            .iter()
            .filter_map(|export| match export.item {
                ExportItem::Function(function) => Some(function),
                _ => None,
            });
        // Only the primary has JavaScript's imports.
        let imported = module
            .imports
            .iter()
            .filter_map(|import| match import.kind {
                ImportKind::Function(function) => Some(function),
                _ => None,
            });
        let entries: Vec<_> = exported.chain(module.start).collect();
        let mut pending = entries.clone();
        pending.extend(imported.chain(reach.needed_slots.iter().map(|&position| slots[position])));
        let mut kept = BTreeSet::new();
        while let Some(function) = pending.pop() {
            if !gated.contains(&function) && kept.insert(function) {
                pending.extend(callees(module, function));
            }
        }
        let all = module.funcs.iter().map(|function| function.id());
        let moved: BTreeSet<_> = all.filter(|function| !kept.contains(function)).collect();

        let called_by = |callers: &BTreeSet<FunctionId>| -> BTreeSet<FunctionId> {
            (callers.iter().flat_map(|&caller| callees(module, caller))).collect()
        };
        let mut entrances = BTreeMap::new();
        let mut called_by_primary = called_by(&kept);
        called_by_primary.extend(entries);
        for &function in called_by_primary.intersection(&moved) {
            entrances.insert(function, slots.len());
            slots.push(function);
        }

        let mut imported = BTreeMap::new();
        for &function in called_by(&moved).intersection(&kept) {
            let known = slots.iter().position(|&slot| slot == function);
            imported.insert(function, known.unwrap_or(slots.len()));
            slots.extend(Some(function).filter(|_| known.is_none()));
        }

        let mut items: Vec<ExportItem> = Vec::new();
        items.extend(module.memories.iter().map(|it| ExportItem::from(it.id())));
        items.push(table.into());
        let other_tables = module.tables.iter().filter(|it| it.id() != table);
        items.extend(other_tables.map(|it| ExportItem::from(it.id())));
        items.extend(module.globals.iter().map(|it| ExportItem::from(it.id())));
        let mut shared: Vec<_> = (0..).map(|n: u32| n.to_string()).zip(items).collect();
        // The parts of two builds would link and then corrupt the memory. With the build's hash as
        // the memory's name, they do not link.
        let mut hasher = DefaultHasher::new();
        bytes.hash(&mut hasher);
        shared[0].0 = format!("build {:x}", hasher.finish());
        shared[1].0 = SLOTS.into();

        Ok(Self {
            table,
            segment,
            slots,
            moved,
            constants: constants.context("the module has no constants")?.id(),
            moved_constants: reach.unneeded_constants,
            entrances,
            imported,
            shared,
        })
    }

    fn cut_primary(&self, module: &mut Module) -> Result<()> {
        for (name, item) in &self.shared {
            module.exports.add(name, *item);
        }

        for range in &self.moved_constants {
            module.data.get_mut(self.constants).value[range.clone()].fill(0);
        }

        // A call through a slot of another type would trap without a message, so each type has its
        // own placeholder.
        let panic = module.exports.get_func(ABSENCE_PANIC)?;
        module.exports.remove(ABSENCE_PANIC)?;
        let mut placeholders = BTreeMap::new();
        let mut slots = self.slots.clone();
        for slot in slots.iter_mut().filter(|slot| self.moved.contains(slot)) {
            let ty = module.types.get(module.funcs.get(*slot).ty()).clone();
            *slot = *placeholders.entry(ty.id()).or_insert_with(|| {
                let mut builder =
                    FunctionBuilder::new(&mut module.types, ty.params(), ty.results());
                builder.func_body().call(panic).unreachable();
                let arguments = ty.params().iter().map(|&ty| module.locals.add(ty));
                builder.finish(arguments.collect(), &mut module.funcs)
            });
        }
        let table = module.tables.get_mut(self.table);
        table.initial = u64::try_from(1 + slots.len())?;
        table.maximum = Some(table.initial);
        module.elements.get_mut(self.segment).items = ElementItems::Functions(slots);

        // An entrance only passes its arguments on. Nothing then refers to the other moved functions.
        for (&entrance, &position) in &self.entrances {
            let function = module.funcs.get_mut(entrance).kind.unwrap_local_mut();
            let (ty, arguments) = (function.ty(), function.args.clone());
            let mut body = function.builder_mut().func_body();
            body.instrs_mut().clear();
            for argument in arguments {
                body.local_get(argument);
            }
            body.i32_const(slot_at(position))
                .call_indirect(ty, self.table);
        }
        Ok(())
    }

    fn cut_secondary(&self, module: &mut Module) -> Result<()> {
        // The primary has done all that starts an instance.
        module.start = None;
        let exports: Vec<_> = module.exports.iter().map(|export| export.id()).collect();
        exports.into_iter().for_each(|id| module.exports.delete(id));
        let imports: Vec<_> = module.imports.iter().map(|import| import.id()).collect();
        imports.into_iter().for_each(|id| module.imports.delete(id));
        self.keep_only_moved_constants(module)?;
        module.elements.delete(self.segment);

        for (name, item) in &self.shared {
            import_from_primary(module, name, *item);
        }
        for (&id, &position) in &self.imported {
            let import = module
                .imports
                .add(SLOTS, &slot_at(position).to_string(), id);
            let function = module.funcs.get_mut(id);
            let ty = function.ty();
            function.kind = FunctionKind::Import(ImportedFunction { import, ty });
        }

        let table = module.tables.get_mut(self.table);
        table.maximum = None;
        table.elem_segments.clear();
        for (position, function) in self.slots.iter().enumerate() {
            if self.moved.contains(function) {
                let kind = ElementKind::Active {
                    table: self.table,
                    offset: ConstExpr::Value(Value::I32(slot_at(position))),
                };
                let items = ElementItems::Functions(vec![*function]);
                table.elem_segments.insert(module.elements.add(kind, items));
            }
        }
        Ok(())
    }

    /// Instantiating the secondary then writes them over the zeros that the primary has there.
    fn keep_only_moved_constants(&self, module: &mut Module) -> Result<()> {
        let segment = module.data.get_mut(self.constants);
        let constants = std::mem::take(&mut segment.value);
        let DataKind::Active {
            memory,
            offset: ConstExpr::Value(Value::I32(start)),
        } = segment.kind
        else {
            bail!("the constants have no fixed address")
        };
        let all: Vec<_> = module.data.iter().map(|data| data.id()).collect();
        all.into_iter().for_each(|id| module.data.delete(id));
        let segments = &mut module.memories.get_mut(memory).data_segments;
        segments.clear();
        for range in &self.moved_constants {
            let offset = ConstExpr::Value(Value::I32(start + i32::try_from(range.start)?));
            let kind = DataKind::Active { memory, offset };
            segments.insert(module.data.add(kind, constants[range.clone()].to_vec()));
        }
        Ok(())
    }
}

fn slot_at(position: usize) -> i32 {
    1 + position as i32
}

/// The one element segment that the linker writes, and its functions.
fn function_pointers(module: &Module) -> Result<(ElementId, Vec<FunctionId>)> {
    let segments: Vec<_> = module.elements.iter().collect();
    if let [segment] = segments[..]
        && let ElementKind::Active { offset, .. } = &segment.kind
        && let ConstExpr::Value(Value::I32(1)) = offset
        && let ElementItems::Functions(functions) = &segment.items
    {
        return Ok((segment.id(), functions.clone()));
    }
    bail!("the function table is not filled by one segment from slot 1 on")
}

/// The functions with a gated name that cannot stand for an ungated one too: those that are large,
/// and those that call a large one, since merged functions have the same callees.
fn gated_functions(module: &Module) -> Result<BTreeSet<FunctionId>> {
    let mut sizes = BTreeMap::new();
    for gate in GATES {
        let count = sizes.len();
        for (id, function) in module.funcs.iter_local() {
            let name = module.funcs.get(id).name.as_deref().unwrap_or_default();
            if plain_name(name).starts_with(gate) {
                sizes.insert(id, function.size());
            }
        }
        ensure!(sizes.len() > count, "no function's name begins with {gate}");
    }
    let is_large = |id: &FunctionId| sizes.get(id).is_some_and(|&size| size >= MERGEABLE_SIZE);
    let is_certain = |id: &FunctionId| is_large(id) || callees(module, *id).iter().any(is_large);
    Ok(sizes.keys().copied().filter(is_certain).collect())
}

/// Turns a name such as `<sysmlio[1f3a]::Model>::get` into `sysmlio::Model>::get`.
fn plain_name(name: &str) -> String {
    let mut pieces = name.trim_start_matches('<').split('[');
    let first = pieces.next().unwrap_or_default();
    pieces.fold(first.to_owned(), |plain, piece| {
        match piece.split_once(']') {
            Some((hash, rest)) if u64::from_str_radix(hash, 16).is_ok() => plain + rest,
            _ => format!("{plain}[{piece}"),
        }
    })
}

/// The functions that one calls directly.
fn callees(module: &Module, caller: FunctionId) -> Vec<FunctionId> {
    struct Callees(Vec<FunctionId>);
    impl Visitor<'_> for Callees {
        fn visit_function_id(&mut self, function: &FunctionId) {
            self.0.push(*function);
        }
    }

    let mut callees = Callees(Vec::new());
    if let FunctionKind::Local(function) = &module.funcs.get(caller).kind {
        dfs_in_order(&mut callees, function, function.entry_block());
    }
    callees.0
}

/// Replaces the definition of an item with an import. Its id stays, so the code needs no change.
fn import_from_primary(module: &mut Module, name: &str, item: ExportItem) {
    let imports = &mut module.imports;
    match item {
        ExportItem::Global(id) => {
            module.globals.get_mut(id).kind = GlobalKind::Import(imports.add(PRIMARY, name, id));
        }
        ExportItem::Memory(id) => {
            module.memories.get_mut(id).import = Some(imports.add(PRIMARY, name, id));
        }
        ExportItem::Table(id) => {
            module.tables.get_mut(id).import = Some(imports.add(PRIMARY, name, id));
        }
        _ => unreachable!("the plan shares nothing else by name"),
    }
}
