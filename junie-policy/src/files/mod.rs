//! Paths: where they lead, and what is kept there.

pub(crate) mod glob;
pub(crate) mod kinds;
pub(crate) mod location;
pub(crate) mod places;

use location::Location;

/// What a call does with a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    /// Sees its name or its size.
    Look,
    /// Is an argument of a program that nobody knows, so it may be read, or be no file at all.
    Mention,
    Read,
    /// Reads it and everything below it.
    ReadTree,
    Write,
    Delete,
    /// Deletes it and everything below it.
    DeleteTree,
}

impl Access {
    pub(crate) fn changes(self) -> bool {
        matches!(self, Self::Write | Self::Delete | Self::DeleteTree)
    }

    pub(crate) fn reads(self) -> bool {
        matches!(self, Self::Mention | Self::Read | Self::ReadTree)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct FileUse {
    pub(crate) location: Location,
    pub(crate) access: Access,
}
