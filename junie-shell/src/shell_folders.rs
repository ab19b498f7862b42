//! Where an agent's shell may be, since it may keep its folder from one call to the next.

use std::path::Path;

use crate::location::Location;
use crate::parse::syntax::Dialect;
use crate::shell::Shell;

/// With more than this, folders in the project are forgotten first.
const MOST_FOLDERS: usize = 5;

/// The folders in which the next line starts, if the shell keeps its folder between lines.
///
/// Before each line call [`forget_missing`](Self::forget_missing), and if the line runs,
/// [`follow`](Self::follow).
#[derive(Clone, Debug, Default)]
pub struct ShellFolders {
    /// Where the last line ends if each of its `cd`s succeeds.
    latest: Vec<Folder>,
    /// Where that line started.
    earlier: Vec<Folder>,
}

#[derive(Clone, Debug, PartialEq)]
struct Folder {
    location: Location,
    is_in_project: bool,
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

    /// Each folder that the shell may be in. There is none before the first line.
    pub fn locations(&self) -> impl Iterator<Item = &Location> {
        self.latest.iter().map(|folder| &folder.location)
    }

    /// Notes where a line leaves the shell. The first line starts in the folders of `shell`.
    pub fn follow(&mut self, mut shell: Shell, line: &str, dialect: Dialect) {
        if !self.latest.is_empty() {
            shell.folders = self.locations().cloned().collect();
        }
        let folders = crate::line::walk(line, dialect, &shell)
            .1
            .into_iter()
            .map(|location| Folder {
                is_in_project: location.below(&shell.project).is_some(),
                location,
            });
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
