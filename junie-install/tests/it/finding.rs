use std::fs;
use std::os::unix::fs::symlink;
use std::time::Duration;

use junie_fixtures::{FakeJunie, Script};
use junie_install::CliProvider;
use junie_install::unstable::{Patience, Release};
use serde_json::json;

use crate::{JUNIE_SCRIPT, KEY, installer, vars, write_script};

#[tokio::test]
async fn a_probe_is_keyless_isolated_and_cached_until_the_file_changes() {
    let home = tempfile::tempdir().unwrap();
    let fake = FakeJunie::install(home.path().join("bin"));
    let (installer, vars) = (installer(json!({"path": fake.path()})), vars(home.path()));
    for _ in 0..2 {
        assert_eq!(
            installer.provide(&vars).await.unwrap().version.to_string(),
            "26.8.10 (2651.4)"
        );
    }
    let [probe] = fake.probes().try_into().unwrap();
    assert!(
        probe.env["HOME"].ends_with("junie-runtime-home")
            && probe.env.values().all(|value| value != KEY)
    );

    fs::remove_file(fake.path()).unwrap();
    write_script(
        fake.path(),
        "#!/bin/sh\necho 'Junie version: 26.9.7 (3110.7)' >&2",
    );
    let refusal = installer.provide(&vars).await.unwrap_err().to_string();
    for part in [
        "26.9.7 (3110.7)",
        "26.8.x (2651.4)",
        "managed",
        "allowUnverified",
    ] {
        assert!(refusal.contains(part), "{refusal}");
    }
    let lenient = crate::installer(json!({"path": fake.path(), "allowUnverified": true}));
    assert!(!lenient.provide(&vars).await.unwrap().version.is_verified());
}

#[tokio::test]
async fn a_probe_that_fails_hangs_or_babbles_is_an_error() {
    let slow = Script::new().slow_probe(Duration::from_secs(60));
    for (script, says) in [
        (slow, "no answer"),
        (Script::new().failing_probe(3), "exited with 3"),
        (Script::new().version_line("v1"), "`v1`"),
    ] {
        let home = tempfile::tempdir().unwrap();
        let fake = FakeJunie::install(home.path().join("bin"));
        fake.script(&script);
        let probe = Duration::from_secs(if says == "no answer" { 0 } else { 60 });
        let release = Release::pinned("linux", "x86_64").unwrap();
        let installer = installer(json!({"path": fake.path()})).unstable_release(
            release,
            Patience {
                probe,
                ..Patience::default()
            },
        );
        let error = installer.provide(&vars(home.path())).await.unwrap_err();
        assert!(
            error.code() == "junie_cli_probe_failed" && error.to_string().contains(says),
            "{error}"
        );
    }
}

#[tokio::test]
async fn system_takes_the_executable_behind_a_launcher() {
    for launcher in [
        "# JUNIE_MANAGED_SHIM",
        "// Junie\ngetExecutable()",
        "spawnSync(getExecutable())",
    ] {
        let home = tempfile::tempdir().unwrap();
        let (installer, mut vars) = (installer(json!({"source": "system"})), vars(home.path()));
        vars.set("PATH", home.path().join("bin").to_str().unwrap());
        assert!(
            installer
                .provide(&vars)
                .await
                .unwrap_err()
                .to_string()
                .contains("not on PATH")
        );

        write_script(&home.path().join("bin/junie"), launcher);
        assert!(
            installer
                .provide(&vars)
                .await
                .unwrap_err()
                .to_string()
                .contains("only Junie's launcher")
        );

        let store = home.path().join(".local/share/junie");
        write_script(
            &store.join("versions/2651.4/junie-app/bin/junie"),
            JUNIE_SCRIPT,
        );
        symlink("versions/2651.4", store.join("current")).unwrap();
        assert!(
            installer
                .provide(&vars)
                .await
                .unwrap()
                .executable
                .ends_with("versions/2651.4/junie-app/bin/junie")
        );
    }
}

#[tokio::test]
async fn the_stock_adapters_install_is_reused() {
    let home = tempfile::tempdir().unwrap();
    let current = home
        .path()
        .join(".oneworks/bootstrap/npm/junie-runtime-home/.local/share/junie/current");
    write_script(&current.join("junie/bin/junie"), JUNIE_SCRIPT);
    let cli = installer(json!({}))
        .provide(&vars(home.path()))
        .await
        .unwrap();
    assert!(cli.executable.ends_with("current/junie/bin/junie"));
}

#[tokio::test]
async fn without_auto_install_only_an_unnamed_source_tries_the_path() {
    let home = tempfile::tempdir().unwrap();
    let mut vars = vars(home.path());
    vars.set("PATH", home.path().to_str().unwrap());
    write_script(&home.path().join("junie"), JUNIE_SCRIPT);
    installer(json!({"autoInstall": false}))
        .provide(&vars)
        .await
        .unwrap();
    let error = installer(json!({"autoInstall": false, "source": "managed"}))
        .provide(&vars)
        .await
        .unwrap_err();
    assert!(error.to_string().contains("`cli.autoInstall` is off"));
}
