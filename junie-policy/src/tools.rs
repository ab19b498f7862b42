//! The table of Junie's tools. Names are compared in any case, with or without `_`.

use crate::settings::folded;

/// What a tool does, as far as its name tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Runs a line of Bash.
    Bash,
    /// Runs a line of PowerShell.
    PowerShell,
    /// Reads or searches files.
    Reader,
    /// Writes files.
    Writer,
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
    ("Glob", Kind::Reader, "Glob"),
    ("Grep", Kind::Reader, "Grep"),
    ("Write", Kind::Writer, "Write"),
    ("create", Kind::Writer, "Write"),
    ("Edit", Kind::Writer, "Edit"),
    ("multi_edit", Kind::Writer, "Edit"),
    ("undo_edit", Kind::Writer, "Edit"),
    ("search_replace", Kind::Writer, "Edit"),
    ("apply_patch", Kind::Writer, "Edit"),
    ("submit", Kind::Closing, "submit"),
    ("answer", Kind::Closing, "answer"),
];

fn row(tool: &str) -> Option<&'static (&'static str, Kind, &'static str)> {
    TOOLS.iter().find(|row| folded(row.0).eq(folded(tool)))
}

/// `<server>_<tool>`, for a tool of an MCP server.
pub(crate) fn mcp_name(tool: &str) -> Option<&str> {
    let (prefix, rest) = tool.split_at_checked("mcp_".len())?;
    prefix
        .eq_ignore_ascii_case("mcp_")
        .then(|| rest.trim_start_matches('_'))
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
