//! What a snapshot knows of one path.

use serde::{Deserialize, Serialize};

use crate::Digest;

/// What is at a path. Devices, pipes and sockets count as nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Node {
    /// A folder.
    Folder {
        /// Its permission bits.
        mode: u32,
    },
    /// A regular file.
    File {
        /// Its permission bits.
        mode: u32,
        /// What it holds.
        content: Content,
    },
    /// A symbolic link.
    Link {
        /// The path that it points to.
        content: Content,
    },
}

/// The bytes of a file or link, as far as the store has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Content {
    /// The store has it under this digest.
    Stored(Digest),
    /// It holds a secret, so the store has only a copy without it.
    Redacted {
        /// The digest of the real content.
        digest: Digest,
        /// The digest of the copy.
        copy: Digest,
        /// The [fingerprint](crate::Secrets::fingerprint) of the secrets that were looked for.
        fingerprint: u32,
    },
    /// It is past [`Limits::file_bytes`](crate::Limits::file_bytes), and was not read.
    TooLarge {
        /// Its length in bytes.
        size: u64,
        /// When it last changed, in nanoseconds since 1970.
        changed: i64,
    },
    /// It could not be read.
    Unreadable {
        /// When it last changed, in nanoseconds since 1970.
        changed: i64,
    },
}

impl Node {
    /// `None` for a folder.
    pub fn content(&self) -> Option<Content> {
        match *self {
            Self::Folder { .. } => None,
            Self::File { content, .. } | Self::Link { content } => Some(content),
        }
    }

    /// Whether it is a folder.
    pub fn is_folder(&self) -> bool {
        matches!(self, Self::Folder { .. })
    }

    /// The same node with another content.
    pub fn holding(self, content: Content) -> Self {
        match self {
            Self::Folder { .. } => self,
            Self::File { mode, .. } => Self::File { mode, content },
            Self::Link { .. } => Self::Link { content },
        }
    }

    /// Whether the two are the same on disk, whatever secrets were known when each was recorded.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        let plain = |node: &Self| match node.content().and_then(Content::digest) {
            Some(digest) => node.holding(Content::Stored(digest)),
            None => *node,
        };
        plain(self) == plain(other)
    }
}

impl Content {
    /// The digest of the real bytes, if they were read.
    pub fn digest(self) -> Option<Digest> {
        match self {
            Self::Stored(digest) | Self::Redacted { digest, .. } => Some(digest),
            Self::TooLarge { .. } | Self::Unreadable { .. } => None,
        }
    }

    /// What the store has of it.
    pub fn in_store(self) -> Option<Digest> {
        match self {
            Self::Stored(copy) | Self::Redacted { copy, .. } => Some(copy),
            Self::TooLarge { .. } | Self::Unreadable { .. } => None,
        }
    }
}

pub(crate) fn are_same(one: Option<Node>, other: Option<Node>) -> bool {
    match (one, other) {
        (Some(one), Some(other)) => one.is_same_as(&other),
        (one, other) => one.is_none() && other.is_none(),
    }
}
