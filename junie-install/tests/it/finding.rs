use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use junie_env::{Platform, Vars};
use junie_fixtures::{FakeJunie, Script, executable};
use junie_install::CliProvider;
use junie_install::unstable::{Patience, Release};
use serde_json::json;

use crate::{KEY, installer, put_junie, vars, write_script};

/// By another process on Unix, so that the file is not busy when it is started.
fn replace_with_copy(path: &Path) {
    if cfg!(windows) {
        // A copy keeps its time, and for a moment Windows gives a new file that of the old one.
        fs::write(path, fs::read(executable()).unwrap()).unwrap();
    } else {
        let status = Command::new("cp").arg(executable()).arg(path).status();
        assert!(status.unwrap().success());
    }
}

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

    fake.script(&Script::new().version_line("Junie version: 26.9.7 (3110.7)"));
    fs::remove_file(fake.path()).unwrap();
    replace_with_copy(fake.path());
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
        let junie = put_junie(&store.join("versions/2651.4/junie-app/bin"));
        #[cfg(unix)]
        std::os::unix::fs::symlink("versions/2651.4", store.join("current")).unwrap();
        #[cfg(windows)]
        fs::write(store.join("current"), "2651.4").unwrap();
        assert_eq!(installer.provide(&vars).await.unwrap().executable, junie);
    }
}

#[tokio::test]
async fn every_layout_is_found_on_every_platform() {
    let places = [
        "Applications/junie.app/Contents/MacOS",
        "junie/bin",
        "junie-app/bin",
        "junie",
        "",
    ];
    for (place, variable) in places
        .into_iter()
        .zip(["JUNIE_DATA", "JUNIE_DATA_DIR"].iter().cycle())
    {
        let home = tempfile::tempdir().unwrap();
        let (store, launcher) = (home.path().join("store"), home.path().join("junie.bat"));
        fs::write(&launcher, "@echo off\r\n:: JUNIE_MANAGED_SHIM\r\n").unwrap();
        let junie = put_junie(&store.join("versions/2651.4").join(place));
        fs::rename(&junie, junie.with_extension("exe")).unwrap();
        let (installer, mut vars) = (installer(json!({"path": launcher})), vars(home.path()));
        vars.set(variable, store.to_str().unwrap());

        for wrong in ["", "3110.7", "../versions/2651.4"] {
            fs::write(store.join("current"), wrong).unwrap();
            let error = installer.provide(&vars).await.unwrap_err();
            assert_eq!(error.code(), "junie_cli_not_found");
        }
        fs::write(store.join("current"), "\u{feff}2651.4\r\n").unwrap();
        let found = installer.provide(&vars).await.unwrap().executable;
        assert_eq!(found, junie.with_extension("exe"));
    }
}

#[tokio::test]
async fn npm_is_refused_at_once_on_windows() {
    let home = tempfile::tempdir().unwrap();
    let vars = Vars::new(Platform::Windows, [("HOME", home.path().to_str().unwrap())]);
    let installer = installer(json!({"version": "4171.6"}));
    for refusal in [
        installer.provide(&vars).await,
        installer.inspect(&vars).await,
    ] {
        let message = refusal.unwrap_err().to_string();
        assert!(message.contains("nothing on Windows") && message.contains("`cli.sha256`"));
    }
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), 0);
}

#[tokio::test]
async fn the_stock_adapters_install_is_reused() {
    let home = tempfile::tempdir().unwrap();
    let current = home
        .path()
        .join(".oneworks/bootstrap/npm/junie-runtime-home/.local/share/junie/current");
    let junie = put_junie(&current.join("junie/bin"));
    let cli = installer(json!({}))
        .provide(&vars(home.path()))
        .await
        .unwrap();
    assert_eq!(cli.executable, junie);
}

#[tokio::test]
async fn without_auto_install_only_an_unnamed_source_tries_the_path() {
    let home = tempfile::tempdir().unwrap();
    let mut vars = vars(home.path());
    vars.set("PATH", home.path().to_str().unwrap());
    put_junie(home.path());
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
