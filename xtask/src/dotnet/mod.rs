//! Packs, tests and benchmarks the two NuGet packages.

mod manual;
mod sdk;

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;
use xshell::{Shell, cmd};

use self::sdk::Sdk;
use crate::programs::root;
use crate::{c_interface, codegen, javascript};

/// Servers that stay behind after a build would hold on to the temporary folders.
const BUILD_FLAGS: &str = "--configuration Release --disable-build-servers --verbosity quiet";
const SAMPLE_PROGRAM: &str = "sample/bin/Release/net8.0/Sample.dll";

#[derive(clap::Subcommand)]
pub enum Task {
    /// Build the NuGet packages Sysmlio and Sysmlio.Blazor into target/dist/
    Nuget {
        /// Add a native library that was built elsewhere, as in win-x64=sysmlio_c.dll
        #[arg(long, value_name = "RUNTIME=FILE")]
        native: Vec<String>,
    },
    /// Time the .NET package and the Blazor sample on models/stdlib.json.gz in SYSMLIO_DATA
    BenchDotnet,
}

impl Task {
    pub fn run(self, shell: &Shell) -> Result<()> {
        let sdk = Sdk::set_up(shell)?;
        let mut libraries = vec![(own_runtime()?, c_interface::build_release(shell)?)];
        match self {
            Self::Nuget { native } => {
                for argument in native {
                    let (runtime, file) = argument
                        .split_once('=')
                        .context("--native takes RUNTIME=FILE")?;
                    libraries.push((runtime.to_owned(), std::path::absolute(file)?));
                }
                let feed = root().join("target/dist");
                pack(shell, &sdk, &libraries, &feed)?;
                shell.remove_path("target/nuget")?;
                println!("{}", feed.display());
                Ok(())
            }
            Self::BenchDotnet => bench(shell, &sdk, &libraries),
        }
    }
}

/// A program that the checks need and this machine lacks.
pub fn missing_program(shell: &Shell) -> Option<&'static str> {
    let missing_sdk = (!Sdk::is_obtainable(shell)).then_some("the .NET 8 SDK or micromamba");
    missing_sdk.or_else(|| javascript::missing_program(shell))
}

pub fn test(shell: &Shell) -> Result<()> {
    let sdk = Sdk::set_up(shell)?;
    let libraries = [(own_runtime()?, c_interface::build_for_tests(shell)?)];
    let outside = set_up_consumers(shell, &sdk, &libraries)?;
    let projects = outside.path().join("dotnet");

    let manual = shell.read_file("docs/dotnet.md")?;
    shell.write_file(
        projects.join("generated/Manual.cs"),
        manual::examples(&manual)?,
    )?;
    let pages = projects.join("sample/Components");
    for (number, page) in manual::pages(&manual).enumerate() {
        shell.write_file(pages.join(format!("Manual{number}.razor")), page)?;
    }
    for page in shell.read_dir("dotnet/tests/browser")? {
        shell.copy_file(page, &pages)?;
    }

    // Each build runs the analyzers, and with them the rules of style. So only the white space is
    // left for `dotnet format`, which needs no project for that.
    let excluded = "--exclude **/bin/ **/obj/";
    sdk.dotnet(
        shell,
        &format!("format whitespace dotnet --folder --verify-no-changes {excluded}"),
    )
    .run()?;
    build(shell, &sdk, &projects, &["tests", "bench", "sample"])?;
    sdk.dotnet(shell, "")
        .arg(projects.join("tests/bin/Release/net8.0/Tests.dll"))
        .run()?;

    // Sysmlio.Blazor must work without the native library, as it has to under WebAssembly.
    let sample = projects.join(SAMPLE_PROGRAM);
    shell.remove_path(sample.with_file_name("runtimes"))?;
    let node = cmd!(
        shell,
        "node --test --test-reporter spec js/blazor/test/sample.test.js"
    );
    Ok(sdk
        .with_environment(node)
        .env("SYSMLIO_SAMPLE", sample)
        .run()?)
}

