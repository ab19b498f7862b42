//! Where One Works keeps things, so that the two can share sessions and installs.

use std::path::{Path, PathBuf};
use std::{fs, io};

use junie_git::{Checkout, Repository};
use sha1::{Digest, Sha1};

use crate::error::Error;
use crate::files::FileError;
use crate::variables::{Vars, project_entry};

/// The user's own home, even under a host that has replaced `HOME`.
///
/// # Errors
/// [`Error::HomeUnknown`] if neither the variables nor the system name one.
pub fn real_home(vars: &Vars) -> Result<PathBuf, Error> {
    let named = entry(vars, "REAL_HOME")
        .or(vars.non_blank("HOME"))
        .or(vars.non_blank("USERPROFILE"));
    named
        .map(PathBuf::from)
        .or_else(std::env::home_dir)
        .ok_or(Error::HomeUnknown)
}

/// The folder under which managed installs live.
///
/// # Errors
/// What [`real_home`] gives, or [`Error::Io`] if a relative folder cannot be made absolute.
pub fn bootstrap_dir(vars: &Vars) -> Result<PathBuf, Error> {
    match entry(vars, "PACKAGE_CACHE_DIR") {
        Some(folder) => {
            Ok(std::path::absolute(folder).map_err(FileError::of("resolve", folder.as_ref()))?)
        }
        None => Ok(real_home(vars)?.join(".oneworks").join("bootstrap")),
    }
}

/// The folder that holds the state folder of every project.
///
/// # Errors
/// What [`real_home`] gives.
pub fn projects_dir(vars: &Vars) -> Result<PathBuf, Error> {
    let projects = entry(vars, "HOME_PROJECTS_DIR")
        .map_or_else(|| Path::new(".oneworks").join("projects"), PathBuf::from);
    Ok(real_home(vars)?.join(projects))
}

/// The state folder of the project at `cwd`. A repository's subfolders and worktrees share one,
/// if the repository confirms that they are its own.
///
/// # Errors
/// What [`real_home`] gives.
pub fn project_home(vars: &Vars, cwd: &Path) -> Result<PathBuf, Error> {
    Ok(ProjectHomes::of(vars, cwd)?.confirmed())
}

/// The state folders that a project could have. Where a host's variable names one, all are that one.
#[derive(Clone, Debug)]
pub struct ProjectHomes {
    /// That of the repository which the project's `.git` names. Junie may have written that file.
    pub claimed: PathBuf,
    /// Whether that repository agrees.
    pub is_confirmed: bool,
    /// That of the folder which holds the `.git`.
    pub of_checkout: PathBuf,
    /// That of the project folder by itself.
    pub of_folder: PathBuf,
}

impl ProjectHomes {
    /// For the project at `cwd`.
    ///
    /// # Errors
    /// What [`real_home`] gives.
    pub fn of(vars: &Vars, cwd: &Path) -> Result<Self, Error> {
        let projects = projects_dir(vars)?;
        let home_of = |folder: &Path| projects.join(project_key(&resolved(folder)));
        if let Some(folder) = entry(vars, "HOME_PROJECT_DIR") {
            return Ok(Self::only(projects.join(folder)));
        }
        let launch =
            entry(vars, "LAUNCH_CWD").map_or_else(|| cwd.to_owned(), |folder| cwd.join(folder));
        if let Some(primary) = entry(vars, "PRIMARY_WORKSPACE_FOLDER") {
            return Ok(Self::only(home_of(&launch.join(primary))));
        }
        let workspace = match entry(vars, "WORKSPACE_FOLDER") {
            Some(folder) => launch
                .join(entry(vars, "WORKSPACE_FOLDER_RESOLVE_CWD").unwrap_or(""))
                .join(folder),
            None => cwd.to_owned(),
        };
        let Some(checkout) = Checkout::around(&workspace) else {
            return Ok(Self::only(home_of(&workspace)));
        };
        // A submodule's folder is inside its parent's `.git`.
        let main = checkout.common_dir.parent();
        let main = main.filter(|folder| folder.iter().all(|segment| segment != ".git"));
        Ok(Self {
            claimed: home_of(main.unwrap_or(&workspace)),
            is_confirmed: main.is_none() || is_confirmed(&checkout, &real_home(vars)?),
            of_checkout: home_of(&checkout.top),
            of_folder: home_of(&workspace),
        })
    }

    /// The claimed one if its repository agrees, and else the checkout's own.
    pub fn confirmed(self) -> PathBuf {
        match self.is_confirmed {
            true => self.claimed,
            false => self.of_checkout,
        }
    }

    fn only(home: PathBuf) -> Self {
        Self {
            claimed: home.clone(),
            is_confirmed: true,
            of_checkout: home.clone(),
            of_folder: home,
        }
    }
}

/// A repository inside the checkout is as easily forged as the `.git` that names it.
fn is_confirmed(checkout: &Checkout, home: &Path) -> bool {
    if checkout.common_dir.starts_with(&checkout.top) {
        return checkout.common_dir.parent() == Some(&checkout.top);
    }
    let repository = Repository::of(&checkout.top, home);
    (repository.checkout()).is_some_and(|confirmed| confirmed.common_dir == checkout.common_dir)
}

/// The state folders of all the user's projects, by name.
///
/// # Errors
/// What [`real_home`] gives, or [`Error::Io`] if their parent exists and cannot be listed.
pub fn project_homes(vars: &Vars) -> Result<Vec<PathBuf>, Error> {
    let projects = projects_dir(vars)?;
    let entries = match fs::read_dir(&projects) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        other => other.map_err(FileError::of("list", &projects))?,
    };
    let paths = entries.flatten().map(|entry| entry.path());
    let mut homes: Vec<PathBuf> = paths.filter(|path| path.is_dir()).collect();
    homes.sort();
    Ok(homes)
}

/// What tells one repository from another: its main checkout, or the bare repository itself.
///
/// The project home cannot, since it goes by a bare repository's parent. A folder outside any
/// repository stands for itself, so that `git init` changes nothing.
pub fn repository_of(project: &Path) -> PathBuf {
    let project = resolved(project);
    match git_common_dir(&project) {
        Some(git_dir) if git_dir.ends_with(".git") => git_dir.parent().unwrap_or(&git_dir).into(),
        Some(bare) => bare,
        None => project,
    }
}

fn entry<'v>(vars: &'v Vars, name: &str) -> Option<&'v str> {
    vars.non_blank(&project_entry(name))
}

/// What `git rev-parse --git-common-dir` would say in `folder`.
fn git_common_dir(folder: &Path) -> Option<PathBuf> {
    Checkout::around(folder).map(|checkout| resolved(&checkout.common_dir))
}

fn resolved(path: &Path) -> PathBuf {
    let real = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    // Windows adds this prefix, which Node leaves out of the path that it hashes.
    let plain = real
        .to_str()
        .and_then(|text| text.strip_prefix(r"\\?\"))
        .map(|text| match text.strip_prefix("UNC") {
            Some(share) => PathBuf::from(format!(r"\{share}")),
            None => PathBuf::from(text),
        });
    plain.unwrap_or(real)
}

fn project_key(folder: &Path) -> String {
    let hash = format!("{:x}", Sha1::digest(folder.to_string_lossy().as_bytes()));
    let name = folder
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let words = name
        .split(|character: char| !character.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    words.chain([&hash[..10]]).collect::<Vec<_>>().join("-")
}
