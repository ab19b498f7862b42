//! True changes, `diff`, `undo` and `redo`.

use std::fs;

use junie_fixtures::{Script, ToolCall, files_containing};
use serde_json::{Value, json};

use crate::server::Server;
use crate::world::{KEY, Ran, World};

fn result(ran: &Ran) -> Value {
    let mut events = ran.events().into_iter();
    events.find(|event| event["type"] == "result").unwrap()["data"].take()
}

fn create(path: &str, content: &str) -> String {
    format!("create the file `{path}` containing `{content}`")
}

fn read(world: &World, path: &str) -> String {
    fs::read_to_string(world.in_project(path)).unwrap()
}

#[track_caller]
fn failed(ran: Ran, code: &str) -> Ran {
    assert_eq!(ran.code, Some(1), "{ran:#?}");
    assert!(ran.stderr.contains(&format!("error[{code}]")), "{ran:#?}");
    ran
}

#[test]
fn a_turn_is_undone_and_redone_and_junie_is_told() {
    let world = World::new(Script::new());
    world.run(&["undo"]).refused("junie_session_not_found");
    world.write("notes.txt", "mine\n");
    world.turn(&[&create("notes.txt", "one")]).ok();
    world.turn(&[&create("src/new.txt", "two")]).ok();
    world.turn(&["go"]).ok();

    assert_eq!(
        world.run(&["undo", "--dry-run"]).ok().stdout,
        "  deleted    src/new.txt\n"
    );
    assert_eq!(world.run(&["undo", "--json"]).ok().json()["turn"], 2);
    world.run(&["undo", "--session=s"]).ok();
    assert_eq!(read(&world, "notes.txt"), "mine\n");
    assert!(!world.in_project("src").exists());
    failed(world.run(&["undo"]), "junie_nothing_to_undo");

    world.turn(&["go on"]).ok();
    world.turn(&["and on"]).ok();
    let tasks: Vec<_> = world
        .fake
        .runs()
        .into_iter()
        .skip(3)
        .map(|run| run.task.unwrap())
        .collect();
    assert!(
        tasks[0].starts_with("go on\n") && tasks[0].contains("\"notes.txt\""),
        "{tasks:?}"
    );
    assert_eq!(tasks[1], "and on");
    world.run(&["redo"]).ok();
    assert_eq!(read(&world, "notes.txt"), "one");
}

#[test]
fn a_later_edit_refuses_the_undo_until_it_is_forced() {
    let world = World::new(Script::new());
    world.turn(&[&create("a.txt", "Junie's")]).ok();
    world.write("a.txt", "mine");
    let refusal = failed(world.run(&["undo"]), "junie_undo_refused");
    insta::assert_snapshot!(refusal.stderr);
    failed(world.run(&["undo", "--dry-run"]), "junie_undo_refused");
    assert_eq!(read(&world, "a.txt"), "mine");

    let saved = world.run(&["undo", "--force", "--json"]).ok().json()["savedIn"].take();
    let copy = std::path::Path::new(saved.as_str().unwrap()).join("a.txt");
    assert_eq!(fs::read_to_string(copy).unwrap(), "mine");
    assert!(!world.in_project("a.txt").exists());
}

#[test]
fn a_failed_turn_has_its_changes_and_snapshots_can_be_turned_off() {
    let world = World::new(Script::new().session().touch("unclaimed").fail("no luck"));
    let changes =
        json!([{"path": "unclaimed", "kind": "added", "linesAdded": 0, "linesRemoved": 0}]);
    assert_eq!(result(&world.turn(&["go"]))["changes"], changes);

    fs::remove_file(world.in_project("unclaimed")).unwrap();
    assert_eq!(
        result(&world.turn(&["go", "--no-snapshots"]))["changes"],
        json!([])
    );
    failed(world.run(&["diff"]), "junie_turn_not_recorded");
}

