//! Git. It resolves its own settings, which are then written out flat, as the session's global ones.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::git_origins::{Origin, Origins};
use crate::plan::Plan;
use crate::settings::Sandboxing;

/// A repository's config can name a pipe to include, on which Git would wait for ever.
const TIME_LIMIT: Duration = Duration::from_secs(10);
const MAX_LISTING_BYTES: u64 = 16 << 20;
/// Under a host that has no console, Windows would open a window for Git.
#[cfg(windows)]
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

#[rustfmt::skip]
const VARIABLES: [&str; 9] = [
    "GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL", "EMAIL",
    "GIT_SSL_CAINFO", "GIT_SSL_CAPATH", "GIT_EXEC_PATH", "GIT_TEMPLATE_DIR",
];
const WAY_IN: &str =
    "commits are unsigned, and to reach a remote, give Junie a token with `passSecrets: [NAME]`";

/// One line of `git config --list`.
struct Setting<'l> {
    file: Option<&'l str>,
    /// As opposed to the system's.
    is_users: bool,
    section: &'l str,
    subsection: Option<&'l str>,
    name: &'l str,
    /// None is short for `true`.
    value: Option<&'l str>,
}

pub(super) fn plan(plan: &mut Plan<'_>) {
    let user = plan.user;
    let git = match plan.sandboxing {
        Sandboxing::Off => user.program("git"),
        Sandboxing::ReadOnly | Sandboxing::Workspace => user.trusted_program("git"),
    };
    let Some(git) = git else {
        return;
    };
    plan.pass(VARIABLES);
    plan.check_not_passed("GIT_CONFIG_GLOBAL");
    plan.hide(&user.home.join(".git-credentials"));
    plan.hide(&user.xdg_config().join("git/credentials"));
    let listing = match list(plan, &git) {
        Ok(listing) => listing,
        Err(cause) => {
            return plan.incomplete(&format!(
                "Git's settings cannot be listed ({cause}); run `git config --list --show-scope` in the project to see why"
            ));
        }
    };

    let mut config = String::new();
    let mut ignore = Some(user.xdg_config().join("git/ignore"));
    let mut attributes = Some(user.xdg_config().join("git/attributes"));
    let mut origins = Origins::new(plan);
    for setting in parse(&listing) {
        let origin = origins.of(
            setting.file,
            matches!(setting.section, "include" | "includeif"),
        );
        let is_identity = matches!((setting.section, setting.name), ("user", "name" | "email"));
        if origin == Origin::NamedByProject && !is_identity {
            continue;
        }
        let source = setting.file.filter(|_| setting.is_users);
        plan.shared.sources.extend(source.map(PathBuf::from));
        let mut value = setting.value.unwrap_or("true").to_owned();
        if value.starts_with("~/") && starts_with_path(&setting) {
            value = user.expand(&value);
        }
        let copied = match (setting.section, setting.name) {
            ("include" | "includeif", _) => continue,
            // The built-in file monitor is a daemon.
            ("core", "fsmonitor") => continue,
            ("core", "excludesfile") => Some(&mut ignore),
            ("core", "attributesfile") => Some(&mut attributes),
            _ => None,
        };
        if let Some(source) = copied {
            *source = user
                .absolute(&value)
                // Git then opens it itself, in the sandbox.
                .filter(|file| origin == Origin::User && !user.is_in_project(file));
            if source.is_some() {
                continue;
            }
        }
        if let Some(value) = keep(plan, &setting, &value) {
            config.push_str(&render(&setting, &value));
        }
    }
    plan.report_from("Git's settings", WAY_IN);

    plan.file(".gitconfig", config);
    // The system's settings are in that file too, without their credential helper.
    plan.set("GIT_CONFIG_NOSYSTEM", "1");
    for (source, place) in [(ignore, "ignore"), (attributes, "attributes")] {
        if let Some(content) = source.and_then(|file: PathBuf| plan.bytes(&file)) {
            plan.file(Path::new(".config/git").join(place), content);
        }
    }
}

/// Whether the value is a path, or a command that starts with one.
fn starts_with_path(setting: &Setting<'_>) -> bool {
    #[rustfmt::skip]
    const NAMES: [&str; 17] = [
        "template", "directory", "sslcainfo", "skiplist", "repo", "editor", "pager", "external", "driver",
        "textconv", "clean", "smudge", "process", "cmd", "command", "program", "difffilter",
    ];
    let Setting { section, name, .. } = *setting;
    let ends_like_path = ["file", "path", "dir"]
        .iter()
        .any(|end| name.ends_with(end));
    match section {
        // Users name these as they like.
        "alias" | "pretty" => false,
        "pager" => true,
        _ => ends_like_path || NAMES.contains(&name),
    }
}

