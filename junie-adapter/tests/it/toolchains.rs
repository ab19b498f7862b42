//! `init`, `doctor` and shares, with the real tools, offline and in a scratch home.

use std::path::PathBuf;
use std::{env, fs};

use junie_fixtures::{Script, ToolCall};
use serde_json::Value;

use crate::world::{Ran, World, finish};

const CONFIG: &str = ".config/junie-adapter/config.yaml";
const TOKEN: &str = "npm-FAKE-7Hq2xW91";

fn in_home(world: &World, name: &str, content: &str) -> PathBuf {
    let file = world.path("home").join(name);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(&file, content).unwrap();
    file
}

/// A repository, and a user with an identity, a signing key that is gone, and global ignores.
fn developer(script: Script) -> World {
    let world = World::new(script);
    let settings = "[user]\nname = Zoë\nemail = zoe@example.com\n[commit]\ngpgSign\n";
    in_home(&world, ".gitconfig", settings);
    in_home(&world, ".config/git/ignore", ".env\ntarget\n*.lock\n");
    world.write(".env", "private");
    git(&world, &["init", "-q"]).ok();
    world
}

fn git(world: &World, args: &[&str]) -> Ran {
    finish(world.program("git").args(args), b"")
}

/// The toolchain is the one that runs the tests. Cargo sets these variables for them.
fn run(world: &World, args: &[&str]) -> Ran {
    let rustup =
        env::vars().filter(|(name, _)| ["RUSTUP_HOME", "RUSTUP_TOOLCHAIN"].contains(&&**name));
    let mut command = world.command(args);
    command.envs(rustup).env("RUSTUP_AUTO_INSTALL", "0");
    finish(command.env("NPM_TOKEN", TOKEN), b"")
}

fn check(report: &Value, name: &str) -> String {
    let mut checks = report["checks"].as_array().unwrap().iter();
    let check = checks.find(|check| check["name"] == name).unwrap();
    format!(
        "{} {}",
        check["status"].as_str().unwrap(),
        check["detail"].as_str().unwrap()
    )
}

/// With no config, Junie writes `file`, and commits it if `test` passes.
fn edit_test_and_commit(file: &str, content: &str, test: &str, set_up: impl Fn(&World)) {
    let line = format!("{test} && git add -A && git commit -qm Edit");
    let script = Script::new().session().tool(ToolCall::write(file, content));
    let world = developer(script.tool(ToolCall::bash(&line)).finish("Done"));
    set_up(&world);
    let home = users_files(&world, &["home"]);
    let ran = run(&world, &["run", "--json", "Edit"]).ok();
    assert_eq!(users_files(&world, &["home"]), home);

    let is_sandboxed = ran.events()[0]["data"]["sandbox"] == "workspace";
    assert_eq!(is_sandboxed, junie_sandbox::is_available());
    let commit = git(&world, &["show", "--name-only", "--format=%an"]).stdout;
    assert!(
        commit.starts_with("Zoë\n") && commit.contains(file),
        "{ran:#?}"
    );
    assert!(!commit.contains(".env"));
}

