//! `sysmlio convert`.

use anyhow::Result;

use super::Outcome;
use crate::input::Inputs;
use crate::output::Output;

/// Write a model in another form, merge inputs, or apply change sets
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sysmlio convert model.json -o model.msgpack
  sysmlio convert base.json changes.json -o new.json --properties minimal --sort --pretty")]
pub struct Arguments {
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    arguments.output.options().map(drop)?;
    arguments.output.write(&arguments.inputs.load()?)?;
    Ok(Outcome::Fine)
}
