//! The crate's entry point.

use crate::action::Action;
use crate::line;
use crate::location::Location;
use crate::parse::syntax::Dialect;

/// What is known of the shell in which a line starts.
#[derive(Clone, Debug)]
pub struct Shell {
    /// The top folder of the project, which `git rev-parse --show-toplevel` prints.
    pub project: Location,
    /// What `~` and `$HOME` stand for.
    pub home: Location,
    /// Each folder that it may be in. With none, it is in the project.
    pub folders: Vec<Location>,
    /// Variables whose values are known, beside `HOME`, `TMPDIR` and their like.
    pub variables: Vec<(String, String)>,
}

impl Shell {
    /// A shell that starts in `project`. Both paths are absolute.
    pub fn new(project: &str, home: &str) -> Self {
        Self {
            project: Location::project(project),
            home: Location::absolute(home),
            folders: Vec::new(),
            variables: Vec::new(),
        }
    }

    /// What the line would do, command by command. Nothing is run.
    pub fn read(&self, line: &str, dialect: Dialect) -> Vec<Action> {
        line::walk(line, dialect, self).0
    }
}
