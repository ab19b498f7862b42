//! The text of config files, and the secrets that they name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use junie_env::{ChildEnv, EnvSource, PassedSecret, ProcessEnv};
use junie_scrub::KnownSecrets;
use junie_session::{Config, Error};

use crate::inputs::Input;

/// A config may be stdin or a pipe, which can be read only once.
static TEXTS: Mutex<BTreeMap<PathBuf, Result<String, Error>>> = Mutex::new(BTreeMap::new());

pub(super) fn read(file: &Path) -> Result<String, Error> {
    let mut texts = TEXTS.lock().unwrap_or_else(PoisonError::into_inner);
    let read = || Input::new("the config", file).text(Config::MAX_BYTES);
    texts.entry(file.to_owned()).or_insert_with(read).clone()
}

/// `known`, and the values of the `passSecrets` in these files. They are needed before a config
/// is checked, since the message that refuses it may not show them.
pub(crate) fn with_secrets_of(files: &[PathBuf], known: &KnownSecrets) -> KnownSecrets {
    let texts = files.iter().filter_map(|file| read(file).ok());
    with_values_of(
        texts.flat_map(|text| Config::passed_secrets_in(&text)),
        known,
    )
}

/// `known`, and the values that these variables have now.
pub(crate) fn with_values_of(
    names: impl IntoIterator<Item = PassedSecret>,
    known: &KnownSecrets,
) -> KnownSecrets {
    let passed = ChildEnv {
        pass_secrets: names.into_iter().collect(),
        ..ChildEnv::default()
    };
    match passed.pass_secrets.is_empty() {
        true => known.clone(),
        false => known.union(&passed.secrets(&ProcessEnv.vars()).known),
    }
}
