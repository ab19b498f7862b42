//! Puts a turn's files in place, and takes the secrets out again afterwards.

use std::path::{Path, PathBuf};

use junie_protocol::Problem;
use junie_scrub::{KnownSecrets, Scrub};
use serde_json::{Value, json};

use super::request::Staging;
use super::{folders, links, native_config};
use crate::cleanup;
use crate::error::Error;
use crate::files::{self, Durability};
use crate::layout::{LastTurn, SessionDir};
use crate::store::SessionLock;

/// A locked session with a turn's files in place. Dropping it cleans up, as best it can.
#[derive(Debug)]
#[non_exhaustive]
pub struct Staged {
    /// Junie's config file.
    pub config: PathBuf,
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
    /// The private temporary folder, if one was asked for.
    pub tmp: Option<PathBuf>,
    /// What the skills and agents link to, which a sandbox must keep readable. The paths are
    /// absolute, and the links in them are not resolved.
    pub sources: Vec<PathBuf>,
    /// What was left out, and why.
    pub warnings: Vec<Problem>,
    /// `None` once they have been masked.
    secrets: Option<KnownSecrets>,
    lock: SessionLock,
}

impl SessionLock {
    /// Cleans up after any turn that could not, then writes this turn's files without `secrets`.
    /// It writes through no link in the session's folder.
    ///
    /// # Errors
    ///
    /// If a file cannot be written, or `config_content` is too complex to check for secrets.
    pub fn stage(
        self,
        project: &Path,
        staging: &Staging,
        secrets: &KnownSecrets,
    ) -> Result<Staged, Error> {
        let dir = self.dir.clone();
        let root = dir.root();
        let warnings = folders::remove_links(&dir)?;
        cleanup::recover(&dir, secrets)?;
        let tmp = staging.with_tmp.then(|| root.join("tmp"));
        for folder in [dir.home(), dir.data(), dir.cache()].iter().chain(&tmp) {
            folders::ensure(folder)?;
        }
        for staged_anew in ["config", "instructions", "assets"] {
            files::empty(&root.join(staged_anew))?;
        }
        note_turn(&dir, project, secrets)?;
        cleanup::mark_unclean(&dir)?;

        let mut staged = Staged {
            config: root.join("config").join("oneworks.json"),
            guidelines: write_guidelines(&dir, staging, secrets)?,
            mcp: dir.assets("mcp"),
            skills: dir.assets("skills"),
            agents: dir.assets("agents"),
            models: None,
            extensions: dir.assets("extensions-disabled"),
            tmp,
            sources: Vec::new(),
            warnings,
            secrets: Some(secrets.clone()),
            lock: self,
        };
        staged.write_config(staging, secrets)?;
        staged.link_assets(staging)?;
        staged.write_models(staging, secrets)?;
        staged.write_servers(project, staging, secrets)?;
        for warning in &mut staged.warnings {
            warning.message = secrets.scrub(&warning.message).into_owned();
        }
        Ok(staged)
    }
}

impl Staged {
    /// Removes `mcp.json` and masks the secrets in the files that Junie changed.
    /// Call it when Junie has gone. The lock is held until the value is dropped.
    ///
    /// # Errors
    ///
    /// If a file cannot be removed or masked. The next turn then tries again.
    pub fn clean_up(&mut self) -> Result<(), Error> {
        let Some(secrets) = self.secrets.take() else {
            return Ok(());
        };
        cleanup::after_turn(&self.lock.dir, &secrets)
    }

    fn write_config(&mut self, staging: &Staging, secrets: &KnownSecrets) -> Result<(), Error> {
        let (config, warnings) = native_config::compose(staging, secrets)?;
        self.warnings.extend(warnings);
        write_json(&self.config, &config)
    }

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

    fn write_models(&mut self, staging: &Staging, secrets: &KnownSecrets) -> Result<(), Error> {
        let folder = self.lock.dir.assets("models");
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

impl Drop for Staged {
    fn drop(&mut self) {
        // After a failure the mark stays, so the next turn tries again.
        let _ = self.clean_up();
    }
}

fn note_turn(dir: &SessionDir, project: &Path, secrets: &KnownSecrets) -> Result<(), Error> {
    let last_turn = LastTurn {
        name: secrets.scrub(dir.name().as_str()).into_owned(),
        project: secrets.scrub(&project.to_string_lossy()).into_owned(),
    };
    files::write(
        &dir.last_turn_file(),
        &json!(last_turn).to_string(),
        Durability::Scratch,
    )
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
    files::write(file, &format!("{content:#}\n"), Durability::Scratch)
}
