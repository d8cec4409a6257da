//! What may follow a member of a gzip file: another member, or zero bytes up to the end.

use sysmlio::{ErrorKind, Model, ReadOptions};

use crate::support::*;

#[test]
fn members_are_joined_and_zero_bytes_at_the_end_are_padding() {
    let (start, rest) = EXAMPLE.split_at(1000);
    let expected = outcome(EXAMPLE, usize::MAX, ReadOptions::default());
    for members in [gzip(EXAMPLE), [gzip(start), gzip(rest), gzip(b"")].concat()] {
        for zeros in [0, 1, 9, 10_240] {
            let input = [members.clone(), vec![0; zeros]].concat();
            for chunk_size in [1, 512, usize::MAX] {
                let found = outcome(&input, chunk_size, ReadOptions::default());
                assert!(found == expected, "{zeros} zeros: {found}");
            }
        }
    }
}

#[test]
fn anything_else_after_a_member_is_an_error() {
    let member_after_zeros = [vec![0; 4], gzip(b"[]")].concat();
    for garbage in [
        &b"x"[..],
        b"\0\0x",
        b"\x1fnot a gzip header",
        &member_after_zeros,
    ] {
        let error = Model::from_slice(&[&gzip(EXAMPLE), garbage].concat()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Syntax, "{error}");
    }
}

#[test]
fn padding_does_not_hide_a_wrong_checksum() {
    let mut input = gzip(EXAMPLE);
    let checksum_start = input.len() - 8;
    input[checksum_start] ^= 1;
    input.extend([0; 100]);
    assert!(Model::from_slice(&input).is_err());
}
