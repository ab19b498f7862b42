//! Whatever a tool's settings hold, no copy of them has a key, and the user's files do not change.
#![no_main]

mod planted;

use std::fs;

use junie_env::{ChildEnv, Platform, SessionDir, Vars};
use junie_share::{Sandboxing, Share, Shares, Sharing};
use planted::{KEY, planted};

/// Each file, and the tool that reads it. Git reads its own.
const FILES: [(&str, Share); 11] = [
    (".npmrc", Share::Npm),
    (".yarnrc", Share::Npm),
    (".yarnrc.yml", Share::Npm),
    (".cargo/config.toml", Share::Cargo),
    (".m2/settings.xml", Share::Maven),
    (".mavenrc", Share::Maven),
    (".gradle/gradle.properties", Share::Gradle),
    (".gradle/init.gradle", Share::Gradle),
    (".config/go/env", Share::Go),
    (".config/pip/pip.conf", Share::Python),
    (".config/uv/uv.toml", Share::Python),
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((choice, data)) = data.split_first() else {
        return;
    };
    let (name, share) = FILES[usize::from(*choice) % FILES.len()];
    let scratch = tempfile::tempdir().unwrap();
    let [home, project, state] = ["home", "project", "state"].map(|it| scratch.path().join(it));
    let (file, text) = (home.join(name), planted(data));
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(&file, &text).unwrap();

    let vars = [("HOME", home.to_str().unwrap()), ("JUNIE_API_KEY", KEY)];
    let session = SessionDir::new(state, "s".parse().unwrap());
    let sharing = Sharing {
        shares: Shares::only(&[share]),
        sandboxing: Sandboxing::Workspace,
        is_trial: true,
        ..Sharing::default()
    };
    let vars = Vars::new(Platform::Linux, vars);
    let shared = sharing.plan(&ChildEnv::default(), &vars, &session, &project);
    shared.unwrap().stage(&session).unwrap();

    let copy = fs::read_to_string(session.home().join(name)).unwrap_or_default();
    assert!(!copy.contains(KEY), "{copy}");
    assert_eq!(fs::read_to_string(file).unwrap(), text);
});
