//! The sandbox of a turn, with the real Git and the real kernel.

use std::path::PathBuf;

use junie_process::Confinement;
use junie_sandbox::{
    Backend, Choice, Error, Layout, Plan, Purpose, Refusal, Sandbox, SandboxConfig, SandboxMode,
    system_backend,
};
use serde_json::{Value, json};

use crate::scratch::Scratch;

const MAIN: &str = "mkdir home; git init -qb main main; cd main; put a sub/b; git add .
    git commit -qm one; git switch -qc other; echo 2 > a; git commit -qam two; git switch -q main; cd ..";
const COMMIT: &str = "echo $$ >> new; git add new; git commit -qm new";

/// Outside `/tmp`, which would stay closed around the home and the state folder.
fn scratch(setup: &str) -> Option<Scratch> {
    if !junie_sandbox::is_available() {
        junie_fixtures::skip_sandbox_test();
        return None;
    }
    Some(Scratch::under("/var/tmp", &format!("{MAIN}\n{setup}")))
}

fn layout(scratch: &Scratch, project: &str) -> Layout {
    Layout {
        agent: "test-agent",
        project: scratch.path(project),
        home: scratch.path("home"),
        sessions: scratch.path("state/sessions"),
        session: scratch.path("state/sessions/s"),
        ..Layout::default()
    }
}

async fn plan(config: Value, layout: Layout) -> Result<Sandbox, Refusal> {
    let config: SandboxConfig = serde_json::from_value(config).unwrap();
    let (notes, backend) = (layout.sessions.join("notes"), system_backend());
    let choice = Choice::make(&config, Purpose::Work, &layout.project, &notes, backend).await?;
    Ok(Sandbox::plan(&choice, layout)?.unwrap())
}

async fn check(scratch: &Scratch, sandbox: &Sandbox, allowed: &[&str], denied: &[&str]) {
    let confinement = sandbox.confinement().unwrap();
    scratch.check_in(&confinement, allowed, denied).await;
    std::fs::remove_dir_all(sandbox.temporary()).unwrap();
}

async fn check_project(scratch: &Scratch, project: &str, allowed: &[&str], denied: &[&str]) {
    let sandbox = plan(json!({}), layout(scratch, project)).await.unwrap();
    let allowed = format!("cd '{project}'; {COMMIT}; {}", allowed.join("\n"));
    check(scratch, &sandbox, &[&allowed], denied).await;
}

#[tokio::test]
async fn a_file_that_is_needed_later_is_shown_unless_the_user_hid_that_file() {
    let Some(scratch) = scratch("put private/needed private/named") else {
        return;
    };
    let config = json!({ "hide": ["../private", "../private/named"] });
    let mut sandbox = plan(config, layout(&scratch, "main")).await.unwrap();
    let files = scratch.paths(["private/needed", "private/named"]);
    assert!(sandbox.is_hidden(&files[0]));
    sandbox.add(&files, &[]).unwrap();
    assert_eq!(files.map(|file| sandbox.is_hidden(&file)), [false, true]);
}

#[tokio::test]
async fn no_program_is_trusted_in_a_folder_that_the_user_opened() {
    let Some(scratch) = scratch("put out/program closed/program") else {
        return;
    };
    let config = json!({ "write": ["../out"] });
    let sandbox = plan(config, layout(&scratch, "main")).await.unwrap();
    let programs = scratch.paths(["out/program", "closed/program"]);
    let is_trusted = |path: PathBuf| sandbox.distrusted().check("the program", &path).is_ok();
    assert_eq!(programs.map(is_trusted), [false, true]);
}

#[tokio::test]
async fn a_subfolder_gets_its_whole_checkout_and_no_more() {
    let Some(scratch) = scratch("put outside") else {
        return;
    };
    let switch =
        "git switch -q other; grep -q 2 ../a; echo 3 > ../a; git stash -q; git diff --quiet";
    check_project(&scratch, "main/sub", &[switch], &["echo x > outside"]).await;

    scratch.sh("git -C main config core.worktree $PWD");
    let sandbox = plan(json!({}), layout(&scratch, "main/sub")).await.unwrap();
    assert!(!sandbox.can_write(&scratch.path("outside")));
}

