//! One entry of a host's permission lists.

use junie_shell::wildcard::matches;
use junie_shell::{Action, FileUse, Match};

use crate::call::{self, Call};
use crate::command_scope::CommandScope;
use crate::glob::PathGlob;
use crate::tools;
use crate::verdict::Source;

/// The host's keys, each with the other names that it goes by.
const KEYS: &[(&str, &str)] = &[
    (
        "Bash",
        "bash shell command commands commandexecution powershell",
    ),
    ("Read", "read readfile view"),
    ("Write", "write create"),
    (
        "Edit",
        "edit patch applypatch multiedit undoedit searchreplace",
    ),
    ("Glob", "glob"),
    ("Grep", "grep"),
    ("List", "list ls"),
    ("Lsp", "lsp"),
    ("Task", "task agent subagent"),
    ("Skill", "skill"),
    ("Question", "question askuserquestion"),
    ("TodoRead", "todoread"),
    ("TodoWrite", "todowrite"),
    ("WebFetch", "webfetch fetch"),
    ("WebSearch", "websearch"),
];

/// The fields of a call that a scope such as `Task(reviewer)` or `Skill(deploy)` names.
const NAME_FIELDS: &str = "agent subagent_type skill name command url";

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) text: String,
    /// A key of the table, or else the name of a server or a tool.
    key: String,
    /// The name as it was written, which may be a server's even if it is an alias too.
    name: String,
    /// The pattern for the tool, if the entry starts with `mcp__` and so names only MCP tools.
    mcp_tool: Option<String>,
    scope: Scope,
}

#[derive(Clone)]
enum Scope {
    WholeTool,
    Command(CommandScope),
    /// A pattern for the agent, the skill or the address that a call names.
    Named(String),
    /// Any of these. The host's `/src` may start at the project or at the root.
    Files(Vec<PathGlob>),
}

fn key_of(name: &str) -> Option<&'static str> {
    let row = KEYS.iter().find(|(_, aliases)| {
        aliases
            .split(' ')
            .any(|alias| junie_words::is_same_word(alias, name))
    });
    row.map(|(key, _)| *key)
}

/// Hosts and servers spell a name with different separators.
fn letters(name: &str) -> String {
    name.chars()
        .filter(|letter| letter.is_alphanumeric() || *letter == '*')
        .collect::<String>()
        .to_lowercase()
}

