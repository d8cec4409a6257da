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
    let mut sources: Vec<usize> = (0..length).collect();
    sources.sort_unstable_by(|&left, &right| compare_at(left, right).then(left.cmp(&right)));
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
