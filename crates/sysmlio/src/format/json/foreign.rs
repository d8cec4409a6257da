//! Recognizes the files that people mistake for a model, so that the error can say what to do.
//!
//! It runs only on an input that has been refused already, so a wrong guess changes nothing but the
//! message.

/// How many bytes [`describe`] looks at.
pub(super) const LOOKAHEAD: usize = 128;

/// What a file that begins with `start`, and is not a JSON array or object, seems to be.
pub(super) fn describe(start: &[u8]) -> &'static str {
    let lower_case = start.to_ascii_lowercase();
    let begins_with_any = |prefixes: &[&str]| {
        prefixes
            .iter()
            .any(|prefix| lower_case.starts_with(prefix.as_bytes()))
    };
    let mentions = |word: &str| {
        lower_case
            .windows(word.len())
            .any(|window| window == word.as_bytes())
    };
    match start {
        [b'P', b'K', 3 | 5, ..] if cfg!(not(feature = "archive")) => {
            "this is a zip archive, such as a .kpar, which needs the `archive` feature"
        }
        [0x28, 0xb5, 0x2f, 0xfd, ..]
        | [0xfd, b'7', b'z', ..]
        | [b'B', b'Z', b'h', ..]
        | [0x1f, 0x8b, ..] => {
            "this is compressed twice, or with something other than gzip; unpack it first"
        }
        [0, ..] | [_, 0, ..] => "this is binary, or text in UTF-32; save the model as UTF-8",
        // With that feature, any other XML has gone to the reader of XMI.
        [b'<', ..] if cfg!(feature = "xmi") || mentions("html") || mentions("<body") => {
            "this is an HTML page, perhaps a server's error or login page, and not a model"
        }
        [b'<', ..] => "this is XML, such as XMI, which needs the `xmi` feature",
        _ if begins_with_any(&["version https://git-lfs"]) => {
            "this is a Git LFS pointer; fetch the file with `git lfs pull`"
        }
        _ if begins_with_any(&["```"]) => {
            "this is a Markdown code block; remove the lines with ```"
        }
        _ if begins_with_any(&["//", "/*", "#"]) => {
            "this begins with a comment, which JSON does not allow, and does not go on as SysML or KerML"
        }
        [0x80..=0x9f | 0xde | 0xdf, ..] => {
            "this may be MessagePack, but not in the layout of a SysML v2 model"
        }
        _ if cfg!(feature = "text") => {
            "this is not a SysML v2 model: expected JSON, MessagePack, XMI, an archive, or text that begins with a keyword"
        }
        _ => "this is not JSON, MessagePack or gzip; SysML and KerML text needs the `text` feature",
    }
}
