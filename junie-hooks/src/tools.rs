//! Verdicts that depend on a tool's name alone.

use serde::Deserialize;

const FILE_WRITERS: [&str; 4] = ["Write", "Edit", "MultiEdit", "apply_patch"];

/// Junie ends a task through this tool, so a blanket denial would leave it no way to answer.
pub(crate) fn is_submit(tool: &str) -> bool {
    tool.eq_ignore_ascii_case("submit")
}

pub(crate) fn writes_files(tool: &str) -> bool {
    FILE_WRITERS
        .iter()
        .any(|writer| writer.eq_ignore_ascii_case(tool))
}

/// A host's lists of tool names. Case does not count, and `*` stands for any text.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct ToolFilter {
    /// Unless it is empty, only these may run.
    pub include: Vec<String>,
    /// These may not run.
    pub exclude: Vec<String>,
}

impl ToolFilter {
    pub(crate) fn is_empty(&self) -> bool {
        self.include.is_empty() && self.exclude.is_empty()
    }

    pub(crate) fn objection(&self, tool: &str) -> Option<&'static str> {
        let tool = tool.to_lowercase();
        let is_listed = |names: &[String]| {
            names
                .iter()
                .any(|name| fits(&name.trim().to_lowercase(), &tool))
        };
        if is_listed(&self.exclude) {
            Some("the host excludes this tool")
        } else if !self.include.is_empty() && !is_listed(&self.include) {
            Some("this tool is not among those that the host includes")
        } else {
            None
        }
    }
}

fn fits(pattern: &str, name: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name
        .strip_prefix(head)
        .and_then(|name| name.strip_suffix(tail));
    inner
        .and_then(|inner| {
            middle
                .split('*')
                .try_fold(inner, |left, piece| Some(left.split_once(piece)?.1))
        })
        .is_some()
}
