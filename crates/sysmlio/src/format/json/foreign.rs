//! Names the files that people mistake for a model.

/// How many bytes [`describe`] looks at.
pub(super) const LOOKAHEAD: usize = 128;

/// What a file that begins with `start`, and is no JSON array or object, seems to be.
pub(super) fn describe(start: &[u8]) -> &'static str {
    let text = start.to_ascii_lowercase();
    let begins = |prefixes: &[&str]| {
        prefixes
            .iter()
            .any(|prefix| text.starts_with(prefix.as_bytes()))
    };
    let mentions = |word: &str| {
        text.windows(word.len())
            .any(|window| window == word.as_bytes())
    };
    let keywords = [
        "package",
        "library ",
        "standard ",
        "part ",
        "import ",
        "private ",
        "public ",
        "namespace",
        "requirement ",
        "attribute ",
        "item ",
        "action ",
        "class ",
        "abstract ",
        "doc",
    ];
    match start {
        [b'P', b'K', 3 | 5, ..] => {
            "this is a zip archive, such as a .kpar; unpack it and open the JSON inside"
        }
        [0x28, 0xb5, 0x2f, 0xfd, ..]
        | [0xfd, b'7', b'z', ..]
        | [b'B', b'Z', b'h', ..]
        | [0x1f, 0x8b, ..] => {
            "this is compressed, and not with a single layer of gzip; unpack it first"
        }
        [0, ..] | [_, 0, ..] => "this is binary, or text in UTF-32; save the model as UTF-8",
        [b'<', ..] if mentions("html") || begins(&["<head", "<body", "<title"]) => {
            "this is an HTML page, perhaps a server's error or login page, and no model"
        }
        [b'<', ..] => "this is XML, such as XMI; export the model as JSON",
        _ if begins(&["version https://git-lfs"]) => {
            "this is a Git LFS pointer; fetch the file with `git lfs pull`"
        }
        _ if begins(&["```"]) => "this is a Markdown code block; remove the lines with ```",
        _ if begins(&["//", "/*", "#"]) => {
            "this begins with a comment, which JSON does not allow; if it is textual SysML, export the model as JSON"
        }
        _ if begins(&keywords) => {
            "this is textual SysML or KerML; export the model as JSON from a modelling tool"
        }
        [0x80..=0x9f | 0xde | 0xdf, ..] => {
            "this may be MessagePack, but not in the layout of a SysML v2 model"
        }
        _ => "this is no SysML v2 model: expected a JSON array or object, MessagePack or gzip",
    }
}