impl Entry {
    /// The error is advice.
    pub(crate) fn parse(text: &str) -> Result<Self, &'static str> {
        let entry = text.trim();
        let entry = entry
            .strip_prefix("adapter:")
            .and_then(|rest| rest.split_once(':'))
            .map_or(entry, |(_, name)| name);
        let (name, scope) = match entry.split_once('(') {
            Some((name, rest)) => (
                name.trim(),
                Some(rest.strip_suffix(')').ok_or("end it with `)`")?.trim()),
            ),
            None => (entry, None),
        };
        let (name, mcp_tool) = match tools::mcp_name(name) {
            Some(rest) => rest
                .split_once("__")
                .map_or((rest, Some("*")), |(server, tool)| (server, Some(tool))),
            None => (name, None),
        };
        let is_name = |name: &str| {
            !letters(name).is_empty()
                && name.chars().all(|letter| {
                    letter.is_alphanumeric()
                        || "-_.*".contains(letter)
                        || (mcp_tool.is_some() && ": @/".contains(letter))
                })
        };
        let key = key_of(name).filter(|_| mcp_tool.is_none());
        if key.is_none() && !(is_name(name) && mcp_tool.is_none_or(is_name)) {
            return Err(
                "write a tool such as `Bash`, an MCP server, or a scoped entry such as `Bash(git push:*)`",
            );
        }
        let scope = match (key.or(tools::key(name)), scope) {
            (_, None | Some("*" | ":*")) => Scope::WholeTool,
            (_, Some("")) => return Err("write something between its brackets, or leave them out"),
            (Some("Bash"), Some(scope)) => Scope::Command(CommandScope::parse(scope)),
            (Some("Read" | "Write" | "Edit" | "Glob" | "Grep"), Some(scope)) => file_scope(scope)?,
            (_, Some(scope)) => Scope::Named(scope.trim_end_matches(" *").replace(":*", "*")),
        };
        let key = key.map_or_else(
            || name.replace(['_', '.'], "").to_lowercase(),
            str::to_owned,
        );
        Ok(Self {
            text: text.to_owned(),
            key,
            name: letters(name),
            mcp_tool: mcp_tool.map(letters),
            scope,
        })
    }

    pub(crate) fn source(&self) -> Source {
        Source::List {
            entry: self.text.clone(),
            subject: self.key.clone(),
        }
    }

    pub(crate) fn is_scoped(&self) -> bool {
        !matches!(self.scope, Scope::WholeTool)
            || self.mcp_tool.as_ref().is_some_and(|tool| tool != "*")
    }

    fn is_for_writers(&self) -> bool {
        matches!(self.key.as_str(), "Write" | "Edit")
    }

    fn names(&self, tool: &str) -> bool {
        let Some(joined) = tools::mcp_name(tool) else {
            let is_named =
                |name: &str| key_of(name) == Some(&self.key) || matches(&self.name, &letters(name));
            let is_writer = self.is_for_writers() && tools::writes_files(tool);
            return self.mcp_tool.is_none() && (is_writer || tools::aliases(tool).any(is_named));
        };
        // Junie joins server and tool with one `_`, so any of them may be the joint.
        let mut splits = joined
            .match_indices('_')
            .map(|(at, _)| joined.split_at(at))
            .take(16)
            .chain([(joined, "")]);
        splits.any(|(server, name)| {
            let is_tool = |wanted: &String| matches(wanted, &letters(name));
            let is_server = matches(&self.name, &letters(server));
            is_server && self.mcp_tool.as_ref().is_none_or(is_tool)
        })
    }

    /// The files of an action that a scope is about. A command's files count too.
    fn files<'a>(&self, tool: &str, action: &'a Action) -> impl Iterator<Item = &'a FileUse> {
        let (is_for_writers, is_for_readers) = (self.is_for_writers(), self.key == "Read");
        let is_named = self.names(tool);
        action.files.iter().filter(move |file| {
            is_named
                || (is_for_writers && file.access.changes())
                || (is_for_readers && file.access.reads())
        })
    }

    /// The test of `deny` and `ask`.
    pub(crate) fn catches(&self, call: &Call<'_>, action: &Action) -> Match {
        match &self.scope {
            Scope::WholeTool => self.names(call.tool).into(),
            Scope::Named(pattern) => (self.names(call.tool) && has_name(call, pattern)).into(),
            Scope::Files(globs) => {
                let is_caught = |file: &FileUse| {
                    globs
                        .iter()
                        .any(|glob| glob.catches(&file.location, call.places))
                };
                self.files(call.tool, action).any(is_caught).into()
            }
            Scope::Command(_) if call::dialect(call.tool).is_none() => Match::No,
            Scope::Command(scope) => scope.catches(call, action),
        }
    }

    /// The test of `allow`. An entry for a whole tool never passes it.
    pub(crate) fn covers(&self, call: &Call<'_>, action: &Action) -> bool {
        let is_plain = !action.extras.has_output_file
            && !action.extras.has_variables
            && action.unreadable.is_none();
        is_plain
            && match &self.scope {
                Scope::WholeTool => self.is_scoped() && self.names(call.tool),
                Scope::Named(_) => false,
                Scope::Command(scope) => {
                    call::dialect(call.tool).is_some() && scope.covers(call, action)
                }
                Scope::Files(globs) => {
                    let is_covered = |file: &FileUse| {
                        globs
                            .iter()
                            .any(|glob| glob.covers(&file.location, call.places))
                    };
                    self.names(call.tool)
                        && !action.files.is_empty()
                        && action.files.iter().all(is_covered)
                }
            }
    }
}

fn has_name(call: &Call<'_>, pattern: &str) -> bool {
    let mut names = NAME_FIELDS
        .split(' ')
        .filter_map(|field| call.input[field].as_str());
    match pattern.strip_prefix("domain:") {
        Some(domain) => names.any(|address| {
            address
                .split(['/', ':', '@'])
                .any(|part| matches(domain, part))
        }),
        None => names.any(|name| matches(pattern, name)),
    }
}

fn file_scope(scope: &str) -> Result<Scope, &'static str> {
    let scope = scope.strip_suffix(":*").unwrap_or(scope);
    let in_project = scope
        .strip_prefix('/')
        .filter(|rest| !rest.starts_with('/'))
        .map(|rest| format!("./{rest}"));
    let globs = [scope]
        .into_iter()
        .chain(in_project.as_deref())
        .map(PathGlob::parse_entry);
    globs.collect::<Result<_, _>>().map(Scope::Files)
}
