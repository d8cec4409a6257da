//! Sorting that is compiled once. Each use of the standard sort adds kilobytes to what a browser downloads.

use std::cmp::Ordering;

/// Unstable sorts.
pub(crate) trait Sort<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Sort<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if !cfg!(any(target_arch = "wasm32", test)) {
            return self.sort_unstable_by(compare);
        }
        let swaps = swaps(self.len(), &|a, b| compare(&self[a], &self[b]));
        swaps
            .into_iter()
            .enumerate()
            .for_each(|(place, other)| self.swap(place, other));
    }
}

/// For each place in turn, the place to swap it with.
#[inline(never)]
fn swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<_> = (0..length).collect();
    sources.sort_unstable_by(|&a, &b| compare(a, b));
    for place in 0..length {
        // An earlier swap may have moved the item on.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn it_sorts_as_the_standard_sort_does(mut items: Vec<u8>) {
        let mut expected = items.clone();
        expected.sort_unstable();
        items.order();
        assert_eq!(items, expected);
    }
}
