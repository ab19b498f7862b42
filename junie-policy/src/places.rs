//! The folders that give a path its meaning.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use junie_shell::{Arg, Location, Shell, UNKNOWN};

const TEMPORARY: [&str; 4] = ["/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp"];

/// Junie's scratch folder is in the temporary one, and named after its session.
const SCRATCH: (&str, &str) = ("JUNIE_TMPDIR", "/tmp/junie/(session)");

/// What a sandbox lets the agent do. Each path is absolute, and need not exist.
pub trait SandboxLimits: std::fmt::Debug + Send + Sync {
    /// Whether a write there can succeed.
    fn can_write(&self, path: &Path) -> bool;
    /// Whether a read there can succeed.
    fn can_read(&self, path: &Path) -> bool;
}

/// What `~` stands for when nobody has said.
static SOME_HOME: LazyLock<Location> = LazyLock::new(|| Location::absolute("/(home)"));

/// Where the agent works. Paths are compared as text: links are not followed.
#[derive(Clone, Debug)]
#[must_use]
pub struct Places {
    pub(crate) project: Location,
    /// The top of the checkout that the project is in.
    pub(crate) checkout: Option<Location>,
    more_projects: Vec<Location>,
    pub(crate) sandbox: Option<Arc<dyn SandboxLimits>>,
    pub(crate) homes: Vec<Location>,
    pub(crate) temporary: Vec<Location>,
    pub(crate) guards: Vec<Location>,
}

/// The part of the machine that a path is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Zone<'p> {
    /// With the path from the project's folder.
    Project(&'p str),
    /// With the path from the temporary folder.
    Temporary(&'p str),
    Device,
    Outside,
    Unknown,
}

impl Default for Places {
    /// A project that no absolute path leads into.
    fn default() -> Self {
        Self::new("/(project)")
    }
}

impl Places {
    /// The project, as an absolute path. Relative paths in a call start here.
    pub fn new(project: impl AsRef<Path>) -> Self {
        Self {
            project: Location::project(&project.as_ref().to_string_lossy()),
            checkout: None,
            more_projects: Vec::new(),
            sandbox: None,
            homes: Vec::new(),
            temporary: TEMPORARY.map(Location::absolute).into(),
            guards: Vec::new(),
        }
    }

    /// Adds a home folder. The first one is what `~` and `$HOME` stand for.
    pub fn home(mut self, folder: impl AsRef<Path>) -> Self {
        self.homes.push(self.locate(folder.as_ref()));
        self
    }

    /// Adds a folder that counts as part of the project.
    pub fn also_project(mut self, folder: impl AsRef<Path>) -> Self {
        self.more_projects.push(self.locate(folder.as_ref()));
        self
    }

    /// Names the top of the Git checkout that the project is in. All of it counts as the project.
    pub fn checkout(mut self, top: impl AsRef<Path>) -> Self {
        self.checkout = Some(Location::project(&top.as_ref().to_string_lossy()));
        self.also_project(top)
    }

    /// Names the sandbox. What it would block anyway is denied, and nobody is asked.
    pub fn sandbox(mut self, sandbox: Arc<dyn SandboxLimits>) -> Self {
        self.sandbox = Some(sandbox);
        self
    }

    /// Adds a temporary folder, beside `/tmp` and `/var/tmp`.
    pub fn temporary(mut self, folder: impl AsRef<Path>) -> Self {
        self.temporary.push(self.locate(folder.as_ref()));
        self
    }

    /// Adds a file that holds guards, beside `junie-adapter/config.*` and `.oo.*`.
    pub fn guard_file(mut self, file: impl AsRef<Path>) -> Self {
        self.guards.push(self.locate(file.as_ref()));
        self
    }

    fn locate(&self, path: &Path) -> Location {
        self.project.join(&Arg::literal(path.to_string_lossy()))
    }

    /// The checkout, or the project if it is in none.
    pub(crate) fn top(&self) -> &Location {
        self.checkout.as_ref().unwrap_or(&self.project)
    }

    /// A shell that is in one of these folders, or with none, in the project.
    pub(crate) fn shell(&self, mut folders: Vec<Location>) -> Shell {
        if folders.is_empty() {
            folders.push(self.project.clone());
        }
        Shell {
            project: self.top().clone(),
            home: self.first_home().clone(),
            folders,
            variables: vec![(SCRATCH.0.to_owned(), SCRATCH.1.to_owned())],
        }
    }

    pub(crate) fn first_home(&self) -> &Location {
        self.homes.first().unwrap_or(&SOME_HOME)
    }

    /// The innermost of the known folders decides, since one may lie in another.
    pub(crate) fn zone<'p>(&self, location: &'p Location) -> Zone<'p> {
        if location.text().starts_with(UNKNOWN) {
            return Zone::Unknown;
        }
        if location.is_device() {
            return Zone::Device;
        }
        let project = [&self.project]
            .into_iter()
            .chain(&self.more_projects)
            .filter_map(|folder| location.below(folder))
            .map(|rest| (rest, Zone::Project(rest)));
        let homes = self
            .homes
            .iter()
            .filter_map(|home| Some((location.below(home)?, Zone::Outside)));
        // The neighbours of a project in the temporary folder are no scratch files.
        let temporary = self.temporary.iter().filter(|_| !location.is_from_project);
        let temporary = temporary
            .filter_map(|folder| location.below(folder))
            .map(|rest| (rest, Zone::Temporary(rest)));
        let innermost = project
            .chain(homes)
            .chain(temporary)
            .min_by_key(|(rest, _)| rest.len());
        innermost.map_or(Zone::Outside, |(_, zone)| zone)
    }
}
