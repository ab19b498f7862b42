//! The assets that a project keeps under `.junie`.

use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};

use junie_document::{MAX_DOCUMENT_BYTES, read_text_file};
use junie_protocol::Problem;

use crate::error::Error;
use crate::links;
use crate::mcp::McpServers;
use crate::models::ModelProfile;

/// What a project keeps under `.junie`. It displays as a count: `2 skills, MCP servers`.
#[derive(Clone, Debug)]
pub struct ProjectAssets {
    /// The folders under `.junie/skills` that hold a `SKILL.md`.
    pub skills: Vec<PathBuf>,
    /// `.junie/agents/*.md`.
    pub agents: Vec<PathBuf>,
    /// `.junie/mcp/mcp.json`, unless it is empty, as an IDE leaves it.
    pub mcp_file: Option<PathBuf>,
    /// `.junie/models/*.json`.
    pub models: Vec<PathBuf>,
    /// One for each link that leads out of the project, and is in none of the lists.
    pub warnings: Vec<Problem>,
}

impl ProjectAssets {
    /// Lists the files, and reads none. A project without `.junie` has none.
    pub fn find(project: &Path) -> Self {
        let folder = project.join(".junie");
        let mut warnings = Vec::new();
        let mut inside = |mut paths: Vec<PathBuf>| {
            paths.retain(|path| {
                let is_inside = is_within(path, project);
                if !is_inside {
                    let reason = "it is a link that leads out of the project; if you trust its target, name that with a flag";
                    warnings.push(links::skipped(path, reason));
                }
                is_inside
            });
            paths
        };
        let mcp_file = Some(folder.join("mcp").join("mcp.json"))
            .filter(|file| fs::metadata(file).is_ok_and(|file| file.is_file() && file.len() > 0));
        Self {
            skills: inside(links::skills_in(&folder.join("skills"))),
            agents: inside(files_in(&folder.join("agents"), "md")),
            mcp_file: inside(mcp_file.into_iter().collect()).pop(),
            models: inside(files_in(&folder.join("models"), "json")),
            warnings,
        }
    }

    /// Where a project keeps its MCP servers and its model profiles, whether or not it has any.
    pub fn settings_paths(project: &Path) -> Vec<PathBuf> {
        let folder = project.join(".junie");
        vec![folder.join("mcp").join("mcp.json"), folder.join("models")]
    }

    /// Whether there is nothing to stage.
    pub fn is_empty(&self) -> bool {
        let lists = [&self.skills, &self.agents, &self.models];
        self.mcp_file.is_none() && lists.iter().all(|list| list.is_empty())
    }

    pub(crate) fn read_mcp_servers(&self, project: &Path) -> Result<McpServers, Error> {
        match &self.mcp_file {
            Some(file) => parse_file(file, |text| McpServers::parse(text, project)),
            None => Ok(McpServers::default()),
        }
    }

    pub(crate) fn read_models(&self) -> Result<Vec<ModelProfile>, Error> {
        let read = |file: &PathBuf| parse_file(file, |text| ModelProfile::parse(file, text));
        self.models.iter().map(read).collect()
    }
}

impl fmt::Display for ProjectAssets {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |list: &[PathBuf], what: &str| match list.len() {
            0 => None,
            1 => Some(format!("1 {what}")),
            many => Some(format!("{many} {what}s")),
        };
        let parts = [
            count(&self.skills, "skill"),
            count(&self.agents, "agent"),
            self.mcp_file.as_ref().map(|_| "MCP servers".to_owned()),
            count(&self.models, "model profile"),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        formatter.write_str(&parts.join(", "))
    }
}

/// Junie can write to the project, so a link there may be one that it made to reach something
/// that a sandbox hides.
fn is_within(path: &Path, project: &Path) -> bool {
    match (fs::canonicalize(path), fs::canonicalize(project)) {
        (Ok(real), Ok(project)) => real.starts_with(project),
        _ => false,
    }
}

fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<PathBuf> = entries
        // An editor's or macOS's side files, such as `._local.json`.
        .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|e| e == extension) && path.is_file())
        .collect();
    files.sort();
    files
}

fn parse_file<T>(file: &Path, parse: impl FnOnce(&str) -> Result<T, Error>) -> Result<T, Error> {
    let text = read_text_file(file, MAX_DOCUMENT_BYTES).map_err(Error::from);
    text.and_then(|text| parse(&text))
        .map_err(|cause| Error::InFile {
            path: file.to_owned(),
            cause: Box::new(cause),
        })
}
