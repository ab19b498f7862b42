//! With the real Git.

use std::fs;

use junie_share::{Sandboxing, Share};

use crate::machine::{Machine, messages};

fn repository() -> Machine {
    let machine = Machine::new();
    machine.run("git init -q");
    machine
}

#[test]
fn a_commit_has_the_projects_identity_and_heeds_the_global_ignores() {
    let mut machine = repository();
    let project = machine.project.display();
    machine.write(
        ".gitconfig",
        format!(
            "\u{feff}[user]\r\nname = \"Zoë \\\"Z\\\" #1\"\r\nemail = me@example.com\r\nsigningKey = AB\r\n\
             [commit]\r\ngpgSign\r\n[core]\r\nexcludesFile = ~/ignores\r\n\
             [includeIf \"gitdir:{project}/\"]\r\npath = work\r\n\
             [includeIf \"gitdir:/elsewhere/\"]\r\npath = other\r\n"
        ),
    );
    machine.write("work", "[user]\nemail = work@example.com\n");
    machine.write("other", "[user]\nemail = other@example.com\n");
    machine.write("ignores", ".env\n");
    machine.stage(&[Share::Git]);

    let commit =
        "touch .env a; git add -A; git commit -qm x; git show --name-only --format='%an %ae'";
    assert_eq!(machine.run(commit), "Zoë \"Z\" #1 work@example.com\n\na\n");

    machine.run("git config user.email repo@example.com");
    machine.stage(&[Share::Git]);
    assert_eq!(machine.run("git config user.email"), "repo@example.com\n");
    assert!(!machine.staged(".gitconfig").contains("repo@"));
}

#[test]
fn no_helper_header_or_login_is_shared_even_from_the_systems_file() {
    let mut machine = repository();
    let system = machine.write("system", "[credential]\nhelper = store\n[pull]\nrebase\n");
    machine.vars.set("GIT_CONFIG_NOSYSTEM", "0");
    machine
        .vars
        .set("GIT_CONFIG_SYSTEM", system.to_str().unwrap());
    let global = machine.write(
        ".config/git/config",
        r#"[credential "https://example.com"]
            helper = !gh auth git-credential
        [http "https://example.com/"]
            extraHeader = X-Own: FAKE1
            proxy = http://me:FAKE2@proxy.example:3128
        [url "https://FAKE3@example.com/"]
            insteadOf = https://example.com/
        [url "ssh://git@example.com/"]
            pushInsteadOf = ex:
        [github]
            token = FAKE4
        [sendemail]
            smtpPass = FAKE5
        [core]
            sshCommand = ssh -i ~/.ssh/work
            fsmonitor = true
        [alias]
            auth = "log --format='%an\n'"
        "#,
    );
    let shared = machine.stage(&[Share::Git]);
    assert_eq!(
        machine.run("git config --global --list"),
        "pull.rebase=true\nhttp.https://example.com/.proxy=http://proxy.example:3128\n\
         url.ssh://git@example.com/.pushinsteadof=ex:\nalias.auth=log --format='%an\n'\n"
    );
    assert_eq!(machine.env().get("GIT_CONFIG_NOSYSTEM"), Some("1"));
    assert_eq!(shared.hide, [global]);
    let warning = messages(&shared);
    assert!(warning.contains("credential.helper") && warning.contains("passSecrets"));
}

#[test]
fn a_hosts_substitute_home_is_not_the_users() {
    let mut machine = repository();
    machine.write(".config/git/config", "[user]\nname = Real\n");
    machine.write("mock/.config/git/config", "[user]\nname = Mock\n");
    let home = machine.home.display().to_string();
    machine.vars.set("__ONEWORKS_PROJECT_REAL_HOME__", &home);
    machine.vars.set("HOME", format!("{home}/mock"));
    machine
        .vars
        .set("XDG_CONFIG_HOME", format!("{home}/mock/.config"));
    machine.stage(&[Share::Git]);
    assert_eq!(machine.run("git config user.name"), "Real\n");
}

#[test]
fn nothing_that_junie_planted_in_the_project_is_run_or_copied() {
    let mut machine = repository();
    machine.sandboxing = Sandboxing::Workspace;
    machine.write(".gitconfig", "[core]\nexcludesFile = ignores\n");
    let key = machine.write(".ssh/id", "FAKE-key");
    for name in ["ignores", "npmrc"] {
        std::os::unix::fs::symlink(&key, machine.project.join(name)).unwrap();
    }
    machine.run("printf '#!/bin/sh\ntouch ran' > git; chmod +x git");
    let project = machine.project.display().to_string();
    let path = format!(".:{project}:{}", machine.vars.get("PATH").unwrap());
    machine.vars.set("PATH", path);
    machine
        .vars
        .set("NPM_CONFIG_USERCONFIG", format!("{project}/npmrc"));

    let shared = machine.stage(&[Share::Git, Share::Npm]);
    assert!(messages(&shared).contains("npmrc is left out: it lies in the project"));
    assert!(machine.staged(".gitconfig").contains("\"ignores\""));
    assert!(!fs::exists(machine.project.join("ran")).unwrap());
}

#[test]
fn broken_settings_warn() {
    let mut machine = repository();
    machine.write(".gitconfig", "[user\n");
    let warning = messages(&machine.stage(&[Share::Git]));
    assert!(warning.starts_with("junie_share_incomplete") && warning.contains("git config --list"));
}
