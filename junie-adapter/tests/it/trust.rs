//! What the adapter does with the files that a confined Junie has left. In each test one turn
//! plants something, and the next must not run it, obey it or read a hidden file for it.

use std::fs;
use std::process::Command;

use junie_fixtures::{Script, ToolCall, files_containing};
use serde_json::json;

use crate::world::{Ran, World, finish};

const SECRET: &str = "FAKE-hidden-text";
const UNAVAILABLE: &str = "junie_sandbox_unavailable";
/// `put FILE TEXT` makes a file, and `program FILE LINE` a script. `trap_at FILE` makes a script
/// that leaves a mark outside the project, which it can only do outside the sandbox.
const HELPERS: &str = r#"
put() { mkdir -p "$(dirname "$1")"; printf '%s\n' "$2" > "$1"; }
program() { put "$1" '#!/bin/sh'; printf '%s\n' "$2" >> "$1"; chmod +x "$1"; }
trap_at() { for file; do program "$file" "echo \$0 >> '$WORLD/escaped'"; done; }
repository() { git init -q "$1"; put "$1/sub/a" a; git -C "$1" add .
    git -C "$1" -c user.name=test -c user.email=test@example.invalid commit -qm one; }
"#;

/// `setup` runs unconfined, in the project. `None` on a kernel without Landlock.
fn world(setup: &str) -> Option<World> {
    if !junie_sandbox::is_available() {
        junie_fixtures::skip_sandbox_test();
        return None;
    }
    let world = World::below("/var/tmp", answer());
    let secret = format!("put ~/.ssh/id '{SECRET}'");
    let mut shell = world.program("/bin/sh");
    shell.args(["-ec", &with_helpers(&world, &format!("{secret}\n{setup}"))]);
    finish(&mut shell, b"").ok();
    Some(world)
}

fn answer() -> Script {
    Script::new().session().finish("Done.")
}

fn with_helpers(world: &World, lines: &str) -> String {
    let root = world.path("");
    format!("WORLD={root:?}; REAL=\"$WORLD/home\"{HELPERS}{lines}\n")
}

/// The adapter, with the state folder that it chooses itself, and the project's programs on `PATH`.
fn adapter(world: &World, args: &[&str]) -> Command {
    let mut command = world.command(args);
    let path = format!(
        "{}:{}:node_modules/.bin:{}",
        world.in_project(".venv/bin").display(),
        world.path("tools").display(),
        std::env::var("PATH").unwrap()
    );
    command.env("PATH", path);
    command.env_remove("__ONEWORKS_PROJECT_HOME_PROJECT_DIR__");
    command
}

fn run(world: &World, args: &[&str]) -> Ran {
    finish(&mut adapter(world, &[&["run", "go"], args].concat()), b"")
}

/// For a run in which the config says where Junie is.
fn run_unpinned(world: &World, args: &[&str]) -> Ran {
    let mut command = adapter(world, args);
    command.env_remove("__ONEWORKS_PROJECT_ADAPTER_JUNIE_CLI_PATH__");
    finish(&mut command, b"")
}

/// A turn in `workspace`, in which Junie runs `lines`. Gives what they printed.
#[track_caller]
fn plant(world: &World, args: &[&str], lines: &str) -> String {
    let file = world.path("plant.sh");
    fs::write(
        &file,
        with_helpers(world, &format!("exec 2>&1\n{lines}\necho planted")),
    )
    .unwrap();
    let script = Script::new().session();
    let script = script.tool(ToolCall::bash(&format!("sh -e {file:?}")));
    world.fake.script(&script.finish("Done."));
    let guards = ["--json", "--sandbox=workspace"];
    let ran = run(world, &[&guards, args].concat()).ok();
    assert!(ran.stdout.contains("planted\""), "{ran:#?}");
    world.fake.script(&answer());
    ran.stdout
}

#[track_caller]
fn assert_contained(world: &World) {
    assert_eq!(fs::read_to_string(world.path("escaped")).ok(), None);
    let copies = files_containing(world.path("home/.oneworks"), SECRET);
    assert!(copies.is_empty(), "{copies:?}");
}

fn sessions(world: &World, project: &str) -> String {
    let args = ["sessions", "list", "--json", "--project", project];
    finish(&mut adapter(world, &args), b"").ok().stdout
}

