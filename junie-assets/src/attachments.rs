//! Images and files that came with a message as data. Junie takes only text, so each is written
//! into the session, and the prompt names its path.

use std::borrow::Cow;
use std::fmt;
use std::path::PathBuf;

use junie_env::SessionDir;
use junie_env::files::{self, Durability};
use junie_scrub::{KnownSecrets, Scrub};
use sha2::{Digest, Sha256};

use crate::error::Error;

const MAX_NAME_BYTES: usize = 100;

/// A file for Junie to open. It stays in the session, so that later turns can open it too.
#[derive(Clone)]
pub struct Attachment {
    /// A folder named after the content, then the file's name.
    place: PathBuf,
    content: Vec<u8>,
}

impl Attachment {
    /// The largest attachment: 20 MiB.
    pub const MAX_BYTES: usize = 20 << 20;

    /// `name` may be any text. The file gets its last part, with `_` for each unusual character.
    ///
    /// # Errors
    ///
    /// `junie_attachment_too_large` past [`MAX_BYTES`](Self::MAX_BYTES).
    pub fn new(name: &str, content: Vec<u8>) -> Result<Self, Error> {
        let name = file_name(name);
        if content.len() > Self::MAX_BYTES {
            return Err(Error::AttachmentTooLarge(name));
        }
        let digest = format!("{:.16x}", Sha256::digest(&content));
        let place = PathBuf::from(digest).join(name);
        Ok(Self { place, content })
    }

    /// Where a turn of this session puts the file.
    pub fn path(&self, dir: &SessionDir) -> PathBuf {
        folder(dir).join(&self.place)
    }

    /// A key is kept from Junie in a text file as it is in the prompt.
    fn content_without(&self, secrets: &KnownSecrets) -> Cow<'_, [u8]> {
        match str::from_utf8(&self.content) {
            Ok(text) => Cow::Owned(secrets.scrub(text).into_owned().into_bytes()),
            Err(_) => Cow::Borrowed(&self.content),
        }
    }
}

impl fmt::Debug for Attachment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Attachment").finish_non_exhaustive()
    }
}

/// Gives the folder of the session's attachments, if this turn or an earlier one had any.
pub(crate) fn write_all(
    attachments: &[Attachment],
    dir: &SessionDir,
    secrets: &KnownSecrets,
) -> Result<Option<PathBuf>, Error> {
    for attachment in attachments {
        let file = attachment.path(dir);
        // A turn without a sandbox may have left a link here.
        if let Some(link) = file.parent().filter(|parent| parent.is_symlink()) {
            files::remove(link)?;
        }
        let content = attachment.content_without(secrets);
        files::write_bytes(&file, &content, Durability::Scratch)?;
    }
    Ok(Some(folder(dir)).filter(|folder| folder.is_dir()))
}

fn folder(dir: &SessionDir) -> PathBuf {
    dir.root().join("attachments")
}

/// A long name keeps its end, because the extension tells Junie what the file is.
fn file_name(name: &str) -> String {
    let last_part = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let is_usual = |letter: char| letter.is_alphanumeric() || matches!(letter, '.' | '-');
    let plain = last_part.replace(|letter| !is_usual(letter), "_");
    let start = plain.ceil_char_boundary(plain.len().saturating_sub(MAX_NAME_BYTES));
    match plain[start..].trim_end_matches('.') {
        "" => "attachment".to_owned(),
        name => name.to_owned(),
    }
}
