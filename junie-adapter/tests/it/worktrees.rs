//! `run --worktree`, with the real Git.

use junie_fixtures::Script;

use crate::world::{World, finish, wait};

const DATA: &str = "../home/.local/share/junie-adapter/worktrees/project-*";

fn sh(world: &World, script: &str) -> String {
    finish(world.program("sh").args(["-ec", script]), b"")
        .ok()
        .stdout
}

fn repository() -> World {
    let world = World::new(Script::new());
    world.fake.record(false);
    sh(
        &world,
        "git init -qb main; git config user.name Test; git config user.email test@example.com
         mkdir app; echo 1 > app/a; echo '*.log' > .gitignore; git add .; git commit -qm first",
    );
    world
}

fn run(command: &str) -> String {
    format!("run the command `{command}`")
}

#[test]
fn three_sessions_work_side_by_side_and_leave_the_checkout_alone() {
    let world = repository();
    world.write("app/a", "mine\n");
    // None can commit until all three are running.
    let start = |name: &str| {
        let work = format!(
            "touch {name}; until [ $(ls ../*/s? | wc -l) = 3 ]; do sleep 0.1; done; git add {name}; git commit -qm {name}"
        );
        let mut command = world.command(&[
            "run",
            "--worktree",
            "--timeout=2m",
            "--session",
            name,
            &run(&work),
        ]);
        command.spawn().unwrap()
    };
    let ended = ["s1", "s2", "s3"].map(start).map(|child| wait(child).ok());
    assert_eq!(
        sh(&world, "git status -sb; cat app/a"),
        "## main\n M app/a\nmine\n"
    );

    for ran in ended {
        assert!(
            ran.stderr
                .contains("without your uncommitted work in app/a."),
            "{ran:#?}"
        );
        let mut lines = ran.stderr.lines();
        sh(
            &world,
            lines
                .find_map(|it| it.strip_prefix("Merge what is committed there: "))
                .unwrap(),
        );
    }
    assert_eq!(sh(&world, "ls"), "app\ns1\ns2\ns3\n");
    assert!(
        world
            .run(&["undo", "--session=s2"])
            .ok()
            .stderr
            .contains("git reset --mixed")
    );

    let removed = world.run(&["sessions", "prune", "--older-than=1ms"]).ok();
    assert!(
        removed
            .stderr
            .contains("because it holds uncommitted work: s2"),
        "{removed:#?}"
    );
    assert_eq!(
        sh(&world, &format!("git branch; ls {DATA}")),
        "+ junie/s2\n* main\ns2\n"
    );
}

#[test]
fn later_turns_stay_in_the_worktree() {
    let world = repository();
    world
        .turn(&["--worktree", "--project=app", &run("touch one")])
        .ok();
    world.turn(&[&run("touch two")]).ok();
    world.turn(&["--project=app", &run("touch three")]).ok();
    world
        .turn(&[
            "--worktree",
            &run("touch four.log; git add .; git commit -qm work"),
        ])
        .ok();
    assert_eq!(
        sh(&world, &format!("ls app; ls {DATA}/s/app")),
        "a\na\nfour.log\none\nthree\ntwo\n"
    );

    let removed = world.run(&["sessions", "remove", "s"]).ok().stderr;
    assert!(
        removed.contains("with these ignored files: app/four.log\nKept the branch junie/s,"),
        "{removed}"
    );
    assert_eq!(sh(&world, "git branch"), "  junie/s\n* main\n");
    world
        .turn(&["--worktree", "go"])
        .refused("junie_worktree_failed");
}

#[test]
fn a_refused_turn_leaves_no_worktree() {
    let world = repository();
    world
        .run(&["run", "--worktree", " "])
        .refused("junie_prompt_empty");
    assert_eq!(
        sh(&world, "git branch; git worktree list | grep -c ."),
        "* main\n1\n"
    );
    assert_eq!(world.run(&["sessions", "list", "--json"]).ok().stdout, "");

    sh(&world, "rm -rf .git");
    world
        .run(&["run", "--worktree", "go"])
        .refused("junie_worktree_failed");
}

#[cfg(target_os = "linux")]
#[test]
fn a_filter_of_the_checkout_obeys_what_is_hidden_and_a_restricted_network() {
    if !junie_sandbox::is_available() {
        return junie_fixtures::skip_sandbox_test();
    }
    let world = repository();
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    let notes = world.path("home/notes");
    world.write("../home/notes", "private\n");
    world.write("../home/hide.yaml", "sandbox: {hide: [~/notes]}");
    let filter = format!("cat {notes:?}; : </dev/tcp/127.0.0.1/{port} && echo online; cat");
    world.write("../home/filter", filter);
    sh(
        &world,
        r#"git config filter.x.smudge "bash $HOME/filter"
           echo 'app/a filter=x' > .gitattributes; git add .; git commit -qm filter"#,
    );
    let checked_out = |name: &str, flags: &[&str]| {
        let args = [&["run", "--worktree", "--session", name, "go"], flags].concat();
        world.run(&args).ok();
        sh(&world, &format!("cat {DATA}/{name}/app/a"))
    };
    assert_eq!(checked_out("open", &[]), "private\nonline\n1\n");
    let guards = ["--config=../home/hide.yaml", "--network=restricted"];
    assert_eq!(checked_out("closed", &guards), "1\n");
}
