//! Reads the user's settings files, and plans their copies.

use std::path::{Path, PathBuf};
use std::{fs, io};

use encoding_rs::{Encoding, UTF_8};

use super::state::Plan;
use crate::detect::project_files;
use crate::home::Entry;
use crate::settings::Sandboxing;

const MAX_FILE_BYTES: u64 = 4 << 20;
const MAX_LOCK_FILE_BYTES: usize = 32 << 20;

impl Plan<'_> {
    /// A file of the user's. One that is missing is no fault; one that cannot be read warns.
    pub(crate) fn bytes(&mut self, file: &Path) -> Option<Vec<u8>> {
        self.shared.searched.push(file.to_owned());
        let content = fs::metadata(file).and_then(|metadata| match metadata.len() {
            // Such as `/dev/null`, by which users turn a file off.
            _ if !metadata.is_file() => Err(io::ErrorKind::NotFound.into()),
            // Junie could turn it into a link to a credential, or name any folder as a cache.
            _ if self.sandboxing != Sandboxing::Off && self.user.is_in_project(file) => {
                let reason = "it lies in the project, where Junie could rewrite it";
                Err(io::Error::other(reason))
            }
            0..=MAX_FILE_BYTES => fs::read(file),
            _ => Err(io::Error::other("it is over 4 MiB")),
        });
        let is_missing = |cause: &io::Error| {
            use io::ErrorKind::{NotADirectory, NotFound};
            matches!(cause.kind(), NotFound | NotADirectory)
        };
        if let Some(cause) = content.as_ref().err().filter(|cause| !is_missing(cause)) {
            self.unusable(file, &cause.to_string());
        }
        let content = content.ok()?;
        self.shared.sources.push(file.to_owned());
        Some(content)
    }

    /// Like [`Plan::bytes`], for UTF-8, or UTF-16 with a BOM. Lines end in `\n`.
    pub(crate) fn text(&mut self, file: &Path) -> Option<String> {
        self.text_in(file, |_| UTF_8)
    }

    /// Like [`Plan::text`], for a format that has its own rule for a file without a BOM.
    pub(crate) fn text_in(
        &mut self,
        file: &Path,
        encoding: fn(&[u8]) -> &'static Encoding,
    ) -> Option<String> {
        let bytes = self.bytes(file)?;
        let (text, ..) = encoding(&bytes).decode(&bytes);
        Some(text.replace("\r\n", "\n").replace('\r', "\n"))
    }

    /// The text of each of the project's lock files of this name.
    pub(crate) fn lock_files(&self, name: &str) -> Vec<String> {
        let files = project_files(self.user.project, name).into_iter();
        files
            .filter_map(|file| junie_document::read_text_file(&file, MAX_LOCK_FILE_BYTES).ok())
            .collect()
    }

    /// Puts a file at `place` below the session's home, and returns its whole path.
    pub(crate) fn file(&mut self, place: impl AsRef<Path>, content: impl Into<Vec<u8>>) -> PathBuf {
        let (place, content) = (
            place.as_ref(),
            self.credentials.without_keys(content.into()),
        );
        self.shared
            .entries
            .insert(place.to_owned(), Entry::File(content));
        self.session_home.join(place)
    }

    /// Copies a file of a kind that holds no credentials, if there is one.
    pub(crate) fn copy(&mut self, file: &Path, place: &str) {
        if let Some(text) = self.text(file) {
            self.file(place, text);
        }
    }

    pub(crate) fn unusable(&mut self, file: &Path, reason: &str) {
        self.hide(file);
        let file = file.display();
        self.incomplete(&format!("{file} is left out: {reason}; correct or move it"));
    }
}
