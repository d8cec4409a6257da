//! Stable sorting that costs a browser's download almost nothing.
//!
//! The standard library compiles a sort of its own for each use, and each adds about 2 KB to the
//! gzipped WebAssembly module. So every sort of the library goes through here, and there all share
//! one.

use std::cmp::Ordering;

pub(crate) fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if cfg!(target_arch = "wasm32") {
        sort_through_positions(items, &compare);
    } else {
        items.sort_by(compare);
    }
}

pub(crate) fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |left, right| key(left).cmp(&key(right)));
}

pub(crate) fn sort<T: Ord>(items: &mut [T]) {
    sort_by(items, T::cmp);
}

fn sort_through_positions<T>(items: &mut [T], compare: &dyn Fn(&T, &T) -> Ordering) {
    let compare_at = |left: usize, right: usize| compare(&items[left], &items[right]);
    for (left, right) in swaps_that_sort(items.len(), &compare_at) {
        items.swap(left, right);
    }
}

#[inline(never)]
fn swaps_that_sort(
    length: usize,
    compare_at: &dyn Fn(usize, usize) -> Ordering,
) -> Vec<(usize, usize)> {
    let mut swaps = Vec::new();
    if (1..length).all(|position| compare_at(position - 1, position).is_le()) {
        return swaps;
    }
    // For each place, where its item is now.
    let mut sources = sorted_positions(length, compare_at);
    // The item that was at `start` is passed along its cycle, until it reaches its own place.
    for start in 0..length {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start || source == place {
                break;
            }
            swaps.push((place, source));
            place = source;
        }
    }
    swaps
}

/// A merge sort, which is a tenth of the size of the standard library's sort.
fn sorted_positions(length: usize, compare_at: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..length).collect();
    let mut merged = positions.clone();
    let mut run_length = 1;
    while run_length < length {
        for (runs, out) in positions
            .chunks(2 * run_length)
            .zip(merged.chunks_mut(2 * run_length))
        {
            let (mut left, mut right) = runs.split_at(run_length.min(runs.len()));
            for place in out {
                let takes_right = left.is_empty()
                    || right
                        .first()
                        .is_some_and(|&next| compare_at(next, left[0]).is_lt());
                let run = if takes_right { &mut right } else { &mut left };
                (*place, *run) = (run[0], &run[1..]);
            }
        }
        std::mem::swap(&mut positions, &mut merged);
        run_length *= 2;
    }
    positions
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn sorting_through_positions_equals_a_stable_sort(keys in prop::collection::vec(0..20u8, 0..100)) {
            let mut items: Vec<_> = keys.into_iter().zip(0..).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|&(key, _)| key);
            super::sort_through_positions(&mut items, &|left, right| left.0.cmp(&right.0));
            prop_assert_eq!(items, expected);
        }
    }
}
