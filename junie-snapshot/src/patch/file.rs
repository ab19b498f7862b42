//! The change of one file, as people think of it: a rename is one change, and folders are none.

use std::collections::HashMap;
use std::fmt;

use super::format::{self, Side};
use super::text::{self, LineCounts};
use crate::{Change, Content, Error, Node, Origin, Secrets, Store, TreePath};

/// A file or link that was added, deleted, modified or renamed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileDiff {
    /// Where it is afterwards, or was until it was deleted.
    pub path: TreePath,
    /// Where it was, if it was renamed.
    pub renamed_from: Option<TreePath>,
    /// `None` if it was added.
    pub before: Option<Node>,
    /// `None` if it was deleted.
    pub after: Option<Node>,
}

/// Why a patch cannot show a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Omission {
    /// It is past the size that is stored.
    TooLarge,
    /// It could not be read.
    Unreadable,
    /// It held a secret before, so no patch without that secret would apply to it.
    HeldSecret,
    /// It is the `.git` file of a submodule or worktree, which `git apply` refuses.
    GitFile,
}

/// The end of a sentence.
impl fmt::Display for Omission {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::TooLarge => "it is too large for a snapshot",
            Self::Unreadable => "it could not be read",
            Self::HeldSecret => "it held a key",
            Self::GitFile => "Git applies no patch to a `.git` file",
        })
    }
}

/// The files among `changes`, sorted by path.
pub fn file_diffs(changes: &[Change]) -> Vec<FileDiff> {
    let file = |node: Option<Node>| node.filter(|node| !node.is_folder());
    let by_path: HashMap<_, _> = changes.iter().map(|it| (&it.path, it)).collect();
    let source = |change: &Change| match &change.origin {
        Some(Origin::Path(path)) => by_path.get(path).copied(),
        _ => None,
    };
    let renames: HashMap<&TreePath, &Change> = changes
        .iter()
        .filter_map(|new| Some((&new.path, source(new)?)))
        .collect();
    let mut sources: Vec<&TreePath> = renames.values().map(|old| &old.path).collect();
    sources.sort();

    let is_listed = |it: &&Change| it.touches_file() && sources.binary_search(&&it.path).is_err();
    let diff = |change: &Change| {
        let old = renames.get(&change.path);
        FileDiff {
            path: change.path.clone(),
            renamed_from: old.map(|old| old.path.clone()),
            before: file(old.map_or(change.before, |old| old.before)),
            after: file(change.after),
        }
    };
    changes.iter().filter(is_listed).map(diff).collect()
}

impl FileDiff {
    /// Why [`FileDiff::patch`] is empty, if it cannot show this file.
    pub fn omission(&self) -> Option<Omission> {
        let content = |node: Option<Node>| node?.content();
        let mut paths = self.renamed_from.iter().chain([&self.path]);
        match (content(self.before), content(self.after)) {
            _ if paths.any(|path| path.name() == b".git") => Some(Omission::GitFile),
            (Some(Content::Redacted { .. }), _) => Some(Omission::HeldSecret),
            (Some(Content::TooLarge { .. }), _) | (_, Some(Content::TooLarge { .. })) => {
                Some(Omission::TooLarge)
            }
            (Some(Content::Unreadable { .. }), _) | (_, Some(Content::Unreadable { .. })) => {
                Some(Omission::Unreadable)
            }
            _ => None,
        }
    }

    /// The contents before and after, with a marker in place of each secret. A side without a file
    /// is empty. `None` if the store was never given one of them.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if the store has lost one.
    pub fn contents(
        &self,
        store: &Store,
        secrets: &dyn Secrets,
    ) -> Result<Option<[Vec<u8>; 2]>, Error> {
        let read = |node: Option<Node>| match node.and_then(|node| node.content()) {
            None => Ok(Some(Vec::new())),
            Some(content) => content.in_store().map(|it| store.read(it)).transpose(),
        };
        // A secret may have become known since the content was stored.
        let clean = |bytes: Vec<u8>| secrets.redact(&bytes).map_or(bytes, |it| it.bytes);
        let sides = read(self.before)?.zip(read(self.after)?);
        Ok(sides.map(|(before, after)| [before, after].map(clean)))
    }

    /// This file's part of a patch that `git apply` takes. It is empty if there is an
    /// [omission](FileDiff::omission), or only a change of permissions that Git does not record.
    ///
    /// # Errors
    ///
    /// As for [`FileDiff::contents`].
    pub fn patch(&self, store: &Store, secrets: &dyn Secrets) -> Result<Vec<u8>, Error> {
        self.write_patch(store, secrets, text::is_text)
    }

    /// Like [`FileDiff::patch`], but a file that is not UTF-8 counts as binary.
    ///
    /// # Errors
    ///
    /// As for [`FileDiff::contents`].
    pub fn patch_as_text(&self, store: &Store, secrets: &dyn Secrets) -> Result<String, Error> {
        let is_text = |content: &[u8]| text::is_text(content) && str::from_utf8(content).is_ok();
        Ok(String::from_utf8_lossy(&self.write_patch(store, secrets, is_text)?).into_owned())
    }

    fn write_patch(
        &self,
        store: &Store,
        secrets: &dyn Secrets,
        is_text: fn(&[u8]) -> bool,
    ) -> Result<Vec<u8>, Error> {
        let contents = match self.omission() {
            None => self.contents(store, secrets)?,
            Some(_) => None,
        };
        let Some([before, after]) = contents else {
            return Ok(Vec::new());
        };
        let old_path = self.renamed_from.as_ref().unwrap_or(&self.path);
        Ok(format::patch(
            self.before.map(|node| Side::new(old_path, node, &before)),
            self.after.map(|node| Side::new(&self.path, node, &after)),
            is_text(&before) && is_text(&after),
        ))
    }
}

impl LineCounts {
    /// `None` if either content is binary.
    pub fn between(before: &[u8], after: &[u8]) -> Option<Self> {
        (text::is_text(before) && text::is_text(after)).then(|| text::count(before, after))
    }
}
