//! `sysmlio eval`: prints the value of one feature, or the reason why it has none.

use anyhow::Result;

use super::Outcome;
use crate::input::Inputs;
use crate::terminal::{json_line, line, print};

/// Work out the value of a feature, with redefinitions and defaults applied
#[derive(clap::Args)]
#[command(
    after_help = "Nothing is guessed. Where there is no value, the reason is printed and the exit code is 1.

Example:
  sysmlio eval drone.sysml --element longRangeDrone.mass"
)]
pub struct Arguments {
    /// The feature: an id, or a path such as `drone::battery::mass` or `drone.battery.mass`
    #[arg(long, value_name = "NAME")]
    element: String,
    /// Print one JSON object, with `value` and `unit`, or with `reason`
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let model = arguments.inputs.load()?;
    let evaluation = model.eval(&arguments.element)?;
    print(|out| {
        Ok(match evaluation.reason() {
            _ if arguments.json => json_line(out, &evaluation.to_json()),
            Some(reason) => line(out, format_args!("no value: {reason}")),
            None => line(out, &evaluation),
        }?)
    })?;
    Ok(Outcome::findings_if(evaluation.reason().is_some()))
}
