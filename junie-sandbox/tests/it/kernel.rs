//! What a confined child can and cannot do.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;

use junie_process::{Child, Command, Launcher, Output, SystemLauncher};
use junie_sandbox::{Profile, credential_paths, system_backend};

use crate::scratch::{Scratch, confine};

const NOBODY: u32 = 65534;

fn is_root() -> bool {
    fs::metadata("/proc/self").unwrap().uid() == 0
}

#[test]
fn everything_also_holds_for_an_ordinary_user() {
    if !is_root() {
        return;
    }
    // A copy, since the build folder may be closed to that user.
    let scratch = Scratch::new("chmod 1777 .");
    let tests = scratch.path("tests");
    scratch.sh(&format!(
        "cp '{}' tests",
        std::env::current_exe().unwrap().display()
    ));
    fs::set_permissions(&tests, fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = std::process::Command::new(tests);
    command
        .args(["kernel::", "agent::"])
        .uid(NOBODY)
        .gid(NOBODY);
    command
        .current_dir(&scratch.root)
        .env("TMPDIR", &scratch.root);
    let output = command.output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && !report.contains(" 0 passed"),
        "{report}"
    );
}

#[tokio::test]
async fn what_is_not_writable_is_read_and_never_changed() {
    let scratch = Scratch::new(
        "put closed/a closed/sub/b closed/run; chmod +x closed/run; echo true > closed/run; mkdir closed/empty open",
    );
    let listing = "find closed -printf '%p %s %i\n' | sort";
    let before = scratch.sh(listing);
    let allowed = [
        "cat closed/a",
        "ls closed . /",
        "closed/run",
        "cp closed/a open",
    ];
    let denied = [
        "echo x > closed/a",
        "echo x >> closed/a",
        "echo x > closed/new",
        "truncate -s 0 closed/a",
        r#"perl -e 'truncate "closed/a", 0 or die $!'"#,
        "rm closed/a",
        "rm -rf closed",
        "rmdir closed/empty",
        "mkdir closed/new",
        "mkfifo closed/new",
        "ln -s a closed/new",
        "mv closed/a closed/sub",
        "mv closed/sub/b open",
        "mv open moved",
        "ln closed/a open/hard",
        "ln -s ../closed/a open/soft; echo x > open/soft",
        "ln -s ../closed open/folder; rm open/folder/a",
        "echo x > /proc/self/cwd/closed/a",
        "exec 3< closed/a; echo x > /proc/self/fd/3",
    ];
    let profile = Profile::new().write([scratch.path("open")]);
    scratch.check(&profile, &allowed, &denied).await;
    assert_eq!(scratch.sh(listing), before);
}

#[tokio::test]
async fn a_writable_folder_allows_all_but_devices() {
    let scratch = Scratch::new("put open/a open/sub/b other/c log");
    let allowed = [
        "echo x > open/a; truncate -s 0 open/a",
        // `mv` would hide a refused move by copying.
        r#"perl -e 'rename "open/sub/b", "open/b" and rename "open/sub", "other/sub" or die $!'"#,
        "ln open/a other/hard; ln -s a open/soft; mkfifo open/pipe",
        "cp /bin/true open/true; open/true",
        "echo x >> log",
        "rm -r open/* other/*",
    ];
    let profile = Profile::new().write(scratch.paths(["open", "other", "log", "missing"]));
    let denied = ["mknod open/disk b 7 0", "rm log", "mkdir missing"];
    scratch.check(&profile, &allowed, &denied).await;
}

