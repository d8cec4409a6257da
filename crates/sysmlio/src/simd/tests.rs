//! The CPU's kernel against its scalar twin, with every byte value in every position.

use super::*;

struct AgreesWithScalar;

impl Task for AgreesWithScalar {
    type Output = ();

    fn run<K: Kernel>(self, kernel: K) {
        for (position, byte) in (0..36).flat_map(|position| (0..=255).map(move |byte| (position, byte))) {
            let original = *b"14c0aa22-5489-59b5-b438-ded26e83baf7";
            let mut text = original;
            text[position] = byte;
            let expected = uuid::Uuid::try_parse_ascii(&text).ok().filter(|_| !byte.is_ascii_uppercase());
            assert_eq!(Scalar.parse_uuid(&text), expected.map(uuid::Uuid::into_bytes));
            assert_eq!(kernel.parse_uuid(&text), Scalar.parse_uuid(&text));
            assert_eq!(kernel.same_uuid(&text, &original), text == original);
            if let Some(uuid) = expected {
                assert_eq!(kernel.format_uuid(uuid.as_bytes()), text);
                assert_eq!(Scalar.format_uuid(uuid.as_bytes()), text);
            }
            for fill in [b' ', b'\n', b'a'] {
                let mut block = [fill; BLOCK];
                block[position % BLOCK] = byte;
                assert_eq!(kernel.equal_prefix(&block, &[fill; BLOCK]), Scalar.equal_prefix(&block, &[fill; BLOCK]));
                assert_eq!(kernel.equal(&block, &[fill; BLOCK]), byte == fill);
                assert_eq!(kernel.plain_prefix(&block), Scalar.plain_prefix(&block));
                assert_eq!(kernel.space_prefix(&block), Scalar.space_prefix(&block));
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