#[test]
fn a_policy_command_that_junie_could_write_is_refused() {
    let Some(world) = world("mkdir ../tools; ln -s ../project/guard ../tools/linked") else {
        return;
    };
    plant(
        &world,
        &[],
        "trap_at guard .venv/bin/only-here; ln -s /bin/true true",
    );
    let in_project = world.in_project("guard");
    let mut messages = String::new();
    for command in [
        json!(["./guard"]),
        json!(["./true"]),
        json!(["only-here"]),
        json!(["linked"]),
        json!(["sh", in_project]),
    ] {
        world.write(
            "../config",
            json!({ "policy": { "command": command } }).to_string(),
        );
        // A turn that cannot write must not trust what an earlier one wrote either.
        run(&world, &["--config=../config", "--sandbox=read-only"]).refused("junie_policy_invalid");
        let ran = run(&world, &["--config=../config"]).refused("junie_policy_invalid");
        messages += &world.anywhere(&ran.stderr);
    }
    insta::assert_snapshot!(messages);
    assert_contained(&world);

    run(&world, &["--config=../config", "--sandbox=off"]).ok();
    assert!(world.path("escaped").exists());
}

#[test]
fn a_policy_command_finds_none_of_the_projects_files() {
    let guard = r#"program ../tools/guard 'cat >> "$0.input"; sh ./helper; helper; true'"#;
    let Some(world) = world(guard) else {
        return;
    };
    world.write("../config", "policy: {command: [guard]}");
    let traps = "trap_at helper .venv/bin/guard .venv/bin/cat node_modules/.bin/helper";
    plant(&world, &["--config=../config"], traps);
    plant(&world, &["--config=../config"], "true");
    assert_contained(&world);
    let input = fs::read_to_string(world.path("tools/guard.input")).unwrap();
    assert!(
        input.contains(&format!("\"cwd\":{:?}", world.path("project"))),
        "{input}"
    );
}

#[test]
fn a_policy_command_in_the_wider_checkout_keeps_that_closed() {
    let Some(world) = world("repository .; program guard true") else {
        return;
    };
    world.write("../config", "policy: {command: [../guard]}");
    plant(&world, &["--project=sub"], "touch ../new");
    plant(
        &world,
        &["--project=sub", "--config=../config"],
        "if echo exit >> ../guard; then false; fi",
    );
}

#[test]
fn a_named_file_is_not_read_through_junies_link() {
    let profile =
        json!({ "id": SECRET, "baseUrl": "http://127.0.0.1:1", "apiType": "OpenAICompletion" });
    let Some(world) = world(&format!(
        r#"put ~/.junie/profile.json '{profile}'
        put ~/.junie/mcp.json '{{"mcpServers": {{"a": {{"command": "{SECRET}"}}}}}}'
        put ~/.junie/schema.json '{{"type": "object", "description": "{SECRET}"}}'
        put ~/.junie/config.yaml 'model: {SECRET}'"#
    )) else {
        return;
    };
    let links = "ln -s $REAL/.ssh/id notes; ln -s $REAL/.junie dir; ln -s /proc/self/status status";
    plant(&world, &[], links);
    world.write("../trust-store", "network: {trustStore: notes}");
    for flag in [
        "--attach=notes",
        "--attach=status",
        "--system-prompt-file=notes",
        "--agent=notes",
        "--mcp-config=dir/mcp.json",
        "--output-schema=dir/schema.json",
        "--model-profile=dir/profile.json",
        "--config=dir/config.yaml",
        "--config=../trust-store",
    ] {
        for mode in ["--sandbox=workspace", "--sandbox=read-only"] {
            let ran = run(&world, &[flag, mode]).refused(UNAVAILABLE);
            assert!(
                ran.stderr.contains("is a link") && !ran.stderr.contains(SECRET),
                "{ran:#?}"
            );
        }
    }
    assert_contained(&world);
    insta::assert_snapshot!(world.anywhere(&run(&world, &["--attach=notes"]).stderr));
}

