//! Puts a turn's files in place, and takes the secrets out again afterwards.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use junie_protocol::Problem;
use junie_scrub::{KnownSecrets, Scrub};
use serde_json::{Map, Value, json};

use crate::files::{self, Durability};
use crate::session_dir::LastTurn;
use crate::{Assets, Error, SessionDir, SessionLock, assets, leftovers, mask, native_config};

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
    /// Does the clean-up of a turn whose adapter was killed, without waiting for the next turn.
    pub fn recover(&self, secrets: &KnownSecrets) -> Result<(), Error> {
        recover(&self.dir, secrets)?;
        files::remove(&self.dir.assets("mcp"))
    }

    /// Cleans up after any turn that could not, then writes this turn's files without `secrets`.
    pub fn stage(
        self,
        project: &Path,
        staging: &Staging,
        secrets: &KnownSecrets,
    ) -> Result<Staged, Error> {
        let dir = self.dir.clone();
        recover(&dir, secrets)?;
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
        files::write(&unclean_mark(&dir), "", Durability::Scratch)?;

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
        let dir = &self.lock.dir;
        let removed = files::remove(&self.mcp);
        mask::all(
            &mask::changed_files(dir, modified(&unclean_mark(dir)))?,
            &secrets,
        )?;
        removed?;
        files::remove(&unclean_mark(dir))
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

/// It exists from a turn's start to the end of its clean-up, and dates that start.
fn unclean_mark(dir: &SessionDir) -> PathBuf {
    dir.root().join("unclean")
}

fn modified(file: &Path) -> Option<SystemTime> {
    file.metadata()
        .and_then(|metadata| metadata.modified())
        .ok()
}

/// Masks what a killed adapter left, or one that does not clean up and ran the turns since ours.
fn recover(dir: &SessionDir, secrets: &KnownSecrets) -> Result<(), Error> {
    // Only our own clean-up removes the folder of `mcp.json`.
    if !unclean_mark(dir).exists() && !dir.assets("mcp").exists() && dir.last_turn_file().exists() {
        return Ok(());
    }
    let files = mask::changed_files(dir, modified(&dir.last_turn_file()))?;
    mask::all(&files, &secrets.union(&leftovers::logged_keys(&files)))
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
