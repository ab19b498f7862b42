//! The Git settings that run a program, and how one is set back.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use junie_snapshot::git::{Config, Repository, Setting};
use junie_snapshot::{Digest, Error, write_atomically};
use serde::{Deserialize, Serialize};

use crate::Archive;

/// Each section, and those of its names that run a program or read settings that may. They count
/// in any subsection, and `*` is any name.
const PROGRAM_SETTINGS: &[(&str, &[&str])] = &[
    ("browser", &["cmd", "path"]),
    (
        "core",
        &[
            "alternaterefscommand",
            "askpass",
            "editor",
            "fsmonitor",
            "gitproxy",
            "hookspath",
            "pager",
            "sshcommand",
        ],
    ),
    ("credential", &["helper"]),
    ("diff", &["command", "external", "textconv"]),
    ("difftool", &["cmd", "path"]),
    ("filter", &["clean", "process", "smudge"]),
    ("gc", &["recentobjectshook"]),
    ("gpg", &["defaultkeycommand", "program"]),
    ("guitool", &["cmd"]),
    ("hook", &["*"]),
    ("imap", &["tunnel"]),
    ("include", &["path"]),
    ("includeif", &["path"]),
    ("init", &["templatedir"]),
    ("instaweb", &["httpd"]),
    ("interactive", &["difffilter"]),
    ("lfs", &["args", "clean", "path", "smudge"]),
    ("man", &["cmd", "path"]),
    ("merge", &["driver"]),
    ("mergetool", &["cmd", "path"]),
    ("pager", &["*"]),
    ("protocol", &["allow"]),
    ("remote", &["receivepack", "uploadpack", "vcs"]),
    (
        "sendemail",
        &["cccmd", "headercmd", "sendmailcmd", "smtpserver", "tocmd"],
    ),
    ("sequence", &["editor"]),
    ("tar", &["command"]),
    ("trailer", &["cmd", "command"]),
    ("uploadpack", &["packobjectshook"]),
];

fn runs_a_program(setting: &Setting) -> bool {
    let Setting { key, value, .. } = setting;
    let section = key.split('.').next().unwrap_or_default();
    let name = key.rsplit('.').next().unwrap_or_default();
    match (section, name) {
        // Arguments can name a program too, as in `rebase --exec`.
        ("alias", _) => !value
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || it == '-'),
        ("submodule", "update") => value.starts_with('!'),
        ("remote" | "submodule", "url" | "pushurl") => value.starts_with("ext::"),
        _ => PROGRAM_SETTINGS.iter().any(|(listed, names)| {
            *listed == section && (names.contains(&name) || names.contains(&"*"))
        }),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Value {
    Text(String),
    /// It holds a secret, so only its digest is kept.
    Withheld(Digest),
}

/// The values of each setting that runs a program, in one config file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Settings(BTreeMap<String, Vec<Value>>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SettingChange {
    /// Relative to the repository's folder.
    pub(crate) file: String,
    pub(crate) key: String,
    pub(crate) before: Vec<Value>,
    pub(crate) after: Vec<Value>,
}

impl Settings {
    pub(crate) fn read(file: &Path, archive: &Archive) -> Self {
        let mut settings = Self::default();
        for setting in Config::read(file)
            .settings
            .into_iter()
            .filter(runs_a_program)
        {
            let value = match archive.secrets.redact(setting.value.as_bytes()) {
                Some(_) => Value::Withheld(Digest::of(&setting.value)),
                None => Value::Text(setting.value),
            };
            settings
                .0
                .entry(redacted(setting.key, archive))
                .or_default()
                .push(value);
        }
        settings
    }

    pub(crate) fn values(&self, key: &str) -> Vec<Value> {
        self.0.get(key).cloned().unwrap_or_default()
    }

    pub(crate) fn changes_to(&self, later: &Self, file: &str) -> Vec<SettingChange> {
        let keys: BTreeSet<&String> = self.0.keys().chain(later.0.keys()).collect();
        let change = |key: &String| SettingChange {
            file: file.to_owned(),
            key: key.clone(),
            before: self.values(key),
            after: later.values(key),
        };
        keys.into_iter()
            .map(change)
            .filter(|it| it.before != it.after)
            .collect()
    }
}

