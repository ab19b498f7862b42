//! Installs from servers on loopback and from local packages, never from the default address.
#![allow(
    clippy::unwrap_used,
    reason = "a helper should fail the test that calls it"
)]

mod archive;
mod checksum;
mod finding;
// npm installs nothing on Windows.
#[cfg(unix)]
mod npm;
mod server;

use std::path::{Path, PathBuf};
use std::{env, fs};

use junie_env::{Platform, Vars};
use junie_fixtures::FakeJunie;
use junie_install::Installer;
use serde_json::Value;

/// The least that passes for Junie on Unix.
const JUNIE_SCRIPT: &str = "#!/bin/sh\necho 'Junie version: 26.8.10 (2651.4)'\n";
const KEY: &str = "perm-FAKE-0123456789";

fn vars(home: &Path) -> Vars {
    let home = home.to_str().unwrap();
    Vars::new(
        Platform::CURRENT,
        [
            ("HOME", home),
            ("PATH", &env::var("PATH").unwrap()),
            ("PATHEXT", ".EXE;.BAT"),
            ("SystemRoot", &env::var("SystemRoot").unwrap_or_default()),
            ("JUNIE_API_KEY", KEY),
        ],
    )
}

fn installer(mut config: Value) -> Installer {
    if config["mirror"].is_null() {
        config["mirror"] = "http://127.0.0.1:1".into();
    }
    Installer::new(serde_json::from_value(config).unwrap())
}

/// Puts a Junie of the pinned build in `folder`, and gives the path that a search reports.
fn put_junie(folder: &Path) -> PathBuf {
    dunce::canonicalize(FakeJunie::install(folder).path()).unwrap()
}

/// Written by another process: a file that this one had open could be busy when it is started.
#[cfg(unix)]
fn write_script(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::process::Command::new("sh")
        .args(["-c", r#"printf %s "$1" > "$0" && chmod 755 "$0""#])
        .arg(path)
        .arg(text)
        .status()
        .unwrap();
}

/// Windows finds it on `PATH`, though it could not run it.
#[cfg(windows)]
fn write_script(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path.with_extension("bat"), text).unwrap();
}
