//! Where an agent's shell may be, since it may keep its folder from one call to the next.

use std::path::Path;

use junie_shell::Location;

/// With more than this, folders in the project are forgotten first.
const MOST_FOLDERS: usize = 5;

/// The folders, beside the project's, in which the next line may start. Keep one for each turn.
///
/// Call [`forget_missing`](Self::forget_missing), then [`Judge::judge_in`](crate::Judge::judge_in),
/// and [`Judge::follow`](crate::Judge::follow) if the call runs.
#[derive(Clone, Debug, Default)]
pub struct ShellFolders {
    /// Where the last line ends if each of its `cd`s succeeds.
    latest: Vec<Folder>,
    /// Where that line started.
    earlier: Vec<Folder>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Folder {
    pub(crate) location: Location,
    pub(crate) is_in_project: bool,
}

impl ShellFolders {
    /// A `cd` to a folder that does not exist has left the shell where it was. A folder outside the
    /// project is kept all the same, since it may be one that the caller cannot see.
    pub fn forget_missing(&mut self, is_folder: impl Fn(&Path) -> bool) {
        let is_missing = |folder: &Folder| {
            folder.location.path.is_known()
                && !folder.location.path.is_pattern
                && !is_folder(&folder.location.to_path())
        };
        let earlier = std::mem::take(&mut self.earlier);
        if self.latest.iter().any(is_missing) {
            self.latest
                .retain(|folder| !(folder.is_in_project && is_missing(folder)));
            self.extend(earlier);
        }
    }

    pub(crate) fn locations(&self) -> impl Iterator<Item = &Location> {
        self.latest.iter().map(|folder| &folder.location)
    }

    pub(crate) fn move_to(&mut self, folders: impl IntoIterator<Item = Folder>) {
        self.earlier = std::mem::take(&mut self.latest);
        self.extend(folders);
    }

    fn extend(&mut self, folders: impl IntoIterator<Item = Folder>) {
        for folder in folders {
            if !self.latest.contains(&folder) {
                self.latest.push(folder);
            }
        }
        self.latest.sort_by_key(|folder| folder.is_in_project);
        self.latest.truncate(MOST_FOLDERS);
    }
}
