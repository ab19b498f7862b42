//! The header of one file's patch.

use super::{binary, text};
use crate::git::blob_id;
use crate::{Node, TreePath};

const LINK_MODE: &str = "120000";

/// A file before or after its change.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    path: &'a TreePath,
    /// As Git writes it.
    mode: &'static str,
    content: &'a [u8],
}

impl<'a> Side<'a> {
    pub(super) fn new(path: &'a TreePath, node: Node, content: &'a [u8]) -> Self {
        let mode = match node {
            Node::Link { .. } => LINK_MODE,
            Node::File { mode, .. } if mode & 0o100 != 0 => "100755",
            _ => "100644",
        };
        Self {
            path,
            mode,
            content,
        }
    }
}

pub(super) fn patch(before: Option<Side<'_>>, after: Option<Side<'_>>, is_text: bool) -> Vec<u8> {
    let (Some(old), Some(new)) = (before.or(after), after.or(before)) else {
        return Vec::new();
    };
    // Git cannot change a file's kind, nor put a folder where a renamed link was.
    let is_link = old.mode == LINK_MODE || new.mode == LINK_MODE;
    if is_link && (old.mode != new.mode || old.path != new.path) {
        return [patch(before, None, is_text), patch(None, after, is_text)].concat();
    }
    let facts = match (before, after) {
        (None, _) => format!("new file mode {}\n", new.mode),
        (_, None) => format!("deleted file mode {}\n", old.mode),
        _ => mode_and_name_changes(old, new),
    };
    let [old_content, new_content] = [before, after].map(|it| it.map_or(&[][..], |it| it.content));
    if facts.is_empty() && old_content == new_content {
        return Vec::new();
    }

    let (old_name, new_name) = (quoted("a/", old.path), quoted("b/", new.path));
    let mut out = format!("diff --git {old_name} {new_name}\n{facts}").into_bytes();
    if old_content == new_content {
        return out;
    }
    // Git checks the whole ids of a binary patch. The mode tells it that a file is a link.
    let digits = if is_text { 7 } else { 40 };
    let id = |side: Option<Side<'_>>| side.map_or("0".repeat(40), |it| blob_id(it.content));
    let mut index = format!("index {:.digits$}..{:.digits$}", id(before), id(after));
    if before.map(|side| side.mode) == after.map(|side| side.mode) {
        index += &format!(" {}", new.mode);
    }
    out.extend(format!("{index}\n").bytes());
    if is_text {
        let (from, to) = (label(before, old_name), label(after, new_name));
        out.extend(format!("--- {from}\n+++ {to}\n").bytes());
        text::write_hunks(old_content, new_content, &mut out);
    } else {
        binary::write(old_content, new_content, &mut out);
    }
    out
}

fn mode_and_name_changes(old: Side<'_>, new: Side<'_>) -> String {
    let mut facts = String::new();
    if old.mode != new.mode {
        facts += &format!("old mode {}\nnew mode {}\n", old.mode, new.mode);
    }
    if old.path != new.path {
        let (from, to) = (quoted("", old.path), quoted("", new.path));
        facts += &format!("rename from {from}\nrename to {to}\n");
    }
    facts
}

/// A tab marks the end of a name that has spaces.
fn label(side: Option<Side<'_>>, name: String) -> String {
    match side {
        None => "/dev/null".to_owned(),
        Some(_) if name.contains(' ') => name + "\t",
        Some(_) => name,
    }
}

/// As Git does, it writes a name that is not plain ASCII as a C string.
fn quoted(prefix: &str, path: &TreePath) -> String {
    let escape = |&byte: &u8| match byte {
        b'"' | b'\\' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    let name: String = path.as_bytes().iter().map(escape).collect();
    match name.as_bytes() == path.as_bytes() {
        true => format!("{prefix}{name}"),
        false => format!("\"{prefix}{name}\""),
    }
}
