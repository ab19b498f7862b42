//! A folder of one test's own, and shells that run in it.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

pub(crate) struct Scratch {
    pub(crate) root: PathBuf,
    _folder: TempDir,
}

impl Scratch {
    /// `setup` is a shell script. In it, `put` makes files with their folders.
    pub(crate) fn new(setup: &str) -> Self {
        Self::under(std::env::temp_dir(), setup)
    }

    pub(crate) fn under(parent: impl AsRef<Path>, setup: &str) -> Self {
        let folder = tempfile::tempdir_in(parent).unwrap();
        let scratch = Self {
            root: fs::canonicalize(folder.path()).unwrap(),
            _folder: folder,
        };
        scratch.sh(setup);
        scratch
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(name)
    }

    pub(crate) fn paths<const N: usize>(&self, names: [&str; N]) -> [PathBuf; N] {
        names.map(|name| self.path(name))
    }

    fn variables(&self) -> [(&str, &str); 7] {
        [
            ("PATH", "/usr/local/bin:/usr/bin:/bin"),
            ("HOME", self.root.to_str().unwrap()),
            ("GIT_CONFIG_NOSYSTEM", "1"),
            ("GIT_AUTHOR_NAME", "test"),
            ("GIT_AUTHOR_EMAIL", "test@example.invalid"),
            ("GIT_COMMITTER_NAME", "test"),
            ("GIT_COMMITTER_EMAIL", "test@example.invalid"),
        ]
    }

    /// Without any confinement.
    #[track_caller]
    pub(crate) fn sh(&self, script: &str) -> String {
        let put = r#"put() { for f; do mkdir -p "$(dirname "$f")"; echo text > "$f"; done; }"#;
        let mut shell = std::process::Command::new("/bin/sh");
        shell.args(["-ec", &format!("{put}\n{script}")]);
        shell.current_dir(&self.root).env_clear();
        let output = shell.envs(self.variables()).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }
}

#[cfg(target_os = "linux")]
mod confined {
    use junie_process::{Command, Confinement};
    use junie_sandbox::{Error, Profile, system_backend};

    use super::Scratch;

    /// `None` on a kernel without Landlock, once its refusal has been checked.
    pub(crate) fn confine(profile: &Profile) -> Option<Confinement> {
        let (plan, backend) = (profile.plan().unwrap(), system_backend());
        if let Err(error) = backend.check(&plan) {
            assert!(matches!(error, Error::Unsupported { .. }), "{error}");
            assert!(error.to_string().contains("use Linux 5.19"));
            assert!(backend.confine(&plan).is_err());
            assert!(!junie_sandbox::is_available());
            junie_fixtures::skip_sandbox_test();
            return None;
        }
        Some(backend.confine(&plan).unwrap())
    }

    impl Scratch {
        pub(crate) fn shell(&self, line: &str) -> Command {
            let shell = Command::new("/bin/sh").args(["-ec", line]);
            shell.envs(self.variables()).current_dir(&self.root)
        }

        /// The lines of `denied` must fail for want of a right, and not for a typing error.
        pub(crate) async fn check(&self, profile: &Profile, allowed: &[&str], denied: &[&str]) {
            if let Some(confinement) = confine(profile) {
                self.check_in(&confinement, allowed, denied).await;
            }
        }

        pub(crate) async fn check_in(
            &self,
            confinement: &Confinement,
            allowed: &[&str],
            denied: &[&str],
        ) {
            for line in denied.iter().chain(allowed) {
                let shell = self.shell(line).confined(confinement.clone());
                let exit = shell.output().await.unwrap().exit;
                let stderr = String::from_utf8_lossy(&exit.stderr);
                assert_eq!(exit.success(), allowed.contains(line), "{line}: {stderr}");
                let causes = ["Permission denied", "cross-device", "not permitted"];
                let is_refusal = causes.iter().any(|cause| stderr.contains(cause));
                assert!(exit.success() || is_refusal, "{line}: {stderr}");
            }
        }
    }
}

#[cfg(target_os = "linux")]
pub(crate) use confined::confine;
