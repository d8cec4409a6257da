//! The `sysmlio` command.

mod commands;
mod input;
mod output;
mod progress;
mod terminal;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use self::commands::{Outcome, check, convert, diff, info, server, show, table, tree};

/// Inspect, check, convert and compare SysML v2 models
///
/// Inputs are JSON or MessagePack, gzipped or not, and `-` is standard input. The exit code is 0 when all is fine,
/// 1 for findings or differences, and 2 when the command could not run or read.
#[derive(Parser)]
#[command(
    name = "sysmlio",
    version,
    after_help = "Example:\n  sysmlio tree model.json"
)]
enum Command {
    Info(info::Arguments),
    Tree(tree::Arguments),
    Show(show::Arguments),
    Table(table::Arguments),
    Check(check::Arguments),
    Diff(diff::Arguments),
    Convert(convert::Arguments),
    #[command(flatten)]
    Server(server::Command),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  sysmlio completions bash > ~/.local/share/bash-completion/completions/sysmlio"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Info(arguments) => info::run(&arguments),
        Command::Tree(arguments) => tree::run(&arguments),
        Command::Show(arguments) => show::run(&arguments),
        Command::Table(arguments) => table::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Convert(arguments) => convert::run(&arguments),
        Command::Server(command) => command.run(),
        Command::Completions { shell } => completions(shell),
    };
    match result {
        Ok(Outcome::Fine) => ExitCode::SUCCESS,
        Ok(Outcome::Findings) => ExitCode::from(1),
        Err(error) => {
            terminal::note(format_args!("error: {}", with_causes(&error)));
            ExitCode::from(2)
        }
    }
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "sysmlio", &mut script);
    terminal::print(|out| Ok(io::Write::write_all(out, &script)?))?;
    Ok(Outcome::Fine)
}

/// An error and its causes, on one line. The library's errors already say what their source says.
fn with_causes(error: &anyhow::Error) -> String {
    let mut messages = Vec::new();
    for cause in error.chain() {
        messages.push(cause.to_string());
        if cause.is::<sysmlio::Error>() {
            break;
        }
    }
    messages.join(": ")
}