#[test]
fn a_key_in_a_project_file_fails_the_turn_and_is_stored_nowhere() {
    let write = ToolCall::write("config.txt", &format!("key = {KEY}\n"));
    let world = World::new(Script::new().session().tool(write).finish("Done."));
    world.fake.record(false);
    world.write("old.txt", KEY);
    let ran = world.turn(&["go"]);
    assert_eq!(ran.codes(true), ["junie_secret_in_project"]);
    assert!(
        result(&ran)["message"]
            .as_str()
            .unwrap()
            .starts_with("The turn wrote a key into config.txt.")
    );
    assert!(
        world
            .run(&["diff"])
            .ok()
            .stdout
            .ends_with("+key = [REDACTED]\n")
    );

    let mut undo = world.command(&["undo"]);
    crate::world::finish(undo.env_remove("JUNIE_API_KEY"), b"").ok();
    world.run(&["redo"]).ok();
    assert_eq!(read(&world, "config.txt"), "key = [REDACTED]\n");
    assert_eq!(
        files_containing(world.path("my state"), KEY),
        [] as [std::path::PathBuf; 0]
    );
}

#[test]
fn removing_a_session_frees_its_snapshots() {
    let world = World::new(Script::new());
    world.write("a.txt", "a content that only a snapshot has");
    world.turn(&[&create("a.txt", "new")]).ok();
    let copies = || files_containing(world.path("my state"), "only a snapshot has").len();
    assert_eq!(copies(), 1);
    world.run(&["sessions", "remove", "s"]).ok();
    assert_eq!(copies(), 0);
}

#[test]
fn a_host_gets_diffs_and_can_undo() {
    let world = World::new(Script::new());
    world.write("a.txt", "old\n");
    let mut server = Server::spawn(&world);
    server.start(json!({"diffs": true}));
    server.next();
    server.message(create("a.txt", "new\n"));
    let lines = server.turn_with(|_| Err("unasked for"));
    let [diff, result, ..] = &lines[lines.len() - 4..] else {
        unreachable!()
    };
    assert_eq!(result["event"]["type"], "result");
    let file = &diff["files"][0];
    assert_eq!(
        [&file["path"], &file["before"], &file["after"]],
        ["a.txt", "old\n", "new\n"]
    );
    assert_eq!(file["patch"], world.run(&["diff"]).stdout);

    let mut ask = |line: Value| {
        server.send(line);
        server.next()
    };
    assert_eq!(ask(json!({"type": "diff", "all": true})), *diff);
    assert_eq!(
        ask(json!({"type": "undo", "dry_run": true}))["code"],
        "junie_serve_bad_line"
    );
    assert_eq!(
        ask(json!({"type": "undo"}))["files"],
        json!([{"path": "a.txt", "action": "restored"}])
    );
    assert_eq!(read(&world, "a.txt"), "old\n");
    assert_eq!(
        ask(json!({"type": "undo"}))["code"],
        "junie_nothing_to_undo"
    );
    assert_eq!(ask(json!({"type": "redo"}))["type"], "restored");

    world.fake.script(&Script::new().session().hang());
    server.message("go");
    server.next();
    failed(world.run(&["undo", "--force"]), "junie_undo_refused");
    server.send(json!({"type": "undo"}));
    server.send(json!({"type": "interrupt"}));
    assert_eq!(server.exit_code(), 130);
    assert_eq!(server.next()["code"], "junie_undo_refused");
    assert_eq!(read(&world, "a.txt"), "new\n");
    server.stop();
}

#[cfg(unix)]
mod with_a_shell {
    use junie_fixtures::wait_until;

    use super::*;
    use crate::world::{finish, interrupt, wait};

    fn sh(world: &World, script: &str) -> String {
        finish(world.program("sh").args(["-ec", script]), b"")
            .ok()
            .stdout
    }

    /// `edited` has the user's uncommitted work.
    fn repository() -> World {
        let world = World::new(Script::new());
        sh(
            &world,
            "git init -qb main; git config user.name Test; git config user.email test@example.com
             seq 5 | tee clean edited; seq 9 > moved; git add .; git commit -qm first; echo mine >> edited",
        );
        world
    }

