//! Checks that the library's imports point one way. docs/architecture.md describes the layers.
//!
//! This reads the source as tokens, so it sees every path that begins with `crate` or `super`, in a
//! `use` or anywhere else, and none in a comment. A call of a method has no path. For those,
//! `cargo xtask test lint` compiles the crate without its `api` layer, and this test makes sure
//! that no other layer adds methods to a type that is not its own.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The folders of `src`, from the top down. Each may import those after it.
const LAYERS: [&str; 11] = [
    "api",
    "client",
    "io",
    "operations",
    "format",
    "notation",
    "views",
    "model",
    "semantics",
    "store",
    "base",
];

/// The files of `format` that all formats share. Anything else there is a format.
const SHARED_BY_FORMATS: [&str; 2] = ["options", "selection"];

/// A path from the crate's root, such as `["format", "json", "Printer"]`.
type ModulePath = Vec<String>;

fn source_folder() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src"))
}

fn tokens(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().collect()
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

fn is_punctuation(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}

/// What follows, if `tokens` begin with `::`.
fn after_separator(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    match tokens {
        [first, second, rest @ ..] if is_punctuation(first, ':') && is_punctuation(second, ':') => {
            Some(rest)
        }
        _ => None,
    }
}

/// Follows the path that `tokens` begin with from `base`. A group in braces gives several paths.
fn expand(mut base: ModulePath, tokens: &[TokenTree], paths: &mut Vec<ModulePath>) {
    match tokens {
        [TokenTree::Group(group), ..] if group.delimiter() == Delimiter::Brace => {
            let inner = self::tokens(group.stream());
            for branch in inner
                .split(|token| is_punctuation(token, ','))
                .filter(|branch| !branch.is_empty())
            {
                expand(base.clone(), branch, paths);
            }
        }
        [TokenTree::Ident(segment), rest @ ..] => {
            match segment.to_string().as_str() {
                "crate" => base.clear(),
                "super" => _ = base.pop(),
                "self" => {}
                name => base.push(name.to_owned()),
            }
            match after_separator(rest) {
                Some(rest) => expand(base, rest, paths),
                None => paths.push(base),
            }
        }
        _ => paths.push(base),
    }
}

/// What a source file does that concerns the layers.
#[derive(Default)]
struct Uses {
    paths: Vec<ModulePath>,
    /// The types that it gives methods of their own.
    extended_types: Vec<String>,
    defined_types: Vec<String>,
}

fn collect(module: &ModulePath, tokens: &[TokenTree], uses: &mut Uses) {
    for (index, token) in tokens.iter().enumerate() {
        let (before, rest) = tokens.split_at(index);
        let continues_path = before.len() >= 2 && after_separator(&before[index - 2..]).is_some();
        let begins_path = ["crate", "super", "self"]
            .iter()
            .any(|word| is_word(token, word));
        if begins_path && !continues_path && after_separator(&rest[1..]).is_some() {
            expand(module.clone(), rest, &mut uses.paths);
        }
        if is_word(token, "impl") && is_before_item(before) {
            uses.extended_types.extend(extended_type(&rest[1..]));
        }
        if (is_word(token, "struct") || is_word(token, "enum"))
            && let Some(name) = rest.get(1)
        {
            uses.defined_types.push(name.to_string());
        }
        if let TokenTree::Group(group) = token {
            let mut inner_module = module.clone();
            if let [.., keyword, name] = before
                && is_word(keyword, "mod")
            {
                inner_module.push(name.to_string());
            }
            collect(&inner_module, &self::tokens(group.stream()), uses);
        }
    }
}

/// Whether an item may follow these tokens. Elsewhere `impl` begins a type, as in `impl Iterator`.
fn is_before_item(tokens: &[TokenTree]) -> bool {
    tokens
        .last()
        .is_none_or(|last| matches!(last, TokenTree::Group(_)) || is_punctuation(last, ';'))
}

/// The type of an `impl` block without a trait. `tokens` follow the keyword.
fn extended_type(tokens: &[TokenTree]) -> Option<String> {
    let mut angle_depth = 0;
    let mut last_name = None;
    for (index, token) in tokens.iter().enumerate() {
        let ends_arrow = index > 0 && is_punctuation(&tokens[index - 1], '-');
        match token {
            _ if is_punctuation(token, '<') => angle_depth += 1,
            _ if is_punctuation(token, '>') && !ends_arrow => angle_depth -= 1,
            _ if is_word(token, "for") => return None,
            _ if is_word(token, "where") => break,
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => break,
            TokenTree::Ident(name) if angle_depth == 0 => last_name = Some(name.to_string()),
            _ => {}
        }
    }
    last_name
}

fn uses_in(module: &ModulePath, source: &str) -> Uses {
    let mut uses = Uses::default();
    collect(module, &tokens(source.parse().unwrap()), &mut uses);
    uses
}

/// For each name that `lib.rs` exports, where it is defined.
fn exports() -> HashMap<String, ModulePath> {
    let source = fs::read_to_string(source_folder().join("lib.rs")).unwrap();
    let paths = uses_in(&Vec::new(), &source).paths;
    paths
        .into_iter()
        .map(|path| (path.last().unwrap().clone(), path))
        .collect()
}

/// The format that a path leads into. Modules have lower-case names, unlike types and constants.
fn format_of(path: &[String]) -> Option<&str> {
    let [layer, name, ..] = path else { return None };
    let is_module = name.starts_with(|first: char| first.is_ascii_lowercase());
    (layer == "format" && is_module && !SHARED_BY_FORMATS.contains(&name.as_str())).then_some(name)
}

/// The library's source, and what it says about where names belong.
struct Library {
    sources: Vec<(ModulePath, String)>,
    exports: HashMap<String, ModulePath>,
    /// For the name of each type, the layers that define one of that name.
    type_layers: HashMap<String, Vec<String>>,
}

impl Library {
    fn read() -> Self {
        let mut sources = Vec::new();
        read_sources(source_folder(), &Vec::new(), &mut sources);
        let exports = exports();
        let mut type_layers: HashMap<String, Vec<String>> = HashMap::new();
        for (module, source) in &sources {
            for name in uses_in(module, source).defined_types {
                type_layers.entry(name).or_default().push(module[0].clone());
            }
        }
        // Some public types are defined by macros.
        for (name, path) in &exports {
            type_layers
                .entry(name.clone())
                .or_default()
                .push(path[0].clone());
        }
        Self {
            sources,
            exports,
            type_layers,
        }
    }

    /// What is wrong with a file of this module.
    fn faults(&self, module: &ModulePath, source: &str) -> Vec<String> {
        let layer = &module[0];
        assert!(
            height(layer).is_some(),
            "`{layer}` is not in the list of layers"
        );

        let uses = uses_in(module, source);
        let mut faults: Vec<_> = uses
            .paths
            .iter()
            .filter_map(|path| self.fault_in_import(module, path))
            .collect();
        for name in &uses.extended_types {
            let is_foreign = self
                .type_layers
                .get(name)
                .is_some_and(|layers| !layers.contains(layer));
            if is_foreign && layer != "api" {
                faults.push(format!("adds methods to {name}"));
            }
        }
        faults
    }

    fn fault_in_import(&self, module: &ModulePath, path: &ModulePath) -> Option<String> {
        let Some(first) = path.first() else {
            return Some("imports all of the crate's root".to_owned());
        };
        let target = match self.exports.get(first) {
            Some(definition) if height(first).is_none() => definition,
            _ => path,
        };
        let layer = module[0].as_str();
        let shown = target.join("::");
        Some(if height(&target[0]).is_none() {
            format!("imports {shown}, which is in no layer")
        } else if height(&target[0]) > height(layer) {
            format!("imports {shown} from a higher layer")
        } else if layer == "operations" && target[0] == "format" {
            format!("is an operation, and imports {shown}")
        } else if layer == "format" && *target == ["format"] {
            "imports all formats".to_owned()
        } else if layer == "format"
            && format_of(target).is_some()
            && format_of(target) != format_of(module)
        {
            format!("imports {shown} from another format")
        } else {
            return None;
        })
    }
}

/// How many layers lie below this one.
fn height(layer: &str) -> Option<usize> {
    LAYERS.iter().rev().position(|&known| known == layer)
}

/// Every source file below `folder`, with its module.
fn read_sources(folder: &Path, module: &ModulePath, sources: &mut Vec<(ModulePath, String)>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let mut inner_module = module.clone();
        if name != "mod" {
            inner_module.push(name);
        }
        if path.is_dir() {
            read_sources(&path, &inner_module, sources);
        } else if path.extension().is_some_and(|extension| extension == "rs")
            && inner_module != ["lib"]
        {
            sources.push((inner_module, fs::read_to_string(&path).unwrap()));
        }
    }
}

