//! Reading one large JSON array on several threads.
//!
//! The input is cut where an element seems to end, and each later part is read into a model of its own. A part is
//! taken only if the reading before it stopped exactly at its start, and if it holds nothing but new elements that
//! needed no repair. From the first part that is not, one thread reads on, so the result is always that of one thread.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Loader;
use super::input::{Input, PIECE};
use crate::{Error, ReadOptions};

/// Smaller parts do not pay for their merging.
const MIN_PART: u64 = if cfg!(test) { 256 } else { 8 << 20 };

pub(super) enum Source<'a> {
    Memory(&'a [u8]),
    #[cfg(all(feature = "fs", unix))]
    File(&'a std::fs::File),
}

impl Source<'_> {
    /// Hands over `range` piece by piece, for as long as `take` wants more. The input may end before the range does.
    fn pieces(&self, range: Range<u64>, mut take: impl FnMut(&[u8]) -> Result<bool, Error>) -> Result<(), Error> {
        let (mut at, mut _buffer) = (range.start, Vec::<u8>::new());
        loop {
            let length = (range.end - at).min(PIECE as u64) as usize;
            let piece = match self {
                Self::Memory(bytes) => &bytes[at as usize..bytes.len().min(at as usize + length)],
                #[cfg(all(feature = "fs", unix))]
                Self::File(file) => {
                    _buffer.resize(length, 0);
                    match std::os::unix::fs::FileExt::read_at(*file, &mut _buffer, at) {
                        Err(error) if error.kind() == std::io::ErrorKind::Interrupted => continue,
                        result => &_buffer[..result?],
                    }
                }
            };
            if piece.is_empty() || !take(piece)? {
                return Ok(());
            }
            at += piece.len() as u64;
        }
    }

    /// Where the parts begin, and then the end of any input.
    fn cuts(&self, size: u64, threads: usize) -> Result<Vec<u64>, Error> {
        let (parts, mut cuts) = ((threads as u64).min(size / MIN_PART), vec![0]);
        for from in (1..parts).map(|part| size / parts * part) {
            self.pieces(from..from + size / parts, |piece| {
                cuts.extend(guess_boundary(piece).map(|at| from + at as u64));
                Ok(false)
            })?;
        }
        cuts.push(u64::MAX);
        Ok(cuts)
    }
}

/// Just after an object that is followed by one with more to it than a reference has.
fn guess_boundary(bytes: &[u8]) -> Option<usize> {
    let is_boundary = |at: &usize| {
        let next = [b",", b"{", b"\""]
            .iter()
            .try_fold(&bytes[*at..], |rest, &token| rest.trim_ascii_start().strip_prefix(token));
        next.is_some_and(|rest| {
            rest.iter().find(|byte| matches!(byte, b',' | b'{' | b'}')).is_some_and(|&byte| byte != b'}')
        })
    };
    (1..bytes.len()).filter(|&at| bytes[at - 1] == b'}').find(is_boundary)
}

/// Reads a part as if the array had begun before it. Gives nothing unless the part is fit to be taken.
fn read_part(
    source: &Source,
    range: Range<u64>,
    size: u64,
    options: ReadOptions,
    is_wanted: &AtomicBool,
) -> Option<Loader> {
    let (mut part, is_last) = (Loader::with_options(options), range.end == u64::MAX);
    part.input = Some(Input::within_array());
    part.intake.leave_change_set_open();
    part.expect_bytes(range.end.min(size) - range.start);
    let mut is_whole = true;
    let take = |piece: &[u8]| {
        part.push(piece)?;
        is_whole = part.intake.is_plain() && is_wanted.load(Ordering::Relaxed);
        Ok(is_whole)
    };
    source.pieces(range, take).ok()?;
    let input = part.input.as_mut().filter(|_| is_whole)?;
    let has_ended =
        if is_last { input.end(&mut part.intake).is_ok() } else { input.pause(&mut part.intake).ok()?.is_some() };
    (has_ended && part.intake.is_plain()).then_some(part)
}

impl Loader {
    /// Reads a whole input, and returns how many of its parts came from other threads.
    pub(super) fn read_in_parts(&mut self, source: &Source, size: u64) -> Result<usize, Error> {
        let is_fresh = self.input.is_none();
        let cuts = self.attempt(|_, intake| source.cuts(size, if is_fresh { intake.options.threads } else { 1 }))?;
        let is_wanted = &AtomicBool::new(true);
        self.expect_bytes(size);
        let taken = std::thread::scope(|scope| {
            let start = |cut: &[u64]| {
                let (range, options) = (cut[0]..cut[1], self.intake.options.clone());
                std::thread::Builder::new()
                    .spawn_scoped(scope, move || read_part(source, range, size, options, is_wanted))
            };
            let workers: Vec<_> = cuts[1..].windows(2).map(start).collect();
            let taken = self.push_range(source, 0..cuts[1]).and_then(|()| self.take_parts(workers));
            is_wanted.store(false, Ordering::Relaxed);
            taken
        })?;
        match cuts[taken + 1] {
            // The last part has seen the end.
            u64::MAX if taken > 0 => self.close_input(),
            rest => self.push_range(source, rest..u64::MAX).and_then(|()| self.end_input())?,
        }
        Ok(taken)
    }

