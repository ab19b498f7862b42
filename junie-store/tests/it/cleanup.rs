//! What tools leave in a session, and what clean-up makes of it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use junie_env::files::{self, Durability};
use junie_scrub::KnownSecrets;
use junie_store::{JanitorProgram, OpenTurn, StoredSession, search_for_keys};
use proptest::prelude::*;
use tempfile::TempDir;

use crate::KEY;

fn secrets() -> KnownSecrets {
    KnownSecrets::new([KEY.into()])
}

fn stage(dir: &StoredSession) -> OpenTurn {
    let lock = dir.lock().unwrap();
    let turn = lock.open_turn("/app".as_ref(), &secrets()).unwrap();
    // What `junie-assets` does next.
    for folder in ["config", "instructions", "assets"] {
        files::empty(&dir.root().join(folder)).unwrap();
    }
    for file in [dir.config_file(), dir.assets("mcp").join("mcp.json")] {
        files::write(&file, "{}", Durability::Scratch).unwrap();
    }
    turn
}

fn running_turn() -> (TempDir, StoredSession, OpenTurn) {
    let scratch = tempfile::tempdir().unwrap();
    let dir = StoredSession::new(scratch.path().join("state"), "s".parse().unwrap());
    let staged = stage(&dir);
    (scratch, dir, staged)
}

fn plant(file: PathBuf) -> PathBuf {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(&file, KEY).unwrap();
    file
}

fn has_key(file: &Path) -> bool {
    fs::read_to_string(file).unwrap().contains(KEY)
}

#[test]
fn the_whole_session_is_masked_and_its_temporary_folder_emptied() {
    let (_scratch, dir, mut staged) = running_turn();
    for name in ["home/.cache/a/env", "home/.gradle/d.log", "x", "tmp/a/b"] {
        plant(dir.root().join(name));
    }
    #[cfg(unix)]
    for name in ["home/fifo", "tmp/fifo"] {
        let made = std::process::Command::new("mkfifo")
            .arg(dir.root().join(name))
            .status();
        assert!(made.unwrap().success());
    }
    let leaks = || {
        search_for_keys(&dir.root(), None, &secrets())
            .unwrap()
            .leaks
    };
    assert_eq!(leaks().len(), 4);

    staged.clean_up().unwrap();
    assert_eq!(leaks(), [] as [PathBuf; 0]);
    assert_eq!(fs::read_dir(dir.root().join("tmp")).unwrap().count(), 0);
}

#[test]
fn a_read_only_file_is_masked_and_can_be_removed() {
    let (_scratch, dir, mut staged) = running_turn();
    let module = plant(dir.home().join("go/pkg/mod/m@v1/go.mod"));
    let mut permissions = fs::metadata(&module).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&module, permissions).unwrap();

    staged.clean_up().unwrap();
    assert!(!has_key(&module) && fs::metadata(&module).unwrap().permissions().readonly());
    drop(staged);
    dir.lock().unwrap().remove_session().unwrap();
    assert!(!dir.root().exists());
}

#[test]
fn a_hard_link_is_masked_without_its_other_name() {
    let (scratch, dir, mut staged) = running_turn();
    let theirs = plant(scratch.path().join(".env"));
    let ours = ["a", "b"].map(|name| dir.home().join(name));
    for name in &ours {
        fs::hard_link(&theirs, name).unwrap();
    }
    staged.clean_up().unwrap();
    assert!(has_key(&theirs));
    for name in ours {
        assert_eq!(fs::read_to_string(name).unwrap(), "*".repeat(KEY.len()));
    }
}

#[test]
fn a_file_from_between_turns_is_read_only_for_a_reason() {
    type Reason = fn(&StoredSession);
    let reasons: [(Reason, bool); 4] = [
        (|_| {}, false),
        (|dir| dir.note_daemons().unwrap(), true),
        (|dir| dir.lock().unwrap().recover(&secrets()).unwrap(), true),
        // As version 0.1.0 left it.
        (
            |dir| fs::remove_file(dir.root().join("home-masked")).unwrap(),
            true,
        ),
    ];
    for (index, (reason, is_read)) in reasons.into_iter().enumerate() {
        let (_scratch, dir, staged) = running_turn();
        drop(staged);
        let log = plant(dir.home().join(".gradle/daemon.log"));
        // Longer than this file system can round a time down.
        let written = fs::metadata(&log).unwrap().modified().unwrap();
        let has_fine_times = written.duration_since(UNIX_EPOCH).unwrap().subsec_nanos() > 0;
        std::thread::sleep(Duration::from_millis(if has_fine_times {
            60
        } else {
            3100
        }));
        reason(&dir);
        drop(stage(&dir));
        assert_eq!(has_key(&log), !is_read, "reason {index}");
    }
}

#[test]
fn a_program_that_is_no_janitor_is_not_started_as_one() {
    assert!(JanitorProgram::default().command().is_none());
}

