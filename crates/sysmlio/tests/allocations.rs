//! Counts allocations. The counter is global, so this is a program of its own with a single test.

use std::alloc::System;

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use sysmlio::{Class, Decoder, Format, Model, Property, WriteOptions};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// A model with this many elements. Every second one has a quoted Boolean, which needs a repair.
fn input(elements: usize, format: Format) -> Vec<u8> {
    let id = |number: usize| format!("{number:08x}-0000-4000-8000-00000000000f");
    let element = |number: usize| {
        let flag = ["true", "\"true\""][number % 2];
        let links = format!(
            r#"[{{"@id":"{}"}},{{"@id":"{}"}}]"#,
            id(number / 2),
            id(number + 1)
        );
        format!(
            r#"{{"@type":"PartUsage","@id":"{}","declaredName":"part\n{number}","isEnd":{flag},"ownedRelationship":{links},"x":1}}"#,
            id(number)
        )
    };
    let items: Vec<_> = (0..elements).map(element).collect();
    let json = format!("[{}]", items.join(",")).into_bytes();
    if format == Format::Json {
        return json;
    }
    let mut packed = Vec::new();
    Model::from_slice(&json)
        .unwrap()
        .write(&mut packed, &WriteOptions::new(format))
        .unwrap();
    packed
}

/// How often `work` allocates, and how many more bytes are in use while its result lives.
fn measure<T>(work: impl FnOnce() -> T) -> (usize, isize) {
    let region = Region::new(ALLOCATOR);
    let _result = work();
    let change = region.change();
    (
        change.allocations + change.reallocations,
        change.bytes_allocated as isize - change.bytes_deallocated as isize,
    )
}

fn loading_allocates_nothing_per_element(format: Format) {
    let [small_input, large_input] = [5_000, 100_000].map(|elements| input(elements, format));
    let [(small_allocations, _), (large_allocations, bytes)] =
        [&small_input, &large_input].map(|input| measure(|| Model::from_slice(input).unwrap()));
    assert!(
        large_allocations < small_allocations + 500,
        "{format:?}: {small_allocations} allocations, and then {large_allocations}"
    );
    assert!(bytes < 128 * 100_000, "{format:?}: {bytes} bytes");

    let stream = |input: &Vec<u8>| {
        let mut decoder = Decoder::new();
        decoder.push(input, |_| {}).unwrap();
        decoder
    };
    let [
        (small_allocations, small_bytes),
        (large_allocations, large_bytes),
    ] = [&small_input, &large_input].map(|input| measure(|| stream(input)));
    assert!(
        large_allocations < small_allocations + 2000 && large_bytes < small_bytes * 2,
        "{format:?}: {large_allocations} allocations, {large_bytes} bytes"
    );
}

fn repeated_edits_stay_bounded() {
    let (_, bytes) = measure(|| {
        let mut model = Model::new();
        let package = model.create(Class::Package).unwrap();
        for round in 0..20_000 {
            let part = model.add_member(package, Class::PartUsage).unwrap();
            model
                .set(package, Property::DeclaredName, &*format!("{round:0200}"))
                .unwrap();
            model.remove(part).unwrap();
        }
        model
    });
    assert!(bytes < 2 << 20, "{bytes} bytes");
}

#[test]
fn memory_follows_the_model_and_not_the_work() {
    loading_allocates_nothing_per_element(Format::Json);
    loading_allocates_nothing_per_element(Format::MessagePack);
    repeated_edits_stay_bounded();
}