    fn push_range(&mut self, source: &Source, range: Range<u64>) -> Result<(), Error> {
        let read =
            if range.is_empty() { Ok(()) } else { source.pieces(range, |piece| self.push(piece).map(|()| true)) };
        read.inspect_err(|error| self.failure = Some(error.kind()))
    }

    fn take_parts(
        &mut self,
        workers: Vec<std::io::Result<std::thread::ScopedJoinHandle<Option<Loader>>>>,
    ) -> Result<usize, Error> {
        let count = workers.len();
        for (index, worker) in workers.into_iter().enumerate() {
            let is_taken = self.attempt(|input, intake| {
                let Some(decoder) = input.pause(intake)? else { return Ok(false) };
                let Some(mut part) = worker.ok().and_then(|worker| worker.join().ok()?) else { return Ok(false) };
                if !intake.absorb(&part.intake)? {
                    return Ok(false);
                }
                if let Some(other) = part.input.as_mut().filter(|_| index + 1 < count) {
                    other.pause(&mut part.intake)?.into_iter().for_each(|other| decoder.skip_over(other));
                }
                Ok(true)
            })?;
            if !is_taken {
                return Ok(index);
            }
        }
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{Limits, WriteOptions};

    fn element(number: usize, rest: &str) -> String {
        let id = |number: usize| format!("{number:08x}-0000-4000-8000-00000000000f");
        let links =
            format!(r#""ownedRelationship":[{{"@id":"{}"}},{{"@id":"{}"}}]"#, id(number * 7 % 50), id(number + 20));
        format!(
            r#"{{"@type":"LiteralInteger","@id":"{}","value":{number},"aliasIds":["a{number}","b"],{links}{rest}}}"#,
            id(number)
        )
    }

    fn outcome(input: &str, threads: usize, limits: Limits) -> (String, usize) {
        let mut loader = Loader::with_options(ReadOptions::default().threads(threads).limits(limits));
        let taken = loader.read_in_parts(&Source::Memory(input.as_bytes()), input.len() as u64);
        let described = taken.and_then(|taken| {
            let (model, mut json) = (loader.finish()?, Vec::new());
            model.write(&mut json, &WriteOptions::default())?;
            Ok((format!("{} {:?} {:?}", String::from_utf8_lossy(&json), model.warnings(), model.unresolved()), taken))
        });
        described.unwrap_or_else(|error| (format!("{error:?}"), 0))
    }

    #[test]
    fn a_plain_array_is_shared_out() {
        let input =
            format!("[{}]", (0..40).map(|number| element(number, r#","x":"é\n""#)).collect::<Vec<_>>().join(" ,\n"));
        assert_eq!(outcome(&input, 4, Limits::default()), (outcome(&input, 1, Limits::default()).0, 3));
    }

    fn item(number: usize, kind: u8) -> String {
        match kind {
            0 => element(number, r#","body":"},{","x":"},{\"@type\":\"Package\",\"@id\":\"p\"},{","y":1"#),
            1 => element(number, r#","x":[{"a":1,"b":2},{"@type":"Package","@id":"q"},{"c":3,"d":4}]"#),
            2 => element(number, r#","isEnd":"true""#),
            3 => element(number % 7, r#","isEnd":true"#),
            4 => element(number % 7, ""),
            5 => format!(r#"{{"identity":{{"@id":"{:08x}-0000-4000-8000-00000000000f"}},"payload":null}}"#, number % 7),
            6 => r#"{"@type":"Project","@id":"no uuid"}"#.into(),
            7 => r#"{"@type":"Package","@id":"no uuid"}"#.into(),
            8 => format!(r#"{{"@type":"Commit","change":[{{"payload":{}}}]}}"#, element(number, "")),
            9 => format!(r#"{{"payload":{}}}"#, element(number % 30, r#","x":2"#)),
            10 => format!("{}]\n[{}", element(number, ""), element(number + 100, "")),
            11 => element(number, ",\n\"x\":tru"),
            _ => element(number, ""),
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn threads_change_no_model_warning_or_error(kinds in prop::collection::vec(any::<u8>(), 8..50), threads in 2..6usize, limit in 20..200u64, end in 0..9usize) {
            let items: Vec<_> = kinds.iter().enumerate().map(|(number, &kind)| item(number, kind)).collect();
            let input = format!("[{}{}", items.join(",\n"), ["", "]x", "]"][end.min(2)]);
            let limits = Limits::default().max_elements(limit);
            prop_assert_eq!(outcome(&input, threads, limits).0, outcome(&input, 1, limits).0);
        }
    }
}
