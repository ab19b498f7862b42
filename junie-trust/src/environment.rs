//! The variables by which programs find more code to run.

use std::env;
use std::path::Path;

use crate::Writable;

/// Each holds a path, or a list of them like `PATH`.
#[rustfmt::skip]
const CODE_PATHS: &[&str] = &[
    "PATH", "LD_LIBRARY_PATH", "LD_PRELOAD", "LD_AUDIT", "DYLD_LIBRARY_PATH", "DYLD_INSERT_LIBRARIES",
    "DYLD_FALLBACK_LIBRARY_PATH", "BASH_ENV", "ZDOTDIR", "PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE",
    "PYTHONPYCACHEPREFIX", "VIRTUAL_ENV", "UV_PROJECT", "UV_PROJECT_ENVIRONMENT", "CONDA_PREFIX",
    "PYENV_DIR", "NODE_PATH", "CLASSPATH", "JAVA_HOME", "RUBYLIB", "GEM_HOME", "GEM_PATH",
    "BUNDLE_GEMFILE", "PERL5LIB", "PERLLIB", "GOPATH", "GOWORK", "CARGO_TARGET_DIR",
];
/// Each holds options, which can name code to load.
#[rustfmt::skip]
const CODE_OPTIONS: &[&str] = &[
    "NODE_OPTIONS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "RUBYOPT", "PERL5OPT",
];
/// To many programs, an empty or missing `PATH` means the working folder.
const SYSTEM_PATH: &str = "/usr/bin:/bin";

impl Writable {
    /// `vars` for a program that runs outside the sandbox, so that it loads no code of the agent's.
    /// With no writable folder, nothing changes.
    pub fn environment<'v>(
        &self,
        vars: impl IntoIterator<Item = (&'v str, &'v str)>,
    ) -> Vec<(String, String)> {
        let kept = vars.into_iter().filter_map(|(name, value)| {
            let value = match name {
                _ if self.is_empty() => value.to_owned(),
                "PATH" => (self.own_entries(value)).unwrap_or_else(|| SYSTEM_PATH.to_owned()),
                _ if CODE_PATHS.contains(&name) => self.own_entries(value)?,
                _ if CODE_OPTIONS.contains(&name) && self.is_named_in(value) => return None,
                _ => value.to_owned(),
            };
            Some((name.to_owned(), value))
        });
        kept.collect()
    }

    /// The entries of a list that are not the agent's. `None` if that leaves none.
    fn own_entries(&self, list: &str) -> Option<String> {
        let entries = env::split_paths(list);
        let own = entries.filter(|entry| entry.is_absolute() && !self.may_have_changed(entry));
        let list = env::join_paths(own).ok()?.into_string().ok()?;
        Some(list).filter(|list| !list.is_empty())
    }

    /// Whether options such as `--require /app/a.js` or `-I/app/lib` name a path of the agent's.
    fn is_named_in(&self, options: &str) -> bool {
        let words = options.split([' ', '"', '\'', '=', ':']);
        let mut paths = words.filter_map(|word| word.get(word.find('/')?..));
        paths.any(|path| self.may_have_changed(Path::new(path)))
    }
}