#[tokio::test]
async fn hidden_files_are_out_of_reach_by_any_way() {
    let scratch = Scratch::new(
        "put home/.ssh/id home/.ssh/known_hosts home/.ssh/control/a home/.npmrc home/notes
        put home/.cargo/credentials.toml home/.cargo/bin/cargo home/.config/gh/hosts.yml
        put home/.config/app/settings elsewhere/credentials.toml open/a
        ln -s .ssh home/keys; ln -s .ssh/id home/key; ln -s notes home/shortcut",
    );
    let (home, moved) = (scratch.path("home"), scratch.path("elsewhere"));
    let variable = |name: &str| moved.to_str().filter(|_| name == "CARGO_HOME");
    let profile = Profile::new()
        .hide_secrets(credential_paths(&home, variable))
        .read([home.join(".ssh/known_hosts")])
        .write(scratch.paths(["open", "home/.ssh/control"]));
    let allowed = [
        "cd home; cat notes shortcut .cargo/bin/cargo .config/app/settings .ssh/known_hosts",
        "echo x > home/.ssh/control/a",
    ];
    let denied = [
        "cat home/.ssh/id",
        "cat home/.npmrc",
        "cat home/.cargo/credentials.toml",
        "cat home/.config/gh/hosts.yml",
        "cat elsewhere/credentials.toml",
        "cat home/keys/id",
        "cat home/key",
        "cat home/.ssh/control/../id",
        "cat /proc/self/root/$PWD/home/.ssh/id",
        "ln -s ../home/.ssh/id open/soft; cat open/soft",
        "ln home/.ssh/id open/hard",
        "mv home/.npmrc open",
        "echo x >> home/.ssh/known_hosts",
    ];
    scratch.check(&profile, &allowed, &denied).await;
}

#[tokio::test]
async fn every_entry_of_a_large_home_is_granted() {
    let scratch = Scratch::new("put .ssh/id; for n in $(seq 1000); do echo x > file$n; done");
    let profile = Profile::new().hide([scratch.path(".ssh")]);
    let allowed = ["test $(cat file* | wc -l) = 1000"];
    scratch.check(&profile, &allowed, &["cat .ssh/id"]).await;
}

#[tokio::test]
async fn credentials_that_are_links_hide_their_targets() {
    let scratch = Scratch::new(
        "put dotfiles/npmrc dotfiles/aws/credentials dotfiles/id dotfiles/vimrc; mkdir -p home/.ssh
        cd home; ln -s ../dotfiles/npmrc .npmrc; ln -s ../dotfiles/aws .aws
        ln -s ../../dotfiles/id .ssh/id; ln -s / .ssh/up; ln -s /dev/null .netrc; ln -s .kube .kube",
    );
    let profile = Profile::new().hide_secrets(credential_paths(&scratch.path("home"), |_| None));
    let denied = [
        "cat home/.npmrc",
        "cat dotfiles/npmrc",
        "cat dotfiles/aws/credentials",
        "cat home/.ssh/id",
        "cat dotfiles/id",
    ];
    let allowed = ["cat dotfiles/vimrc /dev/null"];
    scratch.check(&profile, &allowed, &denied).await;
}

#[tokio::test]
async fn nothing_that_changes_after_the_plan_opens_more() {
    let scratch = Scratch::new("put home/notes closed/a");
    let profile = Profile::new().write([scratch.path("open")]);
    let profile = profile.hide([scratch.path("home/.aws")]);
    if confine(&profile).is_none() {
        return;
    }
    let plan = profile.plan().unwrap();
    scratch.sh("ln -s closed open");
    let confinement = system_backend().confine(&plan).unwrap();
    scratch.sh("put home/.aws/credentials");

    let line = "cat home/notes; cat home/.aws/credentials || echo x > open/a";
    let shell = scratch.shell(line).confined(confinement);
    let output = shell.output().await.unwrap();
    assert!(output.stdout == b"text\n" && !output.exit.success());
}

