//! A scratch home, project and session.

use std::fs;
use std::path::{Path, PathBuf};

use junie_env::{ChildEnv, Platform, SessionDir, Vars};
use junie_share::{Sandboxing, Share, Shared, Shares, Sharing};

pub(crate) struct Machine {
    _root: tempfile::TempDir,
    pub(crate) home: PathBuf,
    pub(crate) project: PathBuf,
    pub(crate) session: SessionDir,
    pub(crate) vars: Vars,
    pub(crate) child: ChildEnv,
    pub(crate) sandboxing: Sandboxing,
}

impl Machine {
    pub(crate) fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        // On Windows the real path has a prefix that no user's has.
        let real = match cfg!(windows) {
            true => root.path().to_owned(),
            false => root.path().canonicalize().unwrap(),
        };
        let (home, project) = (real.join("home"), real.join("app"));
        fs::create_dir(&home).unwrap();
        fs::create_dir(&project).unwrap();
        let platform = if cfg!(windows) {
            Platform::Windows
        } else {
            Platform::Linux
        };
        let mut vars = Vars::new(platform, junie_fixtures::basic_vars());
        vars.set("HOME", home.to_str().unwrap());
        vars.set("GIT_CONFIG_NOSYSTEM", "1");
        Self {
            session: SessionDir::new(real.join("state"), "s".parse().unwrap()),
            vars,
            child: ChildEnv::default(),
            sandboxing: Sandboxing::Off,
            _root: root,
            home,
            project,
        }
    }

    /// Writes a file below the real home.
    pub(crate) fn write(&self, file: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let file = self.home.join(file);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, content).unwrap();
        file
    }

    pub(crate) fn stage(&mut self, shares: &[Share]) -> Shared {
        self.stage_shares(Shares::only(shares))
    }

    pub(crate) fn stage_shares(&mut self, shares: Shares) -> Shared {
        let sharing = Sharing {
            shares,
            sandboxing: self.sandboxing,
            ..Sharing::default()
        };
        let shared = sharing.plan(&self.child, &self.vars, &self.session, &self.project);
        let mut shared = shared.unwrap();
        let unlinked = shared.stage(&self.session).unwrap();
        shared.warnings.extend(unlinked);
        self.child.extended = shared.extended.clone();
        self.child.shared = shared.variables.clone();

        let files = walkdir::WalkDir::new(self.session.project_home())
            .into_iter()
            .flatten();
        for file in files.filter(|entry| entry.file_type().is_file()) {
            let text = fs::read_to_string(file.path()).unwrap();
            assert!(!text.contains("FAKE"), "{file:?} holds {text}");
        }
        assert!(!format!("{shared:?}").contains("FAKE"), "{shared:?}");
        shared
    }

    /// A staged file, with `~` for the real home.
    pub(crate) fn staged(&self, file: &str) -> String {
        // The home's `.cargo` is only a link, which Windows may be unable to make.
        let file = match file.strip_prefix(".cargo/") {
            Some(name) => Path::new(self.env().get("CARGO_HOME").unwrap()).join(name),
            None => self.session.home().join(file),
        };
        let text = fs::read_to_string(file).unwrap();
        text.replace(self.home.to_str().unwrap(), "~")
    }

    pub(crate) fn env(&self) -> Vars {
        self.child.build(&self.vars, &self.session, &self.project)
    }

    /// What a line prints in the session, which must succeed.
    #[cfg(unix)]
    pub(crate) fn run(&self, line: &str) -> String {
        let mut shell = std::process::Command::new("sh");
        let shell = shell.args(["-ec", line]).current_dir(&self.project);
        let output = shell.env_clear().envs(self.env().iter()).output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }
}

pub(crate) fn messages(shared: &Shared) -> String {
    let lines = shared.warnings.iter();
    lines
        .map(|it| format!("{}: {}\n", it.code, it.message))
        .collect()
}
