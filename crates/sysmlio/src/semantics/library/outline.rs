//! Reads the outline of the standard library, one package at a time and only when that is needed.
//!
//! The outline is text in three parts, with an empty line between them:
//!
//! 1. The directory. After the heading and comments, `classes` lists the metaclasses that occur.
//!    Then each package has a line with its path, its number of elements, and the length of its
//!    lines in bytes.
//! 2. A line for each package, with the first six hexadecimal digits of each of its elements' ids.
//! 3. A line for each element, after its container's. Elements are numbered in this order.
//!
//! An element's line has these fields, with tabs between them. Empty ones at the end are left out.
//!
//! | Field | Holds |
//! |---|---|
//! | depth | How many containers are around it. A package begins with its root namespace, at 0 |
//! | class | Its position in `classes` |
//! | flags | The letters of [`Flags`], after those of [`Marks`] and a colon if it has any marks |
//! | target | For a relationship, the number of its target. Empty for a membership that owns it |
//! | name, short name | The effective ones. For an alias, those that it gives |
//! | text | An operator, or the value of a literal in a multiplicity's bounds |
//! | position | Its place in its container's list, if elements before it were left out |
//! | source | For a relationship that its source does not own, the number of that |
//!
//! Invariant: a package that [`Outline::parse_package`] accepts is a tree, and refers only to
//! numbers that exist.

use std::sync::OnceLock;

use crate::Class;
use crate::semantics::flags::Flags;

pub(super) const HEADING: &str = "# sysmlio library outline 1\n";
/// How many digits of each id are kept.
pub(super) const ID_DIGITS: usize = 6;
/// The library nests less than half as deep. A limit bounds the recursion over a foreign outline.
const MAX_DEPTH: usize = 64;

/// How many elements one place of [`Outline::package_by_block`] stands for.
const BLOCK: usize = 16;

pub(crate) struct Outline {
    classes: Vec<Class>,
    pub(super) packages: Vec<Package>,
    /// The position of the package that has the first element of each block. Rules look up millions of
    /// elements, and a binary search for each was a third of their time.
    package_by_block: Vec<u32>,
    /// How many elements all packages have.
    len: usize,
    pub(super) id_index: OnceLock<super::ids::IdIndex>,
}

pub(super) struct Package {
    /// Such as `KerML/Base`.
    pub path: &'static str,
    pub name: &'static str,
    /// The number of its first element.
    pub start: usize,
    pub len: usize,
    pub id_digits: &'static str,
    lines: &'static str,
    entries: OnceLock<Vec<Entry>>,
    pub identities: OnceLock<Vec<OnceLock<super::ids::Identity>>>,
}

/// One element of the outline.
pub(in crate::semantics) struct Entry {
    pub class: Class,
    pub flags: Flags,
    pub marks: Marks,
    pub container: Option<u32>,
    /// The number after its last descendant.
    end: u32,
    pub target: Option<u32>,
    /// Its place in its container's list in the whole library, from 1.
    pub position: u32,
    /// The fields from the name on, as they stand in its line. Most elements have none.
    texts: &'static str,
}

/// What the outline says about an element besides its properties.
#[derive(Clone, Copy, Default)]
pub(in crate::semantics) struct Marks {
    /// `i`: it declares no name, and takes that of another element.
    pub borrows_name: bool,
    /// `q`: its id is the hash of its qualified name.
    pub has_qualified_name: bool,
    /// `x`: it is an expression whose arguments were left out.
    pub lacks_arguments: bool,
    /// `v`: it is such an expression, and `isModelLevelEvaluable` is true of the whole.
    pub is_evaluable: bool,
}

