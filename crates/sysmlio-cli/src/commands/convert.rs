//! `sysmlio convert`: loads the inputs into one model and writes it out.
//!
//! Invariant: all inputs are read before the output is touched, so the output may be one of them. The
//! library refuses that for text, which has notes and a layout to lose.

use anyhow::{Result, ensure};

use super::Outcome;
use crate::input::Inputs;
use crate::output::Output;

/// Write a model in another form, merge inputs, or apply change sets
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sysmlio convert model.sysml -o model.json
  sysmlio convert model.json -o text/
  sysmlio convert base.json changes.json -o new.json --properties minimal --sort --pretty")]
pub struct Arguments {
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    arguments.output.validate()?;
    ensure!(
        !(arguments.inputs.has_standard_input() && arguments.output.is_text_on_standard_input()),
        "the output is the text on standard input, which would lose its `//` notes and its layout; choose another name"
    );
    let model = arguments.inputs.load()?;
    arguments.output.write(&model)?;
    Ok(Outcome::Fine)
}