#[tokio::test]
async fn a_worktree_uses_the_whole_repository_and_not_the_main_checkout() {
    let Some(scratch) = scratch("git -C main worktree add -qb mine '../my tree'") else {
        return;
    };
    let allowed = [
        "git config core.hooksPath .husky; git cherry-pick other; git gc -q",
        "test ! -e $(git rev-parse --git-path CHERRY_PICK_HEAD); git branch -D other",
    ];
    check_project(&scratch, "my tree/sub", &allowed, &["echo x > main/a"]).await;
}

#[tokio::test]
async fn a_worktree_still_commits_where_its_repository_holds_something_hidden() {
    let setup =
        "git clone -q --bare main bare; git -C bare worktree add -q ../tree; rm -rf bare/logs";
    let Some(scratch) = scratch(setup) else {
        return;
    };
    let config = json!({ "hide": ["../bare/description"] });
    let sandbox = plan(config, layout(&scratch, "tree")).await.unwrap();
    let commit = format!("cd tree; {COMMIT}");
    check(&scratch, &sandbox, &[&commit], &["echo x >> bare/config"]).await;
}

#[tokio::test]
async fn a_submodule_commits_and_its_parent_stays_closed() {
    let setup = "git clone -q main lib; cd main; git -c protocol.file.allow=always submodule -q add ../lib lib";
    let Some(scratch) = scratch(setup) else {
        return;
    };
    let denied = ["echo x >> main/.git/config", "echo x > main/a"];
    check_project(&scratch, "main/lib", &[], &denied).await;
}

#[tokio::test]
async fn removing_its_own_repository_does_not_open_the_checkout_around_it() {
    let Some(scratch) = scratch("git clone -q main main/inner") else {
        return;
    };
    check_project(&scratch, "main/inner", &["rm -rf .git"], &[]).await;
    let sandbox = plan(json!({}), layout(&scratch, "main/inner"))
        .await
        .unwrap();
    assert!(sandbox.git_warning().is_some());
    check(
        &scratch,
        &sandbox,
        &[],
        &["echo x > main/a", "echo x >> main/.git/config"],
    )
    .await;
}

#[tokio::test]
async fn a_link_in_the_place_of_the_project_or_an_added_folder_opens_nothing() {
    let Some(scratch) = scratch("mkdir victim main/out") else {
        return;
    };
    let added = || plan(json!({ "write": ["../out"] }), layout(&scratch, "main/sub"));
    let swap = "rmdir main/out; ln -s ../victim main/out";
    check(&scratch, &added().await.unwrap(), &[swap], &[]).await;
    assert!(
        added()
            .await
            .unwrap_err()
            .to_string()
            .contains("out is a link")
    );

    check_project(
        &scratch,
        "main/sub",
        &["cd ..; mv sub old; ln -s ../victim sub"],
        &[],
    )
    .await;
    let refusal = plan(json!({}), layout(&scratch, "main/sub"))
        .await
        .unwrap_err();
    assert!(refusal.to_string().contains("sub is a link"), "{refusal}");
}

#[tokio::test]
async fn each_mode_opens_its_temporary_folders_and_hides_those_of_other_sessions() {
    let Some(scratch) = scratch("") else {
        return;
    };
    let mut other = layout(&scratch, "main");
    other.session = scratch.path("state/sessions/other");
    let other = plan(json!({}), other).await.unwrap();
    other.confinement().unwrap();
    let theirs = other.temporary().join("file");
    std::fs::write(&theirs, "x").unwrap();
    let [read, write] = ["cat", "echo x >"].map(|command| format!("{command} {theirs:?}"));

    for mode in ["workspace", "read-only"] {
        let sandbox = plan(json!({ "mode": mode }), layout(&scratch, "main"))
            .await
            .unwrap();
        assert!(sandbox.temporary().as_os_str().len() <= 40);
        let own = format!("echo x > {:?}/file", sandbox.temporary());
        let mut allowed = vec![
            &*own,
            "rm $(mktemp -p /dev/shm)",
            "rmdir $(mktemp -dp /tmp/test-agent)",
        ];
        let mut denied = vec![&*read, &*write];
        let tmp = if mode == "workspace" {
            &mut allowed
        } else {
            &mut denied
        };
        tmp.push("file=$(mktemp -p /tmp); rm $file");
        check(&scratch, &sandbox, &allowed, &denied).await;
    }
    std::fs::remove_dir_all(other.temporary()).unwrap();
}

