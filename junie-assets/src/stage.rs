//! Puts a turn's files in place.

use std::path::{Path, PathBuf};

use junie_env::SessionDir;
use junie_env::files::{self, Durability};
use junie_protocol::Problem;
use junie_scrub::{KnownSecrets, Scrub};
use serde_json::{Map, Value};

use crate::error::Error;
use crate::request::Staging;
use crate::{attachments, links, native_config};

/// Where a turn's files are.
#[derive(Debug)]
pub struct Staged {
    /// The guidelines file, unless there is nothing to say.
    pub guidelines: Option<PathBuf>,
    /// The folder of `mcp.json`.
    pub mcp: PathBuf,
    /// The folder of skills.
    pub skills: PathBuf,
    /// The folder of agents.
    pub agents: PathBuf,
    /// The folder of model profiles, unless there are none.
    pub models: Option<PathBuf>,
    /// An empty folder, to stand in for the user's extensions.
    pub extensions: PathBuf,
    /// What a sandbox must keep readable: the attachments, and what the skills and agents link to.
    /// The paths are absolute, and the links in them are not resolved.
    pub sources: Vec<PathBuf>,
    /// What was left out, and why.
    pub warnings: Vec<Problem>,
}

impl Staging {
    /// Replaces the last turn's files with this turn's, which hold none of `secrets`. Call it with
    /// the session locked, and [`write_config`](Self::write_config) after it.
    ///
    /// # Errors
    ///
    /// If a file cannot be written.
    pub fn stage(
        &self,
        dir: &SessionDir,
        project: &Path,
        secrets: &KnownSecrets,
    ) -> Result<Staged, Error> {
        for staged_anew in ["config", "instructions", "assets"] {
            files::empty(&dir.root().join(staged_anew))?;
        }
        // A sandbox that is set up before `write_config` can only open a folder that exists.
        files::create_dir(&dir.root().join("config"))?;
        let mut staged = Staged {
            guidelines: write_guidelines(dir, self, secrets)?,
            mcp: dir.assets("mcp"),
            skills: dir.assets("skills"),
            agents: dir.assets("agents"),
            models: None,
            extensions: dir.assets("extensions-disabled"),
            sources: Vec::new(),
            warnings: Vec::new(),
        };
        staged.link_assets(self)?;
        let attached = attachments::write_all(&self.attachments, dir, secrets)?;
        staged.sources.extend(attached);
        staged.write_models(dir, self, secrets)?;
        staged.write_servers(project, self, secrets)?;
        staged.warnings = scrubbed(staged.warnings, secrets);
        Ok(staged)
    }

    /// Writes [`SessionDir::config_file`], where `hooks` come before the user's own. The warnings
    /// say what was left out.
    ///
    /// # Errors
    ///
    /// If the file cannot be written, or `config_content` is too complex to check for secrets.
    pub fn write_config(
        &self,
        dir: &SessionDir,
        hooks: &Map<String, Value>,
        secrets: &KnownSecrets,
    ) -> Result<Vec<Problem>, Error> {
        let (config, warnings) = native_config::compose(self, hooks, secrets)?;
        write_json(&dir.config_file(), &config)?;
        Ok(scrubbed(warnings, secrets))
    }
}

impl Staged {
    fn link_assets(&mut self, staging: &Staging) -> Result<(), Error> {
        let (assets, warnings) = (&staging.assets, &mut self.warnings);
        warnings.extend(assets.warnings.iter().cloned());
        let skills = links::each_skill(&assets.skills, warnings);
        for (folder, links) in [
            (&self.skills, &skills),
            (&self.agents, &assets.agents),
            (&self.extensions, &Vec::new()),
        ] {
            self.sources
                .extend(links::link_all(folder, links, warnings)?);
        }
        Ok(())
    }

    fn write_models(
        &mut self,
        dir: &SessionDir,
        staging: &Staging,
        secrets: &KnownSecrets,
    ) -> Result<(), Error> {
        let folder = dir.assets("models");
        let mut distinct = staging.assets.distinct_models().peekable();
        for (position, profile) in (1..).zip(&staging.assets.models) {
            let file = format!("{}.json", profile.name());
            if distinct.next_if(|(next, _)| *next == position).is_none() {
                let reason = "an earlier model profile has the same name; rename one of them";
                self.warnings.push(links::skipped(file.as_ref(), reason));
                continue;
            }
            let (content, warnings) = profile.to_file(position, &staging.passed, secrets)?;
            self.warnings.extend(warnings);
            write_json(&folder.join(file), &content)?;
            self.models = Some(folder.clone());
        }
        Ok(())
    }

    fn write_servers(
        &mut self,
        project: &Path,
        staging: &Staging,
        secrets: &KnownSecrets,
    ) -> Result<(), Error> {
        let servers = &staging.assets.mcp_servers;
        let (content, warnings) = servers.to_file(project, &staging.passed, secrets);
        self.warnings.extend(warnings);
        write_json(&self.mcp.join("mcp.json"), &content)
    }
}

fn scrubbed(mut warnings: Vec<Problem>, secrets: &KnownSecrets) -> Vec<Problem> {
    for warning in &mut warnings {
        warning.message = secrets.scrub(&warning.message).into_owned();
    }
    warnings
}

fn write_guidelines(
    dir: &SessionDir,
    staging: &Staging,
    secrets: &KnownSecrets,
) -> Result<Option<PathBuf>, Error> {
    let file = dir.root().join("instructions").join("oneworks.md");
    let Some(text) = staging.guidelines() else {
        return Ok(None);
    };
    files::write(&file, &secrets.scrub(&text), Durability::Scratch)?;
    Ok(Some(file))
}

fn write_json(file: &Path, content: &Value) -> Result<(), Error> {
    Ok(files::write(
        file,
        &format!("{content:#}\n"),
        Durability::Scratch,
    )?)
}
