//! What a project gets with no setting: its tools' settings, and caches that are not the user's.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};

use junie_share::{Sandboxing, Share, Shared, Shares};
use serde_json::{Value, json};

use crate::machine::Machine;

fn project_with(files: &[(&str, &str)]) -> Machine {
    let mut machine = Machine::new();
    machine.sandboxing = Sandboxing::Workspace;
    for (name, content) in files {
        machine.write(machine.project.join(name), content);
    }
    machine
}

fn stage(machine: &mut Machine) -> Shared {
    machine.stage_shares(Shares::default())
}

fn folder(machine: &Machine, variable: &str) -> PathBuf {
    machine.env().get(variable).unwrap().into()
}

#[test]
fn the_setting_adds_to_the_defaults_unless_it_says_none() {
    let read = |value: Value| serde_json::from_value::<Shares>(value);
    assert_eq!(read(json!([])).unwrap(), Shares::default());
    assert_eq!(read(json!("None")).unwrap(), Shares::only(&[]));
    assert_eq!(
        read(json!(["go", "none", "npm"])).unwrap(),
        Shares::only(&[Share::Npm])
    );
    assert!(read(json!(["cargo"])).unwrap().has_defaults);
    assert!(read(json!(["rust"])).is_err() && read(json!(false)).is_err());
}

#[test]
fn only_git_and_the_projects_tools_are_shared() {
    let mut machine = project_with(&[
        ("web/app/package.json", ""),
        ("Cargo.toml", ""),
        ("node_modules/a/pom.xml", ""),
    ]);
    assert_eq!(
        stage(&mut machine).tools,
        [Share::Git, Share::Npm, Share::Cargo]
    );
}

#[test]
fn every_download_goes_to_the_projects_caches_also_without_a_sandbox() {
    let markers = [
        "package.json",
        "Cargo.toml",
        "pom.xml",
        "build.gradle",
        "go.mod",
        "a.py",
    ];
    let mut machine = project_with(&markers.map(|name| (name, "")));
    machine.sandboxing = Sandboxing::Off;
    for cache in [
        ".npm/_cacache/a",
        ".cargo/registry/a",
        "m2/a",
        "go/pkg/mod/a",
        ".cache/pip/a",
    ] {
        machine.write(cache, "");
    }
    let repository = "<settings><localRepository>${user.home}/m2</localRepository></settings>";
    machine.write(".m2/settings.xml", repository);
    machine.write(
        ".cargo/config.toml",
        "build = { target-dir = 'built', build-dir = 'between' }",
    );
    let listing = format!("find {:?} | sort", machine.home);
    let before = machine.run(&listing);

    assert!(stage(&mut machine).write.is_empty());
    assert_eq!(machine.run(&listing), before);
    let places = machine.run(
        "for folder in ~/.npm/_cacache ~/.m2/repository ~/.gradle/caches ~/.cache $CARGO_HOME \
            $CARGO_TARGET_DIR $CARGO_BUILD_BUILD_DIR $GOPATH $GOMODCACHE $GOCACHE $PIP_CACHE_DIR \
            $UV_CACHE_DIR $YARN_GLOBAL_FOLDER; do cd $folder; pwd -P; done",
    );
    let caches = machine.session.project_caches();
    let inside = places
        .lines()
        .filter(|place| Path::new(place).starts_with(&caches));
    assert_eq!(inside.count(), 13, "{places}");
    assert_eq!(machine.staged(".m2/settings.xml"), "<settings></settings>");
    let tail = format!("-Dmaven.repo.local.tail={}/m2", machine.home.display());
    assert_eq!(machine.env().get("MAVEN_OPTS"), Some(&*tail));
}

