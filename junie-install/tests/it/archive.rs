use std::io::{Cursor, Write};
use std::path::{Component, Path};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use junie_fixtures::wait_until;
use junie_install::unstable::{Patience, Release, entry_path};
use junie_install::{CliProvider, Installer};
use proptest::prelude::*;
use serde_json::json;
use sha2::{Digest, Sha256};
use zip::write::SimpleFileOptions;

use crate::server::{Reply, Server};
use crate::{JUNIE_SCRIPT, installer, vars};

const INSTALLS: &str = ".oneworks/bootstrap/junie-adapter";

/// A real zip with a Junie in it. A content of `-> x` makes a link.
pub(crate) fn zip(extra: &[(&str, &str)]) -> Arc<Vec<u8>> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    // A script is far quicker to check and unpack, where one can be run.
    let (name, junie) = match cfg!(windows) {
        true => (
            "junie/junie.exe",
            fs::read(junie_fixtures::executable()).unwrap(),
        ),
        false => ("junie/junie", JUNIE_SCRIPT.into()),
    };
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    writer.start_file(name, stored).unwrap();
    writer.write_all(&junie).unwrap();
    for (name, content) in extra {
        if let Some(target) = content.strip_prefix("-> ") {
            writer.add_symlink(*name, target, stored).unwrap();
        } else {
            writer.start_file(*name, stored).unwrap();
            writer.write_all(content.as_bytes()).unwrap();
        }
    }
    Arc::new(writer.finish().unwrap().into_inner())
}

pub(crate) fn release_of(archive: &[u8]) -> Release {
    Release {
        name: "test".into(),
        size: archive.len() as u64,
        sha256: format!("{:x}", Sha256::digest(archive)),
    }
}

fn from_mirror(url: &str, release: Release, stall: Duration) -> Installer {
    let patience = Patience {
        stall,
        retry_pause: Duration::ZERO,
        ..Patience::default()
    };
    installer(json!({"mirror": format!("{url}/dl/")})).unstable_release(release, patience)
}

pub(crate) fn patient(url: &str, archive: &[u8]) -> Installer {
    from_mirror(url, release_of(archive), Duration::from_secs(60))
}

pub(crate) fn leftovers(home: &Path) -> Vec<String> {
    let names = fs::read_dir(home.join(INSTALLS))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| !name.ends_with(".flock")).collect()
}

#[tokio::test]
async fn two_installers_download_once() {
    // On Windows a link takes a privilege.
    let link = if cfg!(windows) {
        "x"
    } else {
        "-> ../junie/lib/a"
    };
    let (home, archive) = (
        tempfile::tempdir().unwrap(),
        zip(&[("junie/lib/a", "x"), ("junie/b", link)]),
    );
    let server = Server::start(archive.clone(), &[Reply::Whole]);
    let (installer, vars) = (patient(&server.url, &archive), vars(home.path()));
    assert!(matches!(
        installer.inspect(&vars).await,
        Err(junie_install::Error::NotInstalledYet)
    ));

    let (first, second) = tokio::join!(installer.provide(&vars), installer.provide(&vars));
    let executable = first.unwrap().executable;
    assert_eq!(executable, second.unwrap().executable);
    assert_eq!(fs::read(executable.with_file_name("b")).unwrap(), b"x");
    assert_eq!(server.requests(), ["GET /dl/test.zip HTTP/1.1"]);
}

#[tokio::test]
async fn passing_faults_are_retried_and_lasting_ones_leave_nothing() {
    let archive = zip(&[]);
    for (replies, installs, requests) in [
        (&[Reply::Status(500), Reply::Whole][..], true, 2),
        (&[Reply::Cut, Reply::Whole], true, 2),
        (&[Reply::Stall, Reply::Whole], true, 2),
        (&[Reply::Status(404)], false, 1),
        (&[Reply::Cut], false, 4),
    ] {
        let (home, server) = (
            tempfile::tempdir().unwrap(),
            Server::start(archive.clone(), replies),
        );
        let installer = from_mirror(&server.url, release_of(&archive), Duration::from_secs(2));
        let code = installer
            .provide(&vars(home.path()))
            .await
            .err()
            .map(|error| error.code());
        assert_eq!(
            (code, server.requests().len()),
            ((!installs).then_some("junie_download_failed"), requests)
        );
        assert_eq!(leftovers(home.path()).is_empty(), !installs);
    }
}

#[tokio::test]
async fn another_size_or_digest_is_refused() {
    let archive = zip(&[]);
    let right = release_of(&archive);
    for release in [
        Release {
            sha256: "0".repeat(64),
            ..right.clone()
        },
        Release { size: 9, ..right },
    ] {
        let (home, server) = (
            tempfile::tempdir().unwrap(),
            Server::start(archive.clone(), &[Reply::Whole]),
        );
        let error = from_mirror(&server.url, release, Duration::from_secs(60))
            .provide(&vars(home.path()))
            .await
            .unwrap_err();
        assert_eq!(
            (error.code(), leftovers(home.path())),
            ("junie_download_mismatch", vec![])
        );
    }
}

