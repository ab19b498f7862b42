//! Flags that several commands take: which config, which Junie, and which folders.

use std::path::{Path, PathBuf};

use clap::Args;
use junie_env::{EnvSource, ProcessEnv};
use junie_install::Installer;
use junie_session::{Config, ConfigLayers, Error};

use super::config_text;
use crate::inputs::Input;

const USER_CONFIGS: [&str; 3] = ["config.yaml", "config.yml", "config.json"];
const CONFIG_VARIABLE: &str = "JUNIE_ADAPTER_CONFIG";

#[derive(Args, Default)]
pub(crate) struct SetupArgs {
    /// A config file, in YAML or JSON [env: JUNIE_ADAPTER_CONFIG]
    #[arg(long, value_name = "FILE")]
    pub(crate) config: Option<PathBuf>,
    /// Do not read your own config, ~/.config/junie-adapter/config.yaml
    #[arg(long)]
    pub(crate) no_user_config: bool,
    /// Run this Junie, instead of the one that the adapter installs
    #[arg(long, value_name = "PATH")]
    pub(crate) junie: Option<PathBuf>,
    /// Print JSON on stdout
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct PlaceArgs {
    /// The folder that Junie works on [default: the current one]
    #[arg(long, value_name = "DIR", global = true)]
    pub(crate) project: Option<PathBuf>,
    /// Where sessions are kept [default: a folder for the project in ~/.oneworks/projects]
    #[arg(long, value_name = "DIR", global = true)]
    pub(crate) state_dir: Option<PathBuf>,
}

/// The user's config file: the first that exists, or else the one for `init` to write.
pub(crate) fn user_config_file() -> Result<PathBuf, Error> {
    let folder = user_config_folder()?;
    let existing = existing_configs(&folder).next();
    Ok(existing.unwrap_or_else(|| folder.join(USER_CONFIGS[0])))
}

/// A broken link counts, so that it is reported and its guards do not just vanish.
fn existing_configs(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let files = USER_CONFIGS.into_iter().map(|name| folder.join(name));
    files.filter(|file| file.symlink_metadata().is_ok())
}

fn user_config_folder() -> Result<PathBuf, Error> {
    let vars = ProcessEnv.vars();
    let named = vars.non_blank("XDG_CONFIG_HOME").map(PathBuf::from);
    let folder = match named.filter(|folder| folder.is_absolute()) {
        Some(folder) => folder,
        None => junie_env::real_home(&vars)?.join(".config"),
    };
    Ok(folder.join("junie-adapter"))
}

impl SetupArgs {
    fn named_config(&self) -> Option<PathBuf> {
        let from_variable = || std::env::var_os(CONFIG_VARIABLE).filter(|path| !path.is_empty());
        self.config
            .clone()
            .or_else(|| from_variable().map(PathBuf::from))
    }

    /// Each place where a user config would be read, whether or not there is one.
    pub(crate) fn user_configs(&self) -> Vec<PathBuf> {
        let folder = user_config_folder().ok().filter(|_| !self.no_user_config);
        let files = folder.map(|folder| USER_CONFIGS.map(|name| folder.join(name)));
        files.into_iter().flatten().collect()
    }

    /// The files that the settings come from, the most general first.
    pub(crate) fn config_files(&self) -> Vec<PathBuf> {
        let named = self.named_config();
        let real = |file: &PathBuf| file.canonicalize().unwrap_or_else(|_| file.clone());
        let folder = user_config_folder().ok().filter(|_| !self.no_user_config);
        let mut files: Vec<_> = folder.iter().flat_map(|it| existing_configs(it)).collect();
        files.retain(|file| named.as_ref().map(real) != Some(real(file)));
        files.extend(named);
        files
    }

    pub(crate) fn config_layers(&self) -> Result<ConfigLayers, Error> {
        let mut layers = ConfigLayers::default();
        for path in self.config_files() {
            let input = Input::new("the config", &path);
            let in_file = |error: junie_config::Error| match input.is_stdin() {
                true => error.into(),
                false => Error::new(error.code(), format!("{}: {error}", path.display())),
            };
            let text = config_text::read(&path)?;
            if text.trim().is_empty() && self.named_config().as_ref() == Some(&path) {
                return Err(input.empty("check what made it, or write `{}` in it for the defaults"));
            }
            layers = layers.file(&text).map_err(in_file)?;
        }
        Ok(layers)
    }

    pub(crate) fn load_config(&self) -> Result<Config, Error> {
        Ok(self.config_layers()?.build()?)
    }

    pub(crate) fn installer(&self, config: &Config, project: &Path) -> Installer {
        let installer = config.installer().project(project);
        self.junie.iter().fold(installer, Installer::executable)
    }
}

impl PlaceArgs {
    pub(crate) fn project(&self) -> PathBuf {
        let project = self.project.as_deref().unwrap_or(Path::new("."));
        std::path::absolute(project).unwrap_or_else(|_| project.to_owned())
    }

    pub(crate) fn state_dir(&self) -> Result<PathBuf, Error> {
        match &self.state_dir {
            Some(folder) => Ok(folder.clone()),
            None => Ok(junie_store::state_folder(
                &ProcessEnv.vars(),
                &self.project(),
            )?),
        }
    }
}
