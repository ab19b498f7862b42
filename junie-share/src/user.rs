//! Where the user's own tools look for things.

use std::path::{Path, PathBuf};

use junie_env::{Platform, Vars, real_home};
use junie_trust::Writable;

use crate::error::Error;

/// The user's side of a share: the real home, and the variables that are the user's own.
pub(crate) struct User<'a> {
    vars: &'a Vars,
    pub(crate) home: PathBuf,
    pub(crate) project: &'a Path,
    /// The project, the checkout around it, and the folders that the user added to it.
    whole_project: Writable,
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
        let mut user = Self {
            vars,
            home,
            project,
            whole_project: Writable::default(),
            substitute,
        };
        user.add_to_project(&[]);
        Ok(user)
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

    /// Whether a path is the project's, or leads through it, as the link of a dotfile manager may.
    pub(crate) fn is_in_project(&self, path: &Path) -> bool {
        self.whole_project.may_have_changed(path)
    }

    /// Counts `folders` as the project's too.
    pub(crate) fn add_to_project(&mut self, folders: &[PathBuf]) {
        let folders = folders.iter().map(PathBuf::as_path).chain([self.project]);
        self.whole_project = self.writable(folders);
    }

    /// A folder that holds the whole home does not count.
    pub(crate) fn writable<'f>(&self, folders: impl IntoIterator<Item = &'f Path>) -> Writable {
        let holds_home = |folder: &&Path| Writable::new([folder]).may_have_changed(&self.home);
        Writable::new(folders.into_iter().filter(|folder| !holds_home(folder)))
    }

    /// A program on `PATH`. One in the project may be Junie's work, and does not count.
    pub(crate) fn program(&self, name: &str) -> Option<PathBuf> {
        let found = (self.whole_project).find_program(name, self.vars.get("PATH")?);
        found.ok()?
    }

    /// A program to run outside the sandbox, which also opens the shared temporary folders.
    pub(crate) fn trusted_program(&self, name: &str) -> Option<PathBuf> {
        let found = (self.whole_project).find_system_program(name, self.vars.get("PATH")?);
        let shared = self.writable(["/tmp", "/dev/shm"].map(Path::new));
        found.filter(|program| !shared.may_have_changed(program))
    }

    /// `PATH` for such a program.
    pub(crate) fn trusted_path(&self) -> Vec<(String, String)> {
        let path = self.vars.get("PATH").map(|path| ("PATH", path));
        self.whole_project.environment(path)
    }
}
