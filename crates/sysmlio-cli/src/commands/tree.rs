//! `sysmlio tree`.

use anyhow::Result;
use sysmlio::Element;

use super::Outcome;
use crate::input::Inputs;
use crate::terminal::{line, print};

/// Deeper levels show as a number, or a long chain would make the output quadratic.
const MAX_INDENT: usize = 40;

/// Show the model as an engineer thinks of it, with memberships hidden
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  sysmlio tree model.json --root SurveyDrone::Components --depth 2"
)]
pub struct Arguments {
    /// Begin at this element: an id, a qualified name, or a name that is unique
    #[arg(long, value_name = "NAME")]
    root: Option<String>,
    /// Show at most this many levels below the top
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let model = arguments.inputs.load()?;
    let top = match &arguments.root {
        Some(name) => vec![model.lookup(name)?],
        None => model.outline(),
    };
    // For each open level, the elements that are still to come.
    let mut levels = vec![top.into_iter()];
    print(|out| {
        while let Some(level) = levels.last_mut() {
            let Some(element) = level.next() else {
                levels.pop();
                continue;
            };
            let members: Vec<_> = element.outline().collect();
            let is_cut =
                arguments.depth.is_some_and(|depth| levels.len() > depth) && !members.is_empty();
            let hidden = if is_cut {
                format!(" (+{})", members.len())
            } else {
                String::new()
            };
            line(
                out,
                format_args!("{}{}{hidden}", branches(&levels[1..]), element.label()),
            )?;
            levels.extend((!is_cut).then(|| members.into_iter()));
        }
        Ok(())
    })?;
    Ok(Outcome::Fine)
}

fn branches(levels: &[std::vec::IntoIter<Element>]) -> String {
    let Some((own, above)) = levels.split_last() else {
        return String::new();
    };
    let mut text: String = above
        .iter()
        .take(MAX_INDENT)
        .map(|level| if level.len() > 0 { "│  " } else { "   " })
        .collect();
    if above.len() > MAX_INDENT {
        text += &format!("(level {}) ", levels.len());
    }
    text + if own.len() > 0 { "├─ " } else { "└─ " }
}