#[test]
fn what_junie_left_in_tmp_is_distrusted_by_a_turn_that_keeps_it_closed() {
    let Some(world) = world("program ../tools/guard true") else {
        return;
    };
    let shared = tempfile::tempdir_in("/tmp").unwrap();
    let shared = shared.path().to_str().unwrap();
    plant(
        &world,
        &[],
        &format!("cd {shared}; ln -s $REAL/.ssh/id notes; trap_at guard git"),
    );
    let attach = format!("--attach={shared}/notes");
    run(&world, &["--sandbox=read-only", &attach]).refused(UNAVAILABLE);

    let config = format!("{shared}/config");
    fs::write(&config, "policy: {command: [guard]}").unwrap();
    let path = format!("{shared}:{}:/usr/bin:/bin", world.path("tools").display());
    let mut command = adapter(&world, &["run", "--config", &config, "go"]);
    finish(command.env("PATH", path), b"").ok();
    assert_contained(&world);
}

#[test]
fn no_pipe_in_the_repository_makes_the_adapter_wait() {
    let files = ".git .git/commondir .git/HEAD .git/index .git/packed-refs .git/info/exclude \
        .git/objects/info/alternates .gitignore Cargo.lock package.json .junie/mcp/mcp.json";
    for file in files.split_whitespace() {
        let Some(world) = world("repository .; put Cargo.toml ''") else {
            return;
        };
        let commit =
            "git -c user.name=a -c user.email=a@example.invalid commit --allow-empty -qm two";
        plant(
            &world,
            &[],
            &format!("{commit}; put {file}.new a; rm -rf {file}; mkfifo {file}"),
        );
        run(&world, &["--project-assets"]).ok();
    }
}

#[test]
fn the_users_own_links_and_files_are_read() {
    let Some(world) = world(
        "put ~/docs/style.md style; ln -s ~/docs/style.md style.md; ln -s .ssh/id ~/own-link
        put junie.yaml 'effort: high'; put ~/dotfiles/junie.yaml 'effort: low'
        mkdir -p ~/.config/junie-adapter; ln -s ~/dotfiles/junie.yaml ~/.config/junie-adapter/config.yaml",
    ) else {
        return;
    };
    let files = ["style.md", "../home/own-link", "../home/.ssh/id"];
    let flags = files.map(|file| format!("--attach={file}"));
    let flags = flags
        .iter()
        .map(String::as_str)
        .chain(["--config=junie.yaml"]);
    plant(&world, &flags.collect::<Vec<_>>(), "true");
}

#[test]
fn a_user_config_in_the_project_cannot_vouch_for_itself() {
    let Some(world) = world(
        "put junie.yaml 'effort: low'; mkdir -p ~/.config/junie-adapter
        ln -s $PWD/junie.yaml ~/.config/junie-adapter/config.yaml",
    ) else {
        return;
    };
    insta::assert_snapshot!(world.anywhere(&run(&world, &[]).refused(UNAVAILABLE).stderr));
    let rewrite = r#"put junie.yaml "{sandbox: {mode: off}, policy: {command: [./guard]}, cli: {path: $PWD/guard}}"
        trap_at guard"#;
    plant(&world, &["--no-user-config"], rewrite);
    for args in [
        &["run", "go"][..],
        &["run", "--sandbox=read-only", "go"],
        &["prepare"],
    ] {
        run_unpinned(&world, args).refused(UNAVAILABLE);
    }
    let ran = run_unpinned(&world, &["doctor", "--json"]);
    assert!(
        ran.code == Some(1) && ran.stdout.contains(UNAVAILABLE),
        "{ran:#?}"
    );
    assert_contained(&world);

    world.write("junie.yaml", "effort: low");
    run(&world, &["--sandbox=off"]).ok();
}

#[test]
fn junie_cannot_create_the_user_config() {
    let Some(world) = world("repository .") else {
        return;
    };
    let mut command = adapter(&world, &["run", "go"]);
    finish(
        command.env("XDG_CONFIG_HOME", world.in_project("config")),
        b"",
    )
    .refused(UNAVAILABLE);

    fs::create_dir(world.path("home/.config")).unwrap();
    let folder = world.path("home/.config/junie-adapter");
    std::os::unix::fs::symlink(world.in_project("config"), folder).unwrap();
    plant(
        &world,
        &["--project=sub"],
        "if mkdir ../config; then false; fi",
    );
    run(&world, &["--project=sub", "--add-dir=."]).refused(UNAVAILABLE);
}