/// Takes what stands before the next `separator`, and drops that too. The fields are a few bytes long, and
/// this is much faster for them than `str::split`.
#[inline(always)]
fn take_until(rest: &mut &'static str, separator: u8) -> &'static str {
    let length = rest.bytes().position(|byte| byte == separator);
    let (taken, after) = rest.split_at(length.unwrap_or(rest.len()));
    *rest = after.get(1..).unwrap_or_default();
    taken
}

/// The fields of one line that come before its texts.
struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    /// The next field, if that is a number. The outer `None` is for one that is neither that nor empty.
    #[inline(always)]
    fn number(&mut self) -> Option<Option<u32>> {
        let digits = self.take();
        let mut number = 0;
        for digit in digits.iter().map(|digit| digit.wrapping_sub(b'0')) {
            number = (digit < 10 && digits.len() < 10).then(|| number * 10 + u32::from(digit))?;
        }
        Some((!digits.is_empty()).then_some(number))
    }

    #[inline(always)]
    fn take(&mut self) -> &'a [u8] {
        let length = self.0.iter().position(|&byte| byte == b'\t');
        let (field, after) = self.0.split_at(length.unwrap_or(self.0.len()));
        self.0 = after.get(1..).unwrap_or_default();
        field
    }
}

impl Entry {
    fn text_field(&self, index: usize) -> Option<&'static str> {
        let mut rest = self.texts;
        for _ in 0..index {
            take_until(&mut rest, b'\t');
        }
        Some(take_until(&mut rest, b'\t')).filter(|text| !text.is_empty())
    }

    pub fn name(&self) -> Option<&'static str> {
        self.text_field(0)
    }

    pub fn short_name(&self) -> Option<&'static str> {
        self.text_field(1)
    }

    /// Its operator, or the value of a literal.
    pub fn text(&self) -> Option<&'static str> {
        self.text_field(2)
    }

    /// The source of a relationship, unless that is its owner.
    pub fn source(&self) -> Option<u32> {
        self.text_field(4)?.parse().ok()
    }
}

impl Outline {
    /// Reads the directory, and no element.
    pub(super) fn new(text: &'static str) -> Option<Self> {
        let (directory, rest) = text.strip_prefix(HEADING)?.split_once("\n\n")?;
        let mut directory = directory.lines().filter(|line| !line.starts_with('#'));
        let class_names = directory.next()?.strip_prefix("classes")?;
        let classes = class_names.split(' ').skip(1).map(Class::from_name);

        let mut sizes = Vec::new();
        for line in directory {
            let mut fields = line.split(' ');
            let path = fields.next()?;
            let len: u16 = fields.next()?.parse().ok()?;
            let bytes: u32 = fields.next()?.parse().ok()?;
            sizes.push((path, usize::from(len), bytes as usize));
        }
        let mut digit_lengths = sizes.iter().map(|(_, len, _)| len * ID_DIGITS + 1);
        let digits_length = digit_lengths.try_fold(1, usize::checked_add)?;
        let (mut all_digits, mut all_lines) = rest.split_at_checked(digits_length)?;

        let mut packages = Vec::new();
        let mut package_by_block = Vec::new();
        let mut start = 0;
        for (path, len, bytes) in sizes {
            let (id_digits, lines);
            (id_digits, all_digits) = all_digits.split_at_checked(len * ID_DIGITS + 1)?;
            (lines, all_lines) = all_lines.split_at_checked(bytes)?;
            packages.push(Package {
                path,
                name: path.split_once('/')?.1,
                start,
                len,
                id_digits: id_digits.strip_suffix('\n')?,
                lines,
                entries: OnceLock::new(),
                identities: OnceLock::new(),
            });
            start += len;
            package_by_block.resize(start.div_ceil(BLOCK), packages.len() as u32 - 1);
        }
        Some(Self {
            classes: classes.collect::<Option<_>>()?,
            packages,
            package_by_block,
            len: start,
            id_index: OnceLock::new(),
        })
    }

    /// Whether every package can be read.
    pub(super) fn is_well_formed(&self) -> bool {
        let mut packages = self.packages.iter();
        packages.all(|package| self.parse_package(package).is_some())
    }

    /// How many elements it has.
    pub fn len(&self) -> usize {
        self.len
    }

