//! A path, made absolute and normal as text, for any platform.

use std::path::PathBuf;

use crate::arg::{Arg, Origin, UNKNOWN};
use crate::wildcard::may_expand_to;

const DEVICES: &str = "/dev/null /dev/stdout /dev/stderr /dev/tty /dev/fd/? /dev/fd/??";

/// `/a/b` or `/c:/a/b`. The root is empty, and a path with an unknown start begins with [`UNKNOWN`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Location {
    /// The path.
    pub path: Arg,
    /// Whether only relative steps lead here from the project.
    pub is_from_project: bool,
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [drive, b':', ..] if drive.is_ascii_alphabetic())
        && matches!(path.as_bytes().get(2), None | Some(b'/' | b'\\'))
}

impl Location {
    /// An absolute path.
    pub fn absolute(path: &str) -> Self {
        Self::default().join(&Arg::literal(path))
    }

    /// The absolute path of the project.
    pub fn project(path: &str) -> Self {
        Self {
            is_from_project: true,
            ..Self::absolute(path)
        }
    }

    /// Whether writing here changes no file, as with `/dev/null`.
    pub fn is_device(&self) -> bool {
        let mut devices = DEVICES.split(' ');
        self.text().starts_with("/dev/") && devices.any(|device| may_expand_to(device, self.text()))
    }

    pub(crate) fn unknown(origin: Origin) -> Self {
        Self {
            path: Arg::unknown(origin),
            is_from_project: false,
        }
    }

    /// The path as text.
    pub fn text(&self) -> &str {
        &self.path.text
    }

    fn is_on_windows(&self) -> bool {
        self.text().strip_prefix('/').is_some_and(has_drive)
    }

    /// Where a path leads from this folder. Both kinds of slash separate.
    pub fn join(&self, step: &Arg) -> Self {
        let text = step.text.strip_prefix(r"\\?\").unwrap_or(&step.text);
        let mut names = text.split(['/', '\\']);
        let mut joined = if text.starts_with(UNKNOWN) && step.origin != Origin::Listing {
            names.next();
            Self::unknown(step.origin)
        } else if text.starts_with(['/', '\\']) || has_drive(text) {
            Self::default()
        } else {
            self.clone()
        };
        joined.path.is_pattern |= step.is_pattern;
        joined.path.origin = joined.path.origin.max(step.origin);
        for name in names {
            // Git Bash writes `C:\` as `/c/`.
            let is_drive = self.is_on_windows() && joined.text().is_empty() && name.len() == 1;
            joined.push(name);
            if is_drive && name != "." {
                joined.path.text.push(':');
            }
        }
        joined
    }

    fn push(&mut self, name: &str) {
        let path = &mut self.path.text;
        match name {
            "" | "." => {}
            ".." => {
                let parent = path.rfind('/').unwrap_or(0);
                if path[parent..].contains(UNKNOWN) {
                    *self = Self::unknown(self.path.origin.max(Origin::Inherited));
                } else {
                    path.truncate(parent);
                }
            }
            _ => path.extend(["/", name]),
        }
    }

    /// The path as the platform writes it.
    pub fn to_path(&self) -> PathBuf {
        match self.text() {
            "" => "/".into(),
            text if self.is_on_windows() => text[1..].into(),
            text => text.into(),
        }
    }

    /// The names that make up the path.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.text().split('/').filter(|name| !name.is_empty())
    }

    /// The last name.
    pub fn name(&self) -> &str {
        self.names().next_back().unwrap_or_default()
    }

    /// The rest of the path, if it is this folder or lies below it.
    pub fn below(&self, folder: &Self) -> Option<&str> {
        let (start, rest) = self.text().split_at_checked(folder.text().len())?;
        let is_same = start == folder.text()
            || (folder.is_on_windows() && start.eq_ignore_ascii_case(folder.text()));
        (is_same && (rest.is_empty() || rest.starts_with('/')))
            .then(|| rest.trim_start_matches('/'))
    }

    /// Whether one of its names can stand for `known`. As in a shell, `*` skips hidden files.
    pub fn may_name(&self, name: &str, known: &str) -> bool {
        let may_match = self.path.is_pattern && (name.starts_with('.') || !known.starts_with('.'));
        name.eq_ignore_ascii_case(known) || (may_match && may_expand_to(name, known))
    }

    /// Whether it can be `other`, or a folder above it.
    pub fn may_hold(&self, other: &Self) -> bool {
        let mut others = other.names();
        self.names().all(|name| {
            others
                .next()
                .is_some_and(|known| self.may_name(name, known))
        })
    }
}
