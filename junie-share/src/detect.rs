//! Which tools a project and a machine have.

use std::path::{Path, PathBuf};

use junie_env::Vars;

use crate::table::Share;
use crate::user::User;

impl Share {
    /// Whether the project, or a folder above it in its repository, is one of this tool's.
    pub fn is_in_project(self, project: &Path) -> bool {
        let has = |folder: &Path, name: &str| folder.join(name).exists();
        let top = project.ancestors().position(|folder| has(folder, ".git"));
        let mut folders = project.ancestors().take(1 + top.unwrap_or(0));
        folders.any(|folder| self.project_files().iter().any(|name| has(folder, name)))
    }

    /// The first of the tool's programs that is on `PATH`, outside the project.
    pub fn installed(self, ambient: &Vars, project: &Path) -> Option<&'static str> {
        self.program_of(&User::new(ambient, project).ok()?)
    }

    /// The file of a program on `PATH`, outside the project. On Windows it may be a batch file.
    pub fn find_program(name: &str, ambient: &Vars, project: &Path) -> Option<PathBuf> {
        User::new(ambient, project).ok()?.program(name)
    }

    fn program_of(self, user: &User<'_>) -> Option<&'static str> {
        let mut programs = self.programs().iter().copied();
        programs.find(|name| user.program(name).is_some())
    }

    /// A project's wrapper, such as `gradlew`, needs no program on `PATH`.
    pub(crate) fn is_used_by(self, user: &User<'_>) -> bool {
        self.program_of(user).is_some() || self.is_in_project(user.project)
    }
}
