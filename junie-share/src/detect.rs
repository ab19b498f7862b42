//! Which tools a project and a machine have.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use junie_env::Vars;

use crate::table::Share;
use crate::user::User;

/// How far the search for a project's files goes. It must stay quick in any folder.
const MAX_DEPTH: usize = 2;
const MAX_FOLDERS: usize = 200;
const MAX_ENTRIES: usize = 2000;
const NOT_SOURCES: [&str; 5] = ["node_modules", "target", "vendor", "build", "dist"];
/// The programs that a lock file chooses over the tool's usual one.
const LOCK_FILES: [(&str, &str); 3] = [
    ("pnpm", "pnpm-lock.yaml"),
    ("yarn", "yarn.lock"),
    ("uv", "uv.lock"),
];

impl Share {
    /// The tools that have a file in the project, up to two folders below it, or above it in its
    /// checkout.
    pub fn used_in(project: &Path) -> Vec<Self> {
        let mut used = BTreeSet::new();
        for folder in up_to_checkout(project) {
            let has = |name: &&str| folder.join(name).exists();
            let all = Self::ALL.iter();
            used.extend(all.filter(|share| share.project_files().iter().any(has)));
        }
        for file in files_below(project) {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let all = Self::ALL.iter();
            used.extend(all.filter(|share| share.project_files().contains(&&*name)));
            // Python needs no manifest.
            used.extend(name.ends_with(".py").then_some(Self::Python));
        }
        used.into_iter().collect()
    }

    /// The tool's program that the project uses, if it is on `PATH` outside the project.
    pub fn program_for(self, ambient: &Vars, project: &Path) -> Option<&'static str> {
        let user = User::new(ambient, project).ok()?;
        let is_used = |(program, lock): &(&str, &str)| {
            self.programs().contains(program)
                && up_to_checkout(project).any(|folder| folder.join(lock).exists())
        };
        match LOCK_FILES.into_iter().find(is_used) {
            Some((program, _)) => user.program(program).map(|_| program),
            None => self.program_of(&user),
        }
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
        self.program_of(user).is_some() || Self::used_in(user.project).contains(&self)
    }
}

/// The files called `name` in the same places in which [`Share::used_in`] looks, the nearest first.
pub(crate) fn project_files(project: &Path, name: &str) -> Vec<PathBuf> {
    let above = up_to_checkout(project).map(|folder| folder.join(name));
    let is_deeper = |file: &PathBuf| file.ends_with(name) && file.parent() != Some(project);
    let below = files_below(project).into_iter().filter(is_deeper);
    above.chain(below).filter(|file| file.is_file()).collect()
}

fn up_to_checkout(project: &Path) -> impl Iterator<Item = &Path> {
    let mut folders = project.ancestors();
    let top = folders.position(|folder| folder.join(".git").exists());
    project.ancestors().take(1 + top.unwrap_or(0))
}

/// The files in the project and in the folders nearest below it.
fn files_below(project: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut folders = VecDeque::from([(project.to_owned(), 0)]);
    for _ in 0..MAX_FOLDERS {
        let Some((folder, depth)) = folders.pop_front() else {
            break;
        };
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        for entry in entries.take(MAX_ENTRIES) {
            let name = entry.file_name();
            let is_source = !name.as_encoded_bytes().starts_with(b".")
                && !NOT_SOURCES.iter().any(|other| name == *other);
            match entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                true if is_source && depth < MAX_DEPTH => {
                    folders.push_back((entry.path(), depth + 1));
                }
                true => {}
                false => files.push(entry.path()),
            }
        }
    }
    files
}
