//! From a tool call to its actions.

use junie_shell::wildcard::matches_any;
use junie_shell::{Access, Action, Arg, Dialect, Effect, FileUse, Risk, Shell, UNKNOWN};
use serde_json::Value;

use crate::places::Places;
use crate::tools::{self, Kind};

/// The fields of a tool's input that name files.
const PATH_FIELDS: &str =
    "*path *paths file files file*name *_file dir *directory folder source destination";
/// The fields that narrow a search to some files.
const GLOB_FIELDS: [&str; 2] = ["glob", "include"];
/// The tools of other servers whose names say that they change files.
const FOREIGN_WRITERS: &str =
    "*write* *edit* *create*file* *create*dir* *delete* *remove* *move* *replace* *append* *save*";
/// The tools of other servers whose names say that they do what `guarded` asks about.
const FOREIGN_RISKS: [(&str, Risk); 3] = [
    ("*merge_pull_request *merge_merge_request", Risk::Merge),
    ("*git_push *push_files", Risk::Push),
    ("*create_release", Risk::Publish),
];

const PATCH_HEADERS: [(&str, Access); 4] = [
    ("*** Add File:", Access::Write),
    ("*** Update File:", Access::Write),
    ("*** Move to:", Access::Write),
    ("*** Delete File:", Access::Delete),
];
const DIFF_HEADERS: [&str; 4] = ["--- ", "+++ ", "rename from ", "rename to "];

/// A tool call, with all that it does.
pub(crate) struct Call<'a> {
    pub(crate) tool: &'a str,
    pub(crate) input: &'a Value,
    pub(crate) actions: Vec<Action>,
    pub(crate) places: &'a Places,
}

impl<'a> Call<'a> {
    pub(crate) fn new(tool: &'a str, input: &'a Value, places: &'a Places, shell: &Shell) -> Self {
        let actions = actions(tool, input, places, shell);
        Self {
            tool,
            input,
            actions,
            places,
        }
    }

    /// The line of a shell tool.
    pub(crate) fn line(&self) -> &str {
        self.input["command"].as_str().unwrap_or_default().trim()
    }
}

/// At least one action, so that a call which names nothing is judged too.
fn actions(tool: &str, input: &Value, places: &Places, shell: &Shell) -> Vec<Action> {
    let kind = tools::kind(tool);
    let mut actions = match (dialect(tool), input["command"].as_str()) {
        (Some(dialect), Some(line)) => shell.read(line, dialect),
        (Some(_), None) => vec![Action::unreadable("", Risk::Unparsed)],
        _ if kind == Kind::Talker => Vec::new(),
        _ => file_actions(tool, kind, input, places),
    };
    if actions.is_empty() {
        let reads = matches!(
            kind,
            Kind::Bash | Kind::PowerShell | Kind::Reader | Kind::Talker
        );
        actions.push(Action {
            effect: if reads {
                Effect::Reads
            } else {
                Effect::Unknown
            },
            ..Action::default()
        });
    }
    if let Some((_, risk)) = FOREIGN_RISKS
        .iter()
        .find(|(names, _)| matches_any(names, tool))
    {
        for action in &mut actions {
            action.risk = Some(*risk);
        }
    }
    actions
}

/// The language of a tool that runs a line.
pub(crate) fn dialect(tool: &str) -> Option<Dialect> {
    match tools::kind(tool) {
        Kind::Bash => Some(Dialect::Bash),
        Kind::PowerShell => Some(Dialect::PowerShell),
        _ => None,
    }
}

fn file_actions(tool: &str, kind: Kind, input: &Value, places: &Places) -> Vec<Action> {
    let key = tools::subject_key(tool);
    let access = match (kind, key.as_str()) {
        (Kind::Reader, "Glob") => Access::Look,
        (Kind::Reader, _) => Access::ReadTree,
        (Kind::Writer, _) => Access::Write,
        _ if matches_any(FOREIGN_WRITERS, tool) => Access::Write,
        _ => Access::Mention,
    };
    let is_patch = matches_any("*patch", tool);
    let mut paths = Vec::new();
    each_string("", input, &mut |field, text| {
        if matches_any(PATH_FIELDS, field) {
            paths.push((Arg::literal(text), access));
        } else if is_patch {
            paths.extend(patched_files(text));
        }
    });
    if kind == Kind::Reader {
        let fields: &[&str] = if key == "Glob" {
            &["pattern"]
        } else {
            &GLOB_FIELDS
        };
        let folder = input["path"].as_str().unwrap_or(".");
        for glob in fields
            .iter()
            .filter_map(|field| input[field].as_str())
            .filter(|glob| !glob.starts_with('!'))
        {
            let path = if glob.starts_with(['/', '~']) {
                glob.to_owned()
            } else {
                format!("{folder}/{glob}")
            };
            paths.push((Arg::pattern(path), access));
        }
    }
    let effect = if kind == Kind::Reader {
        Effect::Reads
    } else {
        Effect::Unknown
    };
    let action = |(path, access): (Arg, Access)| Action {
        files: vec![FileUse::new(
            places.project.join(&with_home(&path, places)),
            access,
        )],
        unreadable: path.text.contains(UNKNOWN).then_some(Risk::Unparsed),
        text: path.text,
        effect,
        is_about_files: true,
        ..Action::default()
    };
    paths.into_iter().map(action).collect()
}

fn with_home(path: &Arg, places: &Places) -> Arg {
    let text = path.text.trim();
    let text = text.strip_prefix("file://").unwrap_or(text);
    let rest = ["~", "$HOME", "%USERPROFILE%"]
        .iter()
        .find_map(|home| text.strip_prefix(home));
    match rest.filter(|rest| rest.is_empty() || rest.starts_with(['/', '\\'])) {
        Some(rest) => path.with_text(format!("{}{rest}", places.first_home().text())),
        None => path.with_text(text),
    }
}

/// Visits each string of a value, with the name of the field that holds it.
pub(crate) fn each_string<'v>(
    field: &'v str,
    value: &'v Value,
    visit: &mut impl FnMut(&'v str, &'v str),
) {
    match value {
        Value::String(text) => visit(field, text),
        Value::Array(items) => items
            .iter()
            .for_each(|item| each_string(field, item, visit)),
        Value::Object(entries) => entries
            .iter()
            .for_each(|(field, item)| each_string(field, item, visit)),
        _ => {}
    }
}

/// The files of a patch, in the format of `apply_patch` or as a unified diff.
fn patched_files(patch: &str) -> Vec<(Arg, Access)> {
    let named = |line: &str| {
        PATCH_HEADERS.iter().find_map(|(header, access)| {
            Some((
                Arg::literal(line.trim().strip_prefix(header)?.trim()),
                *access,
            ))
        })
    };
    let files: Vec<_> = patch.lines().filter_map(named).collect();
    if !files.is_empty() {
        return files;
    }
    let paths = patch.lines().filter_map(|line| {
        DIFF_HEADERS
            .iter()
            .find_map(|header| line.strip_prefix(header))
    });
    let paths = paths
        .map(|path| {
            path.split('\t')
                .next()
                .unwrap_or_default()
                .trim_matches('"')
        })
        .filter(|path| *path != "/dev/null");
    let unprefixed = paths.map(|path| {
        path.strip_prefix("a/")
            .or(path.strip_prefix("b/"))
            .unwrap_or(path)
    });
    unprefixed
        .map(|path| (Arg::literal(path), Access::Write))
        .collect()
}
