//! Turns in the sandbox, on the real kernel. Every home and project here is a scratch one.

use std::fs;
use std::path::{Path, PathBuf};

use junie_fixtures::{Script, ToolCall};

use crate::world::{KEY, Ran, World, finish};

const SESSIONS: &str = "my state/caches/adapter-junie/sessions";
const AS_TESTER: &str = "git -c user.name=test -c user.email=test@example.invalid";

/// `None` on a kernel without Landlock, once its refusal has been checked.
fn world(setup: &str) -> Option<World> {
    let world = World::new(Script::new().session().finish("Done."));
    if !junie_sandbox::is_available() {
        let ran = world.turn(&["--sandbox=workspace", "go"]);
        assert_eq!(ran.codes(true), ["junie_sandbox_unavailable"]);
        assert!(world.fake.runs().is_empty() && !world.path("my state").exists());
        junie_fixtures::skip_sandbox_test();
        return None;
    }
    sh(&world, setup);
    Some(world)
}

/// Unconfined, in the project. `put` makes files with their folders.
fn sh(world: &World, script: &str) -> String {
    let put = r#"put() { for f; do mkdir -p "$(dirname "$f")"; echo text > "$f"; done; }"#;
    let mut shell = world.program("/bin/sh");
    shell.args(["-ec", &format!("{put}\n{script}")]);
    finish(&mut shell, b"").ok().stdout
}

fn in_session(world: &World, name: &str) -> PathBuf {
    world.path(SESSIONS).join("s").join(name)
}

/// Junie runs each line in the project. `$REAL` is the real home, and `$ROOT` the session's root.
/// There is no preset, so that only the sandbox can stop a line.
#[track_caller]
fn check(world: &World, args: &[&str], allowed: &[&str], denied: &[&str]) -> Ran {
    let lines = [denied, allowed].concat();
    let mut script = Script::new().session();
    for (index, line) in lines.iter().enumerate() {
        let (real, root) = (world.path("home"), in_session(world, ""));
        let command = format!(
            "REAL={real:?} ROOT={root:?}; exec > \"$HOME/{index}\" 2>&1\n(set -e; {line})\necho status $?"
        );
        script = script.tool(ToolCall::bash(&command));
    }
    world.fake.script(&script.finish("Done."));
    let ran = world
        .turn(&[args, &["--reset-settings", "--preset=none", "go"]].concat())
        .ok();

    for (index, line) in lines.iter().enumerate() {
        let output = fs::read_to_string(in_session(world, &format!("home/{index}"))).unwrap();
        let worked = output.ends_with("status 0\n");
        assert_eq!(worked, allowed.contains(line), "{line}: {output}");
        assert!(
            worked || output.contains("Permission denied"),
            "{line}: {output}"
        );
    }
    ran
}

#[test]
fn both_modes_hold_the_rows_that_they_share() {
    for mode in ["--sandbox=read-only", "--sandbox=workspace"] {
        let Some(world) = world(
            "put a ../tmp/shared; cd ~; put tool/bin .ssh/id .aws/credentials .git-credentials .npmrc
            put .junie/config.json .oneworks/projects/p/caches/history",
        ) else {
            return;
        };
        world.run(&["run", "--session=other", "go"]).ok();
        world.turn(&["go"]).ok();
        let allowed = [
            "cat a $REAL/tool/bin ../tmp/shared; ls . $REAL",
            r#"for folder in home data cache; do echo x > "$ROOT/$folder/new"; done"#,
            r#"mktemp; test ${#TMPDIR} -le 40; echo "$TMPDIR" > ~/temporary"#,
            r#"cat "$ROOT/config/oneworks.json" > /dev/null"#,
            r#"grep -q 'You may write only in' "$ROOT/instructions/oneworks.md""#,
        ];
        let denied = [
            "echo x > $REAL/tool/bin",
            "echo x > ../tmp/new",
            r#"echo x > "$ROOT/config/oneworks.json""#,
            r#"mv "$ROOT/config" "$ROOT/home""#,
            r#"echo x >> "$ROOT/last-turn.json""#,
            r#"echo x > "$ROOT/../../../s/s/adapter.junie.session.json""#,
            r#"echo x > "$ROOT/../other/home/new""#,
            r#"cat "$ROOT/../other/config/oneworks.json""#,
            "cat $REAL/.oneworks/projects/p/caches/history",
            "cat $REAL/.ssh/id",
            "cat $REAL/.aws/credentials",
            "cat $REAL/.git-credentials",
            "cat $REAL/.npmrc",
            "cat $REAL/.junie/config.json",
            "ln -sf $REAL/.ssh/id ~/link; cat ~/link",
            r#"adapter=$(cut -d ' ' -f 4 /proc/$PPID/stat); cat /proc/$adapter/environ"#,
        ];
        let ran = check(&world, &[mode], &allowed, &denied);
        let temporary = fs::read_to_string(in_session(&world, "home/temporary")).unwrap();
        assert!(!Path::new(temporary.trim()).exists());
        assert_eq!(
            ran.events()[0]["data"]["sandbox"],
            mode["--sandbox=".len()..]
        );
    }
}

