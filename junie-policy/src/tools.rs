//! The table of Junie's tools. Names are compared in any case, with or without `_`.

use junie_words::is_same_word;

/// What a tool does, as far as its name tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Runs a line of Bash.
    Bash,
    /// Runs a line of PowerShell.
    PowerShell,
    /// Reads or searches files.
    Reader,
    /// Writes files.
    Writer,
    /// Talks to the user or keeps notes, and changes nothing.
    Talker,
    /// Starts another agent, whose own calls may not be seen.
    Subagent,
    /// Ends the task.
    Closing,
    /// Belongs to an MCP server.
    Mcp,
    /// Is not in the table.
    Unknown,
}

/// Each tool with its kind and the key under which a host's lists know it.
const TOOLS: &[(&str, Kind, &str)] = &[
    ("Bash", Kind::Bash, "Bash"),
    ("powershell", Kind::PowerShell, "Bash"),
    ("Read", Kind::Reader, "Read"),
    ("open", Kind::Reader, "Read"),
    ("open_entire_file", Kind::Reader, "Read"),
    ("scroll_down", Kind::Reader, "Read"),
    ("scroll_up", Kind::Reader, "Read"),
    ("Glob", Kind::Reader, "Glob"),
    ("glob_search", Kind::Reader, "Glob"),
    ("Grep", Kind::Reader, "Grep"),
    ("grep_search", Kind::Reader, "Grep"),
    ("agent_skill_read_doc", Kind::Reader, "Skill"),
    ("Write", Kind::Writer, "Write"),
    ("create", Kind::Writer, "Write"),
    ("Edit", Kind::Writer, "Edit"),
    ("multi_edit", Kind::Writer, "Edit"),
    ("undo_edit", Kind::Writer, "Edit"),
    ("search_replace", Kind::Writer, "Edit"),
    ("apply_patch", Kind::Writer, "Edit"),
    ("ask_user", Kind::Talker, "Question"),
    ("update_status", Kind::Talker, "updatestatus"),
    ("spawn_subagent", Kind::Subagent, "Task"),
    ("submit", Kind::Closing, "submit"),
    ("answer", Kind::Closing, "answer"),
];

/// The tools that a hook sees under another name than the model does, as (hook's, model's).
const RENAMED: [(&str, &str); 5] = [
    ("Read", "open"),
    ("Glob", "glob_search"),
    ("Grep", "grep_search"),
    ("Write", "create"),
    ("Edit", "search_replace"),
];

fn row(tool: &str) -> Option<&'static (&'static str, Kind, &'static str)> {
    TOOLS.iter().find(|row| is_same_word(row.0, tool))
}

/// `<server>_<tool>`, for a tool of an MCP server.
pub(crate) fn mcp_name(tool: &str) -> Option<&str> {
    let (prefix, rest) = tool.split_at_checked("mcp_".len())?;
    prefix
        .eq_ignore_ascii_case("mcp_")
        .then(|| rest.trim_start_matches('_'))
}

/// The general name of one of Junie's tools.
pub(crate) fn key(tool: &str) -> Option<&'static str> {
    row(tool).map(|row| row.2)
}

/// What this tool does.
pub fn kind(tool: &str) -> Kind {
    match row(tool) {
        Some(row) => row.1,
        None if mcp_name(tool).is_some() => Kind::Mcp,
        None => Kind::Unknown,
    }
}

/// The names of the tools of one kind.
pub fn names(kind: Kind) -> impl Iterator<Item = &'static str> {
    TOOLS
        .iter()
        .filter(move |row| row.1 == kind)
        .map(|row| row.0)
}

/// Every name by which a rule or a list may mean this tool: its own, the general one such as `Read`
/// for `open_entire_file`, and the one that Junie's model uses.
pub fn aliases(tool: &str) -> impl Iterator<Item = &str> {
    let renamed = RENAMED
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(tool));
    let others = [row(tool).map(|row| row.2), renamed.map(|(_, name)| *name)];
    [Some(tool), others[0], others[1]].into_iter().flatten()
}

/// Whether Junie ends a task through this tool. Denying it would leave Junie no way to answer.
pub fn is_closing(tool: &str) -> bool {
    kind(tool) == Kind::Closing
}

/// Whether this is one of the tools that write files. A shell can write too.
pub fn writes_files(tool: &str) -> bool {
    kind(tool) == Kind::Writer
}

/// The bare key under which a host's lists know this tool, such as `Edit` for `apply_patch`.
///
/// For an MCP tool it is the server. Junie joins server and tool with one `_`, so a server with
/// `_` in its own name is cut short; the key still covers the tool.
pub fn subject_key(tool: &str) -> String {
    if let Some(row) = row(tool) {
        return row.2.to_owned();
    }
    let server = mcp_name(tool).and_then(|name| name.split('_').next());
    let name = server.unwrap_or(tool).to_ascii_lowercase();
    name.replace(
        |letter: char| !letter.is_ascii_alphanumeric() && letter != '-',
        "",
    )
}
