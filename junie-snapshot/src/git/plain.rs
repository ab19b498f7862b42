//! Runs Git on a repository's objects, under none of its settings.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use junie_trust::Writable;
use tempfile::TempDir;

use super::Repository;
use crate::{Error, files};

/// Settings that say how the repository's files are to be read. Each takes a plain word.
const FORMAT_SETTINGS: [(&str, &str); 6] = [
    ("extensions", "objectformat"),
    ("extensions", "refstorage"),
    ("core", "filemode"),
    ("core", "symlinks"),
    ("core", "ignorecase"),
    ("core", "autocrlf"),
];
/// The deepest files are in `info/commit-graphs`.
const OBJECTS_DEPTH: usize = 3;
const MAX_COPIED_BYTES: u64 = 256 << 20;

/// A temporary stand-in for a repository. It shares the objects and the working files, and has a
/// copy of the index. It has no hooks, remotes or programs to run, and no branches, so commits
/// are named by their ids.
#[derive(Debug)]
pub struct PlainGit {
    repository: Repository,
    stand_in: TempDir,
    program: PathBuf,
    variables: Vec<(String, String)>,
}

impl PlainGit {
    /// Makes the stand-in in `scratch`, a folder that nobody else can write.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if it cannot be written, or if Git would wait for ever on a pipe among the objects.
    pub fn new(repository: &Repository, scratch: &Path) -> Result<Self, Error> {
        if let Some(pipe) = special_file(&repository.common_dir.join("objects"), OBJECTS_DEPTH) {
            return Err(Error::io("read", &pipe)(io::ErrorKind::InvalidInput.into()));
        }
        let stand_in = files::create_private_folder(scratch)
            .and_then(|()| TempDir::new_in(scratch))
            .and_then(|folder| furnish(folder.path(), repository).map(|()| folder))
            .map_err(Error::io("write in", scratch))?;
        // `PATH` may name the checkout's `.venv` or `node_modules/.bin`.
        let checkout = Writable::new([&repository.top, &repository.common_dir]);
        let path = env::var("PATH").unwrap_or_default();
        let program = checkout.find_system_program("git", &path);
        Ok(Self {
            repository: repository.clone(),
            // Without a Git, each command fails to start.
            program: program.unwrap_or_else(|| stand_in.path().join("git")),
            variables: checkout.environment([("PATH", path.as_str())]),
            stand_in,
        })
    }

    /// `git`, at the top of the checkout and with an empty stdin. A command that looks at working
    /// files needs `--ignore-submodules=dirty`, or Git runs in each submodule under its config.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command
            .env_clear()
            .stdin(Stdio::null())
            .stderr(Stdio::null());
        command.envs(self.variables.iter().cloned());
        // Without it, no program starts on Windows.
        command.envs(env::var_os("SYSTEMROOT").map(|value| ("SYSTEMROOT", value)));
        // Git for Windows does not take the `\\?\` form that `canonicalize` gives.
        let stand_in = dunce::simplified(self.stand_in.path());
        let top = dunce::simplified(&self.repository.top);
        let objects = dunce::simplified(&self.repository.common_dir).join("objects");
        command.current_dir(stand_in);
        command
            .env("GIT_DIR", stand_in)
            .env("GIT_WORK_TREE", top)
            .env("GIT_OBJECT_DIRECTORY", objects)
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_OPTIONAL_LOCKS", "0")
            .env("GIT_LITERAL_PATHSPECS", "1")
            .arg("-C")
            .arg(top);
        command
    }

    /// What [`PlainGit::command`] prints with these arguments. `None` if Git is missing or fails.
    pub fn output(&self, args: &[&str]) -> Option<Vec<u8>> {
        let output = self.command().args(args).output().ok()?;
        output.status.success().then_some(output.stdout)
    }

    /// Gives the stand-in the branches and `HEAD` of a repository that keeps them in a `reftable`,
    /// a binary format. `git_dir` is either of the repository's two folders.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if they cannot be copied.
    pub fn copy_reftable(&self, git_dir: &Path) -> Result<(), Error> {
        let (from, to) = (
            git_dir.join("reftable"),
            self.stand_in.path().join("reftable"),
        );
        copy_files(&from, &to, |_| true).map_err(Error::io("copy", &from))
    }
}

/// The first entry below `folder` that leads to neither a file nor a folder.
fn special_file(folder: &Path, depth: usize) -> Option<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut others = entries.filter(|entry| !entry.file_type().is_ok_and(|kind| kind.is_file()));
    others.find_map(|entry| match fs::metadata(entry.path()).ok()? {
        found if found.is_dir() => special_file(&entry.path(), depth.checked_sub(1)?),
        found => (!found.is_file()).then(|| entry.path()),
    })
}

fn furnish(folder: &Path, repository: &Repository) -> io::Result<()> {
    let own = repository.config();
    let mut config = "[core]\nrepositoryformatversion = 1\n".to_owned();
    for (section, name) in FORMAT_SETTINGS {
        let value = own.get(&format!("{section}.{name}"));
        if let Some(word) = value.filter(|it| it.bytes().all(|byte| byte.is_ascii_alphanumeric())) {
            config += &format!("[{section}]\n{name} = {word}\n");
        }
    }
    fs::write(folder.join("config"), config)?;
    fs::write(folder.join("HEAD"), "ref: refs/heads/none\n")?;
    fs::create_dir(folder.join("refs"))?;
    let is_index = |name: &str| name == "index" || name.starts_with("sharedindex.");
    copy_files(&repository.git_dir, folder, is_index)?;
    copy_files(&repository.common_dir, folder, |name| name == "shallow")?;
    let info = repository.common_dir.join("info");
    copy_files(&info, &folder.join("info"), |name| name == "exclude")
}

fn copy_files(from: &Path, to: &Path, is_wanted: impl Fn(&str) -> bool) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(&is_wanted) {
            let copy = to.join(entry.file_name());
            fs::write(&copy, files::read_regular(&entry.path(), MAX_COPIED_BYTES)?)?;
            // Git goes by the index's own time to tell which of its entries it can trust.
            let file = fs::File::options().write(true).open(copy)?;
            file.set_modified(entry.metadata()?.modified()?)?;
        }
    }
    Ok(())
}
