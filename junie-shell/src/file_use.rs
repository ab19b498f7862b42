//! What an action does with a file.

use crate::location::Location;

/// A way to use a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Sees its name or its size.
    Look,
    /// Is an argument of an unknown program, so it may be read, or be no file at all.
    Mention,
    /// Reads it.
    Read,
    /// Reads it and everything below it.
    ReadTree,
    /// Creates or changes it.
    Write,
    /// Deletes it, or moves it away.
    Delete,
    /// Deletes it and everything below it.
    DeleteTree,
}

impl Access {
    /// Whether it writes or deletes.
    pub fn changes(self) -> bool {
        matches!(self, Self::Write | Self::Delete | Self::DeleteTree)
    }

    /// Whether it may show what the file holds.
    pub fn reads(self) -> bool {
        matches!(self, Self::Mention | Self::Read | Self::ReadTree)
    }
}

/// One use of one path.
#[derive(Clone, Debug)]
pub struct FileUse {
    /// Where the path leads.
    pub location: Location,
    /// What is done there.
    pub access: Access,
    /// Whether it lies in a folder that the same line has surely made, and filled only with new files.
    pub is_new: bool,
}

impl FileUse {
    /// A use of something that may have been there before.
    pub fn new(location: Location, access: Access) -> Self {
        Self {
            location,
            access,
            is_new: false,
        }
    }
}