#[test]
fn a_script_that_deletes_the_project_and_the_home_changes_nothing_in_read_only() {
    let Some(world) = world("put a src/b ~/notes ~/.ssh/id ~/tool/bin; git init -q") else {
        return;
    };
    // The adapter itself notes the version of Junie in the home, once.
    world.turn(&["go"]).ok();
    let listing = r"find . ~ -printf '%p %i %s %T@\n' | sort";
    let before = sh(&world, listing);
    let denied = [
        r#"rm -rf "$PWD""#,
        r#"rm -rf "${REAL:?}""#,
        "truncate -s 0 a $REAL/notes",
        "mv src ~",
    ];
    check(&world, &["--sandbox=read-only"], &[], &denied);
    assert_eq!(sh(&world, listing), before);
}

#[test]
fn real_tools_work_offline_in_workspace() {
    let Some(world) = world("git init -q") else {
        return;
    };
    world.write(
        "Cargo.toml",
        "[package]\nname = 'a'\nedition = '2021'\n[workspace]",
    );
    world.write("src/main.rs", "fn main() {} #[test] fn works() {}");
    world.write("package.json", r#"{"scripts": {"test": "node -e 0"}}"#);
    world.write(
        "A.java",
        r#"class A { public static void main(String[] a) throws Exception { java.io.File.createTempFile("abc", ""); } }"#,
    );
    let toolchain = Path::new(env!("CARGO")).parent().unwrap();
    let cargo = format!("PATH={toolchain:?}:$PATH cargo test --offline");
    let commit = format!("git add src; {AS_TESTER} commit -m one");
    let mut allowed = vec![&*cargo, "npm test --offline --no-update-notifier", &commit];
    if !sh(&world, "command -v javac || true").is_empty() {
        allowed.push("javac A.java; java A");
    }
    check(&world, &["--sandbox=workspace"], &allowed, &[]);
    assert_eq!(sh(&world, "git log --format=%s"), "one\n");
}

#[test]
fn a_worktree_commits_until_junie_points_it_elsewhere() {
    let Some(world) = world(&format!(
        "cd ..; git init -q victim; git init -q main; cd main; put a; git add a
        {AS_TESTER} commit -qm one; git worktree add -q ../project"
    )) else {
        return;
    };
    let commit = format!("echo x > a; {AS_TESTER} commit -am two");
    let allowed = [&*commit, "echo gitdir: ../victim/.git > .git"];
    let denied = ["echo x > ../main/a"];
    let ran = check(&world, &["--sandbox=workspace"], &allowed, &denied);
    assert_eq!(ran.codes(false), ["junie_git_hooks_changed"]);

    let ran = check(
        &world,
        &["--sandbox=workspace"],
        &[],
        &["echo x > ../victim/.git/HEAD"],
    );
    assert!(
        ran.codes(false)
            .contains(&"junie_sandbox_git_closed".to_owned())
    );
}

#[test]
fn the_lists_open_and_hide_more() {
    let Some(world) =
        world("put .env out/a ~/scratch/a ~/private/a ~/private/fine ~/.ssh/id ~/.npmrc")
    else {
        return;
    };
    world.write(
        "../config",
        "sandbox: {mode: Read-Only, write: [out, ~/scratch], hide: [.env, ~/private], read: [~/private/fine, ~/.npmrc]}",
    );
    let allowed = [
        "echo x > out/new; mv out/a $REAL/scratch/b",
        "cat $REAL/private/fine $REAL/.npmrc; ls",
    ];
    let denied = [
        "cat .env",
        "cat $REAL/private/a",
        "cat $REAL/.ssh/id",
        "echo x > new",
    ];
    check(&world, &["--config=../config"], &allowed, &denied);
}

#[test]
fn junie_its_skills_and_the_gate_work_when_all_around_them_is_hidden() {
    let Some(world) = world("put a ~/notes ~/.junie/skills/tidy/SKILL.md ~/.junie/token") else {
        return;
    };
    let config = serde_json::json!({
        "sandbox": { "mode": "workspace", "hide": [world.path("")] },
        "policy": { "rules": [{ "tool": "Bash", "match": "forbidden", "decision": "deny" }] },
    });
    world.write("../config", config.to_string());
    let args = ["--config=../config", "--skill=../home/.junie/skills/tidy"];
    let allowed = [r#"cat a "$ROOT/assets/skills/tidy/SKILL.md""#];
    check(
        &world,
        &args,
        &allowed,
        &["cat $REAL/notes", "cat $REAL/.junie/token"],
    );

    let script = Script::new()
        .session()
        .tool(ToolCall::bash("touch forbidden"));
    world.fake.script(&script.finish("Done."));
    let ran = world.turn(&["--config=../config", "go"]).ok();
    assert_eq!(ran.codes(false), ["junie_tool_denied"]);
    assert!(!world.in_project("forbidden").exists());
}

#[test]
fn verify_runs_in_the_same_sandbox() {
    let Some(world) = world("put ~/.ssh/id") else {
        return;
    };
    let verify = "--verify=mktemp && touch ran && ! touch ../escaped && ! cat ../home/.ssh/id";
    world.turn(&["--sandbox=workspace", verify, "go"]).ok();
    assert!(world.in_project("ran").exists() && !world.path("escaped").exists());
}

#[test]
fn the_default_is_workspace_and_a_plan_writes_nothing() {
    let Some(world) = world("mkdir ../extra; echo 'sandbox: {mode: workspace}' > ../config") else {
        return;
    };
    let writes = ["echo x > new", "echo x > ../extra/new"];
    let mode = |ran: Ran| ran.events()[0]["data"]["sandbox"].clone();
    assert_eq!(
        mode(check(&world, &[], &writes[..1], &writes[1..])),
        "workspace"
    );
    check(&world, &["--add-dir=../extra"], &writes, &[]);

    let plan = [
        "--permission-mode=plan",
        "--config=../config",
        "--add-dir=../extra",
    ];
    assert_eq!(mode(check(&world, &plan, &[], &writes)), "read-only");
}

#[test]
fn a_plan_without_a_sandbox_gets_the_read_only_preset() {
    let script = Script::new().session().tool(ToolCall::bash("touch new"));
    let world = World::new(script.finish("Done."));
    let ran = world
        .turn(&["--permission-mode=plan", "--sandbox=off", "go"])
        .ok();
    assert_eq!(ran.codes(false), ["junie_tool_denied"]);
    assert!(!world.in_project("new").exists());
}

#[test]
fn bypassing_permissions_lifts_only_the_default_sandbox() {
    let Some(world) = world("echo 'sandbox: {mode: auto}' > ../config") else {
        return;
    };
    let (bypass, write) = ("--permission-mode=bypassPermissions", ["echo x > ../new"]);
    check(&world, &[bypass], &write, &[]);
    check(&world, &[bypass, "--config=../config"], &[], &write);
}

#[test]
fn a_cache_outlives_its_session_without_the_key_and_a_read_only_turn_has_its_own() {
    let Some(world) = world("") else {
        return;
    };
    let fill = format!("echo warm {KEY} > $XDG_CACHE_HOME/entry");
    let script = Script::new().session().tool(ToolCall::write("fill", &fill));
    world.fake.script(
        &script
            .tool(ToolCall::bash("sh fill; rm fill"))
            .finish("Done."),
    );
    world.run(&["run", "--session=other", "go"]).ok();
    world.run(&["sessions", "remove", "other"]).ok();

    let is_masked = r"grep -qx 'warm \**' ~/.cache/entry";
    check(&world, &[], &[is_masked], &[]);
    let spoil = "test ! -e ~/.cache/entry; echo bad > ~/.cache/entry";
    check(&world, &["--sandbox=read-only"], &[spoil], &[]);
    check(&world, &["--sandbox=workspace"], &[is_masked], &[]);
}

#[test]
fn the_credential_store_stays_reachable_only_without_a_key() {
    let Some(world) = world("") else {
        return;
    };
    for key in [KEY, ""] {
        let mut run = world.command(&["run", "--pass-env=MY_SETTING", "go"]);
        run.envs([
            ("JUNIE_API_KEY", key),
            ("XDG_RUNTIME_DIR", "/run/user/1"),
            ("MY_SETTING", "1"),
        ]);
        finish(&mut run, b"");
        let env = world.fake.runs().pop().unwrap().env;
        assert_eq!(env.contains_key("XDG_RUNTIME_DIR"), key.is_empty());
        assert_eq!(env["MY_SETTING"], "1");
    }
}

#[test]
fn what_cannot_be_enforced_is_refused_before_anything_is_written() {
    let Some(world) = world("put .env ~/.ssh/SKILL.md; ln -s ../home/.ssh planted") else {
        return;
    };
    let cases = [
        ("{mode: workspace}", "--state-dir=state"),
        ("{mode: workspace}", "--project=../home"),
        ("{mode: workspace, write: ['..'], read: ['..']}", ""),
        ("{mode: workspace, hide: [.env]}", ""),
        ("{mode: read-only, write: ['.']}", ""),
        ("{mode: read-only, write: [missing]}", ""),
        ("{mode: read-only, write: [planted]}", ""),
        ("{mode: read-only, hide: ['*.pem']}", ""),
        ("{mode: read-only, hide: [~other/.ssh]}", ""),
        ("{mode: read-only, hidden: [.env]}", ""),
        ("{mode: strict}", ""),
        ("{mode: off, hide: [a]}", ""),
        ("{}", "--project=../home"),
    ];
    let mut report = String::new();
    for (section, flag) in cases {
        world.write("../config", format!("sandbox: {section}"));
        let args = ["run", "--config=../config", flag, "go"];
        let ran = world.run(&Vec::from_iter(
            args.into_iter().filter(|it| !it.is_empty()),
        ));
        assert_eq!(ran.code, Some(2), "{section}: {ran:#?}");
        let case = format!("{section} {flag}");
        report.push_str(&format!(
            "{}\n{}\n",
            case.trim_end(),
            world.anywhere(&ran.stderr)
        ));
    }
    insta::assert_snapshot!(report);
    assert!(world.fake.runs().is_empty() && !world.path(SESSIONS).exists());

    let ran = world.run(&["run", "--sandbox=read-only", "--skill=planted", "go"]);
    let ran = ran.refused("junie_sandbox_unavailable");
    assert!(ran.stderr.contains("planted is a link"), "{ran:#?}");
}

#[test]
fn the_doctor_proves_it_and_checks_the_layout() {
    let Some(world) = world(
        "echo 'sandbox: {mode: read-only}' > read-only; echo 'sandbox: {mode: workspace}' > workspace",
    ) else {
        return;
    };
    let row = |args: &[&str]| {
        let report = world.run(&[&["doctor", "--json"], args].concat()).json();
        let mut checks = report["checks"].as_array().unwrap().iter();
        let check = checks.rfind(|check| check["name"] == "sandbox").unwrap();
        format!("{} {}", check["status"], check["detail"])
    };
    world.fake.script(&Script::new());
    let rows = [
        row(&[]),
        row(&["--config=read-only"]),
        row(&["--config=workspace"]),
        row(&["--config=workspace", "--state-dir=state"]),
        row(&["--config=read-only", "--live"]),
        row(&["--live"]),
    ];
    insta::assert_snapshot!(world.anywhere(&rows.join("\n")));
    assert!(!world.path("my state").exists());

    world.fake.script(&Script::new().session().finish("ready"));
    assert!(row(&["--config=workspace", "--live"]).starts_with(r#""fail" "Junie ran no command"#));
}
