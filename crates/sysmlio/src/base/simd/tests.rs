//! The CPU's kernel against its scalar twin, with every byte value in every position.

use super::*;

struct AgreesWithScalar;

impl Task for AgreesWithScalar {
    type Output = ();

    fn run<K: Kernel>(self, kernel: K) {
        for (position, byte) in
            (0..36).flat_map(|position| (0..=255).map(move |byte| (position, byte)))
        {
            let original = *b"14c0aa22-5489-59b5-b438-ded26e83baf7";
            let mut text = original;
            text[position] = byte;
            let expected = uuid::Uuid::try_parse_ascii(&text)
                .ok()
                .filter(|_| !byte.is_ascii_uppercase());
            assert_eq!(
                Scalar.parse_uuid(&text, Case::Lower),
                expected.map(uuid::Uuid::into_bytes)
            );
            assert_eq!(
                kernel.parse_uuid(&text, Case::Lower),
                Scalar.parse_uuid(&text, Case::Lower)
            );
            let mut upper = original.map(|letter| letter.to_ascii_uppercase());
            upper[position] = byte;
            let from_upper = uuid::Uuid::try_parse_ascii(&upper)
                .ok()
                .filter(|_| !byte.is_ascii_lowercase());
            assert_eq!(
                Scalar.parse_uuid(&upper, Case::Upper),
                from_upper.map(uuid::Uuid::into_bytes)
            );
            assert_eq!(
                kernel.parse_uuid(&upper, Case::Upper),
                Scalar.parse_uuid(&upper, Case::Upper)
            );
            let (mut copy, plain) = (
                String::from("é"),
                if scalar::is_plain(byte) { 36 } else { position },
            );
            assert_eq!(
                (
                    kernel.copy_plain(&text, 0, &mut copy),
                    &copy.as_bytes()[2..]
                ),
                (plain, &text[..plain])
            );
            assert_eq!(kernel.same_uuid(&text, &original), text == original);
            if let Some(uuid) = expected {
                assert_eq!(kernel.format_uuid(uuid.as_bytes()), text);
                assert_eq!(kernel.swap_uuid_order(uuid.as_bytes()), uuid.to_bytes_le());
                assert_eq!(Scalar.swap_uuid_order(uuid.as_bytes()), uuid.to_bytes_le());
                assert_eq!(Scalar.format_uuid(uuid.as_bytes()), text);
            }
            for place in [position, position + 28] {
                let (mut line, plain) = ([b'a'; LINE], [b'a'; LINE]);
                line[place] = byte;
                assert_eq!(kernel.equal_lines(&line, &plain), line == plain);
                for length in 0..LINE {
                    assert_eq!(
                        kernel.lines_begin_alike(&line, &plain, length),
                        line[..length] == plain[..length]
                    );
                }
            }
            for fill in [b' ', b'\n', b'a'] {
                let mut block = [fill; BLOCK];
                block[position % BLOCK] = byte;
                assert_eq!(
                    kernel.equal_prefix(&block, &[fill; BLOCK]),
                    Scalar.equal_prefix(&block, &[fill; BLOCK])
                );
                assert_eq!(kernel.equal(&block, &[fill; BLOCK]), byte == fill);
                assert_eq!(kernel.plain_prefix(&block), Scalar.plain_prefix(&block));
                assert_eq!(kernel.space_prefix(&block), Scalar.space_prefix(&block));
                assert_eq!(
                    kernel.prefix_among(&block, *b"a \xc0\x90"),
                    Scalar.prefix_among(&block, *b"a \xc0\x90")
                );
                assert_eq!(kernel.newlines(&block), Scalar.newlines(&block));
            }
        }
    }
}

#[test]
fn the_vector_kernel_agrees_with_its_scalar_twin() {
    eprintln!("kernel: {}", kernel_name(false));
    dispatch(false, AgreesWithScalar);
}