#[test]
fn lock_files_bring_the_users_downloads_and_nothing_else() {
    let package =
        |name| format!("[[package]]\nname = \"{name}\"\nversion = \"1.0.0\"\nsource = \"x\"\n");
    let lock = package("Dep") + &package("../../../secret");
    let sums = "a.test/Mod v1.0.0 h1:x\n../.. v1/../../secret/go.mod h1:x";
    let mut machine = project_with(&[
        ("Cargo.toml", ""),
        ("Cargo.lock", &lock),
        ("go.mod", ""),
        ("go.sum", sums),
    ]);
    for file in [
        ".cargo/registry/cache/r/Dep-1.0.0.crate",
        ".cargo/registry/cache/r/other-1.0.0.crate",
        ".cargo/registry/index/r/.cache/3/d/dep",
        ".cargo/secret-1.0.0.crate",
        "go/pkg/mod/cache/download/a.test/!mod/@v/v1.0.0.zip",
        "go/pkg/mod/secret.mod",
    ] {
        machine.write(file, "");
    }
    stage(&mut machine);
    assert_eq!(
        machine.run("cd $CARGO_HOME/..; find . ! -type d | sort"),
        "./cargo/registry/cache/r/Dep-1.0.0.crate\n./cargo/registry/index/r/.cache/3/d/dep\n\
         ./go-modules/cache/download/a.test/!mod/@v/v1.0.0.zip\n"
    );

    // A link that Junie has left in the cache is not written through.
    let outside = machine.write("outside/mine", "");
    machine.run(&format!(
        "cd $CARGO_HOME; rm -r registry; ln -s {:?} registry",
        outside.parent().unwrap()
    ));
    stage(&mut machine);
    assert_eq!(fs::read_dir(outside.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn playwright_finds_the_users_browsers_and_installs_others_beside_them() {
    let mut machine = project_with(&[]);
    machine.write(".cache/ms-playwright/chromium-1/chrome", "browser");
    stage(&mut machine);
    let line = "cd $PLAYWRIGHT_BROWSERS_PATH; cat chromium-1/chrome; mkdir firefox-1";
    assert_eq!(machine.run(line), "browser");
    assert!(!machine.home.join(".cache/ms-playwright/firefox-1").exists());
}

#[test]
fn a_cache_that_an_older_session_filled_stays() {
    let mut machine = project_with(&[("pom.xml", "")]);
    let installed = machine.write(machine.session.home().join(".m2/repository/a.jar"), "");
    stage(&mut machine);
    machine.stage(&[]);
    assert!(installed.exists());
}

#[test]
fn cargos_relative_paths_start_above_its_home() {
    let mut machine = project_with(&[]);
    machine.write(
        ".cargo/config.toml",
        "build.build-dir = 'b'\nhttp.proxy-cainfo = 'ca'",
    );
    machine.stage(&[Share::Cargo]);
    let staged = machine.staged(".cargo/config.toml");
    assert!(
        staged.contains("\"~/b\"") && staged.contains("\"~/ca\""),
        "{staged}"
    );
    assert!(folder(&machine, "CARGO_HOME").starts_with(machine.session.project_caches()));
}

#[test]
fn pnpm_keeps_the_store_of_an_install_and_junie_cannot_open_another() {
    let mut machine = project_with(&[("package.json", ""), ("pnpm-lock.yaml", "")]);
    machine.write(".local/share/pnpm/store/v10/a", "");
    let record = machine.project.join("node_modules/.modules.yaml");
    let users = machine.home.join(".local/share/pnpm/store");
    machine.write(&record, format!("storeDir: {}/v10\n", users.display()));
    let shared = stage(&mut machine);
    assert_eq!(
        machine.staged(".config/pnpm/rc"),
        "store-dir=\"~/.local/share/pnpm/store\"\n"
    );
    assert!(shared.write.is_empty() && shared.advice[0].1.contains("`share: [npm]`"));

    machine.write(
        &record,
        format!("storeDir: {}/.ssh/v10\n", machine.home.display()),
    );
    let shared = machine.stage(&[Share::Npm]);
    assert!(shared.write.contains(&users));
    assert!(
        !shared
            .read
            .iter()
            .chain(&shared.write)
            .any(|path| path.ends_with(".ssh"))
    );
}

#[test]
fn yarns_settings_lose_their_tokens_and_only_a_plain_file_stays_readable() {
    let mut machine = project_with(&[]);
    machine.project = machine.home.join("app");
    machine.write("app/package.json", "");
    let plain = machine.write(".npmrc", "fund=false\n");
    machine.write(
        ".yarnrc",
        "\"//r.test/:_authToken\" \"FAKE1\"\nsave-prefix \"~\"\n",
    );
    machine.write(
        ".yarnrc.yml",
        "nodeLinker: pnpm\nnpmScopes:\n  a: {npmAuthIdent: 'me:FAKE2', npmAuthToken: '${UNSET}'}\n",
    );
    machine.vars.set("NODE_OPTIONS", "--no-warnings");
    machine.child.pass_env = vec!["NODE_OPTIONS".to_owned().try_into().unwrap()];
    let shared = stage(&mut machine);

    assert_eq!(machine.staged(".yarnrc"), "save-prefix \"~\"\n");
    assert_eq!(
        machine.staged(".yarnrc.yml"),
        r#"{"nodeLinker":"pnpm","npmScopes":{"a":{}}}"#
    );
    let readable = shared
        .read
        .iter()
        .filter(|path| path.parent() == Some(&machine.home));
    assert_eq!(Vec::from_iter(readable), [&plain]);
    let env = machine.env();
    assert!(
        env.get("NODE_OPTIONS")
            .unwrap()
            .starts_with("--no-warnings --require ")
    );
    assert!(
        machine
            .staged(".absent-settings.cjs")
            .contains(r#"["~/.yarnrc","~/.yarnrc.yml"]"#)
    );
}

#[test]
fn a_password_with_a_comment_sign_is_not_cut_in_two() {
    let mut machine = project_with(&[("package.json", "")]);
    machine.write(".npmrc", "registry=https://me:FAKE#rest@r.test/\n");
    stage(&mut machine);
    assert_eq!(machine.staged(".npmrc"), "registry=https://r.test/\n");
}
