//! The settings that a session keeps from one turn to the next.

mod file;
mod fingerprint;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use junie_protocol::PermissionMode;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::Error;
use fingerprint::Fingerprint;

/// What was said for a session, over and above the config. Its paths are absolute.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SessionSettings {
    /// Config keys, each by its path, such as `sandbox.mode`.
    pub keys: BTreeMap<String, Value>,
    /// Files and folders, each under the flag that named it, such as `mcp-config`.
    files: BTreeMap<String, Vec<PathBuf>>,
    /// The permission mode.
    pub permission_mode: Option<PermissionMode>,
    /// Whether the user's own config file is left out.
    pub no_user_config: bool,
    /// Options for Junie itself.
    pub junie_options: Vec<String>,
    /// By flag, what its files held when the user last named them.
    watched: BTreeMap<String, Fingerprint>,
    /// What a later release added, which must outlast a turn of this one.
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

impl SessionSettings {
    /// Remembers the files that the user has just named with `flag`, as they are now.
    pub fn name_files(&mut self, flag: &str, files: Vec<PathBuf>) {
        self.files.insert(flag.to_owned(), files);
        self.watched.remove(flag);
    }

    /// Remembers a permission mode, except `bypassPermissions`, which lasts one turn.
    pub fn name_permission_mode(&mut self, mode: PermissionMode) {
        if mode != PermissionMode::BypassPermissions {
            self.permission_mode = Some(mode);
        }
    }

    /// Every remembered file, with its flag.
    pub fn files(&self) -> impl Iterator<Item = (&str, &Path)> {
        let by_flag = self.files.iter();
        by_flag.flat_map(|(flag, files)| files.iter().map(|file| (flag.as_str(), file.as_path())))
    }

    /// The files that `flag` named, unchecked.
    pub fn named(&self, flag: &str) -> &[PathBuf] {
        self.files.get(flag).map_or(&[], Vec::as_slice)
    }

    /// The files that `flag` named, for a turn that is about to read them again.
    ///
    /// # Errors
    ///
    /// [`Error::RememberedFileMissing`], or [`Error::RememberedFileChanged`] for a watched one.
    pub fn files_of(&self, flag: &str) -> Result<&[PathBuf], Error> {
        let files = self.named(flag);
        if let Some(file) = files.iter().find(|file| !is_lasting(file)) {
            return Err(Error::RememberedFileMissing {
                flag: flag.to_owned(),
                file: file.clone(),
            });
        }
        match self.watched.get(flag).and_then(Fingerprint::changed_file) {
            Some(file) => Err(Error::RememberedFileChanged {
                flag: flag.to_owned(),
                file: file.to_owned(),
            }),
            None => Ok(files),
        }
    }

    /// Notes what `files` hold now, because Junie could change them. An earlier note stays.
    pub fn watch(&mut self, flag: &str, files: impl IntoIterator<Item = PathBuf>) {
        for file in files {
            self.watched.entry(flag.to_owned()).or_default().add(file);
        }
    }
}

/// Whether a path leads to something that a later turn can read again, unlike stdin or a pipe.
fn is_lasting(path: &Path) -> bool {
    let is_descriptor = ["/dev/fd", "/dev/stdin", "/proc/self"]
        .iter()
        .any(|folder| path.starts_with(folder));
    path.is_absolute() && !is_descriptor && (path.is_file() || path.is_dir())
}
