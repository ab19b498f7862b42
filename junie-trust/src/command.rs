//! A configured command that is to run outside the sandbox.

use std::path::{Path, PathBuf};

use crate::search::interpreter;
use crate::{Error, Route, Writable};

/// The first argument of these that is no option names the script. A version may follow the name.
#[rustfmt::skip]
const INTERPRETERS: &[&str] = &[
    "sh", "bash", "dash", "zsh", "python", "node", "ruby", "perl", "php", "lua", "env",
];
/// After one of these comes code or a module's name, and then that code's own arguments.
const NO_SCRIPT_OPTIONS: [&str; 3] = ["-c", "-e", "-m"];
/// A file with one of these endings is code wherever it stands, as in `uv run check.py`.
#[rustfmt::skip]
const SCRIPT_ENDINGS: &[&str] = &[
    "sh", "bash", "zsh", "py", "pyz", "js", "mjs", "cjs", "ts", "mts", "rb", "pl", "php", "lua", "jar",
    "java", "kts", "go",
];

/// A command that the agent cannot change, and that can run in any folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TrustedCommand {
    /// The program and its arguments. The program and any script have their whole paths.
    pub words: Vec<String>,
    /// The files that it runs. A closable folder that holds one must be closed.
    pub files: Vec<PathBuf>,
}

impl Writable {
    /// Finds the program of `words` and any script that it is given. Relative paths start at
    /// `folder`. It gives `None` if there is no such program.
    ///
    /// # Errors
    ///
    /// [`Error::Writable`] if the agent could have written the program or the script.
    pub fn command(
        &self,
        words: &[String],
        folder: &Path,
        search_path: &str,
    ) -> Result<Option<TrustedCommand>, Error> {
        let Some((name, args)) = words.split_first() else {
            return Ok(None);
        };
        let Some(program) = self.program(name, folder, search_path)? else {
            return Ok(None);
        };
        let mut command = TrustedCommand {
            words: vec![whole_path(&program)],
            files: interpreter(&program).into_iter().chain([program]).collect(),
        };
        let first_operand = script_position(name, args);
        for (position, arg) in args.iter().enumerate() {
            let file = folder.join(arg);
            if (first_operand == Some(position) || has_script_ending(&file)) && file.is_file() {
                self.check("the script", &file)?;
                command.words.push(whole_path(&file));
                command.files.push(file);
            } else {
                command.words.push(arg.clone());
            }
        }
        Ok(Some(command))
    }
}

fn script_position(program: &str, args: &[String]) -> Option<usize> {
    let name = Path::new(program).file_name()?.to_str()?;
    let name = name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.');
    let position = args.iter().position(|arg| !arg.starts_with('-'))?;
    let mut options = args.iter().take(position);
    let has_no_script = options.any(|option| NO_SCRIPT_OPTIONS.contains(&option.as_str()));
    (INTERPRETERS.contains(&name) && !has_no_script).then_some(position)
}

fn has_script_ending(file: &Path) -> bool {
    let ending = file.extension();
    ending.is_some_and(|ending| SCRIPT_ENDINGS.iter().any(|known| ending == *known))
}

/// The last link stays, because a virtual environment's Python goes by the name that started it.
fn whole_path(file: &Path) -> String {
    let folder = file.parent().and_then(|folder| Route::of(folder).ok());
    let path = match (folder, file.file_name()) {
        (Some(folder), Some(name)) => folder.real.join(name),
        _ => file.to_owned(),
    };
    path.to_string_lossy().into_owned()
}
