//! The `sysmlio` command: parses the arguments, runs one of the [`commands`], and reports its end.
//!
//! Invariant: the exit code is 0 when all is fine, 1 for findings or differences, and 2 for an
//! error. Only this module chooses it.

mod commands;
mod findings;
mod input;
mod output;
mod progress;
mod rows;
mod terminal;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use self::commands::{
    Outcome, check, convert, diff, eval, info, report, server, show, table, tree,
};

/// Inspect, check, convert and compare SysML v2 models
///
/// Inputs are SysML or KerML text, JSON, MessagePack, XMI, SysON's storage or archives, gzipped or not, or folders of
/// those. `-` is standard input. The exit code is 0 when all is fine, 1 for findings or differences, and 2 when the command could not
/// run or read.
#[derive(Parser)]
#[command(
    name = "sysmlio",
    version,
    after_help = "Example:\n  sysmlio tree model.sysml"
)]
enum Command {
    Info(info::Arguments),
    Tree(tree::Arguments),
    Show(show::Arguments),
    Table(table::Arguments),
    Eval(eval::Arguments),
    Report(report::Arguments),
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

impl Command {
    fn run(self) -> anyhow::Result<Outcome> {
        match self {
            Self::Info(arguments) => info::run(&arguments),
            Self::Tree(arguments) => tree::run(&arguments),
            Self::Show(arguments) => show::run(&arguments),
            Self::Table(arguments) => table::run(&arguments),
            Self::Eval(arguments) => eval::run(&arguments),
            Self::Report(arguments) => report::run(&arguments),
            Self::Check(arguments) => check::run(&arguments),
            Self::Diff(arguments) => diff::run(&arguments),
            Self::Convert(arguments) => convert::run(&arguments),
            Self::Server(command) => command.run(),
            Self::Completions { shell } => completions(shell),
        }
    }
}

fn main() -> ExitCode {
    match Command::parse().run() {
        Ok(Outcome::Fine) => ExitCode::SUCCESS,
        Ok(Outcome::Findings) => ExitCode::from(1),
        Err(error) => {
            print_error(&error);
            ExitCode::from(2)
        }
    }
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "sysmlio", &mut script);
    terminal::print(|out| Ok(out.write_all(&script)?))?;
    Ok(Outcome::Fine)
}

/// Prints an error. A syntax error in text takes three lines, and may have further ones after it.
fn print_error(error: &anyhow::Error) {
    let message = with_causes(error);
    if !error.is::<sysmlio::Error>() {
        return terminal::note(format_args!("error: {message}"));
    }
    // The library has escaped all line ends but its own.
    for line in message.lines() {
        match line.starts_with("    ") {
            true => terminal::continue_note(line),
            false => terminal::note(format_args!("error: {line}")),
        }
    }
}

/// An error and its causes, on one line. The chain stops at an error of the library, whose message
/// already includes the text of its source.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cause_of_a_missing_file_is_printed_once() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("absent.json");
        let cause = std::fs::File::open(&path).unwrap_err();

        let command = Command::parse_from(["sysmlio", "info", path.to_str().unwrap()]);
        let error = command.run().unwrap_err();

        assert_eq!(error.root_cause().to_string(), cause.to_string());
        assert_eq!(with_causes(&error), format!("{}: {cause}", path.display()));
    }
}
