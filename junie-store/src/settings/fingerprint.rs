//! Notices when a settings file has changed.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// More than any settings file may hold, so what lies beyond cannot matter.
const MAX_BYTES: u64 = 16 << 20;

/// The SHA-256 of each of some files. A folder stands for the files directly in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Fingerprint(BTreeMap<PathBuf, String>);

impl Fingerprint {
    pub(super) fn add(&mut self, path: PathBuf) {
        self.0.entry(path).or_insert_with_key(|path| digest(path));
    }

    pub(super) fn changed_file(&self) -> Option<&Path> {
        let (path, _) = self.0.iter().find(|(path, then)| digest(path) != **then)?;
        Some(path)
    }
}

fn digest(path: &Path) -> String {
    let mut files: Vec<PathBuf> = match fs::read_dir(path) {
        Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
        Err(_) => vec![path.to_owned()],
    };
    files.sort();
    let mut all = Sha256::new();
    // Opening a FIFO would block.
    for file in files.iter().filter(|file| file.is_file()) {
        let mut content = Sha256::new();
        let read =
            File::open(file).and_then(|file| io::copy(&mut file.take(MAX_BYTES), &mut content));
        all.update(file.as_os_str().as_encoded_bytes());
        all.update([0, u8::from(read.is_ok())]);
        all.update(content.finalize());
    }
    format!("{:x}", all.finalize())
}
