//! `sysmlio tree`: draws the outline of a model.
//!
//! Invariant: the walk does not recurse and the indentation is bounded, so a model of any depth can
//! be drawn.

use anyhow::Result;
use sysmlio::Element;

use super::Outcome;
use crate::input::Inputs;
use crate::terminal::{Out, counted, line, note, print};

/// Deeper levels are shown as a number. Indenting them would make the output grow with the square
/// of the depth.
const MAX_INDENT: usize = 40;

/// The elements of one level of the tree that are still to be printed.
type Level<'m> = std::vec::IntoIter<Element<'m>>;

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
    print(|out| print_tree(out, top, arguments.depth))?;
    if let count @ 1.. = model.missing_relatives() {
        note(format_args!(
            "this looks like one page of a larger model: it lacks {} that own or are owned by those here; \
             give all pages together, or fetch the whole with `sysmlio pull`",
            counted(count, "element")
        ));
    }
    Ok(Outcome::Fine)
}

fn print_tree(out: &mut Out, top: Vec<Element>, max_depth: Option<usize>) -> Result<()> {
    let mut levels: Vec<Level> = vec![top.into_iter()];
    while let Some(level) = levels.last_mut() {
        let Some(element) = level.next() else {
            levels.pop();
            continue;
        };
        let branches = draw_branches(&levels[1..]);
        let label = element.label();
        let members: Vec<_> = element.outline().collect();
        let is_at_max_depth = max_depth.is_some_and(|depth| levels.len() > depth);
        if is_at_max_depth && !members.is_empty() {
            line(out, format_args!("{branches}{label} (+{})", members.len()))?;
        } else {
            line(out, format_args!("{branches}{label}"))?;
            levels.push(members.into_iter());
        }
    }
    Ok(())
}

/// The lines to the left of an element. `levels` runs from below the top down to the element's
/// level.
fn draw_branches(levels: &[Level]) -> String {
    let mut text = String::new();
    let Some((current_level, outer_levels)) = levels.split_last() else {
        return text;
    };
    let has_more = |level: &Level| level.len() > 0;
    for level in outer_levels.iter().take(MAX_INDENT) {
        text += if has_more(level) { "│  " } else { "   " };
    }
    if outer_levels.len() > MAX_INDENT {
        text += &format!("(level {}) ", levels.len());
    }
    text += if has_more(current_level) {
        "├─ "
    } else {
        "└─ "
    };
    text
}
