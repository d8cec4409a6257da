//! `cargo xtask semver`: checks that the library's public API still has everything that the release
//! had.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::programs::{cargo, executable, find, root, without_package_variables};

/// The commit of release 0.1.0.
const RELEASE: &str = "b1cd5aef3a10b760f762b79823cb3f0f55de6e66";
/// `test-hooks` is missing on purpose: it is only for the project's tests.
const RELEASED_FEATURES: &str = "client,edit,fs,gzip,library,serde";

const CHECKER: &str = "cargo-semver-checks";
/// Each version reads the rustdoc output of only a few versions of Rust. This one works with Rust
/// 1.95.
const CHECKER_VERSION: &str = "0.51.0";

pub fn run(shell: &Shell) -> Result<()> {
    let checker = find_or_install_checker(shell)?;
    // The run without features notices an item that has moved behind a feature.
    for features in [&["--features", RELEASED_FEATURES][..], &[]] {
        // The release type is fixed, so that raising the version number never excuses a break.
        let check = cmd!(
            shell,
            "{checker} semver-checks --package sysmlio --baseline-rev {RELEASE} --release-type minor
                --only-explicit-features {features...}"
        );
        without_package_variables(check).run()?;
    }
    Ok(())
}

/// The pinned version of the checker, from the PATH or from `.toolchain/`.
fn find_or_install_checker(shell: &Shell) -> Result<PathBuf> {
    if let Some(checker) = find(CHECKER)
        && has_pinned_version(shell, &checker)
    {
        return Ok(checker);
    }
    let prefix = root().join(format!(".toolchain/{CHECKER}-{CHECKER_VERSION}"));
    let checker = prefix.join("bin").join(executable(CHECKER));
    if !checker.is_file() {
        eprintln!(
            "Installing {CHECKER} {CHECKER_VERSION} from crates.io into {}. It is built from source, which takes minutes.",
            prefix.display()
        );
        // It runs for seconds, so optimising it would cost more time than it saves.
        cargo(shell, "install --locked --debug")
            .args(["--config", "profile.dev.package.\"*\".opt-level=0"])
            .args(["--config", "profile.dev.debug=false"])
            .args(["--version", CHECKER_VERSION, CHECKER, "--root"])
            .arg(prefix)
            .run()?;
    }
    Ok(checker)
}

fn has_pinned_version(shell: &Shell, checker: &Path) -> bool {
    let printed = cmd!(shell, "{checker} semver-checks --version").read();
    printed.is_ok_and(|line| line.split_whitespace().any(|word| word == CHECKER_VERSION))
}
