use std::env::consts::{ARCH, OS};
use std::fs;

use junie_install::unstable::Release;
use junie_install::{CliProvider, Installer};
use serde_json::json;

use crate::archive::{leftovers, patient, release_of, zip};
use crate::server::{Reply, Server};
use crate::{installer, put_junie, vars};

fn of_build(server: &Server, version: &str, sha256: &str) -> Installer {
    installer(json!({"version": version, "sha256": sha256, "mirror": server.url}))
}

#[tokio::test]
async fn any_build_installs_once_by_its_digest_and_without_npm() {
    let (home, archive) = (tempfile::tempdir().unwrap(), zip(&[]));
    let server = Server::start(archive.clone(), &[Reply::Cut, Reply::Whole]);
    let (sha256, mut vars) = (release_of(&archive).sha256, vars(home.path()));
    vars.set("PATH", "");
    for digest in [sha256.clone(), format!("sha256:{}", sha256.to_uppercase())] {
        of_build(&server, "4171.6", &digest)
            .provide(&vars)
            .await
            .unwrap();
    }
    let name = Release::pinned(OS, ARCH)
        .unwrap()
        .name
        .replace("2651.4", "4171.6");
    assert_eq!(
        server.requests(),
        vec![format!("GET /{name}.zip HTTP/1.1"); 2]
    );

    let other = of_build(&server, "4171.6", &"0".repeat(64))
        .provide(&vars)
        .await;
    assert_eq!(other.unwrap_err().code(), "junie_download_mismatch");
}

#[tokio::test]
async fn a_wrong_digest_leaves_nothing_and_takes_no_unchecked_install() {
    let (home, server) = (
        tempfile::tempdir().unwrap(),
        Server::start(zip(&[]), &[Reply::Whole]),
    );
    let store = ".oneworks/bootstrap/npm/junie-runtime-home/.local/share/junie";
    put_junie(&home.path().join(store).join("versions/2651.4"));
    for version in ["4171.6", "2651.4"] {
        let installer = of_build(&server, version, &"0".repeat(64));
        let error = installer.provide(&vars(home.path())).await.unwrap_err();
        assert_eq!(
            (error.code(), leftovers(home.path())),
            ("junie_download_mismatch", vec![])
        );
    }
}

#[tokio::test]
async fn a_digest_does_not_vouch_for_the_protocol() {
    let script = junie_fixtures::Script::new().version_line("Junie version: 26.11.3 (4171.6)");
    let (home, archive) = (tempfile::tempdir().unwrap(), zip(&[]));
    let server = Server::start(archive.clone(), &[Reply::Whole]);
    let mut config =
        json!({"version": "4171.6", "sha256": release_of(&archive).sha256, "mirror": server.url});
    let vars = vars(home.path());
    let installed = installer(config.clone())
        .provide(&vars)
        .await
        .unwrap()
        .executable;
    fs::remove_file(&installed).unwrap();
    junie_fixtures::FakeJunie::install(installed.parent().unwrap()).script(&script);

    let refusal = installer(config.clone()).inspect(&vars).await.unwrap_err();
    assert_eq!(refusal.code(), "junie_cli_version_unsupported");
    config["allowUnverified"] = true.into();
    assert!(
        !installer(config)
            .provide(&vars)
            .await
            .unwrap()
            .version
            .is_verified()
    );
}

#[tokio::test]
async fn the_cache_variable_takes_new_installs_and_old_ones_are_still_found() {
    let (home, archive) = (tempfile::tempdir().unwrap(), zip(&[]));
    let server = Server::start(archive.clone(), &[Reply::Whole]);
    let installer = patient(&server.url, &archive);
    let with_cache = |folder: &str| {
        let mut vars = vars(home.path());
        vars.set("JUNIE_ADAPTER_CACHE", folder);
        vars
    };
    let cached = installer.provide(&with_cache("~/cache")).await.unwrap();
    let cache = dunce::canonicalize(home.path().join("cache")).unwrap();
    assert!(cached.executable.starts_with(cache) && !home.path().join(".oneworks").exists());

    let old = installer.provide(&vars(home.path())).await.unwrap();
    let empty = with_cache(home.path().join("empty").to_str().unwrap());
    assert_eq!(
        installer.provide(&empty).await.unwrap().executable,
        old.executable
    );
    assert_eq!(server.requests().len(), 2);
}
