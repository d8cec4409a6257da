//! Compares the CPU's kernel with the scalar one, with every byte value in every position.

use uuid::Uuid;

use super::*;

const VALID_UUID: UuidText = *b"14c0aa22-5489-59b5-b438-ded26e83baf7";

struct AgreesWithScalar;

impl Task for AgreesWithScalar {
    type Output = ();

    fn run<K: Kernel>(self, kernel: K) {
        for position in 0..VALID_UUID.len() {
            for byte in 0..=u8::MAX {
                check_lower_case_uuid(kernel, position, byte);
                check_upper_case_uuid(kernel, position, byte);
                check_copy_plain(kernel, position, byte);
                // The two calls together cover every position of a line.
                check_lines(kernel, position, byte);
                check_lines(kernel, position + (LINE - VALID_UUID.len()), byte);
                check_blocks(kernel, position % BLOCK, byte);
            }
        }
    }
}

fn with_byte<const N: usize>(mut bytes: [u8; N], position: usize, byte: u8) -> [u8; N] {
    bytes[position] = byte;
    bytes
}

fn check_lower_case_uuid(kernel: impl Kernel, position: usize, byte: u8) {
    let text = with_byte(VALID_UUID, position, byte);
    let expected = Uuid::try_parse_ascii(&text)
        .ok()
        .filter(|_| !byte.is_ascii_uppercase());
    let expected_bytes = expected.map(Uuid::into_bytes);
    assert_eq!(Scalar.parse_uuid(&text, Case::Lower), expected_bytes);
    assert_eq!(kernel.parse_uuid(&text, Case::Lower), expected_bytes);
    assert_eq!(kernel.same_uuid(&text, &VALID_UUID), text == VALID_UUID);
    if let Some(uuid) = expected {
        assert_eq!(Scalar.format_uuid(uuid.as_bytes()), text);
        assert_eq!(kernel.format_uuid(uuid.as_bytes()), text);
        assert_eq!(Scalar.swap_uuid_order(uuid.as_bytes()), uuid.to_bytes_le());
        assert_eq!(kernel.swap_uuid_order(uuid.as_bytes()), uuid.to_bytes_le());
    }
}

fn check_upper_case_uuid(kernel: impl Kernel, position: usize, byte: u8) {
    let upper_case = VALID_UUID.map(|letter| letter.to_ascii_uppercase());
    let text = with_byte(upper_case, position, byte);
    let expected = Uuid::try_parse_ascii(&text)
        .ok()
        .filter(|_| !byte.is_ascii_lowercase());
    let expected_bytes = expected.map(Uuid::into_bytes);
    assert_eq!(Scalar.parse_uuid(&text, Case::Upper), expected_bytes);
    assert_eq!(kernel.parse_uuid(&text, Case::Upper), expected_bytes);
}

fn check_copy_plain(kernel: impl Kernel, position: usize, byte: u8) {
    let text = with_byte(VALID_UUID, position, byte);
    let plain_length = if scalar::is_plain(byte) {
        text.len()
    } else {
        position
    };
    let earlier_text = "é";
    let mut out = String::from(earlier_text);
    assert_eq!(kernel.copy_plain(&text, 0, &mut out), plain_length);
    assert_eq!(out.as_bytes()[earlier_text.len()..], text[..plain_length]);
}

fn check_lines(kernel: impl Kernel, position: usize, byte: u8) {
    let original = [b'a'; LINE];
    let line = with_byte(original, position, byte);
    assert_eq!(kernel.equal_lines(&line, &original), line == original);
    for length in 0..LINE {
        assert_eq!(
            kernel.lines_begin_alike(&line, &original, length),
            line[..length] == original[..length]
        );
    }
}

fn check_blocks(kernel: impl Kernel, position: usize, byte: u8) {
    let candidates = *b"a \xc0\x90";
    for fill in [b' ', b'\n', b'a'] {
        let original = [fill; BLOCK];
        let block = with_byte(original, position, byte);
        assert_eq!(
            kernel.equal_prefix(&block, &original),
            Scalar.equal_prefix(&block, &original)
        );
        assert_eq!(kernel.equal(&block, &original), byte == fill);
        assert_eq!(kernel.plain_prefix(&block), Scalar.plain_prefix(&block));
        assert_eq!(kernel.space_prefix(&block), Scalar.space_prefix(&block));
        assert_eq!(
            kernel.prefix_among(&block, candidates),
            Scalar.prefix_among(&block, candidates)
        );
        assert_eq!(kernel.newlines(&block), Scalar.newlines(&block));
    }
}

#[test]
fn the_vector_kernel_agrees_with_the_scalar_one() {
    eprintln!("kernel: {}", kernel_name(false));
    dispatch(false, AgreesWithScalar);
}
