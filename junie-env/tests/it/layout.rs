use std::fs;
use std::path::{Component, Path};
use std::process::Command;

use junie_env::{Platform, SessionName, Vars, project_home};
use proptest::prelude::*;

fn home_of(cwd: &Path, extra: &[(&str, &str)]) -> String {
    let vars = Vars::new(
        Platform::CURRENT,
        [("HOME", "/home/me")].iter().chain(extra).copied(),
    );
    project_home(&vars, cwd)
        .unwrap()
        .to_str()
        .unwrap()
        .to_owned()
}

// The expected names are hashes of Unix paths.
#[cfg(unix)]
#[test]
fn the_project_home_is_one_works_own() {
    let app = Path::new("/srv/My App");
    assert_eq!(
        home_of(app, &[]),
        "/home/me/.oneworks/projects/my-app-ea61933113"
    );
    assert_eq!(
        home_of(app, &[("__ONEWORKS_PROJECT_HOME_PROJECT_DIR__", "x")]),
        "/home/me/.oneworks/projects/x"
    );
    let moved = [
        ("__ONEWORKS_PROJECT_REAL_HOME__", "/real"),
        ("__ONEWORKS_PROJECT_HOME_PROJECTS_DIR__", "p"),
        ("__ONEWORKS_PROJECT_LAUNCH_CWD__", "/srv"),
        ("__ONEWORKS_PROJECT_WORKSPACE_FOLDER__", "My App"),
    ];
    assert_eq!(
        home_of(Path::new("/elsewhere"), &moved),
        "/real/p/my-app-ea61933113"
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs Git, which Wine lacks")]
fn subfolders_and_worktrees_share_a_home() {
    let scratch = tempfile::tempdir().unwrap();
    let main = scratch.path().join("main");
    fs::create_dir_all(main.join("sub")).unwrap();
    let alone = home_of(&main, &[]);
    assert_ne!(home_of(&main.join("sub"), &[]), alone);

    for args in [
        "init -q",
        "-c user.name=t -c user.email=t@example.com commit -q --allow-empty -m x",
        "worktree add -q ../other",
    ] {
        let status = Command::new("git")
            .args(args.split(' '))
            .current_dir(&main)
            .env("GIT_CONFIG_GLOBAL", "")
            .status();
        assert!(status.unwrap().success());
    }
    assert_eq!(home_of(&main.join("sub"), &[]), alone);
    assert_eq!(home_of(&scratch.path().join("other"), &[]), alone);
}

#[test]
fn a_name_is_hashed_only_where_it_is_unsafe() {
    let segment = |name: &str, platform| name.parse::<SessionName>().unwrap().segment(platform);
    assert_eq!(segment("a_B.c-1", Platform::Windows), "a_B.c-1");
    assert_eq!(
        segment("..", Platform::Linux),
        "session-5ec1f7e700f37c3d0b2981d0"
    );
    for name in ["nul", "COM1.txt", "a."] {
        assert_eq!(segment(name, Platform::Linux), name);
        assert!(segment(name, Platform::Windows).starts_with("session-"));
    }
}

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn any_name_is_one_safe_segment(name in "[./\\\\a: \\x00é-]{1,6}|\\PC{1,200}") {
        if let Ok(name) = name.parse::<SessionName>() {
            let segment = name.segment(Platform::CURRENT);
            let components: Vec<_> = Path::new(&segment).components().collect();
            prop_assert_eq!(components, [Component::Normal(segment.as_ref())]);
            prop_assert!(segment.len() <= 128 && segment.bytes().all(|byte| byte.is_ascii_graphic()));
        }
    }
}
