//! The one search of `PATH`.

use std::env;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::{Error, Writable};

/// Linux reads no more of a script's first line.
const MAX_SHEBANG_BYTES: u64 = 256;
const SYSTEM_FOLDERS: [&str; 4] = ["/usr", "/bin", "/opt/homebrew", "/run/current-system"];

/// Each program called `name` in `folders`, in order. On Windows its ending may be left out.
pub fn programs_in(
    name: &str,
    folders: impl IntoIterator<Item = PathBuf>,
) -> impl Iterator<Item = PathBuf> {
    let files = folders.into_iter().map(move |folder| folder.join(name));
    files.filter_map(|file| which::which(file).ok())
}

impl Writable {
    /// The program that `name` means to a shell in `folder`: a path as it is, and a bare name as
    /// [`find_program`](Self::find_program) finds it.
    ///
    /// # Errors
    ///
    /// [`Error::Writable`] if the agent could have written it.
    pub fn program(
        &self,
        name: &str,
        folder: &Path,
        search_path: &str,
    ) -> Result<Option<PathBuf>, Error> {
        if !name.contains(std::path::is_separator) {
            return self.find_program(name, search_path);
        }
        let found = programs_in(name, [folder.to_owned()]).next();
        if let Some(program) = &found {
            self.check_program("the program", program)?;
        }
        Ok(found)
    }

    /// The first program called `name` on `search_path` that the agent cannot have written, or
    /// else the first in a closable folder. Relative entries, which mean the project, do not count.
    ///
    /// # Errors
    ///
    /// [`Error::Writable`] if the only such programs are the agent's to write.
    pub fn find_program(&self, name: &str, search_path: &str) -> Result<Option<PathBuf>, Error> {
        let folders = env::split_paths(search_path).filter(|folder| folder.is_absolute());
        let (mut closable, mut refusal) = (None, None);
        for program in programs_in(name, folders) {
            match self.check_program("the program", &program) {
                Ok(()) if !self.may_have_changed(&program) => return Ok(Some(program)),
                Ok(()) => closable = closable.or(Some(program)),
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        match (closable, refusal) {
            (None, Some(error)) => Err(error),
            (found, _) => Ok(found),
        }
    }

    /// Like [`find_program`](Self::find_program), but the system's own copy comes first. Use it
    /// where any copy will do, and the agent may have had more folders than are known.
    pub fn find_system_program(&self, name: &str, search_path: &str) -> Option<PathBuf> {
        let is_systems = |folder: &PathBuf| SYSTEM_FOLDERS.iter().any(|it| folder.starts_with(it));
        let mut of_system = programs_in(name, env::split_paths(search_path).filter(is_systems));
        let own = of_system.find(|program| !self.may_have_changed(program));
        own.or_else(|| self.find_program(name, search_path).ok()?)
    }

    /// Like [`check`](Self::check), and also for the interpreter that a script's `#!` line names.
    ///
    /// # Errors
    ///
    /// As [`check`](Self::check).
    pub fn check_program(&self, what: &str, program: &Path) -> Result<(), Error> {
        if self.is_empty() {
            return Ok(());
        }
        self.check(what, program)?;
        interpreter(program).map_or(Ok(()), |path| self.check("the interpreter", &path))
    }
}

pub(crate) fn interpreter(script: &Path) -> Option<PathBuf> {
    // Opening a pipe would wait for ever.
    let file = script.is_file().then(|| File::open(script))?.ok()?;
    let mut head = Vec::new();
    file.take(MAX_SHEBANG_BYTES).read_to_end(&mut head).ok()?;
    let line = String::from_utf8_lossy(head.strip_prefix(b"#!")?);
    let path = PathBuf::from(line.lines().next()?.split_whitespace().next()?);
    path.is_absolute().then_some(path)
}
