//! Installs from servers on loopback and from local packages, never from the default address.
#![cfg(unix)]
#![allow(
    clippy::unwrap_used,
    reason = "a helper should fail the test that calls it"
)]

mod archive;
mod finding;
mod npm;
mod server;

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use junie_env::{Platform, Vars};
use junie_install::Installer;
use serde_json::Value;

/// The least that passes for Junie.
const JUNIE_SCRIPT: &str = "#!/bin/sh\necho 'Junie version: 26.8.10 (2651.4)'\n";
const KEY: &str = "perm-FAKE-0123456789";

fn vars(home: &Path) -> Vars {
    let home = home.to_str().unwrap();
    Vars::new(
        Platform::CURRENT,
        [
            ("HOME", home),
            ("PATH", &env::var("PATH").unwrap()),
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

/// Written by another process: a file that this one had open could be busy when it is started.
fn write_script(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    Command::new("sh")
        .args(["-c", r#"printf %s "$1" > "$0""#])
        .arg(path)
        .arg(text)
        .status()
        .unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}