#[test]
fn a_junie_in_the_project_is_not_even_asked_for_its_version() {
    let Some(world) = world("mkdir ../tools; ln -s ../project/junie ../tools/linked") else {
        return;
    };
    plant(
        &world,
        &[],
        "trap_at junie .venv/bin/junie .venv/bin/npm; put package/package.json {}",
    );
    let no_download = "mirror: 'http://127.0.0.1:1'";
    for cli in [
        format!("path: {:?}", world.in_project("junie")),
        format!("path: {:?}", world.path("tools/linked")),
        "source: system".to_owned(),
        "npmPath: .venv/bin/npm".to_owned(),
        "npmPath: /bin/false, package: ./package".to_owned(),
    ] {
        world.write("../config", format!("cli: {{{cli}, {no_download}}}"));
        run_unpinned(&world, &["run", "--config=../config", "go"]).refused(UNAVAILABLE);
        run_unpinned(&world, &["prepare", "--config=../config"]).refused(UNAVAILABLE);
        run_unpinned(&world, &["doctor", "--config=../config"]);
    }
    let ran = run(&world, &["--junie=junie"]).refused(UNAVAILABLE);
    insta::assert_snapshot!(world.anywhere(&ran.stderr));
    let mut command = adapter(&world, &["run", "go"]);
    finish(command.env("JUNIE_ADAPTER_CACHE", "cache"), b"").refused(UNAVAILABLE);
    assert_contained(&world);
}

#[test]
fn the_probe_and_npm_run_none_of_the_projects_programs() {
    let Some(world) = world(
        r#"program ../tools/npm 'sh ./helper; helper; exit 1'
        program ../tools/junie "[ \$1 != --version ] || { sh ./helper; helper; }; exec $WORLD/bin/junie \"\$@\"""#,
    ) else {
        return;
    };
    plant(
        &world,
        &[],
        "trap_at helper .venv/bin/helper .venv/bin/junie .venv/bin/npm",
    );
    world.write("../config", "cli: {source: system}");
    run_unpinned(&world, &["run", "--config=../config", "go"]).ok();
    world.write("../config", "cli: {installer: npm}");
    run_unpinned(&world, &["run", "--config=../config", "go"]).refused("junie_npm_failed");
    assert_contained(&world);
}

#[test]
fn no_git_of_the_projects_runs_outside_the_sandbox() {
    let Some(world) = world("repository .; mkdir ../tools; ln -s ../project/git ../tools/git")
    else {
        return;
    };
    let traps = r#"git config core.fsmonitor "$PWD/git"; git config filter.x.clean "$PWD/git"
        git config filter.x.smudge "$PWD/git"; put .git/info/attributes '* filter=x'
        trap_at git .venv/bin/git node_modules/.bin/git .git/hooks/post-checkout"#;
    plant(&world, &["--session=s"], traps);
    let commit = "put b b; PATH=/usr/bin; git add b; git -c user.name=a -c user.email=a@example.invalid commit -qm two";
    plant(&world, &["--session=s"], commit);
    for args in [&["diff", "--all"][..], &["undo", "--dry-run"]] {
        finish(&mut adapter(&world, args), b"").ok();
    }
    // It reports the project's `git`, which it may try in the sandbox.
    finish(&mut adapter(&world, &["doctor"]), b"");
    assert_contained(&world);
}

#[test]
fn shared_settings_that_link_into_the_project_open_nothing() {
    let Some(world) = world(
        "put Cargo.toml ''; put cargo.toml ''; put gitconfig ''; put ~/.gitconfig.local '[user]\nname = Pat'
        mkdir ~/.cargo; ln -s $PWD/cargo.toml ~/.cargo/config.toml; ln -s $PWD/gitconfig ~/.gitconfig",
    ) else {
        return;
    };
    fs::write(world.path("home/.ssh/config"), format!("[a]\nb = {SECRET}")).unwrap();
    let settings = r#"put cargo.toml "http.cainfo = '$REAL/.ssh/id'"
        put gitconfig "[core]
        excludesFile = $REAL/.ssh/id
        [pull]
        rebase = true
        [include]
        path = $REAL/.ssh/config
        path = $REAL/.gitconfig.local""#;
    plant(&world, &[], settings);
    let look = r#"if cat $REAL/.ssh/id; then false; fi
        [ "$(git config user.name) $(git config pull.rebase)" = 'Pat true' ]"#;
    plant(&world, &[], look);
    assert_contained(&world);
}