    fn parse_package(&self, package: &Package) -> Option<Vec<Entry>> {
        let mut entries: Vec<Entry> = Vec::with_capacity(package.len);
        // The containers of the present line, outermost first, each with the position of the last
        // thing in it.
        let mut open: Vec<(usize, u32)> = Vec::new();
        let end = (package.start + package.len) as u32;
        let mut lines = package.lines;
        while !lines.is_empty() {
            let number = (package.start + entries.len()) as u32;
            let line = take_until(&mut lines, b'\n');
            let mut fields = Fields(line.as_bytes());
            let depth = fields.number()?? as usize;
            if depth > open.len().min(MAX_DEPTH) || (depth == 0) != entries.is_empty() {
                return None;
            }
            for (closed, _) in open.drain(depth..) {
                entries[closed].end = number;
            }
            let class = *self.classes.get(fields.number()?? as usize)?;
            let letters = fields.take();
            let (marks, flags) = match letters.iter().position(|&letter| letter == b':') {
                Some(colon) => (&letters[..colon], &letters[colon + 1..]),
                None => (&[][..], letters),
            };
            let has_mark = |mark| marks.contains(&mark);
            let target = fields.number()?;
            if target.is_some_and(|target| target >= self.len as u32) {
                return None;
            }
            let mut entry = Entry {
                class,
                flags: Flags::from_letters(flags)?,
                marks: Marks {
                    borrows_name: has_mark(b'i'),
                    has_qualified_name: has_mark(b'q'),
                    lacks_arguments: has_mark(b'x'),
                    is_evaluable: has_mark(b'v'),
                },
                container: None,
                end,
                target,
                position: 0,
                texts: &line[line.len() - fields.0.len()..],
            };
            // Few lines have the last two fields, and most have no texts at all.
            let has_last_fields = fields.0.iter().filter(|&&byte| byte == b'\t').count() >= 3;
            if has_last_fields
                && entry
                    .source()
                    .is_some_and(|source| source >= self.len as u32)
            {
                return None;
            }
            if let Some((container, last_position)) = open.last_mut() {
                *last_position = match has_last_fields.then(|| entry.text_field(3)).flatten() {
                    Some(position) => position.parse().ok()?,
                    None => last_position.checked_add(1)?,
                };
                entry.position = *last_position;
                entry.container = Some((package.start + *container) as u32);
                if entries[*container].class.is_a(Class::OwningMembership) {
                    entries[*container].target.get_or_insert(number);
                }
            }
            open.push((entries.len(), 0));
            entries.push(entry);
        }
        // The root namespace, its membership, and the package itself.
        (entries.len() == package.len && package.len >= 3).then_some(entries)
    }

    #[inline]
    pub(super) fn package_of(&self, number: usize) -> &Package {
        let mut position = self.package_by_block[number / BLOCK] as usize;
        while self.packages[position].start + self.packages[position].len <= number {
            position += 1;
        }
        &self.packages[position]
    }

    /// The name of the package that an element lies in.
    pub(in crate::semantics) fn package_name(&self, number: usize) -> &'static str {
        self.package_of(number).name
    }

    /// The element with this number, which must be below [`Outline::len`].
    #[inline]
    pub(in crate::semantics) fn entry(&self, number: usize) -> &Entry {
        let package = self.package_of(number);
        let entries = package.entries.get_or_init(|| {
            self.parse_package(package)
                .expect("a test checks the embedded outline, and `install` any other")
        });
        &entries[number - package.start]
    }

    /// What an element directly holds.
    pub(in crate::semantics) fn contents(&self, number: usize) -> impl Iterator<Item = usize> {
        let end = self.entry(number).end as usize;
        let within = move |content: usize| Some(content).filter(|&content| content < end);
        std::iter::successors(within(number + 1), move |&content| {
            within(self.entry(content).end as usize)
        })
    }

    /// The number of the top-level package with this name.
    pub(in crate::semantics) fn package_named(&self, name: &str) -> Option<usize> {
        let package = self.packages.iter().find(|package| package.name == name)?;
        // Its root namespace and its membership come first.
        Some(package.start + 2)
    }

    pub(in crate::semantics) fn package_names(&self) -> impl Iterator<Item = &'static str> {
        self.packages.iter().map(|package| package.name)
    }

    /// How many packages have been read so far.
    #[cfg(feature = "test-hooks")]
    pub(super) fn open_packages(&self) -> usize {
        let packages = self.packages.iter();
        packages
            .filter(|package| package.entries.get().is_some())
            .count()
    }
}
