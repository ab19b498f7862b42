//! Skills and agents, which are staged as links.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use junie_env::files::{self, FileError};
use junie_protocol::Problem;
use walkdir::WalkDir;

use crate::error::Error;

/// How far below a folder of skills one may lie, as in `group/topic/name`.
const MAX_SKILL_DEPTH: usize = 3;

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

    /// A link under the source's own name.
    pub(crate) fn to(source: &Path) -> Self {
        let name = source.file_name().unwrap_or_default();
        Self::new(&name.to_string_lossy(), source)
    }
}

pub(crate) fn skipped(source: &Path, reason: &str) -> Problem {
    let message = format!("{} is left out: {reason}", source.display());
    Problem::warning(junie_codes::ASSET_SKIPPED, message)
}

/// `links`, with each folder of skills replaced by the skills in it.
pub(crate) fn each_skill(links: &[Link], warnings: &mut Vec<Problem>) -> Vec<Link> {
    let mut skills = Vec::new();
    for link in links {
        // Linking reports a source that is missing.
        if is_skill(&link.source) || !link.source.exists() {
            skills.push(link.clone());
            continue;
        }
        let found = skills_in(&link.source);
        if found.is_empty() {
            let reason = "it holds no skill; name a folder with a SKILL.md, or a folder of those";
            warnings.push(skipped(&link.source, reason));
        }
        skills.extend(found.iter().map(|skill| Link::to(skill)));
    }
    skills
}

fn is_skill(folder: &Path) -> bool {
    ["SKILL.md", "skill.md"]
        .iter()
        .any(|name| folder.join(name).is_file())
}

/// The skills below a folder, by name. A skill's own folders are not searched.
pub(crate) fn skills_in(folder: &Path) -> Vec<PathBuf> {
    let mut walk = WalkDir::new(folder)
        .min_depth(1)
        .max_depth(MAX_SKILL_DEPTH)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let mut skills = Vec::new();
    while let Some(entry) = walk.next() {
        let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_dir()) else {
            continue;
        };
        let name = entry.file_name().to_string_lossy();
        if name.starts_with('.') || name == "node_modules" {
            walk.skip_current_dir();
        } else if is_skill(entry.path()) {
            skills.push(entry.into_path());
            walk.skip_current_dir();
        }
    }
    skills
}

/// Makes a new `folder` with these links, and returns the sources of those that it made.
pub(crate) fn link_all(
    folder: &Path,
    links: &[Link],
    warnings: &mut Vec<Problem>,
) -> Result<Vec<PathBuf>, Error> {
    files::create_dir(folder)?;
    let mut taken = HashSet::new();
    let mut sources = Vec::new();
    for Link { name, source } in links {
        let source = std::path::absolute(source).unwrap_or_default();
        if !source.exists() {
            warnings.push(skipped(&source, "it does not exist; check its path"));
        } else if taken.insert(name.to_lowercase()) {
            link(&source, &folder.join(name)).map_err(FileError::of("link", &source))?;
            sources.push(source);
        } else {
            let reason = "an earlier one has the same name; rename one of them";
            warnings.push(skipped(&source, reason));
        }
    }
    Ok(sources)
}

/// Where Windows allows no link, a copy serves as well for one turn.
fn link(source: &Path, place: &Path) -> io::Result<()> {
    match files::link(source, place) {
        Err(_) if cfg!(windows) => copy(source, place),
        linked => linked,
    }
}

fn copy(source: &Path, place: &Path) -> io::Result<()> {
    if !source.is_dir() {
        return fs::copy(source, place).map(drop);
    }
    fs::create_dir(place)?;
    fs::read_dir(source)?.try_for_each(|entry| {
        let entry = entry?;
        copy(&entry.path(), &place.join(entry.file_name()))
    })
}
