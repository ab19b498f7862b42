//! Where the user's own tools look for things.

use std::path::{Path, PathBuf};

use junie_env::{Platform, Vars, real_home};

use crate::error::Error;

/// The user's side of a share: the real home, and the variables that are the user's own.
pub(crate) struct User<'a> {
    vars: &'a Vars,
    pub(crate) home: PathBuf,
    pub(crate) project: &'a Path,
    /// The checkout around the project, and the folders that the user added to it.
    pub(crate) also_project: &'a [PathBuf],
    /// The `HOME` that a host has put in the real one's place.
    substitute: Option<&'a Path>,
}

impl<'a> User<'a> {
    pub(crate) fn new(vars: &'a Vars, project: &'a Path) -> Result<Self, Error> {
        let home = real_home(vars)?;
        let named = vars.non_blank("HOME").or(vars.non_blank("USERPROFILE"));
        let substitute = named
            .map(Path::new)
            .filter(|named| !home.starts_with(named));
        Ok(Self {
            vars,
            home,
            project,
            also_project: &[],
            substitute,
        })
    }

    pub(crate) fn platform(&self) -> Platform {
        self.vars.platform()
    }

    /// A variable, unless it is blank or leads into a host's substitute home.
    pub(crate) fn var(&self, name: &str) -> Option<&'a str> {
        let is_hosts = |value: &str| {
            let substitute = self.substitute;
            substitute.is_some_and(|home| Path::new(value).starts_with(home))
        };
        self.vars.non_blank(name).filter(|value| !is_hosts(value))
    }

    /// The names of the variables that start with `prefix`, in any case.
    pub(crate) fn names(&self, prefix: &str) -> Vec<&'a str> {
        let has_prefix = |name: &&str| {
            let start = name.get(..prefix.len());
            start.is_some_and(|start| start.eq_ignore_ascii_case(prefix))
        };
        let names = self.vars.iter().map(|(name, _)| name);
        names.filter(has_prefix).collect()
    }

    /// The absolute path in a variable.
    pub(crate) fn path(&self, name: &str) -> Option<PathBuf> {
        self.absolute(self.var(name)?)
    }

    /// `text` as a path, if it is absolute or starts at `~`. Any other belongs to the project.
    pub(crate) fn absolute(&self, text: &str) -> Option<PathBuf> {
        Some(PathBuf::from(self.expand(text))).filter(|path| path.is_absolute())
    }

    /// The path in a variable, else `default` below the real home.
    pub(crate) fn path_or(&self, name: &str, default: &str) -> PathBuf {
        self.path(name).unwrap_or_else(|| self.home.join(default))
    }

    /// `text` with the real home for a leading `~`, which in a session would be the session's.
    pub(crate) fn expand(&self, text: &str) -> String {
        match text.strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with(['/', '\\']) => {
                format!("{}{rest}", self.home.display())
            }
            _ => text.to_owned(),
        }
    }

    /// The variables that have other values in a session, with the values that they have here.
    pub(crate) fn home_variables(&self) -> [(&'static str, PathBuf); 4] {
        [
            ("HOME", self.home.clone()),
            ("XDG_CONFIG_HOME", self.xdg_config()),
            ("XDG_CACHE_HOME", self.xdg_cache()),
            ("XDG_DATA_HOME", self.xdg_data()),
        ]
    }

    pub(crate) fn xdg_config(&self) -> PathBuf {
        self.path_or("XDG_CONFIG_HOME", ".config")
    }

    pub(crate) fn xdg_cache(&self) -> PathBuf {
        self.path_or("XDG_CACHE_HOME", ".cache")
    }

    pub(crate) fn xdg_data(&self) -> PathBuf {
        self.path_or("XDG_DATA_HOME", ".local/share")
    }

    /// The platform's own folder for settings.
    pub(crate) fn native_config(&self) -> PathBuf {
        match self.platform() {
            Platform::Linux => self.xdg_config(),
            Platform::MacOs => self.home.join("Library/Application Support"),
            Platform::Windows => self.path_or("APPDATA", "AppData/Roaming"),
        }
    }

    /// The platform's own folder for caches.
    pub(crate) fn native_cache(&self) -> PathBuf {
        match self.platform() {
            Platform::Linux => self.xdg_cache(),
            Platform::MacOs => self.home.join("Library/Caches"),
            Platform::Windows => self.path_or("LOCALAPPDATA", "AppData/Local"),
        }
    }

    /// Whether a path is the project's.
    pub(crate) fn is_in_project(&self, path: &Path) -> bool {
        let mut others = self.also_project.iter();
        self.is_in(self.project, path) || others.any(|folder| self.is_in(folder, path))
    }

    /// Whether a path is in `folder`. If that holds the whole home, none counts.
    pub(crate) fn is_in(&self, folder: &Path, path: &Path) -> bool {
        path.starts_with(folder) && !self.home.starts_with(folder)
    }

    /// A program on `PATH`. One in the project may be Junie's work, and does not count.
    pub(crate) fn program(&self, name: &str) -> Option<PathBuf> {
        self.program_outside(name, &[])
    }

    /// Like [`User::program`], and in none of the folders `also`.
    pub(crate) fn program_outside(&self, name: &str, also: &[&str]) -> Option<PathBuf> {
        let folders = std::env::split_paths(self.vars.get("PATH")?)
            .filter(|folder| folder.is_absolute())
            .filter(|folder| !self.is_in_project(folder))
            .filter(|folder| !also.iter().any(|other| folder.starts_with(other)));
        let endings: &[&str] = match self.platform() {
            Platform::Windows => &[".exe", ".cmd", ".bat"],
            Platform::Linux | Platform::MacOs => &[""],
        };
        folders
            .flat_map(|folder| {
                let file = move |ending| folder.join(format!("{name}{ending}"));
                endings.iter().map(file)
            })
            .find(|file| file.is_file())
    }
}
