//! A throwaway home and project in which the adapter runs `fake-junie`.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::Result;
use serde_json::Value;
use tempfile::TempDir;

use crate::tools::built;

pub(crate) const KEY: &str = "perm-FAKE-k3J9xQ7mW2pL8vN4rT6yB1cZ5dH0";
const INHERITED: [&str; 5] = ["PATH", "SystemRoot", "TERM", "NO_COLOR", "LANG"];

pub(crate) struct Scratch {
    folder: TempDir,
    fake: PathBuf,
}

impl Scratch {
    /// `script` is a `junie_fixtures::Script` as JSON. `cargo package` allows no dependency on
    /// that crate, which is not published.
    pub(crate) fn new(profile: &str, script: &Value) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let fake = folder
            .path()
            .join(format!("junie{}", env::consts::EXE_SUFFIX));
        fs::copy(built(profile, "fake-junie")?, &fake)?;
        fs::write(
            folder.path().join("fake-junie.script.json"),
            serde_json::to_vec(script)?,
        )?;
        fs::create_dir(folder.path().join("project"))?;
        Ok(Self { folder, fake })
    }

    pub(crate) fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join("project").join(name)
    }

    /// It sees none of the user's keys or settings.
    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let inherited = INHERITED
            .iter()
            .filter_map(|name| Some((name, env::var_os(name)?)));
        let mut command = Command::new(program);
        command
            .current_dir(self.file(""))
            .env_clear()
            .envs(inherited);
        command
            .env("HOME", self.folder.path())
            .env("JUNIE_API_KEY", KEY);
        command.env("__ONEWORKS_PROJECT_ADAPTER_JUNIE_CLI_PATH__", &self.fake);
        command
    }
}
