//! `sysmlio projects` and `sysmlio pull`: the commands that talk to a model server.
//!
//! Invariant: the token is never taken from the command line, and never printed.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use sysmlio::client::{self, Client, ClientOptions, Version};
use sysmlio::{JsonText, Record};

use super::Outcome;
use crate::output::Output;
use crate::progress::Progress;
use crate::terminal::{self, Out, counted};

const MAX_TOKEN_BYTES: u64 = 64 << 10;

#[derive(clap::Subcommand)]
pub enum Command {
    Projects(Projects),
    Pull(Pull),
}

/// List the projects of a model server
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sysmlio projects http://localhost:9000")]
pub struct Projects {
    /// Print the server's records as one JSON array
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    server: Server,
}

/// Fetch a whole commit from a model server
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sysmlio pull http://localhost:9000 --project Drone -o drone.msgpack
  sysmlio pull https://example.com/api/rest --project Drone --tag v1 --token-file token.txt -o v1.json")]
pub struct Pull {
    /// The project's name or id
    #[arg(long, value_name = "NAME_OR_ID")]
    project: String,
    /// Take the head of this branch, and not of the default branch
    #[arg(long, value_name = "NAME_OR_ID", group = "version")]
    branch: Option<String>,
    /// Take the commit that this tag marks
    #[arg(long, value_name = "NAME_OR_ID", group = "version")]
    tag: Option<String>,
    /// Take this commit
    #[arg(long, value_name = "ID", group = "version")]
    commit: Option<String>,
    /// Leave out the elements of the projects that this one uses, such as the standard library
    #[arg(long)]
    exclude_used: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    server: Server,
}

#[derive(clap::Args)]
struct Server {
    /// The API's base: the part before /projects
    url: String,
    /// Read the bearer token from this file, and not from SYSMLIO_TOKEN
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// How many items to ask for in one request [default: 1000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    page_size: Option<u32>,
    /// How long the server may stay silent [default: 120]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
    /// How often to repeat a request that failed [default: 5]
    #[arg(long, value_name = "N")]
    retries: Option<u32>,
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    if let Ok(seconds) = text.parse()
        && let Ok(duration) = Duration::try_from_secs_f64(seconds)
        && !duration.is_zero()
    {
        return Ok(duration);
    }
    Err("expected a number above 0")
}

impl Command {
    pub fn run(self) -> Result<Outcome> {
        match self {
            Self::Projects(arguments) => arguments.run()?,
            Self::Pull(arguments) => arguments.run()?,
        }
        Ok(Outcome::Fine)
    }
}

impl Projects {
    fn run(&self) -> Result<()> {
        let projects = self
            .server
            .client("", ClientOptions::default())?
            .projects()?;
        if self.json {
            let records = JsonText::array(projects.iter().map(JsonText::from));
            return terminal::print(|out| Ok(terminal::json_line(out, records.as_str())?));
        }
        if projects.is_empty() {
            terminal::note("the server has no projects");
        }
        terminal::print(|out| print_projects(out, &projects))
    }
}

fn print_projects(out: &mut Out, projects: &[Record]) -> Result<()> {
    for project in projects {
        let id = project.id().unwrap_or_default();
        let name = project.name().unwrap_or_default();
        // A timestamp begins with the ten characters of its date.
        let date: String = match project.created() {
            Some(timestamp) => timestamp.chars().take(10).collect(),
            None => "-".into(),
        };
        terminal::line(out, format_args!("{id}  {date:10}  {name}"))?;
    }
    Ok(())
}

impl Pull {
    fn run(&self) -> Result<()> {
        self.output.validate()?;
        if let Some(folder) = self.output.path.parent()
            && !folder.as_os_str().is_empty()
        {
            ensure!(
                folder.is_dir(),
                "{}: there is no such folder",
                folder.display()
            );
        }

        let options = ClientOptions::default().exclude_used(self.exclude_used);
        // The client is dropped with this statement, which clears its progress line.
        let pulled = self
            .server
            .client(&self.project, options)?
            .pull(&self.project, self.version())?;
        self.output.write(pulled.model())?;

        for finding in pulled.model().warnings() {
            terminal::note(format_args!("warning: {finding}"));
        }
        if let Some(warning) = pulled.warning() {
            terminal::note(format_args!("warning: {warning}"));
        }
        let elements = counted(pulled.model().len(), "element");
        let name = pulled.project().name();
        let name = name.as_ref().unwrap_or(&self.project);
        let commit = pulled.commit();
        terminal::note(format_args!(
            "pulled {elements} of {name} at commit {commit}"
        ));
        Ok(())
    }

    fn version(&self) -> Version<'_> {
        if let Some(branch) = &self.branch {
            Version::Branch(branch)
        } else if let Some(tag) = &self.tag {
            Version::Tag(tag)
        } else if let Some(commit) = &self.commit {
            Version::Commit(commit)
        } else {
            Version::Latest
        }
    }
}

impl Server {
    /// A client with `options` and the flags of this group. Its progress line has this title, and
    /// disappears when the client is dropped.
    fn client(&self, progress_title: &str, options: ClientOptions) -> Result<Client> {
        let mut options = match &self.token_file {
            Some(path) => options.token(&read_token(path)?),
            None => options.token_from_env(),
        };
        if let Some(page_size) = self.page_size {
            options = options.page_size(page_size);
        }
        if let Some(timeout) = self.timeout {
            options = options.timeout(timeout);
        }
        if let Some(retries) = self.retries {
            options = options.retries(retries);
        }
        options = options.on_progress(progress_reporter(progress_title.into()));
        Ok(Client::with_options(&self.url, options)?)
    }
}

/// The errors leave out the path, because a user may have typed the token itself in its place.
fn read_token(path: &Path) -> Result<String> {
    let file = File::open(path).context("cannot open the token file")?;
    let token =
        io::read_to_string(file.take(MAX_TOKEN_BYTES)).context("cannot read the token file")?;
    ensure!(!token.trim().is_empty(), "the token file is empty");
    Ok(token)
}

fn progress_reporter(title: String) -> impl Fn(client::Progress<'_>) + Send + Sync {
    let new_line = move || Progress::new(&title, "{spinner} {prefix} {human_pos} elements", None);
    let line = Mutex::new(new_line());
    move |progress| {
        let Ok(mut line) = line.lock() else { return };
        match progress {
            client::Progress::Received { elements, .. } => line.set_position(elements as u64),
            client::Progress::Retrying { cause, delay, .. } => {
                // Replacing the line clears it, so that the note does not land in the middle of it.
                *line = new_line();
                let seconds = delay.as_secs_f32();
                terminal::note(format_args!("{cause}; trying again in {seconds} s"));
            }
            _ => {}
        }
    }
}