fn bench(shell: &Shell, sdk: &Sdk, libraries: &[(String, PathBuf)]) -> Result<()> {
    let data = shell
        .var_os("SYSMLIO_DATA")
        .context("set SYSMLIO_DATA to the folder that holds models/")?;
    let model = Path::new(&data).join("models/stdlib.json.gz");
    let outside = set_up_consumers(shell, sdk, libraries)?;
    let projects = outside.path().join("dotnet");
    build(shell, sdk, &projects, &["bench", "sample"])?;
    sdk.dotnet(shell, "")
        .arg(projects.join("bench/bin/Release/net8.0/Bench.dll"))
        .arg(&model)
        .run()?;
    let node = sdk.with_environment(cmd!(shell, "node js/build/bench/blazor.js {model}"));
    Ok(node
        .env("SYSMLIO_SAMPLE", projects.join(SAMPLE_PROGRAM))
        .run()?)
}

/// Packs both packages into `feed`. `libraries` has the native library for each runtime.
fn pack(shell: &Shell, sdk: &Sdk, libraries: &[(String, PathBuf)], feed: &Path) -> Result<()> {
    let runtimes = root().join("dotnet/Sysmlio/runtimes");
    shell.remove_path(&runtimes)?;
    for (runtime, library) in libraries {
        shell.copy_file(
            library,
            shell.create_dir(runtimes.join(runtime).join("native"))?,
        )?;
    }
    javascript::build_blazor_scripts(shell, &root().join("dotnet/Sysmlio.Blazor/wwwroot"))?;
    // NuGet insists that the folder which nuget.config names exists.
    shell.create_dir("target/dist")?;
    let _in_dotnet = shell.push_dir("dotnet");
    for project in ["Sysmlio", "Sysmlio.Blazor"] {
        sdk.dotnet(shell, &format!("pack {project} {BUILD_FLAGS} --output"))
            .arg(feed)
            .run()?;
    }
    Ok(())
}

/// Makes a folder outside the checkout. It has the packages in `target/dist`, and in `dotnet` the
/// projects that use them.
fn set_up_consumers(shell: &Shell, sdk: &Sdk, libraries: &[(String, PathBuf)]) -> Result<TempDir> {
    let outside = tempfile::tempdir()?;
    pack(shell, sdk, libraries, &outside.path().join("target/dist"))?;
    let projects = outside.path().join("dotnet");
    copy_consumers(shell, &root().join("dotnet"), &projects)?;
    shell.write_file(
        projects.join("generated/Objects.cs"),
        codegen::conventional_classes()?,
    )?;
    Ok(outside)
}

/// Copies a folder without the packages' own projects, and without what was built in it.
fn copy_consumers(shell: &Shell, from: &Path, to: &Path) -> Result<()> {
    shell.create_dir(to)?;
    for path in shell.read_dir(from)? {
        match path.file_name().and_then(|name| name.to_str()) {
            None | Some("Sysmlio" | "Sysmlio.Blazor" | "bin" | "obj") => {}
            Some(name) if path.is_dir() => copy_consumers(shell, &path, &to.join(name))?,
            Some(_) => shell.copy_file(&path, to)?,
        }
    }
    Ok(())
}

fn build(shell: &Shell, sdk: &Sdk, projects: &Path, names: &[&str]) -> Result<()> {
    let _in_projects = shell.push_dir(projects);
    for name in names {
        sdk.dotnet(shell, &format!("build {name} {BUILD_FLAGS}"))
            .run()?;
    }
    Ok(())
}

/// .NET's name for this machine's platform.
fn own_runtime() -> Result<String> {
    let system = match OS {
        "linux" if cfg!(target_env = "musl") => "linux-musl",
        "linux" => "linux",
        "macos" => "osx",
        "windows" => "win",
        _ => bail!(".NET does not run on {OS}"),
    };
    let processor = match ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    };
    Ok(format!("{system}-{processor}"))
}