impl SettingChange {
    /// The change from `current` back to `before`. `None` if that held a secret.
    pub(crate) fn taken_back_from(&self, mut current: Vec<Value>) -> Option<Self> {
        // A secret that is not known now must not be stored either.
        for value in &mut current {
            if let Value::Text(text) = value {
                let withheld = Value::Withheld(Digest::of(text));
                if self.after.contains(&withheld) {
                    *value = withheld;
                }
            }
        }
        self.before
            .iter()
            .all(|it| matches!(it, Value::Text(_)))
            .then(|| Self {
                before: current,
                after: self.before.clone(),
                ..self.clone()
            })
    }

    /// Gives the setting the values `after`, and leaves the rest of the file as it is.
    pub(crate) fn apply(&self, repository_folder: &Path, archive: &Archive) -> Result<(), Error> {
        let file = repository_folder.join(&self.file);
        let mut text = Repository::read_file(&file).unwrap_or_default();
        let is_ours =
            |it: &Setting| runs_a_program(it) && redacted(it.key.clone(), archive) == self.key;
        let mut settings = Config::parse(&text).settings;
        settings.retain(is_ours);
        let lines = self.lines();
        for (index, setting) in settings.iter().enumerate().rev() {
            match &lines {
                Some(lines) if index == 0 => drop(text.splice(setting.span.clone(), lines.bytes())),
                _ => remove_setting(&mut text, setting),
            }
        }
        if let Some(lines) = lines.filter(|_| settings.is_empty()) {
            let gap = if text.is_empty() || text.ends_with(b"\n") {
                ""
            } else {
                "\n"
            };
            text.extend(format!("{gap}{}\n\t{lines}\n", self.header()).bytes());
        }
        let permissions = fs::metadata(&file).map(|it| it.permissions());
        write_atomically(&file, &text, true)?;
        permissions.map_or(Ok(()), |it| {
            fs::set_permissions(&file, it).map_err(Error::io("write", &file))
        })
    }

    fn lines(&self) -> Option<String> {
        let name = self.key.rsplit('.').next()?;
        let line = |value: &Value| match value {
            Value::Text(text) => Some(format!("{name} = {}", written_value(text))),
            Value::Withheld(_) => None,
        };
        let lines: Vec<String> = self.after.iter().filter_map(line).collect();
        (!lines.is_empty()).then(|| lines.join("\n\t"))
    }

    fn header(&self) -> String {
        let (section, _) = self.key.rsplit_once('.').unwrap_or_default();
        match section.split_once('.') {
            Some((section, subsection)) => format!("[{section} \"{}\"]", escaped(subsection)),
            None => format!("[{section}]"),
        }
    }
}

/// Also removes its line, and a section that is left empty, as `git config --unset` does.
fn remove_setting(text: &mut Vec<u8>, setting: &Setting) {
    let line_start = |text: &[u8], at: usize| {
        text[..at]
            .iter()
            .rposition(|&byte| byte == b'\n')
            .map_or(0, |newline| newline + 1)
    };
    let (mut start, end) = (line_start(text, setting.span.start), setting.span.end);
    let is_alone = text[start..setting.span.start].trim_ascii().is_empty();
    if !is_alone || text.get(end).is_some_and(|&byte| byte != b'\n') {
        text.drain(setting.span.clone());
        return;
    }
    let end = text.len().min(end + 1);
    let above = line_start(text, start.saturating_sub(1));
    let is_last = text[end..]
        .trim_ascii()
        .first()
        .is_none_or(|&byte| byte == b'[');
    let header = text[above..start].trim_ascii();
    if is_last && header.starts_with(b"[") && header.ends_with(b"]") && !header.contains(&b'=') {
        start = above;
    }
    text.drain(start..end);
}

fn written_value(text: &str) -> String {
    let escaped = escaped(text).replace('\n', "\\n").replace('\t', "\\t");
    match text.contains(['#', ';']) || text.trim() != text {
        true => format!("\"{escaped}\""),
        false => escaped,
    }
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"")
}

pub(super) fn redacted(text: String, archive: &Archive) -> String {
    let found = archive.secrets.redact(text.as_bytes());
    found.map_or(text, |it| String::from_utf8_lossy(&it.bytes).into_owned())
}
