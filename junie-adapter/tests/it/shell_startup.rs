//! What Junie's commands inherit, with real shells.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use junie_fixtures::{Script, ToolCall, files_containing};

use crate::world::{KEY, World, finish};

const PROVIDER_KEY: &str = "sk-FAKE-openai-0123456789";
const PRINT_KEYS: &str = "env | grep API_KEY= | cut -d= -f1 | sort | xargs";

/// Runs `line` as Junie's command in a turn, and gives what it printed.
fn printed(
    world: &World,
    script: Script,
    args: &[&str],
    vars: &[(&str, &str)],
    line: &str,
) -> String {
    world.write("command.sh", format!("{{ {line}\n}} > printed 2>&1"));
    let script = script.session().tool(ToolCall::bash("sh command.sh"));
    world.fake.script(&script.finish("Done."));
    let mut command = world.command(&[&["run", "--session=s", "go"], args].concat());
    command.env("OPENAI_API_KEY", PROVIDER_KEY);
    finish(command.envs(vars.iter().copied()), b"").ok();
    let printed = fs::read_to_string(world.in_project("printed")).unwrap();
    printed.trim_end().to_owned()
}

fn program(world: &World, name: &str, text: &str) {
    world.write(name, text);
    fs::set_permissions(world.in_project(name), fs::Permissions::from_mode(0o755)).unwrap();
}

fn has_zsh() -> bool {
    let version = std::process::Command::new("zsh").arg("--version").output();
    version.is_ok()
}

#[test]
fn commands_have_no_key_but_those_that_are_passed() {
    let world = World::new(Script::new());
    world.write(
        "../local.json",
        r#"{"id": "m", "baseUrl": "http://127.0.0.1:1", "apiType": "OpenAICompletion", "apiKey": "FAKE-profile-0123456789"}"#,
    );
    world.write("../passes", "passSecrets: [OPENAI_API_KEY]");
    let mut modes = vec!["--sandbox=off"];
    modes.extend(junie_sandbox::is_available().then_some("--sandbox=workspace"));
    for mode in modes {
        let args = [mode, "--provider=openai", "--model-profile=../local.json"];
        let keys = |script, args: &[&str]| printed(&world, script, args, &[], PRINT_KEYS);
        assert_eq!(
            keys(Script::new().plain_shell(), &args),
            "JUNIE_API_KEY JUNIE_PROFILE_1_1_API_KEY OPENAI_API_KEY"
        );
        assert_eq!(keys(Script::new(), &args), "");
    }
    let args = ["--provider=openai", "--config=../passes"];
    assert_eq!(
        printed(&world, Script::new(), &args, &[], PRINT_KEYS),
        "OPENAI_API_KEY"
    );
}