#[test]
fn the_lock_of_version_0_1_0_and_ours_exclude_each_other() {
    let (scratch, dir, staged) = running_turn();
    let file = scratch.path().join("state/caches/adapter-junie/locks/s");
    let old = fs::File::open(file).unwrap();
    assert!(old.try_lock().is_err());
    drop(staged);
    old.try_lock().unwrap();
    assert_eq!(dir.lock().unwrap_err().code(), "junie_session_busy");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, ..junie_fixtures::seeded() })]

    #[test]
    fn masking_changes_the_keys_and_no_other_byte(
        gaps in prop::collection::vec(prop_oneof![0..40usize, 65_490..65_560usize], 1..5),
    ) {
        let (_scratch, dir, mut staged) = running_turn();
        let filler = |length| "é* \n".chars().cycle().take(length * 4 / 5).collect::<String>();
        let text: String = gaps.into_iter().map(|gap| format!("{} {KEY} ", filler(gap))).collect();
        let log = dir.home().join("log");
        fs::write(&log, &text).unwrap();
        staged.clean_up().unwrap();
        prop_assert!(fs::read_to_string(log).unwrap() == text.replace(KEY, &"*".repeat(KEY.len())));
    }
}

// Windows has no modes, and a link takes a privilege there.
#[cfg(unix)]
mod modes_and_links {
    use std::fs::Permissions;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    use std::process::Command;

    use super::*;

    fn chmod(path: &Path, mode: u32) {
        fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
    }

    /// Root is never locked out, so there the test runs again as `nobody`. Returns whether it did.
    fn ran_as_ordinary_user(test: &str) -> bool {
        use std::os::unix::process::CommandExt;

        let is_root = tempfile::tempfile().unwrap().metadata().unwrap().uid() == 0;
        if !is_root || !cfg!(target_os = "linux") {
            return false;
        }
        // This path needs no access to the folders above the program.
        let mut again = Command::new("/proc/self/exe");
        again.args(["--exact", test]).env_clear().current_dir("/");
        let output = again.uid(65534).gid(65534).output().unwrap();
        let report = String::from_utf8(output.stdout).unwrap();
        assert!(report.contains("ok. 1 passed"), "{report}");
        true
    }

    #[test]
    fn closed_folders_are_masked_stay_closed_and_can_be_removed() {
        if ran_as_ordinary_user(
            "cleanup::modes_and_links::closed_folders_are_masked_stay_closed_and_can_be_removed",
        ) {
            return;
        }
        let (_scratch, dir, mut staged) = running_turn();
        let file = plant(dir.home().join("a/b/c/log"));
        let module = plant(dir.home().join("go/pkg/mod/m@v1/go.mod"));
        let temporary = plant(dir.root().join("tmp/a/b"));
        let closed: Vec<_> = file.ancestors().zip([0, 0o400, 0o100, 0, 0]).collect();
        chmod(&module, 0o444);
        chmod(module.parent().unwrap(), 0o555);
        chmod(temporary.parent().unwrap(), 0);
        for &(path, mode) in &closed {
            chmod(path, mode);
        }

        staged.clean_up().unwrap();
        for &(path, mode) in closed.iter().rev() {
            assert_eq!(fs::metadata(path).unwrap().mode() & 0o777, mode);
            chmod(path, 0o700);
        }
        assert!(!has_key(&file) && !has_key(&module) && !temporary.exists());

        drop(staged);
        chmod(closed[2].0, 0);
        dir.lock().unwrap().remove_session().unwrap();
        assert!(!dir.root().exists());
    }

    #[test]
    fn a_link_in_the_place_of_one_of_our_folders_leads_nowhere() {
        for name in ["home", "data", "tmp", "assets", "assets/mcp", ""] {
            let (scratch, dir, mut staged) = running_turn();
            let real = scratch.path().join("real");
            let theirs = ["log", "mcp/mcp.json", "assets/mcp/mcp.json", "tmp/x"];
            let theirs = theirs.map(|name| plant(real.join(name)));
            let place: PathBuf = dir.root().join(name).components().collect();
            let _ = fs::remove_dir_all(&place);
            symlink(&real, place).unwrap();

            staged.clean_up().unwrap();
            drop(staged);
            dir.lock().unwrap().remove_session().unwrap();
            assert!(theirs.iter().all(|file| has_key(file)), "{name}");
        }
    }

    #[test]
    fn a_session_that_was_moved_and_linked_is_still_masked() {
        let (scratch, dir, mut staged) = running_turn();
        let elsewhere = scratch.path().join("other disk");
        fs::rename(dir.root(), &elsewhere).unwrap();
        symlink(elsewhere, dir.root()).unwrap();
        let log = plant(dir.data().join("log"));
        staged.clean_up().unwrap();
        assert!(!has_key(&log));
    }
}