#[test]
fn imports_point_down_and_never_from_one_format_to_another() {
    let library = Library::read();
    for layer in LAYERS {
        assert!(
            library.sources.iter().any(|(module, _)| module[0] == layer),
            "there is no layer `{layer}`"
        );
    }

    let mut all_faults = Vec::new();
    for (module, source) in &library.sources {
        for fault in library.faults(module, source) {
            all_faults.push(format!("{} {fault}", module.join("::")));
        }
    }
    assert!(all_faults.is_empty(), "{}", all_faults.join("\n"));
}

#[test]
fn every_way_of_breaking_the_layers_is_found() {
    let library = Library::read();
    let faults_in = |module: &str, source| {
        library.faults(&module.split("::").map(String::from).collect(), source)
    };
    for (module, source, expected) in [
        (
            "store::ids",
            "use crate::semantics::Node;",
            "imports semantics::Node from a higher layer",
        ),
        (
            "store::ids",
            "use crate::{Id, Model};",
            "imports model::Model from a higher layer",
        ),
        (
            "store::ids",
            "use super::super::{base::Map, io::{read}};",
            "imports io::read from a higher layer",
        ),
        (
            "semantics",
            "fn f() { g!(crate::Model::new()) }",
            "imports model::Model from a higher layer",
        ),
        (
            "model",
            "use crate::views::*;",
            "imports views from a higher layer",
        ),
        ("model", "use crate::*;", "imports all of the crate's root"),
        (
            "operations::diff",
            "use crate::WriteOptions;",
            "is an operation, and imports format::WriteOptions",
        ),
        (
            "format::msgpack",
            "use super::json::Printer;",
            "imports format::json::Printer from another format",
        ),
        (
            "format::selection",
            "use super::json;",
            "imports format::json from another format",
        ),
        (
            "operations::check",
            "impl<'m> Element<'m> {}",
            "adds methods to Element",
        ),
        (
            "io",
            "impl<F: Fn() -> u8> Store<F> {}",
            "adds methods to Store",
        ),
        (
            "format::json",
            "use super::xmi::Reader;",
            "imports format::xmi::Reader from another format",
        ),
        ("format::json", "use super::*;", "imports all formats"),
        (
            "format::json::item",
            "use crate::format;",
            "imports all formats",
        ),
    ] {
        assert_eq!(faults_in(module, source), [expected], "{module}: {source}");
    }

    let allowed = "
        /// See [`crate::Model`].
        use crate::{Error, store::Row};
        impl<'m> From<Element<'m>> for Row {}
        fn f(into: impl Into<u8>, model: Model) {}
        mod tests { use super::super::Node; }";
    assert_eq!(faults_in("semantics::names", allowed), [""; 0]);
}