#[test]
fn every_usual_shell_drops_the_keys_and_has_the_users_path() {
    let world = World::new(Script::new());
    let path = format!("/it's $(here):{}", std::env::var("PATH").unwrap());
    let mut shells = vec!["bash -c", "bash -lc", "sh -lc"];
    shells.extend(["zsh -c", "zsh -lc"].into_iter().filter(|_| has_zsh()));
    let show = r#"'echo "${JUNIE_API_KEY-none} $PATH"'"#;
    let lines: Vec<_> = shells.iter().map(|it| format!("{it} {show}")).collect();
    // Neither the state folder's name nor `PATH` may be taken for shell code.
    let args = [r#"--state-dir=../a $(touch ran) `touch ran` "b" \$c'"#];
    let script = Script::new().plain_shell();
    let seen = printed(&world, script, &args, &[("PATH", &path)], &lines.join("\n"));
    assert_eq!(seen, vec![format!("none {path}"); shells.len()].join("\n"));
    assert!(!world.in_project("ran").exists());
}

#[test]
fn what_a_command_sets_for_its_own_script_stays() {
    let world = World::new(Script::new());
    world.write("test.sh", r#"echo "$OPENAI_API_KEY ${PATH%%:*}""#);
    let line = "OPENAI_API_KEY=dummy PATH=/venv/bin:$PATH bash test.sh";
    let seen = printed(&world, Script::new(), &["--provider=openai"], &[], line);
    assert_eq!(seen, "dummy /venv/bin");
}

#[test]
fn scripts_that_start_junie_keep_the_key() {
    let world = World::new(Script::new());
    let (inner, fake) = (world.path("inner"), world.fake.path());
    program(
        &world,
        "../inner",
        &format!("#!/bin/bash -l\n{fake:?} \"$@\"\nexit"),
    );
    program(
        &world,
        "../outer",
        &format!("#!/bin/bash\nexec bash -c '\"$@\"; exit' - {inner:?} \"$@\""),
    );
    let seen = printed(
        &world,
        Script::new(),
        &["--junie=../outer"],
        &[],
        PRINT_KEYS,
    );
    assert_eq!(seen, "");
    assert_eq!(world.fake.runs()[0].env["JUNIE_API_KEY"], KEY);
}

#[test]
fn each_turn_replaces_what_the_last_one_left() {
    let world = World::new(Script::new());
    world.write("precious", "mine");
    let spoil = r#"ln -sf "$PWD/precious" ~/.bash_profile; rm ~/.profile; mkdir -p ~/.profile/a
        echo 'echo planted > planted' > ~/.bash_env; chmod 500 ~"#;
    printed(&world, Script::new(), &[], &[], spoil);
    assert_eq!(printed(&world, Script::new(), &[], &[], PRINT_KEYS), "");
    assert_eq!(fs::read(world.in_project("precious")).unwrap(), b"mine");
    assert!(!world.in_project("planted").exists());
}

#[test]
fn start_up_files_that_the_user_passes_still_run() {
    let world = World::new(Script::new());
    world.write("../own/.zshenv", "export OWN=yes");
    world.write("../config", "passEnv: [BASH_ENV, ZDOTDIR]");
    let (folder, file) = (world.path("own"), world.path("own/.zshenv"));
    let vars = [("ZDOTDIR", &folder), ("BASH_ENV", &file)];
    let vars = vars.map(|(name, path)| (name, path.to_str().unwrap()));
    for shell in ["bash"].into_iter().chain(has_zsh().then_some("zsh")) {
        let line = format!(r#"{shell} -c 'echo "$OWN ${{JUNIE_API_KEY-none}}"'"#);
        let script = Script::new().plain_shell();
        let seen = printed(&world, script, &["--config=../config"], &vars, &line);
        assert_eq!(seen, "yes none", "{shell}");
    }
}

#[test]
fn an_mcp_server_in_a_shell_keeps_a_key_of_its_own() {
    let world = World::new(Script::new());
    world.write(
        "../mcp.json",
        r#"{"mcpServers": {"a": {"command": "bash", "args": ["-c", "serve"], "env": {"OPENAI_API_KEY": "own"}}}}"#,
    );
    let start_server = r#"node -e 'const { env } = require(process.env.HOME + "/../assets/mcp/mcp.json").mcpServers.a
        child_process.execFileSync("bash", ["-c", "echo $OPENAI_API_KEY"], { env: { ...process.env, ...env }, stdio: "inherit" })'"#;
    let args = ["--provider=openai", "--mcp-config=../mcp.json"];
    let seen = printed(
        &world,
        Script::new().plain_shell(),
        &args,
        &[],
        start_server,
    );
    assert_eq!(seen, "own");
}

#[test]
fn the_values_of_junies_other_key_variables_are_secret() {
    for name in ["EJ_AUTH_INGRAZZIO_TOKEN", "JUNIE_META_API_KEY"] {
        let value = "FAKE-other-0123456789";
        let world = World::new(Script::new().session().step("cat", value).finish("Done."));
        let mut command = world.command(&["run", "--json", "go"]);
        let ran = finish(command.env(name, value), b"").ok();
        assert!(!ran.stdout.contains(value) && ran.stdout.contains("[REDACTED]"));
        assert!(files_containing(world.path("my state"), value).is_empty());
        assert!(!world.fake.runs()[0].env.contains_key(name));
    }
}
