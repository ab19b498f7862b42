//! One entry of a host's permission lists.

use junie_shell::wildcard::{is_listed, matches};
use junie_shell::{Action, CommandPattern, FileUse, Match};

use crate::glob::PathGlob;
use crate::places::Places;
use crate::settings::folded;
use crate::tools::{self, Kind};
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
        "edit patch applypatch multiedit undoedit searchreplace notebookedit",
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

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) text: String,
    /// A key of the table, or else the name of a server or a tool.
    key: String,
    /// The name as it was written, which may be a server's even if it is an alias too.
    name: String,
    scope: Scope,
}

#[derive(Clone)]
enum Scope {
    WholeTool,
    /// One tool of an MCP server.
    McpTool(String),
    Command {
        /// Any of these.
        words: Vec<CommandPattern>,
        is_exact: bool,
    },
    /// A pattern for the whole of a command, such as `git * main`.
    CommandText(String),
    /// Any of these. The host's `/src` may start at the project or at the root.
    Files(Vec<PathGlob>),
}

fn key_of(name: &str) -> Option<&'static str> {
    let name: String = folded(name).collect();
    KEYS.iter()
        .find(|(_, aliases)| is_listed(aliases, &name))
        .map(|(key, _)| *key)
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
        let (name, tool) = match tools::mcp_name(name) {
            Some(rest) => rest.split_once("__").unwrap_or((rest, "*")),
            None => (name, "*"),
        };
        let is_name = |name: &str| {
            !letters(name).is_empty()
                && name
                    .chars()
                    .all(|letter| letter.is_alphanumeric() || "-_.*".contains(letter))
        };
        let key = key_of(name).filter(|_| tools::mcp_name(entry).is_none());
        if key.is_none() && !(is_name(name) && is_name(tool)) {
            return Err(
                "write a tool such as `Bash`, an MCP server, or a scoped entry such as `Bash(git push:*)`",
            );
        }
        let scope = match (key, scope) {
            (_, None | Some("*" | ":*")) if tool == "*" => Scope::WholeTool,
            (_, None) => Scope::McpTool(letters(tool)),
            (Some("Bash"), Some(scope)) => command_scope(scope)?,
            (Some("Read" | "Write" | "Edit" | "Glob" | "Grep"), Some(scope)) => file_scope(scope)?,
            _ => {
                return Err(
                    "only `Bash`, `Read`, `Write`, `Edit`, `Glob` and `Grep` take a scope, so name the whole tool",
                );
            }
        };
        let key = key.map_or_else(
            || name.replace(['_', '.'], "").to_lowercase(),
            str::to_owned,
        );
        Ok(Self {
            text: text.to_owned(),
            key,
            name: letters(name),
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
    }

    fn is_for_writers(&self) -> bool {
        matches!(self.key.as_str(), "Write" | "Edit")
    }

    fn names(&self, tool: &str) -> bool {
        let Some(joined) = tools::mcp_name(tool) else {
            return (self.is_for_writers() && tools::writes_files(tool))
                || key_of(tool) == Some(&self.key)
                || matches(&self.name, &letters(tool));
        };
        // Junie joins server and tool with one `_`, so any of them may be the joint.
        let mut splits = joined
            .match_indices('_')
            .map(|(at, _)| joined.split_at(at))
            .take(16)
            .chain([(joined, "")]);
        splits.any(|(server, name)| {
            matches(&self.name, &letters(server))
                && !matches!(&self.scope, Scope::McpTool(wanted) if !matches(wanted, &letters(name)))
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
    pub(crate) fn catches(&self, tool: &str, action: &Action, places: &Places) -> Match {
        match &self.scope {
            Scope::WholeTool | Scope::McpTool(_) => self.names(tool).into(),
            Scope::Files(globs) => self
                .files(tool, action)
                .any(|file| {
                    globs
                        .iter()
                        .any(|glob| glob.catches(&file.location, places))
                })
                .into(),
            _ if !matches!(tools::kind(tool), Kind::Bash | Kind::PowerShell) => Match::No,
            Scope::Command { words, .. } => words
                .iter()
                .map(|words| words.catches(action))
                .fold(Match::No, Match::max),
            Scope::CommandText(pattern) => {
                Match::from(fits_text(pattern, action)).max(Match::in_doubt(action))
            }
        }
    }

    /// The test of `allow`. An entry for a whole tool never passes it.
    pub(crate) fn covers(&self, tool: &str, action: &Action, places: &Places) -> bool {
        let is_plain = !action.extras.has_output_file
            && !action.extras.has_variables
            && action.unreadable.is_none();
        is_plain
            && match &self.scope {
                Scope::WholeTool => false,
                Scope::McpTool(_) => self.names(tool),
                Scope::Command { words, is_exact } => {
                    words.iter().any(|words| words.covers(action, *is_exact))
                }
                Scope::CommandText(pattern) => {
                    action
                        .command
                        .as_ref()
                        .is_some_and(|command| command.is_on_the_path())
                        && fits_text(pattern, action)
                }
                Scope::Files(globs) => {
                    let is_covered = |file: &FileUse| {
                        globs.iter().any(|glob| glob.covers(&file.location, places))
                    };
                    self.names(tool)
                        && !action.files.is_empty()
                        && action.files.iter().all(is_covered)
                }
            }
    }
}

fn fits_text(pattern: &str, action: &Action) -> bool {
    let command = action.command.as_ref();
    command.is_some_and(|command| matches(pattern, &command.text()))
}

fn command_scope(scope: &str) -> Result<Scope, &'static str> {
    let leading = scope.strip_suffix(":*").or(scope.strip_suffix(" *"));
    let words = leading.unwrap_or(scope);
    if !words.contains('*') {
        // `npm run test:*` is read as `test` with arguments, and as `test:unit`.
        let as_written = (scope.ends_with(":*") && words.contains(' ')).then_some(scope);
        let readings = [words]
            .into_iter()
            .chain(as_written)
            .map(CommandPattern::parse);
        return Ok(Scope::Command {
            words: readings
                .collect::<Result<_, _>>()
                .map_err(junie_shell::Error::advice)?,
            is_exact: leading.is_none(),
        });
    }
    CommandPattern::parse(&words.replace('*', "x")).map_err(junie_shell::Error::advice)?;
    let ending = if leading.is_some() { "*" } else { "" };
    Ok(Scope::CommandText(format!("{words}{ending}")))
}

fn file_scope(scope: &str) -> Result<Scope, &'static str> {
    let in_project = scope
        .strip_prefix('/')
        .filter(|rest| !rest.starts_with('/'))
        .map(|rest| format!("./{rest}"));
    let globs = [scope]
        .into_iter()
        .chain(in_project.as_deref())
        .map(PathGlob::parse);
    globs.collect::<Result<_, _>>().map(Scope::Files)
}