#[tokio::test]
async fn a_place_that_holds_something_precious_stays_closed_and_the_turn_runs() {
    let Some(scratch) = scratch("") else {
        return;
    };
    let changes: [fn(&mut Layout, &mut Value, PathBuf); 5] = [
        |_, config, path| config["hide"] = json!([path]),
        |layout, _, path| layout.trusted.push(path),
        |layout, _, path| layout.tools_read.push(path),
        |layout, _, path| layout.home = path,
        |layout, _, path| layout.sessions = path,
    ];
    for place in ["/tmp".into(), "/dev/shm".into(), scratch.path("main")] {
        let sandbox = plan(json!({}), layout(&scratch, "main/sub")).await.unwrap();
        assert!(sandbox.can_write(&place));
        for change in changes {
            let (mut layout, mut config) = (layout(&scratch, "main/sub"), json!({}));
            change(&mut layout, &mut config, place.join("precious"));
            let sandbox = plan(config, layout).await.unwrap();
            assert!(!sandbox.can_write(&place) && sandbox.can_write("/tmp/test-agent/id".as_ref()));
        }
    }
    let sandbox = plan(
        json!({ "mode": "read-only" }),
        layout(&scratch, "/dev/shm/project"),
    );
    assert!(
        !sandbox
            .await
            .unwrap()
            .can_write("/dev/shm/project".as_ref())
    );
}

/// A system without a sandbox, or with one that does nothing.
enum Broken {
    Missing,
    Powerless,
}

impl Backend for Broken {
    fn check(&self, _: &Plan) -> Result<(), Error> {
        match self {
            Self::Missing => Err(Error::unsupported("there is none")),
            Self::Powerless => Ok(()),
        }
    }

    fn confine(&self, _: &Plan) -> Result<Confinement, Error> {
        Ok(Confinement::wrapper("/usr/bin/env", [""; 0]))
    }
}

#[tokio::test]
async fn only_auto_falls_back_and_only_the_default_is_bypassed() {
    use Purpose::{Bypass, Plan, Work};
    use SandboxMode::{Off, ReadOnly, Workspace};

    let Some(scratch) = scratch("") else {
        return;
    };
    // The mode on a working system, and on a broken one. `None` is a refusal.
    let cases = [
        (json!({}), Work, Some(Workspace), Some(Off)),
        (json!({}), Plan, Some(ReadOnly), Some(Off)),
        (json!({}), Bypass, Some(Off), Some(Off)),
        (
            json!({ "mode": "auto" }),
            Bypass,
            Some(Workspace),
            Some(Off),
        ),
        (
            json!({ "mode": "workspace" }),
            Bypass,
            Some(Workspace),
            None,
        ),
        (json!({ "mode": "workspace" }), Plan, Some(ReadOnly), None),
        (json!({ "mode": "off" }), Plan, Some(Off), Some(Off)),
        (json!({ "hide": ["a"] }), Bypass, Some(Workspace), None),
        (json!({ "mode": "off", "hide": ["a"] }), Work, None, None),
    ];
    let [project, notes] = scratch.paths(["main", "notes"]);
    for (config, purpose, working, broken) in cases {
        let config = serde_json::from_value(config).unwrap();
        for (backend, expected) in [
            (system_backend(), working),
            (&Broken::Missing, broken),
            (&Broken::Powerless, broken),
        ] {
            let choice = Choice::make(&config, purpose, &project, &notes, backend)
                .await
                .ok();
            assert_eq!(
                choice.as_ref().map(Choice::mode),
                expected,
                "{config:?} {purpose:?}"
            );
            let is_missing = choice.is_some_and(|choice| choice.missing().is_some());
            assert_eq!(is_missing, expected == Some(Off) && working != Some(Off));
        }
    }
}

#[tokio::test]
async fn a_passed_self_test_is_not_run_again() {
    let Some(scratch) = scratch("") else {
        return;
    };
    check_project(&scratch, "main", &[], &[]).await;
    let [project, notes] = scratch.paths(["main", "state/sessions/notes"]);
    let config = SandboxConfig::default();
    let choose = || Choice::make(&config, Purpose::Work, &project, &notes, &Broken::Powerless);
    assert_eq!(choose().await.unwrap().mode(), SandboxMode::Workspace);

    scratch.sh("echo another kernel > state/sessions/notes/self-test");
    let choice = choose().await.unwrap();
    assert!(
        choice
            .missing()
            .unwrap()
            .contains("could write a closed folder")
    );
}
