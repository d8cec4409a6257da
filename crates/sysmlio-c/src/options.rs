//! Reads options from text, which lets later versions add some without changing a struct.

use std::str::FromStr;

use sysmlio::{Format, Limits, ReadOptions, WriteOptions};

use crate::call::Failure;
use crate::input::Text;

/// One `name=value`.
struct Setting<'a> {
    name: &'a str,
    value: &'a str,
}

impl Setting<'_> {
    fn parse<T: FromStr>(&self) -> Result<T, Failure> {
        let Self { name, value } = self;
        let invalid = |_| format!("`{value}` is not a value for the option `{name}`");
        value
            .parse()
            .map_err(invalid)
            .map_err(Failure::invalid_argument)
    }

    fn unknown(&self) -> Failure {
        Failure::invalid_argument(format!("there is no option `{}` here", self.name))
    }
}

fn settings(text: &Text) -> Result<impl Iterator<Item = Setting<'_>> + Clone, Failure> {
    Ok(text.read()?.split_whitespace().map(|pair| {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        Setting { name, value }
    }))
}

pub(crate) fn for_reading(text: &Text) -> Result<ReadOptions, Failure> {
    let mut options = ReadOptions::default();
    let mut limits = Limits::default();
    for setting in settings(text)? {
        match setting.name {
            "skip-derived" => options = options.skip_derived(setting.parse()?),
            "implied" => options = options.implied(setting.parse()?),
            "max-depth" => limits = limits.max_depth(setting.parse()?),
            "max-element-bytes" => limits = limits.max_element_bytes(setting.parse()?),
            "max-elements" => limits = limits.max_elements(setting.parse()?),
            "max-archive-entries" => limits = limits.max_archive_entries(setting.parse()?),
            "max-unpacked-bytes" => limits = limits.max_unpacked_bytes(setting.parse()?),
            _ => return Err(setting.unknown()),
        }
    }
    Ok(options.limits(limits))
}

/// With a `path`, its extension gives the format and the compression unless an option does.
pub(crate) fn for_writing(text: &Text, path: Option<&str>) -> Result<WriteOptions, Failure> {
    let settings = settings(text)?;
    let format = settings.clone().find(|setting| setting.name == "format");
    let format: Option<Format> = format.map(|setting| setting.value.parse()).transpose()?;
    let mut options = match path {
        Some(path) => WriteOptions::for_path(path, format)?,
        None => WriteOptions::new(format.unwrap_or_default()),
    };
    for setting in settings {
        options = match setting.name {
            "format" => options,
            "properties" => options.properties(setting.value.parse()?),
            "pretty" => options.pretty(setting.parse()?),
            "sort" => options.sort(setting.parse()?),
            "gzip" => options.gzip(setting.parse()?),
            _ => return Err(setting.unknown()),
        };
    }
    Ok(options)
}
