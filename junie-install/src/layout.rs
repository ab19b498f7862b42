//! Where installs live. Everything under `npm/` is shared with One Works' own adapter.

use std::fs::{self, DirBuilder};
use std::io;
use std::path::{Path, PathBuf};

use junie_env::Vars;
use sha2::{Digest, Sha256};

use crate::plan::Package;
use crate::{Error, store};

const MAX_SLUG_BYTES: usize = 48;

pub(crate) struct Layout {
    bootstrap: PathBuf,
}

impl Layout {
    /// The folder that `JUNIE_ADAPTER_CACHE` names, laid out as One Works' is.
    pub(crate) fn chosen(vars: &Vars) -> Result<Option<Self>, Error> {
        let Some(folder) = vars.non_blank("JUNIE_ADAPTER_CACHE").map(Path::new) else {
            return Ok(None);
        };
        // No shell expands the `~` in a CI file or a unit file.
        let bootstrap = match folder.strip_prefix("~") {
            Ok(below_home) => junie_env::real_home(vars)?.join(below_home),
            Err(_) => std::path::absolute(folder).map_err(Error::io(folder))?,
        };
        Ok(Some(Self { bootstrap }))
    }

    pub(crate) fn one_works(vars: &Vars) -> Result<Self, Error> {
        Ok(Self {
            bootstrap: junie_env::bootstrap_dir(vars)?,
        })
    }

    pub(crate) fn root(&self) -> &Path {
        &self.bootstrap
    }

    /// `HOME` for npm and for probes.
    pub(crate) fn home(&self) -> PathBuf {
        self.bootstrap.join("npm").join("junie-runtime-home")
    }

    /// The store that the npm package's install script fills.
    pub(crate) fn store(&self) -> PathBuf {
        store::in_home(&self.home())
    }

    pub(crate) fn npm_prefix(&self, package: &Package) -> PathBuf {
        self.inner_bootstrap()
            .join("npm")
            .join(segment(&package.name))
            .join(segment(&package.version))
    }

    pub(crate) fn npm_cache(&self) -> PathBuf {
        self.inner_bootstrap().join("npm-cache")
    }

    /// Apart from the store, where an install script may replace a folder that is in use.
    pub(crate) fn archive(&self, release: &str) -> PathBuf {
        self.bootstrap.join("junie-adapter").join(release)
    }

    pub(crate) fn probe_file(&self, executable: &Path) -> PathBuf {
        let name = format!(
            "{:x}",
            Sha256::digest(executable.as_os_str().as_encoded_bytes())
        );
        self.bootstrap
            .join("junie-adapter")
            .join("probes")
            .join(name)
    }

    fn inner_bootstrap(&self) -> PathBuf {
        self.home().join(".oneworks").join("bootstrap")
    }
}

fn segment(value: &str) -> String {
    let lower = value.to_lowercase();
    let is_kept = |character: char| character.is_ascii_alphanumeric() || "._-".contains(character);
    let words: Vec<&str> = lower
        .split(|character| !is_kept(character))
        .filter(|word| !word.is_empty())
        .collect();
    let slug = words.join("-");
    let slug = Some(slug.trim_matches('-'))
        .filter(|slug| !slug.is_empty())
        .unwrap_or("cli");
    format!(
        "{}--{:x}",
        &slug[..slug.len().min(MAX_SLUG_BYTES)],
        Sha256::digest(value)
    )
}

/// `path` with a suffix, which `with_extension` would put in place of a version's last number.
pub(crate) fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut sibling = path.as_os_str().to_owned();
    sibling.push(suffix);
    sibling.into()
}

pub(crate) fn create_dir(folder: &Path) -> Result<(), Error> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(folder)
        .map_err(Error::io(folder))
}

pub(crate) fn remove_dir(folder: &Path) -> Result<(), Error> {
    match fs::remove_dir_all(folder) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other.map_err(Error::io(folder)),
    }
}

/// An empty folder that is removed on drop.
pub(crate) struct Scratch(pub(crate) PathBuf);

impl Scratch {
    pub(crate) fn new(folder: PathBuf) -> Result<Self, Error> {
        remove_dir(&folder)?;
        create_dir(&folder)?;
        Ok(Self(folder))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = remove_dir(&self.0);
    }
}

/// Puts a finished folder in the place of whatever is at `target`.
pub(crate) fn move_into_place(finished: &Path, target: &Path) -> Result<(), Error> {
    remove_dir(target)?;
    fs::rename(finished, target).map_err(Error::io(target))
}

#[cfg(test)]
mod tests {
    use super::segment;

    #[test]
    fn segments_are_one_works_own() {
        assert!(segment("@jetbrains/junie").starts_with("jetbrains-junie--3fb5500d"));
        assert!(segment("2651.4.0").starts_with("2651.4.0--c1c32895"));
        assert!(segment("//").starts_with("cli--"));
        assert_eq!(segment(&"a".repeat(99)).len(), 48 + 2 + 64);
    }
}