#[test]
#[cfg_attr(windows, ignore = "needs Git and Cargo, which Wine lacks")]
fn a_cargo_project_builds_with_the_users_settings() {
    let test = "#[test]\nfn it_has_the_dependency() { assert_eq!(dep::N, 42) }";
    edit_test_and_commit("lib.rs", test, "cargo check-all", |world| {
        let package = |name| {
            format!(
                "[package]\nname='{name}'\nversion='1.0.0'\nedition='2021'\n[lib]\npath='lib.rs'\ndoctest=false\n"
            )
        };
        world.write("Cargo.toml", package("app") + "[dependencies]\ndep='1'");
        in_home(world, "vendor/dep/Cargo.toml", &package("dep"));
        in_home(world, "vendor/dep/lib.rs", "pub const N: u8 = 42;");
        in_home(world, "vendor/dep/.cargo-checksum.json", r#"{"files":{}}"#);
        let config = "alias.check-all = ['test', '--offline']\n\
            source.crates-io.replace-with = 'own'\nsource.own.directory = 'vendor'";
        in_home(world, ".cargo/config.toml", config);
    });
}

#[test]
#[ignore = "needs npm; `cargo xtask test` runs it"]
fn a_real_npm_project_tests_with_the_users_settings() {
    let test = "require('assert').equal(process.env.npm_config_registry, 'http://127.0.0.1:9/')";
    edit_test_and_commit("test.js", test, "npm install && npm test", |world| {
        world.write("package.json", r#"{"scripts": {"test": "node test.js"}}"#);
        let settings = "registry=http://127.0.0.1:9/\noffline\nupdate-notifier=false\n";
        in_home(world, ".npmrc", settings);
    });
}

#[test]
#[ignore = "needs java; `cargo xtask test` runs it where there is one"]
fn a_real_jvm_project_finds_the_users_maven_repository() {
    // Maven's plugins would have to be downloaded, so it only resolves the project.
    let has_maven = std::process::Command::new("mvn").arg("-v").output().is_ok();
    let test = if has_maven {
        "mvn -o validate && java A.java"
    } else {
        "java A.java"
    };
    let source = "class A { public static void main(String[] a) throws Exception { java.io.File.createTempFile(\"abc\", null); } }";
    edit_test_and_commit("A.java", source, test, |world| {
        let parent = "<groupId>g</groupId><artifactId>p</artifactId><version>1</version>";
        let pom = |body| format!("<project><modelVersion>4.0.0</modelVersion>{body}</project>");
        world.write(
            "pom.xml",
            pom(format!(
                "<parent>{parent}</parent><artifactId>a</artifactId>"
            )),
        );
        let parent = pom(format!("{parent}<packaging>pom</packaging>"));
        in_home(world, ".m2/repository/g/p/1/p-1.pom", &parent);
        in_home(world, CONFIG, "share: [maven]");
    });
}

#[test]
fn a_passed_secret_is_masked_and_the_users_files_outlive_the_session() {
    let line = match cfg!(windows) {
        true => r#"echo %NPM_TOKEN%& echo %NPM_TOKEN%>"%HOME%\log"& copy "%HOME%\.npmrc" shared"#,
        false => "echo $NPM_TOKEN | tee ~/log; test -f ~/.npm/_cacache/entry && cp ~/.npmrc shared",
    };
    let world = World::new(
        Script::new()
            .session()
            .tool(ToolCall::bash(line))
            .finish(TOKEN),
    );
    in_home(&world, ".npmrc", "fund=false\n");
    in_home(&world, CONFIG, "share: [NPM]\npassSecrets: [NPM_TOKEN]");
    let download = in_home(&world, ".npm/_cacache/entry", TOKEN);

    let ran = run(
        &world,
        &["run", "--json", "--session=s", "--preset=none", "Go"],
    )
    .ok();
    assert!(world.in_project("shared").exists() && !ran.stdout.contains(TOKEN));
    let log = world.path("my state/caches/adapter-junie/sessions/s/home/log");
    assert_eq!(
        fs::read_to_string(log).unwrap().trim(),
        "*".repeat(TOKEN.len())
    );
    run(&world, &["sessions", "remove", "s"]).ok();
    assert_eq!(fs::read_to_string(download).unwrap(), TOKEN);
}

#[test]
fn init_writes_a_valid_file_once() {
    let world = World::new(Script::new());
    let init = |args| finish(world.command(args).env("PATH", "/nowhere"), b"").ok();
    let first = init(&["init", "--json"]).json();
    let file = world.path("home").join(CONFIG);
    let text = fs::read_to_string(&file).unwrap();
    assert_eq!(
        (&first["written"], &first["config"]),
        (&true.into(), &text.as_str().into())
    );
    let config: junie_session::Config = text.parse().unwrap();
    assert!(config.warnings().is_empty());
    assert_eq!((config.share, config.sandbox), Default::default());
    // Each example is a valid setting.
    let examples = text.lines().filter_map(|line| line.strip_prefix("# "));
    let is_setting = |line: &&str| {
        line.split_once(':')
            .is_some_and(|(key, _)| !key.trim().contains(' '))
    };
    let examples = Vec::from_iter(examples.filter(is_setting)).join("\n");
    let config: junie_session::Config = examples.parse().unwrap();
    assert!(config.warnings().is_empty() && config.provider.is_some());

    fs::write(&file, "# mine").unwrap();
    assert!(init(&["init"]).stdout.contains("is left as it is"));
    assert_eq!(fs::read_to_string(&file).unwrap(), "# mine");
}

/// Like pyenv's, it finds its version through the home.
fn python_shim(world: &World) {
    #[cfg(unix)]
    {
        let script = "#!/bin/sh\ncat ${PYENV_ROOT:-~/.pyenv}/version";
        let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
        fs::set_permissions(in_home(world, "bin/python3", script), executable).unwrap();
    }
    #[cfg(windows)]
    {
        let script = "@if not defined PYENV_ROOT exit 1\r\n@type \"%PYENV_ROOT%\\version\"";
        in_home(world, "bin/python3.cmd", script);
    }
}

fn users_files(world: &World, folders: &[&str]) -> Vec<PathBuf> {
    let walk = |folder| walkdir::WalkDir::new(world.path(folder)).sort_by_file_name();
    let entries = folders.iter().copied().flat_map(walk);
    let paths = entries.map(|entry| entry.unwrap().into_path());
    paths
        .filter(|path| !path.to_string_lossy().contains("oneworks"))
        .collect()
}

/// The doctor's reports with `share: none`, which must name the remedy for `tool`, and with no config.
fn examined(world: &World, tool: &str) -> [Value; 2] {
    let path = env::var_os("PATH").unwrap();
    let shims = std::iter::once(world.path("home").join("bin"));
    let path = env::join_paths(shims.chain(env::split_paths(&path))).unwrap();
    let doctor = || {
        finish(world.command(&["doctor", "--json"]).env("PATH", &path), b"")
            .ok()
            .json()
    };

    in_home(world, CONFIG, "share: none");
    let files = || users_files(world, &["project", "home", "tmp"]);
    let (files_before, before) = (files(), doctor());
    assert_eq!(files(), files_before);
    let row = check(&before, tool);
    assert!(
        row.starts_with("warn") && row.contains(&format!("`share: [{tool}]`")),
        "{row}"
    );
    in_home(world, CONFIG, "");
    [before, doctor()]
}

#[test]
#[cfg(unix)] // Windows has no sandbox.
fn the_doctor_finds_a_build_folder_that_the_sandbox_closes() {
    let world = World::new(Script::new());
    world.write("Cargo.toml", "[workspace]\nmembers = ['a']");
    world.write(
        "a/Cargo.toml",
        "[package]\nname = 'a'\n[lib]\npath = 'a.rs'",
    );
    let row = |project| check(&run(&world, &["doctor", "--json", project]).json(), "cargo");
    assert!(row("--project=.").starts_with("ok"));
    let member = row("--project=a");
    let is_closed = member.contains("project/target, which the sandbox does not let it write");
    assert_eq!(is_closed, junie_sandbox::is_available(), "{member}");
}

#[test]
#[cfg(unix)] // Windows has no sandbox.
fn cargo_below_the_home_gets_the_users_settings_and_not_their_token() {
    let line = "cargo where; cat ../../.cargo/config.toml ~/.cargo/config.toml > seen";
    let world = World::new(
        Script::new()
            .session()
            .tool(ToolCall::bash(line))
            .finish("Done"),
    );
    let manifest = in_home(&world, "code/app/Cargo.toml", "[workspace]");
    let config = "registry.token = 'FAKE-token'
alias.where = 'generate-lockfile --offline'";
    in_home(&world, ".cargo/config.toml", config);
    let args = ["run", "--preset=none", "--project=../home/code/app", "go"];
    let ran = run(&world, &args).ok();

    assert!(manifest.with_file_name("Cargo.lock").exists(), "{ran:#?}");
    let seen = fs::read_to_string(manifest.with_file_name("seen")).unwrap();
    assert!(seen.contains("generate-lockfile"));
    assert_eq!(seen.contains("FAKE-token"), !junie_sandbox::is_available());
}

#[test]
#[cfg(unix)] // Windows has no sandbox.
fn the_doctor_does_not_pass_a_cargo_whose_settings_are_hidden() {
    let world = World::new(Script::new());
    in_home(&world, "app/Cargo.toml", "[workspace]");
    in_home(
        &world,
        ".cargo/config.toml",
        "registry.token = 'FAKE-token'",
    );
    // Cargo must search past the home to find this one.
    in_home(&world, "../.cargo/config.toml", "net.offline = true");
    let report = run(&world, &["doctor", "--json", "--project=../home/app"]).json();
    let row = check(&report, "cargo");
    assert_eq!(
        row.starts_with("warn"),
        junie_sandbox::is_available(),
        "{row}"
    );
}

#[test]
fn the_doctor_names_the_setting_that_python_lacks() {
    let world = World::new(Script::new());
    world.write("requirements.txt", "");
    world.write(".junie/skills/a/SKILL.md", "");
    // Windows' shell looks in the project first.
    world.write("python3.cmd", "@echo planted");
    in_home(&world, ".pyenv/version", "Python 3");
    python_shim(&world);

    let [before, after] = examined(&world, "python");
    assert!(
        check(&before, "assets").contains("1 skill; if you trust them, pass `--project-assets`")
    );
    assert_eq!(check(&after, "python"), "ok Python 3");
    assert!(check(&after, "config").replace('\\', "/").ends_with(CONFIG));
}

#[test]
#[cfg_attr(windows, ignore = "needs Git, which Wine lacks")]
fn the_doctor_names_the_setting_that_git_lacks() {
    let [_, after] = examined(&developer(Script::new()), "git");
    assert_eq!(check(&after, "git"), "ok Zoë <zoe@example.com>");
    assert!(check(&after, "tools").contains("commit.gpgsign"));
}
