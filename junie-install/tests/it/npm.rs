use std::fs;
use std::path::Path;
use std::process::Command;

use junie_install::CliProvider;
use serde_json::json;

use crate::{JUNIE_SCRIPT, KEY, installer, vars, write_script};

const INSTALL_HOME: &str = ".oneworks/bootstrap/npm/junie-runtime-home";

/// A synthetic package that, like JetBrains', has a launcher and fills the store by a script.
fn pack(folder: &Path) {
    let script = r#"mkdir -p "$JUNIE_DATA/current" && cp real "$JUNIE_DATA/current/junie" && env >> "$HOME/env.txt""#;
    let manifest = json!({"name": "fake", "version": "1.0.0", "bin": {"junie": "launcher"}, "scripts": {"postinstall": script}});
    write_script(
        &folder.join("package/launcher"),
        "#!/bin/sh\n# JUNIE_MANAGED_SHIM\nexit 9",
    );
    write_script(&folder.join("package/real"), JUNIE_SCRIPT);
    fs::write(folder.join("package/package.json"), manifest.to_string()).unwrap();
    assert!(
        Command::new("tar")
            .args(["czf", "fake.tgz", "package"])
            .current_dir(folder)
            .status()
            .unwrap()
            .success()
    );
}

#[tokio::test]
#[ignore = "needs npm; `cargo xtask test` runs it"]
async fn real_npm_installs_once_with_network_settings_and_no_key() {
    let home = tempfile::tempdir().unwrap();
    pack(home.path());
    fs::write(
        home.path().join(".npmrc"),
        "registry = http://127.0.0.1:1/\r\n//127.0.0.1/:_authToken=FAKE-npm\r\n",
    )
    .unwrap();
    let mut vars = vars(home.path());
    vars.set("no_proxy", "corp.example");
    let installer = installer(json!({"package": "./fake.tgz"})).project(home.path());

    let (first, second) = tokio::join!(installer.provide(&vars), installer.provide(&vars));
    assert!(
        first
            .unwrap()
            .executable
            .ends_with(".local/share/junie/current/junie")
            && second.is_ok()
    );
    let env = fs::read_to_string(home.path().join(INSTALL_HOME).join("env.txt")).unwrap();
    assert_eq!(
        env.lines().filter(|line| line.starts_with("HOME=")).count(),
        1
    );
    assert!(
        env.contains("no_proxy=corp.example") && env.contains("REGISTRY=http://127.0.0.1:1/"),
        "{env}"
    );
    assert!(!env.contains(KEY) && !env.contains("FAKE-npm"));
}

#[tokio::test]
async fn a_stale_lock_is_broken_and_a_failure_quotes_no_secret() {
    let home = tempfile::tempdir().unwrap();
    let npm = home.path().join("npm");
    write_script(
        &npm,
        "#!/bin/sh\nprintf '%s\\n' E404 \"$NPM_TOKEN\" https://me:FAKE@host/ >&2; echo \"$3\" > \"$HOME/prefix\"; exit 1",
    );
    let (installer, mut vars) = (installer(json!({"npmPath": npm})), vars(home.path()));
    vars.set("NPM_TOKEN", "FAKE-token");
    let error = installer.provide(&vars).await.unwrap_err().to_string();
    assert!(error.contains("E404") && !error.contains("FAKE"), "{error}");

    let staging = fs::read_to_string(home.path().join(INSTALL_HOME).join("prefix")).unwrap();
    assert!(
        staging.contains("junie-runtime-home/.oneworks/bootstrap/npm/jetbrains-junie--3fb5500d")
            && !Path::new(staging.trim()).exists()
    );
    let lock = format!("{}.lock", staging.rsplit_once(".tmp-").unwrap().0);
    let hold = |owner: serde_json::Value| {
        fs::create_dir_all(&lock).unwrap();
        fs::write(format!("{lock}/.oneworks-lock.json"), owner.to_string()).unwrap();
    };
    hold(json!({"createdAt": 1, "pid": std::process::id()}));
    assert!(
        tokio::time::timeout(
            std::time::Duration::from_millis(300),
            installer.provide(&vars)
        )
        .await
        .is_err()
    );
    hold(json!({"createdAt": 1}));
    assert_eq!(
        installer.provide(&vars).await.unwrap_err().code(),
        "junie_npm_failed"
    );
    assert!(!Path::new(&lock).exists());
}
