//! Bytes and text that the caller passes in. This is the only place that follows a raw pointer.

use std::ffi::c_char;

use crate::call::Failure;

/// UTF-8 text. `data` may be null if `length` is 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Text {
    data: *const c_char,
    length: usize,
}

/// Any bytes. `data` may be null if `length` is 0.
#[repr(C)]
pub struct Bytes {
    data: *const u8,
    length: usize,
}

/// Several texts. `items` may be null if `count` is 0.
#[repr(C)]
pub struct Texts {
    items: *const Text,
    count: usize,
}

impl Text {
    pub(crate) const EMPTY: Self = Self {
        data: c"".as_ptr(),
        length: 0,
    };

    /// Text that goes out. `bytes` ends in a zero that does not count.
    pub(crate) fn of_terminated(bytes: &[u8]) -> Self {
        Self {
            data: bytes.as_ptr().cast(),
            length: bytes.len() - 1,
        }
    }

    /// Only for text that came in.
    pub(crate) fn read(&self) -> Result<&str, Failure> {
        let data = self.data.cast::<u8>();
        // SAFETY: the header requires the pointer to be valid for the call, and this borrows from an
        // argument of the call.
        let bytes = unsafe { slice(data, self.length) }?;
        str::from_utf8(bytes).map_err(|_| Failure::invalid_argument("a text is not valid UTF-8"))
    }
}

impl Bytes {
    pub(crate) fn read(&self) -> Result<&[u8], Failure> {
        // SAFETY: as in `Text::read`.
        unsafe { slice(self.data, self.length) }
    }
}

impl Texts {
    pub(crate) fn read(&self) -> Result<Vec<&str>, Failure> {
        // SAFETY: as in `Text::read`.
        let texts = unsafe { slice(self.items, self.count) }?;
        texts.iter().map(Text::read).collect()
    }
}

/// # Safety
///
/// Unless it is null, `start` must lead to `count` items that do not change during `'a`.
unsafe fn slice<'a, T>(start: *const T, count: usize) -> Result<&'a [T], Failure> {
    match (count, start.is_null()) {
        (0, _) => Ok(&[]),
        (_, true) => Err(Failure::invalid_argument("a null pointer has a length")),
        // SAFETY: the pointer is not null, and the caller vouches for the rest.
        (_, false) => Ok(unsafe { std::slice::from_raw_parts(start, count) }),
    }
}
