//! What a host selects for a session.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use junie_protocol::Problem;

use crate::{Error, McpServers, files};

/// The only prompts, servers, skills and agents that Junie gets. Start from `default()`.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Assets {
    /// Instructions for the whole session.
    pub system_prompt: String,
    /// MCP servers.
    pub mcp_servers: McpServers,
    /// Folders, one for each skill.
    pub skills: Vec<Link>,
    /// Files, one for each agent.
    pub agents: Vec<Link>,
}

impl fmt::Debug for Assets {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Assets").finish_non_exhaustive()
    }
}

/// A skill or an agent, and the name under which Junie finds it.
#[derive(Clone, Debug)]
pub struct Link {
    name: String,
    source: PathBuf,
}

impl Link {
    /// Any name is safe: path separators become `__`.
    pub fn new(name: &str, source: impl Into<PathBuf>) -> Self {
        let name = name.replace(['/', '\\', ':', '\0'], "__");
        let name = if name.trim_matches('.').is_empty() {
            format!("_{name}_")
        } else {
            name
        };
        Self {
            name,
            source: source.into(),
        }
    }
}

/// Makes `folder` hold exactly these links, and returns a warning for each that it leaves out.
pub(crate) fn link_all(folder: &Path, links: &[Link]) -> Result<Vec<Problem>, Error> {
    files::remove(folder)?;
    files::create_dir(folder)?;
    let mut taken = HashSet::new();
    let mut warnings = Vec::new();
    for Link { name, source } in links {
        let source = std::path::absolute(source).unwrap_or_default();
        let reason = if !source.exists() {
            "it does not exist; check its path"
        } else if !taken.insert(name.to_lowercase()) {
            "an earlier one has the same name; rename one of them"
        } else {
            link(&source, &folder.join(name)).map_err(Error::io("link", &source))?;
            continue;
        };
        warnings.push(Problem::warning(
            "junie_asset_skipped",
            format!("{} is left out: {reason}", source.display()),
        ));
    }
    Ok(warnings)
}

#[cfg(unix)]
fn link(source: &Path, target: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(source, target)
}

/// Links need a privilege that most Windows users lack, and a copy serves as well for one turn.
#[cfg(windows)]
fn link(source: &Path, target: &Path) -> io::Result<()> {
    use std::fs;
    use std::os::windows::fs::{symlink_dir, symlink_file};

    if !source.is_dir() {
        return symlink_file(source, target).or_else(|_| fs::copy(source, target).map(drop));
    }
    symlink_dir(source, target).or_else(|_| {
        fs::create_dir(target)?;
        fs::read_dir(source)?.try_for_each(|entry| {
            let entry = entry?;
            link(&entry.path(), &target.join(entry.file_name()))
        })
    })
}
