//! What one turn remembers for the next, in a folder that the agent cannot reach.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Where a project was when an agent last worked in it. The agent may have rearranged it since.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Place {
    /// The project, without links.
    pub(super) real: PathBuf,
    /// The top of its checkout.
    pub(super) top: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub(super) struct Notes(PathBuf);

impl Notes {
    pub(super) fn new(folder: &Path) -> Self {
        Self(folder.to_owned())
    }

    pub(super) fn has_passed_self_test(&self) -> bool {
        fs::read_to_string(self.0.join("self-test")).is_ok_and(|passed| passed == system())
    }

    pub(super) fn note_self_test(&self) -> io::Result<()> {
        self.write(&self.0.join("self-test"), system().as_bytes())
    }

    pub(super) fn place(&self, project: &Path) -> Option<Place> {
        serde_json::from_slice(&fs::read(self.place_file(project)).ok()?).ok()
    }

    pub(super) fn note_place(&self, project: &Path, place: &Place) -> io::Result<()> {
        // JSON cannot hold a path that is not UTF-8, and such a project gets no note.
        serde_json::to_vec(place)
            .map_or(Ok(()), |json| self.write(&self.place_file(project), &json))
    }

    pub(super) fn place_file(&self, project: &Path) -> PathBuf {
        self.0.join(format!("project-{}.json", short_hash(project)))
    }

    /// Other sessions read these files without a lock, so each is replaced in one step.
    fn write(&self, file: &Path, content: &[u8]) -> io::Result<()> {
        if fs::read(file).is_ok_and(|old| old == content) {
            return Ok(());
        }
        super::temporary::create_private(&self.0)?;
        let mut draft = tempfile::NamedTempFile::new_in(&self.0)?;
        draft.write_all(content)?;
        draft.persist(file)?;
        Ok(())
    }
}

/// Twelve hexadecimal digits that stand for a path.
pub(super) fn short_hash(path: &Path) -> String {
    let hash = Sha256::digest(path.as_os_str().as_encoded_bytes());
    format!("{hash:x}")[..12].to_owned()
}

/// A new kernel, machine or release of this crate is tested again.
fn system() -> String {
    #[cfg(unix)]
    let kernel = format!("{:?}", rustix::system::uname());
    #[cfg(not(unix))]
    let kernel = "";
    format!(
        "{} {} {kernel}\n",
        env!("CARGO_PKG_VERSION"),
        env::consts::OS
    )
}
