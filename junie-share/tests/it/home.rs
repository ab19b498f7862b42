//! What staging does to the two homes, and what it asks of a sandbox.

use std::fs;
use std::path::PathBuf;

use junie_env::{Platform, Vars};
use junie_share::{Sandboxing, Share};
use serde_json::json;

use crate::machine::{Machine, messages};

fn below_home(machine: &Machine, paths: &[PathBuf]) -> String {
    let below = paths
        .iter()
        .map(|path| path.strip_prefix(&machine.home).unwrap());
    let below: Vec<_> = below
        .map(|path| path.to_str().unwrap().replace('\\', "/"))
        .collect();
    below.join(" ")
}

#[test]
fn names_take_any_case_and_a_wrong_one_lists_the_rest() {
    let shares: Vec<Share> = serde_json::from_value(json!(["Git", "NPM"])).unwrap();
    assert_eq!(json!(shares), json!(["git", "npm"]));
    let error = "rust".parse::<Share>().unwrap_err().to_string();
    assert!(
        error.ends_with("git, npm, cargo, maven, gradle, go, python"),
        "{error}"
    );
}

#[test]
fn with_no_share_or_no_tool_nothing_is_made() {
    let mut machine = Machine::new();
    machine.stage(&[]);
    assert!(!machine.session.root().exists());

    machine.vars.set("PATH", "/nowhere");
    assert_eq!(messages(&machine.stage(Share::ALL)), "");
    assert_eq!(fs::read_dir(&machine.home).unwrap().count(), 0);
}

#[test]
fn only_downloads_are_writable_and_only_in_workspace() {
    let mut machine = Machine::new();
    machine.vars.set("PATH", "/nowhere");
    for marker in "package.json Cargo.toml pom.xml build.gradle go.mod setup.py".split(' ') {
        fs::write(machine.project.join(marker), "").unwrap();
    }
    machine.sandboxing = Sandboxing::ReadOnly;
    assert!(machine.stage(Share::ALL).write.is_empty());
    assert_eq!(fs::read_dir(&machine.home).unwrap().count(), 0);

    for program in [
        ".cargo/bin/x",
        ".rustup/x",
        ".npm/_npx/x",
        ".pyenv/x",
        ".gradle/jdks/j/x",
    ] {
        machine.write(program, "");
    }
    machine.sandboxing = Sandboxing::Workspace;
    let shared = machine.stage(Share::ALL);
    let expected = if cfg!(windows) {
        ".cargo/.package-cache .cargo/.package-cache-mutate .cargo/git .cargo/registry \
         .gradle/caches/modules-2 .m2/repository AppData/Local/npm-cache/_cacache \
         AppData/Local/pip/Cache go/pkg/mod go/pkg/sumdb"
    } else {
        ".cache/pip .cargo/.package-cache .cargo/.package-cache-mutate .cargo/git .cargo/registry \
         .gradle/caches/modules-2 .m2/repository .npm/_cacache go/pkg/mod go/pkg/sumdb"
    };
    assert_eq!(below_home(&machine, &shared.write), expected);
    assert!(shared.read.contains(&machine.home.join(".rustup")));
}

#[test]
fn a_cache_is_linked_or_its_absence_is_reported() {
    let mut machine = Machine::new();
    machine.write(".cargo/registry/entry", "");
    let warnings = messages(&machine.stage(&[Share::Cargo]));
    let is_linked = machine
        .session
        .home()
        .join(".cargo/registry/entry")
        .exists();
    assert_eq!(
        is_linked,
        !warnings.contains("registry is not shared"),
        "{warnings}"
    );
    assert!(is_linked || cfg!(windows));
}

#[test]
fn go_has_a_build_cache_on_windows() {
    let mut machine = Machine::new();
    machine.vars = Vars::new(Platform::Windows, machine.vars.iter());
    machine.stage(&[Share::Go]);
    let cache = PathBuf::from(machine.env().get("GOCACHE").unwrap());
    assert!(cache.starts_with(machine.session.project_caches()));
}

// On Windows a link takes a privilege.
#[cfg(unix)]
#[test]
fn a_share_that_is_off_again_leaves_nothing_and_takes_nothing() {
    let mut machine = Machine::new();
    machine.write(".npmrc", "fund=false\n");
    let download = machine.write(".npm/_cacache/entry", "kept");
    machine.stage(&[Share::Npm]);
    assert_eq!(
        machine.run("cat ~/.npm/_cacache/entry; touch ~/own"),
        "kept"
    );

    machine.stage(&[]);
    assert_eq!(machine.run("cd; find . ! -type d"), "./own\n");
    assert!(download.exists());
}