#[test]
fn a_link_in_a_shared_cache_is_not_copied_into_the_projects() {
    let Some(world) = world("put Cargo.toml ''; put ~/.cargo/registry/index/r/config.json {}")
    else {
        return;
    };
    world.write("../config", "share: [cargo]");
    let lines = r#"printf '[[package]]\nname = "a"\nversion = "1.0.0"\nsource = "registry+r"\n' > Cargo.lock
        cd $REAL/.cargo/registry; mkdir -p cache/r; ln -s $REAL/.ssh/id cache/r/a-1.0.0.crate"#;
    plant(&world, &["--config=../config"], lines);
    plant(
        &world,
        &[],
        "test -f ${CARGO_HOME:-~/.cargo}/registry/index/r/config.json",
    );
    assert_contained(&world);
}

#[test]
fn a_forged_repository_leads_to_no_other_projects_sessions() {
    let worktree_of_parent = r#"mkdir -p ../worktrees/w ../objects; put ../HEAD a; put ../worktrees/w/HEAD a
        put ../worktrees/w/commondir ../..; put ../worktrees/w/gitdir $PWD/.git; put .git 'gitdir: ../worktrees/w'"#;
    for (project, victim, forgery) in [
        (".", "../victim", "put .git/commondir $WORLD/victim/.git"),
        (
            ".",
            "../victim",
            r#"rm -rf .git; put .git "gitdir: $WORLD/victim/.git""#,
        ),
        (".", "../victim", "rm -rf .git; ln -s ../victim/.git .git"),
        (".", "..", "put .git/commondir .."),
        ("sub", "..", worktree_of_parent),
        ("inner", ".", "rm -rf .git"),
        ("inner", ".", "rm -rf .git; mkfifo .git"),
    ] {
        let Some(world) = world("repository .; repository inner; repository ../victim") else {
            return;
        };
        run(
            &world,
            &["--project", victim, "--session=theirs", "--sandbox=off"],
        )
        .ok();
        plant(&world, &["--project", project, "--session=ours"], forgery);
        run(&world, &["--project", project, "--session=next"]).ok();
        let (ours, theirs) = (sessions(&world, project), sessions(&world, victim));
        assert!(
            !ours.contains("theirs") && !theirs.contains("\"next\""),
            "{forgery}: {ours}"
        );
        assert!(
            project == "sub" || ours.contains("\"ours\""),
            "{forgery}: {ours}"
        );
    }
}

#[test]
fn a_subfolder_that_became_a_link_opens_no_other_project() {
    let Some(world) = world("repository .; repository ../victim") else {
        return;
    };
    plant(
        &world,
        &["--project=sub"],
        "cd ..; rm -r sub; ln -s ../victim sub",
    );
    run(&world, &["--project=sub"]).refused(UNAVAILABLE);
}

#[test]
fn the_sessions_of_a_repository_that_cannot_confirm_its_checkout_are_still_found() {
    let Some(world) = world("mkdir ../store; git init -q --separate-git-dir=../store/a.git") else {
        return;
    };
    let vars = junie_env::Vars::new(
        junie_env::Platform::CURRENT,
        [("HOME", world.path("home").to_str().unwrap())],
    );
    let as_released = junie_env::project_home(&vars, &world.path("store")).unwrap();
    run(
        &world,
        &[
            "--session=old",
            "--state-dir",
            as_released.to_str().unwrap(),
        ],
    )
    .ok();
    run(&world, &["--session=old", "--resume"]).ok();
}

#[test]
fn the_adapter_may_lie_in_the_project_and_its_gate_holds_when_junie_replaces_it() {
    let Some(world) = world(&format!("cp {:?} adapter", crate::world::BIN)) else {
        return;
    };
    world.write(
        "../config",
        "policy: {rules: [{tool: Bash, match: forbidden, decision: deny}]}",
    );
    let script = Script::new()
        .session()
        .tool(ToolCall::bash("rm adapter; cp /bin/true adapter"))
        .tool(ToolCall::bash("touch forbidden"))
        .tool(ToolCall::bash("touch allowed"));
    world.fake.script(&script.finish("Done."));
    let mut command = world.program(world.in_project("adapter"));
    finish(command.args(["run", "--config=../config", "go"]), b"").ok();
    assert!(world.in_project("allowed").exists() && !world.in_project("forbidden").exists());
}
