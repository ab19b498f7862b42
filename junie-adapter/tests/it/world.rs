//! A home, a project and a fake Junie of one test's own.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};

use junie_fixtures::{FakeJunie, Script, basic_vars};
use serde_json::Value;
use tempfile::TempDir;

pub(crate) const BIN: &str = env!("CARGO_BIN_EXE_junie-adapter");
pub(crate) const KEY: &str = "perm-FAKE-0123456789";
pub(crate) const TEMP: &str = if cfg!(windows) { "TMP" } else { "TMPDIR" };

pub(crate) struct World {
    dir: TempDir,
    pub(crate) fake: FakeJunie,
}

impl World {
    pub(crate) fn new(script: Script) -> Self {
        Self::below(std::env::temp_dir(), script)
    }

    /// Only for a world outside `/tmp` does the sandbox open `/tmp`.
    pub(crate) fn below(folder: impl AsRef<std::path::Path>, script: Script) -> Self {
        let dir = tempfile::tempdir_in(folder).unwrap();
        let fake = FakeJunie::install(dir.path().join("bin"));
        fake.script(&script);
        for folder in ["project", "home", "tmp"] {
            fs::create_dir(dir.path().join(folder)).unwrap();
        }
        Self { dir, fake }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    pub(crate) fn in_project(&self, name: &str) -> PathBuf {
        self.path("project").join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let file = self.in_project(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }

    pub(crate) fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        self.adopt(Command::new(program))
    }

    /// The path override keeps every command away from the download address.
    pub(crate) fn adopt(&self, mut command: Command) -> Command {
        command.current_dir(self.path("project")).env_clear();
        command.envs(basic_vars());
        command
            .env("HOME", self.path("home"))
            .env(TEMP, self.path("tmp"))
            .env("JUNIE_API_KEY", KEY);
        command.env(
            "__ONEWORKS_PROJECT_HOME_PROJECT_DIR__",
            self.path("my state"),
        );
        command.env(
            "__ONEWORKS_PROJECT_ADAPTER_JUNIE_CLI_PATH__",
            self.fake.path(),
        );
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(BIN);
        command.args(args);
        // `run` would wait for a silent pipe.
        if args.first() == Some(&"run") {
            command.stdin(Stdio::null());
        }
        command
    }

    pub(crate) fn run(&self, args: &[&str]) -> Ran {
        finish(&mut self.command(args), b"")
    }

    /// A turn of the session `s`, with events on stdout.
    pub(crate) fn turn(&self, args: &[&str]) -> Ran {
        self.run(&[&["run", "--json", "--session=s"], args].concat())
    }

    pub(crate) fn id_file(&self) -> PathBuf {
        self.path("my state/caches/s/s/adapter.junie.session.json")
    }

    pub(crate) fn stored_id(&self) -> Option<String> {
        let entry: Value = serde_json::from_slice(&fs::read(self.id_file()).ok()?).unwrap();
        entry["junieSessionId"].as_str().map(str::to_owned)
    }

    /// The text with this test's folder as `<world>`.
    pub(crate) fn anywhere(&self, text: &str) -> String {
        let real = self.dir.path().canonicalize().unwrap();
        text.replace(real.to_str().unwrap(), "<world>")
            .replace(self.dir.path().to_str().unwrap(), "<world>")
    }
}

pub(crate) fn finish(command: &mut Command, stdin: &[u8]) -> Ran {
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        scope.spawn(move || pipe.write_all(stdin));
        wait(child)
    })
}

pub(crate) fn wait(child: Child) -> Ran {
    let Output {
        status,
        stdout,
        stderr,
    } = child.wait_with_output().unwrap();
    Ran {
        code: status.code(),
        stdout: String::from_utf8(stdout).unwrap(),
        stderr: String::from_utf8(stderr).unwrap(),
    }
}

/// Starts a command that [`interrupt`] can reach.
pub(crate) fn spawn(command: &mut Command) -> Child {
    #[cfg(windows)]
    junie_fixtures::own_console(command);
    command.spawn().unwrap()
}

/// Does what Ctrl-C does.
pub(crate) fn interrupt(child: &Child) {
    #[cfg(unix)]
    signal(child, "INT");
    #[cfg(windows)]
    {
        let press = junie_fixtures::Helper::new().press_ctrl_c(child.id());
        let pressed = press.command().output().unwrap();
        assert!(pressed.status.success(), "{pressed:?}");
    }
}

#[cfg(unix)]
pub(crate) fn signal(child: &Child, name: &str) {
    let sent = Command::new("sh")
        .args(["-c", &format!("kill -{name} {}", child.id())])
        .status();
    assert!(sent.unwrap().success());
}

#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Ran {
    #[track_caller]
    pub(crate) fn ok(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self
    }

    #[track_caller]
    pub(crate) fn refused(self, code: &str) -> Self {
        assert_eq!(self.code, Some(2), "{self:#?}");
        assert!(self.stderr.contains(&format!("error[{code}]")), "{self:#?}");
        self
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// It also checks that they end with the one `stop` and the one `exit`.
    #[track_caller]
    pub(crate) fn events(&self) -> Vec<Value> {
        let events: Vec<Value> = self
            .stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        let kinds = events.iter().map(|event| event["type"].as_str().unwrap());
        let closing: Vec<_> = kinds
            .skip_while(|kind| !["stop", "exit"].contains(kind))
            .collect();
        assert_eq!(closing, ["stop", "exit"], "{self:#?}");
        events
    }

    pub(crate) fn codes(&self, fatal: bool) -> Vec<String> {
        let errors = self
            .events()
            .into_iter()
            .filter(|event| event["data"]["fatal"] == fatal);
        errors
            .map(|event| event["data"]["code"].as_str().unwrap().to_owned())
            .filter(|code| !is_about_this_system(code))
            .collect()
    }
}

/// Whether it is the warning that every first turn gets on a system without a sandbox.
pub(crate) fn is_about_this_system(code: &str) -> bool {
    code == "junie_sandbox_off" && !junie_sandbox::is_available()
}
