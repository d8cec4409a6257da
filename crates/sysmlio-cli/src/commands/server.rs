//! `sysmlio projects` and `sysmlio pull`.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use sysmlio::Record;
use sysmlio::client::{self, Client, ClientOptions, Version};

use super::Outcome;
use crate::output::Output;
use crate::progress::Progress;
use crate::terminal::{self, counted};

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
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// How often to repeat a request that failed [default: 5]
    #[arg(long, value_name = "N")]
    retries: Option<u32>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|own| !own.is_zero())
        .ok_or("expected a number above 0")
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
        let projects = self.server.client("")?.projects()?;
        if projects.is_empty() && !self.json {
            terminal::note("the server has no projects");
        }
        terminal::print(|out| {
            if self.json {
                let records: Vec<_> = projects.iter().map(Record::json).collect();
                return Ok(terminal::json_line(
                    out,
                    &format!("[{}]", records.join(",")),
                )?);
            }
            for project in &projects {
                let day = project
                    .created()
                    .map_or("-".into(), |time| time.chars().take(10).collect::<String>());
                let (id, name) = (
                    project.id().unwrap_or_default(),
                    project.name().unwrap_or_default(),
                );
                terminal::line(out, format_args!("{id}  {day:10}  {name}"))?;
            }
            Ok(())
        })
    }
}

impl Pull {
    fn run(&self) -> Result<()> {
        self.output.options().map(drop)?;
        if let Some(folder) = self
            .output
            .path
            .parent()
            .filter(|own| !own.as_os_str().is_empty())
        {
            ensure!(
                folder.is_dir(),
                "{}: there is no such folder",
                folder.display()
            );
        }
        let version = match (&self.branch, &self.tag, &self.commit) {
            (Some(branch), ..) => Version::Branch(branch),
            (_, Some(tag), _) => Version::Tag(tag),
            (.., Some(commit)) => Version::Commit(commit),
            _ => Version::Latest,
        };
        let pulled = self
            .server
            .client(&self.project)?
            .pull(&self.project, version)?;
        self.output.write(pulled.model())?;
        let warnings = pulled
            .model()
            .warnings()
            .into_iter()
            .map(|finding| finding.to_string());
        warnings
            .chain(pulled.warning())
            .for_each(|warning| terminal::note(format_args!("warning: {warning}")));
        let (count, name) = (
            counted(pulled.model().len(), "element"),
            pulled.project().name(),
        );
        let name = name.as_ref().unwrap_or(&self.project);
        terminal::note(format_args!(
            "pulled {count} of {name} at commit {}",
            pulled.commit()
        ));
        Ok(())
    }
}

impl Server {
    /// Its progress line goes by `name`, and disappears with the client.
    fn client(&self, name: &str) -> Result<Client> {
        let mut options = match &self.token_file {
            Some(path) => {
                // A token that was typed in place of its file's name must not be repeated.
                let file = File::open(path).context("cannot open the token file")?;
                let token = io::read_to_string(file.take(MAX_TOKEN_BYTES))
                    .context("cannot read the token file")?;
                ensure!(!token.trim().is_empty(), "the token file is empty");
                ClientOptions::default().token(&token)
            }
            None => ClientOptions::default().token_from_env(),
        };
        options = self
            .page_size
            .into_iter()
            .fold(options, ClientOptions::page_size);
        options = self
            .timeout
            .into_iter()
            .fold(options, ClientOptions::timeout);
        options = self
            .retries
            .into_iter()
            .fold(options, ClientOptions::retries);
        Ok(Client::with_options(
            &self.url,
            options.on_progress(reporter(name.into())),
        )?)
    }
}

fn reporter(name: String) -> impl Fn(client::Progress<'_>) + Send + Sync {
    let new_line = move || Progress::new(&name, "{spinner} {prefix} {human_pos} elements", None);
    let line = Mutex::new(new_line());
    move |progress| {
        let Ok(mut line) = line.lock() else { return };
        match progress {
            client::Progress::Received { elements, .. } => line.set(elements as u64),
            client::Progress::Retrying { cause, delay, .. } => {
                *line = new_line();
                terminal::note(format_args!(
                    "{cause}; trying again in {} s",
                    delay.as_secs_f32()
                ));
            }
            _ => {}
        }
    }
}
