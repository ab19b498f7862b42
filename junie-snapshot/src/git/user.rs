//! The user's own Git settings, as far as they decide what is ignored.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::repository::read_setting_file;
use super::{Config, Pattern, Repository};
use crate::TreePath;
use crate::rules::{Rules, Scope};

/// Git's own limit.
const MAX_INCLUDE_DEPTH: usize = 10;
const MAX_INCLUDES: usize = 100;

/// Where a user's Git settings are. The default is a user who has none.
#[derive(Clone, Debug, Default)]
pub struct User {
    home: Option<PathBuf>,
    /// A later one wins.
    config_files: Vec<PathBuf>,
    default_excludes: Option<PathBuf>,
    is_secret: Option<SecretTest>,
}

#[derive(Clone)]
struct SecretTest(Arc<dyn Fn(&Path) -> bool + Send + Sync>);

impl fmt::Debug for SecretTest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("SecretTest")
    }
}

/// The rules of a checkout that are in no `.gitignore`.
pub(crate) struct Excludes {
    /// A later one wins.
    pub(crate) texts: Vec<Vec<u8>>,
    pub(crate) ignores_case: bool,
}

impl User {
    /// Finds the settings as Git would, with `variable` to look in the environment.
    pub fn from_variables(variable: impl Fn(&str) -> Option<OsString>) -> Self {
        let path = |name| {
            variable(name)
                .filter(|it| !it.is_empty())
                .map(PathBuf::from)
        };
        let home = path("HOME").or_else(|| path("USERPROFILE"));
        let in_home = |name| Some(home.as_ref()?.join(name));
        let xdg = path("XDG_CONFIG_HOME").or_else(|| in_home(".config"));
        let in_xdg = |name| Some(xdg.as_ref()?.join("git").join(name));

        let mut config_files = Vec::new();
        if variable("GIT_CONFIG_NOSYSTEM").is_none() {
            config_files.push(path("GIT_CONFIG_SYSTEM").unwrap_or_else(|| "/etc/gitconfig".into()));
        }
        match path("GIT_CONFIG_GLOBAL") {
            Some(file) => config_files.push(file),
            None => config_files.extend(in_xdg("config").into_iter().chain(in_home(".gitconfig"))),
        }
        Self {
            config_files,
            default_excludes: in_xdg("ignore"),
            home,
            is_secret: None,
        }
    }

    /// Takes no rules from a file for which `is_secret` is true. A snapshot keeps a copy of its
    /// rules, and whoever can write a repository's config can name any file there.
    #[must_use]
    pub fn avoiding(mut self, is_secret: impl Fn(&Path) -> bool + Send + Sync + 'static) -> Self {
        self.is_secret = Some(SecretTest(Arc::new(is_secret)));
        self
    }

    /// The user's home folder, if a variable names it.
    pub fn home(&self) -> Option<&Path> {
        self.home.as_deref()
    }

    /// Whether Git ignores `folder`, or a folder that holds it, in the checkout at `top`.
    pub fn ignores_folder(&self, top: &Path, folder: &TreePath) -> bool {
        let mut way: Vec<TreePath> = folder.ancestors().collect();
        way.reverse();
        let (mut rules, mut scope) = (Rules::default(), Scope::default());
        for (outer, inner) in way.iter().zip(way.iter().skip(1).chain([folder])) {
            rules.load(top, outer, outer.is_root(), self);
            scope = scope.enter(outer, &rules);
            if scope.ignores(inner, true) {
                return true;
            }
        }
        false
    }

    /// The file of patterns that are ignored in all of the user's checkouts.
    pub fn excludes_file(&self, repository: &Repository) -> Option<PathBuf> {
        self.named_excludes(&self.config(Some(repository)), Some(repository))
    }

    pub(crate) fn excludes(&self, repository: Option<&Repository>) -> Excludes {
        let config = self.config(repository);
        let own = repository.map(|it| it.common_dir.join("info").join("exclude"));
        let files = self
            .named_excludes(&config, repository)
            .into_iter()
            .chain(own)
            .filter(|file| !self.is_secret.as_ref().is_some_and(|test| test.0(file)));
        Excludes {
            texts: files.filter_map(|file| read_setting_file(&file)).collect(),
            ignores_case: config.is_true("core.ignorecase"),
        }
    }

    fn named_excludes(&self, config: &Config, repository: Option<&Repository>) -> Option<PathBuf> {
        match config.get("core.excludesfile") {
            Some(file) => Some(self.expand(file, repository.map_or(Path::new(""), |it| &it.top))),
            None => self.default_excludes.clone(),
        }
    }

    /// All the settings in force, with the includes that apply.
    fn config(&self, repository: Option<&Repository>) -> Config {
        let own = repository.map(|it| it.common_dir.join("config"));
        let mut reader = Reader {
            user: self,
            repository,
            includes_left: MAX_INCLUDES,
            config: Config::default(),
        };
        for file in self.config_files.iter().chain(&own) {
            reader.read(file, 0);
        }
        reader.config
    }

    fn expand(&self, path: &str, base: &Path) -> PathBuf {
        match (path.strip_prefix("~/"), &self.home) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => base.join(path),
        }
    }
}

struct Reader<'a> {
    user: &'a User,
    repository: Option<&'a Repository>,
    includes_left: usize,
    config: Config,
}

impl Reader<'_> {
    fn read(&mut self, file: &Path, depth: usize) {
        let folder = file.parent().unwrap_or(file);
        for setting in Config::read(file).settings {
            if !self.is_include_in_force(&setting.key, folder) {
                self.config.settings.push(setting);
            } else if depth < MAX_INCLUDE_DEPTH && self.includes_left > 0 {
                self.includes_left -= 1;
                self.read(&self.user.expand(&setting.value, folder), depth + 1);
            }
        }
    }

    fn is_include_in_force(&self, key: &str, folder: &Path) -> bool {
        key == "include.path" || self.meets_gitdir_condition(key, folder) == Some(true)
    }

    fn meets_gitdir_condition(&self, key: &str, folder: &Path) -> Option<bool> {
        let condition = key
            .strip_prefix("includeif.gitdir")?
            .strip_suffix(".path")?;
        let (flags, written) = condition.split_once(':')?;
        let mut pattern = match written.strip_prefix("./") {
            Some(rest) => folder.join(rest),
            None if written.starts_with("~/") => self.user.expand(written, folder),
            None => Path::new("**").join(written),
        };
        if written.ends_with('/') {
            pattern.push("**");
        }
        let slashed = |path: &Path| {
            dunce::simplified(path)
                .to_string_lossy()
                .replace(std::path::MAIN_SEPARATOR, "/")
        };
        let pattern = Pattern::parse(slashed(&pattern).as_bytes(), flags == "/i")?;
        let git_dir = slashed(&self.repository?.git_dir);
        let name = git_dir.rsplit('/').next()?.as_bytes();
        Some(pattern.matches(git_dir.trim_start_matches('/').as_bytes(), name, true))
    }
}