#[tokio::test]
async fn the_child_has_no_privileges_and_no_view_into_other_processes() {
    let scratch = Scratch::new("");
    let allowed = [
        "test $(grep -cE '^Cap(Inh|Prm|Eff|Amb):\\s0+$' /proc/self/status) = 4",
        "grep -q '^NoNewPrivs:\\s1' /proc/self/status",
        "cat /proc/self/environ /proc/cpuinfo",
    ];
    let denied = [
        "cat /proc/$PPID/environ",
        "cat /proc/$PPID/task/$PPID/environ",
        "exec < /proc/$PPID/mem",
        "ls /proc/$PPID/root/",
    ];
    scratch.check(&Profile::new(), &allowed, &denied).await;
    scratch.sh("cat /proc/$PPID/environ > /dev/null; echo still free > file");
}

#[tokio::test]
async fn terminals_and_harmless_devices_work_and_shared_memory_is_read_only() {
    let scratch = Scratch::new("");
    let allowed = [
        "echo x > /dev/null; echo x > /dev/stderr; head -c 1 /dev/urandom /dev/zero",
        "echo x | cat /dev/stdin",
        "script -qec 'echo x > /dev/tty && echo x > $(tty) && stty size' /dev/null",
    ];
    let denied = ["echo x > /dev/shm/junie-sandbox-test"];
    scratch.check(&Profile::new(), &allowed, &denied).await;
}

#[tokio::test]
async fn an_inherited_descriptor_is_no_way_out() {
    use std::os::fd::AsRawFd;

    let scratch = Scratch::new("put closed");
    let file = fs::File::open(scratch.path("closed")).unwrap();
    let inherited = rustix::io::dup(&file).unwrap();
    let is_open = format!("test -e /proc/self/fd/{}", inherited.as_raw_fd());
    scratch.sh(&is_open);
    let allowed = format!("! {is_open}");
    scratch.check(&Profile::new(), &[&allowed], &[]).await;
}

/// Wraps the command, and asks for a confinement that allows everything.
struct Generous(Profile);

impl Launcher for Generous {
    fn launch(&self, command: Command) -> Result<Child, junie_process::Error> {
        let command = command.wrapped_in("/bin/sh", ["-c", r#"echo x > outer; "$@""#, "sh"]);
        SystemLauncher.launch(command.confined(confine(&self.0).unwrap()))
    }
}

#[tokio::test]
async fn a_launcher_cannot_displace_the_confinement() {
    let scratch = Scratch::new("mkdir open");
    let Some(confinement) = confine(&Profile::new().write([scratch.path("open")])) else {
        return;
    };
    let shell = scratch.shell("echo x > open/ran; echo x > inner");
    let launcher = Generous(Profile::new().write([&scratch.root]));
    let mut child = launcher.launch(shell.confined(confinement)).unwrap();
    while let Output::Stdout(_) = child.next_output().await {}
    assert_eq!(scratch.sh("find . -type f"), "./open/ran\n");
}

#[tokio::test]
async fn root_works_in_another_users_folder_and_is_still_confined() {
    if !is_root() {
        return;
    }
    let scratch = Scratch::new(&format!(
        "put theirs/a closed/a secret; chmod 700 theirs; chown -R {NOBODY} theirs closed secret"
    ));
    let profile = Profile::new().write([scratch.path("theirs")]);
    let allowed = [
        "echo x > theirs/a; mkdir theirs/new",
        "test $(grep -cE '^Cap(Prm|Eff):\\s0+2$' /proc/self/status) = 2",
    ];
    let denied = ["echo x > closed/a", "cat secret", "cat /proc/$PPID/environ"];
    let profile = profile.hide([scratch.path("secret")]);
    scratch.check(&profile, &allowed, &denied).await;
}

#[tokio::test]
async fn the_child_signals_its_own_processes_and_no_others() {
    use landlock::{CompatLevel, Compatible, Ruleset, RulesetAttr, Scope};

    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    if ruleset.scope(Scope::Signal).is_err() {
        return;
    }
    let scratch = Scratch::new("");
    let (allowed, denied) = (["sleep 30 & kill $!"], ["kill -0 $PPID"]);
    scratch.check(&Profile::new(), &allowed, &denied).await;
}