    fn run(command: &str) -> String {
        format!("run the command `{command}`")
    }

    #[test]
    fn what_a_command_changed_is_listed_and_git_applies_the_diff() {
        let world = repository();
        sh(&world, "cp -R . ../copy");
        let work = r"printf '1\nnew\n' > edited; mv moved there; chmod +x clean; ln -s clean link; printf '\0' > binary";
        let ran = world.run(&["run", &run(work)]).ok();
        let stat = world.run(&["diff", "--stat"]).ok().stdout;
        insta::assert_snapshot!(stat);
        assert!(
            ran.stderr
                .contains(stat.trim_end().rsplit_once('\n').unwrap().0),
            "{ran:#?}"
        );

        fs::write(world.path("patch"), world.run(&["diff"]).ok().stdout).unwrap();
        sh(
            &world,
            "cd ../copy; git apply ../patch; diff -r -x .git . ../project; test -x clean",
        );
    }

    #[test]
    fn a_cancelled_or_killed_turn_can_be_undone() {
        for is_killed in [false, true] {
            let world = repository();
            let work = run("echo lost > edited; touch started; sleep 600");
            let mut child = world.command(&["run", "--json", &work]).spawn().unwrap();
            wait_until("the command runs", || world.in_project("started").exists());
            match is_killed {
                true => child.kill().unwrap(),
                false => interrupt(&child),
            }
            let ran = wait(child);
            assert!(is_killed || result(&ran)["changes"][0]["path"] == "edited");
            world.run(&["undo"]).ok();
            assert_eq!(
                sh(&world, "git status -s; tail -n 1 edited"),
                " M edited\nmine\n"
            );
        }
    }

    #[test]
    fn a_planted_hook_is_reported_and_undone() {
        let world = repository();
        let config = read(&world, ".git/config");
        let work = run("echo x > .git/hooks/pre-commit; git config core.fsmonitor 'touch ran'");
        let ran = world
            .turn(&[&work, "--permission-mode=bypassPermissions"])
            .ok();
        assert!(
            ran.codes(false)
                .contains(&"junie_git_hooks_changed".to_owned())
        );
        let undone = world.run(&["undo"]).ok().stdout;
        assert_eq!(
            undone,
            "  deleted    .git/hooks/pre-commit\n  deleted    core.fsmonitor in .git/config\n"
        );
        assert_eq!(read(&world, ".git/config"), config);
        assert!(!world.in_project("ran").exists());
    }

    #[test]
    fn junie_may_discard_its_own_work_but_not_the_users() {
        let world = repository();
        let commands = [
            "echo x >> clean; mkdir scratch; echo kept > scratch/a",
            "git checkout -- clean",
            "rm -r scratch",
            "git checkout -- edited",
        ];
        let ran = world
            .turn(&[&commands.map(run).join(". "), "--preset=guarded"])
            .ok();
        let denied = result(&ran)["denied"].take();
        assert_eq!(denied.as_array().unwrap().len(), 1, "{denied}");
        assert_eq!(sh(&world, "git status -s"), " M edited\n");

        let shown = world.run(&["sessions", "show", "s"]).ok().stdout;
        let (_, advice) = shown.rsplit_once("copy them from ").unwrap();
        let folder = advice.split_once(" to /").unwrap().0;
        assert_eq!(
            fs::read_to_string(format!("{folder}/scratch/a")).unwrap(),
            "kept\n"
        );
    }

    #[test]
    fn no_tool_runs_before_a_slow_first_snapshot_is_done() {
        for preset in ["--preset=guarded", "--permission-mode=bypassPermissions"] {
            let world = World::new(Script::new());
            // It is read last, after more than the snapshot's head start allows for.
            world.write("z.txt", "mine");
            world.write("large", "word ".repeat(1 << 20));
            world.turn(&[&create("z.txt", "Junie's"), preset]).ok();
            world.run(&["undo"]).ok();
            assert_eq!(read(&world, "z.txt"), "mine");
        }
    }
}