// On Windows a link takes a privilege.
#[cfg(unix)]
#[test]
fn links_and_records_that_junie_planted_lead_nowhere() {
    use std::os::unix::fs::symlink;

    let mut machine = Machine::new();
    let settings = machine.write(".cargo/config.toml", "# mine\n[net]\noffline = true\n");
    let other = machine.write("other", "mine");
    let home = machine.session.home();
    let plant = |machine: &Machine| {
        fs::create_dir_all(&home).unwrap();
        machine.run("rm -rf ~/.cargo ~/.gitconfig");
        symlink(machine.home.join(".cargo"), home.join(".cargo")).unwrap();
        symlink(&other, home.join(".gitconfig")).unwrap();
    };
    plant(&machine);
    machine.stage(&[Share::Git, Share::Cargo]);
    assert_eq!(
        machine.staged(".cargo/config.toml"),
        "[net]\noffline = true\n"
    );

    plant(&machine);
    let record = json!([".cargo/config.toml", other, "../../../../../../home/other"]);
    fs::write(
        machine.session.root().join("shared.json"),
        record.to_string(),
    )
    .unwrap();
    machine.stage(&[]);
    assert!(fs::read_to_string(settings).unwrap().starts_with("# mine"));
    assert_eq!(fs::read_to_string(other).unwrap(), "mine");
}

// On Windows a link takes a privilege.
#[cfg(unix)]
#[test]
fn a_sandboxed_gradle_wrapper_locks_in_the_session_and_runs_the_users_distribution() {
    let mut machine = Machine::new();
    let folder = ".gradle/wrapper/dists/gradle-8-bin/hash";
    let program = machine.write(format!("{folder}/gradle-8/bin/gradle"), "real");
    machine.write(format!("{folder}/gradle-8-bin.zip.ok"), "");
    for sandboxing in [Sandboxing::Off, Sandboxing::Workspace, Sandboxing::Off] {
        machine.sandboxing = sandboxing;
        machine.stage(&[Share::Gradle]);
        let line = format!("cd ~/{folder}; test -f *.ok; cat gradle-8/bin/gradle");
        assert_eq!(machine.run(&line), "real");
        let place = machine.session.home().join(folder).canonicalize().unwrap();
        assert_eq!(
            place.starts_with(&machine.home),
            sandboxing == Sandboxing::Off
        );
    }
    assert!(program.exists());
}

#[test]
fn variables_move_and_configure_the_tools_without_their_credentials() {
    let mut machine = Machine::new();
    let home = machine.home.display().to_string();
    machine.write("c/registry/x", "");
    machine.write("r/x", "");
    machine.write("m/x", "");
    machine.child.pass_secrets = vec!["UV_INDEX_A_PASSWORD".parse().unwrap()];
    for (name, value) in [
        ("CARGO_HOME", "~/c"),
        ("RUSTUP_HOME", "~/r"),
        ("GOMODCACHE", "~/m"),
        ("RUSTC_WRAPPER", "/usr/bin/sccache"),
        ("CARGO_REGISTRIES_A_TOKEN", "FAKE1"),
        ("GOPROXY", "https://me:FAKE2@go.example,direct"),
        (
            "MAVEN_OPTS",
            "-Xmx1g -Dhttps.proxyPassword=\"a FAKE3\" -Duser.home=/h -s /x.xml",
        ),
        ("npm_config_registry", "https://npm.example/"),
        ("npm_config_local_prefix", "/where/npx/ran"),
        ("UV_INDEX_A_PASSWORD", "passed-4Kq9x"),
    ] {
        machine.vars.set(name, value.replace('~', &home));
    }
    let shared = machine.stage(Share::ALL);
    #[cfg(unix)]
    assert_eq!(
        machine.run("cd $CARGO_HOME/registry; pwd -P"),
        format!("{home}/c/registry\n")
    );
    let env = machine.env();
    for (name, value) in [
        ("RUSTUP_HOME", Some("~/r")),
        ("GOMODCACHE", Some("~/m")),
        ("RUSTC_WRAPPER", Some("")),
        ("GOPROXY", Some("https://go.example,direct")),
        ("MAVEN_OPTS", Some("-Xmx1g")),
        ("npm_config_registry", Some("https://npm.example/")),
        ("npm_config_local_prefix", None),
        ("UV_INDEX_A_PASSWORD", Some("passed-4Kq9x")),
    ] {
        let actual = env.get(name).map(|value| value.replace(&home, "~"));
        assert_eq!(actual.as_deref(), value, "{name}");
    }
    let warnings = messages(&shared);
    assert!(warnings.contains("CARGO_REGISTRIES_A_TOKEN") && !warnings.contains("UV_INDEX"));
}
