//! Finds or installs the .NET 8 SDK.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::programs::{executable, find, root};

pub struct Sdk {
    /// The `dotnet` program, with links resolved, so that its folder is the SDK's root.
    pub program: PathBuf,
}

impl Sdk {
    /// Returns the SDK on the PATH, or else one under `.toolchain/`, which it installs if need be.
    pub fn set_up(shell: &Shell) -> Result<Self> {
        if let Some(sdk) = Self::installed(shell) {
            return Ok(sdk);
        }
        ensure!(
            find("micromamba").is_some(),
            "this needs the .NET 8 SDK on the PATH, or micromamba to install it"
        );
        let prefix = private_prefix();
        eprintln!(
            "Installing the .NET 8 SDK from conda-forge into {}.",
            prefix.display()
        );
        cmd!(
            shell,
            "micromamba create --quiet --yes --override-channels --channel conda-forge --prefix {prefix} dotnet=8"
        )
        .run()?;
        Ok(Self {
            program: private_program(),
        })
    }

    /// Whether [`Self::set_up`] has an SDK to return or a way to install one.
    pub fn is_obtainable(shell: &Shell) -> bool {
        find("micromamba").is_some() || Self::installed(shell).is_some()
    }

    fn installed(shell: &Shell) -> Option<Self> {
        let candidates = find("dotnet").into_iter().chain([private_program()]);
        let mut sdks = candidates.filter_map(|path| {
            Some(Self {
                program: path.canonicalize().ok()?,
            })
        });
        // A later SDK would have to download the reference assemblies of net8.0.
        sdks.find(|sdk| {
            let versions = sdk.dotnet(shell, "--list-sdks").read().unwrap_or_default();
            versions.lines().any(|line| line.starts_with("8."))
        })
    }

    /// `arguments` are separated by spaces.
    pub fn dotnet<'a>(&self, shell: &'a Shell, arguments: &str) -> Cmd<'a> {
        let command = shell.cmd(&self.program).args(arguments.split_whitespace());
        self.with_environment(command)
    }

    /// Readies a command that starts `dotnet` itself.
    pub fn with_environment<'a>(&self, command: Cmd<'a>) -> Cmd<'a> {
        command
            .env("SYSMLIO_DOTNET", &self.program)
            .env("DOTNET_ROOT", self.program.with_file_name(""))
            .env("DOTNET_NOLOGO", "1")
            // These keep the SDK off the network, and from making a certificate.
            .env("DOTNET_CLI_TELEMETRY_OPTOUT", "1")
            .env("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "1")
            .env("DOTNET_GENERATE_ASPNET_CERTIFICATE", "false")
            // It would override the folder in nuget.config, which is emptied for each new package.
            .env_remove("NUGET_PACKAGES")
            // Cargo puts target/ on these, where a program would find a library that its package lacks.
            .env_remove("LD_LIBRARY_PATH")
            .env_remove("DYLD_FALLBACK_LIBRARY_PATH")
    }
}

fn private_prefix() -> PathBuf {
    root().join(".toolchain/dotnet")
}

fn private_program() -> PathBuf {
    private_prefix()
        .join("lib/dotnet")
        .join(executable("dotnet"))
}