#[tokio::test]
async fn no_entry_or_link_escapes() {
    for extra in [
        &[("../../evil", "x")][..],
        &[("a\\..\\..\\evil", "x")],
        &[("up", "-> ..")],
        &[("root", "-> /")],
        &[("a/here", "-> .."), ("a/out", "-> here/..")],
        &[("a/top", "-> .."), ("a/top/out", "-> ../x")],
    ] {
        let (home, archive) = (tempfile::tempdir().unwrap(), zip(extra));
        let server = Server::start(archive.clone(), &[Reply::Whole]);
        let error = patient(&server.url, &archive)
            .provide(&vars(home.path()))
            .await
            .unwrap_err();
        assert_eq!(
            (error.code(), leftovers(home.path())),
            ("junie_archive_invalid", vec![]),
            "{extra:?}"
        );
    }
}

#[tokio::test]
async fn the_download_takes_the_proxy_unless_the_host_is_exempt() {
    let archive = zip(&[]);
    for (no_proxy, configured, expected) in [
        ("example.com", "10.0.0.0/8", (1, 0)),
        ("example.com, 127.0.0.1", "", (0, 1)),
        ("example.com", "127.0.0.0/8", (0, 1)),
    ] {
        let [proxy, mirror] = [(); 2].map(|()| Server::start(archive.clone(), &[Reply::Whole]));
        let home = tempfile::tempdir().unwrap();
        let mut vars = vars(home.path());
        vars.set("http_proxy", &proxy.url);
        vars.set("NO_PROXY", no_proxy);
        let network = serde_json::from_value(json!({"noProxy": [configured]})).unwrap();
        patient(&mirror.url, &archive)
            .network(network)
            .provide(&vars)
            .await
            .unwrap();
        assert_eq!((proxy.requests().len(), mirror.requests().len()), expected);
    }
}

/// Runs the next function in a process of its own.
fn installer_process(home: &Path, url: &str, archive: &[u8]) -> Command {
    let Release { size, sha256, .. } = release_of(archive);
    let mut command = Command::new(env::current_exe().unwrap());
    command.args([
        "--exact",
        "archive::as_installer_process",
        "--ignored",
        "--nocapture",
    ]);
    command
        .env("INSTALL_JOB", json!([home, url, size, sha256]).to_string())
        .stdout(Stdio::piped());
    command
}

#[tokio::test]
#[ignore = "the body of a child process"]
async fn as_installer_process() {
    let Ok(job) = env::var("INSTALL_JOB") else {
        return;
    };
    let (home, url, size, sha256): (String, String, u64, String) =
        serde_json::from_str(&job).unwrap();
    let installer = from_mirror(
        &url,
        Release {
            name: "test".into(),
            size,
            sha256,
        },
        Duration::from_secs(60),
    );
    installer.provide(&vars(home.as_ref())).await.unwrap();
    println!(
        "{}",
        fs::read_to_string("/proc/self/status").unwrap_or_default()
    );
}

#[tokio::test]
async fn a_killed_installer_leaves_nothing_that_looks_installed() {
    let (home, archive) = (tempfile::tempdir().unwrap(), zip(&[]));
    let server = Server::start(archive.clone(), &[Reply::Stall, Reply::Whole]);
    let mut child = installer_process(home.path(), &server.url, &archive)
        .spawn()
        .unwrap();
    let partial = home.path().join(INSTALLS).join("test.partial/archive.zip");
    wait_until("half a download", || {
        partial.metadata().is_ok_and(|file| file.len() > 0)
    });
    child.kill().unwrap();
    child.wait().unwrap();

    let (installer, vars) = (patient(&server.url, &archive), vars(home.path()));
    assert!(installer.inspect(&vars).await.is_err());
    installer.provide(&vars).await.unwrap();
    assert!(!partial.exists());
}

// The figure comes from `/proc`.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "moves 300 MB; `cargo xtask bench` runs it"]
fn a_large_archive_installs_in_little_memory() {
    let (home, archive) = (
        tempfile::tempdir().unwrap(),
        zip(&[("junie/lib/big", &"x".repeat(300_000_000))]),
    );
    let server = Server::start(archive.clone(), &[Reply::Whole]);
    let status = String::from_utf8(
        installer_process(home.path(), &server.url, &archive)
            .output()
            .unwrap()
            .stdout,
    )
    .unwrap();
    let peak: u64 = status
        .split("VmHWM:")
        .nth(1)
        .unwrap()
        .split_whitespace()
        .next()
        .unwrap()
        .parse()
        .unwrap();
    println!("peak KiB: {peak}");
    assert!(peak < 64 * 1024);
}

#[test]
fn six_platforms_have_an_archive() {
    for os in ["linux", "macos", "windows"] {
        assert_eq!(
            Release::pinned(os, "x86_64").unwrap().name,
            format!("junie-release-2651.4-{os}-amd64")
        );
        assert_eq!(
            Release::pinned(os, "aarch64").unwrap().name,
            format!("junie-release-2651.4-{os}-aarch64")
        );
    }
    assert!(Release::pinned("freebsd", "x86_64").is_none());
}

proptest! {
    #![proptest_config(junie_fixtures::seeded())]

    #[test]
    fn an_accepted_entry_only_descends(name in "(\\.\\.|\\.|/|/|a|b|\\\\|C:| ){1,6}") {
        if let Some(path) = entry_path(&name) {
            prop_assert!(path.components().all(|part| matches!(part, Component::Normal(_))));
            prop_assert!(path.iter().all(|part| !part.to_str().unwrap().contains(['\\', ':'])));
        }
    }
}