fn keep(plan: &mut Plan<'_>, setting: &Setting<'_>, value: &str) -> Option<String> {
    let Setting { section, name, .. } = *setting;
    let label = format!("{section}.{name}");
    if leads_to_credential(section, name) {
        // Many systems come with a helper, which says nothing about this user.
        if !matches!(value, "" | "false") && (setting.is_users || plan.is_named) {
            plan.leave_out(&label);
        }
        return None;
    }
    let subsection = setting.subsection.unwrap_or_default();
    let is_clean = plan.keep_as(&label, "", subsection).as_deref() == Some(subsection);
    let kept = match (section, name) {
        // Users name these as they like.
        ("alias" | "pretty", _) => plan.keep_as(&label, "", value),
        (_, "extraheader" | "smtppass" | "pass") => {
            plan.leave_out(&label);
            None
        }
        _ => plan.keep_as(&label, name, value),
    };
    let kept = kept.filter(|_| is_clean);
    if let Some(file) = setting.file.filter(|_| kept.as_deref() != Some(value)) {
        plan.hide(&plan.user.project.join(file));
    }
    kept
}

/// Whether a setting fetches a credential from elsewhere, or signs with one.
fn leads_to_credential(section: &str, name: &str) -> bool {
    matches!(
        (section, name),
        ("credential" | "gpg", _)
            | (_, "gpgsign" | "signingkey" | "forcesignannotated")
            | ("core", "askpass" | "sshcommand")
            | ("http", "cookiefile" | "savecookies")
            | (
                "http",
                "sslcert" | "sslkey" | "proxysslcert" | "proxysslkey"
            )
    )
}

/// Asks Git, in the project, with the user's own variables.
fn list(plan: &Plan<'_>, git: &Path) -> io::Result<String> {
    let user = plan.user;
    let names = ["SystemRoot", "DEVELOPER_DIR"].into_iter();
    let names = names.chain(user.names("GIT_CONFIG_"));
    let (stdout, writing_end) = io::pipe()?;
    let (sender, receiver) = mpsc::channel();
    // It starts first, to be ready by the time that Git has answered.
    thread::spawn(move || {
        let mut listing = Vec::new();
        let read = stdout.take(MAX_LISTING_BYTES).read_to_end(&mut listing);
        sender.send(read.map(|_| listing))
    });

    let mut command = Command::new(git);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    let mut git = command
        .args([
            "config",
            "--list",
            "--null",
            "--show-scope",
            "--show-origin",
        ])
        .current_dir(user.project)
        .env_clear()
        .envs(names.filter_map(|name| Some((name, user.var(name)?))))
        .envs(user.trusted_path())
        .env("HOME", &user.home)
        .env("XDG_CONFIG_HOME", user.xdg_config())
        .stdin(Stdio::null())
        .stdout(writing_end)
        .stderr(Stdio::null())
        .spawn()?;
    // The listing ends only when this copy of the pipe's writing end has closed too.
    drop(command);

    let listing = receiver.recv_timeout(TIME_LIMIT);
    if listing.is_err() {
        git.kill()?;
    }
    let status = git.wait()?;
    let listing = listing.map_err(|_| io::ErrorKind::TimedOut)??;
    match status.success() {
        true => Ok(String::from_utf8_lossy(&listing).into_owned()),
        false => Err(io::Error::other(status.to_string())),
    }
}

/// The settings that are not the repository's own, which Git goes on reading for itself.
fn parse(listing: &str) -> impl Iterator<Item = Setting<'_>> {
    let mut fields = listing.split('\0');
    let records =
        std::iter::from_fn(move || Some((fields.next()?, fields.next()?, fields.next()?)));
    let outside = records.filter(|(scope, ..)| !matches!(*scope, "local" | "worktree"));
    outside.filter_map(|(scope, origin, entry)| {
        let (key, value) = match entry.split_once('\n') {
            Some((key, value)) => (key, Some(value)),
            None => (entry, None),
        };
        let (section, rest) = key.split_once('.')?;
        let (subsection, name) = match rest.rsplit_once('.') {
            Some((subsection, name)) => (Some(subsection), name),
            None => (None, rest),
        };
        Some(Setting {
            file: origin.strip_prefix("file:"),
            is_users: scope == "global",
            section,
            subsection,
            name,
            value,
        })
    })
}

fn render(setting: &Setting<'_>, value: &str) -> String {
    let quoted = |text: &str| {
        let escaped = text.replace('\\', r"\\").replace('"', r#"\""#);
        format!("\"{}\"", escaped.replace('\n', r"\n"))
    };
    let Setting { section, name, .. } = setting;
    let header = match setting.subsection {
        Some(subsection) => format!("{section} {}", quoted(subsection)),
        None => (*section).to_owned(),
    };
    format!("[{header}]\n\t{name} = {}\n", quoted(value))
}
