//! Puts a turn's files in place, and takes the secrets out again afterwards.

use std::fmt;
use std::path::{Path, PathBuf};

use junie_protocol::Problem;
use junie_scrub::{KnownSecrets, Scrub};
use serde_json::{Map, Value, json};

use super::{assets, native_config};
use crate::files::{self, Durability};
use crate::layout::LastTurn;
use crate::{Assets, Error, SessionDir, SessionLock, cleanup};

const PLAN_INSTRUCTION: &str = "You are in read-only plan mode, and this is mandatory. Study the project \
    and answer with a plan. Do not create, edit or delete files, and run no command that changes anything.";

/// What to stage. Start from `default()` and set fields.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Staging {
    /// The host's selection.
    pub assets: Assets,
    /// Whether the guidelines begin with the instruction to plan only.
    pub plan: bool,
    /// The user's settings for Junie. They are scrubbed.
    pub config_content: Map<String, Value>,
    /// Those of `provider`, `model` and `effort` that are on the command line.
    pub settings_in_flags: Vec<&'static str>,
    /// The value of `hooks` in Junie's config. The user's own hooks follow these.
    pub hooks: Map<String, Value>,
}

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
    /// An empty folder, to stand in for the user's extensions.
    pub extensions: PathBuf,
    /// What was left out, and why.
    pub warnings: Vec<Problem>,
    /// `None` once they have been masked.
    secrets: Option<KnownSecrets>,
    lock: SessionLock,
}

impl SessionLock {
    /// Cleans up after any turn that could not, then writes this turn's files without `secrets`.
    pub fn stage(
        self,
        project: &Path,
        staging: &Staging,
        secrets: &KnownSecrets,
    ) -> Result<Staged, Error> {
        let dir = self.dir.clone();
        cleanup::recover(&dir, secrets)?;
        for folder in [dir.home(), dir.data(), dir.cache()] {
            files::create_dir(&folder)?;
        }
        let name = secrets.scrub(dir.name().as_str()).into_owned();
        let last_turn = LastTurn {
            name,
            project: secrets.scrub(&project.to_string_lossy()).into_owned(),
        };
        files::write(
            &dir.last_turn_file(),
            &json!(last_turn).to_string(),
            Durability::Scratch,
        )?;
        cleanup::mark_unclean(&dir)?;

        let mut staged = Staged {
            config: dir.root().join("config").join("oneworks.json"),
            guidelines: write_guidelines(&dir, staging, secrets)?,
            mcp: dir.assets("mcp"),
            skills: dir.assets("skills"),
            agents: dir.assets("agents"),
            extensions: dir.assets("extensions-disabled"),
            warnings: Vec::new(),
            secrets: Some(secrets.clone()),
            lock: self,
        };
        staged.write_files(staging, secrets)?;
        Ok(staged)
    }
}

impl Staged {
    /// Removes `mcp.json` and masks the secrets in the files that Junie changed.
    /// Call it when Junie has gone. The lock is held until the value is dropped.
    pub fn clean_up(&mut self) -> Result<(), Error> {
        let Some(secrets) = self.secrets.take() else {
            return Ok(());
        };
        cleanup::after_turn(&self.lock.dir, &secrets)
    }

    fn write_files(&mut self, staging: &Staging, secrets: &KnownSecrets) -> Result<(), Error> {
        let (config, mut warnings) = native_config::compose(staging, secrets)?;
        files::write(&self.config, &format!("{config:#}\n"), Durability::Scratch)?;

        warnings.extend(assets::link_all(&self.skills, &staging.assets.skills)?);
        warnings.extend(assets::link_all(&self.agents, &staging.assets.agents)?);
        assets::link_all(&self.extensions, &[])?;

        let (servers, mcp_warnings) = staging.assets.mcp_servers.to_file(secrets);
        files::remove(&self.mcp)?;
        files::write(
            &self.mcp.join("mcp.json"),
            &format!("{servers:#}\n"),
            Durability::Scratch,
        )?;

        for mut warning in warnings.into_iter().chain(mcp_warnings) {
            warning.message = secrets.scrub(&warning.message).into_owned();
            self.warnings.push(warning);
        }
        Ok(())
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        // After a failure the mark stays, so the next turn tries again.
        let _ = self.clean_up();
    }
}

fn write_guidelines(
    dir: &SessionDir,
    staging: &Staging,
    secrets: &KnownSecrets,
) -> Result<Option<PathBuf>, Error> {
    let file = dir.root().join("instructions").join("oneworks.md");
    let system_prompt = Some(staging.assets.system_prompt.trim()).filter(|text| !text.is_empty());
    let parts: Vec<&str> = staging
        .plan
        .then_some(PLAN_INSTRUCTION)
        .into_iter()
        .chain(system_prompt)
        .collect();
    if parts.is_empty() {
        return files::remove(&file).map(|()| None);
    }
    files::write(
        &file,
        &format!("{}\n", secrets.scrub(&parts.join("\n\n"))),
        Durability::Scratch,
    )?;
    Ok(Some(file))
}

impl fmt::Debug for Staging {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Staging").finish_non_exhaustive()
    }
}
